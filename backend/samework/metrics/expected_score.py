"""The mean of the scale's points, weighted by the probability that the model gave each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.calls import Reply
from samework.domain.material import Scale
from samework.domain.measures import Measure
from samework.domain.words import Status


@dataclass(frozen=True)
class ExpectedScore:
    scale: Scale

    @property
    def key(self) -> str:
        return f"expected_score/0/{self.scale}"

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [self._measure(reply) for reply in replies]

    def _measure(self, reply: Reply) -> Measure:
        forced = [pair for odds in reply.odds if odds.forced for pair in odds.logprobs.items()]
        points = [(int(token), math.exp(logprob)) for token, logprob in forced if int(token) in self.scale]
        if not (mass := sum(p for _, p in points)):
            return Measure(Status.UNPARSED, how="The reply has no probabilities for the scale's points.")
        return Measure(Status.OK, sum(k * p for k, p in points) / mass, coverage=mass)
