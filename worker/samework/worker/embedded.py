"""The runner that needs no broker: a thread of the dashboard or of the command that launched the audit."""

import asyncio
import logging
import secrets
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Self

from samework.store import audits, jobs
from samework.store.database import Database, Tx
from samework.worker.engine import LEASE_SECONDS, Engine
from samework.worker.offload import read, write

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
# How long calls under way may take to finish once the runner is told to stop.
GRACE_SECONDS = 5.0


def runner_name() -> str:
    return secrets.token_hex(8)


class EmbeddedRunner:
    """Runs from `with` to its end: one audit if `only` names it, or else any that no other runner holds."""

    def __init__(
        self, db: Database, *, only: str | None = None, name: str | None = None, lease_seconds: float = LEASE_SECONDS
    ) -> None:
        self._db, self._only, self._name, self._lease_seconds = db, only, name or runner_name(), lease_seconds
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._main()), name="runner", daemon=True)
        self._held: list[str] = []
        self._renew_at = 0.0

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()

    async def _main(self) -> None:
        engine = Engine(self._db, lease_seconds=self._lease_seconds)
        workers: dict[str, set[asyncio.Task[None]]] = defaultdict(set)
        lane_ran_dry = asyncio.Event()
        while not self._closing.is_set():
            lane_ran_dry.clear()
            for lane, (waiting, width) in (await self._find_work()).items():
                for _ in range(min(waiting, width - len(workers[lane]))):
                    worker = asyncio.create_task(self._work(engine, lane, lane_ran_dry))
                    workers[lane].add(worker)
                    worker.add_done_callback(workers[lane].discard)
            with suppress(TimeoutError):
                await asyncio.wait_for(lane_ran_dry.wait(), POLL_SECONDS)

        engine.wind_down()
        if busy := [worker for lane in workers.values() for worker in lane]:
            _, late = await asyncio.wait(busy, timeout=GRACE_SECONDS)
            for worker in late:
                worker.cancel()
            await asyncio.wait(busy)
        await engine.close()
        await write(self._db, audits.let_go, self._name)

    async def _work(self, engine: Engine, lane: str, ran_dry: asyncio.Event) -> None:
        try:
            while await engine.run_next(lane, self._held):
                pass
            ran_dry.set()
        except Exception:
            log.exception("A job could not be claimed or given back; it will be when its lease lapses")

    async def _find_work(self) -> dict[str, tuple[int, int]]:
        try:
            running = [id for id in await read(self._db, audits.running) if self._only in (None, id)]
            if running and (time.monotonic() >= self._renew_at or set(running) != set(self._held)):
                self._held = await write(self._db, self._hold, running)
                self._renew_at = time.monotonic() + self._lease_seconds / 4
            return await read(self._db, jobs.lanes_with_work, self._held) if running else {}
        except Exception:
            log.exception("The queue could not be read; trying again")
            await asyncio.sleep(self._lease_seconds / 4)
            return {}

    def _hold(self, tx: Tx, running: list[str]) -> list[str]:
        held = audits.hold(tx, running, self._name, seconds=self._lease_seconds)
        # A crash may have come between a stage's last job and the step to the next.
        for id in held:
            audits.advance(tx, id)
        return held
