"""Cluster-robust variance, for profiles that share something, such as a surname, and so may share its effect."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samework.analysis.arrays import Floats, Indices

Clusters = Mapping[str, Sequence[Sequence[str]]]
"""For each thing that is shared, the sets of profiles that have one in common. Any other profile stands alone."""

GOES_WITH = 1.05
"""Clusters matter to a contrast if their quirks could raise its variance by more than this factor."""
MIN_CLUSTER_DF = 2
"""With fewer, the contrast rests on one or two clusters, which can agree by chance."""
_ROUNDING = 1e-9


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
