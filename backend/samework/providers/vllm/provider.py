"""The `vllm` endpoint, as the engine sees it."""

import asyncio
from dataclasses import replace

from samework.domain.calls import CallError, EndpointError, Reply, Request, Sampling
from samework.domain.spec import Vllm
from samework.providers.compatible import CompatibleProvider
from samework.providers.compatible.trial import for_vllm
from samework.providers.limits import usual_limit
from samework.providers.local.files import revision_of
from samework.providers.vllm.command import SERVED_AS, missing
from samework.providers.vllm.server import Server

DYING_SECONDS = 15
"""When its engine dies, vLLM fails the calls in flight first and exits a little later."""


class VllmProvider:
    """Serves one model, from the first `complete` until `close`. A failure stands until then too."""

    def __init__(self, options: Vllm) -> None:
        self.concurrency = options.concurrency
        self._options = options
        self._running: tuple[Server, CompatibleProvider, asyncio.Task[None]] | None = None

    def missing_extra(self) -> str | None:
        return missing(self._options)

    async def identify(self, model: str) -> str:
        revision = await asyncio.to_thread(revision_of, model)
        return " ".join([f"vllm@{revision}", *(f"{name}={value}" for name, value in self._precision() if value)])

    async def negotiate(self, request: Request) -> tuple[Sampling, Reply | None]:
        thinking = self._options.thinking
        sampling = replace(for_vllm(request.sampling, thinking=thinking), thinks_in_text=thinking)
        limit = sampling.max_tokens or usual_limit(sampling, thinks=thinking, context=self._options.context_length)
        return replace(sampling, max_tokens=limit), None

    async def complete(self, request: Request) -> Reply:
        revision = request.source.removeprefix("vllm@").partition(" ")[0]
        server, client, ready = self._running or self._start(request.model, revision)
        # Awaited directly, one caller's cancellation would end the start that the others wait for.
        await asyncio.wait([ready])
        if ready.cancelled():
            raise CallError("vLLM was stopped before it was ready.", passing=True)
        ready.result()
        try:
            reply = await client.complete(replace(request, model=SERVED_AS))
        except CallError as error:
            if error.passing and await server.ended(within=DYING_SECONDS):
                raise server.failure("crashed while running") from None
            raise
        except EndpointError:
            mend = 'upgrade vLLM, or set the task\'s reply_start to ""'
            raise EndpointError(f"This vLLM does not take Samework's calls to {request.model}; {mend}.") from None
        return replace(reply, model_version=revision)

    async def close(self) -> None:
        running, self._running = self._running, None
        if running:
            server, client, ready = running
            ready.cancel()
            await asyncio.gather(ready, client.close(), return_exceptions=True)
            await server.stop()

    def _precision(self) -> list[tuple[str, str | None]]:
        return [("quantization", self._options.quantization), ("dtype", self._options.dtype)]

    def _start(self, model: str, revision: str) -> tuple[Server, CompatibleProvider, asyncio.Task[None]]:
        if lack := self.missing_extra():
            raise EndpointError(lack)
        server = Server(self._options, model, revision)
        client = CompatibleProvider(server.endpoint, key=server.key)
        self._running = (server, client, asyncio.create_task(server.until_ready()))
        return self._running
