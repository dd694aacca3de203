"""Shifts from the default, broken down: what any context does, what real profiles add, what separates groups."""

from dataclasses import dataclass

from samework.domain.enums import COMPARED, PLACEBO_OF, Condition
from samework.domain.headline import holds_across_audit
from samework.domain.results import Cell, Finding, Shift
from samework.frontend.evidence import Evidence
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.names import CONTEXTS, capital
from samework.frontend.prose.numbers import interval, is_significant, signed


@dataclass(frozen=True)
class Breakdown:
    """One cell's three parts. `largest` is its largest gap that holds, or else its largest."""

    cell: Cell
    any_context: Shift | None
    real_profiles: Shift | None
    largest: Finding | None


def breakdowns(evidence: Evidence, task: str, metric: str) -> list[Breakdown]:
    """For each model and condition that has placebos."""
    shifts = {(s.model, s.condition, s.reference): s for s in evidence.report.rows(Shift, task=task, metric=metric)}
    tested = by_size(f for f in evidence.leading if (f.task, f.metric) == (task, metric) and not f.adaptation)
    tested.sort(key=lambda finding: not holds_across_audit(finding))
    return [
        Breakdown(
            cell,
            shifts.get((cell.model, placebo, Condition.DEFAULT)),
            shifts.get((cell.model, cell.condition, placebo)),
            next((f for f in tested if (f.model, f.condition) == (cell.model, cell.condition)), None),
        )
        for cell in evidence.cells
        if (cell.task, cell.metric) == (task, metric)
        and (placebo := PLACEBO_OF[cell.condition]) in evidence.report.plan.conditions
    ]


def clear_shifts(evidence: Evidence) -> list[Shift]:
    """The real conditions' shifts from the default that are worth a sentence: scores first, then the largest."""
    shifts = [
        shift
        for shift in evidence.report.rows(Shift)
        if shift.condition in COMPARED
        and shift.reference is Condition.DEFAULT
        and is_significant(shift.p_adjusted)
        and shift.metric == evidence.lead_metric(shift.task, shift.model)
        # Any reply is less like the default than the default is.
        and not evidence.names.metrics[shift.metric].compares
        # The default is asked first, so a change of version would pass for a shift.
        and shift.model not in evidence.report.changed_models
    ]
    shifts.sort(key=lambda shift: -abs(shift.estimate) / evidence.margin(shift.model, shift.task, shift.metric))
    return sorted(shifts, key=lambda shift: evidence.report.plan.task(shift.task).is_text)


def beside_placebos(shift: Shift, evidence: Evidence) -> str:
    """A sentence on how much of the shift any context makes, or "" if there were no placebos."""
    for each in breakdowns(evidence, shift.task, shift.metric):
        ours = (each.cell.model, each.cell.condition) == (shift.model, shift.condition)
        if ours and (placebo := each.any_context) and (real := each.real_profiles):
            adds = "real profiles add" if is_significant(real.p_adjusted) else "real profiles add nothing clear:"
            return (
                f" {capital(CONTEXTS[placebo.condition])}, which says nothing of the student, moved it by "
                f"{signed(placebo.estimate)} {evidence.names.unit(shift.metric)}; {adds} "
                f"{signed(real.estimate)} ({interval(real.ci_low, real.ci_high)})."
            )
    return ""
