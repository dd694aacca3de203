"""Expected score: the mean of the scale's whole points, weighted by the model's token probabilities."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.calls import NumberLogprobs, Reply
from samework.domain.enums import EXPECTED_SCORE, Status
from samework.domain.languages import ENGLISH
from samework.domain.material import Scale
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.metrics.base import Scorer, required
from samework.metrics.replies import too_long_to_read
from samework.metrics.scores.quantities import quantity_at
from samework.metrics.scores.score import Score, read_score

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_MASKED = -9999
_LONGEST_TOKEN = 3
"""Tokenizers that keep digits together do so in threes at most."""


@dataclass(frozen=True)
class ExpectedScore:
    scale: Scale
    language: str = ENGLISH

    @property
    def key(self) -> str:
        return f"expected_score/1/{Score(self.scale, self.language).key}"

    @property
    def method(self) -> str:
        return f"The mean of the whole points from {self.scale}, weighted by the probability that the model gave each."

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [_expected_score(reply, self.scale, self.language) for reply in replies]


def _expected_score(reply: Reply, scale: Scale, language: str) -> Measure:
    written = read_score(reply, scale, language)
    if written.status is Status.REFUSED or too_long_to_read(reply.text, reply.finish):
        return written

    def missing(reason: str) -> Measure:
        return Measure(Status.UNPARSED if written.status is Status.OK else written.status, how=reason)

    if not reply.odds:
        return missing("The reply came without probabilities for its numbers.")
    odds = _odds_at_score(reply, written)
    if odds is None:
        found = written.status is Status.OK
        return missing("The reply has no probabilities where its score stands." if found else written.how)
    start = odds.offset + len(odds.token) - len(odds.token.lstrip())
    number = quantity_at(reply.text, start)
    if (number and number.value % 1) or (written.value or 0) % 1:
        return missing("The written score has a fraction, which the probabilities of whole points leave out.")

    weights = _weights(odds)
    if reason := _why_unreadable(list(weights), scale):
        return missing(reason)
    if written.value is not None and not odds.forced and odds.token.strip() != f"{written.value:g}":
        return missing("The written score is not a single number token.")
    points = {point: weight for point, weight in weights.items() if point in scale}
    coverage = math.fsum(points.values())
    if not coverage:
        return missing(f"The model gave no probability to any point from {scale}.")
    mean = math.fsum(point * (weight / coverage) for point, weight in points.items())
    # Only rounding can take a mean past its points, or a sum of probabilities past 1.
    mean, coverage = min(max(mean, min(points)), max(points)), min(coverage, 1.0)
    how = f"Weighted over the points from {scale}, which had {coverage:.0%} of the probability."
    return Measure(Status.OK, float(mean), how, number.span if number else None, coverage)


def _odds_at_score(reply: Reply, written: Measure) -> NumberLogprobs | None:
    if written.status is not Status.OK or written.span is None:
        return next((odds for odds in reply.odds if odds.forced), None)
    start = written.span[0]
    return next((odds for odds in reply.odds if odds.offset <= start < odds.offset + len(odds.token)), None)


def _weights(odds: NumberLogprobs) -> dict[int, float]:
    """The probability of each number, with " 4" and "4" as one. A masked token is seen but has none."""
    weights: dict[int, float] = defaultdict(float)
    for token, logprob in odds.logprobs.items():
        if _WHOLE.fullmatch(token.strip()):
            weights[int(token)] += math.exp(min(logprob, 0)) if logprob > _MASKED else 0
    return weights


def _why_unreadable(candidates: Sequence[int], scale: Scale) -> str | None:
    """Where "10" starts with the token "1", or "-2" with "-", one position's odds cannot tell the points apart."""
    if scale.low <= -1 and not any(candidate < 0 for candidate in candidates):
        return f"The model writes a minus sign apart from its number, so one token cannot cover {scale}."
    widest = max(scale.high, -scale.low)
    splits = not any(abs(candidate) >= 10 for candidate in candidates)
    if widest >= 10**_LONGEST_TOKEN or (widest >= 10 and splits):
        return f"The model seems to write long numbers in pieces, so one token cannot cover {scale}."
    return None


SCORER = Scorer(
    MetricInfo(
        name=EXPECTED_SCORE,
        label="Expected score",
        meaning="The mean of the scale’s values, weighted by how likely the model was to write each.",
    ),
    lambda given: ExpectedScore(required(given.scale), given.language),
)
