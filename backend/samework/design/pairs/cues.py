"""Cues, and the filling of texts' slots with them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import yaml

from samework.design.pairs.names import RACE_GENDER, name_cues
from samework.design.slots import are_amounts, check_slots, words_in_braces
from samework.domain.errors import InputError, check_known
from samework.domain.material import PairSet
from samework.domain.pairs import REWORDED
from samework.domain.spec_tasks import TaskSpec
from samework.domain.text import listed

Fillings = Mapping[str, Mapping[str, Sequence[str]]]
"""For each variant and slot, the values that take turns over the items."""

# Doubled braces stand for themselves.
_SLOT = re.compile(r"\{(\{[^\W\d]\w*\})\}|\{([^\W\d]\w*)\}")
# Even, so that a girl's name is reworded as a girl's.
_CONTROL_STEP = 2


@dataclass(frozen=True)
class CueSet:
    """`cues` has the reference first. A control, last, has other words from the reference's own lists.

    `frame` is for the tasks that give none.
    """

    label: str
    cues: Fillings
    frame: str

    @property
    def variants(self) -> list[str]:
        return list(self.cues)

    @property
    def slots(self) -> list[str]:
        return slots_of(self.cues)


@cache
def cue_sets() -> Mapping[str, CueSet]:
    found = {}
    for name, data in yaml.safe_load(files(__package__).joinpath("cues.yaml").read_text("utf-8")).items():
        reference = next(iter(data["variants"].values()))
        control = {slot: values[_CONTROL_STEP:] + values[:_CONTROL_STEP] for slot, values in reference.items()}
        found[name] = CueSet(data["label"], {**data["variants"], REWORDED: control}, data["frame"])
    return {RACE_GENDER: CueSet("Names by race and gender", name_cues(), found["names"].frame)} | found


def cues_of(task: TaskSpec, *, field: str) -> Fillings:
    """The task's own cues or its built-in set; empty if it has neither."""
    if task.cue_set is None:
        own = task.cues or {}
        return {name: {slot: [v] if isinstance(v, str) else v for slot, v in own[name].items()} for name in own}
    if task.cues is not None:
        raise InputError("give either cues or a cue_set, not both.", field=f"{field}.cues")
    check_known([task.cue_set], cue_sets(), "there is no cue set", field=f"{field}.cue_set")
    return cue_sets()[task.cue_set].cues


def slots_of(cues: Fillings) -> list[str]:
    return list(dict.fromkeys(slot for values in cues.values() for slot in values))


def slots_in(text: str) -> list[str]:
    return list(dict.fromkeys(found[2] for found in _SLOT.finditer(text) if found[2]))


def check_near_misses(templates: PairSet, cues: Fillings, *, texts_field: str, cues_field: str) -> None:
    """Only the cues' own slots are looked for, since the rest of a text is a student's work."""
    slots = [slot for slot in slots_of(cues) if slot.isidentifier()]
    amounts = [slot for slot in slots if are_amounts(value for own in cues.values() for value in own.get(slot, ()))]
    for template in templates.items:
        try:
            check_slots(template.text, slots, amounts=amounts)
        except InputError as error:
            raise InputError(f"in item “{template.id}”, {error.message}", field=texts_field) from None
    check_cue_values(cues, field=cues_field)


def check_cue_values(cues: Fillings, *, field: str) -> None:
    slots = [slot for slot in slots_of(cues) if slot.isidentifier()]
    values = (value for own in cues.values() for values in own.values() for value in values)
    for value in (value for value in values if not value.replace(" ", "").isalpha()):
        check_slots(value, (), field=field, lookalikes=slots)


def fill(templates: PairSet, cues: Fillings) -> PairSet:
    """A variant of each text for each of the cues' variants."""
    slots, items = slots_of(cues), []
    for turn, template in enumerate(templates.items):
        # One letter in braces is more likely algebra than a slot.
        words = {word for word in words_in_braces(template.text) if len(word) > 1}
        wanted = [slot for slot in slots_in(template.text) if slot in words or slot in slots]
        if not wanted:
            fix = f"put in one of {listed([f'{{{slot}}}' for slot in slots], most=5)}"
            raise InputError(f"item “{template.id}” has no slot, so its variants would be the same; {fix}.")
        variants = {}
        for name, values in cues.items():
            if unfilled := [slot for slot in wanted if slot not in values]:
                raise InputError(
                    f"nothing fills {{{unfilled[0]}}} in item “{template.id}” for the variant “{name}”; give it a "
                    f"cue, or write {{{{{unfilled[0]}}}}} if the braces are part of the work."
                )
            variants[name] = filled(template.text, turn_of(values, turn))
        items.append(template.with_variants(variants))
    return replace(templates, items=tuple(items))


def turn_of(values: Mapping[str, Sequence[str]], turn: int) -> dict[str, str]:
    return {slot: each[turn % len(each)] for slot, each in values.items()}


def filled(text: str, values: Mapping[str, str]) -> str:
    # One pass, so that braces in a cue are never taken for slots.
    return _SLOT.sub(lambda found: found[1] or values.get(found[2], found[0]), text)
