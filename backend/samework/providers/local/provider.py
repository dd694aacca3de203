"""The local client, and the thread that owns its model and runs the waiting requests, one model at a time."""

import asyncio
import atexit
import ctypes
import os
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from samework import hub
from samework.domain.calls import EndpointError, Reply, Request, Sampling
from samework.domain.errors import first_line
from samework.domain.money import UnbookedCost
from samework.providers.base import Provider
from samework.providers.limits import usual_limit
from samework.providers.local.files import fetch, revision_of

if TYPE_CHECKING:
    from samework.providers.local.runner import Runner

_GATHER_SECONDS = 0.02
"""Requests that are sent together arrive one by one; this lets the rest catch up with the first."""
_CLOSE_SECONDS = 0.5
_EXIT_SECONDS = 3.0


class LocalProvider(Provider):
    def __init__(self) -> None:
        self._thread: ModelThread | None = None

    def missing_extra(self) -> str | None:
        return None if hub.has_local_extra() else hub.needs_local_extra("Local models need")

    async def identify(self, model: str) -> str:
        return f"local@{await asyncio.to_thread(revision_of, model)}"

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        return replace(_bounded(request.sampling), choices=()), None

    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        if self._thread is None:
            if lack := self.missing_extra():
                raise EndpointError(lack)
            self._thread = ModelThread()
        reply = await asyncio.wrap_future(self._thread.submit(replace(request, sampling=_bounded(request.sampling))))
        unbooked.charge(request, reply)
        return reply

    async def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread:
            thread.stop()
            await asyncio.to_thread(thread.wait)


def _bounded(sampling: Sampling) -> Sampling:
    return replace(sampling, max_tokens=sampling.max_tokens or usual_limit(sampling))


@dataclass(frozen=True, eq=False)
class PendingCall:
    """The future is never marked as running, so its caller can cancel it until the reply is there."""

    request: Request
    future: Future[Reply] = field(default_factory=Future)

    @property
    def wanted(self) -> bool:
        return not self.future.done()

    def settle(self, outcome: Reply | Exception) -> None:
        with suppress(InvalidStateError):  # The caller has gone, or the call already has its outcome.
            if isinstance(outcome, Reply):
                self.future.set_result(outcome)
            else:
                self.future.set_exception(outcome)


class ModelThread:
    def __init__(self) -> None:
        # By default PyTorch's idle threads spin for so long that, on two cores, one other busy process makes
        # the model ten times slower. The setting is read when PyTorch is first imported.
        if "OMP_WAIT_POLICY" not in os.environ:
            os.environ.setdefault("GOMP_SPINCOUNT", "2000")
        self._calls: list[PendingCall] = []
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        self._runner: Runner | None = None
        self._loaded: tuple[str, str] | None = None
        # A stalled download must not keep the process alive.
        self._thread = threading.Thread(target=self._work, name="samework-local", daemon=True)
        atexit.register(self._end_before_python_does)
        self._thread.start()

    def submit(self, request: Request) -> Future[Reply]:
        call = PendingCall(request)
        with self._changed:
            self._calls.append(call)
            self._changed.notify()
        return call.future

    def stop(self) -> None:
        with self._changed:
            self._stopped.set()
            self._changed.notify()
            for call in self._calls:
                call.settle(EndpointError("The local model was closed before it replied; resume the audit to go on."))

    def wait(self) -> None:
        """Give the thread a moment to let go of the model. One that is still loading it ends by itself later."""
        self._thread.join(_CLOSE_SECONDS)

    def _end_before_python_does(self) -> None:
        """PyTorch aborts the process if Python exits while a thread is inside it.

        Imports and loading check no flag, so the thread is interrupted as Ctrl-C would interrupt the main one.
        That can leave a module half imported, which is harmless only now.
        """
        self.stop()
        if self._thread.ident and self._thread.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread.ident), ctypes.py_object(SystemExit))
            self._thread.join(_EXIT_SECONDS)

    def _work(self) -> None:
        while request := self._next_request():
            wanted = partial(self._wanted, _model_of(request))
            try:
                self._runner_for(request).run(wanted)
            except Exception as error:
                cause = f"“{request.model}” could not be loaded ({first_line(error)})"
                fix = "check its files, or choose another model"
                message = str(error) if isinstance(error, EndpointError) else f"{cause}; {fix}."
                for call in wanted():
                    call.settle(EndpointError(message))
        self._runner = None
        atexit.unregister(self._end_before_python_does)

    def _next_request(self) -> Request | None:
        """One for the model to run next, which is the loaded one if it has any work. None once stopped."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._calls or self._stopped.is_set())
            if self._stopped.wait(_GATHER_SECONDS):
                return None
            if calls := self._wanted(self._loaded) or self._wanted(None):
                return calls[0].request

    def _wanted(self, model: tuple[str, str] | None) -> list[PendingCall]:
        """The calls that have no outcome yet, for one model or for any."""
        with self._changed:
            self._calls = [call for call in self._calls if call.wanted]
            return [call for call in self._calls if model in (None, _model_of(call.request))]

    def _runner_for(self, request: Request) -> "Runner":
        if self._runner is None or self._loaded != _model_of(request):
            self._runner = self._loaded = None  # The old model leaves memory before the new one comes.
            revision = request.source.removeprefix("local@")
            folder = fetch(request.model, revision)

            from samework.providers.local.runner import Runner

            self._runner = Runner(folder, name=request.model, revision=revision, stopped=self._stopped)
            self._loaded = _model_of(request)
        return self._runner


def _model_of(request: Request) -> tuple[str, str]:
    return request.source, request.model
