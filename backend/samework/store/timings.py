"""Measured rates for the time estimate: the metrics' models, and earlier audits' calls."""

from collections.abc import Mapping
from itertools import pairwise

from sqlalchemy import select, update

from samework.domain.formats.hashes import digest
from samework.store.database import Tx, insert_new
from samework.store.schema import timings, trials

# What is left of earlier timings when one is added, so that a new GPU or a quieter server soon shows.
_KEPT = 0.5
_LAST_CALLS = 2000
_PAUSE_SECONDS = 300


def add_metrics(tx: Tx, by_model: Mapping[str, tuple[int, float]]) -> None:
    """Each model's tokens, and the seconds that they took."""
    for model, (tokens, seconds) in sorted(by_model.items()):
        key = digest(["metric", model])
        insert_new(tx, timings, [{"key": key, "amount": 0, "seconds": 0}])
        sums = {"amount": timings.c.amount * _KEPT + tokens, "seconds": timings.c.seconds * _KEPT + seconds}
        tx.execute(update(timings).where(timings.c.key == key).values(sums))


def seconds_a_token(tx: Tx, model: str) -> float | None:
    row = tx.execute(select(timings).where(timings.c.key == digest(["metric", model]))).first()
    return row.seconds / row.amount if row and row.amount else None


def timed_calls(tx: Tx, audit_id: str, model: str, task: str) -> tuple[int, float]:
    """How many of the last replies that were not cached followed another without a pause, and their seconds."""
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task, trials.c.cached.is_(False))
    query = select(trials.c.settled_at).where(*ours, trials.c.settled_at.is_not(None))
    arrivals = tx.scalars(query.order_by(trials.c.settled_at.desc()).limit(_LAST_CALLS))
    gaps = [gap for later, earlier in pairwise(arrivals) if (gap := (later - earlier).total_seconds()) < _PAUSE_SECONDS]
    return len(gaps), sum(gaps)
