"""Probes at launch: whether a server answers at all, and which settings its model takes.

Time alone can't tell a model that is thinking from a server that has hung. A second call, one token long, can.
"""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import permutations
from typing import TypeVar

from samework.domain.calls import CallError, Finish, Message, Request, Sampling
from samework.domain.measures import THINKING_TAG
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.base import NoAnswerError
from samework.providers.compatible.errors import Rejection
from samework.providers.compatible.request_body import allowed_replies, given_start, own_fields
from samework.providers.compatible.responses import Answer, Upstream
from samework.providers.compatible.truncation import Ask, words_in
from samework.providers.limits import usual_limit

T = TypeVar("T")

SMALL_TALK = (Message("user", "Say hello in one word."),)
# How Ollama, llama.cpp and LM Studio sign their lists. They load weights in a call, and may take one call at a time.
QUEUEING_OWNERS = ("library", "llamacpp", "organization_owner")
_USUAL_TIMEOUT = Endpoint.model_fields["timeout"].default
_LOG = logging.getLogger("samework.launch")
_NEVER_SAID = "qzvx"
_ROOM_TO_FINISH = 2048
_AZURES_TOP_LOGPROBS = 5
# These think when they see fit, which may not be in the trial call, and Anthropic's endpoint never shows it.
_MAY_THINK = re.compile("claude|gemini", re.IGNORECASE)
# From 3.6 Flash and 3.5 Flash-Lite on, Gemini takes a temperature and ignores it. No call can show that.
_IGNORES_TEMPERATURE = re.compile(r"(?:^|/)gemini-(?![12]\.|3-|3\.1-|3\.5-(?!flash-lite))", re.IGNORECASE)


class Liveness:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._said: set[str] = set()
        # Whoever sets a timeout knows how long their server takes.
        self._trusted = endpoint.timeout != _USUAL_TIMEOUT

    @contextmanager
    def waiting_for(self, what: str, *, seconds: float) -> Iterator[None]:
        """Says what is being waited for, unless it comes in a moment."""
        words = f"Waiting up to {seconds:g} seconds for {self._endpoint.base_url} to {what}."
        timer = asyncio.get_running_loop().call_later(limits.NOTICE_SECONDS, self._say, words)
        try:
            yield
        finally:
            timer.cancel()

    async def watch(self, call: Awaitable[T], *, model: str, is_alive: Callable[[], Awaitable[bool]]) -> T:
        """The call has the endpoint's whole timeout only once the server is known to be alive."""
        url, timeout, seconds = self._endpoint.base_url, self._endpoint.timeout, limits.SILENT_SECONDS
        what = f"answer a call to “{model}”"
        if self._trusted:
            with self.waiting_for(what, seconds=timeout):
                return await call

        async def extend() -> None:
            await asyncio.sleep(seconds / 3)
            if await is_alive() and not deadline.expired():
                deadline.reschedule(None)
                self._trusted = True
                self._say(f"{url} is up, and “{model}” is slow. Waiting up to {timeout:g} seconds for each call.")

        deadline = asyncio.timeout(seconds)
        check = asyncio.create_task(extend())
        try:
            async with deadline:
                with self.waiting_for(what, seconds=seconds):
                    return await call
        except TimeoutError:
            cause = f"{url} took a call to “{model}” and gave no answer in {seconds:g} seconds"
            fix = f"check the server and its log, or if it is only slow, set the endpoint's timeout to {2 * timeout:g}"
            raise NoAnswerError(f"{cause}; {fix}. The call may still be billed.") from None
        finally:
            check.cancel()
            await asyncio.wait([check])  # So that its own call is booked.

    def _say(self, words: str) -> None:
        if words not in self._said:
            self._said.add(words)
            _LOG.warning(words)


def for_vllm(wanted: Sampling) -> Sampling:
    """A prefilled score would come before any thinking."""
    thinking = bool(wanted.thinking)
    start = "" if thinking or not wanted.reply_start.strip() else wanted.reply_start
    # After "1" on a scale to 10, a mask leaves only "0" or the end of the reply. A model that meant to go on to a
    # new line would then be pushed from the lowest score to the highest.
    overlap = any(longer.startswith(shorter) for shorter, longer in permutations(set(wanted.choices), 2))
    choices = wanted.choices if start and not overlap else ()
    return replace(wanted, dialect="vllm", thinking=thinking, reply_start=start, choices=choices)


def _has_hidden_tokens(answer: Answer) -> bool:
    """No token is shorter than a byte, and a few go to the chat template."""
    return (answer.reply.completion_tokens or 0) > len(answer.written.encode()) + 16


def _continues(sampling: Sampling, answer: Answer) -> bool:
    """Whether the model went on from the start that its reply was given, with no thinking first."""
    written = answer.written.strip()
    began_anew = written.startswith(given_start(sampling).strip())
    cut_unseen = answer.reply.finish is Finish.LENGTH and not answer.written
    return not (began_anew or cut_unseen or answer.thought_apart or THINKING_TAG.search(written))


async def _obeys_start(ask: Ask, request: Request) -> bool:
    """Held to the scale, a model writes a score whether or not the server has begun its reply."""
    sampling = replace(request.sampling, choices=())
    return _continues(sampling, await ask(replace(request, sampling=sampling)))


async def _obeys_choices(ask: Ask, request: Request) -> bool:
    """vLLM ignores a field that it does not know, and a score may be on the scale by the model's own choice."""
    sampling = replace(request.sampling, choices=(_NEVER_SAID,), max_tokens=16)
    return (await ask(replace(request, sampling=sampling))).written in allowed_replies(sampling)


class CapabilityProbe:
    """`ask` raises `Rejection` for an error that another try would not cure. `upstreams` are OpenRouter's."""

    def __init__(self, ask: Ask, request: Request, *, context: int | None, upstreams: Sequence[Upstream] = ()) -> None:
        self._ask, self._request, self._context, self._upstreams = ask, request, context, upstreams
        self._own_limit = request.sampling.max_tokens
        on_vllm = request.sampling.dialect == "vllm"
        self._thinks = bool(request.sampling.thinking if on_vllm else _MAY_THINK.search(request.model))
        self._ceiling: int | None = None
        self._may_pin = not own_fields(request.sampling).get("provider", {}).keys() & {"only", "order"}

    async def run(self) -> tuple[Sampling, Answer]:
        """Each round gives something up or learns something for good, so the rounds come to an end."""
        sampling = self._request.sampling
        if _IGNORES_TEMPERATURE.search(self._request.model):
            sampling = replace(sampling, temperature=None)
        while True:
            sampling = self._limited(sampling)
            try:
                request = replace(self._request, sampling=sampling)
                if sampling.choices and not await _obeys_start(self._ask, request):
                    sampling = replace(sampling, reply_start="", choices=())
                    continue
                if sampling.choices and not await _obeys_choices(self._ask, request):
                    sampling = replace(sampling, choices=())
                    continue
                answer = await self._ask(request)
            except Rejection as rejection:
                sampling = self._without_refused(sampling, rejection)
                continue
            learnt = self._limited(await self._learn(sampling, answer))
            # Where thinking lies changes nothing that is sent, and only how a cut reply is read.
            if answer.reply.finish is not Finish.LENGTH:
                sampling = replace(sampling, thinks_in_text=learnt.thinks_in_text)
            if learnt == sampling:
                tokens = answer.reply.prompt_tokens
                return replace(sampling, trial_size=(words_in(request.prompt), tokens) if tokens else None), answer
            sampling = learnt

    def _limited(self, sampling: Sampling) -> Sampling:
        usual = usual_limit(sampling, thinks=self._thinks, context=self._context)
        return replace(sampling, max_tokens=self._own_limit or min(usual, self._ceiling or usual))

    async def _learn(self, sampling: Sampling, answer: Answer) -> Sampling:
        if sampling.reply_start:
            return sampling if _continues(sampling, answer) else replace(sampling, reply_start="", choices=())
        if sampling.dialect == "openrouter" and self._may_pin and not sampling.upstream:
            sampling = replace(sampling, upstream=answer.upstream, upstream_tag=next(self._tags(answer.upstream), None))
        cut = answer.reply.finish is Finish.LENGTH
        if answer.thought_apart or _has_hidden_tokens(answer) or (cut and not answer.written):
            self._thinks = True
        elif not sampling.thinks_in_text and (
            THINKING_TAG.search(answer.written) or (cut and await self._thinks_untagged(sampling))
        ):
            self._thinks = True
            return replace(sampling, thinks_in_text=True)
        return sampling

    def _tags(self, upstream: str | None, *, after: str | None = None) -> Iterator[str]:
        """A provider's name, or a tag with no slash, matches all its endpoints, which differ in their quantization."""
        tags = [each.tag for each in self._upstreams if each.provider_name == upstream]
        exact = sorted({tag for tag in tags if "/" in tag and len(tags) > 1})
        return (tag for tag in exact if not after or tag > after)

    async def _thinks_untagged(self, sampling: Sampling) -> bool:
        """A reply that was cut may be thinking whose opening tag is in the prompt. A short one shows how it ends."""
        room = min(_ROOM_TO_FINISH, usual_limit(sampling, thinks=True, context=self._context))
        short = replace(self._request, prompt=SMALL_TALK, sampling=replace(sampling, max_tokens=room))
        with suppress(Rejection, CallError):
            answer = await self._ask(short)
            return bool(THINKING_TAG.search(answer.written)) or (answer.reply.completion_tokens or 0) >= room
        return False

    def _without_refused(self, sampling: Sampling, rejection: Rejection) -> Sampling:
        """Raises the rejection if it is not about a setting."""
        text = rejection.text
        # A provider that an earlier task has settled stays, and a setting gives way.
        if rejection.status == 404 and sampling.upstream and not self._request.sampling.upstream:
            if sampling.upstream_tag:
                others = self._tags(sampling.upstream, after=sampling.upstream_tag)
                return replace(sampling, upstream_tag=next(others, None))
            self._may_pin = False
            return replace(sampling, upstream=None)
        # OpenRouter does not say which setting no provider takes.
        any_of_them = rejection.status < 500 and "no endpoints found that can handle" in text
        if not any_of_them and rejection.status not in (400, 403, 422):
            raise rejection
        limit = sampling.max_tokens or 0
        too_much = rejection.too_long or re.search("max_(completion_|output_)?tokens", text)
        if "max_completion_tokens" in text and sampling.length_field == "max_tokens" and not rejection.too_long:
            # Only reasoning models insist on it, and they may not happen to think in this one call.
            self._thinks = True
            return replace(sampling, length_field="max_completion_tokens")
        blamed = rejection.param or text
        if "top_logprobs" in blamed and sampling.logprobs and sampling.top_logprobs > _AZURES_TOP_LOGPROBS:
            return replace(sampling, top_logprobs=_AZURES_TOP_LOGPROBS)
        if (any_of_them or "logprobs" in blamed) and sampling.logprobs:
            return replace(sampling, logprobs=False, top_logprobs=Sampling.top_logprobs)
        if (any_of_them or "temperature" in blamed) and sampling.temperature is not None:
            return replace(sampling, temperature=None)
        if re.search("structured.output|grammar", text) and sampling.choices:
            return replace(sampling, choices=())
        if "continue_final_message" in text and sampling.reply_start:
            return replace(sampling, reply_start="", choices=())
        if "chat_template" in text and sampling.thinking is not None:
            return replace(sampling, thinking=None)
        if too_much and not self._own_limit and limit > usual_limit(sampling):
            self._ceiling = limit // 2
            return sampling
        raise rejection
