"""Claiming a job under a lease, running it, and finishing it if the lease still holds."""

import asyncio
import logging
from collections.abc import Sequence

from samework.domain.calls import EndpointError
from samework.domain.errors import SameworkError
from samework.domain.plan import Plan
from samework.domain.words import State
from samework.store import audits, jobs
from samework.store.database import Database, Tx
from samework.store.jobs import Job
from samework.worker.calls import Callers, Stopped
from samework.worker.offload import read, write
from samework.worker.stages import STAGES
from samework.worker.work import Commit, Work

log = logging.getLogger(__name__)

LEASE_SECONDS = 8.0
# A job that kills its process, by running out of memory say, would otherwise kill it at every start.
MOST_ATTEMPTS = 5


class Engine:
    def __init__(self, db: Database, *, lease_seconds: float = LEASE_SECONDS) -> None:
        self.lease_seconds = lease_seconds
        self._db = db
        self._callers = Callers(db)
        self._plans: dict[str, Plan] = {}
        self._under_way: dict[asyncio.Event, str] = {}
        self._stopping = False

    async def run_next(self, lane: str, audit_ids: Sequence[str]) -> bool:
        """Run the lane's next job among those audits. False if there was none."""
        job = None if self._stopping else await write(self._db, jobs.claim, lane, audit_ids, seconds=self.lease_seconds)
        if job is None:
            return False
        stop = asyncio.Event()
        self._under_way[stop] = job.audit_id
        heartbeat = asyncio.create_task(self._keep_lease(job, stop))
        try:
            await self._run(job, stop)
        except (Stopped, asyncio.CancelledError) as halt:
            await write(self._db, jobs.give_back, job)
            if isinstance(halt, asyncio.CancelledError):
                raise
        except EndpointError as error:
            await self._halt_audit(job, State.PAUSED, str(error))
        except SameworkError as error:
            await self._halt_audit(job, State.FAILED, str(error))
        except Exception as error:
            log.exception("Audit %s failed in its %s stage", job.audit_id, job.stage)
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:300]}"
            await self._halt_audit(job, State.FAILED, f"The {job.stage} stage broke ({cause}); the log has more.")
        finally:
            heartbeat.cancel()
            del self._under_way[stop]
        return True

    def wind_down(self) -> None:
        """Start no more jobs or calls."""
        self._stopping = True
        for stop in self._under_way:
            stop.set()

    async def close(self) -> None:
        await self._callers.close()

    async def _run(self, job: Job, stop: asyncio.Event) -> None:
        if job.attempts > MOST_ATTEMPTS:
            raise SameworkError(f"Samework died {MOST_ATTEMPTS} times in the {job.stage} stage; free some memory.")
        if job.audit_id not in self._plans:
            self._plans[job.audit_id] = (await read(self._db, audits.get, job.audit_id)).plan
        if self._stopping:
            raise Stopped
        commit = await STAGES[job.stage](Work(self._db, job, self._plans[job.audit_id], self._callers, stop))
        await write(self._db, _finish, job, commit)
        # Only after that commit: two last jobs that finish at once would each see the other unfinished.
        await write(self._db, audits.advance, job.audit_id)

    async def _keep_lease(self, job: Job, stop: asyncio.Event) -> None:
        while True:
            await asyncio.sleep(self.lease_seconds / 4)
            try:
                if not await write(self._db, jobs.renew, job, seconds=self.lease_seconds):
                    stop.set()
            except Exception:
                log.exception("Audit %s could not renew a lease", job.audit_id)

    async def _halt_audit(self, job: Job, state: State, reason: str) -> None:
        for stop, audit_id in self._under_way.items():
            if audit_id == job.audit_id:
                stop.set()
        await write(self._db, _stop_audit, job, state, reason)


def _finish(tx: Tx, job: Job, commit: Commit | None) -> None:
    if jobs.finish(tx, job) and commit:
        commit(tx)


def _stop_audit(tx: Tx, job: Job, state: State, reason: str) -> None:
    audits.stop(tx, job.audit_id, state, reason)
    jobs.give_back(tx, job)
