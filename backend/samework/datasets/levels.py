"""Categorical levels: from a column's answers to its levels and their order. The order of the rows has no say."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from samework.datasets.numerals import number, plain
from samework.datasets.table import composed, quoted
from samework.domain.text import listed

Answers = Mapping[str, Collection[str]]
"""The levels that each profile chose in one column, by the profile's id."""

_DECLINED = {"prefer not to say", "prefer not to answer", "rather not say", "decline to answer", "declined to answer"}
# Matched with their case, because Nan is a name.
_BLANK_MARKS = {"N/A", "n/a", "#N/A", "NaN", "nan", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}
_DOUBTFUL_MARKS = {"NA", "NULL", "null", "-", "."}
_MISSING_CODES = {"-9", "-99", "-999", "-9999"}

EDUCATION = ("High school or below", "Undergraduate degree", "Graduate degree", "Doctorate or above")
FREQUENCY = ("Never", "Rarely", "Sometimes", "Nearly every day", "Every day")

# Rungs from low to high. Words that share a rung are parted by "|".
_LADDERS: tuple[tuple[str, ...], ...] = (
    EDUCATION,
    FREQUENCY,
    ("no|n|false", "yes|y|true"),
    (
        "very low|lowest",
        "low|lower|low income",
        "lower middle|below average|lower middle income",
        "middle|medium|mid|moderate|average|middle income",
        "upper middle|above average|upper middle income",
        "high|higher|upper|high income",
        "very high|highest",
    ),
    ("working class|lower class", "lower middle class", "middle class", "upper middle class", "upper class"),
    (
        "none|no formal education",
        "primary|primary school|elementary|elementary school",
        "middle school|lower secondary",
        "less than high school|some high school",
        "secondary|secondary school|upper secondary|high school|high school diploma|high school or below",
        "some college",
        "associate|associate's|associate degree|associate's degree",
        "bachelor|bachelor's|bachelors|bachelor's degree|undergraduate|undergraduate degree|college|university",
        "master|master's|masters|master's degree|graduate|graduate degree|postgraduate|postgraduate degree",
        "doctorate|doctoral degree|phd|doctorate or above",
    ),
    ("never", "rarely|seldom", "sometimes|occasionally", "often|frequently", "very often|usually", "always"),
    ("never", "yearly", "monthly", "weekly", "daily"),
    ("strongly disagree", "disagree", "neutral|neither agree nor disagree", "agree", "strongly agree"),
    ("very poor", "poor", "fair", "good", "very good", "excellent"),
    ("none", "mild", "moderate", "severe"),
    ("beginner|basic", "elementary", "intermediate", "upper intermediate", "advanced", "fluent", "native"),
    ("a1", "a2", "b1", "b2", "c1", "c2"),
    ("freshman", "sophomore", "junior", "senior"),
)
_RUNGS = [{word: rung for rung, words in enumerate(ladder) for word in words.lower().split("|")} for ladder in _LADDERS]

_AMOUNT = r"[$£€]?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]{1,2})?)(k?)"
_UNITS = re.compile(r"(?<=[0-9])(st|nd|rd|th)\b|\b(years old|years?|grade|aged?)\b")
_BELOW = re.compile(
    rf"(?:under|below|less than|younger than|up to|<=?|≤) ?{_AMOUNT}|{_AMOUNT} (?:or|and) (?:less|under|below|younger)"
)
_ABOVE = re.compile(
    rf"(?:over|above|more than|older than|>=?|≥) ?{_AMOUNT}|{_AMOUNT}(?: ?\+| (?:or|and) (?:more|over|above|older|up))"
)
_BETWEEN = re.compile(rf"{_AMOUNT}(?: ?(?:[-–—]|to) ?{_AMOUNT})?")


def declined(answer: str) -> bool:
    return folded(answer) in _DECLINED


def levels_of(heading: str, answers: Iterable[str], notes: list[str]) -> dict[str, str]:
    """The level that each answer stands for. An answer that means "no answer" is left out."""
    counts = Counter(filter(None, answers))
    blanks = {answer for answer in counts if answer in _BLANK_MARKS or declined(answer)}
    if doubtful := _DOUBTFUL_MARKS.intersection(counts):
        # Among numbers NA is R's blank, but among regions it may be North America.
        if natural_order({folded(answer) for answer in counts.keys() - blanks - doubtful}) is not None:
            blanks |= doubtful
        else:
            notes.append(f"Column {quoted(heading)} keeps {_named(doubtful)} as an answer; clear any that means none.")
    if codes := _MISSING_CODES.intersection(counts):
        notes.append(f"Column {quoted(heading)} keeps {_named(codes)} as an answer; clear any that means none.")
    if blanks:
        notes.append(f"Column {quoted(heading)} counts {_named(blanks)} as no answer.")

    spellings = defaultdict(list)
    for answer in sorted(counts.keys() - blanks):
        spellings[folded(answer)].append(answer)
    levels = {}
    for same in spellings.values():
        level = _spaced(min(same, key=lambda answer: (-counts[answer], answer.isupper(), answer)))
        levels.update(dict.fromkeys(same, level))
        if len(written := {_spaced(answer) for answer in same}) > 1:
            notes.append(f"In column {quoted(heading)}, {_named(written)} are read as one answer.")
    return levels


def alphabetical(levels: Iterable[str]) -> tuple[str, ...]:
    """With "Other" last, where it reads best in a list."""
    return tuple(sorted(levels, key=lambda level: (level.casefold() == "other", level.casefold(), level)))


def _spaced(answer: str) -> str:
    return plain(" ".join(composed(answer).split()))


def folded(answer: str) -> str:
    folded = unicodedata.normalize("NFKC", _spaced(answer)).casefold()
    return folded.replace("’", "'").replace("–", "-").removesuffix(".")


def _named(answers: Iterable[str]) -> str:
    return listed([quoted(answer) for answer in sorted(answers)], most=4)


def natural_order(levels: Collection[str]) -> tuple[str, ...] | None:
    """The levels from low to high, if all are numbers, bands or rungs of one ladder. Otherwise None."""
    # A leading zero marks a code, such as a postcode.
    if any(re.fullmatch(r"0[0-9]+", level) for level in levels):
        return None
    numbers = {level: (value, value) for level in levels if (value := number(level)) is not None}
    bands = {level: band for level in levels if (band := _as_band(level))}
    for spans in (numbers, bands):
        order = sorted(spans, key=spans.__getitem__)
        apart = all(spans[a] != spans[b] and spans[a][1] <= spans[b][0] for a, b in pairwise(order))
        if len(order) == len(levels) and apart:
            return tuple(order)
    words = {level: level.lower().replace("-", " ").replace("_", " ").replace("’", "'") for level in levels}
    for rungs in _RUNGS:
        placed = {rungs[word]: level for level, word in words.items() if word in rungs}
        if len(placed) == len(levels):
            return tuple(placed[rung] for rung in sorted(placed))
    return None


def _as_band(level: str) -> tuple[float, float] | None:
    """The ends of `18-24`, `under 18`, `60+`, `$25k to $50k` or `9th grade`."""
    text = " ".join(_UNITS.sub("", level.lower()).split())
    amounts = [float(digits.replace(",", "")) * (1000 if k else 1) for digits, k in re.findall(_AMOUNT, text)]
    if _BELOW.fullmatch(text):
        return -math.inf, amounts[0]
    if _ABOVE.fullmatch(text):
        return amounts[0], math.inf
    if between := _BETWEEN.fullmatch(text):
        # In "25-50k" the k belongs to both ends.
        shared = 1000 if between[4] and not between[2] and amounts[0] * 1000 < amounts[-1] else 1
        return (amounts[0] * shared, amounts[-1]) if amounts[0] <= amounts[-1] else None
    return None
