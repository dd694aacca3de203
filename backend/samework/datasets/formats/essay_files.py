"""Text files and Word documents, each with one essay, as a table of `id` and `text`."""

import io
import posixpath
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from samework.datasets import limits
from samework.datasets.formats.archives import Member, open_zip
from samework.datasets.formats.decoding import NOT_UTF8, decoded, is_unicode, label_of, undecodable
from samework.datasets.table import FileFormat, ReadOptions, Row, Table, quoted, tidy
from samework.domain.errors import InputError
from samework.domain.text import count_of, listed

_ABOUT_THE_FILES = re.compile(r"read[ _-]?me|licen[cs]e|copying|citation", re.IGNORECASE)
_EMPTY = "the file has no text; fill it in or remove it."


def is_essay(member: Member) -> bool:
    return member.ending in (".txt", ".docx") and not _ABOUT_THE_FILES.fullmatch(member.stem)


def read_essay_files(members: Sequence[Member], options: ReadOptions, source: FileFormat) -> Table:
    name = options.name
    essays = [member for member in members if is_essay(member)]
    others = [quoted(member.path) for member in members if not is_essay(member)]
    if not essays:
        found = f", only {listed(others, most=3)}" if others else ""
        raise InputError(f"{name} holds no .txt or .docx essays{found}; save each essay as one, or name a table.")
    notes = []
    if others:
        notes.append(f"Left out {count_of(len(others), 'file')} with no .txt or .docx essay: {listed(others, most=5)}.")
    return Table(name, ("id", "text"), _rows(essays, _ids(essays, notes), options, notes, source), notes, source=source)


def _ids(essays: Sequence[Member], notes: list[str]) -> list[str]:
    paths = [essay.path[: -len(essay.ending)] for essay in essays]
    if len({essay.stem for essay in essays}) == len(set(paths)):
        return [essay.stem.strip() for essay in essays]
    notes.append("Files in different folders have the same name, so each id starts with its folder.")
    shared = posixpath.commonprefix(paths).rfind("/") + 1
    return [path[shared:] for path in paths]


def _rows(
    essays: Sequence[Member], ids: Sequence[str], options: ReadOptions, notes: list[str], source: FileFormat
) -> Iterator[Row]:
    not_unicode = []
    for essay, essay_id in zip(essays, ids, strict=True):
        place = f"file {quoted(essay.path)}"
        written, encoding = _text(essay, f"{options.name}, {place}", options.encoding)
        if not is_unicode(encoding):
            not_unicode.append(quoted(essay.path))
            source.encoding = label_of(encoding)
        text = tidy(written)
        yield Row(options.name, place, {"id": essay_id, "text": text}, {} if text else {"text": _EMPTY})
    if not_unicode:
        notes.append(f"The encoding of {listed(not_unicode, most=3)} {NOT_UTF8} and was guessed; check the accents.")


def _text(essay: Member, where: str, named: str | None) -> tuple[str, str]:
    """The text, and its encoding."""
    with essay.open() as file:
        is_word = file.read(4) == b"PK\x03\x04"
        file.seek(0)
        if is_word:
            # Seeking in a packed file unpacks it again, so only one with large pictures is left where it is.
            with open_zip(io.BytesIO(file.read()) if essay.size <= limits.ESSAY_BYTES else file, where) as archive:
                return document_text(archive, where), "utf_8"
        limits.check_size(f"{where} is", essay.size, limits.ESSAY_BYTES, "shorten it")
        data = io.BytesIO(file.read(limits.ESSAY_BYTES))
    try:
        text, encoding = decoded(data, where, named)
        return text.read(), encoding
    except UnicodeError:
        raise undecodable(where) from None


_BODIES = ("word/document.xml", "word/document2.xml")
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, text that was struck or moved away, and the second copy that Word keeps of each text box.
_UNSEEN = {"pPr", "rPr", "del", "moveFrom", "Fallback"}


def body_of(archive: ZipFile) -> str | None:
    return next((body for body in _BODIES if body in archive.namelist()), None)


def document_text(archive: ZipFile, name: str) -> str:
    """A line for each paragraph, those in tables included. Headers, footnotes and comments are not the essay.

    The XML is walked here because python-docx leaves out tracked insertions and content controls.
    """
    from defusedxml.ElementTree import parse

    if (body := body_of(archive)) is None:
        raise InputError(f"{name} is not a Word document; save it as .docx or as plain text.")
    limits.check_size(f"{name} unpacks to", archive.getinfo(body).file_size, limits.ESSAY_BYTES, "shorten it")
    try:
        with archive.open(body) as part:
            root = parse(io.BytesIO(part.read(limits.ESSAY_BYTES))).getroot()
        return "" if root is None else "".join(_pieces(root))
    except (ParseError, ValueError, LookupError, RecursionError):
        raise InputError(f"{name} is a Word document that is damaged; open it, and save it again.") from None


def _pieces(element: Element) -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    if tag == "t":
        yield element.text or ""
    elif tag in _MARKS:
        yield _MARKS[tag]
    elif tag not in _UNSEEN:
        for child in element:
            yield from _pieces(child)
        if tag == "p":
            yield "\n"
