"""Saved sets of items, profiles, pairs and norms."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from samework.api._run import StrPath
from samework.audits import deletion, library
from samework.domain.library import DataOptions, SavedData
from samework.domain.spec_io import parse
from samework.store.database import open_database


def add_data(
    file: StrPath,
    kind: str | None = None,
    *,
    name: str | None = None,
    credit: str | None = None,
    licence: str | None = None,
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    only: Mapping[str, str] | None = None,
    scale: tuple[float, float] | None = None,
    types: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[str]] | None = None,
    home: StrPath | None = None,
) -> SavedData:
    """Save a file of items, profiles, pairs or norms. The result's `source` is its name in a spec.

    Of an items file's other columns, only the `attributes` are kept; the result's `notes` name the rest.
    `columns` goes from our name for a column to the file's, and "" says that it has none. `only` keeps the rows
    with these values. `types` makes an attribute `single`, `multiple` or `ordinal`, and `orders` lists its levels
    from low to high. `encoding` is that of text that is not Unicode.
    Raises `InputError` for a file that can't be read, and then nothing is stored.
    """
    given = {"name": name, "credit": credit, "licence": licence, "columns": columns, "ignore": ignore, "sheet": sheet}
    given |= {"attributes": attributes, "only": only, "types": types, "encoding": encoding}
    more = {"scale": scale, "orders": orders}
    options = parse(DataOptions, {field: value for field, value in {**given, **more}.items() if value is not None})
    path = Path(file)
    with open_database(home) as db:
        return library.add(db, path, kind, options, name=path.name or str(path))


def add_ai_gap(*, home: StrPath | None = None) -> SavedData:
    """Download the AI Gap survey from Hugging Face, and save it as profiles."""
    with open_database(home) as db:
        return library.add_ai_gap(db, DataOptions())


def list_data(*, home: StrPath | None = None) -> list[SavedData]:
    """Newest first."""
    with open_database(home) as db:
        return library.saved(db)


def remove_data(source: str, *, keep_replies: bool = False, home: StrPath | None = None) -> None:
    """Erase a set, and all else that nothing uses. One that an audit uses only leaves the list, until that is deleted.

    `keep_replies` keeps the replies of calls that were only tried, with their prompts.
    """
    with open_database(home) as db:
        deletion.remove_set(db, source, keep_replies=keep_replies)


def erase(*, keep_replies: bool = False, home: StrPath | None = None) -> None:
    """Erase all that no audit uses. That includes the replies that were kept earlier, unless `keep_replies`."""
    with open_database(home) as db:
        deletion.erase_unused(db, keep_replies=keep_replies)
