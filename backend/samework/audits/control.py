"""Controlling an audit once it is launched: pause, resume, retry, cancel, and partial analysis."""

from collections.abc import Mapping, Sequence

from samework.audits.accounts import spending
from samework.audits.bundles.guards import refuse_calls
from samework.audits.drift import check_on_resuming
from samework.audits.launching.models import Model, require_prices
from samework.domain.enums import AFTER_THE_TRIALS, UNANSWERED, Stage, State, Status
from samework.domain.errors import InputError, SameworkError
from samework.domain.money import dollars
from samework.domain.plan import AuditRecord, Route
from samework.domain.spec import Budget
from samework.domain.spec_io import parse
from samework.providers import provider_of
from samework.settings.logs import log_event
from samework.store import audits, batches, drift, jobs, judgements, prompts, tallies, trials
from samework.store.database import Database, Tx
from samework.store.jobs import NewJob


def pause(db: Database, id: str, reason: str = "It was paused on request.") -> None:
    """Calls under way are finished and kept; no new one starts. Batches stay out, and are collected on resuming."""
    with db.write() as tx:
        if audits.stop(tx, audits.get(tx, id).id, State.PAUSED, reason):
            log_event(id, reason)


def resume(
    db: Database,
    id: str,
    *,
    runner: str | None = None,
    budget: float | str | None = None,
    addresses: Mapping[str, str] | None = None,
) -> None:
    """Set a paused or failed audit running, perhaps with a new budget. Failed calls are made again.

    It goes to the runner that is named, which may have the key that the last one lacked, or else to any. It follows
    a saved endpoint that has moved, and the spec's own to their new `addresses`.
    """
    with db.write() as tx:
        audit = _open_audit(tx, id, budget)
        if audit.state in (State.PAUSED, State.FAILED):
            _restart(tx, audit, runner, [Status.FAILED], addresses)
        elif audit.state is State.RUNNING and check_on_resuming(tx, audit, addresses or {}):
            audits.restart(tx, id, Stage.PLAN)
        batches.wake_job(tx, id)


def retry_failed(
    db: Database,
    id: str,
    *,
    runner: str | None = None,
    budget: float | str | None = None,
    addresses: Mapping[str, str] | None = None,
) -> None:
    """As `resume`, for every call with no reply or judge's answer, in any state. A done audit is analysed again."""
    with db.write() as tx:
        audit = _open_audit(tx, id, budget)
        refuse_calls(audit)
        if audit.plan.imported and audit.state is State.DONE:
            raise InputError("The audit's responses were imported, so no call can be made again.")
        unjudged = judgements.progress(tx, id, judgements.keys_of(audit.plan)).missing
        if audit.state is not State.DONE or unjudged or tallies.work_state(tx, audit).failed:
            _restart(tx, audit, runner, UNANSWERED, addresses)
        batches.wake_job(tx, id)


def cancel(db: Database, id: str) -> None:
    """Stop for good. What has come can still be read and analysed, and stays in the cache.

    Batches that are out are cancelled too, by any runner, which then collects the calls that were made.
    """
    with db.write() as tx:
        if audits.get(tx, id, lock=True).state is State.DONE:
            raise SameworkError("The audit is done, so there is nothing to cancel.")
        audits.cancel(tx, id)
        if batches.unclosed(tx, id):
            batches.request_cancellation(tx, id)
        log_event(id, "It was cancelled.")


def ask_for_partial_analysis(db: Database, id: str) -> None:
    with db.write() as tx:
        audit = audits.get(tx, id, lock=True)
        if worth_analysing(tx, audit) and not tallies.work_state(tx, audit).analysing:
            jobs.add(tx, id, [NewJob(Stage.ANALYSE, {}, any_time=True)])


def worth_analysing(tx: Tx, audit: AuditRecord) -> bool:
    """False for an audit that has its whole analysis."""
    if not any(model.done > model.failed for model in tallies.progress(tx, audit).models):
        raise SameworkError("No reply has come yet, so there is nothing to analyse.")
    return audit.state is not State.DONE


def _open_audit(tx: Tx, id: str, budget: float | str | None) -> AuditRecord:
    audit = audits.get(tx, id, lock=True)
    if audit.state is State.CANCELLED:
        raise SameworkError("The audit was cancelled; clone it, and the clone gets its replies from the cache.")
    if budget is not None:
        set_budget(tx, audit, budget)
    return audit


def set_budget(tx: Tx, audit: AuditRecord, budget: float | str, judges: Sequence[Model | Route] = ()) -> None:
    """With `judges`, only they are still to be called."""
    require_prices([judge.name for judge in judges if judge.price is None] if judges else audit.plan.unpriced)
    try:
        usd = parse(Budget, {"usd": budget}).usd
    except InputError as error:
        raise InputError(error.message, field="budget") from None
    if usd < (used := audit.spent + audit.maybe_spent):
        raise InputError(f"it is for the whole audit, which has used {dollars(used)}; give more.", field="budget")
    spending.check_budget(tx, audit, usd, judges)
    audits.change(tx, audit.id, budget=usd)
    log_event(audit.id, f"Its budget is now {dollars(usd)}.")


def _restart(
    tx: Tx, audit: AuditRecord, runner: str | None, again: Sequence[Status], addresses: Mapping[str, str] | None
) -> None:
    if runner is None and any(provider_of(route).runs_code for route in audit.plan.all_routes):
        raise InputError(f"The audit calls a Python function, so only a command can; run `samework retry {audit.id}`.")
    spending.fit_budget(tx, audit.id)
    if audit.state is not State.RUNNING:
        audits.assign_runner(tx, audit.id, runner)
    retry = (
        0 if audit.plan.imported else trials.reopen(tx, audit.id, again) + prompts.reopen_contexts(tx, audit.id, again)
    )
    jobs.reopen(tx, audit.id, [stage for stage in Stage if retry and stage not in (Stage.PLAN, Stage.CHECK)])
    if unjudged := judgements.reopen(tx, audit.id, judgements.keys_of(audit.plan)):
        jobs.reopen(tx, audit.id, [Stage.JUDGE, Stage.ANALYSE])
    if calls_left := retry or audit.stage not in AFTER_THE_TRIALS:
        drift.expire(tx, audit.id, retried=bool(retry))
    is_judging = unjudged or audit.stage is Stage.JUDGE
    checking = (calls_left or is_judging) and not audit.plan.imported and check_on_resuming(tx, audit, addresses or {})
    audits.restart(tx, audit.id, Stage.PLAN if retry or checking or unjudged else audit.stage)
    log_event(audit.id, "It is running again.")
