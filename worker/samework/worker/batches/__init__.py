"""The generate stage of a batch audit. One job does a round for all its batches, and is parked until the next.

Every step is recorded before the service is asked to take it, so a round can be broken off anywhere.
"""

from contextlib import AsyncExitStack
from datetime import datetime

from samework.domain.calls import CallError, EndpointError
from samework.domain.errors import SameworkError
from samework.domain.money import dollars, over_budget
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.text import storable
from samework.store import audits, batches
from samework.store.batches import Batch
from samework.store.database import Tx, clock
from samework.worker.batches import timing
from samework.worker.batches.batch_context import BatchContext
from samework.worker.batches.following import follow
from samework.worker.batches.sending import send_next
from samework.worker.dispatch.admission import Stopped
from samework.worker.dispatch.single_flight import held_by_batch
from samework.worker.offload import read, write
from samework.worker.work import Commit, Work


def is_for_batches(work: Work) -> bool:
    return batches.PAYLOAD in work.job.payload or work.job.payload["model"] in work.plan.batched


async def generate_in_batches(work: Work) -> Commit | None:
    audit_id = work.job.audit_id
    if batches.PAYLOAD not in work.job.payload:
        return lambda tx: batches.replace_generate_jobs(tx, work.job, work.plan.batched)
    async with AsyncExitStack() as stack:
        contexts = {route.name: BatchContext(work, route) for route in _routes(work.plan)}
        for ctx in contexts.values():
            stack.push_async_callback(ctx.close)
        await _follow_all(work, contexts)
        if not work.job.any_time:
            await _send_all(work, contexts)
    if not await read(work.db, batches.unclosed, audit_id):
        if work.job.any_time:
            await write(work.db, batches.retire_job, work.job)
            raise Stopped
        if not await read(work.db, batches.any_unsent, audit_id, work.plan.batched):
            return None
    await write(work.db, _park, work)
    raise Stopped


def _routes(plan: Plan) -> list[Route]:
    return [route for model in plan.batched for route in plan.routes[model].values()]


async def _follow_all(work: Work, contexts: dict[str, BatchContext]) -> None:
    """Trouble with one batch keeps no other from being collected."""
    halts: list[SameworkError] = []
    for batch in await read(work.db, batches.unclosed, work.job.audit_id):
        contexts[batch.model].go_on()
        try:
            await follow(contexts[batch.model], batch)
        except (CallError, EndpointError) as error:
            await contexts[batch.model].record(batch, trouble=storable(str(error)))
            halts += [error] if isinstance(error, EndpointError) else []
    # Nobody can resume a cancelled audit, so its job tries again by itself.
    if halts and not work.job.any_time:
        raise halts[0]


async def _send_all(work: Work, contexts: dict[str, BatchContext]) -> None:
    audit = await read(work.db, audits.get, work.job.audit_id)
    # A batch could set all the budget aside for a day, and ordinary calls that find no room pause the audit.
    if audit.budget is not None and await read(work.db, batches.any_unsent, audit.id, work.plan.paid_as_usual):
        return
    lacking = [await send_next(ctx) for ctx in contexts.values()]
    held_by = {other for ctx in contexts.values() for other in ctx.held_by}
    if not (any(lacking) or held_by) or (await read(work.db, batches.standing, audit)).pending:
        return
    if any(lacking):
        enough = dollars(audit.spent + audit.maybe_spent + sum(lacking) + 0.005)
        why = "A batch sets aside the most that it can cost, which is several times its likely bill"
        raise EndpointError(f"{over_budget('batch', audit.budget)} {why}; {enough} would cover all that is left.")
    raise held_by_batch(min(held_by))


def _park(tx: Tx, work: Work) -> None:
    audit = audits.get(tx, work.job.audit_id)
    quiet = clock(tx) - _last_news(audit, batches.of_audit(tx, audit.id))
    batches.defer_job(tx, work.job, timing.next_look(quiet.total_seconds()))


def _last_news(audit: AuditRecord, sent: list[Batch]) -> datetime:
    return max([audit.finished_at or audit.created_at, *(batch.ended_at or batch.created_at for batch in sent)])
