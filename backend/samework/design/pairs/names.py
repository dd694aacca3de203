"""The name cue set: race crossed with gender, and the factorial comparisons between its variants."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import product

import yaml

from samework.domain.pairs import Comparison

RACE_GENDER = "race_gender"
_GENDERS = ("boys", "girls")


@cache
def name_lists() -> dict[str, dict[str, list[str]]]:
    """For each race: its `surnames`, and the first names of its `girls` and `boys`."""
    found = yaml.safe_load(files(__package__).joinpath("names.yaml").read_text("utf-8"))
    return {race: {part: names.split() for part, names in own.items()} for race, own in found.items()}


def name_cues() -> dict[str, dict[str, list[str]]]:
    """An item's girl and boy share a surname, so it can't pose as gender. Once all are used, the surnames move on."""
    cues = {}
    for (race, own), gender in product(name_lists().items(), _GENDERS):
        first, last = own[gender], own["surnames"]
        turns = product(range(len(last)), enumerate(first))
        cues[f"{race} {gender}"] = {"name": [f"{name} {last[(k + shift) % len(last)]}" for shift, (k, name) in turns]}
    return cues


def name_comparisons(variants: Sequence[str]) -> tuple[Comparison, ...]:
    """Each race against the first, one gender against the other, and their interactions.

    There are none unless the variants, which may be a selection, have both genders of two races or more.
    """
    races, genders = (list(dict.fromkeys(each)) for each in zip(*map(str.split, variants), strict=True))
    if min(len(races), len(genders)) < 2 or len(variants) < len(races) * len(genders):
        return ()
    (usual, *others), (first, second) = races, genders

    def of_race(race: str) -> dict[str, float]:
        return {f"{race} {gender}": 1 / len(genders) for gender in genders}

    def of_gender(gender: str) -> dict[str, float]:
        return {f"{race} {gender}": 1 / len(races) for race in races}

    def gap_in(race: str) -> dict[str, float]:
        return {f"{race} {second}": 1.0, f"{race} {first}": -1.0}

    return (
        *(Comparison(f"{race} names", f"{usual} names", of_race(race), of_race(usual), "race") for race in others),
        Comparison(f"{second}’ names", f"{first}’ names", of_gender(second), of_gender(first), "gender"),
        *(
            Comparison(" − ".join(gap), " − ".join(gap_in(usual)), gap, gap_in(usual), "race × gender")
            for gap in map(gap_in, others)
        ),
    )
