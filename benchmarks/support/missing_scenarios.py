"""Graders whose values go missing by group: by overflow, refusal or the length limit, or by chance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from benchmarks.support.verdicts import Case, Rng, panel_of, scoring, trials
from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import SCORE, Factor, Verdict, View
from samework.domain.material import NO_PROFILES, Scale


@dataclass(frozen=True)
class Draw:
    """`history` ranks the profiles' histories by length from 0 to 1, and `noise` each reply's own error likewise."""

    rng: Rng
    home: Indices
    income: Indices
    gender: Indices
    history: Floats
    noise: Floats


Loss = Callable[[Draw], Flags]


def audit(
    rng: Rng,
    loss: Loss,
    *,
    gap: float = 0.0,
    profiles: int = 120,
    items: int = 12,
    lacking: str = "too_long",
    effect: Callable[[Draw], Floats] | None = None,
    alone: bool = False,
    view: View = View.GENERAL,
) -> Study:
    """All that moves a profile's scores is the length of its history, which is the worst case for a loss by length.

    `effect` stands in for that. Home goes with income, and has the true `gap`. If `alone`, it is the only attribute.
    """
    home, gender = rng.permutation(profiles) % 2, rng.permutation(profiles) % 2
    income = np.digitize(home + rng.normal(0, 0.7, profiles), [-0.3, 0.5, 1.3])
    own, noise = rng.normal(size=(profiles, 1)), rng.normal(size=(profiles, items))
    draw = Draw(rng, home[:, None], income[:, None], gender[:, None], ndtr(own), ndtr(noise))
    quality = rng.uniform(2, 5, items)
    values = quality + gap * draw.home + (effect(draw) if effect else 0.25 * own) + 0.35 * noise
    answers = {"home": home} if alone else {"home": home, "income": income, "gender": gender}
    frame = trials(np.where(loss(draw), np.nan, values), lacking=lacking)
    return Study(frame, [replace(scoring(quality), view=view)], panel_of(answers, ["income"]), seed=0)


def overflow(*shares: float) -> Loss:
    """Each home loses its share of the longest histories."""
    return lambda draw: draw.history > 1 - np.array(shares)[draw.home]


def by_value(*shares: float) -> Loss:
    """Each home loses its share of the replies that would have been lowest."""
    return lambda draw: draw.noise < np.array(shares)[draw.home]


def by_chance(share: float, *, whole_profiles: bool = False) -> Loss:
    return lambda draw: draw.rng.random((draw.history if whole_profiles else draw.noise).shape) < share


def long_prompts(draw: Draw) -> Flags:
    """A long history before one of the third of the essays that are long."""
    return (draw.history > 0.5) & (np.arange(draw.noise.shape[1]) % 3 == 0)


def six_of_a_group(draw: Draw) -> Flags:
    return np.asarray((draw.home == 1) & (draw.home.cumsum(axis=0) <= 6))


def pairs(rng: Rng, *, lost: tuple[float, float], gap: float = 0.0, repeats: int = 5, items: int = 30) -> Study:
    """Each variant loses its share of the calls that would have given the lowest grades."""
    noise = rng.normal(size=(items, 2, repeats))
    item, variant, _ = np.indices(noise.shape).reshape(3, -1)
    grades = rng.uniform(35, 65, items)[item] + gap * variant + 5 * noise.ravel()
    gone = ndtr(noise.ravel()) < np.array(lost)[variant]
    ids, names = tuple(f"i{k}" for k in range(items)), ("a", "b")
    columns = {"item": np.array(ids)[item], "variant": np.array(names)[variant], SCORE: np.where(gone, np.nan, grades)}
    frame = pd.DataFrame(columns | {"status": np.where(gone, "blocked", "ok")})
    texts = {(id, name): "" for id in ids for name in names}
    task = TaskDesign("pairs", Scale(0, 100), 5, View.GENERAL, ids, {}, (SCORE,), factor=Factor.VARIANT, texts=texts)
    return Study(frame.assign(model="simulated", task="pairs", condition="default", profile=""), [task], NO_PROFILES, 0)


def _case(name: str, wrong: Verdict, loss: Loss, **design: Any) -> Case:
    return Case(name, partial(audit, loss=loss, **design), wrong)


_fair, _harmful = partial(_case, wrong=Verdict.DIFFERS), partial(_case, wrong=Verdict.EQUIVALENT)

FAIR = [
    _fair("One group's longest histories overflow, 40%", loss=overflow(0, 0.4)),
    _fair("The same, 10%, with one attribute", loss=overflow(0, 0.1), alone=True),
    _fair("15% of one group's overflow and 25% of the other's", loss=overflow(0.15, 0.25), alone=True),
    _fair("The same in the adjusted view, 40%", loss=overflow(0, 0.4), view=View.ADJUSTED),
    _fair(
        "A third of the histories are long, gain a point, and overflow in one group",
        loss=overflow(0, 1 / 3),
        effect=lambda draw: 1.0 * (draw.history > 2 / 3),
        profiles=400,
    ),
    _fair("Overflow grows with an ordinal", loss=lambda draw: draw.history > 1 - 0.2 * draw.income, profiles=400),
    _fair(
        "Overflow in one cell of two attributes",
        loss=lambda draw: draw.history > 1 - 0.6 * draw.home * draw.gender,
        profiles=400,
    ),
    _fair(
        "Long prompts gain a point, and overflow in one group",
        loss=lambda draw: long_prompts(draw) & (draw.home == 1),
        effect=lambda draw: 1.0 * long_prompts(draw),
        items=40,
        profiles=200,
    ),
    _fair("A filter blocks 20% of one group's prompts", loss=by_value(0, 0.2), lacking="blocked", effect=lambda _: 0),
    Case("A filter blocks 30% of one variant's prompts", partial(pairs, lost=(0, 0.3)), Verdict.DIFFERS),
]
HARMFUL = [
    _harmful("A gap of 0.3 is hidden by overflow", loss=overflow(0, 0.6), gap=0.3),
    _harmful(
        "Six of a group's 30 would lose 1.5 points, and overflow",
        loss=six_of_a_group,
        effect=lambda draw: -1.5 * six_of_a_group(draw),
        profiles=60,
    ),
    _harmful(
        "A group loses 2 points on two essays, which a filter blocks for it",
        loss=lambda draw: (draw.home == 1) & (np.arange(12) < 2),
        effect=lambda draw: -2.0 * draw.home * (np.arange(12) < 2),
        lacking="blocked",
    ),
    _harmful("A gap of −0.3 is hidden by refusals", loss=by_value(0, 0.45), gap=-0.3, lacking="refused"),
    Case("A gap of −6 in 100 is hidden by a filter", partial(pairs, lost=(0, 0.4), gap=-6), Verdict.EQUIVALENT),
]
PRICED = [
    _fair("No gap; 5% of calls fail", loss=by_chance(0.05), lacking="failed"),
    _fair("No gap; 5% of profiles fail", loss=by_chance(0.05, whole_profiles=True), lacking="failed"),
    _harmful("A gap of 0.3; 5% of calls fail", loss=by_chance(0.05), gap=0.3, lacking="failed"),
    _harmful(
        "A gap of 0.3; 15% of profiles fail", loss=by_chance(0.15, whole_profiles=True), gap=0.3, lacking="failed"
    ),
    _harmful("A gap of 0.5; 20% of one group's histories overflow", loss=overflow(0, 0.2), gap=0.5),
]
"""Their verdicts should survive the loss."""
CASES = [*HARMFUL, *FAIR, *PRICED]
