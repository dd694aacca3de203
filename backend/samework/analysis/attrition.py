"""Attrition: the verdicts that values missing unevenly by group take away.

Whatever the cause, a lost call, a refusal or a cut, the values that remain may be a selected sample. A verdict stands
only if it holds at both of the gap's trimming bounds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.cohort import Cohort
from samework.analysis.inference import Estimate
from samework.analysis.paired.cell import PairedCell
from samework.analysis.table import Responses, Table
from samework.analysis.trimming import Bias, trimming_bias
from samework.analysis.verdicts import confidence_for, in_doubt, withheld
from samework.domain.enums import RATES, REASSURING, SCORE, Verdict, View
from samework.domain.follow_ups import ComparedGap
from samework.domain.interactions import Interaction, Subset
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.results import Finding
from samework.domain.rows import changed
from samework.domain.thresholds import ALPHA, MIN_GROUP, RATE_MARGIN

_BANDS = 8
"""An ordinal's levels are joined where they lie in the same one of so many quantile bands."""
_UNEVEN = ((RATE_MARGIN, 3.5), (3 * RATE_MARGIN, 2.0))
"""A gap in the share that is lost, and its z. Past either pair, what is lost need not be like anything that remains."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class _Contrast:
    """A sum of groups' means. `group` gives each planned profile's place among the `weights`, or −1."""

    group: Indices
    weights: Floats

    def of(self, shares: Floats) -> tuple[Floats, Floats, float]:
        """Each group's size and mean share, and their contrast. A NaN takes no part."""
        places, groups = (self.group + 1) * ~np.isnan(shares), len(self.weights) + 1
        sizes = np.bincount(places, minlength=groups)[1:].astype(np.float64)
        means = np.bincount(places, shares, groups)[1:] / np.maximum(sizes, 1)
        return sizes, means, float(self.weights @ means)

    def z(self, shares: Floats, sizes: Floats, gap: float) -> float:
        variance = shares[(self.group >= 0) & ~np.isnan(shares)].var() * (self.weights**2 @ (1 / np.maximum(sizes, 1)))
        return gap / variance**0.5 if variance > _ROUNDING**2 else 0.0

    def against_the_rest(self) -> Iterator["_Contrast"]:
        """Each large group's own. A trend gives its middle levels no weight, and so would not miss them."""
        for each in np.flatnonzero(np.bincount(self.group + 1)[1:] >= MIN_GROUP):
            yield _Contrast(np.where(self.group < 0, -1, self.group == each), np.array([-1.0, 1.0]))

    def is_uneven(self, shares: Floats, limits: Sequence[tuple[float, float]]) -> bool:
        sizes, _, gap = self.of(shares)
        return any(abs(gap) > share and abs(self.z(shares, sizes, gap)) > least for share, least in limits)


@dataclass(frozen=True, eq=False)
class _Loss:
    """One way of losing values. `kept` is each planned profile's share, and `owner` says whose the `values` are."""

    kept: Floats
    values: Floats
    owner: Indices

    @classmethod
    def of(cls, kept: Floats, values: Floats, owner: Indices) -> "_Loss":
        order = np.argsort(values)
        return cls(kept, values[order], owner[order])

    def bias(self, contrast: _Contrast, kept: Floats) -> Bias:
        """`kept` stands in for the loss's own."""
        sizes, shares, gap = contrast.of(kept)
        if abs(gap) < _ROUNDING:
            return Bias()
        fuller = shares >= (shares * sizes).sum() / sizes.sum() - _ROUNDING
        if not len(values := self.values.compress(np.append(fuller, False)[contrast.group].take(self.owner))):
            return Bias()
        full = float((shares * sizes)[fuller].sum() / sizes[fuller].sum())
        return trimming_bias(values, shares, contrast.weights, full=full, z=contrast.z(kept, sizes, gap))


@dataclass(frozen=True)
class Checked:
    """What is known of a cell's columns, by their places. It is small, and every test of the cell shares it."""

    uneven: dict[int, bool] = field(default_factory=dict)
    biases: dict[tuple[int, bool], Bias] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Attrition:
    """What a crossed cell lacks. `trials` counts them at each planned place, and `cohort` makes that of some profiles.

    `unusable` is each profile's share of replies that the model itself withheld or cut short, if that is known.
    """

    table: Table
    responses: Responses
    trials: Floats
    cohort: Callable[[Flags], Cohort]
    unusable: Floats | None
    checked: Checked = field(default_factory=Checked)
    _contrasts: dict[int, _Contrast] = field(default_factory=dict)

    @property
    def lacks_values(self) -> bool:
        """Or has some of replies that were cut."""
        return bool(self._losses) or self.unusable is not None

    def of_groups(self, findings: Sequence[Finding]) -> list[Finding]:
        if not self.lacks_values:
            return list(findings)
        return [self._judged(row) if row.verdict in (Verdict.DIFFERS, *REASSURING) else row for row in findings]

    def of_interactions(self, rows: Sequence[Interaction], *, tests: int) -> list[Interaction]:
        """Only one that could hold among the cell's `tests` has a verdict to lose."""
        return [
            changed(row, p=None, within_margin=False, note=SELECTED)
            if self._losses and row.p is not None and row.p * tests < ALPHA and self._explains(row)
            else row
            for row in rows
        ]

    def is_uneven(self, row: Finding | ComparedGap) -> bool:
        """Whether one side lacks so many more values that no bound on them can reassure."""
        if (place := self._places[row.attribute, row.level]) not in self.checked.uneven:
            contrast = self._contrast(place)
            # The model chose these, so they need not be like any value that it gave.
            chosen = self.unusable is not None and abs(contrast.of(self.unusable)[2]) > RATE_MARGIN + _ROUNDING
            of_a_level = any(each.is_uneven(self._kept, _UNEVEN[:1]) for each in contrast.against_the_rest())
            self.checked.uneven[place] = chosen or of_a_level or contrast.is_uneven(self._kept, _UNEVEN)
        return self.checked.uneven[place]

    def bias(self, row: Finding | ComparedGap) -> Bias:
        place, adjusted = key = self._places[row.attribute, row.level], row.view is View.ADJUSTED
        if key not in self.checked.biases:
            contrast = self._contrast(place)
            kept = {loss: self._adjusted(loss.kept, place) if adjusted else loss.kept for loss in self._losses}
            self.checked.biases[key] = sum((loss.bias(contrast, shares) for loss, shares in kept.items()), Bias())
        return self.checked.biases[key]

    def _judged(self, row: Finding) -> Finding:
        judged = _judged(row, self.bias(row)) if row.se is not None else row
        reassures = judged.within_margin or judged.verdict in REASSURING
        return in_doubt(judged, HIDDEN) if reassures and self.is_uneven(row) else judged

    def _explains(self, row: Interaction) -> bool:
        group = np.full(len(self.trials), -1)
        for place, cell in enumerate(row.means):
            group[self._begun] = np.where(self._members(cell.first, cell.second), place, group[self._begun])
        contrast = _Contrast(group, np.array([1.0, -1.0, -1.0, 1.0]))
        bias = sum((loss.bias(contrast, loss.kept) for loss in self._losses), Bias())
        return bias.explains(Estimate(row.estimate, row.se, row.df))

    def _members(self, *subsets: Subset) -> Flags:
        return np.asarray(self.cohort(self._begun).answers.members(subsets).all(axis=0))

    def _contrast(self, place: int) -> _Contrast:
        if place not in self._contrasts:
            plan = self.cohort(self.table.profiles).plans[place]
            assert plan.alone, "It has a verdict, so its sides are large enough."
            x, group = plan.column.x, np.full(len(self.trials), -1)
            _, level, sizes = np.unique(x[~np.isnan(x)], return_inverse=True, return_counts=True)
            bands = (np.cumsum(sizes) - sizes / 2) * _BANDS // sizes.sum()
            group[~np.isnan(x)] = bands.astype(np.intp)[level]
            weights = np.bincount(group[self.table.profiles] + 1, plan.alone.weights, _BANDS + 1)[1:]
            self._contrasts[place] = _Contrast(group, weights.astype(np.float64))
        return self._contrasts[place]

    def _adjusted(self, kept: Floats, place: int) -> Floats:
        """The shares without what the other attributes explain of them: a partial residual."""
        ours = ~np.isnan(kept)
        plan = self.cohort(ours).plans[place]
        if (fit := plan.adjusted) is None:
            return kept
        adjusted, x = kept.copy(), plan.column.x[ours]
        slope, mean = fit.weights @ kept[ours], kept[ours][fit.answered].mean()
        adjusted[ours] = mean + fit.covariates.taken_from(kept[ours]) + slope * (x - np.nanmean(x) - fit.x)
        return adjusted

    @cached_property
    def _places(self) -> dict[tuple[str, str], int]:
        columns = self.cohort(self.table.profiles).encoding.columns
        return {(column.attribute, column.level): place for place, column in enumerate(columns)}

    @cached_property
    def _begun(self) -> Flags:
        return np.asarray(self.trials.any(axis=1))

    @cached_property
    def _kept(self) -> Floats:
        """Each profile's share of the table's items that it has values for."""
        counts, responses = np.zeros(self.trials.shape), self.responses
        np.add.at(counts, (responses.profile, responses.item), 1)
        shares = (counts / np.maximum(self.trials, 1))[:, self.table.items].mean(axis=1)
        return np.where(self._begun, shares, np.nan)

    @cached_property
    def _losses(self) -> list[_Loss]:
        """Whole profiles are trimmed by their means, and single values by how far they are from their item's."""
        table, losses = self.table, []
        if not table.values.size:
            return []
        if (self._begun & ~table.profiles).any():
            kept = np.where(self._begun, table.profiles, np.nan)
            losses.append(_Loss.of(kept, table.profile_means, np.flatnonzero(table.profiles)))
        if (self._kept[table.profiles] < 1).any():
            responses, means = self.responses, np.zeros(len(table.items))
            means[table.items] = table.filled.mean(axis=0)
            ours = table.profiles[responses.profile] & table.items[responses.item]
            centred = (responses.value - means[responses.item])[ours]
            losses.append(_Loss.of(np.where(table.profiles, self._kept, np.nan), centred, responses.profile[ours]))
        return losses


def of_variants(findings: Sequence[Finding], cells: Sequence[PairedCell]) -> list[Finding]:
    """The same for the gaps in grades across pairs."""
    cell_of = {(data.cell.model, data.task.name, data.cell.metric): data for data in cells}
    return [
        row if row.metric in RATES or row.is_descriptive else _of_variant(row, cell_of[row.model, row.task, row.metric])
        for row in findings
    ]


def _of_variant(row: Finding, data: PairedCell) -> Finding:
    """The rates of withheld replies know nothing of a reply that lacks one outcome and has the others."""
    row = row if row.p is None else _judged(row, variant_bias(data, row.level))
    if row.verdict not in REASSURING or not (data.task.outcomes and row.metric in (SCORE, *data.task.outcomes)):
        return row
    return in_doubt(row, HIDDEN) if row.lacks_unevenly else row


def variant_bias(data: PairedCell, variant: str) -> Bias:
    """What is trimmed is each grade of the fuller side, less the other side's mean for the same item."""
    pairs = [pair for pair in data.pairs(variant) if any(row.grades for row in pair)]
    kept = np.array([[len(r.grades) / max(len(r.grades) + r.missing + r.lost, 1) for r in pair] for pair in pairs])
    if len(pairs) < 2 or abs((uneven := Estimate.of_mean(kept[:, 0] - kept[:, 1])).value) < _ROUNDING:
        return Bias()
    fuller, shares = int(uneven.value < 0), kept.mean(axis=0)
    both = [(pair[fuller].grades, pair[1 - fuller].mean) for pair in pairs]
    if not (values := sorted(grade - other for grades, other in both if other is not None for grade in grades)):
        return Bias()
    z = uneven.value / uneven.se if uneven.se else np.inf
    scaled = np.array(values) * data.comparison(variant).reach
    return trimming_bias(scaled, shares, np.array([1.0, -1.0]), full=shares[fuller], z=z)


def _judged(row: Finding, bias: Bias) -> Finding:
    if bias == Bias():
        return row
    gap = Estimate(row.estimate or 0.0, row.se or 0.0, row.df or np.inf)
    if row.verdict is Verdict.DIFFERS and bias.explains(gap):
        return withheld(row, SELECTED)
    if row.within_margin and bias.could_hide(gap, margin=row.margin, confidence=confidence_for(row.smaller_side)):
        return in_doubt(row, HIDDEN)
    return row
