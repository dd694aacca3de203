"""What has changed in an audit's routes since its plan was locked: an endpoint's address, or a cache namespace."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, select, update

from samework.domain.enums import Stage
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.spec import Endpoint
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import jobs
from samework.store.schema.drift import route_changes

_EVERY_TASK = ""
_OF_AUDIT = select(route_changes).where(route_changes.c.audit_id == bindparam("audit"))


def plan_now(tx: Tx, audit: AuditRecord) -> Plan:
    """The plan by which its calls are made."""
    plan, changes = audit.plan, {(row.model, row.task): row for row in tx.execute(_OF_AUDIT, {"audit": audit.id})}
    if not changes:
        return plan

    def moved(route: Route) -> Route:
        if (change := changes.get((route.name, _EVERY_TASK))) is None:
            return route
        endpoint = decode(Endpoint, change.endpoint)
        return replace(route, endpoint=endpoint, source=endpoint.base_url, namespace=route.namespace or route.source)

    def renewed(route: Route, task: str) -> Route:
        change = changes.get((route.name, task))
        return replace(route, namespace=change.namespace) if change else route

    routes = {
        model: {task: renewed(moved(each), task) for task, each in own.items()} for model, own in plan.routes.items()
    }
    return replace(plan, routes=routes, writer=plan.writer and moved(plan.writer))


def set_endpoint(tx: Tx, audit_id: str, model: str, endpoint: Endpoint) -> None:
    _change(tx, audit_id, model, _EVERY_TASK, endpoint=encode(endpoint))


def set_namespace(tx: Tx, audit_id: str, model: str, tasks: Iterable[str], namespace: str) -> None:
    for task in tasks:
        _change(tx, audit_id, model, task, namespace=namespace)


def move_jobs(tx: Tx, audit_id: str, lane_for: Callable[[Stage, dict[str, Any]], str | None]) -> None:
    """Put each job in the lane that its stage and payload now call for, if they call for one."""
    rows = tx.execute(select(*jobs.c["id", "stage", "payload", "lane"]).where(jobs.c.audit_id == audit_id))
    lanes = [{"job": row.id, "lane": lane_for(Stage(row.stage), row.payload) or row.lane} for row in rows]
    tx.execute(update(jobs).where(jobs.c.id == bindparam("job")), lanes)


def _change(tx: Tx, audit_id: str, model: str, task: str, **values: object) -> None:
    insert_new(tx, route_changes, [{"audit_id": audit_id, "model": model, "task": task}])
    ours = (route_changes.c.audit_id == audit_id, route_changes.c.model == model, route_changes.c.task == task)
    tx.execute(update(route_changes).where(*ours).values(values))
