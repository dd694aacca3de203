"""What the commands share: their options, output and exit statuses.

Data goes to stdout and words to stderr, so that a pipe gets only the data.
"""

import os
import re
import stat
import sys
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from samework.domain.errors import InputError


class _LazyApi:
    """`samework.api` is slow to import, and `--help` must not wait for it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("samework.api"), name)


if TYPE_CHECKING:
    from samework import api as api
    from samework.store.database import Database
else:
    api = _LazyApi()

FAILED = 1
BAD_INPUT = 2
TRIPPED = 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def database() -> AbstractContextManager["Database"]:
    from samework.store.database import open_database

    return open_database()


def printable(words: str) -> str:
    """A name in a file or a server's error must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", words)


def one_line(words: str) -> str:
    return printable(" ".join(words.split()))


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def warn(*warnings: str) -> None:
    say(*(f"Note: {warning}" for warning in warnings))


def make_output_private(stream: TextIO) -> None:
    """Before a secret is printed. The log that a shell makes for `> file` is readable by every user."""
    with suppress(OSError):
        if os.chmod in os.supports_fd and stat.S_ISREG(os.stat(stream.fileno()).st_mode):
            os.chmod(stream.fileno(), 0o600)


def emit(*lines: str) -> None:
    """UTF-8 with its line ends untouched, whatever the platform's habits."""
    for line in lines:
        sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()


Many = list[str] | None


def repeated(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} It can be repeated.")


AuditId = Annotated[str, typer.Argument(metavar="ID", help="The audit's id.")]
Analysis = Annotated[int | None, typer.Option(metavar="N", help="Of this exploratory analysis.")]
Mapping = Annotated[Many, repeated("NAME=COLUMN", "Read the file's COLUMN as NAME.")]
Only = Annotated[Many, repeated("COLUMN=VALUE", "Keep only these rows.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook, or the table in a zip.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of text that is not Unicode, such as mac_roman.")]


def assignments(given: Many, option: str, form: str) -> list[tuple[str, str]]:
    if wrong := [each for each in given or () if "=" not in each]:
        raise InputError(f"write “{wrong[0]}” as {form}.", field=option)
    return [(name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in given or ())]


def mapped_columns(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--map", "NAME=COLUMN, such as text=Essay"))


def kept_rows(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--only", "COLUMN=VALUE, such as essay_set=3"))
