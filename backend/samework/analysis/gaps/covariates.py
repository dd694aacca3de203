"""Covariates: what a regression holds fixed, as a subspace of the profiles' values.

Attributes that the same profiles answered hold nearly the same things fixed: everything but themselves. So they share
one wide basis, and each keeps only the few directions of it that are its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samework.analysis.arrays import Flags, Floats

_ROUNDING = 1e-9
_NO_PART = 1e-7


@dataclass(frozen=True, eq=False)
class Held:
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
        self.whole = Held(answered, np.ascontiguousarray(vectors[:, :rank], dtype=np.float64), design[:, :0].copy())
        self._duals, self._dependences = axes[:rank] / lengths[:rank, None], axes[rank:]

    def without(self, own: Sequence[int]) -> Held:
        """What the other columns span. A direction stays held if they can make it too."""
        _, parts, mixes = np.linalg.svd(self._dependences[:, own])
        alone = mixes[int((parts > _NO_PART).sum()) :].T
        return Held(self.whole.answered, self.whole.wide, self.whole.wide @ np.linalg.qr(self._duals[:, own] @ alone).Q)
