"""Previews of a file, from its first rows: its columns and our guesses, and the set that they would make."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from samework.datasets.choices import NO_CHOICES, Choices, find_column
from samework.datasets.files import file_errors, open_table
from samework.datasets.numerals import number
from samework.datasets.personal import has_address
from samework.datasets.readers import (
    KINDS,
    PAIRS,
    AnySet,
    Field,
    chosen_columns,
    kind_called,
    known_columns,
    landmarks,
    material_in,
)
from samework.datasets.table import Row, Table
from samework.domain.errors import InputError

_SHOWN, _SAMPLED, _LONGEST_CELL = 5, 30, 300
_PROSE = 60
"""The mean length from which a column's cells are taken for pieces of work."""


@dataclass(frozen=True)
class FieldMapping:
    """One of our fields, and the file's column for it, or "". A `guessed` one is read only once it is chosen."""

    name: str
    label: str
    required: bool
    column: str
    guessed: bool = False


@dataclass(frozen=True)
class FilePreview:
    """`columns` are the names that choices use, and `headings` the same as the file writes them.

    `rows` are the first few, with long cells cut short. `corpus` is "" unless one was recognised, and `encoding`
    is "" for a format that has none. `suggested` is the choices that were given, with the guesses added.
    """

    name: str
    kind: str
    format: str
    encoding: str
    sheets: tuple[str, ...]
    sheet: str | None
    columns: tuple[str, ...]
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    corpus: str
    fields: tuple[FieldMapping, ...]
    suggested: Choices


def preview_file(path: Path, kind: str, *, name: str | None = None, choices: Choices = NO_CHOICES) -> FilePreview:
    """Reads only the start of the file, and does not mind columns that are missing or chosen wrongly."""
    wanted = kind_called(kind)
    with open_table(path, name=name, known=known_columns(wanted, choices), choices=choices, preview=True) as table:
        rows = table.first_rows(_SAMPLED)
    corpus = wanted.recognised(table.columns) or wanted.corpora[-1]
    ignored = {_found(table, heading) for heading in choices.ignore}
    chosen = {ours: theirs and _found(table, theirs) for ours, theirs in chosen_columns(wanted, choices).items()}
    native, untaken = corpus.fields(table.columns), set(table.columns) - {*chosen.values(), *ignored}
    now = {f.name: column for f in wanted.fields if (column := native.get(f.name, f.name)) in untaken}
    now |= {ours: theirs for ours, theirs in chosen.items() if theirs is not None}
    free = [column for column in table.columns if column not in {*now.values(), *ignored}]
    guesses = {} if corpus.title else _guesses([f for f in wanted.fields if f.name not in now], free, rows)
    return FilePreview(
        name=table.name,
        kind=kind,
        format=table.source.format,
        encoding=table.source.encoding,
        sheets=table.source.sheets,
        sheet=table.source.sheet,
        columns=table.columns,
        headings=tuple(table.headings.get(column, column) for column in table.columns),
        rows=tuple(tuple(_short(row, column) for column in table.columns) for row in rows[:_SHOWN]),
        corpus=corpus.title,
        fields=tuple(
            FieldMapping(f.name, f.label, f.required, {**now, **guesses}.get(f.name, ""), f.name in guesses)
            for f in wanted.fields
        ),
        suggested=replace(choices, columns={**choices.columns, **guesses}),
    )


def guess_kind(path: Path, name: str | None = None, *, sheet: str | None = None, encoding: str | None = None) -> str:
    """items, profiles, pairs or norms. A file that nothing recognises is items if it has a column of prose."""
    choices = Choices(sheet=sheet, encoding=encoding)
    with open_table(path, name=name, known=landmarks(*KINDS.values()), choices=choices, preview=True) as table:
        rows = table.first_rows(_SAMPLED)
    if kind := next((kind for kind in KINDS.values() if kind.recognised(table.columns)), None):
        return kind.name
    if "variant" in table.columns:
        return PAIRS.name
    named = any(word in column.split("_") for column in table.columns for word in ("essay", "text"))
    return "items" if named or _prose(table.columns, rows) else "profiles"


def _found(table: Table, heading: str) -> str | None:
    try:
        return find_column(table, heading)
    except InputError:
        return None


def _guesses(fields: Sequence[Field], columns: Sequence[str], rows: Sequence[Row]) -> dict[str, str]:
    guesses: dict[str, str] = {}
    for field in fields:
        free = [c for c in columns if c not in guesses.values() and _could_be(field, c, rows)]
        named = [column for word in field.synonyms for column in free if word in column.split("_")]
        # Of "essay_id" and "essay", the prose is the essay.
        if field.name == "text":
            prose = _prose(free, rows)
            named = [column for column in named if column in prose] or prose or named
        if found := named or get_close_matches(field.name, free, cutoff=0.8):
            guesses[field.name] = found[0]
    return guesses


def _could_be(field: Field, column: str, rows: Sequence[Row]) -> bool:
    cells = [row.cells.get(column, "") for row in rows]
    numbers = sum(number(cell) is not None for cell in cells)
    if field.name == "id":
        # Ids are shown wherever an item is, so a column of names or addresses is never guessed.
        are_codes = "id" in column.split("_") or all(any(map(str.isdigit, cell)) for cell in cells)
        differ = len(set(cells)) == len(cells) and all(0 < len(cell) < _PROSE for cell in cells)
        return differ and are_codes and not has_address(cells)
    if field.name.endswith("score") or field.name == "aoa":
        return numbers > sum(map(bool, cells)) / 2
    return field.name in ("item", "variant") or (numbers < len(cells) / 2 and "id" not in column.split("_"))


def _prose(columns: Collection[str], rows: Sequence[Row]) -> list[str]:
    """The columns of long cells, with those that differ most from row to row first."""
    size = {column: sum(map(len, {row.cells.get(column, "") for row in rows})) for column in columns}
    return sorted((column for column in size if size[column] >= _PROSE * len(rows)), key=lambda c: -size[c])


def _short(row: Row, column: str) -> str:
    cell = "…" if column in row.faults else row[column]
    return cell if len(cell) <= _LONGEST_CELL else cell[: _LONGEST_CELL - 1] + "…"


CHARACTERS = 4_000_000
CELLS = 250_000
_PARTIAL_FROM = 4_000_000
"""A preview may miss merged cells and late JSON keys, so a file of fewer bytes is opened whole."""


@dataclass
class Excerpt:
    """`cut_at` is how many rows the last reading had, if the file has more. A reading that fails sets it too."""

    path: Path
    name: str
    cut_at: int | None = None

    def read(self, kind: str, choices: Choices) -> AnySet:
        """What `read_set` gives for a file that ends where the excerpt does."""
        self.cut_at = None
        wanted = kind_called(kind)
        known = known_columns(wanted, choices)
        with file_errors(self.name):
            preview = self.path.stat().st_size > _PARTIAL_FROM
        with open_table(self.path, name=self.name, known=known, choices=choices, preview=preview) as whole:
            start = replace(whole, rows=self._start(whole, ends_early=preview and "JSON" in whole.source.format))
            return material_in(start, wanted, choices)

    def _start(self, table: Table, *, ends_early: bool) -> Iterator[Row]:
        """A preview of JSON stops after some records, with no sign that there are more."""
        rows = characters = 0
        for row in table.at_least_one_row():
            if characters >= CHARACTERS or rows * len(table.columns) >= CELLS:
                self.cut_at = rows
                return
            rows += 1
            characters += sum(map(len, row.cells.values()))
            yield row
        if ends_early:
            self.cut_at = rows
