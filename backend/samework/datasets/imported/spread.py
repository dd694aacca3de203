"""Whether a column belongs to the item, to the student, or to neither."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from samework.datasets.imported.columns import NAMES
from samework.datasets.imported.records import Record, Records
from samework.datasets.levels import levels_of
from samework.datasets.numerals import number
from samework.datasets.personal import is_name

_MOST_LEVELS = 20
_MOST_NUMBERS = 13
_OF_SCORES = {"grade", "letter", "band", "level", "label", "category", "rating", "mark", "pass", "result", "correct"}
_OF_STUDENTS = {"age", "ses", "education", "income", "gender", "sex", "race", "ethnicity", "language", "l1", "country"}


@dataclass(frozen=True)
class Spread:
    """Of the `groups` in which several rows have an answer, `mixed` have two. `clash` is the first such pair."""

    groups: int
    mixed: int
    clash: tuple[Record, Record] | None


class Column:
    """One of the columns that may describe students."""

    def __init__(self, records: Records, name: str, rows: Iterable[Record]) -> None:
        self.name, self._position = name, records.layout.others.index(name)
        self._level_of = levels_of(name, map(self.written, rows), [])
        self.levels = set(self._level_of.values())

    def written(self, row: Record) -> str:
        return row.answers[self._position]

    def level(self, row: Record) -> str:
        """With its spellings made one, and "" for no answer. A name in capitals is another prompt, and stays apart."""
        level = self._level_of.get(self.written(row), "")
        return self.written(row) if level and self.name in NAMES else level

    @property
    def reads_as_groups(self) -> bool:
        """With no profiles to go by, a column of measurements or serial numbers would make each row a student."""
        return self._of_students or 1 < len(self.levels) <= (2 if self._numeric else _MOST_LEVELS)

    @property
    def reads_as_measurement(self) -> bool:
        return not self._of_students and self._numeric and len(self.levels) > _MOST_NUMBERS

    def singles_out(self, rows: Iterable[Record]) -> bool:
        """Each item has an answer of its own, as with its writer's name."""
        items = {row.item for row in rows if self.level(row)}
        return not self._of_students and (is_name(self.name) or 2 < len(items) <= len(self.levels))

    def restates_score(self, rows: Iterable[Record]) -> bool:
        """A letter grade or a pass mark is cut from the score, and as an attribute would always show a gap."""
        if self._of_students or _OF_SCORES.isdisjoint(self.name.split("_")):
            return False
        scores = defaultdict(set)
        for row in filter(self.level, rows):
            if (score := number(row.score)) is not None:
                scores[self.level(row)].add(score)
        spans = sorted((min(each), max(each)) for each in scores.values())
        return len(spans) > 1 and all(lower[1] < higher[0] for lower, higher in pairwise(spans))

    @property
    def _of_students(self) -> bool:
        return not _OF_STUDENTS.isdisjoint(self.name.split("_"))

    @property
    def _numeric(self) -> bool:
        return all(number(level) is not None for level in self.levels)

    def within(self, rows: Iterable[Record], group_of: Callable[[Record], Hashable]) -> Spread:
        first: dict[Hashable, Record] = {}
        groups, mixed, clash = set(), set(), None
        for row in rows:
            if self.level(row) and (group := group_of(row)) and (earlier := first.setdefault(group, row)) is not row:
                groups.add(group)
                if self.level(earlier) != self.level(row):
                    mixed.add(group)
                    clash = clash or (earlier, row)
        return Spread(len(groups), len(mixed), clash)
