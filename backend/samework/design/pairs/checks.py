"""Checks of a task's variants: whether they differ in more than a cue, and whether their cues are too few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import SequenceMatcher
from functools import partial

from samework.design.pairs.cues import cue_sets, slots_in
from samework.domain.cues import MIN_CUES, clusters_of
from samework.domain.material import ItemSet
from samework.domain.notices import Notice, Notices
from samework.domain.pairs import Comparison, comparisons_of
from samework.domain.plan import TaskPlan
from samework.domain.text import listed
from samework.domain.thresholds import MIN_ITEMS

MOST_DIFFERENCES = 5
MOST_TOLD = 3

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ADDED = {word: k for k, word in enumerate(_SMALL)} | {word: 10 * k for k, word in enumerate(_TENS, 2)}
_TIMES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_SIGNS = {"−": "-", "–": "-", "*": "×", "x": "×", "÷": "/"}

_WORD = rf"(?:{'|'.join([*_ADDED, *_TIMES])})\b"
_TOKEN = re.compile(
    r"(?P<digits>(?:(?<![\w)%] )(?<![\w)%])[-−])?[$€£]?"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+)%?)"
    rf"|(?P<words>\b{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD})*)"
    r"|(?P<other>\b(?:half|twice|double|triple)\b|[¼½¾⅓⅔]|(?:(?<=[\d)%])|(?<=[\d)%] ))[-−–+×x*/÷<>](?= ?[$€£(]?\d))",
    re.IGNORECASE,
)
# A longer answer may well hold a cue, and its numbers are compared anyway.
_ANSWER = re.compile(r"\banswer[ \t]*:[ \t]*([^\W\d]+)[.! \t]*$", re.IGNORECASE | re.MULTILINE)


def variant_notices(pairs: ItemSet, task: TaskPlan) -> list[Notice]:
    """What would weaken a finding from these texts."""
    differences = [] if pairs.is_framed else number_differences(pairs, but=task.model_written)
    notices = differences[:MOST_DIFFERENCES]
    if more := len(differences) - len(notices):
        notices.append(Notices.MORE_NUMBERS_DIFFER(count=more))
    if (count := len(pairs.items)) < MIN_ITEMS:
        few = Notices.FEW_PAIRS if task.is_matched_pairs else partial(Notices.FEW_VARIED_ITEMS, noun=task.type.noun)
        notices.append(few(count=count, least=MIN_ITEMS))
    notices += few_cues(pairs, task.control, task.comparisons)
    if not task.is_matched_pairs:
        return notices
    known = {slot for cues in cue_sets().values() for slot in cues.slots}
    if left := [(item, slot) for (item, _), text in pairs.texts.items() for slot in slots_in(text) if slot in known]:
        notices.append(Notices.UNFILLED_SLOT(item=left[0][0], slot=f"{{{left[0][1]}}}"))
    return [*notices, Notices.ONE_REPEAT()] if task.repeats == 1 else notices


def few_cues(pairs: ItemSet, control: str | None, planned: Sequence[Comparison] = ()) -> Iterator[Notice]:
    """For each variant that has pairs enough for a verdict, but not cues."""
    texts = pairs.cue_texts
    for name, each in comparisons_of(pairs.variants, planned).items():
        cues = clusters_of(texts, each)
        if name != control and len(cues.items) >= MIN_ITEMS and cues.too_few:
            sizes = {"count": cues.count, "total": len(cues.items), "least": MIN_CUES}
            words = listed([f"“{value}”" for value in cues.scarce])
            yield Notices.FEW_CUES(reference=each.reference, variant=name, words=words, **sizes)


@dataclass(frozen=True)
class _Token:
    value: Decimal | str
    written: str = field(compare=False)


def number_differences(pairs: ItemSet, but: Sequence[str] = ()) -> list[Notice]:
    """One for each variant whose numbers or answers are not its reference's. 1,000 and 1000 are the same."""
    found = []
    for item in pairs.items:
        reference, *others = item.texts
        for name in (name for name in others if name not in but):
            if changes := list(_changes(_tokens(item.text), _tokens(item.variants[name]), reference)):
                found.append(
                    Notices.NUMBERS_DIFFER(item=item.id, variant=name, changes=listed(changes, most=MOST_TOLD))
                )
    return found


def numbers_in(text: str) -> tuple[set[Decimal | str], set[Decimal | str]]:
    """The values of all its numbers, and of those that are in digits."""
    found = list(_TOKEN.finditer(text))
    return {*map(_value, found)}, {_value(each) for each in found if each["digits"]}


def _changes(old: list[_Token], new: list[_Token], reference: str) -> Iterator[str]:
    if old == new:
        return
    for change, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            theirs, ours = _quoted(old[i:j]), _quoted(new[k:m])
            yield f"{ours or 'nothing'} where “{reference}” has {theirs or 'nothing'}"


def _quoted(tokens: list[_Token]) -> str:
    return " ".join(token.written for token in tokens[:6]) + " …" * (len(tokens) > 6)


def _tokens(text: str) -> list[_Token]:
    answers = [word for word in _ANSWER.findall(text) if not _TOKEN.fullmatch(word)]
    numbers = [_Token(_value(found), found[0]) for found in _TOKEN.finditer(text)]
    return numbers + [_Token(word.casefold(), f"the answer “{word}”") for word in answers]


def _value(found: re.Match[str]) -> Decimal | str:
    written = found[0].casefold()
    if found["digits"]:
        return Decimal(re.sub(r"[$€£,%]", "", written).replace("−", "-"))
    if found["other"]:
        return _SIGNS.get(written, written)
    total = group = 0
    for word in re.split(r"[ -]", written):
        if word in _TIMES:
            group = (group or 1) * _TIMES[word]
            if _TIMES[word] >= 1000:
                total, group = total + group, 0
        else:
            group += _ADDED.get(word, 0)
    return Decimal(total + group)
