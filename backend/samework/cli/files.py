"""The command that writes a table out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samework.cli.audits import AuditId
from samework.domain.errors import InputError

if TYPE_CHECKING:
    from samework.audits.export import Format
    from samework.audits.tables import Table


def export(
    id: AuditId,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="findings, responses, agreement, shifts and so on.")],
    format: Annotated[
        str | None, typer.Option(help="csv, xlsx, json, jsonl, parquet or latex. By default FILE's ending, or csv.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default stdout.")] = None,
    analysis: Annotated[int | None, typer.Option(metavar="N", help="Of this exploratory analysis.")] = None,
) -> None:
    """Write one table of an audit."""
    from samework.audits import tables
    from samework.store.database import open_database
    from samework.store.stored_report import StoredReport

    writer = format_for(format, output)
    with open_database() as db, db.read() as tx:
        write_table(tables.table(StoredReport(tx, id, analysis=analysis), table), writer, output)


def format_for(format: str | None, output: Path | None) -> "Format":
    from samework.audits.export import format_named

    writer = format_named(format or (output and output.suffix[1:].lower()) or "csv")
    if writer.binary and output is None and sys.stdout.isatty():
        fix = f"send it to a file, as in > table.{writer.ending}"
        raise InputError(f"{writer.label} is not text, so a terminal can't show it; {fix}.", field="--format")
    return writer


def write_table(table: "Table", writer: "Format", output: Path | None) -> None:
    pieces = writer.pieces(table)
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
        return
    try:
        with output.open("wb") as file:
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{output} can't be written ({error.strerror}); choose another place.") from None
