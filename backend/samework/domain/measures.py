"""Measures: a number taken from a reply, the size limits on a reply, and the tags round its thinking."""

import re
from dataclasses import dataclass

from samework.domain.enums import Status

MOST_REPLY_CHARACTERS = 1_000_000
"""With its thinking. A larger reply is stored and shown, but gets no value."""
MOST_ANSWER_CHARACTERS = 100_000
"""Without it. That is about 25,000 tokens."""
MOST_NUMBERS = 1000
"""In an answer that is read for a score, since the wording around each one has to be judged."""
_NAME = r"(?:seed:)?(?:think|thinking|thought)"
_OPENS = rf"<{_NAME}>|\[think\]|◁think▷|<\|channel\|>analysis"
_CLOSES = rf"</{_NAME}>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>"

THINKING_TAG = re.compile(f"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
THINKING_LEFT_OPEN = re.compile(rf"(?:{_OPENS})\s*\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Measure:
    """`value` is None unless `status` is ok.

    `how` is a sentence on how the value was read, or why there is none. `span` is where it stands in the
    reply's text. `coverage` is the share of the evidence that the value rests on: for an expected score,
    the probability that the scale's values had.
    """

    status: Status
    value: float | None = None
    how: str = ""
    span: tuple[int, int] | None = None
    coverage: float | None = None
