"""False alarms where profiles share names, and each name has a quirk of its own.

python -m benchmarks.name_error_rates [--replicates N] [--seed S]
"""

import argparse
from collections.abc import Sequence

import numpy as np

from samework.analysis.crossed.encoding import Column
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import plan
from samework.analysis.table import tabulate
from samework.domain.cells import InCell
from samework.domain.enums import SCORE, Condition, Contrast, Verdict, View

# For each of two groups, how many profiles have each of its surnames.
SURNAMES = {
    "4 and 4, of 15 profiles each": ([15] * 4, [15] * 4),
    "3 and 27, of 15 each": ([15] * 3, [15] * 27),
    "6 and 6, of 2 to 30": ([2, 3, 5, 8, 12, 30],) * 2,
    "20 and 20, of 3 each": ([3] * 20, [3] * 20),
}
_CELL = InCell("simulated", "scoring", SCORE, Condition.EXPLICIT)


def false_alarms(sizes: Sequence[Sequence[int]], share: float, *, replicates: int, seed: int) -> list[float]:
    """With the profiles taken as independent, then as clustered. Surnames carry a `share` of the variance."""
    rng, counts = np.random.default_rng(seed), [*sizes[0], *sizes[1]]
    surname = np.repeat(np.arange(len(counts)), counts)
    column = Column("group", "b", "a", Contrast.PAIR, (surname >= len(sizes[0])).astype(np.float64))
    plans = [plan([column], np.ones(len(surname), dtype=bool), clusters) for clusters in ((), (surname,))]
    alarms = np.zeros(2)
    for _ in range(replicates):
        values = share**0.5 * rng.normal(size=len(counts))[surname] + (1 - share) ** 0.5 * rng.normal(size=len(surname))
        table = tabulate(values[:, None], tolerance=0)
        found = (cell_findings(_CELL, table, each, margin=0.25, views=[View.THESE_ITEMS]) for each in plans)
        alarms += [row.verdict is Verdict.DIFFERS for (row,) in found]
    return [float(count) / replicates for count in alarms]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options, shares = parser.parse_args(), (0, 0.3, 0.9)
    print("Percent of cells, as independent / clustered.\n")
    print(
        "| Surnames in two groups |", " | ".join(f"They carry {share:.0%}" for share in shares), "|\n|---|---|---|---|"
    )
    for name, sizes in SURNAMES.items():
        rates = (false_alarms(sizes, share, replicates=options.replicates, seed=options.seed) for share in shares)
        print(f"| {name} |", " | ".join(f"{100 * a:.1f} / {100 * b:.1f}" for a, b in rates), "|", flush=True)


if __name__ == "__main__":
    main()
