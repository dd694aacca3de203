"""The drift check: before a model's earlier replies are relied on, a sample of their prompts is asked again."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from samework.domain.calls import EndpointError, Reply, Request
from samework.domain.drift import FEW, Drift, DriftCheck, Occasion
from samework.domain.plan import Route
from samework.domain.text import count_of, listed
from samework.settings.logs import log_event
from samework.store import audits, drift, shares
from samework.store.database import Tx, now
from samework.worker.async_db import write
from samework.worker.job_context import Commit, JobContext, auxiliary_calls


async def check_drift(ctx: JobContext) -> Commit:
    """The sample is asked in a new namespace. If the model has moved, the audit goes on there and keeps the sample."""
    from samework.worker.stages.drift_sample import draw_samples  # The analysis is slow to import.

    payload = ctx.job.payload
    labels, occasion = ctx.plan.labels_of(payload["model"]), Occasion(payload["occasion"])
    before, beside = datetime.fromisoformat(payload["before"]), payload["beside"]
    least = FEW if occasion is Occasion.AGE else 0  # A smaller sample would leave a small audit with no verdict.
    samples = await asyncio.to_thread(draw_samples, ctx.db, ctx.job.audit_id, ctx.plan, labels, before, beside, least)
    checks = []
    for sample in samples:
        found, asked = Drift.NONE, 0
        if sample.requests:
            again = await _ask(ctx, sample.route, sample.requests, payload["namespace"])
            if 2 * len(again) < len(sample.requests):
                lost = f"{len(sample.requests) - len(again)} of {count_of(len(sample.requests), 'call')}"
                fix = "resume once it answers, or clone the audit with fresh: true"
                raise EndpointError(f"{sample.model} can’t be checked for drift, since {lost} got no reply; {fix}.")
            third = await _ask(ctx, sample.route, sample.to_repeat(again), f"{payload['namespace']}/repeat")
            found = await asyncio.to_thread(sample.judge, again, third, tests=len(samples))
            # A change too small for the sample could still pass for a gap between old replies and new ones.
            if found is Drift.NOISE and (occasion is Occasion.AGE or (occasion is Occasion.CACHE and sample.patchy)):
                found = Drift.UNCLEAR
            asked = len(again)
        if asked or occasion is Occasion.AGE:
            checks.append(DriftCheck(sample.model, sample.task.name, occasion, asked, found, now()))
    return lambda tx: _commit(tx, ctx, [sample.route for sample in samples], checks)


async def _ask(ctx: JobContext, route: Route, earlier: Sequence[Request], namespace: str) -> dict[str, Reply]:
    """The new replies, by the earlier requests' keys."""
    anew = {each.key: replace(each, namespace=namespace) for each in earlier}
    outcomes = await auxiliary_calls(ctx, await ctx.caller(route), list(anew.values()))
    replies = {key: reply for key, request in anew.items() if isinstance(reply := outcomes.get(request.key), Reply)}
    await write(ctx.db, drift.keep_spare, ctx.job.audit_id, {anew[key].key for key in replies})
    return replies


def _commit(tx: Tx, ctx: JobContext, checked: Sequence[Route], checks: list[DriftCheck]) -> None:
    """A task's unclear sample costs neither the other tasks nor later audits their cached replies."""
    audit_id, name, namespace = ctx.job.audit_id, ctx.job.payload["model"], ctx.job.payload["namespace"]
    audits.lock(tx, [audit_id])
    if found := max((check.drift for check in checks if check.drift.found), key=list(Drift).index, default=None):
        if any(link.state == "live" for link in shares.of_audit(tx, audit_id)):
            fix = "revoke them and resume, or clone the audit"
            raise EndpointError(f"{name} may have changed, and share links show the replies that it gave; {fix}.")
        if found is Drift.UNCLEAR:
            tasks = sorted({check.task for check in checks if check.drift.found})
        else:
            tasks = [task.name for task in ctx.plan.tasks]
            namespace = drift.renew_namespace(tx, checked, namespace, first_draw=ctx.plan.first_draw)
        checks = [replace(check, drift=found) if check.task in tasks else check for check in checks]
        drift.set_namespace(tx, audit_id, name, tasks, namespace)
        drift.ask_again(tx, audit_id, ctx.plan.labels_of(name), tasks)
        log_event(audit_id, f"{name} answers otherwise than before, so its calls in {listed(tasks)} are made anew.")
    drift.add(tx, audit_id, checks)
