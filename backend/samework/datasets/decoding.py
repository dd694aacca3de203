"""Which encoding a file is in, or why it is not text at all."""

import codecs
import re
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from samework.domain.errors import InputError

_SAVE = "save its table as CSV (UTF-8)"
_OTHER_FORMATS = {
    b"PK\x03\x04": f"an Excel workbook or a zip archive, which Samework does not read; unpack it, or {_SAVE}",
    b"\xd0\xcf\x11\xe0": f"an Excel workbook or another Office file, which Samework does not read; {_SAVE}",
    b"PAR1\x15": f"a Parquet file, which Samework does not read; {_SAVE}",
    b"\x1f\x8b": "a gzip archive, which Samework does not read; unpack it first",
    b"%PDF-": f"a PDF, which Samework does not read; {_SAVE}",
    b"version https://git-lfs": "a Git LFS pointer, not the data; download the file that it stands for",
}
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = "cp1252"
_LEGACY = [_WESTERN, "mac_roman", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def detect_encoding(path: Path, name: str) -> tuple[str, bool]:
    """The codec that reads the file, and whether that is a guess."""
    with path.open("rb") as file:
        head = file.read(4096)
    for signature, what in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{name} is {what}.")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding, False
    if unmarked := _unmarked_utf16(head):
        return unmarked, False
    if len(_CONTROL.findall(head)) > max(2, len(head) // 20):
        raise InputError(f"{name} is not a text file; {_SAVE}.")
    if _is_utf8(path):
        return "utf-8-sig", False
    return _guess_legacy(path, name), True


def _unmarked_utf16(head: bytes) -> str | None:
    """In UTF-16, every second byte of Latin text is zero."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_utf8(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8") as file:
            while file.read(1 << 20):
                pass
    except UnicodeDecodeError:
        return False
    return True


def _guess_legacy(path: Path, name: str) -> str:
    # Latin-1 maps bytes to characters one for one, so this only splits lines, at any kind of line end.
    with path.open(encoding="latin-1") as file:
        telling = ((number, line.encode("latin-1")) for number, line in enumerate(file, 1) if not line.isascii())
        lines = dict(islice(telling, 2000))

    broken = [number for number, line in lines.items() if line.decode(errors="ignore").encode() != line]
    # Whole lines of another encoding are seldom valid UTF-8 by chance, and any guess would garble the valid ones.
    if len(broken) < 0.8 * len(lines) or next(iter(lines.values())).startswith(codecs.BOM_UTF8):
        where = f", line {broken[0]}" if broken else ""
        raise InputError(f"{name}{where}: UTF-8 is mixed with another encoding; save the whole file as UTF-8.")

    matches = from_bytes(b"".join(lines.values()), cp_isolation=_LEGACY)
    best = matches.best()
    if best is None:
        raise InputError(f"{name} is in an encoding that cannot be told; {_SAVE}.")
    # A few accents fit many code pages equally well, and Excel's Western one is by far the likeliest.
    if any(_WESTERN in match.could_be_from_charset and match.chaos <= best.chaos for match in matches):
        return _WESTERN
    return best.encoding
