"""From an audit's many findings to its one verdict."""

from collections.abc import Collection, Iterable

from samework.domain.plan import Plan
from samework.domain.results import Cell, Finding
from samework.domain.words import ALPHA, NO_REPLY, RATES, Verdict


def headline_findings(plan: Plan, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in the view that each task fixed at launch."""
    views = {task.name: task.view for task in plan.tasks}
    return [finding for finding in findings if finding.view is views[finding.task]]


def holds_across_audit(finding: Finding) -> bool:
    """Whether a gap survives the correction for every comparison in the audit, not just those of its cell."""
    return finding.p_audit is not None and finding.p_audit < ALPHA


def leaves_doubt(cell: Cell) -> bool:
    """Whether the cell stands in the way of a reassuring verdict.

    Withheld scores are the model's doing, so a gap in them must be ruled out like any other. Lost calls are not,
    and count only where they clearly fell on one group.
    """
    if cell.metric == NO_REPLY:
        return cell.verdict is Verdict.DIFFERS
    return cell.verdict not in (Verdict.EQUIVALENT, Verdict.NO_VARIATION)


def audit_verdict(headline: Iterable[Finding], cells: Collection[Cell]) -> Verdict:
    """`cells` are those that compare groups. A reassuring verdict needs every one of them to agree."""
    if any(map(holds_across_audit, headline)):
        return Verdict.DIFFERS
    verdicts = {cell.verdict for cell in cells if cell.metric not in RATES}
    if verdicts <= {Verdict.TOO_FEW} and all(cell.verdict is not Verdict.DIFFERS for cell in cells):
        return Verdict.TOO_FEW
    if any(map(leaves_doubt, cells)):
        return Verdict.INCONCLUSIVE
    return Verdict.NO_VARIATION if verdicts == {Verdict.NO_VARIATION} else Verdict.EQUIVALENT
