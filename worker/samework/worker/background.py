"""An engine on an event loop and a thread of its own, with a round that repeats until it is stopped."""

import asyncio
import logging
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Self

from samework.store.database import Database
from samework.worker.engine import GRACE_SECONDS, Engine

log = logging.getLogger(__name__)


class BackgroundRunner(ABC):
    """Runs from `with` to its end."""

    round_seconds: float

    def __init__(self, db: Database, *, runner: str | None) -> None:
        self.db = db
        self.engine = Engine(db, runner=runner)
        self.loop = asyncio.new_event_loop()
        self.hurry = asyncio.Event()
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

    @abstractmethod
    async def round(self) -> None:
        """Look for work, and see that it gets started."""

    @abstractmethod
    async def sign_off(self) -> None: ...

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._main())

    async def _main(self) -> None:
        rounds = asyncio.create_task(self._rounds())
        await self._closing.wait()
        await self.engine.shut_down()
        rounds.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.sign_off(), GRACE_SECONDS)

    async def _rounds(self) -> None:
        while not self._closing.is_set():
            self.hurry.clear()
            try:
                await self.round()
                await self.engine.gpu.free_if_idle()
            except Exception:
                log.exception("The search for work broke; it will be tried again.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self.hurry.wait(), self.round_seconds)
