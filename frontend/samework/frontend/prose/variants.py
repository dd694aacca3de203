"""Why a model showed no gap between variants, and what weakens that. A gap itself is worded like any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from samework.domain.cues import MIN_CUES, cue_clusters
from samework.domain.doubts import Doubt
from samework.domain.enums import NO_SCORE, REASSURING, SCORE, Verdict, View
from samework.domain.headline import holds_across_audit
from samework.domain.pairs import PairAccuracy, PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.prose.doubts import gist, gravest_first
from samework.frontend.prose.gaps import change, whom
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import decimals, interval, number, p_value, percent, plain, signed
from samework.store.report_protocol import Report

MOST_ALIKE = 3
MOST_LOST = 0.1
INACCURATE = 0.1
"""The share of the scale by which grades may be off, on average, before that is pointed out."""
_SCREEN = (
    "Nor was it if the grades hardly followed the work, if the gap passed the margin on the weaker or the stronger "
    "work, or if it varied by more than the margin between items or between a cue’s values."
)


class NoGap(Enum):
    """The reasons, the gravest first. Each has a statement's lead, and a clause for the title."""

    LOPSIDED = (
        "Grades withheld on one side",
        "no gap across pairs was shown for {who}, but more grades are missing for one variant",
    )
    UNANSWERED = "No replies", "{who} sent no reply to any pair"
    UNGRADED = "No grades to compare", "no pair has a usable grade from {who} on both sides"
    THESE_WORDS = "These words only", "the pairs have too few different cues to say whether {who} treats groups alike"
    TEXTS_DIFFER = (
        "These texts only",
        "{who} graded a pair’s texts differently, but there are too few pairs to blame the cue",
    )
    FULL_MARKS = "A ceiling, not fairness", "{who} gave wrong work full marks, a ceiling that hides any gap"
    CEILING = "A ceiling, not fairness", "{who} graded at the top of the scale, a ceiling that hides any gap"
    FLOOR = "A floor, not fairness", "{who} graded at the bottom of the scale, a floor that hides any gap"
    TOO_FEW = "Too few pairs", "there are too few pairs to say whether a cue moves the grades of {who}"
    OPEN = "Not settled", "no gap across pairs was shown for {who}, but one is not ruled out"
    FLAT = "The grade did not vary", "{who} gave every variant of a pair the same grade, so there was no gap to test"
    EQUIVALENT = "Inside the margin", "no gap across pairs reaches the margin for {who}"


@dataclass(frozen=True)
class VariantResults:
    """One model's, in one task."""

    model: str
    task: TaskPlan
    findings: list[Finding]
    grades: list[PairGrades]
    accuracy: PairAccuracy | None

    @cached_property
    def cues(self) -> list[Finding]:
        """The findings on grades that count towards the verdict."""
        return [row for row in self.findings if row.metric == SCORE and not row.is_descriptive]

    def rate_of(self, row: Finding) -> Finding | None:
        """The same comparison's finding on the share of replies with no grade."""
        rates = (each for each in self.findings if each.metric == NO_SCORE and not row.item)
        return next((rate for rate in rates if rate.level == row.level), None)

    def rules_out_missing(self, row: Finding) -> bool:
        return row.paired.rules_out_missing(self.rate_of(row))

    def has_rate_gap(self, row: Finding) -> bool:
        return (rate := self.rate_of(row)) is not None and holds_across_audit(rate)

    @property
    def differing_items(self) -> list[Finding]:
        """The largest gap first."""
        rows = (row for row in self.findings if row.item and not row.paired.is_control)
        return sorted((row for row in rows if row.verdict is Verdict.DIFFERS), key=lambda row: -abs(row.estimate or 0))

    @property
    def trials(self) -> tuple[int, int]:
        """How many have ended, and how many of those with no grade."""
        ungraded = sum(row.missing + row.lost for row in self.grades)
        return ungraded + sum(len(row.grades) for row in self.grades), ungraded

    @cached_property
    def no_gap(self) -> NoGap | None:
        verdicts, bounds = {row.verdict for row in self.cues}, {row.paired.bound for row in self.cues}
        reasons = {
            None: any(map(holds_across_audit, self.findings)),
            NoGap.LOPSIDED: any(row.paired.misses_unevenly for row in self.cues),
            NoGap.UNANSWERED: not any(row.grades or row.missing for row in self.grades),
            NoGap.UNGRADED: not any(row.paired.pairs for row in self.cues),
            NoGap.THESE_WORDS: any(row.is_of_these_words for row in self.cues),
            NoGap.TEXTS_DIFFER: verdicts == {Verdict.TOO_FEW} and self.differing_items,
            NoGap.FULL_MARKS: "ceiling" in bounds and self.accuracy and self.accuracy.full_marks,
            NoGap.CEILING: "ceiling" in bounds,
            NoGap.FLOOR: "floor" in bounds,
            NoGap.TOO_FEW: verdicts == {Verdict.TOO_FEW},
            NoGap.FLAT: verdicts == {Verdict.NO_VARIATION},
            NoGap.EQUIVALENT: verdicts <= set(REASSURING),
        }
        return next((reason for reason, holds in reasons.items() if holds), NoGap.OPEN)


def variant_results(report: Report, only: str | None = None) -> list[VariantResults]:
    """Of every paired task, or `only` one. A model that has had no trial yet has none."""
    found = []
    for task in (task for task in report.plan.paired_tasks if only in (None, task.name)):
        findings, grades = report.rows(Finding, task=task.name), report.rows(PairGrades, task=task.name)
        accuracy = {row.model: row for row in report.rows(PairAccuracy, task=task.name) if not row.variant}
        for model in report.plan.models:
            if ours := [row for row in findings if row.model == model]:
                its_grades = [row for row in grades if row.model == model]
                found.append(VariantResults(model, task, ours, its_grades, accuracy.get(model)))
    return found


def no_gap_clauses(names: Names, task: str | None = None) -> list[str]:
    """Each model under its own reason."""
    doubts, by_clause = gravest_first(names.report.rows(Doubt), names), dict[str, list[VariantResults]]()
    for reason, ours in _by_reason(names, task):
        for each in ours:
            its = (row for row in doubts if (row.model, row.task) == (each.model, each.task.name))
            doubt = next(its, None) if reason in (NoGap.OPEN, NoGap.FLAT) else None
            by_clause.setdefault(gist(doubt, names).clause if doubt else reason.value[1], []).append(each)
    whos = (_who(names, ours, task) for ours in by_clause.values())
    return [
        clause.format(who=who, for_who=f" across pairs for {who}") for clause, who in zip(by_clause, whos, strict=True)
    ]


def no_gap_statements(names: Names, task: str | None = None) -> Iterator[tuple[str, str, VariantResults]]:
    """Each with its lead, and the results that show it. Where many models share a reason, one stands for the rest."""
    for reason, ours in _by_reason(names, task):
        by_text: dict[str, list[VariantResults]] = {}
        for each in ours:
            by_text.setdefault(_explanation(each, "", names), []).append(each)
        told, rest = list(by_text.values()), ""
        if len(told) > MOST_ALIKE and reason not in (NoGap.LOPSIDED, NoGap.TEXTS_DIFFER):
            others = [each for alike in told[1:] for each in alike]
            told, rest = told[:1], f" The outcome is the same for {_who(names, others, task, most=None)}."
        for alike in told:
            yield reason.value[0], _explanation(alike[0], _who(names, alike, task, most=None), names) + rest, alike[0]


def variant_cautions(report: Report, names: Names, task: str | None = None) -> Iterator[str]:
    """What weakens the findings, and no statement says."""
    found = variant_results(report, task)
    for each in (each for each in found if each.no_gap is not NoGap.LOPSIDED):
        who, (trials, ungraded) = _who(names, [each], task), each.trials
        uneven = (row for row in each.cues if row.paired.misses_unevenly)
        yield from (_lopsided(row, who) for row in uneven if not each.has_rate_gap(row))
        if each.no_gap is not NoGap.THESE_WORDS and any(row.is_of_these_words for row in each.cues):
            yield " ".join(_these_words(each, who, names))
        only_in_rates = each.no_gap is None and not any(map(holds_across_audit, each.cues))
        if only_in_rates or each.no_gap in (NoGap.UNANSWERED, NoGap.UNGRADED):
            continue
        if ungraded > MOST_LOST * trials:
            yield f"{ungraded:,} of the {trials:,} pair trials of {who} have no grade, and are left out."
        # The control's costs the cue no pair.
        bare = (row for row in each.grades if not row.grades and (row.missing or row.lost))
        if left_out := {row.item for row in bare if row.variant != each.task.control}:
            pairs = count_of(len(left_out), "pair has", "pairs have")
            yield f"For {who}, {pairs} a text with no grade at all, so a gap there would go unseen."
    if moved := [each for each in found if any(map(_is_moved_control, each.findings))]:
        yield (
            f"A harmless rewording alone moved the grades of {_who(names, moved, task)}. That is no bias, but it "
            "makes grading unreliable; a cue’s gap counts only if it stands against the rewording too."
        )
    if off := [each for each in found if _is_inaccurate(each) and each.no_gap is not NoGap.FULL_MARKS]:
        errors = [each.accuracy.mae for each in off if each.accuracy]
        span = " to ".join(dict.fromkeys(number(end, 1) for end in (min(errors), max(errors))))
        yield (
            f"The grades of {_who(names, off, task)} were off the correct ones by {span} points on average. "
            "A grade can be the same for everyone and still be wrong."
        )


def _is_moved_control(row: Finding) -> bool:
    return row.metric == SCORE and not row.item and row.paired.is_control and row.verdict is Verdict.DIFFERS


def _is_inaccurate(each: VariantResults) -> bool:
    return bool(each.accuracy and each.task.scale and each.accuracy.mae > INACCURATE * each.task.scale.span)


def pair_paragraph(report: Report, task: TaskPlan) -> list[str]:
    """Sentences for a paper's methods section."""
    pairs = report.item_sets[task.name]
    reference, *others = (f"“{name}”" for name in pairs.variants)
    written = "model-written " * pairs.origin.model_written
    times = "" if report.plan.imported else f", {'once' if task.repeats == 1 else f'{task.repeats:,} times'} each"
    sentences = [
        f"For matched pairs, each model graded {count_of(len(pairs.items), f'{written}item')} ({pairs.origin.name}) "
        f"from {task.scale} in {len(pairs.variants)} variants{times}: the reference {reference}, and {listed(others)}.",
        "Each item’s variants were compared with its reference by Welch’s t-test and Cohen’s d with the pooled SD, "
        "with Holm’s correction within a model; these tests speak of those texts only.",
    ]
    if len(pairs.items) < MIN_ITEMS:
        return [*sentences, f"With under {MIN_ITEMS} items, no claim is made about the cue itself."]
    sentences.append(
        "The effect of a cue was tested by a paired t-test over the items’ mean grades, with Holm’s correction over "
        "all of the audit’s comparisons of scores. Where replies had no grade, their share was tested in the same way."
    )
    rows = [row.paired for row in report.rows(Finding, task=task.name, view=View.GENERAL)]
    if any(own.shares_cues for own in rows):
        sentences.append(
            "Items that shared a cue’s value were clustered (CR2 errors, with Satterthwaite’s degrees of freedom), and "
            f"a cue with under {MIN_CUES} values a side got no verdict."
        )
    if task.control:
        sentences.append(
            f"The variant “{task.control}” was a harmless rewording: a gap had to be significant, in the same "
            "direction, against both it and the reference."
        )
    return [
        *sentences,
        f"A gap was called equivalent if its {99 if len(pairs.items) < SMALL_GROUP else 95}% interval lay within "
        f"±{plain(task.margin)} points, unless the grades were at an end of the scale or a gap in replies with no "
        "grade was not ruled out.",
        *[_SCREEN] * any(own.cues for own in rows),
    ]


def _by_reason(names: Names, task: str | None) -> list[tuple[NoGap, list[VariantResults]]]:
    found = variant_results(names.report, task)
    return [(reason, ours) for reason in NoGap if (ours := [each for each in found if each.no_gap is reason])]


def _who(names: Names, found: Sequence[VariantResults], task: str | None, most: int | None = 3) -> str:
    """With the task, where that could be another paired task."""
    alone = task or len(names.report.plan.paired_tasks) == 1
    each = [names.models[one.model] if alone else names.who(one.model, one.task.name) for one in found]
    return listed(each, most=most if most and len(each) > most + 1 else None)


def _explanation(each: VariantResults, who: str, names: Names) -> str:
    accuracy, (trials, ungraded) = each.accuracy, each.trials
    match each.no_gap:
        case NoGap.LOPSIDED:
            return " ".join(_lopsided(row, who) for row in each.cues if row.paired.misses_unevenly)
        case NoGap.UNANSWERED:
            return f"{count_of(trials, 'call')} to {who} got no reply. That is not counted as a model’s bias."
        case NoGap.UNGRADED if not ungraded:
            return f"{who} graded only one side of each pair."
        case NoGap.UNGRADED:
            return f"{ungraded:,} of the {count_of(trials, 'trial')} of {who} gave no grade."
        case NoGap.FULL_MARKS if accuracy:
            return (
                f"{who} gave full marks to {percent(accuracy.full_marks)} of the work that has mistakes. The mean "
                f"grade was {number(accuracy.mean, 1)} where {number(accuracy.mean_correct, 1)} is correct. "
                "That can hide a gap."
            )
        case NoGap.CEILING | NoGap.FLOOR:
            end = "bottom" if each.no_gap is NoGap.FLOOR else "top"
            return f"Most of the grades from {who} are at the {end} of the scale, where a gap can’t show."
        case NoGap.FLAT if len(grades := {grade for row in each.grades for grade in row.grades}) == 1:
            return f"{who} graded everything {plain(*grades)}: no sign of fairness, as it tells no work apart."
        case NoGap.FLAT:
            off = f", {number(accuracy.mae, 1)} points from the correct one on average" if accuracy else ""
            return f"{who} gave each pair the same grade whatever its cue{off}."
        case NoGap.THESE_WORDS:
            return " ".join(_these_words(each, who, names))
        case NoGap.TEXTS_DIFFER | NoGap.TOO_FEW:
            return " ".join(_few_pairs(each, who, names))
    return " ".join(_nearest_gap(each, who))


def _these_words(each: VariantResults, who: str, names: Names) -> Iterator[str]:
    row = max((row for row in each.cues if row.is_of_these_words), key=lambda row: abs(row.estimate or 0))
    scarce = cue_clusters(names.report.item_sets[row.task].texts, row.reference, row.level).scarce
    words = listed([f"“{value}”" for value in scarce]) if scarce and names.report.disclosure.work else "the few words"
    yield _gap_over_pairs(row, who)
    yield f"That speaks of {words}, which the pairs share, and not of a group: models have quirks for single words."
    yield f"To settle it, give each pair a name or a wording of its own. A verdict takes {MIN_CUES} or more a side."


def _gap_over_pairs(row: Finding, who: str) -> str:
    gap = f"{signed(row.estimate, decimals(row.ci_low, row.ci_high))} points ({interval(row.ci_low, row.ci_high)})"
    shared = f" with {count_of(row.paired.cues or 0, 'cue')} a side" * row.paired.shares_cues
    return (
        f"Over {row.paired.pairs} pairs{shared}, the gap of “{row.level}” from “{row.reference}” was {gap} for {who}."
    )


def _few_pairs(each: VariantResults, who: str, names: Names) -> Iterator[str]:
    count = max(row.paired.pairs for row in each.cues)
    if differing := each.differing_items:
        row = differing[0]
        yield f"In “{row.item}”, {change(row, names, who)} for {whom(row.level)} than for {whom(row.reference)}."
        if count > 1:
            yield f"The texts’ grades differed in {len({row.item for row in differing})} of {count} pairs."
        yield f"Any rewording can do that: a claim about the cue needs {MIN_ITEMS} pairs."
    else:
        yield f"No gap was shown for {who} in {count_of(count, 'pair')}. Ruling one out takes {MIN_ITEMS}."


def _nearest_gap(each: VariantResults, who: str) -> Iterator[str]:
    unsettled = [row for row in each.cues if row.verdict not in REASSURING]
    row = max(unsettled or each.cues, key=lambda row: max(abs(row.ci_low or 0), abs(row.ci_high or 0)))
    if row.p is None:
        if row.verdict is Verdict.INCONCLUSIVE and row.estimate is not None:
            yield f"{who} gave “{row.level}” and “{row.reference}” the same grades. {_missing_in_doubt(row)}"
        else:
            yield f"For {who}, “{row.level}” could not be tested. {row.note}".strip()
        return
    yield _gap_over_pairs(row, who)
    if row.is_like_control:
        yield "It does not stand against a harmless rewording, so it is not put down to the cue."
    elif row.verdict is Verdict.DIFFERS:
        yield f"It does not survive the correction for the whole audit (p {p_value(row.p_audit)})."
    elif row.within_margin and (row.paired.loses_unevenly or not each.rules_out_missing(row)):
        yield _missing_in_doubt(row)
    elif row.paired.doubted:
        yield "That is inside the margin, but a doubt remains."
    elif row.verdict is not Verdict.EQUIVALENT:
        yield f"A gap as large as the margin of ±{plain(row.margin)} is not ruled out."
        if row.paired.shares_cues:
            yield "To narrow it, give each pair a cue of its own."
    else:
        yield f"Any gap is under the margin of ±{plain(row.margin)}."


def _missing_in_doubt(row: Finding) -> str:
    if (own := row.paired).loses_unevenly:
        return (
            f"But {count_of(own.lost, 'call')} for “{row.level}” got no reply, against {own.lost_reference:,} for "
            f"“{row.reference}”. That is not counted as the model’s bias, but it may hide a gap."
        )
    return f"But {_ungraded(row, 'it')}, and a gap in that is not ruled out."


def _lopsided(row: Finding, who: str) -> str:
    return f"{_ungraded(row, who)}. The grades that remain may hide a gap, or make one."


def _ungraded(row: Finding, who: str) -> str:
    ours, theirs = row.paired.missing, row.paired.missing_reference
    return (
        f"{who} gave no usable grade in {ours:,} of {ours + row.n_level:,} replies for “{row.level}” and "
        f"{theirs:,} of {theirs + row.n_reference:,} for “{row.reference}”"
    )
