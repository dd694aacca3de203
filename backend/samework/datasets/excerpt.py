"""A reading of only the start of a large file, which is quick enough to follow every correction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from samework.datasets.choices import Choices
from samework.datasets.files import open_table
from samework.datasets.kinds import AnySet, kind_called
from samework.datasets.readers import known_columns, material_in
from samework.datasets.table import Row, Table
from samework.domain.errors import InputError

CHARACTERS = 4_000_000
CELLS = 250_000
_GLANCED_FROM = 4_000_000
"""A glance may guess another encoding than the full reading does, so a file of fewer bytes gets none."""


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
        glance = self.path.stat().st_size > _GLANCED_FROM
        with open_table(self.path, name=self.name, known=known, choices=choices.for_opening(), glance=glance) as whole:
            start = replace(whole, rows=self._start(whole, ends_early=glance and "JSON" in whole.source.format))
            return material_in(start, wanted, choices)

    def _start(self, table: Table, *, ends_early: bool) -> Iterator[Row]:
        """A glance at JSON stops after some records, with no sign that there are more."""
        rows = characters = 0
        for row in table.rows:
            if characters >= CHARACTERS or rows * len(table.columns) >= CELLS:
                self.cut_at = rows
                return
            rows += 1
            characters += sum(map(len, row.cells.values()))
            yield row
        if not rows:
            raise InputError(f"{self.name} has a header but no rows; add at least one.")
        if ends_early:
            self.cut_at = rows
