"""Markdown stripping: a reply as plain sentences, so that formatting can't pose as readability."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from samework.domain.text import storable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_PICTURES = r"•‣\u2300-\u23ff\u2500-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_ARROWS = r"\u2190-\u21ff"
_EMOJI = re.compile(rf"[0-9#*]\ufe0f?\u20e3|[{_PICTURES}{_ARROWS}\u200b\ufeff\ufffd]")
_OTHER_BULLET = re.compile(
    rf"^([ \t]*+)(?:[{_PICTURES}{_ARROWS}]++[ \t]*+(?=\S)|-(?=[A-Z])"
    r"|(?:[·–]|\(?(?:[a-hA-H]|[IVX]{1,4}|[ivx]{1,4})[.)]|\([0-9]{1,2}\))[ \t]+)",
    re.MULTILINE,
)
_BULLET_IN_LINE = re.compile(rf"(?<=\w) [{_PICTURES}]++ (?=[A-Z])")
_BOLD_LABEL = re.compile(
    r"^([ \t]*+(?:[-*+] |[0-9]{1,2}[.)] )?)\*\*([^*\n]{1,60}?)(?:[:.]\*\*|\*\*:)[ \t]++(?=\S)", re.MULTILINE
)
_CLOSING_TAG = re.compile(r"</([a-z_]{4,30})>")
_OWN_TAG = re.compile(r"</?([a-z_]{4,30})>")
_JSON = re.compile(r"\s*+(?:```(?:json)?\s*+)?([{\[].*[}\]])\s*+(?:```\s*+)?", re.DOTALL)
_BOLD_LINE = re.compile(r"^([ \t]*+)\*\*([^*\n]{1,120})\*\*:?[ \t\r]*+$", re.MULTILINE)
_LEFTOVER_MARKER = re.compile(r"\A(?:[0-9]{1,2}(?:\.[0-9]{1,2})*[.)]|\[[ xX]\]|#{1,6}) +")
"""The parser leaves these in the text of a heading, a bold line or a list that does not start at 1."""
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|table|h[1-6]|hr|blockquote)(?: [^<>]{0,200})?/?>", re.IGNORECASE)
_NOT_WORDS = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|mark|code|sub|sup|td|th)(?: [a-z-]+=[^<>]{0,200})?>"
    r"|\(?\b(?:https?://|www\.)\S*[^\s.,;:!?]|\*{2,}",
    re.IGNORECASE,
)
_PIECE = re.compile(r".{1,4000}(?=\s|\Z)|.{1,4000}", re.DOTALL)
"""The parser's time grows with the square of a paragraph's length, and a model in a loop writes endless ones."""
_PROSE_FENCES = {"markdown", "md", "text", "txt", "plaintext"}
_ENDED = re.compile(r"[.!?]\W{0,9}\Z")


@dataclass(frozen=True)
class Prose:
    """`running` leaves out the headings, labels, list items and table rows of one or two words.

    Textstat counts the words of those but not as sentences, so a list of them would be one endless sentence.
    """

    text: str
    running: str


def prose_of(markdown: str) -> Prose:
    """Each paragraph, heading, list item and table row is ended as a sentence. Plain prose keeps every character."""
    markdown = _BULLET_IN_LINE.sub("<br>", _OTHER_BULLET.sub(r"\1- ", _unwrapped(markdown)))
    markdown = _BOLD_LABEL.sub(r"\1\2:<br>", _BOLD_LINE.sub(r"\1# \2", _EMOJI.sub("", markdown)))
    found = [(line, ordinary) for text, ordinary in _blocks(markdown) for line in _lines(text)]
    found[:-1] = [(line, ordinary and not _is_heading(line)) for line, ordinary in found[:-1]]
    lines = [
        (line if ordinary and position == len(found) else _ended(line), ordinary)
        for position, (line, ordinary) in enumerate(found, start=1)
    ]
    running = (line for line, ordinary in lines if ordinary or _is_long(line))
    return Prose(" ".join(line for line, _ in lines), " ".join(running))


def _unwrapped(text: str) -> str:
    """Without the JSON, the tags or the escapes that a script asked for or left in."""
    if found := _JSON.fullmatch(text):
        with suppress(ValueError, RecursionError):
            text = storable("\n\n".join(_strings(json.loads(found[1], strict=False))))
    if "\n" not in text and "\\n\\n" in text:
        text = text.replace("\\n", "\n")
    closed = set(_CLOSING_TAG.findall(text))
    return _OWN_TAG.sub(lambda tag: "\n\n" if tag[1] in closed and not _is_html(tag[0]) else tag[0], text)


def _is_html(tag: str) -> bool:
    return bool(_BLOCK_TAG.fullmatch(tag) or _NOT_WORDS.fullmatch(tag))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # What a model indents is far more often prose than code.
    return MarkdownIt("js-default", {"maxNesting": 20}).disable(["code"] if inline else ["code", "inline"])


def _blocks(markdown: str, *, fenced: bool = False) -> Iterator[tuple[str, bool]]:
    """The text of each block, and whether it is an ordinary paragraph."""
    links: dict[str, Any] = {}
    tokens = _parser(inline=False).parse(markdown, links)
    row: list[str] = []
    for position, token in enumerate(tokens):
        if token.type == "fence" and not fenced:
            language = token.info.strip().lower()
            if language in _PROSE_FENCES or (not language and len(tokens) == 1):
                yield from _blocks(token.content, fenced=True)
        elif token.type == "tr_close":
            yield " ".join(row), False
            row = []
        elif token.type == "inline":
            opener = tokens[position - 1]
            if opener.tag in {"td", "th"}:
                row.append(_text(token.content, links))
            else:
                yield _text(token.content, links), opener.tag == "p" and opener.level == 0


def _text(block: str, links: dict[str, Any]) -> str:
    return "".join(
        "\n" if child.tag == "br" else child.content if child.type in {"text", "code_inline"} else ""
        for piece in _PIECE.findall(block)
        for child in _parser(inline=True).parseInline(piece, links)[0].children or ()
    )


def _lines(text: str) -> list[str]:
    """A line that goes on in lower case was only wrapped."""
    lines: list[list[str]] = []
    for written in _NOT_WORDS.sub("", _BLOCK_TAG.sub("\n", text)).split("\n"):
        line = _LEFTOVER_MARKER.sub("", " ".join(written.split()))
        if lines and line[:1].islower():
            lines[-1].append(line)
        elif _has_word(line):
            lines.append([line])
    return [" ".join(parts) for parts in lines]


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _is_long(line: str) -> bool:
    return sum(map(_has_word, line.split())) > 2


def _is_heading(line: str) -> bool:
    """A short line that nothing ends, or only a colon, however it is marked."""
    return not (_is_long(line) or _has_end(line) or line.endswith(","))


def _has_end(line: str) -> bool:
    return bool(_ENDED.search(line[-10:]))


def _ended(line: str) -> str:
    return line if _has_end(line) else line.rstrip(" ,;:") + "."
