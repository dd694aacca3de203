"""Power analysis: how often each estimator would succeed, worked out before there are any responses.

It assumes normal noise and no missing values. A test divides by an estimated standard error, which with few profiles
or items is far from the true one, so each chance is a mean over a fixed lattice of the values that the estimate takes.

A pilot's variances are estimates, and a plan that trusts a low one is too small. So each is raised to its upper
confidence limit, which matters little for a large pilot and much for a small one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt

import numpy as np
from scipy.special import chdtrc, chdtri, ndtr, ndtri, stdtrit

from samework.analysis.arrays import Floats
from samework.analysis.crossed.encoding import Column
from samework.analysis.crossed.estimates import LOPSIDED_ITEMS
from samework.analysis.crossed.regression import plan
from samework.analysis.crossed.screen import LEVEL_CONFIDENCE
from samework.analysis.paired.sample import fits_of
from samework.analysis.table import Table
from samework.analysis.verdicts import confidence_for, most_df
from samework.domain.cues import CueClusters
from samework.domain.enums import Contrast
from samework.domain.planning import POWER, Spread
from samework.domain.thresholds import ALPHA, MIN_GROUP

MOST_NEEDED = 1_000_000
"""Where this many would not do, none is said to."""
_POINTS = 101
_LATTICE = [(np.arange(_POINTS) * step % _POINTS + 0.5) / _POINTS for step in (1, 40, 85)]
_MIN_VARIANCE = 1e-30
CAUTION = 0.8
"""The confidence of the upper limits."""
FEWEST_PROFILES = 6
FEWEST_ITEMS = 3


@dataclass(frozen=True)
class ContrastSize:
    """All that the test's precision takes from the panel, for one contrast.

    The estimate's variance is `weight` times that of a profile's mean. `nu` is the Bell–McCaffrey degrees of freedom,
    `spent` how many the regression uses up, and `side` the size of the smaller side. `levels` are an ordinal's sizes.
    """

    weight: float
    nu: float
    answered: float
    spent: int
    side: float
    levels: tuple[float, ...] = ()

    def scaled(self, factor: float) -> "ContrastSize":
        """The same contrast in a panel of the same make-up, `factor` times the size."""
        growth = max(self.answered * factor - self.spent, 1) / max(self.answered - self.spent, 1)
        sizes = self.answered * factor, self.spent, self.side * factor, tuple(each * factor for each in self.levels)
        return ContrastSize(self.weight / factor, self.nu * growth, *sizes)

    def chance_level(self, spread: Spread, margin: float, *, items: int, repeats: int) -> float:
        """With no gap, that the screen finds each of an ordinal's levels of ten or more inside the margin."""
        sizes = np.array([size for size in self.levels if MIN_GROUP <= size <= self.answered - MIN_GROUP])
        variance = spread.profile_sd**2 + (spread.noise_sd**2 + spread.repeat_sd**2 / repeats) / items
        se = np.sqrt(max(variance, _MIN_VARIANCE) * (1 / sizes + 1 / (self.answered - sizes)))
        return float(np.maximum(2 * ndtr(margin / se - ndtri((1 + LEVEL_CONFIDENCE) / 2)) - 1, 0).prod())


def contrast_sizes(columns: Sequence[Column], *, adjusted: bool) -> list[ContrastSize | None]:
    """None for a contrast that the view can't test."""
    if not columns:
        return []
    everyone = np.ones(len(columns[0].x), dtype=bool)
    # Column by column there is nothing to hold fixed, which saves most of the work.
    plans = plan(columns, everyone) if adjusted else [plan([column], everyone)[0] for column in columns]
    found: list[ContrastSize | None] = []
    for each in plans:
        if fit := each.adjusted if adjusted else each.alone:
            answered, weight = int(fit.answered.sum()), float(fit.weights @ fit.weights)
            sizes = answered, answered - fit.residual_df, each.n_cut, _levels(each.column)
            found.append(ContrastSize(weight, fit.nu, *sizes))
        else:
            found.append(None)
    return found


def rough_size(column: Column) -> ContrastSize:
    """For a contrast whose sides are too small to test, and so only good for scaling up."""
    x = column.x[~np.isnan(column.x)]
    small, large = sorted(column.sides())
    nu = (1 / small + 1 / large) ** 2 / (1 / small**3 + 1 / large**3) * max(len(x) - 2, 1) / len(x)
    return ContrastSize(1 / float(len(x) * x.var()), nu, len(x), 2, small, _levels(column))


def _levels(column: Column) -> tuple[float, ...]:
    sizes = np.unique(column.x[~np.isnan(column.x)], return_counts=True)[1]
    return tuple(sizes.tolist()) if column.contrast is Contrast.TREND else ()


@dataclass(frozen=True, eq=False)
class Precision:
    """An estimate with a true SD of `sd`, and the equally likely values of its standard error and their df.

    `confidence` is that of the interval that must lie inside the margin. `most_df` holds across the audit.
    """

    sd: float
    se: Floats
    df: Floats
    confidence: float
    most_df: float = field(default=np.inf, kw_only=True)

    def chance_found(self, gap: float, *, family: float) -> float:
        """Holm's correction asks of a lone true gap what Bonferroni's does. `family` is its tests over its share."""
        return self._beyond(self._reach(ALPHA / family, self.most_df), gap)

    def detectable_gap(self, *, family: float) -> float:
        reach = self._reach(ALPHA / family, self.most_df)
        low, high = 0.0, 2 * (float(reach.max()) + self.sd)
        for _ in range(24):
            middle = (low + high) / 2
            low, high = (middle, high) if self._beyond(reach, middle) < POWER else (low, middle)
        return high

    def chance_equivalent(self, margin: float, *, family: int) -> float:
        """With no gap. `family` is the cell's: a chance finding there takes the place of the verdict."""
        room = np.minimum(margin - self._reach(1 - self.confidence), self._reach(ALPHA / family))
        return float(np.maximum(2 * ndtr(room / self.sd) - 1, 0).mean())

    def _reach(self, alpha: float, most_df: float = np.inf) -> Floats:
        return np.asarray(-stdtrit(np.minimum(self.df, most_df), alpha / 2) * self.se)

    def _beyond(self, reach: Floats, gap: float) -> float:
        return float((ndtr((gap - reach) / self.sd) + ndtr((-gap - reach) / self.sd)).mean())


@dataclass(frozen=True, eq=False)
class _Controlled(Precision):
    """A gap that must also stand against a control. `own_sd` is the part of `sd` that each test has to itself."""

    second_se: Floats
    own_sd: float

    def _beyond(self, reach: Floats, gap: float) -> float:
        shared = gap + sqrt(self.sd**2 - self.own_sd**2) * ndtri(_LATTICE[2])
        first, second = (ndtr((shared - each) / self.own_sd) for each in (reach, reach * self.second_se / self.se))
        return float((first * second).mean())


def crossed_precision(size: ContrastSize, spread: Spread, *, items: int, repeats: int, general: bool) -> Precision:
    """Follows `crossed.estimates.Gaps`. A `general` claim is one about work like these items."""
    noise = size.weight * (spread.noise_sd**2 + spread.repeat_sd**2 / repeats) / items
    of_profiles = max(size.weight * spread.profile_sd**2 + noise, _MIN_VARIANCE)
    residual_df = max(size.answered - size.spent, 1)
    # HC2 strays from the classical variance by the degrees of freedom that it lacks, and the larger is used.
    robust = _chi_square(1 / max(1 / size.nu - 1 / residual_df, 1e-7), _LATTICE[1])
    seen_profiles = of_profiles * _chi_square(residual_df, _LATTICE[0]) * np.maximum(robust, 1)
    confidence = confidence_for(size.side)
    if not general:
        return Precision(sqrt(of_profiles), np.sqrt(seen_profiles), np.full(_POINTS, size.nu), confidence)
    of_items = spread.item_sd**2 / items
    seen_items = np.maximum((of_items + noise) * _chi_square(items - 1, _LATTICE[2]) - noise, 0)
    total = seen_profiles + seen_items
    df = 1 / ((seen_profiles / total) ** 2 / size.nu + (seen_items / total) ** 2 / (items - 1))
    df = np.where(seen_items > LOPSIDED_ITEMS * seen_profiles, np.minimum(df, items - 1), df)
    return Precision(sqrt(of_profiles + of_items), np.sqrt(total), df, confidence, most_df=most_df(items))


def paired_precision(
    spread: Spread, *, pairs: int, repeats: int, control: bool, cues: CueClusters | None = None
) -> Precision:
    """A paired t over the pairs' means. Each of a pair's two texts has its wording, and its own repeats.

    Where pairs share their `cues`, they are taken to share all that wording does, which is the harder case.
    """
    fits = fits_of(cues)
    sizes = np.bincount(fits[0].labels) if fits else None
    count, shared = (pairs, 1.0) if sizes is None else (len(sizes), float(sizes @ sizes) / pairs)
    nu = min([pairs - 1.0, *(each.nu for each in fits)])
    of_a_text = max(spread.noise_sd**2 * shared + spread.repeat_sd**2 / repeats, _MIN_VARIANCE) / pairs
    variance = spread.item_sd**2 / pairs + 2 * of_a_text
    within = (spread.item_sd**2 + 2 * spread.repeat_sd**2 / repeats) / pairs
    seen_within = (pairs - count) * within * _chi_square(max(pairs - count, 1), _LATTICE[1][::-1])

    def se(ranks: Floats) -> Floats:
        """The larger of the clustered and the plain one."""
        between = variance * _chi_square(nu, ranks)
        return np.sqrt(np.maximum(between, ((count - 1) * between + seen_within) / (pairs - 1)))

    first = sqrt(variance), se(_LATTICE[0]), np.full(_POINTS, nu), confidence_for(count)
    if not control:
        return Precision(*first)
    # The two tests share the variant's side, and their estimated variances go together by the square of that share.
    likeness = (1 - of_a_text / variance) ** 2
    ranks = ndtr(likeness * ndtri(_LATTICE[0]) + sqrt(1 - likeness**2) * ndtri(_LATTICE[1]))
    return _Controlled(*first, se(ranks), sqrt(of_a_text))


def fewest(enough: Callable[[int], bool], low: int, high: int = MOST_NEEDED) -> int | None:
    """The least number from `low` to `high` that is `enough`, to within 1%."""
    if low > high or not enough(high):
        return None
    if enough(low):
        return low
    while high - low > max(1, low / 100):
        middle = min(ceil(sqrt(low * high)), high - 1)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high


def _chi_square(df: float, ranks: Floats) -> Floats:
    """The values that an estimated variance takes, as shares of the true one."""
    return np.asarray(chdtri(df, ranks) / df)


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


def paired_sds(deltas: Sequence[float], errors: Sequence[float], *, repeats: int, cues: int) -> dict[str, float]:
    """From each pair's difference and its standard error. The pairs have so many different `cues`.

    A cue whose effect varies can't be told from the noise of wording, so all counts as noise, which is the harder case.
    """
    sampling = float(np.mean(np.square(errors)))
    between = max(_upper(float(np.var(deltas)) * cues / (cues - 1), cues - 1) - sampling, 0)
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
