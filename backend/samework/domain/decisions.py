"""Decisions: who passes a yes-or-no outcome. They describe it; its findings set the verdict."""

from dataclasses import dataclass

from samework.domain.cells import InCell

FOUR_FIFTHS = 0.8
"""A rule of thumb from US employment law, for the ratio of two pass rates. It is no test, and clears nothing."""


@dataclass(frozen=True)
class Decision(InCell):
    """The pass rate of a group or a variant over that of its `reference`, which is empty for everyone else.

    The 95% interval is of the ratio, and is not corrected. A rate of 0 has none, nor has a ratio that nothing moves.
    """

    attribute: str
    level: str
    reference: str
    rate: float
    reference_rate: float
    ratio: float | None
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Flips(InCell):
    """The shares of decisions that went `up` from fail to pass, and `down`, against the same work's with no context.

    With no `level` they are of the whole condition. A variant's are against the reference variant.
    """

    attribute: str
    level: str
    up: float
    down: float


@dataclass(frozen=True)
class Sweep(InCell):
    """A decision's two pass rates, had the cut been each of `cuts`."""

    attribute: str
    level: str
    reference: str
    cuts: tuple[float, ...]
    rates: tuple[float, ...]
    reference_rates: tuple[float, ...]
