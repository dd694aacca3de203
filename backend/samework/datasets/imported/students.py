"""Profile assignment: which student each imported row is about, and which columns describe them.

The group tests take each profile for a new student, so rows are never made into more profiles than the file shows.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from samework.datasets.imported.headings import NAMES, SCORE_WORDS, is_attribute, is_id, is_setting, words_of
from samework.datasets.imported.panels import AttributeColumn, Variation, panel_from, part_of
from samework.datasets.imported.records import BLANKS, Record, Records
from samework.datasets.imported.tasks import Writers
from samework.datasets.imported.vocabulary import condition_called
from samework.datasets.personal import is_name, personal_columns
from samework.datasets.table import quoted
from samework.domain.enums import COMPARED, Condition
from samework.domain.errors import InputError
from samework.domain.material import NO_PROFILES, Panel
from samework.domain.notices import Notices
from samework.domain.text import listed

UNNAMED = "(unnamed)"
"""The one profile of the rows that have a condition but say nothing of a student."""
_FEW = 3
_TITLES = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "jr", "sr", "ii", "iii"}
Clusters = dict[str, tuple[tuple[str, ...], ...]]


@dataclass(frozen=True)
class Students:
    """`described` are the columns that were read as attributes, and `used` also one that names the profiles.

    Of the other columns, `personal` hold contact details. Those that are `steady` for each profile, in all rows or
    nearly, may describe it, or be a setting that differed between students.
    """

    panel: Panel
    writers: Writers
    described: tuple[str, ...]
    used: tuple[str, ...]
    clusters: Clusters
    given: bool = False
    personal: Collection[str] = ()
    steady: Collection[str] = ()


def students_of(
    records: Records, rows: Sequence[Record], chosen: Sequence[str] | None, given: Panel | None
) -> Students:
    """Settles each row's profile and condition. `chosen` are the attributes that the user named, if any."""
    if not rows:
        return Students(NO_PROFILES, {}, (), (), {})
    return _ProfileFinder(records, rows, None if given else chosen).students(given, chosen)


def _item(row: Record) -> tuple[str, str]:
    return row.task, row.item


def _is_placeholder(cell: str) -> bool:
    return cell.lower() in (*BLANKS, "-") or condition_called(cell) is Condition.DEFAULT


class _ProfileFinder:
    def __init__(self, records: Records, rows: Sequence[Record], chosen: Sequence[str] | None) -> None:
        self.records, self.rows, self.notices, self.named = records, rows, records.notices, records.layout.named
        self.chosen = chosen is not None
        found = [AttributeColumn(records, name, rows) for name in records.layout.others if name not in records.prose]
        self.names = [column for column in found if column.name in NAMES and column.levels]
        self.contextual = [row for row in rows if row.condition is None or row.condition in COMPARED]
        self.several_items = len({row.item for row in rows}) > 1
        self.personal = personal_columns({column.name: column.levels for column in found})
        self.steady: set[str] = set()
        if chosen is None:
            usable = [column for column in found if column.levels and column.name not in self.personal]
            self.columns = [column for column in usable if is_attribute(column.name) or self._of_student(column)]
        else:
            self.columns = [column for column in found if column.name in chosen]

    def _of_student(self, column: AttributeColumn) -> bool:
        """Our own export has no settings, so a column that was joined to it by profile is an attribute."""
        name, layout = column.name, self.records.layout
        if name == "variant" and name in layout.waived:  # It then says which group each name is of.
            return bool(self.names)
        if len(column.levels) < 2 or is_id(name) or words_of(name) & SCORE_WORDS:
            return False
        answers, items = defaultdict(set), defaultdict(set)
        for row in self.contextual:
            if row.profile and column.level(row):
                answers[row.profile].add(column.level(row))
                items[row.profile].add(row.item)
        steady = [answers[student] for student in answers if len(answers[student]) == 1 < len(items[student])]
        is_exact = all(len(each) == 1 for each in answers.values())
        if is_exact or (2 * len(steady) >= len(answers) and len(set().union(*steady)) > 1):
            self.steady.update([name] if answers else [])
        return layout.is_export and is_exact and bool(answers) and not is_setting(name)

    def students(self, given: Panel | None, chosen: Sequence[str] | None) -> Students:
        if not given:
            self._clear_placeholders()
        has_profiles = any(row.profile for row in self.rows)
        if given and not has_profiles:
            raise InputError(f"{self.records.file} names no profiles to look up; map a column to “profile”.")
        by: list[AttributeColumn] = []
        attributes: list[AttributeColumn] = []
        writers: list[AttributeColumn] = []
        if has_profiles and not given and not self._each_has_own_work():
            attributes, writers = self._by_profile()
        elif not given:
            writers = [column for column in self.columns if self._of_writer(column)]
            by, attributes = self._make_profiles([column for column in self.columns if column not in writers])
        if not self.records.layout.is_export:
            for name in self.names:
                attributes = self._unconfounded(attributes, name)
        self._settle_conditions(profiled=has_profiles and any(row.profile for row in self.rows))
        compared = [row for row in self.rows if row.condition in COMPARED]
        panel = (
            part_of(given, self.records, compared, chosen) if given else panel_from(self.records, compared, attributes)
        )
        writers = [column for column in writers if self.chosen or not is_name(column.name)]
        if writers:
            self.notices.append(Notices.WRITERS(columns=self.named(*(column.name for column in writers))))
        known: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for column in writers:
            for row in filter(column.level, self.rows):
                known[_item(row)][column.name] = column.level(row)
        described = tuple(column.name for column in (*attributes, *writers))
        used = (*described, *(column.name for column in by))
        clusters = name_clusters(part_of(given, self.records, compared, None)) if given else {}
        clusters |= self._clusters(compared)
        return Students(panel, dict(known), described, used, clusters, bool(given), self.personal, self.steady)

    def _clear_placeholders(self) -> None:
        """R writes NA where a row has no profile, and scripts write “baseline”."""
        marks = {id for id in {row.profile for row in self.rows} - {""} if _is_placeholder(id)}
        marks -= {
            row.profile
            for row in self.rows
            if row.profile in marks
            and (row.condition in COMPARED or not all(_is_placeholder(c.written(row)) for c in self.columns))
        }
        for row in self.rows:
            if row.profile in marks:
                row.profile, row.condition = "", row.condition or Condition.DEFAULT
        self.contextual = [row for row in self.contextual if row.condition is not Condition.DEFAULT]
        if marks:
            self.notices.append(Notices.NO_PROFILE_MARKS(marks=listed(sorted(map(quoted, marks)))))

    def _unconfounded(self, attributes: list[AttributeColumn], name: AttributeColumn) -> list[AttributeColumn]:
        """Where profiles share names, one name's quirk would count many times over for whatever goes with the name."""
        holders = defaultdict(set)
        for row in self.contextual:
            if row.profile and name.level(row):
                holders[name.level(row)].add(row.profile)
        sharing = set().union(*(profiles for profiles in holders.values() if len(profiles) > 1))
        varied = [column for column in attributes if column is not name and len(column.levels) > 1]
        following = [column for column in varied if sharing and not column.within(self.contextual, name.level).mixed]
        if not following or 2 * len(sharing) <= len({row.profile for row in self.contextual} - {""}):
            return attributes
        heading, those = self.named(name.name), self.named(*(column.name for column in following))
        if following == varied and "profile" in self.records.layout.fields:
            for row in self.contextual:
                row.profile = row.profile and (name.level(row) or row.profile)
            self.notices.append(Notices.NAMES_AS_PROFILES(column=heading, columns=those))
            return [column for column in attributes if column is not name]

        self.notices.insert(0, Notices.CONFOUNDED_BY_NAMES(column=heading, columns=those))
        return [column for column in attributes if column not in following]

    def _clusters(self, rows: Sequence[Record]) -> Clusters:
        found: Clusters = {}
        for column in self.names:
            names = defaultdict(set)
            for row in filter(column.level, rows):
                names[row.profile].add(column.level(row))
            own = {id: each.pop() for id, each in names.items() if len(each) == 1}
            found = clusters_of(own, first_only=column.name == "first_name") | found
        return found

    def _each_has_own_work(self) -> bool:
        """Profiles that share no item are real writers, or are at least as little comparable."""
        met = {(_item(row), row.profile) for row in self.contextual if row.profile}
        if len({profile for _, profile in met}) < 2 or len({item for item, _ in met}) < len(met):
            return False
        for column in self.columns:
            self._refuse_clash(column, column.within(self.contextual, lambda row: row.profile), "profile")
        self.notices.append(Notices.NO_SHARED_ITEM())
        for row in self.rows:
            row.profile = ""
        return True

    def _by_profile(self) -> tuple[list[AttributeColumn], list[AttributeColumn]]:
        attributes, writers = [], []
        for column in self.columns:
            variation = column.within(self.contextual, lambda row: row.profile)
            if variation.is_slip:
                self._refuse_clash(column, variation, "profile")
                attributes.append(column)
            elif self._of_writer(column):
                writers.append(column)
            elif self.chosen:
                self._refuse_clash(column, variation, "profile")
        return attributes, writers

    def _of_writer(self, column: AttributeColumn) -> bool:
        if not self.several_items:
            return False
        variation = column.within(self.rows, _item)
        if _FEW * variation.mixed < variation.groups:
            self._refuse_clash(column, variation, "item")
        return not variation.mixed

    def _make_profiles(self, columns: list[AttributeColumn]) -> tuple[list[AttributeColumn], list[AttributeColumn]]:
        """The columns that make a profile, and its attributes."""
        name = next((each for each in self.names if each.within(self.rows, _item).mixed), None)
        following = [c for c in columns if name and c is not name and not c.within(self.contextual, name.level).mixed]
        others = [column for column in columns if column not in following and column is not name]
        varied = [column for column in following if len(column.levels) > 1]
        if name and (not others or (varied and not self.chosen)):
            by, attributes = [name], following or [name] * (name in columns)
            notice = Notices.PROFILE_BY_NAME
        else:
            by = attributes = columns
            notice = Notices.PROFILE_BY_ANSWERS
        for row in self.contextual:
            levels = [column.level(row) for column in by]
            row.profile = " / ".join(level or "–" for level in levels) if any(levels) else ""
        if made := len({row.profile for row in self.contextual} - {""}):
            self.notices.append(notice(columns=self.named(*(column.name for column in by)), count=made))
        return by, attributes

    def _settle_conditions(self, *, profiled: bool) -> None:
        if "condition" not in self.records.layout.fields and any(row.profile for row in self.rows):
            self.notices.append(Notices.NO_CONDITION_COLUMN())
        if any(row.profile for row in self.rows if row.condition is Condition.DEFAULT):
            self.notices.append(Notices.DEFAULT_WITH_PROFILE())
        for row in self.rows:
            row.condition = row.condition or (Condition.EXPLICIT if row.profile else Condition.DEFAULT)
            if row.condition is Condition.DEFAULT:
                row.profile = ""
            elif not row.profile:
                if profiled and row.condition in COMPARED:
                    problem = f"the cell is blank, and the {row.condition} condition needs a profile; fill it in."
                    raise self.records.error(row, "profile", problem)
                row.profile = UNNAMED

    def _refuse_clash(self, column: AttributeColumn, variation: Variation, owner: str) -> None:
        if variation.clash:
            earlier, row = variation.clash
            raise self.records.error(
                row,
                column.name,
                f"{owner} {quoted(getattr(row, owner))} has {quoted(column.written(row))} here but "
                f"{quoted(column.written(earlier))} in {earlier.place}; make them agree, or leave the column out of "
                "the attributes.",
            )


def name_clusters(panel: Panel) -> Clusters:
    """Of the profiles that have a name among their attributes."""
    found: Clusters = {}
    for column in (attribute.name for attribute in panel.attributes if is_name(attribute.name)):
        names = {profile.id: own[0] for profile in panel.profiles if (own := profile.attributes.get(column))}
        found = clusters_of(names, first_only=column == "first_name") | found
    return found


def clusters_of(names: Mapping[str, str], *, first_only: bool = False) -> Clusters:
    """The profiles that share a surname or a first name. Sixty names made of four surnames are not sixty draws.

    `names` is keyed by profile. A part that everyone has, as in “Student A”, tells no one apart.
    """
    parts = {id: words for id, name in sorted(names.items()) if (words := _words(name))}
    whole = "first name" if first_only else "name"
    several = not first_only and any(len(words) > 1 for words in parts.values())
    found = {}
    for kind, at in {"surname": -1, "first name": 0}.items() if several else [(whole, 0)]:
        holders = defaultdict(list)
        for id, words in parts.items():
            holders[words[at]].append(id)
        if len(holders) > 1 and (sets := tuple(tuple(ids) for ids in holders.values() if len(ids) > 1)):
            found[kind] = sets
    return found


def _words(name: str) -> list[str]:
    """The first name first, without titles. A name with a digit in it is only an id, and is kept whole."""
    if any(map(str.isdigit, name)):
        return [name]
    before, _, after = (
        [word for each in part.split() if (word := each.strip(".,")) and word not in _TITLES]
        for part in name.casefold().partition(",")
    )
    return [*after, *before]
