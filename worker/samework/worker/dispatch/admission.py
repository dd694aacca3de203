"""Admission control: a worker's calls to one lane wait here for their turn, and hand in their replies."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field, replace

from samework.domain.calls import CallError, Reply
from samework.settings.logs import about_audit, log_event
from samework.store import responses
from samework.store.database import Database
from samework.store.jobs import Job
from samework.worker.dispatch.rate_limits import Limits
from samework.worker.dispatch.transaction import Admissions, Demand, Ending, Need, exchange
from samework.worker.offload import write

log = logging.getLogger(__name__)

# How often to look again while other workers, a rate or the budget hold every call back.
LOOK_SECONDS = 0.05
# After this many in a row, the fault is the database's and further replies would be paid for in vain.
MOST_REFUSALS = 10


class Stopped(Exception):
    """The job was told to stop before its calls were all made."""


@dataclass(eq=False)
class Ticket:
    job: Job
    stop: asyncio.Event
    need: Need
    admitted: asyncio.Future[bool] = field(default_factory=asyncio.Future)


class Gate:
    """One exchange runs at a time, and takes along whatever came during the last. So batches grow with the load."""

    def __init__(self, db: Database, lane: str, limits: Limits) -> None:
        self._db, self._lane, self._limits = db, lane, limits
        self._waiting: list[Ticket] = []
        self._in_flight: set[Ticket] = set()
        self._ended: list[tuple[Ticket, Ending, asyncio.Future[Ending]]] = []
        self._refusals = 0
        self._news = asyncio.Event()
        self._pump: asyncio.Task[None] | None = None

    async def enter(self, ticket: Ticket) -> None:
        """Wait for the call's turn. Whoever gets it must `leave`."""
        self._waiting.append(ticket)
        self._wake()
        if not await ticket.admitted:
            raise Stopped

    async def leave(self, ticket: Ticket, ending: Ending) -> Ending:
        """The ending as it was stored, once it is on disk. Cancelling the caller does not lose it."""
        stored: asyncio.Future[Ending] = asyncio.Future()
        self._ended.append((ticket, replace(ending, ceiling=ticket.need.ceiling), stored))
        self._wake()
        return await asyncio.shield(stored)

    async def drain(self) -> None:
        if self._pump:
            await self._pump

    def _wake(self) -> None:
        self._news.set()
        if self._pump is None or self._pump.done():
            # It serves every audit, so its log lines must not carry the id of the one that woke it.
            self._pump = asyncio.create_task(self._run(), context=Context())

    async def _run(self) -> None:
        while self._waiting or self._ended:
            self._news.clear()
            await self._exchange()
            if self._waiting:
                with suppress(TimeoutError):
                    full = len(self._in_flight) >= self._limits.concurrency
                    await asyncio.wait_for(self._news.wait(), 1 if full else LOOK_SECONDS)

    async def _exchange(self) -> None:
        ended, self._ended = self._ended, []
        self._in_flight -= {ticket for ticket, _, _ in ended}
        jobs = {t.job.lease: t.job for t in (*self._waiting, *self._in_flight, *(ticket for ticket, _, _ in ended))}
        for ticket in self._waiting:
            if ticket.stop.is_set():
                _answer(ticket, admitted=False)
        asking = self._waiting = [ticket for ticket in self._waiting if not ticket.admitted.done()]
        queues = {lease: [ticket for ticket in asking if ticket.job.lease == lease] for lease in jobs}
        demands = [self._demand(job, queues[lease]) for lease, job in jobs.items()]

        try:
            admissions, endings = await self._commit(demands, [ending for _, ending, _ in ended])
        except Exception as error:
            # Their audits fail. Were they to start over, they would pay again and again for what can't be stored.
            for ticket in (*asking, *(ticket for ticket, _, _ in ended)):
                ticket.stop.set()
            for _, _, stored in ended:
                stored.set_exception(error)
            for ticket in asking:
                if not ticket.admitted.done():
                    ticket.admitted.set_exception(error)
            return
        for (_, _, stored), ending in zip(ended, endings, strict=True):
            stored.set_result(ending)
            if isinstance(ending.outcome, Reply):
                self._refusals = 0
        for audit_id, reason in admissions.paused.items():
            log_event(audit_id, f"The audit is paused. {reason}", unasked=True)
        for lease, queue in queues.items():
            for place, ticket in enumerate(queue):
                if lease in admissions.stopped:
                    ticket.stop.set()
                    _answer(ticket, admitted=False)
                elif place < admissions.granted[lease] and _answer(ticket, admitted=True):
                    self._in_flight.add(ticket)
        self._waiting = [ticket for ticket in self._waiting if not ticket.admitted.done()]

    def _demand(self, job: Job, queue: list[Ticket]) -> Demand:
        ceilings = [ticket.need.ceiling for ticket in self._in_flight if ticket.job.lease == job.lease]
        return Demand(job, len(ceilings), sum(ceilings), [ticket.need for ticket in queue])

    async def _commit(
        self, demands: Sequence[Demand], endings: Sequence[Ending]
    ) -> tuple[Admissions, Sequence[Ending]]:
        with suppress(Exception):
            return await write(self._db, exchange, self._lane, self._limits, demands, endings), endings
        endings = [await self._cached(ending) for ending in endings]
        return await write(self._db, exchange, self._lane, self._limits, demands, endings), endings

    async def _cached(self, ending: Ending) -> Ending:
        """Store its reply alone, so that one which the database refuses takes no other with it."""
        if isinstance(ending.outcome, Reply):
            try:
                await write(self._db, responses.save, [(ending.request, ending.outcome)])
            except Exception:
                with about_audit(ending.job.audit_id):
                    log.exception("The database refused to store a reply.")
                self._refusals += 1
                halt = "The database refuses one reply after another; the log says why."
                error = CallError("The database refused to store its reply.")
                return replace(ending, outcome=error, halt=halt if self._refusals >= MOST_REFUSALS else None)
        return ending


def _answer(ticket: Ticket, *, admitted: bool) -> bool:
    """False if its caller has gone."""
    if ticket.admitted.done():
        return False
    ticket.admitted.set_result(admitted)
    return True
