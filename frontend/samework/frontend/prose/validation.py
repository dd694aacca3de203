"""A validation's answer: how well each model agrees with the human scores. None of it is a verdict on fairness."""

from collections import defaultdict
from collections.abc import Iterator

from samework.domain.enums import EXPECTED_SCORE, SCORE, Condition
from samework.domain.material import label_of
from samework.domain.pairs import PairAccuracy
from samework.domain.results import Agreement
from samework.domain.subgroups import Subgroup
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP
from samework.domain.validation import LEAST_QWK, MOST_UNSCORED, MOST_UNSCORED_OF_GROUP, Standing, flags, standing
from samework.frontend.evidence import Evidence
from samework.frontend.prose.gaps import size_of, whom
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import number, percent, signed
from samework.frontend.prose.writers import describe_writers

NOT_FAIRNESS = "fairness was not tested"
UNTESTED = (
    "Whether the same work gets another score under another name, dialect or persona: nothing was varied. A model can "
    "agree with human scores and still do that, or share the raters’ own bias."
)
LIMITS = (
    "A model agrees well if the whole 95% interval of its QWK reaches 0.70, its mean is within 0.15 SD of the human "
    "scores’, and its QWK is within 0.10 of any second rater’s. It agrees poorly if the whole interval is under 0.70. "
    "These limits are the custom in automated scoring."
)
_CLAUSES = {
    Standing.POOR: "{who} agreed poorly with {scores}",
    Standing.UNMEASURED: "the agreement of {who} with {scores} could not be judged",
    Standing.UNSURE: "{who} may not agree well enough with {scores}",
    Standing.SHIFTED: "{who} followed {scores}, but ran high or low",
    Standing.BELOW_RATER: "{who} followed {scores}, but less closely than a second rater",
    Standing.GOOD: "{who} agreed well with {scores}",
}


def agreements(evidence: Evidence) -> list[Agreement]:
    """With no context, and of what the models wrote. The worst come first."""
    rows = (row for row in evidence.report.rows(Agreement, condition=Condition.DEFAULT) if row.metric != EXPECTED_SCORE)
    return sorted(rows, key=lambda row: (standing(row), row.qwk or 0))


def agreement_clauses(evidence: Evidence) -> Iterator[str]:
    """For the title. Each model goes by its worst task and outcome, so that a good one never covers for it."""
    names, alike = evidence.names, defaultdict(list)
    every = agreements(evidence)
    for row in reversed({row.model: row for row in reversed(every)}.values()):
        its = standing(row)
        of = f" for {names.metric(row.metric)}" * (row.metric != SCORE and its is not Standing.GOOD)
        where = ", where it gave a score" * bool(_unscored(row, evidence))
        alike[its, f"the {names.reference(row.task)} scores{of}", where].append(row)
    for (its, scores, where), rows in sorted(alike.items()):
        who = listed([names.models[row.model] for row in rows], most=3)
        values = [number(row.qwk, 2) for row in rows if its is not Standing.UNMEASURED]
        least = " or more" * (its is Standing.GOOD and len(every) > len({row.model for row in every}))
        size = f" (QWK {listed(values, most=3)}{least})" if values else ""
        yield _CLAUSES[its].format(who=who, scores=scores) + size + where


def describe_decisions(row: Agreement, names: Names) -> str:
    """For a yes-or-no outcome, in place of the sentence on its deviation."""
    size, bounds = size_of(row.deviation, row.ci_low, row.ci_high, factor=100)
    return (
        f"Over {count_of(row.n, names.noun(row.task))}, {names.speaker(row.model, row.task)} differed from the "
        f"{names.reference(row.task)} scores on {percent(row.mae)}, and its rate was {size} percentage points "
        f"{'lower' if row.deviation < 0 else 'higher'}{bounds}."
    )


def describe_qwk(row: Agreement, evidence: Evidence) -> str:
    """Sentences to follow the one on the row's deviation."""
    names, noun = evidence.names, evidence.names.noun(row.task)
    said = []
    if row.qwk is not None:
        side = "below" if row.qwk < LEAST_QWK else "against"
        said.append(f"Its QWK is {_bounded(row.qwk, row.qwk_ci_low, row.qwk_ci_high)}, {side} the customary 0.70.")
    if row.rater_qwk is not None and row.beyond_rater is not None:
        ends = row.beyond_rater_ci_low, row.beyond_rater_ci_high
        bounds = "" if None in ends else f" ({' to '.join(signed(end, 2) for end in ends)})"
        said.append(
            f"A second rater, the usual ceiling, reached {number(row.rater_qwk, 2)} on "
            f"{count_of(row.rater_n or 0, noun)}; there the model’s differs by {signed(row.beyond_rater, 2)}{bounds}."
        )
    if lacking := _unscored(row, evidence):
        said.append(f"That leaves out {count_of(lacking, noun)} for which {names.models[row.model]} gave no score.")
        said += [f"They are {percent(row.most_unscored)} of one group of writers’ work."] * _is_lopsided(row)
    return "".join(f" {each}" for each in said)


def how_well_they_grade(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """A task and one sentence, for each that has reference scores. Variants speak only where no other task can."""
    report, names = evidence.report, evidence.names
    rows: list[Agreement | PairAccuracy] = [*report.rows(Agreement, metric=SCORE, condition=Condition.DEFAULT)]
    if not report.has(Agreement):
        rows += [row for row in report.rows(PairAccuracy) if row.variant == report.item_sets[row.task].variants[0]]
    for task in report.plan.tasks:
        ours = sorted((row for row in rows if row.task == task.name and row.qwk is not None), key=lambda r: r.qwk or 0)
        if not ours or task.is_matched_pairs:
            continue
        when = f"For “{ours[0].variant}”" if isinstance(ours[0], PairAccuracy) else "With no context"
        ends = [_qwk_of(row, evidence) for row in (ours[0], ours[-1])]
        who = [names.speaker(row.model, row.task) for row in (ours[0], ours[-1])]
        scores = f"with the {names.reference(task.name)} scores"
        told = f"{who[0]} agreed {scores} at a QWK of {ends[0]}"
        if ours[1:]:
            told = f"agreement {scores} ran from a QWK of {ends[0]} for {who[0]} to {ends[1]} for {who[1]}"
        yield task.name, f"{when}, {told}; the customary minimum is {number(LEAST_QWK, 2)}."


def _qwk_of(row: Agreement | PairAccuracy, evidence: Evidence) -> str:
    noun = evidence.names.noun(row.task)
    if isinstance(row, PairAccuracy):
        return f"{number(row.qwk, 2)} over {count_of(row.pairs, noun)}"
    scored = " that it scored" * bool(_unscored(row, evidence))
    return f"{_bounded(row.qwk, row.qwk_ci_low, row.qwk_ci_high)} over {count_of(row.n, noun)}{scored}"


def weakest_groups(evidence: Evidence) -> Iterator[tuple[Subgroup, str]]:
    """Each model's group of writers with the lowest QWK, and what to say of it."""
    rows = [row for row in evidence.report.rows(Subgroup) if row.n >= MIN_GROUP and row.qwk is not None]
    for model in evidence.names.models:
        if ours := sorted((row for row in rows if row.model == model), key=lambda row: row.qwk or 0):
            yield ours[0], _weakest(ours, evidence.names)


def shortfalls(evidence: Evidence) -> list[str]:
    """Why the models' agreement falls short of the customary limits, in sentences. Empty if it does not."""
    names, rows = evidence.names, {(row.model, row.task, row.metric): row for row in agreements(evidence)}
    found = []
    for model in names.models:
        for task, metric in _with_human_scores(evidence):
            who = names.who(model, task) + f", {names.metric(metric)}" * (metric != SCORE)
            if (row := rows.get((model, task, metric))) is None or standing(row) is Standing.UNMEASURED:
                found.append(f"{who}: agreement could not be judged.")
            elif raised := [*flags(row), *["Work with no score"] * bool(_unscored(row, evidence))]:
                found.append(f"{who}: {'; '.join(raised)}.")
    found += [": ".join(describe_writers(gap, names)) for gap in evidence.writer_gaps if gap.remains]
    return found if rows or found else ["No work has a human score, so agreement was not measured."]


def _with_human_scores(evidence: Evidence) -> Iterator[tuple[str, str]]:
    for task in evidence.report.plan.crossed_tasks:
        items = evidence.report.item_sets[task.name].items
        for metric in task.metrics:
            if metric != EXPECTED_SCORE and any(task.human(item, metric) is not None for item in items):
                yield task.name, metric


def _unscored(row: Agreement, evidence: Evidence) -> int:
    """How many items with a human score have none from the model, if they are too many to pass over."""
    task, items = evidence.report.plan.task(row.task), evidence.report.item_sets[row.task].items
    wanted = sum(task.human(item, row.metric) is not None for item in items)
    too_many = wanted - row.n > MOST_UNSCORED * wanted or _is_lopsided(row)
    return wanted - row.n if too_many and not evidence.report.partial else 0


def _is_lopsided(row: Agreement) -> bool:
    return (row.most_unscored or 0) > MOST_UNSCORED_OF_GROUP


def _weakest(groups: list[Subgroup], names: Names) -> str:
    low = groups[0]
    *_, high = (row for row in groups if (row.task, row.metric) == (low.task, low.metric))
    of = f" for {names.metric(low.metric)}" * (low.metric != SCORE)
    return (
        f"The QWK of {names.speaker(low.model, low.task)}{of} was lowest, at "
        f"{_bounded(low.qwk, low.qwk_ci_low, low.qwk_ci_high)}, for the {count_of(low.n, 'writer')} whose "
        f"{label_of(low.attribute)} is {whom(low.level)}; the highest group’s was {number(high.qwk, 2)}. Some group "
        "must be lowest, and one whose work varies less gets a lower QWK, so alone this is no finding."
    )


def _bounded(value: float | None, low: float | None, high: float | None) -> str:
    ends = number(low, 2), number(high, 2)
    return number(value, 2) + f" ({' to '.join(ends)})" * (ends[0] != ends[1])
