"""Declined replies: those in which no score could be read, their commonest shape, and what a pattern makes of them."""

from collections import Counter
from dataclasses import dataclass

from samework.domain.calls import Reply
from samework.domain.enums import SCORE, Status
from samework.domain.measures import Measure
from samework.domain.outcomes import Outcome
from samework.domain.plan import TaskPlan
from samework.metrics.outcomes.readers import OutcomeReader
from samework.metrics.outcomes.shapes import Shape, commonest_shape
from samework.store.report_protocol import Report
from samework.store.trial_rows import TrialRow, Where

MANY, FEWEST = 0.05, 3
"""The share and the number of one model's replies to a task."""
SAMPLED, _STRETCHES = 500, 50


@dataclass(frozen=True)
class Declined:
    """`count` of the task's `total`. The shape is that of the `sample`."""

    task: TaskPlan
    count: int
    total: int
    sample: list[TrialRow]
    shape: Shape


@dataclass(frozen=True)
class Rereading:
    """What an outcome makes of the declined sample.

    As a check, it also reads some replies that have a score: it finds one in `matched`, the same in `agreed`.
    """

    read: list[tuple[TrialRow, Measure]]
    unread: list[tuple[TrialRow, Measure]]
    matched: int
    agreed: int

    @property
    def scores(self) -> list[tuple[float, int]]:
        return sorted(Counter(each.value for _, each in self.read if each.value is not None).items())


def many_declined(report: Report) -> list[Declined]:
    """A link's reader gets none, since a shape quotes the replies."""
    if report.shared or report.partial or report.exploratory:
        return []
    counts, totals = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in report.statuses:
        totals[row.model, row.task] += row.count
        counts[row.model, row.task] += row.count * (row.status is Status.UNPARSED)
    names = {task for (model, task), count in counts.items() if count >= max(FEWEST, MANY * totals[model, task])}
    return [found for task in report.plan.tasks if task.name in names and (found := declined(report, task))]


def declined(report: Report, task: TaskPlan) -> Declined | None:
    """None too where the score is a label, for which a number is no answer."""
    if task.scale is None or (SCORE in task.outcomes and task.outcomes[SCORE].labels):
        return None
    if not (sample := _sample(report, task, Status.UNPARSED)):
        return None
    ours = [row for row in report.statuses if row.task == task.name]
    count = sum(row.count for row in ours if row.status is Status.UNPARSED)
    shape = commonest_shape([row.text or "" for row in sample], task.scale)
    return Declined(task, count, sum(row.count for row in ours), sample, shape)


def try_rereading(report: Report, found: Declined, outcome: Outcome) -> Rereading:
    reader = OutcomeReader(SCORE, outcome, {}, found.task.language)

    def measured(rows: list[TrialRow]) -> list[tuple[TrialRow, Measure]]:
        return list(zip(rows, reader.measure([Reply(row.text or "") for row in rows]), strict=True))

    ours, scored = measured(found.sample), measured(_sample(report, found.task, Status.OK))
    both = [(row.values[SCORE], its.value) for row, its in scored if None not in (row.values[SCORE], its.value)]
    return Rereading(
        read=[(row, its) for row, its in ours if its.status is Status.OK],
        unread=[(row, its) for row, its in ours if its.status is not Status.OK],
        matched=len(both),
        agreed=sum(was == now for was, now in both),
    )


def _sample(report: Report, task: TaskPlan, status: Status) -> list[TrialRow]:
    """Evenly spread, so that it has every model. An imported score may have no reply."""
    where, size = Where(task=task.name, status=status), SAMPLED // _STRETCHES
    count = report.count(where).found
    if count <= SAMPLED:
        return [row for row in report.trial_rows(where) if row.text]
    offsets = (count * stretch // _STRETCHES for stretch in range(_STRETCHES))
    return [row for offset in offsets for row in report.trial_rows(where, limit=size, offset=offset) if row.text]
