"""The provider pool: this worker's open providers, each with its gate, shared by all its jobs."""

import asyncio
from collections import defaultdict

from samework.audits.installation.keys import key_for
from samework.audits.launching.concurrency_groups import lane_of
from samework.audits.launching.models import as_saved_now
from samework.domain.plan import Host, Route, TaskPlan
from samework.providers import provider_of
from samework.providers.base import Provider
from samework.store import trials
from samework.store.database import Database
from samework.store.jobs import Job
from samework.worker.dispatch.admission import Gate
from samework.worker.dispatch.calls import Caller, OutageWatch
from samework.worker.dispatch.rate_limits import Limits
from samework.worker.offload import read
from samework.worker.unreadable import FIRST, UnreadableWatch


class ProviderPool:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._providers: dict[tuple[str, Host, str | None], Provider] = {}
        self._gates: dict[tuple[str, Limits], Gate] = {}
        self._outages: dict[tuple[str, str], OutageWatch] = defaultdict(OutageWatch)
        self._unreadable: dict[tuple[str, str, str], UnreadableWatch] = {}

    async def caller(self, job: Job, stop: asyncio.Event, route: Route) -> Caller:
        route, key = await asyncio.to_thread(self._as_it_is_now, route)
        lane, endpoint, info = lane_of(route), route.endpoint, provider_of(route)
        if (lane, endpoint, key) not in self._providers:
            self._providers[lane, endpoint, key] = info.open(key=key)
        provider = self._providers[lane, endpoint, key]
        limits = Limits(info.concurrency, info.requests_per_minute, info.tokens_per_minute, shared=bool(info.address))
        if (lane, limits) not in self._gates:
            self._gates[lane, limits] = Gate(self._db, lane, limits)
        return Caller(job, stop, route, provider, self._gates[lane, limits], self._outages[job.audit_id, route.name])

    async def unreadable_watch(self, audit_id: str, model: str, task: TaskPlan) -> UnreadableWatch:
        """One that is made after the audit's first calls watches nothing."""
        if (key := (audit_id, model, task.name)) not in self._unreadable:
            made = await read(self._db, trials.calls_made, *key, enough=FIRST)
            self._unreadable.setdefault(key, UnreadableWatch(model, task, left=0 if made == FIRST else FIRST))
        return self._unreadable[key]

    async def close_lane(self, lane: str) -> None:
        """For a model that this worker loaded, that frees its memory."""
        for key in [key for key in self._providers if key[0] == lane]:
            await self._providers.pop(key).close()

    async def drain(self) -> None:
        for gate in list(self._gates.values()):
            await gate.drain()

    async def close(self) -> None:
        for lane in {lane for lane, _, _ in self._providers}:
            await self.close_lane(lane)

    def _as_it_is_now(self, route: Route) -> tuple[Route, str | None]:
        """With its key. Both are looked up for each job, so that a change reaches the audits under way."""
        route = as_saved_now(self._db, route)
        return route, key_for(self._db, route)
