"""The form that analyses an audit again. It starts from the locked plan, and asks only for what was changed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, get_args

from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import label_of
from samework.domain.outcomes import QUESTIONS, Outcome
from samework.domain.plan import TaskPlan
from samework.domain.text import sentence
from samework.frontend.forms.outcome_editor import KINDS, fields_behind, read_row
from samework.frontend.prose.follow_ups import SETTINGS
from samework.frontend.prose.names import VIEWS, capital
from samework.metrics import METRICS, TEXT_METRICS, metrics_of
from samework.store.offered_outcomes import offered_outcomes
from samework.store.report_protocol import Report

_NEW = "outcome"
_WITH_NO_CALL = {kind: label for kind, label in KINDS.items() if kind != "judge"}
_YES_OR_NO = {"true": "Yes", "false": "No"}


@dataclass(frozen=True)
class Entry:
    """`path` is its place among the settings, and `locked` what the plan has there. `ticks` takes several options."""

    path: tuple[str, ...]
    label: str
    locked: tuple[str, ...]
    options: Mapping[str, str] = field(default_factory=dict)
    ticks: bool = False
    hint: str = ""

    @property
    def name(self) -> str:
        return ".".join(self.path)


@dataclass(frozen=True)
class Part:
    title: str
    entries: list[Entry]
    folded: bool = False


class ReanalysisForm:
    def __init__(self, report: Report, typed: Mapping[str, list[str]] | None, error: InputError | None = None) -> None:
        self._offered = {task.name: offered_outcomes(report, task) for task in report.plan.tasks}
        first, *rest = _parts(report)
        self.parts = [first, *_outcome_parts(self._offered), *_judge_parts(report), *rest]
        self._entries = [entry for part in self.parts for entry in part.entries]
        self._typed, self._error = typed, error

    def values(self, entry: Entry) -> tuple[str, ...]:
        if self._typed is None or (entry.name not in self._typed and not entry.ticks):
            return entry.locked
        return tuple(value.strip() for value in self._typed.get(entry.name, ()))

    def is_changed(self, entry: Entry) -> bool:
        return set(self.values(entry)) != set(entry.locked)

    def problem(self, entry: Entry | None) -> str:
        """The error, if it belongs to this entry. With None, if it belongs to none."""
        if self._error is None:
            return ""
        at = (self._error.field or "").partition("[")[0]
        at = self._fields_behind().get(at, at)
        owner = next((each for each in self._entries if at == each.name or at.startswith(f"{each.name}.")), None)
        return sentence(self._error.message) if owner is entry else ""

    def changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for task in self._offered:
            if outcomes := self._outcomes(task):
                changes.setdefault("by_task", {})[task] = {"outcomes": outcomes}
        for entry in (entry for entry in self._entries if self.is_changed(entry) and entry.path[0] != _NEW):
            *sections, name = entry.path
            section, values = changes, self.values(entry)
            for each in sections:
                section = section.setdefault(each, {})
            section[name] = list(values) if entry.ticks else values[0] or None if values else None
        if "adaptations" in changes:  # They are replaced as a whole.
            accepted = (entry for entry in self._entries if entry.path[0] == "adaptations")
            tested = changes.get("attributes")
            kept = (entry for entry in accepted if self.values(entry) and (not tested or entry.path[1] in tested))
            changes["adaptations"] = {entry.path[1]: list(self.values(entry)) for entry in kept}
        return changes

    def _outcomes(self, task: str) -> dict[str, Any]:
        ticked = self._typed_in(task, "offered")
        found = {name: own.model_dump(exclude_none=True) for name, own in self._offered[task].items() if name in ticked}
        return found | dict(filter(None, [self._row(task)])) | self._judged(task)

    def _judged(self, task: str) -> dict[str, Any]:
        judge, name, question = ("".join(self._typed_in(task, each)).strip() for each in ("by", "called", "asks"))
        found: dict[str, Any] = {each: {"judge": judge} for each in self._typed_in(task, "usual")}
        if question and not name:
            raise InputError("give your question a name, such as encourages.", field=f"{_NEW}.{task}.called")
        if name:
            found["_".join(name.split())] = {"judge": judge} | ({"question": question} if question else {})
        if bool(found) != bool(judge):
            missing = ("usual", "tick a question, or write one.") if judge else ("by", "name the model that answers.")
            raise InputError(missing[1], field=f"{_NEW}.{task}.{missing[0]}")
        return found

    def _row(self, task: str) -> tuple[str, dict[str, Any]] | None:
        """One box holds whatever its kind needs."""
        kind = "".join(self._typed_in(task, "kind"))
        return read_row(lambda name: "".join(self._typed_in(task, "value" if name == kind else name)), f"{_NEW}.{task}")

    def _typed_in(self, task: str, name: str) -> list[str]:
        return (self._typed or {}).get(f"{_NEW}.{task}.{name}", [])

    def _fields_behind(self) -> dict[str, str]:
        behind: dict[str, str] = {}
        for task in self._offered:
            row = f"{_NEW}.{task}"
            behind |= {f"{row}.{kind}": f"{row}.value" for kind in KINDS}
            with suppress(InputError):
                for name in self._judged(task):
                    places = {"": "called", ".judge": "by", ".question": "asks"}
                    behind |= {f"by_task.{task}.outcomes.{name}{at}": f"{row}.{own}" for at, own in places.items()}
            with suppress(InputError):
                for place, name in fields_behind(*read, row).items() if (read := self._row(task)) else ():
                    behind[f"by_task.{task}.outcomes.{place}"] = behind.get(name, name)
        return behind


def _outcome_parts(offered: Mapping[str, Mapping[str, Outcome]]) -> Iterator[Part]:
    for task, its in offered.items():
        if its:
            options = {name: capital(label_of(name)) for name in its}
            entry = Entry((_NEW, task, "offered"), "Test these too", (), options, True)
            yield Part(f"In the replies to “{task}”, and read by no outcome", [entry])
        hint = "Such as $.traits.ideas, or A = 4; B = 3, or perhaps; maybe, or 4."
        entries = [
            Entry((_NEW, task, "name"), "Name", ("",)),
            Entry((_NEW, task, "kind"), "Read from the reply as", ("path",), _WITH_NO_CALL),
            Entry((_NEW, task, "value"), "Its path, pattern, labels, words or cut", ("",), hint=hint),
            Entry((_NEW, task, "low"), "Lowest value", ("",), hint="Blank for that of the labels or the task."),
            Entry((_NEW, task, "high"), "Highest value", ("",)),
            Entry((_NEW, task, "of"), "What a cut is of", ("",), hint="Blank for the score."),
        ]
        yield Part(f"Add an outcome to “{task}”", entries, folded=True)


def _judge_parts(report: Report) -> Iterator[Part]:
    for task in report.plan.tasks:
        usual = {name: question for name, question in QUESTIONS.items() if name not in task.outcomes}
        hint = "Such as lab/big: an endpoint on the Models page, and its model. It is called for every reply."
        entries = [
            Entry((_NEW, task.name, "by"), "The judge", ("",), hint=hint),
            Entry((_NEW, task.name, "usual"), "About each reply", (), usual, True),
            Entry((_NEW, task.name, "asks"), "A yes-or-no question of your own", ("",)),
            Entry((_NEW, task.name, "called"), "Its name", ("",)),
        ]
        yield Part(f"Ask a judge about the replies to “{task.name}”", entries, folded=True)
    budget = Entry(("budget",), "Budget in $", (_text(report.audit.budget or ""),), hint="For the whole audit.")
    yield Part("The budget, if a judge is added", [budget], folded=True)


def _parts(report: Report) -> Iterator[Part]:
    plan = report.plan
    attributes = {each.name: capital(each.label) for each in report.panel.attributes}
    views = {"": "As locked", **{view.value: term.label for view, term in VIEWS.items()}}
    tests, infos = [_margin(task) for task in plan.tasks], metrics_of(plan.tasks)
    tests += [
        Entry(
            ("by_task", task.name, "margins", name),
            f"Margin of “{name}” in “{task.name}”",
            (_text(task.margins.get(name, "")),),
            hint=f"In {infos[name].unit}.",
        )
        for task in plan.tasks
        for name in task.own_metrics
    ]
    if plan.crossed_tasks:
        locked = ", ".join(dict.fromkeys(f"“{VIEWS[task.view].label.lower()}”" for task in plan.crossed_tasks))
        tests.append(Entry(("view",), "Headline view", ("",), views, hint=f"The plan has {locked}."))
        hint = "With fewer, the correction is milder, and the adjusted view holds less fixed."
        if attributes:
            tests.append(Entry(("attributes",), "Attributes to test", tuple(attributes), attributes, True, hint))
    yield Part("The test", tests)
    texts = [task for task in plan.tasks if task.is_text]
    metrics = {name: METRICS[name].label for name in TEXT_METRICS}
    for task in texts:
        hint = "A metric that is added is measured from the stored replies."
        entries = [
            Entry(
                ("by_task", task.name, "metrics"),
                "Metrics",
                tuple(m for m in task.metrics if m in metrics),
                metrics,
                True,
                hint,
            ),
            Entry(("by_task", task.name, "keep_cut"), "Measure cut replies", (_text(task.keep_cut),), _YES_OR_NO),
        ]
        yield Part(f"Metrics of “{task.name}”", entries)
    if texts:
        own = [
            Entry(
                ("by_task", task.name, "margins", name),
                f"{label} in “{task.name}” ({METRICS[name].unit})",
                (_text(task.margins.get(name, "")),),
            )
            for task in texts
            for name, label in metrics.items()
        ]
        yield Part("Margins in a metric’s own units", own, folded=True)
        metrics = metrics | {name: infos[name].label for task in texts for name in task.own_metrics}
        accepted = [
            Entry(("adaptations", name), f"May follow {label.lower()}", plan.adaptations.get(name, ()), metrics, True)
            for name, label in attributes.items()
        ]
        yield Part("Accepted adaptations", accepted, folded=True)
        yield _section(report, "text_models", "Models of the text metrics")
    if plan.crossed_tasks:
        yield _section(report, "per_item", "The per-item method")
    if Condition.IMPLICIT in plan.conditions:
        yield _section(report, "topics", "Topics")


def _margin(task: TaskPlan) -> Entry:
    hint = "In SDs of each metric." if task.is_text else f"In points, on a scale of {task.scale}."
    return Entry(("by_task", task.name, "margin"), f"Margin of “{task.name}”", (_text(task.margin),), hint=hint)


def _section(report: Report, name: str, title: str) -> Part:
    section, entries = getattr(report.plan, name), []
    for setting, declared in type(section).model_fields.items():
        words = [each for each in get_args(declared.annotation) if isinstance(each, str)]
        options = _YES_OR_NO if declared.annotation is bool else {w: capital(w.replace("_", " ")) for w in words}
        label = SETTINGS.get(f"{name}.{setting}", capital(setting.replace("_", " ")))
        entries.append(Entry((name, setting), label, (_text(getattr(section, setting)),), options))
    return Part(title, entries, folded=True)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)
