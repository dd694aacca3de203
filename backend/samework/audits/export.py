"""A table as text, a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from samework.audits.tables import Table, Value
from samework.domain.errors import InputError, suggest

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Table], Iterator[str]]


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"“{name}” is not a format; {suggest(name, FORMATS)}", field="format")
    return FORMATS[name]


def _csv(table: Table) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([table.columns], table.rows):
        writer.writerow(map(_inert, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _inert(value: Value) -> Value:
    """A spreadsheet runs text that looks like a formula, unless an apostrophe comes first."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def _objects(table: Table) -> Iterator[str]:
    return (json.dumps(dict(zip(table.columns, row, strict=True)), allow_nan=False) for row in table.rows)


def _json(table: Table) -> Iterator[str]:
    yield "["
    for position, row in enumerate(_objects(table)):
        yield f"{',' if position else ''}\n{row}"
    yield "\n]\n"


def _json_lines(table: Table) -> Iterator[str]:
    return (f"{row}\n" for row in _objects(table))


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", _csv),
    "json": Format("application/json", _json),
    "jsonl": Format("application/x-ndjson", _json_lines),
}
