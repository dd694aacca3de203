"""Rewrites: further columns of an item file that hold the same work in other words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from statistics import median

from samework.datasets.choices import Choices, find_column, mapped
from samework.datasets.table import Row, Table, quoted
from samework.domain.errors import InputError, in_field
from samework.domain.material import ItemSet
from samework.domain.text import listed

_MOST_RATIO = 2


def read_with_rewrites(
    table: Table, fields: Mapping[str, str], choices: Choices, read: Callable[[Table], ItemSet]
) -> ItemSet:
    """`fields` has the file's column for each of ours, and `read` is the corpus's own reader."""
    text = fields["text"]
    with in_field("variants"):
        columns = {heading: find_column(table, heading) for heading in choices.rewrites}
    if columns and text not in table.columns:  # Its columns are called after the variants, and the first is the work.
        first = columns[choices.rewrites[0]]
        table, columns = mapped(table, {text: first}), {h: text if c == first else c for h, c in columns.items()}
    rows = list(table.rows)
    if choices.find_rewrites:
        unused = (column for column in table.columns if column not in (*fields.values(), *choices.attributes))
        columns |= {column: column for column in rewrite_columns(rows, unused, text)}
        if not columns:
            raise InputError(f"{table.name} has no other column as long as the work; add one for each rewrite.")
        table.notes.append(f"Kept as rewrites: {listed([*map(quoted, columns)])}.")
    rest = tuple(column for column in table.columns if column in fields.values() or column not in columns.values())
    found = read(replace(table, columns=rest, rows=iter(rows)))
    # A corpus may join columns into the text, or make the ids unique, but none does both to one item.
    by_id, by_text = {row[fields["id"]]: row for row in rows}, {row[text]: row for row in reversed(rows)}
    items = []
    for item in found.items:
        row = by_id.get(item.id)
        if row is None or row[text] != item.text:
            row = by_text.get(item.text, row)
        items.append(replace(item, rewrites={name: row[column] if row else "" for name, column in columns.items()}))
    return replace(found, items=tuple(items))


def rewrite_columns(rows: list[Row], unused: Iterable[str], text: str) -> list[str]:
    return [column for column in unused if _is_as_long(rows, column, text)]


def _is_as_long(rows: list[Row], column: str, text: str) -> bool:
    """A cell that many rows share, such as their assignment, is no rewrite."""
    both = [(cell, row.cells[text]) for row in rows if (cell := row.cells.get(column)) and row.cells.get(text)]
    if not both or 2 * len({cell for cell, _ in both}) < len({work for _, work in both}):
        return False
    return 1 / _MOST_RATIO <= median(len(cell) / len(work) for cell, work in both) <= _MOST_RATIO
