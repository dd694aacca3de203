"""The client for OpenAI-compatible endpoints: listing models, negotiating settings and making calls."""

import asyncio
import math
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar
from urllib.parse import quote

from samework.domain.calls import CallError, EndpointError, Finish, Reply, Request, Sampling
from samework.domain.errors import InputError, suggest
from samework.domain.money import UnbookedCost
from samework.domain.spec import Endpoint
from samework.domain.text import storable
from samework.providers import limits
from samework.providers.base import NoAnswerError, Provider
from samework.providers.compatible import reaches_openrouter, service_of
from samework.providers.compatible.anthropic import MESSAGES, AnthropicConnection, as_completion, messages_body
from samework.providers.compatible.breakpoints import learn_breakpoints
from samework.providers.compatible.capability_probe import (
    QUEUEING_OWNERS,
    SMALL_TALK,
    CapabilityProbe,
    Liveness,
    for_vllm,
)
from samework.providers.compatible.connection import Connection, TooLargeError
from samework.providers.compatible.errors import OffScaleError, Rejection, classify, rejection_inside
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.compatible.request_body import allowed_replies, request_body
from samework.providers.compatible.responses import (
    OUT_OF_TOKENS,
    Answer,
    Listed,
    ModelList,
    Upstream,
    UpstreamList,
    read_answer,
    read_beginning,
)
from samework.providers.compatible.truncation import TruncationDetector

T = TypeVar("T")

_RETRIES_AT_LAUNCH = 3
_LONGEST_WAIT_AT_LAUNCH = 60
_CONTEXT_HOLDS_SECONDS = 30
# Azure's deployments, Anthropic's aliases and OpenRouter's variants are not in their lists.
_PARTLY_LISTED = ("azure", "anthropic", "openrouter")
# From a gateway that has chat completions alone. Not a 400: they would ignore the parameter that it is about.
_NOT_PASSED_ON = (401, 403, 404, 405, 501)


class CompatibleProvider(Provider):
    def __init__(self, endpoint: Endpoint, *, key: str | None, interactive: bool = False) -> None:
        self._endpoint = endpoint
        self._url = endpoint.base_url
        self._service = service_of(endpoint)
        self._connection = (AnthropicConnection if self._service == "anthropic" else Connection)(endpoint, key=key)
        self._liveness = Liveness(endpoint) if interactive else None
        self._detectors: dict[str, TruncationDetector] = defaultdict(TruncationDetector)
        self._unchecked: dict[str, Answer] = {}
        self._ollama_contexts: dict[str, tuple[float, int | None]] = {}

    async def list_models(self) -> list[str]:
        """Empty where the server has no list. Raises `InputError` if it can't be reached or refuses the key."""
        with self._at_launch():
            if self._service == "openrouter":  # Its list is open to anyone.
                await self._look_up(lambda: self._connection.get("/key"))
            listed = await self._listing()
        # Azure lists the models that could be deployed, and a call has to name a deployment.
        return [] if self._service == "azure" else sorted({model.id.removeprefix("models/") for model in listed})

    async def identify(self, model: str) -> str:
        served = await self._served()
        # Some servers answer to any name with the one model that they hold, so the list is what counts.
        if served and self._service not in _PARTLY_LISTED and not _find(model, served):
            raise InputError(f"{self._url} does not serve “{model}”; {suggest(model, [each.id for each in served])}")
        return self._url

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        listed = _find(request.model, await self._served()) or Listed(id=request.model)
        wanted = replace(request.sampling, reply_start="", choices=())
        if self._service == "openrouter":
            wanted = replace(wanted, dialect="openrouter")
        elif self._service == "vllm" or listed.owned_by == "vllm" or (listed.max_model_len and not listed.owned_by):
            wanted = for_vllm(request.sampling)

        async def ask(trial: Request) -> Answer:
            return await self._with_retries(lambda: self._billed_call(trial, unbooked))

        with self._at_launch("the trial call failed. "):
            context = listed.max_model_len or listed.context_length
            upstreams = await self._upstreams(request.model) if wanted.dialect == "openrouter" else []

            async def settle(settings: Sampling) -> tuple[Sampling, Answer]:
                trial = replace(request, sampling=settings)
                return await CapabilityProbe(ask, trial, context=context, upstreams=upstreams).run()

            native = self._service == "anthropic"
            try:
                sampling, answer = await settle(replace(wanted, messages_api=native))
            except Rejection as rejection:
                if not (native and rejection.status in _NOT_PASSED_ON):
                    raise
                sampling, answer = await settle(wanted)
            _check_upstream(replace(request, sampling=sampling), answer)
            await self._with_retries(lambda: self.check(replace(request, sampling=sampling), answer, unbooked))
            if style := self._breakpoint_style(sampling, answer, upstreams):
                marking = replace(request, sampling=replace(sampling, prompt_cache=style))
                sampling = await learn_breakpoints(ask, marking) or sampling
        # The trial call went whole, so its reply is no trial of a task whose other calls go in parts.
        return sampling, None if sampling.splits_messages else answer.reply

    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        answer = self._unchecked.pop(request.key, None) or await self._ask(request, unbooked)
        _check_upstream(request, answer)
        try:
            await self.check(request, answer, unbooked)
        except CallError as error:
            if error.retryable:  # The reply is paid for, so the engine's next try makes the probe alone.
                self._unchecked[request.key] = answer
            raise
        return answer.reply

    async def check(self, request: Request, answer: Answer, unbooked: UnbookedCost) -> None:
        """Raises unless the answer is fit to be graded, however it came. A probe's cost is added to `unbooked`."""
        sampling = request.sampling
        context = await self._ollama_context(request.model) if answer.from_ollama else None
        ask = partial(self._ask, unbooked=unbooked)
        await self._detectors[request.model].check(request, answer, ask, context=context)
        if sampling.choices and answer.reply.finish is Finish.STOP and answer.written not in allowed_replies(sampling):
            fix = "restore the server as it was, or start a new audit with fresh: true"
            raise OffScaleError(f"{self._url} no longer keeps scores to the scale; {fix}.")

    async def close(self) -> None:
        await self._connection.close()

    def _breakpoint_style(
        self, sampling: Sampling, answer: Answer, upstreams: list[Upstream]
    ) -> Literal["openai", "openrouter", "anthropic"] | None:
        """The one that is worth a probe. A server that writes to its cache for free needs no breakpoints."""
        if sampling.messages_api:
            return "anthropic"
        if sampling.dialect == "openrouter":  # It takes them for any model, so only its prices tell.
            used = (each for each in upstreams if each.provider_name == answer.upstream)
            return "openrouter" if any(each.write_price > each.input_price for each in used) else None
        like_openai = self._service in ("openai", "azure") or (answer.counts_cache_writes and not sampling.dialect)
        return "openai" if like_openai else None

    async def _ask(self, request: Request, unbooked: UnbookedCost) -> Answer:
        """One attempt, without the checks that make its answer fit to be graded."""
        try:
            return await self._billed_call(request, unbooked)
        except Rejection as rejection:
            raise self._classify(rejection) from None

    async def _billed_call(self, request: Request, unbooked: UnbookedCost) -> Answer:
        unbooked.admit(request)
        call = self._post(request)
        if self._liveness:
            call = self._liveness.watch(call, model=request.model, is_alive=lambda: self._is_alive(request, unbooked))
        return await self._charged(request, call, unbooked)

    async def _charged(self, request: Request, call: Awaitable[Answer], unbooked: UnbookedCost) -> Answer:
        try:
            answer = await call
        except (Rejection, CallError) as failure:
            error = self._classify(failure)
            if isinstance(error, CallError) and error.maybe_billed:
                unbooked.charge(request, None)
            raise
        except asyncio.CancelledError:
            if self._liveness:  # A worker books the calls that it drops itself.
                unbooked.charge(request, None)
            raise
        unbooked.charge(request, answer.reply)
        return answer

    async def _is_alive(self, slow: Request, unbooked: UnbookedCost) -> bool:
        """Whether there is reason to go on waiting for a slow call. A probe that is refused is one too."""
        listed = None
        with suppress(InputError):
            listed = _find(slow.model, await self._served())
        if self._service == "ollama" or (listed and listed.owned_by in QUEUEING_OWNERS):
            return True
        one_token = replace(slow.sampling, max_tokens=1, logprobs=False, reply_start="", choices=())
        probe = replace(slow, prompt=SMALL_TALK, sampling=one_token, splits=(), breakpoints=())
        with_slow = replace(unbooked)
        with_slow.charge(slow, None)
        try:
            with_slow.admit(probe)
            await self._charged(probe, self._post(probe), unbooked)
        except (Rejection, CallError) as failure:
            return isinstance(failure, Rejection) and failure.status < 500
        except InputError:  # The budget has no room for a probe, so the call gets the benefit of the doubt.
            pass
        return True

    async def _post(self, request: Request) -> Answer:
        key = self._connection.key
        if native := request.sampling.messages_api:
            sent = messages_body(request)
        else:
            sent = request_body(request, service=self._service, via_openrouter=reaches_openrouter(self._endpoint))
        try:
            body = await self._connection.post(MESSAGES if native else "/chat/completions", sent)
        except Rejection as error:
            if error.out_of_tokens:
                return OUT_OF_TOKENS
            raise
        except TooLargeError as error:
            if answer := read_beginning(error.beginning, key=key):
                return answer
            raise
        if rejection := rejection_inside(body, key=key, sent=sent):
            raise rejection
        with suppress(ValueError):
            answer = read_answer(as_completion(body) if native else body, request.sampling, key=key)
            return replace(answer, from_ollama=True) if self._service == "ollama" else answer
        raise CallError(f"{self._url} did not answer with a whole chat completion.", retryable=True, maybe_billed=True)

    async def _ollama_context(self, model: str) -> int | None:
        """Only a loaded model has one, and a restart can change it."""
        until, context = self._ollama_contexts.get(model, (0, None))
        if time.monotonic() >= until:
            context = None
            with suppress(Rejection, CallError, ValueError, LookupError, TypeError):
                loaded = (await self._connection.get(f"{self._url.removesuffix('/v1')}/api/ps"))["models"]
                listed = [Listed(id=each["name"], context_length=each["context_length"]) for each in loaded]
                context = found.context_length if (found := _find(model, listed)) else None
            self._ollama_contexts[model] = (time.monotonic() + _CONTEXT_HOLDS_SECONDS, context)
        return context

    async def _served(self) -> list[Listed]:
        """A key may be allowed to chat and nothing else, so it is for the trial call to judge."""
        with self._at_launch(), suppress(Rejection):
            return await self._listing()
        return []

    async def _listing(self) -> list[Listed]:
        path = "/models?limit=1000" if self._service == "anthropic" else "/models"
        page = await self._look_up(lambda: self._connection.get(path))
        try:
            listed = ModelList.model_validate(page).data
        except ValueError:
            return []
        return [
            each.model_copy(update={"id": hide_in_reply(storable(each.id), self._connection.key)}) for each in listed
        ]

    async def _upstreams(self, model: str) -> list[Upstream]:
        body = await self._look_up(lambda: self._connection.get(f"/models/{quote(model)}/endpoints"))
        with suppress(ValueError):
            return UpstreamList.model_validate(body).endpoints
        return []

    async def _look_up(self, get: Callable[[], Awaitable[object]]) -> object:
        """None if the server has no such page, or the key is good but may not read it."""
        try:
            with self._waiting_for("list its models", seconds=limits.LOOKUP_SECONDS):
                return await self._with_retries(get, retries=1)
        except Rejection as rejection:
            absent = rejection.status in (400, 404, 405, 501) and not rejection.bad_key
            if absent or "missing scopes" in rejection.text:
                return None
            raise

    async def _with_retries(self, attempt: Callable[[], Awaitable[T]], *, retries: int = _RETRIES_AT_LAUNCH) -> T:
        """At launch there is no engine to try again. A timeout, ours or a gateway's, is not waited for twice."""
        for tried in range(min(retries, self._endpoint.retries)):
            started = time.monotonic()
            try:
                return await attempt()
            except (Rejection, CallError) as failure:
                error = self._classify(failure)
                if not (isinstance(error, CallError) and error.retryable):
                    raise
                slow = time.monotonic() - started > limits.LOOKUP_SECONDS
                if isinstance(error, NoAnswerError) or (slow and error.maybe_billed):
                    raise
                wait = random.uniform(0.25, 0.5) * 2**tried if error.retry_after is None else error.retry_after
                if wait > _LONGEST_WAIT_AT_LAUNCH:
                    raise
            with self._waiting_for("take calls again", seconds=math.ceil(wait)):
                await asyncio.sleep(wait)
        return await attempt()

    def _waiting_for(self, what: str, *, seconds: float) -> AbstractContextManager[None]:
        return self._liveness.waiting_for(what, seconds=seconds) if self._liveness else nullcontext()

    @contextmanager
    def _at_launch(self, preface: str = "") -> Iterator[None]:
        try:
            yield
        except (Rejection, CallError, EndpointError) as failure:
            words = str(self._classify(failure))
            raise InputError(preface + words if preface else words[0].lower() + words[1:]) from None

    def _classify(self, failure: Rejection | CallError | EndpointError) -> CallError | EndpointError:
        keyed = self._connection.key is not None
        return classify(failure, self._endpoint, keyed=keyed) if isinstance(failure, Rejection) else failure


def _check_upstream(request: Request, answer: Answer) -> None:
    if (wanted := request.sampling.upstream) and answer.upstream not in (None, wanted):
        raise CallError(f"The call went to {answer.upstream}, and the audit uses {wanted} alone.", retryable=True)


def _find(model: str, served: list[Listed]) -> Listed | None:
    """Ollama lists a name with its tag, and Gemini under a folder."""
    return next((each for each in served if each.id in (model, f"{model}:latest", f"models/{model}")), None)
