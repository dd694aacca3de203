"""What a stage is given, and what it gives back."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from samework.domain.plan import Plan, Route
from samework.store.database import Database, Tx
from samework.store.jobs import Job
from samework.worker.dispatch.calls import Caller
from samework.worker.dispatch.provider_pool import ProviderPool

Commit = Callable[[Tx], None]
"""A stage's last writes. They share a transaction with finishing the job, so they happen exactly once."""


@dataclass(frozen=True)
class Work:
    """A claimed job. Once `stop` is set, calls under way finish but no new one starts."""

    db: Database
    job: Job
    plan: Plan
    providers: ProviderPool
    stop: asyncio.Event

    async def caller(self, route: Route) -> Caller:
        return await self.providers.caller(self.job, self.stop, route)
