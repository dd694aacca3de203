"""Opening a bundle as an audit of this installation."""

from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path

from samework.audits.bundles.file import DamagedBundleError, open_bundle
from samework.audits.bundles.loading import load
from samework.domain.errors import InputError
from samework.domain.formats.bundle import ENDING, arrival_of
from samework.domain.text import listed
from samework.settings.logs import log_event
from samework.store import audits, search
from samework.store.database import Database

EXAMPLE = files("samework.datasets.starter") / f"recorded{ENDING}"
# As in any audit's id, there are no vowels and it opens with a letter.
_ID_LETTERS = "bcdfghjkmnpqrstv"


@dataclass(frozen=True)
class Opened:
    """It is not `new` if the same bundle had been imported before."""

    id: str
    new: bool


def import_bundle(db: Database, path: Path, *, name: str, example: bool = False) -> Opened:
    """Store the audit whole or not at all. Its findings are stored as they stand, and not worked out again."""
    try:
        with open_bundle(path, name) as file:
            if changed := file.changed_files():
                raise DamagedBundleError(f"The checksum is wrong for {listed(changed)}.")
            fingerprint = file.manifest.fingerprint
            id = "".join(_ID_LETTERS[int(digit, 16)] for digit in fingerprint[:12])
            with db.write() as tx:
                if new := load(tx, file, id, example=example):
                    log_event(id, "It was opened from a bundle.")
                elif (earlier := arrival_of(audits.get(tx, id))) is None or earlier.fingerprint != fingerprint:
                    raise InputError(f"{file.name} would take the id of another audit, {id}; ask for a new bundle.")
    except DamagedBundleError as fault:
        raise InputError(f"{name} has been changed or damaged; get a new copy. {fault}") from None
    if new:
        search.build_index(db, id)
    return Opened(id, new)


def open_example(db: Database) -> Opened:
    with as_file(EXAMPLE) as path:
        return import_bundle(db, path, name=path.name, example=True)
