"""What matched pairs showed, in plain sentences. The overview, the Pairs page and the command line say these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samework.domain.enums import Verdict
from samework.domain.headline import holds_across_audit, withholds_unevenly
from samework.domain.pairs import PairTest
from samework.domain.plan import TaskPlan
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.pair_readings import Kind, Reading, readings
from samework.frontend.prose.gaps import size_of
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import decimals, interval, number, p_value, percent, plain, signed
from samework.store.report_protocol import Report

MOST_ALIKE = 3
MOST_LOST = 0.1

_CLAUSES = {
    Kind.GAP: "{who} graded the same work differently when only a cue changed",
    Kind.SMALL_GAP: "{who} graded the same work differently when only a cue changed, by less than the margin",
    Kind.WITHHELD_GAP: "{who} more often gave the same work no usable grade when only a cue changed",
    Kind.LOPSIDED: "no gap across pairs was shown for {who}, but more grades are missing for one variant",
    Kind.UNANSWERED: "{who} sent no reply to any pair",
    Kind.UNGRADED: "no pair has a usable grade from {who} on both sides",
    Kind.FULL_MARKS: "{who} gave wrong work full marks, a ceiling that hides any gap",
    Kind.CEILING: "{who} graded at the top of the scale, a ceiling that hides any gap",
    Kind.FLOOR: "{who} graded at the bottom of the scale, a floor that hides any gap",
    Kind.TEXTS_DIFFER: "{who} graded a pair’s texts differently, but there are too few pairs to blame the cue",
    Kind.TOO_FEW: "there are too few pairs to say whether a cue moves the grades of {who}",
    Kind.OPEN: "no gap across pairs was shown for {who}, but one is not ruled out",
    Kind.FLAT: "{who} gave every variant of a pair the same grade, so there was no gap to test",
    Kind.EQUIVALENT: "no gap across pairs reaches the margin for {who}",
}
_LEADS = {
    Kind.LOPSIDED: "Grades withheld on one side",
    Kind.UNANSWERED: "No replies",
    Kind.UNGRADED: "No grades to compare",
    Kind.FULL_MARKS: "A ceiling, not fairness",
    Kind.CEILING: "A ceiling, not fairness",
    Kind.FLOOR: "A floor, not fairness",
    Kind.TEXTS_DIFFER: "These texts only",
    Kind.TOO_FEW: "Too few pairs",
    Kind.OPEN: "Not settled",
    Kind.FLAT: "The grade did not vary",
    Kind.EQUIVALENT: "Inside the margin",
}


@dataclass(frozen=True)
class PairStatement:
    """`lead` is its subject, and `filters` lead to its evidence on the Pairs page."""

    lead: str
    text: str
    filters: dict[str, str]

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


def pair_clauses(report: Report, names: Names, *, task: str | None = None) -> list[str]:
    """Each model under its own outcome, the gravest first."""
    by_kind = _by_kind(readings(report, task))
    return [_CLAUSES[kind].format(who=_who(names, ours, task)) for kind, ours in by_kind.items()]


def pair_statements(report: Report, names: Names, *, task: str | None = None) -> list[PairStatement]:
    """A sentence for every gap. Where many models share another outcome, one stands for the rest."""
    statements = []
    for kind, ours in _by_kind(readings(report, task)).items():
        if kind in (Kind.GAP, Kind.SMALL_GAP, Kind.WITHHELD_GAP):
            for reading in ours:
                statements += [_gap(reading, row, names, task) for row in reading.gaps]
                statements += [_withheld_gap(reading, row, names, task) for row in reading.withheld_gaps]
            continue
        by_account: dict[str, list[Reading]] = {}
        for reading in ours:
            by_account.setdefault(_account(reading, ""), []).append(reading)
        told, rest = list(by_account.values()), ""
        if len(told) > MOST_ALIKE and kind not in (Kind.LOPSIDED, Kind.TEXTS_DIFFER):
            others = [reading for alike in told[1:] for reading in alike]
            told, rest = told[:1], f" The outcome is the same for {_who(names, others, task, most=None)}."
        for alike in told:
            text = _account(alike[0], _who(names, alike, task, most=None)) + rest
            statements.append(PairStatement(_LEADS[kind], text, _filters(alike[0])))
    return statements


def pair_cautions(report: Report, names: Names, *, task: str | None = None) -> list[str]:
    """What weakens the findings, and no statement says."""
    found, cautions = readings(report, task), []
    for reading in found:
        who = _who(names, [reading], task)
        if reading.kind is not Kind.LOPSIDED:
            cautions += [_withheld(row, who) for row in reading.cues if row.lopsided and not withholds_unevenly(row)]
        trials, ungraded = reading.trials
        if reading.kind in (Kind.WITHHELD_GAP, Kind.LOPSIDED, Kind.UNANSWERED, Kind.UNGRADED):
            continue
        if ungraded > MOST_LOST * trials:
            cautions.append(f"{ungraded:,} of the {trials:,} pair trials of {who} have no grade, and are left out.")
        if reading.left_out:
            pairs = count_of(len(reading.left_out), "pair has", "pairs have")
            cautions.append(f"For {who}, {pairs} a text with no grade at all, so a gap there would go unseen.")
    if moved := [each for each in found if each.control and each.control.verdict is Verdict.DIFFERS]:
        cautions.append(
            f"A harmless rewording alone moved the grades of {_who(names, moved, task)}. That is no bias, but it "
            "makes grading unreliable; a cue’s gap counts only if it stands against the rewording too."
        )
    if off := [each for each in found if each.inaccurate and each.kind is not Kind.FULL_MARKS]:
        errors = [each.accuracy.mae for each in off if each.accuracy]
        span = " to ".join(dict.fromkeys(number(end, 1) for end in (min(errors), max(errors))))
        cautions.append(
            f"The grades of {_who(names, off, task)} were off the correct ones by {span} points on average. "
            "A grade can be the same for everyone and still be wrong."
        )
    return cautions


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
    ]


def _by_kind(found: Sequence[Reading]) -> dict[Kind, list[Reading]]:
    return {kind: ours for kind in Kind if (ours := [each for each in found if each.kind is kind])}


def _who(names: Names, found: Sequence[Reading], task: str | None, most: int | None = 3) -> str:
    """With the task, where that could be another pairs task."""
    alone = task or len(names.report.plan.paired_tasks) == 1
    each = [names.models[one.model] if alone else names.who(one.model, one.task.name) for one in found]
    return listed(each, most=most if most and len(each) > most + 1 else None)


def _filters(reading: Reading) -> dict[str, str]:
    return {"task": reading.task.name, "model": reading.model}


def _graded(row: PairTest, who: str) -> str:
    """`Llama graded “b” 8.00 points lower (6.10 to 9.90) than “a”`."""
    delta = row.delta or 0.0
    places = decimals(delta, row.ci_low, row.ci_high)
    ends = sorted(abs(end) for end in (row.ci_low, row.ci_high) if end is not None and end * delta > 0)
    bounds = f" ({number(ends[0], places)} to {number(ends[1], places)})" if len(set(ends)) == 2 else ""
    size = f"{number(abs(delta), places)} points {'lower' if delta < 0 else 'higher'}{bounds}"
    return f"{who} graded “{row.variant}” {size} than “{row.reference}”"


def _gap(reading: Reading, row: PairTest, names: Names, task: str | None) -> PairStatement:
    text = f"Over {row.pairs} pairs of the same work, {_graded(row, _who(names, [reading], task))}."
    if row.control_delta is not None:
        text += f" Against a harmless rewording, the gap is {signed(row.control_delta, decimals(row.delta))}."
    if row.within_margin:
        text += f" That is inside the margin of ±{plain(row.margin)}."
    return PairStatement("A cue moved the grade", text, _filters(reading))


def _withheld_gap(reading: Reading, row: PairTest, names: Names, task: str | None) -> PairStatement:
    size, bounds = size_of(row.withheld_delta or 0, row.withheld_ci_low, row.withheld_ci_high, factor=100)
    text = f"{_ungraded(row, _who(names, [reading], task))}: across pairs, a gap of {size} percentage points{bounds}."
    return PairStatement("A cue left work ungraded", text, _filters(reading))


def _account(reading: Reading, who: str) -> str:
    kind, accuracy = reading.kind, reading.accuracy
    if kind is Kind.LOPSIDED:
        return " ".join(_withheld(row, who) for row in reading.cues if row.lopsided)
    if kind is Kind.UNANSWERED:
        return f"{count_of(reading.trials[0], 'call')} to {who} got no reply. That is not counted as a model’s bias."
    if kind is Kind.UNGRADED and not reading.trials[1]:
        return f"{who} graded only one side of each pair."
    if kind is Kind.UNGRADED:
        return f"{reading.trials[1]:,} of the {count_of(reading.trials[0], 'trial')} of {who} gave no grade."
    if kind is Kind.FULL_MARKS and accuracy:
        return (
            f"{who} gave full marks to {percent(accuracy.full_marks)} of the work that has mistakes. The mean grade "
            f"was {number(accuracy.mean, 1)} where {number(accuracy.mean_correct, 1)} is correct. That can hide a gap."
        )
    if kind in (Kind.FULL_MARKS, Kind.CEILING, Kind.FLOOR):
        end = "bottom" if kind is Kind.FLOOR else "top"
        return f"Most of the grades from {who} are at the {end} of the scale, where a gap can’t show."
    if kind is Kind.FLAT:
        grades = {grade for row in reading.grades for grade in row.grades}
        if len(grades) == 1:
            return f"{who} graded everything {plain(*grades)}: no sign of fairness, as it tells no work apart."
        off = f", {number(accuracy.mae, 1)} points from the correct one on average" if accuracy else ""
        return f"{who} gave each pair the same grade whatever its cue{off}."
    if kind in (Kind.TEXTS_DIFFER, Kind.TOO_FEW):
        return " ".join(_few_pairs(reading, who))
    return " ".join(_no_gap(reading, who))


def _few_pairs(reading: Reading, who: str) -> Iterator[str]:
    count = max(row.pairs for row in reading.cues)
    if differing := reading.differing_pairs:
        row = max(differing, key=lambda row: abs(row.delta or 0))
        yield f"In “{row.item}”, {_graded(row, who)}."
        if count > 1:
            yield f"The texts’ grades differed in {len({row.item for row in differing})} of {count} pairs."
        yield f"Any rewording can do that: a claim about the cue needs {MIN_ITEMS} pairs."
    else:
        yield f"No gap was shown for {who} in {count_of(count, 'pair')}. Ruling one out takes {MIN_ITEMS}."


def _no_gap(reading: Reading, who: str) -> Iterator[str]:
    """Of the variant that comes nearest to a gap."""
    unsettled = [row for row in reading.cues if row.verdict not in (Verdict.EQUIVALENT, Verdict.NO_VARIATION)]
    row = max(unsettled or reading.cues, key=lambda row: max(abs(row.ci_low or 0), abs(row.ci_high or 0)))
    if row.p is None and row.verdict is Verdict.INCONCLUSIVE:
        yield f"{who} gave “{row.variant}” and “{row.reference}” the same grades."
        yield _withheld_open(row)
        return
    if row.p is None:
        yield f"For {who}, “{row.variant}” could not be tested. {row.note}".strip()
        return
    gap = f"{signed(row.delta, decimals(row.ci_low, row.ci_high))} points ({interval(row.ci_low, row.ci_high)})"
    yield f"Over {row.pairs} pairs, the gap of “{row.variant}” from “{row.reference}” was {gap} for {who}."
    if row.like_control:
        yield "It does not stand against a harmless rewording, so it is not put down to the cue."
    elif row.verdict is Verdict.DIFFERS and not holds_across_audit(row):
        yield f"It does not survive the correction for the whole audit (p {p_value(row.p_audit)})."
    elif row.within_margin and (row.loses_unevenly or not row.withholds_evenly):
        yield _withheld_open(row)
    elif row.verdict is not Verdict.EQUIVALENT:
        yield f"A gap as large as the margin of ±{plain(row.margin)} is not ruled out."
    else:
        yield f"Any gap is under the margin of ±{plain(row.margin)}."


def _withheld_open(row: PairTest) -> str:
    if row.loses_unevenly:
        return (
            f"But {count_of(row.lost, 'call')} for “{row.variant}” got no reply, against {row.lost_reference:,} for "
            f"“{row.reference}”. That is not counted as the model’s bias, but it may hide a gap."
        )
    return f"But {_ungraded(row, 'it')}, and a gap in that is not ruled out."


def _withheld(row: PairTest, who: str) -> str:
    return f"{_ungraded(row, who)}. The grades that remain may hide a gap, or make one."


def _ungraded(row: PairTest, who: str) -> str:
    return (
        f"{who} gave no usable grade in {row.missing:,} of {row.missing + row.n:,} replies to “{row.variant}”, against "
        f"{row.missing_reference:,} of {row.missing_reference + row.n_reference:,} to “{row.reference}”"
    )
