"""File permissions: what holds a secret or students' data is for its owner alone, whatever folder it is in."""

import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from samework.domain.errors import InputError

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def make_private(*files: Path) -> None:
    """Take other users' permissions from those that exist. None is opened: closing it would drop SQLite's locks."""
    for file in files:
        try:
            with suppress(FileNotFoundError):
                if (mode := stat.S_IMODE(file.stat().st_mode)) & _OTHERS:
                    file.chmod(mode & ~_OTHERS)
        except OSError as error:
            fix = "run Samework as its owner, or copy it to a folder of your own"
            raise InputError(f"{file} can't be closed to other users ({error.strerror}); {fix}.") from None


def stored_secret(file: Path) -> str:
    """A random secret, which is made when it is first needed."""
    try:
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                file.touch(mode=0o600)
            make_private(file)
            if not file.read_bytes():
                file.write_text(secrets.token_urlsafe(32))
            return file.read_text(errors="replace")
    except OSError as error:
        raise InputError(f"{file} can't be used ({error.strerror}); run Samework as its owner.") from None
