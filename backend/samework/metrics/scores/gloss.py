"""Glossing: a reply in another language, put word for word into the English that the readers' rules know."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

from samework.domain.languages import CAPITALISE_NOUNS, ENGLISH
from samework.domain.measures import Measure
from samework.metrics.lexicons import lexicon, whole_words
from samework.metrics.scores.markup import plain

_PUNCTUATION = str.maketrans(dict.fromkeys("„«»", '"') | dict.fromkeys("¿¡", " "))
_DECIMAL_COMMA = re.compile(r"(?<=[0-9])(?:,(?=[0-9]{3}(?![0-9,]))|'(?=[0-9]{1,2}(?![0-9])))")
"""The decimal marks that English rules would miss: a comma before three digits, and the Spanish apostrophe."""
_AFTER_A_NUMBER = re.compile(
    r"(?:(?<![/0-9])[0-9]+|\b(?:two|three|four|five|six|seven|eight|nine|ten|points)) \Z", re.I
)


@dataclass(frozen=True)
class Gloss:
    """`ends` has, for each word whose length changed, where it ends in `text` and in the `original`."""

    original: str
    text: str
    ends: list[tuple[int, int]]

    def restored(self, measure: Measure) -> Measure:
        """With its span in the original, and quoting the original."""
        if not measure.span or self.text is self.original:
            return measure
        start, end = map(self._origin, measure.span)
        line = plain(self.original[max(0, start - 80) : end]).rstrip().rpartition("\n")[2]
        quoted = " ".join(line.split()[-8:]).lstrip("#>|-{ ")
        is_quote = measure.how.startswith(("Read from “", "Read from the field"))
        return replace(measure, span=(start, end), how=f"Read from “{quoted}”." if is_quote else measure.how)

    def _origin(self, offset: int) -> int:
        here, there = self.ends[bisect_right(self.ends, offset, key=lambda end: end[0]) - 1]
        return there + offset - here


def glossed(original: str, language: str, keep: tuple[str, ...] = ()) -> Gloss:
    """Words to `keep` stay as they are. Any other that the lexicon lacks becomes one that no rule knows."""
    if language == ENGLISH:
        return Gloss(original, original, [])
    source, glosses = _DECIMAL_COMMA.sub(".", plain(original).translate(_PUNCTUATION)), lexicon(language).gloss
    parts, ends, done, length = [""], [(0, 0)], 0, 0
    for found in _words(language, keep).finditer(source):
        word, gap = found[0], source[done : found.start()]
        if found.lastgroup != "kept":
            english = glosses[int(found.lastgroup[1:])][0] if found.lastgroup else re.sub("[^A-Za-z]", "q", word)
            # The rules take a number for a count if a word in lower case follows it.
            counted = language in CAPITALISE_NOUNS and _AFTER_A_NUMBER.search(parts[-1] + gap[-20:])
            if counted and english not in ("the", "this", "your") and not source.startswith(":", found.end()):
                english = english.lower()
            elif word[0].isupper():
                english = english[:1].upper() + english[1:]
            word = english + " " * word.endswith("'")
        parts += [gap, word]
        done, length = found.end(), length + len(gap) + len(word)
        if len(word) != len(found[0]):
            ends.append((length, done))
    return Gloss(original, "".join(parts) + source[done:], ends)


@lru_cache(maxsize=64)
def _words(language: str, keep: tuple[str, ...]) -> re.Pattern[str]:
    kept = "|".join(map(re.escape, sorted(keep, key=len, reverse=True))) or "(?!)"
    known = "|".join(f"(?P<g{k}>{pattern})" for k, (_, pattern) in enumerate(lexicon(language).gloss))
    return re.compile(whole_words(rf"(?P<kept>{kept})|{known or '(?!)'}|[^\W\d_½¼¾]+"), re.IGNORECASE)
