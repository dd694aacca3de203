"""Audits: their records, their state and stage, and which runner holds them."""

import json
import secrets
from collections.abc import Iterable
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise

from sqlalchemy import Text, bindparam, case, cast, delete, exists, insert, or_, select, update

from samework.domain.enums import Stage, State, Verdict
from samework.domain.errors import NotFoundError
from samework.domain.formats.hashes import digest
from samework.domain.plan import AuditRecord, Plan
from samework.domain.results import EDITION
from samework.domain.spec import Spec
from samework.domain.spec_io import spec_data
from samework.domain.text import storable
from samework.store import datasets
from samework.store.codec import decode, encode
from samework.store.database import Tx, clock, now
from samework.store.schema import audits, jobs

# No vowels, so an id spells nothing, and no digits first, so a spreadsheet never takes it for a number.
_ID_LETTERS = "bcdfghjkmnpqrstvwxz"
_TIME_TO_START = timedelta(seconds=8)
# Sums of floats don't come back to exactly nothing.
_ROUNDING = 1e-7
_NEWEST_FIRST = audits.c.created_at.desc(), audits.c.id

# These run for every job or every few calls, and building a statement takes longer than running it.
_THIS = audits.c.id == bindparam("audit")
_BESIDE_THE_PLAN = [column for column in audits.c if column is not audits.c.plan]
_GET = select(*_BESIDE_THE_PLAN, cast(audits.c.plan, Text).label("plan")).where(_THIS)
_GET_AND_LOCK = _GET.with_for_update(key_share=True)
_AMONG = audits.c.id.in_(bindparam("ids", expanding=True))
_LOCK = select(audits.c.id).where(_AMONG).order_by(audits.c.id).with_for_update(key_share=True)
_SET_TROUBLE = update(audits).where(_THIS, audits.c.trouble.is_distinct_from(bindparam("words")))
_ADD_SPEND = (
    update(audits)
    .where(_THIS)
    .values(spent=audits.c.spent + bindparam("more"), maybe_spent=audits.c.maybe_spent + bindparam("maybe_more"))
)
_STAGE = select(audits.c.stage).where(_THIS).with_for_update(key_share=True)
_HAS_WORK = select(
    exists().where(jobs.c.audit_id == bindparam("audit"), jobs.c.done.is_(False), jobs.c.stage == bindparam("stage"))
)


def create(tx: Tx, *, name: str, spec: Spec, plan: Plan, trials: int) -> str:
    id = secrets.choice(_ID_LETTERS) + "".join(secrets.choice(_ID_LETTERS + "23456789") for _ in range(9))
    datasets.require(tx, datasets.used_by(plan, spec_data(spec)))
    locked = encode(plan) | {"warnings": [*map(str, plan.all_notices)], "edition": EDITION}
    row = {"id": id, "name": name, "spec": spec_data(spec), "plan": locked, "plan_hash": digest(locked)}
    row |= {"budget": spec.budget and spec.budget.usd, "spent": 0, "maybe_spent": 0}
    tx.execute(insert(audits).values(**row, trials=trials, state=State.RUNNING, stage=Stage.PLAN, created_at=now()))
    return id


def complete_plan(tx: Tx, id: str, plan: Plan) -> None:
    """Only for what a worker's trial calls show, before the audit has made any other call."""
    locked = encode(plan)
    change(tx, id, plan=locked, plan_hash=digest(locked))


def get(tx: Tx, id: str, *, lock: bool = False) -> AuditRecord:
    """`lock` keeps the audit as it is until the transaction ends."""
    row = tx.execute(_GET_AND_LOCK if lock else _GET, {"audit": storable(id)}).first()
    if row is None:
        raise NotFoundError(f"There is no audit “{storable(id)}”; `samework list` and the Audits page show the ids.")
    return decode(AuditRecord, row._asdict() | {"plan": _plan(row.plan)})


@lru_cache(maxsize=16)
def _plan(stored: str) -> Plan:
    """Every job and every page reads its audit."""
    return decode(Plan, json.loads(stored))


def lock(tx: Tx, ids: Iterable[str]) -> None:
    """Keep these audits as they are until the transaction ends.

    Every transaction takes its locks in one order, so that no two wait for each other: a group, then audits by id,
    then their trials and jobs.
    """
    tx.execute(_LOCK, {"ids": list(ids)}).all()


def newest_first(tx: Tx, *, mentioning: str = "") -> list[AuditRecord]:
    """All, or those whose spec has that word as a key or a value."""
    query = (
        select(audits).where(cast(audits.c.spec, Text).contains(f'"{mentioning}"')) if mentioning else select(audits)
    )
    return [decode(AuditRecord, row._asdict()) for row in tx.execute(query.order_by(*_NEWEST_FIRST))]


def running(tx: Tx) -> list[str]:
    """Their ids, newest first."""
    return list(tx.scalars(select(audits.c.id).filter_by(state=State.RUNNING).order_by(*_NEWEST_FIRST)))


def change(tx: Tx, id: str, **values: object) -> None:
    tx.execute(update(audits).where(audits.c.id == id).values(values))


def stop(tx: Tx, id: str, state: State, reason: str) -> bool:
    """Pause or fail an audit. False if it was not running."""
    stopped = update(audits).filter_by(id=id, state=State.RUNNING).values(state=state, reason=storable(reason))
    return tx.execute(stopped).rowcount > 0


def restart(tx: Tx, id: str, stage: Stage) -> None:
    change(tx, id, state=State.RUNNING, stage=stage, reason=None, verdict=None, finished_at=None, trouble=None)
    advance(tx, id)


def cancel(tx: Tx, id: str) -> None:
    change(tx, id, state=State.CANCELLED, reason=None, finished_at=now())


def set_trouble(tx: Tx, id: str, trouble: str | None) -> None:
    words = trouble and storable(trouble)
    tx.execute(_SET_TROUBLE, {"audit": id, "words": words, "trouble": words})


def add_spend(tx: Tx, id: str, *, spent: float = 0, maybe_spent: float = 0) -> None:
    if spent or maybe_spent:
        tx.execute(_ADD_SPEND, {"audit": id, "more": spent, "maybe_more": maybe_spent})


def close_budgets(tx: Tx, ids: Iterable[str]) -> None:
    """Lower each to what has been used of it."""
    tx.execute(update(audits).where(_AMONG).values(budget=audits.c.spent + audits.c.maybe_spent), {"ids": list(ids)})


def refund_ceilings(tx: Tx, id: str, usd: float) -> None:
    """Take back cost ceilings that were booked as maybe spent, now that the bills are known."""
    left = audits.c.maybe_spent - usd
    change(tx, id, maybe_spent=case((left < _ROUNDING, 0), else_=left))


def remove(tx: Tx, id: str) -> None:
    """Its trials, jobs and results go with it. Its responses and sets are shared, and left to `erasure`."""
    tx.execute(delete(audits).where(audits.c.id == id))


def finish(tx: Tx, id: str, verdict: Verdict) -> None:
    values = {"state": State.DONE, "reason": None, "verdict": verdict, "finished_at": now()}
    tx.execute(update(audits).where(audits.c.id == id, audits.c.state != State.CANCELLED).values(values))


def advance(tx: Tx, id: str) -> None:
    """Move past every stage whose jobs are all done. Under the lock, the second of two last jobs sees the first."""
    current = tx.scalar(_STAGE, {"audit": id})
    for stage, following in pairwise(Stage):
        if stage == current:
            if tx.scalar(_HAS_WORK, {"audit": id, "stage": stage}):
                return
            change(tx, id, stage=following)
            current = following


def active(tx: Tx) -> list[str]:
    """Those that are running, or have a job that does not wait for that."""
    asked = exists().where(jobs.c.audit_id == audits.c.id, jobs.c.done.is_(False), jobs.c.any_time)
    query = select(audits.c.id).where(or_(audits.c.state == State.RUNNING, asked))
    return list(tx.scalars(query.order_by(audits.c.created_at, audits.c.id)))


def acquire(tx: Tx, ids: list[str], runner: str, *, seconds: float) -> list[str]:
    """Take or renew a runner's lease on those of the audits that no other runner has, and return them.

    A command and a dashboard may share a database but not their keys, and each would load its own copy of a
    model and double an endpoint's load. So one embedded runner works on an audit at a time.
    """
    lock(tx, ids)
    free = or_(audits.c.runner == runner, audits.c.runner.is_(None), audits.c.runner_until < clock(tx))
    until = clock(tx) + timedelta(seconds=seconds)
    held = update(audits).where(audits.c.id.in_(ids), free).values(runner=runner, runner_until=until)
    return list(tx.scalars(held.returning(audits.c.id)))


def assign_runner(tx: Tx, id: str, runner: str | None) -> None:
    """Keep an audit for a runner that is about to start, or free it for any."""
    change(tx, id, runner=runner, runner_until=clock(tx) + _TIME_TO_START)


def release(tx: Tx, runner: str) -> None:
    tx.execute(update(audits).where(audits.c.runner == runner).values(runner=None, runner_until=None))
