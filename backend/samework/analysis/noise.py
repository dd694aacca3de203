"""The noise floor: how far the default moves when nothing about it has changed."""

import numpy as np

from samework.analysis.study import CellData
from samework.domain.results import Noise


def noise(default: CellData) -> list[Noise]:
    """The cell's row, if some item has a value in two passes or more. A pass that has not ended is left out."""
    block, cell = default.block, default.cell
    if not block.columns.has("repeat"):
        return []
    repeats, place = np.unique(block.values("repeat"), return_inverse=True)
    values = np.full((len(repeats), block.shape[1]), np.nan)
    values[place, block.item] = block.values(cell.metric)
    counts = np.isfinite(values).sum(axis=1)
    values = values[2 * counts > counts.max()]
    values = values[:, np.isfinite(values).all(axis=0)]
    if len(values) < 2 or not values.size:
        return []
    moved = np.ptp(values, axis=0) > default.thresholds.tolerance
    values = np.where(moved, values, values[0])
    sd, floor = np.sqrt(np.where(moved, values.var(axis=0, ddof=1), 0).mean()), np.ptp(values.mean(axis=1))
    passes, items = values.shape
    return [Noise(cell.model, cell.task, cell.metric, passes, items, int(moved.sum()), float(sd), float(floor))]
