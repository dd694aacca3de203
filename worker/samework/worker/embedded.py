"""The runner that needs no broker: a thread of the dashboard or of the command that launched the audit."""

import asyncio
import secrets
import time

from samework.store import audits, jobs
from samework.store.database import Database, Tx
from samework.store.jobs import Backlog
from samework.worker.background import BackgroundRunner
from samework.worker.engine import LEASE_SECONDS
from samework.worker.offload import read, write


def runner_name() -> str:
    return secrets.token_hex(8)


class EmbeddedRunner(BackgroundRunner):
    """Runs one audit if `only` names it, or else any that no other runner holds."""

    round_seconds = 0.25

    def __init__(self, db: Database, *, only: str | None = None, name: str | None = None) -> None:
        self._only, self._name = only, name or runner_name()
        super().__init__(db, runner=self._name)
        self._held: list[str] = []
        self._renew_at = 0.0
        self._workers: set[asyncio.Task[None]] = set()

    async def round(self) -> None:
        active = [id for id in await read(self.db, audits.active) if self._only in (None, id)]
        if not active:
            return
        if time.monotonic() >= self._renew_at or set(active) != set(self._held):
            self._held = await write(self.db, self._hold, active)
            self._renew_at = time.monotonic() + LEASE_SECONDS / 4
        for backlog in await read(self.db, jobs.backlogs, self._name):
            for _ in range(backlog.claimable):
                worker = asyncio.create_task(self._work(backlog))
                self._workers.add(worker)
                worker.add_done_callback(self._workers.discard)

    async def sign_off(self) -> None:
        await write(self.db, audits.let_go, self._name)

    async def _work(self, backlog: Backlog) -> None:
        ran = False
        while await self.engine.run_next(backlog.queue, backlog.lane):
            ran = True
        if ran:  # The lane has run dry, so a stage may have ended.
            self.hurry.set()

    def _hold(self, tx: Tx, active: list[str]) -> list[str]:
        held = audits.hold(tx, active, self._name, seconds=LEASE_SECONDS)
        # A crash may have come between a stage's last job and the step to the next.
        for id in held:
            audits.advance(tx, id)
        return held
