"""The library of saved data sets: adding a file, listing them, and describing one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

from samework.audits.library import uploads
from samework.audits.library.contents import contents_of
from samework.audits.library.loading import STARTER
from samework.audits.library.uploads import Upload
from samework.datasets import Choices, Reading, guess_kind, preview_file, read_set, starter_items, starter_panel
from samework.datasets.download import DownloadError, download_ai_gap
from samework.datasets.readers import kind_called
from samework.datasets.starter import starter_pairs
from samework.domain.errors import InputError, NotFoundError, UnavailableError
from samework.domain.library import UPLOADED, About, Contents, DataOptions, SavedData, Terms
from samework.domain.material import Scale
from samework.domain.plan import AuditRecord
from samework.domain.text import storable
from samework.store import audits, datasets, erasure
from samework.store.database import Database, Tx
from samework.store.datasets import KINDS, AnySet, Entry

AI_GAP = "AI Gap"
_ROWS_SHOWN = 6
_STARTERS: dict[str, Callable[[str], AnySet]] = {
    "essays": starter_items,
    "questions": starter_items,
    "panel": starter_panel,
    "profiles": starter_panel,
    "worksheets": starter_pairs,
}
_APPLY_TO = {
    "attributes": ("items", "profiles"),
    "scale": ("items", "pairs"),
    "grades": ("items", "pairs"),
    "rewrites": ("items",),
    "keep_names": ("items",),
    "types": ("profiles",),
    "orders": ("profiles",),
}


@dataclass(frozen=True)
class SetDetails:
    """`start` has at least the set's first members. `audits` are those that use it, newest first."""

    data: SavedData
    contents: Contents
    start: AnySet
    audits: list[AuditRecord]


def choices_for(kind: str, options: DataOptions) -> Choices:
    kind_called(kind)
    for option, kinds in _APPLY_TO.items():
        if getattr(options, option) and kind not in kinds:
            raise InputError(f"this is for {' or '.join(kinds)}, not {kind}; leave it out.", field=option)
    return Choices(
        columns=options.columns,
        attributes=tuple(options.attributes),
        find_rewrites=options.rewrites,
        ignore=tuple(options.ignore),
        sheet=options.sheet,
        encoding=options.encoding,
        only=options.only,
        grades=options.grades,
        leave_out=tuple(options.leave_out),
        keep_names=options.keep_names,
        kinds=options.types,
        orders={column: tuple(levels) for column, levels in options.orders.items()},
        scale=Scale(*options.scale) if options.scale else None,
    )


def kind_of_file(path: Path, kind: str | None, options: DataOptions, *, name: str) -> str:
    return kind or guess_kind(path, name, sheet=options.sheet, encoding=options.encoding)


def add(
    db: Database, path: Path, kind: str | None, options: DataOptions, *, name: str, reading: Reading | None = None
) -> SavedData:
    """`name` is the file's. With no `kind` it is guessed. Nothing is stored unless the whole file can be read."""
    kind = kind_of_file(path, kind, options, name=name)
    dataset = read_set(path, kind, name=name, choices=choices_for(kind, options), reading=reading)
    known = Terms.of_corpus(dataset.origin.credit)
    terms = Terms(options.credit or known.credit, options.licence or known.licence)
    dataset = replace(
        dataset, origin=replace(dataset.origin, name=options.name or dataset.origin.name, credit=str(terms))
    )
    about = About(terms, contents_of(dataset))
    with db.write() as tx:
        id = datasets.save(tx, dataset, uploaded=True)
        datasets.describe(tx, id, about)
        return _saved(entry_of(tx, id))


def fetch_ai_gap(home: Path) -> Upload:
    """The survey, kept as an upload is."""
    try:
        with TemporaryFile() as download:
            name = download_ai_gap(download)
            download.seek(0)
            file = uploads.save(home, download, name)
    except OSError as error:
        raise UnavailableError(f"The download can't be kept ({error.strerror}); check the disk.") from None
    try:
        is_survey = bool(preview_file(file.path, "profiles", name=file.name).corpus)
    except InputError:
        is_survey = False
    if not is_survey:
        uploads.discard(file)
        raise DownloadError("the file that arrived is not the survey")
    return file


def add_ai_gap(db: Database, options: DataOptions) -> SavedData:
    file = fetch_ai_gap(db.settings.home)
    try:
        named = options.model_copy(update={"name": options.name or AI_GAP})
        return add(db, file.path, "profiles", named, name=file.name)
    finally:
        uploads.discard(file)


def saved(db: Database) -> list[SavedData]:
    """Newest first."""
    with db.read() as tx:
        return [_saved(entry) for entry in datasets.listed(tx)]


def starters() -> list[SavedData]:
    return [_starter(name, read(name)) for name, read in _STARTERS.items()]


def restore(db: Database, source: str) -> SavedData:
    """Put a set that is still stored on the list."""
    with db.write() as tx:
        datasets.set_listed(tx, entry_of(tx, source).id, listed=True)
        return _saved(entry_of(tx, source))


def describe(db: Database, source: str) -> SetDetails:
    with db.read() as tx:
        if source.startswith(STARTER) and (name := source.removeprefix(STARTER)) in _STARTERS:
            start = _STARTERS[name](name)
            data, contents = _starter(name, start), contents_of(start)
        else:
            entry = entry_of(tx, source)
            kind = next(kind for kind, called in KINDS.items() if called == entry.kind)
            start = datasets.load(tx, kind, entry.id, first=_ROWS_SHOWN if entry.about else None)
            data, contents = _saved(entry), entry.about.contents if entry.about else contents_of(start)
        return SetDetails(data, contents, start, users_of(tx, data.source))


def users_of(tx: Tx, source: str) -> list[AuditRecord]:
    """Newest first."""

    def uses(audit: AuditRecord) -> bool:
        if not source.startswith(STARTER):
            return source.removeprefix(UPLOADED) in erasure.sets_of(tx, audit)
        return source in datasets.named_in(audit.plan, audit.spec)

    return list(filter(uses, audits.newest_first(tx)))


def entry_of(tx: Tx, source: str) -> Entry:
    entry = datasets.entry(tx, storable(source).removeprefix(UPLOADED))
    if entry is None:
        fix = "`samework data list` and the Data page show the names"
        raise NotFoundError(f"There is no saved set “{storable(source)}”; {fix}.")
    return entry


def _saved(entry: Entry) -> SavedData:
    origin = entry.origin
    terms = entry.about.terms if entry.about else Terms(origin.credit)
    described = (entry.kind, origin.name, entry.size, terms.credit, terms.licence, origin.notes)
    return SavedData(UPLOADED + entry.id, *described, entry.uploaded_at)


def _starter(name: str, dataset: AnySet) -> SavedData:
    kind = KINDS[type(dataset)]
    size = len(getattr(dataset, kind))
    return SavedData(STARTER + name, kind, dataset.origin.name, size, "Model-written for Samework", "MIT", (), None)
