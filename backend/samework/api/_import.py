"""Importing responses that were collected elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from samework.api._audit import Audit
from samework.api._bundles import import_bundle
from samework.api._run import OnProgress, StrPath, own_runner, see_through
from samework.audits.bundles.file import is_bundle
from samework.audits.importing import import_file
from samework.audits.library.loading import load_set
from samework.domain.errors import InputError, in_field
from samework.domain.imports import ImportOptions
from samework.domain.material import Panel
from samework.domain.spec_io import parse
from samework.store.database import open_database


def import_responses(
    file: StrPath,
    *,
    scale: tuple[float, float] | None = None,
    attributes: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    profiles: StrPath | None = None,
    task: str | None = None,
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
    `encoding` is that of a table that is not Unicode.
    What is not given is worked out from the file, and the audit's `warnings()` say how. A bundle is opened
    as `import_bundle` does.
    Raises `InputError` for a file that can't be read, and then nothing is stored.
    """
    given: dict[str, object] = {"scale": scale, "attributes": attributes, "columns": columns, "task": task}
    given |= {"metrics": metrics, "margin": margin, "sheet": sheet, "encoding": encoding, "only": only, "name": name}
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
        with in_field("profiles"):
            named = options.attributes or ()
            panel = (
                load_set(db, Panel, str(profiles), folder=Path(), attributes=named, encoding=encoding)
                if profiles
                else None
            )
        runner = own_runner(db)
        id = import_file(db, path, options, name=path.name or str(path), panel=panel, runner=runner)
        return see_through(db, id, runner, on_progress)
