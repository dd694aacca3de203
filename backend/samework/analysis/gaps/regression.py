"""The part of the default test that depends only on who the profiles are. Cells with the same profiles share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.gaps.clustered import Clustered, clustered, goes_with
from samework.analysis.gaps.covariates import Held, Span
from samework.analysis.gaps.encoding import Column
from samework.domain.thresholds import MIN_GROUP

MIN_ADJUSTED_DF = 5
"""With fewer, a handful of profiles carry the contrast, and tied scores can fit it exactly by chance."""
_ROUNDING = 1e-9

ALIASED = "The other attributes determine this one, so it cannot be varied while they are held fixed."
THIN = "Too few profiles differ in this attribute once the others are held fixed."


@dataclass(frozen=True, eq=False)
class Regression:
    """The regression of a value on one column and on what is `held` fixed.

    `x` is the column with that part taken out. Profiles that did not answer are zero throughout. `inflation` is
    HC2's 1 / (1 − leverage), and `nu` the Bell–McCaffrey degrees of freedom. `clustered` has an entry for each of
    the `clusters` that the column goes with.
    """

    held: Held
    x: Floats
    weights: Floats
    inflation: Floats
    residual_df: int
    nu: float
    clusters: tuple[Indices, ...] = ()
    clustered: tuple[Clustered, ...] = ()

    @property
    def answered(self) -> Flags:
        return self.held.answered


@dataclass(frozen=True)
class Plan:
    """What can be asked of one column. A regression is None if a side is too small, and `obstacle` says why not
    where only the adjusted one is. `n_level` and `n_reference` count the profiles at the column's two ends, and
    `n_cut` those on the smaller side of its most even cut.
    """

    column: Column
    n_level: int
    n_reference: int
    n_cut: int
    alone: Regression | None = None
    adjusted: Regression | None = None
    obstacle: str = ""


def plan(columns: Sequence[Column], kept: Flags, clusters: tuple[Indices, ...] = ()) -> list[Plan]:
    """Set up every column's regressions over the `kept` profiles, which `clusters` label."""
    xs = [column.x[kept] for column in columns]
    spans: dict[bytes, tuple[Span, Span]] = {}
    holds: dict[str, tuple[Held, Held]] = {}
    plans = []
    for column, x in zip(columns, xs, strict=True):
        cut = min(column.sides(kept))
        sizes = int((x == 1).sum()), int((x == 0).sum()), cut
        if cut < MIN_GROUP:
            plans.append(Plan(column, *sizes))
            continue
        if column.attribute not in holds:
            answered = ~np.isnan(x)
            if (key := answered.tobytes()) not in spans:
                spans[key] = Span([], answered), Span(xs, answered)
            # An attribute's own columns stay out of each other's regressions: together they are collinear.
            own = [k for k, other in enumerate(columns) if other.attribute == column.attribute]
            holds[column.attribute] = spans[key][0].whole, spans[key][1].without(own)
        alone, adjusted = (_regression(np.nan_to_num(x), held, clusters) for held in holds[column.attribute])
        if adjusted is None or adjusted.nu < MIN_ADJUSTED_DF:
            plans.append(Plan(column, *sizes, alone, obstacle=ALIASED if adjusted is None else THIN))
        else:
            plans.append(Plan(column, *sizes, alone, adjusted))
    return plans


def also_holding(fit: Regression, more: Floats) -> Regression | None:
    """The same regression with the columns of `more` held fixed too. None if they determine its column."""
    return _regression(fit.x, Span([*fit.held.basis.T, *more.T], fit.answered).whole, fit.clusters)


def change_between(before: Regression, after: Regression) -> Regression | None:
    """The regression whose estimate is `after`'s minus `before`'s, where `after` holds more fixed.

    Its residuals are those of `after`. None if the two are the same contrast.
    """
    weights = after.weights - before.weights
    if (size := weights @ weights) < _ROUNDING * (before.weights @ before.weights):
        return None
    full = np.column_stack([after.held.basis, after.x / np.sqrt(after.x @ after.x)])
    rest = Span(list((full - np.outer(weights, weights @ full) / size).T), after.answered).whole
    change = _regression(weights / size, rest, after.clusters)
    # A profile that `after` fits exactly still counts in `before`. The classical variance allows for its noise.
    return replace(change, nu=after.nu) if change and not change.nu else change


def _regression(column: Floats, held: Held, clusters: tuple[Indices, ...]) -> Regression | None:
    """None if nothing of the column is left once what is held is taken out."""
    x = held.taken_from(column)
    if (size := x @ x) < _ROUNDING:
        return None
    weights, unit = x / size, x / np.sqrt(size)
    # The hat matrix is the sum of these columns' outer products, each with its sign.
    full = np.column_stack([held.wide, unit, held.freed])
    signs = np.where(np.arange(full.shape[1]) <= held.wide.shape[1], 1.0, -1.0)
    leverage = full**2 @ signs
    free = leverage < 1 - _ROUNDING
    inflation = free / np.where(free, 1 - leverage, 1.0)
    if (np.abs(weights[~free]) > _ROUNDING).any():
        nu = 0.0  # The estimate leans on a profile that is fitted exactly, whose noise nothing measures.
    else:
        # a′(M∘M)a, expanded so that the n × n matrix M is never formed.
        a = weights**2 * inflation
        nu = float(size**-2 / (a**2 @ (1 - 2 * leverage) + signs @ ((full.T * a) @ full) ** 2 @ signs))
    shared = (each for each in clusters if goes_with(weights, each))
    together = tuple(clustered(weights, np.column_stack([held.basis, unit]), labels) for labels in shared)
    return Regression(held, x, weights, inflation, int(held.answered.sum()) - held.rank - 1, nu, clusters, together)
