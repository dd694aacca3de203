"""Inspect AI's logs: a zip with a file for each sample, or one JSON document."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from samework.datasets import limits
from samework.datasets.formats.json_files import document_values, parse
from samework.datasets.imported.entries import Entry, cell, own_cells, part, parts
from samework.datasets.table import quoted
from samework.domain.errors import InputError
from samework.domain.notices import Notice, Notices

_HEADERS = ("header.json", "_journal/start.json")
_JSON_LOG = re.compile(rb'\W*\{\s*"version"\s*:\s*\d+\s*,(\s*"status"\s*:\s*"\w+"\s*,)?\s*"eval"\s*:\s*\{')
_ZSTANDARD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
_STOPS = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "refused"}


def is_log(path: Path, head: bytes) -> bool:
    if not head.startswith(b"PK"):
        return bool(_JSON_LOG.match(head))
    try:
        with ZipFile(path) as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    except (BadZipFile, NotImplementedError):
        return False


def entries(path: Path, name: str, notices: list[Notice]) -> Iterator[Entry]:
    header: dict[str, object] = {}
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
        file.seek(0)
        for sample in (_zipped if zipped else _plain)(file, name, header):
            yield _entry(sample, header.get("eval"))
    if (status := cell(header.get("status")) or "started") != "success":
        notices.append(Notices.UNFINISHED_RUN(log=name, status=quoted(status)))


def _plain(file: IO[bytes], name: str, header: dict[str, object]) -> Iterator[object]:
    log = document_values(io.TextIOWrapper(file, "utf-8-sig"), name)[0]
    header |= {key: part(log, key) for key in ("eval", "status")}
    yield from parts(log, "samples")


def _zipped(file: IO[bytes], name: str, header: dict[str, object]) -> Iterator[object]:
    try:
        with ZipFile(file) as archive:
            # A sample that was written again is in the archive twice, and the later counts.
            members = {member.filename: member for member in archive.infolist()}
            samples = [each for path, each in members.items() if path.startswith("samples/") and path.endswith(".json")]
            limits.check_size(f"{name} unpacks to", sum(each.file_size for each in samples), limits.UNPACKED_BYTES)
            start = _document(file, archive, next(members[path] for path in _HEADERS if path in members), name)
            header |= {key: part(start, key) for key in ("eval", "status")}
            # They are written as they finish, and the first variant is to be the first in the data set.
            order = {f"samples/{cell(id)}": k for k, id in enumerate(parts(start, "eval", "dataset", "sample_ids"))}
            for member in sorted(samples, key=lambda each: _turn(each.filename, order)):
                yield _document(file, archive, member, name)
    except (BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError):
        raise InputError(f"{name} is damaged or cut short; copy it again.") from None


def _turn(path: str, order: dict[str, int]) -> tuple[str, int]:
    sample, _, epoch = path.rpartition("_epoch_")
    return epoch.zfill(20), order.get(sample, len(order))


def _document(file: IO[bytes], archive: ZipFile, member: ZipInfo, name: str) -> object:
    where = f"{name}, {quoted(member.filename)}"
    limits.check_size(f"{where} unpacks to", member.file_size, limits.ROW_CHARACTERS, "leave that sample out")
    data = _unzstd(file, member) if member.compress_type == _ZSTANDARD else archive.read(member)
    return parse(data.decode(), where)[0]


def _unzstd(file: IO[bytes], member: ZipInfo) -> bytes:
    """Python's zipfile has no Zstandard before 3.14, and Arrow has."""
    import pyarrow as pa

    file.seek(member.header_offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
    packed = pa.BufferReader(file.read(min(member.compress_size, 2 * limits.ROW_CHARACTERS)))
    data: bytes = pa.CompressedInputStream(packed, "zstd").read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise BadZipFile
    return data


def _entry(sample: object, run: object) -> Entry:
    choice = next(iter(parts(sample, "output", "choices")), None)
    chat = parts(sample, "messages") or parts(sample, "input")
    asked = chat[:-1] if chat and cell(chat[-1], "role") == "assistant" else chat
    text = _content(part(choice, "message"), sample) or cell(sample, "output", "completion")
    error = "" if text else cell(sample, "error", "message") or cell(sample, "output", "error")
    scorers = own_cells(part(sample, "scores"), "scorer")
    cells = {
        "model": cell(run, "model") or cell(sample, "output", "model"),
        "task_name": cell(run, "task"),
        "sample": cell(sample, "id"),
        "repeat": cell(sample, "epoch"),
        **own_cells(part(sample, "metadata"), "metadata"),
        "text": text,
        "status": "" if error else _STOPS.get(cell(choice, "stop_reason"), "") if choice else "failed",
        "error": error,
        "prompt": "\n\n".join(_content(message, sample) for message in asked) or cell(sample, "input"),
        "target": cell(sample, "target"),
        "model_version": cell(sample, "output", "model") if choice else "",
        # A scorer grades the model's reply. That is not the grade that the model gave, unless the user maps it so.
        **{f"score_{key.removesuffix('_value')}": value for key, value in scorers.items() if key.endswith("_value")},
    }
    return Entry(f"sample {quoted(cells['sample'])}, epoch {cells['repeat']}", cells)


def _content(message: object, sample: object) -> str:
    """Without reasoning and images. Long texts may be stored apart, as attachments."""
    blocks = [cell(block, "text") for block in parts(message, "content") if cell(block, "type") == "text"]
    texts = blocks if isinstance(part(message, "content"), list) else [cell(message, "content")]
    found = (cell(sample, "attachments", key) if (key := t.partition("attachment://")[2]) else t for t in texts)
    return "\n".join(attached or text for attached, text in zip(found, texts, strict=True))
