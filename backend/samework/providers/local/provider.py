"""The `local` endpoint, as the engine sees it."""

import asyncio
from dataclasses import replace
from importlib.util import find_spec

from samework.domain.calls import Reply, Request, Sampling
from samework.domain.errors import InputError
from samework.providers.local.worker import Worker

_EXTRA = ("torch", "transformers", "huggingface_hub")
_TOKENS_FOR_A_NUMBER = 16
_TOKENS_FOR_A_REPLY = 512


class LocalProvider:
    concurrency = 64

    def __init__(self) -> None:
        self._worker: Worker | None = None

    async def identify(self, model: str) -> str:
        if not all(find_spec(package) for package in _EXTRA):
            raise InputError('Local models need PyTorch and transformers; run pip install ".[local]" in your clone.')
        from samework.providers.local.files import source_of

        return await asyncio.to_thread(source_of, model)

    async def negotiate(self, request: Request) -> tuple[Sampling, Reply | None]:
        return _bounded(request.sampling), None

    async def complete(self, request: Request) -> Reply:
        if self._worker is None:
            self._worker = Worker()
        return await asyncio.wrap_future(self._worker.submit(replace(request, sampling=_bounded(request.sampling))))

    async def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()
            await asyncio.to_thread(worker.wait)


def _bounded(sampling: Sampling) -> Sampling:
    if sampling.max_tokens is not None:
        return sampling
    return replace(sampling, max_tokens=_TOKENS_FOR_A_NUMBER if sampling.reply_start else _TOKENS_FOR_A_REPLY)
