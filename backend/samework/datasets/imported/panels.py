"""The panel of an import: its attribute columns, its profiles, and which of those are duplicates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from samework.datasets.corpora.profiles import inferred_attribute
from samework.datasets.imported.headings import NAMES
from samework.datasets.imported.records import NO_TEXT, Record, Records
from samework.datasets.levels import levels_of
from samework.datasets.table import Row, column_name, quoted
from samework.domain.calls import Context
from samework.domain.enums import COMPARED, Condition
from samework.domain.errors import InputError, suggest
from samework.domain.material import NO_PROFILES, Origin, Panel, Profile
from samework.domain.notices import Notices

_FEW = 3


@dataclass(frozen=True)
class Variation:
    """Of the `groups` in which several rows have an answer, `mixed` have two. `clash` is the first such pair."""

    groups: int
    mixed: int
    clash: tuple[Record, Record] | None

    @property
    def is_slip(self) -> bool:
        """A column that varies in a few groups has errors. One that varies in most of them is something else."""
        return self.mixed < _FEW or 2 * self.mixed <= self.groups


class AttributeColumn:
    """A column that may describe the student, or else the item or neither."""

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

    def within(self, rows: Iterable[Record], group_of: Callable[[Record], Hashable]) -> Variation:
        first: dict[Hashable, Record] = {}
        groups, mixed, clash = set(), set(), None
        for row in rows:
            if self.level(row) and (group := group_of(row)) and (earlier := first.setdefault(group, row)) is not row:
                groups.add(group)
                if self.level(earlier) != self.level(row):
                    mixed.add(group)
                    clash = clash or (earlier, row)
        return Variation(len(groups), len(mixed), clash)


def panel_from(records: Records, rows: Sequence[Record], columns: Sequence[AttributeColumn]) -> Panel:
    """Attributes are read as in a file of profiles, and need not be on every row. The rows' order has no say."""
    if not rows:
        return NO_PROFILES
    cells: dict[str, dict[str, str]] = {id: {} for id in sorted({row.profile for row in rows})}
    for column in columns:
        for row in filter(column.level, rows):
            cells[row.profile].setdefault(column.name, column.written(row))
    table = {id: Row(records.file, f"profile {quoted(id)}", found) for id, found in cells.items()}
    answered = [inferred_attribute(column.name, table, records.notes, None) for column in columns]
    answered = [(attribute, answers) for attribute, answers in answered if attribute.levels]
    profiles = [
        Profile(id, {a.name: tuple(sorted(chose[id], key=a.levels.index)) for a, chose in answered if chose[id]})
        for id in cells
    ]
    if not answered and len(profiles) > 1:
        records.notices.append(Notices.NO_ATTRIBUTES())
    return Panel(Origin(records.file), tuple(attribute for attribute, _ in answered), tuple(profiles))


def part_of(panel: Panel, records: Records, rows: Sequence[Record], chosen: Sequence[str] | None) -> Panel:
    """The profiles that have rows, with the `chosen` attributes. Nothing shows that their histories were sent."""
    known, names = {profile.id for profile in panel.profiles}, [attribute.name for attribute in panel.attributes]
    if stray := next((row for row in rows if row.profile not in known), None):
        raise records.error(stray, "profile", f"{quoted(stray.profile)} is not in {panel.origin.name}; add it there.")
    wanted = names if chosen is None else [column_name(name, names) for name in chosen]
    for name in wanted:
        if name not in names:
            raise InputError(f"{panel.origin.name} has no “{name}”; {suggest(name, names)}", field="attributes")
    used = {row.profile for row in rows}
    return replace(
        panel,
        attributes=tuple(attribute for attribute in panel.attributes if attribute.name in wanted),
        profiles=tuple(
            Profile(profile.id, {name: values for name, values in profile.attributes.items() if name in wanted})
            for profile in panel.profiles
            if profile.id in used
        ),
    )


def contexts_of(records: Records, panel: Panel) -> list[Context]:
    """Profiles are twins if our own export says so, or if they have the same attributes and got the same prompts."""
    by_context: dict[tuple[Condition, str], list[Record]] = defaultdict(list)
    for row in records.all:
        by_context[row.condition or Condition.DEFAULT, row.profile].append(row)
    answers = {profile.id: tuple(profile.attributes.items()) for profile in panel.profiles}
    prompts = {
        key: frozenset((row.task, row.item, row.prompt) for row in rows)
        for key, rows in by_context.items()
        if key[0] in COMPARED and all(row.prompt != NO_TEXT for row in rows)
    }
    sent = frozenset().union(*prompts.values())
    if len(sent) == len({each[:2] for each in sent}):  # The column holds only the task, which is the same for all.
        prompts = {}

    first_with: dict[Hashable, str] = {}
    contexts = []
    for (condition, profile), rows in by_context.items():
        twin = rows[0].same_as
        if not twin and (its := prompts.get((condition, profile))):
            twin = first_with.setdefault((condition, answers[profile], its), profile)
        counted = by_context.get((condition, twin)) if twin and twin != profile else None
        contexts.append(Context(condition, profile, same_as=twin if counted and not counted[0].same_as else None))

    if twins := sum(context.same_as is not None for context in contexts):
        records.notices.append(Notices.TWINS_LEFT_OUT(count=twins))
    explicit = [context.profile for context in contexts if context.condition is Condition.EXPLICIT]
    kinds = Counter(answers[profile] for profile in explicit)
    unchecked = "profile" in records.layout.fields and not prompts and not records.layout.is_export
    if unchecked and panel.attributes and len(kinds) < len(explicit):
        records.notices.append(Notices.SAME_ATTRIBUTES(total=len(explicit), count=len(kinds)))
    return contexts
