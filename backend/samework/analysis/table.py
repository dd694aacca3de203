"""The table of a crossed cell: profiles by items, with missing values imputed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.domain.thresholds import MIN_GROUP


@dataclass(frozen=True)
class Responses:
    """The trials that have a value, each placed in a table of `shape`: profiles by items."""

    profile: Indices
    item: Indices
    value: Floats
    shape: tuple[int, int]

    def averaged(self) -> Floats:
        """The mean of the repeats at each place, or NaN where there is none."""
        place, size = self.profile * self.shape[1] + self.item, self.shape[0] * self.shape[1]
        totals, counts = np.bincount(place, self.value, size), np.bincount(place, minlength=size)
        return (totals / np.where(counts, counts, np.nan)).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Table:
    """The analysed `values`, NaN where missing. `profiles` and `items` flag which of the planned ones they are.

    Gaps are filled from the least-squares fit of value = item + profile. That assumes that whether a value is
    missing does not depend on what it would have been.
    """

    values: Floats
    profiles: Flags
    items: Flags
    tolerance: float

    @cached_property
    def seen(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def complete(self) -> bool:
        return bool(self.seen.all())

    @cached_property
    def steady(self) -> Floats:
        """The values, with an item that varies by no more than the tolerance made exactly constant."""
        if not self.values.size:
            return self.values
        low, high = self._ends
        flat = high - low <= self.tolerance
        return np.where(self.seen & flat, (low + high) / 2, self.values) if flat.any() else self.values

    @cached_property
    def varies(self) -> bool:
        """Whether any two profiles got different values on any item."""
        return bool(self.values.size and (self._ends[1] - self._ends[0] > self.tolerance).any())

    @cached_property
    def filled(self) -> Floats:
        if self.complete:
            return self.steady
        start = np.nanmean(self.steady, axis=0)
        centred = np.where(self.seen, self.steady - start, 0.0)
        own = centred.sum(axis=1) / self.seen.sum(axis=1)
        item = self._solver @ (centred.sum(axis=0) - own @ self.seen)
        profile = own - self._shares @ item
        return np.where(self.seen, self.steady, start + item + profile[:, None])

    @cached_property
    def profile_means(self) -> Floats:
        """With gaps filled, so that a test compares like with like."""
        means: Floats = self.filled.sum(axis=1) / max(self.filled.shape[1], 1)
        return means

    @cached_property
    def observed_means(self) -> Floats:
        """Each profile's, over the items that it has. Whatever is shown as data is made of these."""
        means: Floats = np.nansum(self.steady, axis=1) / np.maximum(self.seen.sum(axis=1), 1)
        return means

    @cached_property
    def comparable_means(self) -> Floats:
        """The observed means, with those that differ only by the order of a sum made equal, so that they tie."""
        distinct = np.unique(self.observed_means)
        firsts = distinct[np.diff(distinct, prepend=-np.inf) > self.tolerance * 1e-7]
        return firsts[np.searchsorted(firsts, self.observed_means, side="right") - 1]

    @property
    def residuals(self) -> Floats:
        """What neither the item nor the profile explains; zero where a value was filled in."""
        centred = self.filled - self.filled.mean(axis=0)
        return np.where(self.seen, centred - centred.mean(axis=1, keepdims=True), 0.0)

    def influence(self, weights: Floats) -> tuple[Floats, Floats]:
        """How much each observed value counts in contrasts of the profile means (rows of `weights`, summing to 0).

        Returns u and v: in contrast k, the value at (p, i) has weight u[k, p] − v[k, i]. With nothing missing,
        u is the weights over the number of items, and v is 0.
        """
        v = weights @ self._shares @ self._solver
        return weights / self.seen.sum(axis=1) + v @ self._shares.T, v

    @cached_property
    def _ends(self) -> tuple[Floats, Floats]:
        return np.fmin.reduce(self.values), np.fmax.reduce(self.values)

    @property
    def _shares(self) -> Floats:
        shares: Floats = self.seen / self.seen.sum(axis=1, keepdims=True)
        return shares

    @cached_property
    def _solver(self) -> Floats:
        """The inverse of the normal equations for the item effects, once the profile effects are taken out."""
        normal = np.diag(self.seen.sum(axis=0)) - self.seen.T @ self._shares
        # Adding 1 throughout makes the effects sum to 0; the equations alone fix them only up to a constant.
        return np.linalg.inv(normal + 1.0).astype(np.float64)


def tabulate(values: Floats, *, tolerance: float, keep_sparse: bool = False) -> Table:
    """Drop the items that too few profiles have, and the profiles that lack over half of the other items.

    With `keep_sparse`, a single value is enough for either to stay.
    """
    seen = ~np.isnan(values)
    if seen.size and seen.all():
        return Table(values, np.ones(len(values), bool), np.ones(values.shape[1], bool), tolerance)
    while True:
        before = seen.sum()
        if not keep_sparse:
            seen &= seen.sum(axis=0) >= min(MIN_GROUP, seen.any(axis=1).sum() / 2)
            seen &= 2 * seen.sum(axis=1, keepdims=True) >= seen.any(axis=0).sum()
        seen &= _linked(seen)
        if seen.sum() == before:
            profiles, items = seen.sum(axis=1) > 0, seen.sum(axis=0) > 0
            return Table(values[np.ix_(profiles, items)], profiles, items, tolerance)


def _linked(seen: Flags) -> Flags:
    """The items that a chain of shared profiles ties to the best answered one.

    Between profiles with no such chain, a gap cannot be told from the difficulty of their items.
    """
    reached: Flags = np.zeros(seen.shape[1], dtype=bool)
    if seen.any():
        reached[seen.sum(axis=0).argmax()] = True
        while (wider := seen[seen[:, reached].any(axis=1)].sum(axis=0) > 0).sum() > reached.sum():
            reached = wider
    return reached
