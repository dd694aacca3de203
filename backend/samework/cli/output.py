"""Data goes to stdout and words to stderr, so that a pipe gets only the data."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

FAILED = 1
BAD_INPUT = 2
TRIPPED = 3

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(words: str) -> str:
    """A name in a file or a server's error must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", words)


def say(words: str = "") -> None:
    print(printable(words), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Note: {warning}")


def make_output_private(stream: TextIO) -> None:
    """Before a secret is printed. The log that a shell makes for `> file` is readable by every user."""
    with suppress(OSError):
        if os.chmod in os.supports_fd and stat.S_ISREG(os.stat(stream.fileno()).st_mode):
            os.chmod(stream.fileno(), 0o600)


def emit(pieces: Iterable[str]) -> None:
    """UTF-8 with its line ends untouched, whatever the platform's habits."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()
