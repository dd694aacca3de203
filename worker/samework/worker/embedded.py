"""The runner that needs no broker: a thread of the dashboard or of the command that launched the audit."""

import secrets
import threading
import time

from samework.store import audits, jobs
from samework.store.database import Database
from samework.store.jobs import LEASE_SECONDS
from samework.worker.background import BackgroundRunner
from samework.worker.offload import read, write


def runner_name() -> str:
    return secrets.token_hex(8)


class EmbeddedRunner(BackgroundRunner):
    """Runs one audit if `only` names it, or else any that no other runner holds.

    It sets `idle` whenever it finds nothing to run.
    """

    round_seconds = 0.25

    def __init__(self, db: Database, *, only: str | None = None, name: str | None = None) -> None:
        self._only, self._name = only, name or runner_name()
        super().__init__(db, runner=self._name)
        self.idle = threading.Event()
        self._held: list[str] = []
        self._renew_at = 0.0

    async def round(self) -> None:
        active = [id for id in await read(self.db, audits.active) if self._only in (None, id)]
        if not active:
            self.idle.set()
            return
        if time.monotonic() >= self._renew_at or set(active) != set(self._held):
            self._held = await write(self.db, audits.hold, active, self._name, seconds=LEASE_SECONDS)
            self._renew_at = time.monotonic() + LEASE_SECONDS / 4
        for backlog in await read(self.db, jobs.backlogs, self._name):
            for _ in range(backlog.claimable):
                self.take_up(backlog.queue, backlog.lane)

    async def sign_off(self) -> None:
        await write(self.db, audits.let_go, self._name)
