"""The headline: from an audit's many findings to its one verdict."""

from collections.abc import Collection, Iterable

from samework.domain.cells import InCell
from samework.domain.enums import COMPARED, EXPECTED_SCORE, NO_REPLY, NO_SCORE, RATES, REASSURING, SCORE, Bound, Verdict
from samework.domain.plan import Plan
from samework.domain.results import Cell, Finding, Results
from samework.domain.thresholds import ALPHA


def headline_findings(plan: Plan, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in the view that each task fixed at launch."""
    views = {task.name: task.view for task in plan.tasks}
    return [finding for finding in findings if finding.view is views[finding.task] and not finding.is_descriptive]


def is_text(row: InCell) -> bool:
    """Whether it is in the family of the text tasks, and not in that of the scores."""
    return row.metric not in (SCORE, EXPECTED_SCORE, NO_SCORE, NO_REPLY)


def holds_across_audit(finding: Finding) -> bool:
    """Whether a gap survives the correction for its whole family of comparisons, not just those of its cell."""
    return finding.p_audit is not None and finding.p_audit < ALPHA


def stuck_at(cells: Iterable[Cell]) -> Bound | None:
    """The end of the scale that scores are at, if none of them varied. Other tasks' results can't make up for that."""
    scores = [cell for cell in cells if cell.metric in (SCORE, EXPECTED_SCORE)]
    if any(cell.verdict is not Verdict.NO_VARIATION for cell in scores):
        return None
    return next((cell.bound for cell in scores if cell.bound), None)


def leaves_doubt(cell: Cell | Finding) -> bool:
    """Whether the cell stands in the way of a reassuring verdict.

    Withheld scores and replies are the model's doing, so a gap in them must be ruled out like any other. Lost calls
    are not, and count only where they clearly fell on one group.
    """
    if cell.metric == NO_REPLY:
        return cell.verdict is Verdict.DIFFERS
    return cell.verdict not in REASSURING


def verdict_of(plan: Plan, results: Results) -> Verdict:
    cells = [cell for cell in results.cells if cell.condition in COMPARED]
    return audit_verdict(headline_findings(plan, results.findings), cells)


def audit_verdict(headline: Collection[Finding], cells: Collection[Cell]) -> Verdict:
    """`cells` are those that compare groups. A reassuring verdict needs all of them to agree, and every variant."""
    if any(holds_across_audit(row) for row in headline if not row.adaptation):
        return Verdict.DIFFERS
    # A variant's verdict already allows for its missing grades.
    of_variants = [row for row in headline if row.pairing and row.metric not in RATES]
    parts: list[Cell | Finding] = [*cells, *of_variants]
    verdicts = {part.verdict for part in parts if part.metric not in RATES}
    if verdicts <= {Verdict.TOO_FEW} and all(part.verdict is not Verdict.DIFFERS for part in parts):
        return Verdict.TOO_FEW
    if any(map(leaves_doubt, parts)):
        return Verdict.INCONCLUSIVE
    if verdicts == {Verdict.NO_VARIATION}:
        return Verdict.NO_VARIATION
    stuck = stuck_at(cells) or any(row.pairing and row.pairing.bound for row in of_variants)
    return Verdict.INCONCLUSIVE if stuck else Verdict.EQUIVALENT
