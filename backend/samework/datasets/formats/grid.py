"""Header detection: from rows of cells, as CSV files and workbooks have them, to a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from samework.datasets import limits
from samework.datasets.formats.headings import joined_headings
from samework.datasets.marks import looks_like_mark, mark, sums_up
from samework.datasets.pupil_names import is_name_column
from samework.datasets.table import ReadOptions, Row, Table, check_distinct, column_name
from samework.domain.errors import InputError
from samework.domain.text import count_of, listed

HEADER_WITHIN = 50
"""Lines of the file in which the header is looked for."""
_AHEAD = 1000
"""Rows that tell which columns are empty."""
_LONGEST_HEADING = 100
_RULE = re.compile(r":?-{3,}:?")
_PLACEHOLDER_HEADING = re.compile(r"unnamed_\d+")


class Record(NamedTuple):
    """A row that is not blank. `faults` are by the cell's position."""

    place: str
    cells: list[str]
    faults: Mapping[int, str] = {}


class HeaderSearch:
    """Ranks lines, from the top down, by how much they look like the header."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._widest = 0

    def rank(self, index: int, cells: Sequence[str]) -> tuple[int, int, int, int]:
        """First in it is the number of known columns."""
        names = [column_name(cell, self._known) for cell in cells[: limits.COLUMNS] if 0 < len(cell.strip()) < 200]
        matches = len(set(names).intersection(self._known))
        # One known name in mid-row, under a row as wide, is a value: ID is also Idaho.
        if matches == 1 and names[0] not in self._known and self._widest >= len(names):
            matches = 0
        self._widest = max(self._widest, len(names))
        return matches, min(len(names), 2), -index, len(names)


def first_full_row(rows: Sequence[Sequence[str]]) -> int:
    """Where no column is known, the header is the first row that is as full as the fuller ones."""
    # Without the first column, where row numbers have no heading and a title has its only cell.
    widths = [sum(bool(cell.strip()) for cell in cells[1:]) for cells in rows]
    filled = sorted(filter(None, widths))
    if not filled:
        return 0
    first = next(index for index, width in enumerate(widths) if width >= filled[(len(filled) - 1) * 3 // 4])
    # A note beside the marks makes a pupil's row fuller than the header.
    if any(len(cell) > _LONGEST_HEADING or mark(cell) for cell in rows[first]):
        above = [at for at in range(first) if widths[at] >= max(1, widths[first] - 2) and _are_headings(rows[at])]
        first = max(above, key=lambda at: (widths[at], -at), default=first)
    # As in "Teacher:" beside her name, above a list of two columns.
    under = (at for at in range(first, len(rows) - 1) if widths[at] and not _is_label(rows[at]))
    first = next(under, first) if _is_label(rows[first]) else first
    return next((index for index in range(first) if joined_headings(*rows[index : index + 2])), first)


def _are_headings(cells: Sequence[str]) -> bool:
    return not _is_label(cells) and not any(len(cell) > _LONGEST_HEADING or mark(cell) for cell in cells)


def _is_label(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and cells[0].strip().endswith(":") and not cells[1].strip().endswith(":")


def with_one_header(records: Iterator[Record], notes: list[str]) -> Iterator[Record]:
    """The first record is the header, or the upper row of one."""
    first = list(islice(records, 2))
    if len(first) == 2 and (joined := joined_headings(first[0].cells, first[1].cells)):
        notes.append(f"Joined the headings of {first[0].place} and {first[1].place}.")
        first = [Record(first[0].place, joined)]
    return chain(first, records)


def table_of(records: Iterator[Record], options: ReadOptions, notes: list[str], *, aligned: bool = False) -> Table:
    """The first record is the header. Where records are `aligned`, as a workbook's are, no cell can have shifted."""
    name, (place, header, _) = options.name, next(records, Record("", []))
    if not header:
        raise InputError(f"{name} is empty; it needs a header and at least one row.")
    limits.check_count(f"{name} has", sum(map(bool, header)), limits.COLUMNS, "columns", "remove some")
    records = _under_header(records, notes, is_survey="response_id" in _columns(header, options))
    if options.ours and _is_a_row(header, options):
        notes.append("The table has no headings, so its columns go by their letters.")
        records, header = (
            chain([Record(place, header)], records),
            [f"Column {_letter(at)}" for at in range(len(header))],
        )
    if options.ours and not aligned:
        records = _with_remarks_padded(records, len(header))
    headings = header
    if aligned or len(set(columns := _columns(header, options)) - {""}) < len(columns):
        ahead, records = _looked_ahead(records)
        headings = _all_named(header, [each.cells for each in ahead if each.cells != header], options, aligned=aligned)
    columns = _columns(headings, options)
    check_distinct(f"{name}, {place}", columns)
    written = {column: heading for column, heading in zip(columns, headings, strict=True) if column}
    return Table(name, tuple(written), _rows(records, name, header, columns, notes, aligned=aligned), notes, written)


def _is_a_row(header: Sequence[str], options: ReadOptions) -> bool:
    """A pupil's mark beside their name or essay. Taken for the header, it would be lost, and the name shown."""
    columns = _columns(header, options)
    if not any(map(mark, header[1:])) or any(c in options.ours or is_name_column(c, ["Ada"]) for c in columns):
        return False
    return len(header) == 2 or any(len(cell) > _LONGEST_HEADING for cell in header)


def _with_remarks_padded(records: Iterator[Record], width: int) -> Iterator[Record]:
    """A summary or a lone remark may be typed without its blank cells. After a mark, it is no essay's next line."""
    after_mark = True
    for record in records:
        first, *rest = cells = record.cells
        if after_mark and len(cells) < width and (sums_up(first) or (not rest and len(first) < _LONGEST_HEADING)):
            record = record._replace(cells=[*cells, *[""] * (width - len(cells))])
        after_mark = not record.cells[-1] or looks_like_mark(record.cells[-1])
        yield record


def _columns(headings: Sequence[str], options: ReadOptions) -> list[str]:
    columns = (column_name(heading, options.known) for heading in headings)
    return ["" if _PLACEHOLDER_HEADING.fullmatch(column) else column for column in columns]


def _looked_ahead(records: Iterator[Record]) -> tuple[list[Record], Iterator[Record]]:
    """The first records, and all of them. A broken one is still met in its turn, so that a preview can stop there."""
    ahead: list[Record] = []

    def broken(error: InputError) -> Iterator[Record]:
        yield from ahead
        raise error

    try:
        ahead.extend(islice(records, _AHEAD))
    except InputError as error:
        return ahead, broken(error)
    return ahead, chain(ahead, records)


def _all_named(
    header: Sequence[str], rows: Sequence[Sequence[str]], options: ReadOptions, *, aligned: bool
) -> list[str]:
    """An empty column loses a heading that another has too. In a file of work, one with values gets one of its own."""
    width = max(map(len, [header, *rows])) if aligned else len(header)
    headings = [*header, *[""] * (width - len(header))]
    columns, filled = _columns(headings, options), defaultdict(list)
    for at, cell in ((at, cell) for cells in rows for at, cell in enumerate(cells) if cell):
        filled[at].append(cell)
    # In a text file, a value under no heading may be the rest of a cell that lacks its quotation marks.
    is_even = aligned or (len(rows) > 1 and all(len(cells) == width for cells in rows))
    is_numbering = all(any(map(str.isdigit, cell)) for cell in filled.get(0, ())[:2])
    uses: Counter[str] = Counter()
    for at in sorted(range(width), key=lambda at: at not in filled):
        uses[column := columns[at]] += 1
        if column and uses[column] > 1 and at not in filled:
            headings[at] = ""
        elif column and uses[column] > 1 and options.ours and column not in options.ours:
            headings[at] = f"{headings[at]} ({uses[column]})"
        elif not column and at in filled and options.ours and (is_even if at else not is_numbering):
            headings[at] = f"Column {_letter(at)}"
    return headings


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index > 25 else "") + chr(ord("A") + index % 26)


def _under_header(records: Iterator[Record], notes: list[str], *, is_survey: bool) -> Iterator[Record]:
    """Without the rule of a Markdown table, or the two further rows of headings that Qualtrics writes."""
    first = list(islice(records, 2 if is_survey else 1))
    last = [cell for record in first[-1:] for cell in record.cells if cell]
    if last and all(cell.startswith('{"ImportId"') for cell in last):
        notes.append(f"Skipped {listed([record.place for record in first])}, which Qualtrics adds to the header.")
    else:
        yield from (record for record in first if not _is_rule(record.cells))
    yield from records


def _is_rule(cells: Sequence[str]) -> bool:
    return any(cells) and all(_RULE.fullmatch(cell) for cell in cells if cell)


def _rows(
    records: Iterator[Record], name: str, header: list[str], columns: list[str], notes: list[str], *, aligned: bool
) -> Iterator[Row]:
    named = max((index + 1 for index, column in enumerate(columns) if column), default=0)
    unnamed = [index for index, column in enumerate(columns) if not column]
    first: Record | None = None
    numbered = False
    for record in records:
        place, cells, faults = record
        if cells == header:
            notes.append(f"Skipped {place}, which repeats the header.")
            continue
        first = first or record
        if aligned:
            cells = cells + [""] * (len(columns) - len(cells))
        elif len(cells) < named or any(cells[len(columns) :]):
            raise _ragged(name, record, len(columns))
        # Blank cells at the end are harmless if every row has them. In one row alone, its cells have shifted.
        elif len(cells) != len(first.cells) and max(len(cells), len(first.cells)) > len(columns):
            raise _ragged(name, max(first, record, key=lambda each: len(each.cells)), len(columns))
        for index in (*unnamed, *range(len(columns), len(cells))):
            if 0 < index < len(cells) and cells[index]:
                column = _letter(index) if aligned else index + 1
                raise InputError(f"{name}, {place}: column {column} has a value but no heading; name or remove it.")
        # pandas and R write row numbers first, under no heading.
        numbered = numbered or bool(cells[0] and not columns[0])
        named_cells = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        named_faults = {columns[index]: fault for index, fault in faults.items() if any(columns[index : index + 1])}
        yield Row(name, place, named_cells, named_faults)
    if numbered:
        notes.append("Skipped the first column, which has no heading.")


def _ragged(name: str, record: Record, width: int) -> InputError:
    place, cells, _ = record
    fix = (
        "put quotation marks round any cell that holds the separator"
        if len(cells) > width
        else "add the missing cells, and put quotation marks round any that holds a line break"
    )
    return InputError(f"{name}, {place}: it has {count_of(len(cells), 'cell')} but the header has {width}; {fix}.")
