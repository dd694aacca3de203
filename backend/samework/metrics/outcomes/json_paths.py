"""JSONPath: the JSON in a reply, which prose or a code fence may surround, and the values at a path in it."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonpath_rfc9535 import JSONPathEnvironment, JSONPathError, JSONPathQuery
from jsonpath_rfc9535.selectors import NameSelector

from samework.domain.errors import InputError

_START = re.compile(r'\{\s*"|\[\s*[\[{"]|\A\s*(?:```\w*\s*)?(?=\[)')
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_SLIP = re.compile(rf'{_STRING}|(?P<comma>,)(?=\s*+[}}\]])|:\s*+(?P<bare>[^\s"{{\[][^,}}\n]*+)', re.DOTALL)
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]{0,20})(?:\.[0-9]+)?")
_QUOTED = re.compile(rf"{_STRING}|'(?:[^'\\]|\\.)*+'?")


class _Environment(JSONPathEnvironment):
    def setup_function_extensions(self) -> None:
        """None, since `match` and `search` run a regular expression that could take for ever."""


@lru_cache(maxsize=256)
def compiled_path(path: str) -> JSONPathQuery:
    """Unions, and searches within searches, are refused: their time grows as a power of the reply's size."""
    if not path.startswith("$"):
        raise InputError(f"a JSONPath starts with $, as in $.{path.lstrip('.')}")
    bare = _QUOTED.sub("", path)
    if "," in bare or bare.count("$") > 1 or bare.count("..") + bare.count("?") > 2:
        raise InputError("this JSONPath searches too widely; lead it to one value, as in $.traits.ideas")
    try:
        return _Environment().compile(path)
    except (JSONPathError, RecursionError) as error:
        raise InputError(f"this is not a JSONPath ({error}); write it as $.traits.ideas or $['word choice']") from None


def keys_of(path: str) -> list[str]:
    """The keys that it follows. Empty if it does anything else."""
    query = compiled_path(path)
    selectors = [segment.selectors[0] for segment in query.segments]
    keys = [each.name for each in selectors if isinstance(each, NameSelector)]
    return keys if query.singular_query() and len(keys) == len(selectors) else []


def values_at(path: str, answer: str) -> Iterator[Any]:
    for document in json_in(answer):
        try:
            yield from compiled_path(path).find(document).values()
        except JSONPathError:  # It is nested too deeply.
            return


@lru_cache(maxsize=1024)
def json_in(answer: str) -> tuple[Any, ...]:
    """Each whole object or array. The search ends at a broken one, whose parts would otherwise pass for wholes."""
    found, decoder = [], json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)
    while start := _START.search(answer):
        answer = answer[start.start() if start[0].lstrip()[:1] in ("{", "[") else start.end() :]
        try:
            try:
                document, end = decoder.raw_decode(answer)
            except ValueError:
                answer = _SLIP.sub(_mended, answer)
                document, end = decoder.raw_decode(answer)
        except (ValueError, RecursionError):
            break
        found.append(document)
        answer = answer[end:]
    return tuple(found)


def _mended(part: re.Match[str]) -> str:
    """A last comma goes, and a value such as 4/5 or N/A gets its quotes, so that one slip loses no other value."""
    if part["comma"]:
        return ""
    bare = (part["bare"] or "").strip()
    return f": {json.dumps(bare)}" if bare and not _LITERAL.fullmatch(bare) else part[0]


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given two values has none."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else None
    return found
