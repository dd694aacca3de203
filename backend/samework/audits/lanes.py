"""How calls are cut into jobs, and which lane those wait in."""

from math import ceil
from typing import Any

from samework.domain.hashing import digest
from samework.domain.plan import Route
from samework.domain.words import Stage
from samework.providers import provider_for
from samework.store.jobs import NewJob

CALLS_PER_JOB = 64


def lane_of(route: Route) -> str:
    """Audits that use one endpoint share its lane, and so its concurrency."""
    return digest(route.endpoint.model_dump(mode="json")) if route.endpoint else "local"


def call_jobs(stage: Stage, route: Route, payloads: list[dict[str, Any]], *, calls_each: int) -> list[NewJob]:
    # One more than fills the endpoint, so that it stays full while a job's last calls come in.
    width = ceil(provider_for(route.endpoint).concurrency / min(calls_each, CALLS_PER_JOB)) + 1
    return [NewJob(stage, payload, lane_of(route), width) for payload in payloads]
