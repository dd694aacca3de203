"""Data: saved sets of items, profiles, pairs and norms, and responses that were collected elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from samework.api._audits import Audit, OnProgress, StrPath, own_runner, wait_for
from samework.api._publishing import import_bundle
from samework.audits import deletion, library
from samework.audits.bundles.file import is_bundle
from samework.audits.importing import import_file
from samework.audits.library.loading import load_set
from samework.domain.errors import InputError, in_field
from samework.domain.library import DataOptions, ImportOptions, SavedData
from samework.domain.material import Panel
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
    rewrites: bool = False,
    ignore: Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    only: Mapping[str, str] | None = None,
    scale: tuple[float, float] | None = None,
    grades: Mapping[str, float | None] | None = None,
    leave_out: Sequence[str | int] | None = None,
    keep_names: bool = False,
    types: Mapping[str, str] | None = None,
    orders: Mapping[str, Sequence[str]] | None = None,
    home: StrPath | None = None,
) -> SavedData:
    """Save a file of items, profiles, pairs or norms. The result's `source` is its name in a spec.

    Of an items file's other columns, only the `attributes` are kept; the result's `notes` name the rest.
    `columns` goes from our name for a column to the file's, and "" says that it has none. `only` keeps the rows
    with these values. `types` makes an attribute `single`, `multiple` or `ordinal`, and `orders` lists its levels
    from low to high. `encoding` is that of text that is not Unicode. `rewrites` keeps the columns
    that hold the work in other words. `grades` gives marks such as B+ their values. `leave_out` has rows' numbers and
    files' names. Pupils' names are masked in the work, and give way to numbers as ids, unless `keep_names`.
    Raises `InputError` for a file that can't be read, and then nothing is stored.
    """
    given: dict[str, object] = {"name": name, "credit": credit, "licence": licence, "columns": columns}
    given |= {"attributes": attributes, "only": only, "types": types, "encoding": encoding}
    given |= {"ignore": ignore, "sheet": sheet, "scale": scale, "orders": orders, "rewrites": rewrites}
    rows = leave_out if leave_out is None or isinstance(leave_out, str) else [*map(str, leave_out)]
    given |= {"grades": grades, "leave_out": rows, "keep_names": keep_names}
    options = parse(DataOptions, {field: value for field, value in given.items() if value is not None})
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


def import_responses(
    file: StrPath,
    *,
    scale: tuple[float, float] | None = None,
    attributes: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    models: Sequence[str] | None = None,
    variants: Sequence[str] | None = None,
    outcomes: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    grades: Mapping[str, float | str] | None = None,
    profiles: StrPath | None = None,
    task: str | None = None,
    language: str | None = None,
    metrics: Sequence[str] | None = None,
    margin: float | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    only: Mapping[str, str] | None = None,
    name: str | None = None,
    home: StrPath | None = None,
    on_progress: OnProgress | None = None,
) -> Audit:
    """Analyse a table of scores or replies, an Inspect AI log or promptfoo's results, and wait as `run` does.

    `columns` goes from our name for a column to the file's, and "" says that it has none. `attributes` are the
    columns that describe students, unless a file of `profiles` does. `only` keeps the rows with these values.
    `models`, `variants` and `outcomes` name a wide table's scores, `ignore` drops columns, and `grades` values letters.
    `encoding` is that of a table that is not Unicode. `language` is that of the replies, by default English.
    What else is not given is worked out from the file, and the audit's `warnings()` say how. A bundle is opened
    as `import_bundle` does.
    Raises `InputError` for a file that can't be read, or has a column of unclear role, and then nothing is stored.
    """
    given: dict[str, object] = {"scale": scale, "attributes": attributes, "columns": columns, "task": task}
    given |= {"metrics": metrics, "margin": margin, "sheet": sheet, "encoding": encoding, "only": only, "name": name}
    given |= {"language": language, "models": models, "variants": variants, "outcomes": outcomes, "ignore": ignore}
    given |= {"grades": grades}
    options = parse(ImportOptions, {field: value for field, value in given.items() if value is not None})
    path = Path(file)
    if is_bundle(path, path.name):
        if chosen := [field for field, value in (given | {"profiles": profiles}).items() if value]:
            raise InputError("a bundle holds a whole audit, which is opened as it is; remove this.", field=chosen[0])
        audit = import_bundle(path, home=home)
        if on_progress:
            on_progress(audit)
        return audit
    with open_database(home) as db:
        panel, named = None, options.attributes or ()
        if profiles:
            with in_field("profiles"):
                panel = load_set(db, Panel, str(profiles), folder=Path(), attributes=named, encoding=encoding)
        runner = own_runner(db)
        id = import_file(db, path, options, name=path.name or str(path), panel=panel, runner=runner)
        return wait_for(db, id, runner, on_progress)
