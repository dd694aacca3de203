"""Dispatch state that all workers share: each concurrency group's rate and load, budgets, and claims on requests."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import bindparam, delete, exists, select, union, update

from samework.domain.enums import State
from samework.store.codec import decode, encode
from samework.store.database import Tx, clock, in_chunks, insert_new
from samework.store.jobs import LEASE_HOLDS, Job
from samework.store.schema import audits, claims, jobs, lanes


@dataclass(frozen=True)
class RateState:
    """`window` is the concurrency that throttling has left, if any has. The rest are seconds since the epoch."""

    window: float | None = None
    narrowed_at: float = 0
    blocked_until: float = 0
    next_request_at: float = 0
    next_token_at: float = 0


@dataclass(frozen=True)
class JobLoad:
    """The calls of one leased job. `concurrency` is its audit's limit for the group, or 0 before its first call."""

    id: int
    audit_id: str
    lease: str
    concurrency: int = 0
    in_flight: int = 0
    waiting: int = 0
    reserved: float = 0
    served_at: datetime | None = None


@dataclass
class Balance:
    """`committed` is all that is or may be spent, calls under way included."""

    running: bool
    budget: float | None
    committed: float
    in_flight: int

    @property
    def left(self) -> float:
        return math.inf if self.budget is None else self.budget - self.committed

    def covers(self, usd: float) -> bool:
        return self.budget is None or not usd or self.committed + usd <= self.budget


# Built once, since every dispatch transaction runs them. Each query of jobs has one short index.
_RATE_STATE = select(lanes.c.pace).where(lanes.c.lane == bindparam("group")).with_for_update()
_SET_RATE_STATE = update(lanes).where(lanes.c.lane == bindparam("group"))
_LEASED = jobs.c.lease_until > bindparam("moment")
_LOADS = select(*(jobs.c[each.name] for each in fields(JobLoad))).where(_LEASED, jobs.c.lane == bindparam("lane"))
_SET_LOAD = update(jobs).where(LEASE_HOLDS)
_MONEY = select(*audits.c["state", "budget", "spent", "maybe_spent"]).where(audits.c.id == bindparam("audit"))
_CALLS = select(*jobs.c["id", "audit_id", "done", "reserved", "in_flight"], _LEASED.label("leased"))
_BUSY = union(_CALLS.where(_LEASED), _CALLS.where(jobs.c.reserved > 0))
_CLAIMS_LOCK = "claims"
_LIVE = exists().where(jobs.c.id == claims.c.job_id, jobs.c.lease == claims.c.lease, _LEASED)
_DELETE_LAPSED = delete(claims).where(~_LIVE)
_OWNERS = select(claims.c.request, claims.c.owner).where(claims.c.request.in_(bindparam("keys", expanding=True)), _LIVE)


def lock_group(tx: Tx, group: str) -> RateState:
    """Other workers wait here until this transaction ends, so the group's load can't change under it."""
    if (state := tx.scalar(_RATE_STATE, {"group": group})) is None:
        insert_new(tx, lanes, [{"lane": group, "pace": {}}])
        state = tx.scalar(_RATE_STATE, {"group": group})
    return decode(RateState, state)


def set_rate_state(tx: Tx, group: str, state: RateState) -> None:
    tx.execute(_SET_RATE_STATE, {"group": group, "pace": encode(state)})


def loads(tx: Tx, group: str, moment: datetime) -> list[JobLoad]:
    return [JobLoad(*row) for row in tx.execute(_LOADS, {"lane": group, "moment": moment})]


def set_loads(tx: Tx, changed: Collection[JobLoad]) -> None:
    reported = ("concurrency", "in_flight", "waiting", "reserved", "served_at")
    rows = [{"job": job.id, "held_by": job.lease} | {name: getattr(job, name) for name in reported} for job in changed]
    if rows:
        tx.execute(_SET_LOAD, rows)


def balance(tx: Tx, audit_id: str, moment: datetime, own: Collection[JobLoad]) -> Balance:
    """`own` are loads of the audit's that the caller knows better than the database does. Lock the audit first."""
    row = tx.execute(_MONEY, {"audit": audit_id}).one()
    if row.budget is None:
        return Balance(row.state == State.RUNNING, None, 0, 0)
    known, busy = {load.id for load in own}, tx.execute(_BUSY, {"moment": moment})
    others = [job for job in busy if job.audit_id == audit_id and not job.done and job.id not in known]
    committed = row.spent + row.maybe_spent + sum(job.reserved for job in others)
    committed += sum(load.reserved for load in own)
    in_flight = sum(job.in_flight for job in others if job.leased) + sum(load.in_flight for load in own)
    return Balance(row.state == State.RUNNING, row.budget, committed, in_flight)


def lock_claims(tx: Tx) -> None:
    """Held until the transaction ends, and taken before any other lock."""
    lock_group(tx, _CLAIMS_LOCK)


def claim_requests(tx: Tx, job: Job, owner: str, keys: Iterable[str]) -> None:
    """Undertake to make them, for as long as the lease lasts. Only under `lock_claims`, and if nobody else has."""
    tx.execute(_DELETE_LAPSED, {"moment": clock(tx)})
    insert_new(tx, claims, [{"request": key, "job_id": job.id, "lease": job.lease, "owner": owner} for key in keys])


def claimed_requests(tx: Tx, keys: Sequence[str], *, but: str = "") -> set[str]:
    moment = clock(tx)
    rows = (row for chunk in in_chunks(keys) for row in tx.execute(_OWNERS, {"keys": chunk, "moment": moment}))
    return {row.request for row in rows if row.owner != but}


def release_claims(tx: Tx, owner: str) -> None:
    lock_claims(tx)
    tx.execute(delete(claims).where(claims.c.owner == owner))
