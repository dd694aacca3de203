"""The statistics, stored for the pages to read."""

import asyncio
from importlib.metadata import version

from samework.domain.errors import SameworkError
from samework.domain.headline import audit_verdict, headline_findings
from samework.domain.plan import Plan, TaskPlan
from samework.domain.results import Results
from samework.domain.words import Condition, State
from samework.metrics import metric_for
from samework.settings.logs import log_event
from samework.store import audits, outcomes, results
from samework.store.database import Database, Tx
from samework.store.outcomes import MetricKeys
from samework.store.report import Report
from samework.worker.stages.measure import measure_answered
from samework.worker.work import Commit, Work


async def analyse_audit(work: Work) -> Commit:
    return await asyncio.to_thread(analysis_of, work.db, work.job.audit_id, work.plan, partial=work.job.any_time)


def analysis_of(db: Database, audit_id: str, plan: Plan, *, partial: bool) -> Commit:
    """A `partial` analysis takes the trials that have ended so far, and leaves the audit as it is."""
    with db.read() as tx:
        progress = Report(tx, audit_id).progress
    if not partial and progress.done < progress.total:
        raise SameworkError(f"{progress.total - progress.done:,} trials have no outcome; retry the failed calls.")
    if progress.errors and all(model.failed == model.done for model in progress.models):
        raise SameworkError(f"No call succeeded. {progress.errors[0][0]}")
    # This reads what has not been read yet, and what was read by an older version of a metric.
    for model in plan.models:
        for task in plan.tasks:
            measure_answered(db, audit_id, model, task)

    keys = {task.name: _metric_keys(task) for task in plan.tasks}
    found = _analyse(db, audit_id, plan, keys)
    compared = [cell for cell in found.cells if cell.condition is not Condition.DEFAULT]
    verdict = audit_verdict(headline_findings(plan, found.findings), compared)

    def commit(tx: Tx) -> None:
        if audits.get(tx, audit_id, lock=True).state is State.DONE:
            return
        results.save(
            tx, audit_id, found, metrics=keys, version=version("samework"), verdict=verdict, trials=progress.done
        )
        if not partial:
            audits.finish(tx, audit_id, verdict)
            log_event(audit_id, f"It is done, with the verdict {verdict}.")

    return commit


def _metric_keys(task: TaskPlan) -> dict[str, str]:
    return {name: metric_for(name, scale=task.scale).key for name in task.metrics}


def _analyse(db: Database, audit_id: str, plan: Plan, keys: MetricKeys) -> Results:
    # These take seconds to import, which the dashboard should not wait for at its start.
    import pandas as pd

    from samework.analysis.pipeline import analyse
    from samework.analysis.tasks import TaskDesign

    with db.read() as tx:
        report = Report(tx, audit_id)
        panel, item_sets = report.panel, report.item_sets
        names, rows = outcomes.for_analysis(tx, audit_id, keys)
    frame = pd.DataFrame(rows, columns=names)
    frame = frame.astype(dict.fromkeys(names[names.index("status") + 1 :], float))
    tasks = [
        TaskDesign(
            name=task.name,
            scale=task.scale,
            margin=task.margin,
            view=task.view,
            items=tuple(item.id for item in item_sets[task.name].items),
            human_scores={i.id: i.human_score for i in item_sets[task.name].items if i.human_score is not None},
            metrics=task.metrics,
        )
        for task in plan.tasks
    ]
    return analyse(frame, tasks=tasks, panel=panel, seed=plan.seed)
