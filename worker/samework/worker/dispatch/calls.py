"""Calls to providers: admission, retries with backoff and billing, and the pool of a worker's open providers."""

import asyncio
import logging
import random
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeGuard

from samework.audits.drift import how_to_move
from samework.audits.installation.keys import key_for
from samework.audits.launching.concurrency_groups import concurrency_group
from samework.audits.launching.models import as_saved_now
from samework.domain.calls import CallError, EndpointError, Reply, Request
from samework.domain.money import CHARACTERS_PER_TOKEN, UnbookedCost, most_an_attempt_can_cost
from samework.domain.plan import Host, Route, TaskPlan
from samework.providers import provider_of
from samework.providers.base import Provider
from samework.store import trials
from samework.store.database import Database
from samework.store.jobs import Job
from samework.worker.async_db import read
from samework.worker.circuit_breakers import FIRST, OutageBreaker, UnreadableBreaker
from samework.worker.dispatch.admission import AttemptResult, CallCost, Limits
from samework.worker.dispatch.dispatcher import Attempt, Dispatcher, Stopped

log = logging.getLogger(__name__)

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
# A server that asks for a longer wait than this has a daily quota, and the user should hear of it.
LONGEST_ASKED_WAIT = 600.0
# By then a server has read a prompt and cached it, even if the reply is still being written.
HEAD_START_SECONDS = 2.0
# A call that comes too early for a breakpoint pays to write it again, so these wait longer.
BREAKPOINT_SECONDS = 20.0


@dataclass(frozen=True)
class Caller:
    """Makes one job's calls on one route."""

    job: Job
    stop: asyncio.Event
    route: Route
    provider: Provider
    dispatcher: Dispatcher
    outages: OutageBreaker

    async def ask(
        self,
        request: Request,
        trial_ids: Sequence[int] = (),
        *,
        failed_before: bool = False,
        prompt_read: asyncio.Event | None = None,
    ) -> Reply | CallError:
        """Returns once the outcome is stored.

        Calls that `failed_before` come back to back when an audit is resumed, so they are no sign of an outage.
        `prompt_read` is set once the server has had its time to read the prompt, or the first attempt has ended.
        One with breakpoints that is to be tried again may have written none, so then only the time counts.
        """
        retries, price = provider_of(self.route).retries, self.route.price
        tokens = sum(len(m.content) for m in request.prompt) / CHARACTERS_PER_TOKEN + (request.sampling.max_tokens or 0)
        cost = CallCost(most_an_attempt_can_cost(price, request) if price else 0, tokens)
        retry = 0
        while True:
            attempt, last = Attempt(self.job, self.stop, cost), retry == retries
            await self.dispatcher.acquire(attempt)
            if prompt_read:
                head_start = BREAKPOINT_SECONDS if request.breakpoints else HEAD_START_SECONDS
                asyncio.get_running_loop().call_later(head_start, prompt_read.set)
            # Until more is known, it was broken off at a point where the server may have carried it out.
            result = AttemptResult(self.job, request, None, maybe_spent=cost.ceiling)
            try:
                unbooked = UnbookedCost(price=price)
                outcome, halt = await self._send(request, unbooked, last=last)
                final = outcome is not None and (last or not _is_retryable(outcome))
                # A function that raises for some students is a finding, and no outage.
                if outcome and final and not (failed_before or provider_of(self.route).runs_code):
                    outage = self.outages.see(request, outcome)
                    halt = outage and f"{outage} {how_to_move(self.route)}".rstrip()
                ids = trial_ids if final else ()
                result = AttemptResult(self.job, request, outcome, ids, unbooked.spent, unbooked.maybe_spent, halt)
            finally:
                if prompt_read and not (request.breakpoints and isinstance(result.outcome, CallError)):
                    prompt_read.set()
                outcome = (await self.dispatcher.release(attempt, result)).outcome
            if result.halt or outcome is None:
                self.stop.set()
                raise Stopped
            if last or not _is_retryable(outcome):
                return outcome
            log.info("A call to %s will be tried again: %s", self.route.name, outcome)
            await self._back_off(retry, outcome.retry_after)
            retry += 1

    async def _send(
        self, request: Request, unbooked: UnbookedCost, *, last: bool
    ) -> tuple[Reply | CallError | None, str | None]:
        """Its outcome, or else the reason to pause the audit."""
        try:
            return await self.provider.complete(request, unbooked), None
        except EndpointError as error:
            return None, str(error)
        except CallError as error:
            if (error.throttled and last) or (error.retry_after or 0) > LONGEST_ASKED_WAIT:
                # Without the outcome, the group is not closed for the day that the server may have asked for.
                return None, f"{request.source} keeps throttling calls; resume later. {error}"
            return error, None

    async def _back_off(self, retry: int, asked: float | None) -> None:
        """With jitter, so that calls which failed together don't come back together."""
        wait = min(LONGEST_WAIT, FIRST_WAIT * 2**retry) * random.uniform(0.5, 1)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stop.wait(), wait if asked is None else asked * random.uniform(1, 1.25))
            raise Stopped


async def gather_all(calls: Iterable[Awaitable[object]]) -> None:
    """Wait for every call, since each is paid for, and only then raise the most telling error."""
    ends = await asyncio.gather(*calls, return_exceptions=True)
    if errors := [end for end in ends if isinstance(end, BaseException) and not isinstance(end, CallError)]:
        raise min(errors, key=lambda error: isinstance(error, Stopped))


def _is_retryable(outcome: Reply | CallError) -> TypeGuard[CallError]:
    return isinstance(outcome, CallError) and outcome.retryable


class ProviderPool:
    """A worker's open providers, each with its dispatcher. All its jobs share them."""

    def __init__(self, db: Database, *, runs_code: bool = False) -> None:
        self._db, self._runs_code = db, runs_code
        self._providers: dict[tuple[str, Host, str | None], Provider] = {}
        self._dispatchers: dict[tuple[str, Limits], Dispatcher] = {}
        self._outages: dict[tuple[str, str], OutageBreaker] = defaultdict(OutageBreaker)
        self._unreadable: dict[tuple[str, str, str], UnreadableBreaker] = {}

    async def caller(self, job: Job, stop: asyncio.Event, route: Route) -> Caller:
        """The limits and the key are looked up for each job, so that a change reaches the audits under way."""
        route = await asyncio.to_thread(as_saved_now, self._db, route)
        key = await asyncio.to_thread(key_for, self._db, route)
        group, endpoint, info = concurrency_group(route), route.endpoint, provider_of(route)
        if info.runs_code and not self._runs_code:
            raise EndpointError(f"Only a command calls a Python function; run `samework resume {job.audit_id}`.")
        if (group, endpoint, key) not in self._providers:
            self._providers[group, endpoint, key] = info.open(key=key)
        provider = self._providers[group, endpoint, key]
        limits = Limits(info.concurrency, info.requests_per_minute, info.tokens_per_minute, shared=bool(info.address))
        if (group, limits) not in self._dispatchers:
            self._dispatchers[group, limits] = Dispatcher(self._db, group, limits)
        outages = self._outages[job.audit_id, route.name]
        return Caller(job, stop, route, provider, self._dispatchers[group, limits], outages)

    async def unreadable_breaker(self, audit_id: str, model: str, task: TaskPlan) -> UnreadableBreaker:
        """One that is made after the audit's first calls watches nothing."""
        if (key := (audit_id, model, task.name)) not in self._unreadable:
            made = await read(self._db, trials.calls_made, *key, enough=FIRST)
            self._unreadable.setdefault(key, UnreadableBreaker(model, task, left=0 if made == FIRST else FIRST))
        return self._unreadable[key]

    async def close_group(self, group: str) -> None:
        """For a model that this worker loaded, that frees its memory."""
        for key in [key for key in self._providers if key[0] == group]:
            await self._providers.pop(key).close()

    async def close(self) -> None:
        for dispatcher in list(self._dispatchers.values()):
            await dispatcher.drain()
        for group in {group for group, _, _ in self._providers}:
            await self.close_group(group)
