"""Data goes to stdout and words to stderr, so that a pipe gets only the data."""

import re
import sys
from collections.abc import Iterable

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


def emit(pieces: Iterable[str]) -> None:
    """UTF-8 with its line ends untouched, whatever the platform's habits."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()
