"""Calls to one endpoint: within its concurrency, recorded as they end, and halted when it is down."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import TypeGuard

from samework.audits.lanes import lane_of
from samework.domain.calls import CallError, EndpointError, Message, Reply, Request
from samework.domain.plan import Route
from samework.providers import provider_for
from samework.providers.base import Provider
from samework.store.database import Database
from samework.worker.recorder import Answer, Recorder

# This many failures in a row, for more than one profile, are an outage and not a prompt that upsets the server.
OUTAGE_AFTER = 10


class Stopped(Exception):
    """The job was told to stop before its calls were all made."""


class Caller:
    def __init__(self, provider: Provider, recorder: Recorder) -> None:
        self.provider = provider
        self._recorder = recorder
        self._slots = asyncio.Semaphore(provider.concurrency)
        self._failing: list[tuple[Message, ...]] = []

    async def ask(self, request: Request, stop: asyncio.Event, trial_ids: Sequence[int] = ()) -> Reply | CallError:
        """Make one call, and return once its outcome is stored."""
        async with self._slots:
            if stop.is_set():
                raise Stopped
            outcome: Reply | CallError
            try:
                outcome = await self.provider.complete(request)
            except CallError as error:
                outcome = error
            except EndpointError:
                stop.set()
                raise
            # The slot is kept until the reply is safe, so a crash can cost no more calls than there are slots.
            await self._recorder.record(Answer(request, outcome, trial_ids))
            self._watch_for_outage(request, outcome, stop)
        return outcome

    def _watch_for_outage(self, request: Request, outcome: Reply | CallError, stop: asyncio.Event) -> None:
        if not (isinstance(outcome, CallError) and outcome.passing):
            self._failing.clear()
            return
        self._failing.append(request.prompt[:-1])
        if len(self._failing) >= OUTAGE_AFTER and len(set(self._failing)) > 1:
            failures, self._failing = len(self._failing), []
            stop.set()
            raise EndpointError(f"{failures} calls in a row to {request.source} failed. {outcome}")


class Callers:
    """One caller for each lane, shared by all the audits that this process runs."""

    def __init__(self, db: Database) -> None:
        self._recorder = Recorder(db)
        self._by_lane: dict[str, Caller] = {}

    def of(self, route: Route) -> Caller:
        lane = lane_of(route)
        if lane not in self._by_lane:
            self._by_lane[lane] = Caller(provider_for(route.endpoint), self._recorder)
        return self._by_lane[lane]

    async def close(self) -> None:
        await self._recorder.drain()
        for caller in self._by_lane.values():
            await caller.provider.close()


async def all_ended(calls: Iterable[Awaitable[object]]) -> None:
    """Wait for every call, since each is paid for, and only then raise the most telling error."""
    errors = [end for end in await asyncio.gather(*calls, return_exceptions=True) if _went_wrong(end)]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, Stopped))


def _went_wrong(end: object) -> TypeGuard[BaseException]:
    return isinstance(end, BaseException) and not isinstance(end, CallError)
