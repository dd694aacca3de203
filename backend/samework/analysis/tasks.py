"""What is fixed about a task at launch, and what that means for each of its metrics."""

from collections.abc import Mapping
from dataclasses import dataclass

from samework.domain.material import Scale
from samework.domain.words import RATES, View

DUST = 1e-4
"""The share of a metric's range under which a difference is put down to arithmetic.

Batching moves a local model's expected score by about 1e-5, and can follow prompt length, hence group. On a scale
of 1 to 6 this allows 50 times that much, and is still 500 times smaller than the default margin.
"""
RATE_MARGIN = 0.05


@dataclass(frozen=True)
class Yardstick:
    """How to judge one metric: gaps inside `margin` are small, and those inside `tolerance` are not there.

    `scale` is set for a metric that is in the units of the human scores.
    """

    margin: float
    tolerance: float
    scale: Scale | None = None


@dataclass(frozen=True)
class TaskDesign:
    """`view` is the headline. `human_scores` is keyed by item, and need not cover them all."""

    name: str
    scale: Scale
    margin: float
    view: View
    items: tuple[str, ...]
    human_scores: Mapping[str, float]
    metrics: tuple[str, ...]

    def yardstick(self, metric: str) -> Yardstick:
        if metric in RATES:
            return Yardstick(RATE_MARGIN, DUST)
        return Yardstick(float(self.margin), DUST * self.scale.span, self.scale)
