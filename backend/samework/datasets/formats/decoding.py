"""Character encodings: from a file's bytes to its text, or why it is not text at all."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from typing import IO, TextIO

from charset_normalizer import from_bytes

from samework.datasets import limits
from samework.domain.errors import InputError
from samework.domain.text import ENCODINGS

SAVE = "save it as .xlsx or as CSV (UTF-8)"
NOT_UTF8 = "is not UTF-8"
"""It is in the note on any file that was read in a code page."""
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

_DETECTED = ["utf_8", "utf_16", "utf_32", "latin_1"]
"""The last fits any bytes, and stands for Windows-1252."""
_CODECS = {"utf_8": "utf-8-sig", "cp1252": "sloppy-windows-1252"}
"""The second is ftfy's. Python's own refuses five bytes that Windows writes, and that ASAP's file has."""
_GARBLED = re.compile(
    r"[^\x00-\x7f‘’“”–—…\xa0]{3}"  # Another alphabet: Èâàíîâ
    r"|[ÂÃÄÅâ][€-™\x80-\xbf]"  # UTF-8: JosÃ©
    r"|[a-z][ŠŒŽÀ-ÖØ-Þ]|[A-Za-z][‚ƒ„†‡ˆ‰Ÿ³¹¿][a-zß-ÿ]"  # A capital or a symbol inside a word: JosŽ, Wa³êsa
)
"""Mojibake. It only refuses a file, and never chooses an encoding. charset-normalizer's own score misses names."""
_BLOCK = 1 << 19


def decoded(file: IO[bytes], name: str, named: str | None) -> tuple[TextIO, str]:
    """The file as text, and its encoding. The `named` one is for a file that is not found to be Unicode.

    Line ends inside cells become \\n too, so an essay has one hash wherever it was saved.
    """
    _refuse_other_formats(file.read(4096), name)
    block = _first_block_beyond_ascii(file)
    # With no chunk to judge, the first encoding that fits wins. Judging would take UTF-8's “x−y” for Windows-1252.
    match = from_bytes(block, steps=1, chunk_size=0, cp_isolation=_DETECTED, preemptive_behaviour=False).best()
    assert match, "Latin-1 fits any bytes."
    found = encoding_called(match.encoding)
    encoding = named if named and (is_unicode(named) or not is_unicode(found)) else found
    if not is_unicode(encoding):
        import ftfy.bad_codecs  # noqa: F401
    file.seek(0)
    text = io.TextIOWrapper(file, _CODECS.get(encoding, encoding))
    if len(_CONTROL.findall(head := text.read(4096))) > max(2, len(head) // 20):
        raise InputError(f"{name} is not a text file; {SAVE}.")
    if not named and not is_unicode(found) and _GARBLED.search(block.decode(text.encoding)):
        fix = "name its encoding, or save the whole file as UTF-8"
        raise InputError(f"{name} is not all UTF-8, and looks garbled as Windows-1252; {fix}.", field="encoding")
    text.seek(0)
    return text, encoding


def lines_of(file: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, limits.ROW_CHARACTERS + 1), ""), 1):
        if len(line) > limits.ROW_CHARACTERS:
            subject = f"{name}, line {number} has"
            limits.check_count(subject, len(line), limits.ROW_CHARACTERS, "characters", "shorten it")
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


def _first_block_beyond_ascii(file: IO[bytes]) -> bytearray:
    """A file may not fit in memory. The block runs on to where it cuts no character in two."""
    file.seek(0)
    block = bytearray(next(filterfalse(bytes.isascii, iter(partial(file.read, _BLOCK), b"")), b""))
    while not block[-2:].isascii() and len(block) < limits.ESSAY_BYTES and (more := file.read(4)):
        block += more
    return block


def _refuse_other_formats(head: bytes, name: str) -> None:
    for signature, what in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{name} is {what}.")
    if head[_TAR_MARK] in (b"ustar\0", b"ustar "):
        raise InputError(f"{name} is {_REPACK}.")
