"""Subsets of a cohort's profiles: the splits that interactions cross, and the groups that the screen looks at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.encoding import Encoding, places
from samework.domain.enums import Contrast
from samework.domain.interactions import Subset
from samework.domain.material import AttributeKind
from samework.domain.thresholds import MIN_SCREENED

_MOST_BANDS = 6

Split = tuple[Subset, Subset]
"""A level and its reference."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Subsets with their `members`, a row each. The first `simple` are single levels or bands, which are crossed."""

    subsets: list[Subset]
    members: Floats
    simple: int

    @cached_property
    def crossings(self) -> tuple[Indices, Indices]:
        """The two-way cells that are large enough, as their two subsets. One that is all of either is no new group."""
        names, sizes = (
            np.array([each.attribute for each in self.subsets[: self.simple]], dtype=str),
            self._shared.diagonal(),
        )
        new = (self._shared >= MIN_SCREENED) & (self._shared < np.minimum.outer(sizes, sizes))
        first, second = np.nonzero(np.triu(new & (names[:, None] != names)))
        return first, second

    @cached_property
    def crossed_sizes(self) -> Floats:
        return self._shared[self.crossings]

    @cached_property
    def _shared(self) -> Floats:
        return self.members[: self.simple] @ self.members[: self.simple].T


class Answers:
    """Who, of the `kept` profiles, gave each answer. An ordinal's levels are in order."""

    def __init__(self, encoding: Encoding, kept: Flags) -> None:
        self._encoding, self._size = encoding, int(kept.sum())
        self._kinds = {attribute.name: attribute.kind for attribute in encoding.panel.attributes}
        self._chose: dict[str, dict[str, Flags]] = {}
        profiles = [encoding.panel.profiles[row] for row in np.flatnonzero(kept)]
        for attribute in encoding.panel.attributes:
            in_order = sorted(attribute.levels, key=places(attribute.levels).__getitem__)
            chose = {level: np.zeros(self._size, dtype=bool) for level in in_order}
            for row, profile in enumerate(profiles):
                for level in profile.attributes.get(attribute.name, ()):
                    chose[level][row] = True
            self._chose[attribute.name] = {level: who for level, who in chose.items() if who.any()}

    def members(self, subsets: Sequence[Subset]) -> Floats:
        """1 or 0, as subsets by profiles."""
        found = np.zeros((len(subsets), self._size))
        for row, subset in zip(found, subsets, strict=True):
            chose = self._chose[subset.attribute]
            inside = np.any([chose[level] for level in subset.levels if level in chose], axis=0)
            answered = np.any([*chose.values()], axis=0)
            row[:] = ~answered if not subset.levels else answered & ~inside if subset.outside else inside
        return found

    def splits(self) -> list[Split]:
        """One for each of the encoding's columns. An ordinal is split at its most even cut."""
        pooled = {(group.attribute, group.level): group.pooled for group in self._encoding.groups}
        found = []
        for column in self._encoding.columns:
            name, chose = column.attribute, self._chose[column.attribute]
            upper, lower = (pooled.get((name, level)) or (level,) for level in (column.level, column.reference))
            if column.contrast is Contrast.TREND and chose:
                below = np.cumsum([who.sum() for who in chose.values()])
                cut = int(np.abs(2 * below - below[-1]).argmin()) + 1
                upper, lower = tuple(chose)[cut:], tuple(chose)[:cut]
            rest = column.contrast is Contrast.REST
            found.append((Subset(name, upper), Subset(name, upper if rest else lower, outside=rest)))
        return found

    def groups(self) -> Groups:
        """Every level and option, those without each option or any answer, and an ordinal's bands and their unions."""
        simple: list[Subset] = []
        unions: list[Subset] = []
        for name, chose in self._chose.items():
            simple += [*(Subset(name, (level,)) for level in chose), Subset(name, ())]
            if self._kinds[name] is AttributeKind.MULTIPLE:
                simple += [Subset(name, (option,), outside=True) for option in chose]
            elif self._kinds[name] is AttributeKind.ORDINAL:
                bands = _bands(chose)
                simple += [Subset(name, band) for band in bands if len(band) > 1]
                unions += [Subset(name, levels) for levels in _unions(bands)]
        members = self.members([*simple, *unions])
        sizes = members.sum(axis=1)
        large = np.minimum(sizes, self._size - sizes) >= MIN_SCREENED
        kept = [subset for subset, is_large in zip([*simple, *unions], large, strict=True) if is_large]
        return Groups(kept, members[large], int(large[: len(simple)].sum()))


def _bands(chose: dict[str, Flags]) -> list[tuple[str, ...]]:
    """Runs of neighbouring levels, of about equal size if there are many: ages in years have a few profiles each."""
    sizes = np.array([who.sum() for who in chose.values()])
    band = np.arange(len(sizes))
    if len(sizes) > _MOST_BANDS:
        band = (np.cumsum(sizes) - sizes / 2) * _MOST_BANDS // sizes.sum()
    return [tuple(level for level, own in zip(chose, band, strict=True) if own == each) for each in np.unique(band)]


def _unions(bands: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """A U or a zigzag has no trend, and none of its levels need be far from the rest.

    Leaving out the last band gives each way to part them once.
    """
    for count in range(2, len(bands) - 1):
        yield from (tuple(level for band in some for level in band) for some in combinations(bands[:-1], count))
