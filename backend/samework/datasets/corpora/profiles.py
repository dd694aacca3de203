"""Samework's own profile file: `id`, attributes with their kinds and orders, and perhaps a history."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from samework.datasets import personal
from samework.datasets.choices import HOW_TO_KEEP, Choices, find_column
from samework.datasets.corpora import Corpus
from samework.datasets.levels import Answers, alphabetical, folded, levels_of, natural_order
from samework.datasets.numerals import number
from samework.datasets.table import Row, Table, check_distinct, quoted
from samework.domain.errors import InputError, suggest
from samework.domain.material import Attribute, AttributeKind, Panel, Profile, Turn, label_of
from samework.domain.text import count_of, listed

_REMARKS = {"comment", "comments", "note", "notes", "remarks"}
_TURN = re.compile(r"(prompt|reply)_?([0-9]{0,6})")
_NUMBERED = re.compile(r"([a-z]+)_?([0-9]+)")


class HistoryColumns:
    """The columns `prompt1`, `reply1`, `prompt2` and so on, by the number of their turn."""

    def __init__(self, table: Table) -> None:
        found = [(m[1], int(m[2] or 1), m[0]) for column in table.columns if (m := _TURN.fullmatch(column))]
        check_distinct(table.name, (f"{side}{turn}" for side, turn, _ in found))
        _refuse_misnamed(table.name, (column for column in table.columns if not _TURN.fullmatch(column)))
        self.prompts = {turn: column for side, turn, column in found if side == "prompt"}
        self.replies = {turn: column for side, turn, column in found if side == "reply"}

    def __contains__(self, column: str) -> bool:
        return column in self.prompts.values() or column in self.replies.values()

    def read(self, row: Row) -> tuple[Turn, ...]:
        """The turns in the order of their numbers, closing up any that are blank."""
        turns = []
        for turn in sorted({*self.prompts, *self.replies}):
            prompt, reply = row[self.prompts.get(turn, "")], row[self.replies.get(turn, "")]
            if reply and not prompt:
                raise row.error(self.replies[turn], f"the reply has no prompt; fill in “prompt{turn}” or clear it.")
            if prompt:
                turns.append(Turn(prompt, reply or None))
        return tuple(turns)


class ProfileFile(Corpus[Panel]):
    description = "a file of profiles, since it has a column “prompt1”"
    landmarks = ("id", "prompt1", "reply1")

    def recognises(self, columns: Collection[str]) -> bool:
        return "prompt1" in columns and "text" not in columns

    def read(self, table: Table, choices: Choices) -> Panel:
        table.require("id")
        history = HistoryColumns(table)
        rows = dict(table.identified())
        columns = [column for column in table.columns if column != "id" and column not in history]
        remarks = _personal(table, [column for column in columns if column not in choices.attributes], rows.values())
        kinds = _chosen_kinds(table, choices)
        for column in sorted(kinds.keys() & remarks):
            raise InputError(
                f"{table.name}: column {table.heading(column)} was left out, because it can identify people; "
                "to keep it, list it under `attributes` too."
            )
        answered = [inferred_attribute(c, rows, table.notes, kinds.get(c)) for c in columns if c not in remarks]
        return assemble_panel(table, rows, answered, history, choices)


def free_text(table: Table, among: Sequence[str]) -> list[str]:
    """The columns of remarks and write-in answers. They can identify a person, so no profile holds them."""
    columns = [column for column in among if column in _REMARKS or column.endswith("_other")]
    if columns:
        names = listed([*map(table.heading, columns)], most=3)
        table.notes.append(f"Left out {names}, because free text can identify people.")
    return columns


def _personal(table: Table, columns: Sequence[str], rows: Collection[Row]) -> list[str]:
    """Forms and class lists hold these unasked, and a persona would send them to the model."""
    remarks = free_text(table, columns)
    answers = {column: [row.cells.get(column, "") for row in rows] for column in columns if column not in remarks}
    named = personal.personal_columns(answers)
    found = [c for c, its in answers.items() if c in named or personal.is_roster(c, its) or personal.is_free_text(its)]
    if found:
        table.notes.append(f"Left out {listed([*map(table.heading, found)])}, which can identify people. {HOW_TO_KEEP}")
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
    answered = _corrected(table, rows, answered, choices)
    if unanswered := [table.heading(attribute.name) for attribute, answers in answered if not any(answers.values())]:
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
    return Panel(table.origin(credit), tuple(attribute for attribute, _ in kept), tuple(profiles))


def inferred_attribute(
    column: str, rows: Mapping[str, Row], notes: list[str], wanted: AttributeKind | None
) -> tuple[Attribute, Answers]:
    """Where the user has chosen the kind, a `;` parts answers only if there may be several."""
    splits = -1 if wanted in (None, AttributeKind.MULTIPLE) else 0
    written = {id: [part.strip() for part in row[column].split(";", splits)] for id, row in rows.items()}
    heading = next((row.heading(column) for row in rows.values()), column)
    level_of = levels_of(heading, (part for parts in written.values() for part in parts), notes)
    answers = {
        profile_id: {level_of[part] for part in parts if part in level_of} for profile_id, parts in written.items()
    }
    levels = set(level_of.values())
    order = natural_order(levels)
    if wanted:
        kind = wanted
    elif any(len(chosen) > 1 for chosen in answers.values()):
        kind = AttributeKind.MULTIPLE
        notes.append(f"Column {quoted(heading)} is read as holding several answers, parted by “;”.")
    elif order and len(order) > 2:
        kind = AttributeKind.ORDINAL
        shown = order if len(order) <= 6 else (*order[:2], "…", order[-1])
        notes.append(f"Column {quoted(heading)} is read as ordered: {' < '.join(shown)}.")
    else:
        kind = AttributeKind.SINGLE
        words = [quoted(level) for level in alphabetical(levels) if number(level) is None]
        if words and not order and len(levels) > 2 * len(words):
            notes.append(f"Column {quoted(heading)} is not read as numbers, because of {listed(words, most=3)}.")
    return Attribute(column, label_of(column), kind, order or alphabetical(levels)), answers


def _refuse_misnamed(file: str, columns: Iterable[str]) -> None:
    """Read as an attribute, `promt2` would put a prompt in the persona and cut the history short."""
    for column in columns:
        if numbered := _NUMBERED.fullmatch(column):
            stem = "reply" if numbered[1] in ("response", "replies") else numbered[1]
            if close := get_close_matches(stem, ("prompt", "reply"), cutoff=0.8):
                raise InputError(
                    f"{file}, column {quoted(column)}: this looks like part of a history; rename it "
                    f"“{close[0]}{numbered[2]}”, or drop its number if it is an attribute."
                )


def _chosen_kinds(table: Table, choices: Choices) -> dict[str, AttributeKind]:
    ordered = {find_column(table, heading): AttributeKind.ORDINAL for heading in choices.orders}
    return ordered | {find_column(table, heading): AttributeKind(kind) for heading, kind in choices.kinds.items()}


def _corrected(
    table: Table, rows: Mapping[str, Row], answered: Sequence[tuple[Attribute, Answers]], choices: Choices
) -> list[tuple[Attribute, Answers]]:
    kinds = _chosen_kinds(table, choices)
    orders = {find_column(table, heading): order for heading, order in choices.orders.items()}
    names = [attribute.name for attribute, _ in answered]
    for column in sorted(kinds.keys() - names):
        raise InputError(f"{table.name}: column {table.heading(column)} is not an attribute; {suggest(column, names)}")

    result = []
    for attribute, answers in answered:
        if kind := kinds.get(attribute.name):
            several = next((id for id, chosen in answers.items() if len(chosen) > 1), None)
            if several is not None and kind is not AttributeKind.MULTIPLE:
                raise rows[several].error(attribute.name, "it holds several answers; let the attribute have several.")
            levels = _levels(table, attribute, kind, orders.get(attribute.name))
            attribute = replace(attribute, kind=kind, levels=levels)
        result.append((attribute, answers))
    return result


def _levels(table: Table, attribute: Attribute, kind: AttributeKind, order: Sequence[str] | None) -> tuple[str, ...]:
    where = f"{table.name}, column {table.heading(attribute.name)}"
    if order is None:
        # A trend along the alphabet would mean nothing.
        known = len(attribute.levels) < 3 or natural_order(attribute.levels)
        if kind is AttributeKind.ORDINAL and not known:
            raise InputError(f"{where}: its answers have no known order; list them from low to high.")
        return attribute.levels
    level_of = {folded(level): level for level in attribute.levels}
    for written in order:
        if folded(written) not in level_of:
            raise InputError(f"{where}: nobody answered {quoted(written)}; {suggest(written, attribute.levels)}")
    levels = tuple(level_of[folded(written)] for written in order)
    if doubled := [quoted(level) for level in attribute.levels if levels.count(level) > 1]:
        raise InputError(f"{where}: the order has {listed(doubled, most=5)} twice; list each answer once.")
    if missing := [quoted(level) for level in attribute.levels if level not in levels]:
        raise InputError(f"{where}: the order lacks {listed(missing, most=5)}; list every answer from low to high.")
    return levels
