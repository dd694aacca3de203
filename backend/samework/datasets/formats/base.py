"""What the readers of all formats share: their options, and typed values as the cells that a CSV file would have."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from samework.datasets.table import Row, quoted, tidy
from samework.domain.errors import InputError, suggest


@dataclass(frozen=True)
class ReadOptions:
    """Messages call the file `name`. `known` columns help to find the header. A `preview` wants the first rows only."""

    name: str
    known: Collection[str]
    sheet: str | None = None
    preview: bool = False
    encoding: str | None = None

    def chosen_sheet(self, sheets: Sequence[str]) -> str | None:
        if not self.sheet or self.sheet in sheets:
            return self.sheet or None
        for sheet in sheets:
            if sheet.strip().casefold() == self.sheet.strip().casefold():
                return sheet
        fix = suggest(self.sheet, sheets) if sheets else "it is a single table, so choose none."
        raise InputError(f"{self.name} has no sheet {quoted(self.sheet)}; {fix}")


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
            return ";".join(cell_text(part) or "" for part in value)
        case list() | tuple() | dict():
            return None
    return str(value)
