"""Open trials to their requests, a page at a time. They are those that ordinary calls would make."""

from collections.abc import AsyncIterator, Sequence

from samework.domain.calls import Request
from samework.domain.enums import Condition
from samework.store import batches, prompts, responses, trials
from samework.store.batches import Prompted
from samework.store.database import Tx
from samework.store.prompts import StoredContext
from samework.store.trials import Settlement
from samework.worker.batches.batch_context import BatchContext
from samework.worker.dispatch.admission import Stopped
from samework.worker.offload import read, write
from samework.worker.work import Work

PAGE = 500
Wanted = list[tuple[int, Request]]
"""Trials' ids, each with the request that it waits for."""


def requests_of(tx: Tx, work: Work, wanted: Sequence[Prompted]) -> list[Request | StoredContext]:
    """A trial that has no opening gets its context, which says why."""
    plan, messages = work.plan, prompts.load_messages(tx, (trial.message for trial in wanted))
    stimuli = {(trial.condition, trial.profile) for trial in wanted}
    known = {each: prompts.get_context(tx, work.job.audit_id, Condition(each[0]), each[1]) for each in stimuli}
    openings = {hash: prompts.load_opening(tx, hash) for hash in {each.opening for each in known.values()} if hash}

    def request(trial: Prompted) -> Request | StoredContext:
        context = known[trial.condition, trial.profile]
        if context.opening is None:
            return context
        prompt = (*plan.opening_for(trial.model, openings[context.opening]), messages[trial.message])
        return plan.routes[trial.model][trial.task].request(prompt, draw=plan.first_draw + trial.repeat - 1)

    return [request(trial) for trial in wanted]


async def unsent(ctx: BatchContext) -> AsyncIterator[Wanted]:
    """What has to be asked. Trials that need no call are settled on the way."""
    after: int | None = 0
    while after is not None:
        ctx.go_on()
        wanted, settled, after = await read(ctx.work.db, _sort_out, ctx, after)
        if settled:
            await write(ctx.work.db, _settle, ctx, settled)
        yield wanted


def _sort_out(tx: Tx, ctx: BatchContext, after: int) -> tuple[Wanted, list[Settlement], int | None]:
    page = batches.unsent(tx, ctx.audit_id, ctx.models, after=after, limit=PAGE)
    made = requests_of(tx, ctx.work, page)
    keys = [each.key for each in made if isinstance(each, Request)]
    # In this order, so that a reply which another audit books meanwhile is seen in one place or the other.
    out, cached = batches.already_out(tx, keys), responses.stored(tx, keys)
    wanted, settled = [], []
    for trial, each in zip(page, made, strict=True):
        if isinstance(each, StoredContext):
            if each.status is None:  # Its history is being tried again, so the audit has gone back a stage.
                raise Stopped
            settled.append(Settlement(trial.id, status=each.status, error=each.error))
        elif each.key in cached:
            settled.append(Settlement(trial.id, each.key, cached=True))
        elif each.key not in out:
            wanted.append((trial.id, each))
        elif out[each.key] != ctx.audit_id:
            ctx.held_by.add(out[each.key])
    return wanted, settled, page[-1].id if len(page) == PAGE else None


def _settle(tx: Tx, ctx: BatchContext, settled: Sequence[Settlement]) -> None:
    ctx.hold(tx)
    trials.settle(tx, settled)
    batches.remove_members(tx, [each.trial_id for each in settled])
