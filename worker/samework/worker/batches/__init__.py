"""The generate stage of a batch audit. One job polls and sends all its batches, and is deferred until the next round.

Every step is recorded before the service is asked to take it, so a round can be broken off anywhere.
"""

from contextlib import AsyncExitStack

from samework.domain.calls import CallError, EndpointError
from samework.domain.errors import SameworkError
from samework.domain.money import dollars, over_budget
from samework.domain.text import storable
from samework.store import audits, batches
from samework.store.database import Tx, clock
from samework.store.jobs import Job
from samework.worker.async_db import read, write
from samework.worker.batches import timing
from samework.worker.batches.context import BatchContext
from samework.worker.batches.polling import poll_batch
from samework.worker.batches.sending import send_next
from samework.worker.dispatch.dispatcher import Stopped
from samework.worker.job_context import Commit, JobContext, blocked_by_batch


def is_for_batches(ctx: JobContext) -> bool:
    return batches.PAYLOAD in ctx.job.payload or ctx.job.payload["model"] in ctx.plan.batched


async def generate_in_batches(ctx: JobContext) -> Commit | None:
    audit_id = ctx.job.audit_id
    if batches.PAYLOAD not in ctx.job.payload:
        return lambda tx: batches.replace_generate_jobs(tx, ctx.job, ctx.plan.batched)
    async with AsyncExitStack() as stack:
        routes = [route for model in ctx.plan.batched for route in ctx.plan.routes[model].values()]
        contexts = {route.name: BatchContext(ctx, route) for route in routes}
        for each in contexts.values():
            stack.push_async_callback(each.close)
        await _poll_all(ctx, contexts)
        if not ctx.job.any_time:
            await _send_all(ctx, contexts)
    if not await read(ctx.db, batches.unclosed, audit_id):
        if ctx.job.any_time:
            await write(ctx.db, batches.retire_job, ctx.job)
            raise Stopped
        if not await read(ctx.db, batches.any_unsent, audit_id, ctx.plan.batched):
            return None
    await write(ctx.db, _defer, ctx.job)
    raise Stopped


async def _poll_all(ctx: JobContext, contexts: dict[str, BatchContext]) -> None:
    """Trouble with one batch keeps no other from being collected."""
    halts: list[SameworkError] = []
    for batch in await read(ctx.db, batches.unclosed, ctx.job.audit_id):
        contexts[batch.model].check_stop()
        try:
            await poll_batch(contexts[batch.model], batch)
        except (CallError, EndpointError) as error:
            await contexts[batch.model].record(batch, trouble=storable(str(error)))
            halts += [error] if isinstance(error, EndpointError) else []
    # Nobody can resume a cancelled audit, so its job tries again by itself.
    if halts and not ctx.job.any_time:
        raise halts[0]


async def _send_all(ctx: JobContext, contexts: dict[str, BatchContext]) -> None:
    audit = await read(ctx.db, audits.get, ctx.job.audit_id)
    # A batch could set all the budget aside for a day, and ordinary calls that find no room pause the audit.
    if audit.budget is not None and await read(ctx.db, batches.any_unsent, audit.id, ctx.plan.paid_as_usual):
        return
    lacking = [await send_next(each) for each in contexts.values()]
    blocked_by = {other for each in contexts.values() for other in each.blocked_by}
    if not (any(lacking) or blocked_by) or (await read(ctx.db, batches.progress, audit)).pending:
        return
    if any(lacking):
        enough = dollars(audit.spent + audit.maybe_spent + sum(lacking) + 0.005)
        why = "A batch sets aside the most that it can cost, which is several times its likely bill"
        raise EndpointError(f"{over_budget('batch', audit.budget)} {why}; {enough} would cover all that is left.")
    raise blocked_by_batch(min(blocked_by))


def _defer(tx: Tx, job: Job) -> None:
    audit = audits.get(tx, job.audit_id)
    changes = [batch.ended_at or batch.created_at for batch in batches.of_audit(tx, audit.id)]
    quiet = clock(tx) - max([audit.finished_at or audit.created_at, *changes])
    batches.defer_job(tx, job, timing.poll_interval(quiet.total_seconds()))
