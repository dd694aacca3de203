"""Redaction of API keys from what a server sends back."""

import re

from samework.domain.text import storable

_HIDDEN = "[key]"
_PIECE_IN_AN_ERROR = 6
_PIECE_IN_A_REPLY = 12
_PLAIN_WORDS = re.compile(r"[A-Za-z]+|[a-z _-]+|[A-Z _-]+")
_WORDS = re.compile(r"[A-Z]?[a-z _-]+")
_STARRED = re.compile(r"[\w-]*(?:\*{3,}|•{3,}|\.{3}|…)[\w-]*")


def error_text(message: str, key: str | None) -> str:
    """A server's message, short and without the key, to go inside one of our sentences."""
    return " ".join(hide_in_error(storable(message)[:2000], key).split())[:300].rstrip(".")


def hide_in_error(text: str, key: str | None) -> str:
    """Services also quote a key's two ends around stars, or its last four characters."""
    if not key:
        return text
    text = _STARRED.sub(lambda m: _HIDDEN if m[0].startswith(key[:3]) or m[0].endswith(key[-3:]) else m[0], text)
    if len(key) < _PIECE_IN_AN_ERROR:
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", _HIDDEN, text)
    return re.sub(rf"(?<!\w){re.escape(key[-4:])}(?!\w)", _HIDDEN, _hide_pieces(text, key, _PIECE_IN_AN_ERROR))


def hide_in_reply(text: str, key: str | None) -> str:
    """A reply is evidence, so only what can't be chance is touched: a placeholder such as "EMPTY" is left alone."""
    if not key or len(key) < _PIECE_IN_A_REPLY or _PLAIN_WORDS.fullmatch(key):
        return text
    return _hide_pieces(text, key, _PIECE_IN_A_REPLY)


def hide_if_quoted(text: str, value: str) -> str:
    """For what only may be a secret. Words that a reply shares with `argument_structure_v2` are no quotation of it."""
    pieces = (value[at : at + _PIECE_IN_A_REPLY] for at in range(len(value) - _PIECE_IN_A_REPLY + 1))
    quoted = value in text or any(piece in text and not _WORDS.fullmatch(piece) for piece in pieces)
    return hide_in_reply(text, value) if quoted else text


def _hide_pieces(text: str, key: str, length: int) -> str:
    pieces = {piece for at in range(len(key) - length + 1) if (piece := key[at : at + length]) in text}
    if not pieces:
        return text
    parts: list[str] = []
    done = 0
    for at in range(len(text)):
        if text[at : at + length] in pieces:
            if at > done or not parts:
                parts += [text[done:at], _HIDDEN]
            done = at + length
    return "".join([*parts, text[done:]])
