"""The trial calls to a model whose server only a worker can start. They come before any other call to it."""

from dataclasses import replace

from samework.audits.launching.models import Model
from samework.domain.calls import EndpointError, Message, Sampling
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.domain.plan import Route
from samework.store import audits, dispatch, endpoints, prompts, responses
from samework.store.codec import decode
from samework.store.database import Tx, clock
from samework.store.endpoints import Accepted
from samework.worker.async_db import read, write
from samework.worker.job_context import Commit, JobContext


async def make_trial_calls(ctx: JobContext) -> Commit:
    """For each use that the audit has for one model. What they show completes the plan."""
    audit_id, name, learnt = ctx.job.audit_id, ctx.job.payload["model"], {}
    route = next(route for route in ctx.plan.all_routes if route.name == name)
    for call in ctx.job.payload["trial_calls"]:
        wanted, messages = decode(Sampling, call["sampling"]), await read(ctx.db, prompts.load_messages, call["prompt"])
        prompt = tuple(messages[hash] for hash in call["prompt"])
        learnt[wanted] = await try_route(ctx, replace(route, sampling=wanted), prompt)
    return lambda tx: audits.complete_plan(tx, audit_id, audits.get(tx, audit_id, lock=True).plan.tried(name, learnt))


async def try_route(ctx: JobContext, route: Route, prompt: tuple[Message, ...]) -> Sampling:
    """The settings that the model takes. Later launches find them, and the reply is cached."""
    ctx.check_stop()
    audit_id, trial = ctx.job.audit_id, route.request(prompt, draw=ctx.plan.first_draw)
    balance = await read(ctx.db, lambda tx: dispatch.balance(tx, audit_id, clock(tx), []))
    # A budget of exactly nothing would count as none.
    unbooked = UnbookedCost(None if balance.budget is None else max(balance.left, 1e-12), route.price)
    try:
        sampling, reply = await (await ctx.caller(route)).provider.negotiate(trial, unbooked)
    except InputError as error:
        raise EndpointError(f"{route.name}: {error}") from None
    finally:
        await write(ctx.db, audits.add_spend, audit_id, spent=unbooked.spent, maybe_spent=unbooked.maybe_spent)

    def keep(tx: Tx) -> None:
        model = Model(route.name, "", route.endpoint, route.folder, route.price, route.saved)
        endpoints.save_accepted(tx, model.settings_key(route.sampling), Accepted(route.source, sampling))
        responses.save(tx, [(replace(trial, sampling=sampling), reply)] if reply else [])

    await write(ctx.db, keep)
    return sampling
