"""Batches for a service's Batch API: their records, their member trials, and the one job that polls them all.

A batch is recorded before the service hears of it, and stays until its audit is deleted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from samework.domain.enums import Queue, Stage, State
from samework.domain.plan import AuditRecord
from samework.store import jobs as queue
from samework.store.audits import lock
from samework.store.codec import decode
from samework.store.database import Tx, clock, in_chunks, insert_new
from samework.store.jobs import Job, NewJob
from samework.store.schema import batch_trials, batches, jobs, trials
from samework.store.trials import OPEN_TRIAL, OpenTrial

PAYLOAD = "batches"
_GROUP = "batches"
_DEFERRED = "parked"


class Phase(StrEnum):
    """The service may or may not have a batch that is `sending`. A `collected` one has only files left there."""

    SENDING = "sending"
    OUT = "out"
    COLLECTED = "collected"
    CLOSED = "closed"


@dataclass(frozen=True)
class Batch:
    """`key` is our name for it, and `model` its route's. `files` are the service's, the uploaded one first.

    `asked_at` is when its creation was asked for, unless that was plainly refused. `status` and `done` are as the
    service last told them. `setback` says why it never ran, and `room` how many bytes may then be out at once.
    `trouble` is why the last step on it failed.
    """

    id: int
    audit_id: str
    key: str
    model: str
    phase: Phase
    calls: int
    bytes: int
    ceiling: float
    files: tuple[str, ...]
    created_at: datetime
    asked_at: datetime | None = None
    service_id: str | None = None
    status: str | None = None
    done: int = 0
    ended_at: datetime | None = None
    setback: str | None = None
    room: int | None = None
    trouble: str | None = None

    @property
    def pending(self) -> bool:
        return self.phase in (Phase.SENDING, Phase.OUT)


@dataclass(frozen=True)
class BatchProgress:
    """All of an audit's batches, oldest first, and how many of its trials wait to be put in one."""

    batches: Sequence[Batch] = ()
    unsent: int = 0

    @property
    def pending(self) -> list[Batch]:
        return [batch for batch in self.batches if batch.pending]

    @property
    def set_aside(self) -> float:
        return sum(batch.ceiling for batch in self.pending)


@dataclass(frozen=True, slots=True)
class Member:
    """Of the trials that share a request, the first carries its ceiling. `failures` counts its earlier batches."""

    trial_id: int
    request: str
    ceiling: float
    failures: int = 0


def add(tx: Tx, audit_id: str, key: str, model: str, *, calls: int, bytes: int, ceiling: float) -> Batch:
    row = {"audit_id": audit_id, "key": key, "model": model, "calls": calls, "bytes": bytes, "ceiling": ceiling}
    added = insert(batches).values(**row, phase=Phase.SENDING, files=[], done=0, created_at=clock(tx))
    return decode(Batch, tx.execute(added.returning(batches)).one()._asdict())


def change(tx: Tx, batch: Batch, **values: object) -> Batch:
    changed = update(batches).where(batches.c.id == batch.id).values(values)
    return decode(Batch, tx.execute(changed.returning(batches)).one()._asdict())


def of_audit(tx: Tx, audit_id: str) -> list[Batch]:
    rows = tx.execute(select(batches).where(batches.c.audit_id == audit_id).order_by(batches.c.id))
    return [decode(Batch, row._asdict()) for row in rows]


def unclosed(tx: Tx, audit_id: str) -> list[Batch]:
    return [batch for batch in of_audit(tx, audit_id) if batch.phase is not Phase.CLOSED]


def progress(tx: Tx, audit: AuditRecord) -> BatchProgress:
    if not audit.plan.batched:
        return BatchProgress()
    sending = audit.stage is Stage.GENERATE and audit.state is not State.CANCELLED
    return BatchProgress(of_audit(tx, audit.id), count_unsent(tx, audit.id, audit.plan.batched) if sending else 0)


def unsent(tx: Tx, audit_id: str, models: Sequence[str], *, after: int, limit: int) -> list[OpenTrial]:
    query = select(*OPEN_TRIAL).where(*_unsent(audit_id, models), trials.c.id > after)
    return [OpenTrial(*row) for row in tx.execute(query.order_by(trials.c.id).limit(limit))]


def count_unsent(tx: Tx, audit_id: str, models: Sequence[str]) -> int:
    return tx.execute(select(func.count()).where(*_unsent(audit_id, models))).scalar_one()


def any_unsent(tx: Tx, audit_id: str, models: Sequence[str]) -> bool:
    return bool(models and tx.scalar(select(exists().where(*_unsent(audit_id, models)))))


def already_out(tx: Tx, requests: Sequence[str]) -> dict[str, str]:
    """For each of the requests that is in a batch, the audit that sent it."""
    rows = select(batch_trials.c.request, batches.c.audit_id).join(batches).where(batch_trials.c.request.in_(requests))
    return {row.request: row.audit_id for row in tx.execute(rows.order_by(batches.c.id.desc()))}


def add_members(tx: Tx, batch_id: int, new: Sequence[Member]) -> None:
    known = update(batch_trials).where(batch_trials.c.trial_id == bindparam("id"))
    for chunk in in_chunks(new):
        rows = [{"trial_id": each.trial_id, "request": each.request, "ceiling": 0, "failures": 0} for each in chunk]
        insert_new(tx, batch_trials, rows)
        tx.execute(known.values(batch_id=batch_id), [{"id": each.trial_id, "ceiling": each.ceiling} for each in chunk])


def members_waiting_for(tx: Tx, batch_id: int, requests: Sequence[str]) -> list[tuple[Member, OpenTrial]]:
    """The batch's trials that still wait for one of these requests."""
    member = batch_trials.c["batch_id", "trial_id", "request", "ceiling", "failures"]
    query = select(*member, *OPEN_TRIAL).join_from(batch_trials, trials)
    # The batch is left out of the query, or SQLite would walk through all its trials for every few requests.
    rows = tx.execute(query.where(batch_trials.c.request.in_(requests)).order_by(trials.c.id))
    return [(Member(*row[1:5]), OpenTrial(*row[5:])) for row in rows if row.batch_id == batch_id]


def unanswered(tx: Tx, batch_id: int) -> list[str]:
    """The requests that the batch's trials still wait for, dearest first."""
    query = select(batch_trials.c.request).where(batch_trials.c.batch_id == batch_id).group_by(batch_trials.c.request)
    return list(tx.scalars(query.order_by(func.max(batch_trials.c.ceiling).desc(), batch_trials.c.request)))


def release_members(tx: Tx, trial_ids: Sequence[int], *, failed: bool) -> None:
    """They wait for another batch."""
    values = {"batch_id": None, "failures": batch_trials.c.failures + int(failed)}
    for chunk in in_chunks(trial_ids):
        tx.execute(update(batch_trials).where(batch_trials.c.trial_id.in_(chunk)).values(values))


def remove_members(tx: Tx, trial_ids: Sequence[int]) -> None:
    for chunk in in_chunks(trial_ids):
        tx.execute(delete(batch_trials).where(batch_trials.c.trial_id.in_(chunk)))


def _unsent(audit_id: str, models: Sequence[str]) -> list[ColumnElement[bool]]:
    sent = exists().where(batch_trials.c.trial_id == trials.c.id, batch_trials.c.batch_id.is_not(None))
    return [trials.c.audit_id == audit_id, trials.c.settled_at.is_(None), trials.c.model.in_(models), ~sent]


def replace_generate_jobs(tx: Tx, job: Job, models: Sequence[str]) -> None:
    """Put the polling job in the place of the jobs that would call these models, `job` being one of them."""
    lock(tx, [job.audit_id])
    if not tx.scalar(select(exists().where(_is_polling_job(job.audit_id)))):
        queue.add(tx, job.audit_id, [NewJob(Stage.GENERATE, {PAYLOAD: True}, Queue.API, _GROUP)])
    model = select(trials.c.model).where(trials.c.job_id == jobs.c.id).limit(1).scalar_subquery()
    idle = (jobs.c.audit_id == job.audit_id, jobs.c.done.is_(False), jobs.c.lease.is_(None))
    tx.execute(update(jobs).where(*idle, jobs.c.stage == Stage.GENERATE, model.in_(models)).values(done=True))


def defer_job(tx: Tx, job: Job, seconds: float) -> None:
    """Under a lease that nobody renews. So it costs nothing meanwhile, and a kill is not held against it."""
    if queue.is_current(tx, job):
        queue.change(tx, job, lease=_DEFERRED, lease_until=clock(tx) + timedelta(seconds=seconds), attempts=0)


def wake_job(tx: Tx, audit_id: str) -> None:
    deferred = update(jobs).where(_is_polling_job(audit_id), jobs.c.lease == _DEFERRED)
    tx.execute(deferred.values(lease=None, lease_until=None))


def request_cancellation(tx: Tx, audit_id: str) -> None:
    """Have the polling job run although its audit is cancelled. Only the errors of this try count."""
    unfinished = update(batches).where(batches.c.audit_id == audit_id, batches.c.phase != Phase.CLOSED)
    tx.execute(unfinished.values(trouble=None))
    polling = update(jobs).where(_is_polling_job(audit_id))
    tx.execute(polling.values(any_time=True, reopened=True, done=False, attempts=0))
    wake_job(tx, audit_id)


def retire_job(tx: Tx, job: Job) -> None:
    """A cancelled audit has nothing left at the service. The job stays undone, so that the audit keeps its stage."""
    queue.change(tx, job, any_time=False)


def is_job_due(tx: Tx, audit_id: str) -> bool:
    """Whether a cancelled audit's polling job is running, or waits for a worker."""
    due = (jobs.c.any_time, jobs.c.done.is_(False), jobs.c.lease.is_distinct_from(_DEFERRED))
    return bool(tx.scalar(select(exists().where(_is_polling_job(audit_id), *due))))


def _is_polling_job(audit_id: str) -> ColumnElement[bool]:
    return (jobs.c.audit_id == audit_id) & (jobs.c.lane == _GROUP)
