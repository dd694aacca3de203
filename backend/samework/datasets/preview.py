"""Previews of a file, from its first rows: its columns and our guesses, and the set that they would make."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from samework.datasets.choices import NO_CHOICES, Choices, find_column
from samework.datasets.files import file_errors, open_table
from samework.datasets.guesses import PROSE, guess_asked, guess_score, guess_work, prose
from samework.datasets.marks import looks_like_mark
from samework.datasets.personal import has_address
from samework.datasets.readers import (
    ITEMS,
    KINDS,
    PAIRS,
    AnySet,
    Field,
    chosen_columns,
    kind_called,
    landmarks,
    material_in,
    open_as,
)
from samework.datasets.table import Reading, Row, Table, is_summary
from samework.domain.errors import InputError

_SHOWN, _SAMPLED, _LONGEST_CELL = 5, 30, 300
_CODE = re.compile(r"\d")
_NO_IDS = ("prompt", "question", "word", "words", "phone")
_GUESSED: dict[str, Callable[[Collection[str], Sequence[Row]], str]] = {
    "text": guess_work,
    "human_score": guess_score,
    "assignment": guess_asked,
    "source_text": partial(guess_asked, words=("passage", "reading", "source")),
}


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
    with open_as(path, wanted, name, choices, preview=True) as table:
        rows = table.first_rows(_SAMPLED)
    corpus = wanted.recognised(table.columns) or wanted.corpora[-1]
    ignored = {_found(table, heading) for heading in choices.ignore}
    chosen = {ours: theirs and _found(table, theirs) for ours, theirs in chosen_columns(wanted, choices).items()}
    native, untaken = corpus.fields(table.columns), set(table.columns) - {*chosen.values(), *ignored}
    now = {f.name: column for f in wanted.fields if (column := native.get(f.name, f.name)) in untaken}
    now |= {ours: theirs for ours, theirs in table.found.items() if theirs in untaken}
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
    known, ours = landmarks(*KINDS.values()), landmarks(ITEMS)
    with open_table(path, name=name, known=known, choices=choices, preview=True, ours=ours) as table:
        rows = table.first_rows(_SAMPLED)
    if {"human_score", "assignment"} & set(table.columns) and "variant" not in table.columns:
        return ITEMS.name  # Even with no work, which the reader then asks for.
    if kind := next((kind for kind in KINDS.values() if kind.recognised(table.columns)), None):
        return kind.name
    if "variant" in table.columns:
        return PAIRS.name
    named = any(word in column.split("_") for column in table.columns for word in ("essay", "text", "answer"))
    return "items" if named or prose(table.columns, rows) else "profiles"


def _found(table: Table, heading: str) -> str | None:
    try:
        return find_column(table, heading)
    except InputError:
        return None


def _guesses(fields: Sequence[Field], columns: Sequence[str], rows: Sequence[Row]) -> dict[str, str]:
    guesses: dict[str, str] = {}
    for ours in fields:
        free = [column for column in columns if column not in guesses.values()]
        if ours.name in _GUESSED:
            found = _GUESSED[ours.name](free, rows)
        else:
            free = [column for column in free if _could_be(ours, column, rows)]
            named = (column for word in ours.synonyms for column in free if word in column.split("_"))
            found = next(named, "")
        # A misspelling of our own name. One with a number, such as human_score_2, may be another rater's.
        close = get_close_matches(ours.name, [column for column in free if not column[-1].isdigit()], cutoff=0.85)
        if found := found or "".join(close[:1]):
            guesses[ours.name] = found
    return guesses


def _could_be(ours: Field, column: str, rows: Sequence[Row]) -> bool:
    cells = [cell for row in rows if (cell := row.cells.get(column, "")) and not is_summary(cell)]
    if ours.name == "id":
        # Ids are shown wherever an item is, so a column of names or addresses is never guessed.
        words = set(column.split("_"))
        are_codes = "id" in words or (all(map(_CODE.search, cells)) and words.isdisjoint(_NO_IDS))
        differ = len(set(cells)) == len(cells) >= len(rows) - 1 and all(len(cell) < PROSE for cell in cells)
        return bool(cells) and differ and are_codes and not has_address(cells) and not guess_score([column], rows)
    if ours.name.endswith("score") or ours.name == "aoa":
        return sum(map(looks_like_mark, cells)) > len(cells) / 2
    return ours.name != "word" or sum(map(looks_like_mark, cells)) < len(cells) / 2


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
    reading: Reading = field(default_factory=Reading)

    def read(self, kind: str, choices: Choices) -> AnySet:
        """What `read_set` gives for a file that ends where the excerpt does."""
        self.cut_at, self.reading = None, Reading()
        wanted = kind_called(kind)
        with file_errors(self.name):
            preview = self.path.stat().st_size > _PARTIAL_FROM
        with open_as(self.path, wanted, self.name, choices, preview=preview) as whole:
            start = replace(whole, rows=self._start(whole, ends_early=preview and "JSON" in whole.source.format))
            return material_in(replace(start, reading=self.reading), wanted, choices)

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
