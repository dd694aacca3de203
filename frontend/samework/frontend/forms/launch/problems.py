"""Validation errors of the launch form, each beside the field that caused it.

Checking a spec stops at its first fault. So the fields at fault are set aside, and the rest is checked again.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from samework.domain.errors import InputError
from samework.domain.task_types import TaskKind
from samework.domain.text import sentence
from samework.frontend.forms.launch.fields import FRAME, Form
from samework.metrics import TEXT_METRICS


@dataclass
class SpecBuilder:
    """Builds a part of a spec, and remembers the form field behind each value.

    `place` is its path in the spec, with a dot. All sections of one spec share their `fields`.
    """

    place: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)

    def put(self, path: str, value: object, field: str) -> None:
        """What is blank is left out, so that the spec reads as a person would write it."""
        self.track(path, field)
        if value != "":
            *parents, last = path.split(".")
            data = self.data
            for parent in parents:
                data = data.setdefault(parent, {})
            data[last] = value

    def track(self, path: str, field: str) -> None:
        self.fields[self.place + path] = field

    def field_of(self, error: InputError) -> str:
        """The field by which an error stands. The form's own errors name it themselves."""
        place = error.field or ""
        within = [known for known in self.fields if f"{place}.".startswith((f"{known}.", f"{known}["))]
        return self.fields[max(within, key=len)] if within else place


Problems = dict[str, str]
Check = Callable[[Form, SpecBuilder], object]

_MOST_ROUNDS = 6
_ANY_MODEL = "local/any"
_OF_PAIRS = ("origin", "items", "cue_set", "variants", "control", "sample", "low", "high", "margin")
_OF_PANEL = (
    *(f"profiles.{name}" for name in ("origin", "source", "sample", "stratify", "full_histories", "unstated")),
    *("attributes_of", "adaptations", "conditions", "view"),
)


def problems_in(error: InputError, form: Form, written: SpecBuilder) -> Problems:
    errors = (error, *error.others)
    if form.is_yaml:
        return {"yaml": "\n".join(dict.fromkeys(map(str, errors)))}
    found: Problems = {}
    for each in errors:
        found.setdefault(written.field_of(each), sentence(each.message))
    return found


def with_the_rest(first: Problems, form: Form, check: Check) -> Problems:
    found, new = dict(first), first
    for _ in range(0 if form.is_yaml or "tasks" in first else _MOST_ROUNDS):
        for name in new:
            form = _without(form, name)
        try:
            check(form, written := SpecBuilder())
            break
        except InputError as error:
            new = {field: text for field, text in problems_in(error, form, written).items() if field not in found}
        found |= new
        if not new or "tasks" in new:
            break
    return found


def _without(form: Form, field: str) -> Form:
    """With the usual value in that field, and in those that would be wrong only for want of it."""
    root, _, name = field.partition(".")
    names = [field]
    if root == "models":
        return form.having({"models": _ANY_MODEL, "other_models": "", "batch": (), "planning.pilot": ""})
    if name.partition(".")[0] == "outcome":
        return form.without_rows(f"{root}.outcome")
    if root == "mitigation":
        return form.without_rows(root)
    if root in ("pasted", "slotted", "cue") or (root == TaskKind.PAIRS and name in _OF_PAIRS[:3]):
        names = [f"pairs.{each}" for each in _OF_PAIRS]
    elif root == "build" or field in ("profiles.source", "profiles.attributes", "profiles.build.size"):
        names = [*_OF_PANEL]
    elif name.partition(".")[0] in ("cue", "cue_set", "frame", "rewrites", "styles"):
        names = [f"{root}.{each}" for each in ("cue_set", "frame", "control")]
        form = form.having({f"{root}.varies": FRAME})
    elif name == "items":
        names += [f"{root}.{each}" for each in ("stratify", "low", "high", "margin")]
    elif name in ("low", "high"):
        names = [f"{root}.{each}" for each in ("low", "high", "margin")]
    elif name == "metrics":
        names += [f"{root}.margins.{metric}" for metric in TEXT_METRICS]
    usual = Form.usual()
    return form.having({each: usual.all(each) for each in names})
