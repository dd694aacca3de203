"""Reading a judge's answer. Whatever is not a clear yes or no has no value."""

import re

from samework.domain.calls import Finish, Reply
from samework.domain.enums import UNANSWERED, Status
from samework.domain.measures import Measure
from samework.metrics.replies import strip_thinking, unread

_YES, _NO = "yes|ja|oui|s[ií]", "no|nein|non"
_ANSWER = re.compile(
    rf"\W*(?:(?:the |final )?answer(?: is)?\W+)?(?:({_YES})|{_NO})(?!\W*(?:or\W+|and\W+)?(?:{_YES}|{_NO})\W*$)"
    r"(?:\W*$|[*_\"”']*(?:[.,:;!]| [-–—(]| (?:it|the|this)\b))",
    re.IGNORECASE,
)


def read_answer(answer: Reply) -> Measure:
    """It opens the first line, or else the last. If both have one, they must agree."""
    lines = [] if unread(answer) else strip_thinking(answer.text).splitlines()
    ends = [*lines[:1], *(lines[-1:] if answer.finish is Finish.STOP else ())]
    values = {float(bool(found[1])) for line in ends if (found := _ANSWER.match(line[:200].replace("_", " ")))}
    return judged(Status.OK, values.pop()) if len(values) == 1 else judged(Status.UNPARSED)


def judged(status: Status, value: float | None = None) -> Measure:
    """The remark quotes neither the judge nor its server, since share links show it."""
    if value is not None:
        return Measure(status, value, f"The judge answered {'yes' if value else 'no'}.")
    if status in UNANSWERED:
        return Measure(status, how="The call to the judge got no answer.")
    if status is Status.EMPTY:
        return Measure(status, how="The reply has no text to judge.")
    return Measure(status, how="The judge’s answer is not a clear yes or no.")
