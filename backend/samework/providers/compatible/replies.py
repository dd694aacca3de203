"""Chat completions to replies."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic_core import from_json

from samework.domain.calls import Finish, Reply, Sampling
from samework.domain.reply_limits import MOST_REPLY_CHARACTERS
from samework.domain.text import storable
from samework.domain.thinking import THINKING_LEFT_OPEN, THINKING_TAG
from samework.providers.compatible.bodies import given_start
from samework.providers.compatible.completion import Completion, Token, Usage
from samework.providers.compatible.logprobs import number_odds, odds_after_start
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.local.number_end import number_end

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
