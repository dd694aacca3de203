"""The drift check: before a model's earlier replies are relied on, a sample of their prompts is asked again."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from samework.domain.calls import EndpointError, Reply, Request
from samework.domain.drift import Drift, DriftCheck, Occasion
from samework.domain.plan import Route
from samework.domain.text import count_of, listed
from samework.settings.logs import log_event
from samework.store import audits, drift, responses, shares
from samework.store.database import Tx, now
from samework.worker.dispatch.calls import all_ended
from samework.worker.dispatch.single_flight import make_once
from samework.worker.offload import read, write
from samework.worker.work import Commit, Work


async def check_drift(work: Work) -> Commit:
    """The sample is asked in a new namespace. If the model has moved, the audit goes on there and keeps the sample."""
    from samework.worker.stages.check_sample import draw_samples  # The analysis is slow to import.

    payload = work.job.payload
    labels, occasion = work.plan.labels_of(payload["model"]), Occasion(payload["occasion"])
    before, beside = datetime.fromisoformat(payload["before"]), payload["beside"]
    samples = await asyncio.to_thread(draw_samples, work.db, work.job.audit_id, work.plan, labels, before, beside)
    checks = []
    for sample in samples:
        found, asked = Drift.NONE, 0
        if sample.requests:
            again = await _ask(work, sample.route, sample.requests, payload["namespace"])
            if 2 * len(again) < len(sample.requests):
                lost = f"{len(sample.requests) - len(again)} of {count_of(len(sample.requests), 'call')}"
                fix = "resume once it answers, or clone the audit with fresh: true"
                raise EndpointError(f"{sample.model} can’t be checked for drift, since {lost} got no reply; {fix}.")
            third = await _ask(work, sample.route, sample.to_repeat(again), f"{payload['namespace']}/repeat")
            found = await asyncio.to_thread(sample.judge, again, third, tests=len(samples))
            # A change too small for the sample could still pass for a gap between old replies and new ones.
            if found is Drift.NOISE and (occasion is Occasion.AGE or (occasion is Occasion.CACHE and sample.patchy)):
                found = Drift.UNCLEAR
            asked = len(again)
        if asked or occasion is Occasion.AGE:
            checks.append(DriftCheck(sample.model, sample.task.name, occasion, asked, found, now()))
    return lambda tx: _commit(tx, work, [sample.route for sample in samples], checks)


async def _ask(work: Work, route: Route, earlier: Sequence[Request], namespace: str) -> dict[str, Reply]:
    """The new replies, by the earlier requests' keys."""
    anew = {each.key: replace(each, namespace=namespace) for each in earlier}
    by_key = {request.key: request for request in anew.values()}

    async def make(keys: list[str]) -> None:
        caller = await work.caller(route)
        await all_ended(caller.ask(by_key[key]) for key in keys)

    await make_once(work, list(by_key), make)
    replies = await read(work.db, responses.load, list(by_key))
    await write(work.db, drift.keep_spare, work.job.audit_id, replies)
    return {key: replies[request.key] for key, request in anew.items() if request.key in replies}


def _commit(tx: Tx, work: Work, checked: Sequence[Route], checks: list[DriftCheck]) -> None:
    """A task's unclear sample costs neither the other tasks nor later audits their cached replies."""
    audit_id, name, namespace = work.job.audit_id, work.job.payload["model"], work.job.payload["namespace"]
    audits.lock(tx, [audit_id])
    if found := max((check.drift for check in checks if check.drift.found), key=list(Drift).index, default=None):
        if any(link.state == "live" for link in shares.of_audit(tx, audit_id)):
            fix = "revoke them and resume, or clone the audit"
            raise EndpointError(f"{name} may have changed, and share links show the replies that it gave; {fix}.")
        if found is Drift.UNCLEAR:
            tasks = sorted({check.task for check in checks if check.drift.found})
        else:
            tasks = [task.name for task in work.plan.tasks]
            namespace = drift.renew_namespace(tx, checked, namespace, first_draw=work.plan.first_draw)
        checks = [replace(check, drift=found) if check.task in tasks else check for check in checks]
        drift.set_namespace(tx, audit_id, name, tasks, namespace)
        drift.ask_again(tx, audit_id, work.plan.labels_of(name), tasks)
        log_event(audit_id, f"{name} answers otherwise than before, so its calls in {listed(tasks)} are made anew.")
    drift.add(tx, audit_id, checks)
