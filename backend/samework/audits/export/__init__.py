"""Export formats: a table as a file, streamed in chunks."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from types import NoneType
from typing import IO, Any

from samework.audits.export.latex import as_latex
from samework.audits.export.spreadsheets import as_csv, write_xlsx
from samework.audits.tables import Table, Value
from samework.domain.errors import InputError, suggest

_PIECE = 64 * 1024
_PARQUET_ROW_GROUP = 10_000


@dataclass(frozen=True)
class Format:
    label: str
    ending: str
    media_type: str
    write: Callable[[Table], Iterator[str] | Iterator[bytes]]
    binary: bool = False

    def pieces(self, table: Table) -> Iterator[bytes]:
        """The file's bytes, in pieces large enough to be worth sending."""
        piece = bytearray()
        for part in self.write(table):
            piece += part.encode() if isinstance(part, str) else part
            if len(piece) >= _PIECE:
                yield bytes(piece)
                piece.clear()
        yield bytes(piece)


def _write_parquet(table: Table, file: IO[bytes]) -> None:
    """Its columns have the types that the table declares, whatever its rows hold."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    rows, types = iter(table.rows), table.types
    if not types:
        held = list(rows)
        rows, types = iter(held), tuple(_type_of([row[at] for row in held]) for at in range(len(table.columns)))
    arrow = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    arrow[datetime] = pa.timestamp("ms", tz="UTC")
    schema = pa.schema([(name, arrow[kind]) for name, kind in zip(table.columns, types, strict=True)])
    with ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _PARQUET_ROW_GROUP)):
            columns = [_cast(values, kind) for values, kind in zip(zip(*group, strict=True), types, strict=True)]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _type_of(values: Sequence[Value]) -> type:
    """For the small tables that declare none."""
    found = {type(value) for value in values if value is not None}
    return next((kind for kind in (bool, int) if found == {kind}), float if found <= {int, float} else str)


def _cast(values: Sequence[Value], kind: type) -> Sequence[Any]:
    if set(map(type, values)) <= {kind, NoneType}:
        return values
    cast: Any = {datetime: datetime.fromisoformat, str: str, float: float}.get(kind)
    return [cast(value) if cast and value is not None else value for value in values]


def _as_json_lines(table: Table) -> Iterator[str]:
    return (json.dumps(dict(zip(table.columns, row, strict=True)), allow_nan=False) + "\n" for row in table.rows)


def _as_json(table: Table) -> Iterator[str]:
    yield "["
    for position, line in enumerate(_as_json_lines(table)):
        yield f"{',' if position else ''}\n{line.rstrip()}"
    yield "\n]\n"


def _spooled(write: Callable[[Table, IO[bytes]], None], table: Table) -> Iterator[bytes]:
    """A format that ends with an index is written to disk first, so that memory does not grow with the table."""
    with TemporaryFile() as file:
        write(table, file)
        file.seek(0)
        while piece := file.read(_PIECE):
            yield piece


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PARQUET = "application/vnd.apache.parquet"
FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", as_csv),
    "json": Format("JSON", "json", "application/json", _as_json),
    "jsonl": Format("JSON Lines", "jsonl", "application/x-ndjson", _as_json_lines),
    "xlsx": Format("Excel", "xlsx", _XLSX, partial(_spooled, write_xlsx), binary=True),
    "parquet": Format("Parquet", "parquet", _PARQUET, partial(_spooled, _write_parquet), binary=True),
    "latex": Format("LaTeX", "tex", "application/x-tex", as_latex),
}


def format_named(name: str) -> Format:
    """By its name or by its files' ending."""
    for key, format in FORMATS.items():
        if name in (key, format.ending):
            return format
    raise InputError(f"“{name}” is not a format; {suggest(name, FORMATS)}", field="format")
