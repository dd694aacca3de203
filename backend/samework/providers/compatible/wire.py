"""Requests to JSON bodies, and JSON bodies to replies."""

import math
import re
from typing import Any

from pydantic import BaseModel, Field

from samework.domain.calls import Finish, NumberOdds, Reply, Request, as_sent
from samework.domain.text import storable

TOP_LOGPROBS = 20
_WHOLE_NUMBER = re.compile(r"\s*[0-9]+\s*")
_FINISHES = {"length": Finish.LENGTH, "content_filter": Finish.REFUSAL}
# Some servers report their own failure this way, with whatever text they had by then.
_BROKEN_OFF = ("error", "abort")


class _Candidate(BaseModel):
    token: str
    logprob: float | None = None


class _Token(_Candidate):
    top_logprobs: list[_Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Usage | None = None


def request_body(request: Request) -> dict[str, Any]:
    sampling = request.sampling
    body: dict[str, Any] = {"model": request.model, "messages": as_sent(request.prompt)}
    if sampling.max_tokens is not None:
        body[sampling.length_field] = sampling.max_tokens
    if sampling.temperature is not None:
        body["temperature"] = sampling.temperature
    if sampling.logprobs:
        body |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
    return body


def read_reply(body: object) -> Reply:
    """Raises ValueError for anything but a chat completion, so that an error page is never graded."""
    completion = _Completion.model_validate(body)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    if choice.finish_reason in _BROKEN_OFF:
        raise ValueError(choice.finish_reason)
    message = choice.message
    text = "".join(part.text for part in message.content) if isinstance(message.content, list) else message.content
    text = storable(text or message.refusal or "")
    return Reply(
        text=text,
        finish=Finish.REFUSAL if message.refusal else _FINISHES.get(choice.finish_reason or "", Finish.STOP),
        reasoning=storable(message.reasoning or message.reasoning_content or ""),
        odds=_number_odds(text, (choice.logprobs and choice.logprobs.content) or []),
        prompt_tokens=usage.prompt_tokens,
        completion_tokens=usage.completion_tokens,
        model_version=storable(completion.model or ""),
    )


def _number_odds(text: str, tokens: list[_Token]) -> tuple[NumberOdds, ...]:
    """Place each number token in the text.

    Token lengths can't be added up: a token may hold half a character, and the list may begin with thinking
    that the text lacks. Digits survive both, so the two are matched digit by digit, from the end.
    """
    places = [digit.start() for digit in re.finditer("[0-9]", text)]
    odds = []
    for token in reversed(tokens):
        if token.token.startswith(("bytes:", "\\x", "<0x", "<|")):
            continue
        digits = re.findall("[0-9]", token.token)
        if not digits or not places:
            continue
        places, taken = places[: -len(digits)], places[-len(digits) :]
        if [text[place] for place in taken] != digits:
            return ()
        candidates = [*(token.top_logprobs or []), token]
        if _WHOLE_NUMBER.fullmatch(token.token) and len(candidates) > 1:
            logprobs = {
                candidate.token: candidate.logprob
                for candidate in candidates
                if _WHOLE_NUMBER.fullmatch(candidate.token)
                and candidate.logprob is not None
                and math.isfinite(candidate.logprob)
            }
            lead = len(token.token) - len(token.token.lstrip())
            odds.append(NumberOdds(max(0, taken[0] - lead), token.token, logprobs))
    return () if places else tuple(reversed(odds))
