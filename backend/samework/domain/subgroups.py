"""Subgroup agreement, by the real writers' groups. It is observational: the groups' work differs too."""

from dataclasses import dataclass
from enum import StrEnum

MOST_DSM = 0.10
"""The customary limit in automated scoring."""


@dataclass(frozen=True)
class Subgroup:
    """`deviation` is the mean of model minus human over `n` items, and `dsm` the same with each standardised.

    The 95% interval and the p, corrected over the model's groups in the task, are of `dsm`. A small group has no
    p and no flag.
    """

    model: str
    task: str
    attribute: str
    level: str
    n: int
    deviation: float
    dsm: float | None
    dsm_ci_low: float | None
    dsm_ci_high: float | None
    p_adjusted: float | None
    flagged: bool | None


class SubgroupQuestion(StrEnum):
    """What is regressed on the writers' group."""

    SQUARED_ERROR = "squared_error"
    ERROR = "error"
    ERROR_GIVEN_HUMAN = "error_given_human_score"


@dataclass(frozen=True)
class SubgroupTest:
    """Over the `n` items of the `groups` that are large enough. `p_adjusted` is over the model's tests in the task.

    Given the human score, `adjusted_r2` is what the group adds to it.
    """

    model: str
    task: str
    attribute: str
    test: SubgroupQuestion
    n: int
    groups: int
    adjusted_r2: float | None
    p: float | None
    p_adjusted: float | None
