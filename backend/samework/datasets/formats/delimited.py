"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from threading import Lock
from typing import TextIO

from samework.datasets import limits
from samework.datasets.formats.decoding import lines_of
from samework.datasets.formats.grid import (
    HEADER_WITHIN,
    HeaderSearch,
    Record,
    first_full_row,
    table_of,
    with_one_header,
)
from samework.datasets.formats.headings import joined_headings
from samework.datasets.table import FileFormat, ReadOptions, Table, column_name, tidy
from samework.domain.errors import InputError
from samework.domain.text import count_of

_FORMATS = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "CSV with bars"}
_SEPARATORS = "".join(_FORMATS)
_LONGEST_FIELD = 2 * limits.ROW_CHARACTERS
_QUOTED_CELL = re.compile(f'(^|[{_SEPARATORS}]) *"')
_QUOTED_TEXT = re.compile(f'(?<![^{_SEPARATORS}\n ])"(?:[^"]+|"")*+"?')
_SNIFFED = 20_000
_SNIFFING = Lock()
"""CleverCSV changes a global limit while it works."""


def read_delimited(file: TextIO, options: ReadOptions) -> Table:
    """The header is the line with the most known column names, which also settles the separator.

    Where no name is known, the separator is sniffed. CleverCSV alone was wrong on 22 of 300 tables of essays.
    """
    csv.field_size_limit(_LONGEST_FIELD)
    head = list(islice(lines_of(file, options.name), HEADER_WITHIN))
    start, separator = _known_header(head, options.known) or _unknown_header(head)
    if start and joined_headings(
        *(next(csv.reader([line], delimiter=separator)) for line in head[start - 1 : start + 1])
    ):
        start -= 1
    notes = []
    if above := sum(bool(line.strip(_SEPARATORS + ' "\n')) for line in head[:start]):
        notes.append(f"Skipped {count_of(above, 'line')} above the header.")
    if not options.preview:
        _refuse_too_many_rows(file, options.name, head, start, separator)
    file.seek(0)
    records = _records(islice(lines_of(file, options.name), start, None), options.name, separator, start)
    records = with_one_header(records, notes)
    return replace(table_of(records, options, notes), source=FileFormat(_FORMATS[separator]))


def is_table(start: str, known: Collection[str]) -> bool:
    """For a .txt file, which may be an essay: whether a line of short headings has known ones, or rows as wide."""
    lines = start.splitlines(keepends=True)[:HEADER_WITHIN]
    for separator in _SEPARATORS:
        rows = [cells for cells in csv.reader(lines, delimiter=separator) if any(map(str.strip, cells))]
        for at, cells in enumerate(rows[:10]):
            names = {column_name(cell, known) for cell in cells}
            if len(names.intersection(known)) >= (2 if at else min(len(cells), 2)):
                return True
            alike = sum(len(other) == len(cells) for other in rows[at + 1 :])
            are_headings = len(names - {""}) > 1 and all(
                len(cell) < 40 and cell[-1:] not in tuple(".!?") for cell in cells
            )
            if are_headings and alike >= max(1 if separator in "\t|" else 2, 0.8 * (len(rows) - at - 2)):
                return True
    return False


def _known_header(head: Sequence[str], known: Collection[str]) -> tuple[int, str] | None:
    best, best_rank = (0, _SEPARATORS[0]), (0, 0, 0, 0)
    searches = {separator: HeaderSearch(known) for separator in _SEPARATORS}
    for index, line in enumerate(head):
        for separator, search in searches.items():
            rank = search.rank(index, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if rank > best_rank:
                best, best_rank = (index, separator), rank
        # From here on the lines are inside a quoted essay, where "call, text, or write" is no header.
        if line.count('"') % 2 and _QUOTED_CELL.search(line) and best_rank[1] > 1:
            break
    return best if best_rank[0] else None


def _unknown_header(head: Sequence[str]) -> tuple[int, str]:
    from clevercsv import Detector

    # CleverCSV takes the commas of an essay for separators when the sample ends inside it, so quoted text is left out.
    sample = _QUOTED_TEXT.sub("x", "".join(head))[:_SNIFFED]
    with _SNIFFING:
        dialect = Detector().detect(sample, delimiters=_SEPARATORS)
    separator = (dialect and dialect.delimiter) or _SEPARATORS[0]
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    ends = [(reader.line_num, cells if len(cells) > 1 else []) for cells in reader]
    starts = [0, *(end for end, _ in ends)]
    return starts[first_full_row([cells for _, cells in ends])], separator


def _refuse_too_many_rows(file: TextIO, name: str, head: Sequence[str], start: int, separator: str) -> None:
    """Counting is far quicker than reading, and is done only if the first rows are short enough to call for it."""
    rows_in_head = sum(1 for _ in csv.reader(head, delimiter=separator))
    if file.seek(0, 2) * rows_in_head > sum(map(len, head)) * limits.ROWS / 4:
        file.seek(0)
        rows = csv.reader(islice(lines_of(file, name), start, None), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            limits.check_count(f"{name} has", sum(1 for _ in islice(rows, 1, limits.ROWS + 2)), limits.ROWS, "rows")


def _is_whole_row(line: str, width: int) -> bool:
    """A line that starts with a tab is an indented paragraph."""
    return width > 1 and line.count("\t") == width - 1 and not line.startswith("\t")


def _records(lines: Iterator[str], name: str, separator: str, skipped: int) -> Iterator[Record]:
    """The rows that are not blank, numbered as a spreadsheet shows them."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        length = 0
        for line in lines:
            length = len(line) + (length if taken else 0)
            if length > limits.ROW_CHARACTERS:
                fix = "look there for a quotation mark that is never closed"
                limits.check_count(f"{name}, {place} has", length, limits.ROW_CHARACTERS, "characters", fix)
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
        if separator == "\t" and len(taken) > 1 and all(_is_whole_row(line, len(cells)) for line in taken):
            raise InputError(
                f"{name}, {place}: a quotation mark joins {len(taken)} lines that each look like a row; put quotation "
                'marks round that cell, and double any inside it ("").'
            )
        cells = [tidy(cell) for cell in cells]
        # A table that was copied from a chat ends in the fence of its code block.
        if any(cells) and cells != ["```"]:
            yield Record(place, cells)
        else:
            limits.check_count(f"{name} has", number, limits.ROWS, "rows", "remove the blank ones")
