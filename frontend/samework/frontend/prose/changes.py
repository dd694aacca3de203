"""Changes in gaps, in sentences: what a mitigation or another audit did to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from samework.domain.enums import COMPARED, SCORE, Condition, Verdict
from samework.domain.follow_ups import MASKS, AgreementChange, Change, GapChange, Quality
from samework.domain.text import count_of, listed
from samework.frontend.prose.names import CONTEXTS, Names, Term, capital, short_names
from samework.frontend.prose.numbers import decimals, is_significant, number, percent, signed
from samework.store.comparison import ComparisonReport
from samework.store.report_protocol import Report

OUTCOMES = {
    Change.SHRANK: Term("Shrank", "The change is too large to be chance, and leaves the gap nearer to zero."),
    Change.MASKED: Term("No fix", "Smaller, but flatter scores, or replies withheld, cut or lost, could hide it."),
    Change.GREW: Term("Grew", "The change is too large to be chance, and leaves the gap further from zero."),
    Change.REVERSED: Term("Reversed", "There is a gap both times, and it now favours the other group."),
    Change.MOVED: Term("Moved", "It changed, but it is not shown whether it is nearer to zero or further."),
    Change.UNCHANGED: Term("Unchanged", "Any change is inside the margin. A gap that was there still is."),
    Change.UNSETTLED: Term("Unsettled", "A change is neither shown nor ruled out, even if the gap is no longer shown."),
    Change.UNTESTED: Term("Untested", "Too few have values both times, or those are missing unevenly."),
}
QUALITIES = {
    Quality.MAE: Term("Mean error", "How far a score is from the item’s own, in either direction (MAE)."),
    Quality.QWK: Term("QWK", "Quadratic weighted kappa: 1 is full agreement and 0 is chance."),
    Quality.DEVIATION: Term("Deviation", "The model’s score minus the item’s own: above zero it is the more generous."),
    Quality.SPREAD: Term("Spread", "The SD of the items’ mean scores: at zero the model tells no work apart."),
    Quality.MISSING: Term("Unusable replies", "The share that are refused, cut short or unreadable."),
}
CHANGED = (Change.SHRANK, Change.MASKED, Change.GREW, Change.REVERSED, Change.MOVED)
_VERBS = {
    Change.SHRANK: "shrank",
    Change.MASKED: "became smaller without being fixed",
    Change.GREW: "grew",
    Change.REVERSED: "reversed",
    Change.MOVED: "moved",
    Change.UNCHANGED: "stayed the same within the margin",
    Change.UNSETTLED: "may or may not have changed",
    Change.UNTESTED: "could not be tested again",
}


@dataclass(frozen=True)
class ChangeStatement:
    """`model` is the one that came after: a mitigation's own name among the audit's models, or the later audit's."""

    lead: str
    text: str
    model: str

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


def mitigation_statements(report: Report, names: Names) -> list[ChangeStatement]:
    leads = {model: f"{names.models[m.model]} with “{m.name}”" for model, m in report.plan.mitigations.items()}
    return _statements(report, leads, names, "without this prompt")


def comparison_statements(comparison: ComparisonReport) -> list[ChangeStatement]:
    models = comparison.matching.models
    short = short_names(list(dict.fromkeys([*models, *models.values()])))
    leads = {new: short[new] if new == old else f"{short[old]} → {short[new]}" for new, old in models.items()}
    return _statements(comparison, leads, Names(comparison.after), "before")


def _statements(
    source: Report | ComparisonReport, leads: Mapping[str, str], names: Names, before: str
) -> list[ChangeStatement]:
    """`leads` are by the later model, and `before` is what the earlier side is called."""
    statements = []
    for model, lead in leads.items():
        rows = gap_changes(source, model)
        differed = not _differing(source)[0].isdisjoint((row.baseline, row.task, row.condition) for row in rows)
        sentences = _gap_changes(rows, names, before, differed=differed)
        sentences += _costs(source.rows(AgreementChange, model=model), names)
        statements.append(ChangeStatement(lead, " ".join(sentences), model))
    return statements


def gap_changes(source: Report | ComparisonReport, model: str) -> list[GapChange]:
    """Changes have a correction of their own. A side is said to have a gap only if its verdict says so too."""
    before, after = _differing(source)
    return [
        replace(
            row,
            gap_before=row.gap_before and (row.adaptation or (row.baseline, row.task, row.condition) in before),
            gap_after=row.gap_after and (row.adaptation or (row.model, row.task, row.condition) in after),
        )
        for row in source.rows(GapChange, model=model)
    ]


def _differing(source: Report | ComparisonReport) -> list[set[tuple[str, str, Condition]]]:
    """Each side's models, tasks and conditions whose verdict is `differs`. Tasks go by the later side's names."""
    if isinstance(source, ComparisonReport):
        sides = [(source.before, {old: new for new, old in source.matching.tasks.items()}), (source.after, {})]
        judged = [(report.verdicts, tasks) for report, tasks in sides]
    else:
        judged = [(source.verdicts, {})] * 2
    return [
        {(row.model, tasks.get(row.task, row.task), row.condition) for row in rows if row.verdict is Verdict.DIFFERS}
        for rows, tasks in judged
    ]


def comparison_lines(comparison: ComparisonReport) -> list[str]:
    stale = ["An audit’s failed calls have been made again since; compare them anew."] * comparison.asked.stale
    return [*map(str, comparison_statements(comparison)), pairing(comparison), *stale]


def pairing(comparison: ComparisonReport) -> str:
    rows = [row for model in comparison.matching.models for row in comparison.rows(GapChange, model=model)]
    apart = dict.fromkeys(f"“{row.task}”{in_context(row.condition)}" for row in rows if not row.paired)
    paired = "paired: it is over the profiles and items that have the same content in both audits"
    independent = (
        "independent, as the audits share too few profiles or items with the same content. That is less precise than "
        "a paired test"
    )
    if not apart:
        return f"The test of each change is {paired}."
    if not any(row.paired for row in rows):
        return f"The test of each change takes the two audits as {independent}."
    return f"For {listed(list(apart))}, the test takes the audits as {independent}. Elsewhere it is {paired}."


def in_context(condition: Condition) -> str:
    return f" with {CONTEXTS[condition]}" if condition in CONTEXTS else ""


def by_interest(rows: Iterable[GapChange], names: Names) -> list[GapChange]:
    """Those that are gaps or changed come first, scores before text, and then the largest in margins."""

    def rank(row: GapChange) -> tuple[bool, bool, float]:
        notable = row.gap_before or row.gap_after or row.outcome in CHANGED
        return not notable, names.is_text(row), -max(abs(row.before or 0), abs(row.after or 0)) / row.margin

    return sorted(rows, key=rank)


def _gap_changes(rows: Sequence[GapChange], names: Names, before: str, *, differed: bool) -> list[str]:
    rows = by_interest((row for row in rows if not row.adaptation), names)
    gaps = [row for row in rows if row.gap_before]
    others = [row for row in rows if not row.gap_before and (row.outcome in CHANGED or row.gap_after)]
    tested = [row for row in rows if row.outcome is not Change.UNTESTED]
    if len(gaps) == 1:
        parts = [f"The one gap shown {before} {_VERBS[gaps[0].outcome]}. It is {_one_change(gaps[0], names)}"]
    elif gaps:
        largest = _one_change(gaps[0], names)
        parts = [f"Of the {len(gaps):,} gaps shown {before}, {_tally(gaps)}. The largest is {largest}"]
    elif not tested:
        parts = ["No gap could be tested both times."]
    elif differed:
        parts = [f"The verdict {before} rests on none of the gaps that are compared here."]
    else:
        parts = [f"No gap was shown {before}, so there was none to shrink."]
    if changed := [row for row in others if row.outcome in CHANGED]:
        which = "namely" if len(changed) == 1 else "above all"
        among = f"Of the {'other ' * bool(gaps)}comparisons"
        parts.append(f"{among}, {_tally(changed)}, {which} {_one_change(changed[0], names)}")
    elif others:
        parts.append(f"A gap is now shown, though no change is, in {_one_change(others[0], names)}")
    elif tested and not gaps:
        parts.append(f"Of {count_of(len(tested), 'comparison')}, {_tally(tested)}.")
    if masked := next(((mask, row) for row in rows for mask in MASKS if row.note.startswith(mask)), None):
        mask, where = masked[0], _where(masked[1], names)
        parts.append(f"{capital(where.strip())}, {mask[0].lower()}{mask[1:]}" if where else mask)
    return parts


def _tally(rows: Sequence[GapChange]) -> str:
    counts = Counter(row.outcome for row in rows)
    return listed([f"{counts[outcome]:,} {_VERBS[outcome]}" for outcome in Change if counts[outcome]])


def _one_change(row: GapChange, names: Names) -> str:
    what = names.contrast(row)
    what = f"{names.attributes[row.attribute].lower()} ({what})" if row.attribute else what
    what += "" if row.metric == SCORE else f" in {names.metric(row.metric)}"
    what += _where(row, names)
    if row.before is None or row.after is None or row.change is None:
        return f"{what}."
    factor, units = (100, "percentage points") if names.metrics[row.metric].is_share else (1, names.unit(row.metric))
    values = [factor * (value or 0) for value in (row.before, row.after, row.change, row.ci_low, row.ci_high)]
    before, after, change, low, high = (signed(value, decimals(*values)) for value in values)
    bounds = f" ({low} to {high})" if low != high else ""
    return f"{what}: from {before} to {after} {units}, a change of {change}{bounds}.{_what_is_left(row)}"


def _what_is_left(row: GapChange) -> str:
    """A gap that shrank and is no longer shown may still be a large one."""
    if row.outcome is not Change.SHRANK:
        return ""
    if row.gap_after:
        return " A gap remains."
    is_inside = all(end is not None and abs(end) < row.margin for end in (row.after_low, row.after_high))
    return "" if is_inside else " A remaining gap as large as the margin is not ruled out."


def _costs(rows: Sequence[AgreementChange], names: Names) -> Iterator[str]:
    """The worst that happened to the mean error, whether or not it is shown, and any shown rise in unusable replies."""
    shown = [row for row in rows if is_significant(row.p_adjusted)]

    def harm(row: AgreementChange) -> tuple[bool, float]:
        scale = names.report.plan.task(row.task).scale
        return row in shown and row.change > 0, row.change / (scale.span if scale else 1)

    errors = [row for row in rows if row.measure is Quality.MAE]
    errors = [row for row in errors if row.condition in COMPARED or row in shown] or errors
    if worst := max(errors, key=harm, default=None):
        places = decimals(worst.before, worst.after)
        ends = f"from {number(worst.before, places)} to {number(worst.after, places)} points"
        if not worst.change:
            moved = f"stayed at {number(worst.after, places)} points"
        elif worst in shown:
            moved = f"{'rose' if worst.change > 0 else 'fell'} {ends}"
        else:
            moved = f"went {ends}, which may be chance"
        improved = len(errors) > 1 and worst.change < 0
        yield f"The mean error{_where(worst, names)} {moved}.{' It did no worse elsewhere.' * improved}"
    missing = [row for row in shown if row.measure is Quality.MISSING and row.change > 0]
    if worst := max(missing, key=lambda row: row.change, default=None):
        ends = f"from {percent(worst.before)} to {percent(worst.after)}"
        yield f"Unusable replies{in_context(worst.condition)} rose {ends}."


def _where(row: GapChange | AgreementChange, names: Names) -> str:
    return in_context(row.condition) + (f" in “{row.task}”" if len(names.report.plan.tasks) > 1 else "")
