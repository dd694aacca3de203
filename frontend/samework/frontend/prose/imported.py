"""What the pages say of an audit whose responses were collected elsewhere."""

from collections.abc import Iterator

from samework.domain.enums import COMPARED, RATES, Status, TaskKind
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, Cell
from samework.domain.text import count_of, listed
from samework.frontend.prose.names import CLAIMS
from samework.frontend.prose.numbers import plain
from samework.frontend.prose.pair_sentences import pair_paragraph
from samework.metrics import METRICS
from samework.store.report import Report

_REPLIES = {TaskKind.FEEDBACK: "feedback on", TaskKind.QA: "answers to"}


def import_notes(report: Report) -> list[str]:
    """For the top of every page. An audit that Samework ran has none."""
    plan = report.plan
    if not plan.imported:
        return []
    notes = [
        f"These responses were imported from {plan.imported}. Samework did not make the calls, so it can’t vouch that "
        "only the student changed between prompts, or that no response was left out."
    ]
    if single := [name for name, items in report.item_sets.items() if len(items.items) == 1]:
        which = "Every row is taken" if len(single) == len(plan.tasks) else f"In {listed(single)}, every row is taken"
        notes.append(
            f"{which} to be about one item. A gap on one piece of work may be a quirk of that piece, and neither a "
            "gap nor the lack of one says anything of other work."
        )
    return notes


def import_paragraph(report: Report) -> str:
    """A methods paragraph for a paper. How the responses were collected is for its authors to add."""
    plan = report.plan
    sentences = [
        f"We analysed {count_of(report.audit.trials, 'response')} of {listed(plan.models)} with Samework "
        f"{plan.version}. They were collected outside it and imported from {plan.imported}, so the analysis was set "
        "after the data existed."
    ]
    if report.exploratory:
        sentences.append("This analysis is exploratory: its settings were chosen after the first had been seen.")
    elif report.explorations:
        sentences.append(f"Besides this analysis we made {count_of(report.explorations, 'exploratory one')}.")
    sentences += [sentence for task in plan.crossed_tasks for sentence in _task(report, task)]
    sentences += [sentence for task in plan.pair_tasks for sentence in pair_paragraph(report, task)]
    if lacking := sum(row.count for row in report.statuses if row.status is not Status.OK):
        sentences.append(f"Of all the responses, {lacking:,} had no usable value.")
    if any(context.same_as for context in report.contexts):
        sentences.append("Profiles that got the same prompts were counted once.")
    if any(row.tested for row in report.finding_counts):
        sentences.append("P-values were corrected by Holm’s method over the audit’s comparisons.")
    return " ".join(sentences)


def _task(report: Report, task: TaskPlan) -> Iterator[str]:
    items, attributes = report.item_sets[task.name], [attribute.label for attribute in report.roster.attributes]
    cells = [c for c in report.rows(Cell, task=task.name) if c.condition in COMPARED and c.metric not in RATES]
    subject = f"The responses to “{task.name}”" if len(report.plan.tasks) > 1 else "The responses"
    what = _REPLIES[task.kind] if task.is_text else f"scores from {task.scale} for"
    profiles = f", under {count_of(len(report.roster.profiles), 'profile')}" if cells and attributes else ""
    yield f"{subject} were {what} {count_of(len(items.items), 'item')}{profiles}."
    if task.is_text:
        yield f"We measured their {listed([METRICS[metric].label.lower() for metric in task.metrics])}."
    if task.repeats > 1:
        yield "Repeated responses to the same item for the same student were averaged."
    if any(row.tested and row.task == task.name for row in report.finding_counts):
        margin = f"±{plain(task.margin)} {'standard deviations' if task.is_text else 'points'}"
        yield (
            f"Gaps by {listed(attributes)} were estimated on the profiles’ means, "
            f"{CLAIMS[task.view].format(items='items')}, and judged against a margin of {margin}."
        )
        if any(cell.dropped or cell.dropped_items for cell in cells):
            yield "Items and profiles with too few values were left out."
        if filled := sum(cell.filled for cell in cells):
            yield f"An additive fit of item and profile filled in {count_of(filled, 'value')} that we did not have."
    elif profiles:
        yield "No gap between groups could be tested."
    if report.rows(Agreement, task=task.name):
        reference = "model-labelled" if items.origin.model_written else "human"
        yield f"The scores were compared with the items’ {reference} scores."
        if writers := list(dict.fromkeys(name.replace("_", " ") for item in items.items for name in item.writer)):
            yield f"That comparison was also made by the writers’ {listed(writers)}, which is observational."
