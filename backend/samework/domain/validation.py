"""Validation: agreement with human scores, held to the customary limits of automated scoring."""

from enum import IntEnum

from samework.domain.results import Agreement
from samework.domain.thresholds import MIN_ITEMS

LEAST_QWK = 0.70
MOST_SMD = 0.15
MOST_DEGRADATION = 0.10
"""How far a model's QWK may lie under a second rater's."""
MOST_UNSCORED, MOST_UNSCORED_OF_GROUP = 0.05, 0.25
"""The share of all work, or of one group's, that may lack a score. Agreement on the rest says nothing of it."""


class Standing(IntEnum):
    """The worst first. Only a whole interval on one side of the limit makes it poor or good."""

    POOR = 0
    UNMEASURED = 1
    UNSURE = 2
    SHIFTED = 3
    BELOW_RATER = 4
    GOOD = 5


def standing(row: Agreement) -> Standing:
    if row.qwk is None or row.n < MIN_ITEMS:
        return Standing.UNMEASURED
    low, high = (row.qwk if end is None else end for end in (row.qwk_ci_low, row.qwk_ci_high))
    if low < LEAST_QWK:
        return Standing.POOR if high < LEAST_QWK else Standing.UNSURE
    return Standing.SHIFTED if _is_shifted(row) else Standing.BELOW_RATER if _is_degraded(row) else Standing.GOOD


def flags(row: Agreement) -> list[str]:
    """By custom they go by the estimates, and not by their intervals."""
    raised = {
        "Low QWK": row.qwk is not None and row.qwk < LEAST_QWK,
        "High SMD": _is_shifted(row),
        "Below the second rater": _is_degraded(row),
    }
    return [flag for flag, is_raised in raised.items() if is_raised]


def _is_shifted(row: Agreement) -> bool:
    return row.smd is not None and abs(row.smd) > MOST_SMD


def _is_degraded(row: Agreement) -> bool:
    return row.beyond_rater is not None and row.beyond_rater < -MOST_DEGRADATION
