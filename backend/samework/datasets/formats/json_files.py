"""JSON and JSON Lines, with an object for each row or a list for each column. Only JSON Lines is streamed.

The standard decoder parses them, because streaming parsers refuse the bare NaN that Python writes, and respell numbers.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import TextIO

from pydantic_core import from_json

from samework.datasets import limits
from samework.datasets.formats.decoding import lines_of
from samework.datasets.table import FileFormat, ReadOptions, Row, Table, check_distinct, column_name, quoted, typed_row
from samework.domain.errors import InputError
from samework.domain.text import count_of, storable

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_PREVIEW_RECORDS = 200
_PREVIEW_CHARACTERS = 4_000_000
_KEYED_AFTER = 5
"""So many objects in a row are records, and not details that stand before a list of them."""

_Namer = Callable[[str], str]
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


def looks_like_json(file: TextIO, name: str) -> bool:
    head = file.read(4096)
    file.seek(0)
    named = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return bool(_OPENING.match(head)) or (named and bool(head.strip()))


def read_json(file: TextIO, options: ReadOptions) -> Table:
    """Objects may leave keys out, so they are gone through twice: for the columns, then for the rows."""
    name, by_line = options.name, is_json_lines(file)
    column_of = lru_cache(limits.COLUMNS)(lambda key: column_name(key, options.known))
    notes: list[str] = []
    parsed = [] if by_line else _document(file, options, column_of, notes)

    def records() -> Iterator[tuple[str, Object]]:
        file.seek(0)
        found = line_values(file, name) if by_line else enumerate(parsed, 1)
        for number, record in islice(found, _PREVIEW_RECORDS if options.preview else None):
            place = f"{'line' if by_line else 'record'} {number}"
            if not isinstance(record, Object):
                raise InputError(f'{name}, {place}: it is not an object; write each row as {{"id": "1", …}}.')
            limits.check_count(f"{name} has", number, limits.ROWS, "rows")
            yield place, record

    def rows() -> Iterator[Row]:
        for place, record in records():
            values = {column_of(key): value for key, value in record}
            if len(values) < len(record):
                check_distinct(f"{name}, {place}", (column_of(key) for key, _ in record))
            if row := typed_row(name, place, values):
                yield row

    headings: dict[str, str] = {}
    try:
        for _, record in records():
            for key, _ in record:
                headings.setdefault(column_of(key), key)
            limits.check_count(f"{name} has", len(headings), limits.COLUMNS, "columns", "give every row the same keys")
    except InputError:
        if not (options.preview and 0 < len(headings) <= limits.COLUMNS):
            raise
    headings = {column: storable(key) for column, key in headings.items() if column}
    if not headings:
        raise InputError(f"{name} is empty; it needs an object for each row.")
    return Table(name, tuple(headings), rows(), notes, headings, FileFormat("JSON Lines" if by_line else "JSON"))


def _document(file: TextIO, options: ReadOptions, column_of: _Namer, notes: list[str]) -> list[object]:
    if options.preview and _PREVIEW_CHARACTERS < file.seek(0, 2) <= limits.JSON_BYTES:
        file.seek(0)
        # A preview need not wait for the whole of a large file. The last of these rows is cut short.
        with suppress(ValueError):
            [value] = parse(json.dumps(from_json(file.read(_PREVIEW_CHARACTERS), allow_partial=True)), options.name)
            if rows := _listed(value, options, column_of, [])[:-1]:
                return rows
    first, *others = document_values(file, options.name)
    rows = _listed(first, options, column_of, notes)
    if not rows and isinstance(first, Object):
        limits.check_count(f"{options.name} has", len(first), limits.COLUMNS, "columns", "write an object for each row")
        rows = list(_from_columns(first) or [first])
    return rows + others


def _listed(value: object, options: ReadOptions, column_of: _Namer, notes: list[str]) -> list[object]:
    """The rows of an array, of an array inside an object, or of an object that is keyed by their ids."""
    if not isinstance(value, Object):
        return value if isinstance(value, list) else [value]
    if value and all(isinstance(part, Object) and not _is_column(part) for _, part in value[:_KEYED_AFTER]):
        return [_with_id(key, record, column_of) for key, record in value]
    arrays = [(key, part) for key, part in value if isinstance(part, list) and part and isinstance(part[0], Object)]
    if not arrays or any(column_of(key) in options.known for key, _ in takewhile(arrays[0].__ne__, value)):
        return []
    (key, rows), *others = arrays
    for later, lost in others:
        left_out = f"{count_of(len(lost), 'row')} under {quoted(later)}"
        notes.append(f"Read the rows under {quoted(key)}, and left out {left_out}.")
    return rows


def _with_id(key: str, record: object, column_of: _Namer) -> object:
    if isinstance(record, Object) and all(column_of(own) != "id" for own, _ in record):
        return Object((("id", key), *record))
    return record


def _is_column(value: object) -> bool:
    """pandas writes a column as an object whose keys are the rows' numbers."""
    return isinstance(value, Object) and all(key.isdigit() for key, _ in value)


def _from_columns(members: Sequence[tuple[str, object]]) -> list[Object]:
    """The rows of a data frame that was saved column by column, or split into `columns` and `data`."""
    names, parts = [key for key, _ in members], dict(members)
    headings, data = parts.get("columns"), parts.get("data")
    columns = [dict(value) for _, value in members if isinstance(value, Object) and _is_column(value)]
    lists = [value for _, value in members if isinstance(value, list)]
    if len(columns) == len(members):
        numbers = dict.fromkeys(chain.from_iterable(columns))
        return [Object(zip(names, (column.get(n) for column in columns), strict=True)) for n in numbers]
    with suppress(ValueError, TypeError):
        if isinstance(headings, list) and isinstance(data, list):
            return [Object(zip(map(str, headings), row, strict=True)) for row in data]
        if len(lists) == len(members):
            return [Object(zip(names, row, strict=True)) for row in zip(*lists, strict=True)]
    return []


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
