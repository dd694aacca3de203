"""Many cross-validated Lassos on one design matrix, solved together and exactly.

A Lasso's coefficients are piecewise linear in its penalty. So each path is followed from corner to corner (the
homotopy of LARS), with all items and folds taking their steps at once. scikit-learn would take them one by one.
"""

from dataclasses import dataclass

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices

PENALTIES = np.geomspace(1, 1e-3, 100)
"""As shares of the least penalty that keeps no column. It is the grid of scikit-learn's LassoCV."""
_ROUNDING = 1e-9
_NUMBERS_AT_ONCE = 1_000_000
_CHANGES_AT_ONCE = 24


def chosen_columns(x: Floats, y: Floats, *, folds: int) -> Flags:
    """For each column of `y`, the columns of `x` that its Lasso keeps at the penalty with the least held-out error.

    Rows where `y` is NaN take no part, and the others are dealt to the folds in turn. There is an intercept. Between
    columns that fit equally well the earlier wins, and those chosen are never collinear.
    """
    items, columns = y.shape[1], x.shape[1]
    # Too slight to change a fit, but enough that rounding never settles a tie.
    x = x * (1 - 1e-7 * np.sqrt(np.arange(columns)))
    batch = max(1, _NUMBERS_AT_ONCE // ((folds + 1) * columns * max(columns, 32)))
    chosen = np.zeros((items, columns), dtype=bool)
    for start in range(0, items, batch):
        chosen[start : start + batch] = _choose(x, y[:, start : start + batch], folds)
    return chosen


def _choose(x: Floats, y: Floats, folds: int) -> Flags:
    fitted, held_out = _moments(x, y, folds)
    items, fits, columns = fitted.cross.shape
    penalties = np.abs(fitted.cross[:, -1]).max(axis=1)[:, None] * PENALTIES
    # An item that no column correlates with has only rounding to fit.
    penalties[penalties[:, 0] <= _ROUNDING * np.nanstd(y, axis=0)] = np.inf
    path = _Paths(fitted.gram.reshape(-1, columns, columns), fitted.cross.reshape(-1, columns))
    path.follow(np.repeat(penalties, fits, axis=0))
    chosen = np.zeros((items, columns), dtype=bool)
    for item in range(items):  # One at a time, as its coefficients then stay in the cache.
        b = path.at(np.arange(item * fits, (item + 1) * fits), penalties[item])
        # The mean squared error, less the part that no penalty changes.
        errors = np.vecdot(b[:-1] @ held_out.gram[item, :-1] - 2 * held_out.cross[item, :-1, None], b[:-1])
        chosen[item] = b[-1, errors.sum(axis=0).argmin()] != 0
    return chosen


@dataclass(frozen=True)
class _Moments:
    """X′X / n and X′y / n, by item and fit. An item's last fit has all of its rows, and holds none out."""

    gram: Floats
    cross: Floats


def _moments(x: Floats, y: Floats, folds: int) -> tuple[_Moments, _Moments]:
    """Of the rows fitted and of those held out, both about the means of the first."""
    shape = y.shape[1], folds + 1, x.shape[1]
    fitted, held_out = (_Moments(np.zeros((*shape, x.shape[1])), np.zeros(shape)) for _ in range(2))
    sharing: dict[bytes, list[int]] = {}
    for item, missing in enumerate(np.isnan(y).T):
        sharing.setdefault(missing.tobytes(), []).append(item)
    for items in sharing.values():
        seen = ~np.isnan(y[:, items[0]])
        rows, columns = np.column_stack([x[seen], y[seen][:, items]]), x.shape[1]
        # A fit's sums are the whole's less its fold's, so each row is multiplied out once. Zeros fill the folds up.
        dealt = np.zeros((folds + 1, -(-len(rows) // folds), rows.shape[1]))
        turn, fold = np.divmod(np.arange(len(rows)), folds)
        dealt[fold, turn] = rows - rows.mean(axis=0)
        sizes = np.bincount(fold, minlength=folds + 1)[:, None, None]
        products, sums = dealt[:, :, :columns].mT @ dealt, dealt.sum(axis=1, keepdims=True)
        means = -sums / (len(rows) - sizes)
        squares = means[:, :, :columns].mT * means
        of_fitted = (products.sum(axis=0) - products) / (len(rows) - sizes) - squares
        of_held = (products + (2 * len(rows) - sizes) * squares) / np.maximum(sizes, 1)
        for moments, both in ((fitted, of_fitted), (held_out, of_held)):
            moments.gram[items], moments.cross[items] = both[:, :, :columns], both[:, :, columns:].transpose(2, 0, 1)
    return fitted, held_out


class _Paths:
    """Lassos, a row each, on their way down from a penalty that keeps nothing.

    Between two corners, `base + penalty * slope` is a kept column's coefficient, and any other's covariance with the
    residual. At a corner one column comes or goes, which is one sweep of the Gram matrix. A sweep is a change of rank
    one, and only one column of the result is ever needed, so the changes are listed, and applied many at once.
    """

    def __init__(self, gram: Floats, cross: Floats) -> None:
        self.gram, self.rows = gram, np.arange(len(gram))
        self.line, self.signs = np.stack([cross, np.zeros_like(cross)]), np.zeros_like(cross)
        self.base, self.slope = self.line
        self.diagonal = np.diagonal(gram, axis1=1, axis2=2).copy()
        self.least_pivot = 10 * _ROUNDING * np.maximum(self.diagonal, 1)
        self.changes = np.zeros((len(gram), _CHANGES_AT_ONCE, cross.shape[1]))
        self.weights, self.listed = np.zeros((len(gram), _CHANGES_AT_ONCE)), 0

    def follow(self, penalties: Floats) -> None:
        """Down to each row's least penalty. It notes the stretch between corners in which each penalty lies."""
        self.lines = np.empty((2 * self.base.shape[1], *self.line.shape))
        self.lines[0] = 0
        self.stretch = np.zeros(penalties.shape, dtype=np.intp)
        penalties = penalties * (1 + _ROUNDING)
        reached = np.full(len(self.rows), np.inf)
        # A path has one or two corners a column. The limit only stops rounding from going round in a circle.
        for step in range(1, 20 * self.base.shape[1] + 1):
            corners = self._corners()
            reached = np.minimum(reached, corners.max(axis=1))
            beyond = reached[:, None] > penalties
            if not beyond.any():
                break
            self.stretch += beyond
            self._sweep(corners, moving=beyond.any(axis=1))
            if step == len(self.lines):
                self.lines = np.concatenate([self.lines, np.empty_like(self.lines)])
            np.multiply(self.line, np.abs(self.signs), out=self.lines[step])

    def at(self, rows: Indices, penalties: Floats) -> Floats:
        """The coefficients, by row, penalty and column."""
        stretch = self.stretch[rows]
        found: Floats = self.lines[stretch, 1, rows[:, None]]
        found *= np.where(stretch, penalties, 0.0)[:, :, None]
        found += self.lines[stretch, 0, rows[:, None]]
        return found

    def _corners(self) -> Floats:
        """The penalty at which each column would come or go, or 0. One that the kept columns span never comes."""
        out = 1 - np.abs(self.signs)
        way = self.signs - np.copysign(out, self.base)
        rate, room = out + way * self.slope, np.maximum(way * -self.base, 0)
        room *= (rate > _ROUNDING) & ((self.diagonal > self.least_pivot) | (out == 0))
        return np.asarray(room / np.maximum(rate, _ROUNDING))

    def _sweep(self, corners: Floats, *, moving: Flags) -> None:
        at, made = (self.rows, corners.argmax(axis=1)), self.listed
        going, coming = self.signs[at] * moving, np.sign(self.base[at]) * (moving & (self.signs[at] == 0))
        pivot = np.where(moving, self.diagonal[at], 1.0)
        earlier = self.changes[self.rows, :made, at[1]] * self.weights[:, :made]
        change = self.gram[at] - (earlier[:, None] @ self.changes[:, :made])[:, 0]
        change[at] = pivot + np.abs(going) - np.abs(coming)
        weight = moving / pivot

        self.slope[at] -= coming
        self.base -= change * (weight * self.base[at])[:, None]
        self.slope -= change * (weight * self.slope[at])[:, None]
        self.slope[at] += going
        self.signs[at] += coming - going
        self.diagonal -= change**2 * weight[:, None]
        self.diagonal[at] = np.where(moving, -weight, self.diagonal[at])

        self.changes[:, made], self.weights[:, made] = change, weight
        self.listed = (made + 1) % _CHANGES_AT_ONCE
        if not self.listed:
            for gram, changes, weights in zip(self.gram, self.changes, self.weights, strict=True):
                gram -= (changes.T * weights) @ changes
