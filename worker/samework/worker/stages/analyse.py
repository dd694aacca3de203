"""The statistics, stored for the pages to read."""

import asyncio
from importlib.metadata import version

from samework.domain.errors import SameworkError
from samework.domain.headline import audit_verdict, headline_findings
from samework.domain.plan import TaskPlan
from samework.domain.results import Results
from samework.domain.words import Condition
from samework.metrics import metric_for
from samework.store import audits, outcomes, results
from samework.store.database import Tx
from samework.store.outcomes import MetricKeys
from samework.store.report import Report
from samework.worker.work import Commit, Work


async def analyse_audit(work: Work) -> Commit:
    keys = {task.name: _metric_keys(task) for task in work.plan.tasks}
    found = await asyncio.to_thread(_analyse, work, keys)
    compared = [cell for cell in found.cells if cell.condition is not Condition.DEFAULT]
    verdict = audit_verdict(headline_findings(work.plan, found.findings), compared)

    def commit(tx: Tx) -> None:
        results.save(tx, work.job.audit_id, found, metrics=keys, version=version("samework"))
        audits.finish(tx, work.job.audit_id, verdict)

    return commit


def _metric_keys(task: TaskPlan) -> dict[str, str]:
    return {name: metric_for(name, scale=task.scale).key for name in task.metrics}


def _analyse(work: Work, keys: MetricKeys) -> Results:
    # These take seconds to import, which the dashboard should not wait for at its start.
    import pandas as pd

    from samework.analysis.pipeline import analyse
    from samework.analysis.tasks import TaskDesign

    with work.db.read() as tx:
        report = Report(tx, work.job.audit_id)
        panel, item_sets, progress = report.panel, report.item_sets, report.progress
        names, rows = outcomes.for_analysis(tx, work.job.audit_id, keys)
    if all(model.failed == model.total for model in progress.models):
        raise SameworkError(f"No call succeeded. {progress.errors[0][0]}")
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
        for task in work.plan.tasks
    ]
    return analyse(frame, tasks=tasks, panel=panel, seed=work.plan.seed)
