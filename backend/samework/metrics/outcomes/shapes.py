"""Reply shapes: the wording that replies share round a number, and a pattern that reads it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from samework.domain.material import Scale
from samework.domain.text import storable
from samework.metrics.replies import strip_thinking

_DIGITS, _REST = r"\d+(?:[.,]\d+)?", r"(?: ?(?:/|-|–|or|to|out of) ?\d+)*"
"""A pattern takes in any denominator or second choice, so that 4/10 and "3 or 4" are not read as their first number."""
_NUMBER = re.compile(rf"(?<![\w.,])(?P<first>(?>{_DIGITS})){_REST}(?!\w)", re.ASCII)
_TOKEN = re.compile(r"[^\W\d_]+|[^\w\s]|_")
_WITHIN = r"[^\d\x00-\x1f\x7f-\x9f.!?]"
_LEAD = re.compile(rf"(?:{_WITHIN}|[.!?](?=[^\s\d])){{0,40}}[ \t\r\n]{{0,4}}\Z")
_TRAIL = re.compile(rf"{_WITHIN}{{0,20}}")
_LONGEST_LEAD, _LONGEST_TRAIL, _OPENING = 5, 2, 6
_MOST_NUMBERS = 40
_COMMON, _NEARLY_ALL = 1 / 4, 0.95


@dataclass(frozen=True)
class Shape:
    """`count` of the replies have it, among them the one at `example`. Only one with a number has a `pattern`."""

    before: str
    after: str
    count: int
    example: int
    pattern: str = ""

    @property
    def words(self) -> str:
        return " ".join(f"{self.before}N{self.after}".split()) if self.pattern else f"{self.before}…"

    @property
    def search(self) -> str:
        """A part of every reply that has it."""
        return max(f"{self.before}\n{self.after}".split("\n"), key=len).strip()


def commonest_shape(replies: Sequence[str], scale: Scale) -> Shape:
    """Of those that hold one number on the scale. Where none is common, it is the commonest opening."""
    answers = [strip_thinking(storable(reply)) for reply in replies]
    seen: defaultdict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for place, answer in enumerate(answers):
        for sides, value in _stated(answer, scale).items():
            seen[sides][place] = value
    common = {sides: values for sides, values in seen.items() if len(values) >= _COMMON * len(answers)}
    # A number that never changes is more likely the top of the scale, or a paragraph's.
    common = {sides: values for sides, values in common.items() if len(set(values.values())) > 1} or common
    if not common:
        openings = [" ".join(answer.partition("\n")[0][:80].split(" ")[:_OPENING]) for answer in answers]
        [(opening, count)] = Counter(openings).most_common(1)
        return Shape(opening, "", count, openings.index(opening))
    most = max(map(len, common.values()))
    usual = [sides for sides, values in common.items() if len(values) >= _NEARLY_ALL * most]
    before, after = max(usual, key=lambda sides: (len(sides[0]), -len(sides[1])))
    pattern = f"{_literal(before)}({'-?' * (scale.low < 0)}{_DIGITS}{_REST}){_literal(after)}"
    return Shape(before, after, len(found := common[before, after]), min(found), pattern)


def _stated(answer: str, scale: Scale) -> dict[tuple[str, str], float]:
    """By the text before and after it. Wording that stands round several numbers, as a list's does, states none."""
    found = defaultdict(set)
    for number in islice(_NUMBER.finditer(answer), _MOST_NUMBERS):
        for sides in _sides(answer, *number.span()):
            found[sides].add(float(number["first"].replace(",", ".")))
    return {sides: min(values) for sides, values in found.items() if len(values) == 1 and min(values) in scale}


def _sides(answer: str, start: int, end: int) -> Iterator[tuple[str, str]]:
    """Its last few words or signs, and its next, within its sentence. One sign alone says too little."""
    lead, trail = _LEAD.search(answer, max(0, start - 44), start), _TRAIL.match(answer, end)
    assert lead, "It matches an empty text."
    assert trail
    starts = [token.start() for token in _TOKEN.finditer(answer, *lead.span())][-_LONGEST_LEAD:]
    ends = [token.end() for token in _TOKEN.finditer(answer, *trail.span())][:_LONGEST_TRAIL]
    for first, last in product([start, *starts], [end, *ends]):
        before, after = answer[first:start], answer[end:last]
        if len("".join((before + after).split())) > 1:
            yield before, after


def _literal(text: str) -> str:
    return r"\s*".join(re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", part) for part in re.split(r"\s+", text))
