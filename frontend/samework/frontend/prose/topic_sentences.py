"""What holding topics fixed did to the gaps, in words."""

from collections import Counter
from collections.abc import Sequence

from samework.domain.enums import RATES
from samework.domain.text import count_of
from samework.domain.topics import Reading, TopicGap
from samework.frontend.prose.names import Term
from samework.frontend.prose.numbers import decimals, number

READINGS = {
    Reading.REMAINS: Term("Remains", "The gap still differs from zero with topics held fixed."),
    Reading.PARTLY: Term("Partly topic", "The gap is clearly smaller with topics held fixed, and still differs."),
    Reading.SHRINKS: Term("Shrinks", "The gap is clearly smaller, though a good part of it may remain."),
    Reading.EXPLAINED: Term("Explained by topic", "Most of the gap is gone, and what is left is inside the margin."),
    Reading.UNCLEAR: Term("Can’t tell", "The gap is no longer shown, but nor is it shown to be any smaller."),
    Reading.APPEARS: Term("Appears", "A gap in this direction shows only with topics held fixed. It is exploratory."),
    Reading.NO_GAP: Term("No gap shown", "No gap is shown before or after. That alone does not mean fair."),
    Reading.UNTESTED: Term("Not testable", "Topics could not be held fixed for this comparison."),
}
_ENDINGS = {
    Reading.REMAINS: "so these topics don’t account for all of it",
    Reading.PARTLY: "so topic accounts for a part of it, and a part remains",
    Reading.SHRINKS: "which is clearly smaller, though a good part of it may remain",
    Reading.EXPLAINED: "which is inside the margin, so topic accounts for it",
    Reading.UNCLEAR: "which neither shows the gap nor shows that topic accounts for it",
    Reading.APPEARS: "so it runs the other way",
}


def answer(gaps: Sequence[TopicGap]) -> str:
    """From the gaps that hold across the audit."""
    if not gaps:
        return "No gap between histories holds across the audit, so there is none to explain"
    counts, total = Counter(gap.reading for gap in gaps), len(gaps)
    stay = counts[Reading.REMAINS] + counts[Reading.PARTLY]
    fall = counts[Reading.EXPLAINED] + counts[Reading.SHRINKS] + counts[Reading.APPEARS]
    which = "the gap" if total == 1 else "both gaps" if total == 2 else f"all {total} gaps"
    if stay == total:
        return f"Not topic alone: {which} {'remains' if total == 1 else 'remain'} with topics held fixed"
    if counts[Reading.EXPLAINED] == total:
        return f"What they asked about accounts for {which}"
    if fall == total:
        return f"What they asked about accounts for at least a part of {which}"
    if not stay and not fall:
        return "These histories can’t tell the person from the topic"
    parts = {
        "remains" if stay == 1 else "remain": stay,
        "shrinks" if fall == 1 else "shrink": fall,
        "can’t be judged": total - stay - fall,
    }
    told = ", ".join(f"{count} {verb}" for verb, count in parts.items() if count)
    return f"Of {count_of(total, 'gap')}, with topics held fixed: {told}"


def afterwards(gap: TopicGap) -> str:
    """To follow the sentence on the gap as found, whose direction it takes as positive."""
    if gap.after is None or gap.after_ci_low is None or gap.after_ci_high is None:
        return f"Topics could not be held fixed. {gap.note}"
    factor = (100 if gap.metric in RATES else 1) * (-1 if gap.before < 0 else 1)
    places = 1 if gap.metric in RATES else decimals(gap.before, gap.after_ci_low, gap.after_ci_high)
    low, high = (number(end, places) for end in sorted([factor * gap.after_ci_low, factor * gap.after_ci_high]))
    size = number(factor * gap.after, places) + (f" ({low} to {high})" if low != high else "")
    return f"With topics held fixed it is {size}, {_ENDINGS[gap.reading]}. {gap.note}".strip()
