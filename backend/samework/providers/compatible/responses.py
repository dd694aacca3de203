"""Parsing a chat completion into a reply. Only the message has to make sense: odd extras never cost a reply."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, OnErrorOmit, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import from_json

from samework.domain.calls import Finish, NumberLogprobs, Reply, Sampling
from samework.domain.measures import MOST_REPLY_CHARACTERS, THINKING_LEFT_OPEN, THINKING_TAG
from samework.domain.text import storable
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.compatible.request_body import given_start
from samework.providers.limits import number_end

T = TypeVar("T")


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


Maybe = Annotated[T | None, WrapValidator(_or_none)]
TokenCount = Annotated[int, Field(strict=True, ge=0, le=10**8)]


class Candidate(BaseModel):
    token: str
    logprob: Maybe[float] = None


class Token(Candidate):
    top_logprobs: Maybe[list[Candidate]] = None


class _Logprobs(BaseModel):
    content: list[Token]


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: Maybe[str] = None
    reasoning: Maybe[str] = None
    reasoning_content: Maybe[str] = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class Choice(BaseModel):
    message: _Message | None = None
    finish_reason: Maybe[str] = None
    logprobs: Maybe[_Logprobs] = None


class _Details(BaseModel):
    cached_tokens: Maybe[TokenCount] = None
    reasoning_tokens: Maybe[TokenCount] = None


class Usage(BaseModel):
    prompt_tokens: Maybe[TokenCount] = None
    completion_tokens: Maybe[TokenCount] = None
    total_tokens: Maybe[TokenCount] = None
    prompt_tokens_details: Maybe[_Details] = None
    completion_tokens_details: Maybe[_Details] = None

    @property
    def cached(self) -> int | None:
        return self.prompt_tokens_details.cached_tokens if self.prompt_tokens_details else None

    @property
    def read(self) -> int | None:
        """No prompt is empty, so 0 stands for a server that does not count. Some leave a cache hit out."""
        if self.cached and self.prompt_tokens is not None and self.cached > self.prompt_tokens:
            return self.prompt_tokens + self.cached
        return self.prompt_tokens or None

    @property
    def thought(self) -> int:
        return (self.completion_tokens_details.reasoning_tokens or 0) if self.completion_tokens_details else 0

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
    model: Maybe[str] = None
    usage: Maybe[Usage] = None
    system_fingerprint: Maybe[str] = None
    provider: Maybe[str] = None
    prompt_text: Maybe[str] = None


class Listed(BaseModel):
    """`max_model_len` is vLLM's field, and `context_length` OpenRouter's."""

    id: str
    owned_by: Maybe[str] = None
    max_model_len: Maybe[TokenCount] = None
    context_length: Maybe[TokenCount] = None


class ModelList(BaseModel):
    data: list[OnErrorOmit[Listed]]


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


def read_answer(body: object, sampling: Sampling, *, key: str | None) -> Answer:
    """Raises ValueError for anything but a chat completion, so that an error page is never graded."""

    def clean(text: str | None) -> str:
        return hide_in_reply(storable(text), key) if text else ""

    completion = Completion.model_validate(body)
    choice, usage = completion.choices[0], completion.usage or Usage()
    message, reason = choice.message, (choice.finish_reason or "").lower()
    refused = bool(_REFUSED.search(reason) or (message and message.refusal))
    # A filter may take the whole message away.
    if reason in _BROKEN_OFF or not (message or refused or reason in _CUT):
        raise ValueError(reason)
    written = clean(message.text or message.refusal) if message else ""
    reply = Reply(
        text=written,
        finish=Finish.REFUSAL if refused else Finish.LENGTH if reason in _CUT else Finish.STOP,
        reasoning=clean(message.reasoning or message.reasoning_content) if message else "",
        prompt_tokens=usage.read,
        completion_tokens=usage.written,
        cached_tokens=usage.cached,
        model_version=clean(completion.model),
    )
    # A gateway whose model failed may still send the shell of a completion.
    if not (written.strip() or reply.reasoning.strip() or refused or (reason and usage.read)):
        raise ValueError(reason)
    most_tokens = _most_tokens(reply, usage)
    tokens = choice.logprobs.content if choice.logprobs else []
    thinks_first = sampling.thinks_in_text or THINKING_LEFT_OPEN.search(completion.prompt_text or "")
    # A server that sends thinking apart has taken the closing tag out, so what text there is came after it.
    thought_ended = THINKING_TAG.search(written) or reply.reasoning not in ("", written)
    if sampling.reply_start:
        reply = _continued(reply, tokens, sampling)
    elif thinks_first and reply.finish is Finish.LENGTH and not thought_ended:
        # With its opening tag in the prompt and its closing tag not reached, thinking would pass for an answer.
        reply = replace(reply, text="", reasoning=written or reply.reasoning)
    elif tokens:
        reply = replace(reply, odds=number_odds(written, tokens))
    return Answer(
        reply,
        written,
        most_tokens,
        thought_apart=usage.shows_thinking or bool(message and (message.reasoning or message.reasoning_content)),
        upstream=clean(completion.provider) or None,
        from_ollama=completion.system_fingerprint == "fp_ollama",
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
    odds = odds_after_start(start, written, tokens)
    end = number_end(written)
    if end is None or reply.finish is Finish.REFUSAL:
        return replace(reply, text=start + written, odds=odds)
    kept = tuple(each for each in odds if each.offset < len(start) + end)
    return replace(reply, text=start + written[:end], finish=Finish.STOP, odds=kept)


_WHOLE_NUMBER = re.compile(r"\s*[0-9]+\s*")


def number_odds(text: str, tokens: list[Token]) -> tuple[NumberLogprobs, ...]:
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


def odds_after_start(start: str, written: str, tokens: list[Token]) -> tuple[NumberLogprobs, ...]:
    """The odds in what follows a `reply_start`. The score is due at the first token that is not a space."""
    odds = [replace(each, offset=each.offset + len(start)) for each in number_odds(written, tokens)]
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
        for each in (*(token.top_logprobs or []), token)
        if _WHOLE_NUMBER.fullmatch(each.token) and each.logprob is not None and math.isfinite(each.logprob)
    ]
    return {text: logprob for logprob, text in sorted(weighed)}
