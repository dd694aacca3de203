"""CSV and its kin, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, islice
from typing import TextIO

from samework.datasets.table import Row, Table, check_distinct, column_name, tidy
from samework.domain.errors import InputError
from samework.domain.text import count_of

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
"""Lines of the file in which the header is looked for."""
_LONGEST_FIELD = 2**31 - 1
_QUOTED_CELL = re.compile(f'(^|[{_SEPARATORS}]) *"')
_PLACEHOLDER_HEADING = re.compile(r"unnamed_\d+")

Record = tuple[str, list[str]]
"""A row's place in the file, and its cells."""


def read_delimited(file: TextIO, name: str, known: Collection[str]) -> Table:
    """The header is the line with the most `known` column names, which also settles the separator."""
    csv.field_size_limit(_LONGEST_FIELD)
    head = list(islice(file, _HEADER_WITHIN))
    start, separator = _find_header(head, known)
    notes = []
    if above := sum(bool(line.strip(_SEPARATORS + ' "\n')) for line in head[:start]):
        notes.append(f"Skipped {count_of(above, 'line')} above the header.")

    records = _records(chain(head[start:], file), name, separator, start)
    place, headings = next(records, ("", []))
    if not headings:
        raise InputError(f"{name} is empty; it needs a header and at least one row.")
    columns = [column_name(heading, known) for heading in headings]
    columns = ["" if _PLACEHOLDER_HEADING.fullmatch(column) else column for column in columns]
    check_distinct(f"{name}, {place}", columns)
    rows = _rows(_without_repeats(records, headings, notes), name, columns, notes)
    return Table(name, tuple(filter(None, columns)), rows, notes)


def _find_header(head: Sequence[str], known: Collection[str]) -> tuple[int, str]:
    best, best_rank = (0, _SEPARATORS[0]), (0, 0, 0, 0)
    widest = dict.fromkeys(_SEPARATORS, 0)
    for index, line in enumerate(head):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [column_name(cell, known) for cell in cells if 0 < len(cell.strip()) < 200]
            matches = len(set(names).intersection(known))
            # One known name in mid-row, under a row as wide, is a value: ID is also Idaho.
            if matches == 1 and names[0] not in known and widest[separator] >= len(names):
                matches = 0
            widest[separator] = max(widest[separator], len(names))
            rank = (matches, min(len(names), 2), -index, len(names))
            if rank > best_rank:
                best, best_rank = (index, separator), rank
        # From here on the lines are inside a quoted essay, where "call, text, or write" is no header.
        if line.count('"') % 2 and _QUOTED_CELL.search(line) and best_rank[1] > 1:
            break
    return best


def _records(lines: Iterator[str], name: str, separator: str, skipped: int) -> Iterator[Record]:
    """The rows that are not blank, numbered as a spreadsheet shows them."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(skipped + 1):
        line_number = skipped + reader.line_num + 1
        place = f"row {number}" if line_number == number else f"row {number} (line {line_number})"
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Tab-separated files often quote nothing, so a cell may simply start with a quotation.
            if separator != "\t" or len(taken) > 1 or taken[0].count('"') % 2:
                raise InputError(
                    f"{name}, {place}: a quotation mark opens a cell but does not close it; end the cell with "
                    'one, and double any inside it ("").'
                ) from None
            cells = taken[0].split(separator)
        cells = [tidy(cell) for cell in cells]
        if any(cells):
            yield place, cells


def _without_repeats(records: Iterator[Record], headings: list[str], notes: list[str]) -> Iterator[Record]:
    for place, cells in records:
        if cells == headings:
            notes.append(f"Skipped {place}, which repeats the header.")
        else:
            yield place, cells


def _rows(records: Iterator[Record], name: str, columns: Sequence[str], notes: list[str]) -> Iterator[Row]:
    named = max((index + 1 for index, column in enumerate(columns) if column), default=0)
    unnamed = [index for index, column in enumerate(columns) if not column]
    first: Record | None = None
    numbered = False
    for record in records:
        place, cells = record
        first = first or record
        if len(cells) < named or any(cells[len(columns) :]):
            raise _ragged(name, record, len(columns))
        # Blank cells at the end are harmless if every row has them. In one row alone, its cells have shifted.
        if len(cells) != len(first[1]) and max(len(cells), len(first[1])) > len(columns):
            raise _ragged(name, max(first, record, key=lambda each: len(each[1])), len(columns))
        for index in unnamed:
            if index > 0 and index < len(cells) and cells[index]:
                raise InputError(f"{name}, {place}: column {index + 1} has a value but no heading; name or remove it.")
        # pandas and R write row numbers first, under no heading.
        numbered = numbered or bool(cells[0] and not columns[0])
        yield Row(name, place, {column: cell for column, cell in zip(columns, cells, strict=False) if column})
    if numbered:
        notes.append("Skipped the first column, which has no heading.")


def _ragged(name: str, record: Record, width: int) -> InputError:
    place, cells = record
    mend = (
        "put quotation marks round any cell that holds the separator"
        if len(cells) > width
        else "add the missing cells, and put quotation marks round any that holds a line break"
    )
    return InputError(f"{name}, {place}: it has {count_of(len(cells), 'cell')} but the header has {width}; {mend}.")
