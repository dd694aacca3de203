"""Markup in a reply: emphasis, JSON, tags and tables. No character is moved, so offsets still hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SAME_MEANING = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "’": "'", "‘": "'", "“": '"', "”": '"', "。": ".", "⁄": "/"}
    | dict.fromkeys("*_`\t\r\xa0\u202f\u2009\u200b\u3000\ufeff", " ")
)
_DECORATION = re.compile(
    r"</?(?:b|i|u|p|em|strong|span|div|br|li|ul|h[1-6])(?: [^<>]{0,80})?/?>"
    r"|~~[^~\n]{1,40}~~"
    r"|\\(?:text|textbf|mathbf)(?=\{)|\\[()\[\]]|\\(?=%)|\$\$|\$(?=[0-9./]{1,9}\$)|(?<=[0-9])\$"
    r"|[\u2600-\u26ff\u2705\u2b50\ufe0f\U0001f300-\U0001faff]",
    re.IGNORECASE,
)
_JSON_PART = re.compile(r'"(?P<string>(?:[^"\\\n]|\\.)*+)"?|[{}\[\]]')
_KEY_END = re.compile(r"\s{0,20}:\s{0,40}")
_TAG = re.compile(r"<(?P<closes>/)?(?P<name>[a-z][a-z -]{0,40})>\s{0,40}", re.IGNORECASE)
_TABLE = re.compile(
    r"^[^|\n]*+\|.*+\n(?=.*\|) *+\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *+(?:\n[^|\n]*+\|.*+)++", re.MULTILINE
)
_LINE = re.compile(".+")
_CELL = re.compile(r"(?:^ *+\|?|\|) *+(?P<text>[^|\n]*+)", re.MULTILINE)
_ROW_NAMES = re.compile(r"criteri|categor|trait|aspect|dimension|component|area|field|item|metric|^$", re.IGNORECASE)
_PART_KEY = re.compile(r"criterion|trait|aspect|dimension", re.IGNORECASE)
_NAME_KEYS = {"name", "title", "label", "category", "criteria", "area"}
_DEEPEST = 4


class _Bracket(NamedTuple):
    opener: str
    names: list[str]


def plain(text: str) -> str:
    """Spaces in place of emphasis and decoration, and ASCII in place of look-alike punctuation and digits."""
    return blank(_DECORATION, text.translate(_SAME_MEANING))


def blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def field_names(text: str) -> dict[int, str]:
    """Where each value in JSON, tags or a table starts, and the names above it: "evaluation overall score"."""
    return dict([*_json_fields(text), *_tagged_fields(text), *_table_cells(text)])


def _json_fields(text: str) -> Iterator[tuple[int, str]]:
    """A walk over brackets and keys rather than a parse, which gives no offsets and fails on a cut-off reply."""
    parents: list[_Bracket] = []
    fields = []
    key = ""
    for part in _JSON_PART.finditer(text):
        if part[0] in "{[":
            parents.append(_Bracket(part[0], [key]))
            key = ""
        elif part[0] in "}]":
            del parents[-1:]
            key = ""
        elif parents and (colon := _KEY_END.match(text, part.end())):
            key = part["string"][:60]
            is_listed = len(parents) > 1 and parents[-2].opener == "["
            # {"criterion": "Grammar", "score": 2} is a table's row, and its name may come after its score.
            if text.startswith('"', colon.end()) and (_PART_KEY.match(key) or (is_listed and key in _NAME_KEYS)):
                parents[-1].names[1:] = [key]
            fields.append((colon.end() + text.startswith('"', colon.end()), parents[-_DEEPEST:], key))
    for start, above, key in fields:
        yield start, " ".join([*(name for bracket in above for name in bracket.names), key])


def _tagged_fields(text: str) -> Iterator[tuple[int, str]]:
    names: list[str] = []
    for tag in _TAG.finditer(text):
        if tag["closes"]:
            del names[-1:]
        else:
            names.append(tag["name"])
            yield tag.end(), " ".join(names[-_DEEPEST:])


def _table_cells(text: str) -> Iterator[tuple[int, str]]:
    for table in _TABLE.finditer(text):
        lines = _LINE.finditer(text, *table.span())
        header, _, *rows = ([*_CELL.finditer(text, *line.span())] for line in lines)
        # One row under "Feedback | Score" is a record; rows under "Criterion | Score" each have a name.
        is_record = len(rows) == 1 and not _ROW_NAMES.search(header[0]["text"])
        for row in rows:
            row_name = "" if is_record else row[0]["text"][:60]
            for heading, cell in zip(header, row, strict=False):
                yield cell.start("text"), f"{row_name} {heading['text'][:60]}"
