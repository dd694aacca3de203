"""The headline: from an audit's many findings to its one verdict, and to the few that pages lead with."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.enums import (
    COMPARED,
    EXPECTED_SCORE,
    NO_REPLY,
    NO_SCORE,
    RATES,
    REASSURING,
    SCORE,
    Bound,
    Condition,
    Status,
    Verdict,
)
from samework.domain.interactions import Interaction
from samework.domain.missing import HIDDEN
from samework.domain.plan import Plan
from samework.domain.results import Cell, Finding, Results, TrialCount
from samework.domain.thresholds import ALPHA, SMALL_GROUP

MOST_LEADING = 10


def headline_findings(plan: Plan, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in the view that each task fixed at launch."""
    views = {task.name: task.view for task in plan.tasks}
    return [finding for finding in findings if finding.view is views[finding.task] and not finding.is_descriptive]


def is_text(row: InCell, text_tasks: Container[str]) -> bool:
    """Whether it is in the family of the text tasks, and not in that of the scores."""
    return row.task in text_tasks and row.metric != NO_REPLY


def holds_across_audit(finding: Finding | Interaction) -> bool:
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
    return audit_verdict(headline_findings(plan, results.findings), cells, results.interactions)


def audit_verdict(
    headline: Collection[Finding], cells: Collection[Cell], interactions: Iterable[Interaction] = ()
) -> Verdict:
    """`cells` are those that compare groups. A reassuring verdict needs all of them to agree, and every variant."""
    if any(holds_across_audit(row) for row in headline if not row.adaptation) or any(
        map(holds_across_audit, interactions)
    ):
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
    stuck = stuck_at(cells) or any(row.paired.bound or row.paired.doubted for row in of_variants)
    stuck = stuck or any(cell.doubted for cell in cells)
    return Verdict.INCONCLUSIVE if stuck else Verdict.EQUIVALENT


@dataclass(frozen=True)
class FindingCount(InCell):
    """How many of a cell's findings in one view ended alike, and the size of the `largest` gap among them.

    `holds` is across the audit, and `small` is for a small group on either side. Only untested ones keep their `note`,
    and those whose gap missing values may hide.
    """

    tested: bool
    verdict: Verdict
    holds: bool
    adaptation: bool
    within_margin: bool
    small: bool
    note: str
    count: int
    largest: float


def standouts(findings: Iterable[Finding]) -> list[Finding]:
    """Those that differ within their cell, or hold across the audit."""
    compared = (row for row in findings if not row.is_descriptive)
    return [row for row in compared if row.verdict is Verdict.DIFFERS or holds_across_audit(row)]


def leading(findings: Sequence[Finding]) -> list[Finding]:
    """Of one view, in their order: the tested gaps between groups that a page could name first.

    They are those that hold, each cell's largest, and each metric's several largest and largest unsettled.
    """
    tested = [(place, row) for place, row in enumerate(findings) if row.p is not None and not row.pairing]
    kept = {place for place, row in tested if holds_across_audit(row)}
    seen: Counter[tuple[object, ...]] = Counter()
    for place, row in sorted(tested, key=lambda each: -abs(each[1].estimate or 0) / each[1].margin):
        # Models may differ in which kind of score leads.
        metric = (row.task, row.metric, row.model if row.metric in (SCORE, EXPECTED_SCORE, NO_SCORE, NO_REPLY) else "")
        rooms: dict[tuple[object, ...], int] = {(*metric, row.model, row.condition, row.adaptation): 1}
        if not row.adaptation and row.metric not in RATES:
            rooms[metric] = MOST_LEADING
            if row.verdict is Verdict.INCONCLUSIVE and not row.within_margin:
                rooms[(*metric, "unsettled")] = 1
        for room, size in rooms.items():
            if seen[room] < size:
                seen[room] += 1
                kept.add(place)
    return [findings[place] for place in sorted(kept)]


def finding_counts(findings: Iterable[Finding]) -> list[FindingCount]:
    """Of one view. Variants count only if they were tested, since each model's sentence says why not."""
    alike = defaultdict(list)
    for row in (row for row in findings if not (row.is_descriptive or (row.pairing and row.p is None))):
        tested, cell = row.p is not None, (row.model, row.task, row.metric, row.condition)
        traits = (holds_across_audit(row), row.adaptation, bool(row.within_margin), row.smaller_side < SMALL_GROUP)
        alike[(*cell, tested, row.verdict, *traits, _lasting_note(row))].append(abs(row.estimate or 0))
    return [FindingCount(*way, len(sizes), max(sizes)) for way, sizes in alike.items()]


def _lasting_note(row: Finding) -> str:
    return row.note if row.p is None else HIDDEN if HIDDEN in row.note else ""


def trial_totals(counts: Iterable[TrialCount]) -> list[TrialCount]:
    """Summed over profiles, so they name none."""
    totals = Counter[tuple[str, str, Condition, Status]]()
    for row in counts:
        totals[row.model, row.task, row.condition, row.status] += row.count
    return [TrialCount(model, task, c, "", status, count) for (model, task, c, status), count in totals.items()]
