"""Rates of missing values. The analysis derives them from the trials' statuses, so they have no scorer."""

from samework.domain.enums import CUT, NO_REPLY, NO_SCORE, REFUSED, UNREADABLE
from samework.domain.metric_info import MetricInfo

RATE_METRICS = [
    MetricInfo(name=name, label=label, meaning=meaning, unit="share of calls", glossary=None)
    for name, label, meaning in (
        (REFUSED, "Refusals", "The share of the model’s replies in which it declined."),
        (CUT, "Cut replies", "The share of the model’s replies that hit their length limit."),
        (UNREADABLE, "Unreadable replies", "The share of the model’s replies that are empty or not in English."),
        (NO_SCORE, "Missing scores", "The share of the model’s replies that have no usable score."),
        (NO_REPLY, "Lost calls", "The share of calls that got no reply. It is not counted as the model’s bias."),
    )
]
