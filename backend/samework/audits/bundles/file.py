"""Reading a bundle's zip file, a line at a time. Anyone may have written it, so every line is validated."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar, cast
from zipfile import BadZipFile, ZipExtFile, ZipFile

from pydantic import ValidationError

from samework.datasets import limits
from samework.datasets.formats.archives import open_zip
from samework.domain.errors import InputError
from samework.domain.formats import bundle
from samework.domain.text import storable
from samework.store.codec import decode

T = TypeVar("T")

_MANIFEST_BYTES = 100_000
_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
_MANY_FOR_EACH_TRIAL = (bundle.MeasureLine, bundle.ResultLine)


class DamagedBundleError(InputError):
    """A bundle is not as Samework wrote it. The message says where."""


def is_bundle(path: Path, name: str) -> bool:
    if name.lower().endswith(bundle.ENDING):
        return True
    try:
        with ZipFile(path) as archive:
            return bundle.MANIFEST in archive.namelist()
    except (OSError, BadZipFile, ValueError, NotImplementedError):
        return False


@contextmanager
def open_bundle(path: Path, name: str) -> Iterator["BundleFile"]:
    name = storable(name)
    try:
        limits.check_size(f"{name} is", path.stat().st_size, limits.FILE_BYTES)
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{name} can't be read ({error.strerror}); check its name.") from None
    with file:
        if file.read(2) != b"PK":
            raise _no_bundle(name)
        try:
            with open_zip(file, name) as archive:
                yield BundleFile(archive, name)
        except UnicodeDecodeError:
            raise InputError(f"{name} is damaged or cut short; save or download it again.") from None


class BundleFile:
    """`place` is the file and line that were read last."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self.name, self.place = archive, name, bundle.MANIFEST
        if bundle.MANIFEST not in archive.namelist():
            raise _no_bundle(name)
        with archive.open(bundle.MANIFEST) as file:
            data = self._parsed(file.read(_MANIFEST_BYTES))
        if isinstance(data, dict) and isinstance(format := data.get("format"), int) and format > bundle.FORMAT:
            raise InputError(
                f"{name} was made by a newer Samework, in format {format}, and this one reads up to "
                f"{bundle.FORMAT}; upgrade to open it."
            )
        self.manifest = self.typed(bundle.Manifest, data)

    def changed_files(self) -> list[str]:
        """Those that are missing, or differ from their checksums."""
        return [name for kind, name in bundle.FILES.items() if self._is_due(kind) and not self._is_intact(name)]

    def _is_due(self, kind: type) -> bool:
        return kind not in bundle.OPTIONAL or bundle.FILES[kind] in (*self.manifest.files, *self._archive.namelist())

    def lines(self, kind: type[T]) -> Iterator[T]:
        if not self._is_due(kind):
            return
        self.place = name = bundle.FILES[kind]
        if name not in self._archive.namelist():
            raise self.fault("it is missing")
        most, number = limits.ROWS * (10 if kind in _MANY_FOR_EACH_TRIAL else 1), 0
        with self._archive.open(name) as file:
            while line := file.readline(limits.ROW_CHARACTERS + 1):
                number += 1
                self.place = f"{name}, line {number}"
                limits.check_size(f"{self.place} is", len(line), limits.ROW_CHARACTERS, "ask for a smaller bundle")
                limits.check_count(f"{name} has", number, most, "lines", "ask for a smaller bundle")
                yield self.typed(kind, self._parsed(line))
        self.place = name

    def typed(self, kind: type[T], data: object) -> T:
        try:
            value = decode(kind, data)
            # A number can also come as a text, such as "NaN".
            plain = json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
            plain.encode()
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))[:100] or "its form"
            raise self.fault(f"{field} is wrong ({first['msg'][:200]})") from None
        except (ValueError, OverflowError, RecursionError):
            raise self.fault("it holds a number or a character that can't be stored") from None
        if "\\u0000" in plain and _NUL.search(plain):
            raise self.fault("it holds a character that can't be stored")
        return value

    def fault(self, what: str, *, place: str | None = None) -> DamagedBundleError:
        return DamagedBundleError(storable(f"{place or self.place}: {what}."))

    def _is_intact(self, name: str) -> bool:
        if name not in self._archive.namelist():
            return False
        with self._archive.open(name) as file:
            return hashlib.file_digest(cast(ZipExtFile, file), "sha256").hexdigest() == self.manifest.files.get(name)

    def _parsed(self, line: bytes) -> Any:
        try:
            data = json.loads(line.decode(), parse_float=_finite, parse_constant=_finite)
        except (ValueError, RecursionError):
            raise self.fault("it is not valid JSON") from None
        if line.count(b"[") + line.count(b"{") > limits.NESTING and _too_deep(data):
            raise self.fault("it is nested too deeply")
        return data


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _plain(value: object) -> object:
    return getattr(value, "__dict__", None) or str(value)


def _too_deep(data: object, levels: int = limits.NESTING) -> bool:
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return any(levels == 1 or _too_deep(each, levels - 1) for each in inner)


def _no_bundle(name: str) -> InputError:
    return InputError(f"{name} is not a bundle; make one with `samework bundle ID`, and don't unpack it.")
