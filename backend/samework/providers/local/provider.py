"""The `local` endpoint, as the engine sees it."""

import asyncio
from dataclasses import replace
from importlib.util import find_spec

from samework.domain.calls import EndpointError, Reply, Request, Sampling
from samework.domain.money import Tab
from samework.providers.limits import usual_limit
from samework.providers.local.worker import Worker

_EXTRA = ("torch", "transformers")


class LocalProvider:
    concurrency = 64

    def __init__(self) -> None:
        self._worker: Worker | None = None

    def missing_extra(self) -> str | None:
        if all(find_spec(package) for package in _EXTRA):
            return None
        return 'Local models need PyTorch and transformers; run pip install ".[local]" in your clone.'

    async def identify(self, model: str) -> str:
        from samework.providers.local.files import revision_of

        return f"local@{await asyncio.to_thread(revision_of, model)}"

    async def negotiate(self, request: Request, tab: Tab) -> tuple[Sampling, Reply | None]:
        return replace(_bounded(request.sampling), choices=()), None

    async def complete(self, request: Request, tab: Tab) -> Reply:
        if self._worker is None:
            if lack := self.missing_extra():
                raise EndpointError(lack)
            self._worker = Worker()
        reply = await asyncio.wrap_future(self._worker.submit(replace(request, sampling=_bounded(request.sampling))))
        tab.charge(request, reply)
        return reply

    async def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()
            await asyncio.to_thread(worker.wait)


def _bounded(sampling: Sampling) -> Sampling:
    return replace(sampling, max_tokens=sampling.max_tokens or usual_limit(sampling))
