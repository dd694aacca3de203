"""The one place where a file is opened."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from samework.datasets.decoding import detect_encoding
from samework.datasets.delimited import read_delimited
from samework.datasets.json_table import looks_like_json, read_json
from samework.datasets.table import Table
from samework.domain.errors import InputError


@contextmanager
def open_table(path: Path, *, name: str, known: Collection[str]) -> Iterator[Table]:
    """A table with at least one row. Messages call the file `name`; `known` columns help to find the header."""
    try:
        encoding, guessed = detect_encoding(path, name)
        # Line ends inside cells become \n too, so an essay has one hash wherever it was saved.
        with path.open(encoding=encoding) as file:
            read = read_json if looks_like_json(file, name) else read_delimited
            table = read(file, name, known)
            if guessed:
                table.notes.append(f"The file is not UTF-8 and was read as {encoding}; check its accents and quotes.")
            first = next(table.rows, None)
            if first is None:
                raise InputError(f"{name} has a header but no rows; add at least one.")
            yield replace(table, rows=chain([first], table.rows))
    except FileNotFoundError:
        raise InputError(f"{name} does not exist; check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}); name a file that you can open.") from None
    except UnicodeError:
        raise InputError(f"{name} is cut short or mixes encodings; save it again as UTF-8.") from None
