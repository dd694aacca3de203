"""Single flight: a call that several jobs need, in any audit or process, is made by one while the others wait."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence

from samework.domain.calls import EndpointError
from samework.store import batches, dispatch, responses
from samework.store.database import Tx
from samework.store.jobs import Job
from samework.worker.dispatch.admission import Stopped
from samework.worker.offload import read, write
from samework.worker.work import Work

_POLL_SECONDS = 0.1


async def make_once(work: Work, keys: Sequence[str], make: Callable[[list[str]], Awaitable[object]]) -> set[str]:
    """Have `make` make those of the calls that nobody else makes, and return the keys of the others.

    A call that fails for one job is left to the next, so each has its own retries and errors.
    """
    owner, left, theirs = secrets.token_hex(16), list(keys), set[str]()
    while left:
        ours, cached = await write(work.db, _claim, work.job, owner, left)
        theirs |= cached
        left = [key for key in left if key not in cached]
        try:
            if ours:
                await make([key for key in left if key in ours])
        except Exception:
            await write(work.db, dispatch.release_claims, owner)
            raise
        left = [key for key in left if key not in ours]
        # A claim on a call that was answered does no harm, and lapses with the job. One that failed would hold others.
        if ours and await read(work.db, responses.stored, list(ours)) != ours:
            await write(work.db, dispatch.release_claims, owner)
        if left:
            await _wait_for_others(work, left)
    return theirs


def held_by_batch(audit_id: str) -> EndpointError:
    """Nothing may be running the other audit, so a wait for it might never end."""
    cause = f"The calls that are left are out in a batch of the audit {audit_id}, and would be paid for twice"
    return EndpointError(f"{cause}; resume or cancel that one, and resume this one once the batch is collected.")


async def _wait_for_others(work: Work, keys: list[str]) -> None:
    """Until all have a reply, or one has been let go without."""
    while await read(work.db, _all_under_way, keys):
        if work.stop.is_set():
            raise Stopped
        await asyncio.sleep(_POLL_SECONDS)


def _claim(tx: Tx, job: Job, owner: str, keys: list[str]) -> tuple[set[str], set[str]]:
    """The requests that are now ours, and those that have a reply."""
    dispatch.lock_claims(tx)
    # The cache is read last, since a reply is stored before its claim or its batch lets go of it.
    taken, out = dispatch.claimed_requests(tx, keys, but=owner), batches.already_out(tx, keys)
    cached = responses.stored(tx, keys)
    if others := {audit for key, audit in out.items() if key not in cached}:
        raise held_by_batch(min(others))
    ours = set(keys) - taken - cached
    dispatch.claim_requests(tx, job, owner, ours)
    return ours, cached


def _all_under_way(tx: Tx, keys: list[str]) -> bool:
    taken = dispatch.claimed_requests(tx, keys)
    lacking = set(keys) - responses.stored(tx, keys)
    return bool(lacking) and lacking <= taken
