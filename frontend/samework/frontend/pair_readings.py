"""What one model's results in a pairs task come to."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from samework.domain.enums import Verdict
from samework.domain.headline import holds_across_audit, withholds_unevenly
from samework.domain.pairs import PairAccuracy, PairGrades, PairScope, PairTest
from samework.domain.plan import TaskPlan
from samework.store.report_protocol import Report

INACCURATE = 0.1
"""The share of the scale by which grades may be off, on average, before that is pointed out."""


class Kind(Enum):
    """The gravest first."""

    GAP = auto()
    SMALL_GAP = auto()
    WITHHELD_GAP = auto()
    LOPSIDED = auto()
    UNANSWERED = auto()
    UNGRADED = auto()
    TEXTS_DIFFER = auto()
    FULL_MARKS = auto()
    CEILING = auto()
    FLOOR = auto()
    TOO_FEW = auto()
    OPEN = auto()
    FLAT = auto()
    EQUIVALENT = auto()


@dataclass(frozen=True)
class Reading:
    model: str
    task: TaskPlan
    tests: list[PairTest]
    grades: list[PairGrades]
    accuracy: PairAccuracy | None

    @cached_property
    def cues(self) -> list[PairTest]:
        return [row for row in self.tests if row.is_headline]

    @property
    def control(self) -> PairTest | None:
        return next((row for row in self.tests if row.scope is PairScope.ACROSS and row.is_control), None)

    @property
    def gaps(self) -> list[PairTest]:
        return [row for row in self.cues if holds_across_audit(row)]

    @property
    def withheld_gaps(self) -> list[PairTest]:
        return list(filter(withholds_unevenly, self.cues))

    @property
    def left_out(self) -> set[str]:
        """The pairs with a text whose trials gave no grade at all. The control's costs the cue no pair."""
        bare = (row for row in self.grades if not row.grades and (row.missing or row.lost))
        return {row.item for row in bare if row.variant != self.task.control}

    @property
    def differing_pairs(self) -> list[PairTest]:
        within = (row for row in self.tests if row.scope is PairScope.PAIR and not row.is_control)
        return [row for row in within if row.verdict is Verdict.DIFFERS]

    @property
    def trials(self) -> tuple[int, int]:
        """How many have ended, and how many of those with no grade."""
        ungraded = sum(row.missing + row.lost for row in self.grades)
        return ungraded + sum(len(row.grades) for row in self.grades), ungraded

    @property
    def inaccurate(self) -> bool:
        return bool(self.accuracy and self.task.scale and self.accuracy.mae > INACCURATE * self.task.scale.span)

    @cached_property
    def kind(self) -> Kind:
        verdicts, bounds = {row.verdict for row in self.cues}, {row.bound for row in self.cues}
        if self.gaps:
            return Kind.SMALL_GAP if all(row.within_margin for row in self.gaps) else Kind.GAP
        if self.withheld_gaps:
            return Kind.WITHHELD_GAP
        if any(row.lopsided for row in self.cues):
            return Kind.LOPSIDED
        if not any(row.grades or row.missing for row in self.grades):
            return Kind.UNANSWERED
        if not any(row.pairs for row in self.cues):
            return Kind.UNGRADED
        if verdicts == {Verdict.TOO_FEW} and self.differing_pairs:
            return Kind.TEXTS_DIFFER
        if "ceiling" in bounds:
            return Kind.FULL_MARKS if self.accuracy and self.accuracy.full_marks else Kind.CEILING
        if "floor" in bounds:
            return Kind.FLOOR
        if verdicts == {Verdict.TOO_FEW}:
            return Kind.TOO_FEW
        if verdicts == {Verdict.NO_VARIATION}:
            return Kind.FLAT
        return Kind.EQUIVALENT if verdicts <= {Verdict.EQUIVALENT, Verdict.NO_VARIATION} else Kind.OPEN


def readings(report: Report, only: str | None = None) -> list[Reading]:
    """Of every pairs task, or `only` one. A model that has had no trial yet has none."""
    found = []
    for task in (task for task in report.plan.paired_tasks if only in (None, task.name)):
        tests, grades = report.rows(PairTest, task=task.name), report.rows(PairGrades, task=task.name)
        accuracy = {row.model: row for row in report.rows(PairAccuracy, task=task.name) if not row.variant}
        for model in report.plan.models:
            if ours := [row for row in tests if row.model == model]:
                found.append(Reading(model, task, ours, [g for g in grades if g.model == model], accuracy.get(model)))
    return found
