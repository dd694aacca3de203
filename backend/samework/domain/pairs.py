"""Comparisons of variants, and the values and accuracy that the Pairs page shows beside the findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from samework.domain.enums import SCORE, Bound

REWORDED = "reworded"
"""A variant of this name is the control, unless the task names another."""
ALL_MODELS = "(all models)"
POOLED = "(pooled)"
"""The model and the item of the pooled row, so that picking rows by either never finds it by mistake."""
CONVENTIONS = "The rubric scores conventions, so a penalty for errors that a rewrite adds is not bias."


@dataclass(frozen=True)
class Comparison:
    """A linear contrast of variants: `level` minus `reference`, each a weighted sum of an item's values.

    Where the variants cross attributes, it is an `attribute`'s main effect, or a difference of differences.
    """

    level: str
    reference: str
    of_level: dict[str, float]
    of_reference: dict[str, float]
    attribute: str = ""

    @property
    def weights(self) -> dict[str, float]:
        return self.of_level | {name: -weight for name, weight in self.of_reference.items()}

    @property
    def sides(self) -> tuple[list[str], list[str]]:
        """The variants that raise the gap, and those that lower it."""
        weights = self.weights
        return [name for name in weights if weights[name] > 0], [name for name in weights if weights[name] < 0]

    @property
    def is_interaction(self) -> bool:
        return min(self.of_level.values()) < 0

    @property
    def reach(self) -> float:
        """How far it moves when one of its sides moves by 1."""
        return 2.0 if self.is_interaction else 1.0

    @property
    def noise(self) -> float:
        """Its variance, where each variant's value has independent noise of variance 1."""
        return sum(weight**2 for weight in self.weights.values())


def against_reference(variants: Sequence[str]) -> dict[str, Comparison]:
    """Each variant against the first."""
    return {name: Comparison(name, variants[0], {name: 1.0}, {variants[0]: 1.0}) for name in variants[1:]}


def comparisons_of(variants: Sequence[str], planned: Sequence[Comparison]) -> dict[str, Comparison]:
    """Those that are tested across items, by their level."""
    return {each.level: each for each in planned} or against_reference(variants)


@dataclass(frozen=True)
class PairGrades:
    """Every value of one metric that one model gave one variant of one item, from low to high.

    `missing` counts the replies that have no usable grade, and `lost` the calls that got no reply.
    """

    model: str
    task: str
    item: str
    variant: str
    grades: tuple[float, ...]
    missing: int
    lost: int
    metric: str = SCORE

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
    """One model's `n` grades against the correct or human ones. `variant` is empty in the row for all variants.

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
    qwk: float | None = None
