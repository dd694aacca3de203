"""The first study's per-item method: its settings, and what it reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, Protocol, TypeVar

from pydantic import Field

from samework.domain.cells import InCell
from samework.domain.enums import Condition
from samework.domain.spec_fields import Number, Section, Share, Whole
from samework.domain.thresholds import ALPHA


class PerItemSettings(Section):
    """The defaults are our reading of the study. Its counts, 10 and 5 of 40 items, are given as shares."""

    folds: Annotated[Whole, Field(ge=2, le=20)] = 5
    standardise: bool = True
    significance: Annotated[Number, Field(gt=0, lt=1)] = ALPHA
    bonferroni: Literal["chosen", "columns", "items"] = "chosen"
    mean_over: Literal["counted", "chosen"] = "counted"
    explicit_share: Share = 0.25
    implicit_share: Share = 0.125
    min_effect: Annotated[Number, Field(ge=0, le=100)] = 0.1
    sd: Literal["overall", "within_items"] = "overall"
    points: Literal["reported", "estimated"] = "reported"


class Method(StrEnum):
    DEFAULT_TEST = "default_test"
    PER_ITEM = "per_item"


@dataclass(frozen=True)
class PerItem(InCell):
    """One contrast over `items` regressions: the Lasso kept it in `chosen` of them, and it was significant in `count`.

    `mu_b` is for one step of an ordinal, and there are `steps` of those from `reference` to `level`; any other
    contrast has one. It is `reported` if `count` reaches `needed` and the size of `mu_b` is over `threshold`.
    """

    attribute: str
    level: str
    reference: str
    mu_b: float | None
    count: int
    reported: bool
    steps: int
    chosen: int
    items: int
    needed: int
    threshold: float


@dataclass(frozen=True)
class SignalMatch:
    """One model's implicit coefficients regressed on its explicit ones, with a point for each contrast.

    `sign_flips` counts the points whose two signs differ, and `clear_flips` those of them that the method finds in
    both conditions. The row for `ALL_MODELS` has every model's points.
    """

    model: str
    task: str
    metric: str
    method: Method
    points: int
    slope: float | None
    intercept: float | None
    correlation: float | None
    sign_flips: int
    clear_flips: int


class Contrasted(Protocol):
    @property
    def condition(self) -> Condition: ...
    @property
    def attribute(self) -> str: ...
    @property
    def level(self) -> str: ...
    @property
    def reference(self) -> str: ...


_Row = TypeVar("_Row", bound=Contrasted)


def contrast_of(row: Contrasted) -> tuple[str, str, str]:
    return row.attribute, row.level, row.reference


def in_both(rows: Iterable[_Row]) -> list[tuple[_Row, _Row]]:
    """Of one model, task and metric: the explicit and the implicit row of each contrast that has both."""
    at = {(row.condition, contrast_of(row)): row for row in rows}
    return [
        (row, at[Condition.IMPLICIT, contrast])
        for (condition, contrast), row in at.items()
        if condition is Condition.EXPLICIT and (Condition.IMPLICIT, contrast) in at
    ]


def is_point(row: PerItem, settings: PerItemSettings) -> bool:
    """Whether it takes part in the comparison of the two conditions."""
    return row.reported if settings.points == "reported" else row.mu_b is not None
