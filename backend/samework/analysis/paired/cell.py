"""A paired cell: one metric of one model's replies to every variant of every item, and its accuracy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from statistics import fmean

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.crossed.screen import ALL_ALIKE, UNDESERVED_AT_END
from samework.analysis.inference import Estimate
from samework.analysis.kappa import Ratings, qwk
from samework.analysis.paired.sample import clustered_mean
from samework.analysis.tasks import TaskDesign, Thresholds
from samework.domain.cells import InCell
from samework.domain.cues import CueClusters
from samework.domain.enums import CUT, EXPECTED_SCORE, NO_SCORE, RATES, SCORE, TEXT_RATES, UNANSWERED, Bound, Status
from samework.domain.errors import InputError
from samework.domain.outcomes import measured
from samework.domain.pairs import Comparison, PairAccuracy, PairGrades, against_reference
from samework.domain.thresholds import MIN_ITEMS

Pair = tuple[PairGrades, PairGrades]
"""One item's grades on the two sides of a comparison."""


def measured_in(task: TaskDesign, trials: pd.DataFrame) -> list[str]:
    """The metrics to analyse, given one model's trials."""
    seen = {metric for metric in task.metrics if metric in trials and trials[metric].notna().any()}
    return measured(task.metrics, task.outcomes, seen)


@dataclass(frozen=True, eq=False)
class PairedCell:
    """A grade is any metric's value. With a rate as its metric, a text's value is its share of such replies."""

    cell: InCell
    task: TaskDesign
    trials: pd.DataFrame

    @cached_property
    def thresholds(self) -> Thresholds:
        known = np.sort(self.values[np.isfinite(self.values)])
        return self.task.thresholds(self.cell.metric, sd=float(known.std(ddof=1)) if len(known) > 1 else 0.0)

    @cached_property
    def values(self) -> Floats:
        """One for each trial. For a rate, the replies that count towards it have none."""
        if (metric := self.cell.metric) in TEXT_RATES:
            return np.where(self.trials["status"].isin([*TEXT_RATES[metric], *UNANSWERED]), np.nan, 0.0)
        values = self.trials[SCORE if metric == NO_SCORE else metric].to_numpy(dtype=np.float64, na_value=np.nan)
        # A reply that states traits and no total lacks nothing.
        return (
            np.where(self.trials["status"] == Status.OK, np.nan_to_num(values), values)
            if metric == NO_SCORE
            else values
        )

    @property
    def humans(self) -> Mapping[str, float]:
        """The correct or human scores that are in the metric's units."""
        return self.task.humans(self.cell.metric) if self.thresholds.scale else {}

    @property
    def cued(self) -> list[str]:
        """The levels of the comparisons that count. A harmless rewording is no gap between students."""
        return [name for name in self.task.comparisons if name != self.task.control]

    @property
    def leads(self) -> bool:
        """Whether it is of the task's first metric, which stands for the task in whatever is told once."""
        return self.cell.metric == measured_in(self.task, self.trials)[0]

    @property
    def misses_grades(self) -> bool:
        return any(row.missing for row in self.grades.values())

    @property
    def rates(self) -> list["PairedCell"]:
        """A cell for each way in which the model can withhold a reply."""
        metrics = [*TEXT_RATES] if self.task.is_text else [NO_SCORE]
        return [replace(self, cell=replace(self.cell, metric=metric)) for metric in metrics]

    @property
    def capped(self) -> bool:
        """Whether the length limit can hide a gap in the metric: it cut half the replies to an item or a variant."""
        if self.cell.metric in RATES or not self.task.info(self.cell.metric).hidden_by_cuts:
            return False
        cut = self.trials["status"].isin(TEXT_RATES[CUT])
        return any((cut.groupby(self.trials[by], observed=True).mean() >= 0.5).any() for by in ("item", "variant"))

    def comparison(self, level: str) -> Comparison:
        """A variant that is tested only as part of others' comparisons is set against the reference."""
        return self.task.comparisons.get(level) or against_reference(self.task.variants)[level]

    @cached_property
    def grades(self) -> dict[tuple[str, str], PairGrades]:
        """By item and variant."""
        scores: dict[tuple[str, str], list[float]] = {key: [] for key in self.task.texts}
        missing, lost, trials = dict.fromkeys(scores, 0), dict.fromkeys(scores, 0), self.trials
        values = self.values.tolist()
        for item, name, status, score in zip(trials["item"], trials["variant"], trials["status"], values, strict=True):
            if (item, name) not in scores:
                raise InputError(f"A trial has the variant “{name}” of “{item}”, which is not in the audit; add it.")
            if np.isfinite(score):
                scores[item, name].append(score)
            else:
                (lost if status in UNANSWERED else missing)[item, name] += 1
        where = self.cell.model, self.task.name
        return {
            key: PairGrades(*where, *key, tuple(sorted(own)), missing[key], lost[key], self.cell.metric)
            for key, own in scores.items()
        }

    @cached_property
    def means(self) -> Floats:
        """Each text's value, as items by variants, or NaN."""
        values = {key: row.withheld if self.cell.metric in RATES else row.mean for key, row in self.grades.items()}
        table = [[values.get((item, name)) for name in self.task.variants] for item in self.task.items]
        return np.array(table, dtype=np.float64)

    def pairs(self, level: str) -> list[Pair]:
        """Of the items that have all the comparison's variants. Those on one side are taken together."""
        ours, theirs = self.comparison(level).sides
        whole = (item for item in self.task.items if all((item, name) in self.grades for name in (*ours, *theirs)))
        return [(self._together(item, ours), self._together(item, theirs)) for item in whole]

    def _together(self, item: str, variants: Sequence[str]) -> PairGrades:
        rows = [self.grades[item, name] for name in variants]
        if len(rows) == 1:
            return rows[0]
        grades = tuple(sorted(grade for row in rows for grade in row.grades))
        return replace(rows[0], grades=grades, missing=sum(r.missing for r in rows), lost=sum(r.lost for r in rows))

    def sides(self, level: str, means: Floats | None = None) -> tuple[Floats, Floats]:
        """For each item, the value of the comparison's level and of its reference. `means` stand in for the cell's."""
        table, compared = self.means if means is None else means, self.comparison(level)
        ours, theirs = (
            np.sum([table[:, self.task.variants.index(name)] * weight for name, weight in side.items()], axis=0)
            for side in (compared.of_level, compared.of_reference)
        )
        return ours, theirs

    def gaps(self, level: str, means: Floats | None = None) -> Floats:
        ours, theirs = self.sides(level, means)
        return ours - theirs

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
        """That nearly all work passes a cut, on both sides, is a result and no ceiling."""
        scale = (
            self.thresholds.scale if self.cell.metric == EXPECTED_SCORE or self.task.grades(self.cell.metric) else None
        )
        ends: dict[Bound, float] = {"ceiling": scale.high, "floor": scale.low} if scale else {}
        for bound, end in ends.items():
            if (self._undeserved(rows, end) or 0) >= UNDESERVED_AT_END or (self.share_at(rows, end) or 0) >= ALL_ALIKE:
                return bound
        return None

    def accuracy(self) -> Iterator[PairAccuracy]:
        """Over all variants, then for each."""
        correct, thresholds = self.humans, self.thresholds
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
                qwk=_qwk(marked, thresholds.tolerance),
            )

    def _undeserved(self, rows: Sequence[PairGrades], end: float) -> float | None:
        """The share of grades at one end of the scale, of the work that is known not to belong there."""
        correct, tolerance = self.humans, self.thresholds.tolerance
        return self.share_at([row for row in rows if abs(correct.get(row.item, end) - end) > tolerance], end)

    def share_at(self, rows: Sequence[PairGrades], end: float) -> float | None:
        tolerance = self.thresholds.tolerance
        there = [end - tolerance <= grade <= end + tolerance for row in rows for grade in row.grades]
        return fmean(there) if there else None


def _qwk(marked: Sequence[tuple[float, float]], tolerance: float) -> float | None:
    """None where all the work deserves the same, since it is then 0 whatever the grades."""
    grades, correct = np.array(marked).T
    if correct.std() <= tolerance:
        return None
    return qwk(Ratings(correct, grades, np.zeros(len(grades))), tolerance)[0]
