"""The one place where a file is opened."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from samework.datasets import limits
from samework.datasets.choices import NO_CHOICES, Choices
from samework.datasets.formats.archives import folder_members
from samework.datasets.formats.decoding import encoding_called, undecodable
from samework.datasets.formats.detection import read_table
from samework.datasets.formats.essay_files import read_essay_files
from samework.datasets.formats.request import Request
from samework.datasets.mapping import filtered, mapped
from samework.datasets.table import Row, Source, Table, column_name, quoted
from samework.domain.errors import InputError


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
