"""Which Celery workers are alive, and the queues that they take."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, or_, select

from samework.domain.enums import Queue
from samework.store.codec import decode
from samework.store.database import Tx, clock
from samework.store.schema import workers

GONE_AFTER = timedelta(seconds=20)


@dataclass(frozen=True)
class Worker:
    name: str
    queues: tuple[Queue, ...]
    seen_at: datetime


def check_in(tx: Tx, name: str, queues: Sequence[Queue]) -> None:
    moment = clock(tx)
    tx.execute(delete(workers).where(or_(workers.c.name == name, workers.c.seen_at < moment - timedelta(days=1))))
    tx.execute(insert(workers).values(name=name, queues=list(queues), seen_at=moment))


def check_out(tx: Tx, name: str) -> None:
    tx.execute(delete(workers).where(workers.c.name == name))


def alive(tx: Tx) -> list[Worker]:
    query = select(workers).where(workers.c.seen_at > clock(tx) - GONE_AFTER).order_by(workers.c.name)
    return [decode(Worker, row._asdict()) for row in tx.execute(query)]
