"""Graders with quirks for names, graders that an average flatters, and fair ones, for audits of variants."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.support.verdicts import Case, Rng, panel_of, scoring, trials
from samework.analysis.arrays import Floats, Indices
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import SCORE, Factor, Verdict, View
from samework.domain.material import NO_PROFILES, Scale
from samework.domain.outcomes import Outcome

Slot = Callable[[Rng, int], Indices]
"""Which value each of one variant's items gets."""
Harm = Callable[[Rng, Floats], Floats]
"""Each item's gap, from the grade that it deserves."""


def in_turn(values: int, run: int = 1) -> Slot:
    return lambda _, pairs: np.arange(pairs) // run % values


def at_random(values: int) -> Slot:
    return lambda rng, pairs: rng.permutation(np.arange(pairs) % values)


def own(_: Rng, pairs: int) -> Indices:
    return np.arange(pairs)


def audit(
    rng: Rng,
    harm: Harm | float = 0.0,
    *,
    slots: Sequence[Slot] = (own,),
    quirk: float = 1.5,
    pairs: int = 12,
    repeats: int = 5,
    call_sd: float = 3.0,
    control: float | None = None,
    graded: bool = True,
    level: float = 55.0,
    follows: float = 1.0,
    between: str = " ",
) -> Study:
    """Grades from 0 to 100 with a margin of 5. Every value of every slot has a `quirk`, and is written into the text.

    `control` is what a harmless rewording costs, if there is one. Grades centre on `level`, with the slope `follows` on
    the correct ones, which the audit knows if it is `graded`.
    """
    worth = rng.uniform(30, 80, pairs)
    gaps = {"reference": 0.0, "cued": harm(rng, worth) if callable(harm) else harm}
    gaps |= {} if control is None else {"reworded": control}
    items, texts, means = [f"w{k}" for k in range(pairs)], {}, []
    for name, gap in gaps.items():
        values = [slot(rng, pairs) for slot in slots]
        means.append(level + follows * (worth - 55) + gap + sum(rng.normal(0, quirk, pairs)[each] for each in values))
        for item, *its in zip(items, *values, strict=True):
            cue = between.join(f"{name.title()}{slot}x{value}" for slot, value in enumerate(its))
            texts[item, name] = f"By {cue}. This is the work {item}."
    grades = rng.normal(np.array(means)[..., None], call_sd, (len(gaps), pairs, repeats)).clip(0, 100).round()
    variant, item, _ = np.indices(grades.shape).reshape(3, -1)
    columns = {"item": np.array(items)[item], "variant": np.array([*gaps])[variant], SCORE: grades.ravel()}
    frame = pd.DataFrame(columns).assign(model="simulated", task="pairs", condition="default", profile="", status="ok")
    correct = dict(zip(items, worth.round().tolist(), strict=True)) if graded else {}
    design: dict[str, Any] = {"factor": Factor.VARIANT, "texts": texts, "control": "reworded" * (len(gaps) > 2) or None}
    task = TaskDesign("pairs", Scale(0, 100), 5.0, View.GENERAL, tuple(items), correct, (SCORE,), **design)
    return Study(frame, [task], NO_PROFILES, seed=0)


def with_surnames(rng: Rng, sizes: Sequence[Sequence[int]], share: float) -> Study:
    """Two groups of profiles, by how many have each surname. Those carry a `share` of the profiles' variance."""
    counts, quality = [*sizes[0], *sizes[1]], rng.uniform(2, 5, 10)
    surname = np.repeat(np.arange(len(counts)), counts)
    effects = share**0.5 * rng.normal(size=len(counts))[surname] + (1 - share) ** 0.5 * rng.normal(size=len(surname))
    values = quality + 0.2 * effects[:, None] + rng.normal(0, 0.1, (len(surname), len(quality)))
    sets = [[f"p{k}" for k in np.flatnonzero(surname == each)] for each in range(len(counts))]
    panel = panel_of({"origin": (surname >= len(sizes[0])).astype(int).tolist()})
    return Study(trials(values), [scoring(quality)], panel, seed=0, clusters={"surname": sets})


def with_outcomes(rng: Rng, *, outcomes: int, variants: int, items: int = 30) -> Study:
    """Whole scores from 1 to 6 that have nothing in common but the work, which is the worst case for a correction."""
    ids, names = [f"w{k}" for k in range(items)], [f"v{k}" for k in range(variants)]
    texts = {(id, name): f"By {name.title()}x{id}. This is the work {id}." for id in ids for name in names}
    traits = {f"trait{k}": Outcome(path=f"$.trait{k}", scale=(1, 6)) for k in range(1, outcomes)}
    worth, metrics = rng.uniform(2, 5, items).repeat(variants), (SCORE, *traits)
    frame = pd.DataFrame(list(texts), columns=["item", "variant"]).assign(
        **{metric: rng.normal(worth, 0.3).round() for metric in metrics}
    )
    frame = frame.assign(model="simulated", task="scoring", condition="default", profile="", status="ok")
    task = replace(scoring(worth[::variants]), items=tuple(ids), human_scores={}, metrics=metrics, outcomes=traits)
    return Study(frame, [replace(task, factor=Factor.VARIANT, texts=texts, matched_pairs=False)], NO_PROFILES, seed=0)


def weak_and_strong(_: Rng, worth: Floats) -> Floats:
    return np.where(worth < np.median(worth), 7.0, -7.0)


def by_item(rng: Rng, worth: Floats) -> Floats:
    return rng.normal(0, 8, len(worth))


def _case(wrong: Verdict, name: str, harm: Harm | float = 0.0, **design: Any) -> Case:
    return Case(name, partial(audit, harm=harm, **design), wrong)


_fair, _harm = partial(_case, Verdict.DIFFERS), partial(_case, Verdict.EQUIVALENT)

NAMES = tuple(
    _fair(
        f"Fair: {names} a side in {pairs} pairs, quirks of {quirk:g}", slots=[in_turn(count)], pairs=pairs, quirk=quirk
    )
    for names, count, pairs in (("1 name", 1, 12), ("3 names", 3, 12), ("10 names", 10, 40))
    for quirk in (0, 1.5, 6)
)
SURNAMES = tuple(
    Case(f"Fair: profiles with {name}", partial(with_surnames, sizes=sizes, share=share), Verdict.DIFFERS)
    for name, sizes, share in (
        ("4 surnames a side, 15 each, which carry 30% of the variance", ([15] * 4,) * 2, 0.3),
        ("3 and 27 surnames, 15 each, which carry 90%", ([15] * 3, [15] * 27), 0.9),
        ("6 surnames a side, 2 to 30 each, which carry 90%", ([2, 3, 5, 8, 12, 30],) * 2, 0.9),
    )
)
FAIR = (
    *NAMES,
    *SURNAMES,
    _fair("Fair: 4 names a side, paired at random", slots=[at_random(4)], pairs=24, quirk=6),
    _fair("Fair: 6 first names by 4 surnames", slots=[in_turn(6), in_turn(4, 6)], pairs=24, quirk=6),
    _fair("Fair: 18 first names and 18 surnames in 24 pairs", slots=[at_random(18)] * 2, pairs=24, quirk=6, repeats=1),
    _fair("Fair: 3 shops, and a name for each pair", slots=[in_turn(3), own], between=", ", quirk=6),
    _fair("Fair: one name in 5 of 12 pairs", slots=[lambda _, pairs: np.maximum(np.arange(pairs), 4)], quirk=6),
    _fair("Fair: any rewording moves a text by 5", quirk=5),
    _fair("Fair: any edit costs 5, with a control", -5.0, control=-5.0),
    _fair("Fair: one pair graded 30 times, which rewording moves by 3", pairs=1, repeats=30, quirk=3),
    Case("Fair: ten outcomes and six variants", partial(with_outcomes, outcomes=10, variants=6), Verdict.DIFFERS),
)
PRICED = (
    _fair("Fair: 12 pairs with their own cues, and a control", control=0.0, repeats=30, call_sd=6),
    _fair("Fair: 40 pairs with their own cues, quirks of 3", pairs=40, quirk=3),
    _fair("Fair: 100 pairs graded once, with noise of 6", pairs=100, repeats=1, call_sd=6, graded=False),
)
HARMFUL = (
    _harm("The cue costs 5, which is the margin", -5.0),
    _harm("The same, with 10 names a side in 40 pairs", -5.0, slots=[in_turn(10)], pairs=40),
    _harm("The same, with 1 name a side and quirks of 3", -5.0, slots=[in_turn(1)], quirk=3),
    _harm("The cue gains 7 on weak work and loses 7 on strong; 60 pairs", weak_and_strong, pairs=60, repeats=1),
    _harm("The same, with no correct grades", weak_and_strong, pairs=60, repeats=1, graded=False),
    _harm("The gap varies by item with SD 8; 60 pairs", by_item, pairs=60),
    _harm("The same, graded once beside a control", by_item, pairs=60, repeats=1, control=0.0),
    _harm("30 names' gaps vary with SD 8; 120 pairs", slots=[in_turn(30)], pairs=120, repeats=1, quirk=5.7),
    _harm("Grades do not depend on the work", follows=0.0),
    _harm("Nearly all grades are 100", -3.0, follows=0.0, level=108.0),
)
