"""Inference: t intervals, p-values and corrections for many tests.

These run for every cell and shuffle. statsmodels' Holm collects garbage on each call, which takes far longer.
Its slow import would also delay the launch form.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from samework.analysis.arrays import Flags, Floats, Indices, optional
from samework.domain.thresholds import ALPHA

# Averaging shrinks rounding error, so a standard error has to be far under the tolerance to be nothing else.
_SE_TOLERANCE = 0.01


@dataclass(frozen=True)
class Estimate:
    """A value whose error, divided by `se`, follows Student's t."""

    value: float
    se: float
    df: float

    @classmethod
    def of_mean(cls, values: Floats) -> "Estimate":
        """Of two or more that are independent."""
        return cls(float(values.mean()), float(values.std(ddof=1) / sqrt(len(values))), len(values) - 1)

    @property
    def p(self) -> float:
        if self.se == 0:
            return 0.0 if self.value else 1.0
        return float(2 * stdtr(self.df, -abs(self.value) / self.se))

    def interval(self, confidence: float = 1 - ALPHA) -> tuple[float, float]:
        reach = float(stdtrit(self.df, (1 + confidence) / 2)) * self.se
        return self.value - reach, self.value + reach

    def with_tolerance(self, tolerance: float) -> "Estimate":
        """Set to zero what arithmetic alone could have made. A ratio of two such numbers can be anything."""
        value = 0.0 if max(abs(self.value), self.se) <= tolerance else self.value
        return Estimate(value, 0.0 if self.se <= tolerance * _SE_TOLERANCE else self.se, self.df)


@dataclass(frozen=True, eq=False)
class Estimates:
    """Many of them at once."""

    value: Floats
    se: Floats
    df: Floats

    def __getitem__(self, which: Flags | Indices | list[int]) -> "Estimates":
        return Estimates(self.value[which], self.se[which], self.df[which])

    @property
    def p(self) -> Floats:
        t = np.abs(self.value) / np.where(self.se, self.se, 1.0)
        return np.where(self.se, 2 * stdtr(self.df, -t), self.value == 0)

    def reach(self, confidence: float | Floats = 1 - ALPHA) -> Floats:
        """Half the width of each interval."""
        return np.asarray(stdtrit(self.df, (1 + confidence) / 2) * self.se)

    def with_tolerance(self, tolerance: float) -> "Estimates":
        value = np.where(np.maximum(np.abs(self.value), self.se) <= tolerance, 0.0, self.value)
        return Estimates(value, np.where(self.se <= tolerance * _SE_TOLERANCE, 0.0, self.se), self.df)


def combined(value: float, *parts: tuple[float, float]) -> Estimate:
    """An estimate whose variance is a sum of (variance, df) parts, with Satterthwaite's degrees of freedom."""
    total = sum(variance for variance, _ in parts)
    if total == 0:
        return Estimate(value, 0.0, parts[0][1])
    return Estimate(value, sqrt(total), 1 / sum((variance / total) ** 2 / df for variance, df in parts))


def paired_p(difference: Estimate, *, pairs: int) -> float | None:
    """The p-value of a mean of paired differences.

    If they are all equal there is no t. The sign test stands in, as two or three equal differences are no proof.
    """
    if difference.se:
        return difference.p
    return 0.5 ** (pairs - 1) if difference.value else None


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down adjustment. A None is no test, so it does not count."""
    return optional(holm_of(np.array(p_values, dtype=np.float64)))


def holm_of(p: Floats) -> Floats:
    """The same, with NaN for no test."""
    order = np.argsort(p)  # NaN comes last.
    adjusted, tests = np.empty_like(p), np.count_nonzero(p == p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * (tests - np.arange(len(p)))), 1.0)
    return adjusted
