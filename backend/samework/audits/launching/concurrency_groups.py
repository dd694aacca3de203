"""Concurrency groups: how calls are cut into jobs, and which jobs share a limit."""

from math import ceil
from typing import Any

from samework.domain.enums import Stage
from samework.domain.formats.hashes import digest
from samework.domain.plan import Route
from samework.providers import provider_of
from samework.store.jobs import MAX_WIDTH, NewJob

CALLS_PER_JOB = 64
# More jobs run than fill the endpoint, so that it stays full while their last calls come in or wait to be tried again.
_SPARE_JOBS = 3
# A job's first call writes a breakpoint, which lapses if the others then queue behind older jobs for five minutes.
_SPARE_WITH_BREAKPOINTS = 1


def concurrency_group(route: Route) -> str:
    """Audits that call one address share its group, and so its limits. So do those that load one model the same way."""
    if address := provider_of(route).address:
        return digest(address)
    return digest([route.source, route.model, route.endpoint and route.endpoint.model_dump()])


def sends_one_ahead(route: Route, calls: float) -> bool:
    """Whether a job of so many calls sends its first alone, so that the server has cached what the others begin with.

    A worker's own models share that within a batch, and calls that go one at a time would only be parted by it. Nor
    is it done if so few calls would then leave the endpoint idle.
    """
    provider = provider_of(route)
    at_once = provider.concurrency if provider.address else 1
    return at_once > 1 and calls > 1 and 2 * at_once / calls < MAX_WIDTH


def call_jobs(stage: Stage, route: Route, payloads: list[dict[str, Any]], *, calls_each: int) -> list[NewJob]:
    calls = calls_each / ceil(calls_each / CALLS_PER_JOB)
    provider = provider_of(route)
    filling = ceil(provider.concurrency / calls)
    # While its first call is ahead, a job fills next to nothing.
    rounds = 2 if stage is Stage.GENERATE and sends_one_ahead(route, calls) else 1
    spare = _SPARE_WITH_BREAKPOINTS if stage is Stage.GENERATE and route.sampling.prompt_cache else _SPARE_JOBS
    width = min(MAX_WIDTH, rounds * filling + spare)
    return [NewJob(stage, payload, provider.queue, concurrency_group(route), width) for payload in payloads]
