"""The crossed estimator's findings: a table's contrasts in the three views, or why one could not be tested."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from samework.analysis.crossed.estimates import Gaps, gaps
from samework.analysis.crossed.regression import MIN_CLUSTER_DF, ContrastPlan, Regression
from samework.analysis.inference import Estimates
from samework.analysis.table import Table
from samework.analysis.verdicts import judge
from samework.domain.cells import InCell
from samework.domain.enums import Contrast, Verdict, View
from samework.domain.results import Finding
from samework.domain.text import count_of
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS

FEW_NAMES = "Its groups have too few different names to tell a gap between them from a quirk of those names."
_LOST = f"The panel has enough profiles, but under {MIN_GROUP} on one side have values."
_APART = "The two sides have too few items in common for a claim about work in general."

_Numbers = tuple[float | None, float | None, float | None, float | None, float | None, float | None, float | None]
"""A finding's estimate, se, df, ci_low, ci_high, p and p_adjusted."""
_Outcome = tuple[_Numbers, Verdict, bool | None, str]
"""With its verdict, within_margin and note."""


def cell_findings(
    cell: InCell,
    table: Table,
    plans: Sequence[ContrastPlan],
    *,
    margin: float,
    views: Collection[View] = tuple(View),
) -> list[Finding]:
    """A finding for every view and column, corrected within the cell. `across_audit` adds `p_audit`."""
    fits = {view: [plan.adjusted if view is View.ADJUSTED else plan.alone for plan in plans] for view in views}
    usable = [fit for fit in dict.fromkeys(fit for own in fits.values() for fit in own) if fit and _has_names(fit)]
    found = gaps(table, usable) if usable and table.varies else None
    row_of = {fit: row for row, fit in enumerate(usable)}
    findings, in_cell = [], (cell.model, cell.task, cell.metric, cell.condition)
    for view in views:
        rows = {k: row_of[fit] for k, fit in enumerate(fits[view]) if fit in row_of and plans[k].alone}
        outcomes = dict(_outcomes(view, found, rows, plans, table, margin)) if found else {}
        for k, plan in enumerate(plans):
            numbers, verdict, within_margin, note = outcomes.get(k) or _untested(plan, fits[view][k], table)
            column = plan.column
            where = (*in_cell, view, column.attribute, column.level, column.reference, column.contrast)
            finding = Finding(
                *where,
                *numbers,
                p_audit=None,
                verdict=verdict,
                within_margin=within_margin,
                margin=margin,
                n_level=plan.n_level,
                n_reference=plan.n_reference,
                n_cut=plan.n_cut if column.contrast is Contrast.TREND else None,
                note=note,
            )
            findings.append(finding)
    return findings


def _has_names(fit: Regression) -> bool:
    return not fit.clustered or min(each.nu for each in fit.clustered) >= MIN_CLUSTER_DF


def _without_test(verdict: Verdict = Verdict.INCONCLUSIVE, note: str = "") -> _Outcome:
    return (0.0 if verdict is Verdict.NO_VARIATION else None, None, None, None, None, None, None), verdict, None, note


def _untested(plan: ContrastPlan, fit: Regression | None, table: Table) -> _Outcome:
    if plan.alone is None:
        return _without_test(Verdict.TOO_FEW, _LOST if plan.column.testable else "")
    if not table.varies:
        return _without_test(Verdict.NO_VARIATION)
    return _without_test(note=FEW_NAMES if fit else plan.obstacle)


def _outcomes(
    view: View, found: Gaps, rows: dict[int, int], plans: Sequence[ContrastPlan], table: Table, margin: float
) -> Iterator[tuple[int, _Outcome]]:
    """By the plan's place. `rows` gives each plan's row in `found`."""
    items, note = table.values.shape[1], ""
    if view is not View.THESE_ITEMS and items < MIN_ITEMS:
        shortage = f"A claim about work in general needs {MIN_ITEMS} items, and this has {count_of(items, 'item')}"
        if view is View.GENERAL:
            yield from ((k, _without_test(note=f"{shortage}.")) for k in rows)
            return
        note = f"{shortage}: it holds for no others."
    if note or view is View.THESE_ITEMS:
        estimates = found.for_these_items()
    else:
        estimates, apart = found.in_general(), (found.items.round() < MIN_ITEMS / 2).tolist()
        yield from ((k, _without_test(note=_APART)) for k, row in rows.items() if apart[row])
        rows = {k: row for k, row in rows.items() if not apart[row]}
    tested = estimates[list(rows.values())].with_tolerance(table.tolerance)
    yield from zip(rows, _tested(tested, [plans[k].n_cut for k in rows], margin, note), strict=True)


def _tested(estimates: Estimates, sizes: Sequence[int], margin: float, note: str) -> Iterator[_Outcome]:
    value, reach, p = estimates.value, estimates.reach(), estimates.p
    columns = np.array([value, estimates.se, estimates.df, value - reach, value + reach, p]).T.tolist()
    for (gap, se, df, low, high, raw), (adjusted, verdict, small) in zip(
        columns, judge(estimates, sizes, p, margin=margin), strict=True
    ):
        yield (gap, se, df, low, high, raw, adjusted), verdict, small, note
