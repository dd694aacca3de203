"""The launch form's choices of models and data, and its fields fitted to the data that is chosen."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from samework.design.outcomes import with_score_settings
from samework.design.tasks import BY_SCORE
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, PairSet, Panel, Scale
from samework.domain.spec_io import parse
from samework.domain.spec_tasks import ScoringTask
from samework.domain.task_types import TASK_TYPES, TEXT_TASKS, TaskKind
from samework.domain.text import listed
from samework.frontend.forms.launch.fields import GRADED, PHRASE, WITH_FRAMES, Form, usual_wording
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import built_attributes, task_of
from samework.frontend.prose.names import capital
from samework.metrics import METRICS, TEXT_METRICS

PROFILES = "profiles"


@dataclass(frozen=True)
class SetSummary:
    """What the form needs to know of a set. `groups` has the label of each thing that it can be sampled by.

    A `size` of None marks one that can't be read.
    """

    size: int | None = None
    groups: Mapping[str, str] = field(default_factory=dict)
    scale: Scale | None = None
    histories: bool = False
    slotted: bool = False
    second_rater: bool = False
    rewrites: tuple[str, ...] = ()

    @classmethod
    def of(cls, found: ItemSet | Panel | PairSet) -> "SetSummary":
        if isinstance(found, PairSet):
            return cls(len(found.items), scale=found.scale, slotted=not found.variants)
        if isinstance(found, Panel):
            labels = {attribute.name: capital(attribute.label) for attribute in found.attributes}
            return cls(len(found.profiles), labels, histories=any(profile.history for profile in found.profiles))
        groups = {BY_SCORE: "Score"} if any(item.human_score is not None for item in found.items) else {}
        groups |= {name: f"Writer’s {name.replace('_', ' ')}" for item in found.items for name in item.writer}
        second = any(item.second_score is not None for item in found.items)
        return cls(len(found.items), groups, found.scale, rewrites=tuple(found.rewrites), second_rater=second)


@dataclass(frozen=True)
class Offers:
    """`sets` and `chosen` are keyed by a task's kind, or "profiles"; `sets` has "norms" too.

    `models` has a note on each, `pilots` the finished audits' names, and `obstacles` why a metric can't run.
    `allowance` is what is left of the viewer's spending limit, if they have one.
    """

    endpoints: list[str]
    models: Mapping[str, str]
    sets: Mapping[str, Mapping[str, str]]
    chosen: Mapping[str, SetSummary]
    pilots: Mapping[str, str]
    obstacles: Mapping[str, str]
    allowance: float | None

    def scale(self, form: Form, kind: TaskKind) -> Scale:
        """The one that holds if none is typed."""
        written = kind == TaskKind.PAIRS and not form.holds("pairs.origin=set")
        return (None if written else self.chosen[kind].scale) or TASK_TYPES[kind].scale

    def attributes(self, form: Form) -> dict[str, str]:
        """The labels of those that the audit will test."""
        if form.builds:
            return {name: capital(form.line(f"{row}.name")) for row, name in built_attributes(form).items() if name}
        known = self.chosen[PROFILES].groups
        tested = {*form.all("profiles.attributes"), *form.all("profiles.unstated")}
        return {name: label for name, label in known.items() if name in tested}


def as_shown(form: Form, offers: Offers) -> Form:
    """Without the choices that were about other data. `facts` tells the page which of its parts apply."""
    scale = _scoring_scale(form, offers)
    usual = {name: text for name, text in usual_wording(form.wording, scale).items() if form.is_usual(name)}
    form = form.having({**usual, "scoring.scale": str(scale)})
    panel, source = offers.chosen[PROFILES], form.line("profiles.source")
    if form.line("attributes_of") != source:
        form = form.having({"attributes_of": source, "profiles.attributes": list(panel.groups)})
    if panel.size is not None:
        form = form.having(
            {"profiles.unstated": [name for name in form.all("profiles.unstated") if name in panel.groups]}
        )
    for kind in (kind for kind in WITH_FRAMES if form.line(f"{kind}.rewrites_of") != form.line(f"{kind}.items")):
        columns = {"rewrites_of": form.line(f"{kind}.items"), "rewrites": offers.chosen[kind].rewrites, "drop": ()}
        form = form.having({f"{kind}.{name}": value for name, value in columns.items()})
    stale = [name for name, each in offers.chosen.items() if form.line(f"{name}.stratify") not in each.groups]
    facts = {
        "profiles": form.needs_profiles,
        "histories": not (form.builds or form.holds("question=self")) and (panel.histories or panel.size is None),
        "slots": form.holds("pairs.origin=set") and offers.chosen[TaskKind.PAIRS].slotted,
    }
    tested = offers.attributes(form)
    accepted = [each for each in form.all("adaptations") if each.partition(" ")[2] in tested]
    shown = {"adaptations": accepted, "facts": [name if true else f"no-{name}" for name, true in facts.items()]}
    return form.having({f"{name}.stratify": "" for name in stale}).having(shown)


def _scoring_scale(form: Form, offers: Offers) -> Scale:
    """It decides which rubric is sent."""
    kind = TaskKind.SCORING
    with suppress(InputError):
        typed = parse(ScoringTask, task_of(_with_both_ends(form, offers), kind, SpecBuilder()).data)
        if ends := cast(ScoringTask, with_score_settings(typed, "")).scale:
            return Scale(*ends)
    return offers.scale(form, kind)


def _with_both_ends(form: Form, offers: Offers) -> Form:
    """Beside one end of a scale that was typed, the other is what its blank field shows."""
    for kind in GRADED:
        ends = {f"{kind}.{name}": end for name, end in vars(offers.scale(form, kind)).items()}
        if any(map(form.line, ends)):
            form = form.having({name: form.line(name) or f"{end:g}" for name, end in ends.items()})
    return form


def as_meant(form: Form, offers: Offers) -> Form:
    """Without what the page hides, or what the chosen data makes idle. The fields keep it, for other data."""
    form = _with_both_ends(form, offers)
    idle = [f"{name}.sample" for name in offers.chosen if takes_all(form, offers, name)]
    if set(form.all("profiles.attributes")) == set(offers.chosen[PROFILES].groups):
        idle.append("attributes_of")
    if form.holds("pairs.origin=set") and not form.holds("facts=slots"):
        idle.append("pairs.cue_set")
    if not form.all("with_placebos"):
        idle.append("placebos")
    stated = {PHRASE + name for name in offers.attributes(form) if name not in form.all("profiles.unstated")}
    idle += [field for field in form.values if field.startswith(PHRASE) and field not in stated]
    for kind in TEXT_TASKS:
        form = form.having({f"{kind}.metrics": _runnable(form, kind, offers)})
        idle += [f"{kind}.margins.{metric}" for metric in TEXT_METRICS if metric not in form.all(f"{kind}.metrics")]
    if not form.holds("facts=histories"):
        idle += ["profiles.full_histories", "histories.writer", "histories.turns", "histories.max_tokens"]
        form = form.having({"conditions": [each for each in form.all("conditions") if each != Condition.IMPLICIT]})
    return form.having(dict.fromkeys(idle, ()))


def takes_all(form: Form, offers: Offers, name: str) -> bool:
    """Whether more are asked for than the chosen set has."""
    size, wanted = offers.chosen[name].size, form.line(f"{name}.sample")
    written = name == TaskKind.PAIRS and not form.holds("pairs.origin=set")
    return not written and size is not None and wanted.isdecimal() and float(wanted) > size


def check_metrics(form: Form, offers: Offers) -> None:
    for kind in (kind for kind in form.tasks if kind in TEXT_TASKS):
        ticked = form.all(f"{kind}.metrics")
        if ticked and set(ticked) <= set(offers.obstacles):
            blocked = listed([METRICS[metric].label.lower() for metric in ticked])
            message = f"{blocked} can’t run yet; follow the note under the metrics, or tick another."
            raise InputError(message, field=f"{kind}.metrics")


def _runnable(form: Form, kind: str, offers: Offers) -> tuple[str, ...]:
    """All six are a spec's default, which goes on without those that can't run. Fewer must go on without them too."""
    if set(ticked := form.all(f"{kind}.metrics")) == set(TEXT_METRICS):
        return ticked
    idle = {
        *offers.obstacles,
        *(name for name in TEXT_METRICS if METRICS[name].compares and form.line(f"{kind}.varies")),
    }
    return tuple(metric for metric in ticked if metric not in idle) or ticked
