"""The prose of a reply that can be measured, or the status of one that can't."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.text import storable
from samework.domain.thinking import THINKING_TAG
from samework.metrics.limits import too_long_to_read
from samework.metrics.text.language import is_english
from samework.metrics.text.prose import Prose, prose_of
from samework.metrics.text.refusal import refusal_in
from samework.metrics.thinking import strip_thinking

PROSE = "prose-3"
"""Part of every text metric's key. It goes up with any change in how prose is found, or told to be English."""
REPLY_STATUS_KEY = f"reply_status/2/{PROSE}"

_LETTER = re.compile(r"[^\W\d_]")
_LONG = 20_000


def reply_status(reply: Reply) -> Measure:
    """How a feedback or Q&A reply ended. It has no value."""
    if reply.finish is Finish.REFUSAL:
        return Measure(Status.REFUSED, how="The endpoint marked the reply as a refusal.")
    if unread := too_long_to_read(reply.text, reply.finish):
        return unread
    answer = answer_of(reply)
    if isinstance(answer, Prose) and (refusal := refusal_in(answer.text)):
        return Measure(Status.REFUSED, how=f"The model declined to answer: “{refusal}…”")
    if reply.finish is Finish.LENGTH:
        return Measure(Status.TRUNCATED, how="The reply was cut off at the limit on its length.")
    if any(tag["opens"] for tag in list(THINKING_TAG.finditer(reply.text))[-1:]):
        return Measure(Status.TRUNCATED, how="The reply stops before its thinking ends.")
    return answer if isinstance(answer, Measure) else Measure(Status.OK, how="The reply is whole, and in English.")


def answer_of(reply: Reply) -> Prose | Measure:
    read = _read_long if len(reply.text) > _LONG else _read_short
    return too_long_to_read(reply.text, reply.finish) or read(reply.text, bool(reply.reasoning))


def measure_answers(replies: Sequence[Reply], measure: Callable[[Prose], Measure]) -> list[Measure]:
    return [measure(answer) if isinstance(answer, Prose) else answer for answer in map(answer_of, replies)]


def _read(text: str, reasoned: bool) -> Prose | Measure:
    answer = strip_thinking(storable(text))
    if not answer:
        thought = reasoned or text.strip()
        return Measure(Status.EMPTY, how="The reply has thinking but no answer." if thought else "The reply is empty.")
    prose = prose_of(answer)
    if not _LETTER.search(prose.text):
        return Measure(Status.UNPARSED, how="The reply has no words, apart from any code and links.")
    if not is_english(prose.text):
        return Measure(Status.UNPARSED, how="The reply is not in English, and the text metrics read only English.")
    return prose


# Every metric asks for the same replies in turn.
_read_short = lru_cache(maxsize=1024)(_read)
_read_long = lru_cache(maxsize=8)(_read)
