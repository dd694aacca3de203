"""Text files, Word documents and PDFs, each with one essay, as a table of `id` and `text`."""

import io
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZipFile

from samework.datasets import limits
from samework.datasets.formats.archives import Member, open_zip
from samework.datasets.formats.decoding import NOT_UTF8, decoded, is_unicode, label_of, undecodable
from samework.datasets.formats.pdf import SIGNATURE, UnreadableError, pdf_text
from samework.datasets.table import FileFormat, ReadOptions, Row, Table, quoted_path, tidy
from samework.domain.errors import InputError
from samework.domain.text import count_of, listed

_ABOUT_THE_FILES = re.compile(r"read[ _-]?me|licen[cs]e|copying|citation", re.IGNORECASE)
_ASKS = re.compile(
    r"(?:(?:the|essay|writing|homework) )?(?:assignment|task|instructions|prompt|questions?|aufgabe|sujet|consigne)"
    r"(?: (?:sheet|brief|description|instructions))?"
)
_FOR_THE_TEACHER = re.compile(r"(?:\w+ )?(?:rubric|mark(?:ing)? (?:scheme|criteria|guide)|answer key|model answer)")
_OTHER_WORK = {".doc", ".odt", ".rtf", ".pages", ".gdoc", ".jpg", ".jpeg", ".png", ".heic"}
_ENDINGS = ".txt, .docx or .pdf"
_HEADINGS = {"id": "File", "text": "text"}
_OTHER_FORMAT = f"a format that is not read; save it as {_ENDINGS}"
_THE_TASK = "the task, and no answer to it"
IDS_HAVE_FOLDERS = "Files in different folders have the same name, so each id starts with its folder."


def is_essay(member: Member) -> bool:
    return member.ending in (".txt", ".docx", ".pdf") and not _ABOUT_THE_FILES.fullmatch(member.stem)


def _work_among(members: Sequence[Member]) -> list[Member]:
    """Also what may be work and can't be read, so that it is not lost unseen."""
    return [member for member in members if is_essay(member) or member.ending in _OTHER_WORK]


def paths_of_work(members: Sequence[Member]) -> list[str]:
    """Each pupil's once, for a marks sheet to name."""
    skipped = _not_work(work := _work_among(members))
    return [essay.path for essay in work if skipped.get(essay.path, _OTHER_FORMAT) == _OTHER_FORMAT]


def read_essay_files(members: Sequence[Member], options: ReadOptions, source: FileFormat) -> Table:
    """A file that sets the task is no essay. If there is one, it is the column `task_sheet`."""
    name, essays = options.name, _work_among(members)
    if not any(map(is_essay, essays)):
        found = f", only {listed([quoted_path(member.path) for member in members], most=3)}" if members else ""
        raise InputError(f"{name} holds no {_ENDINGS} essays{found}; save each essay as one, or name a table.")
    notes, work = [], set(essays)
    if others := [quoted_path(member.path) for member in members if member not in work]:
        notes.append(f"Left out {count_of(len(others), 'file')} with no {_ENDINGS} essay: {listed(others, most=5)}.")
    skipped = _not_work(essays)
    asks = [essay for essay in essays if skipped.get(essay.path) == _THE_TASK]
    task = {"task_sheet": text} if len(asks) == 1 and (text := _read(asks[0], options)[0]) else {}
    rows = _rows(essays, _ids(essays, skipped, notes), skipped, options, notes, source)
    headings = _HEADINGS | dict.fromkeys(task, "Task sheet")
    return Table(name, tuple(headings), (replace(r, cells={**r.cells, **task}) for r in rows), notes, headings, source)


def read_essay(essay: Member, options: ReadOptions, source: FileFormat) -> Table:
    notes: list[str] = []
    (row,) = _rows([essay], [essay.stem], {}, options, notes, source)
    if row.skipped:
        raise InputError(f"{options.name} has no work to read: {row.skipped}.")
    return Table(options.name, ("id", "text"), iter([row]), notes, _HEADINGS, source)


def _not_work(essays: Sequence[Member]) -> dict[str, str]:
    """Why, by path, as far as the names tell. Where several are called "assignment", those are the pupils'."""
    called = {essay.path: " ".join(re.findall(r"[^\W_]+", essay.stem.lower())) for essay in essays}
    uses, copies = (
        Counter(called.values()),
        Counter(_bare(essay) for essay in essays if essay.ending in (".txt", ".docx")),
    )
    folders = Counter(posixpath.dirname(essay.path) for essay in essays)
    # Where each pupil has a folder, the teacher's own files lie above those.
    own = set(folders) - {posixpath.commonpath(["/" + each for each in folders])[1:]} if folders else set()
    own = own if 2 * len(own) > max(len(essays), 4) else set()
    why = {}
    for essay in essays:
        is_odd_one = uses[called[essay.path]] == 1 and len(essays) > 1 and posixpath.dirname(essay.path) not in own
        if essay.ending not in (".txt", ".docx") and copies[_bare(essay)]:
            why[essay.path] = "a copy in another format"
        elif not is_essay(essay):
            why[essay.path] = _OTHER_FORMAT
        elif is_odd_one and _ASKS.fullmatch(called[essay.path]):
            why[essay.path] = _THE_TASK
        elif is_odd_one and _FOR_THE_TEACHER.fullmatch(called[essay.path]):
            why[essay.path] = "a guide to marking"
    return why


def _bare(essay: Member) -> str:
    return essay.path[: len(essay.path) - len(essay.ending)]


def _ids(essays: Sequence[Member], skipped: Collection[str], notes: list[str]) -> list[str]:
    read = [essay for essay in essays if essay.path not in skipped]
    if len({essay.stem for essay in read}) == len(set(map(_bare, read))):
        return [essay.stem.strip() for essay in essays]
    notes.append(IDS_HAVE_FOLDERS)
    shared = posixpath.commonprefix([*map(_bare, read)]).rfind("/") + 1
    return [_bare(essay)[shared:] for essay in essays]


def _rows(
    essays: Sequence[Member],
    ids: Sequence[str],
    skipped: Mapping[str, str],
    options: ReadOptions,
    notes: list[str],
    source: FileFormat,
) -> Iterator[Row]:
    not_unicode = []
    for number, (essay, essay_id) in enumerate(zip(essays, ids, strict=True), 1):
        text, encoding, why = ("", "utf_8", skipped[essay.path]) if essay.path in skipped else _read(essay, options)
        if not is_unicode(encoding):
            not_unicode.append(quoted_path(essay.path))
            source.encoding = label_of(encoding)
        cells, faults = {"id": essay_id, "text": text}, {"text": f"{why}."} if why else {}
        place = f"file {quoted_path(essay.path)}"
        yield Row(options.name, place, cells, faults, path=essay.path, skipped=why, number=number)
    if not_unicode:
        notes.append(f"The encoding of {listed(not_unicode, most=3)} {NOT_UTF8} and was guessed; check the accents.")


def _read(essay: Member, options: ReadOptions) -> tuple[str, str, str]:
    """The text and its encoding, or why it has none. One file that can't be read does not hold up the class."""
    where = options.name if essay.path == options.name else f"{options.name}, file {quoted_path(essay.path)}"
    try:
        written, encoding = _text(essay, where, options.encoding)
    except UnreadableError as error:
        return "", "utf_8", str(error)
    except InputError as error:
        if error.field or not re.search(" is (damaged|not a|an? )", error.message.removeprefix(where)):
            raise
        return "", "utf_8", error.message.removeprefix(f"{where} is ").removesuffix(".")
    return tidy(written), encoding, "" if tidy(written) else "no text in the file"


def _text(essay: Member, where: str, named: str | None) -> tuple[str, str]:
    """The text, and its encoding."""
    with essay.open() as file:
        head = file.read(4)
        file.seek(0)
        if head == SIGNATURE or essay.ending == ".pdf":
            limits.check_size(f"{where} is", essay.size, limits.PDF_BYTES, "save it without its pictures")
            return pdf_text(io.BytesIO(file.read())), "utf_8"
        if head == b"PK\x03\x04":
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
