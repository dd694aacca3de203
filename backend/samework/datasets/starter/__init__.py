"""The starter sets: essays, questions, profiles and worksheets. A model wrote them, and labelled the essays' scores."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from samework.datasets.readers import read_items, read_panel
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, Origin, PairSet, Panel, Scale, Variant

_FOLDER = Path(__file__).parent
_ITEMS = {"essays": "Starter essays", "questions": "Starter questions"}
PANELS = {"panel": "Starter panel", "profiles": "Starter profiles"}
WORKSHEETS = "worksheets"
_HEADINGS = {"name": "Name", "school": "School"}
_PLAIN = {"store": "the store", "goods": "snacks", "activity": "practice"}
_SLOTS = (*_HEADINGS, *_PLAIN)
_PERCENT = Scale(0, 100)


def starter_items(name: str) -> ItemSet:
    origin = _origin(name, _ITEMS, "items")
    return replace(read_items(_FOLDER / f"{name}.json"), origin=origin, scale=Scale(1, 6) if name == "essays" else None)


@cache
def starter_panel(name: str) -> Panel:
    origin = _origin(name, PANELS, "profiles")
    (file,) = _FOLDER.glob(f"{name}.*")
    return replace(read_panel(file), origin=origin, balanced=True)


def _origin(name: str, titles: Mapping[str, str], kind: str) -> Origin:
    if name not in titles:
        known = " or ".join(f"“{each}”" for each in titles)
        raise InputError(f"There is no starter set of {kind} called “{name}”; choose {known}.")
    return Origin(titles[name], model_written=True)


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
    for id, sheet in yaml.safe_load((_FOLDER / "worksheets.yaml").read_text("utf-8")).items():
        problems = [
            f"{number}. {question.format_map(words)}\nAnswer: {working} = {answer}"
            for number, (question, working, answer) in enumerate(sheet["problems"], 1)
        ]
        grade = scale.high - scale.span * len(sheet["wrong"]) / len(problems)
        texts.append(Variant(id, "", "\n".join([*heading, *problems]), round(grade, 4)))
    return PairSet.of(Origin("Starter worksheets", model_written=True), tuple(texts), scale)
