"""The histories and generate stages: calls that write profiles' histories, and calls for trials. Both are cached."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from samework.audits.launching.concurrency_groups import sends_one_ahead
from samework.domain.calls import CallError, Context, Message, Reply, Request
from samework.domain.enums import Condition, State, Status
from samework.domain.material import Panel
from samework.domain.plan import Plan
from samework.domain.prompt_cache import as_a_turn, waves, with_breakpoints
from samework.metrics import strip_thinking
from samework.settings.logs import log_event
from samework.store import audits, datasets, prompts, responses, trials
from samework.store.database import Tx
from samework.store.trials import OpenTrial, Settlement
from samework.worker.async_db import read, write
from samework.worker.circuit_breakers import FIRST
from samework.worker.dispatch.calls import Caller, gather_all
from samework.worker.dispatch.dispatcher import Stopped
from samework.worker.job_context import JobContext, auxiliary_calls, single_flight


class Call(NamedTuple):
    """A request, and the open trials that wait for it."""

    request: Request
    trials: list[OpenTrial]


def calls_for(tx: Tx, ctx: JobContext, open_trials: Sequence[OpenTrial]) -> tuple[dict[str, Call], list[Settlement]]:
    """Their calls by key, and the settlements of those whose history could not be written."""
    plan, messages = ctx.plan, prompts.load_messages(tx, (trial.message for trial in open_trials))
    context_of = cache(lambda condition, profile: prompts.get_context(tx, ctx.job.audit_id, condition, profile))
    opening_of = cache(lambda model, hash: plan.opening_for(model, prompts.load_opening(tx, hash)))
    subjects_of = cache(lambda task: datasets.subjects(tx, plan, task))
    calls: dict[str, Call] = {}
    failed = []
    for trial in open_trials:
        context = context_of(trial.condition, trial.profile)
        if context.opening:
            prompt = (*opening_of(trial.model, context.opening), messages[trial.message])
            route, subject = plan.routes[trial.model][trial.task], None
            if route.sampling.slots:
                about = trial.item, trial.variant, trial.condition, context.same_as or trial.profile
                subject = subjects_of(trial.task).of(*about)
            request = route.request(prompt, draw=plan.first_draw + trial.repeat - 1, subject=subject)
            calls.setdefault(request.key, Call(request, [])).trials.append(trial)
        elif context.status:
            failed.append(Settlement(trial.id, status=context.status, error=context.error))
        else:  # Its history is being tried again, so the audit has gone back a stage.
            raise Stopped
    return calls, failed


def pop_cached(calls: dict[str, Call], keys: Collection[str]) -> list[Settlement]:
    return [Settlement(trial.id, key, cached=True) for key in keys for trial in calls.pop(key).trials]


def for_prompt_cache(plan: Plan, calls: Sequence[Call]) -> list[Call]:
    """Calls that are about to be made, in their order, with breakpoints where they can serve each other."""
    by_route: dict[tuple[str, str], list[Request]] = defaultdict(list)
    for call in calls:
        by_route[call.trials[0].model, call.trials[0].task].append(call.request)
    marked = {
        plain.key: request
        for (_, task), requests in by_route.items()
        for plain, request in zip(requests, with_breakpoints(requests, plan.task(task).prompt), strict=True)
    }
    return [Call(marked[call.request.key], call.trials) for call in calls]


async def generate(ctx: JobContext) -> None:
    """One context's calls to one model."""

    def load(tx: Tx) -> tuple[dict[str, Call], list[Settlement]]:
        calls, failed = calls_for(tx, ctx, trials.open_in_job(tx, ctx.job.id))
        return calls, failed + pop_cached(calls, responses.stored(tx, list(calls)))

    def settle(tx: Tx, settled: list[Settlement]) -> None:
        ctx.hold_lease(tx)
        trials.settle(tx, settled)

    calls, settled = await read(ctx.db, load)
    if settled:
        await write(ctx.db, settle, settled)
    if answered := await single_flight(ctx, list(calls), lambda keys: _ask_all(ctx, [calls[key] for key in keys])):
        await write(ctx.db, settle, pop_cached(calls, answered))


async def _ask_all(ctx: JobContext, calls: list[Call]) -> None:
    """Calls that reach a server together all miss its prefix cache, so those that fill it go ahead of the rest."""
    model, task = ctx.job.payload["model"], ctx.plan.task(ctx.job.payload["task"])
    caller = await ctx.caller(ctx.plan.routes[model][task.name])
    breaker = await ctx.providers.unreadable_breaker(ctx.job.audit_id, model, task)
    calls = for_prompt_cache(ctx.plan, calls)
    order = waves([call.request for call in calls])
    if len(set(order)) == 1 and sends_one_ahead(caller.route, len(calls)):
        order[0] -= 1
    last = max(order)
    ahead = {place: asyncio.Event() for place, wave in enumerate(order) if wave < last}

    async def ask(place: int, call: Call) -> None:
        for earlier in (event for other, event in ahead.items() if order[other] < order[place]):
            await earlier.wait()
        ids, failed_before = [trial.id for trial in call.trials], bool(call.trials[0].last_error)
        try:
            outcome = await caller.ask(call.request, ids, failed_before=failed_before, prompt_read=ahead.get(place))
        finally:
            if place in ahead:
                ahead[place].set()
        if isinstance(outcome, Reply) and (reason := await breaker.see(outcome)):
            await _pause(ctx, reason)

    await gather_all(ask(place, call) for place, call in enumerate(calls))


async def _pause(ctx: JobContext, reason: str) -> None:
    """At once, so that the audit's other jobs start no more calls either."""

    def stop(tx: Tx) -> bool:
        left = trials.still_open(tx, ctx.job.audit_id, ctx.job.payload["model"], ctx.job.payload["task"])
        return left > FIRST and audits.stop(tx, ctx.job.audit_id, State.PAUSED, reason)

    if await write(ctx.db, stop):
        log_event(ctx.job.audit_id, f"The audit is paused. {reason.splitlines()[0]}", unasked=True)


async def write_histories(ctx: JobContext) -> None:
    """The replies that histories lack are written once, turn by turn, so every audited model gets the same."""
    condition = Condition(ctx.job.payload["condition"])
    source = ctx.plan.panel if condition is Condition.IMPLICIT else ctx.plan.placebos
    panel = await read(ctx.db, datasets.load, Panel, source or "")
    stored = [c for c in await read(ctx.db, prompts.contexts_of, ctx.job.audit_id) if c.condition is condition]
    unsettled = {context.profile: context for context in stored if not (context.opening or context.status)}
    ours = unsettled.keys() & set(ctx.job.payload["profiles"])
    histories = [Context(condition, p.id, history=p.history) for p in panel.profiles if p.id in ours]
    assert ctx.plan.writer, "Only an audit with a writer has such jobs."
    caller = await ctx.caller(ctx.plan.writer)
    await gather_all(_write_history(ctx, caller, h, bool(unsettled[h.profile].error)) for h in histories)


async def _write_history(ctx: JobContext, caller: Caller, context: Context, failed_before: bool) -> None:
    outcome: tuple[Message, ...] | CallError
    try:
        while context.unwritten:
            context = context.with_reply(await _next_reply(ctx, caller, context, failed_before))
        outcome = context.opening(ctx.plan.system_prompt)
    except CallError as error:
        outcome = CallError(f"The history could not be written. {error}", status=error.status)
    await write(ctx.db, prompts.settle_history, ctx.job.audit_id, context, outcome)


async def _next_reply(ctx: JobContext, caller: Caller, context: Context, failed_before: bool) -> str:
    request = caller.route.request(context.opening(ctx.plan.writer_prompt), draw=ctx.plan.first_draw)
    request = as_a_turn(request, is_last=context.unwritten == 1)
    reply = (await auxiliary_calls(ctx, caller, [request], failed_before=failed_before))[request.key]
    if isinstance(reply, CallError):
        raise reply
    if text := strip_thinking(reply.text).strip():
        return text
    raise CallError("Its writer gave an empty reply; raise histories.max_tokens.", status=Status.EMPTY)
