"""Trimming bounds (Lee 2009): how far the uneven loss of values can move a gap.

At worst, what one group lost beyond another were its highest values, or its lowest. To trim that share from the other
would make them comparable again. This assumes that loss picks the same kind of value in every group, only more often.
A gap can be past only one bound at a time, so each is tested on its outer side alone.
"""

from dataclasses import dataclass
from math import hypot

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.inference import Estimate
from samework.domain.thresholds import ALPHA

STRICT_ALPHA = ALPHA / 20
"""For a gap that loss may have moved by over its standard error, and so carried through the audit's correction."""


@dataclass(frozen=True)
class Bias:
    """Loss may have moved a gap `down` or `up` by so much. `error` is the standard error of that, as a share of it."""

    down: float = 0.0
    up: float = 0.0
    error: float = 0.0

    def __add__(self, other: "Bias") -> "Bias":
        sizes = [each.down + each.up for each in (self, other)]
        error = hypot(self.error * sizes[0], other.error * sizes[1]) / (sum(sizes) or 1)
        return Bias(self.down + other.down, self.up + other.up, error)

    def bounds(self, gap: Estimate) -> tuple[Estimate, Estimate]:
        """The least and the most that the gap would be with no such bias."""
        low, high = (Estimate(gap.value + by, hypot(gap.se, by * self.error), gap.df) for by in (-self.up, self.down))
        return low, high

    def explains(self, gap: Estimate) -> bool:
        nearest = self.bounds(gap)[gap.value < 0]
        moved = abs(gap.value - nearest.value)
        alpha = STRICT_ALPHA if moved > gap.se else ALPHA
        return moved > 0 and (nearest.value * gap.value <= 0 or nearest.p / 2 >= alpha)

    def could_hide(self, gap: Estimate, *, margin: float, confidence: float) -> bool:
        return any(abs(end) >= margin for bound in self.bounds(gap) for end in bound.interval(2 * confidence - 1))


def trimming_bias(values: Floats, kept: Floats, weights: Floats, *, full: float, z: float) -> Bias:
    """Of a sum of groups' means with these `weights`, where each group `kept` a share of its values.

    `values` are those of the groups that lost least, in rising order, and they kept the share `full`. `z` is the same
    sum of the shares, over its standard error.
    """
    ratio = kept / full
    # A group that kept more than `full` is set off the other way.
    remaining = np.maximum(np.minimum(ratio, 1 / np.maximum(ratio, 1)) * len(values), 1)
    signed, counts = weights * np.sign(1 - ratio), np.arange(len(values) + 1.0)
    sums = np.concatenate([[0], np.cumsum(values - values.mean())])
    if_top_lost = signed @ (np.interp(remaining, counts, sums) / remaining)
    if_bottom_lost = signed @ (-np.interp(len(values) - remaining, counts, sums) / remaining)
    moves = 0.0, float(if_top_lost), float(if_bottom_lost)
    return Bias(-min(moves), max(moves), 1 / max(abs(z), 1))
