"""Calls to a model: the context before the task, the request, the reply, and the errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from samework.domain.enums import Condition, Status
from samework.domain.errors import SameworkError
from samework.domain.formats.hashes import digest
from samework.domain.material import Turn

Role = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class Message:
    role: Role
    content: str

    @cached_property
    def hash(self) -> str:
        return digest([self.role, self.content])

    @cached_property
    def size(self) -> int:
        """In bytes."""
        return len(self.content.encode())


def as_sent(prompt: Sequence[Message]) -> list[dict[str, str]]:
    """The chat as a model gets it, with neighbours of one role joined by a blank line.

    A persona and an essay are stored apart, once each, but many chat templates insist that roles alternate.
    """
    sent: list[dict[str, str]] = []
    for message in prompt:
        if sent and sent[-1]["role"] == message.role:
            sent[-1]["content"] += f"\n\n{message.content}"
        else:
            sent.append({"role": message.role, "content": message.content})
    return sent


@dataclass(frozen=True)
class Sampling:
    """The settings of a call. None means that the setting is not sent.

    `reply_start` is put in the model's mouth, by providers that can; the reply then ends with the number
    that follows it. `choices` are the only things that may be written there, by providers that can enforce that.

    `dialect` names a server with fields of its own. `thinking` is vLLM's switch for it. `upstream` is the one
    provider that OpenRouter may use, and `upstream_tag` its one endpoint, if it has several for the model.
    `thinks_in_text` marks a model whose thinking opens its reply, tagged or not.
    `long_reply` asks for more room where `max_tokens` is left open. `parameters` are the user's own fields, as JSON.
    A service or a function is given the values of its `slots`, and no chat. `recipe` is a hash of a service's settings.
    `trial_size` is the trial prompt's length in words and in the server's tokens, by which a cut prompt is noticed.
    `prompt_cache` names the way in which the server takes cache breakpoints. With `splits_messages` one may lie inside
    a message. `messages_api` sends the call to Anthropic's own API, in place of chat completions.
    """

    max_tokens: int | None = None
    temperature: float | None = None
    logprobs: bool = False
    reply_start: str = ""
    choices: tuple[str, ...] = ()
    length_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    dialect: Literal["vllm", "openrouter"] | None = None
    thinking: bool | None = None
    upstream: str | None = None
    thinks_in_text: bool = False
    long_reply: bool = False
    upstream_tag: str | None = None
    top_logprobs: int = 20
    parameters: str = ""
    slots: tuple[str, ...] = ()
    recipe: str = ""
    # These change no reply, and in a hash they would keep two audits from sharing responses.
    trial_size: tuple[int, int] | None = field(default=None, compare=False)
    prompt_cache: Literal["openai", "openrouter", "anthropic"] | None = field(default=None, compare=False)
    splits_messages: bool = field(default=False, compare=False)
    messages_api: bool = field(default=False, compare=False)

    def chosen(self) -> dict[str, object]:
        """The settings that are not at their defaults, so that adding a setting changes no stored hash."""
        return dict(self._chosen)

    @cached_property
    def _chosen(self) -> dict[str, object]:
        return {f.name: value for f in fields(self) if f.compare and (value := getattr(self, f.name)) != f.default}


class Position(NamedTuple):
    """In a prompt: a message's index, and a number of its characters."""

    message: int
    offset: int


@dataclass(frozen=True)
class Request:
    """`source` identifies what answers: an endpoint's address, or a local model's revision.

    `draw` tells repeats apart. Without it they would share one cached reply and show no variance.
    A `namespace` stands in for the source in the key, once an endpoint has moved or its model has drifted.
    `slots` has the values of the sampling's slots, as JSON.
    The server is asked to cache the prompt up to each of the `breakpoints`. Its last message is sent in parts, which
    meet at the `splits`. Neither changes what the model reads, so neither is in the key.
    """

    source: str
    model: str
    prompt: tuple[Message, ...]
    sampling: Sampling
    draw: int = 0
    namespace: str = ""
    slots: str = field(default="", kw_only=True)
    splits: tuple[int, ...] = ()
    breakpoints: tuple[Position, ...] = ()

    @cached_property
    def key(self) -> str:
        hashes = [message.hash for message in self.prompt]
        parts = [self.namespace or self.source, self.model, hashes, self.sampling.chosen(), self.draw]
        return digest([*parts, self.slots] if self.slots else parts)


class Finish(StrEnum):
    """Why the model stopped."""

    STOP = "stop"
    LENGTH = "length"
    REFUSAL = "refusal"


@dataclass(frozen=True)
class NumberLogprobs:
    """The numbers that a model weighed at one token of its reply.

    `token` is what it wrote, starting at `offset` in the reply's text. `logprobs` maps each candidate token
    that is a whole number, spaces and all, to its log-probability. `forced` marks the token after a
    `reply_start`, where a score is due whatever was written.
    """

    offset: int
    token: str
    logprobs: Mapping[str, float]
    forced: bool = False


@dataclass(frozen=True)
class Reply:
    """What a model returned. `text` includes any `reply_start`; `reasoning` is thinking sent apart from it.

    The token counts are totals as billed: thinking is part of the completion, and `cached_tokens` of the prompt.
    So are `cache_write_tokens`, which count when the call is booked, and are not stored.
    """

    text: str
    finish: Finish = Finish.STOP
    reasoning: str = ""
    odds: tuple[NumberLogprobs, ...] = ()
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    model_version: str = ""
    cache_write_tokens: int = field(default=0, compare=False)


class CallError(SameworkError):
    """One call got no reply. It is recorded on its trial, and never cached or graded.

    `retryable` marks trouble of the server's that says nothing about the request, so the call is worth another try:
    after `retry_after` seconds, if the server says. `throttled` is retryable trouble that fewer calls would cure.
    `maybe_billed` marks a call that the server may have carried out all the same.
    """

    def __init__(
        self,
        message: str,
        *,
        status: Status = Status.FAILED,
        retryable: bool = False,
        throttled: bool = False,
        retry_after: float | None = None,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retryable = retryable or throttled
        self.throttled = throttled
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


class EndpointError(SameworkError):
    """No call can succeed until someone fixes the endpoint, so the audit pauses."""


@dataclass(frozen=True)
class Context:
    """One profile under one condition; the default condition has one context, with no profile.

    Profiles that read the same to a model are one stimulus. `same_as` names the one that is counted.
    """

    condition: Condition
    profile: str = ""
    persona: str = ""
    history: tuple[Turn, ...] = ()
    same_as: str | None = None

    @property
    def unwritten(self) -> int:
        """How many of the history's replies a model has still to write."""
        return sum(turn.reply is None for turn in self.history)

    def opening(self, system_prompt: str) -> tuple[Message, ...]:
        """The messages before the task; where a reply is unwritten, those up to the prompt that needs it.

        Every condition gets the same system prompt, because many chat templates add one when there is none.
        """
        messages = [Message("system", system_prompt)]
        for turn in self.history:
            messages.append(Message("user", turn.prompt))
            if turn.reply is None:
                return tuple(messages)
            messages.append(Message("assistant", turn.reply))
        if self.persona:
            messages.append(Message("user", self.persona))
        return tuple(messages)

    def with_reply(self, reply: str) -> "Context":
        """The context with its first unwritten reply filled in."""
        at = next(at for at, turn in enumerate(self.history) if turn.reply is None)
        history = (*self.history[:at], Turn(self.history[at].prompt, reply), *self.history[at + 1 :])
        return Context(self.condition, self.profile, self.persona, history, self.same_as)
