"""Excel workbooks: which sheet holds the table, and its cells as the spreadsheet shows them."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import IO, Any

from samework.datasets import limits
from samework.datasets.formats.grid import (
    HEADER_WITHIN,
    HeaderSearch,
    Record,
    first_full_row,
    table_of,
    with_one_header,
)
from samework.datasets.formats.headings import joined_headings
from samework.datasets.table import FileFormat, ReadOptions, Table, cell_text, quoted
from samework.domain.errors import InputError
from samework.domain.text import count_of, listed

_PADDED = re.compile(r'(?:"([^"]*)"|\\(.))?(0{2,})')
"""The number formats that show 7 as 007, or as S007."""
_PERCENT = re.compile(r"[#0.,]+(?:\\? |\xa0)?%(?:[_;].*)?")
_FRACTION = re.compile(r"(?:#\\? )?\?+/([1-9][0-9]+)")
"""The format that shows 0.7 as 14/20. Halves and quarters, as in 3 1/2, are no marks out of 2."""
_OUT_OF = re.compile(r"(?:[#0.]+|General)/([1-9][0-9]*)")
"""The one that shows 14 as 14/20."""
_NO_VALUE = "its formula has never been worked out; open the workbook in a spreadsheet, and save it again."
_PREVIEWED_WHOLE = 2_000_000


@dataclass(frozen=True)
class _SeemingBlanks:
    """The cells that only seem blank, by the row's number. openpyxl does not tell them apart when it streams.

    `merged_down` has the column and last row of each cell that spans several rows, whose value they all share.
    `uncalculated` has the columns of formulas with no value, as a script leaves them. Columns count from 0.
    """

    merged_down: dict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    uncalculated: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class _Header:
    """Where a sheet's header seems to be, how many known columns it has, and how much text is near it."""

    row: int
    matches: int
    size: int


def read_workbook(file: IO[bytes], options: ReadOptions) -> Table:
    from openpyxl import load_workbook

    name, large = options.name, file.seek(0, 2) > _PREVIEWED_WHOLE
    with _reading(name):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        chosen = options.chosen_sheet(list(sheets))
        shown = [chosen] if chosen else [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        headers = {title: _header(sheets[title], options, _SeemingBlanks()) for title in shown}
        # Of sheets that fit equally well the first is read, and where none fits, the fullest.
        title = max(headers, key=lambda each: (bool((h := headers[each]).size), h.matches, 0 if h.matches else h.size))
        blanks = _SeemingBlanks() if options.preview and large else _seeming_blanks(sheets[title])
        start = _header(sheets[title], options, blanks).row

    notes = []
    if others := [quoted(other) for other, header in headers.items() if other != title and header.size]:
        notes.append(f"Read the sheet {quoted(title)}, and left out {listed(others, most=5)}.")
    table = table_of(_from_header(_records(sheets[title], name, blanks), start, notes), options, notes, aligned=True)
    return replace(table, source=FileFormat("Excel workbook", sheets=tuple(sheets), sheet=title))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # They are about styles and extensions, which are not read.
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (InputError, MemoryError):
        raise
    # openpyxl has no error of its own: a damaged part fails in whatever way its parser happens to.
    except Exception:
        raise InputError(
            f"{name} is a workbook that is damaged; open it in a spreadsheet, and save it again."
        ) from None


def _header(sheet: Any, options: ReadOptions, blanks: _SeemingBlanks) -> _Header:
    head = dict(islice(_filled_rows(sheet, options.name, blanks), HEADER_WITHIN))
    rows = [record.cells for record in head.values()]
    if not rows:
        return _Header(0, 0, 0)
    search = HeaderSearch(options.known)
    matches, _, above, _ = max(search.rank(index, cells) for index, cells in enumerate(rows))
    margin = min(next((index for index, cell in enumerate(cells) if cell), 0) for cells in rows)
    index = -above if matches else first_full_row([cells[margin:] for cells in rows])
    index -= bool(index and joined_headings(rows[index - 1], rows[index]))
    return _Header(list(head)[index], matches, sum(len(cell) for cells in rows[index + 1 :] for cell in cells))


def _records(sheet: Any, name: str, blanks: _SeemingBlanks) -> Iterator[tuple[int, Record]]:
    rows = _filled_rows(sheet, name, blanks)
    while True:
        with _reading(name):
            batch = list(islice(rows, HEADER_WITHIN))
        if not batch:
            return
        yield from batch


def _filled_rows(sheet: Any, name: str, blanks: _SeemingBlanks) -> Iterator[tuple[int, Record]]:
    # Some programs state the wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    merged: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        limits.check_count(f"{name} has", number, limits.ROWS, "rows")
        texts = {index: text for index, cell in enumerate(row) if cell.value is not None and (text := _shown(cell))}
        merged = {index: span for index, span in merged.items() if span[0] >= number}
        for index, last in blanks.merged_down.get(number, ()):
            merged[index] = last, texts.get(index, "")
        texts |= {index: text for index, (_, text) in merged.items() if text}
        faults = dict.fromkeys(blanks.uncalculated.get(number, ()), _NO_VALUE)
        if texts:
            cells = [texts.get(index, "") for index in range(max(texts) + 1)]
            yield number, Record(f"row {number}", cells, faults)


def _from_header(rows: Iterator[tuple[int, Record]], start: int, notes: list[str]) -> Iterator[Record]:
    above, first = next(((k, record) for k, (number, record) in enumerate(rows) if number >= start), (0, None))
    if above:
        notes.append(f"Skipped {count_of(above, 'row')} above the header.")
    return with_one_header(chain([first] if first else [], (row for _, row in rows)), notes)


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        value = unescape(value).replace("\r\n", "\n").replace("\r", "\n")
    elif type(value) in (int, float):
        if (padded := _PADDED.fullmatch(cell.number_format)) and value >= 0 and value == int(value):
            return (padded[1] or padded[2] or "") + str(int(value)).zfill(len(padded[3]))
        if _PERCENT.fullmatch(cell.number_format):
            return f"{cell_text(value * 100)}%"
        if (fraction := _FRACTION.fullmatch(cell.number_format)) and value <= 1:
            return f"{cell_text(value * int(fraction[1]))}/{fraction[1]}"
        if out_of := _OUT_OF.fullmatch(re.sub(r'["\\ ]', "", cell.number_format)):
            return f"{cell_text(value)}/{out_of[1]}"
    return cell_text(value) or ""


def _seeming_blanks(sheet: Any) -> _SeemingBlanks:
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
    from openpyxl.xml.constants import SHEET_MAIN_NS

    row, cell, formula, value, merge = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "c", "f", "v", "mergeCell"))
    blanks = _SeemingBlanks()
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == row:
                element.clear()
            elif element.tag == cell and element.find(formula) is not None:
                if not element.findtext(value) and element.get("t") != "str" and element.get("r"):
                    number, column = coordinate_to_tuple(element.get("r"))
                    blanks.uncalculated[number].append(column - 1)
            elif element.tag == merge:
                left, top, _, bottom = range_boundaries(element.get("ref"))
                if left and top and bottom and bottom > top:
                    blanks.merged_down[top].append((left - 1, bottom))
    return blanks
