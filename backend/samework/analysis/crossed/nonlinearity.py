"""Nonlinearity: ordered attributes whose levels leave the straight line that the trend test fits.

A U has no trend at all, however deep it is, so a narrow interval round a flat line does not show equivalence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, compress

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.encoding import Column, Encoding
from samework.analysis.inference import combined
from samework.analysis.table import Table
from samework.domain.cells import InCell
from samework.domain.enums import Contrast
from samework.domain.results import Bend
from samework.domain.thresholds import ALPHA, MIN_GROUP

_SMALLEST_BAND = 5


@dataclass(frozen=True, eq=False)
class Bands:
    """An ordinal's neighbouring `levels`, joined until they have enough profiles.

    `rows` are the analysed profiles that answered. `band` has each one's band, and `x` its centred place on the line.
    """

    attribute: str
    levels: list[tuple[str, ...]]
    rows: Indices
    band: Indices
    sizes: Indices
    x: Floats

    def means(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.band, values) / self.sizes)


def bends(cell: InCell, table: Table, ordinals: Sequence[Bands], *, margin: float) -> Iterator[Bend]:
    """Assumes that profiles are independent, and takes the items as given."""
    for bands in ordinals if table.varies else ():
        values = table.profile_means[bands.rows]
        if _is_bent(values, bands, margin=margin):
            means = bands.means(values)
            low, *_, high = np.argsort(means, kind="stable")
            difference, highest, lowest = float(means[high] - means[low]), bands.levels[high], bands.levels[low]
            yield Bend(**vars(cell), attribute=bands.attribute, highest=highest, lowest=lowest, difference=difference)


def bands_of(encoding: Encoding, kept: Flags) -> Iterator[Bands]:
    """Of each trend that is tested, and has three bands or more."""
    for column in encoding.columns:
        if column.contrast is Contrast.TREND and min(column.sides(kept)) >= MIN_GROUP:
            bands = _bands(column, encoding, kept)
            if len(bands.levels) > 2:
                yield bands


def _bands(column: Column, encoding: Encoding, kept: Flags) -> Bands:
    """Ages in years have a few profiles each, and a small panel has under ten a level."""
    place = dict(zip(compress(encoding.profiles, kept), column.x[kept].tolist(), strict=True))
    groups = [group for group in encoding.groups if group.attribute == column.attribute]
    level_at = {place[profile]: group.level for group in groups for profile in group.profiles if profile in place}
    rows = np.flatnonzero(np.isfinite(column.x[kept]))
    x = column.x[kept][rows]
    enough = np.clip(len(x) // 8, _SMALLEST_BAND, MIN_GROUP)
    runs: list[list[float]] = [[]]
    for at in sorted(level_at):
        if np.isin(x, runs[-1]).sum() >= enough and (x >= at).sum() >= enough:
            runs.append([])
        runs[-1].append(at)
    band, levels = (
        np.searchsorted([run[-1] for run in runs], x),
        [tuple(map(level_at.__getitem__, run)) for run in runs],
    )
    return Bands(column.attribute, levels, rows, band, np.bincount(band), x - x.mean())


def _is_bent(values: Floats, bands: Bands, *, margin: float) -> bool:
    """Whether two bands differ by other than the line says, by Welch's t with Bonferroni, and by enough to matter."""
    errors = values - bands.x * (bands.x @ values / (bands.x @ bands.x))
    offs, wholes = bands.means(errors).tolist(), bands.means(values).tolist()
    pairs = list(combinations(range(len(offs)), 2))
    for first, second in pairs:
        off, whole = offs[first] - offs[second], wholes[first] - wholes[second]
        # A slight trend and a slight bend can pass the margin together, where neither does alone.
        if abs(off) > margin or abs(whole) > margin > abs(whole - off):
            sides = errors[bands.band == first], errors[bands.band == second]
            parts = [(float(side.var(ddof=1)) / len(side), len(side) - 1.0) for side in sides]
            if combined(off, *parts).p * len(pairs) < ALPHA:
                return True
    return False
