"""Interactions: how the gap for one attribute depends on another."""

from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.enums import View
from samework.domain.material import Profile

MOST_STORED = 20
"""Of each cell's interactions."""


@dataclass(frozen=True)
class Subset:
    """The profiles with any of an attribute's `levels` or, if `outside`, those that answered with none of them.

    The levels are the panel's own, never a pool's name. An ordinal's are in order, and may skip some. With no levels,
    it has the profiles that did not answer.
    """

    attribute: str
    levels: tuple[str, ...]
    outside: bool = False

    def __contains__(self, profile: Profile) -> bool:
        answers = profile.attributes.get(self.attribute, ())
        if not (answers and self.levels):
            return not (answers or self.levels)
        return any(answer in self.levels for answer in answers) != self.outside

    def __str__(self) -> str:
        return "not " * self.outside + ("; ".join(self.levels) or "(no answer)")


@dataclass(frozen=True)
class TwoWayMean:
    """The mean of the `n` profiles that are in both subsets, with a 95% interval.

    Redacted, `n` is 0, and the numbers may be None.
    """

    first: Subset
    second: Subset
    n: int
    mean: float | None
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Interaction(InCell):
    """A difference of differences, in the task's headline view, with both attributes' own gaps held fixed.

    Each attribute is split into a level and its reference. `means` are of (level, level), (reference, level),
    (level, reference) and (reference, reference), so the estimate is about (0 − 1) − (2 − 3). It is a finding only if
    it holds across the audit, by `p_audit`. `note` says why a verdict was withheld.
    """

    view: View
    means: tuple[TwoWayMean, ...]
    estimate: float
    se: float
    df: float
    ci_low: float
    ci_high: float
    p: float | None
    p_audit: float | None
    within_margin: bool
    margin: float
    note: str = ""

    @property
    def attributes(self) -> tuple[str, str]:
        return self.means[0].first.attribute, self.means[0].second.attribute
