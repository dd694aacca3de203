"""JSON Lines, or a JSON array, with an object for each row."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from typing import TextIO

from samework.datasets.table import Row, Table, check_distinct, column_name, quoted, tidy
from samework.domain.errors import InputError

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')


class _Object(tuple[tuple[str, object], ...]):
    """An object's pairs. A dict would hide a doubled key."""


def looks_like_json(file: TextIO, name: str) -> bool:
    head = file.read(4096)
    file.seek(0)
    named = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return bool(_OPENING.match(head)) or (named and bool(head.strip()))


def read_json(file: TextIO, name: str, known: Collection[str]) -> Table:
    """Objects may leave keys out, so the file is read twice: for its columns, then for its rows."""
    columns = dict.fromkeys(column for row in _rows(file, name, known) for column in row.cells)
    if not columns:
        raise InputError(f"{name} is empty; it needs an object for each row.")
    return Table(name, tuple(columns), _rows(file, name, known), [])


def _rows(file: TextIO, name: str, known: Collection[str]) -> Iterator[Row]:
    column_of = cache(lambda key: column_name(key, known))
    for place, record in _records(file, name):
        if not isinstance(record, _Object):
            raise InputError(f'{name}, {place}: it is not an object; write each row as {{"id": "1", …}}.')
        check_distinct(f"{name}, {place}", (column_of(key) for key, _ in record))
        cells = {column_of(key): _cell(value, f"{name}, {place}, column {quoted(key)}") for key, value in record}
        cells.pop("", None)
        if any(cells.values()):
            yield Row(name, place, cells)


def _records(file: TextIO, name: str) -> Iterator[tuple[str, object]]:
    file.seek(0)
    opening = list(islice(filter(None, map(str.strip, file)), 2))
    file.seek(0)
    if len(opening) == 2 and all(line.startswith("{") for line in opening):
        for number, line in enumerate(file, 1):
            if line.strip():
                yield f"line {number}", _parse(line.rstrip(), name, number)
    else:
        for number, record in enumerate(_rows_within(_parse(file.read(), name, 1)), 1):
            yield f"record {number}", record


def _rows_within(document: object) -> list[object]:
    """An array is the rows, bare or as an object's only value. Anything else is a single row."""
    if isinstance(document, _Object) and len(document) == 1 and isinstance(document[0][1], list):
        return document[0][1]
    return document if isinstance(document, list) else [document]


def _parse(text: str, name: str, first_line: int) -> object:
    try:
        # Numbers keep their spelling, as in a CSV file. Python writes a missing one as a bare NaN.
        return json.loads(
            text,
            object_pairs_hook=_Object,
            parse_int=str,
            parse_float=str,
            parse_constant=lambda word: None if word == "NaN" else word,
            strict=False,
        )
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, character {error.colno}"
        raise InputError(f"{name}, {where}: this is not valid JSON ({error.msg}); mend it there.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply; write each row as one flat object.") from None


def _cell(value: object, where: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return json.dumps(value)
        case str():
            return tidy(value.replace("\r\n", "\n"))
        case list() if all(isinstance(part, str) for part in value):
            return ";".join(map(tidy, value))
    raise InputError(f"{where}: the value is nested; give each of its parts a key of its own, or remove it.")
