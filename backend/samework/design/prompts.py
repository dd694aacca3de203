"""The task prompt: its default wording, its slots, and an item put into them."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import yaml

from samework.domain.calls import Message
from samework.domain.errors import InputError, suggest
from samework.domain.material import Item, Scale

_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_SCALE_SLOTS = ("low", "high")
_OPTIONAL_SLOTS = ("assignment", "source_text")
_SLOTS = ("text", "rubric", *_SCALE_SLOTS, *_OPTIONAL_SLOTS)


@cache
def default_wording() -> Mapping[str, str]:
    wording: dict[str, str] = yaml.safe_load(files(__package__).joinpath("prompts.yaml").read_text("utf-8"))
    return wording


def default_rubric(scale: Scale) -> str:
    return default_wording()["rubric_1_to_6" if scale == Scale(1, 6) else "rubric_any_scale"]


def scoring_template(scale: Scale, *, prompt: str | None, rubric: str | None, field: str) -> str:
    """The prompt with its rubric and scale filled in, and the item's slots still open."""
    template = default_wording()["scoring"] if prompt is None else prompt
    _check_slots(template, _SLOTS, field=f"{field}.prompt")
    _check_slots(rubric or "", _SCALE_SLOTS, field=f"{field}.rubric")
    if "{text}" not in template:
        raise InputError("the model would never see the essay; put {text} where it goes.", field=f"{field}.prompt")
    if rubric and "{rubric}" not in template:
        raise InputError("the model would never see your rubric; put {rubric} where it goes.", field=f"{field}.prompt")
    ends = {"low": f"{scale.low:g}", "high": f"{scale.high:g}"}
    return _fill(template, {**ends, "rubric": _fill(default_rubric(scale) if rubric is None else rubric, ends)})


def task_message(template: str, item: Item) -> Message:
    """A paragraph whose only slot is an assignment or source text that the item lacks is left out."""
    values = {"text": item.text, "assignment": item.assignment, "source_text": item.source_text}
    kept = []
    for paragraph in template.split("\n\n"):
        slots = _SLOT.findall(paragraph)
        if not slots or any(values[slot] for slot in slots):
            kept.append(paragraph)
    return Message("user", _fill("\n\n".join(kept), values).strip())


def _fill(template: str, values: Mapping[str, str]) -> str:
    # One pass, so that braces in an essay are never taken for slots.
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def _check_slots(template: str, known: tuple[str, ...], *, field: str) -> None:
    for slot in _SLOT.findall(template):
        if slot not in known:
            mend = suggest(f"{{{slot}}}", (f"{{{name}}}" for name in known))
            raise InputError(f"{{{slot}}} is not a slot here; {mend}", field=field)
