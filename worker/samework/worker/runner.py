"""Runners: an engine on an event loop and a thread of its own, which polls for work until it is stopped."""

import asyncio
import gc
import logging
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from samework.domain.enums import Queue
from samework.store import audits, jobs
from samework.store.database import Database
from samework.store.jobs import LEASE_SECONDS
from samework.worker.async_db import read, write
from samework.worker.engine import GRACE_SECONDS, Engine

log = logging.getLogger(__name__)

# After this long a group's next job is left for the next poll, so that a worker which has just joined gets its share.
_GROUP_SECONDS = 30
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class BackgroundRunner(ABC):
    """Runs from `with` to its end."""

    poll_seconds: float

    def __init__(self, db: Database, *, runner: str | None, runs_code: bool = False) -> None:
        self.db = db
        self.engine = Engine(db, runner=runner, runs_code=runs_code)
        self.loop = asyncio.new_event_loop()
        self._wake = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run_loop, name="runner", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.join()

    def stop(self) -> None:
        """From any thread, and any number of times."""
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self._closing.set)

    def start_group(self, queue: Queue, group: str) -> None:
        """Start on a group's jobs, one after another. Call it on the loop."""
        if not self._closing.is_set():
            task = asyncio.create_task(self._work(queue, group))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    @abstractmethod
    async def poll(self) -> None:
        """Look for work, and see that it gets started."""

    @abstractmethod
    async def release(self) -> None: ...

    async def _work(self, queue: Queue, group: str) -> None:
        until = time.monotonic() + _GROUP_SECONDS
        if await self.engine.run_next(queue, group):
            while time.monotonic() < until and await self.engine.run_next(queue, group):
                pass
            self._wake.set()  # A stage may have ended.

    def _run_loop(self) -> None:
        with _raised_gc_threshold(), asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._main())

    async def _main(self) -> None:
        polling = asyncio.create_task(self._poll_forever())
        await self._closing.wait()
        await self.engine.shut_down()
        polling.cancel()
        if self._tasks:  # A claim that was under way has a job to give back.
            await asyncio.wait(self._tasks, timeout=GRACE_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.release(), GRACE_SECONDS)

    async def _poll_forever(self) -> None:
        while not self._closing.is_set():
            self._wake.clear()
            try:
                await self.poll()
                await self.engine.gpu.free_if_idle()
            except Exception:
                log.exception("The search for work broke; it will be tried again.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), self.poll_seconds)


@contextmanager
def _raised_gc_threshold() -> Iterator[None]:
    """At Python's own threshold a call's objects grow old before it ends, and set off collections of the whole heap.

    A program that has chosen a higher one, or turned the collector off, keeps its choice.
    """
    before = gc.get_threshold()
    if raised := 0 < before[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *before[1:])
    try:
        yield
    finally:
        if raised:
            gc.set_threshold(*before)


def runner_name() -> str:
    return secrets.token_hex(8)


class EmbeddedRunner(BackgroundRunner):
    """It needs no broker, being a thread of the dashboard or of a command.

    It runs one audit if `only` names it, or else any that no other runner holds, and sets `idle` when there is none.
    Only the first kind, which is a command's own, calls a user's Python function.
    """

    poll_seconds = 0.25

    def __init__(self, db: Database, *, only: str | None = None, name: str | None = None) -> None:
        self._only, self._name = only, name or runner_name()
        super().__init__(db, runner=self._name, runs_code=only is not None)
        self.idle = threading.Event()
        self._held: list[str] = []
        self._renew_at = 0.0

    async def poll(self) -> None:
        active = [id for id in await read(self.db, audits.active) if self._only in (None, id)]
        if not active:
            self.idle.set()
            return
        if time.monotonic() >= self._renew_at or set(active) != set(self._held):
            self._held = await write(self.db, audits.acquire, active, self._name, seconds=LEASE_SECONDS)
            self._renew_at = time.monotonic() + LEASE_SECONDS / 4
        for backlog in await read(self.db, jobs.backlogs, self._name):
            for _ in range(backlog.claimable):
                self.start_group(backlog.queue, backlog.group)

    async def release(self) -> None:
        await write(self.db, audits.release, self._name)
