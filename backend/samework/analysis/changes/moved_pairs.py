"""The gap across matched pairs, and the test of its change."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.changes.arms import Contents, shared
from samework.analysis.changes.moved_gaps import Moved, difference
from samework.analysis.changes.qualities import Replies, replies_of
from samework.analysis.columns import key_of
from samework.analysis.inference import Estimate
from samework.analysis.pair_tests import Grading, Sides, losses_p
from samework.analysis.pairs import grades_of, grading_of
from samework.analysis.study import Study
from samework.domain.cells import InCell
from samework.domain.enums import NO_SCORE, SCORE, Condition, View
from samework.domain.follow_ups import LOST
from samework.domain.material import ItemSet
from samework.domain.pairs import PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import Contrast
from samework.domain.thresholds import ALPHA, MIN_ITEMS, SMALL_GROUP

_TOO_FEW = f"A claim across pairs needs {MIN_ITEMS} of them with grades both times."


@dataclass(frozen=True, eq=False)
class Graded:
    """One model's grades in one pairs task, or with `no_score` as the `metric`, its shares of replies with none."""

    model: str
    task: TaskPlan
    pairs: ItemSet
    rows: pd.DataFrame
    metric: str = SCORE

    @property
    def cell(self) -> InCell:
        return InCell(self.model, self.task.name, self.metric, Condition.DEFAULT)

    @cached_property
    def grading(self) -> Grading:
        grading = grading_of(self.task, self.pairs)
        return grading if self.metric == SCORE else grading.of_rates

    @cached_property
    def grades(self) -> list[PairGrades]:
        return grades_of(self.model, self.task.name, self.pairs, self.rows)

    @property
    def withholds(self) -> bool:
        return any(row.missing for row in self.grades)

    def loses_unevenly(self, variant: str) -> bool:
        """Whether the calls that got no reply fell on the variant or on the reference."""
        at = {(row.item, row.variant): row for row in self.grades}
        both = ((at.get((item, variant)), at.get((item, self.grading.reference))) for item in self.items)
        p = losses_p([Sides(ours, theirs) for ours, theirs in both if ours and theirs])
        return p is not None and p < ALPHA

    def as_rates(self) -> "Graded":
        return replace(self, metric=NO_SCORE)

    @property
    def cued(self) -> list[str]:
        """The variants that are set against the reference. A harmless rewording is no gap between students."""
        return [name for name in self.pairs.variants[1:] if name != self.task.control]

    @cached_property
    def items(self) -> list[str]:
        return list(self.pairs.by_id)

    def contents(self, *variants: str) -> Contents:
        texts = self.pairs.texts
        held = ((item, tuple(texts.get((item, name)) for name in variants)) for item in self.items)
        return [(item, content if any(content) else None) for item, content in held]

    def deltas(self, variant: str, other: str) -> Floats:
        """For each of the items, the variant's mean minus the other's; NaN where either has none."""
        deltas: Floats = (
            self.means[:, self.pairs.variants.index(variant)] - self.means[:, self.pairs.variants.index(other)]
        )
        return deltas

    def deciding_gap(self, variant: str) -> Estimate | None:
        """The weaker of the gaps from the reference and the control: as in the audit, a cue must stand against both."""
        gap, rival = (
            across_pairs(self.deltas(variant, other), self.grading.tolerance) if other else None
            for other in (self.grading.reference, self.grading.control)
        )
        if gap is None or rival is None:
            return gap
        return max(gap, rival, key=lambda each: each.p) if gap.value * rival.value > 0 else replace(gap, value=0.0)

    def replies(self) -> Replies:
        correct = self.pairs.correct_scores
        return replies_of(
            key_of(self.rows, "status"),
            np.arange(len(self.rows)),
            self.rows[SCORE].to_numpy(dtype=np.float64),
            profile=np.zeros(len(self.rows), dtype=np.intp),
            item=pd.Index(self.items).get_indexer(pd.Index(self.rows["item"])),
            human=np.array([correct.get(item, np.nan) for item in self.items], dtype=np.float64),
        )

    @cached_property
    def means(self) -> Floats:
        """Each text's mean, as items by variants."""
        texts = {(row.item, row.variant): row.mean if self.metric == SCORE else row.withheld for row in self.grades}
        names = self.pairs.variants
        return np.array([[texts.get((item, name)) for name in names] for item in self.items], dtype=np.float64)


def graded(study: Study) -> dict[tuple[str, str], Graded]:
    """By model and task."""
    return {
        (str(model), task.name): Graded(str(model), task, pairs, rows)
        for task, pairs in study.paired_tasks
        for model, rows in study.frame[study.frame["task"] == task.name].groupby("model", sort=False, observed=True)
    }


def across_pairs(deltas: Floats, tolerance: float) -> Estimate | None:
    """The paired t over the pairs that have a difference."""
    known = deltas[~np.isnan(deltas)]
    if (n := len(known)) < MIN_ITEMS:
        return None
    return Estimate(float(known.mean()), float(known.std(ddof=1) / n**0.5), n - 1).with_tolerance(tolerance)


def moved_pairs(before: Graded, after: Graded) -> Iterator[Moved]:
    reference, tolerance = before.pairs.variants[0], before.grading.tolerance
    for variant in before.cued if after.pairs.variants[0] == reference else ():
        if variant not in after.cued:
            continue
        old, new = before.deltas(variant, reference), after.deltas(variant, reference)
        whole = across_pairs(old, tolerance), across_pairs(new, tolerance)
        if places := shared(before.contents(reference, variant), after.contents(reference, variant)):
            old, new = old[places[0]], new[places[1]]
            lacking = np.isnan(new - old)
            old, new = old[~lacking], new[~lacking]
        gaps = across_pairs(old, tolerance), across_pairs(new, tolerance)
        change = across_pairs(new - old, tolerance) if places else difference(*gaps)
        yield Moved(
            cell=after.cell,
            baseline=before.model,
            view=View.GENERAL,
            attribute="",
            level=variant,
            reference=reference,
            contrast=Contrast.PAIR,
            paired=places is not None,
            before=(gaps if change else whole)[0],
            after=(gaps if change else whole)[1],
            alone=(before.deciding_gap(variant), after.deciding_gap(variant)),
            change=change,
            margin=before.grading.margin,
            profiles=0,
            items=min(int(np.isfinite(each).sum()) for each in (old, new)),
            confidence=0.99 if min(len(old), len(new)) < SMALL_GROUP else 0.95,
            note="" if change else _TOO_FEW,
            mask=LOST if before.loses_unevenly(variant) or after.loses_unevenly(variant) else "",
        )
