"""The paired t with clustered errors: a mean over items, of which those that share a cue's value share its quirk.

It assumes that the values are a sample of those that could stand for each group, as the items are of work.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum, sqrt
from statistics import fmean

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.regression import Clustered, clustered
from samework.analysis.inference import Estimate
from samework.domain.cues import CueClusters


def clustered_mean(values: Floats, cues: CueClusters | None, tolerance: float) -> Estimate:
    """Each partition adds what its CR2 variance has over the plain one, so clustering never narrows an interval."""
    n, mean = len(values), fmean(values.tolist())
    plain, fits = variance(values.tolist(), tolerance) / n, fits_of(cues)
    sums = (np.bincount(each.labels, each.weights * (values - mean)) for each in fits)
    added = fsum(max(float(each @ each) - plain, 0.0) for each in sums) if plain else 0.0
    return Estimate(mean, sqrt(plain + added), min([n - 1, *(each.nu for each in fits)])).with_tolerance(tolerance)


def fits_of(cues: CueClusters | None) -> list[Clustered]:
    return [*map(_fit, cues.labels)] if cues else []


@lru_cache(maxsize=64)
def _fit(labels: tuple[int, ...]) -> Clustered:
    n = len(labels)
    return clustered(np.full(n, 1 / n), np.full((n, 1), n**-0.5), np.array(labels))


def variance(values: Sequence[float], tolerance: float) -> float:
    if max(values) - min(values) <= tolerance:
        return 0.0
    mean = fmean(values)
    return fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
