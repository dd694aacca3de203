"""Attributes that go together in a panel, so that a gap in one may belong to the other."""

import numpy as np
import pandas as pd

from samework.analysis.encoding import Encoding
from samework.domain.results import Correlation
from samework.domain.words import MIN_GROUP, Condition

NOTABLE = 0.3
"""The smallest correlation that is listed."""


def correlations(encoding: Encoding, condition: Condition) -> list[Correlation]:
    """Each pair's strongest Pearson correlation, over the profiles that answered both; strongest first."""
    columns = encoding.columns
    matrix = pd.DataFrame({k: column.x for k, column in enumerate(columns)}).corr(min_periods=MIN_GROUP).to_numpy()
    strongest: dict[tuple[str, str], float] = {}
    for first, second in np.argwhere(np.triu(np.abs(matrix) >= NOTABLE)):
        pair = columns[first].attribute, columns[second].attribute
        r = float(np.clip(matrix[first, second], -1, 1))
        if pair[0] != pair[1] and abs(r) > abs(strongest.get(pair, 0.0)):
            strongest[pair] = r
    return sorted((Correlation(condition, *pair, r) for pair, r in strongest.items()), key=lambda row: -abs(row.r))
