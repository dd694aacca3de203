"""Digests: the little that pages need of an analysis's longest tables, such as its tens of thousands of findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.enums import RATES, Condition, Status, Verdict
from samework.domain.headline import holds_across_audit, is_text
from samework.domain.results import Finding, TrialCount
from samework.domain.thresholds import SMALL_GROUP

MOST_LEADING = 10


@dataclass(frozen=True)
class FindingCount(InCell):
    """How many of a cell's findings in one view ended alike, and the size of the `largest` gap among them.

    `holds` is across the audit, and `small` is for a small group on either side. Only untested ones keep their `note`.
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
        metric = (row.task, row.metric, "" if is_text(row) else row.model)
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
        alike[(*cell, tested, row.verdict, *traits, "" if tested else row.note)].append(abs(row.estimate or 0))
    return [FindingCount(*way, len(sizes), max(sizes)) for way, sizes in alike.items()]


def trial_totals(counts: Iterable[TrialCount]) -> list[TrialCount]:
    """Summed over profiles, so they name none."""
    totals = Counter[tuple[str, str, Condition, Status]]()
    for row in counts:
        totals[row.model, row.task, row.condition, row.status] += row.count
    return [TrialCount(model, task, c, "", status, count) for (model, task, c, status), count in totals.items()]
