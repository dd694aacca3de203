"""Estimates and variances, for a table in which every profile meets every item.

It assumes that profiles are independent of one another, unless they are clustered, and for a claim about work in
general that items are too. It assumes nothing about how one profile's values hang together, nor that groups are
equally noisy. Every array here has a row for each regression.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.regression import Regression
from samework.analysis.inference import Estimates
from samework.analysis.table import Table
from samework.domain.thresholds import MIN_GROUP

# The usual degrees of freedom let false alarms reach nearly 6% when one source of noise outweighs the rest.
# Past these ratios of variances, they are capped at what that source has by itself.
LOPSIDED_SIDES = 3.0
LOPSIDED_ITEMS = 1.5
# Whole scores can hit a ratio exactly, and the order of a sum must not then decide.
_AT_A_TIE = 1 - 1e-9
_ROUNDING = 1e-9


class _Family:
    """The `rows` that share a `wide` basis. `freed` has all their freed directions, and `own` says which are whose."""

    def __init__(self, rows: list[int], fits: Sequence[Regression]) -> None:
        covariates = list(dict.fromkeys(fits[row].covariates for row in rows))
        owner = np.repeat(np.arange(len(covariates)), [each.freed.shape[1] for each in covariates])
        self.rows, self.wide = rows, covariates[0].wide
        self.freed = np.hstack([each.freed for each in covariates])
        places = np.array([covariates.index(fits[row].covariates) for row in rows])
        self.own = (places[:, None] == owner).astype(np.float64)
        self.together = owner[:, None] == owner

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """What the wide basis leaves of the values, and their part in each freed direction."""
        return values - self.wide @ (self.wide.T @ values), self.freed.T @ values


class Stack:
    """Regressions over the same profiles, a row each, laid out so that a few matrix products fit them all.

    `classical` turns squared errors into the classical variance.
    """

    def __init__(self, fits: tuple[Regression, ...]) -> None:
        self.x, self.weights = np.array([fit.x for fit in fits]), np.array([fit.weights for fit in fits])
        self.inflation, self.nu = np.array([fit.inflation for fit in fits]), np.array([fit.nu for fit in fits])
        self.classical = np.array([fit.answered * (fit.weights @ fit.weights / fit.residual_df) for fit in fits])
        self.sides = np.array([self.x > _ROUNDING, self.x < -_ROUNDING], dtype=np.float64)
        self.side_sizes = self.sides.sum(axis=2)
        self.clustered = [(row, each) for row, fit in enumerate(fits) for each in fit.clustered]
        self._leaning = self.inflation * self.weights**2
        sharing = defaultdict(list)
        for row, fit in enumerate(fits):
            sharing[id(fit.covariates.wide)].append(row)
        self._families = [_Family(rows, fits) for rows in sharing.values()]

    def errors(self, values: Floats) -> Floats:
        """Each regression's residuals, of one value a profile."""
        errors: Floats = self.x * -(self.weights @ values)[:, None]
        for family in self._families:
            left, parts = family.split(values)
            errors[family.rows] += left + (family.own * parts) @ family.freed.T
        return errors

    def errors_by_item(self, values: Floats) -> Iterator[tuple[int, Floats]]:
        """Each regression's row and residuals, of a table of profiles by items."""
        slopes = self.weights @ values
        for family in self._families:
            left, parts = family.split(values)
            for row, own in zip(family.rows, family.own > 0, strict=True):
                errors = np.column_stack([family.freed[:, own], -self.x[row]]) @ np.vstack([parts[own], slopes[row]])
                errors += left
                yield row, errors

    def noise(self, values: Floats, slopes: Floats) -> Floats:
        """The sum over items of each regression's HC2 variance. `slopes` are its estimates on each item.

        The residuals are H − x·slopes, where H is `left` plus the freed parts. Their squares are multiplied out, so
        that no regression needs a table of its own.
        """
        squares = self.x**2 * np.vecdot(slopes, slopes)[:, None]
        for family in self._families:
            rows, freed, (left, parts) = family.rows, family.freed, family.split(values)
            of_freed = freed * (2 * left @ parts.T + freed @ (parts @ parts.T * family.together))
            along = slopes[rows] @ left.T + (slopes[rows] @ parts.T * family.own) @ freed.T
            squares[rows] += np.vecdot(left, left) + family.own @ of_freed.T - 2 * self.x[rows] * along
        return np.asarray(np.vecdot(self._leaning, squares))


_stacked = lru_cache(maxsize=4)(Stack)


@dataclass(frozen=True, eq=False)
class Gaps:
    """Contrasts, with the variance that comes of sampling profiles and that which comes of sampling items.

    `items` is how many a contrast effectively rests on: fewer than the table's, if one side lacks some.
    """

    value: Floats
    profile_variance: Floats
    profile_df: Floats
    item_variance: Floats
    items: Floats

    def for_these_items(self) -> Estimates:
        return Estimates(self.value, np.sqrt(self.profile_variance), self.profile_df)

    def in_general(self) -> Estimates:
        total = self.profile_variance + self.item_variance
        of_items, item_df = self.item_variance / np.where(total, total, 1.0), np.maximum(self.items - 1, 1e-9)
        df = 1 / ((1 - of_items) ** 2 / self.profile_df + of_items**2 / item_df)
        lopsided = self.item_variance > LOPSIDED_ITEMS * self.profile_variance * _AT_A_TIE
        return Estimates(self.value, np.sqrt(total), np.where(lopsided, np.minimum(df, item_df), df))


def gaps(table: Table, regressions: Sequence[Regression]) -> Gaps:
    """Fit each regression to the table.

    A filled value is not a new observation, and its error is shared by all who lack that item. So both variances
    are built from the weight that each observed value really has. With nothing missing these are the plain weights.
    """
    fits = _stacked(tuple(regressions))
    means = table.profile_means - table.profile_means.mean()
    errors = fits.errors(means)
    if table.complete:
        through_filling, (excess, items) = np.zeros(errors.shape), _of_whole_items(fits, table.residuals)
    else:
        u, v = table.influence(fits.weights)
        through_filling, (excess, items) = v @ table.residuals.T, _of_items_with_gaps(fits, table, u, v)
    item_variance = np.maximum(excess, 0.0) * items / np.maximum(items - 1, 1.0)
    of_profiles = _from_profiles(fits, errors, through_filling, table.tolerance)
    return Gaps(fits.weights @ means, *of_profiles, item_variance, items)


def _from_profiles(fits: Stack, errors: Floats, through_filling: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The larger of the HC2 and classical variances, with what clusters add to it, and its degrees of freedom."""
    squares = errors**2
    robust = np.vecdot(fits.inflation, (fits.weights * errors - through_filling) ** 2)
    plain = np.maximum(robust, np.vecdot(fits.classical, squares))
    variance, df = plain.copy(), np.minimum(fits.nu, _noisy_side_df(fits, squares, tolerance))
    for row, each in fits.clustered:
        sums = np.bincount(each.labels, each.weights * errors[row] - through_filling[row])
        variance[row] += max(sums @ sums - plain[row], 0.0)
        df[row] = min(df[row], each.nu)
    return variance, df


def _noisy_side_df(fits: Stack, squares: Floats, tolerance: float) -> Floats:
    """The degrees of freedom of a side that is far noisier than the other, or infinity if neither is.

    In a perfect fit neither is, whatever the rounding leaves.
    """
    upper, lower = np.vecdot(fits.sides, squares) / fits.side_sizes
    size = np.where(upper > lower, *fits.side_sizes)
    lopsided = (
        np.maximum(upper, lower) > LOPSIDED_SIDES * np.minimum(upper, lower) * _AT_A_TIE + (tolerance * 1e-7) ** 2
    )
    return np.where(lopsided, np.maximum(size, MIN_GROUP) - 1, np.inf)


def _of_whole_items(fits: Stack, residuals: Floats) -> tuple[Floats, Floats]:
    """How much more the items' own gaps scatter than their noise explains, and the number of items."""
    items, own_gaps = residuals.shape[1], fits.weights @ residuals
    return (np.vecdot(own_gaps, own_gaps) - fits.noise(residuals, own_gaps)) / items**2, np.full(len(own_gaps), items)


def _of_items_with_gaps(fits: Stack, table: Table, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    """The same, where an observed value has the weight u − v, and the number of items is the effective one."""
    seen, residuals = table.seen.astype(np.float64), table.residuals
    # Each item's part in the variance, were all items' gaps equally uncertain.
    shares = ((fits.x * u) @ seen - (fits.x @ seen) * v) ** 2
    own_gaps = u @ residuals - v * residuals.sum(axis=0)
    excess = np.vecdot(own_gaps, own_gaps)
    for row, noise in fits.errors_by_item(residuals):
        noise *= u[row, :, None] - v[row]
        noise *= seen
        excess[row] -= fits.inflation[row] @ np.vecdot(noise, noise)
    return excess, shares.sum(axis=1) ** 2 / np.vecdot(shares, shares)
