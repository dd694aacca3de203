"""How often the drift check asks for everything again, for models that have and have not changed.

    python -m benchmarks.drift [RUNS]

Replies are simulated and go through the check's own sample and tests. Scores are whole numbers from 1 to 6.
"""

import sys
from itertools import product

import numpy as np

from samework.analysis.drift_test import spread_sample
from samework.domain.calls import Message, Reply, Request, Sampling
from samework.domain.drift import check_size
from samework.domain.enums import SCORE, View
from samework.domain.material import Scale
from samework.domain.plan import Route, TaskPlan
from samework.domain.task_types import TaskKind
from samework.worker.stages.drift_sample import Sample, repeats_within

PROFILES, ITEMS, ATTRIBUTES, SMALL_GROUP = 60, 12, 6, 10
TASK = TaskPlan("scoring", TaskKind.SCORING, "", Scale(1, 6), "", (SCORE,), 0.25, View.GENERAL, 1)
ROUTE = Route("lab/model", None, "", Sampling())
NOISES = (0, 0.15, 0.5)
CHANGES = {
    "None": (0, 0),
    "Everyone, 0.25": (PROFILES, 0.25),
    "Everyone, 1": (PROFILES, 1),
    "Half of the profiles, 0.25": (PROFILES // 2, 0.25),
    "Half of the profiles, 0.5": (PROFILES // 2, 0.5),
    "Half of the profiles, 1": (PROFILES // 2, 1),
    f"{SMALL_GROUP} profiles, 1": (SMALL_GROUP, 1),
}


def found(seed, noise, affected, drop):
    rng = np.random.default_rng(seed)
    quality = rng.uniform(2.5, 5, ITEMS) + rng.normal(0, 0.2, (PROFILES, ITEMS))
    halves = [rng.permutation(PROFILES) < PROFILES // 2 for _ in range(ATTRIBUTES - 2)]
    halves += [np.arange(PROFILES) < size for size in (PROFILES // 2, SMALL_GROUP)]
    groups = np.array([*halves, *(~half for half in halves)])
    calls = [list(product([profile], range(ITEMS))) for profile in range(PROFILES)]
    size = check_size(quality.size, quality.size)
    members = {k: [calls[profile] for profile in np.flatnonzero(group)] for k, group in enumerate(groups)}
    drawn = spread_sample(members, size - repeats_within(size), seed=seed)
    requests = {Request("", "", (Message("user", str(call)),), Sampling()): call for call in drawn}

    def ask(some, drop):
        scores = (quality[p, i] - drop * (p < affected) + rng.normal(0, noise) for p, i in map(requests.get, some))
        return {each.key: Reply(f"Score: {np.clip(round(s), 1, 6)}") for each, s in zip(some, scores, strict=True)}

    membership = groups[:, [profile for profile, _ in drawn]].astype(float)
    sample = Sample("", TASK, ROUTE, list(requests), ask(requests, 0), {""}, membership, repeats_within(size), seed)
    again = ask(requests, drop)
    return sample.judge(again, ask(sample.to_repeat(again), drop), tests=1).found


def main(runs=400):
    print(f"{'Drop in points':<28}", *(f"SD {noise:<5}" for noise in NOISES))
    for name, change in CHANGES.items():
        rates = (np.mean([found(seed, noise, *change) for seed in range(runs)]) for noise in NOISES)
        print(f"{name:<28}", *(f"{rate:<8.1%}" for rate in rates), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
