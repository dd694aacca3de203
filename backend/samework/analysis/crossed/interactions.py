"""Interactions: the difference of differences for each two attributes, by the crossed estimator.

There may be thousands. The ordinary t of each is cheap, and is never smaller than the crossed estimator's, so only the
strongest by that are estimated in full. All count in the correction.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import ndtri

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.encoding import Column
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import MIN_ADJUSTED_DF, ContrastPlan, Covariates, Span, regression
from samework.analysis.crossed.subsets import Answers, Split
from samework.analysis.inference import Estimate
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.enums import Contrast, View
from samework.domain.interactions import MOST_STORED, Interaction, TwoWayMean
from samework.domain.thresholds import MIN_GROUP

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class _Block:
    """The products of splits that hold the same things fixed. `pairs` names their splits, and `x` has a row each."""

    covariates: Covariates
    pairs: Indices
    x: Floats

    def strengths(self, means: Floats) -> Floats:
        """Each product's ordinary t, squared."""
        left = self.covariates.taken_from(means * self.covariates.answered)
        explained = (self.x @ left) ** 2 / np.vecdot(self.x, self.x)
        df = self.covariates.answered.sum() - self.covariates.rank - 1
        return np.asarray(df * explained / np.maximum(left @ left - explained, _ROUNDING * (means @ means) + 1e-300))


class TwoWayDesign:
    """Each two splits of different attributes whose four cells have enough profiles. It needs no responses.

    Both attributes' own gaps are held fixed, and if `adjusted`, every other's too. `kept` flags the profiles that the
    `answers` and `clusters` are of.
    """

    def __init__(
        self, answers: Answers, columns: Sequence[Column], kept: Flags, clusters: tuple[Indices, ...], *, adjusted: bool
    ) -> None:
        self._answers, self._splits, self._clusters = answers, answers.splits(), clusters
        upper, lower = (answers.members([split[side] for split in self._splits]) for side in (0, 1))
        self._names = names = np.array([column.attribute for column in columns], dtype=str)
        self._smallest = np.min([one @ other.T for one in (upper, lower) for other in (upper, lower)], axis=0)
        answered = upper + lower > 0
        alike: dict[tuple[object, ...], list[tuple[int, int]]] = defaultdict(list)
        for j, k in np.argwhere(np.triu(self._smallest >= MIN_GROUP) & (names[:, None] != names)).tolist():
            alike[((answered[j] & answered[k]).tobytes(),) if adjusted else (names[j], names[k])].append((j, k))
        xs = [column.x[kept] for column in columns]
        self._blocks = []
        for pairs in map(np.array, alike.values()):
            held, both = adjusted | np.isin(names, names[pairs[0]]), answered[pairs[0]].all(axis=0)
            covariates = Span([*compress(xs, held), *upper[held]], both).whole
            x = covariates.taken_from((upper[pairs[:, 0]] * upper[pairs[:, 1]]).T).T
            if (free := np.vecdot(x, x) > _ROUNDING).any() and both.sum() - covariates.rank > MIN_ADJUSTED_DF:
                self._blocks.append(_Block(covariates, pairs[free], x[free]))
        self._places = [(block, row) for block in self._blocks for row in range(len(block.x))]
        self._pairs = np.array([block.pairs[row] for block, row in self._places], dtype=np.intp).reshape(-1, 2)

    def count(self, accepted: Collection[str] = ()) -> int:
        return int(self._counted(accepted).sum())

    def strongest(
        self, cell: InCell, table: Table, *, view: View, margin: float, accepted: Collection[str] = (), below: float = 1
    ) -> list[Interaction]:
        """Of those whose p could be `below` that. The audit as a whole sets `p_audit`."""
        if not (table.varies and self.count(accepted)):
            return []
        means = table.profile_means - table.profile_means.mean()
        strengths = np.concatenate([block.strengths(means) for block in self._blocks])
        # Ties, as between an attribute's two sides, must not be settled by rounding.
        order = np.argsort(-np.round(strengths**0.5, 6), kind="stable")
        wanted = self._counted(accepted) & (strengths >= ndtri(below / 2) ** 2)
        plans = dict(self._plans(order[wanted[order]][:MOST_STORED].tolist()))
        found = cell_findings(cell, table, list(plans.values()), margin=margin, views=[view])
        numbers = ("estimate", "se", "df", "ci_low", "ci_high", "p", "p_audit", "within_margin", "margin")
        return [
            Interaction(
                **vars(cell),
                view=view,
                means=tuple(self._means(table, *(self._splits[each] for each in self._pairs[place]))),
                **{name: getattr(row, name) for name in numbers},
            )
            for place, row in zip(plans, found, strict=True)
            if row.p is not None
        ]

    def _counted(self, accepted: Collection[str]) -> Flags:
        """A metric may follow two `accepted` attributes in any way. How it follows one may not depend on a third."""
        return np.asarray(~np.isin(self._names, list(accepted))[self._pairs].all(axis=1))

    def _plans(self, places: list[int]) -> Iterator[tuple[int, ContrastPlan]]:
        for place in places:
            block, row = self._places[place]
            fit, size = regression(block.x[row], block.covariates, self._clusters), self._smallest[*self._pairs[place]]
            if fit and fit.nu >= MIN_ADJUSTED_DF:
                yield place, ContrastPlan(Column("", "", "", Contrast.PAIR, fit.x), 0, 0, int(size), fit, fit)

    def _means(self, table: Table, firsts: Split, seconds: Split) -> Iterator[TwoWayMean]:
        for second in seconds:
            for first in firsts:
                values = table.observed_means[self._answers.members([first, second]).all(axis=0)]
                mean = Estimate.of_mean(values)
                yield TwoWayMean(first, second, len(values), mean.value, *mean.interval())
