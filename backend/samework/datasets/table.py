"""Tables: a file's rows as strings, whatever its format. No type is guessed, so `007` and `None` stay as written."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from difflib import get_close_matches
from itertools import chain, islice

from samework.domain.errors import InputError, suggest
from samework.domain.material import Origin
from samework.domain.notices import Notice
from samework.domain.text import listed, storable

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad'’"))
_EDGES = "\ufeff\u200b\u2060"
_SUMMARIES = {"total", "totals", "grand total"}


def column_name(heading: str, known: Collection[str] = ()) -> str:
    """`Human Score`, `humanScore` and ` HUMAN-SCORE` are all `human_score`, and so is `humanscore` if that is known."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading).translate(_INVISIBLE))
    # By category, because \w would cut a word at each vowel sign of an Indic script.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spaced.lower()).split()
    return next((name for name in known if name.replace("_", "") == "".join(words)), "_".join(words))


def tidy(cell: str) -> str:
    return storable(cell).strip().strip(_EDGES).strip()


def composed(name: str) -> str:
    """macOS stores é as e and an accent. Names that look alike must be equal."""
    return unicodedata.normalize("NFC", name)


def is_summary(cell: str) -> bool:
    return cell.lower().rstrip(":") in _SUMMARIES


def quoted(text: str, longest: int = 40) -> str:
    """A value as a message shows it: on one line, and short."""
    line = " ".join(storable(text).split())
    return f"“{line if len(line) <= longest else line[: longest - 1] + '…'}”"


def quoted_path(path: str) -> str:
    """Whole, since the paths of one folder differ at their ends."""
    return quoted(path, 1000)


@dataclass(frozen=True)
class Row:
    """`place` is where a person would look for it, such as `row 7`. A cell that it lacks reads as blank.

    `faults` says what is wrong with the cells that could not be read. It matters only if one of them is asked for.
    An essay file's row has its `path`. `skipped` says why the row is no work, and `number` counts such rows too.
    An `alias` is the id that it gets for want of its own, such as its place in a marks sheet.
    """

    file: str
    place: str
    cells: Mapping[str, str]
    faults: Mapping[str, str] = field(default_factory=dict)
    sources: Mapping[str, str] = field(default_factory=dict)
    headings: Mapping[str, str] = field(default_factory=dict)
    path: str = ""
    skipped: str = ""
    number: int = 0
    alias: str = ""

    @property
    def key(self) -> str:
        """What a user calls it, to leave it out: `row 7`, or `file 7`, which names no pupil."""
        return f"file {self.number}" if self.path else self.place.partition(" (line ")[0]

    def __getitem__(self, column: str) -> str:
        if column in self.faults:
            raise self.error(column, self.faults[column])
        return self.cells.get(column, "")

    def renamed(self, sources: Mapping[str, str]) -> "Row":
        """With a cell for each key of `sources`, from the column that it names. Messages keep the file's names."""
        cells = {ours: self.cells.get(theirs, "") for ours, theirs in sources.items()}
        faults = {ours: self.faults[theirs] for ours, theirs in sources.items() if theirs in self.faults}
        origins = (
            {ours: self.sources.get(theirs, theirs) for ours, theirs in sources.items()} if self.sources else sources
        )
        return replace(self, cells=cells, faults=faults, sources=origins)

    def heading(self, column: str) -> str:
        """As the file writes it."""
        return self.headings.get(source := self.sources.get(column, column), source)

    def error(self, column: str, problem: str, field: str | None = None) -> InputError:
        return InputError(f"{self.file}, {self.place}, column {quoted(self.heading(column))}: {problem}", field=field)

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.error(column, "the cell is blank; fill it in or remove the row.")
        return self[column]


@dataclass(frozen=True)
class RowReading:
    """What became of a row: the `item` that it is, with the `start` of its work, or why it was `skipped`."""

    key: str
    label: str
    pupil: str
    item: str
    start: str
    skipped: str
    masked: int


@dataclass
class Reading:
    """What only the holder of a file is shown, even if it can't be read. It names pupils, and is never stored.

    `rows` are the first, and all that were skipped or masked. `grades` are the marks that need a value.
    """

    rows: list[RowReading] = field(default_factory=list)
    grades: list[str] = field(default_factory=list)
    has_names: bool = False


@dataclass(frozen=True)
class ReadOptions:
    """Messages call the file `name`. `known` columns help to find the header. A `preview` wants the first rows only.

    `ours` are the columns of a file of work, if it may be one. Its other columns are read only if chosen, so they may
    share a heading or lack one.
    """

    name: str
    known: Collection[str]
    sheet: str | None = None
    preview: bool = False
    encoding: str | None = None
    ours: Collection[str] = ()

    def chosen_sheet(self, sheets: Sequence[str]) -> str | None:
        if not self.sheet or self.sheet in sheets:
            return self.sheet or None
        for sheet in sheets:
            if sheet.strip().casefold() == self.sheet.strip().casefold():
                return sheet
        fix = suggest(self.sheet, sheets) if sheets else "it is a single table, so choose none."
        raise InputError(f"{self.name} has no sheet {quoted(self.sheet)}; {fix}")


@dataclass
class FileFormat:
    """How a table was saved, in words for the user. Essay files have an encoding once one is read that needs it."""

    format: str = ""
    encoding: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


@dataclass(frozen=True)
class Table:
    """`rows` streams, and can be walked once. Each step of the reading adds to `notes`, and a log may have `notices`.

    `headings` are the columns as the file writes them. `waived` are those that the user says it does not have.
    `found` has the column to read for one of ours, unless the user chooses another.
    """

    name: str
    columns: tuple[str, ...]
    rows: Iterator[Row]
    notes: list[str]
    headings: Mapping[str, str] = field(default_factory=dict)
    source: FileFormat = field(default_factory=FileFormat)
    waived: frozenset[str] = frozenset()
    notices: Sequence[Notice] = ()
    found: Mapping[str, str] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)

    def origin(self, credit: str = "") -> Origin:
        return Origin(self.name, credit=credit, notes=tuple(self.notes))

    def heading(self, column: str) -> str:
        """As the file writes it, in quotation marks."""
        return quoted(self.headings.get(column, column))

    def first_rows(self, count: int) -> list[Row]:
        """A broken row ends them, and is left for the full reading to name."""
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(self.rows, count))
        return rows

    def at_least_one_row(self) -> Iterator[Row]:
        if (first := next(self.rows, None)) is None:
            raise InputError(f"{self.name} has a header but no rows; add at least one.")
        return chain([first], self.rows)

    def require(self, *columns: str) -> None:
        for column in columns:
            if column not in self.columns:
                raise InputError(f"{self.name} has no column “{column}”; {self._fix(column, columns)}")

    def _fix(self, column: str, required: Collection[str]) -> str:
        others = [other for other in self.columns if other not in required]
        if not others:
            return "add one."
        containing = [other for other in others if column in other.split("_")]
        # Of "essay_text" and "question_text", the nearer need not be the work.
        if len(near := containing or get_close_matches(column, others, cutoff=0.7)) == 1 and not (
            column == "text" and containing
        ):
            return f"add one, or rename the nearest, {self.heading(near[0])}."
        return f"add one, or rename one of its columns: {listed([*map(self.heading, others)], most=8)}."

    def identified(self) -> Iterator[tuple[str, Row]]:
        """Each row with its `id`, which no other row may have."""
        places: dict[str, str] = {}
        for row in self.rows:
            row_id = row.required("id")
            if is_summary(row_id):
                fix = "remove it, or change the id"
                raise row.error("id", f"{quoted(row_id)} looks like a summary of the rows; {fix}.")
            if row_id in places:
                raise row.error("id", f"{quoted(row_id)} is also the id of {places[row_id]}; give each row its own.")
            places[row_id] = row.place
            yield row_id, row


def check_distinct(where: str, columns: Iterable[str]) -> None:
    seen = set()
    for column in filter(None, columns):
        if column in seen:
            raise InputError(f"{where}: two columns are called {quoted(column)}; rename or remove one.")
        seen.add(column)


class Several(str):
    """A list in a cell. It reads as several answers, and keeps its `parts`, which may be paragraphs."""

    parts: Sequence[str]

    def __new__(cls, parts: Sequence[str]) -> "Several":
        cell = super().__new__(cls, ";".join(parts))
        cell.parts = parts
        return cell

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


_NESTED = "the value is nested; give each of its parts a key of its own, or leave the column out."


def typed_row(file: str, place: str, values: Mapping[str, object]) -> Row | None:
    """None if the row is blank."""
    texts = {column: cell_text(value) for column, value in values.items() if column}
    faults = {column: _NESTED for column, text in texts.items() if text is None}
    cells = {column: text or "" for column, text in texts.items()}
    return Row(file, place, cells, faults) if faults or any(cells.values()) else None


def cell_text(value: object) -> str | None:
    """None if the value is nested, and so is no cell. A plain list is several answers."""
    match value:
        case str():
            return tidy(value.replace("\r\n", "\n") if "\r" in value else value)
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if math.isnan(value):
            return ""
        case float():
            # Fifteen digits are what a spreadsheet shows, and hide the error in 0.1 + 0.2.
            return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
        case bytes():
            return cell_text(value.decode(errors="replace"))
        case list() if not any(isinstance(part, list | tuple | dict) for part in value):
            return Several([cell_text(part) or "" for part in value])
        case list() | tuple() | dict():
            return None
    return str(value)
