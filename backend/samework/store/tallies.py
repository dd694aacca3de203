"""Counts over an audit's trials: how far it has come, and how its calls ended."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from sqlalchemy import FromClause, func, or_, select

from samework.domain.enums import UNANSWERED, WITH_HISTORY, Condition, Queue, Stage, State, Status
from samework.domain.plan import AuditRecord
from samework.providers import provider_of
from samework.store.codec import decode
from samework.store.database import Tx, clock, now
from samework.store.jobs import live_workers
from samework.store.schema import contexts, follow_ups, jobs, responses, trials

_RATE_WINDOW = timedelta(seconds=60)
_MOST_CAUSES = 5


@dataclass(frozen=True)
class ModelProgress:
    model: str
    total: int
    done: int = 0
    cached: int = 0
    failed: int = 0


@dataclass(frozen=True)
class Progress:
    """`rate` is calls a second over the last minute. `errors` are the commonest causes, with their counts."""

    models: list[ModelProgress]
    histories: int
    histories_done: int
    rate: float | None
    errors: list[tuple[str, int]]

    @property
    def total(self) -> int:
        return sum(model.total for model in self.models)

    @property
    def done(self) -> int:
        return sum(model.done for model in self.models)

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate else None


@dataclass(frozen=True)
class WorkState:
    """`unserved` are the queues that the audit still needs and no Celery worker takes. `failed` trials got no reply."""

    in_flight: int
    unserved: list[Queue]
    analysing: bool
    failed: int


@dataclass(frozen=True)
class StatusCount:
    model: str
    task: str
    condition: Condition
    status: Status
    count: int


@dataclass(frozen=True)
class Version:
    """What a server called the model that answered, and when those replies were made."""

    model: str
    version: str
    replies: int
    cached: int
    first: datetime
    last: datetime


def progress(tx: Tx, audit: AuditRecord, answered: list[Version] | None = None) -> Progress:
    """`answered` are its versions, if they are at hand. Without them every trial is counted."""
    done, cached, failed, causes = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    if answered is None:
        query = select(trials.c.model, func.count(), func.count().filter(trials.c.cached)).group_by(trials.c.model)
        query = query.where(trials.c.audit_id == audit.id, trials.c.response.is_not(None))
        counted: list[tuple[Any, ...]] = [tuple(row) for row in tx.execute(query)]
    else:
        counted = [(version.model, version.replies, version.cached) for version in answered]
    for model, replies, from_cache in counted:
        done[model] += replies
        cached[model] += from_cache
    for error, model, count in _errors(tx, audit.id):
        done[model] += count
        failed[model] += count
        causes[error] += count
    # The models of an import need not have the same number of trials, and all have ended.
    totals = done if audit.plan.imported else dict.fromkeys(audit.plan.models, audit.trials // len(audit.plan.models))
    ended = func.count().filter(or_(contexts.c.opening.is_not(None), contexts.c.status.is_not(None)))
    ours = (contexts.c.audit_id == audit.id, contexts.c.condition.in_(WITH_HISTORY))
    histories, histories_done = tx.execute(select(func.count(), ended).where(*ours)).one()
    calling = audit.state is State.RUNNING and audit.stage is Stage.GENERATE
    return Progress(
        models=[ModelProgress(m, totals[m], done[m], cached[m], failed[m]) for m in audit.plan.models],
        histories=histories,
        histories_done=histories_done,
        rate=_rate(tx, audit.id) if calling else None,
        errors=causes.most_common(_MOST_CAUSES),
    )


def work_state(tx: Tx, audit: AuditRecord) -> WorkState:
    ours = select(jobs).where(jobs.c.audit_id == audit.id, jobs.c.done.is_(False)).subquery()
    in_flight = select(func.coalesce(func.sum(ours.c.in_flight), 0)).where(ours.c.lease_until > clock(tx))
    needed = set(tx.scalars(select(ours.c.queue).distinct()))
    if audit.stage is Stage.PLAN:  # Its calls have no jobs yet.
        needed |= {provider_of(route).queue for route in audit.plan.all_routes}
    served = {queue for worker in live_workers(tx) for queue in worker.queues}
    asked = select(follow_ups.c.id).where(follow_ups.c.audit_id == audit.id, follow_ups.c.job_id == ours.c.id).exists()
    partial = (ours.c.any_time, ours.c.stage == Stage.ANALYSE, ~asked)
    lost = (trials.c.audit_id == audit.id, trials.c.error.is_not(None))
    return WorkState(
        in_flight=tx.execute(in_flight).scalar_one(),
        unserved=sorted(Queue(queue) for queue in needed if queue not in served),
        analysing=bool(tx.scalar(select(func.count()).select_from(ours).where(*partial))),
        failed=tx.execute(select(func.count().filter(trials.c.status.in_(UNANSWERED))).where(*lost)).scalar_one(),
    )


def statuses(tx: Tx, audit_id: str, trials: FromClause = trials) -> list[StatusCount]:
    """In the order in which their trials were planned."""
    by = [trials.c[name] for name in ("model", "task", "condition", "status")]
    query = select(*by, func.count().label("count")).group_by(*by).order_by(func.min(trials.c.id))
    query = query.where(trials.c.audit_id == audit_id, trials.c.status.is_not(None))
    return [decode(StatusCount, row._asdict()) for row in tx.execute(query)]


def versions(tx: Tx, audit_id: str, trials: FromClause = trials) -> list[Version]:
    """In the order in which they first answered."""
    by, made = (trials.c.model, responses.c.model_version), responses.c.created_at
    query = select(*by, func.count(), func.count().filter(trials.c.cached), func.min(made), func.max(made))
    query = query.join(responses, responses.c.key == trials.c.response).where(trials.c.audit_id == audit_id)
    return [Version(*row) for row in tx.execute(query.group_by(*by).order_by(func.min(made), func.min(trials.c.id)))]


def id_ranges(tx: Tx, audit_id: str) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive ids. There are few, so they are quicker to read than the ids."""
    ids = np.sort(np.fromiter(tx.scalars(select(trials.c.id).where(trials.c.audit_id == audit_id)), np.int64))
    return [(int(run[0]), int(run[-1])) for run in np.split(ids, np.flatnonzero(np.diff(ids) > 1) + 1) if len(run)]


def _errors(tx: Tx, audit_id: str) -> list[tuple[str, str, int]]:
    """Each cause, model and count, in the order of their first trials. One that is to be tried again is not counted."""
    by, ended = (trials.c.error, trials.c.model), trials.c.settled_at.is_not(None)
    query = select(*by, func.count().filter(ended)).where(trials.c.audit_id == audit_id, trials.c.error.is_not(None))
    rows = tx.execute(query.group_by(*by).order_by(func.min(trials.c.id).filter(ended)))
    return [(error, model, count) for error, model, count in rows if count]


def _rate(tx: Tx, audit_id: str) -> float | None:
    recent = (trials.c.audit_id == audit_id, trials.c.settled_at > now() - _RATE_WINDOW, ~trials.c.cached)
    calls, first = tx.execute(select(func.count(), func.min(trials.c.settled_at)).where(*recent)).one()
    # Replies come in bursts, so the first few seconds say little.
    seconds = (now() - first).total_seconds() if calls else 0
    return calls / seconds if seconds > 5 else None
