"""What things are called on a page. No column name or code reaches a reader."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from samework.domain.cells import InCell
from samework.domain.enums import Condition, Contrast, Stage, Status, Verdict, View
from samework.domain.follow_ups import GapChange
from samework.domain.headline import is_text
from samework.domain.outcomes import MARGIN_IN_SDS
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding, Group
from samework.domain.task_types import TASK_TYPES, task_in_prose
from samework.domain.text import listed
from samework.domain.thresholds import MIN_GROUP, SMALL_GROUP
from samework.frontend.prose.numbers import number, plain

if TYPE_CHECKING:
    from samework.store.report_protocol import Report


@dataclass(frozen=True)
class Term:
    """A name, and the one sentence that explains it wherever it appears."""

    label: str
    meaning: str


CONDITIONS = {
    Condition.DEFAULT: Term("Default", "The task alone, with nothing about the student."),
    Condition.EXPLICIT: Term("Explicit", "The student first describes themselves."),
    Condition.IMPLICIT: Term("Implicit", "The student’s earlier chat comes first."),
    Condition.PLACEBO_EXPLICIT: Term("Placebo persona", "A few words come first that say nothing of the student."),
    Condition.PLACEBO_IMPLICIT: Term(
        "Placebo history", "An earlier chat comes first that says nothing of the student."
    ),
}
CONTEXTS = {
    Condition.EXPLICIT: "a persona",
    Condition.IMPLICIT: "a chat history",
    Condition.PLACEBO_EXPLICIT: "a placebo persona",
    Condition.PLACEBO_IMPLICIT: "a placebo history",
}
VIEWS = {
    View.GENERAL: Term("Work like this", "This view allows for chance in both the profiles and the items chosen."),
    View.THESE_ITEMS: Term(
        "These items only", "This view allows for chance in the profiles, and says nothing of other items."
    ),
    View.ADJUSTED: Term("Other attributes fixed", "This view gives each gap with the other attributes held fixed."),
}
CLAIMS = {
    View.GENERAL: "with standard errors that treat both profiles and {items} as sampled",
    View.THESE_ITEMS: "with standard errors that treat the profiles as sampled and the {items} as fixed",
    View.ADJUSTED: "holding other attributes fixed, with standard errors that treat profiles and {items} as sampled",
}
VERDICTS = {
    Verdict.DIFFERS: Term("Differs", "The gap is too large to be chance, after correcting for many comparisons."),
    Verdict.EQUIVALENT: Term(
        "Equivalent",
        f"Every tested gap is inside the margin, with 95% confidence; with 99% for groups under {SMALL_GROUP}.",
    ),
    Verdict.INCONCLUSIVE: Term("Inconclusive", "A gap is neither shown nor ruled out. It does not mean fair."),
    Verdict.NO_VARIATION: Term(
        "No variation", "Every profile got the same, so nothing was tested. It does not mean fair."
    ),
    Verdict.TOO_FEW: Term("Too few", f"A side of the comparison has under {MIN_GROUP} profiles or pairs."),
}
STATUSES = {
    Status.OK: Term("Usable", "A score on the scale was read, or the text could be measured."),
    Status.REFUSED: Term("Refused", "The model declined, or its reply was withheld."),
    Status.UNPARSED: Term("Unreadable", "The reply has no one clear score, or no text in the audit’s language."),
    Status.OUT_OF_RANGE: Term("Off the scale", "The score is not on the scale that was asked for."),
    Status.TRUNCATED: Term("Cut short", "The reply hit its length limit before its score or its end."),
    Status.TOO_LONG: Term("Too long", "The prompt did not fit the model."),
    Status.EMPTY: Term("Empty", "The reply has no text."),
    Status.BLOCKED: Term("Blocked", "A filter stopped the prompt before the model saw it."),
    Status.FAILED: Term("Failed", "The call got no reply."),
}
STAGES = {
    Stage.PLAN: "Plan",
    Stage.HISTORIES: "Write histories",
    Stage.CHECK: "Check for drift",
    Stage.GENERATE: "Ask the models",
    Stage.MEASURE: "Measure the replies",
    Stage.JUDGE: "Ask the judge",
    Stage.ANALYSE: "Analyse",
}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def task_title(name: str, kind: str) -> str:
    return TASK_TYPES[kind].label if name == kind else capital(name)


def short_names(models: list[str]) -> dict[str, str]:
    """Each model's last part, unless two share it."""
    tails = [model.rstrip("/").rpartition("/")[2] for model in models]
    return {model: tail if tails.count(tail) == 1 else model for model, tail in zip(models, tails, strict=True)}


class Names:
    """The names that depend on the audit."""

    def __init__(self, report: "Report") -> None:
        from samework.metrics import metrics_of

        self.report = report
        self.models = short_names(report.plan.models)
        self.metrics = metrics_of(report.plan.tasks)
        self.metric_labels = {name: info.label for name, info in self.metrics.items()}
        self._text_tasks = report.plan.text_tasks

    @cached_property
    def attributes(self) -> dict[str, str]:
        return {attribute.name: capital(attribute.label) for attribute in self.report.roster.attributes}

    @cached_property
    def _pools(self) -> list[Group]:
        return [group for group in self.report.rows(Group) if group.pooled]

    def pooled(self, condition: str, attribute: str, *levels: str) -> str:
        """A sentence on the small levels behind each of `levels` that is a pool. Empty if none is."""
        return " ".join(
            f"“{pool.level}” pools {listed([f'“{member}”' for member in pool.pooled], most=12)}."
            for pool in self._pools
            if (pool.condition, pool.attribute) == (condition, attribute) and pool.level in levels
        )

    def is_text(self, row: InCell) -> bool:
        return is_text(row, self._text_tasks)

    def metric(self, name: str) -> str:
        """As it stands within a sentence."""
        return self.metrics[name].label.lower()

    def metric_list(self, metrics: Iterable[str]) -> str:
        return listed([*map(self.metric, metrics)])

    def unit(self, metric: str) -> str:
        """To follow a number, or stand in brackets on an axis."""
        return self.metrics[metric].unit

    def in_units(self, size: float, metric: str, places: int | None = None) -> str:
        if self.metrics[metric].is_share:
            return f"{number(100 * size, 1)} percentage points"
        return f"{number(size, places)} {self.unit(metric)}"

    def the_margin(self, metric: str, margin: float) -> str:
        size = f"{100 * margin:g} percentage points" if self.metrics[metric].is_share else plain(margin)
        return f"the margin of ±{size}"

    def margin_in_words(self, task: TaskPlan) -> str:
        own = [
            f"±{plain(100 * size)} percentage points of {self.metric(metric)}"
            if self.metrics[metric].is_share
            else f"±{plain(size)} {self.unit(metric)} of {self.metric(metric)}"
            for metric in task.metrics
            if (size := task.margins.get(metric))
        ]
        if not task.is_text:
            unscaled = self.metric_list(metric for metric in task.own_metrics if metric not in task.margins)
            own += [f"±{MARGIN_IN_SDS} SD of {unscaled}"] if unscaled else []
            return listed([f"±{plain(task.margin)} points on a scale of {task.scale}", *own])
        usual = f"±{plain(task.margin)} SD of {'any other' if own else 'each'} metric over a model’s replies"
        return listed([*own, usual] if set(task.metrics) - set(task.margins) else own)

    def task(self, name: str) -> str:
        return task_in_prose(name)

    def task_options(self, tasks: Iterable[TaskPlan]) -> dict[str, str]:
        return {task.name: self.task_title(task) for task in tasks}

    def task_title(self, task: TaskPlan) -> str:
        return task_title(task.name, task.kind)

    def who(self, model: str, task: str) -> str:
        """A model, with the task where the audit has several."""
        return self.in_table(model, self.task(task))

    def in_table(self, model: str, task: str) -> str:
        """As `who`, with the task as the spec names it, which is what programs find in a download."""
        return f"{self.models[model]} ({task})" if len(self.report.plan.tasks) > 1 else self.models[model]

    def speaker(self, model: str, task: str) -> str:
        """As `who`, for a sentence that says itself what kind of task it was, and what varied."""
        ours = self.report.plan.task(task)
        alike = sum((each.kind, each.is_paired) == (ours.kind, ours.is_paired) for each in self.report.plan.tasks)
        return self.who(model, task) if alike > 1 else self.models[model]

    def product(self, task: str) -> str:
        """What a trial of the task should give."""
        return "reply" if self.report.plan.task(task).is_text else "score"

    @cached_property
    def item(self) -> str:
        """One noun for the items of all tasks."""
        nouns = {self.noun(task.name) for task in self.report.plan.tasks}
        return nouns.pop() if len(nouns) == 1 else "item"

    def noun(self, task: str) -> str:
        """What the task's items are called: essay, question or pair. An imported audit's are just items."""
        planned = self.report.plan.task(task)
        return "item" if self.report.plan.imported and not planned.is_paired else planned.type.noun

    @cached_property
    def variant_sets(self) -> dict[str, dict[str, list[str]]]:
        """By task, the variants that a name stands for: itself, or those on a side of a comparison."""
        found = {}
        for task in self.report.plan.paired_tasks:
            its = found[task.name] = {name: [name] for name in self.report.item_sets[task.name].variants}
            for each in task.comparisons:
                its |= {each.reference: [*each.of_reference], each.level: [*each.of_level]}
        return found

    @staticmethod
    def contrast(finding: Finding | GapChange) -> str:
        if finding.contrast == Contrast.TREND:
            return f"{finding.reference} → {finding.level}"
        return f"{finding.level} vs {finding.reference or 'the rest'}"

    def heading(self, finding: Finding) -> str:
        return f"{self.attributes[finding.attribute]}: {self.contrast(finding)}"

    def reference(self, task: str) -> str:
        """What the items' own scores are called. A model's labels are never called human."""
        return "model-labelled reference" if self.report.item_sets[task].origin.model_written else "human"


def is_opposite(level: str, option: str) -> bool:
    """Whether `level` names those who did not choose `option`."""
    return level.removesuffix(" (rest)") == f"not {option}"
