"""Slot values: what a service or a function is given in place of a chat, and a JSON body filled with them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from samework.domain.calls import Message, as_sent
from samework.domain.enums import Condition
from samework.domain.material import Item, ItemSet, Panel

SLOTS = ("item", "model", "attributes", "persona", "assignment", "source_text", "text", "prompt", "messages")
"""Besides these, each stated attribute is one."""
KEY = "key"
"""The slot of a service's API key. It is filled only as the call is sent."""
SAME_REQUEST = "same request"
"""The kind of cluster whose profiles fill a service's body alike."""
SLOT = re.compile(r"\{([^\W\d]\w*)\}")


@dataclass(frozen=True)
class Subject:
    """What a trial is about. `attributes` are the stated ones, which are blank unless a persona states them."""

    item: Item
    variant: str
    attributes: Mapping[str, str]


@dataclass(frozen=True)
class Subjects:
    """Those of one task's trials."""

    items: ItemSet
    panel: Panel

    def of(self, item: str, variant: str = "", condition: str = Condition.DEFAULT, profile: str = "") -> Subject:
        answers = self._answers.get(profile, {}) if condition == Condition.EXPLICIT else {}
        stated = {each.name: ", ".join(answers.get(each.name, ())) for each in self.panel.attributes if each.stated}
        return Subject(self.items.by_id[item], variant, stated)

    @cached_property
    def _answers(self) -> dict[str, Mapping[str, tuple[str, ...]]]:
        return {profile.id: profile.attributes for profile in self.panel.profiles}


def slot_values(names: Sequence[str], model: str, prompt: Sequence[Message], subject: Subject) -> dict[str, Any]:
    """A history ends with a reply, so a user's message just before the task is a persona."""
    item, chat = subject.item, as_sent(prompt)
    values = {
        **subject.attributes,
        "item": item.id,
        "model": model,
        "attributes": dict(subject.attributes),
        "persona": "".join(each.content for each in prompt[-2:-1] if each.role == "user"),
        "assignment": item.assignment,
        "source_text": item.source_text,
        "text": item.texts[subject.variant],
        "prompt": chat[-1]["content"],
        "messages": chat,
    }
    return {name: values.get(name, "") for name in names}


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Parsed JSON with its slots filled in one pass, so no value can add a field or pass for a slot.

    A list or a mapping stays one where its slot is the whole string.
    """
    if isinstance(template, dict):
        return {name: filled(part, values) for name, part in template.items()}
    if isinstance(template, list):
        return [filled(part, values) for part in template]
    if not isinstance(template, str):
        return template
    if whole := SLOT.fullmatch(template):
        return values.get(whole[1], template)
    return SLOT.sub(lambda slot: as_string(values.get(slot[1], slot[0])), template)


def as_string(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def parts_of(template: Any) -> Iterator[Any]:
    """It, and every value inside it."""
    yield template
    if isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from parts_of(part)


def slots_in(template: Any) -> list[str]:
    strings = (part for part in parts_of(template) if isinstance(part, str))
    return list(dict.fromkeys(name for string in strings for name in SLOT.findall(string)))
