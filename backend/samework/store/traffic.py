"""What all workers must know before they start a call: an endpoint's pace and load, and an audit's money."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import func, select, update

from samework.domain.words import State
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import audits, jobs, lanes


@dataclass(frozen=True)
class Pace:
    """`window` is the concurrency that throttling has left, if any has. The rest are seconds since the epoch."""

    window: float | None = None
    narrowed_at: float = 0
    blocked_until: float = 0
    next_request_at: float = 0
    next_token_at: float = 0


@dataclass(frozen=True)
class Load:
    """The calls of one leased job. `concurrency` is its audit's limit for the lane, or 0 before its first call."""

    id: int
    audit_id: str
    lease: str
    concurrency: int = 0
    in_flight: int = 0
    waiting: int = 0
    reserved: float = 0
    served_at: datetime | None = None


@dataclass(frozen=True)
class Purse:
    """`committed` is all that is or may be spent, calls under way included."""

    running: bool
    budget: float | None
    committed: float
    in_flight: int


def lock_lane(tx: Tx, lane: str) -> Pace:
    """Other workers wait here until this transaction ends, so the lane's load can't change under it."""
    query = select(lanes.c.pace).where(lanes.c.lane == lane).with_for_update()
    if (pace := tx.scalar(query)) is None:
        insert_new(tx, lanes, [{"lane": lane, "pace": {}}])
        pace = tx.scalar(query)
    return decode(Pace, pace)


def set_pace(tx: Tx, lane: str, pace: Pace) -> None:
    tx.execute(update(lanes).where(lanes.c.lane == lane).values(pace=encode(pace)))


def loads(tx: Tx, lane: str, moment: datetime) -> list[Load]:
    query = select(*(jobs.c[field.name] for field in fields(Load)))
    return [Load(*row) for row in tx.execute(query.where(jobs.c.lane == lane, jobs.c.lease_until > moment))]


def set_load(tx: Tx, load: Load) -> None:
    values = {name: value for name, value in vars(load).items() if name not in ("id", "audit_id", "lease")}
    tx.execute(update(jobs).where(jobs.c.id == load.id, jobs.c.lease == load.lease).values(values))


def purse(tx: Tx, audit_id: str, moment: datetime, own: Collection[Load]) -> Purse:
    """`own` are loads of the audit's that the caller knows better than the database does. Lock the audit first."""
    row = tx.execute(select(*audits.c["state", "budget", "spent", "maybe_spent"]).where(audits.c.id == audit_id)).one()
    if row.budget is None:
        return Purse(row.state == State.RUNNING, None, 0, 0)
    sums = select(func.sum(jobs.c.reserved), func.sum(jobs.c.in_flight).filter(jobs.c.lease_until > moment))
    others = (jobs.c.audit_id == audit_id, jobs.c.done.is_(False), jobs.c.id.not_in([load.id for load in own]))
    reserved, in_flight = tx.execute(sums.where(*others)).one()
    committed = row.spent + row.maybe_spent + (reserved or 0) + sum(load.reserved for load in own)
    in_flight = (in_flight or 0) + sum(load.in_flight for load in own)
    return Purse(row.state == State.RUNNING, row.budget, committed, in_flight)
