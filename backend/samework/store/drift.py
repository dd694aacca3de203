"""Drift checks: the replies that they sample, and what they found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_, delete, func, insert, select, update

from samework.domain.drift import FEW, RECENT, DriftCheck
from samework.domain.enums import Stage
from samework.store import jobs
from samework.store.codec import decode, encode
from samework.store.database import Tx, in_chunks, insert_new
from samework.store.schema import contexts, responses, trials
from samework.store.schema import jobs as job_table
from samework.store.schema.batches import batch_trials
from samework.store.schema.drift import drift_checks, spare_responses

_ITS_CONTEXT = and_(*(contexts.c[name] == trials.c[name] for name in ("audit_id", "condition", "profile")))
_COUNTED = trials.join(contexts, and_(_ITS_CONTEXT, contexts.c.same_as.is_(None)))


def checks(tx: Tx, audit_id: str) -> list[DriftCheck]:
    """Oldest first."""
    query = select(drift_checks.c.content).where(drift_checks.c.audit_id == audit_id).order_by(drift_checks.c.id)
    if not (made := [decode(DriftCheck, content) for content in tx.scalars(query)]):
        return []
    by = trials.c["model", "task"]
    latest = select(*by, func.max(responses.c.created_at)).join_from(trials, responses).group_by(*by)
    last = {(row[0], row[1]): row[2] for row in tx.execute(latest.where(trials.c.audit_id == audit_id))}
    return [_expired(each) if last.get((each.model, each.task), each.at) > each.at + RECENT else each for each in made]


def add(tx: Tx, audit_id: str, new: Sequence[DriftCheck]) -> None:
    if new:
        tx.execute(insert(drift_checks), [{"audit_id": audit_id, "content": encode(each)} for each in new])


def keep_spare(tx: Tx, audit_id: str, keys: Iterable[str]) -> None:
    """So that these replies last as long as the audit."""
    insert_new(tx, spare_responses, [{"audit_id": audit_id, "response": key} for key in sorted(keys)])


def expire(tx: Tx, audit_id: str, *, retried: bool) -> None:
    made = [replace(each, current=False) if retried else _expired(each) for each in checks(tx, audit_id)]
    tx.execute(delete(drift_checks).where(drift_checks.c.audit_id == audit_id))
    add(tx, audit_id, made)


def _expired(check: DriftCheck) -> DriftCheck:
    """After one that found drift, all calls are made in a shuffled order, however long that takes."""
    return check if check.drift.found else replace(check, current=False)


def calls(tx: Tx, audit_id: str, model: str, task: str) -> Iterator[Row[Any]]:
    """The condition, profile, variant, opening, message and repeat of each trial that has a call of its own."""
    columns = (*trials.c["condition", "profile", "variant"], contexts.c.opening, *trials.c["message", "repeat"])
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task)
    query = select(*columns).select_from(_COUNTED).where(*ours, contexts.c.opening.is_not(None))
    yield from tx.execute(query.order_by(trials.c.id).execution_options(yield_per=10_000))


def versions_before(tx: Tx, keys: Sequence[str], moment: datetime) -> dict[str, str]:
    """For each of the requests that had a reply by then, the version of the model that gave it."""
    query = select(responses.c.key, responses.c.model_version).where(responses.c.created_at <= moment)
    return {key: its for chunk in in_chunks(keys) for key, its in tx.execute(query.where(responses.c.key.in_(chunk)))}


def just_received(tx: Tx, audit_ids: Sequence[str], moment: datetime) -> set[str]:
    """The keys of the replies that these audits' own calls have got since shortly before then."""
    own = (trials.c.audit_id.in_(audit_ids), trials.c.cached.is_(False), trials.c.settled_at > moment - RECENT)
    return set(tx.scalars(select(trials.c.response).where(*own)))


def halfway(tx: Tx, audit_id: str, models: Sequence[str]) -> datetime:
    """Between the audit's first and last reply from these models. A few older ones, like trial calls, don't count."""
    made = responses.c.created_at
    query = select(made).join_from(trials, responses).where(trials.c.audit_id == audit_id, trials.c.model.in_(models))
    first: datetime = tx.scalars(query.distinct().order_by(made).limit(FEW)).all()[-1]
    last: datetime = tx.scalars(query.order_by(made.desc()).limit(1)).one()
    return first + (last - first) / 2


def last_worked_at(tx: Tx, audit_id: str) -> datetime | None:
    moment: datetime | None = tx.scalar(select(func.max(trials.c.settled_at)).where(trials.c.audit_id == audit_id))
    return moment


def ask_again(tx: Tx, audit_id: str, models: Sequence[str], tasks: Sequence[str]) -> None:
    """Take these models' replies from their trials. Calls that are still under way go to the cache alone."""
    ours = (trials.c.audit_id == audit_id, trials.c.model.in_(models), trials.c.task.in_(tasks))
    tx.execute(delete(batch_trials).where(batch_trials.c.trial_id.in_(select(trials.c.id).where(*ours))))
    keep_spare(tx, audit_id, set(tx.scalars(select(trials.c.response).where(*ours, trials.c.response.is_not(None)))))
    blank = dict.fromkeys(("response", "cached", "status", "settled_at"))
    tx.execute(update(trials).where(*ours, trials.c.response.is_not(None)).values(blank))
    later = [Stage.GENERATE, Stage.MEASURE, Stage.ANALYSE]
    jobs.reopen(tx, audit_id, later)
    calling = (job_table.c.audit_id == audit_id, job_table.c.stage == Stage.GENERATE)
    tx.execute(update(job_table).where(*calling).values(lease=None, lease_until=None))
