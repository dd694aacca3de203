"""The client for Python functions.

A process of its own means that a crash or a hang costs one trial, and that no module of an earlier run is still loaded.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any

from samework.domain.calls import CallError, EndpointError, Reply, Request, Sampling
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.domain.text import storable
from samework.providers import limits
from samework.providers.base import Provider
from samework.providers.values import reply_text

CALL_SECONDS = 300
_SECONDS_TO_EXIT = 2
_HOST = Path(__file__).with_name("host.py")


class FunctionProvider(Provider):
    """A model is a file's absolute path, a colon and a name. Calls go one at a time."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self._source = ""
        self._turn = asyncio.Lock()

    async def identify(self, model: str) -> str:
        try:
            await self._start(model)
        except EndpointError as error:
            raise InputError(str(error)) from None
        return self._source

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        """It makes no call, as one that raised would fail the launch and not its own trial."""
        return request.sampling, None

    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        async with self._turn:
            if not self._process:
                await self._start(request.model)
            if self._source != request.source:
                await self.close()
                fix = "undo the edit and resume, or run the spec again"
                raise EndpointError(f"The code of {_name(request.model)} has changed since the launch; {fix}.")
            result = await self._exchange(f"{request.slots}\n")
        unbooked.charge(request, None if "error" in result else Reply(""))
        if "error" in result:
            raise CallError(f"The function failed: {_without_folder(result['error'], request.model)}.")
        return Reply(reply_text(result["value"]), model_version=self._source.partition("@")[2][:12])

    async def close(self) -> None:
        await self._stop(_SECONDS_TO_EXIT)

    async def _start(self, model: str) -> None:
        path, _, function = model.rpartition(":")
        search_path = json.dumps([*map(os.path.abspath, sys.path)])
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-B", "-P", _HOST, path, function, search_path),
            stdin=PIPE,
            stdout=PIPE,
            limit=limits.MOST_ANSWER_BYTES,
            start_new_session=True,  # Ctrl-C pauses the audit, and must not fail the call that is under way.
        )
        if "error" in (loaded := await self._exchange("")):
            await self.close()
            raise EndpointError(f"{_name(model)} can't be loaded: {_without_folder(loaded['error'], model)}.")
        self._source = f"python@{loaded['version']}"

    async def _exchange(self, line: str) -> dict[str, Any]:
        """A process that gives no result is stopped, and the next call starts another."""
        process: Any = self._process
        fault = "it ended its process"
        try:
            async with asyncio.timeout(CALL_SECONDS):
                process.stdin.write(line.encode())
                if result := await process.stdout.readline():
                    return dict(json.loads(result))
        except TimeoutError:
            fault = f"it did not return within {CALL_SECONDS:g} seconds"
        except ValueError:
            fault = f"what it returned is over the limit of {limits.MOST_ANSWER_BYTES / 2**20:g} MB"
        except asyncio.CancelledError:  # Its result would pass for the next call's.
            await self._stop(0)
            raise
        await self._stop(0)
        return {"error": fault}

    async def _stop(self, seconds: float) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), seconds)
            with suppress(ProcessLookupError):
                process.kill()
            with suppress(TimeoutError):  # A child of its own may hold the pipes open.
                await asyncio.wait_for(process.wait(), _SECONDS_TO_EXIT)


def _name(model: str) -> str:
    return os.path.basename(model)


def _without_folder(error: str, model: str) -> str:
    """A folder often holds its owner's name, and errors go into links and bundles."""
    return " ".join(storable(error).replace(os.path.dirname(model) + os.sep, "").split()).rstrip(".")
