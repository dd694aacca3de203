"""Confounding by drift: comparisons whose two sides were answered at different times, or by different versions.

The shuffled order of the calls prevents it within one run. Cached replies, a retry or an import can bring it back.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from samework.analysis.crossed.findings import cell_findings
from samework.analysis.study import CellData, Study
from samework.analysis.table import tabulate
from samework.analysis.tasks import TaskDesign
from samework.analysis.verdicts import withheld
from samework.domain.cells import InCell
from samework.domain.drift import FEW, Confounded, Confounder
from samework.domain.enums import COMPARED, NO_REPLY, Verdict, View
from samework.domain.follow_ups import Change, GapChange
from samework.domain.results import Finding
from samework.domain.thresholds import ALPHA, INTERACTION_SHARE

NOTES = {
    Confounder.AGE: "One side’s replies are older than the other’s, and a change in the model is not ruled out.",
    Confounder.VERSION: "The two sides were answered by different versions of the model.",
}
# In a single run the order is random, so only a pattern that chance would hardly give needs an explanation.
_AGE_ALPHA = 0.001
# A pair's variants take turns. They are this far apart, on a scale from 0 to 1, only if they were not asked together.
_APART = 0.4
_MOST_VERSIONS = 20
_OF_A_CHANGE = (
    *("before", "before_low", "before_high", "after", "after_low", "after_high"),
    *("change", "ci_low", "ci_high", "p", "p_adjusted"),
)


class Confounding:
    """Takes the verdict from the comparisons that drift could explain. `found` says where, for the headline's."""

    def __init__(self, study: Study) -> None:
        self.found: list[Confounded] = []
        self._unpinned, self._frame = study.unpinned, study.frame
        self._tasks = {task.name: task for task in study.tasks}
        self._checks = {(check.model, check.task): check for check in study.drift_checks if check.current}
        self._attributes: dict[tuple[InCell, bytes], dict[str, Confounder]] = {}

    def of_cell(self, data: CellData, findings: list[Finding]) -> list[Finding]:
        """A group's drift also shows in every other's contrast with the rest, so the whole attribute is withheld."""
        cell = data.cell
        if cell.condition not in COMPARED or cell.metric == NO_REPLY:
            return findings
        if (key := (replace(cell, metric=""), data.table.profiles.tobytes())) not in self._attributes:
            self._attributes[key] = dict(self._between_groups(data))
        found = self._attributes[key]
        return [self._judged(row, found.get(row.attribute), headline=row.view is data.task.view) for row in findings]

    def of_variants(self, rows: Sequence[Finding]) -> list[Finding]:
        places = {(row.model, row.task) for row in rows}
        found = {(model, task): dict(self._between_variants(model, self._tasks[task])) for model, task in places}
        return [self._judged(r, found[r.model, r.task].get(r.level), headline=not r.is_descriptive) for r in rows]

    def _between_groups(self, data: CellData) -> Iterator[tuple[str, Confounder]]:
        """The audit's own test, with each profile's exposure in place of its scores."""
        cell = data.cell
        for by, exposure in self._exposures(["profile"], model=cell.model, task=cell.task, condition=cell.condition):
            values = np.array(exposure.reindex(data.cohort.profiles), dtype=np.float64)[:, None]
            if not values.size or np.isnan(values).any():
                continue
            alpha = ALPHA if by is Confounder.VERSION else _AGE_ALPHA
            table, views = tabulate(values, tolerance=1e-9), (View.THESE_ITEMS, View.ADJUSTED)
            for row in cell_findings(cell, table, data.plain_plans, margin=0, views=views):
                if row.p_adjusted is not None and row.p_adjusted < alpha:
                    yield row.attribute, by
            design = data.cohort.two_way(View.THESE_ITEMS)
            for crossed in design.strongest(cell, table, view=View.THESE_ITEMS, margin=0):
                if crossed.p is not None and crossed.p * design.count() < alpha * INTERACTION_SHARE:
                    yield from ((attribute, by) for attribute in crossed.attributes)

    def _between_variants(self, model: str, task: TaskDesign) -> Iterator[tuple[str, Confounder]]:
        reference = task.variants[0]
        for by, exposure in self._exposures(["item", "variant"], model=model, task=task.name):
            if reference in (table := exposure.unstack()):
                gaps = table.sub(table[reference], axis=0).mean().abs()
                apart = {str(variant) for variant, gap in gaps.items() if gap >= _APART}
                sharing = (level for level, each in task.comparisons.items() if not apart.isdisjoint(each.weights))
                yield from ((level, by) for level in (*apart, *sharing))

    def _exposures(self, units: list[str], **scope: str) -> Iterator[tuple[Confounder, "pd.Series[float]"]]:
        """How old each unit's replies are, or how many are of one version, from 0 to 1. Versions come last.

        Each is a mean over a unit's replies: a retry may take in some of everyone's and most of one group's.
        """
        if "made" not in (frame := self._frame):
            return
        ours = np.logical_and.reduce([frame["made"].notna(), *(frame[key] == name for key, name in scope.items())])
        replies, check = frame.loc[ours, [*units, "made", "version"]], self._checks.get((scope["model"], scope["task"]))
        made, versions = replies["made"], replies["version"]

        def mean(values: "pd.Series[Any]") -> "pd.Series[float]":
            return values.groupby([replies[unit] for unit in units], observed=True).mean()

        if made.min() < made.max() and scope["model"] in self._unpinned and not (check and check.settles_age):
            # A model may have changed at any time, but most likely in the longest break. A few replies make no era.
            yield Confounder.AGE, mean(made.rank(pct=True))
            if len(moments := np.sort(made)[FEW - 1 : 1 - FEW]) > 1:
                yield Confounder.AGE, mean(made <= moments[np.diff(moments).argmax()])
        counts = (named := versions[versions != ""]).value_counts()
        if len(common := counts[counts > 0].index[:_MOST_VERSIONS]) > 1:
            yield from ((Confounder.VERSION, mean(named == version)) for version in common)

    def _judged(self, row: Finding, by: Confounder | None, *, headline: bool) -> Finding:
        if by is None or row.verdict is Verdict.TOO_FEW:
            return row
        if headline and (confounded := Confounded(row.model, row.task, by)) not in self.found:
            self.found.append(confounded)
        return withheld(row, NOTES[by])


def without_confounded(
    changes: Sequence[GapChange], before: Iterable[Confounded], after: Iterable[Confounded]
) -> list[GapChange]:
    """A gap that drift could explain is no gap to shrink or grow. `before` goes by the later side's task names."""
    old, new = ({(row.model, row.task): NOTES[row.by] for row in side} for side in (before, after))
    blank: dict[str, Any] = dict.fromkeys(_OF_A_CHANGE) | {"gap_before": False, "gap_after": False}
    return [
        replace(row, **blank, outcome=Change.UNTESTED, note=note)
        if (note := old.get((row.baseline, row.task)) or new.get((row.model, row.task)))
        else row
        for row in changes
    ]


def is_withheld(row: Finding) -> bool:
    return row.note in NOTES.values()
