"""Opening a file as a table. Its format is detected from the content, because an upload has no ending to go by."""

import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from samework.datasets import limits
from samework.datasets.choices import NO_CHOICES, Choices
from samework.datasets.formats.archives import Member, folder_members, open_zip, zip_members
from samework.datasets.formats.decoding import (
    NOT_UTF8,
    SAVE,
    decoded,
    encoding_called,
    is_unicode,
    label_of,
    undecodable,
)
from samework.datasets.formats.delimited import is_table, read_delimited
from samework.datasets.formats.essay_files import body_of, is_essay, paths_of_work, read_essay, read_essay_files
from samework.datasets.formats.json_files import looks_like_json, read_json
from samework.datasets.formats.marks_sheet import MarksSheet, joined, marks_sheet
from samework.datasets.formats.parquet import read_parquet
from samework.datasets.formats.pdf import SIGNATURE
from samework.datasets.formats.workbook import read_workbook
from samework.datasets.table import FileFormat, ReadOptions, Row, Table, quoted
from samework.domain.errors import InputError
from samework.domain.text import listed, storable


@contextmanager
def open_table(
    path: Path,
    *,
    name: str | None,
    known: Collection[str],
    choices: Choices = NO_CHOICES,
    preview: bool = False,
    ours: Collection[str] = (),
) -> Iterator[Table]:
    """A table with at least one row, and with the encoding and the sheet of `choices`.

    Messages call the file `name`, by default its own. `known` columns help to find the header. A `preview` is quick on
    a huge file, but is good only for the first rows. `ours` are as in `ReadOptions`.
    """
    name = storable(name or path.name)
    encoding = choices.encoding and encoding_called(choices.encoding)
    options = ReadOptions(name, known, choices.sheet, preview, encoding, ours)
    with file_errors(name), ExitStack() as stack:
        if path.is_dir():
            table = _read_members(folder_members(path, name), options, stack, "a folder")
        else:
            limits.check_size(f"{name} is", path.stat().st_size, limits.FILE_BYTES)
            table = _read_table(stack.enter_context(path.open("rb")), options, stack)
        options.chosen_sheet(table.source.sheets)
        table = replace(table, rows=_within_limits(table))
        if not preview:
            table = replace(table, rows=table.at_least_one_row())
        yield table


@contextmanager
def file_errors(name: str) -> Iterator[None]:
    """Goes round every access to a user's file, which may go at any moment: another request discards an upload."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist; check its name and folder.") from None
    except OSError as error:
        why = error.strerror or error
        raise InputError(f"{name} cannot be read ({why}); name a file that you can open.") from None
    except UnicodeError:
        raise undecodable(name) from None


def _within_limits(table: Table) -> Iterator[Row]:
    for number, row in enumerate(table.rows, 1):
        if number > limits.ROWS:
            limits.check_count(f"{row.file} has", number, limits.ROWS, "rows")
        if max(map(len, row.cells.values()), default=0) > limits.CELL_CHARACTERS:
            for column, cell in row.cells.items():
                subject = f"{row.file}, {row.place}, column {table.heading(column)}: the cell has"
                limits.check_count(subject, len(cell), limits.CELL_CHARACTERS, "characters", "shorten it")
        yield replace(row, headings=table.headings)


_ZIP, _GZIP, _PARQUET = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b", b"PAR1\x15"
_TABLES = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".parquet", ".xls", ".ods"}
_OTHER_SPREADSHEETS = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers or Pages file",
}
_NESTED = "an archive inside an archive; unpack it first"
_OF_A_SPEC = [re.compile(rf'(?:^|^\{{ *|^ {{1,4}}(?="))"?{key}"? *:', re.MULTILINE) for key in ("models", "tasks")]
_START = 20_000
_MARKS_SHEET_BYTES = 20_000_000
_CHUNK = 1 << 20
_PREVIEW_BYTES = 16 * _CHUNK


def _read_table(file: IO[bytes], options: ReadOptions, stack: ExitStack, *, packed: bool = False) -> Table:
    """Whatever must stay open while the rows are read is put on `stack`."""
    head = file.read(8)
    file.seek(0)
    if head.startswith(_ZIP):
        return _read_zip(file, options, stack, packed)
    if head.startswith(_GZIP):
        if packed:
            raise InputError(f"{options.name} is {_NESTED}.")
        return _read_gzip(file, options, stack)
    if head.startswith(_PARQUET):
        return read_parquet(file, options)
    if head.startswith(SIGNATURE) and options.ours and not packed:
        return _one_essay(file, options, ".pdf", "PDF")

    text, encoding = decoded(file, options.name, options.encoding)
    stack.enter_context(text)
    start = text.read(_START)
    text.seek(0)
    if all(key.search(start) for key in _OF_A_SPEC):
        fix = "check it with `samework estimate`, or name the file of items or profiles that it uses"
        raise InputError(f"{options.name} is the spec of an audit, and not a file of data; {fix}.")
    is_json = looks_like_json(text, options.name)
    if options.ours and options.name.lower().endswith(".txt") and not is_json and not is_table(start, options.ours):
        return _one_essay(file, options, ".txt", "Text file")
    table = (read_json if is_json else read_delimited)(text, options)
    if not is_unicode(encoding):
        table.notes.append(f"The file {NOT_UTF8} and was read as {encoding}; check its accents and quotes.")
    return replace(table, source=replace(table.source, encoding=label_of(encoding)))


def _read_zip(file: IO[bytes], options: ReadOptions, stack: ExitStack, packed: bool) -> Table:
    name = options.name
    archive = stack.enter_context(open_zip(file, name))
    parts = set(archive.namelist())
    if "xl/workbook.xml" in parts:
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(f"{name} unpacks to", size, limits.WORKBOOK_BYTES, "save the sheet as CSV (UTF-8)")
        return read_workbook(file, options)
    if body_of(archive):
        return _one_essay(file, options, ".docx", "Word document")
    for part, what in _OTHER_SPREADSHEETS.items():
        if part in parts:
            raise InputError(f"{name} is {what}, which Samework does not read; {SAVE}.")
    if packed:
        raise InputError(f"{name} is {_NESTED}.")

    return _read_members(zip_members(archive), options, stack, "a zip archive")


def _one_essay(file: IO[bytes], options: ReadOptions, ending: str, format: str) -> Table:
    size, path = file.seek(0, 2), options.name if options.name.lower().endswith(ending) else options.name + ending
    limits.check_size(f"{options.name} is", size, limits.PDF_BYTES, "save it without its pictures")
    file.seek(0)
    return read_essay(Member(path, size, partial(io.BytesIO, file.read())), options, FileFormat(format))


def _read_members(members: Sequence[Member], options: ReadOptions, stack: ExitStack, where: str) -> Table:
    """Essay files, with their marks if a table among them names them; or else a table."""
    tables = [member for member in members if member.ending in _TABLES]
    essays = [member for member in members if is_essay(member)]
    source = FileFormat(f"Essay files in {where}", sheets=tuple(table.path for table in tables))
    unread: list[str] = []
    if options.ours and essays and (sheets := _marks_sheets(tables, paths_of_work(members), options, stack, unread)):
        source.format, source.sheet = f"{source.format}, with a marks sheet", options.sheet and next(iter(sheets))
        return joined(read_essay_files([m for m in members if m.path not in sheets], options, source), sheets)
    # A document or two beside a larger table are there to describe it, and so are a few PDFs.
    documents = [essay for essay in essays if essay.ending != ".pdf"]
    size = sum(table.size for table in tables)
    described = len(documents) <= 2 and sum(document.size for document in documents) <= size
    described &= not options.ours or len(essays) <= 2 or sum(essay.size for essay in essays) <= 10 * size
    if tables and (options.sheet or (described and where != "a folder")):
        table = _read_member(tables, options, stack)
        table.source.format += f" in {where}"
        if essays:
            table.notes.append(f"Read a table, and left out {listed([quoted(e.path) for e in essays], most=3)}.")
        return table
    table = read_essay_files(members, options, source)
    if tables and options.ours:
        table.notes.append(f"No marks are joined to the files. {unread[0] if unread else 'No table names them.'}")
    return table


def _marks_sheets(
    tables: Sequence[Member], paths: Sequence[str], options: ReadOptions, stack: ExitStack, unread: list[str]
) -> dict[str, MarksSheet]:
    """By path: the one that names the most files, and any with its columns that name others, such as a second class."""
    chosen = [table for table in tables if table.path == options.sheet] or tables
    sheets = {}
    for member in [table for table in chosen if table.size <= _MARKS_SHEET_BYTES][:50]:
        own = replace(options, name=f"{options.name}, file {quoted(member.path)}", sheet=None, preview=False)
        try:
            table = _read_member([member], own, stack)
            rows = list(table.rows)
        except InputError as error:
            if error.field == "encoding":
                raise
            unread.append(error.message)
            continue
        if sheet := marks_sheet(table, rows, paths):
            sheets[member.path] = sheet
    kept: dict[str, MarksSheet] = {}
    for path, sheet in sorted(sheets.items(), key=lambda each: -len(each[1].matches)):
        if all(
            sheet.table.columns == each.table.columns and each.matches.keys().isdisjoint(sheet.matches)
            for each in kept.values()
        ):
            kept[path] = sheet
    return kept


def _read_member(tables: Sequence[Member], options: ReadOptions, stack: ExitStack) -> Table:
    """The tables of an archive are chosen between as the sheets of a workbook are. The largest is the likeliest."""
    paths = [table.path for table in tables]
    inner_sheet = len(tables) == 1 and options.sheet not in paths
    chosen = None if inner_sheet else options.chosen_sheet(paths)
    member = tables[paths.index(chosen)] if chosen else max(tables, key=lambda table: table.size)
    with member.open() as file:
        unpacked = _unpack(file, options, stack)
    table = _read_table(unpacked, options if inner_sheet else replace(options, sheet=None), stack, packed=True)
    if not inner_sheet:
        table.source.sheets, table.source.sheet = tuple(paths), member.path
    if not chosen and (others := [quoted(path) for path in paths if path != member.path]):
        table.notes.append(f"Read {quoted(member.path)}, the largest table, and left out {listed(others, most=5)}.")
    return table


def _read_gzip(file: IO[bytes], options: ReadOptions, stack: ExitStack) -> Table:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as inside:
            unpacked = _unpack(inside, options, stack)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{options.name} is damaged or cut short; save or download it again.") from None
    table = _read_table(unpacked, options, stack, packed=True)
    return replace(table, source=replace(table.source, format=f"{table.source.format}, packed with gzip"))


def _unpack(packed: IO[bytes] | gzip.GzipFile, options: ReadOptions, stack: ExitStack) -> IO[bytes]:
    """Onto the disk, because text is read more than once and the other formats are read from their end."""
    file = stack.enter_context(TemporaryFile())  # noqa: SIM115
    chunk = packed.read(_CHUNK)
    start_will_do = options.preview and not chunk.startswith((*_ZIP, _PARQUET))
    while chunk and not (start_will_do and file.tell() >= _PREVIEW_BYTES):
        limits.check_size(f"{options.name} unpacks to", file.tell() + len(chunk), limits.UNPACKED_BYTES)
        file.write(chunk)
        chunk = packed.read(_CHUNK)
    file.seek(0)
    return file
