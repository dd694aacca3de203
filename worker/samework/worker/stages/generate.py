"""One stimulus's calls to one model: from the cache where they were made before."""

import asyncio

from samework.audits.launching.concurrency_groups import sends_one_ahead
from samework.domain.calls import Reply, Request
from samework.domain.enums import Condition, State
from samework.settings.logs import log_event
from samework.store import audits, jobs, prompts, responses, trials
from samework.store.database import Tx
from samework.store.jobs import Job
from samework.store.trials import OpenTrial, Settlement
from samework.worker.dispatch.admission import Stopped
from samework.worker.dispatch.calls import all_ended
from samework.worker.dispatch.single_flight import make_once
from samework.worker.offload import read, write
from samework.worker.unreadable import FIRST
from samework.worker.work import Work

_Wanted = tuple[Request, list[OpenTrial]]
"""A call, and the trials that wait for it."""


async def generate(work: Work) -> None:
    to_ask, settled = await read(work.db, _sort_out, work)
    if settled:
        await write(work.db, _settle, work.job, settled)
    if theirs := await make_once(work, list(to_ask), lambda keys: _ask_all(work, [to_ask[key] for key in keys])):
        await write(work.db, _settle, work.job, _from_cache(to_ask, theirs))


async def _ask_all(work: Work, to_ask: list[_Wanted]) -> None:
    """Calls that reach a server together all miss its prefix cache, so the first may go ahead of the rest."""
    model, task = work.job.payload["model"], work.plan.task(work.job.payload["task"])
    caller = await work.caller(work.plan.routes[model][task.name])
    watch = await work.providers.unreadable_watch(work.job.audit_id, model, task)
    cached = asyncio.Event()
    if not sends_one_ahead(caller.route, len(to_ask)):
        cached.set()

    async def ask(request: Request, waiting: list[OpenTrial], read: asyncio.Event | None = None) -> None:
        ids = [trial.id for trial in waiting]
        outcome = await caller.ask(request, ids, failed_before=bool(waiting[0].last_error), read=read)
        if isinstance(outcome, Reply) and (reason := await watch.see(outcome)):
            await _pause(work, reason)

    async def lead(wanted: _Wanted) -> None:
        try:
            await ask(*wanted, cached)
        finally:
            cached.set()

    async def follow(wanted: _Wanted) -> None:
        await cached.wait()
        await ask(*wanted)

    await all_ended([lead(to_ask[0]), *map(follow, to_ask[1:])])


async def _pause(work: Work, reason: str) -> None:
    """At once, so that the audit's other jobs start no more calls either."""

    def stop(tx: Tx) -> bool:
        left = trials.still_open(tx, work.job.audit_id, work.job.payload["model"], work.job.payload["task"])
        return left > FIRST and audits.stop(tx, work.job.audit_id, State.PAUSED, reason)

    if await write(work.db, stop):
        log_event(work.job.audit_id, f"The audit is paused. {reason.splitlines()[0]}", unasked=True)


def _settle(tx: Tx, job: Job, settled: list[Settlement]) -> None:
    audits.lock(tx, [job.audit_id])
    if not jobs.renew(tx, job):
        raise Stopped
    trials.settle(tx, settled)


def _from_cache(wanted: dict[str, _Wanted], keys: set[str]) -> list[Settlement]:
    return [Settlement(trial.id, key, cached=True) for key in keys for trial in wanted[key][1]]


def _sort_out(tx: Tx, work: Work) -> tuple[dict[str, _Wanted], list[Settlement]]:
    """The calls to make, and the trials that need none."""
    payload, waiting = work.job.payload, trials.open_in_job(tx, work.job.id)
    context = prompts.get_context(tx, work.job.audit_id, Condition(payload["condition"]), payload["profile"])
    if context.opening is None:
        if context.status is None:  # Its history is being tried again, so the audit has gone back a stage.
            raise Stopped
        return {}, [Settlement(trial.id, status=context.status, error=context.error) for trial in waiting]

    route = work.plan.routes[payload["model"]][payload["task"]]
    opening = work.plan.opening_for(payload["model"], prompts.load_opening(tx, context.opening))
    messages = prompts.load_messages(tx, (trial.message for trial in waiting))
    wanted: dict[str, _Wanted] = {}
    for trial in waiting:
        request = route.request((*opening, messages[trial.message]), draw=work.plan.first_draw + trial.repeat - 1)
        wanted.setdefault(request.key, (request, []))[1].append(trial)
    cached = responses.stored(tx, list(wanted))
    return {key: each for key, each in wanted.items() if key not in cached}, _from_cache(wanted, cached)
