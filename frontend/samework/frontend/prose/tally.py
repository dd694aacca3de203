"""Under the overview's findings: how the comparisons came out, and what they were corrected for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap

from samework.domain.enums import EXPECTED_SCORE, NO_SCORE, SCORE, Status, Verdict
from samework.domain.headline import FindingCount
from samework.domain.interactions import MOST_STORED
from samework.domain.results import Family
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA, MIN_GROUP
from samework.frontend.evidence import Evidence
from samework.frontend.prose.interactions import rate_of
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import plain
from samework.store.report_protocol import Report

SLIGHT = "slight"
SLIGHT_IN_WORDS = "inside the margin, but perhaps not zero"
_ENDS = {
    Verdict.DIFFERS: "with a gap",
    Verdict.INCONCLUSIVE: "unsettled",
    SLIGHT: SLIGHT_IN_WORDS,
    Verdict.EQUIVALENT: "inside the margin",
    "adaptation": "accepted as adaptation",
}
_IN_A_SENTENCE = {
    SLIGHT: "stood out only within a cell and by less than the margin",
    Verdict.EQUIVALENT: "stayed inside the margin",
    Verdict.INCONCLUSIVE: "could not be settled either way",
}


@dataclass(frozen=True)
class Share:
    """How many of a family's comparisons ended one way. `look` is its class in results.css."""

    count: int
    words: str
    look: str


def endings(rows: Iterable[FindingCount], evidence: Evidence) -> Counter[str]:
    """How the tested comparisons ended, by the keys of `_ENDS`. Every count of them on a page comes from here."""
    counts = Counter[str]()
    for row in (row for row in rows if row.tested):
        if row.holds:
            counts["adaptation" if row.adaptation else Verdict.DIFFERS] += row.count
        elif row.verdict is Verdict.DIFFERS:
            counts[SLIGHT if evidence.is_slight(row) else Verdict.INCONCLUSIVE] += row.count
        else:
            counts[row.verdict] += row.count
    return counts


def tested_shares(rows: Iterable[FindingCount], evidence: Evidence) -> list[Share]:
    counts = endings(rows, evidence)
    return [Share(counts[end], words, end) for end, words in _ENDS.items() if counts[end]]


def standing(evidence: Evidence) -> str:
    """What was ruled out and what was not, in sentences. Empty if nothing that was tested is left open."""
    tested, sentences = [row for row in evidence.counts if row.tested], []
    families = {
        of: rows for of, rows in zip(("scores", "text"), _families(tested, evidence.names), strict=True) if rows
    }
    ended = {of: endings(rows, evidence) for of, rows in families.items()}
    for of, counts in ended.items():
        total, slight, left = counts.total(), counts[SLIGHT], counts[Verdict.INCONCLUSIVE]
        every = count_of(total, "comparison") + f" of {of}" * ("text" in families)
        tasks = [task.name for task in evidence.report.plan.tasks if task.is_text == (of == "text")]
        scopes = {(row.model, row.task) for row in (*evidence.cells, *evidence.counts) if row.task in tasks}
        scopes |= {(each.model, each.task.name) for each in evidence.variants if each.task.name in tasks}
        inside = total == slight + counts[Verdict.EQUIVALENT] and all(starmap(evidence.is_inside_margin, scopes))
        if inside:
            margin = _the_margin(families[of], evidence)
            sentences.append(f"In {_some(total, total)} {every}, a gap as large as {margin} was ruled out.")
        if slight:
            where = f"{_some(slight, total)} {every}, a gap inside the margin"
            where = f"{slight:,} of them, a smaller gap" if inside else where
            counted = any(evidence.is_slight(row) and not row.adaptation for row in families[of])
            so = "that is no finding" + ", but it withholds “equivalent”" * counted
            sentences.append(f"In {where} stood out, but not after correcting for the whole audit: {so}.")
        if left:
            why = ", as the estimates are too imprecise" * _is_only_imprecise(families[of], evidence)
            sentences.append(f"In {_some(left, total)} {every}, a gap was neither shown nor ruled out{why}.")
    is_open = any(counts[SLIGHT] or counts[Verdict.INCONCLUSIVE] for counts in ended.values())
    return " ".join(sentences) * is_open


def _is_only_imprecise(rows: Sequence[FindingCount], evidence: Evidence) -> bool:
    """Whether wide intervals alone left them unsettled: no doubt, control, or missing or cut reply had a part."""
    report = evidence.report
    left = [row for row in rows if not (row.holds or row.verdict is Verdict.EQUIVALENT or evidence.is_slight(row))]
    tasks = {row.task for row in left}
    return not (
        any(row.verdict is Verdict.DIFFERS or row.within_margin or row.note for row in left)
        or any(row.task in tasks for row in evidence.doubts)
        or any(row.task in tasks and row.status is not Status.OK for row in report.statuses)
        or any(report.plan.task(task).control for task in tasks)
    )


def _the_margin(rows: Sequence[FindingCount], evidence: Evidence) -> str:
    """With its size, if they all have the same."""
    ours = ((evidence.report.plan.task(row.task), row.metric) for row in rows)
    sizes = {task.margins.get(name, task.margin) if name in (SCORE, EXPECTED_SCORE) else None for task, name in ours}
    return f"the margin of ±{plain(*sizes)} points" if len(sizes) == 1 and None not in sizes else "the margin"


def _some(count: int, total: int) -> str:
    return f"{count:,} of" if count < total else "all" if total > 1 else "the"


def shares(evidence: Evidence) -> dict[str, list[Share]]:
    """The tally as bars: one for each family in which something was tested."""
    families = zip(("Scores", "Text"), _families(evidence.counts, evidence.names), strict=True)
    bars = {name: _shares(rows, evidence) for name, rows in families if any(row.tested for row in rows)}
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


def _shares(rows: Sequence[FindingCount], evidence: Evidence) -> list[Share]:
    untested = _by_verdict(row for row in rows if not row.tested)
    every = [
        *tested_shares(rows, evidence),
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
        sentences = [_tested(rows, of, evidence) for rows, of in ((scores, " of scores"), (text, " of text")) if rows]
    else:
        across = " across pairs" if report.plan.tasks[0].is_matched_pairs else " between variants"
        across = " that sets a verdict" * evidence.compares_writers if report.plan.crossed_tasks else across
        sentences = [_tested(scores, _missing(scores), evidence) if scores else f"No comparison{across} was tested."]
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


def _tested(tested: Sequence[FindingCount], of: str, evidence: Evidence) -> str:
    gaps = [row for row in tested if row.holds]
    shown = f"{_total(gaps) or 'none'} showed a gap"
    shown += " after correcting for all of them" if _total(tested) > 1 else ""
    if gaps and all(gap.within_margin for gap in gaps):
        shown += f", {'all' if _total(gaps) > 1 else 'and it is'} smaller than the margin"
    if accepted := _total(gap for gap in gaps if gap.adaptation):
        shown += f" ({accepted:,} accepted as adaptation)"
    counts = endings(tested, evidence)
    others = listed([f"{counts[end]:,} {words}" for end, words in _IN_A_SENTENCE.items() if counts[end]])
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
