"""Loading a model onto the best device there is, and its tokenizer with the chat template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import transformers
from jinja2 import TemplateError

from samework import hub
from samework.domain.calls import CallError, Message, as_sent
from samework.domain.errors import first_line
from samework.domain.text import storable
from samework.providers.local import cpu
from samework.providers.local.files import weight_bytes

_NUMBER_PIECE = re.compile(r"([Ġ▁ ]?)([0-9]+)")
"""Ġ and ▁ are how byte-level and SentencePiece vocabularies write a space."""
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_FIXED_DAY = date(2025, 1, 1)


class ChatTokenizer:
    """`numbers` maps the id of each token that is a whole number to its text."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        # Some templates print today's date, and a request must mean the same prompt on every day of an audit.
        template = _TODAY.sub(lambda call: repr(_FIXED_DAY.strftime(call[2])), tokenizer.get_chat_template())
        # Jinja drops a template's last line break, and would keep it once something follows.
        self._template = template.removesuffix("\n") + "{{ reply_start }}"
        self._template = template.removesuffix("\n") + self._end_of_thinking() + "{{ reply_start }}"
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
        given = reply_start
        if reply_start.endswith(" "):
            opening = self._encode(reply_start)
            if self._encode(reply_start + "1")[: len(opening)] != opening:
                given = reply_start[:-1]
        if not self._takes_system:
            messages = [replace(each, role="user") if each.role == "system" else each for each in messages]
        try:
            return self._render(messages, given), given
        except TemplateError as error:
            raise CallError(f"The model's chat template refused the prompt ({first_line(error)}).") from error

    def decode(self, tokens: Sequence[int]) -> str:
        anchor, whole = (
            self._tokenizer.decode(ids, clean_up_tokenization_spaces=False)
            for ids in (self._anchor, [*self._anchor, *tokens])
        )
        return str(whole[len(anchor) :])

    def _end_of_thinking(self) -> str:
        """Some templates open a block of thinking whatever they are told, and gpt-oss's leaves the channel open."""
        try:
            opening = self._tokenizer.decode(self._render([Message("user", "Hi")], ""))
        except TemplateError:
            return ""
        if opening.rstrip().endswith("<think>"):
            return '{{ "\\n</think>\\n\\n" }}'
        return "<|channel|>final<|message|>" if opening.endswith("<|start|>assistant") else ""

    def _shows_system(self) -> bool:
        """Templates without a system role either raise or quietly leave the message out."""
        try:
            one, other = (self._render([Message("system", word), Message("user", "Hi")], "") for word in ("a", "b"))
        except TemplateError:
            return False
        return one != other

    def _render(self, messages: Sequence[Message], reply_start: str) -> list[int]:
        tokens = self._tokenizer.apply_chat_template(
            as_sent([replace(message, content=storable(message.content)) for message in messages]),
            chat_template=self._template,
            add_generation_prompt=True,
            return_dict=False,
            # An essay that quotes a control token must not be able to end its own turn.
            sanitize_control_tokens=True,
            # Thinking would use up a short reply, and a prefilled score comes before any.
            enable_thinking=False,
            reply_start=reply_start,
        )
        return list(tokens)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


_UNSET_LENGTH = 10**9
"""Tokenizers without a limit report one far above this."""


@dataclass(frozen=True)
class LoadedModel:
    """`context` is None for a model that has no limit. `stops` are the tokens that end a reply."""

    network: Any
    chat: ChatTokenizer
    revision: str
    context: int | None
    stops: frozenset[int]


def load(folder: Path, *, revision: str) -> LoadedModel:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    hub.release_memory()
    device = hub.best_device()
    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    # Mistral's published pattern splits words wrongly, and its own tokenizer class takes no chat template.
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, fix_mistral_regex=True, mistral_format=False, **options
    )
    config = transformers.AutoConfig.from_pretrained(folder, **options)
    dtype = cpu.load_dtype(config, weight_bytes(folder)) if device == "cpu" else "auto"
    loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, output_loading_info=True, **options
    )
    network, report = loaded
    if report["missing_keys"]:  # transformers fills them with random numbers and carries on.
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    network.to(device)
    if device == "cpu":
        cpu.prepare(network)

    ends = network.generation_config.eos_token_id
    stops = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
    # A model's own penalties and cut-offs would otherwise shape replies unseen.
    network.generation_config = transformers.GenerationConfig()  # type: ignore[no-untyped-call]
    return LoadedModel(network, ChatTokenizer(tokenizer), revision, _context(network, tokenizer), frozenset(stops))


def _context(network: Any, tokenizer: Any) -> int | None:
    config = network.config.get_text_config(decoder=True)
    limits = [getattr(config, name, None) for name in ("max_position_embeddings", "max_seq_len")]
    return next((n for n in (*limits, tokenizer.model_max_length) if n and 0 < n < _UNSET_LENGTH), None)
