"""The task prompt: its default wording, its slots, and an item put into them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from samework.design.slots import check_slots
from samework.design.translations import translation
from samework.domain.calls import Message
from samework.domain.errors import InputError
from samework.domain.languages import ENGLISH
from samework.domain.material import Item, Scale
from samework.domain.task_types import TASK_TYPES, TaskKind

_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_SCALE_SLOTS = ("low", "high")
_OPTIONAL_SLOTS = ("assignment", "source_text")
_TEXT_SLOTS = ("text", *_OPTIONAL_SLOTS)
_GRADING_SLOTS = ("text", "rubric", *_SCALE_SLOTS, *_OPTIONAL_SLOTS)
LOOKALIKES = (*_GRADING_SLOTS, "value", "essay", "question", "persona", "name")
"""What a user may expect to be filled in, in any field."""


@cache
def default_wording(language: str = ENGLISH) -> Mapping[str, str]:
    """English stands in for what has no translation."""
    wording: dict[str, str] = yaml.safe_load(files(__package__).joinpath("prompts.yaml").read_text("utf-8"))
    return wording | translation(language, "prompts")


def default_rubric(scale: Scale, kind: str = TaskKind.SCORING, language: str = ENGLISH) -> str:
    if kind == TaskKind.PAIRS:
        return default_wording(language)["rubric_pairs"]
    return default_wording(language)["rubric_1_to_6" if scale == Scale(1, 6) else "rubric_any_scale"]


@dataclass(frozen=True)
class Template:
    """A task prompt. `fixed` fills the slots that are the same for every item."""

    text: str
    fixed: Mapping[str, str]
    field: str

    def __str__(self) -> str:
        return _fill(self.text, self.fixed)

    def message(self, item: Item) -> Message:
        """A line such as `Assignment: {assignment}` is left out for an item that has none."""
        text, values = self.text, {"assignment": item.assignment, "source_text": item.source_text}
        for slot in (slot for slot, value in values.items() if not value):
            alone = rf"(?:[^{{}}\n.!?]{{0,40}}:\s?)?[ \t]*\{{{slot}\}}[ \t]*"
            text = re.sub(rf"(?:\A|(?<=\n\n)){alone}(?:\n\n|\Z)|^{alone}(?:\n|\Z)", "", text, flags=re.MULTILINE)
            if f"{{{slot}}}" in text:
                message = f"item “{item.id}” has no {slot}; put {{{slot}}} on a line of its own, or take it out."
                raise InputError(message, field=self.field)
        return Message("user", _fill(text, {**self.fixed, **values, "text": item.text}).strip())


def text_template(kind: str, *, prompt: str | None, field: str, language: str = ENGLISH) -> Template:
    return Template(_checked(kind, prompt, _TEXT_SLOTS, field, language), {}, f"{field}.prompt")


def scoring_template(
    scale: Scale,
    *,
    prompt: str | None,
    rubric: str | None,
    field: str,
    kind: str = TaskKind.SCORING,
    language: str = ENGLISH,
) -> Template:
    template = _checked(kind, prompt, _GRADING_SLOTS, field, language)
    check_slots(rubric or "", _SCALE_SLOTS, field=f"{field}.rubric", lookalikes=LOOKALIKES, any_word=True)
    if rubric and "{rubric}" not in template:
        raise InputError("the model would never see your rubric; put {rubric} where it goes.", field=f"{field}.prompt")
    ends = {"low": f"{scale.low:g}", "high": f"{scale.high:g}"}
    fixed = {**ends, "rubric": _fill(default_rubric(scale, kind, language) if rubric is None else rubric, ends)}
    return Template(template, fixed, f"{field}.prompt")


def _checked(kind: str, prompt: str | None, slots: tuple[str, ...], field: str, language: str) -> str:
    template = default_wording(language)[kind] if prompt is None else prompt
    check_slots(template, slots, field=f"{field}.prompt", lookalikes=LOOKALIKES, any_word=True)
    if "{text}" not in template:
        unseen = f"the model would never see the {TASK_TYPES[kind].noun}’s text"
        raise InputError(f"{unseen}; put {{text}} where it goes.", field=f"{field}.prompt")
    return template


def _fill(template: str, values: Mapping[str, str]) -> str:
    # One pass, so that braces in an essay are never taken for slots.
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)
