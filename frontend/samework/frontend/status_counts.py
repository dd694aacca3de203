"""Status counts by group: the trials behind a gap in missing scores or in lost calls."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.enums import NO_REPLY, TEXT_RATES, UNANSWERED, Status
from samework.domain.results import Finding, Group, TrialCount
from samework.domain.text import listed
from samework.frontend.prose.names import STATUSES
from samework.store.report_protocol import Report
from samework.store.tallies import StatusCount


@dataclass(frozen=True)
class RateCount:
    """A group's trials that count against it in a rate, out of `total`. `level` is empty for the rest.

    Where counts by group are withheld, `total` is 0, and `lacking` names the cause if the cell has only one.
    """

    level: str
    lacking: Counter[Status]
    total: int
    of_unknown_status: int = 0

    @property
    def share(self) -> str:
        return f"{self.lacking.total() + self.of_unknown_status:,} of {self.total:,}"

    @property
    def commonest(self) -> Status | None:
        return next((status for status, _ in self.lacking.most_common(1)), None)


def by_status(rows: Iterable[TrialCount | StatusCount]) -> Counter[Status]:
    counts: Counter[Status] = Counter()
    for row in rows:
        counts[row.status] += row.count
    return counts


def causes(counts: Counter[Status]) -> str:
    """`all of them refused`, or `40 unreadable and 2 cut short`."""
    found = [(count, STATUSES[status].label.lower()) for status, count in counts.most_common() if status != Status.OK]
    if len(found) == 1 and found[0][0] > 1:
        return f"all of them {found[0][1]}"
    return listed([f"{count:,} {label}" for count, label in found])


def totals_in(report: Report, cell: InCell) -> list[TrialCount]:
    scope = cell.model, cell.task, cell.condition
    return [row for row in report.trial_totals if (row.model, row.task, row.condition) == scope]


def rate_counts(report: Report, finding: Finding) -> tuple[RateCount, RateCount]:
    """Of the group or variant that lost more, then of the other."""
    level, reference = _of_variants(finding) if finding.pairing else _of_groups(report, finding)
    return (level, reference) if (finding.estimate or 0) >= 0 else (reference, level)


def _of_variants(finding: Finding) -> tuple[RateCount, RateCount]:
    ours, theirs = finding.paired.missing, finding.paired.missing_reference
    level = RateCount(finding.level, Counter(), finding.n_level + ours, ours)
    return level, RateCount(finding.reference, Counter(), finding.n_reference + theirs, theirs)


def _of_groups(report: Report, finding: Finding) -> tuple[RateCount, RateCount]:
    groups = [g for g in report.rows(Group, condition=finding.condition) if g.attribute == finding.attribute]
    members = defaultdict(set, {group.level: set(group.profiles) for group in groups})
    members[""] = set().union(*members.values()) - members[finding.level]
    rows = report.rows(TrialCount, model=finding.model, task=finding.task, condition=finding.condition)
    level, reference = (_count(of, members[of], rows, finding.metric) for of in (finding.level, finding.reference))
    if not rows and len(lacking := _count("", [""], totals_in(report, finding), finding.metric).lacking) == 1:
        return RateCount(level.level, lacking, 0), RateCount(reference.level, lacking, 0)
    return level, reference


def _count(level: str, profiles: Collection[str], rows: list[TrialCount], metric: str) -> RateCount:
    counts = by_status(row for row in rows if row.profile in profiles)
    unanswered = Counter({status: counts[status] for status in UNANSWERED if counts[status]})
    if metric == NO_REPLY:
        return RateCount(level, unanswered, counts.total())
    replies = counts - unanswered
    against = TEXT_RATES.get(metric) or [status for status in Status if status is not Status.OK]
    return RateCount(level, +Counter({status: replies[status] for status in against}), replies.total())
