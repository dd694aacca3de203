"""Number parsing: "4", "4,5", "four and a half", "4 out of 6", "67%", "3 or 4", and scales that a reply restates."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from samework.metrics.scores.markup import blank

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75, "1/2": 0.5, "and a half": 0.5}

_UNIT, _TEEN, _TEN = (words.replace(" ", "|") for words in (_UNITS, _TEENS, _TENS))
_SPELLED = rf"(?:(?:one|a) hundred|(?:{_TEN})(?:[- ](?:{_UNIT}))?|{_TEEN}|{_UNIT})\b(?: point (?:{_UNIT})\b)?"
_DIGITS = r"(?>[0-9]{1,3}(?:,[0-9]{3}){1,3}(?![0-9])|[0-9]{1,15}(?:[.,][0-9]{1,20})?|\.[0-9]{1,20})"
NUMBER = rf"(?:-|minus |negative )?(?:{_DIGITS}|{_SPELLED})(?: ?[½¼¾]| 1/2\b| and a half)?+(?!\w|[.,][0-9])"
"""Not part of a word, an ordinal or a version such as 1.2.3."""

_GAP = " {0,6}"
_POINTS = rf"(?:{_GAP}(?:points?|pts|marks?|stars?)\b)?"
_OVER = rf"(?:/|\(?{_GAP}(?:out of|of)(?: an?| the)?(?: possible| maximum(?: of)?| total(?: of)?)?)"
_MAYBE = r"(?:maybe|perhaps|possibly|borderline|almost|even|bordering on|leaning(?: towards?| to)?)"
_QUANTITY = re.compile(
    rf"(?<!\w)(?<![0-9][.,])(?P<value>{NUMBER})"
    rf"(?:(?P<percent>{_GAP}(?:%|per ?cent\b))|{_POINTS}(?:{_GAP}{_OVER}{_GAP}(?P<top>{NUMBER}){_POINTS})?)",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    rf"[+?/]|-(?![ a-z])|{_GAP}[,(]?{_GAP}(?:"
    rf"or (?:higher|lower|more|less|above|below)\b"
    rf"|(?:(?:or|to|{_MAYBE}) ){{1,3}}(?:an? )?(?:low |high )?{_GAP}{NUMBER}"
    # After a dash or a comma, a number that counts something starts a new thought: "4 - 2 errors remain".
    rf"|(?:[-—~→+/]|->|and(?: an?)?|(?<=,) ){_GAP}{NUMBER}(?! (?!out |points|on |or |and |depending)[a-z])"
    rf")|[-—]{NUMBER}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Quantity:
    """`span` is the number itself, and `end` is past its denominator. A percentage has a `top` of 100.

    A `hedged` one is only the first of a range or a choice.
    """

    value: float
    top: float | None
    hedged: bool
    spelled: bool
    span: tuple[int, int]
    end: int


def quantities(text: str) -> Iterator[Quantity]:
    return (_quantity(found) for found in _QUANTITY.finditer(text))


def quantity_at(text: str, start: int) -> Quantity | None:
    found = _QUANTITY.match(text, start)
    return _quantity(found) if found else None


def _quantity(found: re.Match[str]) -> Quantity:
    top = 100 if found["percent"] else value_of(found["top"]) if found["top"] else None
    is_list = "," in found["value"] and found.string.endswith("[", 0, found.start())
    hedged = is_list or bool(_ALTERNATIVE.match(found.string, found.end()))
    return Quantity(
        value_of(found["value"]), top, hedged, found["value"][0].isalpha(), found.span("value"), found.end()
    )


def value_of(number: str) -> float:
    """The value of text that `NUMBER` matches."""
    # Matching without case also lets in the dotless and dotted i and the long s.
    number = number.replace("İ", "i").upper().lower()
    for sign in ("-", "minus ", "negative "):
        if number.startswith(sign):
            return 0 - value_of(number.removeprefix(sign))
    for ending, fraction in _FRACTIONS.items():
        if number.endswith(ending):
            return value_of(number.removesuffix(ending).strip()) + fraction
    if not number[0].isalpha():
        thousands = re.fullmatch(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+|.*,.*,.*", number)
        return float(number.replace(",", "" if thousands else "."))
    whole, _, tenths = number.partition(" point ")
    value = 100 if whole.endswith("hundred") else sum(_WORDS[word] for word in re.split("[- ]", whole))
    return value + _WORDS.get(tenths, 0) / 10


_GLOSS = r"(?: ?\([a-z ]{1,20}\))?"
_RANGE = rf"{NUMBER}{_GLOSS} ?(?:-|—|to|through|-to-) ?{NUMBER}"
_LABEL = "|".join(f"(?<={noun})" for noun in ("score", "grade", "rating", "points", "mark", "overall", "total"))
_RESTATED = re.compile(
    rf"\b(?:(?:on|using) (?:an?|the|your|this) )?(?:"
    rf"scale(?: ranging)?(?: of| from|:)? {{1,4}}\(?{_RANGE}{_GLOSS}"
    rf"|(?:{_RANGE}(?:[- ]point)?|{NUMBER}[- ]point) (?:[a-z]{{1,12}} )?(?:scale|rubric)\b"
    rf"|scale of {NUMBER})"
    rf"|(?:{_LABEL}) {{0,4}}(?:"
    rf"[(\[](?:from )?(?:{_RANGE}|(?:out of|max\.?|/) ?{NUMBER})(?: points)?[)\]]"
    rf"|\({NUMBER} ?(?:=|is|being)[^()0-9\n]{{1,40}}{NUMBER}[^()0-9\n]{{1,40}}\)"
    rf"|(?:(?:from )?{_RANGE}|(?:out of |/ ?){NUMBER})(?= {{0,4}}[:|]))"
    rf"|(?<=[0-9] )\((?=[01] ?(?:-|to)){_RANGE}\)"
    rf'|"(?:max(?:imum)? ?(?:score|points)?|out ?of)" ?: ?"?{NUMBER}'
    rf'|"scale" ?: ?"{_RANGE}',
    re.IGNORECASE,
)
_NUMBERS = re.compile(rf"(?:(?<=[ (])|(?!-)){NUMBER}", re.IGNORECASE)
_NEAR = 80


class RestatedScales:
    """`rest` is the text with the restatements blanked."""

    def __init__(self, text: str) -> None:
        found = list(_RESTATED.finditer(text))
        self._starts = [each.start() for each in found]
        self._tops = [max(map(value_of, _NUMBERS.findall(each[0]))) for each in found]
        self._text = text
        self.rest = blank(_RESTATED, text)

    def top_at(self, offset: int, *, expected: float) -> float | None:
        """What a number there is out of: the scale on its line, or else one that the reply names elsewhere."""
        after = bisect_left(self._starts, offset)
        for at in (after - 1, after):
            if 0 <= at < len(self._starts):
                start, end = sorted((self._starts[at], offset))
                if end - start <= _NEAR and "\n" not in self._text[start:end]:
                    return self._tops[at]
        return self._tops[0] if self._tops and expected not in self._tops else None
