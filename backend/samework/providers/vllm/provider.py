"""The vLLM client: it starts a server at the first call, and sends the calls to it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from samework.domain.calls import CallError, EndpointError, Reply, Request, Sampling
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.domain.spec import Vllm
from samework.providers.base import Provider
from samework.providers.compatible.errors import OffScaleError
from samework.providers.compatible.provider import CompatibleProvider
from samework.providers.local.files import revision_of
from samework.providers.vllm.server import SERVED_AS, Server, missing

DYING_SECONDS = 15
"""When its engine dies, vLLM fails the calls in flight first and exits a little later."""
FAILURE_STANDS_SECONDS = 3
"""Calls that were already on their way get the same error. A later one is from a resumed audit, and starts anew."""


@dataclass(frozen=True)
class _Running:
    server: Server
    client: CompatibleProvider
    ready: asyncio.Task[None]


class VllmProvider(Provider):
    """Serves one model, from the first call until `close`."""

    def __init__(self, options: Vllm) -> None:
        self._options = options
        self._running: _Running | None = None
        self._failed_at: float | None = None
        self._changing = asyncio.Lock()

    def missing_extra(self) -> str | None:
        return missing(self._options)

    async def identify(self, model: str) -> str:
        revision = await asyncio.to_thread(revision_of, model)
        precision = self._options.model_dump(include={"quantization", "dtype"}, exclude_none=True)
        return " ".join([f"vllm@{revision}", *(f"{name}={value}" for name, value in sorted(precision.items()))])

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        """It starts the server, so it is for a worker, and raises `EndpointError` too."""
        thinking = self._options.thinking
        wanted = replace(request.sampling, thinking=thinking, thinks_in_text=thinking)
        async with self._client(request) as client:
            sampling, reply = await client.negotiate(replace(request, model=SERVED_AS, sampling=wanted), unbooked)
        return sampling, reply and replace(reply, model_version=_revision(request))

    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        async with self._client(request) as client:
            reply = await client.complete(replace(request, model=SERVED_AS), unbooked)
        return replace(reply, model_version=_revision(request))

    @asynccontextmanager
    async def _client(self, request: Request) -> AsyncIterator[CompatibleProvider]:
        async with self._changing:
            if self._failed_at and time.monotonic() > self._failed_at + FAILURE_STANDS_SECONDS:
                await self._stop()
            running = self._running = self._running or self._start(request.model, _revision(request))
        try:
            async with _when_ready(running, request.model):
                yield running.client
        except EndpointError:
            if running is self._running:
                self._failed_at = self._failed_at or time.monotonic()
            raise

    async def close(self) -> None:
        async with self._changing:
            await self._stop()

    def _start(self, model: str, revision: str) -> _Running:
        if lack := self.missing_extra():
            raise EndpointError(lack)
        server = Server(self._options, model, revision)
        return _Running(
            server, CompatibleProvider(server.endpoint, key=server.key), asyncio.create_task(server.until_ready())
        )

    async def _stop(self) -> None:
        running, self._running, self._failed_at = self._running, None, None
        if running:
            running.ready.cancel()
            await asyncio.gather(running.ready, running.client.close(), return_exceptions=True)
            await running.server.stop()


def _revision(request: Request) -> str:
    return request.source.removeprefix("vllm@").partition(" ")[0]


@asynccontextmanager
async def _when_ready(running: _Running, model: str) -> AsyncIterator[None]:
    # Awaited directly, one caller's cancellation would end the start that the others wait for.
    await asyncio.wait([running.ready])
    if running.ready.cancelled():
        raise CallError("vLLM was stopped before it was ready.", retryable=True)
    running.ready.result()
    try:
        yield
    except (CallError, InputError) as error:  # A trial call's error does not say whether it was the server's.
        if (isinstance(error, InputError) or error.retryable) and await running.server.crashed(within=DYING_SECONDS):
            raise running.server.failure("crashed while running") from None
        raise
    except OffScaleError:
        fix = 'upgrade vLLM, or set the task\'s reply_start to ""'
        raise EndpointError(f"This vLLM does not keep {model} to the scale; {fix}.") from None
