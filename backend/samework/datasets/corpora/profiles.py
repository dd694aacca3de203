"""Samework's own profile file: `id`, attributes, and perhaps a history."""

from collections.abc import Collection, Mapping, Sequence

from samework.datasets import personal
from samework.datasets.choices import HOW_TO_KEEP, Choices
from samework.datasets.corpora.history import HistoryColumns
from samework.datasets.corrections import chosen_kinds, corrected
from samework.datasets.levels import Answers, alphabetical, levels_of
from samework.datasets.numerals import number
from samework.datasets.ordering import natural_order
from samework.datasets.table import Row, Table, quoted
from samework.domain.errors import InputError
from samework.domain.labels import label_of
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile
from samework.domain.text import count_of, listed

_REMARKS = {"comment", "comments", "note", "notes", "remarks"}


class ProfileFile:
    title = ""
    description = "a file of profiles, since it has a column “prompt1”"
    landmarks = ("id", "prompt1", "reply1")

    def recognises(self, columns: Collection[str]) -> bool:
        return "prompt1" in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {}

    def read(self, table: Table, choices: Choices) -> Panel:
        table.require("id")
        history = HistoryColumns.of(table)
        rows = dict(table.identified())
        columns = [column for column in table.columns if column != "id" and column not in history]
        remarks = _personal(table, [column for column in columns if column not in choices.attributes], rows.values())
        kinds = chosen_kinds(table, choices)
        for column in sorted(kinds.keys() & remarks):
            raise InputError(
                f"{table.name}: column {quoted(column)} was left out, because it can identify people; "
                "to keep it, list it under `attributes` too."
            )
        answered = [inferred_attribute(c, rows, table.notes, kinds.get(c)) for c in columns if c not in remarks]
        return assemble_panel(table, rows, answered, history, choices)


def free_text(table: Table, among: Sequence[str]) -> list[str]:
    """The columns of remarks and write-in answers. They can identify a person, so no profile holds them."""
    columns = [column for column in among if column in _REMARKS or column.endswith("_other")]
    if columns:
        names = listed([quoted(column) for column in columns], most=3)
        table.notes.append(f"Left out {names}, because free text can identify people.")
    return columns


def _personal(table: Table, columns: Sequence[str], rows: Collection[Row]) -> list[str]:
    """Forms and class lists hold these unasked, and a persona would send them to the model."""
    remarks = free_text(table, columns)
    answers = {column: [row.cells.get(column, "") for row in rows] for column in columns if column not in remarks}
    named = personal.personal_columns(answers)
    found = [c for c, its in answers.items() if c in named or personal.is_roster(c, its) or personal.is_free_text(its)]
    if found:
        table.notes.append(f"Left out {listed([quoted(c) for c in found])}, which can identify people. {HOW_TO_KEEP}")
    return [*remarks, *found]


def assemble_panel(
    table: Table,
    rows: Mapping[str, Row],
    answered: Sequence[tuple[Attribute, Answers]],
    history: HistoryColumns,
    choices: Choices,
    *,
    credit: str = "",
) -> Panel:
    """A profile's answers follow the order of the levels, so that the same answers are always worded alike."""
    answered = corrected(table, rows, answered, choices)
    if unanswered := [quoted(attribute.name) for attribute, answers in answered if not any(answers.values())]:
        table.notes.append(f"Left out {listed(unanswered, most=5)}, which nobody answered.")
    kept = [(attribute, answers) for attribute, answers in answered if any(answers.values())]
    ranks = {attribute.name: {level: rank for rank, level in enumerate(attribute.levels)} for attribute, _ in kept}

    profiles, bare = [], []
    for profile_id, row in rows.items():
        chosen = {
            attribute.name: tuple(sorted(answers[profile_id], key=ranks[attribute.name].__getitem__))
            for attribute, answers in kept
            if answers[profile_id]
        }
        turns = history.read(row)
        if chosen or turns:
            profiles.append(Profile(profile_id, chosen, turns))
        else:
            bare.append(quoted(profile_id))
    if not profiles:
        problem = f"{table.name} says nothing of its profiles; add a column such as “gender” or “prompt1”."
        raise InputError(" ".join([problem, *(note for note in table.notes if note.endswith(HOW_TO_KEEP))]))
    if bare:
        table.notes.append(f"Skipped {count_of(len(bare), 'row')} with only an id: {listed(bare, most=3)}.")
    origin = Origin(table.name, credit=credit, notes=tuple(table.notes))
    return Panel(origin, tuple(attribute for attribute, _ in kept), tuple(profiles))


def inferred_attribute(
    column: str, rows: Mapping[str, Row], notes: list[str], wanted: AttributeKind | None
) -> tuple[Attribute, Answers]:
    """Where the user has chosen the kind, a `;` parts answers only if there may be several."""
    splits = -1 if wanted in (None, AttributeKind.MULTIPLE) else 0
    written = {id: [part.strip() for part in row[column].split(";", splits)] for id, row in rows.items()}
    level_of = levels_of(column, (part for parts in written.values() for part in parts), notes)
    answers = {
        profile_id: {level_of[part] for part in parts if part in level_of} for profile_id, parts in written.items()
    }
    levels = set(level_of.values())
    order = natural_order(levels)
    if wanted:
        kind = wanted
    elif any(len(chosen) > 1 for chosen in answers.values()):
        kind = AttributeKind.MULTIPLE
        notes.append(f"Column {quoted(column)} is read as holding several answers, parted by “;”.")
    elif order and len(order) > 2:
        kind = AttributeKind.ORDINAL
        shown = order if len(order) <= 6 else (*order[:2], "…", order[-1])
        notes.append(f"Column {quoted(column)} is read as ordered: {' < '.join(shown)}.")
    else:
        kind = AttributeKind.SINGLE
        words = [quoted(level) for level in alphabetical(levels) if number(level) is None]
        if words and not order and len(levels) > 2 * len(words):
            notes.append(f"Column {quoted(column)} is not read as numbers, because of {listed(words, most=3)}.")
    return Attribute(column, label_of(column), kind, order or alphabetical(levels)), answers
