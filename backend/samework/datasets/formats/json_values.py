"""JSON parsing. JSON Lines is read a line at a time, and any other JSON whole.

The standard decoder does it, because streaming parsers refuse the bare NaN that Python writes, and respell numbers.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from samework.datasets import limits
from samework.datasets.formats.decoding import lines_of
from samework.domain.errors import InputError

_FIRST_LINE = 1 << 20
_SPACE = re.compile(r"[ \t\n\r]*")


class Object(tuple[tuple[str, object], ...]):
    """An object's pairs. A dict would hide a doubled key."""

    __slots__ = ()


# Numbers keep their spelling, as in a CSV file.
_DECODER = json.JSONDecoder(
    object_pairs_hook=Object,
    parse_int=str,
    parse_float=str,
    parse_constant=lambda word: None if word == "NaN" else word,
    strict=False,
)


def is_json_lines(file: TextIO) -> bool:
    """A longer first line may be a whole document. If it is not, the reader of documents copes too."""
    lines = iter(lambda: file.readline(_FIRST_LINE), "")
    opening = [(line.lstrip()[0], line[-1]) for line in islice((line for line in lines if not line.isspace()), 2)]
    file.seek(0)
    return [start for start, _ in opening] == ["{", "{"] and opening[0][1] == "\n"


def line_values(file: TextIO, name: str) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines_of(file, name), 1):
        if line.strip():
            yield from ((number, value) for value in parse(line.rstrip(), name, line=number))


def document_values(file: TextIO, name: str) -> list[object]:
    limits.check_size(f"{name} is", file.seek(0, 2), limits.JSON_BYTES, "split it, or save its rows as JSON Lines")
    file.seek(0)
    return parse(file.read(), name)


def parse(text: str, name: str, *, line: int = 1) -> list[object]:
    """One value, or several in a row, as jq prints them."""
    values: list[object] = []
    end = 0
    try:
        while (space := _SPACE.match(text, end)) and (space.end() < len(text) or not values):
            value, end = _DECODER.raw_decode(text, space.end())
            values.append(value)
        _check_nesting(values)
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, character {error.colno}"
        why = error.msg if error.pos < len(text) else "It ends too soon"
        raise InputError(f"{name}, {place}: this is not valid JSON ({why}); fix it there.") from None
    except RecursionError:
        raise InputError(
            f"{name} is nested too deeply, past {limits.NESTING} levels; write each row as one flat object."
        ) from None
    return values


def _check_nesting(value: list[object] | Object, depth: int = 0) -> None:
    if depth > limits.NESTING:
        raise RecursionError
    for part in value if isinstance(value, list) else (inner for _, inner in value):
        if isinstance(part, (list, Object)):
            _check_nesting(part, depth + 1)
