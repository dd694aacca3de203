"""The score that a reply gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.calls import Reply
from samework.domain.material import Scale
from samework.domain.measures import Measure
from samework.domain.words import Status
from samework.metrics.thinking import strip_thinking


@dataclass(frozen=True)
class Score:
    scale: Scale

    @property
    def key(self) -> str:
        return f"score/0/{self.scale}"

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [read_score(reply, self.scale) for reply in replies]


def read_score(reply: Reply, scale: Scale) -> Measure:
    answer = strip_thinking(reply.text)
    found = re.search(r"(?:^|score:)\W{0,4}?(-?\d{1,9}(?:\.\d+)?)", answer, re.IGNORECASE)
    if not found:
        return Measure(Status.UNPARSED, how="The reply gives no score.")
    if float(found[1]) not in scale:
        return Measure(Status.OUT_OF_RANGE, how=f"The score is outside {scale}.")
    start = reply.text.rfind(answer) + found.start(1)
    return Measure(Status.OK, float(found[1]), "Read after a label.", (start, start + len(found[1])))
