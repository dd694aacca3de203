"""The statistics, stored for the pages to read."""

import asyncio
from importlib.metadata import version

from samework.audits.drift import check_older_replies
from samework.domain.drift import Confounded
from samework.domain.enums import Stage, State, Verdict
from samework.domain.errors import SameworkError
from samework.domain.plan import Plan
from samework.settings.logs import log_event
from samework.store import audits, digests, follow_ups, jobs, results, search, tallies
from samework.store.database import Database, Tx
from samework.store.jobs import NewJob
from samework.store.outcomes import MetricKeys
from samework.worker.job_context import Commit, JobContext
from samework.worker.stages.follow_up import follow_up
from samework.worker.stages.statistics import packed_results_of
from samework.worker.stages.study import measured_study


async def analyse_audit(work: JobContext) -> Commit | None:
    if follow_ups.PAYLOAD in work.job.payload:
        return await asyncio.to_thread(follow_up, work)
    return await asyncio.to_thread(analysis_of, work.db, work.job.audit_id, work.plan, partial=work.job.any_time)


def analysis_of(db: Database, audit_id: str, plan: Plan, *, partial: bool) -> Commit:
    """A `partial` analysis takes the trials that have ended so far, and leaves the audit as it is."""
    with db.read() as tx:
        progress = tallies.progress(tx, audits.get(tx, audit_id))
    if not partial and progress.done < progress.total:
        raise SameworkError(f"{progress.total - progress.done:,} trials have no outcome; retry the failed calls.")
    if progress.errors and all(model.failed == model.done for model in progress.models):
        raise SameworkError(f"No call succeeded. {progress.errors[0][0]}")
    found, verdict, confounded, keys, methods = _analysed(db, audit_id, plan)
    if not partial:
        with db.read() as tx:
            found += results.packed_digests(digests.of_trials(tx, audit_id))
        search.build_index(db, audit_id)

    def commit(tx: Tx) -> None:
        audit = audits.get(tx, audit_id, lock=True)
        if audit.state is State.DONE:
            return
        if confounded and not partial and check_older_replies(tx, audit, confounded):
            jobs.add(tx, audit_id, [NewJob(Stage.ANALYSE, {})])
            return
        results.save(
            tx,
            audit_id,
            found,
            metrics=keys,
            methods=methods,
            version=version("samework"),
            verdict=verdict,
            trials=progress.done,
        )
        if not partial:
            audits.finish(tx, audit_id, verdict)
            log_event(audit_id, f"It is done, with the verdict {verdict}.")

    return commit


def _analysed(
    db: Database, audit_id: str, plan: Plan
) -> tuple[results.Packed, Verdict, list[Confounded], MetricKeys, dict[str, str]]:
    """The trials and the results as objects are most of an analysis's memory, and neither outlives this."""
    measured = measured_study(db, audit_id, plan)
    return *packed_results_of(plan, measured.study), measured.keys, measured.methods
