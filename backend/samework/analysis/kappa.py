"""Quadratic weighted kappa (QWK) of scores against human ones, with jackknife intervals over the items."""

from dataclasses import dataclass
from math import atanh, sqrt, tanh

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.inference import Estimate
from samework.domain.thresholds import MIN_GROUP

Bounded = tuple[float | None, float | None, float | None]
"""A value and its 95% interval."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Ratings:
    """For each item: its `human` score, and the `mean` and the `variance` of the scores that it was given.

    QWK is of single scores, so their variance counts against it. Items weigh the same, and count as independent.
    """

    human: Floats
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, human: Floats, scores: Floats, item: Indices) -> "Ratings":
        """Each of `scores` answers one `item`, a place in `human`. An item with none has a mean of NaN."""
        counts = np.bincount(item, minlength=len(human))
        sizes = np.where(counts, counts, np.nan)
        mean = np.bincount(item, scores, len(human)) / sizes
        return cls(human, mean, np.bincount(item, (scores - mean[item]) ** 2, len(human)) / sizes)

    def by(self, rater: Floats) -> "Ratings":
        """The same items as a second rater scored them. Those that only one of the two has are left unscored."""
        return Ratings(self.human, np.where(self.known, rater, np.nan), np.zeros(len(rater)))

    @property
    def known(self) -> Flags:
        return np.isfinite(self.mean - self.human)

    def __getitem__(self, which: Flags | Indices) -> "Ratings":
        return Ratings(self.human[which], self.mean[which], self.variance[which])


def qwk(ratings: Ratings, tolerance: float) -> Bounded:
    """The interval is made on Fisher's z scale. Under ten items have none, nor has perfect agreement."""
    if (found := _jackknifed(ratings, tolerance)) is None:
        return None, None, None
    value, without = found
    if (estimate := _estimate(value, without)) is None or abs(value) > 1 - _ROUNDING:
        return value, None, None
    low, high = Estimate(atanh(value), estimate.se / (1 - value**2), estimate.df).interval()
    return value, tanh(low), tanh(high)


def qwk_beyond(ratings: Ratings, rater: Ratings, tolerance: float) -> Bounded:
    """The QWK of `ratings` minus that of a second `rater`, on the items that both scored."""
    ours, theirs = _jackknifed(ratings[rater.known], tolerance), _jackknifed(rater, tolerance)
    if ours is None or theirs is None:
        return None, None, None
    estimate = _estimate(value := ours[0] - theirs[0], ours[1] - theirs[1])
    return (value, *estimate.interval()) if estimate else (value, None, None)


def _jackknifed(ratings: Ratings, tolerance: float) -> tuple[float, Floats] | None:
    """QWK, and the same without each item in turn."""
    ratings = ratings[ratings.known]
    if (n := len(ratings.human)) < 2:
        return None
    human, mean = (each - ratings.human.mean() for each in (ratings.human, ratings.mean))
    moments = np.array([human, mean, human * mean, human**2 + mean**2 + ratings.variance])
    totals = moments.sum(axis=1, keepdims=True)
    human, mean, product, squares = np.hstack([totals / n, (totals - moments) / (n - 1)])
    spread = squares - 2 * human * mean
    values = 2 * (product - human * mean) / np.where(spread > tolerance**2, spread, np.nan)
    return None if np.isnan(values[0]) else (float(values[0]), values[1:])


def _estimate(value: float, without: Floats) -> Estimate | None:
    if (n := len(without)) < MIN_GROUP or np.isnan(without).any():
        return None
    return Estimate(value, sqrt((n - 1) * without.var()), n - 1)
