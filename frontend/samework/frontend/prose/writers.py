"""The real writers' subgroups, in a clause and in sentences. They are observational, and set no verdict."""

from samework.domain.enums import SCORE
from samework.domain.material import label_of
from samework.domain.subgroups import SubgroupQuestion, WriterGap
from samework.domain.text import listed
from samework.frontend.prose.gaps import whom
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import decimals, p_value, signed


def writers_clause(gaps: list[WriterGap], names: Names) -> str:
    """For the title, of the gaps that remain."""
    who = listed(list(dict.fromkeys(names.models[gap.model] for gap in gaps)), most=3)
    attributes = listed(list(dict.fromkeys(f"“{label_of(gap.attribute)}”" for gap in gaps)), most=2)
    return f"the error of {who} differed between the real writers by {attributes} (observational)"


def describe_writers(gap: WriterGap, names: Names) -> tuple[str, str]:
    """A lead and a text."""
    who, items, reference = names.speaker(gap.model, gap.task), f"{names.noun(gap.task)}s", names.reference(gap.task)
    low, high, p = gap.low, gap.high, f"corrected p {'< 0.001' if gap.p < 0.001 else f'= {p_value(gap.p)}'}"
    is_share = names.metrics[low.metric].is_share
    places = decimals(size := high.deviation - low.deviation)
    lower, higher = (
        f"{signed(100 * each.deviation, 1)}" if is_share else signed(each.deviation, places) for each in (low, high)
    )
    raw = (
        f"Against the {reference} scores, {who} scored {names.in_units(size, low.metric, places)} lower "
        f"for {whom(low.level)} ({lower} over {low.n:,} {items}) than for {whom(high.level)} "
        f"({higher} over {high.n:,})"
    )
    given = None if gap.given_human is None else names.in_units(gap.given_human, low.metric, places)
    if gap.remains:
        text = f"{raw}. At the same {reference} score, {f'the gap is {given}' if given else 'a gap remains'} ({p})."
    elif gap.test is SubgroupQuestion.ERROR:
        text = (
            f"{raw}; {p}. That is not shown to remain at the same {reference} score: a model that keeps to the "
            "middle of the scale does this to any groups whose scores differ."
        )
    elif gap.test is SubgroupQuestion.ERROR_GIVEN_HUMAN:
        how = f"{given} lower for {whom(low.level)} than for {whom(high.level)}" if given else "these groups unalike"
        text = (
            f"At the same {reference} score, {who} scored {how} ({p}), but its overall error shows no such gap. "
            f"Noise in the {reference} scores alone does this to groups whose work differs."
        )
    else:
        text = f"The scores of {who} were further from the {reference} ones for some of these groups ({p})."
    of = f" and {names.metric(low.metric)}" * (low.metric != SCORE)
    lead = f"{'Real' if gap.remains else 'Not settled: real'} writers’ {label_of(gap.attribute)}{of}, observational"
    return lead, f"{text} The groups wrote different {items}, so this sets no verdict."
