"""Model drift: the checks and their samples, cache namespaces, and changes to an audit's routes.

Replies are immutable, so a model that has drifted gets a new namespace, and an endpoint that has moved keeps its old.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_, bindparam, delete, exists, func, insert, select, update

from samework.domain.drift import FEW, RECENT, DriftCheck
from samework.domain.enums import AFTER_THE_TRIALS, Stage
from samework.domain.formats.hashes import digest
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.services import Service
from samework.domain.spec import Endpoint, endpoint_kind
from samework.store.codec import decode, encode
from samework.store.database import Tx, in_chunks, insert_new, now
from samework.store.jobs import reopen
from samework.store.schema import (
    accepted_settings,
    batch_trials,
    contexts,
    drift_checks,
    jobs,
    namespaces,
    responses,
    route_changes,
    spare_responses,
    trials,
)

_EVERY_MODEL = ""
_EVERY_TASK = ""
_OF_AUDIT = select(route_changes).where(route_changes.c.audit_id == bindparam("audit"))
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
    """The condition, profile, item, variant, opening, message and repeat of each trial that has a call of its own."""
    columns = (*trials.c["condition", "profile", "item", "variant"], contexts.c.opening, *trials.c["message", "repeat"])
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
    reopen(tx, audit_id, [Stage.GENERATE, *AFTER_THE_TRIALS])
    tx.execute(update(jobs).filter_by(audit_id=audit_id, stage=Stage.GENERATE).values(lease=None, lease_until=None))


def current_namespace(tx: Tx, address: str, model: str, *, first_draw: int | None) -> str:
    """Empty for the address's own. A writer of histories gives no draw: they are stimuli, and outlast its drift."""
    scopes = [_EVERY_MODEL] if first_draw is None else [_EVERY_MODEL, _scope(model, first_draw)]
    query = select(namespaces.c.namespace).where(namespaces.c.address == address, namespaces.c.scope.in_(scopes))
    return tx.scalar(query.order_by(namespaces.c.scope.desc()).limit(1)) or ""


def renew_namespace(tx: Tx, routes: Sequence[Route], candidate: str, *, first_draw: int) -> str:
    """Retire one model's namespace, and return its successor. Audits that find the same drift at once share one."""
    route = routes[0]
    scope = _scope(route.model, first_draw)
    ours = (namespaces.c.address == route.source, namespaces.c.scope == scope)
    outdated = namespaces.c.namespace.in_([each.namespace for each in routes])
    tx.execute(delete(namespaces).where(*ours, outdated | (namespaces.c.created_at < now() - RECENT)))
    insert_new(tx, namespaces, [{"address": route.source, "scope": scope, "namespace": candidate, "created_at": now()}])
    return current_namespace(tx, route.source, route.model, first_draw=first_draw)


def move_namespace(tx: Tx, old: str, new: str) -> None:
    """Let a new address reuse the old one's replies, unless it has been called and so has its own."""
    if old == new or tx.scalar(select(exists().where(accepted_settings.c.source == new))):
        return
    rows = tx.execute(select(namespaces.c.scope, namespaces.c.namespace).where(namespaces.c.address == old))
    kept = {_EVERY_MODEL: old} | {row.scope: row.namespace for row in rows}
    moved = [{"address": new, "scope": scope, "namespace": name, "created_at": now()} for scope, name in kept.items()]
    insert_new(tx, namespaces, moved)


def _scope(model: str, first_draw: int) -> str:
    return digest([model, first_draw])


def current_plan(tx: Tx, audit: AuditRecord) -> Plan:
    """The plan by which its calls are made."""
    plan, changes = audit.plan, {(row.model, row.task): row for row in tx.execute(_OF_AUDIT, {"audit": audit.id})}
    if not changes:
        return plan

    def moved(route: Route) -> Route:
        if (change := changes.get((route.name, _EVERY_TASK))) is None:
            return route
        endpoint = decode(endpoint_kind(change.endpoint), change.endpoint)
        return replace(route, endpoint=endpoint, source=endpoint.base_url, namespace=route.namespace or route.source)

    def renewed(route: Route, task: str) -> Route:
        change = changes.get((route.name, task))
        return replace(route, namespace=change.namespace) if change else route

    routes = {name: {task: renewed(moved(r), task) for task, r in own.items()} for name, own in plan.routes.items()}
    judges = {name: moved(route) for name, route in plan.judges.items()}
    return replace(plan, routes=routes, writer=plan.writer and moved(plan.writer), judges=judges)


def set_endpoint(tx: Tx, audit_id: str, model: str, endpoint: Endpoint | Service) -> None:
    _change_route(tx, audit_id, model, _EVERY_TASK, endpoint=encode(endpoint))


def set_namespace(tx: Tx, audit_id: str, model: str, tasks: Iterable[str], namespace: str) -> None:
    for task in tasks:
        _change_route(tx, audit_id, model, task, namespace=namespace)


def move_jobs(tx: Tx, audit_id: str, group_for: Callable[[Stage, dict[str, Any]], str | None]) -> None:
    """Put each job in the concurrency group that its stage and payload now call for, if they call for one."""
    rows = tx.execute(select(*jobs.c["id", "stage", "payload", "lane"]).where(jobs.c.audit_id == audit_id))
    moved = [{"job": row.id, "lane": group_for(Stage(row.stage), row.payload) or row.lane} for row in rows]
    tx.execute(update(jobs).where(jobs.c.id == bindparam("job")), moved)


def _change_route(tx: Tx, audit_id: str, model: str, task: str, **values: object) -> None:
    key = {"audit_id": audit_id, "model": model, "task": task}
    insert_new(tx, route_changes, [key])
    tx.execute(update(route_changes).filter_by(**key).values(values))
