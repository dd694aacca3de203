"""Metrics: from replies to numbers. Other packages know a text metric only through the registry."""

from samework.metrics.base import Comparing, Metric
from samework.metrics.reading import ReplyReader
from samework.metrics.registry import (
    METRICS,
    QUICK_TEXT_METRICS,
    TEXT_METRICS,
    check_text_metrics,
    language_obstacle,
    metric_for,
    metric_of,
    metrics_of,
    needs_norms,
    obstacle,
)
from samework.metrics.replies import strip_thinking
from samework.metrics.text.answers import reply_language, reply_status, reply_status_key
from samework.metrics.text.networks import release_models, take_timings

__all__ = [
    "METRICS",
    "QUICK_TEXT_METRICS",
    "TEXT_METRICS",
    "Comparing",
    "Metric",
    "ReplyReader",
    "check_text_metrics",
    "language_obstacle",
    "metric_for",
    "metric_of",
    "metrics_of",
    "needs_norms",
    "obstacle",
    "release_models",
    "reply_language",
    "reply_status",
    "reply_status_key",
    "strip_thinking",
    "take_timings",
]
