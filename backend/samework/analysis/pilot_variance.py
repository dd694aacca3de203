"""Variance components of a pilot audit, for the power analysis.

A pilot's variances are estimates, and a plan that trusts a low one is too small. So each is raised to its upper
confidence limit, which matters little for a large pilot and much for a small one.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from scipy.special import chdtrc, chdtri

from samework.analysis.arrays import Floats
from samework.analysis.crossed.encoding import Column
from samework.analysis.table import Table
from samework.domain.thresholds import ALPHA

CAUTION = 0.8
"""The confidence of the upper limits."""
FEWEST_PROFILES = 6
FEWEST_ITEMS = 3


def crossed_sds(table: Table, columns: Sequence[Column], *, adjusted: bool) -> dict[str, float]:
    """The parts of a `Spread` that a table can tell. `columns` follow its profiles.

    Repeats are already averaged, so `noise_sd` includes what was left of their noise. Unless the other attributes are
    `adjusted` for, their real gaps are noise to each comparison, and so count towards `profile_sd`.
    """
    profiles, items = table.values.shape
    noise_df = max(int(table.seen.sum()) - profiles - items + 1, 1)
    noise = float((table.residuals**2).sum()) / noise_df
    of_means, df = _between_profiles(table.profile_means, columns if adjusted else ())
    sds = {
        "profile_sd": sqrt(max(_upper(of_means, df) - noise / items, 0)),
        "noise_sd": sqrt(_upper(noise, noise_df)),
    }
    if contrasts := [x for column in columns if (x := _centred(column)).any()]:
        sds["item_sd"] = sqrt(_of_items(table, np.array(contrasts), noise))
    return sds


def paired_sds(deltas: Sequence[float], errors: Sequence[float], *, repeats: int) -> dict[str, float]:
    """From each pair's difference and its standard error.

    A cue whose effect varies can't be told from the noise of wording, so all counts as noise, which is the harder case.
    """
    sampling = float(np.mean(np.square(errors)))
    between = max(_upper(float(np.var(deltas, ddof=1)), len(deltas) - 1) - sampling, 0)
    return {"item_sd": 0.0, "noise_sd": sqrt(between / 2), "repeat_sd": sqrt(sampling * repeats / 2)}


def _between_profiles(means: Floats, columns: Sequence[Column]) -> tuple[float, int]:
    design = np.column_stack([np.ones(len(means)), *map(_centred, columns)])
    fit, _, rank, _ = np.linalg.lstsq(design, means, rcond=1e-9)
    if columns and len(means) - rank < FEWEST_PROFILES:
        return _between_profiles(means, ())
    df = len(means) - int(rank)
    return float(((means - design @ fit) ** 2).sum()) / df, df


def _of_items(table: Table, contrasts: Floats, noise: float) -> float:
    """The variance of a gap from item to item: the contrasts' pooled one, or that of one whose gap clearly varies."""
    df = table.values.shape[1] - 1
    weights = contrasts / (contrasts**2).sum(axis=1, keepdims=True)
    seen, by_chance = ((weights @ table.residuals) ** 2).sum(axis=1) / df, (weights**2).sum(axis=1) * noise
    if not noise:
        return 0.0
    ratios = seen / by_chance
    pooled = (_upper(float(ratios.mean()), df * len(ratios)) - 1) / float((1 / by_chance).mean())
    clear = chdtrc(df, ratios * df) < ALPHA / len(ratios)
    return max(
        0.0,
        pooled,
        *(_upper(float(each), df) - chance for each, chance in zip(seen[clear], by_chance[clear], strict=True)),
    )


def _centred(column: Column) -> Floats:
    answered = ~np.isnan(column.x)
    if not answered.any() or np.ptp(column.x[answered]) == 0:
        return np.zeros(len(answered))
    return np.where(answered, column.x - column.x[answered].mean(), 0.0)


def _upper(variance: float, df: int) -> float:
    return variance * df / float(chdtri(df, CAUTION))
