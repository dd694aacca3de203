"""What all workers must know before they start a call: an endpoint's pace and load, and an audit's money."""

from dataclasses import dataclass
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
    """The calls of one leased job."""

    job_id: int
    audit_id: str
    in_flight: int
    waiting: int
    served_at: datetime | None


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
    query = select(*jobs.c["id", "audit_id", "in_flight", "waiting", "served_at"])
    return [Load(*row) for row in tx.execute(query.where(jobs.c.lane == lane, jobs.c.lease_until > moment))]


def lock_purse(tx: Tx, audit_id: str, moment: datetime) -> Purse:
    """An audit may call several endpoints at once, so its money has a lock of its own."""
    query = select(*audits.c["state", "budget", "spent", "maybe_spent"]).where(audits.c.id == audit_id)
    row = tx.execute(query.with_for_update(key_share=True)).first()
    if row is None or row.budget is None:
        return Purse(row is not None and row.state == State.RUNNING, None, 0, 0)
    under_way = select(func.sum(jobs.c.reserved), func.sum(jobs.c.in_flight).filter(jobs.c.lease_until > moment))
    reserved, in_flight = tx.execute(under_way.where(jobs.c.audit_id == audit_id, jobs.c.done.is_(False))).one()
    return Purse(row.state == State.RUNNING, row.budget, row.spent + row.maybe_spent + (reserved or 0), in_flight or 0)
