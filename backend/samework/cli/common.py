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


class _LazyModule:
    """A module that is slow to import, which `--help` must not wait for."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    from samework import api as api
    from samework.audits import deletion as deletion
    from samework.audits.accounts import people as people
    from samework.audits.installation import endpoints as endpoints
    from samework.frontend.prose import erasure as erasure
    from samework.store.database import Database
else:
    api = _LazyModule("samework.api")
    deletion = _LazyModule("samework.audits.deletion")
    people = _LazyModule("samework.audits.accounts.people")
    endpoints = _LazyModule("samework.audits.installation.endpoints")
    erasure = _LazyModule("samework.frontend.prose.erasure")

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
Analysis = Annotated[int | None, typer.Option(metavar="N", help="Of this exploratory analysis, or 0 for the original.")]


def assignments(given: Many, option: str, form: str) -> list[tuple[str, str]]:
    if wrong := [each for each in given or () if "=" not in each]:
        raise InputError(f"write “{wrong[0]}” as {form}.", field=option)
    return [(name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in given or ())]
