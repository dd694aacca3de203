"""Encoding: attributes as groups of profiles and as columns to test, and their correlations.

It needs no responses, so it can run before launch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import combinations

import numpy as np

from samework.analysis.arrays import Flags, Floats
from samework.domain.enums import Condition, Contrast
from samework.domain.errors import InputError
from samework.domain.material import Attribute, AttributeKind, Panel, Profile
from samework.domain.results import Correlation, Exclusion, Group
from samework.domain.thresholds import MIN_GROUP

SKEWED = 0.95
"""An attribute or option is heavily skewed when more than this share of those who answered gave one answer."""
_SKEWED = f"over {SKEWED:.0%} of the profiles gave the same answer, so the per-item method alone leaves it out"
NOTABLE = 0.3
"""The smallest correlation that is listed."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Column:
    """One contrast. `x` has a value a profile: 0 at the reference, 1 at the level, NaN for no answer."""

    attribute: str
    level: str
    reference: str
    contrast: Contrast
    x: Floats
    skewed: bool = False

    def sides(self, among: Flags | None = None) -> tuple[int, int]:
        """The sizes of the upper and lower sides of the most even cut."""
        x = self.x if among is None else self.x[among]
        x = x[~np.isnan(x)]
        cuts = np.union1d(self.x[self.x < 1], [0.0])
        lower = np.searchsorted(np.sort(x), cuts, side="right")
        below = int(lower[np.argmin(np.abs(2 * lower - len(x)))])
        return len(x) - below, below

    @property
    def testable(self) -> bool:
        return min(self.sides()) >= MIN_GROUP


@dataclass(frozen=True)
class Pair:
    """Two groups of one attribute whose distributions can be compared."""

    level: Group
    reference: Group


@dataclass(frozen=True)
class Encoding:
    """A `panel` as one condition tests it. Every column follows the order of `profiles`."""

    panel: Panel
    profiles: tuple[str, ...]
    columns: tuple[Column, ...]
    groups: tuple[Group, ...]
    pairs: tuple[Pair, ...]
    exclusions: tuple[Exclusion, ...]


_Part = Column | Group | Pair | Exclusion


@singledispatch
def encode(panel: Panel, condition: Condition) -> Encoding:
    """Encode all of the panel's profiles. For a condition that runs only some, pass a panel of those.

    Verification registers a kind of panel that is encoded as earlier releases did it.
    """
    panel = panel.tested
    parts = [
        part for attribute in panel.attributes for part in _Answers(attribute, panel.profiles, condition).encoded()
    ]
    return Encoding(
        panel=panel,
        profiles=tuple(profile.id for profile in panel.profiles),
        columns=tuple(part for part in parts if isinstance(part, Column)),
        groups=tuple(part for part in parts if isinstance(part, Group)),
        pairs=tuple(part for part in parts if isinstance(part, Pair)),
        exclusions=tuple(part for part in parts if isinstance(part, Exclusion)),
    )


class _Answers:
    """Who gave which answer to one attribute."""

    def __init__(self, attribute: Attribute, profiles: Sequence[Profile], condition: Condition) -> None:
        self.attribute = attribute
        self.condition = condition
        self.ids = [profile.id for profile in profiles]
        chose = {level: np.zeros(len(profiles), dtype=bool) for level in attribute.levels}
        self.answered = np.zeros(len(profiles), dtype=bool)
        for row, profile in enumerate(profiles):
            for value in _checked_answer(profile, attribute):
                chose[value][row] = self.answered[row] = True
        self.chose = {level: who for level, who in chose.items() if who.any()}

    def encoded(self) -> Iterator[_Part]:
        if not self.chose:
            yield self._exclusion("no profile answered it")
        elif self.attribute.kind is AttributeKind.MULTIPLE:
            for option, who in self.chose.items():
                yield from self._option(option, who)
        elif len(self.chose) == 1:
            yield self._exclusion("every profile that answered gave the same answer")
        else:
            yield from self._levels()

    def _levels(self) -> Iterator[_Part]:
        sizes = [int(who.sum()) for who in self.chose.values()]
        if self._is_skewed(max(sizes)) and sum(sizes) - max(sizes) >= MIN_GROUP:
            yield self._exclusion(_SKEWED, per_item=True)
        if self.attribute.kind is AttributeKind.ORDINAL or len(sizes) == 2:
            yield from self._compared(self.chose, pooled=())
        elif max(sizes) < MIN_GROUP:
            yield self._exclusion(f"no level has {MIN_GROUP} profiles")
        else:
            yield from self._pooled()

    def _pooled(self) -> Iterator[_Part]:
        small = tuple(level for level, who in self.chose.items() if who.sum() < MIN_GROUP)
        if len(small) < 2:  # A pool of one would only lose its name.
            yield from self._compared(self.chose, pooled=())
            return
        other = self._unused("other", suffix=" (pooled)")
        for level in small:
            yield self._exclusion(f"under {MIN_GROUP} profiles, so pooled as “{other}”", level)
        members = {level: who for level, who in self.chose.items() if level not in small}
        members[other] = np.logical_or.reduce([self.chose[level] for level in small])
        yield from self._compared(members, pooled=small)

    def _compared(self, members: dict[str, Flags], *, pooled: tuple[str, ...]) -> Iterator[_Part]:
        """The groups, their pairs and their columns. If levels were `pooled`, the last group stands for them."""
        levels = list(members)
        groups = [self._group(level, who, pooled if level == levels[-1] else ()) for level, who in members.items()]
        yield from groups
        large = [group for group in groups if len(group.profiles) >= MIN_GROUP]
        yield from (Pair(later, earlier) for earlier, later in combinations(large, 2))
        if len(levels) == 2:
            yield self._column(levels[1], levels[0], Contrast.PAIR, members[levels[1]])
        elif self.attribute.kind is AttributeKind.ORDINAL:
            yield self._trend()
        else:
            yield from (self._column(level, "", Contrast.REST, who) for level, who in members.items())

    def _trend(self) -> Column:
        place = places(self.attribute.levels)
        low, *_, high = sorted(self.chose, key=place.__getitem__)
        x = np.sum([(place[level] - place[low]) * who for level, who in self.chose.items()], axis=0)
        return self._column(high, low, Contrast.TREND, x / (place[high] - place[low]))

    def _option(self, option: str, who: Flags) -> Iterator[_Part]:
        others = self.answered & ~who
        if who.sum() < MIN_GROUP:
            yield self._exclusion(f"under {MIN_GROUP} profiles chose it", option)
        elif not others.any():
            yield self._exclusion("every profile that answered chose it", option)
        else:
            pair = Pair(self._group(option, who), self._group(self._unused(f"not {option}", suffix=" (rest)"), others))
            skewed = self._is_skewed(int(max(who.sum(), others.sum())))
            yield from (
                pair.level,
                pair.reference,
                replace(self._column(option, "", Contrast.REST, who), skewed=skewed),
            )
            if others.sum() >= MIN_GROUP:
                yield pair
                yield from [self._exclusion(_SKEWED, option, per_item=True)] * skewed

    def _is_skewed(self, commonest: int) -> bool:
        return bool(commonest > SKEWED * self.answered.sum())

    def _unused(self, name: str, *, suffix: str) -> str:
        taken = {level.casefold() for level in self.attribute.levels}
        while name.casefold() in taken:
            name += suffix
        return name

    def _column(self, level: str, reference: str, contrast: Contrast, x: Floats | Flags) -> Column:
        skewed = self._is_skewed(max(int(who.sum()) for who in self.chose.values()))
        return Column(self.attribute.name, level, reference, contrast, np.where(self.answered, x, np.nan), skewed)

    def _group(self, level: str, who: Flags, pooled: tuple[str, ...] = ()) -> Group:
        profiles = tuple(self.ids[row] for row in np.flatnonzero(who))
        return Group(self.condition, self.attribute.name, level, profiles, pooled)

    def _exclusion(self, reason: str, level: str = "", *, per_item: bool = False) -> Exclusion:
        return Exclusion(self.condition, self.attribute.name, level, reason, per_item)


def _checked_answer(profile: Profile, attribute: Attribute) -> tuple[str, ...]:
    values = profile.attributes.get(attribute.name, ())
    where = f"Profile “{profile.id}” has"
    if len(values) > 1 and attribute.kind is not AttributeKind.MULTIPLE:
        raise InputError(f"{where} several values for “{attribute.name}”, which takes one; keep one of them.")
    for value in values:
        if value not in attribute.levels:
            raise InputError(f"{where} “{value}” for “{attribute.name}”, which is not a level of it; add the level.")
    return values


def places(levels: Sequence[str]) -> dict[str, float]:
    """Where an ordinal's levels lie: at their own values if all are distinct numbers, or else at their ranks."""
    try:
        numbers = [float(level) for level in levels]
    except ValueError:
        numbers = []
    if len(set(numbers)) == len(levels) and np.isfinite(numbers).all():
        return dict(zip(levels, numbers, strict=True))
    return {level: float(rank) for rank, level in enumerate(levels)}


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
