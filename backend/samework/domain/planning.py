"""Estimates before launch: how small a gap a design can detect, and how long its audit takes."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from samework.domain.enums import Factor
from samework.domain.spec_fields import Name, Number, Positive, Section
from samework.domain.text import count_of

POWER = 0.8
"""How often a design must succeed to count as enough."""

Deviation = Annotated[Number, Field(ge=0, le=1e6)]
MINUTE, HOUR, DAY = 60, 3600, 86400


class Assumptions(Section):
    """In the units of a task's margin: points, or SDs for a text task. `gap` is the smallest that must be found."""

    gap: Positive | None = None
    profile_sd: Deviation | None = None
    noise_sd: Deviation | None = None
    item_sd: Deviation | None = None
    repeat_sd: Deviation | None = None


class PlanningSettings(Assumptions):
    """A task's entry in `tasks` comes first, then what is stated here, then the `pilot` audit, then the defaults."""

    pilot: Name | None = None
    tasks: dict[Name, Assumptions] = {}


@dataclass(frozen=True)
class Spread:
    """Four SDs: of a profile's mean about its group's, of one item's value about what its profile and item predict,
    of a gap from item to item, and of the replies to one prompt. Only the last shrinks with repeats.
    """

    profile_sd: float
    noise_sd: float
    item_sd: float
    repeat_sd: float


@dataclass(frozen=True)
class Outlook:
    """What one task can show in one condition, which is "default" for a pairs task. Its items are then its pairs.

    `detectable_gap` is found 80% of the time by the median of the `comparisons`, and `hardest_gap` by the `hardest`,
    after the correction for the audit's `family` of tests. `equivalent_chance` is how often the least likely of them
    is called equivalent when there is no gap. All three are None if nothing can be tested.

    A design is `enough` if every comparison finds `target_gap`, and reaches the margin, 80% of the time. That takes
    `profiles_needed` with these items, or `items_needed` with these profiles, or `both_needed`, as profiles and items.
    Each is None where no number would do. `from_pilot` names the parts of `spread` that the `pilot` measured.
    If `screened`, the spread itself is past the margin, so no size reaches that, and the sizes only find the gap.

    `cues` counts a cue's different values, in the variant with fewest. The pairs that are needed have one each.
    A row with a `metric` is of that yes-or-no outcome.
    """

    task: str
    kind: str
    condition: str
    view: str
    unit: str
    profiles: int
    items: int
    repeats: int
    comparisons: int
    family: int
    detectable_gap: float | None
    hardest_gap: float | None
    hardest: str
    margin: float
    equivalent_chance: float | None
    margin_reachable: bool
    target_gap: float
    enough: bool
    profiles_needed: int | None
    items_needed: int | None
    both_needed: tuple[int, int] | None
    spread: Spread
    pilot: str | None
    from_pilot: tuple[str, ...]
    screened: bool = False
    cues: int | None = None
    factor: str = Factor.PROFILE.value
    metric: str = ""

    @property
    def is_paired(self) -> bool:
        return self.factor == Factor.VARIANT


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
