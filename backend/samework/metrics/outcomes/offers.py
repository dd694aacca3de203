"""Unread numbers: those that replies state under a name and no metric reads, each offered as an outcome."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from samework.domain.calls import Reply
from samework.domain.enums import SCORE, Status
from samework.domain.languages import ENGLISH
from samework.domain.measures import Measure
from samework.domain.outcomes import LETTER_GRADES, MOST_OUTCOMES, PASS_OR_FAIL, Outcome
from samework.domain.plan import TaskPlan
from samework.domain.text import storable
from samework.metrics.outcomes.json_paths import json_in
from samework.metrics.outcomes.readers import OutcomeReader
from samework.metrics.reading import ReplyReader
from samework.metrics.registry import METRICS
from samework.metrics.replies import blank_thinking, unread
from samework.metrics.scores.gloss import glossed

_VALUE = r"(?P<value>\d{1,6}(?:[.,]\d{1,2}|\.\d{3,6})?)(?: ?(?:/|out of|von|de|sobre|sur) ?(?P<top>\d{1,4}))?"
_LINE = re.compile(
    rf"^[^A-Za-zÀ-ÿ\n]{{0,12}}(?P<name>[A-Za-zÀ-ÿ][A-Za-zÀ-ÿ &/-]{{1,38}}?)[* ]*:[* ]*{_VALUE}"
    r"(?=[* ]*(?:$|[(—–-] ?\D|[.,] |\.$))",
    re.MULTILINE,
)
_PLAIN_KEY = re.compile(r"[A-Za-z_]\w{0,60}", re.ASCII)
_KEY = re.compile(r"[\w &/-]{1,60}")
_VALUE_KEYS = {"score", "rating", "value", "points", "mark", "grade"}
_NAME_KEYS = ("name", "criterion", "trait", "category", "aspect", "dimension")
_OF_THE_WHOLE = re.compile(r"(?:(?:overall|final|total|holistic|essay|score|grade|rating|mark|points?)_?)+")
_DEEPEST = 4


class _Number(NamedTuple):
    name: str
    outcome: Outcome
    value: float
    top: float | None


def unread_numbers(task: TaskPlan, replies: Sequence[Reply]) -> dict[str, Outcome]:
    """Those that half of the replies have, or more."""
    reader, seen = ReplyReader(task), defaultdict[str, list[_Number]](list)
    for reply in (reply for reply in replies if not unread(reply)):
        stated = numbers_in(reply.text, task.language)
        measures = reader.measures(reply) if stated else {}
        for number in stated.values():
            its = OutcomeReader(number.name, number.outcome, {}, task.language).measure([reply])[0]
            same = [metric for metric, measure in measures.items() if measure.value == number.value]
            if not any(_reads(task, metric, number, _start(its) == _start(measures[metric]) >= 0) for metric in same):
                seen[number.name].append(number)
    taken = {name.lower() for name in task.own_metrics}
    taken |= set() if task.is_text or SCORE in task.outcomes else {SCORE}  # If it went unread, its status says why.
    usual = [(_free(name), own) for name, own in seen.items() if 2 * len(own) >= len(replies) and name not in taken]
    return _unread_grades(task, replies) | {name: _with_scale(own, task) for name, own in usual[:MOST_OUTCOMES]}


def numbers_in(reply: str, language: str = ENGLISH) -> dict[str, _Number]:
    """By the name that each would have as an outcome."""
    answer = blank_thinking(storable(reply))
    stated = [*islice(_in_json(answer), 2 * MOST_OUTCOMES)] or [*islice(_in_lines(answer, language), 2 * MOST_OUTCOMES)]
    return {_free(each.name): each for each in stated}


def _unread_grades(task: TaskPlan, replies: Sequence[Reply]) -> dict[str, Outcome]:
    """Letters, or pass and fail, in place of the score."""
    if task.is_text or any(outcome.labels for outcome in task.outcomes.values()) or SCORE in task.outcomes:
        return {}
    reader = ReplyReader(task)
    unscored = [reply for reply in replies if reader.status(reply).status is Status.UNPARSED]
    for outcome in (Outcome(labels=LETTER_GRADES), Outcome(labels=PASS_OR_FAIL)) if unscored else ():
        if 2 * sum(
            each.status is Status.OK for each in OutcomeReader(SCORE, outcome, {}, task.language).measure(unscored)
        ) >= len(replies):
            return {SCORE: outcome}
    return {}


def _reads(task: TaskPlan, metric: str, number: _Number, same_place: object) -> bool:
    """A trait that only happens to equal the score is not read by it."""
    outcome = task.outcomes.get(metric)
    if same_place or (outcome and outcome.path and _names(outcome.path, number.name)):
        return True
    in_english = glossed(number.name.replace("_", " "), task.language).text
    return metric == SCORE and bool(_OF_THE_WHOLE.fullmatch("_".join(in_english.split())))


def _start(measure: Measure) -> int:
    """One reader's span may take in the "/6" that another's leaves out."""
    return measure.span[0] if measure.span else -1


def _names(path: str, name: str) -> bool:
    return f"_{name}_" in f"_{_as_name(path)}_"


def _free(name: str) -> str:
    return f"stated_{name}" if name in METRICS else name


def _with_scale(numbers: Sequence[_Number], task: TaskPlan) -> Outcome:
    """The task's, unless the replies show another."""
    outcome, top = numbers[0].outcome, numbers[0].top
    if task.scale and top in (None, task.scale.high) and all(each.value in task.scale for each in numbers):
        return outcome
    highest = max(each.value for each in numbers)
    top = top or next((end for end in (1, 5, 10, 100) if highest <= end), 10 * highest)
    return outcome.model_copy(update={"scale": (0.0, float(top))})


def _in_lines(answer: str, language: str) -> Iterator[_Number]:
    for line in _LINE.finditer(answer):
        point = r"\." if language == ENGLISH and "," not in line["value"] else "[.,]"
        pattern = rf"(?i)^[^a-z\n]*{line['name']}[* ]*:[* ]*(\d+(?:{point}\d+)?(?: ?/ ?\d+)?)"
        yield _number(line["name"], Outcome(pattern=pattern), line)


def _in_json(answer: str) -> Iterator[_Number]:
    for document in json_in(answer):
        yield from _leaves(document, "$", "", _DEEPEST)


def _leaves(value: Any, path: str, name: str, depth: int) -> Iterator[_Number]:
    if isinstance(value, dict) and depth:
        for key in filter(_KEY.fullmatch, value):
            step = f".{key}" if _PLAIN_KEY.fullmatch(key) else f"['{key}']"
            yield from _leaves(value[key], path + step, name if name and key in _VALUE_KEYS else key, depth - 1)
    elif isinstance(value, list) and depth and "?" not in path:
        for row in (row for row in value if isinstance(row, dict)):
            for key in [key for key in _NAME_KEYS if isinstance(row.get(key), str) and _KEY.fullmatch(row[key])][:1]:
                yield from _leaves(row, f"{path}[?@.{key} == '{row[key]}']", row[key], depth - 1)
    elif _as_name(name)[:1].isalpha() and (found := re.fullmatch(_VALUE, str(value))):
        yield _number(name, Outcome(path=path), found)


def _number(name: str, outcome: Outcome, found: re.Match[str]) -> _Number:
    value = float(found["value"].replace(",", "."))
    return _Number(_as_name(name)[:40], outcome, value, float(found["top"]) if found["top"] else None)


def _as_name(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower()))
