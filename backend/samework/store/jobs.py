"""The job queue. A job is claimed under a lease, and counts as done only if its lease still holds.

Jobs that compete for one thing, such as an endpoint, share a concurrency group, which the tables call `lane`.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, and_, bindparam, delete, insert, or_, select, update

from samework.domain.enums import Queue, Stage, State
from samework.store.audits import add_spend, lock
from samework.store.codec import decode
from samework.store.database import Tx, clock
from samework.store.schema import audits, jobs, workers

MAX_WIDTH = 64
"""The most jobs of one group that an audit needs to run at once."""
COMPUTE_GROUP = "compute"
LEASE_SECONDS = 8.0
_UNLEASED = {"lease": None, "lease_until": None, "in_flight": 0, "waiting": 0}
# A claim passes over a job whose lapsed lease is renewed just then.
_CANDIDATES = 4
_WORKER_TIMEOUT = timedelta(seconds=20)

# Built once, since building a statement takes longer than running it.
_IS_FREE = or_(jobs.c.lease.is_(None), jobs.c.lease_until < bindparam("moment"))

_JOBS = select(*jobs.c["id", "queue", "lane", "audit_id", "width", "stage", "any_time"])
_TO_DO = jobs.c.done.is_(False)
_AUDITS = select(*audits.c["id", "state", "stage", "runner", "runner_until"])
_RUNNING = _AUDITS.where(audits.c.state == State.RUNNING)
_NAMED = _AUDITS.where(audits.c.id.in_(bindparam("ids", expanding=True)))
# A job that is done has no lease. With no other condition, the database takes the one index that is short.
_LEASED = _JOBS.where(jobs.c.lease_until >= bindparam("moment"))
_ANY_TIME = _JOBS.where(_TO_DO, jobs.c.any_time.is_(True), _IS_FREE)
_OF_STAGE = jobs.c.audit_id == bindparam("audit"), jobs.c.stage == bindparam("stage")
_AT_STAGE = and_(_TO_DO, jobs.c.any_time.is_(False), *_OF_STAGE)
# Asked for one group in the order of ids, Postgres would walk the primary key through every job that is done.
_FROM_GROUP = _JOBS.where(_AT_STAGE, _IS_FREE, jobs.c.lane >= bindparam("lane")).order_by(jobs.c.lane, jobs.c.id)
_HEAD = _FROM_GROUP.limit(bindparam("most"))
_NEXT_GROUP = select(jobs.c.lane).where(_AT_STAGE, jobs.c.lane > bindparam("lane")).order_by(jobs.c.lane).limit(1)

LEASE_HOLDS = and_(jobs.c.id == bindparam("job"), jobs.c.lease == bindparam("held_by"))
_CHANGE = update(jobs).where(LEASE_HOLDS)
_REOPENED = select(jobs.c.reopened).where(LEASE_HOLDS)
_LEASE = update(jobs).where(jobs.c.id == bindparam("job"))
# It waits for a locked row. Were it to skip one, the watchdog would never see that a frozen worker holds it.
_FIRST_FREE = (
    select(jobs)
    .where(jobs.c.id.in_(bindparam("ids", expanding=True)), ~jobs.c.done, _IS_FREE)
    .order_by(jobs.c.id)
    .limit(1)
    .with_for_update(key_share=True)
)


@dataclass(frozen=True)
class NewJob:
    """An audit runs `width` jobs of a group at once, while it is running and at their stage, or at `any_time`."""

    stage: Stage
    payload: dict[str, Any]
    queue: Queue = Queue.METRICS
    group: str = COMPUTE_GROUP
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
    """One audit's jobs in one group: how many are being run, and how many more can be now.

    `next_up` holds the ids of the first free ones.
    """

    queue: Queue
    group: str
    audit_id: str
    leased: int
    claimable: int
    next_up: tuple[int, ...] = ()


def backlogs(tx: Tx, runner: str | None, *, group: str | None = None, most: int = MAX_WIDTH) -> list[Backlog]:
    """Oldest first. An embedded runner sees the audits that it holds; a Celery worker (None), those that none does.

    It runs for every claim, so it reads only the leased jobs and the next `most` of each backlog.
    """
    moment = clock(tx)
    leased, free = (
        [job for job in tx.execute(query, {"moment": moment}) if group in (None, job.lane)]
        for query in (_LEASED, _ANY_TIME)
    )
    known = {audit.id: audit for audit in tx.execute(_RUNNING)}
    if stopped := {job.audit_id for job in (*leased, *free) if job.any_time} - known.keys():
        known |= {audit.id: audit for audit in tx.execute(_NAMED, {"ids": list(stopped)})}
    assigned = {id: audit for id, audit in known.items() if _is_assigned(audit, runner, moment)}
    stages = {id: audit.stage for id, audit in assigned.items() if audit.state == State.RUNNING}
    for audit_id, stage in stages.items():
        params = {"audit": audit_id, "stage": stage, "moment": moment, "most": most}
        for name in [group] if group else _groups(tx, params):
            free += [job for job in tx.execute(_HEAD, params | {"lane": name}) if job.lane == name]

    due = defaultdict(list)
    for job in sorted((*leased, *free), key=lambda job: job.id):
        if job.audit_id in assigned and (job.any_time or stages.get(job.audit_id) == job.stage):
            due[job.queue, job.lane, job.audit_id].append(job)
    taken = {job.id for job in leased}
    return [_backlog(rows, taken) for rows in due.values()]


def _is_assigned(audit: Row[Any], runner: str | None, moment: datetime) -> bool:
    return bool(audit.runner == runner or (runner is None and audit.runner_until < moment))


def _groups(tx: Tx, params: dict[str, Any]) -> Iterator[str]:
    group = ""
    while group := tx.scalar(_NEXT_GROUP, params | {"lane": group}) or "":
        yield group


def _backlog(due: list[Row[Any]], taken: set[int]) -> Backlog:
    free = [job.id for job in due if job.id not in taken]
    leased, width, job = len(due) - len(free), max(job.width for job in due), due[0]
    claimable = min(len(free), max(0, width - leased))
    return Backlog(Queue(job.queue), job.lane, job.audit_id, leased, claimable, tuple(free))


def add(tx: Tx, audit_id: str, new: Sequence[NewJob]) -> list[int]:
    """An audit's jobs run in the order in which they were added."""
    fresh = {"audit_id": audit_id, "done": False, "reopened": False, "attempts": 0}
    rows = [fresh | vars(job) | {"lane": job.group} for job in new]
    return list(tx.scalars(insert(jobs).returning(jobs.c.id, sort_by_parameter_order=True), rows)) if rows else []


def claim(
    tx: Tx, group: str, runner: str | None, *, own: Collection[int] = (), seconds: float = LEASE_SECONDS
) -> Job | None:
    """The next job of the audit that has the fewest under way, so that a large audit starves no other.

    `own` are jobs that the caller is still running. It would make their calls twice if it took them after a stall.
    """

    def claimable_backlogs() -> list[Backlog]:
        return [backlog for backlog in backlogs(tx, runner, group=group, most=_CANDIDATES) if backlog.claimable]

    if not (audit_ids := {backlog.audit_id for backlog in claimable_backlogs()}):
        return None
    # Counted again under the lock, or claims that come together would each take the last place.
    lock(tx, audit_ids)
    for backlog in sorted(claimable_backlogs(), key=lambda backlog: backlog.leased):
        ids = [id for id in backlog.next_up if id not in own]
        if backlog.audit_id in audit_ids and (job := _claim_first(tx, ids, seconds)):
            return job
    return None


def renew(tx: Tx, job: Job) -> bool:
    """Extend the lease. False means that another has the job."""
    return change(tx, job, lease_until=clock(tx) + timedelta(seconds=LEASE_SECONDS))


def heartbeat(tx: Tx, job: Job) -> bool:
    """As `renew`, but False also if the job should stop because its audit has."""
    state = select(audits.c.state).where(audits.c.id == job.audit_id)
    return renew(tx, job) and (job.any_time or tx.scalar(state) == State.RUNNING)


def is_current(tx: Tx, job: Job) -> bool:
    """Whether the lease holds and the job is as it was claimed. That then stays so until the transaction ends."""
    lock(tx, [job.audit_id])
    return tx.scalar(_REOPENED, {"job": job.id, "held_by": job.lease}) is False


def finish(tx: Tx, job: Job) -> bool:
    return is_current(tx, job) and change(tx, job, done=True, **_UNLEASED)


def release(tx: Tx, job: Job) -> None:
    change(tx, job, attempts=job.attempts - 1, **_UNLEASED)


def change(tx: Tx, job: Job, **values: object) -> bool:
    """Update a job, if this lease on it still holds."""
    return tx.execute(_CHANGE, {"job": job.id, "held_by": job.lease, **values}).rowcount > 0


def reopen(tx: Tx, audit_id: str, stages: Sequence[Stage]) -> None:
    """Have those stages' jobs run again. Each does only what is still to do.

    A worker that is at one keeps it, so that its calls are not made twice, but can't finish it: it has not seen
    what there is to do now.
    """
    again = update(jobs).where(jobs.c.audit_id == audit_id, ~jobs.c.any_time)
    tx.execute(again.where(jobs.c.stage.in_(stages)).values(done=False, reopened=True))
    tx.execute(again.values(attempts=0))


def _claim_first(tx: Tx, ids: Sequence[int], seconds: float) -> Job | None:
    moment = clock(tx)
    row = tx.execute(_FIRST_FREE, {"ids": ids, "moment": moment}).first()
    if row is None:
        return None
    job = decode(Job, row._asdict() | {"lease": secrets.token_hex(16), "attempts": row.attempts + 1})
    lease = {"lease": job.lease, "lease_until": moment + timedelta(seconds=seconds), "attempts": job.attempts}
    tx.execute(_LEASE, {"job": job.id, **_UNLEASED, **lease, "reserved": 0, "reopened": False})
    # Calls that its last worker left under way may have been billed.
    add_spend(tx, job.audit_id, maybe_spent=row.reserved)
    return job


@dataclass(frozen=True)
class Worker:
    name: str
    queues: tuple[Queue, ...]
    seen_at: datetime


def register_worker(tx: Tx, name: str, queues: Sequence[Queue]) -> None:
    moment = clock(tx)
    tx.execute(delete(workers).where(or_(workers.c.name == name, workers.c.seen_at < moment - timedelta(days=1))))
    tx.execute(insert(workers).values(name=name, queues=list(queues), seen_at=moment))


def unregister_worker(tx: Tx, name: str) -> None:
    tx.execute(delete(workers).where(workers.c.name == name))


def live_workers(tx: Tx) -> list[Worker]:
    query = select(workers).where(workers.c.seen_at > clock(tx) - _WORKER_TIMEOUT).order_by(workers.c.name)
    return [decode(Worker, row._asdict()) for row in tx.execute(query)]
