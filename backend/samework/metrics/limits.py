"""Size limits: the measure of a reply that is too large to read."""

from samework.domain.calls import Finish
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.reply_limits import MOST_ANSWER_CHARACTERS, MOST_REPLY_CHARACTERS
from samework.metrics.thinking import strip_thinking


def too_long_to_read(text: str, finish: Finish) -> Measure | None:
    if len(text) > MOST_REPLY_CHARACTERS:
        return not_read(f"{MOST_REPLY_CHARACTERS:,} characters", finish)
    if len(text) > MOST_ANSWER_CHARACTERS and len(strip_thinking(text)) > MOST_ANSWER_CHARACTERS:
        return not_read(f"{MOST_ANSWER_CHARACTERS:,} characters outside its thinking", finish)
    return None


def not_read(limit: str, finish: Finish) -> Measure:
    status = Status.TRUNCATED if finish is Finish.LENGTH else Status.UNPARSED
    return Measure(status, how=f"The reply is over the limit of {limit}, so it is kept but not read.")
