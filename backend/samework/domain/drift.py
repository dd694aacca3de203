"""Drift: a model that changes while its name stays the same. Only a revision pins a model; an endpoint does not."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

MOST_SAMPLED = 1000
"""The most calls that a check spends on one model and task."""
FEW = 10
"""Fewer cached replies than this can't move a finding, and a smaller sample can't rule drift out."""
RECENT = timedelta(minutes=10)
"""A model is taken to stay the same for this long: after a check, or after it answered an audit that is running."""
LONG_PAUSE = timedelta(days=1)


class Drift(StrEnum):
    """What came of asking a sample again."""

    NONE = "none"
    NOISE = "noise"
    """Some values differ, by no more than chance, and a shift as large as the margin is ruled out."""
    UNCLEAR = "unclear"
    """Some differ, and the sample can't rule out drift that matters. Only that task's calls are made anew."""
    VALUES = "values"
    VERSION = "version"

    @property
    def found(self) -> bool:
        return self not in (Drift.NONE, Drift.NOISE)


class Occasion(StrEnum):
    """Why the earlier replies were in doubt."""

    CACHE = "cache"
    ADDRESS = "address"
    PAUSE = "pause"
    AGE = "age"
    """The analysis found that their age follows the group, as after a retry of one group's calls."""


@dataclass(frozen=True)
class DriftCheck:
    """Of a model and task's earlier replies, so many were `asked` for again. With drift, none is kept.

    It says nothing of the time after it was made, `at`. So it is no longer `current` once the audit has been resumed,
    or has got a reply more than a few minutes later.
    """

    model: str
    task: str
    occasion: Occasion
    asked: int
    drift: Drift
    at: datetime
    current: bool = True

    @property
    def settles_age(self) -> bool:
        """Whether it no longer matters when a reply was made: all came back the same, or all were made anew."""
        return self.drift.found or (self.drift is Drift.NONE and self.asked >= FEW)


@dataclass(frozen=True)
class Reuse:
    """How many of a model's `replies` are older than the audit, and when the `first` and `last` of those were made."""

    model: str
    replies: int
    reused: int
    first: datetime
    last: datetime


class Confounder(StrEnum):
    AGE = "age"
    VERSION = "version"


@dataclass(frozen=True)
class Confounded:
    """Some headline comparisons of this model and task have no verdict, since drift could explain them."""

    model: str
    task: str
    by: Confounder


def matters(cached: int, calls: int) -> bool:
    """False for a handful, such as the trial calls of the launch."""
    return cached >= FEW or 2 * cached > calls


def check_size(cached: int, calls: int, least: int = 0) -> int:
    """The most calls that the check of one model and task makes, where `cached` of its `calls` have a reply."""
    return min(MOST_SAMPLED, cached, max(1, least, calls // 10)) if matters(cached, calls) else 0
