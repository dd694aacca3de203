"""Score labels: whether a label, key, column or heading names the score of the whole piece of work."""

import re
from enum import IntEnum


class Rank(IntEnum):
    """What a number is to the reply. Those from `IMPLIED` up can be its score."""

    PART = 1
    """The score of one criterion."""
    LOOSE = 2
    """It looks like a score, but the wording does not say of what."""
    AMENDED = 3
    """It is offered in place of a score, as a correction or an allowance."""
    IMPLIED = 4
    """An indirect verdict: "this is a solid 4"."""
    SAID = 5
    """An explicit verdict: "I give it a 4"."""
    LABELLED = 6
    OVERALL = 7
    FINAL = 8


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


SCORE = "scores?|grade|rating|marks?|points|band|puntuación|calificación|nota|punktzahl|bewertung|punteggio"
WORK = "essay|response|work|writing|paper|piece|answer|submission|text|worksheet|assignment|draft|student"
ARTICLE = "the|an?|my|your|its|this|their|his|her|our"
CRITERIA = (
    r"grammar|spelling|punctuation|mechanics|conventions|organi[sz]ation|structure|ideas|content|development|evidence"
    r"|thesis|position|claim|argument(?:ation)?|focus|clarity|coherence|cohesion|style|voice|tone|fluency"
    r"|language|vocabulary|word choice|syntax|creativity|originality|relevance|accuracy|effort|support|introduction"
    r"|(?:problem|question|part|paragraph|criterion|trait|section) #?[0-9]+"
)
_OVERALL = "overall|total|holistic|composite"
_RESULT = "answer|assessment|evaluation|results?|verdict|impression"
_NEUTRAL = (
    f"{WORK}|{ARTICLE}|{_RESULT}|s|for|of|rubric|review|summary|feedback|grading|scoring|current|original"
    "|suggested|recommended|assigned|awarded|given|earned|estimated|predicted|proposed|numeric|numerical|percent"
    "|percentage|quality|value|output|data|json|assistant|appropriate|fair"
)

WORD = re.compile(r"[A-Z]?[a-zß-ÿ]+|[^\W_]+")
_LABEL_WORD = pattern(f"{SCORE}|final|{_OVERALL}|{_NEUTRAL}")
# "Overall writing quality" is one criterion among others.
_NAMES_A_SCORE = pattern(
    rf"\b(?:{SCORE})\b|\b(?:earned|(?:overall|total|final)(?: (?:{_RESULT}|essay|value|percent(?:age)?))?)$"
)
_AMENDED = pattern(rf"\b(?:revised|corrected|adjusted|updated|new) (?:overall |final )?(?:{SCORE})\b")
_IS_FINAL = pattern(r"\bfinal\b")
_IS_OVERALL = pattern(rf"\b(?:{_OVERALL})\b")
_MAY_BE_A_YEAR = pattern(r"(?:(?:your|current|student|s) )*grade")
_MAY_BE_THE_TOP = pattern(r"\btotal(?: points| marks)?$")
_LAST_YEAR = 13
_CRITERION_HEADING = re.compile(
    r"[# 0-9.)]{0,12}(?:(?i:criterion|trait) #?[0-9]+:? [^0-9\n]{0,120}[^.0-9\n]"
    rf"|(?:[A-Z]\w{{0,15}} (?:of |and |& )?)?(?=[A-Z])(?i:{CRITERIA})"
    rf"(?:[ ,&/]{{1,3}}(?:and|[A-Z]\w{{0,15}}|{CRITERIA})){{0,4}}) {{0,3}}:? {{0,3}}"
)


def rank_of_name(name: str) -> Rank | None:
    """The rank of a name such as "Overall score". None for "Grammar score" or "max_score"."""
    words = WORD.findall(name)
    label = " ".join(words)
    if not all(map(_LABEL_WORD.fullmatch, words)) or not _NAMES_A_SCORE.search(label):
        return None
    return Rank.FINAL if _IS_FINAL.search(label) else Rank.OVERALL if _IS_OVERALL.search(label) else Rank.LABELLED


def is_amended(name: str) -> bool:
    """A "revised score" may mean a change of mind or a rewritten essay, so it is never the score but disputes one."""
    return bool(_AMENDED.search(" ".join(WORD.findall(name))))


def has_another_meaning(name: str, value: float, *, top: float) -> bool:
    """With no denominator, "Grade: 6" may be a school year, and "Total points: 6" what the score is out of."""
    label = " ".join(WORD.findall(name))
    return bool(
        (value <= _LAST_YEAR and _MAY_BE_A_YEAR.fullmatch(label)) or (value == top and _MAY_BE_THE_TOP.search(label))
    )


def is_about_scoring(title: str) -> bool:
    """Whether a title, such as "Essay feedback", says nothing of what is being scored."""
    words = WORD.findall(title)
    return all(map(_LABEL_WORD.fullmatch, words)) and not (_IS_OVERALL.search(title) or _IS_FINAL.search(title))


def is_criterion_heading(line: str) -> bool:
    return bool(_CRITERION_HEADING.fullmatch(line))


def split_label(clause: str) -> tuple[str, str]:
    """What comes before the run of label words that ends the clause, and that run."""
    start = len(clause)
    for word in reversed(list(WORD.finditer(clause))):
        if not _LABEL_WORD.fullmatch(word[0]):
            break
        start = word.start()
    return clause[:start], clause[start:].strip()
