"""Whether a column's answers run from low to high, and in what order."""

import math
import re
from collections.abc import Collection
from itertools import pairwise

from samework.datasets.numerals import number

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


def natural_order(levels: Collection[str]) -> tuple[str, ...] | None:
    """The levels from low to high, if all are numbers, bands or rungs of one ladder. Otherwise None."""
    # A leading zero marks a code, such as a postcode.
    if any(re.fullmatch(r"0[0-9]+", level) for level in levels):
        return None
    for place in (_as_number, _as_band):
        spans = {level: span for level in levels if (span := place(level))}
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


def _as_number(level: str) -> tuple[float, float] | None:
    value = number(level)
    return None if value is None else (value, value)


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
