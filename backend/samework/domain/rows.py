"""Copying a row of results or trials, which is done by the hundred thousand."""

from typing import TypeVar

_Row = TypeVar("_Row")


def changed(row: _Row, /, **fields: object) -> _Row:
    """`dataclasses.replace` at a fifth of the cost, for a row with no `__post_init__` and no cached property."""
    copy = object.__new__(type(row))
    copy.__dict__.update(row.__dict__, **fields)
    return copy
