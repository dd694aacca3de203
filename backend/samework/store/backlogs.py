"""Which jobs can run now. It is asked for every job, so it reads those under way and the next few, and never all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_, bindparam, or_, select

from samework.domain.enums import Queue, State
from samework.store.database import Tx, clock
from samework.store.schema import audits, jobs

WIDEST = 64
"""The most jobs of one lane that an audit needs to run at once."""

IS_FREE = or_(jobs.c.lease.is_(None), jobs.c.lease_until < bindparam("moment"))

_JOBS = select(*jobs.c["id", "queue", "lane", "audit_id", "width", "stage", "any_time"])
_TO_DO = jobs.c.done.is_(False)
_AUDITS = select(*audits.c["id", "state", "stage", "runner", "runner_until"])
_RUNNING = _AUDITS.where(audits.c.state == State.RUNNING)
_NAMED = _AUDITS.where(audits.c.id.in_(bindparam("ids", expanding=True)))
# A job that is done has no lease. With no other condition, the database takes the one index that is short.
_LEASED = _JOBS.where(jobs.c.lease_until >= bindparam("moment"))
_ANY_TIME = _JOBS.where(_TO_DO, jobs.c.any_time.is_(True), IS_FREE)
_AT_STAGE = and_(
    _TO_DO, jobs.c.any_time.is_(False), jobs.c.audit_id == bindparam("audit"), jobs.c.stage == bindparam("stage")
)
# Asked for one lane in the order of ids, Postgres would walk the primary key through every job that is done.
_FROM_LANE = _JOBS.where(_AT_STAGE, IS_FREE, jobs.c.lane >= bindparam("lane")).order_by(jobs.c.lane, jobs.c.id)
_HEAD = _FROM_LANE.limit(bindparam("most"))
_NEXT_LANE = select(jobs.c.lane).where(_AT_STAGE, jobs.c.lane > bindparam("lane")).order_by(jobs.c.lane).limit(1)


@dataclass(frozen=True)
class Backlog:
    """One audit's jobs in one lane: how many are being run, and how many more can be now.

    `next_up` holds the ids of the first free ones.
    """

    queue: Queue
    lane: str
    audit_id: str
    leased: int
    claimable: int
    next_up: tuple[int, ...] = ()


def find(tx: Tx, runner: str | None, *, lane: str | None = None, most: int = WIDEST) -> list[Backlog]:
    """Oldest first. An embedded runner sees the audits that it holds; a Celery worker (None), those that none does.

    It may count no further than `most` claimable jobs in each.
    """
    moment = clock(tx)
    leased, free = (
        [job for job in tx.execute(query, {"moment": moment}) if lane in (None, job.lane)]
        for query in (_LEASED, _ANY_TIME)
    )
    known = {audit.id: audit for audit in tx.execute(_RUNNING)}
    if stopped := {job.audit_id for job in (*leased, *free) if job.any_time} - known.keys():
        known |= {audit.id: audit for audit in tx.execute(_NAMED, {"ids": list(stopped)})}
    held = {id: audit for id, audit in known.items() if _is_held(audit, runner, moment)}
    stages = {id: audit.stage for id, audit in held.items() if audit.state == State.RUNNING}
    for audit_id, stage in stages.items():
        ours = {"audit": audit_id, "stage": stage, "moment": moment, "most": most}
        for its in [lane] if lane else _lanes(tx, ours):
            free += [job for job in tx.execute(_HEAD, ours | {"lane": its}) if job.lane == its]

    due = defaultdict(list)
    for job in sorted((*leased, *free), key=lambda job: job.id):
        if job.audit_id in held and (job.any_time or stages.get(job.audit_id) == job.stage):
            due[job.queue, job.lane, job.audit_id].append(job)
    taken = {job.id for job in leased}
    return [_backlog(its, taken) for its in due.values()]


def _is_held(audit: Row[Any], runner: str | None, moment: datetime) -> bool:
    return bool(audit.runner == runner or (runner is None and audit.runner_until < moment))


def _lanes(tx: Tx, ours: dict[str, Any]) -> Iterator[str]:
    lane = ""
    while lane := tx.scalar(_NEXT_LANE, ours | {"lane": lane}) or "":
        yield lane


def _backlog(due: list[Row[Any]], taken: set[int]) -> Backlog:
    free = [job.id for job in due if job.id not in taken]
    leased, width, job = len(due) - len(free), max(job.width for job in due), due[0]
    claimable = min(len(free), max(0, width - leased))
    return Backlog(Queue(job.queue), job.lane, job.audit_id, leased, claimable, tuple(free))
