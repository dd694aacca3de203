"""Scheduling drift checks, and following an endpoint to a new address."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from samework.audits.launching.concurrency_groups import concurrency_group
from samework.audits.launching.models import openai_endpoint, successor
from samework.domain.drift import LONG_PAUSE, Confounded, Confounder, Occasion
from samework.domain.enums import AFTER_THE_TRIALS, Stage
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.services import Service
from samework.domain.spec import Endpoint
from samework.domain.spec_io import parse
from samework.providers import provider_of
from samework.settings.logs import log_event
from samework.store import audits, batches, drift, endpoints, jobs
from samework.store.database import Tx, now
from samework.store.jobs import NewJob


def unpinned(plan: Plan) -> dict[str, Route]:
    """A route for each audited model that no revision pins, by its name. It can change under that name."""
    graders = (route for by_task in plan.routes.values() for route in by_task.values())
    return {route.name: route for route in graders if not provider_of(route).pinned}


def launch_checks(tx: Tx, plan: Plan) -> list[NewJob]:
    """What an audit that runs beside this one has just been told is as good as new, so the two pay once."""
    beside = audits.running(tx)
    return [_check(route, Occasion.CACHE, now(), beside) for route in unpinned(plan).values()]


def check_on_resuming(tx: Tx, audit: AuditRecord, addresses: Mapping[str, str]) -> bool:
    """Follow the endpoints that have moved, and queue the checks that are due. True if there is more to do.

    `addresses` are new ones for the spec's own endpoints, by name.
    """
    plan = drift.current_plan(tx, audit)
    moved = _moved(tx, audit, plan, addresses)
    if batches.unclosed(tx, audit.id):  # They are collected where they were sent, and under the keys that they had.
        if addresses:
            raise InputError("the audit has batches out at its present address; collect them first.", field="endpoint")
        return False
    for route, endpoint in moved:
        drift.set_endpoint(tx, audit.id, route.name, endpoint)
        drift.move_namespace(tx, route.source, endpoint.base_url)
        log_event(audit.id, f"Its calls to {route.name} now go to {endpoint.base_url}.")
    if addresses:  # So that a clone goes there too.
        given = audit.spec["endpoints"].items()
        own = {name: _at(addresses[name], each) if name in addresses else each for name, each in given}
        audits.change(tx, audit.id, spec=audit.spec | {"endpoints": own})
    plan, names = drift.current_plan(tx, audit), {route.name for route, _ in moved}
    if moved:
        drift.move_jobs(tx, audit.id, lambda stage, payload: _group(plan, stage, payload.get("model")))
    worked_at = drift.last_worked_at(tx, audit.id) or audit.created_at
    stale = audit.stage not in AFTER_THE_TRIALS and worked_at < now() - LONG_PAUSE
    due = [route for name, route in unpinned(plan).items() if stale or name in names]
    jobs.add(tx, audit.id, [_check(r, Occasion.ADDRESS if r.name in names else Occasion.PAUSE, now()) for r in due])
    return bool(moved or due)


def check_older_replies(tx: Tx, audit: AuditRecord, confounded: Iterable[Confounded]) -> bool:
    """Where age alone stands in the way of a verdict, and no check speaks to it, go back for one. True if it does."""
    current = [check for check in drift.checks(tx, audit.id) if check.current]
    checked = {(each.model, each.task) for each in current if each.settles_age or each.occasion is Occasion.AGE}
    causes = {(row.model, row.task, row.by) for row in confounded}
    plan = drift.current_plan(tx, audit)
    due = {
        plan.routes[model][task].name
        for model, task, by in causes
        if (model, task) not in checked and (model, task, Confounder.VERSION) not in causes
    }
    for name in sorted(due):
        before = drift.halfway(tx, audit.id, plan.labels_of(name))
        jobs.add(tx, audit.id, [_check(unpinned(plan)[name], Occasion.AGE, before)])
    if due:
        audits.change(tx, audit.id, stage=Stage.CHECK)
    return bool(due)


def how_to_move(route: Route) -> str:
    if not provider_of(route).address:
        return ""
    if route.saved:
        return "If the server has moved, save its new address and resume."
    if (name := route.name.partition("/")[0]) == "openai":
        return "If the server has moved, set OPENAI_BASE_URL and resume."
    return f"If the server has moved, go on with `samework resume --endpoint {name}=URL`."


def _check(route: Route, occasion: Occasion, before: datetime, beside: Sequence[str] = ()) -> NewJob:
    payload = {"model": route.name, "occasion": occasion, "before": before.isoformat(), "beside": list(beside)}
    payload["namespace"] = secrets.token_hex(16)
    return NewJob(Stage.CHECK, payload, provider_of(route).queue, concurrency_group(route))


def _group(plan: Plan, stage: Stage, model: str | None) -> str | None:
    if stage is Stage.HISTORIES:
        return concurrency_group(plan.writer) if plan.writer else None
    if stage is Stage.JUDGE:
        return concurrency_group(plan.judges[model]) if model in plan.judges else None
    calling = stage in (Stage.CHECK, Stage.GENERATE)
    return concurrency_group(next(iter(plan.routes[model].values()))) if calling and model else None


def _moved(
    tx: Tx, audit: AuditRecord, plan: Plan, addresses: Mapping[str, str]
) -> list[tuple[Route, Endpoint | Service]]:
    """Only the endpoint that was named at launch is followed. A namesake may be anyone's server."""
    own, saved = audit.spec.get("endpoints", {}), endpoints.saved(tx)
    for name in addresses.keys() - own.keys():
        fix = suggest(name, own) if own else "change a saved one with `samework endpoints add`, and resume."
        raise InputError(f"the audit’s spec gives no address for “{name}”; {fix}", field="endpoint")
    moved = []
    for route in {route.name: route for route in plan.all_routes}.values():
        name, then = route.name.partition("/")[0], route.endpoint
        if not isinstance(then, Endpoint | Service):
            continue
        endpoint = then
        if name in addresses:
            with in_field("endpoint"):
                endpoint = parse(type(then), _at(addresses[name], then.model_dump()))
        elif route.saved:
            endpoint = successor(then, saved.get(name, then))
        # An unset variable is no wish to send to OpenAI what was meant for one's own server.
        elif name == "openai" and name not in own and os.getenv("OPENAI_BASE_URL"):
            endpoint = openai_endpoint()
        if endpoint.address != then.address:
            moved.append((route, endpoint))
    return moved


def _at(address: str, fields: dict[str, object]) -> dict[str, object]:
    return fields | {"url" if "url" in fields else "base_url": address}
