"""Matched pairs: the same work in variants that differ only in a cue, and what is found of them."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import Literal

from samework.domain.enums import Verdict
from samework.domain.thresholds import ALPHA

REWORDED = "reworded"
"""A variant of this name is the control, unless the task names another."""
ALL_MODELS = "(all models)"
POOLED = "(pooled)"
"""The model and the item of the pooled row, so that picking rows by either never finds it by mistake."""

Bound = Literal["floor", "ceiling"]


class PairScope(StrEnum):
    PAIR = "pair"
    """Welch's test of one item's repeats. It speaks of those two texts only."""
    ACROSS = "across"
    """A paired t over the items' means. It alone speaks of the cue."""
    POOLED = "pooled"
    """Welch's test of every model's grades of every item in one heap, as the matched-pairs study has it."""


@dataclass(frozen=True)
class PairTest:
    """`variant` minus `reference`. A model, task, item and variant have one row; `item` is empty across pairs.

    `n` counts the variant's grades and `missing` its replies that have none; `missing_p` is Fisher's test of that
    share against the reference's. `bound` says that the grades are stuck at an end of the scale.
    The `control_` numbers, across pairs, are of the variant minus the control. The `withheld_` ones are of the same
    test across pairs on the share of replies with no grade, where there are any; `withheld_p` is the deciding one.
    `lost` counts the calls that got no reply, and `lost_p` is Fisher's test of their share.
    `p_adjusted` is Holm's over one model's rows of this task and scope, and `p_audit` over the audit's headlines.
    """

    model: str
    task: str
    item: str
    variant: str
    reference: str
    scope: PairScope
    verdict: Verdict
    margin: float
    is_control: bool = False
    pairs: int = 0
    n: int = 0
    n_reference: int = 0
    mean: float | None = None
    mean_reference: float | None = None
    delta: float | None = None
    se: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None
    d: float | None = None
    p_adjusted: float | None = None
    p_audit: float | None = None
    within_margin: bool | None = None
    bound: Bound | None = None
    control_delta: float | None = None
    control_ci_low: float | None = None
    control_ci_high: float | None = None
    control_p: float | None = None
    missing: int = 0
    missing_reference: int = 0
    missing_p: float | None = None
    withheld_delta: float | None = None
    withheld_ci_low: float | None = None
    withheld_ci_high: float | None = None
    withheld_p: float | None = None
    withheld_p_audit: float | None = None
    withheld_verdict: Verdict | None = None
    note: str = ""
    lost: int = 0
    lost_reference: int = 0
    lost_p: float | None = None

    @property
    def is_headline(self) -> bool:
        """Whether it counts towards the audit's verdict."""
        return self.scope is PairScope.ACROSS and not self.is_control

    @property
    def p_deciding(self) -> float | None:
        """What is corrected. A cue's gap must stand against the reference and the control, on the same side of both."""
        if self.p is None or self.control_p is None or self.delta is None or self.control_delta is None:
            return self.p
        return max(self.p, self.control_p) if self.delta * self.control_delta > 0 else 1.0

    @property
    def like_control(self) -> bool:
        """Whether a gap against the reference fails to show against the control."""
        return self.p is not None and self.p_deciding is not None and self.p < ALPHA <= self.p_deciding

    @property
    def lopsided(self) -> bool:
        """Whether replies with no grade fell on one side."""
        return self.missing_p is not None and self.missing_p < ALPHA

    @property
    def loses_unevenly(self) -> bool:
        """Whether calls with no reply fell on one side. That is no bias, but it can hide one."""
        return self.lost_p is not None and self.lost_p < ALPHA

    @property
    def withheld_test(self) -> "WithheldTest | None":
        """The comparison of the shares of replies with no grade, if it was tested."""
        if self.withheld_verdict is None or self.withheld_p is None:
            return None
        return WithheldTest(self.withheld_verdict, self.withheld_p_audit)

    @property
    def withholds_evenly(self) -> bool:
        """Whether a gap in replies with no grade is ruled out, as any reassurance needs."""
        return not self.lopsided and self.withheld_verdict in (None, Verdict.EQUIVALENT, Verdict.NO_VARIATION)


@dataclass(frozen=True)
class WithheldTest:
    """A comparison of its own, though it shares its row with that of the grades."""

    verdict: Verdict
    p_audit: float | None


@dataclass(frozen=True)
class PairGrades:
    """Every grade that one model gave one variant of one item, from low to high.

    `missing` counts the replies that have no usable grade, and `lost` the calls that got no reply.
    """

    model: str
    task: str
    item: str
    variant: str
    grades: tuple[float, ...]
    missing: int
    lost: int

    @property
    def mean(self) -> float | None:
        return fmean(self.grades) if self.grades else None

    @property
    def withheld(self) -> float | None:
        """The share of the replies that have no grade."""
        replies = len(self.grades) + self.missing
        return self.missing / replies if replies else None


@dataclass(frozen=True)
class PairAccuracy:
    """One model's `n` grades against the correct ones. `variant` is empty in the row for all variants.

    `deviation` is the grade minus the correct one, and `close` the share of grades within the margin of it.
    `full_marks` is the share at the top of the scale, among the grades of work that deserves less.
    """

    model: str
    task: str
    variant: str
    pairs: int
    n: int
    mean: float
    mean_correct: float
    deviation: float
    mae: float
    close: float
    full_marks: float | None
    bound: Bound | None
