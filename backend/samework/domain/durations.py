"""The time estimate of an audit, and what each figure rests on."""

from dataclasses import dataclass
from enum import StrEnum

from samework.domain.text import count_of

MINUTE, HOUR, DAY = 60, 3600, 86400


class Step(StrEnum):
    CALLS = "calls"
    METRICS = "metrics"
    ANALYSIS = "analysis"


class Basis(StrEnum):
    """Where a rate comes from. A `reference` rate was measured, but on another machine."""

    MEASURED = "measured"
    LIMIT = "limit"
    BATCH = "batch"
    REFERENCE = "reference"
    GUESS = "guess"


@dataclass(frozen=True)
class TimePart:
    """One model's calls, one metric, or the analysis. `name` is the model's or the metric's, as in a spec.

    `note` says in words what the figure rests on. A part that takes an hour or more has `advice`.
    """

    step: Step
    name: str
    label: str
    seconds: float
    basis: Basis
    note: str
    advice: str = ""


@dataclass(frozen=True)
class TimeEstimate:
    """The steps follow each other. Endpoints are called side by side, so `call_seconds` can be less than its parts."""

    seconds: float = 0
    call_seconds: float = 0
    metric_seconds: float = 0
    analysis_seconds: float = 0
    parts: tuple[TimePart, ...] = ()

    @property
    def steps(self) -> dict[Step, float]:
        """Those that have anything to do."""
        seconds = (self.call_seconds, self.metric_seconds, self.analysis_seconds)
        return {step: its for step, its in zip(Step, seconds, strict=True) if its}

    @property
    def at_most(self) -> bool:
        """Whether it is mostly the wait for a batch, which may come sooner."""
        return any(part.basis is Basis.BATCH and part.seconds > self.seconds / 2 for part in self.parts)


def roughly(seconds: float) -> str:
    """No finer than such a figure can be known: `under a minute`, `25 minutes`, `1.5 hours`, `3 days`."""
    if seconds < MINUTE:
        return "under a minute"
    if seconds < 55 * MINUTE:
        minutes = seconds / MINUTE
        return count_of(round(minutes) if minutes < 10 else 5 * round(minutes / 5), "minute")
    unit, amount = ("hour", seconds / HOUR) if seconds < 36 * HOUR else ("day", seconds / DAY)
    rounded = round(amount * 2) / 2 if amount < 3 else float(f"{round(amount):.2g}")
    return f"{rounded:,g} {unit}{'s' * (rounded != 1)}"


def about(seconds: float, *, at_most: bool = False) -> str:
    return roughly(seconds) if seconds < MINUTE else f"{'up to' if at_most else 'about'} {roughly(seconds)}"


def time_lines(time: TimeEstimate) -> list[str]:
    """A paragraph for each model, and for whatever else takes a minute or more."""
    return [
        f"{part.label}: {about(part.seconds, at_most=part.basis is Basis.BATCH)}. {part.note} {part.advice}".strip()
        for part in time.parts
        if part.seconds >= MINUTE or part.step is Step.CALLS
    ]
