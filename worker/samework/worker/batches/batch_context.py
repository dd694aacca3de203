"""The batch context: what one round needs for one model, which is its service and the records of its batches."""

import asyncio
import tempfile
from datetime import datetime
from typing import IO

from samework.audits.installation.keys import key_for
from samework.audits.launching.models import as_saved_now
from samework.domain.money import in_a_batch
from samework.domain.plan import Route
from samework.providers import provider_of
from samework.providers.batches import BatchService
from samework.store import audits, batches, dispatch, jobs
from samework.store.batches import Batch
from samework.store.database import Tx, clock
from samework.store.dispatch import Balance
from samework.worker.dispatch.admission import Stopped
from samework.worker.offload import read, write
from samework.worker.work import Work


class BatchContext:
    """`models` are the audit's names for the model: its own, and those of its mitigations.

    `held_by` gathers the other audits in whose batches some of this one's calls are out.
    """

    def __init__(self, work: Work, route: Route) -> None:
        self.work, self.route = work, route
        self.audit_id = work.job.audit_id
        self.price = route.price and in_a_batch(route.price)
        self.models = work.plan.labels_of(route.name)
        self.held_by: set[str] = set()
        self._service: BatchService | None = None

    async def service(self) -> BatchService:
        """Opened on first use, so that an audit which the cache answers needs no key."""
        if self._service is None:
            route = await asyncio.to_thread(as_saved_now, self.work.db, self.route)
            open_batches = provider_of(route).open_batches
            assert open_batches, "It took batches at launch."
            self._service = open_batches(await asyncio.to_thread(key_for, self.work.db, route))
        return self._service

    def go_on(self) -> None:
        if self.work.stop.is_set():
            raise Stopped

    def hold(self, tx: Tx) -> None:
        """Lock the audit, and make sure that no other worker has taken the job over."""
        audits.lock(tx, [self.audit_id])
        if not jobs.renew(tx, self.work.job):
            raise Stopped

    async def record(self, batch: Batch, **values: object) -> Batch:
        def change(tx: Tx) -> Batch:
            self.hold(tx)
            return batches.change(tx, batch, **values)

        return await write(self.work.db, change)

    def balance(self, tx: Tx) -> Balance:
        return dispatch.balance(tx, self.audit_id, clock(tx), [])

    def history(self, tx: Tx) -> list[Batch]:
        return [batch for batch in batches.of_audit(tx, self.audit_id) if batch.model == self.route.name]

    async def seconds_since(self, moment: datetime | None) -> float:
        return (await read(self.work.db, clock) - moment).total_seconds() if moment else 0

    def scratch_file(self) -> IO[bytes]:
        """It has no name, so no kill leaves student text behind. The system's own folder for it may be memory."""
        return tempfile.TemporaryFile(dir=self.work.db.settings.home)

    async def close(self) -> None:
        if self._service:
            await self._service.close()
