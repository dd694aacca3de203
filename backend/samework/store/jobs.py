"""The queue. A job is claimed under a lease, and counts as done only if its lease still holds."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, func, insert, or_, select, update

from samework.domain.words import Queue, Stage, State
from samework.store.audits import add_spend, lock
from samework.store.database import Tx, clock
from samework.store.schema import audits, jobs

COMPUTE_LANE = "compute"
LEASE_SECONDS = 8.0
_UNLEASED = {"lease": None, "lease_until": None, "in_flight": 0, "waiting": 0}


@dataclass(frozen=True)
class NewJob:
    """Jobs that compete for one thing, such as an endpoint, share a lane. An audit runs `width` of them at once.

    A job waits until its audit is running and at its stage, unless it may run at `any_time`.
    """

    stage: Stage
    payload: dict[str, Any]
    queue: Queue = Queue.METRICS
    lane: str = COMPUTE_LANE
    width: int = 1
    any_time: bool = False


@dataclass(frozen=True)
class Job:
    """`attempts` counts the claims that neither finished nor gave the job back, this one included."""

    id: int
    audit_id: str
    stage: Stage
    payload: dict[str, Any]
    queue: Queue
    any_time: bool
    lease: str
    attempts: int


@dataclass(frozen=True)
class Backlog:
    """One audit's jobs in one lane: how many are being run, and how many more can be now."""

    queue: Queue
    lane: str
    audit_id: str
    leased: int
    claimable: int


def add(tx: Tx, audit_id: str, new: Sequence[NewJob]) -> list[int]:
    """An audit's jobs run in the order in which they were added."""
    rows = [{"audit_id": audit_id, "done": False, "reopened": False, "attempts": 0, **asdict(job)} for job in new]
    return list(tx.scalars(insert(jobs).returning(jobs.c.id, sort_by_parameter_order=True), rows)) if rows else []


def backlogs(tx: Tx, runner: str | None, *, lane: str | None = None) -> list[Backlog]:
    """Oldest first. An embedded runner sees the audits that it holds; a Celery worker (None), those that none does."""
    moment = clock(tx)
    held = audits.c.runner == runner if runner else or_(audits.c.runner.is_(None), audits.c.runner_until < moment)
    by, free_ones = jobs.c["queue", "lane", "audit_id"], func.count().filter(_is_free(moment))
    query = select(*by, func.count().label("due"), free_ones.label("free"), func.max(jobs.c.width).label("width"))
    query = query.join(audits, _is_due()).where(held, *([jobs.c.lane == lane] if lane else []))
    found = []
    for row in tx.execute(query.group_by(*by).order_by(func.min(jobs.c.id))):
        due, free, width = row.due, row.free, row.width
        found.append(
            Backlog(Queue(row.queue), row.lane, row.audit_id, due - free, min(free, max(0, width - due + free)))
        )
    return found


def claim(tx: Tx, lane: str, runner: str | None, *, seconds: float = LEASE_SECONDS) -> Job | None:
    """The next job of the audit that has the fewest under way, so that a large audit starves no other."""
    if not (open_ones := {backlog.audit_id for backlog in backlogs(tx, runner, lane=lane) if backlog.claimable}):
        return None
    # Counted again under the lock, or claims that come together would each take the last place.
    lock(tx, open_ones)
    for backlog in sorted(backlogs(tx, runner, lane=lane), key=lambda backlog: backlog.leased):
        if backlog.audit_id in open_ones and backlog.claimable and (job := _claim_first(tx, backlog, seconds)):
            return job
    return None


def renew(tx: Tx, job: Job) -> bool:
    """Extend the lease. False means that another has the job."""
    return change(tx, job, lease_until=clock(tx) + timedelta(seconds=LEASE_SECONDS))


def keep(tx: Tx, job: Job) -> bool:
    """As `renew`, but False also if the job should stop because its audit has."""
    state = select(audits.c.state).where(audits.c.id == job.audit_id)
    return renew(tx, job) and (job.any_time or tx.scalar(state) == State.RUNNING)


def is_current(tx: Tx, job: Job) -> bool:
    """Whether the lease holds and the job is as it was claimed. That then stays so until the transaction ends."""
    lock(tx, [job.audit_id])
    return tx.scalar(select(jobs.c.reopened).where(jobs.c.id == job.id, jobs.c.lease == job.lease)) is False


def finish(tx: Tx, job: Job) -> bool:
    return is_current(tx, job) and change(tx, job, done=True, **_UNLEASED)


def give_back(tx: Tx, job: Job) -> None:
    change(tx, job, attempts=job.attempts - 1, **_UNLEASED)


def change(tx: Tx, job: Job, **values: object) -> bool:
    """Update a job, if this lease on it still holds."""
    return tx.execute(update(jobs).where(jobs.c.id == job.id, jobs.c.lease == job.lease).values(values)).rowcount > 0


def reopen(tx: Tx, audit_id: str, stages: Sequence[Stage]) -> None:
    """Have those stages' jobs run again. Each does only what is still to do.

    A worker that is at one keeps it, so that its calls are not made twice, but can't finish it: it has not seen
    what there is to do now.
    """
    again = update(jobs).where(jobs.c.audit_id == audit_id, ~jobs.c.any_time)
    tx.execute(again.where(jobs.c.stage.in_(stages)).values(done=False, reopened=True))
    tx.execute(again.values(attempts=0))


def _claim_first(tx: Tx, backlog: Backlog, seconds: float) -> Job | None:
    moment = clock(tx)
    ours = (jobs.c.lane == backlog.lane, jobs.c.audit_id == backlog.audit_id, _is_free(moment))
    first = select(jobs).join(audits, _is_due()).where(*ours).order_by(jobs.c.id).limit(1)
    row = tx.execute(first.with_for_update(skip_locked=True, key_share=True, of=jobs)).first()
    if row is None:
        return None
    job = Job(
        row.id,
        row.audit_id,
        Stage(row.stage),
        row.payload,
        backlog.queue,
        row.any_time,
        secrets.token_hex(16),
        row.attempts + 1,
    )
    lease = {"lease": job.lease, "lease_until": moment + timedelta(seconds=seconds), "attempts": job.attempts}
    tx.execute(update(jobs).where(jobs.c.id == job.id).values(_UNLEASED | lease | {"reserved": 0, "reopened": False}))
    # Calls that its last worker left under way may have been billed.
    add_spend(tx, job.audit_id, maybe_spent=row.reserved)
    return job


def _is_due() -> ColumnElement[bool]:
    its_turn = and_(audits.c.stage == jobs.c.stage, audits.c.state == State.RUNNING)
    return and_(audits.c.id == jobs.c.audit_id, jobs.c.done.is_(False), or_(its_turn, jobs.c.any_time))


def _is_free(moment: datetime) -> ColumnElement[bool]:
    return or_(jobs.c.lease.is_(None), jobs.c.lease_until < moment)
