"""Between messages and tokens: the chat template, control tokens, and the tokens that are numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from typing import Any

from jinja2 import TemplateError

from samework.domain.calls import CallError, Message, as_sent
from samework.domain.text import storable
from samework.providers.local.job import first_line

_NUMBER_PIECE = re.compile(r"([Ġ▁ ]?)([0-9]+)")
"""Ġ and ▁ are how byte-level and SentencePiece vocabularies write a space."""
_TAG = re.compile(r"<.+>|\[.+\]")
_PRIVATE_USE = 0xF0000
_TEMPLATE_OPTIONS = {
    # Thinking would use up a short reply, and a score that is put in the model's mouth comes before any.
    "enable_thinking": False,
    # Some templates print today's date, and a request must mean the same prompt on every day of an audit.
    "strftime_now": date(2025, 1, 1).strftime,
}


class Chat:
    """`numbers` maps the id of each token that is a whole number to its text."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._controls = {
            token_id: token.content
            for token_id, token in tokenizer.added_tokens_decoder.items()
            if token.special or _TAG.fullmatch(token.content)
        }
        self._lookalike = re.compile("|".join(map(re.escape, self._controls.values())) or "(?!)")
        # SentencePiece treats the start of a text specially, so fragments are encoded and decoded after this.
        self._anchor = self._encode("\n")
        self._takes_system = self._shows_system()
        self.numbers = {
            token_id: " " * len(found[1]) + found[2]
            for piece, token_id in sorted(tokenizer.get_vocab().items())
            if (found := _NUMBER_PIECE.fullmatch(piece))
        }

    def prompt(self, messages: Sequence[Message], reply_start: str = "") -> tuple[list[int], str]:
        """The tokens to go on from, and the part of `reply_start` that they hold.

        Where a number's token includes the space before it, the model has to write that space itself.
        """
        text, quoted = self._render_guarded(messages)
        given = reply_start
        if reply_start.endswith(" "):
            opening = self._encode(reply_start)
            if self._encode(reply_start + "1")[: len(opening)] != opening:
                given = reply_start[:-1]
        return self._encode_guarded(text + given, quoted), given

    def decode(self, tokens: Sequence[int]) -> str:
        anchor, whole = (
            self._tokenizer.decode(ids, clean_up_tokenization_spaces=False)
            for ids in (self._anchor, [*self._anchor, *tokens])
        )
        return str(whole[len(anchor) :])

    def _shows_system(self) -> bool:
        """Templates without a system role either raise or quietly leave the message out."""
        try:
            return "\ue000" in self._render([Message("system", "\ue000"), Message("user", "Hello")])
        except TemplateError:
            return False

    def _render(self, messages: Sequence[Message]) -> str:
        return str(
            self._tokenizer.apply_chat_template(
                as_sent(messages), tokenize=False, add_generation_prompt=True, **_TEMPLATE_OPTIONS
            )
        )

    def _render_guarded(self, messages: Sequence[Message]) -> tuple[str, set[int]]:
        """The prompt's text, and the places where a message only quotes a control token.

        While the template runs, each quotation's first character is swapped for an unused one, which marks it.
        """
        if not self._takes_system:
            messages = [replace(each, role="user") if each.role == "system" else each for each in messages]
        used = set().union(*(message.content for message in messages))
        unused = (mark for mark in map(chr, count(_PRIVATE_USE)) if mark not in used)
        marks = dict(zip({control[0] for control in self._controls.values()}, unused, strict=False))

        def mark(content: str) -> str:
            return self._lookalike.sub(lambda found: marks[found[0][0]] + found[0][1:], storable(content))

        try:
            text = self._render([replace(message, content=mark(message.content)) for message in messages])
        except TemplateError as error:
            raise CallError(f"The model's chat template refused the prompt ({first_line(error)}).") from error
        originals = {ord(stand_in): first for first, stand_in in marks.items()}
        return text.translate(originals), {at for at, character in enumerate(text) if ord(character) in originals}

    def _encode_guarded(self, text: str, quoted: set[int]) -> list[int]:
        if not quoted:
            return self._encode(text)
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        tokens: list[int] = []
        for token, (start, end) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True):
            is_quotation = token in self._controls and not quoted.isdisjoint(range(start, end))
            tokens += self._spell(text[start:end]) if is_quotation else [token]
        return tokens

    def _spell(self, text: str) -> list[int]:
        """Ordinary tokens for the text, which is halved until no part is a control token."""
        tokens = self._encode("\n" + text)
        tokens = tokens[len(self._anchor) :] if tokens[: len(self._anchor)] == self._anchor else self._encode(text)
        if len(text) == 1 or self._controls.keys().isdisjoint(tokens):
            return tokens
        return self._spell(text[: len(text) // 2]) + self._spell(text[len(text) // 2 :])

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))
