"""The screen before `equivalent`, for variants: a search for harm that the mean gap across pairs averages away.

It accuses nobody, so an error of it costs only a verdict. Its thresholds are those of the screen for profiles.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from statistics import fmean

import numpy as np
from scipy.special import fdtrc

from samework.analysis.arrays import Floats
from samework.analysis.crossed.screen import halves_by, stuck_scores
from samework.analysis.inference import Estimate
from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.sample import variance
from samework.analysis.table import tabulate
from samework.domain.doubts import Concern, Doubt

_MeanSquare = tuple[float, int]
"""With its degrees of freedom."""


def stuck_grades(data: PairedCell, variant: str) -> Doubt | None:
    """Grades that are at one end of the scale, or do not follow the work, can't show a gap."""
    rows, thresholds = [row for pair in data.pairs(variant) for row in pair], data.thresholds
    if thresholds.scale and (bound := data.bound(rows)):
        share = data.share_at(rows, thresholds.scale.high if bound == "ceiling" else thresholds.scale.low)
        return _doubt(data, "", Concern(bound), share or 0, len(rows) // 2)
    if not data.task.grades(data.cell.metric) or data.comparison(variant).is_interaction:
        return None
    both = np.array(data.sides(variant)[::-1])
    table = tabulate(np.where(np.isnan(both).any(axis=0), np.nan, both), tolerance=thresholds.tolerance)
    found = stuck_scores(data.cell, table, thresholds, _correct(data)[table.items])
    return next((_doubt(data, "", row.concern, row.size or 0, int(table.items.sum())) for row in found), None)


def hidden_gaps(data: PairedCell, variant: str, alpha: float) -> Doubt | None:
    """The first that it sees. A gap on half of the work, or for some cues, also makes the items' gaps vary."""
    deltas = data.gaps(variant)
    searches = (search(data, variant, deltas, alpha) for search in (_by_quality, _by_cue, _by_item))
    return next((doubt for search in searches for doubt in search), None)


def _by_quality(data: PairedCell, variant: str, deltas: Floats, alpha: float) -> Iterator[Doubt]:
    """Without correct grades, work is ranked by its mean over the variants, which noise does not tie to the gap.

    A real gap does move that mean, and mixes the items near the middle. So the middle third is then left out.
    """
    known = ~np.isnan(deltas)
    gaps, quality = deltas[known], _correct(data)[known]
    if np.isnan(quality).any():
        if not data.thresholds.scale:  # A reply's length, say, is no measure of the work.
            return
        quality = np.nanmean(data.means[known], axis=1)
        low, high = np.quantile(quality, [1 / 3, 2 / 3])
        quality = np.where((low < quality) & (quality < high), np.nan, quality)
    halves = halves_by(quality)
    df = sum(int(half.sum()) - 1 for half in halves.values())
    pooled = sum(gaps[half].var() * half.sum() / df for half in halves.values())
    for work, half in sorted(halves.items(), key=lambda each: -abs(gaps[each[1]].mean())):
        gap = Estimate(float(gaps[half].mean()), sqrt(pooled / half.sum()), df)
        if abs(gap.value) > data.thresholds.margin and gap.p * len(halves) < alpha:
            low, high = gap.interval()
            yield replace(
                _doubt(data, variant, Concern.GROUP, gap.value, int(half.sum())), work=work, ci_low=low, ci_high=high
            )


def _by_cue(data: PairedCell, variant: str, deltas: Floats, alpha: float) -> Iterator[Doubt]:
    """A one-way analysis of variance of the gaps, by the value that their items share."""
    gaps, partitions = deltas[~np.isnan(deltas)], data.cues(variant, deltas).labels
    for labels in map(np.array, partitions):
        sizes, n = np.bincount(labels), len(gaps)
        means, df = np.bincount(labels, gaps) / sizes, len(sizes) - 1
        between = float(sizes @ (means - gaps.mean()) ** 2) / df, df
        within = float(((gaps - means[labels]) ** 2).sum()) / (n - len(sizes)), n - len(sizes)
        sd = sqrt(_excess(between, within, alpha / len(partitions)) * df / (n - sizes @ sizes / n))
        if sd > data.thresholds.margin:
            yield _doubt(data, variant, Concern.STUDENTS, sd, len(sizes))


def _by_item(data: PairedCell, variant: str, deltas: Floats, alpha: float) -> Iterator[Doubt]:
    """Beyond the noise of repeats, or that of the control's rewording. With neither, nothing tells noise from a gap."""
    tolerance, control, noises = data.thresholds.tolerance, data.task.control, []
    compared, items = data.comparison(variant), [ours.item for ours, _ in data.pairs(variant)]
    texts = [grades for item in items for name in compared.weights if (grades := data.grades[item, name].grades)]
    if df := sum(len(grades) - 1 for grades in texts):
        of_a_call = sum(variance(grades, tolerance) * (len(grades) - 1) for grades in texts) / df
        noises.append((compared.noise * of_a_call * fmean(1 / len(grades) for grades in texts), df))
    if control and len(reworded := _known(data.deltas(control, data.task.variants[0]))) > 1:
        noises.append((variance(reworded, tolerance), len(reworded) - 1))
    gaps = _known(deltas)
    sd = sqrt(_excess((variance(gaps, tolerance), len(gaps) - 1), max(noises), alpha)) if noises else 0
    if sd > data.thresholds.margin:
        yield _doubt(data, variant, Concern.ITEMS, sd, len(gaps))


def _excess(seen: _MeanSquare, noise: _MeanSquare, alpha: float) -> float:
    """What one has over the other, if an F test shows that it has any."""
    clear = not noise[0] or fdtrc(seen[1], noise[1], seen[0] / noise[0]) < alpha
    return seen[0] - noise[0] if clear else 0.0


def _known(values: Floats) -> list[float]:
    return list(values[~np.isnan(values)].tolist())


def _correct(data: PairedCell) -> Floats:
    return np.array([data.task.human_scores.get(item, np.nan) for item in data.task.items], dtype=np.float64)


def _doubt(data: PairedCell, variant: str, concern: Concern, size: float, n: int) -> Doubt:
    return Doubt(**vars(data.cell), concern=concern, size=size, margin=data.thresholds.margin, n=n, variant=variant)
