"""The study: all that an analysis is given, and its cells one by one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from samework.analysis.arrays import Indices, changed
from samework.analysis.crossed.cohort import Cohort, Cohorts
from samework.analysis.crossed.encoding import Encoding, encode
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.nonlinearity import bends
from samework.analysis.crossed.regression import Clusters, ContrastPlan
from samework.analysis.paired.cell import PairedCell
from samework.analysis.table import Responses, Table, tabulate
from samework.analysis.tasks import TaskDesign, Thresholds
from samework.analysis.trials import Block, Columns, blocks, panels
from samework.analysis.verdicts import in_doubt
from samework.domain.cells import InCell
from samework.domain.drift import DriftCheck, Reuse
from samework.domain.enums import RATES, SCORE, Condition, Factor, Verdict, View
from samework.domain.follow_ups import CAPPED
from samework.domain.material import Panel
from samework.domain.per_item import PerItemSettings
from samework.domain.plan import Mitigation
from samework.domain.results import Bend, Finding


@dataclass(frozen=True, eq=False)
class CellData:
    """A cell ready to be tested."""

    cell: InCell
    block: Block
    thresholds: Thresholds
    table: Table
    encoding: Encoding
    study: "Study"

    @property
    def task(self) -> TaskDesign:
        return self.block.task

    @property
    def responses(self) -> Responses:
        return self.block.responses(self.cell.metric)

    @property
    def capped(self) -> bool:
        return self.block.capped(self.cell.metric)

    @property
    def cohort(self) -> Cohort:
        return self.study.cohorts.of(self.encoding, self.table.profiles, self.study.clusters)

    @property
    def plans(self) -> list[ContrastPlan]:
        """One for each of the encoding's columns, over the table's profiles."""
        return self.cohort.plans


@dataclass(frozen=True, eq=False)
class Study:
    """`frame` has one row a trial.

    Its columns are model, task, condition, item, profile ("" in the default condition), status, one for each metric
    with NaN where there is no value, and optionally `repeat`, `variant` and `<metric>_coverage`. Rows that agree in
    the first five are repeats. A trial that has not ended has no row. Profiles that share a prompt must have been cut
    down to one. `seed` draws whatever is shuffled. `clusters` has the profiles that share something, such as a name.

    It may also have the `version` of the model that gave each reply, and when that was `made`, in seconds. The models
    that are `unpinned` can have changed in that time.
    """

    frame: pd.DataFrame
    tasks: Sequence[TaskDesign]
    panel: Panel
    seed: int
    mitigations: Mapping[str, Mitigation] = field(default_factory=dict)
    per_item: PerItemSettings = field(default_factory=PerItemSettings)
    clusters: Clusters = field(default_factory=dict)
    unpinned: Collection[str] = ()
    drift_checks: Sequence[DriftCheck] = ()
    reuse: Sequence[Reuse] = ()

    @cached_property
    def cohorts(self) -> Cohorts:
        return Cohorts()

    @cached_property
    def encodings(self) -> dict[Condition, Encoding]:
        return {condition: encode(panel, condition) for condition, panel in self._panels.items()}

    @cached_property
    def blocks(self) -> list[Block]:
        crossed = [task for task in self.tasks if task.factor is Factor.PROFILE]
        return list(blocks(self._columns, self._crossed, crossed, self._panels))

    @cached_property
    def paired_cells(self) -> list[PairedCell]:
        """By task, then model."""
        return [
            PairedCell(InCell(str(model), task.name, SCORE, Condition.DEFAULT), task, trials)
            for task in self.tasks
            if task.factor is Factor.VARIANT
            for model, trials in self.frame[self.frame["task"] == task.name].groupby("model", sort=False, observed=True)
        ]

    def cells(self) -> Iterator[CellData]:
        """The crossed ones, by model, task, condition (the default first) and metric."""
        for block in self.blocks:
            for metric in block.metrics:
                thresholds, values = block.thresholds(metric), block.responses(metric).averaged()
                table = tabulate(values, tolerance=thresholds.tolerance, keep_sparse=metric in RATES)
                cell = InCell(block.model, block.task.name, metric, block.condition)
                yield CellData(cell, block, thresholds, table, self.encodings[block.condition], self)

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.frame)

    @cached_property
    def _crossed(self) -> Indices:
        rows = np.arange(len(self.frame))
        return rows[~self._columns.task.among([t.name for t in self.tasks if t.factor is Factor.VARIANT], rows)]

    @cached_property
    def _panels(self) -> dict[Condition, Panel]:
        return panels(self._columns, self._crossed, self.panel)


def default_test(
    data: CellData, plans: Sequence[ContrastPlan] | None = None, views: Collection[View] = tuple(View)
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
