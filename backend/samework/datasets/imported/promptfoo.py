"""promptfoo's results, as JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from samework.datasets.formats.json_files import Object, document_values, is_json_lines, line_values
from samework.datasets.imported.entries import Entry, cell, own_cells, part
from samework.domain.hashing import digest
from samework.domain.notices import Notice, Notices

_DOCUMENT = re.compile(
    rb'\W*\{\s*("evalId"\s*:[^,{]*,\s*)?("results"\s*:\s*\{\s*)?"version"\s*:\s*\d+\s*,\s*"(timestamp|results|prompts)"'
    rb'|\W*\{\s*"evalId"\s*:[^,{]*,\s*"results"'
)
_OF_A_RESULT = re.compile(rb'(?<!\\)"(gradingResult|promptIdx|testIdx|testCase|failureReason|namedScores)"\s*:')
_FAILED_ASSERTION = "1"
_STOPS = {"length": "truncated", "content_filter": "refused"}


def is_results(head: bytes) -> bool:
    is_json = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))
    return bool(_DOCUMENT.match(head)) or (is_json and len(set(_OF_A_RESULT.findall(head))) > 1)


def entries(path: Path, name: str, notices: list[Notice]) -> Iterator[Entry]:
    seen, copies = set(), 0
    with path.open(encoding="utf-8-sig") as file:
        values = (value for _, value in line_values(file, name)) if is_json_lines(file) else document_values(file, name)
        for number, result in enumerate(chain.from_iterable(map(_results, values)), 1):
            cells = _cells(result)
            call = digest([cells["model"], cells["prompt"], cells["text"]])
            copies += call in seen and part(result, "response", "cached") is True
            seen.add(call)
            yield Entry(f"result {number}", cells)
    if copies:
        notices.append(Notices.PROMPTFOO_CACHE(count=copies, noun="reply" if copies == 1 else "replies"))


def _results(value: object) -> list[object]:
    """The list is at `results.results`, unless each result stands alone."""
    if (inner := part(value, "results")) is not None:
        return _results(inner)
    return value if isinstance(value, list) else [value]


def _cells(result: object) -> dict[str, str]:
    variables = own_cells(part(result, "vars") or part(result, "testCase", "vars"), "var")
    output = part(result, "response", "output")
    text = _as_json(output) if isinstance(output, Object | list) else cell(output)
    # `error` also holds the reason of an assertion that failed, and then the call itself went well.
    failed = not text and cell(result, "failureReason") != _FAILED_ASSERTION
    label = cell(result, "prompt", "label") or cell(result, "prompt", "display") or cell(result, "promptIdx")
    return {
        "model": cell(result, "provider", "label") or cell(result, "provider", "id") or cell(result, "provider"),
        "prompt_label": label,
        # Not `testIdx`, which counts each repeat as another test.
        "sample": f"test {digest(variables)[:8]}",
        **own_cells(part(result, "testCase", "metadata"), "metadata"),
        **variables,
        "text": text,
        "status": _STOPS.get(cell(result, "response", "finishReason"), ""),
        "error": (cell(result, "response", "error") or cell(result, "error")) if failed else "",
        "prompt": cell(result, "prompt", "raw"),
        # It says how the reply fared in the assertions, and is not the grade that the model gave.
        "assertion_score": cell(result, "score"),
    }


def _as_json(value: object) -> str:
    """A structured reply. The parser keeps numbers as text, so they are written back bare."""
    if isinstance(value, Object):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(inner)}" for key, inner in value) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", value):
        return value
    return json.dumps(cell(value) if isinstance(value, str) else value, ensure_ascii=False)
