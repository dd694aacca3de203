"""One `vllm serve` process, from its start to its end."""

import asyncio
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from samework.domain.calls import CallError, EndpointError
from samework.domain.spec import Endpoint, Vllm
from samework.domain.text import storable
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.faults import Rejection
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.vllm import guard
from samework.providers.vllm.command import SERVED_AS, arguments, environment, find_vllm
from samework.providers.vllm.log import diagnose

SILENT_SECONDS = 1800
"""A download may take hours, so a start is given up only when the log stands still."""
_CALL_SECONDS = 1800
_POLL_SECONDS = 0.1
_LOG_BYTES = 1_000_000


class Server:
    def __init__(self, options: Vllm, model: str, revision: str) -> None:
        port = _free_port()
        self.key = secrets.token_urlsafe(32)
        self.endpoint = Endpoint(base_url=f"http://127.0.0.1:{port}/v1", timeout=_CALL_SECONDS)
        self._model = model
        self._stopping = False
        command = [find_vllm() or "vllm", *arguments(options, model, revision, port=port)]
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115  It lasts as long as the process.
        self._process = subprocess.Popen(
            [sys.executable, "-I", guard.__file__, str(os.getpid()), *command],
            env=environment(key=self.key),
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    async def until_ready(self) -> None:
        connection = Connection(self.endpoint, key=self.key)
        logged, since = 0, time.monotonic()
        try:
            while not await self._ended(within=_POLL_SECONDS):
                # Unlike /health, this shows that it is our server which got the port.
                with suppress(Rejection, CallError, LookupError, TypeError):
                    if (await connection.get("/models"))["data"][0]["id"] == SERVED_AS:
                        return
                if (size := self._log_size()) != logged:
                    logged, since = size, time.monotonic()
                elif time.monotonic() - since > SILENT_SECONDS:
                    raise self.failure("hung while loading")
            raise self.failure("could not load")
        finally:
            await connection.close()

    async def crashed(self, *, within: float) -> bool:
        return await self._ended(within=within) and not self._stopping

    async def _ended(self, *, within: float) -> bool:
        deadline = time.monotonic() + within
        while self._process.poll() is None and time.monotonic() < deadline:  # noqa: ASYNC110  Popen has no event.
            await asyncio.sleep(_POLL_SECONDS)
        return self._process.returncode is not None

    def failure(self, what: str) -> EndpointError:
        tail = os.pread(self._log.fileno(), _LOG_BYTES, max(0, self._log_size() - _LOG_BYTES))
        line, fix = diagnose(hide_in_reply(storable(tail.decode(errors="replace")), self.key))
        return EndpointError(f"vLLM {what} {self._model} ({line}); {fix}.")

    async def stop(self) -> None:
        self._stopping = True
        assert self._process.stdin
        self._process.stdin.close()
        if not await self._ended(within=guard.GRACE_SECONDS + 5):
            self._process.kill()
        # The guard may itself have been killed. The next model needs the GPU, so wait for the last child to go.
        with suppress(ProcessLookupError, PermissionError):
            for _ in range(20):
                os.killpg(self._process.pid, signal.SIGKILL)
                await asyncio.sleep(_POLL_SECONDS)
        self._process.poll()
        self._log.close()

    def _log_size(self) -> int:
        return os.fstat(self._log.fileno()).st_size


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
