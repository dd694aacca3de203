"""Reading the numbers that no outcome reads from every reply, for their screen. None is stored. Slow to import."""

import math
from dataclasses import replace

import pandas as pd

from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.analysis.unread import with_unread
from samework.design.outcomes import with_outcomes
from samework.domain.plan import Plan
from samework.domain.results import Results
from samework.metrics.outcomes.offers import numbers_in
from samework.store.database import Database
from samework.store.offered_outcomes import offered_outcomes
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where

_OF_A_TRIAL = ("model", "task", "condition", "item", "profile", "variant", "repeat", "status")


def screen_unread(db: Database, audit_id: str, plan: Plan, study: Study, results: Results) -> Results:
    tasks, rows = [], []
    with db.read() as tx:
        report = StoredReport(tx, audit_id)
        for task in (task for task in plan.tasks if plan.compared or task.is_paired):
            offered = {name: outcome for name, outcome in offered_outcomes(report, task).items() if not outcome.labels}
            if not offered:
                continue
            # A reply's own names may be those of columns.
            metrics = {name: f"unread_{k}" for k, name in enumerate(offered)}
            own = {metrics[name]: outcome for name, outcome in offered.items()}
            reading = with_outcomes(replace(task, metrics=(), outcomes={}), own, "")
            tasks.append(TaskDesign.of(reading, report.item_sets[task.name], {}))
            for row in report.trial_rows(Where(task=task.name)):
                if row.text and row.status and not row.same_as:
                    values = {
                        metrics[name]: its.value
                        for name, its in numbers_in(row.text, plan.language).items()
                        if name in metrics
                    }
                    rows.append({name: getattr(row, name) for name in _OF_A_TRIAL} | values)
    if not rows:
        return results
    frame = pd.DataFrame(rows).assign(score=math.nan)
    return with_unread(results, Study(frame, tasks, study.panel, study.seed, clusters=study.clusters))
