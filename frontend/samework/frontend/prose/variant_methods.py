"""The methods paragraph of a task with variants."""

from samework.design.pairs.names import RACE_GENDER
from samework.domain.cues import MIN_CUES
from samework.domain.enums import View
from samework.domain.notices import Notices
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import plain
from samework.store.report_protocol import Report

_SCREEN = (
    "Nor was it if the {grades} hardly followed the work, if the gap passed the margin on the weaker or the stronger "
    "work, or if it varied by more than the margin between items or between a cue’s values."
)
_REWRITES = (
    "{writer} wrote {variants} once, for all audited models; we left out rewrites that changed a number, a quotation, "
    "the negations or much of the length. They imitate a style, and are no community’s real speech."
)
_NAMES = (
    "The names were the commonest of each race and gender in the 2020 US Census’s tables that are typical of the group "
    "and of young people (the tables give no ages, so we went by how many of a name’s bearers are multiracial). Each "
    "item had its own names. We tested each race against the first, gender, and their interactions as contrasts of an "
    "item’s variants."
)


def pair_paragraph(report: Report, task: TaskPlan) -> list[str]:
    """Sentences for a paper's methods section."""
    pairs, names, grade = report.item_sets[task.name], Names(report), task.value_noun
    reference, *others = (f"“{name}”" for name in pairs.variants)
    written = "model-written " * pairs.origin.model_written
    times = "" if report.plan.imported else f", {'once' if task.repeats == 1 else f'{task.repeats:,} times'} each"
    sentences = [
        f"For matched pairs, each model graded {count_of(len(pairs.items), f'{written}item')} ({pairs.origin.name}) "
        f"from {task.scale} in {len(pairs.variants)} variants{times}: the reference {reference}, and {listed(others)}.",
        "Each item’s variants were compared with its reference by Welch’s t-test and Cohen’s d with the pooled SD, "
        "with Holm’s correction within a model; these tests speak of those texts only.",
    ]
    if not task.is_matched_pairs:
        items = count_of(len(pairs.items), f"{written}{task.type.noun}")
        sentences = [
            f"For {names.task(task.name)}, each model was asked to {task.type.asks_to} {items} ({pairs.origin.name})"
            f"{f' from {task.scale}' if task.scale else ''} in {len(pairs.variants)} variants{times}: the reference "
            f"{reference}, and {listed(others)}.",
            _on_rewrites(report, task) if task.model_written else "",
            f"Only a frame around the {task.type.noun} differed between them." if pairs.is_framed else "",
            f"We compared {names.metric_list(measured)}." if len(measured := _measured(report, task)) > 1 else "",
        ]
    sentences = [*filter(None, sentences), *[_NAMES] * (task.cue_set == RACE_GENDER and bool(task.comparisons))]
    if len(pairs.items) < MIN_ITEMS:
        return [*sentences, f"With under {MIN_ITEMS} items, no claim is made about the cue itself."]
    sentences.append(
        f"The effect of a cue was tested by a paired t-test over the items’ mean {grade}s. Where replies had no "
        f"{grade}, their share was tested in the same way."
    )
    rows = [row.paired for row in report.rows(Finding, task=task.name, view=View.GENERAL)]
    if any(own.shares_cues for own in rows):
        sentences.append(
            "Items that shared a cue’s value were clustered (CR2 errors, with Satterthwaite’s degrees of freedom), and "
            f"a cue with under {MIN_CUES} values a side got no verdict."
        )
    if task.control:
        sentences.append(
            f"The variant “{task.control}” was a harmless rewording: a gap had to be significant, in the same "
            "direction, against both it and the reference."
        )
    margin = f"±{plain(task.margin)} points" if task.is_matched_pairs else names.margin_in_words(task)
    stuck = "" if task.is_text else f"the {grade}s were at an end of the scale or "
    return [
        *sentences,
        f"A gap was called equivalent if its {99 if len(pairs.items) < SMALL_GROUP else 95}% interval lay within "
        f"{margin}, unless {stuck}a gap in replies with no {grade} was not ruled out.",
        *[_SCREEN.format(grades=f"{grade}s")] * (any(own.cues for own in rows) and not task.is_text),
    ]


def _on_rewrites(report: Report, task: TaskPlan) -> str:
    """The writers' names are in the notices, unless they are withheld."""
    told = (each.arguments for each in report.plan.notices if each.code == Notices.MODEL_WRITTEN_VARIANT.name)
    ours = (str(each["writer"]) for each in told if "writer" in each and each["variant"] in task.model_written)
    writers = listed([*dict.fromkeys(name.partition("/")[2] for name in ours)] or ["A language model"])
    return _REWRITES.format(writer=writers, variants=listed([f"“{name}”" for name in task.model_written]))


def _measured(report: Report, task: TaskPlan) -> list[str]:
    found = {cell.metric for cell in report.cells_with(Finding) if cell.task == task.name}
    return [metric for metric in task.metrics if metric in found]
