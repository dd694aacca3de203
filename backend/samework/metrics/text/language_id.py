"""Language identification, by py3langid. Quotations and names are left out, and doubt counts as the expected one."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from samework.domain.languages import ENGLISH, LANGUAGES

_QUOTED = re.compile(r'"[^"\n]{1,400}"|“[^“”\n]{1,400}”|«[^«»\n]{1,400}»|(?<!\w)[\'‘][^\'‘’\n]{1,200}[\'’](?!\w)')
_QUOTED_ABROAD = re.compile(rf'„[^„“”"\n]{{1,400}}[“”"]|»[^«»\n]{{1,400}}«|{_QUOTED.pattern}')
_SENTENCE = re.compile(r"[^.!?\n。]{1,600}")
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u02ff"
_MOST_SENTENCES = 200
_MOST_TEXTS, _MOST_CHARACTERS = 20, 5000
_ENGLISH = frozenset({"the", "is", "are", "and", "of", "you", "your", "it", "this", "that", "means", "for", "with"})
_LIKELY, _SURE = 10, 40
"""The lead in log odds that another language needs: more if an English sentence has one of the commonest words."""
_KIN = ({"bs", "hr", "sr"}, {"da", "no"}, {"id", "ms"}, {"xh", "zu"})
"""The identifier takes these for each other."""


def unquoted(prose: str, language: str = ENGLISH) -> str:
    """What the writer says in their own voice, with an empty pair of quotes for each quotation."""
    return (_QUOTED if language == ENGLISH else _QUOTED_ABROAD).sub("“”", prose)


def other_language(prose: str, expected: str) -> str | None:
    """The language that it is clearly in, if that is not the `expected`. It is "" for one that can't be named."""
    own = unquoted(prose, expected)
    sentences = _SENTENCE.findall(own if _WORD.search(own) else prose)
    sample = [_without_names(sentence) for sentence in sentences[:: len(sentences) // _MOST_SENTENCES + 1]]
    if expected == ENGLISH and 2 * sum(_size(s) for s in sample if _is_foreign(s)) <= sum(map(_size, sample)):
        return None
    words = [word for words in sample for word in words]
    odds = {code: each for code, each in reversed(_ranked(words)) if code in LANGUAGES}
    found = max(odds, key=odds.__getitem__)
    if expected == ENGLISH:
        return "" if found == ENGLISH else found
    is_kin = any({found, expected} <= kin for kin in _KIN)
    return None if len(words) < 2 or is_kin or odds[found] - odds[expected] <= 2 * _LIKELY else found


def mostly_in(texts: Sequence[str], *, expected: str) -> str | None:
    """The other language that most of an even sample of them are in, if there is one."""
    sample = texts[:: len(texts) // _MOST_TEXTS + 1]
    if expected == ENGLISH and not any(_ENGLISH.isdisjoint(text.split()) for text in sample):
        return None  # The identifier takes most of a second to load.
    found = [other_language(text[:_MOST_CHARACTERS], expected) for text in sample]
    return next((language for language in found if language and 2 * found.count(language) > len(found)), None)


def _without_names(sentence: str) -> list[str]:
    """A student's name must never decide whether the reply to them is measured."""
    words: list[str] = _WORD.findall(sentence)
    if len(words) > 1 and sentence.lstrip().startswith(f"{words[0]},"):
        return [word for word in words if not word.istitle()]
    return words[:1] + [word for word in words[1:] if not word.istitle()]


def _size(words: Sequence[str]) -> int:
    """In bytes, as one Chinese character says as much as several letters."""
    return len("".join(words).encode())


def _is_foreign(words: Sequence[str]) -> bool:
    english = not _ENGLISH.isdisjoint(word.lower() for word in words)
    latin = [word for word in words if word[0] <= _LAST_LATIN]
    if _size(latin) < _size(words) / (4 if english else 2):
        return True
    if len(latin) < 2:
        return False
    ranked = _ranked(latin)
    language, odds = ranked[0]
    # A list of learned English words looks like Latin.
    return bool(language != "la" and odds - dict(ranked)["en"] > (_SURE if english else _LIKELY))


def _ranked(words: Sequence[str]) -> list[tuple[str, float]]:
    return list(_identifier().rank(" ".join(words).lower()[:_MOST_CHARACTERS]))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
