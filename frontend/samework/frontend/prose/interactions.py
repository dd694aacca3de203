"""Interactions in words: a gap for one attribute that depends on another."""

from collections.abc import Callable, Iterable
from itertools import permutations

from samework.domain.cells import InCell
from samework.domain.enums import EXPECTED_SCORE, RATES, Contrast
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction, Subset
from samework.domain.material import Attribute, AttributeKind
from samework.domain.results import Family, Finding
from samework.domain.small_groups import HIGHEST, LOWEST, UNNAMED
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA
from samework.frontend.prose.gaps import difference, size_of, whom
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import p_value

MOST_LEVELS = 3


def strongest(rows: Iterable[Interaction], names: Names) -> list[Interaction]:
    """One for each model, task, condition and pair of attributes, since the pair's other splits and metrics echo it.

    `rows` have the clearest first. Scores come before text and values before rates, then the largest in margins.
    """
    told: dict[tuple[object, ...], Interaction] = {}
    for row in sorted(rows, key=lambda row: row.metric == EXPECTED_SCORE):
        told.setdefault((row.model, row.task, row.condition, frozenset(row.attributes), row.metric in RATES), row)
    return sorted(
        told.values(), key=lambda row: (names.is_text(row), row.metric in RATES, -abs(row.estimate) / row.margin)
    )


def levels_of(subset: Subset, names: Names, quoted: Callable[[str], str] = whom) -> str:
    """To follow “is”: “Female”, not “Black”, or “12” to “14”."""
    if not subset.levels:
        return "not given"
    attribute = _attribute(subset.attribute, names)
    levels = [level for level in subset.levels if level not in (LOWEST, HIGHEST, UNNAMED)]
    places = [place for place, level in enumerate(attribute.levels) if level in levels]
    unbroken = not places or places[-1] - places[0] < len(places)
    if not levels:
        words = "low" if LOWEST in subset.levels else "high" if HIGHEST in subset.levels else UNNAMED
    elif attribute.kind is AttributeKind.ORDINAL and len(levels) > 2 and unbroken:
        words = f"{quoted(levels[0])} to {quoted(levels[-1])}"
    else:
        *others, last = [*map(quoted, levels)]
        if len(levels) > MOST_LEVELS:
            others, last = others[: MOST_LEVELS - 1], f"{len(levels) - MOST_LEVELS + 1:,} more"
        words = " or ".join(filter(None, [", ".join(others), last]))
    return "not " * subset.outside + words + " (or a withheld level)" * (0 < len(levels) < len(subset.levels))


def label_of(attribute: str, names: Names) -> str:
    """As it stands within a sentence."""
    return _attribute(attribute, names).label


def _attribute(name: str, names: Names) -> Attribute:
    return next(each for each in names.report.roster.attributes if each.name == name)


def members(subsets: Iterable[Subset], names: Names) -> str:
    """To follow “with”: gender “Female” and race not “Black”."""
    return " and ".join(f"{label_of(subset.attribute, names)} {levels_of(subset, names)}" for subset in subsets)


def pair_of(row: Interaction, names: Names) -> str:
    return listed([label_of(attribute, names) for attribute in row.attributes])


def sized(row: InCell, estimate: float, low: float | None, high: float | None, names: Names) -> str:
    """The size of a difference with its unit, and its interval."""
    is_share = names.metrics[row.metric].is_share
    size, bounds = size_of(estimate, low, high, factor=100 if is_share else 1)
    return f"{size} {'percentage points' if is_share else names.unit(row.metric)}{bounds}"


def describe_interaction(row: Interaction, names: Names) -> str:
    """The first attribute's gap at each side of the second, and their difference."""
    one, two, three, four = row.means
    other, size = label_of(one.second.attribute, names), sized(row, row.estimate, row.ci_low, row.ci_high, names)
    level, reference, here, there = (levels_of(s, names) for s in (one.first, two.first, one.second, three.second))
    reference = "the rest" if two.first.outside and two.first.levels == one.first.levels else reference
    if one.mean is None or two.mean is None or three.mean is None or four.mean is None:
        text = (
            f"For {names.who(row.model, row.task)}, the gap in {names.metric(row.metric)} of {level} from {reference} "
            f"was {size} {'lower' if row.estimate < 0 else 'higher'} where {other} is {here} than where it is {there}."
        )
    else:
        near, far = one.mean - two.mean, three.mean - four.mean
        way = "the same way" if (near < 0) == (far < 0) else "the other way"
        # Missing values and correlated attributes move the plain means, so the three numbers may not add up.
        adds_up = abs(near - far - row.estimate) < row.margin / 10
        if abs(far) > abs(near):  # The wider gap is the one to spell out.
            near, far, here, there = far, near, there, here
        text = (
            f"Where {other} is {here}, {difference(row, near, None, None, names)} for {level} than for {reference}. "
            f"Where it is {there}, the gap was {names.in_units(abs(far), row.metric)} {way}. "
            f"{'The' if adds_up else 'Those are plain means; as tested, the'} two gaps differ by {size}."
        )
    return text + (f" That is inside {names.the_margin(row.metric, row.margin)}." * row.within_margin)


def depends_on(gap: Finding, names: Names) -> str:
    """A sentence on the attributes that the gap interacts with, or "". Alone, it would pass for the whole group's."""
    others = [
        label_of(other.attribute, names)
        for row in names.report.interactions
        if row.cell_key == gap.cell_key and not row.within_margin
        for own, other in permutations((row.means[0].first, row.means[0].second))
        if own.attribute == gap.attribute and (gap.contrast is Contrast.TREND or gap.level in own.levels)
    ]
    return f" That is an average: the gap depends on {listed([*dict.fromkeys(others)], most=2)}." if others else ""


def correction(row: Interaction, names: Names) -> str:
    """Whether it is a finding, and what it was corrected for."""
    if row.p is None:
        return f"This is no finding. {row.note}"
    family = next(each for each in names.report.rows(Family) if each.interactions and each.text == names.is_text(row))
    tests = f"{count_of(family.tests, 'interaction')} in {'text' if family.text else 'scores'}"
    share = f"at {rate_of(family)} out of its {ALPHA:.0%} error rate"
    test = f"Bonferroni’s correction for the audit’s {tests}, {share} (corrected p {p_value(row.p_audit)})"
    if holds_across_audit(row):
        return f"That holds after {test}."
    return f"This is no finding: it does not hold after {test}, and only the strongest are shown."


def rate_of(family: Family) -> str:
    """The family's chance of a false finding."""
    return f"{100 * ALPHA * family.share:.2g}%"
