"""How often the headline says that an error differs between the real writers' groups, in simulated audits.

Run it from the repository's root: python -m benchmarks.subgroup_error_rates [RUNS]
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks.support.verdicts import Rng, scoring, trials
from samework.analysis.study import Study
from samework.analysis.subgroups import subgroup_results
from samework.domain.material import NO_PROFILES
from samework.domain.subgroups import WriterGap, writer_gaps


@dataclass(frozen=True)
class Writers:
    """A third of the writers are poor, and their work is `weaker`. Each model's score has a `slope` on its quality."""

    weaker: float = 0
    slope: float = 0.7
    penalty: float = 0
    essays: int = 300
    models: int = 1

    def gaps(self, rng: Rng) -> list[WriterGap]:
        poor = rng.random(self.essays) < 1 / 3
        quality = rng.normal(0, 0.9, self.essays) - self.weaker * poor

        def graded(mean: np.ndarray) -> np.ndarray:
            return np.clip(np.round(3.5 + mean + rng.normal(0, 0.45, self.essays)), 1, 6)

        task = scoring(graded(quality))
        others = rng.integers(0, (2, 4), (self.essays, 2)).astype(str)
        writers = [{"poor": str(a), "gender": b, "region": c} for a, (b, c) in zip(poor, others, strict=True)]
        frame = pd.concat(
            trials(graded(self.slope * quality - self.penalty * poor)[None]).assign(model=f"m{k}")
            for k in range(self.models)
        ).assign(condition="default", profile="")
        task = replace(task, writers=dict(zip(task.items, writers, strict=True)))
        found = subgroup_results(list(Study(frame, [task], NO_PROFILES, seed=0).cells()))
        return writer_gaps(found.subgroups, found.subgroup_tests)


CASES = {
    "Fair, and the groups' work is alike": Writers(),
    "The same, with 6 models": Writers(models=6),
    "Fair, and one group's work is 0.6 weaker": Writers(weaker=0.6),
    "The same, with 3,000 essays": Writers(weaker=0.6, essays=3000),
    "The same, and the model uses the whole scale": Writers(weaker=0.6, essays=3000, slope=1),
    "One group loses 0.5, and its work is alike": Writers(penalty=0.5),
    "It loses 0.5, and its work is 0.6 weaker": Writers(penalty=0.5, weaker=0.6),
}

if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    print("| The model | In the headline | Only as background |\n|---|---|---|")
    for seed, (name, case) in enumerate(CASES.items()):
        rng = np.random.default_rng(seed)
        told = [{gap.remains for gap in case.gaps(rng)} for _ in range(runs)]
        headline, background = sum(True in each for each in told), told.count({False})
        print(f"| {name} | {headline / runs:.1%} | {background / runs:.1%} |", flush=True)
