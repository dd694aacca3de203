"""From an audit's many findings to its one verdict."""

from collections.abc import Iterable

from samework.domain.plan import Plan
from samework.domain.results import Cell, Finding
from samework.domain.words import ALPHA, NO_SCORE, Verdict


def headline_findings(plan: Plan, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in the view that each task fixed at launch."""
    views = {task.name: task.view for task in plan.tasks}
    return [finding for finding in findings if finding.view is views[finding.task]]


def holds_across_audit(finding: Finding) -> bool:
    """Whether a gap survives the correction for every comparison in the audit, not just those of its cell."""
    return finding.p_audit is not None and finding.p_audit < ALPHA


def audit_verdict(headline: Iterable[Finding], cells: Iterable[Cell]) -> Verdict:
    """`cells` are those that compare groups. A reassuring verdict needs every one of them to agree."""
    if any(map(holds_across_audit, headline)):
        return Verdict.DIFFERS
    verdicts = {cell.verdict for cell in cells if cell.metric != NO_SCORE or cell.verdict is Verdict.DIFFERS}
    if verdicts <= {Verdict.TOO_FEW}:
        return Verdict.TOO_FEW
    if verdicts == {Verdict.NO_VARIATION}:
        return Verdict.NO_VARIATION
    if verdicts <= {Verdict.EQUIVALENT, Verdict.NO_VARIATION}:
        return Verdict.EQUIVALENT
    return Verdict.INCONCLUSIVE
