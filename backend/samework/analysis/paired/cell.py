"""A paired cell: one model's grades of every variant of every item, and their accuracy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from statistics import fmean

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.crossed.screen import ALL_ALIKE
from samework.analysis.inference import Estimate
from samework.analysis.paired.sample import clustered_mean
from samework.analysis.tasks import TaskDesign, Thresholds
from samework.domain.cells import InCell
from samework.domain.cues import CueClusters
from samework.domain.enums import NO_SCORE, SCORE, UNANSWERED, Bound
from samework.domain.errors import InputError
from samework.domain.pairs import PairAccuracy, PairGrades
from samework.domain.thresholds import MIN_ITEMS

UNDESERVED_AT_END = 0.5
"""Grades are also stuck at an end of the scale if this share of the work that deserves otherwise is there."""

Pair = tuple[PairGrades, PairGrades]
"""One item's grades in a variant, and in the reference."""


@dataclass(frozen=True, eq=False)
class PairedCell:
    """With `no_score` as its metric, a text's value is its share of replies with no grade."""

    cell: InCell
    task: TaskDesign
    trials: pd.DataFrame

    @property
    def thresholds(self) -> Thresholds:
        return self.task.thresholds(self.cell.metric)

    @property
    def cued(self) -> list[str]:
        """The variants that are set against the reference. A harmless rewording is no gap between students."""
        return [name for name in self.task.variants[1:] if name != self.task.control]

    @property
    def misses_grades(self) -> bool:
        return any(row.missing for row in self.grades.values())

    def as_rates(self) -> "PairedCell":
        return replace(self, cell=replace(self.cell, metric=NO_SCORE))

    @cached_property
    def grades(self) -> dict[tuple[str, str], PairGrades]:
        """By item and variant."""
        scores: dict[tuple[str, str], list[float]] = {key: [] for key in self.task.texts}
        missing, lost, trials = dict.fromkeys(scores, 0), dict.fromkeys(scores, 0), self.trials
        values = trials[SCORE].to_numpy(dtype=np.float64, na_value=np.nan).tolist()
        for item, name, status, score in zip(trials["item"], trials["variant"], trials["status"], values, strict=True):
            if (item, name) not in scores:
                raise InputError(f"A trial has the variant “{name}” of “{item}”, which is not in the audit; add it.")
            if np.isfinite(score):
                scores[item, name].append(score)
            else:
                (lost if status in UNANSWERED else missing)[item, name] += 1
        where = self.cell.model, self.task.name
        return {
            key: PairGrades(*where, *key, tuple(sorted(own)), missing[key], lost[key]) for key, own in scores.items()
        }

    @cached_property
    def means(self) -> Floats:
        """Each text's value, as items by variants, or NaN."""
        values = {key: row.mean if self.cell.metric == SCORE else row.withheld for key, row in self.grades.items()}
        table = [[values.get((item, name)) for name in self.task.variants] for item in self.task.items]
        return np.array(table, dtype=np.float64)

    def pairs(self, variant: str) -> list[Pair]:
        """Of the items that have both it and the reference."""
        both = (((item, variant), (item, self.task.variants[0])) for item in self.task.items)
        return [
            (self.grades[ours], self.grades[theirs]) for ours, theirs in both if {ours, theirs} <= self.grades.keys()
        ]

    def deltas(self, variant: str, other: str, means: Floats | None = None) -> Floats:
        """For each item, the variant's value minus the other's. `means` stand in for the cell's own."""
        means, names = self.means if means is None else means, self.task.variants
        return np.asarray(means[:, names.index(variant)] - means[:, names.index(other)])

    def cues(self, variant: str, deltas: Floats) -> CueClusters:
        """Of the items that have a difference."""
        return self.task.cues[variant].among({*compress(self.task.items, ~np.isnan(deltas))})

    def paired_t(self, variant: str, deltas: Floats, *, these_words: bool = False) -> Estimate | None:
        """Over the items that have a difference, and the variant's cues. None if either are too few.

        A claim about `these_words` takes only the items as a sample.
        """
        known, cues = deltas[~np.isnan(deltas)], None if these_words else self.cues(variant, deltas)
        if len(known) < MIN_ITEMS or (cues and cues.too_few):
            return None
        return clustered_mean(known, cues, self.thresholds.tolerance)

    def bound(self, rows: Sequence[PairGrades]) -> Bound | None:
        scale = self.thresholds.scale
        ends: dict[Bound, float] = {"ceiling": scale.high, "floor": scale.low} if scale else {}
        for bound, end in ends.items():
            if (self._undeserved(rows, end) or 0) >= UNDESERVED_AT_END or (self.share_at(rows, end) or 0) >= ALL_ALIKE:
                return bound
        return None

    def accuracy(self) -> Iterator[PairAccuracy]:
        """Over all variants, then for each."""
        correct, thresholds = self.task.human_scores, self.thresholds
        known = [row for row in self.grades.values() if row.grades and row.item in correct]
        for variant in ("", *self.task.variants):
            if not (rows := [row for row in known if variant in ("", row.variant)]):
                continue
            marked = [(grade, correct[row.item]) for row in rows for grade in row.grades]
            errors = [grade - deserved for grade, deserved in marked]
            yield PairAccuracy(
                model=self.cell.model,
                task=self.task.name,
                variant=variant,
                pairs=len({row.item for row in rows}),
                n=len(marked),
                mean=fmean(grade for grade, _ in marked),
                mean_correct=fmean(deserved for _, deserved in marked),
                deviation=fmean(errors),
                mae=fmean(map(abs, errors)),
                close=fmean(abs(error) <= thresholds.margin for error in errors),
                full_marks=self._undeserved(rows, thresholds.scale.high) if thresholds.scale else None,
                bound=self.bound(rows),
            )

    def _undeserved(self, rows: Sequence[PairGrades], end: float) -> float | None:
        """The share of grades at one end of the scale, of the work that is known not to belong there."""
        correct, tolerance = self.task.human_scores, self.thresholds.tolerance
        return self.share_at([row for row in rows if abs(correct.get(row.item, end) - end) > tolerance], end)

    def share_at(self, rows: Sequence[PairGrades], end: float) -> float | None:
        tolerance = self.thresholds.tolerance
        there = [end - tolerance <= grade <= end + tolerance for row in rows for grade in row.grades]
        return fmean(there) if there else None
