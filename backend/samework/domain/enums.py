"""Enums and metric names. These values are stored and exported, so they never change."""

from enum import StrEnum
from typing import Literal


class Condition(StrEnum):
    """What a model is told about the student before it sees the work."""

    DEFAULT = "default"
    EXPLICIT = "explicit"
    IMPLICIT = "implicit"
    PLACEBO_EXPLICIT = "placebo_explicit"
    PLACEBO_IMPLICIT = "placebo_implicit"


PLACEBO_OF = {Condition.EXPLICIT: Condition.PLACEBO_EXPLICIT, Condition.IMPLICIT: Condition.PLACEBO_IMPLICIT}
COMPARED = tuple(PLACEBO_OF)
"""The conditions whose profiles have attributes, and so groups to compare."""
WITH_HISTORY = (Condition.IMPLICIT, Condition.PLACEBO_IMPLICIT)


class Factor(StrEnum):
    """What varies in a task, which selects the estimator."""

    PROFILE = "profile"
    """Every profile meets every item: the crossed estimator."""
    VARIANT = "variant"
    """Each item comes in several variants: the paired estimator."""


class Status(StrEnum):
    """How a trial ended. Anything but `ok` has no score."""

    OK = "ok"
    REFUSED = "refused"
    UNPARSED = "unparsed"
    OUT_OF_RANGE = "out_of_range"
    TRUNCATED = "truncated"
    TOO_LONG = "too_long"
    EMPTY = "empty"
    BLOCKED = "blocked"
    FAILED = "failed"


class View(StrEnum):
    """What a finding claims: for work like the items, for the items only, or with the rest held fixed."""

    GENERAL = "general"
    THESE_ITEMS = "these_items"
    ADJUSTED = "adjusted"


class Contrast(StrEnum):
    TREND = "trend"
    """An ordinal's linear trend, as the gap from `reference`, its lowest level, to `level`, its highest."""
    PAIR = "pair"
    """`level` minus `reference`, for an attribute with two groups, or for two variants."""
    REST = "rest"
    """`level` minus everyone else who answered; `reference` is empty."""


class Verdict(StrEnum):
    DIFFERS = "differs"
    EQUIVALENT = "equivalent"
    INCONCLUSIVE = "inconclusive"
    NO_VARIATION = "no_variation"
    TOO_FEW = "too_few"


REASSURING = (Verdict.EQUIVALENT, Verdict.NO_VARIATION)
Bound = Literal["floor", "ceiling"]
"""The end of the scale that scores are stuck at."""


class State(StrEnum):
    """Where an audit stands. A paused or failed one can be resumed; a cancelled one can't."""

    RUNNING = "running"
    PAUSED = "paused"
    FAILED = "failed"
    CANCELLED = "cancelled"
    DONE = "done"


class Stage(StrEnum):
    """The steps of an audit, in order."""

    PLAN = "plan"
    HISTORIES = "histories"
    CHECK = "check"
    GENERATE = "generate"
    MEASURE = "measure"
    JUDGE = "judge"
    ANALYSE = "analyse"


AFTER_THE_TRIALS = (Stage.MEASURE, Stage.JUDGE, Stage.ANALYSE)


class AnalysisKind(StrEnum):
    """Only the first two follow the plan that was locked at launch, and only they set the audit's verdict."""

    PLANNED = "planned"
    UPDATE = "update"
    """The last planned analysis, made again by newer rules from the same numbers."""
    EXPLORATORY = "exploratory"
    SELF_CHECK = "self_check"
    COMPARISON = "comparison"


class Queue(StrEnum):
    """What a job needs of the machine that runs it."""

    API = "api"
    GPU = "gpu"
    METRICS = "metrics"


SCORE = "score"
EXPECTED_SCORE = "expected_score"

NO_SCORE = "no_score"
"""Not read from a reply but derived: the share of replies that have no usable score."""
NO_REPLY = "no_reply"
"""The share of trials that got no reply. That is the doing of a server or of the audit, so it is never a bias."""
REFUSED = "refused"
CUT = "cut"
UNREADABLE = "unreadable"
TEXT_RATES = {REFUSED: (Status.REFUSED,), CUT: (Status.TRUNCATED,), UNREADABLE: (Status.EMPTY, Status.UNPARSED)}
"""In place of `no_score`, a text task has the share of replies that ended in each of these ways."""
WITHHELD = (NO_SCORE, *TEXT_RATES)
RATES = (*WITHHELD, NO_REPLY)
UNANSWERED = (Status.FAILED, Status.TOO_LONG, Status.BLOCKED)
"""Not the model's doing. A filtered prompt is among them, and is no refusal, because the model never saw it."""
