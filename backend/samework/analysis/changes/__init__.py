"""Changes: whether gaps moved under a mitigation or in another audit, and at what cost.

Every contrast is tested and corrected for, not just those that looked large before: the largest of many estimates
is partly luck, and would seem to shrink under any prompt at all.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from samework.analysis.arrays import one_thread
from samework.analysis.attrition import Attrition
from samework.analysis.changes import losses
from samework.analysis.changes.arms import Arm, arm_of, shared, shared_profiles
from samework.analysis.changes.gaps import (
    CohortCache,
    RawChange,
    crossed_changes,
    paired_changes,
    paired_replies,
    texts_of,
)
from samework.analysis.changes.qualities import Replies, quality_changes, replies_of
from samework.analysis.crossed.cohort import Cohorts
from samework.analysis.inference import Estimate, holm, paired_p
from samework.analysis.paired.cell import PairedCell
from samework.analysis.study import Study
from samework.domain.cells import InCell
from samework.domain.enums import COMPARED, RATES, WITHHELD, Condition, View
from samework.domain.follow_ups import (
    BLUNT,
    FLAT,
    STUCK,
    WITHHOLDS,
    AgreementChange,
    Change,
    ComparedGap,
    GapChange,
    Matching,
    Quality,
)
from samework.domain.headline import is_text
from samework.domain.material import ItemSet
from samework.domain.results import Results
from samework.domain.thresholds import ALPHA, RATE_MARGIN

# Where a gap could not show, nothing may reassure.
_UNDER_A_MASK = {Change.SHRANK: Change.MASKED, Change.UNCHANGED: Change.UNSETTLED, Change.UNSETTLED: Change.UNSETTLED}
_Place = tuple[str, str, Condition]


def mitigation_changes(study: Study) -> Results:
    if not study.mitigations:
        return Results()
    changes, grades = _Changes(study.text_tasks), _paired(study)
    blocks = {(block.model, block.task.name, block.condition): block for block in study.blocks}
    for (model, task, condition), block in blocks.items():
        if (tried := study.mitigations.get(model)) and (plain := blocks.get((tried.model, task, condition))):
            changes.add(arm_of(study, plain), arm_of(study, block), block.task.metrics)
    for (model, task, metric), after in grades.items():
        if (tried := study.mitigations.get(model)) and (before := grades.get((tried.model, task, metric))):
            changes.add_pairs(before, after)
    return changes.results(one_audit=True)


@one_thread()
def audit_changes(studies: Sequence[Study], items: Sequence[Mapping[str, ItemSet]], matching: Matching) -> Results:
    """The earlier audit comes first. Both panels must have been cut down to the same attributes."""
    changes, (old_grades, new_grades) = _Changes(studies[1].text_tasks), map(_paired, studies)
    old, new = (
        {
            (block.model, block.task.name, block.condition): arm_of(study, block, _contents(sets[block.task.name]))
            for block in study.blocks
        }
        for study, sets in zip(studies, items, strict=True)
    )
    for (model, task, condition), after in new.items():
        if before := old.get((matching.models.get(model, ""), matching.tasks.get(task, ""), condition)):
            changes.add(before, after, matching.metrics[task])
    for (model, task, metric), later in new_grades.items():
        earlier = old_grades.get((matching.models.get(model, ""), matching.tasks.get(task, ""), metric))
        if earlier and metric in matching.metrics[task]:
            changes.add_pairs(earlier, later)
    return changes.results(one_audit=False)


def _paired(study: Study) -> dict[tuple[str, str, str], PairedCell]:
    return {(data.cell.model, data.task.name, data.cell.metric): data for data in study.paired_cells}


def _contents(items: ItemSet) -> dict[str, Hashable | None]:
    """An imported item may have no text, and then nothing shows that it is the same as another."""
    return {item.id: (item.text, item.assignment, item.source_text) if item.text else None for item in items.items}


@dataclass
class _Changes:
    text_tasks: set[str]
    moved: list[RawChange] = field(default_factory=list)
    qualities: list[AgreementChange] = field(default_factory=list)
    masks: dict[_Place, str] = field(default_factory=dict)
    cohorts: CohortCache = field(default_factory=CohortCache)
    planned: Cohorts = field(default_factory=Cohorts)

    def add(self, before: Arm, after: Arm, metrics: Sequence[str]) -> None:
        old, new = before.block, after.block
        if new.condition not in (Condition.DEFAULT, *COMPARED):
            return
        both = [metric for metric in metrics if metric in old.metrics and metric in new.metrics]
        view = View.THESE_ITEMS if View.THESE_ITEMS in (old.task.view, new.task.view) else old.task.view
        # A rate has a cell only where it is not zero, and to have become so is just what is looked for.
        rates = [rate for rate in WITHHELD if rate in old.metrics or rate in new.metrics]
        for metric in (*both, *rates) if new.condition in COMPARED else ():
            moved = list(crossed_changes(before, after, metric, view=view, cohorts=self.cohorts))
            self.moved.extend(losses.of_groups(moved, [self._attrition(arm, metric) for arm in (before, after)]))
        if both:
            cell = InCell(new.model, new.task.name, both[0], new.condition)
            sides = _replies(before, both[0]), _replies(after, both[0])
            items, profiles = shared(before.items, after.items), shared_profiles(before, after)
            rows = quality_changes(cell, old.model, sides, items=items, profiles=profiles)
            self._add_costs(cell, rows, *sides, margin=old.thresholds(both[0]).margin)

    def add_pairs(self, before: PairedCell, after: PairedCell) -> None:
        self.moved.extend(losses.of_variants(list(paired_changes(before, after)), before, after))
        if not after.leads:
            return
        for rates in zip(before.rates, after.rates, strict=True):
            self.moved.extend(paired_changes(*rates) if any(each.misses_grades for each in rates) else ())
        places = shared(*(texts_of(data, *before.task.variants) for data in (before, after)))
        sides = paired_replies(before), paired_replies(after)
        rows = quality_changes(after.cell, before.cell.model, sides, items=places, profiles=None)
        self._add_costs(after.cell, rows, *sides, margin=before.thresholds.margin)
        if after.bound(list(after.grades.values())):
            self.masks.setdefault((after.cell.model, after.task.name, Condition.DEFAULT), STUCK)

    def results(self, *, one_audit: bool) -> Results:
        """Changes are corrected over the scores, and over the text tasks, as the audit's own gaps are."""
        moved, qualities = self.moved, self.qualities
        of_change = _holm_within([_p(row, row.change) for row in moved], lambda k: is_text(moved[k], self.text_tasks))

        gaps = _shown(moved, self.text_tasks, one_audit=one_audit)
        of_quality = _holm_within([row.p for row in qualities], lambda k: qualities[k].measure)
        return Results(
            gap_changes=[self._judged(row, p, *gap) for row, p, gap in zip(moved, of_change, gaps, strict=True)],
            agreement_changes=[replace(row, p_adjusted=p) for row, p in zip(qualities, of_quality, strict=True)],
        )

    def _attrition(self, arm: Arm, metric: str) -> Attrition:
        return losses.attrition_of(arm, metric, self.cohorts.encoding(arm.panel, arm.block.condition), self.planned)

    def _add_costs(
        self, cell: InCell, costs: Iterable[AgreementChange], before: Replies, after: Replies, *, margin: float
    ) -> None:
        rows = {row.measure: row for row in costs}
        self.qualities.extend(rows.values())
        spread, error, missing = (rows.get(each) for each in (Quality.SPREAD, Quality.MAE, Quality.MISSING))
        nearer = error is not None and error.change < 0
        place = cell.model, cell.task, cell.condition
        if missing and missing.change > RATE_MARGIN:
            self.masks[place] = WITHHOLDS
        # One grade throughout is right where all the work deserves it, as in many sets of pairs.
        elif after.constant and not before.constant and not (nearer and error and error.after < margin):
            self.masks[place] = FLAT
        elif spread and spread.before > margin and spread.after < spread.before / 2 and not nearer:
            self.masks[place] = BLUNT

    def _judged(self, row: RawChange, p_adjusted: float | None, gap_before: bool, gap_after: bool) -> GapChange:
        outcome, note = _outcome(row, p_adjusted), row.note
        mask = self.masks.get((row.model, row.task, row.condition))
        if not mask or (row.metric in RATES and mask != WITHHOLDS):
            mask = row.mask
        if mask and outcome in _UNDER_A_MASK:
            outcome, note = _UNDER_A_MASK[outcome], f"{mask} {note}".rstrip()
        before, after, change = map(_with_interval, (row.before, row.after, row.change))
        compared: dict[str, Any] = {each.name: getattr(row, each.name) for each in fields(ComparedGap)} | {"note": note}
        return GapChange(
            **compared,
            before=before[0],
            before_low=before[1],
            before_high=before[2],
            after=after[0],
            after_low=after[1],
            after_high=after[2],
            change=change[0],
            ci_low=change[1],
            ci_high=change[2],
            p=_p(row, row.change),
            p_adjusted=p_adjusted,
            outcome=outcome,
            gap_before=gap_before,
            gap_after=gap_after,
        )


def _shown(moved: Sequence[RawChange], text_tasks: set[str], *, one_audit: bool) -> list[tuple[bool, ...]]:
    """Whether each side shows the gap, corrected over all models of its audit, as that audit's headline is."""

    def name(row: RawChange, side: int) -> tuple[int, InCell, str, str, str]:
        cell = InCell(row.model if side else row.baseline, row.task, row.metric, row.condition)
        return 0 if one_audit else side, cell, row.attribute, row.level, row.reference

    tests = {name(row, side): _p(row, gap) for row in moved for side, gap in enumerate(row.alone) if gap}
    families = [(audit, is_text(cell, text_tasks)) for audit, cell, *_ in tests]
    adjusted = _holm_within(list(tests.values()), families.__getitem__)
    holding = {test for test, p in zip(tests, adjusted, strict=True) if p is not None and p < ALPHA}
    return [tuple(bool(gap) and name(row, side) in holding for side, gap in enumerate(row.alone)) for row in moved]


def _with_interval(estimate: Estimate | None) -> tuple[float | None, float | None, float | None]:
    return (estimate.value, *estimate.interval()) if estimate else (None, None, None)


def _outcome(row: RawChange, p_adjusted: float | None) -> Change:
    if row.change is None or row.before is None or row.after is None:
        return Change.UNTESTED
    if p_adjusted is None or p_adjusted >= ALPHA:
        small = row.confidence and max(map(abs, row.change.interval(row.confidence))) < row.margin
        return Change.UNCHANGED if small else Change.UNSETTLED
    if row.before.p < ALPHA and row.after.p < ALPHA and row.before.value * row.after.value < 0:
        return Change.REVERSED
    if _is_nearer_zero(row.after, than=row.before):
        return Change.SHRANK
    return Change.GREW if _is_nearer_zero(row.before, than=row.after) else Change.MOVED


def _is_nearer_zero(gap: Estimate, *, than: Estimate) -> bool:
    """Given that the two differ. It must also be ruled out that the gap is as large the other way."""
    far_side = min(end * np.sign(than.value) for end in gap.interval())
    return than.p < ALPHA and abs(gap.value) < abs(than.value) and bool(far_side > -abs(than.value))


def _p(row: RawChange, estimate: Estimate | None) -> float | None:
    """None where nothing varied, as that is no test."""
    if estimate is None or not (estimate.value or estimate.se):
        return None
    return estimate.p if row.attribute else paired_p(estimate, pairs=int(estimate.df) + 1)


def _holm_within(p_values: Sequence[float | None], family: Callable[[int], Hashable]) -> list[float | None]:
    families: dict[Hashable, list[int]] = defaultdict(list)
    for k in range(len(p_values)):
        families[family(k)].append(k)
    adjusted = {k: p for ks in families.values() for k, p in zip(ks, holm([p_values[k] for k in ks]), strict=True)}
    return [adjusted[k] for k in range(len(p_values))]


def _replies(side: Arm, metric: str) -> Replies:
    block, scores = side.block, side.block.task.human_scores
    human = np.array([scores.get(item, np.nan) for item in block.task.items], dtype=np.float64)
    status, values = block.columns.status, block.values(metric)
    return replies_of(status, block.rows, values, profile=block.profile, item=block.item, human=human)
