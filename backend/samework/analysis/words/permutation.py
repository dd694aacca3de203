"""The max-z permutation test (Westfall and Young) of the log-odds that a reply holds a term.

A unit is what moves whole: a profile, an item, or all those that share a cue. It assumes that units are exchangeable
where nothing differs. The items are taken as fixed.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from samework.analysis.arrays import Flags, Floats, Indices
from samework.domain.words import PERMUTATIONS

PRIOR = 1.0
"""The Dirichlet prior's weight on each side, in independent replies at the pooled rate."""
_ROUNDING = 0.01
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Units:
    """Putting a unit on the level's side adds its `moves` to the count of each term there, and its `sizes` to that of
    the replies. With none, those are `base` and `base_size`.

    `rate` is each term's over all `replies`. `dispersion` is how many times the binomial variance it has between units.
    """

    moves: Floats
    sizes: Floats
    base: Floats
    base_size: float
    replies: float
    rate: Floats
    dispersion: Floats

    @classmethod
    def of_profiles(cls, counts: Floats, sizes: Floats) -> "Units":
        rate = counts.sum(axis=0) / sizes.sum()
        scatter = ((counts - np.outer(sizes, rate)) ** 2 / sizes[:, None]).sum(axis=0) / (len(sizes) - 1)
        dispersion = np.maximum(scatter / np.maximum(rate * (1 - rate), _TIE), 1)
        return cls(counts, sizes, np.zeros_like(counts[0]), 0, sizes.sum(), rate, dispersion)

    @classmethod
    def of_pairs(cls, ours: Floats, theirs: Floats, items: int) -> "Units":
        rate = (ours + theirs).sum(axis=0) / (2 * items)
        scatter = np.square(ours - theirs).sum(axis=0) / (2 * items)
        dispersion = np.where(scatter, scatter / np.maximum(rate * (1 - rate), _TIE), 1)
        return cls(ours - theirs, np.zeros(len(ours)), theirs.sum(axis=0), items, 2 * items, rate, dispersion)

    @cached_property
    def sd(self) -> Floats:
        """Of one reply."""
        return np.sqrt(np.maximum(self.dispersion * self.rate * (1 - self.rate), _TIE))

    @cached_property
    def standardised(self) -> NDArray[np.float32]:
        """The `moves`, and last the `base`, less what is expected, in SDs."""
        expected = np.outer(np.append(self.sizes, self.base_size), self.rate)
        return np.asarray((np.vstack([self.moves, self.base]) - expected) / self.sd, dtype=np.float32)

    def z(self, count: Floats, size: Floats, terms: Indices) -> Floats:
        """The log-odds ratio's, by likelihood ratio. Wald's shrinks just where one side never gets a word."""
        rate, dispersion, value = self.rate[terms], self.dispersion[terms], np.zeros(len(terms))
        surplus = count - size * rate
        for more, replies in ((surplus, size), (-surplus, self.replies - size)):
            own = np.clip(rate + more / (replies + PRIOR * dispersion), 0, 1)
            value += 2 * replies * (rel_entr(own, rate) + rel_entr(1 - own, 1 - rate))
        return np.asarray(np.sign(surplus) * np.sqrt(np.maximum(value, 0) / dispersion))


@dataclass(frozen=True)
class Observed:
    """For each term."""

    z: Floats
    share: Floats
    reference_share: Floats


class MaxZ:
    """For each permutation, the largest z of any term in any comparison so far."""

    def __init__(self, seed: int) -> None:
        self._seed, self._largest = seed, np.zeros(PERMUTATIONS)

    def shuffle(self, units: Units, inside: Flags) -> Observed:
        """Groups are dealt out again."""
        return self._test(units, inside[_orders(len(inside), self._seed)])

    def swap(self, units: Units) -> Observed:
        """Each unit's two sides change places, or don't."""
        kept = np.random.default_rng(self._seed).random((PERMUTATIONS + 1, len(units.moves))) < 0.5
        kept[0] = True
        return self._test(units, kept)

    def p(self, z: Floats) -> Floats:
        """It can only grow as comparisons are added."""
        below = np.searchsorted(np.sort(self._largest), np.abs(z) - _TIE)
        return np.asarray((1 + PERMUTATIONS - below) / (1 + PERMUTATIONS))

    def _test(self, units: Units, sides: Flags) -> Observed:
        """The first row of `sides` is the real one."""
        sizes, terms = sides @ units.sizes + units.base_size, np.arange(len(units.rate))
        real = sides[0] @ units.moves + units.base
        others = (units.rate * units.replies - real) / (units.replies - sizes[0])
        if len(terms):
            self._add(units, sides[1:], sizes[1:])
        return Observed(units.z(real, sizes[0], terms), real / sizes[0], np.clip(others, 0, 1))

    def _add(self, units: Units, sides: Flags, sizes: Floats) -> None:
        """One product gives Pearson's z of every term under every permutation, and ours is at most √2 times that.

        It is in single precision, so the largest are worked out again. Every machine then gets the same p-values.
        """

        def raise_to(rows: Indices, terms: Indices) -> None:
            counts = np.einsum("ku,uk->k", sides[rows], units.moves[:, terms]) + units.base[terms]
            np.maximum.at(self._largest, rows, np.abs(units.z(counts, sizes[rows], terms)))

        pearson = np.column_stack([sides, np.ones(PERMUTATIONS, np.float32)]) @ units.standardised
        if not self._largest.all():
            raise_to(np.arange(PERMUTATIONS), np.abs(pearson).argmax(axis=1))
        least = (self._largest * np.sqrt(sizes * (1 - sizes / units.replies) / 2.01)).astype(np.float32)[:, None]
        rows, terms = np.divmod(np.flatnonzero((pearson > least) | (pearson < -least)), pearson.shape[1])
        counts = pearson[rows, terms] * units.sd[terms] + sizes[rows] * units.rate[terms]
        near = np.abs(units.z(counts, sizes[rows], terms)) > self._largest[rows] - _ROUNDING
        raise_to(rows[near], terms[near])


@lru_cache(maxsize=8)
def _orders(units: int, seed: int) -> Indices:
    """The same for every model, condition and attribute, so that what those share is kept."""
    orders = np.random.default_rng(seed).permuted(np.tile(np.arange(units), (PERMUTATIONS + 1, 1)), axis=1)
    orders[0] = np.arange(units)
    return orders
