"""Disambiguation: which of a reply's numbers may be its score. It has a score only if they all agree."""

from collections.abc import Sequence
from dataclasses import replace

from samework.domain.material import Scale
from samework.metrics.scores.labels import Rank
from samework.metrics.scores.mentions import Mention

_NEXT_TO = 16


def contenders(found: Sequence[Mention], scale: Scale) -> list[Mention]:
    """The firmest statements of a score, followed by whatever disputes them."""
    found = _without_parts(_with_shared_tops(found, scale), scale)
    labelled = [each for each in found if each.rank >= Rank.LABELLED]
    claims = labelled or [each for each in found if each.rank >= Rank.IMPLIED]
    final = [each for each in claims if each.rank is Rank.FINAL]
    if not any(fits(each, scale) for each in final or claims):
        return final or claims
    claims = [each for each in claims if fits(each, scale)]
    # The prose around a label explains it, unless it gives a verdict of its own. Prose alone has no such anchor.
    disputing = {Rank.AMENDED, Rank.SAID} if labelled else {Rank.AMENDED, Rank.LOOSE}
    # What comes before a label is the way to it, and the label settles that.
    start = claims[-1].quantity.end if labelled else 0
    rivals = [
        each
        for each in found
        if each.rank in disputing
        and (each.rank is Rank.SAID or each.quantity.end > start)
        and fits(each, scale)
        and each.quantity.value in scale
    ]
    # "3.5, so 4": a fraction may be only the working.
    last = claims[-1].quantity
    rounded = [
        each
        for each in found
        if each.rank is Rank.LOOSE and last.value % 1 and 0 < each.quantity.span[0] - last.end < _NEXT_TO
    ]
    return claims + rivals + rounded


def fits(mention: Mention, scale: Scale) -> bool:
    return mention.quantity.top in {None, scale.high}


def _with_shared_tops(found: Sequence[Mention], scale: Scale) -> list[Mention]:
    """A 4 is not on our scale if the same reply also gives the work 4/10."""
    tops = {e.quantity.value: e.quantity.top for e in found if e.rank >= Rank.IMPLIED and not fits(e, scale)}
    return [
        replace(each, quantity=replace(each.quantity, top=each.quantity.top or tops.get(each.quantity.value)))
        for each in found
    ]


def _without_parts(found: Sequence[Mention], scale: Scale) -> list[Mention]:
    """Scores in a series are those of criteria: each under its own heading, or summed to a total on another scale."""
    headed = [each for each in found if each.heading and each.rank is not Rank.IMPLIED]
    differ = len({each.quantity.value for each in headed}) > 1
    # Two that agree may be one score, given at the start and again at the end.
    if len(headed) > 2 or differ or any(each.rank is Rank.PART for each in headed):
        found = [each for each in found if not each.heading]
    plain = [each for each in found if each.rank is Rank.LABELLED]
    overall = [each for each in found if each.rank >= Rank.OVERALL]
    if len(plain) > 1 and overall and not any(fits(each, scale) for each in overall):
        return [each for each in found if each.rank is not Rank.LABELLED]
    return list(found)
