"""The analyse stage: planned, partial and follow-up analyses, stored for the pages to read."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from samework.audits.drift import check_older_replies
from samework.domain.enums import AnalysisKind, Stage, State
from samework.domain.errors import SameworkError
from samework.domain.plan import Plan
from samework.settings.logs import log_event
from samework.store import audits, digests, follow_ups, jobs, results, search, tallies
from samework.store.database import Database, Tx
from samework.store.follow_ups import FollowUp, Question
from samework.store.jobs import NewJob
from samework.store.results import PackedAnalysis
from samework.worker.job_context import Commit, JobContext
from samework.worker.stages.measure import measure_audit


async def analyse_audit(ctx: JobContext) -> Commit | None:
    if follow_ups.PAYLOAD in ctx.job.payload:
        return await asyncio.to_thread(_follow_up, ctx)
    return await asyncio.to_thread(analysis_of, ctx.db, ctx.job.audit_id, ctx.plan, partial=ctx.job.any_time)


def analysis_of(db: Database, audit_id: str, plan: Plan, *, partial: bool) -> Commit:
    """A `partial` analysis takes the trials that have ended so far, and leaves the audit as it is."""
    from samework.worker.stages.study import analyse, stored_study  # Slow to import.

    with db.read() as tx:
        progress = tallies.progress(tx, audits.get(tx, audit_id))
    if not partial and progress.done < progress.total:
        raise SameworkError(f"{progress.total - progress.done:,} trials have no outcome; retry the failed calls.")
    if progress.errors and all(model.failed == model.done for model in progress.models):
        raise SameworkError(f"No call succeeded. {progress.errors[0][0]}")
    keys, methods = measure_audit(db, audit_id, plan)
    study = stored_study(db, audit_id, plan, keys)
    with ThreadPoolExecutor(1, thread_name_prefix="index") as beside:  # SQLite does that work, on another core.
        indexing = None if partial else beside.submit(search.build_index, db, audit_id)
        found = analyse(plan, study, keys, methods, progress.done)
    if indexing:
        indexing.result()
        with db.read() as tx:
            found.packed.extend(results.packed_digests(digests.of_trials(tx, audit_id)))

    def commit(tx: Tx) -> None:
        audit = audits.get(tx, audit_id, lock=True)
        if audit.state is State.DONE:
            return
        if found.confounded and not partial and check_older_replies(tx, audit, found.confounded):
            jobs.add(tx, audit_id, [NewJob(Stage.ANALYSE, {})])
            return
        results.save(tx, audit_id, found)
        if not partial:
            audits.finish(tx, audit_id, found.verdict)
            log_event(audit_id, f"It is done, with the verdict {found.verdict}.")

    return commit


def _follow_up(ctx: JobContext) -> Commit | None:
    from samework.worker.stages.follow_up import answer  # Slow to import.

    with ctx.db.read() as tx:
        asked = follow_ups.of_job(tx, ctx.job.id)
    if asked is None:
        return None
    found = answer(ctx.db, asked.question, ctx.check_stop)

    def commit(tx: Tx) -> None:
        audits.lock(tx, asked.question.audit_ids)
        if follow_ups.of_job(tx, ctx.job.id):
            _save(tx, asked, found)

    return commit


def answer_now(db: Database, question: Question) -> FollowUp:
    """In this process. Nothing is stored before it is whole, so an interrupt leaves nothing pending."""
    from samework.worker.stages.follow_up import answer  # Slow to import.

    with db.read() as tx:
        if (earlier := follow_ups.same_as(tx, question)) and earlier.analysis_id:
            return earlier
    found = answer(db, question)
    with db.write() as tx:
        asked = follow_ups.add(tx, question)
        _save(tx, asked, found)
        return follow_ups.get(tx, question.audit_id, question.kind, asked.number)


def _save(tx: Tx, asked: FollowUp, found: PackedAnalysis) -> None:
    """Under the audit's lock. An update is dropped if a retry or another update has overtaken it."""
    audit_id = asked.question.audit_id
    if asked.question.kind is AnalysisKind.UPDATE:
        last = results.latest(tx, audit_id)
        if not (audits.get(tx, audit_id).state is State.DONE and last and last.older_rules):
            return
        audits.change(tx, audit_id, verdict=found.verdict)
        log_event(audit_id, f"By today's rules its verdict is {found.verdict}; it was {last.verdict}.")
    results.save(tx, audit_id, found, asked)
