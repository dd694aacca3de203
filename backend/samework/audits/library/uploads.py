"""Uploads: a file is kept under the home folder while its owner checks how it is read."""

import re
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from samework.datasets import limits
from samework.domain.errors import NotFoundError, UnavailableError
from samework.domain.text import storable

KEPT_SECONDS = 24 * 60 * 60
_FOLDER = "uploads"
_PIECE = 1024 * 1024
_TOKEN = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Upload:
    """`name` is what its owner calls it. It is no part of `path`, so give it to the reader."""

    token: str
    name: str
    path: Path


def save(home: Path, content: BinaryIO, name: str | None) -> Upload:
    """Keep a copy until it is discarded, or for a day."""
    sweep(home)
    token = secrets.token_hex(16)
    folder = home / _FOLDER / token
    file = Upload(token, storable(PureWindowsPath(name or "").name)[-200:] or "upload", folder / "content")
    try:
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        folder.mkdir()
        (folder / "name").write_bytes(file.name.encode())
        with file.path.open("wb") as copy:
            while piece := content.read(_PIECE):
                check_size(copy.tell() + len(piece))
                copy.write(piece)
    except BaseException as error:
        discard(file)
        if isinstance(error, OSError):
            raise UnavailableError(f"The upload can't be kept ({error.strerror}); check the disk of {home}.") from None
        raise
    return file


def find(home: Path, token: str) -> Upload:
    sweep(home)
    if _TOKEN.fullmatch(token):
        folder = home / _FOLDER / token
        with suppress(OSError):
            return Upload(token, (folder / "name").read_bytes().decode(), folder / "content")
    raise NotFoundError("That upload has been used or erased, or is over a day old; upload the file again.")


def discard(file: Upload) -> None:
    shutil.rmtree(file.path.parent, ignore_errors=True)


def sweep(home: Path, *, older_than: float = KEPT_SECONDS, called: Collection[str] = ()) -> None:
    """Remove the uploads that have waited for so many seconds, and those with these names."""
    for folder in (home / _FOLDER).glob("*"):
        with suppress(OSError):  # Another request may be removing it.
            is_old = folder.stat().st_mtime <= time.time() - older_than
            if _TOKEN.fullmatch(folder.name) and (is_old or (folder / "name").read_bytes().decode() in called):
                shutil.rmtree(folder)


def check_size(size: int) -> None:
    limits.check_size("The file is", size, limits.FILE_BYTES)
