"""Sending batches: a model's next batch is filled with open trials' requests, recorded, uploaded and created."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Literal

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.money import most_it_can_cost
from samework.domain.spec import Price
from samework.domain.text import count_of, storable
from samework.providers.batches import request_line
from samework.settings.logs import log_event
from samework.store import audits, batches, dispatch, responses, trials
from samework.store.batches import Batch, Member, Phase
from samework.store.database import Tx, clock, in_chunks
from samework.store.trials import Settlement
from samework.worker.async_db import read, write
from samework.worker.batches import timing
from samework.worker.batches.context import BatchContext
from samework.worker.batches.polling import poll_batch
from samework.worker.dispatch.dispatcher import Stopped
from samework.worker.stages.generate import Call, calls_for, for_prompt_cache, pop_cached

# Each batch may take a day, so one that the budget cuts to less than this share of what is left is not sent.
LEAST_SHARE = 0.1
# Profiles with one prompt share their calls, and a batch's trials are held in memory while it is filled.
_MOST_TRIALS = 200_000
PAGE = 500


@dataclass
class BatchDraft:
    """The lines go to `file` as they come, so that only ids and keys are kept."""

    file: IO[bytes]
    price: Price | None
    room: int
    money: float
    members: list[Member] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    bytes: int = 0
    ceiling: float = 0
    cut_by: Literal["size", "budget"] | None = None

    def fill(self, calls: Sequence[Call]) -> None:
        for request, (first, *twins) in calls:
            if len(self.members) >= _MOST_TRIALS:
                self.cut_by = "size"
            ceiling = 0 if self.cut_by or request.key in self.keys else self._add_line(request)
            if self.cut_by:
                return
            self.members += [Member(first.id, request.key, ceiling), *(Member(t.id, request.key, 0) for t in twins)]

    def _add_line(self, request: Request) -> float:
        """Its ceiling. If it does not fit, `cut_by` says why."""
        line, ceiling = request_line(request), _ceiling(self.price, request)
        if len(self.keys) == timing.MOST_CALLS or (self.keys and self.bytes + len(line) > self.room):
            self.cut_by = "size"
        elif ceiling and self.ceiling + ceiling > self.money:
            self.cut_by = "budget"
        else:
            self.file.write(line)
            self.keys.add(request.key)
            self.bytes += len(line)
            self.ceiling += ceiling
        return ceiling


async def send_next(ctx: BatchContext) -> float:
    """Send one batch, if one can go now. If only the budget is in the way, return what all the rest can cost."""
    db = ctx.db
    room = await read(db, lambda tx: timing.room_for_next(ctx.history(tx), clock(tx)))
    if room is None:
        return 0
    with ctx.scratch_file() as file:
        draft = BatchDraft(file, ctx.price, room, (await read(db, ctx.balance)).left)
        async for wanted in unsent(ctx):
            await asyncio.to_thread(draft.fill, wanted)
            if draft.cut_by:
                break
        if draft.cut_by == "budget" and not await _is_large(ctx, draft):
            if any(batch.pending for batch in await read(db, batches.of_audit, ctx.job.audit_id)):
                return 0  # Their bills will be less than their ceilings.
            # Twins that lie pages apart count twice, so it errs on the safe side.
            rest = sum([_ceiling(ctx.price, call.request) async for page in unsent(ctx) for call in page])
            if draft.ceiling < LEAST_SHARE * rest:
                return rest
        if draft.keys:
            await _send(ctx, draft)
    return 0


async def _send(ctx: BatchContext, draft: BatchDraft) -> None:
    service = await ctx.service()
    if (batch := await write(ctx.db, _record_intent, ctx, draft, secrets.token_hex(16))) is None:
        return
    try:
        draft.file.seek(0)
        file = await service.upload(batch.key, draft.file)
        try:
            batch = await write(ctx.db, _record_upload, ctx, batch, file)
        except Stopped:
            # The worker that has the job now may have looked for this file before it arrived.
            with suppress(CallError, EndpointError):
                await service.delete(file)
            raise
        if batch.asked_at:
            remote = await service.create(batch.key, file)
            await ctx.record(batch, phase=Phase.OUT, service_id=remote.id, status="validating")
            log_event(ctx.job.audit_id, f"A batch of {count_of(batch.calls, 'call')} to {batch.model} was sent.")
            return
    except (CallError, EndpointError) as error:
        refused = isinstance(error, EndpointError) or error.throttled
        batch = await ctx.record(batch, trouble=storable(str(error)), asked_at=None if refused else batch.asked_at)
        if isinstance(error, CallError):
            return
        await _withdraw(ctx, batch)
        raise
    await _withdraw(ctx, batch)


async def _withdraw(ctx: BatchContext, batch: Batch) -> None:
    """At once, since an audit that is stopping has no next round in which to remove the upload."""
    with suppress(CallError, EndpointError):
        await poll_batch(ctx, batch)


def _record_intent(tx: Tx, ctx: BatchContext, draft: BatchDraft, key: str) -> Batch | None:
    """From here on the trials are taken and the money is set aside, whatever becomes of this process."""
    dispatch.lock_claims(tx)
    ctx.hold_lease(tx)
    if done := next((batch for batch in ctx.history(tx) if batch.key == key), None):
        return done
    # Another audit may have taken up some of these calls while the draft was filled. The next round sees which.
    for keys in in_chunks(list(draft.keys)):
        if dispatch.claimed_requests(tx, keys) or batches.already_out(tx, keys) or responses.stored(tx, keys):
            return None
    balance = ctx.balance(tx)
    if not balance.running or (draft.ceiling and draft.ceiling > balance.left):
        raise Stopped
    sizes = {"calls": len(draft.keys), "bytes": draft.bytes}
    batch = batches.add(tx, ctx.job.audit_id, key, ctx.route.name, **sizes, ceiling=draft.ceiling)
    batches.add_members(tx, batch.id, draft.members)
    audits.add_spend(tx, ctx.job.audit_id, maybe_spent=draft.ceiling)
    return batch


def _record_upload(tx: Tx, ctx: BatchContext, batch: Batch, file: str) -> Batch:
    """An upload takes a while, and an audit that was stopped meanwhile must not go on to be billed."""
    ctx.hold_lease(tx)
    return batches.change(tx, batch, files=[file], asked_at=clock(tx) if ctx.balance(tx).running else None)


async def _is_large(ctx: BatchContext, draft: BatchDraft) -> bool:
    left = await read(ctx.db, batches.count_unsent, ctx.job.audit_id, ctx.models)
    nearly_full = 2 * draft.bytes > draft.room or 2 * len(draft.keys) > timing.MOST_CALLS
    return nearly_full or len(draft.members) >= LEAST_SHARE * left


def _ceiling(price: Price | None, request: Request) -> float:
    return most_it_can_cost(price, request) if price else 0


async def unsent(ctx: BatchContext) -> AsyncIterator[list[Call]]:
    """The calls that are left to send, a page at a time. Trials that need none are settled on the way."""

    def load(tx: Tx, after: int) -> tuple[list[Call], list[Settlement], int | None]:
        page = batches.unsent(tx, ctx.job.audit_id, ctx.models, after=after, limit=PAGE)
        calls, settled = calls_for(tx, ctx, page)
        # In this order, so that a reply which another audit books meanwhile is seen in one place or the other.
        out = batches.already_out(tx, list(calls))
        settled += pop_cached(calls, responses.stored(tx, list(calls)))
        ctx.blocked_by |= {out[key] for key in calls if key in out} - {ctx.job.audit_id}
        wanted = for_prompt_cache(ctx.plan, [call for key, call in calls.items() if key not in out])
        return wanted, settled, page[-1].id if len(page) == PAGE else None

    def settle(tx: Tx, settled: Sequence[Settlement]) -> None:
        ctx.hold_lease(tx)
        trials.settle(tx, settled)
        batches.remove_members(tx, [each.trial_id for each in settled])

    after: int | None = 0
    while after is not None:
        ctx.check_stop()
        wanted, settled, after = await read(ctx.db, load, after)
        if settled:
            await write(ctx.db, settle, settled)
        yield wanted
