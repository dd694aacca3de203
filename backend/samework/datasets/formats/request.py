"""What the reader of each format is told."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from samework.datasets.table import quoted
from samework.domain.errors import InputError, suggest


@dataclass(frozen=True)
class Request:
    """Messages call the file `name`. `known` columns help to find the header. A `glance` wants the first rows only."""

    name: str
    known: Collection[str]
    sheet: str | None = None
    glance: bool = False
    encoding: str | None = None

    def chosen_sheet(self, sheets: Sequence[str]) -> str | None:
        if not self.sheet or self.sheet in sheets:
            return self.sheet or None
        for sheet in sheets:
            if sheet.strip().casefold() == self.sheet.strip().casefold():
                return sheet
        fix = suggest(self.sheet, sheets) if sheets else "it is a single table, so choose none."
        raise InputError(f"{self.name} has no sheet {quoted(self.sheet)}; {fix}")
