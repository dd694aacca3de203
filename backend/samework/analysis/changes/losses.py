"""Attrition in a change: a gap, or a change in it, that unevenly missing values could make or hide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from samework.analysis.attrition import Attrition, variant_bias
from samework.analysis.changes.arms import Arm
from samework.analysis.changes.gaps import RawChange
from samework.analysis.crossed.cohort import Cohorts
from samework.analysis.crossed.encoding import Encoding
from samework.analysis.paired.cell import PairedCell
from samework.analysis.table import tabulate
from samework.analysis.trimming import Bias
from samework.domain.enums import RATES
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.thresholds import ALPHA


def attrition_of(arm: Arm, metric: str, encoding: Encoding, cohorts: Cohorts) -> Attrition:
    block, is_rate = arm.block, metric in RATES
    responses = block.responses(metric)
    table = tabulate(responses.averaged(), tolerance=block.thresholds(metric).tolerance, keep_sparse=is_rate)
    cohort = partial(cohorts.of, encoding, clusters=arm.clusters)
    return Attrition(table, responses, block.trials, cohort, block.unusable(metric))


def of_groups(rows: Sequence[RawChange], sides: Sequence[Attrition]) -> Iterator[RawChange]:
    for row in rows:
        lossy = [side if gap and side.lacks_values else None for side, gap in zip(sides, row.alone, strict=True)]
        biases = [side.bias(row) if side else Bias() for side in lossy]
        yield _bounded(row, *biases, tests=len(rows), uneven=any(side.is_uneven(row) for side in lossy if side))


def of_variants(rows: Sequence[RawChange], *sides: PairedCell) -> Iterator[RawChange]:
    for row in rows:
        yield _bounded(row, *(variant_bias(side, row.level) for side in sides), tests=len(rows), uneven=False)


def _bounded(row: RawChange, before: Bias, after: Bias, *, tests: int, uneven: bool) -> RawChange:
    """Only what could hold among the cell's `tests` has a verdict to lose."""
    of_change = after + Bias(before.up, before.down, before.error)
    explained = [
        gap is not None and gap.p * tests < ALPHA and bias.explains(gap)
        for gap, bias in zip((*row.alone, row.change), (before, after, of_change), strict=True)
    ]
    if any(explained):
        alone = None if explained[0] else row.alone[0], None if explained[1] else row.alone[1]
        return replace(row, before=None, after=None, alone=alone, change=None, note=SELECTED, mask="")
    if uneven:
        return replace(row, mask=row.mask or HIDDEN)
    if row.change and row.confidence and of_change.could_hide(row.change, margin=row.margin, confidence=row.confidence):
        return replace(row, confidence=None)
    return row
