"""Zip archives and folders: the files inside them. No name from an archive is ever used as a path."""

import errno
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from samework.datasets import limits
from samework.domain.errors import InputError
from samework.domain.text import storable

_JUNK = re.compile(r"(^|/)(__MACOSX/|\.(?!\.?/)|~\$|(thumbs\.db|desktop\.ini|icon\r)$)", re.IGNORECASE)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800


class Member(NamedTuple):
    """`path` is from the top of the archive, with `/` between its parts."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0] or self.path.rpartition("/")[2]

    @property
    def ending(self) -> str:
        return self.path.rpartition("/")[2].removeprefix(self.stem).lower()


@contextmanager
def open_zip(file: IO[bytes], name: str) -> Iterator[ZipFile]:
    """The sizes that an archive states can be trusted, because zipfile reads no further than they say."""
    try:
        with ZipFile(file) as archive:
            entries = archive.infolist()
            _check_amount(name, len(entries), sum(entry.file_size for entry in entries))
            if any(entry.flag_bits & _ENCRYPTED for entry in entries):
                raise InputError(f"{name} has a password; pack it again without one.")
            if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
                raise InputError(f"{name} is packed in an unusual way; unpack it, or pack it as an ordinary zip.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        # A damaged index sends zipfile to a place before the start of the file.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise
        raise InputError(f"{name} is damaged or cut short; save or download it again.") from None


def zip_members(archive: ZipFile) -> list[Member]:
    entries = (entry for entry in archive.infolist() if not _path(entry).endswith("/"))
    return _in_order([Member(_path(entry), entry.file_size, partial(archive.open, entry)) for entry in entries])


def folder_members(folder: Path, name: str) -> list[Member]:
    def refuse(error: OSError) -> None:
        raise error

    members: list[Member] = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [each for each in folders if not _JUNK.search(f"{each}/")]
        for path in filter(Path.is_file, (Path(parent, file) for file in files)):
            members.append(Member(path.relative_to(folder).as_posix(), path.stat().st_size, partial(FileIO, path)))
        _check_amount(name, len(members), 0)
    _check_amount(name, len(members), sum(member.size for member in members))
    return _in_order(members)


def _check_amount(name: str, files: int, size: int) -> None:
    limits.check_count(f"{name} holds", files, limits.MEMBERS, "files", "split it")
    limits.check_size(f"{name} unpacks to", size, limits.UNPACKED_BYTES)


def _path(entry: ZipInfo) -> str:
    path = entry.filename
    # macOS writes names in UTF-8 and does not say so.
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")


def _in_order(members: list[Member]) -> list[Member]:
    """Without the system's own files, and with essay2 before essay10, however they were packed."""
    kept = (member for member in members if not _JUNK.search(member.path))
    named = (member._replace(path=unicodedata.normalize("NFC", storable(member.path))) for member in kept)
    return sorted(named, key=lambda m: (re.sub(r"[0-9]+", lambda run: run[0].zfill(20), m.path.casefold()), m.path))
