"""The engine: it claims a job under a lease, runs it, and finishes it if the lease still holds."""

import asyncio
import logging
import time
from collections import defaultdict

from samework.domain.calls import EndpointError
from samework.domain.enums import Queue, State
from samework.domain.errors import SameworkError, UnavailableError
from samework.settings.logs import about_audit, log_event
from samework.store import audits, drift, follow_ups, jobs
from samework.store.database import Database, Tx
from samework.store.jobs import LEASE_SECONDS, Job
from samework.worker.async_db import LONGEST_WAIT, read, write
from samework.worker.dispatch.calls import ProviderPool
from samework.worker.dispatch.dispatcher import Stopped
from samework.worker.gpu import Gpu
from samework.worker.job_context import Commit, JobContext
from samework.worker.stages import STAGES

log = logging.getLogger(__name__)

# How long work that costs nothing to repeat may go on, once the engine is told to stop.
GRACE_SECONDS = 3.0
# A job that kills its process, by running out of memory say, would otherwise kill it at every start.
MOST_ATTEMPTS = 5
COMPUTE_JOBS = 2


class Engine:
    """`runner` names an embedded runner, which takes only the audits that it holds."""

    def __init__(self, db: Database, *, runner: str | None = None, runs_code: bool = False) -> None:
        self._db, self._runner = db, runner
        self._providers = ProviderPool(db, runs_code=runs_code)
        self.gpu = Gpu(self._providers.close_group)
        self._compute = asyncio.Semaphore(COMPUTE_JOBS)
        self._running: dict[asyncio.Task[None], tuple[Job, asyncio.Event]] = {}
        self._claiming: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._found_empty_at: dict[str, float] = {}
        self._stopping = False

    async def run_next(self, queue: Queue, group: str) -> bool:
        """Run the group's next job. False if there was none, or this worker has no room for it now."""
        if queue is Queue.GPU:
            for_gpus = [each for each in await read(self._db, jobs.backlogs, self._runner) if each.queue is queue]
            async with self.gpu.turn(group, for_gpus) as allowed:
                return allowed and await self._claim_and_run(group)
        if queue is Queue.METRICS:
            if self._compute.locked():
                return False
            async with self._compute:
                return await self._claim_and_run(group)
        return await self._claim_and_run(group)

    async def shut_down(self) -> None:
        """Start nothing more, and give the jobs back. Calls to an endpoint are paid for, so they are waited for."""
        self._stopping = True
        for _, stop in self._running.values():
            stop.set()
        if self._running:
            await asyncio.wait(self._running, timeout=GRACE_SECONDS)
        for task, (job, _) in self._running.items():
            if job.queue is not Queue.API:
                task.cancel()
        if any(job.queue is Queue.API for job, _ in self._running.values()):
            log.warning("Waiting for the calls under way, so as to keep their replies. Interrupt again to drop them.")
        if self._running:
            await asyncio.wait(self._running)
        await self._providers.close()

    async def _claim(self, group: str) -> Job | None:
        """One at a time, and an empty group answers all who wait. So no flood of messages delays a heartbeat."""
        asked_at = time.monotonic()
        async with self._claiming[group]:
            if self._stopping or asked_at < self._found_empty_at.get(group, 0):
                return None
            polled_at, own = time.monotonic(), {job.id for job, _ in self._running.values()}
            if not (job := await write(self._db, jobs.claim, group, self._runner, own=own)):
                self._found_empty_at[group] = polled_at
            return job

    async def _claim_and_run(self, group: str) -> bool:
        job = await self._claim(group)
        if job is None:
            return False
        stop = asyncio.Event()
        with about_audit(job.audit_id):
            task = asyncio.create_task(self._supervise(job, stop))
        self._running[task] = job, stop
        task.add_done_callback(self._running.pop)
        await asyncio.wait([task])
        return True

    async def _supervise(self, job: Job, stop: asyncio.Event) -> None:
        heartbeat = asyncio.create_task(self._heartbeat(job, stop))
        try:
            await self._run(job, stop)
            log.info("Job %d of the %s stage is done.", job.id, job.stage)
        except (Stopped, asyncio.CancelledError):
            await write(self._db, jobs.release, job)
        except UnavailableError:
            await asyncio.sleep(LONGEST_WAIT)
            await write(self._db, jobs.release, job)
        except EndpointError as error:
            await self._halt(job, State.PAUSED, str(error))
        except SameworkError as error:
            await self._halt(job, State.FAILED, str(error))
        except Exception as error:
            log.exception("The %s stage broke.", job.stage)
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:300]}"
            await self._halt(job, State.FAILED, f"The {job.stage} stage broke ({cause}); the log has more.")
        finally:
            heartbeat.cancel()

    async def _run(self, job: Job, stop: asyncio.Event) -> None:
        if job.attempts > MOST_ATTEMPTS:
            raise SameworkError(f"Samework died {MOST_ATTEMPTS} times in the {job.stage} stage; free some memory.")
        if job.attempts > 1:
            log.warning("Job %d was taken over from a worker that stopped answering.", job.id)
        plan = await read(self._db, lambda tx: drift.current_plan(tx, audits.get(tx, job.audit_id)))
        if self._stopping:
            raise Stopped
        commit = await STAGES[job.stage](JobContext(self._db, job, plan, self._providers, stop))
        await write(self._db, _finish, job, commit)

    async def _heartbeat(self, job: Job, stop: asyncio.Event) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 4)
            if not await write(self._db, jobs.heartbeat, job):
                stop.set()

    async def _halt(self, job: Job, state: State, reason: str) -> None:
        if job.any_time:  # Neither a partial analysis nor a follow-up may stop the audit.
            asked = follow_ups.PAYLOAD in job.payload
            what = "The follow-up failed" if asked else "What has come so far could not be analysed"
            log.warning("%s. %s", what, reason.partition("\nFor example")[0])
            await write(self._db, _give_up, job, reason)
        elif await write(self._db, _stop_audit, job, state, reason):
            how = "failed" if state is State.FAILED else "is paused"
            log_event(job.audit_id, f"The audit {how}. {reason}", unasked=True)


def _finish(tx: Tx, job: Job, commit: Commit | None) -> None:
    # The stage's writes come first, so that the audit is not locked while they take their time.
    if commit:
        commit(tx)
    if not jobs.finish(tx, job):
        raise Stopped
    audits.advance(tx, job.audit_id)


def _give_up(tx: Tx, job: Job, reason: str) -> None:
    if jobs.finish(tx, job):
        follow_ups.fail(tx, job.id, reason)
        audits.advance(tx, job.audit_id)


def _stop_audit(tx: Tx, job: Job, state: State, reason: str) -> bool:
    """Trouble in a job that has since been taken over or reopened says nothing about the audit as it is now."""
    stopped = jobs.is_current(tx, job) and audits.stop(tx, job.audit_id, state, reason)
    jobs.release(tx, job)
    return stopped
