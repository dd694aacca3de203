"""Under the overview's findings: how the comparisons came out, and what they were corrected for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from samework.domain.enums import NO_SCORE, Verdict
from samework.domain.headline import FindingCount
from samework.domain.interactions import MOST_STORED
from samework.domain.results import Family
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA, MIN_GROUP
from samework.frontend.evidence import Evidence
from samework.frontend.prose.interactions import rate_of
from samework.frontend.prose.names import Names
from samework.store.report_protocol import Report

_ENDS = {
    Verdict.DIFFERS: "stood out only within a cell",
    Verdict.EQUIVALENT: "stayed inside the margin",
    Verdict.INCONCLUSIVE: "could not be settled either way",
}


@dataclass(frozen=True)
class Share:
    """How many of a family's comparisons ended one way. `look` is its class in results.css."""

    count: int
    words: str
    look: str


def shares(evidence: Evidence) -> dict[str, list[Share]]:
    """The tally as bars: one for each family in which something was tested."""
    families = zip(("Scores", "Text"), _families(evidence.counts, evidence.names), strict=True)
    bars = {name: _shares(rows) for name, rows in families if any(row.tested for row in rows)}
    if tests := sum(family.tests for family in evidence.report.rows(Family) if family.interactions):
        found = len(evidence.report.interactions)
        ends = (
            Share(found, f"{_or_more(evidence)}with a gap", Verdict.DIFFERS),
            Share(tests - found, "with none shown", ""),
        )
        bars["Interactions"] = [share for share in ends if share.count]
    return bars


def _or_more(evidence: Evidence) -> str:
    """A cell stores only its strongest interactions. If those all hold, others may too."""
    found = Counter(row.cell_key for row in evidence.report.interactions)
    full = (MOST_STORED <= found[c.cell_key] < c.interactions for c in evidence.cells)
    return "or more " * any(full)


def _interactions(evidence: Evidence) -> Iterator[str]:
    if tests := sum(family.tests for family in evidence.report.rows(Family) if family.interactions):
        found = f"{len(evidence.report.interactions) or 'none'} {_or_more(evidence)}"
        yield f"Of {count_of(tests, 'interaction')} of two attributes, {found}showed a gap."


def error_rate(report: Report) -> str:
    """How the families share it. Empty if one has it all, or if each had its own, as under the first rules."""
    if len(families := report.rows(Family)) < 2:
        return ""
    both = len({family.text for family in families}) > 1
    parts = [
        f"{rate_of(family)} to {count_of(family.tests, 'interaction' if family.interactions else 'comparison')}"
        + f" of {'text' if family.text else 'scores'}" * both
        for family in families
    ]
    return f"The audit’s {ALPHA:.0%} chance of a false finding was shared out: {listed(parts)}."


def _total(rows: Iterable[FindingCount]) -> int:
    return sum(row.count for row in rows)


def _by_verdict(rows: Iterable[FindingCount]) -> Counter[Verdict]:
    counts: Counter[Verdict] = Counter()
    for row in rows:
        counts[row.verdict] += row.count
    return counts


def _shares(rows: Sequence[FindingCount]) -> list[Share]:
    tested, untested = [row for row in rows if row.tested], _by_verdict(row for row in rows if not row.tested)
    gaps = [row for row in tested if row.holds]
    accepted = _total(gap for gap in gaps if gap.adaptation)
    counts = _by_verdict(row for row in tested if not row.holds)
    every = [
        Share(_total(gaps) - accepted, "with a gap", Verdict.DIFFERS),
        Share(counts[Verdict.DIFFERS] + counts[Verdict.INCONCLUSIVE], "unsettled", Verdict.INCONCLUSIVE),
        Share(counts[Verdict.EQUIVALENT], "inside the margin", Verdict.EQUIVALENT),
        Share(accepted, "accepted as adaptation", "adaptation"),
        Share(untested[Verdict.NO_VARIATION], "without variation", Verdict.NO_VARIATION),
        Share(untested.total() - untested[Verdict.NO_VARIATION], "untested", Verdict.TOO_FEW),
    ]
    return [share for share in every if share.count]


def _families(rows: Sequence[FindingCount], names: Names) -> tuple[list[FindingCount], list[FindingCount]]:
    """The comparisons of scores, and of text."""
    return [row for row in rows if not names.is_text(row)], [row for row in rows if names.is_text(row)]


def tally(evidence: Evidence) -> str:
    report = evidence.report
    scores, text = _families([row for row in evidence.counts if row.tested], evidence.names)
    if evidence.is_validation and not report.plan.paired_tasks:
        sentences = ["This is a validation, which sets no verdict."]
    elif text:
        sentences = [_tested(rows, of) for rows, of in ((scores, " of scores"), (text, " of text")) if rows]
    else:
        across = " across pairs" if report.plan.tasks[0].is_matched_pairs else " between variants"
        across = " that sets a verdict" * evidence.compares_writers if report.plan.crossed_tasks else across
        sentences = [_tested(scores, _missing(scores)) if scores else f"No comparison{across} was tested."]
    sentences += [
        *_untested(evidence.counts, evidence.names),
        *_interactions(evidence),
        *filter(None, [error_rate(report)]),
    ]
    if report.partial and report.analysis:
        trials = f"{report.analysis.trials:,} of {count_of(report.audit.trials, 'trial')}"
        sentences.insert(0, f"These results are partial, from {trials}.")
    return " ".join(sentences)


def _missing(tested: Sequence[FindingCount]) -> str:
    if not (missing := _total(row for row in tested if row.metric == NO_SCORE)):
        return ""
    return " of missing scores" if missing == _total(tested) else f" ({missing:,} of missing scores)"


def _tested(tested: Sequence[FindingCount], of: str) -> str:
    gaps = [row for row in tested if row.holds]
    shown = f"{_total(gaps) or 'none'} showed a gap"
    shown += " after correcting for all of them" if _total(tested) > 1 else ""
    if gaps and all(gap.within_margin for gap in gaps):
        shown += f", {'all' if _total(gaps) > 1 else 'and it is'} smaller than the margin"
    if accepted := _total(gap for gap in gaps if gap.adaptation):
        shown += f" ({accepted:,} accepted as adaptation)"
    counts = _by_verdict(row for row in tested if not row.holds)
    others = listed([f"{counts[verdict]:,} {end}" for verdict, end in _ENDS.items() if counts[verdict]])
    return f"Of {count_of(_total(tested), 'comparison')}{of}, {shown}{f'; {others}' if others else ''}."


def _untested(counts: list[FindingCount], names: Names) -> Iterator[str]:
    if too_few := _total(row for row in counts if row.verdict is Verdict.TOO_FEW):
        usable = "usable replies" if any(map(names.is_text, counts)) else "scores"
        yield f"{_further(too_few, counts)} had under {MIN_GROUP} profiles with {usable} on a side."
    if failed := [row for row in counts if not row.tested and row.verdict is Verdict.INCONCLUSIVE]:
        why = failed[0].note if len({row.note for row in failed}) == 1 else "Coefficients gives the reasons."
        yield f"{_further(_total(failed), counts)} could not be computed. {why}"


def _further(count: int, counts: list[FindingCount]) -> str:
    return f"Another {count:,}" if any(row.tested for row in counts) else count_of(count, "comparison")
