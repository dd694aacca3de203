"""Taking a batch as far as it can go now: found again, looked at, collected, and its files removed."""

from samework.domain.calls import CallError, EndpointError
from samework.domain.enums import State
from samework.domain.text import listed, storable
from samework.settings.logs import log_event
from samework.store import audits, batches
from samework.store.batches import Batch, Phase
from samework.store.database import Tx, clock, in_chunks
from samework.worker.batches import timing
from samework.worker.batches.batch_context import BatchContext
from samework.worker.batches.booking import Ending, book
from samework.worker.batches.collecting import NotReady, collect
from samework.worker.offload import read, write

_OVERFLOW = "The account’s queue of batches had no room"


async def follow(ctx: BatchContext, batch: Batch) -> None:
    if batch.phase is Phase.SENDING:
        batch = await _find_again(ctx, batch)
    if batch.phase is Phase.OUT:
        batch = await _look(ctx, batch)
    if batch.phase is Phase.COLLECTED:
        await _remove_files(ctx, batch)


async def _find_again(ctx: BatchContext, batch: Batch) -> Batch:
    """Its sending was broken off. It is never asked for twice: it is found, or else given up for a new one."""
    service = await ctx.service()
    # Read before the list is, so that a list which is long in coming is not taken for a later one.
    in_doubt = batch.asked_at and await ctx.seconds_since(batch.asked_at) < timing.DOUBT_SECONDS
    remote = await service.find(batch.key) if batch.files else None
    if remote is None and batch.asked_at:
        if in_doubt:
            return batch
        # Without its file, a request that is still on its way can make no batch after this last look.
        await service.delete(batch.files[0])
        remote = await service.find(batch.key)
    if remote:
        return await ctx.record(batch, phase=Phase.OUT, service_id=remote.id, trouble=None)
    batch = await ctx.record(batch, files=batch.files or await service.uploads(batch.key))
    setback = batch.trouble or "Its sending was broken off."
    return await _end(ctx, batch, setback=f"A batch could not be sent. {setback}")


async def _look(ctx: BatchContext, batch: Batch) -> Batch:
    assert batch.service_id, "The service has named a batch that is out."
    service = await ctx.service()
    remote = await service.get(batch.service_id)
    if ctx.work.job.any_time and not remote.ended and remote.status not in ("cancelling", "finalizing"):
        remote = await service.cancel(remote.id)
    news = {"status": remote.status, "done": min(batch.calls, remote.counts.completed + remote.counts.failed)}
    if not remote.ended:
        return await ctx.record(batch, **news, trouble=None)
    files = list(dict.fromkeys([*batch.files, *map(storable, remote.result_files)]))
    batch = await ctx.record(batch, **news, files=files, ended_at=batch.ended_at or await read(ctx.work.db, clock))
    try:
        halt = await collect(ctx, batch, remote)
    except NotReady:
        # As trouble, it would let a cancelled audit be deleted just before its replies come.
        return await ctx.record(batch, trouble=None)
    if remote.overflowed:
        others = [each for each in await read(ctx.work.db, ctx.history) if each.id != batch.id]
        room = timing.room_after_overflow(batch, others, remote.token_limit)
        return await _end(ctx, batch, setback=f"{_OVERFLOW} ({remote.first_error(service.key)}).", room=room)
    if remote.refused:
        fix = "fix that and resume, or clone the audit without batches"
        halt = f"The service refused a batch of calls to {batch.model} ({remote.first_error(service.key)}); {fix}."
    elif remote.status == "cancelled":
        halt = f"A batch of calls to {batch.model} was cancelled at the service; resume to send the rest again."
    return await _end(ctx, batch, halt=halt)


async def _end(
    ctx: BatchContext, batch: Batch, *, setback: str | None = None, room: int | None = None, halt: str | None = None
) -> Batch:
    """Calls that it still holds were never made, and wait for another batch."""
    db = ctx.work.db
    for keys in in_chunks(await read(db, batches.unanswered, batch.id)):
        await write(db, book, ctx, batch, [Ending(key) for key in keys])
    in_a_row = 1 + timing.setbacks_in_a_row([each for each in await read(db, ctx.history) if each.id < batch.id])
    if setback and in_a_row % timing.MOST_SETBACKS == 0:
        halt = f"{timing.MOST_SETBACKS} batches in a row to {batch.model} never ran; resume later. {setback}"

    def close(tx: Tx) -> Batch:
        ctx.hold(tx)
        if halt and audits.stop(tx, ctx.audit_id, State.PAUSED, halt):
            log_event(ctx.audit_id, f"The audit is paused. {halt}", unasked=True)
        ended_at = batch.ended_at or clock(tx)
        return batches.change(
            tx, batch, phase=Phase.COLLECTED, setback=setback, room=room, ended_at=ended_at, trouble=None
        )

    return await write(db, close)


async def _remove_files(ctx: BatchContext, batch: Batch) -> None:
    """They hold student text. One that can't be removed is named to the user, and holds the audit up no longer."""
    service, left = await ctx.service(), {}
    for file in batch.files:
        try:
            await service.delete(file)
        except (CallError, EndpointError) as error:
            if isinstance(error, CallError) and await ctx.seconds_since(batch.ended_at) < timing.PATIENCE_SECONDS:
                raise
            left[file] = str(error)
    trouble = None
    if left:
        trouble = f"Student text is left at the service in {listed(list(left))}; delete it there. {left.popitem()[1]}"
        log_event(ctx.audit_id, trouble, unasked=True)
    await ctx.record(batch, phase=Phase.CLOSED, trouble=trouble)
