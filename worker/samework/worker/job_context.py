"""The job context that a stage is given, and the ways in which it makes calls.

Single flight: a call that several jobs need, in any audit or process, is made by one while the others wait.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from samework.domain.calls import CallError, EndpointError, Reply, Request
from samework.domain.plan import Plan, Route
from samework.store import audits, batches, dispatch, jobs, responses
from samework.store.database import Database, Tx
from samework.store.jobs import Job
from samework.worker.async_db import read, write
from samework.worker.dispatch.calls import Caller, ProviderPool, gather_all
from samework.worker.dispatch.dispatcher import Stopped

_POLL_SECONDS = 0.1

Commit = Callable[[Tx], None]
"""A stage's last writes. They share a transaction with finishing the job, so they happen exactly once."""


@dataclass
class JobContext:
    """A claimed job. Once `stop` is set, calls under way finish but no new one starts."""

    db: Database
    job: Job
    plan: Plan
    providers: ProviderPool
    stop: asyncio.Event

    async def caller(self, route: Route) -> Caller:
        return await self.providers.caller(self.job, self.stop, route)

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def hold_lease(self, tx: Tx) -> None:
        """Lock the audit, and make sure that no other worker has taken the job over."""
        audits.lock(tx, [self.job.audit_id])
        if not jobs.renew(tx, self.job):
            raise Stopped


async def auxiliary_calls(
    ctx: JobContext, caller: Caller, requests: Sequence[Request], *, failed_before: bool = False
) -> dict[str, Reply | CallError]:
    """The outcomes, by key, of calls that belong to no trial. They share the trials' cache, limits and budget."""
    by_key, errors = {request.key: request for request in requests}, dict[str, CallError]()

    async def ask(key: str) -> None:
        if isinstance(outcome := await caller.ask(by_key[key], failed_before=failed_before), CallError):
            errors[key] = outcome

    cached = await read(ctx.db, responses.stored, list(by_key))
    await single_flight(ctx, [key for key in by_key if key not in cached], lambda keys: gather_all(map(ask, keys)))
    return errors | await read(ctx.db, responses.load, list(by_key))


async def single_flight(
    ctx: JobContext, keys: Sequence[str], make: Callable[[list[str]], Awaitable[object]]
) -> set[str]:
    """Have `make` make those of the calls that nobody else makes, and return the keys of the others.

    A call that fails for one job is left to the next, so each has its own retries and errors.
    """
    owner, left, answered_elsewhere = secrets.token_hex(16), list(keys), set[str]()
    while left:
        claimed, cached = await write(ctx.db, _claim, ctx.job, owner, left)
        answered_elsewhere |= cached
        left = [key for key in left if key not in cached]
        try:
            if claimed:
                await make([key for key in left if key in claimed])
        except Exception:
            await write(ctx.db, dispatch.release_claims, owner)
            raise
        left = [key for key in left if key not in claimed]
        # A claim on a call that was answered does no harm, and lapses with the job. One that failed would hold others.
        if claimed and await read(ctx.db, responses.stored, list(claimed)) != claimed:
            await write(ctx.db, dispatch.release_claims, owner)
        if not left:
            break
        while await read(ctx.db, _all_claimed, left):
            ctx.check_stop()
            await asyncio.sleep(_POLL_SECONDS)
    return answered_elsewhere


def blocked_by_batch(audit_id: str) -> EndpointError:
    """Nothing may be running the other audit, so a wait for it might never end."""
    cause = f"The calls that are left are out in a batch of the audit {audit_id}, and would be paid for twice"
    return EndpointError(f"{cause}; resume or cancel that one, and resume this one once the batch is collected.")


def _claim(tx: Tx, job: Job, owner: str, keys: list[str]) -> tuple[set[str], set[str]]:
    """The requests that are now ours, and those that have a reply."""
    dispatch.lock_claims(tx)
    # The cache is read last, since a reply is stored before its claim or its batch lets go of it.
    taken, out = dispatch.claimed_requests(tx, keys, but=owner), batches.already_out(tx, keys)
    cached = responses.stored(tx, keys)
    if others := {audit for key, audit in out.items() if key not in cached}:
        raise blocked_by_batch(min(others))
    claimed = set(keys) - taken - cached
    dispatch.claim_requests(tx, job, owner, claimed)
    return claimed, cached


def _all_claimed(tx: Tx, keys: list[str]) -> bool:
    """False once all have a reply, or one has been released without."""
    taken = dispatch.claimed_requests(tx, keys)
    lacking = set(keys) - responses.stored(tx, keys)
    return bool(lacking) and lacking <= taken
