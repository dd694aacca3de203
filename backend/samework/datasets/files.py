"""Opening a file as a table. Its format is detected from the content, because an upload has no ending to go by."""

import gzip
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from samework.datasets import limits
from samework.datasets.choices import NO_CHOICES, Choices
from samework.datasets.formats.archives import Member, folder_members, open_zip, zip_members
from samework.datasets.formats.base import Request
from samework.datasets.formats.decoding import SAVE, decoded, encoding_called, is_unicode, label_of, undecodable
from samework.datasets.formats.delimited import read_delimited
from samework.datasets.formats.essay_files import body_of, document_text, is_essay, read_essay_files
from samework.datasets.formats.json_files import looks_like_json, read_json
from samework.datasets.formats.parquet import read_parquet
from samework.datasets.formats.workbook import read_workbook
from samework.datasets.mapping import filtered, mapped
from samework.datasets.table import Row, Source, Table, column_name, quoted, tidy
from samework.domain.errors import InputError
from samework.domain.text import listed


@contextmanager
def open_table(
    path: Path, *, name: str, known: Collection[str], choices: Choices = NO_CHOICES, glance: bool = False
) -> Iterator[Table]:
    """A table with at least one row, and with the encoding, sheet, rows and columns of `choices`.

    Messages call the file `name`. `known` columns help to find the header. A `glance` is quick on a huge file, but
    is good only for the first rows.
    """
    known = [*known, *(column_name(heading, known) for heading in choices.columns.values() if heading)]
    request = Request(name, known, choices.sheet, glance, choices.encoding and encoding_called(choices.encoding))
    try:
        with ExitStack() as stack:
            if path.is_dir():
                table = read_essay_files(folder_members(path, name), request, Source("Essay files in a folder"))
            else:
                limits.check_size(f"{name} is", path.stat().st_size, limits.FILE_BYTES)
                table = read_table(stack.enter_context(path.open("rb")), request, stack)
            request.chosen_sheet(table.source.sheets)
            table = replace(table, rows=_within_limits(table.rows))
            if not glance:
                table = replace(table, rows=_at_least_one(table))
            yield mapped(filtered(table, choices.only), choices.columns, choices.ignore)
    except FileNotFoundError:
        raise InputError(f"{name} does not exist; check its name and folder.") from None
    except OSError as error:
        why = error.strerror or error
        raise InputError(f"{name} cannot be read ({why}); name a file that you can open.") from None
    except UnicodeError:
        raise undecodable(name) from None


def _at_least_one(table: Table) -> Iterator[Row]:
    first = next(table.rows, None)
    if first is None:
        raise InputError(f"{table.name} has a header but no rows; add at least one.")
    return chain([first], table.rows)


def _within_limits(rows: Iterator[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        if number > limits.ROWS:
            limits.check_count(f"{row.file} has", number, limits.ROWS, "rows")
        if max(map(len, row.cells.values()), default=0) > limits.CELL_CHARACTERS:
            for column, cell in row.cells.items():
                subject = f"{row.file}, {row.place}, column {quoted(column)}: the cell has"
                limits.check_count(subject, len(cell), limits.CELL_CHARACTERS, "characters", "shorten it")
        yield row


_ZIP, _GZIP, _PARQUET = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b", b"PAR1\x15"
_TABLES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".parquet", ".xls", ".ods"}
_OTHER_SPREADSHEETS = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers or Pages file",
}
_CHUNK = 1 << 20
_GLANCED_BYTES = 16 * _CHUNK


def read_table(file: IO[bytes], request: Request, stack: ExitStack, *, packed: bool = False) -> Table:
    """Whatever must stay open while the rows are read is put on `stack`."""
    head = file.read(8)
    file.seek(0)
    if head.startswith(_ZIP):
        return _read_zip(file, request, stack, packed)
    if head.startswith(_GZIP):
        return _read_gzip(file, request, stack, packed)
    if head.startswith(_PARQUET):
        return read_parquet(file, request)

    text, encoding = decoded(file, request.name, request.encoding, glance=request.glance)
    stack.enter_context(text)
    table = (read_json if looks_like_json(text, request.name) else read_delimited)(text, request)
    if not is_unicode(encoding):
        table.notes.append(f"The file is not UTF-8 and was read as {encoding}; check its accents and quotes.")
    return replace(table, source=replace(table.source, encoding=label_of(encoding)))


def _read_zip(file: IO[bytes], request: Request, stack: ExitStack, packed: bool) -> Table:
    name = request.name
    archive = stack.enter_context(open_zip(file, name))
    parts = set(archive.namelist())
    if "xl/workbook.xml" in parts:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(f"{name} unpacks to", size, limits.WORKBOOK_BYTES, "save the sheet as CSV (UTF-8)")
        return read_workbook(file, request)
    if body_of(archive):
        row = Row(name, "the document", {"id": PurePosixPath(name).stem, "text": tidy(document_text(archive, name))})
        return Table(name, ("id", "text"), iter([row]), [], source=Source("Word document"))
    for part, what in _OTHER_SPREADSHEETS.items():
        if part in parts:
            raise InputError(f"{name} is {what}, which Samework does not read; {SAVE}.")
    _refuse_if(packed, name)

    members = zip_members(archive)
    tables = [member for member in members if member.ending in _TABLES]
    essays = [member for member in members if is_essay(member)]
    # A document or two beside a larger table are there to describe it.
    described = len(essays) <= 2 and sum(essay.size for essay in essays) <= sum(table.size for table in tables)
    if tables and (request.sheet or described):
        table = _read_member(tables, request, stack)
        if essays:
            table.notes.append(f"Read a table, and left out {listed([quoted(e.path) for e in essays], most=3)}.")
        return table
    source = Source("Essay files in a zip archive", sheets=tuple(table.path for table in tables))
    return read_essay_files(members, request, source)


def _read_member(tables: Sequence[Member], request: Request, stack: ExitStack) -> Table:
    """The tables of an archive are chosen between as the sheets of a workbook are. The largest is the likeliest."""
    paths = [table.path for table in tables]
    inner_sheet = len(tables) == 1 and request.sheet not in paths
    chosen = None if inner_sheet else request.chosen_sheet(paths)
    member = tables[paths.index(chosen)] if chosen else max(tables, key=lambda table: table.size)
    with member.open() as file:
        unpacked = _unpack(file, request, stack)
    table = read_table(unpacked, request if inner_sheet else replace(request, sheet=None), stack, packed=True)
    source = replace(table.source, format=f"{table.source.format} in a zip archive")
    if not inner_sheet:
        source = replace(source, sheets=tuple(paths), sheet=member.path)
    if not chosen and (others := [quoted(path) for path in paths if path != member.path]):
        table.notes.append(f"Read {quoted(member.path)}, the largest table, and left out {listed(others, most=5)}.")
    return replace(table, source=source)


def _read_gzip(file: IO[bytes], request: Request, stack: ExitStack, packed: bool) -> Table:
    _refuse_if(packed, request.name)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as inside:
            unpacked = _unpack(inside, request, stack)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{request.name} is damaged or cut short; save or download it again.") from None
    table = read_table(unpacked, request, stack, packed=True)
    return replace(table, source=replace(table.source, format=f"{table.source.format}, packed with gzip"))


def _unpack(packed: IO[bytes] | gzip.GzipFile, request: Request, stack: ExitStack) -> IO[bytes]:
    """Onto the disk, because text is read more than once and the other formats are read from their end."""
    file = stack.enter_context(TemporaryFile())  # noqa: SIM115
    chunk = packed.read(_CHUNK)
    start_will_do = request.glance and not chunk.startswith((*_ZIP, _PARQUET))
    while chunk and not (start_will_do and file.tell() >= _GLANCED_BYTES):
        limits.check_size(f"{request.name} unpacks to", file.tell() + len(chunk), limits.UNPACKED_BYTES)
        file.write(chunk)
        chunk = packed.read(_CHUNK)
    file.seek(0)
    return file


def _refuse_if(packed: bool, name: str) -> None:
    if packed:
        raise InputError(f"{name} is an archive inside an archive; unpack it first.")
