"""The queue. A job is claimed under a lease, and counts as done only if its lease still holds."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, func, insert, or_, select, update

from samework.domain.words import Stage, State
from samework.store.database import Tx, now
from samework.store.schema import audits, jobs

COMPUTE_LANE = "compute"


@dataclass(frozen=True)
class NewJob:
    """Jobs that compete for one thing, an endpoint or the processor, share a lane. `width` of them fill it."""

    stage: Stage
    payload: dict[str, Any]
    lane: str = COMPUTE_LANE
    width: int = 1


@dataclass(frozen=True)
class Job:
    """`attempts` counts the claims that neither finished nor gave the job back, this one included."""

    id: int
    audit_id: str
    stage: Stage
    payload: dict[str, Any]
    lease: str
    attempts: int


def add(tx: Tx, audit_id: str, new: Sequence[NewJob]) -> list[int]:
    """Jobs run in the order in which they were added."""
    rows = [{"audit_id": audit_id, "done": False, "attempts": 0, **asdict(job)} for job in new]
    return list(tx.scalars(insert(jobs).returning(jobs.c.id, sort_by_parameter_order=True), rows)) if rows else []


def claim(tx: Tx, lane: str, audit_ids: Sequence[str], *, seconds: float) -> Job | None:
    first = select(jobs).join(audits, _is_due()).where(jobs.c.lane == lane, audits.c.id.in_(audit_ids), _is_free())
    row = tx.execute(first.order_by(jobs.c.id).limit(1).with_for_update(skip_locked=True, of=jobs)).first()
    if row is None:
        return None
    job = Job(row.id, row.audit_id, Stage(row.stage), row.payload, secrets.token_hex(16), row.attempts + 1)
    values = {"lease": job.lease, "lease_until": now() + timedelta(seconds=seconds), "attempts": job.attempts}
    tx.execute(update(jobs).where(jobs.c.id == job.id).values(values))
    return job


def renew(tx: Tx, job: Job, *, seconds: float) -> bool:
    """Extend the lease. False means stop: another has the job, or its audit is no longer running."""
    held = _change(tx, job, lease_until=now() + timedelta(seconds=seconds))
    return held and tx.scalar(select(audits.c.state).where(audits.c.id == job.audit_id)) == State.RUNNING


def finish(tx: Tx, job: Job) -> bool:
    return _change(tx, job, done=True, lease=None, lease_until=None)


def give_back(tx: Tx, job: Job) -> None:
    _change(tx, job, lease=None, lease_until=None, attempts=job.attempts - 1)


def reopen(tx: Tx, audit_id: str, stages: Sequence[Stage]) -> None:
    """Have those stages' jobs run again. Each does only what is still to do.

    Their leases end too: a worker that is still at one has not seen what there is to do now.
    """
    again = update(jobs).where(jobs.c.audit_id == audit_id)
    tx.execute(again.where(jobs.c.stage.in_(stages)).values(done=False, lease=None, lease_until=None))
    tx.execute(again.values(attempts=0))


def lanes_with_work(tx: Tx, audit_ids: Sequence[str]) -> dict[str, tuple[int, int]]:
    """For each lane, how many jobs can be claimed now, and its width."""
    query = select(jobs.c.lane, func.count(), func.max(jobs.c.width)).join(audits, _is_due())
    rows = tx.execute(query.where(audits.c.id.in_(audit_ids), _is_free()).group_by(jobs.c.lane))
    return {lane: (waiting, width) for lane, waiting, width in rows}


def _is_due() -> ColumnElement[bool]:
    current = and_(audits.c.id == jobs.c.audit_id, audits.c.stage == jobs.c.stage)
    return and_(current, audits.c.state == State.RUNNING, jobs.c.done.is_(False))


def _is_free() -> ColumnElement[bool]:
    return or_(jobs.c.lease.is_(None), jobs.c.lease_until < now())


def _change(tx: Tx, job: Job, **values: object) -> bool:
    return tx.execute(update(jobs).where(jobs.c.id == job.id, jobs.c.lease == job.lease).values(values)).rowcount > 0
