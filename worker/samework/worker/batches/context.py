"""The batch context: one model's Batch API service, the records of its batches, and the booking of their calls."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from samework.audits.installation.keys import key_for
from samework.audits.launching.models import as_saved_now
from samework.domain.calls import CallError, Reply, Request
from samework.domain.enums import Status
from samework.domain.money import in_a_batch
from samework.domain.plan import Route
from samework.providers import provider_of
from samework.providers.batches import BatchService
from samework.store import audits, batches, dispatch, responses, trials
from samework.store.batches import Batch, Member
from samework.store.database import Tx, clock
from samework.store.dispatch import Balance
from samework.worker.async_db import read, write
from samework.worker.job_context import JobContext

MOST_SENDS = 3


class BatchContext(JobContext):
    """`models` are the audit's names for the model: its own, and those of its mitigations.

    `blocked_by` gathers the other audits in whose batches some of this one's calls are out.
    """

    def __init__(self, ctx: JobContext, route: Route) -> None:
        super().__init__(ctx.db, ctx.job, ctx.plan, ctx.providers, ctx.stop)
        self.route, self.price = route, route.price and in_a_batch(route.price)
        self.models = ctx.plan.labels_of(route.name)
        self.blocked_by: set[str] = set()
        self._service: BatchService | None = None

    async def service(self) -> BatchService:
        """Opened on first use, so that an audit which the cache answers needs no key."""
        if self._service is None:
            route = await asyncio.to_thread(as_saved_now, self.db, self.route)
            open_batches = provider_of(route).open_batches
            assert open_batches, "It took batches at launch."
            self._service = open_batches(await asyncio.to_thread(key_for, self.db, route))
        return self._service

    async def record(self, batch: Batch, **values: object) -> Batch:
        def change(tx: Tx) -> Batch:
            self.hold_lease(tx)
            return batches.change(tx, batch, **values)

        return await write(self.db, change)

    def balance(self, tx: Tx) -> Balance:
        return dispatch.balance(tx, self.job.audit_id, clock(tx), [])

    def history(self, tx: Tx) -> list[Batch]:
        return [batch for batch in batches.of_audit(tx, self.job.audit_id) if batch.model == self.route.name]

    async def seconds_since(self, moment: datetime | None) -> float:
        return (await read(self.db, clock) - moment).total_seconds() if moment else 0

    def scratch_file(self) -> IO[bytes]:
        """It has no name, so no kill leaves student text behind. The system's own folder for it may be memory."""
        return tempfile.TemporaryFile(dir=self.db.settings.home)

    async def close(self) -> None:
        if self._service:
            await self._service.close()


@dataclass(frozen=True)
class CallResult:
    """With no `outcome` it is sent again, and the try is not counted. A `bill` of None keeps its ceiling booked."""

    key: str
    outcome: tuple[Request, Reply] | CallError | None = None
    bill: float | None = 0


def book(tx: Tx, ctx: BatchContext, batch: Batch, results: Sequence[CallResult]) -> list[CallError]:
    """A call leaves its batch as it is booked, so none is booked twice. Returns the errors that are final."""
    ctx.hold_lease(tx)
    waiting: dict[str, list[Member]] = defaultdict(list)
    for member, _ in batches.members_waiting_for(tx, batch.id, [result.key for result in results]):
        waiting[member.request].append(member)
    answered, settled, failed = [], [], []
    again: dict[bool, list[int]] = {True: [], False: []}
    spent = freed = 0.0
    for result in results:
        if not (members := waiting.pop(result.key, None)):
            continue
        ids, outcome = [member.trial_id for member in members], result.outcome
        if result.bill is not None:
            spent += result.bill
            freed += sum(member.ceiling for member in members)
        if isinstance(outcome, tuple):
            answered.append(outcome)
            settled += trials.settlements(ids, result.key)
        elif outcome is None or (outcome.retryable and members[0].failures + 1 < MOST_SENDS):
            again[outcome is not None] += ids
        else:
            settled += trials.settlements(ids, outcome)
            failed += [outcome] if outcome.status is Status.FAILED else []
    responses.save(tx, answered)
    trials.settle(tx, settled)
    batches.remove_members(tx, [each.trial_id for each in settled])
    for counted, ids in again.items():
        batches.release_members(tx, ids, failed=counted)
    audits.refund_ceilings(tx, ctx.job.audit_id, freed)
    audits.add_spend(tx, ctx.job.audit_id, spent=spent)
    return failed
