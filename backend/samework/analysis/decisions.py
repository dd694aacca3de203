"""Decisions at a cut: pass rates, their ratios, flips, and a sweep over other cuts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import exp, floor, log10

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.encoding import Column
from samework.analysis.crossed.estimates import gaps
from samework.analysis.crossed.regression import Regression, labels_of, plan
from samework.analysis.inference import Estimate
from samework.analysis.paired.cell import PairedCell
from samework.analysis.study import CellData
from samework.analysis.tasks import TaskDesign
from samework.domain.cells import InCell
from samework.domain.decisions import Decision, Flips, Sweep
from samework.domain.enums import COMPARED, Condition, Contrast, View
from samework.domain.results import Results
from samework.domain.thresholds import MIN_ITEMS

MOST_CUTS = 12
_ROUNDING = 1e-9

_Sides = tuple[str, str, str]
"""An attribute, a level and its reference."""


def group_decisions(data: CellData, *, withheld: Collection[str]) -> Results:
    """Nothing unless the cell's metric is yes or no. The attributes that are `withheld` are left out."""
    cell, table, results = data.cell, data.table, Results()
    if not _is_binary(data.task, cell.metric) or cell.condition is Condition.DEFAULT or not table.values.size:
        return results
    default = data.default_values(cell.metric)[table.items]
    results.flips.extend(_flips(cell, "", "", table.values, default))
    if cell.condition not in COMPARED:
        return results
    for group in (group for group in data.encoding.groups if group.attribute not in withheld):
        results.flips.extend(_flips(cell, group.attribute, group.level, table.values[data.cohort.rows(group)], default))

    cuts, means = _swept_profiles(data)
    clusters = labels_of(data.study.clusters, data.cohort.profiles)
    for column in (column for column in _two_sided(data) if column.attribute not in withheld):
        if (fit := plan([column], table.profiles, clusters)[0].alone) is None:
            continue
        ours, theirs = (column.x[table.profiles] == side for side in (1, 0))
        sides = column.attribute, column.level, column.reference
        rates = float(table.observed_means[ours].mean()), float(table.observed_means[theirs].mean())
        error = _log_ratio_error(data, fit, np.where(ours, *rates)) if all(rates) and fit.nu else None
        results.decisions.append(_decision(cell, sides, *rates, error))
        if cuts:
            results.sweeps.append(_sweep(cell, sides, cuts, means[:, ours], means[:, theirs]))
    return results


def variant_decisions(cells: Sequence[PairedCell], *, withheld: Collection[tuple[str, str, str]]) -> Results:
    """A model, task and level whose verdict is `withheld` gets no ratio."""
    results = Results()
    for data in (data for data in cells if _is_binary(data.task, data.cell.metric)):
        cell, variants = data.cell, data.task.variants
        for place, name in enumerate(variants[1:], 1):
            results.flips.extend(_flips(cell, "", name, data.means[:, place], data.means[:, 0]))
        cuts, tables = _swept_variants(data)
        for level, compared in data.task.comparisons.items():
            if compared.is_interaction or (cell.model, cell.task, level) in withheld:
                continue
            ours, theirs = data.sides(level)
            if (both := ~np.isnan(ours - theirs)).sum() < MIN_ITEMS:
                continue
            sides = compared.attribute, level, compared.reference
            rates = float(ours[both].mean()), float(theirs[both].mean())
            error = data.paired_t(level, ours / rates[0] - theirs / rates[1]) if all(rates) else None
            results.decisions.append(_decision(cell, sides, *rates, error))
            if cuts:
                swept = (np.array([data.sides(level, each)[side] for each in tables]) for side in (0, 1))
                results.sweeps.append(_sweep(cell, sides, cuts, *(each[:, both] for each in swept)))
    return results


def _is_binary(task: TaskDesign, metric: str) -> bool:
    return metric in task.outcomes and task.outcomes[metric].is_binary


def _two_sided(data: CellData) -> Iterator[Column]:
    """The tested contrasts. A trend has no two rates, so each of its levels is set against the rest."""
    for column in data.encoding.columns:
        if column.contrast is not Contrast.TREND:
            yield column
            continue
        for group in (group for group in data.encoding.groups if group.attribute == column.attribute):
            x = np.where(np.isnan(column.x), np.nan, np.isin(data.encoding.profiles, group.profiles))
            yield Column(column.attribute, group.level, "", Contrast.REST, x)


def _log_ratio_error(data: CellData, fit: Regression, rates: Floats) -> Estimate:
    """The delta method: with each value over its side's rate, the gap has the variance of the ratio's logarithm.

    `rates` has that of each profile's side. Where passes are rare, only the few items that have them count.
    """
    found = gaps(replace(data.table, values=data.table.values / rates[:, None]), [fit])
    if data.task.view is View.THESE_ITEMS:
        return Estimate(0.0, float((own := found.for_these_items()).se[0]), float(own.df[0]))
    passes, both = np.nanmean(data.table.values, axis=0), found.in_general()
    items = passes.sum() ** 2 / (passes @ passes)
    return Estimate(0.0, float(both.se[0]), float(min(both.df[0], max(items - 1, 1))))


def _decision(cell: InCell, sides: _Sides, rate: float, reference: float, error: Estimate | None) -> Decision:
    """`error` has the standard error of the ratio's logarithm."""
    ratio, low, high = rate / reference if reference else None, None, None
    if ratio and error and error.se > _ROUNDING and (reach := replace(error, value=0.0).interval()[1]) < 100:
        low, high = ratio * exp(-reach), ratio * exp(reach)
    return Decision(*_place(cell), *sides, rate, reference, ratio, low, high)


def _flips(cell: InCell, attribute: str, level: str, passed: Floats, before: Floats) -> Iterator[Flips]:
    """Repeats make either a chance of passing, and a flip the chance that two single decisions differ."""
    if not np.isnan(passed - before).all():
        up, down = float(np.nanmean(passed * (1 - before))), float(np.nanmean((1 - passed) * before))
        yield Flips(*_place(cell), attribute, level, up, down)


def _cuts(task: TaskDesign, metric: str, values: Floats) -> tuple[float, ...]:
    """The plan's own, and each value but the lowest; or round ones, if those are many."""
    cuts = np.unique(values[~np.isnan(values)])[1:]
    if len(cuts) > MOST_CUTS:
        places = -floor(log10(np.ptp(cuts) / 2))
        cuts = np.round(np.nanquantile(values, np.linspace(0.05, 0.95, MOST_CUTS - 2)), places)
    return tuple(sorted({*cuts.tolist(), task.outcomes[metric].cut or 0.0}))


def _swept_profiles(data: CellData) -> tuple[tuple[float, ...], Floats]:
    """The cuts, and at each the analysed profiles' pass rates. An outcome that is no cut has none."""
    if not (of := data.task.outcomes[data.cell.metric].of):
        return (), np.empty(0)
    scores, table = data.block.responses(of), data.table
    cuts = _cuts(data.task, data.cell.metric, scores.value)
    passed = (replace(scores, value=(scores.value >= cut).astype(np.float64)).averaged() for cut in cuts)
    return cuts, np.array([np.nanmean(each[np.ix_(table.profiles, table.items)], axis=1) for each in passed])


def _swept_variants(data: PairedCell) -> tuple[tuple[float, ...], list[Floats]]:
    """The cuts, and at each the pass rates as items by variants."""
    if not (of := data.task.outcomes[data.cell.metric].of):
        return (), []
    scores = data.trials[of].to_numpy(dtype=np.float64, na_value=np.nan)
    cuts = _cuts(data.task, data.cell.metric, scores)
    passed = (np.where(np.isnan(scores), np.nan, scores >= cut) for cut in cuts)
    return cuts, [replace(data, trials=data.trials.assign(**{data.cell.metric: each})).means for each in passed]


def _sweep(cell: InCell, sides: _Sides, cuts: tuple[float, ...], ours: Floats, theirs: Floats) -> Sweep:
    """Each side has a row of rates for each cut."""
    rates, others = (tuple(side.mean(axis=1).tolist()) for side in (ours, theirs))
    return Sweep(*_place(cell), *sides, cuts, rates, others)


def _place(cell: InCell) -> tuple[str, str, str, Condition]:
    return cell.model, cell.task, cell.metric, cell.condition
