"""Regression designs: the part of the crossed estimator that depends only on who the profiles are.

Attributes that the same profiles answered hold nearly the same things fixed: everything but themselves. So they share
one wide basis, and each keeps only the few directions of it that are its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.encoding import Column
from samework.domain.thresholds import MIN_GROUP

Clusters = Mapping[str, Sequence[Sequence[str]]]
"""For each thing that is shared, such as a surname, the sets of profiles that have one in common and so may share its
effect. Any other profile stands alone."""

GOES_WITH = 1.05
"""Clusters matter to a contrast if their quirks could raise its variance by more than this factor."""
MIN_CLUSTER_DF = 2
"""With fewer, the contrast rests on one or two clusters, which can agree by chance."""
_ROUNDING = 1e-9
_NO_PART = 1e-7
MIN_ADJUSTED_DF = 5
"""With fewer, a handful of profiles carry the contrast, and tied scores can fit it exactly by chance."""

ALIASED = "The other attributes determine this one, so it cannot be varied while they are held fixed."
THIN = "Too few profiles differ in this attribute once the others are held fixed."


@dataclass(frozen=True, eq=False)
class Clustered:
    """A contrast's `weights` with the CR2 adjustment, and its degrees of freedom.

    Those are the lesser of Bell and McCaffrey's, where clusters have no quirks, and those where quirks are all.
    """

    labels: Indices
    weights: Floats
    nu: float


def labels_of(clusters: Clusters, profiles: Iterable[str]) -> tuple[Indices, ...]:
    """For each thing that is shared, every profile's cluster as a number from 0."""
    ids, found = list(profiles), []
    for sets in clusters.values():
        set_of = {id: -number for number, members in enumerate(sets, 1) for id in members}
        found.append(np.unique([set_of.get(id, row) for row, id in enumerate(ids)], return_inverse=True)[1])
    return tuple(found)


def goes_with(weights: Floats, labels: Indices) -> bool:
    """Where each cluster is spread evenly over the sides, its quirk cancels, and the plain variance is enough."""
    sums = np.bincount(labels, weights)
    return bool(sums @ sums > GOES_WITH * (1 + _ROUNDING) * (weights @ weights))


def clustered(weights: Floats, basis: Floats, labels: Indices) -> Clustered:
    """`basis` is orthonormal, and spans the whole regression."""
    sizes, order = np.bincount(labels), np.argsort(labels, kind="stable")
    adjusted = weights.copy()
    for size in np.unique(sizes):
        rows = order[sizes[labels[order]] == size].reshape(-1, size)
        vectors, lengths, _ = np.linalg.svd(basis[rows], full_matrices=False)
        parts, left = np.einsum("gpk,gp->gk", vectors, weights[rows]), 1 - lengths**2
        free = left > _ROUNDING
        if (np.abs(parts[~free]) > _ROUNDING).any():  # It leans on a cluster whose quirk nothing measures.
            return Clustered(labels, weights, 0.0)
        adjusted[rows] += np.einsum("gpk,gk->gp", vectors, parts * (np.where(free, left, 1.0) ** -0.5 - 1))
    starts = np.cumsum(sizes) - sizes
    fitted, spans, sums, own = (
        np.add.reduceat(each[order], starts) for each in (adjusted[:, None] * basis, basis, adjusted, adjusted**2)
    )
    with_quirks = (
        np.hstack([sums[:, None] * spans, fitted]),
        np.hstack([fitted, sums[:, None] * spans - fitted @ (spans.T @ spans)]),
    )
    return Clustered(labels, adjusted, min(_df(own, fitted, fitted), _df(sums**2, *with_quirks)))


def _df(diagonal: Floats, left: Floats, right: Floats) -> float:
    """Satterthwaite's, of a sum of squares with the covariance diag(diagonal) − left right′, which is never formed."""
    off, inner = np.vecdot(left, right), right.T @ left
    scatter = diagonal @ (diagonal - 2 * off) + (inner * inner.T).sum()
    return float((diagonal - off).sum() ** 2 / scatter) if scatter > _ROUNDING * (diagonal @ diagonal) else 0.0


@dataclass(frozen=True, eq=False)
class Covariates:
    """The span of `wide` less that of `freed`. Both are orthonormal, and zero for those who have not `answered`."""

    answered: Flags
    wide: Floats
    freed: Floats

    @property
    def rank(self) -> int:
        return int(self.wide.shape[1] - self.freed.shape[1])

    @property
    def basis(self) -> Floats:
        if not self.freed.size:
            return self.wide
        turned: Floats = np.linalg.qr(self.wide.T @ self.freed, mode="complete").Q
        return self.wide @ turned[:, self.freed.shape[1] :]

    def taken_from(self, values: Floats) -> Floats:
        return values - self.wide @ (self.wide.T @ values) + self.freed @ (self.freed.T @ values)


class Span:
    """The intercept and some columns, over the profiles that `answered`.

    A profile with no answer to a held column stays in, under an indicator of that: to drop it would lose most of
    a real survey.
    """

    def __init__(self, columns: Sequence[Floats], answered: Flags) -> None:
        x = np.array(columns, dtype=np.float64).reshape(len(columns), len(answered))
        gaps = {gap.tobytes(): gap for gap in np.isnan(x) & answered if gap.any()}
        design = (np.vstack([np.nan_to_num(x), np.ones(len(answered)), *gaps.values()]) * answered).T
        vectors, lengths, axes = np.linalg.svd(design, full_matrices=design.shape[0] < design.shape[1])
        rank = int((lengths > _ROUNDING * lengths[0]).sum())
        self.whole = Covariates(
            answered, np.ascontiguousarray(vectors[:, :rank], dtype=np.float64), design[:, :0].copy()
        )
        self._duals, self._dependences = axes[:rank] / lengths[:rank, None], axes[rank:]

    def without(self, own: Sequence[int]) -> Covariates:
        """What the other columns span. A direction stays held if they can make it too."""
        _, parts, mixes = np.linalg.svd(self._dependences[:, own])
        alone = mixes[int((parts > _NO_PART).sum()) :].T
        return Covariates(
            self.whole.answered, self.whole.wide, self.whole.wide @ np.linalg.qr(self._duals[:, own] @ alone).Q
        )


@dataclass(frozen=True, eq=False)
class Regression:
    """The regression of a value on one column and on its `covariates`.

    `x` is the column with that part taken out. Profiles that did not answer are zero throughout. `inflation` is
    HC2's 1 / (1 − leverage), and `nu` the Bell–McCaffrey degrees of freedom. `clustered` has an entry for each of
    the `clusters` that the column goes with.
    """

    covariates: Covariates
    x: Floats
    weights: Floats
    inflation: Floats
    residual_df: int
    nu: float
    clusters: tuple[Indices, ...] = ()
    clustered: tuple[Clustered, ...] = ()

    @property
    def answered(self) -> Flags:
        return self.covariates.answered


@dataclass(frozen=True)
class ContrastPlan:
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


def plan(columns: Sequence[Column], kept: Flags, clusters: tuple[Indices, ...] = ()) -> list[ContrastPlan]:
    """Set up every column's regressions over the `kept` profiles, which `clusters` label."""
    xs = [column.x[kept] for column in columns]
    spans: dict[bytes, tuple[Span, Span]] = {}
    by_attribute: dict[str, tuple[Covariates, Covariates]] = {}
    plans = []
    for column, x in zip(columns, xs, strict=True):
        cut = min(column.sides(kept))
        sizes = int((x == 1).sum()), int((x == 0).sum()), cut
        if cut < MIN_GROUP:
            plans.append(ContrastPlan(column, *sizes))
            continue
        if column.attribute not in by_attribute:
            answered = ~np.isnan(x)
            if (key := answered.tobytes()) not in spans:
                spans[key] = Span([], answered), Span(xs, answered)
            # An attribute's own columns stay out of each other's regressions: together they are collinear.
            own = [k for k, other in enumerate(columns) if other.attribute == column.attribute]
            by_attribute[column.attribute] = spans[key][0].whole, spans[key][1].without(own)
        alone, adjusted = (
            regression(np.nan_to_num(x), covariates, clusters) for covariates in by_attribute[column.attribute]
        )
        if adjusted is None or adjusted.nu < MIN_ADJUSTED_DF:
            plans.append(ContrastPlan(column, *sizes, alone, obstacle=ALIASED if adjusted is None else THIN))
        else:
            plans.append(ContrastPlan(column, *sizes, alone, adjusted))
    return plans


def with_covariates(fit: Regression, more: Floats) -> Regression | None:
    """The same regression with the columns of `more` held fixed too. None if they determine its column."""
    return regression(fit.x, Span([*fit.covariates.basis.T, *more.T], fit.answered).whole, fit.clusters)


def change_between(before: Regression, after: Regression) -> Regression | None:
    """The regression whose estimate is `after`'s minus `before`'s, where `after` holds more fixed.

    Its residuals are those of `after`. None if the two are the same contrast.
    """
    weights = after.weights - before.weights
    if (size := weights @ weights) < _ROUNDING * (before.weights @ before.weights):
        return None
    full = np.column_stack([after.covariates.basis, after.x / np.sqrt(after.x @ after.x)])
    rest = Span(list((full - np.outer(weights, weights @ full) / size).T), after.answered).whole
    change = regression(weights / size, rest, after.clusters)
    # A profile that `after` fits exactly still counts in `before`. The classical variance allows for its noise.
    return replace(change, nu=after.nu) if change and not change.nu else change


def regression(column: Floats, covariates: Covariates, clusters: tuple[Indices, ...]) -> Regression | None:
    """None if nothing of the column is left once what is held is taken out."""
    x = covariates.taken_from(column)
    if (size := x @ x) < _ROUNDING:
        return None
    weights, unit = x / size, x / np.sqrt(size)
    # The hat matrix is the sum of these columns' outer products, each with its sign.
    full = np.column_stack([covariates.wide, unit, covariates.freed])
    signs = np.where(np.arange(full.shape[1]) <= covariates.wide.shape[1], 1.0, -1.0)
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
    together = tuple(clustered(weights, np.column_stack([covariates.basis, unit]), labels) for labels in shared)
    return Regression(
        covariates, x, weights, inflation, int(covariates.answered.sum()) - covariates.rank - 1, nu, clusters, together
    )
