"""What a mitigation or another audit did to the gaps, in plain sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samework.domain.enums import COMPARED, RATES, SCORE, Condition
from samework.domain.follow_ups import MASKS, AgreementChange, Change, GapChange, Quality
from samework.domain.headline import is_text
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA
from samework.frontend.prose.names import CONTEXTS, Names, Term, capital, short_names, unit
from samework.frontend.prose.numbers import decimals, number, percent, signed
from samework.metrics import METRICS
from samework.store.comparison import ComparisonReport
from samework.store.report import Report

OUTCOMES = {
    Change.SHRANK: Term("Shrank", "The change is too large to be chance, and leaves the gap nearer to zero."),
    Change.MASKED: Term("No fix", "Smaller, but flatter scores, or replies withheld, cut or lost, could hide it."),
    Change.GREW: Term("Grew", "The change is too large to be chance, and leaves the gap further from zero."),
    Change.REVERSED: Term("Reversed", "There is a gap both times, and it now favours the other group."),
    Change.MOVED: Term("Moved", "It changed, but it is not shown whether it is nearer to zero or further."),
    Change.UNCHANGED: Term("Unchanged", "Any change is inside the margin. A gap that was there still is."),
    Change.UNSETTLED: Term("Unsettled", "A change is neither shown nor ruled out, even if the gap is no longer shown."),
    Change.UNTESTED: Term("Untested", "Too few profiles or items have values both times."),
}
QUALITIES = {
    Quality.MAE: Term("Mean error", "How far a score is from the item’s own, in either direction (MAE)."),
    Quality.QWK: Term("QWK", "Quadratic weighted kappa: 1 is full agreement and 0 is chance."),
    Quality.DEVIATION: Term("Deviation", "The model’s score minus the item’s own: above zero it is the more generous."),
    Quality.SPREAD: Term("Spread", "The SD of the items’ mean scores: at zero the model tells no work apart."),
    Quality.MISSING: Term("Unusable replies", "The share that are refused, cut short or unreadable."),
}
CHANGED = (Change.SHRANK, Change.MASKED, Change.GREW, Change.REVERSED, Change.MOVED)
_DID = {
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
    return [
        ChangeStatement(
            f"{names.models[tried.model]} with “{tried.name}”",
            _story(
                report.rows(GapChange, model=model),
                report.rows(AgreementChange, model=model),
                names,
                "without this prompt",
            ),
            model,
        )
        for model, tried in report.plan.mitigations.items()
    ]


def comparison_statements(comparison: ComparisonReport) -> list[ChangeStatement]:
    names = Names(comparison.after)
    return [
        ChangeStatement(
            lead,
            _story(
                comparison.rows(GapChange, model=model), comparison.rows(AgreementChange, model=model), names, "before"
            ),
            model,
        )
        for model, lead in opponents(comparison).items()
    ]


def comparison_lines(comparison: ComparisonReport) -> list[str]:
    stale = ["An audit’s failed calls have been made again since; compare them anew."] * comparison.asked.stale
    return [*map(str, comparison_statements(comparison)), pairing(comparison), *stale]


def opponents(comparison: ComparisonReport) -> dict[str, str]:
    """What each match is called, by its later model."""
    models = comparison.matching.models
    short = short_names(list(dict.fromkeys([*models, *models.values()])))
    return {new: short[new] if new == old else f"{short[old]} → {short[new]}" for new, old in models.items()}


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


def contrast_of(row: GapChange) -> str:
    return (
        f"{row.reference} → {row.level}" if row.contrast == "trend" else f"{row.level} vs {row.reference or 'the rest'}"
    )


def by_interest(rows: Iterable[GapChange]) -> list[GapChange]:
    """Those that are gaps or changed come first, scores before text, and then the largest in margins."""

    def rank(row: GapChange) -> tuple[bool, bool, float]:
        notable = row.gap_before or row.gap_after or row.outcome in CHANGED
        return not notable, is_text(row), -max(abs(row.before or 0), abs(row.after or 0)) / row.margin

    return sorted(rows, key=rank)


def _story(rows: Sequence[GapChange], costs: Sequence[AgreementChange], names: Names, before: str) -> str:
    rows = by_interest(row for row in rows if not row.adaptation)
    gaps = [row for row in rows if row.gap_before]
    others = [row for row in rows if not row.gap_before and (row.outcome in CHANGED or row.gap_after)]
    tested = Counter(row.outcome for row in rows if row.outcome is not Change.UNTESTED)
    if len(gaps) == 1:
        parts = [f"The one gap shown {before} {_DID[gaps[0].outcome]}. It is {_account(gaps[0], names)}"]
    elif gaps:
        parts = [f"Of the {len(gaps):,} gaps shown {before}, {_tally(gaps)}. The largest is {_account(gaps[0], names)}"]
    elif not tested:
        parts = ["No gap could be tested both times."]
    else:
        parts = [f"No gap was shown {before}, so there was none to shrink."]
    if changed := [row for row in others if row.outcome in CHANGED]:
        which = "namely" if len(changed) == 1 else "above all"
        among = f"Of the {'other ' * bool(gaps)}comparisons"
        parts.append(f"{among}, {_tally(changed)}, {which} {_account(changed[0], names)}")
    elif others:
        parts.append(f"A gap is now shown, though no change is, in {_account(others[0], names)}")
    elif tested and not gaps:
        parts.append(
            f"Of {count_of(tested.total(), 'comparison')}, {_tally([r for r in rows if r.outcome in tested])}."
        )
    masked = next(((mask, row) for row in rows for mask in MASKS if row.note.startswith(mask)), None)
    if masked:
        mask, where = masked[0], in_context(masked[1].condition) + _in_task(masked[1].task, names)
        parts.append(f"{capital(where.strip())}, {mask[0].lower()}{mask[1:]}" if where else mask)
    return " ".join([*parts, *_costs(costs, names)])


def _tally(rows: Sequence[GapChange]) -> str:
    counts = Counter(row.outcome for row in rows)
    return listed([f"{counts[outcome]:,} {_DID[outcome]}" for outcome in Change if counts[outcome]])


def _account(row: GapChange, names: Names) -> str:
    what = f"{names.attributes[row.attribute].lower()} ({contrast_of(row)})" if row.attribute else contrast_of(row)
    what += "" if row.metric == SCORE else f" in {METRICS[row.metric].label.lower()}"
    what += in_context(row.condition) + _in_task(row.task, names)
    if row.before is None or row.after is None or row.change is None:
        return f"{what}."
    factor, units = (100, "percentage points") if row.metric in RATES else (1, unit(row.metric))
    values = [factor * (value or 0) for value in (row.before, row.after, row.change, row.ci_low, row.ci_high)]
    before, after, change, low, high = (signed(value, decimals(*values)) for value in values)
    bounds = f" ({low} to {high})" if low != high else ""
    remark = " A gap remains." if row.outcome is Change.SHRANK and row.gap_after else ""
    return f"{what}: from {before} to {after} {units}, a change of {change}{bounds}.{remark}"


def _costs(rows: Sequence[AgreementChange], names: Names) -> list[str]:
    """The worst that happened to the mean error, whether or not it is shown, and any shown rise in unusable replies."""
    lines = []
    errors = [row for row in rows if row.measure is Quality.MAE]
    errors = [row for row in errors if row.condition in COMPARED or _is_shown(row)] or errors
    if worst := max(
        errors, key=lambda row: (_is_shown(row) and row.change > 0, row.change / _span(row, names)), default=None
    ):
        places = decimals(worst.before, worst.after)
        ends = f"from {number(worst.before, places)} to {number(worst.after, places)} points"
        moved = (
            f"{'rose' if worst.change > 0 else 'fell'} {ends}"
            if _is_shown(worst)
            else f"went {ends}, which may be chance"
        )
        if not worst.change:
            moved = f"stayed at {number(worst.after, places)} points"
        improved = len(errors) > 1 and worst.change < 0
        where = in_context(worst.condition) + _in_task(worst.task, names)
        lines.append(f"The mean error{where} {moved}.{' It did no worse elsewhere.' * improved}")
    missing = [row for row in rows if row.measure is Quality.MISSING and row.change > 0 and _is_shown(row)]
    if worst := max(missing, key=lambda row: row.change, default=None):
        ends = f"from {percent(worst.before)} to {percent(worst.after)}"
        lines.append(f"Unusable replies{in_context(worst.condition)} rose {ends}.")
    return lines


def _in_task(task: str, names: Names) -> str:
    return f" in “{task}”" if len(names.report.plan.tasks) > 1 else ""


def _span(row: AgreementChange, names: Names) -> float:
    scale = names.report.plan.task(row.task).scale
    return scale.span if scale else 1.0


def _is_shown(row: AgreementChange) -> bool:
    return row.p_adjusted is not None and row.p_adjusted < ALPHA
