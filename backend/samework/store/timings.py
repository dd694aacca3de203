"""How fast things have been here: the metrics' models, tried calls, and earlier audits' calls."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import select, update

from samework.domain.hashing import digest
from samework.store.database import Tx, insert_new
from samework.store.schema import timings, trials

# What is left of earlier timings when one is added, so that a new GPU or a quieter server soon shows.
_KEPT = 0.5


def add_metrics(tx: Tx, by_model: Mapping[str, tuple[int, float]]) -> None:
    """Each model's tokens, and the seconds that they took."""
    for model, (tokens, seconds) in sorted(by_model.items()):
        _add(tx, ["metric", model], tokens, seconds)


def seconds_a_token(tx: Tx, model: str) -> float | None:
    return _seconds_each(tx, ["metric", model])


def add_call(tx: Tx, address: str, model: str, *, text: bool, seconds: float) -> None:
    """A `text` takes far longer than a grade, so the two are kept apart."""
    _add(tx, ["call", address, model, text], 1, seconds)


def seconds_a_call(tx: Tx, address: str, model: str, *, text: bool) -> float | None:
    return _seconds_each(tx, ["call", address, model, text])


def arrivals(tx: Tx, audit_id: str, model: str, task: str, *, most: int) -> list[datetime]:
    """When the last of the replies came that were not in the cache, earliest first."""
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task, trials.c.cached.is_(False))
    query = select(trials.c.settled_at).where(*ours, trials.c.settled_at.is_not(None))
    return sorted(tx.scalars(query.order_by(trials.c.settled_at.desc()).limit(most)))


def _add(tx: Tx, subject: list[object], amount: float, seconds: float) -> None:
    key = digest(subject)
    insert_new(tx, timings, [{"key": key, "amount": 0, "seconds": 0}])
    sums = {"amount": timings.c.amount * _KEPT + amount, "seconds": timings.c.seconds * _KEPT + seconds}
    tx.execute(update(timings).where(timings.c.key == key).values(sums))


def _seconds_each(tx: Tx, subject: list[object]) -> float | None:
    row = tx.execute(select(*timings.c["amount", "seconds"]).where(timings.c.key == digest(subject))).first()
    return row.seconds / row.amount if row and row.amount else None
