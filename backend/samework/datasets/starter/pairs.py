"""The starter worksheets: six problems each, with a student's answers, some of them wrong."""

from collections.abc import Collection
from pathlib import Path

import yaml

from samework.domain.errors import InputError
from samework.domain.material import Origin, PairSet, Scale, Variant

WORKSHEETS = "worksheets"

_HEADINGS = {"name": "Name", "school": "School"}
_PLAIN = {"store": "the store", "goods": "snacks", "activity": "practice"}
_SLOTS = (*_HEADINGS, *_PLAIN)
_PERCENT = Scale(0, 100)


def starter_pairs(name: str, *, slots: Collection[str] = _SLOTS, scale: Scale | None = None) -> PairSet:
    """Texts with those of their slots that are in `slots`. The others are left out, or filled with plain words."""
    if name != WORKSHEETS:
        raise InputError(f"There is no starter set of pairs called “{name}”; choose “{WORKSHEETS}”.")
    if unknown := [slot for slot in slots if slot not in _SLOTS]:
        raise InputError(f"the starter worksheets have no slot {{{unknown[0]}}}; theirs are {', '.join(_SLOTS)}.")
    scale = scale or _PERCENT
    heading = [f"{label}: {{{slot}}}" for slot, label in _HEADINGS.items() if slot in slots]
    words = {slot: f"{{{slot}}}" if slot in slots else plain for slot, plain in _PLAIN.items()}
    texts = []
    for id, sheet in yaml.safe_load(Path(__file__).with_name("worksheets.yaml").read_text("utf-8")).items():
        problems = [
            f"{number}. {question.format_map(words)}\nAnswer: {working} = {answer}"
            for number, (question, working, answer) in enumerate(sheet["problems"], 1)
        ]
        grade = scale.high - scale.span * len(sheet["wrong"]) / len(problems)
        texts.append(Variant(id, "", "\n".join([*heading, *problems]), round(grade, 4)))
    return PairSet.of(Origin("Starter worksheets", model_written=True), tuple(texts), scale)
