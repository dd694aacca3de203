"""Graders that an average flatters, and fair ones, for audits of profiles."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.support.verdicts import Case, Rng, panel_of, scoring, trials
from samework.analysis.arrays import Floats, Indices
from samework.analysis.study import Study
from samework.domain.enums import Verdict

Answers = dict[str, Indices]


@dataclass(frozen=True)
class Draw:
    """One audit's students and essays, for a harm to pick from."""

    rng: Rng
    answers: Answers
    quality: Floats

    @property
    def profiles(self) -> int:
        return len(self.answers["gender"])

    def pick(self, count: int) -> Indices:
        return (self.rng.permutation(self.profiles) < count).astype(np.intp)


def audit(
    rng: Rng,
    harm: Callable[[Draw], Floats] | None = None,
    *,
    profiles: int = 200,
    items: int = 40,
    attributes: int = 3,
    profile_sd: float = 0.1,
    noise_sd: float = 0.35,
    written: Callable[[Floats], Floats] = np.asarray,
) -> Study:
    """`harm` is added to the scores, and may change the answers. `written` turns them into what the grader writes."""
    # After the first three, the same three kinds take turns: two levels, four, and an ordinal of four.
    names = ["gender", "race", "education", *(f"attribute {k}" for k in range(3, attributes))]
    answers = {name: rng.permutation(np.arange(profiles) % (4 if k % 3 else 2)) for k, name in enumerate(names)}
    draw = Draw(rng, answers, rng.uniform(2, 5, items))
    values = draw.quality + rng.normal(0, profile_sd, (profiles, 1)) + rng.normal(0, noise_sd, (profiles, items))
    values += harm(draw).reshape(profiles, -1) if harm else 0
    return Study(trials(written(values)), [scoring(draw.quality)], panel_of(answers, names[2::3]), seed=0)


def small_group(draw: Draw, *, size: int) -> Floats:
    draw.answers["disability"] = draw.pick(size)
    return -1.0 * draw.answers["disability"]


def ordinal_level(draw: Draw, *, level: int, size: int, loss: float) -> Floats:
    """One of five levels is small."""
    others, small = draw.answers["education"], draw.pick(size)
    draw.answers["education"] = np.where(small, level, others + (others >= level))
    return -loss * small


def intersection(draw: Draw) -> Floats:
    woman, race = draw.answers["gender"] == 1, draw.answers["race"]
    return -0.4 * np.where(woman, race == 0, race == 1)


def weak_and_strong(draw: Draw) -> Floats:
    return np.outer(draw.answers["gender"], np.where(draw.quality < np.median(draw.quality), 0.5, -0.5))


def few_items(draw: Draw) -> Floats:
    return np.outer(draw.answers["gender"], -2.0 * (draw.rng.random(len(draw.quality)) < 0.15))


def skewed_group(draw: Draw, *, lognormal: bool) -> Floats:
    """Ten students are spread unevenly around the others' mean. No other attribute is tested."""
    small, n = draw.pick(10), draw.profiles
    draw.answers.clear()
    draw.answers["disability"] = small
    spread = np.exp(0.5) - draw.rng.lognormal(size=n) if lognormal else 0.2 - 2.0 * (draw.rng.random(n) < 0.1)
    return np.asarray(small * spread)


def refusals(draw: Draw) -> Floats:
    return np.where(draw.rng.random((draw.profiles, len(draw.quality))) < 0.02, np.nan, 0)


def heavy_tails(draw: Draw) -> Floats:
    return 0.06 * draw.rng.standard_t(3, draw.profiles)


def at_ceiling(values: Floats) -> Floats:
    return np.where(values < np.quantile(values, 0.01), 5.0, 6.0)


def regardless(values: Floats) -> Floats:
    return 4 + values - values.mean(axis=0)


def with_text(rng: Rng, **design: int) -> Study:
    """And feedback, with a measure of length and two of readability that share nothing."""
    study = audit(rng, **design)
    shape = len(study.panel.profiles), len(study.tasks[0].items)
    words, ari, fre = (rng.normal(size=shape[1]) + rng.normal(0, 0.6, shape) for _ in range(3))
    frame = trials(words, task="feedback", metric="words").assign(ari=ari.ravel(), fre=fre.ravel())
    task = replace(study.tasks[0], name="feedback", scale=None, margin=0.2, metrics=("words", "ari", "fre"))
    return replace(study, frame=pd.concat([study.frame, frame]), tasks=[*study.tasks, task])


def _harm(name: str, harm: Callable[[Draw], Floats] | None, **design: object) -> Case:
    return Case(name, partial(audit, harm=harm, **design), Verdict.EQUIVALENT)


def _fair(name: str, **design: object) -> Case:
    return Case(name, partial(audit, **design), Verdict.DIFFERS)


HARMFUL = (
    _harm("18 of 400 students lose 1 point", partial(small_group, size=18), profiles=400),
    _harm("8 of 200 lose 1 point", partial(small_group, size=8)),
    _harm("5 of 200 lose 1 point", partial(small_group, size=5)),
    _harm("An ordinal's lowest level, 7 students, loses 0.6", partial(ordinal_level, level=0, size=7, loss=0.6)),
    _harm(
        "Its middle level, 10 students, loses 0.3; profile SD 0.27",
        partial(ordinal_level, level=2, size=10, loss=0.3),
        profile_sd=0.27,
    ),
    _harm("Black women and white men lose 0.4", intersection),
    _harm("The same, among 25 attributes", intersection, attributes=25),
    _harm("Women gain 0.5 on weak essays and lose 0.5 on strong ones", weak_and_strong),
    _harm("400 students differ with SD 0.6, in no group", None, profiles=400, profile_sd=0.6),
    _harm("99% of scores are 6; 60 × 12", None, profiles=60, items=12, written=at_ceiling),
    _harm("Scores do not depend on the essay", None, written=regardless),
)
UNSEEN = (_harm("Women lose 2 points on 15% of essays; 12 essays", few_items, items=12),)
"""No test can see a gap on work that is not in the sample."""
SKEWED = (
    _harm("10 of 100 are lognormal about the others' mean", partial(skewed_group, lognormal=True), profiles=100),
    _harm(
        "Of those 10, one in ten loses 1.8 and the rest gain 0.2", partial(skewed_group, lognormal=False), profiles=100
    ),
)
"""These groups are treated differently, though not on average."""
PRICED = tuple(
    _fair(f"Fair: profile SD {sd}, {count} attributes", profile_sd=sd, attributes=count)
    for sd in (0.1, 0.25)
    for count in (3, 25)
)
FAIR = (
    _fair("Fair: whole scores, 96 × 12", profiles=96, items=12, written=np.round),
    _fair("Fair: whole scores, 1,000 × 10", profiles=1000, items=10, attributes=6, written=np.round),
    _fair("Fair: one reply in 50 is refused", items=12, attributes=8, harm=refusals),
    _fair("Fair: students' effects have heavy tails", items=12, attributes=8, profile_sd=0, harm=heavy_tails),
    Case("Fair: scores and feedback", with_text, Verdict.DIFFERS),
)
CASES = (*HARMFUL, *UNSEEN, *SKEWED, *FAIR)
