"""Parquet, a few rows at a time."""

import re
from collections.abc import Iterator, Mapping
from typing import IO, Any

from samework.datasets import limits
from samework.datasets.table import FileFormat, ReadOptions, Row, Table, check_distinct, column_name, typed_row
from samework.domain.errors import InputError

_ROW_NUMBERS = re.compile(r"__index_level_\d+__")
_BATCH = 256


def read_parquet(file: IO[bytes], options: ReadOptions) -> Table:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    name = options.name
    try:
        parquet = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        metadata, written = parquet.metadata, parquet.schema_arrow.names
    except (pyarrow.ArrowException, OSError, ValueError):
        raise _damaged(name) from None
    limits.check_count(f"{name} has", metadata.num_rows, limits.ROWS, "rows")
    limits.check_count(f"{name} has", len(written), limits.COLUMNS, "columns", "remove some")
    sizes = [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]
    limits.check_size(f"{name} unpacks to", sum(sizes), limits.UNPACKED_BYTES)

    columns = [("" if _ROW_NUMBERS.fullmatch(heading) else column_name(heading, options.known)) for heading in written]
    check_distinct(name, columns)
    headings = {column: heading for column, heading in zip(columns, written, strict=True) if column}
    # A value is stored once however many rows have it, so each row may be as large as its whole group.
    batch = max(1, min(_BATCH, limits.UNPACKED_BYTES // max([1, *sizes])))
    return Table(name, tuple(headings), _rows(parquet, name, headings, batch), [], headings, FileFormat("Parquet"))


def _rows(parquet: Any, name: str, headings: Mapping[str, str], batch_size: int) -> Iterator[Row]:
    import pyarrow

    number = unpacked = 0
    try:
        for batch in parquet.iter_batches(batch_size, use_threads=False):
            unpacked += batch.nbytes
            limits.check_size(f"{name} unpacks to", unpacked, limits.UNPACKED_BYTES)
            for values in zip(*(_values(batch.column(heading)) for heading in headings.values()), strict=True):
                number += 1
                if row := typed_row(name, f"row {number}", dict(zip(headings, values, strict=True))):
                    yield row
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise _damaged(name) from None


def _values(column: Any) -> list[object]:
    import pyarrow

    # By way of its shortest spelling, so that a single-precision 3.1 does not become 3.0999999.
    if pyarrow.types.is_float32(column.type):
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    return list(column.to_pylist())


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is a Parquet file that is damaged or cut short; save or download it again.")
