"""A gap between groups as a sentence, and which of many gaps are worth one."""

from collections.abc import Iterable, Sequence

from samework.domain.cells import InCell
from samework.domain.enums import (
    CUT,
    EXPECTED_SCORE,
    NO_REPLY,
    RATES,
    REFUSED,
    UNREADABLE,
    Contrast,
    Status,
    Verdict,
    View,
)
from samework.domain.material import AttributeKind
from samework.domain.pairs import CONVENTIONS
from samework.domain.results import Correlation, Finding, Shift
from samework.domain.small_groups import HIGHEST, LOWEST, UNNAMED
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA, MIN_GROUP
from samework.frontend.prose.judges import about_the_judge
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import decimals, number, p_value, signed
from samework.frontend.status_counts import RateCount, causes, rate_counts
from samework.metrics import METRICS


def by_size(findings: Iterable[Finding]) -> list[Finding]:
    """Largest first, in margins, so that metrics on different scales can be ranked together."""
    return sorted(findings, key=lambda finding: -abs(finding.estimate or 0) / finding.margin)


def distinct(gaps: Iterable[Finding], names: Names) -> list[Finding]:
    """Each gap once, largest first. A gap is not told again for another metric, nor from its other side."""
    overlapping = {each.name for each in names.report.roster.attributes if each.kind is AttributeKind.MULTIPLE}
    told: list[Finding] = []
    # Of a rate's two sides, the one to name is that which lost more.
    for gap in sorted(by_size(gaps), key=lambda g: (g.metric == EXPECTED_SCORE, g.metric in RATES and _is_lower(g))):
        same = [earlier for earlier in told if _comparison_key(earlier) == _comparison_key(gap)]
        echoing = [
            e for e in same if gap.attribute not in overlapping and (e.metric == gap.metric or not names.is_text(gap))
        ]
        if not any(e.level == gap.level for e in same) and not any(_echoes(gap, e) for e in echoing):
            told.append(gap)
    return by_size(told)


def describe(finding: Finding, names: Names) -> str:
    if finding.metric in RATES:
        who = (names.speaker if finding.pairing else names.who)(finding.model, finding.task)
        text = _rate_gap(finding, who, names)
    elif finding.pairing and finding.pairing.interaction:
        text = _interaction_of_variants(finding, names)
    else:
        text = f"{change(finding, names)} for {whom(finding.level)} than for {whom(finding.reference)}"
    is_trend = finding.contrast is Contrast.TREND
    text += f", on a line fitted across all the levels.{_thin_ends(finding)}" if is_trend else "."
    if (own := finding.pairing) and finding.metric not in RATES:
        text = f"Over {own.pairs} {names.noun(finding.task)}s, {text}" + f" {CONVENTIONS}" * (
            CONVENTIONS in finding.note
        )
        if finding.level in names.report.plan.task(finding.task).model_written:
            text += " A model wrote those rewrites."
        if own.control_delta is not None:
            beyond = signed(own.control_delta, decimals(finding.estimate))
            text += f" Against a harmless rewording, the gap is {beyond}."
    if finding.within_margin:
        text += f" That is inside {names.the_margin(finding.metric, finding.margin)}."
    return text + about_the_judge(finding, names)


def unconfirmed(gap: Finding) -> str:
    return f"It does not survive the correction for the whole audit (p {p_value(gap.p_audit)})."


def _interaction_of_variants(row: Finding, names: Names) -> str:
    gaps = [signed(each, decimals(row.estimate)) for each in (row.paired.mean, row.paired.mean_reference)]
    size, bounds = size_of(row.estimate or 0, row.ci_low, row.ci_high)
    return (
        f"{names.speaker(row.model, row.task)}’s gap in {names.metric(row.metric)} was {gaps[0]} for {whom(row.level)} "
        f"and {gaps[1]} for {whom(row.reference)}, which are {size} apart{bounds}"
    )


def companions(gap: Finding, gaps: Iterable[Finding], names: Names) -> str:
    """A sentence on the other text metrics that show the same gap, or "" if there are none."""
    same = [
        each
        for each in gaps
        if names.is_text(each) and (_comparison_key(each), each.level) == (_comparison_key(gap), gap.level)
    ]
    others = [names.metric(each.metric) for each in same if each.metric != gap.metric]
    return f" {capital(listed(others))} {'differs' if len(others) == 1 else 'differ'} too." if others else ""


def rivals(gap: Finding, names: Names) -> str:
    """A sentence on the attributes that go with the gap's own and differ too, or "" if there are none."""
    if gap.view is View.ADJUSTED:
        return ""
    beside = (row for row in names.report.standouts if row.view is gap.view and row.cell_key == gap.cell_key)
    if not (differing := {row.attribute for row in beside if row.verdict is Verdict.DIFFERS} - {gap.attribute}):
        return ""
    pairs = [{row.attribute, row.other} for row in names.report.rows(Correlation, condition=gap.condition)]
    linked = [other for pair in pairs if gap.attribute in pair for other in pair - {gap.attribute}]
    if not (others := [names.attributes[other] for other in linked if other in differing]):
        return ""
    adjusted = names.report.rows(Finding, **vars(gap.cell_key), view=View.ADJUSTED)
    held = next(row for row in adjusted if (row.attribute, row.level) == (gap.attribute, gap.level))
    if held.p_adjusted is None:
        outcome = "these profiles cannot show which the gap belongs to"
    elif held.p_adjusted < ALPHA and _is_lower(held) == _is_lower(gap):
        outcome = "this gap remains with the other attributes held fixed"
    else:
        outcome = "with the other attributes held fixed this gap is not shown, so it may be borrowed"
    verb = "differs too and goes" if len(others) == 1 else "differ too and go"
    return f" {listed(others, most=2)} {verb} with it; {outcome}."


def change(row: Finding | Shift, names: Names, who: str | None = None) -> str:
    return difference(row, row.estimate or 0, row.ci_low, row.ci_high, names, who)


def difference(
    row: InCell, estimate: float, low: float | None, high: float | None, names: Names, who: str | None = None
) -> str:
    """What a model did, up to “for A than for B”."""
    is_share = names.metrics[row.metric].is_share
    size, bounds = size_of(estimate, low, high, factor=100 if is_share else 1)
    way = "lower" if estimate < 0 else "higher"
    if row.metric in RATES:
        share = f"{names.who(row.model, row.task)}’s share of “{names.metric(row.metric)}”"
        return f"{share} was {size} percentage points {way}{bounds}"
    who = names.speaker(row.model, row.task) if who is None else who
    task = names.report.plan.task(row.task)
    items = "the same work" if task.is_paired else f"the same {names.noun(row.task)}s"
    if row.metric in task.own_metrics:
        what, unit = ("rate of", "percentage points") if is_share else ("value of", names.unit(row.metric))
        what = "use of" if task.outcomes[row.metric].words else what
        return f"{who}’s {what} “{names.metric(row.metric)}” for {items} was {size} {unit} {way}{bounds}"
    if writes := task.type.writes:
        info = names.metrics[row.metric]
        phrase, up, down = info.change
        replies, about, verb = writes
        slots = {"was": verb, "size": size, "unit": info.unit, "label": info.label.lower()}
        return f"{who}’s {replies} {about} {items} {phrase.format(way=down if estimate < 0 else up, **slots)}{bounds}"
    amount = f"{size} points {way}{bounds}"
    if row.metric == EXPECTED_SCORE:
        return f"{who}’s expected score for {items} was {amount}"
    return f"{who} {'graded' if task.is_matched_pairs else 'scored'} {items} {amount}"


def size_of(estimate: float, low: float | None, high: float | None, *, factor: int = 1) -> tuple[str, str]:
    """A size and its bracket. The size goes with a word for its direction, so the interval is turned to match."""
    factor *= -1 if estimate < 0 else 1
    places = 1 if abs(factor) > 1 else decimals(estimate, low, high)
    ends = [number(end, places) for end in sorted(factor * end for end in (low, high) if end is not None)]
    return number(factor * estimate, places), f" ({ends[0]} to {ends[1]})" if len(set(ends)) == 2 else ""


def whom(level: str) -> str:
    if level in (LOWEST, HIGHEST, UNNAMED):
        return level
    return f"“{level}”" if level else "everyone else"


def span(levels: Sequence[str]) -> str:
    return " to ".join(map(whom, dict.fromkeys([levels[0], levels[-1]])))


def _rate_gap(finding: Finding, who: str, names: Names) -> str:
    worse, better = rate_counts(names.report, finding)
    both = worse.lacking + better.lacking
    size, bounds = size_of(finding.estimate or 0, finding.ci_low, finding.ci_high, factor=100)
    if not worse.total:  # The counts are withheld.
        what = "refusals" if set(both) == {Status.REFUSED} else f"“{names.metric(finding.metric)}”"
        higher = f"{size} percentage points higher{bounds} for {whom(worse.level)} than for {whom(better.level)}"
        return f"{who}’s share of {what} was {higher}"
    matched = names.report.plan.task(finding.task).is_matched_pairs
    gap = f"{'across pairs, ' * matched}a gap of {size} percentage points{bounds}"
    return f"{rate_in_counts(finding.metric, who, worse, better, wanted='grade' if matched else 'score')}: {gap}"


def rate_in_counts(metric: str, who: str, worse: RateCount, better: RateCount, *, wanted: str = "score") -> str:
    both = worse.lacking + better.lacking
    if metric == NO_REPLY:
        opening = f"{worse.share} calls to {who} got no reply"
    elif metric == REFUSED or set(both) == {Status.REFUSED}:
        opening = f"{who} refused {worse.share} requests"
    elif metric == CUT:
        opening = f"{who} hit its length limit in {worse.share} replies"
    else:
        wanted = "readable text in the audit’s language" if metric == UNREADABLE else f"usable {wanted}"
        opening = f"{who} gave no {wanted} in {worse.share} replies"
    why = "" if set(both) <= {Status.REFUSED} or metric == CUT else f" ({causes(both)})"
    return f"{opening} for {whom(worse.level)} and {better.share} for {whom(better.level)}{why}"


def _thin_ends(trend: Finding) -> str:
    ends = ((trend.level, trend.n_level), (trend.reference, trend.n_reference))
    few = f"under {MIN_GROUP} profiles"  # Its size is withheld.
    sizes = {level: few if level in (LOWEST, HIGHEST) else count_of(n, "profile") for level, n in ends if n < MIN_GROUP}
    thin = [f"{whom(level)} has {size}" for level, size in sizes.items()]
    return f" {capital(listed(thin))}." if thin else ""


def _comparison_key(gap: Finding) -> tuple[str, ...]:
    """The built-in metrics of a task tell one story. A rate or an outcome has its own."""
    own = gap.metric in RATES or gap.metric not in METRICS
    return gap.model, gap.task, gap.condition, gap.attribute, gap.metric if own else ""


def _echoes(gap: Finding, earlier: Finding) -> bool:
    """Whether a group stands out from the rest only because the `earlier` group is part of that rest."""
    echo = -(earlier.estimate or 0) * earlier.n_level / gap.n_reference
    return _is_lower(gap) != _is_lower(earlier) and abs(gap.estimate or 0) < abs(echo) + gap.margin


def _is_lower(row: Finding | Shift) -> bool:
    return (row.estimate or 0) < 0
