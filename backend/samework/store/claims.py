"""Claims on requests, so that audits which need the same call at the same time make it once."""

from collections.abc import Iterable, Sequence

from sqlalchemy import and_, bindparam, delete, exists, select

from samework.store import rate_limit_state
from samework.store.database import Tx, clock, in_chunks, insert_new
from samework.store.jobs import Job
from samework.store.schema import jobs
from samework.store.schema.drift import claims

_LOCK = "claims"
_LIVE = exists().where(
    and_(jobs.c.id == claims.c.job_id, jobs.c.lease == claims.c.lease, jobs.c.lease_until > bindparam("moment"))
)
_SWEEP = delete(claims).where(~_LIVE)
_OWNERS = select(claims.c.request, claims.c.owner).where(claims.c.request.in_(bindparam("keys", expanding=True)), _LIVE)


def lock(tx: Tx) -> None:
    """Whoever undertakes calls does so alone, until the transaction ends. It comes before any other lock."""
    rate_limit_state.lock_lane(tx, _LOCK)


def add(tx: Tx, job: Job, owner: str, keys: Iterable[str]) -> None:
    """Under the `lock`, and only for requests that nobody else has `held`."""
    tx.execute(_SWEEP, {"moment": clock(tx)})
    insert_new(tx, claims, [{"request": key, "job_id": job.id, "lease": job.lease, "owner": owner} for key in keys])


def held(tx: Tx, keys: Sequence[str], *, but: str = "") -> set[str]:
    moment = clock(tx)
    rows = (row for chunk in in_chunks(keys) for row in tx.execute(_OWNERS, {"keys": chunk, "moment": moment}))
    return {row.request for row in rows if row.owner != but}


def release(tx: Tx, owner: str) -> None:
    lock(tx)
    tx.execute(delete(claims).where(claims.c.owner == owner))
