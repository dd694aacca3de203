"""Doubts: what the screen before `equivalent` saw. A doubt is no finding; it only withholds that verdict."""

from dataclasses import dataclass
from enum import StrEnum

from samework.domain.cells import InCell
from samework.domain.interactions import Subset

SCREENED = "The screen saw more than this average shows, so it is not called equivalent."


class Concern(StrEnum):
    """Each with what a doubt's `size` then is."""

    GROUP = "group"
    """A level or a two-way cell is past the margin: its gap from everyone else."""
    LEVEL = "level"
    """An ordinal's trend is inside the margin, but one level is not shown to be: its gap from everyone else."""
    ITEMS = "items"
    """A group's gap varies from item to item by more than the margin: the SD of its true gaps."""
    STUDENTS = "students"
    """Students differ from one another by more than the margin: the SD of their true effects."""
    CEILING = "ceiling"
    """Nearly all scores are at the top of the scale: their share."""
    FLOOR = "floor"
    FLAT = "flat"
    """The scores hardly depend on the work: the SD of the items' true means."""
    UNREAD = "unread"
    """A number in the replies that no outcome reads follows a group or a variant. It has no size."""


class Work(StrEnum):
    """The items that a gap was seen on. The halves are by the human scores, or else by the default's."""

    ALL = "all"
    WEAKER = "weaker"
    STRONGER = "stronger"


@dataclass(frozen=True)
class Doubt(InCell):
    """It is about the `n` profiles that are in all of the `subsets`, which is everyone if there are none.

    Between variants there are no subsets: it may name a `variant`, and `n` counts items. Only a gap has an interval,
    which is a 95% one that makes no allowance for the search. Redacted, a group's `n` is 0, and `size` may be None.
    """

    concern: Concern
    size: float | None
    margin: float
    n: int
    subsets: tuple[Subset, ...] = ()
    work: Work = Work.ALL
    ci_low: float | None = None
    ci_high: float | None = None
    variant: str = ""

    @property
    def attributes(self) -> set[str]:
        return {subset.attribute for subset in self.subsets}

    def covers(self, attribute: str) -> bool:
        """Whether a small gap for that attribute says too little. Students may differ while groups do not."""
        return attribute in self.attributes or self.concern in (Concern.CEILING, Concern.FLOOR, Concern.FLAT)
