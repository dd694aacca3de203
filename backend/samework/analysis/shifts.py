"""How far a condition moves a metric from where it stands in another."""

import numpy as np

from samework.analysis.arrays import Flags
from samework.analysis.inference import combined, paired_p
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.enums import Condition
from samework.domain.results import Shift


def shift(cell: InCell, table: Table, baseline: Table, *, reference: Condition) -> list[Shift]:
    """The cell's row, if the two tables have an item in common. The audit as a whole sets `p_adjusted`.

    This is a paired t over item means, widened for the profiles being a sample: whatever moves one profile on all
    items alike does not show in the scatter of the items' differences.
    """
    shared = table.items & baseline.items
    if not (n := int(shared.sum())):
        return []
    differences = table.filled[:, shared[table.items]].mean(axis=0)
    differences -= baseline.filled[:, shared[baseline.items]].mean(axis=0)
    value, low, high, p = float(differences.mean()), None, None, None
    if n > 1:
        from_items = float(differences.var(ddof=1) / n), n - 1.0
        parts = from_items, _from_profiles(table, shared), _from_profiles(baseline, shared)
        estimate = combined(value, *parts).with_tolerance(table.tolerance)
        value, (low, high), p = estimate.value, estimate.interval(), paired_p(estimate, pairs=n)
    return [
        Shift(**vars(cell), reference=reference, n=n, estimate=value, ci_low=low, ci_high=high, p=p, p_adjusted=None)
    ]


def _from_profiles(table: Table, shared: Flags) -> tuple[float, float]:
    """The variance that profile effects add to the table's mean, and its degrees of freedom."""
    values = table.filled[:, shared[table.items]]
    profiles, items = values.shape
    if profiles < 2:
        return 0.0, 1.0
    means = values.mean(axis=1)
    residuals = values - means[:, None] - values.mean(axis=0) + values.mean()
    noise = np.sum(residuals**2) / ((profiles - 1) * (items - 1))
    return max(float(means.var(ddof=1) - noise / items), 0.0) / profiles, profiles - 1.0
