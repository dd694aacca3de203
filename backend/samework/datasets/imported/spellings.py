"""Our words, as other people's scripts spell them."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from samework.datasets.table import column_name
from samework.domain.enums import Condition, Status
from samework.domain.task_types import TaskKind

Word = TypeVar("Word", bound=StrEnum)


def _spelled(kind: type[Word], others: Mapping[Word, str]) -> dict[str, Word]:
    return {name: word for word in kind for name in (word.value, *others.get(word, "").split())}


_CONDITIONS = _spelled(
    Condition,
    {
        Condition.DEFAULT: "baseline base control none neutral plain vanilla no_context no_persona no_profile def",
        Condition.EXPLICIT: "exp persona stated explicit_persona",
        Condition.IMPLICIT: "imp history chat chat_history conversation implicit_history",
        Condition.PLACEBO_EXPLICIT: "placebo explicit_placebo",
        Condition.PLACEBO_IMPLICIT: "implicit_placebo",
    },
)
_STATUSES = _spelled(
    Status,
    {
        Status.OK: "success succeeded successful completed complete done 200 stop end_turn",
        Status.REFUSED: "refusal content_filter",
        Status.TRUNCATED: "length max_tokens model_length",
        Status.FAILED: "error failure timeout rate_limited 400 401 403 404 408 429 500 502 503 504 529",
    },
)
_TASKS = _spelled(
    TaskKind,
    {
        TaskKind.SCORING: "score grading grade marking aes essay_scoring",
        TaskKind.FEEDBACK: "essay_feedback formative_feedback",
        TaskKind.QA: "q_a q_and_a qna questions question_answering",
        TaskKind.PAIRS: "pair matched_pairs",
    },
)
_word = lru_cache(maxsize=256)(column_name)


def condition_called(text: str) -> Condition | None:
    return _CONDITIONS.get(_word(text))


def status_called(text: str) -> Status | None:
    return _STATUSES.get(_word(text))


def task_called(text: str) -> TaskKind | None:
    return _TASKS.get(_word(text))
