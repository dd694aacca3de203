"""Parsing a chat completion into a reply. Only the message has to make sense: odd extras never cost a reply."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from pydantic import AliasPath, BaseModel, Field, OnErrorOmit, ValidationError, WrapValidator
from pydantic_core import PydanticUseDefault, from_json

from samework.domain.calls import Finish, NumberLogprobs, Reply, Sampling
from samework.domain.measures import MOST_REPLY_CHARACTERS, THINKING_LEFT_OPEN, THINKING_TAG
from samework.domain.text import storable
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.compatible.request_body import given_start
from samework.providers.limits import number_end

T = TypeVar("T")


def _or_default(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise PydanticUseDefault from None


OrDefault = Annotated[T, WrapValidator(_or_default)]
"""A field whose default stands in for a value that is null or makes no sense."""
Maybe = OrDefault[T | None]
TokenCount = Annotated[int, Field(strict=True, ge=0, le=10**8)]


class Candidate(BaseModel):
    token: str
    logprob: Maybe[float] = None


class Token(Candidate):
    top_logprobs: OrDefault[list[Candidate]] = []


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: OrDefault[str] = ""
    reasoning: OrDefault[str] = ""
    reasoning_content: OrDefault[str] = ""

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class Choice(BaseModel):
    message: _Message | None = None
    finish_reason: OrDefault[str] = ""
    tokens: OrDefault[list[Token]] = Field([], validation_alias=AliasPath("logprobs", "content"))


class Usage(BaseModel):
    prompt_tokens: Maybe[TokenCount] = None
    completion_tokens: Maybe[TokenCount] = None
    total_tokens: Maybe[TokenCount] = None
    cached: Maybe[TokenCount] = Field(
        default=None, validation_alias=AliasPath("prompt_tokens_details", "cached_tokens")
    )
    cache_writes: Maybe[TokenCount] = Field(
        default=None, validation_alias=AliasPath("prompt_tokens_details", "cache_write_tokens")
    )
    thought: OrDefault[TokenCount] = Field(
        default=0, validation_alias=AliasPath("completion_tokens_details", "reasoning_tokens")
    )

    @property
    def read(self) -> int | None:
        """No prompt is empty, so 0 stands for a server that does not count. Some leave a cache hit out."""
        if self.cached and self.prompt_tokens is not None and self.cached > self.prompt_tokens:
            return self.prompt_tokens + self.cached
        return self.prompt_tokens or None

    @property
    def written(self) -> int | None:
        """Gemini bills thinking that shows in the total alone, and some list it beside the completion's tokens."""
        written = self.completion_tokens
        if written is not None and self.thought > written:
            written += self.thought
        if self.total_tokens and self.read and self.total_tokens >= self.read:
            return max(written or 0, self.total_tokens - self.read)
        return written

    @property
    def shows_thinking(self) -> bool:
        return bool(self.thought) or (self.completion_tokens is not None and self.written != self.completion_tokens)


class Completion(BaseModel):
    """`provider` is OpenRouter's field, and `prompt_text` vLLM's."""

    choices: list[Choice] = Field(min_length=1)
    model: OrDefault[str] = ""
    usage: OrDefault[Usage] = Usage()
    system_fingerprint: OrDefault[str] = ""
    provider: OrDefault[str] = ""
    prompt_text: OrDefault[str] = ""


class Listed(BaseModel):
    """`max_model_len` is vLLM's field, and `context_length` OpenRouter's."""

    id: str
    owned_by: OrDefault[str] = ""
    max_model_len: Maybe[TokenCount] = None
    context_length: Maybe[TokenCount] = None


class ModelList(BaseModel):
    data: list[OnErrorOmit[Listed]]


class Upstream(BaseModel):
    """One of OpenRouter's endpoints for a model. A provider may have several, such as `name/fp8` and `name/fp4`."""

    provider_name: str
    tag: Annotated[str, Field(pattern=r"^[\w./-]{1,100}$")]
    input_price: OrDefault[float] = Field(default=0, validation_alias=AliasPath("pricing", "prompt"))
    write_price: OrDefault[float] = Field(default=0, validation_alias=AliasPath("pricing", "input_cache_write"))


class UpstreamList(BaseModel):
    endpoints: list[OnErrorOmit[Upstream]] = Field(validation_alias=AliasPath("data", "endpoints"))


_REFUSED = re.compile("content_filter|refusal|safety|prohibited|recitation|blocklist")
_CUT = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
# Some servers report their own failure this way, with whatever text they had by then.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


@dataclass(frozen=True)
class Answer:
    """A reply, and what else its completion tells of the server.

    `written` is the text as the server sent it. `most_tokens` is the most that the model can have written, thinking
    included, and None where the server's count is seen to leave some out.
    """

    reply: Reply
    written: str
    most_tokens: int | None
    thought_apart: bool
    upstream: str | None
    from_ollama: bool
    counts_cache_writes: bool = False


OUT_OF_TOKENS = Answer(Reply("", Finish.LENGTH), "", None, thought_apart=True, upstream=None, from_ollama=False)
"""Stands for an error that says so. It has no counts, so it is booked as possibly billed in full."""


def read_answer(body: object, sampling: Sampling, *, key: str | None) -> Answer:
    """Raises ValueError for anything but a chat completion, so that an error page is never graded."""

    def clean(text: str) -> str:
        return hide_in_reply(storable(text), key)

    completion = Completion.model_validate(body)
    choice, usage = completion.choices[0], completion.usage
    message, reason, tokens = choice.message or _Message(), choice.finish_reason.lower(), choice.tokens
    refused = bool(_REFUSED.search(reason) or message.refusal)
    # A filter may take the whole message away.
    if reason in _BROKEN_OFF or not (choice.message or refused or reason in _CUT):
        raise ValueError(reason)
    written = clean(message.text or message.refusal)
    reply = Reply(
        text=written,
        finish=Finish.REFUSAL if refused else Finish.LENGTH if reason in _CUT else Finish.STOP,
        reasoning=clean(message.reasoning or message.reasoning_content),
        prompt_tokens=usage.read,
        completion_tokens=usage.written,
        cached_tokens=usage.cached,
        cache_write_tokens=usage.cache_writes or 0,
        model_version=clean(completion.model),
    )
    # A gateway whose model failed may still send the shell of a completion.
    if not (written.strip() or reply.reasoning.strip() or refused or (reason and usage.read)):
        raise ValueError(reason)
    most_tokens = _most_tokens(reply, usage)
    thinks_first = sampling.thinks_in_text or THINKING_LEFT_OPEN.search(completion.prompt_text)
    # A server that sends thinking apart has taken the closing tag out, so what text there is came after it.
    thought_ended = THINKING_TAG.search(written) or reply.reasoning not in ("", written)
    if sampling.reply_start:
        reply = _continued(reply, tokens, sampling)
    elif thinks_first and reply.finish is Finish.LENGTH and not thought_ended:
        # With its opening tag in the prompt and its closing tag not reached, thinking would pass for an answer.
        reply = replace(reply, text="", reasoning=written or reply.reasoning)
    elif tokens:
        reply = replace(reply, odds=_number_odds(written, tokens))
    return Answer(
        reply,
        written,
        most_tokens,
        thought_apart=usage.shows_thinking or bool(message.reasoning or message.reasoning_content),
        upstream=clean(completion.provider) or None,
        from_ollama=completion.system_fingerprint == "fp_ollama",
        counts_cache_writes=usage.cache_writes is not None,
    )


def read_beginning(raw: bytes, *, key: str | None) -> Answer | None:
    """What can be kept of a completion that was too large: a text that is itself too long for any metric to read."""
    with suppress(ValueError):
        body = from_json(raw.decode(errors="ignore"), allow_partial="trailing-strings")
        answer = read_answer(body, Sampling(), key=key)
        if len(answer.reply.text) > MOST_REPLY_CHARACTERS:
            return replace(answer, reply=replace(answer.reply, finish=Finish.LENGTH, odds=()))
    return None


def _most_tokens(reply: Reply, usage: Usage) -> int | None:
    if usage.written is None:
        return None
    if usage.shows_thinking:
        # Without a total there is no telling whether the thinking is part of the completion's count.
        unclear = not usage.total_tokens and usage.written == usage.completion_tokens
        return usage.written + (usage.thought if unclear else 0)
    return usage.written if usage.written >= max(1, len(f"{reply.reasoning} {reply.text}".split())) else None


def _continued(reply: Reply, tokens: list[Token], sampling: Sampling) -> Reply:
    """The reply with its start put back, ending at its number as a local model's does."""
    start, written = given_start(sampling), reply.text
    odds = _odds_after_start(start, written, tokens)
    end = number_end(written)
    if end is None or reply.finish is Finish.REFUSAL:
        return replace(reply, text=start + written, odds=odds)
    kept = tuple(each for each in odds if each.offset < len(start) + end)
    return replace(reply, text=start + written[:end], finish=Finish.STOP, odds=kept)


_WHOLE_NUMBER = re.compile(r"\s*[0-9]+\s*")


def _number_odds(text: str, tokens: list[Token]) -> tuple[NumberLogprobs, ...]:
    """Place each number token in the text.

    Token lengths can't be added up: a token may hold half a character, and the list may begin with thinking
    that the text lacks. Digits survive both, so the two are matched digit by digit, from the end.
    """
    if len(text) > MOST_REPLY_CHARACTERS:
        return ()
    places = [digit.start() for digit in re.finditer("[0-9]", text)]
    odds = []
    for token in reversed(tokens):
        if token.token.startswith(("bytes:", "\\x", "<0x", "<|")):
            continue
        digits = re.findall("[0-9]", token.token)
        if not digits or not places:
            continue
        taken = places[-len(digits) :]
        del places[-len(digits) :]
        if [text[place] for place in taken] != digits:
            return ()
        if _WHOLE_NUMBER.fullmatch(token.token) and token.top_logprobs:
            lead = len(token.token) - len(token.token.lstrip())
            odds.append(NumberLogprobs(max(0, taken[0] - lead), token.token, _numbers(token)))
    return () if places else tuple(reversed(odds))


def _odds_after_start(start: str, written: str, tokens: list[Token]) -> tuple[NumberLogprobs, ...]:
    """The odds in what follows a `reply_start`. The score is due at the first token that is not a space."""
    odds = [replace(each, offset=each.offset + len(start)) for each in _number_odds(written, tokens)]
    spaces = ""
    for token in tokens:
        if token.token.strip(" "):
            if not (token.top_logprobs and written.startswith(spaces + token.token)):
                break
            due = NumberLogprobs(len(start + spaces), storable(token.token), _numbers(token), forced=True)
            return (due, *(each for each in odds if each.offset > due.offset))
        spaces += token.token
    return tuple(odds)


def _numbers(token: Token) -> dict[str, float]:
    """Two tokens can be spelt alike, such as a digit and its raw byte. The likelier one counts."""
    weighed = [
        (each.logprob, each.token)
        for each in (*token.top_logprobs, token)
        if _WHOLE_NUMBER.fullmatch(each.token) and each.logprob is not None and math.isfinite(each.logprob)
    ]
    return {text: logprob for logprob, text in sorted(weighed)}
