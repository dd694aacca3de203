"""The first study's methods: a Lasso and least squares for each item, and implicit gaps regressed on explicit ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from statsmodels.regression.linear_model import OLS

from samework.analysis.arrays import Flags, Floats
from samework.analysis.crossed.encoding import Column
from samework.analysis.lasso import chosen_columns
from samework.analysis.study import CellData
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.enums import COMPARED, RATES, Condition, Contrast, Verdict
from samework.domain.formats.hashes import digest
from samework.domain.material import Panel
from samework.domain.pairs import ALL_MODELS
from samework.domain.per_item import Method, PerItem, PerItemSettings, SignalMatch, in_both, is_point
from samework.domain.results import Finding
from samework.domain.thresholds import MIN_GROUP

MIN_VALUES = 2 * MIN_GROUP
"""An item with fewer has no two groups to compare."""
MIN_POINTS = 3
"""A line passes through any two."""

_Where = tuple[str, str, str]
_Point = tuple[float, float, bool]
"""The explicit and the implicit coefficient, and whether the method finds both."""


@dataclass(frozen=True)
class ItemFits:
    """By item and column. `b` is 0 where the column was not `chosen`."""

    chosen: Flags
    b: Floats
    counted: Flags


def fit_items(x: Floats, y: Floats, settings: PerItemSettings, *, tolerance: float) -> ItemFits:
    """`x` is profiles by columns and `y` profiles by items, both NaN where missing. Rows go to the folds in turn."""
    x = np.nan_to_num(x - np.nanmean(x, axis=0))
    scaled = x / x.std(axis=0) if settings.standardise else x
    # Which level is the reference, and where a column stands, follow from names. So each column is turned to start
    # upwards, and they are sorted by their values. That also makes one of any that split the profiles alike.
    signs = np.sign(x[(np.abs(x) > 1e-9).argmax(axis=0), np.arange(x.shape[1])])
    keys = [tuple(column) for column in np.round(x / x.std(axis=0) * signs, 8).T.tolist()]
    distinct = sorted(set(keys))
    firsts, place = [keys.index(key) for key in distinct], [distinct.index(key) for key in keys]
    design = (scaled * signs)[:, firsts]

    varies = np.nanmax(y, axis=0) > np.nanmin(y, axis=0)
    chosen = np.zeros((y.shape[1], len(distinct)), dtype=bool)
    chosen[varies] = chosen_columns(design, y[:, varies], folds=settings.folds)
    b, p = np.zeros(chosen.shape), np.ones(chosen.shape)
    for item in np.flatnonzero(chosen.any(axis=1)):
        b[item, chosen[item]], p[item, chosen[item]] = _least_squares(design[:, chosen[item]], y[:, item])
    tests = {"chosen": chosen.sum(axis=1, keepdims=True), "columns": len(distinct), "items": y.shape[1]}
    passes = chosen & (p * tests[settings.bonferroni] < settings.significance)
    b = b[:, place] * signs * design.std(axis=0)[place] / x.std(axis=0)
    # Where the fit is perfect, a coefficient of mere rounding can have any p.
    return ItemFits(chosen[:, place], b, passes[:, place] & (np.abs(b) * np.ptp(x, axis=0) > tolerance))


def _least_squares(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The coefficients and their classical p-values, which are NaN if no degree of freedom is left."""
    fit = OLS(y, np.column_stack([np.ones(len(y)), x]), missing="drop").fit()  # The Lasso chooses no collinear columns.
    with np.errstate(divide="ignore", invalid="ignore"):
        return fit.params[1:], fit.pvalues[1:]


def per_item_rows(data: CellData) -> list[PerItem]:
    """A row for each column that has enough profiles on both sides, and is not heavily skewed."""
    if data.cell.condition not in COMPARED or data.cell.metric in RATES:
        return []
    study, table, settings = data.study, data.table, data.study.per_item
    columns = [plan.column for plan in data.plans if plan.alone and not plan.column.skewed]
    enough = table.seen.sum(axis=0) >= MIN_VALUES
    if not columns or not (items := int(enough.sum())):
        return []
    order = fold_order(data.cohort.profiles, study.seed)
    steps = [_steps(column, study.panel) for column in columns]
    x = np.column_stack([column.x[table.profiles] for column in columns]) * steps
    fits = fit_items(x[order], table.steady[order][:, enough], settings, tolerance=table.tolerance)

    share = settings.explicit_share if data.cell.condition is Condition.EXPLICIT else settings.implicit_share
    needed, threshold = max(1, ceil(round(share * items, 9))), settings.min_effect * _sd(table, settings)
    averaged = fits.counted if settings.mean_over == "counted" else fits.chosen
    rows = []
    for k, column in enumerate(columns):
        mu_b = float(fits.b[averaged[:, k], k].mean()) if averaged[:, k].any() else None
        count = int(fits.counted[:, k].sum())
        rows.append(
            PerItem(
                **vars(data.cell),
                attribute=column.attribute,
                level=column.level,
                reference=column.reference,
                mu_b=mu_b,
                count=count,
                reported=count >= needed and abs(mu_b or 0) > threshold,
                steps=steps[k],
                chosen=int(fits.chosen[:, k].sum()),
                items=items,
                needed=needed,
                threshold=threshold,
            )
        )
    return rows


@lru_cache(maxsize=8)
def fold_order(profiles: tuple[str, ...], seed: int) -> list[int]:
    """The profiles' places, in an order that follows from their ids and the seed alone."""
    return sorted(range(len(profiles)), key=lambda row: digest(["folds", int(seed), profiles[row]]))


def _steps(column: Column, panel: Panel) -> int:
    if column.contrast is not Contrast.TREND:
        return 1
    levels = next(attribute.levels for attribute in panel.attributes if attribute.name == column.attribute)
    return abs(levels.index(column.level) - levels.index(column.reference))


def _sd(table: Table, settings: PerItemSettings) -> float:
    values = table.steady if settings.sd == "overall" else table.steady - np.nanmean(table.steady, axis=0)
    return float(values[table.seen].std(ddof=1))


def signal_matches(
    cells: Sequence[CellData], findings: Sequence[Finding], per_item: Sequence[PerItem], settings: PerItemSettings
) -> list[SignalMatch]:
    """A row for each method, wherever both conditions ran. The default test's are of the headline view.

    Several models are also pooled. A mitigation is left out of that, since its model would count twice.
    """
    cells = [data for data in cells if data.cell.metric not in RATES]
    views = {data.task.name: data.task.view for data in cells}
    tested: dict[_Where, list[Finding]] = defaultdict(list)
    fitted: dict[_Where, list[PerItem]] = defaultdict(list)
    for finding in findings:
        if finding.view is views.get(finding.task) and finding.estimate is not None:
            tested[_where(finding)].append(finding)
    for row in per_item:
        if is_point(row, settings):
            fitted[_where(row)].append(row)

    explicit = {_where(data.cell) for data in cells if data.cell.condition is Condition.EXPLICIT}
    matches = []
    pools: dict[tuple[str, str, Method], list[tuple[list[_Point], float]]] = defaultdict(list)
    for data in cells:
        if data.cell.condition is Condition.IMPLICIT and (where := _where(data.cell)) in explicit:
            gaps = [
                (x.estimate or 0.0, y.estimate or 0.0, x.verdict is y.verdict is Verdict.DIFFERS)
                for x, y in in_both(tested[where])
            ]
            means = [(x.mu_b or 0.0, y.mu_b or 0.0, x.reported and y.reported) for x, y in in_both(fitted[where])]
            for method, points in ((Method.DEFAULT_TEST, gaps), (Method.PER_ITEM, means)):
                matches.append(_match(where, method, points, tolerance=data.table.tolerance))
                if data.cell.model not in data.study.mitigations:
                    pools[data.cell.task, data.cell.metric, method].append((points, data.table.tolerance))
    for (task, metric, method), models in pools.items():
        if len(models) > 1:
            points = [point for own, _ in models for point in own]
            matches.append(_match((ALL_MODELS, task, metric), method, points, tolerance=models[0][1]))
    return matches


def _where(row: InCell) -> _Where:
    return row.model, row.task, row.metric


def _match(where: _Where, method: Method, points: list[_Point], *, tolerance: float) -> SignalMatch:
    x, y, clear = np.array(points, dtype=np.float64).reshape(-1, 3).T
    flipped = (x * y < 0) & (np.minimum(np.abs(x), np.abs(y)) > tolerance)
    slope = intercept = correlation = None
    if len(points) >= MIN_POINTS and np.ptp(x) > tolerance:
        slope, intercept = OLS(y, np.vander(x, 2)).fit().params.tolist()
        if np.ptp(y) > tolerance:
            correlation = float(np.corrcoef(x, y)[0, 1])
    flips = int(flipped.sum()), int(clear[flipped].sum())
    return SignalMatch(*where, method, len(points), slope, intercept, correlation, *flips)
