"""The one job that looks after all of an audit's batches. Between its rounds it is parked, and no worker has it."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, exists, select, update

from samework.domain.enums import Queue, Stage
from samework.store import audits, jobs
from samework.store.database import Tx, clock
from samework.store.jobs import Job, NewJob
from samework.store.schema import jobs as table
from samework.store.schema import trials

PAYLOAD = "batches"
_LANE = "batches"
_PARKED = "parked"


def take_over(tx: Tx, job: Job, models: Sequence[str]) -> None:
    """Put it in the place of the jobs that would call these models, `job` being one of them."""
    audits.lock(tx, [job.audit_id])
    if not tx.scalar(select(exists().where(*_its(job.audit_id)))):
        jobs.add(tx, job.audit_id, [NewJob(Stage.GENERATE, {PAYLOAD: True}, Queue.API, _LANE)])
    model = select(trials.c.model).where(trials.c.job_id == table.c.id).limit(1).scalar_subquery()
    idle = (table.c.audit_id == job.audit_id, table.c.done.is_(False), table.c.lease.is_(None))
    tx.execute(update(table).where(*idle, table.c.stage == Stage.GENERATE, model.in_(models)).values(done=True))


def park(tx: Tx, job: Job, seconds: float) -> None:
    """Under a lease that nobody renews. So it costs nothing meanwhile, and a kill is not held against it."""
    if jobs.is_current(tx, job):
        jobs.change(tx, job, lease=_PARKED, lease_until=clock(tx) + timedelta(seconds=seconds), attempts=0)


def wake(tx: Tx, audit_id: str) -> None:
    tx.execute(update(table).where(*_its(audit_id), table.c.lease == _PARKED).values(lease=None, lease_until=None))


def recall(tx: Tx, audit_id: str) -> None:
    """Have it run although its audit is cancelled."""
    tx.execute(update(table).where(*_its(audit_id)).values(any_time=True, reopened=True, done=False, attempts=0))
    wake(tx, audit_id)


def retire(tx: Tx, job: Job) -> None:
    """A cancelled audit has nothing left at the service. The job stays undone, so that the audit keeps its stage."""
    jobs.change(tx, job, any_time=False)


def is_due(tx: Tx, audit_id: str) -> bool:
    """Whether a recalled job is at a round, or waits for a worker to start one."""
    due = (table.c.any_time, table.c.done.is_(False), table.c.lease.is_distinct_from(_PARKED))
    return bool(tx.scalar(select(exists().where(*_its(audit_id), *due))))


def _its(audit_id: str) -> tuple[ColumnElement[bool], ...]:
    return table.c.audit_id == audit_id, table.c.lane == _LANE
