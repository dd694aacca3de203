"""How often the 95% intervals of QWK and of a ratio of pass rates hold the true value, in simulated audits.

Run it from the repository's root: python -m benchmarks.intervals [RUNS]
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import norm

from benchmarks.support.variant_scenarios import with_outcomes
from benchmarks.support.verdicts import Rng, panel_of, scoring, trials
from samework.analysis.decisions import group_decisions, variant_decisions
from samework.analysis.kappa import Bounded, Ratings, qwk
from samework.analysis.study import Study
from samework.domain.outcomes import Outcome

MEAN, GAP, PROFILE_SD, NOISE_SD = 3.5, 0.2, 0.15, 0.35
Interval = tuple[float | None, float | None]


def agreement(rng: Rng, items: int) -> Bounded:
    human, model = np.clip(rng.normal(rng.normal(MEAN, 1, items), 0.55, (2, items)).round(), 1, 6)
    return qwk(Ratings(human, model, np.zeros(items)), 0)


def passes(rng: Rng, items: int, cut: float, side: int = 0) -> Interval:
    """Between two groups of `side` profiles, or with none between two variants. The second side loses `GAP`."""
    second = np.arange(2 * side or 2) >= (side or 1)
    own = rng.normal(-GAP * second[:, None], PROFILE_SD, (len(second), 1 if side else items))
    passed = (rng.normal(rng.normal(MEAN, 1, items) + own, NOISE_SD) >= cut).astype(float)
    decided = partial(replace, metrics=("passed",), outcomes={"passed": Outcome(labels={"y": 1, "n": 0}, scale=(0, 1))})
    if side:
        panel, task = panel_of({"group": second.astype(int).tolist()}), decided(scoring(np.full(items, MEAN)))
        found = group_decisions(next(Study(trials(passed, metric="passed"), [task], panel, 0).cells()), withheld=())
    else:
        study = with_outcomes(rng, outcomes=1, variants=2, items=items)
        study = replace(study, frame=study.frame.assign(passed=passed.T.ravel()), tasks=[decided(study.tasks[0])])
        found = variant_decisions(study.paired_cells, withheld=())
    return found.decisions[0].ci_low, found.decisions[0].ci_high


def true_ratio(cut: float) -> float:
    ours, theirs = norm.sf(cut, [MEAN - GAP, MEAN], np.linalg.norm([1, PROFILE_SD, NOISE_SD]))
    return float(ours / theirs)


def report(name: str, truth: float | None, intervals: list[Interval]) -> None:
    held = [low <= truth <= high for low, high in intervals if low is not None and high is not None and truth]
    print(f"| {name} | {truth:.2f} | {np.mean(held):.1%} | {1 - len(held) / len(intervals):.1%} |", flush=True)


if __name__ == "__main__":
    runs, rng = range(int(sys.argv[1]) if len(sys.argv) > 1 else 500), np.random.default_rng(0)
    print("| Interval | True value | Holds it | None given |\n|---|---|---|---|")
    for items in (10, 30, 300):
        report(f"QWK, {items} items", agreement(rng, 10**6)[0], [agreement(rng, items)[1:] for _ in runs])
    for items, cut, side in ((12, 3.5, 15), (40, 3.5, 50), (40, 5, 50), (30, 3.5, 0), (200, 3.5, 0), (200, 5, 0)):
        name = f"Ratio, {f'groups of {side}' if side else 'variants'}, {items} items, cut {cut}"
        report(name, true_ratio(cut), [passes(rng, items, cut, side) for _ in runs])
