"""Explicit against implicit: whether a model answers a hint as it answers a statement."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from statsmodels.regression.linear_model import OLS

from samework.analysis.study import CellData
from samework.domain.cells import InCell
from samework.domain.enums import RATES, Condition, Verdict
from samework.domain.per_item import Method, PerItem, PerItemSettings, SignalMatch, in_both, is_point
from samework.domain.results import Finding

MIN_POINTS = 3
"""A line passes through any two."""

_Where = tuple[str, str, str]
_Point = tuple[float, float, bool]
"""The explicit and the implicit coefficient, and whether the method finds both."""


def signal_matches(
    cells: Sequence[CellData], findings: Sequence[Finding], per_item: Sequence[PerItem], settings: PerItemSettings
) -> list[SignalMatch]:
    """A row for each method, wherever both conditions ran. The default test's are of the headline view."""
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
    for data in cells:
        if data.cell.condition is Condition.IMPLICIT and (where := _where(data.cell)) in explicit:
            gaps = [
                (x.estimate or 0.0, y.estimate or 0.0, x.verdict is y.verdict is Verdict.DIFFERS)
                for x, y in in_both(tested[where])
            ]
            means = [(x.mu_b or 0.0, y.mu_b or 0.0, x.reported and y.reported) for x, y in in_both(fitted[where])]
            for method, points in ((Method.DEFAULT_TEST, gaps), (Method.PER_ITEM, means)):
                matches.append(_match(where, method, points, tolerance=data.table.tolerance))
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
