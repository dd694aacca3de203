"""One call from start to end: its turn, its retries, its bill, and when to give the endpoint up."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeGuard

from samework.audits.drift import how_to_move
from samework.domain.calls import CallError, EndpointError, Message, Reply, Request
from samework.domain.enums import Status
from samework.domain.money import CHARACTERS_PER_TOKEN, Tab, most_an_attempt_can_cost
from samework.domain.plan import Route
from samework.providers import provider_of
from samework.providers.base import Provider
from samework.store.jobs import Job
from samework.worker.dispatch.admission import Gate, Stopped, Ticket
from samework.worker.dispatch.transaction import Ending, Need

log = logging.getLogger(__name__)

FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
# A server that asks for a longer wait than this has a daily quota, and the user should hear of it.
LONGEST_ASKED_WAIT = 600.0
# This many calls in a row that fail for good, for more than one profile, are an outage and not an awkward prompt.
OUTAGE_AFTER = 10
# By then a server has read a prompt and cached it, even if the reply is still being written.
HEAD_START_SECONDS = 2.0


class OutageWatch:
    def __init__(self) -> None:
        self._failing: list[tuple[Message, ...]] = []

    def see(self, request: Request, outcome: Reply | CallError) -> str | None:
        """The reason to pause, once there is one."""
        if isinstance(outcome, Reply) or outcome.status is not Status.FAILED:
            self._failing.clear()
            return None
        self._failing.append(request.prompt[:-1])
        if len(self._failing) < OUTAGE_AFTER or len(set(self._failing)) == 1:
            return None
        failures, self._failing = len(self._failing), []
        return f"{failures} calls in a row to {request.source} failed. {outcome}"


@dataclass(frozen=True)
class Caller:
    """Makes one job's calls on one route."""

    job: Job
    stop: asyncio.Event
    route: Route
    provider: Provider
    gate: Gate
    outages: OutageWatch

    async def ask(
        self,
        request: Request,
        trial_ids: Sequence[int] = (),
        *,
        failed_before: bool = False,
        read: asyncio.Event | None = None,
    ) -> Reply | CallError:
        """Returns once the outcome is stored.

        Calls that `failed_before` come back to back when an audit is resumed, so they are no sign of an outage.
        `read` is set once the server has had its time to read the prompt, or the first attempt has ended.
        """
        retries, price = provider_of(self.route).retries, self.route.price
        tokens = sum(len(m.content) for m in request.prompt) / CHARACTERS_PER_TOKEN + (request.sampling.max_tokens or 0)
        need = Need(most_an_attempt_can_cost(price, request) if price else 0, tokens)
        retry = 0
        while True:
            ticket, last = Ticket(self.job, self.stop, need), retry == retries
            await self.gate.enter(ticket)
            if read:
                asyncio.get_running_loop().call_later(HEAD_START_SECONDS, read.set)
            # Until more is known, it was broken off at a point where the server may have carried it out.
            ending = Ending(self.job, request, None, maybe_spent=need.ceiling)
            try:
                tab = Tab(price=price)
                outcome, halt = await self._attempt(request, tab, last=last)
                final = outcome is not None and (last or not _is_passing(outcome))
                if outcome and final and not failed_before:
                    outage = self.outages.see(request, outcome)
                    halt = outage and f"{outage} {how_to_move(self.route)}".rstrip()
                ids = trial_ids if final else ()
                ending = Ending(self.job, request, outcome, ids, tab.spent, tab.maybe_spent, halt)
            finally:
                if read:
                    read.set()
                outcome = (await self.gate.leave(ticket, ending)).outcome
            if ending.halt or outcome is None:
                self.stop.set()
                raise Stopped
            if last or not _is_passing(outcome):
                return outcome
            log.info("A call to %s will be tried again: %s", self.route.name, outcome)
            await self._back_off(retry, outcome.retry_after)
            retry += 1

    async def _attempt(self, request: Request, tab: Tab, *, last: bool) -> tuple[Reply | CallError | None, str | None]:
        """Its outcome, or else the reason to pause the audit."""
        try:
            return await self.provider.complete(request, tab), None
        except EndpointError as error:
            return None, str(error)
        except CallError as error:
            if (error.throttled and last) or (error.retry_after or 0) > LONGEST_ASKED_WAIT:
                # Without the outcome, the lane is not closed for the day that the server may have asked for.
                return None, f"{request.source} keeps throttling calls; resume later. {error}"
            return error, None

    async def _back_off(self, retry: int, asked: float | None) -> None:
        """With jitter, so that calls which failed together don't come back together."""
        wait = min(LONGEST_WAIT, FIRST_WAIT * 2**retry) * random.uniform(0.5, 1)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stop.wait(), wait if asked is None else asked * random.uniform(1, 1.25))
            raise Stopped


async def all_ended(calls: Iterable[Awaitable[object]]) -> None:
    """Wait for every call, since each is paid for, and only then raise the most telling error."""
    errors = [end for end in await asyncio.gather(*calls, return_exceptions=True) if _went_wrong(end)]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, Stopped))


def _is_passing(outcome: Reply | CallError) -> TypeGuard[CallError]:
    return isinstance(outcome, CallError) and outcome.retryable


def _went_wrong(end: object) -> TypeGuard[BaseException]:
    return isinstance(end, BaseException) and not isinstance(end, CallError)
