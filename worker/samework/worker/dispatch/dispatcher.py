"""The dispatcher: a worker's calls in one concurrency group wait here for admission, and hand in their results."""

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
from samework.worker.async_db import write
from samework.worker.dispatch.admission import Admissions, AttemptResult, CallCost, JobDemand, Limits, store_and_admit

log = logging.getLogger(__name__)

# How often to poll while other workers, a rate or the budget hold every call back.
POLL_SECONDS = 0.05
# After this many in a row, the fault is the database's and further replies would be paid for in vain.
MOST_REFUSALS = 10


class Stopped(Exception):
    """The job was told to stop before its calls were all made."""


@dataclass(eq=False)
class Attempt:
    job: Job
    stop: asyncio.Event
    cost: CallCost
    admitted: asyncio.Future[bool] = field(default_factory=asyncio.Future)


class Dispatcher:
    """Group commit: one transaction runs at a time, and takes along whatever came during the last."""

    def __init__(self, db: Database, group: str, limits: Limits) -> None:
        self._db, self._group, self._limits = db, group, limits
        self._waiting: list[Attempt] = []
        self._in_flight: set[Attempt] = set()
        self._ended: list[tuple[Attempt, AttemptResult, asyncio.Future[AttemptResult]]] = []
        self._refusals = 0
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def acquire(self, attempt: Attempt) -> None:
        """Wait for the call's turn. Whoever gets it must `release`."""
        self._waiting.append(attempt)
        self._wake()
        if not await attempt.admitted:
            raise Stopped

    async def release(self, attempt: Attempt, result: AttemptResult) -> AttemptResult:
        """The result as it was stored, once it is on disk. Cancelling the caller does not lose it."""
        stored: asyncio.Future[AttemptResult] = asyncio.Future()
        self._ended.append((attempt, replace(result, ceiling=attempt.cost.ceiling), stored))
        self._wake()
        return await asyncio.shield(stored)

    async def drain(self) -> None:
        if self._task:
            await self._task

    def _wake(self) -> None:
        self._changed.set()
        if self._task is None or self._task.done():
            # It serves every audit, so its log lines must not carry the id of the one that woke it.
            self._task = asyncio.create_task(self._run(), context=Context())

    async def _run(self) -> None:
        while self._waiting or self._ended:
            self._changed.clear()
            await self._dispatch()
            if self._waiting:
                with suppress(TimeoutError):
                    full = len(self._in_flight) >= self._limits.concurrency
                    await asyncio.wait_for(self._changed.wait(), 1 if full else POLL_SECONDS)

    async def _dispatch(self) -> None:
        ended, self._ended = self._ended, []
        finished = [attempt for attempt, _, _ in ended]
        self._in_flight -= set(finished)
        jobs = {each.job.lease: each.job for each in (*self._waiting, *self._in_flight, *finished)}
        for attempt in self._waiting:
            if attempt.stop.is_set():
                _resolve(attempt, admitted=False)
        asking = self._waiting = [attempt for attempt in self._waiting if not attempt.admitted.done()]
        queues = {lease: [attempt for attempt in asking if attempt.job.lease == lease] for lease in jobs}
        demands = []
        for lease, job in jobs.items():
            ceilings = [attempt.cost.ceiling for attempt in self._in_flight if attempt.job.lease == lease]
            demands.append(JobDemand(job, len(ceilings), sum(ceilings), [attempt.cost for attempt in queues[lease]]))

        try:
            admissions, results = await self._commit(demands, [result for _, result, _ in ended])
        except Exception as error:
            # Their audits fail. Were they to start over, they would pay again and again for what can't be stored.
            for attempt in (*asking, *finished):
                attempt.stop.set()
            for _, _, stored in ended:
                stored.set_exception(error)
            for attempt in asking:
                if not attempt.admitted.done():
                    attempt.admitted.set_exception(error)
            return
        for (_, _, stored), result in zip(ended, results, strict=True):
            stored.set_result(result)
            if isinstance(result.outcome, Reply):
                self._refusals = 0
        for audit_id, reason in admissions.paused.items():
            log_event(audit_id, f"The audit is paused. {reason}", unasked=True)
        for lease, queue in queues.items():
            for place, attempt in enumerate(queue):
                if lease in admissions.stopped:
                    attempt.stop.set()
                    _resolve(attempt, admitted=False)
                elif place < admissions.granted[lease] and _resolve(attempt, admitted=True):
                    self._in_flight.add(attempt)
        self._waiting = [attempt for attempt in self._waiting if not attempt.admitted.done()]

    async def _commit(
        self, demands: Sequence[JobDemand], results: Sequence[AttemptResult]
    ) -> tuple[Admissions, Sequence[AttemptResult]]:
        with suppress(Exception):
            return await write(self._db, store_and_admit, self._group, self._limits, demands, results), results
        results = [await self._store_alone(result) for result in results]
        return await write(self._db, store_and_admit, self._group, self._limits, demands, results), results

    async def _store_alone(self, result: AttemptResult) -> AttemptResult:
        """Store its reply alone, so that one which the database refuses takes no other with it."""
        if isinstance(result.outcome, Reply):
            try:
                await write(self._db, responses.save, [(result.request, result.outcome)])
            except Exception:
                with about_audit(result.job.audit_id):
                    log.exception("The database refused to store a reply.")
                self._refusals += 1
                halt = "The database refuses one reply after another; the log says why."
                error = CallError("The database refused to store its reply.")
                return replace(result, outcome=error, halt=halt if self._refusals >= MOST_REFUSALS else None)
        return result


def _resolve(attempt: Attempt, *, admitted: bool) -> bool:
    """False if its caller has gone."""
    if attempt.admitted.done():
        return False
    attempt.admitted.set_result(admitted)
    return True
