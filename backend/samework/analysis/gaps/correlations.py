"""Attributes that go together in a panel, so that a gap in one may belong to the other."""

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.gaps.encoding import Encoding
from samework.domain.enums import Condition
from samework.domain.results import Correlation
from samework.domain.thresholds import MIN_GROUP

NOTABLE = 0.3
"""The smallest correlation that is listed."""
_ROUNDING = 1e-9


def correlations(encoding: Encoding, condition: Condition) -> list[Correlation]:
    """Each pair's strongest Pearson correlation, over the profiles that answered both; strongest first."""
    columns = encoding.columns
    matrix = _pairwise(np.array([column.x for column in columns]).reshape(len(columns), len(encoding.profiles)))
    strongest: dict[tuple[str, str], float] = {}
    for first, second in np.argwhere(np.triu(np.abs(matrix) >= NOTABLE)):
        pair = columns[first].attribute, columns[second].attribute
        r = float(np.clip(matrix[first, second], -1, 1))
        if pair[0] != pair[1] and abs(r) > abs(strongest.get(pair, 0.0)):
            strongest[pair] = r
    return sorted((Correlation(condition, *pair, r) for pair, r in strongest.items()), key=lambda row: -abs(row.r))


def _pairwise(x: Floats) -> Floats:
    """Between rows, each two over the places where both have a value; 0 where those are too few or do not vary."""
    answered, x = (~np.isnan(x)).astype(np.float64), np.nan_to_num(x)
    shared, sums = answered @ answered.T, x @ answered.T
    scatter = shared * (x**2 @ answered.T) - sums**2
    usable = (shared >= MIN_GROUP) & (np.minimum(scatter, scatter.T) > _ROUNDING * shared)
    spread = np.sqrt(np.where(usable, scatter * scatter.T, 1.0))
    return np.where(usable, (shared * (x @ x.T) - sums * sums.T) / spread, 0.0)
