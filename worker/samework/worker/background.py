"""An engine on an event loop and a thread of its own, with a round that repeats until it is stopped."""

import asyncio
import gc
import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from samework.domain.enums import Queue
from samework.store.database import Database
from samework.worker.engine import GRACE_SECONDS, Engine

log = logging.getLogger(__name__)

# After this long a lane's next job is left for the next round, so that a worker which has just joined gets its share.
SHIFT_SECONDS = 30
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class BackgroundRunner(ABC):
    """Runs from `with` to its end."""

    round_seconds: float

    def __init__(self, db: Database, *, runner: str | None) -> None:
        self.db = db
        self.engine = Engine(db, runner=runner)
        self.loop = asyncio.new_event_loop()
        self._hurry = asyncio.Event()
        self._shifts: set[asyncio.Task[None]] = set()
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

    def take_up(self, queue: Queue, lane: str) -> None:
        """Start on a lane's jobs, one after another. Call it on the loop."""
        if not self._closing.is_set():
            shift = asyncio.create_task(self._work(queue, lane))
            self._shifts.add(shift)
            shift.add_done_callback(self._shifts.discard)

    @abstractmethod
    async def round(self) -> None:
        """Look for work, and see that it gets started."""

    @abstractmethod
    async def sign_off(self) -> None: ...

    async def _work(self, queue: Queue, lane: str) -> None:
        until = time.monotonic() + SHIFT_SECONDS
        if await self.engine.run_next(queue, lane):
            while time.monotonic() < until and await self.engine.run_next(queue, lane):
                pass
            self._hurry.set()  # A stage may have ended.

    def _run_loop(self) -> None:
        with _seldom_collecting(), asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._main())

    async def _main(self) -> None:
        rounds = asyncio.create_task(self._rounds())
        await self._closing.wait()
        await self.engine.shut_down()
        rounds.cancel()
        if self._shifts:  # A claim that was under way has a job to give back.
            await asyncio.wait(self._shifts, timeout=GRACE_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.sign_off(), GRACE_SECONDS)

    async def _rounds(self) -> None:
        while not self._closing.is_set():
            self._hurry.clear()
            try:
                await self.round()
                await self.engine.gpu.free_if_idle()
            except Exception:
                log.exception("The search for work broke; it will be tried again.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), self.round_seconds)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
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
