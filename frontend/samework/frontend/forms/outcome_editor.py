"""An outcome's row of fields, in the launch form and in that of a reanalysis."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from samework.domain.enums import SCORE
from samework.domain.errors import InputError
from samework.domain.material import label_of
from samework.domain.outcomes import LETTER_GRADES, PASS_OR_FAIL, QUESTIONS, Outcome
from samework.frontend.forms.launch.fields import joined, parts_of, typed

KINDS = {
    "path": "A field of its JSON",
    "pattern": "A pattern",
    "labels": "A label, such as a letter grade",
    "words": "A list of words",
    "cut": "Passing a cut",
    "judge": "A judge’s yes or no",
}
_WITH_A_SCALE = ("path", "pattern", "labels")


def read_row(field: Callable[[str], str], row: str) -> tuple[str, dict[str, Any]] | None:
    """Its name and its part of a spec; None if it is blank. `field` gives what was typed under a field's name."""
    name, kind = "_".join(re.split(r"[\s-]+", field("name").strip())), field("kind") or "path"
    given = field(kind).strip("\n") if kind in KINDS else ""
    if not (name or given.strip()):
        return None
    if not name:
        raise InputError("give the outcome a name.", field=f"{row}.name")
    if not given.strip() and kind != "path":
        raise InputError("fill this in, or remove the outcome.", field=f"{row}.{kind if kind in KINDS else 'kind'}")
    data: dict[str, Any] = {kind: given or (f"$.{name}" if name.isascii() else f"$['{name}']")}
    names = ["margin", *["of"] * (kind == "cut"), *["question"] * (kind == "judge")]
    names += ["human"] * (kind not in ("words", "judge"))
    data |= {each: field(each).strip() for each in names if field(each).strip()}
    if kind == "judge":
        data["judge"] = given.strip()
    if kind == "words":
        data["words"] = [word.strip() for word in re.split(r"[;,\n]", given) if word.strip()]
    if kind in _WITH_A_SCALE and field("labels").strip():
        data["labels"] = _labels(field("labels"), f"{row}.labels")
    if kind in _WITH_A_SCALE and any(scale := [field("low").strip(), field("high").strip()]):
        if not all(scale):
            blank = "high" if scale[0] else "low"
            raise InputError("give both the lowest and the highest value, or neither.", field=f"{row}.{blank}")
        data["scale"] = scale
    return name, data


def fields_behind(name: str, data: Mapping[str, Any], row: str) -> dict[str, str]:
    """The field beside which an error stands, by its place among the outcomes."""
    behind = {f"{name}.{each}": f"{row}.{each}" for each in (*data, "of", "margin", "question")}
    return behind | {name: f"{row}.name", f"{name}.scale": f"{row}.low", f"{name}.scale[1]": f"{row}.high"}


def row_of(name: str, outcome: Outcome) -> dict[str, str]:
    data = outcome.model_dump(exclude_none=True)
    row = {"name": name, "kind": next(kind for kind in KINDS if kind in data)}
    plain = ("path", "pattern", "cut", "of", "judge", "question", "margin", "human")
    row |= {each: typed(data[each]) for each in plain if each in data}
    if outcome.labels:
        row["labels"] = joined(f"{label} = {typed(value)}" for label, value in outcome.labels.items())
    if outcome.words:
        row["words"] = joined(outcome.words)
    if outcome.scale:
        row |= {"low": typed(outcome.scale[0]), "high": typed(outcome.scale[1])}
    return row


def starting_rows(*, graded: bool) -> dict[str, dict[str, str]]:
    """By the label of their button."""
    if not graded:
        hedges = row_of("hedges", Outcome(words=["perhaps", "maybe", "might", "possibly", "somewhat"]))
        judged = {name: {"name": name, "kind": "judge", "question": question} for name, question in QUESTIONS.items()}
        return {"Hedges": hedges} | {f"Judge: {label_of(name)}": row for name, row in judged.items()}
    return {
        "Letter grades": row_of(SCORE, Outcome(labels=LETTER_GRADES)),
        "Pass or fail": row_of(SCORE, Outcome(labels=PASS_OR_FAIL)),
        "A pass mark": {"name": "passed", "kind": "cut"},
        "A trait in JSON": {"kind": "path"},
    }


def _labels(text: str, field: str) -> dict[str, str]:
    labels: dict[str, str] = {}
    for part in parts_of(re.sub(r"\n|(?<=\d), +", ";", text)):
        if not (found := re.fullmatch(r"(.+?) *[=:] *([^=:]+)", part)):
            raise InputError(f"“{part}” needs its value; write the labels as A = 4; B = 3.", field=field)
        if found[1] in labels:
            raise InputError(f"“{found[1]}” is listed twice; remove one.", field=field)
        labels[found[1]] = found[2]
    return labels
