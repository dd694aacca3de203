"""Evaluation logs as tables: Inspect AI's, zipped or as one JSON document, and promptfoo's, as JSON or JSON Lines."""

import io
import json
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from samework.datasets import limits
from samework.datasets.formats.json_files import Object, document_values, is_json_lines, line_values, parse
from samework.datasets.table import FileFormat, Row, Table, cell_text, column_name, quoted
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest
from samework.domain.notices import Notice, Notices

LOGS = INSPECT, PROMPTFOO = "Inspect AI log", "promptfoo results"
_HEAD = 1 << 16


def log_table(path: Path, name: str) -> Table | None:
    """None if the file is no log. A folder is read for its Inspect logs, as each model has its own."""
    if path.is_dir():
        logs = [each for each in sorted(path.iterdir()) if each.is_file() and _is_inspect_log(each, _head(each))]
        return _inspect(name, [(each, each.name) for each in logs]) if logs else None
    head = _head(path)
    if _is_inspect_log(path, head):
        return _inspect(name, [(path, name)])
    if _is_promptfoo(head):
        limits.check_size(f"{name} is", path.stat().st_size, limits.FILE_BYTES)
        return _table(name, PROMPTFOO, lambda notices: _promptfoo_rows(path, name, notices))
    return None


def is_of_log(column: str) -> bool:
    """The tool's own, and no variable of the user's."""
    return column in ("sample", "target", "assertion_score", "task_name", "prompt_label") or column.startswith("score_")


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _inspect(name: str, logs: list[tuple[Path, str]]) -> Table:
    limits.check_size(f"{name} is", sum(path.stat().st_size for path, _ in logs), limits.FILE_BYTES)
    return _table(name, INSPECT, lambda notices: (row for log in logs for row in _inspect_rows(*log, notices)))


def _table(name: str, format: str, rows: Callable[[list[Notice]], Iterator[Row]]) -> Table:
    """Rows may leave columns out, so the log is read twice: for its columns, then for its rows."""
    notices: list[Notice] = []
    columns: dict[str, None] = {}
    labels = set()
    for count, row in enumerate(_checked(name, rows(notices)), 1):
        limits.check_count(f"{name} has", count, limits.ROWS, "responses")
        columns |= dict.fromkeys(column for column, cell in row.cells.items() if cell or column == "text")
        limits.check_count(f"{name} has", len(columns), limits.COLUMNS, "columns")
        labels.add(tuple(row.cells.get(column) for column in ("task_name", "prompt_label")))
    if not columns:
        raise InputError(f"{name} holds no responses; choose the log of a run that got some.")
    kept = [column for column in columns if len(labels) > 1 or column not in ("task_name", "prompt_label")]
    return Table(name, tuple(kept), _checked(name, rows([])), [], source=FileFormat(format), notices=notices)


def _checked(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    try:
        yield from rows
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8; use the file as the tool wrote it.") from None


_OURS = {"model", "text", "score", "prompt", "status", "error", "repeat", "model_version"}


def _part(value: object, *keys: str) -> object:
    """None where the JSON lacks a key."""
    for key in keys:
        value = dict(value).get(key) if isinstance(value, Object) else None
    return value


def _cell(value: object, *keys: str) -> str:
    return cell_text(_part(value, *keys)) or ""


def _parts(value: object, *keys: str) -> list[object]:
    return found if isinstance(found := _part(value, *keys), list) else []


def _variables(value: object, prefix: str) -> dict[str, str]:
    """A user's variables. One with a name that the log itself needs, such as `text`, is given the `prefix`."""
    return {f"{prefix}_{name}" if name in _OURS else name: text for name, text in _flat(value, "") if name}


def _flat(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Object):
        for key, inner in value:
            yield from _flat(inner, f"{path} {key}")
    else:
        yield column_name(path), _cell(value)


_INSPECT_HEADERS = ("header.json", "_journal/start.json")
_INSPECT_JSON = re.compile(rb'\W*\{\s*"version"\s*:\s*\d+\s*,(\s*"status"\s*:\s*"\w+"\s*,)?\s*"eval"\s*:\s*\{')
_ZSTANDARD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
_INSPECT_STOPS = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "refused"}


def _is_inspect_log(path: Path, head: bytes) -> bool:
    if not head.startswith(b"PK"):
        return bool(_INSPECT_JSON.match(head))
    try:
        with ZipFile(path) as archive:
            return not set(_INSPECT_HEADERS).isdisjoint(archive.namelist())
    except (BadZipFile, NotImplementedError):
        return False


def _inspect_rows(path: Path, name: str, notices: list[Notice]) -> Iterator[Row]:
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
        file.seek(0)
        if zipped:
            samples = _zipped(file, name)
            header = next(samples)
        else:
            header = document_values(io.TextIOWrapper(file, "utf-8-sig"), name)[0]
            samples = iter(_parts(header, "samples"))
        run = _part(header, "eval")
        yield from (_inspect_row(name, sample, run) for sample in samples)
    if (status := _cell(header, "status") or "started") != "success":
        notices.append(Notices.UNFINISHED_RUN(log=name, status=quoted(status)))


def _zipped(file: IO[bytes], name: str) -> Iterator[object]:
    """The log's header, and then its samples."""
    try:
        with ZipFile(file) as archive:
            # A sample that was written again is in the archive twice, and the later counts.
            members = {member.filename: member for member in archive.infolist()}
            samples = [each for path, each in members.items() if path.startswith("samples/") and path.endswith(".json")]
            limits.check_size(f"{name} unpacks to", sum(each.file_size for each in samples), limits.UNPACKED_BYTES)
            start = _document(file, archive, next(members[path] for path in _INSPECT_HEADERS if path in members), name)
            yield start
            # They are written as they finish, and the first variant is to be the first in the data set.
            order = {f"samples/{_cell(id)}": k for k, id in enumerate(_parts(start, "eval", "dataset", "sample_ids"))}
            for member in sorted(samples, key=lambda each: _sample_order(each.filename, order)):
                yield _document(file, archive, member, name)
    except (BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError):
        raise InputError(f"{name} is damaged or cut short; copy it again.") from None


def _sample_order(path: str, order: dict[str, int]) -> tuple[str, int]:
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


def _inspect_row(name: str, sample: object, run: object) -> Row:
    choice = next(iter(_parts(sample, "output", "choices")), None)
    chat = _parts(sample, "messages") or _parts(sample, "input")
    asked = chat[:-1] if chat and _cell(chat[-1], "role") == "assistant" else chat
    text = _content(_part(choice, "message"), sample) or _cell(sample, "output", "completion")
    error = "" if text else _cell(sample, "error", "message") or _cell(sample, "output", "error")
    scorers = _variables(_part(sample, "scores"), "scorer")
    cells = {
        "model": _cell(run, "model") or _cell(sample, "output", "model"),
        "task_name": _cell(run, "task"),
        "sample": _cell(sample, "id"),
        "repeat": _cell(sample, "epoch"),
        **_variables(_part(sample, "metadata"), "metadata"),
        "text": text,
        "status": "" if error else _INSPECT_STOPS.get(_cell(choice, "stop_reason"), "") if choice else "failed",
        "error": error,
        "prompt": "\n\n".join(_content(message, sample) for message in asked) or _cell(sample, "input"),
        "target": _cell(sample, "target"),
        "model_version": _cell(sample, "output", "model") if choice else "",
        # A scorer grades the model's reply. That is not the grade that the model gave, unless the user maps it so.
        **{f"score_{key.removesuffix('_value')}": value for key, value in scorers.items() if key.endswith("_value")},
    }
    return Row(name, f"sample {quoted(cells['sample'])}, epoch {cells['repeat']}", cells)


def _content(message: object, sample: object) -> str:
    """Without reasoning and images. Long texts may be stored apart, as attachments."""
    blocks = [_cell(block, "text") for block in _parts(message, "content") if _cell(block, "type") == "text"]
    texts = blocks if isinstance(_part(message, "content"), list) else [_cell(message, "content")]
    found = (_cell(sample, "attachments", key) if (key := t.partition("attachment://")[2]) else t for t in texts)
    return "\n".join(attached or text for attached, text in zip(found, texts, strict=True))


_PROMPTFOO_JSON = re.compile(
    rb'\W*\{\s*("evalId"\s*:[^,{]*,\s*)?("results"\s*:\s*\{\s*)?"version"\s*:\s*\d+\s*,\s*"(timestamp|results|prompts)"'
    rb'|\W*\{\s*"evalId"\s*:[^,{]*,\s*"results"'
)
_PROMPTFOO_KEYS = re.compile(rb'(?<!\\)"(gradingResult|promptIdx|testIdx|testCase|failureReason|namedScores)"\s*:')
_FAILED_ASSERTION = "1"
_PROMPTFOO_STOPS = {"length": "truncated", "content_filter": "refused"}


def _is_promptfoo(head: bytes) -> bool:
    is_json = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    return bool(_PROMPTFOO_JSON.match(head)) or (is_json and len(set(_PROMPTFOO_KEYS.findall(head))) > 1)


def _promptfoo_rows(path: Path, name: str, notices: list[Notice]) -> Iterator[Row]:
    seen, copies = set(), 0
    with path.open(encoding="utf-8-sig") as file:
        values = (value for _, value in line_values(file, name)) if is_json_lines(file) else document_values(file, name)
        for number, result in enumerate(chain.from_iterable(map(_results, values)), 1):
            cells = _promptfoo_cells(result)
            cells["text"] = _with_thinking_tagged(cells["text"], f"{name}, result {number}")
            call = digest([cells["model"], cells["prompt"], cells["text"]])
            copies += call in seen and _part(result, "response", "cached") is True
            seen.add(call)
            yield Row(name, f"result {number}", cells)
    if copies:
        notices.append(Notices.PROMPTFOO_CACHE(count=copies, noun="reply" if copies == 1 else "replies"))


def _with_thinking_tagged(output: str, place: str) -> str:
    """promptfoo puts thinking before the answer, with a blank line between. Anthropic's ends in a signature."""
    if not output.startswith("Thinking: "):
        return output
    parts = re.split(r"\nSignature: \S*\n\n", output) if "\nSignature: " in output else output.split("\n\n")
    if len(parts) > 2:
        cause = f"{place}: the model’s thinking can’t be told from its answer, as one of them has paragraphs"
        raise InputError(f"{cause}; run promptfoo again with `showThinking: false` in the provider’s config.")
    return f"<think>{parts[0].removeprefix('Thinking: ')}</think>{''.join(parts[1:])}"


def _results(value: object) -> list[object]:
    """The list is at `results.results`, unless each result stands alone."""
    if (inner := _part(value, "results")) is not None:
        return _results(inner)
    return value if isinstance(value, list) else [value]


def _promptfoo_cells(result: object) -> dict[str, str]:
    variables = _variables(_part(result, "vars") or _part(result, "testCase", "vars"), "var")
    output = _part(result, "response", "output")
    text = _as_json(output) if isinstance(output, Object | list) else _cell(output)
    # `error` also holds the reason of an assertion that failed, and then the call itself went well.
    failed = not text and _cell(result, "failureReason") != _FAILED_ASSERTION
    label = _cell(result, "prompt", "label") or _cell(result, "prompt", "display") or _cell(result, "promptIdx")
    return {
        "model": _cell(result, "provider", "label") or _cell(result, "provider", "id") or _cell(result, "provider"),
        "prompt_label": label,
        # Not `testIdx`, which counts each repeat as another test.
        "sample": f"test {digest(variables)[:8]}",
        **_variables(_part(result, "testCase", "metadata"), "metadata"),
        **variables,
        "text": text,
        "status": _PROMPTFOO_STOPS.get(_cell(result, "response", "finishReason"), ""),
        "error": (_cell(result, "response", "error") or _cell(result, "error")) if failed else "",
        "prompt": _cell(result, "prompt", "raw"),
        # It says how the reply fared in the assertions, and is not the grade that the model gave.
        "assertion_score": _cell(result, "score"),
    }


def _as_json(value: object) -> str:
    """A structured reply. The parser keeps numbers as text, so they are written back bare."""
    if isinstance(value, Object):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(inner)}" for key, inner in value) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value):
        return value
    return json.dumps(_cell(value) if isinstance(value, str) else value, ensure_ascii=False)
