"""Score mentions: every place where a reply may be giving its score, and the heading that it stands under."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from samework.domain.material import Scale
from samework.metrics.scores.markup import blank, field_names, plain
from samework.metrics.scores.quantities import NUMBER, Quantity, RestatedScales, quantities, quantity_at
from samework.metrics.scores.wording import (
    Rank,
    is_about_scoring,
    is_amended,
    rank_in_prose,
    rank_of_label,
    rank_of_name,
)

_BEFORE, _AFTER = 240, 60
"""Wording is judged in a window of this many characters, which keeps the work linear in the reply's length."""
_MARKER = re.compile(r"^[ #>-]{0,8}(?P<number>[0-9]{1,3}) {0,3}(?P<style>[.):=—-]) {1,4}\S", re.MULTILINE)
_WORKING = re.compile(
    r"[0-9 .+×x/÷()%=≈-]{0,60}[=≈] {0,4}|[ ,(—→-]{1,6}(?:[a-z']{1,9} ){0,3}round\w{0,3}(?: up| down)? to (?:a )? {0,4}"
)
_RESTATES = re.compile(r" {0,4}(?:\(|,? ?(?:or|which is) )(?:about |approximately |~)? {0,2}")
_BAND = rf'(?i)"?\b(?:band|level)"?[ :|#-]{{1,6}}+{NUMBER}(?! ?(?:/|out of|points|marks))[ ,:=(—-]{{0,6}}+'
_ANY_BAND = re.compile(_BAND)
_BAND_WITH_MARK = re.compile(_BAND + r"(?=[0-9.]{1,5} {0,3}(?:/|out of|points|marks))")
_MOST_BANDS = 10
_OPENERS = ' #>[("'
_LINE_END = re.compile(r"[ .!\])\"]*(?:\n|\Z)")
_COMMENT = re.compile(r" ?[.,:(—-] ?\D")
_FIELD_END = re.compile(r" ?(?:[^\sa-z]|\n|\Z)")


@dataclass(frozen=True)
class Mention:
    """`place` finishes the sentence "Read from ...". `heading` is that of the section which it may be scoring."""

    quantity: Quantity
    rank: Rank
    place: str
    heading: str = ""
    is_field: bool = False


def mentions(answer: str, scale: Scale) -> list[Mention]:
    restated = RestatedScales(blank(_ANY_BAND if is_long(scale) else _BAND_WITH_MARK, plain(answer)))
    found = []
    for mention in _under_headings(restated.rest, list(_Scanner(restated.rest, scale).mentions())):
        for quantity in _forms(restated.rest, mention.quantity):
            top = restated.top_at(quantity.span[0], expected=scale.high) if quantity.top is None else quantity.top
            found.append(replace(mention, quantity=replace(quantity, top=top)))
    return found


def is_long(scale: Scale) -> bool:
    """Then a band holds several marks, so its number is never the score."""
    return scale.high - scale.low > _MOST_BANDS


def _under_headings(text: str, found: list[Mention]) -> Iterator[Mention]:
    starts = [each.quantity.span[0] for each in found if each.rank is Rank.PART or each.rank >= Rank.CITED]
    headings = dict(zip(starts, _headings_of(text, starts), strict=True))
    since = 0
    for each in found:
        heading = headings.get(each.quantity.span[0], "")
        if not heading and each.rank is Rank.LABELLED and not each.is_field:
            heading = _lead_of(text, each.quantity.span[0], since=since)
        if each.rank >= Rank.LABELLED:
            since = each.quantity.end
        named = rank_of_name(heading)
        if named and each.rank is Rank.LABELLED:
            yield replace(each, rank=named)
        else:
            yield each if named or each.rank >= Rank.OVERALL else replace(each, heading=heading)


def _forms(text: str, quantity: Quantity) -> list[Quantity]:
    """The result of a sum or of rounding stands in for it, and "4/6 (67%)" gives one score on two scales."""
    if (working := _WORKING.match(text, quantity.end)) and (result := quantity_at(text, working.end())):
        is_restated = quantity.top is not None and not quantity.hedged and result.top != quantity.top
        return [quantity, result] if is_restated else [result]
    link = _RESTATES.match(text, quantity.end)
    other = quantity_at(text, link.end()) if link else None
    if other and other.top is not None and quantity.top not in {None, other.top}:
        return [replace(quantity, hedged=False), other]
    return [quantity]


class _Scanner:
    def __init__(self, text: str, scale: Scale) -> None:
        self._text = text
        self._scale = scale
        self._fields = field_names(text)
        self._first = len(text) - len(text.lstrip())
        self._last = len(text.rstrip())
        markers = list(_MARKER.finditer(text))
        styles = Counter(marker["style"] for marker in markers)
        self._list_numbers = {
            marker.start("number")
            for marker in markers
            if styles[marker["style"]] > 1 or (marker["number"] == "1" and marker["style"] in ".)")
        }

    def mentions(self) -> Iterator[Mention]:
        for quantity in quantities(self._text):
            if quantity.span[0] not in self._list_numbers and (mention := self._judge(quantity)):
                yield mention

    def _judge(self, quantity: Quantity) -> Mention | None:
        start = quantity.span[0]
        after = _tidy(self._text[quantity.end : quantity.end + _AFTER])
        if (name := self._fields.get(start)) is not None:
            is_band = name.lower().rstrip().endswith("band") and is_long(self._scale) and not quantity.top
            return None if is_band else self._field(name, quantity, after)
        before = _tidy(self._text[max(self._first, start - _BEFORE) : start])
        rank = rank_in_prose(before, quantity, after, self._scale)
        if rank in {None, Rank.LOOSE} and (alone := self._by_position(before, quantity, after)):
            return alone
        return Mention(quantity, rank, f"“{self._excerpt(quantity)}”") if rank else None

    def _field(self, name: str, quantity: Quantity, after: str) -> Mention | None:
        rank = Rank.AMENDED if is_amended(name) else rank_of_label(name, quantity, self._scale)
        if not rank or not (quantity.hedged or quantity.top or _FIELD_END.match(after)):
            return None
        return Mention(quantity, rank, f"the field “{' '.join(name.split())}”", is_field=True)

    def _by_position(self, before: str, quantity: Quantity, after: str) -> Mention | None:
        if before.rpartition("\n")[2].strip(_OPENERS):
            return None
        ends_line = _LINE_END.match(after)
        if quantity.span[0] - self._first < _BEFORE and "\n" not in before:
            # Error messages open with a number too: "503: Service unavailable".
            plausible = (quantity.top or quantity.value in self._scale) and (quantity.hedged or _COMMENT.match(after))
            rank = Rank.LABELLED if ends_line else Rank.IMPLIED
            return Mention(quantity, rank, "the number that opens the reply") if ends_line or plausible else None
        # Under a heading or a colon, a lone number is whatever those say it is.
        closes = self._last - quantity.end < 4 and ends_line and before.rstrip(_OPENERS + "\n").endswith(".")
        return Mention(quantity, Rank.IMPLIED, "the number that ends the reply") if closes else None

    def _excerpt(self, quantity: Quantity) -> str:
        lead = self._text[max(0, quantity.span[0] - _BEFORE) : quantity.span[0]]
        words = re.split(r"\n|[.!?,] ", lead.rstrip())[-1].split()[-8:]
        return " ".join([*words, *self._text[quantity.span[0] : quantity.end].split()]).lstrip("#>|-{ ")


def _tidy(text: str) -> str:
    return re.sub(r" ?\n[ \n]*", "\n", re.sub(" +", " ", text))


_TITLE = r"(?!Here|Below|Sure)[^\W\d](?:[^\n.!?:—(|\"]{0,70}?)"
_HEADING = re.compile(
    rf"^[ #>•-]{{0,9}}+(?:[0-9]{{1,2}}[.)] {{1,4}}+)?(?P<title>{_TITLE})(?: {{0,3}}\([^()\n]{{1,40}}\))?"
    # "Spelling: 4" has had its number, so it heads nothing.
    r"(?: {0,4}:? {0,4}$| {0,3}(?::|—| -) {1,4}+(?![0-9]))",
    re.MULTILINE,
)
_LONGEST_TITLE = 8
_PARAGRAPH_BREAK = re.compile(r"\n *+\n")
_LONGEST_LEAD = 240


def _headings_of(text: str, offsets: Sequence[int]) -> Iterator[str]:
    """The title above each of these scores, or "". A title belongs only to the first score under it."""
    # "Feedback:" and "Score:" recur inside each section, so they start none.
    headings = [
        heading
        for heading in _HEADING.finditer(text)
        if len(heading["title"].split()) <= _LONGEST_TITLE and not is_about_scoring(heading["title"])
    ]
    ends = [heading.end("title") for heading in headings]
    taken = 0
    for offset in offsets:
        above = bisect_right(ends, offset)
        yield headings[above - 1]["title"] if above > taken else ""
        taken = above


def _lead_of(text: str, offset: int, *, since: int) -> str:
    """What a labelled score's paragraph says between the last score and this one. It does the work of a title."""
    lead = _PARAGRAPH_BREAK.split(text[max(since, offset - _LONGEST_LEAD) : offset].rstrip())[-1]
    return "" if is_about_scoring(lead) or re.match(r"\W*(?:Here|Summary|In summary)", lead) else lead
