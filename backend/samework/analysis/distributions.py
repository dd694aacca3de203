"""Kolmogorov–Smirnov distances between groups, each beside what shuffled labels would give."""

from functools import lru_cache

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices, shared_optional
from samework.analysis.cohort import Cohort
from samework.analysis.gaps.encoding import Pair
from samework.analysis.ks import Ranked
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.hashing import digest
from samework.domain.results import Distribution
from samework.domain.thresholds import ALPHA, MIN_GROUP

SHUFFLES = 199
"""With the real labels that makes 200, so a distance passes the tenth largest by chance at most 5% of the time."""


def distributions(cell: InCell, table: Table, cohort: Cohort, *, seed: int) -> list[Distribution]:
    """A row for each pair of groups that still have enough profiles. Items are compared as observed, never filled."""
    sides = [(pair, cohort.rows(pair.level), cohort.rows(pair.reference)) for pair in cohort.encoding.pairs]
    if not (large := [each for each in sides if min(len(each[1]), len(each[2])) >= MIN_GROUP]):
        return []
    ranked = Ranked(np.column_stack([table.steady, table.comparable_means]))
    return [row for each in large for row in _compare(cell, ranked, *each, seed=seed)]


def _compare(
    cell: InCell, ranked: Ranked, pair: Pair, level: Indices, reference: Indices, *, seed: int
) -> list[Distribution]:
    """The last of the `ranked` columns holds the profiles' means."""
    found = ranked.distances(np.concatenate([level, reference]), _labels(seed, len(level), len(reference)))
    compared = np.flatnonzero(~np.isnan(found[:-1, 0]))
    if not len(compared):
        return []
    # A shuffle that leaves a side empty on some item counts as the largest distance: that can only widen the band.
    shuffled = np.fmin(found[:, 1:], 1.0)
    item_d, bands = found[:-1, 0], _band(shuffled)
    significant = _significant(ranked, level, reference, item_d)
    listed = shared_optional(np.array([item_d, np.where(np.isnan(item_d), np.nan, bands[:-1])]))
    return [
        Distribution(
            **vars(cell),
            attribute=pair.level.attribute,
            level=pair.level.level,
            reference=pair.reference.level,
            n_level=len(level),
            n_reference=len(reference),
            d_mean=float(item_d[compared].mean()),
            d_sd=float(item_d[compared].std(ddof=1)) if len(compared) > 1 else None,
            d_mean_null=float(_band(shuffled[compared].mean(axis=0))),
            count=int(significant.sum()),
            d_mean_significant=float(item_d[significant].mean()) if significant.any() else None,
            d_overall=float(found[-1, 0]),
            d_overall_null=float(bands[-1]),
            item_d=tuple(listed[0]),
            item_d_null=tuple(listed[1]),
            item_significant=tuple(significant.tolist()),
        )
    ]


@lru_cache(maxsize=256)
def _labels(seed: int, n_level: int, n_reference: int) -> Flags:
    """The real labels, then the shuffles, a column each. Whole profiles move, so items stay as alike as they are."""
    real = np.arange(n_level + n_reference) < n_level
    rng = np.random.default_rng(int(digest([int(seed), n_level, n_reference]), 16))
    return np.column_stack([real, rng.permuted(np.tile(real[:, None], SHUFFLES), axis=0)])


def _band(shuffled: Floats) -> Floats:
    return np.sort(shuffled, axis=-1)[..., -round(ALPHA * (SHUFFLES + 1))]


def _significant(ranked: Ranked, level: Indices, reference: Indices, d: Floats) -> Flags:
    """The items that pass scipy's exact test, with Bonferroni over those that have a `d`."""
    alpha = ALPHA / int((~np.isnan(d)).sum())
    n, m = ranked.seen[level, :-1].sum(axis=0), ranked.seen[reference, :-1].sum(axis=0)
    # The exact test takes a millisecond, so the limiting p-value settles the items that are nowhere near the line.
    limit = 2 * np.exp(-2 * d**2 * n * m / np.maximum(n + m, 1))
    significant: Flags = limit < alpha / 5
    close = (limit < 2 * alpha**0.75) | (np.minimum(n, m) < MIN_GROUP)
    for item in np.flatnonzero(close & ~significant & (d > 0)):
        known = _known(int(n[item]), int(m[item]), alpha)
        failed, passed = known  # Read once, since analyses in other threads share it.
        if failed < d[item] < passed:
            significant[item] = passes = _exact_p(ranked.values[level, item], ranked.values[reference, item]) < alpha
            known[passes] = d[item]
        else:
            significant[item] = d[item] >= passed
    return significant


@lru_cache(maxsize=10_000)
def _known(n: int, m: int, alpha: float) -> list[float]:
    """The largest D that has failed and the least that has passed. Between such sides, p follows from D alone."""
    return [0.0, np.inf]


def _exact_p(level: Floats, reference: Floats) -> float:
    from scipy.stats import ks_2samp  # Slow to import, and `encode` has no need of it.

    return float(ks_2samp(level[~np.isnan(level)], reference[~np.isnan(reference)]).pvalue)
