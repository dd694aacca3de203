"""What has changed in an audit's routes since its plan was locked: an endpoint's address, or a cache namespace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, select, update

from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.spec import Endpoint
from samework.domain.words import Stage
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import jobs
from samework.store.schema.drift import route_changes

_OF_AUDIT = select(route_changes).where(route_changes.c.audit_id == bindparam("audit"))


def plan_now(tx: Tx, audit: AuditRecord) -> Plan:
    """The plan by which its calls are made."""
    plan, changes = audit.plan, {row.model: row for row in tx.execute(_OF_AUDIT, {"audit": audit.id})}
    if not changes:
        return plan

    def moved(route: Route) -> Route:
        if (change := changes.get(route.name)) is None or change.endpoint is None:
            return route
        endpoint = decode(Endpoint, change.endpoint)
        return replace(route, endpoint=endpoint, source=endpoint.base_url, namespace=route.namespace or route.source)

    def renewed(route: Route) -> Route:
        change = changes.get(route.name)
        return replace(route, namespace=change.namespace) if change and change.namespace else route

    routes = {model: {task: renewed(moved(each)) for task, each in own.items()} for model, own in plan.routes.items()}
    return replace(plan, routes=routes, writer=plan.writer and moved(plan.writer))


def set_endpoint(tx: Tx, audit_id: str, model: str, endpoint: Endpoint) -> None:
    _change(tx, audit_id, model, endpoint=encode(endpoint))


def set_namespace(tx: Tx, audit_id: str, model: str, namespace: str) -> None:
    _change(tx, audit_id, model, namespace=namespace)


def move_jobs(tx: Tx, audit_id: str, lane_for: Callable[[Stage, dict[str, Any]], str | None]) -> None:
    """Put each job in the lane that its stage and payload now call for, if they call for one."""
    rows = tx.execute(select(*jobs.c["id", "stage", "payload", "lane"]).where(jobs.c.audit_id == audit_id))
    lanes = [{"job": row.id, "lane": lane_for(Stage(row.stage), row.payload) or row.lane} for row in rows]
    tx.execute(update(jobs).where(jobs.c.id == bindparam("job")), lanes)


def _change(tx: Tx, audit_id: str, model: str, **values: object) -> None:
    insert_new(tx, route_changes, [{"audit_id": audit_id, "model": model}])
    ours = (route_changes.c.audit_id == audit_id, route_changes.c.model == model)
    tx.execute(update(route_changes).where(*ours).values(values))
