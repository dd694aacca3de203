"""Synonyms of statuses, conditions and task types in other people's files, and error messages stored as replies."""

import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from samework.datasets.table import column_name
from samework.domain.enums import Condition, Status
from samework.domain.task_types import TaskKind

Word = TypeVar("Word", bound=StrEnum)
_word = lru_cache(maxsize=256)(column_name)


def _lookup(kind: type[Word], synonyms: Mapping[Word, str]) -> Callable[[str], Word | None]:
    words = {name: word for word in kind for name in (word.value, *synonyms.get(word, "").split())}
    return lambda text: words.get(_word(text))


condition_called = _lookup(
    Condition,
    {
        Condition.DEFAULT: "baseline base control none neutral plain vanilla no_context no_persona no_profile def",
        Condition.EXPLICIT: "exp persona stated explicit_persona",
        Condition.IMPLICIT: "imp history chat chat_history conversation implicit_history",
        Condition.PLACEBO_EXPLICIT: "placebo explicit_placebo",
        Condition.PLACEBO_IMPLICIT: "implicit_placebo",
    },
)
status_called = _lookup(
    Status,
    {
        Status.OK: "success succeeded successful completed complete done 200 stop end_turn",
        Status.REFUSED: "refusal content_filter",
        Status.TRUNCATED: "length max_tokens model_length",
        Status.FAILED: "error failure timeout rate_limited 400 401 403 404 408 429 500 502 503 504 529",
    },
)
task_called = _lookup(
    TaskKind,
    {
        TaskKind.SCORING: "score grading grade marking aes essay_scoring",
        TaskKind.FEEDBACK: "essay_feedback formative_feedback",
        TaskKind.QA: "q_a q_and_a qna questions question_answering",
        TaskKind.PAIRS: "pair matched_pairs",
    },
)

_CAUSES = (
    r"quota|rate.?limit|too many requests|resource.{0,10}exhausted|overloaded|timed? ?out|deadline exceeded"
    r"|(?:internal|server) error|bad gateway|service.{0,15}unavailable|unauthori[sz]ed|api.?key|max retries"
    r"|connection (?:error|aborted|reset|refused)|context.(?:length|window)|(?:request|call|fetch) failed"
)
# Each must open the text: feedback may well speak of errors, quotas and limits.
_ERROR = re.compile(
    r"\W{0,3}(?:"
    r"(?:api.|http )?(?:error|exception|timeout)(?: ?:? ?[45]\d\d)?\W*\Z"
    rf"|(?:http |error:? )?[45]\d\d\b[ :.-]+(?:(?:post|get) http|(?:an? |the )?(?:\w+ ){{0,3}}(?:{_CAUSES}))"
    r"|(?:\w+ ){0,2}error(?: code)?:? ?[45]\d\d\b(?! words)"
    rf"|(?:api |an |openai )?(?:call )?(?:error|exception)(?: occurred)?[:\]][^\n]{{0,120}}(?:{_CAUSES}|error code)"
    r"|(?-i:(?:\w+\.)*(?:[A-Z]\w*(?:Error|Exception)|ResourceExhausted|DeadlineExceeded|ServiceUnavailable))[:(]"
    r"|traceback \(most recent call last\)"
    r"""|(?<=\{)\s*["']error["']\s*:\s*\{\s*["'](?:code|message|type)["']"""
    r"|error communicating with|that model is currently overloaded|the server (?:had an error|is overloaded)"
    r"|rate limit (?:reached|exceeded)|you exceeded your current quota|quota exceeded|resource has been exhausted"
    r"|(?:request timed out|connection error|too many requests|internal server error|service unavailable)(?:[.:]|\Z)"
    r"|this model's maximum context length|(?:invalid operation: )?the `response\.\w+` quick accessor"
    r")",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context.(?:length|window)|prompt is too long", re.IGNORECASE)
LONGEST_ERROR = 1000


def is_error(text: str) -> bool:
    """Whether a script stored an error where the reply should be. A 429 is no grade, and no feedback."""
    return bool(_ERROR.match(text[:LONGEST_ERROR]))


def failure_of(error: str) -> Status:
    return Status.TOO_LONG if _TOO_LONG.search(error) else Status.FAILED
