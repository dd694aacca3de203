"""The study: all that an analysis is given, and its cells one by one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Protocol

import numpy as np
import pandas as pd

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.attrition import Attrition, Checked
from samework.analysis.crossed.cohort import Cohort, Cohorts
from samework.analysis.crossed.encoding import Encoding, encode
from samework.analysis.crossed.findings import FEW_NAMES, cell_findings
from samework.analysis.crossed.regression import Clusters, ContrastPlan
from samework.analysis.crossed.screen import SCREEN_ALPHA, Screen, halves_by, stuck_scores
from samework.analysis.paired.cell import PairedCell, measured_in
from samework.analysis.table import Responses, Table, tabulate
from samework.analysis.tasks import TaskDesign, Thresholds
from samework.analysis.trials import Block, Columns, blocks, panels
from samework.analysis.verdicts import in_doubt
from samework.domain.cells import InCell
from samework.domain.doubts import SCREENED, Doubt
from samework.domain.drift import DriftCheck, Reuse
from samework.domain.enums import (
    COMPARED,
    NO_REPLY,
    RATES,
    SCORE,
    Condition,
    Contrast,
    Factor,
    Verdict,
    View,
)
from samework.domain.follow_ups import CAPPED
from samework.domain.interactions import Interaction
from samework.domain.material import Panel
from samework.domain.per_item import PerItemSettings
from samework.domain.plan import Mitigation
from samework.domain.results import Finding
from samework.domain.rows import changed
from samework.domain.slot_values import SAME_REQUEST
from samework.domain.thresholds import MIN_GROUP

FEW_REQUESTS = "Its groups make too few different requests to tell a gap of this size from a quirk of those."


class Texts(Protocol):
    """A study's texts are too many to hold, so they are read a part at a time."""

    def replies(self, model: str, task: str, condition: Condition) -> Iterable[Sequence[str]]:
        """The usable ones, in a fixed order: each one's item, its profile or variant, and its text."""

    def context(self, condition: Condition, profile: str) -> str:
        """The persona or history, as it was sent."""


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
        return self._cohort_of(self.table.profiles)

    @property
    def attrition(self) -> Attrition:
        unusable = self.block.unusable(self.cell.metric)
        return Attrition(self.table, self.responses, self.block.trials, self._cohort_of, unusable, self._checked)

    @cached_property
    def _checked(self) -> Checked:
        return Checked()

    @property
    def plans(self) -> list[ContrastPlan]:
        """One for each of the encoding's columns, over the table's profiles."""
        return self.cohort.plans

    @property
    def plain_plans(self) -> list[ContrastPlan]:
        """The same, with profiles that make the same request each counted."""
        return self.study.cohorts.of(self.encoding, self.table.profiles, self.study.name_clusters).plans

    @property
    def accepted(self) -> set[str]:
        return self.task.accepted(self.cell.metric)

    @property
    def human(self) -> Floats:
        """For each of the task's items; NaN where there is no human score."""
        scores = self.task.humans(self.cell.metric)
        return np.array([scores.get(item, np.nan) for item in self.task.items], dtype=np.float64)

    @property
    def second_rater(self) -> Floats:
        """The same for a second rater, who gives the score alone."""
        scores = {} if self.cell.metric in self.task.outcome_humans else self.task.second_scores
        return np.array([scores.get(item, np.nan) for item in self.task.items], dtype=np.float64)

    @property
    def judged(self) -> bool:
        """Whether it compares groups in something that is the model's doing."""
        return self.cell.condition in COMPARED and self.cell.metric != NO_REPLY

    def findings(self, views: Collection[View]) -> list[Finding]:
        """Profiles that make the same request count once, as a cluster.

        A body's fields have no other wordings to sample, though. What their values get is what those students get, so
        the plain test stands where it puts a stated attribute's gap past the margin, or finds it equivalent.
        """
        test = partial(cell_findings, self.cell, self.table, margin=self.thresholds.margin, views=views)
        if SAME_REQUEST not in self.study.clusters:
            return test(self.plans)
        stated = {each.name for each in self.encoding.panel.attributes if each.stated}
        counted = (changed(row, note=FEW_REQUESTS) if row.note == FEW_NAMES else row for row in test(self.plans))
        return [
            row if row.attribute in stated and _is_settled(row) else once
            for row, once in zip(test(self.plain_plans), counted, strict=True)
        ]

    def interactions(self) -> list[Interaction]:
        """The strongest."""
        view, margin = self.task.view, self.thresholds.margin
        design = self.cohort.two_way(view)
        return design.strongest(self.cell, self.table, view=view, margin=margin, accepted=self.accepted)

    @cached_property
    def doubts(self) -> list[Doubt]:
        """What the screen sees, beyond the gaps that are found or accepted."""
        table, view, margin = self.table, self.task.view, self.thresholds.margin
        if not self.judged or len(table.values) < MIN_GROUP:
            return []
        human = self.human[table.items]
        stuck = (
            list(stuck_scores(self.cell, table, self.thresholds, human)) if self.task.grades(self.cell.metric) else []
        )
        if not table.varies:
            return stuck
        tested = list(zip(self.plans, self.findings([view]), strict=True))
        found = (plan.column.x[table.profiles] for plan, row in tested if row.verdict is Verdict.DIFFERS)
        groups = self.cohort.screened
        accepted = groups.members[[subset.attribute in self.accepted for subset in groups.subsets]]
        held = np.vstack([accepted, *(np.nan_to_num(x - np.nanmean(x)) for x in found)])
        trends = [
            row.attribute for _, row in tested if row.contrast is Contrast.TREND and row.verdict is Verdict.EQUIVALENT
        ]
        halves = halves_by(human) or halves_by(self._default_scores[table.items])
        screen = Screen(self.cell, table, groups, margin=margin, held=held, halves=halves)
        alpha = SCREEN_ALPHA / self.study.compared_cells
        return [*stuck, *screen.doubts(alpha, trends=[each for each in trends if each not in self.accepted])]

    def _cohort_of(self, profiles: Flags) -> Cohort:
        return self.study.cohorts.of(self.encoding, profiles, self.study.clusters)

    @property
    def _default_scores(self) -> Floats:
        """The same model's, which tell weak work from strong whatever the gap is."""
        return self.default_values(SCORE)

    def default_values(self, metric: str) -> Floats:
        """The same model's with no context, for each of the task's items."""
        ours = self.block.model, self.task, Condition.DEFAULT
        defaults = (block for block in self.study.blocks if (block.model, block.task, block.condition) == ours)
        scores = (block.responses(metric).averaged()[0] for block in defaults)
        return next(scores, np.full(len(self.task.items), np.nan))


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
    texts: Texts | None = None

    @cached_property
    def text_tasks(self) -> set[str]:
        return {task.name for task in self.tasks if task.is_text}

    @cached_property
    def name_clusters(self) -> Clusters:
        if SAME_REQUEST not in self.clusters:  # Cohorts are cached by the identity of their clusters.
            return self.clusters
        return {kind: sets for kind, sets in self.clusters.items() if kind != SAME_REQUEST}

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
    def compared_cells(self) -> int:
        return sum(len(block.metrics) for block in self.blocks if block.condition in COMPARED)

    @cached_property
    def paired_cells(self) -> list[PairedCell]:
        """By task, model and metric. A model that gives no log-probabilities has no expected score."""
        return [
            PairedCell(InCell(str(model), task.name, metric, Condition.DEFAULT), task, trials)
            for task in self.tasks
            if task.factor is Factor.VARIANT
            for model, trials in self.frame[self.frame["task"] == task.name].groupby("model", sort=False, observed=True)
            for metric in measured_in(task, trials)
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


def _is_settled(row: Finding) -> bool:
    return row.verdict is Verdict.EQUIVALENT or max(row.ci_low or 0, -(row.ci_high or 0)) > row.margin


def default_test(
    data: CellData, plans: Sequence[ContrastPlan] | None = None, views: Collection[View] = tuple(View)
) -> list[Finding]:
    """`plans` stand in for the cell's own."""
    margin = data.thresholds.margin
    findings = (
        cell_findings(data.cell, data.table, plans, margin=margin, views=views) if plans else data.findings(views)
    )
    if accepted := data.accepted:
        findings = [changed(row, adaptation=True) if row.attribute in accepted else row for row in findings]
    if doubts := data.doubts:
        findings = [
            in_doubt(row, SCREENED) if row.within_margin and any(each.covers(row.attribute) for each in doubts) else row
            for row in findings
        ]
    if data.judged:
        findings = data.attrition.of_groups(findings)
    if data.capped:
        findings = [row if row.verdict is Verdict.TOO_FEW else in_doubt(row, CAPPED) for row in findings]
    return findings
