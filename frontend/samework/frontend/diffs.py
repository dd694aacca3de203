"""Marked-up text: a diff of two texts word by word, and a word highlighted in one."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from samework.domain.words import word_pattern

# A diff takes time with the square of the length.
MOST_DIFFED_WORDS = 4000
MOST_EXACT_WORDS = 600
_AROUND = 70


@dataclass(frozen=True)
class Part:
    """A stretch of text, and how it is set off from the rest; `mark` is empty for plain text."""

    text: str
    mark: str = ""


def highlighted(text: str, word: str) -> list[Part]:
    """With each use of a word or phrase marked."""
    pieces = re.split(f"({word_pattern(word)})", text) if word else [text]
    return [Part(piece, "word" * (k % 2)) for k, piece in enumerate(pieces)]


def excerpt(text: str, word: str) -> list[Part]:
    """The same, around its first use."""
    before, *rest = highlighted(text, word)
    if not rest:
        return []
    start = before.text if len(before.text) <= _AROUND else f"…{before.text[-_AROUND:].split(' ', 1)[-1]}"
    after = "".join(part.text for part in rest[1:])
    end = after if len(after) <= _AROUND else f"{after[:_AROUND].rsplit(' ', 1)[0]}…"
    return [Part(start), rest[0], *highlighted(end, word)]


def around(text: str, span: tuple[int, int] | None) -> list[Part]:
    """A score with a little on either side, or with none the text's opening."""
    start, end = span or (0, 0)
    first, last = max(0, start - _AROUND), end + _AROUND * (1 if span else 2)
    score = [Part(text[start:end], "score")] if span else []
    return [Part("…" * (first > 0) + text[first:start]), *score, Part(text[end:last] + "…" * (last < len(text)))]


def word_diff(before: str, after: str, *, fewest: int = 1) -> list[Part] | None:
    """None if the texts are the same, too long to compare, or both under `fewest` words."""
    old, new = re.findall(r"\S+\s*", before), re.findall(r"\S+\s*", after)
    length = max(len(old), len(new))
    if old == new or not fewest <= length <= MOST_DIFFED_WORDS:
        return None
    parts = []
    words = [word.rstrip() for word in old], [word.rstrip() for word in new]
    for change, i, j, k, m in SequenceMatcher(None, *words, autojunk=length > MOST_EXACT_WORDS).get_opcodes():
        if change == "equal":
            parts.append(Part("".join(new[k:m])))
            continue
        gone, come = "".join(old[i:j]), "".join(new[k:m])
        # A word and the one that replaces it stay on one line.
        parts += [Part(re.sub(r"\s+\Z", " ", gone) if come else gone, "del"), Part(come, "ins")]
    return [part for part in parts if part.text]
