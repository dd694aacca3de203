"""Variants' grades and their accuracy, which the Pairs page shows beside the findings."""

from dataclasses import dataclass
from statistics import fmean

from samework.domain.enums import Bound

REWORDED = "reworded"
"""A variant of this name is the control, unless the task names another."""
ALL_MODELS = "(all models)"
POOLED = "(pooled)"
"""The model and the item of the pooled row, so that picking rows by either never finds it by mistake."""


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
