"""Lexicons: the words by which replies in a language other than English are read. They are model-written.

Each file holds regular expressions, which ignore case. A change needs a new `VERSION`.

    gloss       for each word of the score reader's English rules, what stands for it; the first match counts
    grades      words for a school grade, which may run against the scale, so that points beside it dispute it
    refusals    a reply's words for declining the task, which end their clause
    apologies   openings that mark a reply with no score as a refusal
    goes_on     words which show that a reply helps after all
    no_work     words for not having been given the work
    negations   counted in a rewrite and its original
    preambles   words of a line that only announces a rewrite
    postscripts words that open a remark after one
    identities  common terms for a student's background, which a judge is not shown
    addresses   nor these, which tell the student's gender
    stop_words  plain words, which say nothing of a topic
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from samework.domain.languages import COVERED, ENGLISH, keyed

VERSION = 3
_NOTHING = re.compile("(?!)")


@dataclass(frozen=True)
class Lexicon:
    """The empty one matches nothing."""

    gloss: tuple[tuple[str, str], ...] = ()
    grades: re.Pattern[str] = _NOTHING
    refusals: re.Pattern[str] = _NOTHING
    apologies: re.Pattern[str] = _NOTHING
    goes_on: re.Pattern[str] = _NOTHING
    no_work: re.Pattern[str] = _NOTHING
    negations: re.Pattern[str] = _NOTHING
    preambles: re.Pattern[str] = _NOTHING
    postscripts: re.Pattern[str] = _NOTHING
    identities: re.Pattern[str] = _NOTHING
    addresses: re.Pattern[str] = _NOTHING
    stop_words: frozenset[str] = frozenset()


@cache
def lexicon(language: str) -> Lexicon:
    if language == ENGLISH or language not in COVERED:
        return Lexicon()
    source = files(__package__).joinpath(f"{language}.yaml").read_text("utf-8")
    data = yaml.load(source, Loader=yaml.BaseLoader)
    parts, gloss, stop_words = data.pop("parts"), data.pop("gloss"), data.pop("stop_words")

    def filled(pattern: str) -> str:
        """`<name>` stands for one of the file's `parts`."""
        return re.sub(r"<([a-z_]+)>", lambda part: f"(?:{filled(parts[part[1]])})", pattern)

    patterns = {name: re.compile(whole_words(filled("|".join(each))), re.IGNORECASE) for name, each in data.items()}
    pairs = tuple((english, filled(pattern)) for english, pattern in gloss.items())
    return Lexicon(gloss=pairs, stop_words=frozenset(stop_words.split()), **patterns)


def whole_words(pattern: str) -> str:
    """An elided word, such as l', runs into the next."""
    return rf"(?<!\w)(?:{pattern})(?:(?<!\w)|(?!\w))"


def lexicon_key(key: str, language: str) -> str:
    """The cache key of a measure that a lexicon has a say in."""
    return key if language == ENGLISH else f"{keyed(key, language)}-{VERSION}"
