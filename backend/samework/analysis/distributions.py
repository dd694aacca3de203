"""Kolmogorov–Smirnov distances between groups, each beside what shuffled labels would give."""

from collections.abc import Callable, Container
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samework.analysis.arrays import Flags, Floats, Indices, one_thread, optional
from samework.analysis.crossed.cohort import Cohort
from samework.analysis.crossed.encoding import Pair
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.formats.hashes import digest
from samework.domain.results import Distribution
from samework.domain.thresholds import ALPHA, MIN_GROUP

# A walk takes so many items and rows at once as stay in a core's cache.
_ITEMS_AT_ONCE = 48
_BYTES_AT_ONCE = 300_000
_FEW_VALUES = 12
"""With no more distinct values than this, counting those under each is quicker than the walk."""
SHUFFLES = 199
"""With the real labels that makes 200, so a distance passes the tenth largest by chance at most 5% of the time."""


class Ranked:
    """A table whose columns are sorted once, for all the groups of rows that are compared in it.

    Walking up an item's sorted values, the gap between the two ECDFs is kept as a whole number. It is read only
    where a run of ties ends.
    """

    def __init__(self, values: Floats) -> None:
        self.values, self.seen = values, ~np.isnan(values)
        self._order = np.argsort(values.T, axis=1)
        self._sorted = np.take_along_axis(values.T, self._order, axis=1)
        self._ends = self._sorted[:, 1:] > self._sorted[:, :-1]
        self._coarse = self._ends.sum(axis=1) < _FEW_VALUES
        self._fine = np.flatnonzero(~self._coarse)

    def distances(self, rows: Indices, labels: Flags) -> Floats:
        """D between the labelled `rows` and the other ones, by column of the table and column of `labels`.

        Missing values take no part; D is NaN where a side has none.
        """
        seen, marks = self.seen[rows], labels.astype(np.float32)
        total = seen.sum(axis=0)[:, None]
        marked = (seen.T.astype(np.float32) @ marks).astype(np.intp)
        scale = marked * (total - marked)
        widest = np.zeros(scale.shape)
        if len(self._cuts[0]):
            self._count(rows, marks, total, marked, out=widest)
        if len(self._fine):
            self._walk(rows, labels, total, marked, out=widest)
        found: Floats = widest / np.where(scale, scale, np.nan)
        return found

    @cached_property
    def _cuts(self) -> tuple[Indices, NDArray[np.float32]]:
        """For each value of a coarse column but its highest: the column, and the rows that are at or under it."""
        column, place = np.nonzero(self._ends & self._coarse[:, None])
        return column, (self.values[:, column] <= self._sorted[column, place]).astype(np.float32)

    def _count(self, rows: Indices, marks: NDArray[np.float32], total: Indices, marked: Indices, out: Floats) -> None:
        column, under = self._cuts[0], self._cuts[1][rows]
        gaps = np.abs((under.T @ marks) * total[column] - under.sum(axis=0)[:, None] * marked[column])
        turn = np.arange(len(column)) - np.searchsorted(column, column)
        for k in range(turn.max() + 1):
            its = column[turn == k]
            out[its] = np.maximum(out[its], gaps[turn == k])

    def _walk(self, rows: Indices, labels: Flags, total: Indices, marked: Indices, out: Floats) -> None:
        place = np.full(len(self.values), -1)
        place[rows] = np.arange(len(rows))
        # No gap that is read is over a quarter of the total squared, so any overflow on the way cancels.
        whole = np.int16 if len(rows) ** 2 // 4 < 2**15 else np.int32 if len(rows) < 2**16 else np.int64
        marks = labels.astype(whole)
        for start in range(0, len(self._fine), _ITEMS_AT_ONCE):
            columns = self._fine[start : start + _ITEMS_AT_ONCE]
            order = place[self._order[columns]]
            ours = np.flatnonzero(order >= 0).reshape(len(columns), -1).T.copy()
            ranked = self._sorted[columns].take(ours)
            unread, order = ~(ranked[1:] > ranked[:-1]), order.take(ours[:-1])
            sizes = total[columns].astype(whole).repeat(marks.shape[1], axis=1), marked[columns].astype(whole)
            out[columns] = _widest(order, unread, marks, *sizes)


def _widest(order: Indices, unread: Flags, marks: NDArray[Any], total: NDArray[Any], marked: NDArray[Any]) -> Any:
    """`order` and `unread` are by step and item, and `total` and `marked` by item and labelling."""
    if alike := (total == len(marks)).all():  # With nothing missing, a row is the same step on every item.
        marks = marks * total[0] - marked[0]
    chunk = max(1, _BYTES_AT_ONCE // marked.nbytes)
    buffer, gap, widest = np.empty((chunk, *marked.shape), marks.dtype), np.zeros_like(marked), np.zeros_like(marked)
    layers = list(buffer)
    for start in range(0, len(order), chunk):
        rows = order[start : start + chunk]
        gaps = marks.take(rows, axis=0, out=buffer[: len(rows)], mode="clip")
        if not alike:
            gaps *= total
            gaps -= marked
        for layer in layers[: len(rows)]:
            layer += gap
            gap = layer
        gap = gap.copy()
        gaps[unread[start : start + chunk]] = 0
        np.maximum(widest, np.abs(gaps, out=gaps).max(axis=0), out=widest)
    return widest


def distributions(
    cell: InCell, table: Table, cohort: Cohort, *, seed: int, without: Container[str] = ()
) -> Callable[[], list[Distribution]]:
    """A call that can be pickled, and gives a row for each pair of groups that still have enough profiles.

    Items are compared as observed, never filled. The attributes in `without` are left out.
    """
    pairs = (pair for pair in cohort.encoding.pairs if pair.level.attribute not in without)
    sides = ((pair, cohort.rows(pair.level), cohort.rows(pair.reference)) for pair in pairs)
    if not (large := [each for each in sides if min(len(each[1]), len(each[2])) >= MIN_GROUP]):
        return list
    return partial(_compare_all, cell, table.steady, table.comparable_means, large, seed)


@one_thread()
def _compare_all(
    cell: InCell, values: Floats, means: Floats, sides: list[tuple[Pair, Indices, Indices]], seed: int
) -> list[Distribution]:
    ranked = Ranked(np.column_stack([values, means]))
    return [row for each in sides for row in _compare(cell, ranked, *each, seed=seed)]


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
    listed = optional(np.array([item_d, np.where(np.isnan(item_d), np.nan, bands[:-1])]))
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
