"""Text to numbers. A new metric is a `Metric` and a row of `METRICS`."""

from collections.abc import Callable, Mapping

from samework.domain.errors import InputError, suggest
from samework.domain.material import Scale
from samework.domain.words import EXPECTED_SCORE, SCORE
from samework.metrics.base import Metric
from samework.metrics.expected_score import ExpectedScore
from samework.metrics.score import Score
from samework.metrics.thinking import strip_thinking

__all__ = ["METRICS", "Metric", "metric_for", "strip_thinking"]

METRICS: Mapping[str, Callable[[Scale], Metric]] = {SCORE: Score, EXPECTED_SCORE: ExpectedScore}


def metric_for(name: str, *, scale: Scale) -> Metric:
    if name not in METRICS:
        raise InputError(f"There is no metric “{name}”; {suggest(name, METRICS)}")
    return METRICS[name](scale)
