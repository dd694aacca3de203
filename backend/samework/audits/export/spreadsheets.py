"""CSV and Excel exports, in which no text can run as a formula."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import IO, Any

from samework.audits.tables import Table, Value, formatted_rows
from samework.domain.text import count_of

SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767
_ROUNDED = re.compile(r"([+−<>]?)[\d,]+(?:\.(\d+))?(%?)")
_GOES_ON = " [… goes on in the sheet “Long cells”]"
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def as_csv(table: Table) -> Iterator[str]:
    # `writerow` gives back what `write` does, which here is the line itself.
    writer = csv.writer(SimpleNamespace(write=str))
    return (writer.writerow(map(_escape_formula, row)) for row in chain([table.columns], table.rows))


def _escape_formula(value: Value) -> Value:
    """A spreadsheet runs text that looks like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def write_xlsx(table: Table, file: IO[bytes]) -> None:
    """What a cell or a sheet has no room for goes on in another sheet, and a note says so."""
    from xlsxwriter import Workbook

    # XlsxWriter would leave the rows in its temporary files after a failure.
    with TemporaryDirectory() as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"author": "Samework"})
        main = _Sheets(book, "Table", table.columns)
        main.begin()
        rests = _Sheets(book, "Long cells", ("sheet", "row", "column", "part", "text"))
        long_cells = 0
        for row in formatted_rows(table):
            parts = [_parts(value) for value, _ in row]
            firsts = [f"{each[0]}{_GOES_ON}" if len(each) > 1 else each[0] for each in parts]
            place = main.add(firsts, [shown for _, shown in row])
            for column, each in zip(table.columns, parts, strict=True):
                long_cells += len(each) > 1
                for number, part in enumerate(each[1:], start=2):
                    rests.add([*place, column, number, part])
        notes = _Sheets(book, "Notes", ("What did not fit",))
        if main.count > 1:
            notes.add([f"A sheet holds {SHEET_ROWS:,} rows, so the table is spread over {main.count} sheets."])
        if long_cells:
            rest = f"the rest of {count_of(long_cells, 'cell')}"
            notes.add([f"A cell holds {CELL_LENGTH:,} characters, so {rest} is in the sheet “Long cells”."])
        book.close()


def _parts(value: Value) -> Sequence[Value]:
    """XlsxWriter would cut a long text short. Excel counts in UTF-16, where a character may take two places."""
    if not isinstance(value, str) or len(value.encode("utf-16-le")) <= 2 * CELL_LENGTH:
        return [value]
    size = (CELL_LENGTH - len(_GOES_ON)) // (2 if max(value) > "\uffff" else 1)
    return [value[at : at + size] for at in range(0, len(value), size)]


class _Sheets:
    """Rows under one heading, on as many sheets as they need."""

    def __init__(self, book: Any, title: str, headings: Sequence[str]) -> None:
        self._book, self._title, self._headings = book, title, headings
        self._style = cache(lambda **properties: book.add_format(properties))
        self._rows, self.count = SHEET_ROWS, 0

    def begin(self) -> None:
        self._rows, self.count = 1, self.count + 1
        self._sheet = self._book.add_worksheet(f"{self._title} {self.count}" if self.count > 1 else self._title)
        self._sheet.freeze_panes(1, 0)
        for at, heading in enumerate(self._headings):
            self._sheet.set_column(at, at, min(40, max(14, len(heading) + 3)))
            self._text(0, at, heading, bold=True)

    def add(self, values: Sequence[Value], formatted: Sequence[str | None] = ()) -> tuple[str, int]:
        """Gives the sheet and the row where they went."""
        if self._rows == SHEET_ROWS:
            self.begin()
        for at, value in enumerate(values):
            if isinstance(value, str) and value:
                self._text(self._rows, at, value)
            elif isinstance(value, int | float) and math.isfinite(value):
                self._sheet.write(self._rows, at, value, self._rounding(formatted[at] if formatted else None))
        self._rows += 1
        return self._sheet.name, self._rows

    def _text(self, row: int, column: int, text: str, *, bold: bool = False) -> None:
        """`write` would make formulas and links. With the prefix it is still text after someone has edited the cell."""
        self._sheet.write_string(row, column, text, self._style(bold=bold, quote_prefix=bool(FORMULA.match(text))))

    def _rounding(self, shown: str | None) -> Any:
        if not (rounded := _ROUNDED.fullmatch(shown or "")):
            return None
        digits = f"#,##0{'.' + '0' * len(rounded[2]) if rounded[2] else ''}{rounded[3]}"
        return self._style(num_format=f'"{shown}"' if rounded[1] in ("<", ">") else digits)
