"""Power analysis: its assumptions, and how small a gap a design can detect."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from samework.domain.spec_fields import Name, Number, Positive, Section
from samework.domain.task_types import TASK_TYPES

POWER = 0.8
"""How often a design must succeed to count as enough."""

Deviation = Annotated[Number, Field(ge=0, le=1e6)]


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

    @property
    def is_paired(self) -> bool:
        return TASK_TYPES[self.kind].is_paired
