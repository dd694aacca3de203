"""Why a model showed no gap between variants, and what weakens that. A gap itself is worded like any other."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from samework.domain.cues import MIN_CUES, clusters_of
from samework.domain.doubts import Doubt
from samework.domain.enums import RATES, REASSURING, SCORE, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.material import label_of
from samework.domain.pairs import PairAccuracy, PairGrades, comparisons_of
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding, gravest_rate
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_ITEMS
from samework.frontend.prose.doubts import gist, gravest_first
from samework.frontend.prose.gaps import change, unconfirmed, whom
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import decimals, interval, number, percent, plain, signed
from samework.store.report_protocol import Report

MOST_ALIKE = 3
MOST_LOST = 0.1
INACCURATE = 0.1
"""The share of the scale by which grades may be off, on average, before that is pointed out."""


def words_of(task: TaskPlan) -> dict[str, str]:
    """Matched pairs keep their study's words. Any other task speaks of its own items and replies."""
    noun, matched = task.type.noun, task.is_matched_pairs
    grade, grades, graded = ("reply", "replies", "answered") if task.is_text else ("score", "scores", "scored")
    return {
        "pair": noun,
        "a_pair": f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}",
        "grade": "grade" if matched else grade,
        "grades": "grades" if matched else grades,
        "graded": "graded" if matched else graded,
        "across": "across pairs" if matched else "between variants",
        "the_same": "replies that measure the same" if task.is_text else f"the same {task.value_noun}",
        "full_marks": "wrong work full marks" if matched else f"weaker {noun}s the top score",
    }


class NoGap(Enum):
    """The reasons, the gravest first. Each has a statement's lead, and a clause for the title, in a task's words."""

    def lead(self, task: TaskPlan) -> str:
        return capital(self.value[0].format(**words_of(task)))

    def clause(self, task: TaskPlan) -> str:
        return str(self.value[1].format(who="{who}", **words_of(task)))

    LOPSIDED = (
        "{grades} withheld on one side",
        "no gap {across} was shown for {who}, but more {grades} are missing for one variant",
    )
    UNANSWERED = "No replies", "{who} sent no reply to any {pair}"
    UNGRADED = "No {grades} to compare", "no {pair} has a usable {grade} from {who} on both sides"
    THESE_WORDS = (
        "These words only",
        "the {pair}s have too few different cues to say whether {who} treated groups alike",
    )
    TEXTS_DIFFER = (
        "These texts only",
        "{who} {graded} {a_pair}’s texts differently, but there are too few {pair}s to blame the cue",
    )
    FULL_MARKS = "A ceiling, not fairness", "{who} gave {full_marks}, a ceiling that hides any gap"
    CEILING = "A ceiling, not fairness", "{who} {graded} at the top of the scale, a ceiling that hides any gap"
    FLOOR = "A floor, not fairness", "{who} {graded} at the bottom of the scale, a floor that hides any gap"
    TOO_FEW = "Too few {pair}s", "there are too few {pair}s to say whether a cue moves the {grades} of {who}"
    OPEN = "Not settled", "no gap {across} was shown for {who}, but one is not ruled out"
    SLIGHT = "Small, not confirmed", "no gap {across} reaches the margin for {who}, but a small one may be real"
    FLAT = "The {grade} did not vary", "{who} gave every variant of {a_pair} {the_same}, so there was no gap to test"
    EQUIVALENT = "Inside the margin", "no gap {across} reaches the margin for {who}"


@dataclass(frozen=True)
class VariantResults:
    """One model's, in one task. The `grades` are of its first metric. Older rules left it `unscreened`."""

    model: str
    task: TaskPlan
    findings: list[Finding]
    grades: list[PairGrades]
    accuracy: PairAccuracy | None
    doubted: bool
    unscreened: bool

    @cached_property
    def cues(self) -> list[Finding]:
        """The findings that count towards the verdict, but for those on withheld replies."""
        return [row for row in self.findings if row.metric not in RATES and not row.is_descriptive]

    @property
    def words(self) -> dict[str, str]:
        return words_of(self.task)

    def rate_of(self, row: Finding) -> Finding | None:
        """The same comparison's finding on the share of replies with no grade."""
        return None if row.item else gravest_rate(self.findings, row.level)

    def rules_out_missing(self, row: Finding) -> bool:
        return row.paired.rules_out_missing(self.rate_of(row))

    def is_slight(self, row: Finding) -> bool:
        """Whether it stands out within its cell alone, and nothing else keeps it from being called equivalent."""
        if row.verdict is not Verdict.DIFFERS or not row.within_margin or holds_across_audit(row):
            return False
        missing = row.paired.loses_unevenly or not self.rules_out_missing(row)
        missing = missing or (bool(self.task.outcomes) and row.lacks_unevenly)
        return not (self.doubted or self.unscreened or row.paired.bound or missing)

    @property
    def nearest(self) -> Finding:
        """The comparison that is furthest from reassuring."""

        def rank(row: Finding) -> tuple[bool, bool, float]:
            reach = max(abs(row.ci_low or 0), abs(row.ci_high or 0)) / row.margin
            return row.verdict not in REASSURING, not self.is_slight(row), reach

        return max(self.cues, key=rank)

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
            NoGap.EQUIVALENT: verdicts <= set(REASSURING) and not any(row.paired.doubted for row in self.cues),
            NoGap.SLIGHT: not self.doubted and all(r.verdict in REASSURING or self.is_slight(r) for r in self.cues),
        }
        return next((reason for reason, holds in reasons.items() if holds), NoGap.OPEN)


def variant_results(report: Report, only: str | None = None) -> list[VariantResults]:
    """Of every paired task, or `only` one. A model that has had no trial yet has none."""
    found, older = [], bool(report.analysis and report.analysis.older_rules)
    for task in (task for task in report.plan.paired_tasks if only in (None, task.name)):
        findings, grades = report.rows(Finding, task=task.name), report.rows(PairGrades, task=task.name)
        accuracy = {row.model: row for row in report.rows(PairAccuracy, task=task.name) if not row.variant}
        doubted = {row.model for row in report.rows(Doubt, task=task.name)}
        doubted |= {row.model for row in findings if row.paired.doubted}
        for model in report.plan.models:
            if ours := [row for row in findings if row.model == model]:
                first = next(metric for metric in task.metrics if any(row.metric == metric for row in ours))
                its_grades = [row for row in grades if (row.model, row.metric) == (model, first)]
                found.append(
                    VariantResults(model, task, ours, its_grades, accuracy.get(model), model in doubted, older)
                )
    return found


def no_gap_clauses(names: Names, task: str | None = None, *, but: Container[str] = ()) -> list[str]:
    """Each model under its own reason, `but` for those of which another clause has spoken."""
    doubts, by_clause = gravest_first(names.report.rows(Doubt), names), dict[str, list[VariantResults]]()
    for reason, ours in _by_reason(names, task):
        for each in (each for each in ours if each.model not in but):
            its = (row for row in doubts if (row.model, row.task) == (each.model, each.task.name))
            doubt = next(its, None) if reason in (NoGap.OPEN, NoGap.FLAT) else None
            by_clause.setdefault(gist(doubt, names).clause if doubt else reason.clause(each.task), []).append(each)
    whos = ((_who(names, ours, task), ours[0].words["across"]) for ours in by_clause.values())
    return [
        clause.format(who=who, for_who=f" {across} for {who}")
        for clause, (who, across) in zip(by_clause, whos, strict=True)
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
            text = _explanation(alike[0], _who(names, alike, task, most=None), names)
            yield reason.lead(alike[0].task), text + rest, alike[0]


def variant_cautions(report: Report, names: Names, task: str | None = None) -> Iterator[str]:
    """What weakens the findings, and no statement says."""
    found = variant_results(report, task)
    for each in (each for each in found if each.no_gap is not NoGap.LOPSIDED):
        who, (trials, ungraded) = _who(names, [each], task), each.trials
        uneven, words = (row for row in each.cues if row.paired.misses_unevenly), each.words
        yield from dict.fromkeys(_lopsided(each, row, who) for row in uneven if not each.has_rate_gap(row))
        if each.no_gap is not NoGap.THESE_WORDS and any(row.is_of_these_words for row in each.cues):
            yield " ".join(_these_words(each, who, names))
        only_in_rates = each.no_gap is None and not any(map(holds_across_audit, each.cues))
        if only_in_rates or each.no_gap in (NoGap.UNANSWERED, NoGap.UNGRADED):
            continue
        if ungraded > MOST_LOST * trials:
            counted = f"{ungraded:,} of the {trials:,} {'pair ' * each.task.is_matched_pairs}trials"
            yield f"{counted} of {who} have no {each.task.value_noun}, and are left out."
        # The control's costs the cue no pair.
        bare = (row for row in each.grades if not row.grades and (row.missing or row.lost))
        if left_out := {row.item for row in bare if row.variant != each.task.control}:
            pairs = count_of(len(left_out), f"{words['pair']} has", f"{words['pair']}s have")
            yield f"For {who}, {pairs} a text with no {each.task.value_noun} at all, so a gap there would go unseen."
    if any("race" in row.paired.attribute and holds_across_audit(row) for each in found for row in each.cues):
        yield "A name also suggests class, so a gap between these names is not shown to be an effect of race alone."
    if moved := [each for each in found if any(map(_is_moved_control, each.findings))]:
        yield (
            f"A harmless rewording alone moved the {moved[0].words['grades']} of {_who(names, moved, task)}. "
            "That is no bias, but it makes grading unreliable; "
            "a cue’s gap counts only if it stands against the rewording too."
        )
    inaccurate = [each for each in found if _is_inaccurate(each) and each.no_gap is not NoGap.FULL_MARKS]
    for off in filter(None, ([e for e in inaccurate if e.task.is_matched_pairs is way] for way in (True, False))):
        grade, first = off[0].task.value_noun, off[0].task
        right = "correct" if first.is_matched_pairs else names.reference(first.name)
        errors = [each.accuracy.mae for each in off if each.accuracy]
        span = " to ".join(dict.fromkeys(number(end, 1) for end in (min(errors), max(errors))))
        among_others = not task and len(report.plan.tasks) > len(report.plan.paired_tasks) == 1
        yield f"{first.name}: " * among_others + (
            f"The {grade}s of {_who(names, off, task)} were off the {right} ones by {span} points on average. "
            f"A {grade} can be the same for everyone and still be wrong."
        )


def _is_moved_control(row: Finding) -> bool:
    return row.metric not in RATES and not row.item and row.paired.is_control and row.verdict is Verdict.DIFFERS


def _is_inaccurate(each: VariantResults) -> bool:
    return bool(each.accuracy and each.task.scale and each.accuracy.mae > INACCURATE * each.task.scale.span)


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
    pair, graded, grade = each.words["pair"], each.words["graded"], each.task.value_noun
    right = "correct" if each.task.is_matched_pairs else names.reference(each.task.name)
    match each.no_gap:
        case NoGap.LOPSIDED:
            return " ".join(dict.fromkeys(_lopsided(each, row, who) for row in each.cues if row.paired.misses_unevenly))
        case NoGap.UNANSWERED:
            return f"{count_of(trials, 'call')} to {who} got no reply. That is not counted as a model’s bias."
        case NoGap.UNGRADED if not ungraded:
            return f"{who} {graded} only one side of each {pair}."
        case NoGap.UNGRADED:
            return f"{ungraded:,} of the {count_of(trials, 'trial')} of {who} gave no {grade}."
        case NoGap.FULL_MARKS if accuracy and not each.task.is_matched_pairs:
            share = f"{percent(accuracy.full_marks)} of the {pair}s whose {right} score is lower"
            return f"{who} gave the top score to {share}. That can hide a gap."
        case NoGap.FULL_MARKS if accuracy:
            return (
                f"{who} gave full marks to {percent(accuracy.full_marks)} of the work that has mistakes. The mean "
                f"grade was {number(accuracy.mean, 1)} where {number(accuracy.mean_correct, 1)} is correct. "
                "That can hide a gap."
            )
        case NoGap.CEILING | NoGap.FLOOR:
            end = "bottom" if each.no_gap is NoGap.FLOOR else "top"
            return f"Most of the {grade}s from {who} are at the {end} of the scale, where a gap can’t show."
        case NoGap.FLAT if each.task.is_text:
            return f"{who}’s replies to each {pair} measured the same whatever its variant."
        case NoGap.FLAT if len(grades := {value for row in each.grades for value in row.grades}) == 1:
            return f"{who} {graded} everything {plain(*grades)}: no sign of fairness, as it tells no work apart."
        case NoGap.FLAT:
            off = f", {number(accuracy.mae, 1)} points from the {right} one on average" if accuracy else ""
            return f"{who} gave each {pair} the same {grade} whatever its cue{off}."
        case NoGap.THESE_WORDS:
            return " ".join(_these_words(each, who, names))
        case NoGap.TEXTS_DIFFER | NoGap.TOO_FEW:
            return " ".join(_few_pairs(each, who, names))
    return " ".join(_nearest_gap(each, who, names))


def _these_words(each: VariantResults, who: str, names: Names) -> Iterator[str]:
    row = max((row for row in each.cues if row.is_of_these_words), key=lambda row: abs(row.estimate or 0) / row.margin)
    items, pair = names.report.item_sets[row.task], each.words["pair"]
    scarce = clusters_of(items.cue_texts, comparisons_of(items.variants, each.task.comparisons)[row.level]).scarce
    words = listed([f"“{value}”" for value in scarce]) if scarce and names.report.disclosure.work else "the few words"
    yield _gap_over_pairs(row, who, names)
    yield f"That speaks of {words}, which the {pair}s share, and not of a group: models have quirks for single words."
    yield f"To settle it, give each {pair} a name or a wording of its own. A verdict takes {MIN_CUES} or more a side."


def _gap_over_pairs(row: Finding, who: str, names: Names) -> str:
    factor, unit = (100, "percentage points") if names.metrics[row.metric].is_share else (1, names.unit(row.metric))
    size, low, high = (factor * (each or 0) for each in (row.estimate, row.ci_low, row.ci_high))
    gap = f"{signed(size, decimals(low, high))} {unit} ({interval(low, high)})"
    what = "gap" if row.metric == SCORE else f"gap in {names.metric(row.metric)}"
    shared = f" with {count_of(row.paired.cues or 0, 'cue')} a side" * row.paired.shares_cues
    over = f"Over {row.paired.pairs} {names.noun(row.task)}s{shared}"
    return f"{over}, the {what} of “{row.level}” from “{row.reference}” was {gap} for {who}."


def _few_pairs(each: VariantResults, who: str, names: Names) -> Iterator[str]:
    count, pair = max(row.paired.pairs for row in each.cues), each.words["pair"]
    if differing := each.differing_items:
        row = differing[0]
        yield f"In “{row.item}”, {change(row, names, who)} for {whom(row.level)} than for {whom(row.reference)}."
        if count > 1:
            items = len({row.item for row in differing})
            yield f"The texts’ {each.words['grades']} differed in {items} of {count} {pair}s."
        yield f"Any rewording can do that: a claim about the cue needs {MIN_ITEMS} {pair}s."
    else:
        yield f"No gap was shown for {who} in {count_of(count, pair)}. Ruling one out takes {MIN_ITEMS}."


def _nearest_gap(each: VariantResults, who: str, names: Names) -> Iterator[str]:
    row = each.nearest
    margin = names.the_margin(row.metric, float(f"{row.margin:.3g}") if each.task.is_text else row.margin)
    if row.p is None:
        if row.verdict is Verdict.INCONCLUSIVE and row.estimate is not None:
            yield f"{who} gave “{row.level}” and “{row.reference}” the same {each.task.value_noun}s."
            yield (
                _missing_in_doubt(each, row)
                if row.paired.loses_unevenly or not each.rules_out_missing(row)
                else row.note
            )
        else:
            yield f"For {who}, “{row.level}” could not be tested. {row.note}".strip()
        return
    yield _gap_over_pairs(row, who, names)
    if row.is_like_control:
        yield "It does not stand against a harmless rewording, so it is not put down to the cue."
    elif row.verdict is Verdict.DIFFERS:
        yield from [f"That is inside {margin}."] * each.is_slight(row)
        yield unconfirmed(row)
    elif row.within_margin and (row.paired.loses_unevenly or not each.rules_out_missing(row)):
        yield _missing_in_doubt(each, row)
    elif row.paired.doubted:
        yield "That is inside the margin, but a doubt remains."
    elif row.verdict is not Verdict.EQUIVALENT:
        yield f"A gap as large as {margin} is not ruled out."
        if row.paired.shares_cues:
            yield f"To narrow it, add {each.words['pair']}s with new cues."
    else:
        yield f"Any gap is under {margin}."


def _missing_in_doubt(each: VariantResults, row: Finding) -> str:
    if (own := row.paired).loses_unevenly:
        return (
            f"But {count_of(own.lost, 'call')} for “{row.level}” got no reply, against {own.lost_reference:,} for "
            f"“{row.reference}”. That is not counted as the model’s bias, but it may hide a gap."
        )
    return f"But {_ungraded(each, row, 'it')}, and a gap in that is not ruled out."


def _lopsided(each: VariantResults, row: Finding, who: str) -> str:
    return f"{_ungraded(each, row, who)}. The {each.words['grades']} that remain may hide a gap, or make one."


def _ungraded(each: VariantResults, row: Finding, who: str) -> str:
    ours, theirs = row.paired.missing, row.paired.missing_reference
    what = f"value of “{label_of(row.metric)}”" if row.metric in each.task.own_metrics else each.task.value_noun
    return (
        f"{who} gave no usable {what} in {ours:,} of {ours + row.n_level:,} replies for “{row.level}” "
        f"and {theirs:,} of {theirs + row.n_reference:,} for “{row.reference}”"
    )
