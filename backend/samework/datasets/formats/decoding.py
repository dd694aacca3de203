"""Character encodings: from a file's bytes to its text, or why it is not text at all."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, TextIO

from charset_normalizer import from_bytes

from samework.datasets import limits
from samework.domain.errors import InputError

SAVE = "save it as .xlsx or as CSV (UTF-8)"
_REPACK = "an archive of a kind that Samework does not read; unpack it, or pack it as a zip"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls or .doc file, or has a password; save it as .xlsx or .docx, with no password",
    b"%PDF-": "a PDF, which Samework does not read; save a table as CSV, or essays as .txt or .docx files",
    b"{\\rtf": "a Rich Text file, which Samework does not read; save it as .docx or as plain text",
    b"$FL2": f"an SPSS file, which Samework does not read; {SAVE}",
    b"<stata_dta>": f"a Stata file, which Samework does not read; {SAVE}",
    b"<?xml": f"an XML file, which Samework does not read; {SAVE}",
    b"<!DOCTYPE html": "a web page, not the data; download the file that the page shows",
    b"<!doctype html": "a web page, not the data; download the file that the page shows",
    b"7z\xbc\xaf": _REPACK,
    b"Rar!\x1a": _REPACK,
    b"\xfd7zXZ": _REPACK,
    b"BZh91AY": _REPACK,
    b"version https://git-lfs": "a Git LFS pointer, not the data; download the file that it stands for",
}
_TAR_MARK = slice(257, 263)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")

ENCODINGS = {
    "cp1252": "Windows-1252",
    "mac_roman": "Mac Roman",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB18030 (Simplified Chinese)",
    "big5": "Big5 (Traditional Chinese)",
    "cp949": "Windows-949 (Korean)",
}
"""Detection can't tell these apart safely, so only the first is read unasked. The rest are there to expose a misfit."""
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_PIECE, _PIECES_JUDGED = 512, 32
_SAMPLE_BYTES = 2 << 20
_GLANCED_BYTES = 4 << 20


def decoded(file: IO[bytes], name: str, named: str | None, *, glance: bool = False) -> tuple[TextIO, str]:
    """The file as text, and its encoding. The `named` one is for a file that is not found to be Unicode.

    Line ends inside cells become \\n too, so an essay has one hash wherever it was saved.
    """
    _refuse_other_formats(file.read(4096), name)
    sample = _sample(file, glance)
    # With no threshold every encoding that can decode the sample is a match, so odd text is still UTF-8. The matches'
    # own `best()` takes a short UTF-8 file with a minus sign for Windows-1252, even with no other code page listed.
    matches = from_bytes(
        sample, _PIECES_JUDGED, _PIECE, math.inf, cp_isolation=[*_UNICODE, *ENCODINGS], preemptive_behaviour=False
    )
    ranked = [(e not in _UNICODE, m.chaos, e != "cp1252", e) for m in matches for e in m.could_be_from_charset]
    found = min(ranked)[-1]
    encoding = named if named and (is_unicode(named) or not is_unicode(found)) else found
    file.seek(0)
    text = io.TextIOWrapper(file, _codec(encoding, named))
    if len(_CONTROL.findall(head := text.read(4096))) > max(2, len(head) // 20):
        raise InputError(f"{name} is not a text file; {SAVE}.")
    if not named and not is_unicode(found):
        _refuse_doubtful(sample, name, found)
    text.seek(0)
    return text, encoding


def lines_of(file: TextIO, name: str) -> Iterator[str]:
    for number in count(1):
        if not (line := file.readline(limits.ROW_CHARACTERS + 1)):
            return
        if len(line) > limits.ROW_CHARACTERS:
            limits.check_count(
                f"{name}, line {number} has", len(line), limits.ROW_CHARACTERS, "characters", "shorten it"
            )
        yield line


def encoding_called(name: str) -> str:
    """Python's name for it, from any of its aliases."""
    try:
        "".encode(name)
        found = codecs.lookup(name).name.replace("-", "_").removesuffix("_sig")
    except (LookupError, ValueError):
        known = f"give one that Python knows, such as {', '.join(ENCODINGS)}"
        raise InputError(f"“{name}” is not an encoding; {known}.", field="encoding") from None
    # As in browsers: what is called Latin-1 nearly always has Windows' quotation marks.
    return "cp1252" if found == "iso8859_1" else found


def undecodable(name: str) -> InputError:
    fix = "name the right one, or save the whole file as UTF-8"
    return InputError(f"{name} is cut short, or is not all in the encoding that was tried; {fix}.", field="encoding")


def is_unicode(encoding: str) -> bool:
    return encoding.startswith("utf")


def label_of(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding.upper().replace("_", "-"))


def _codec(encoding: str, named: str | None) -> str:
    if encoding == named == "cp1252":
        # Python's codec refuses five bytes that Windows writes, and that ASAP's file has.
        import ftfy.bad_codecs  # noqa: F401

        return "sloppy-windows-1252"
    return "utf-8-sig" if encoding == "utf_8" else encoding


def _sample(file: IO[bytes], glance: bool) -> bytes:
    """The first pieces that are not plain ASCII, since a file may not fit in memory. No character is cut in two."""
    file.seek(0)
    sample = bytearray()
    while len(sample) < limits.ESSAY_BYTES and (piece := file.read(_PIECE)):
        is_cut = not sample[-2:].isascii()
        if not is_cut and (len(sample) >= _SAMPLE_BYTES or (glance and file.tell() > _GLANCED_BYTES)):
            break
        if is_cut or not piece.isascii():
            sample += piece
    return bytes(sample)


def _refuse_doubtful(sample: bytes, name: str, found: str) -> None:
    # A line of another encoding is seldom valid UTF-8 by chance, and no one encoding would read both kinds.
    if any(not line.isascii() and line.decode(errors="ignore").encode() == line for line in sample.splitlines()):
        raise undecodable(name)
    if found != "cp1252":
        problem = f"{name} is neither UTF-8 nor clearly Windows-1252, and may be {found}"
        raise InputError(f"{problem}; name its encoding, or save it as UTF-8.", field="encoding")


def _refuse_other_formats(head: bytes, name: str) -> None:
    for signature, what in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{name} is {what}.")
    if head[_TAR_MARK] in (b"ustar\0", b"ustar "):
        raise InputError(f"{name} is {_REPACK}.")
