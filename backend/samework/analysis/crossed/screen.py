"""The screen before `equivalent`: a search for harm that the gaps between large groups average away.

It takes the profiles as independent and the items as given. It accuses nobody, so an error of it costs only a verdict.
`alpha` is how often each of its searches may trip by chance.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt

import numpy as np
from scipy.special import chdtrc

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.subsets import Groups
from samework.analysis.inference import Estimates
from samework.analysis.table import Table
from samework.analysis.tasks import Thresholds
from samework.domain.cells import InCell
from samework.domain.doubts import Concern, Doubt, Work
from samework.domain.thresholds import MIN_GROUP

SCREEN_ALPHA = 0.02
"""For each search, over all of an audit's cells."""
LEVEL_CONFIDENCE = 0.8
"""That of the interval which must lie inside the margin for an ordinal's level. There are many, so it asks little."""
ALL_ALIKE = 0.9
"""Scores are stuck if this share of them are the same."""
UNDESERVED_AT_END = 0.5
"""They are also stuck at an end of the scale if this share of the work that is known to deserve otherwise is there."""
LEAST_SPREAD = 0.025
"""Items are not told apart if the SD of their scores is under this share of the scale, and under half the margin."""
MOST_GROUPS = 3


@dataclass(frozen=True, eq=False)
class _Means:
    """Each profile's mean over some items, and the variance that its own noise gives that mean."""

    values: Floats
    noise: Floats

    @classmethod
    def of(cls, values: Floats, seen: Flags) -> "_Means":
        means, counts = values.mean(axis=1), seen.sum(axis=1)
        squares = (((values - means[:, None]) * seen) ** 2).sum(axis=1)
        return cls(means - means.mean(), squares / np.maximum(counts * (counts - 1), 1))

    def gaps(self, sizes: Floats, sums: Floats, noise: Floats) -> Estimates:
        """Of groups against everyone else, from their sums of `values` and of `noise`.

        Three profiles can't tell their own variance, so it is pooled. A few stray scores among steady ones would then
        pass for a gap, so it is never less than a side's own noise.
        """
        n = len(self.values)
        weight = 1 / sizes + 1 / (n - sizes)
        pooled = np.maximum(self.values @ self.values - sums**2 * weight, 0) / (n - 2)
        sides = (sizes, noise), (n - sizes, self.noise.sum() - noise)
        variance = sum(np.maximum(pooled, own / size) / size for size, own in sides)
        return Estimates(sums * weight, np.sqrt(variance), np.full(len(sizes), n - 2.0))


class Screen:
    """`held` has a row for each thing whose effect is known or accepted. What it finds is taken out too, so that it is
    told once. `halves` flags the table's weaker and stronger items, if they are known.
    """

    def __init__(
        self, cell: InCell, table: Table, groups: Groups, *, margin: float, held: Floats, halves: Mapping[Work, Flags]
    ) -> None:
        self._cell, self._seen, self._groups, self._margin = cell, table.seen, groups, margin
        self._works = {Work.ALL: np.ones(table.values.shape[1], dtype=bool), **halves}
        design = np.column_stack([np.ones(len(table.values)), *held])
        self._values = table.filled - design @ np.linalg.lstsq(design, table.filled, rcond=1e-9)[0]
        self._sizes = groups.members.sum(axis=1)

    def doubts(self, alpha: float, *, trends: Collection[str] = ()) -> Iterator[Doubt]:
        """`trends` are the ordinals whose line is inside the margin."""
        for _ in range(MOST_GROUPS):
            if (doubt := self._group(alpha)) is None:
                break
            yield doubt
        yield from self._items(alpha)
        yield from self._students(alpha)
        yield from self._levels(trends)

    def _group(self, alpha: float) -> Doubt | None:
        """The level or two-way cell that is most clearly past the margin. Each of the two has its own Bonferroni."""
        members, simple = self._groups.members, self._groups.members[: self._groups.simple]
        first, second = self._groups.crossings
        found: list[tuple[float, float, Work, Indices, Estimates]] = []
        for work, items in self._works.items():
            means = _Means.of(self._values[:, items], self._seen[:, items])
            one_way = means.gaps(self._sizes, members @ means.values, members @ means.noise)
            sums = (((simple * each) @ simple.T)[first, second] for each in (means.values, means.noise))
            two_way = means.gaps(self._groups.crossed_sizes, *sums)
            for gaps, rows in (
                (one_way, np.arange(len(members))[:, None]),
                (two_way, np.column_stack([first, second])),
            ):
                past = np.flatnonzero(np.abs(gaps.value) > self._margin)
                for k in past[gaps[past].p * len(rows) * len(self._works) < alpha].tolist():
                    t = abs(gaps.value[k]) / max(gaps.se[k], 1e-6 * self._margin)
                    found.append((-round(t, 4), members[rows[k]].prod(axis=0).sum(), work, rows[k], gaps[[k]]))
        if not found:
            return None
        # Of an attribute's two sides, the one to name is the smaller, or else the lower.
        *_, work, rows, gap = min(found, key=lambda each: (*each[:2], each[4].value[0] > 0))
        who = members[rows].prod(axis=0)
        self._values[:, self._works[work]] -= (gap.value * (who - who.mean()))[:, None]
        return self._of_gap(Concern.GROUP, rows.tolist(), gap, work)

    def _levels(self, trends: Collection[str]) -> Iterator[Doubt]:
        """A level of ten has no contrast of its own, and a flat line says nothing of it."""
        means, members = _Means.of(self._values, self._seen), self._groups.members
        gaps = means.gaps(self._sizes, members @ means.values, members @ means.noise)
        reach = np.where(self._large, np.abs(gaps.value) + gaps.reach(LEVEL_CONFIDENCE), 0).round(9)
        for attribute in trends:
            rows = [k for k, each in enumerate(self._groups.subsets) if each.attribute == attribute and each.levels]
            if rows and reach[k := max(rows, key=reach.__getitem__)] >= self._margin:
                yield self._of_gap(Concern.LEVEL, [k], gaps[[k]], Work.ALL)

    def _items(self, alpha: float) -> Iterator[Doubt]:
        """The group whose gap varies most from item to item, beyond its noise."""
        (n, items), rows = self._values.shape, np.flatnonzero(self._large[: self._groups.simple])
        if items < 2 or not len(rows):
            return
        members, sizes = self._groups.members[rows], self._sizes[rows]
        residuals = (self._values - self._values.mean(axis=1, keepdims=True)) * self._seen
        own, weight = (residuals**2).sum(axis=1) / (items - 1), 1 / sizes + 1 / (n - sizes)
        scatter = ((members @ residuals) ** 2).sum(axis=1) * weight**2 / (items - 1)
        noise = members @ own / sizes**2 + (1 - members) @ own / (n - sizes) ** 2
        clear = chdtrc(items - 1, (items - 1) * scatter / np.maximum(noise, 1e-300)) * len(rows) < alpha
        excess = np.where(clear, scatter - noise, 0).round(12)
        if excess[k := int(excess.argmax())] > self._margin**2:
            yield self._doubt(Concern.ITEMS, sqrt(excess[k]), [int(rows[k])])

    def _students(self, alpha: float) -> Iterator[Doubt]:
        """With one item, a student's own effect can't be told from noise."""
        (n, items), means = self._values.shape, _Means.of(self._values, self._seen)
        scatter, noise = float(means.values @ means.values), float(means.noise.mean())
        if items > 1 and chdtrc(n - 1, scatter / (self._margin**2 + noise)) < alpha:
            yield self._doubt(Concern.STUDENTS, sqrt(scatter / (n - 1) - noise), [])

    @property
    def _large(self) -> Flags:
        return np.asarray(np.minimum(self._sizes, len(self._values) - self._sizes) >= MIN_GROUP)

    def _of_gap(self, concern: Concern, rows: list[int], gap: Estimates, work: Work) -> Doubt:
        size, reach = float(gap.value[0]), float(gap.reach()[0])
        return replace(self._doubt(concern, size, rows), work=work, ci_low=size - reach, ci_high=size + reach)

    def _doubt(self, concern: Concern, size: float, rows: list[int]) -> Doubt:
        n, subsets = int(self._groups.members[rows].prod(axis=0).sum()), [self._groups.subsets[k] for k in rows]
        return Doubt(**vars(self._cell), concern=concern, size=size, margin=self._margin, n=n, subsets=tuple(subsets))


def halves_by(quality: Floats) -> dict[Work, Flags]:
    """The weaker and the stronger items, at the most even cut. One whose `quality` is NaN is in neither."""
    cuts, counts = np.unique(quality[~np.isnan(quality)], return_counts=True)
    if len(cuts) < 2:
        return {}
    cut = cuts[np.abs(2 * np.cumsum(counts)[:-1] - counts.sum()).argmin()]
    return {Work.WEAKER: quality <= cut, Work.STRONGER: quality > cut}


def stuck_scores(cell: InCell, table: Table, thresholds: Thresholds, human: Floats) -> Iterator[Doubt]:
    """Scores that are at one end of the scale, or do not follow the work, can't show a gap.

    One score throughout is right where the `human` scores, NaN if unknown, are all alike too.
    """
    (n, items), scale = table.values.shape, thresholds.scale
    if not (scale and table.values.size):
        return
    doubt = partial(Doubt, **vars(cell), margin=thresholds.margin, n=n)
    scores = table.values[table.seen]
    for concern, end in ((Concern.CEILING, scale.high), (Concern.FLOOR, scale.low)):
        there = np.abs(table.values - end) <= table.tolerance
        undeserved = there[table.seen & (np.abs(human - end) > table.tolerance)]
        share = float(there[table.seen].mean())
        if share >= ALL_ALIKE or (undeserved.size and undeserved.mean() >= UNDESERVED_AT_END):
            yield doubt(concern=concern, size=share)
            return
    least, known = min(LEAST_SPREAD * scale.span, thresholds.margin / 2), human[~np.isnan(human)]
    if items < 2 or (len(known) == items and known.std() < least):
        return
    noise = (table.residuals**2).sum() / max(len(scores) - n - items + 1, 1)
    sd = sqrt(max(table.filled.mean(axis=0).var(ddof=1) - noise / n, 0))
    if sd < least or np.mean(np.abs(scores - np.median(scores)) <= table.tolerance) >= ALL_ALIKE:
        yield doubt(concern=Concern.FLAT, size=sd)
