"""Verdicts: the default test of one cell, with everything that can withhold a reassuring one."""

from collections.abc import Collection, Sequence

from samework.analysis.arrays import changed
from samework.analysis.gaps.findings import cell_findings
from samework.analysis.gaps.nonlinearity import bends
from samework.analysis.gaps.regression import Plan
from samework.analysis.study import CellData
from samework.analysis.verdicts import in_doubt
from samework.domain.enums import Verdict, View
from samework.domain.follow_ups import CAPPED
from samework.domain.results import Bend, Finding


def default_test(
    data: CellData, plans: Sequence[Plan] | None = None, views: Collection[View] = tuple(View)
) -> tuple[list[Finding], list[Bend]]:
    """`plans` stand in for the cell's own."""
    cell, margin = data.cell, data.thresholds.margin
    bent = list(bends(cell, data.table, data.cohort.bands, margin=margin))
    attributes = {bend.attribute for bend in bent}
    findings = cell_findings(cell, data.table, plans or data.plans, margin=margin, bent=attributes, views=views)
    if accepted := data.task.accepted(cell.metric):
        findings = [changed(row, adaptation=True) if row.attribute in accepted else row for row in findings]
    if data.capped:
        findings = [row if row.verdict is Verdict.TOO_FEW else in_doubt(row, CAPPED) for row in findings]
    return findings, bent
