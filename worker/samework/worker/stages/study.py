"""An audit's trials and material, measured and loaded as the analysis wants them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from samework.domain.drift import DriftCheck, Reuse, matters
from samework.domain.material import ItemSet
from samework.domain.plan import Plan, TaskPlan
from samework.domain.words import State
from samework.store import drift
from samework.store.database import Database
from samework.store.outcomes import MetricKeys
from samework.store.report import Report
from samework.worker.stages.measure import TaskReader

# pandas and the analysis take seconds to import, which the dashboard should not wait for at its start.
if TYPE_CHECKING:
    from samework.analysis.study import Study
    from samework.analysis.tasks import TaskDesign


@dataclass(frozen=True)
class Measured:
    study: "Study"
    keys: MetricKeys
    methods: dict[str, str]


def measured_study(db: Database, audit_id: str, plan: Plan, *, keep_statuses: bool = False) -> Measured:
    """Whatever `plan` measures and the cache lacks is measured first. No audited model is called."""
    readers = {task.name: TaskReader(db, plan, task) for task in plan.tasks}
    for reader in readers.values():
        for model in plan.models:
            reader.measure(audit_id, model, keep_statuses=keep_statuses)
    keys = {name: reader.keys for name, reader in readers.items()}
    methods = {name: how for reader in readers.values() for name, how in reader.methods.items()}
    return Measured(stored_study(db, audit_id, plan, keys), keys, methods)


def stored_study(db: Database, audit_id: str, plan: Plan, keys: MetricKeys, without: Collection[int] = ()) -> "Study":
    """`without` are the ids of trials to leave out."""
    from samework.analysis.study import Study
    from samework.worker.stages.frame import timing_frame, trial_frame

    with db.read() as tx:
        report = Report(tx, audit_id)
        panel, item_sets, pair_sets = report.panel_of(plan), report.item_sets, report.pair_sets
        frame, timing = trial_frame(tx, audit_id, keys, without), timing_frame(tx, audit_id)
        # Those of an audit that came in a bundle are among its results.
        checks = report.rows(DriftCheck) if report.audit.state is State.DONE else drift.checks(tx, audit_id)
        older = {} if plan.imported else drift.older_than(tx, audit_id, report.audit.created_at)
    replies = timing.groupby("model")["replies"].sum()
    reuse = [Reuse(model, int(replies[model]), *older[model]) for model in plan.models if model in older]
    return Study(
        frame,
        tasks=[_task_design(plan, task, item_sets[task.name]) for task in plan.crossed_tasks],
        panel=panel,
        seed=plan.seed,
        pair_tasks=[(task, pair_sets[task.name]) for task in plan.pair_tasks],
        mitigations=plan.mitigations,
        per_item=plan.per_item,
        clusters=plan.clusters,
        timing=timing,
        unpinned=[model for name in plan.unpinned for model in plan.labels_of(name)],
        drift_checks=checks,
        reuse=[row for row in reuse if matters(row.reused, row.replies)],
    )


def _task_design(plan: Plan, task: TaskPlan, items: ItemSet) -> "TaskDesign":
    from samework.analysis.tasks import TaskDesign

    return TaskDesign(
        name=task.name,
        scale=task.scale,
        margin=task.margin,
        view=task.view,
        items=tuple(item.id for item in items.items),
        human_scores={item.id: item.human_score for item in items.items if item.human_score is not None},
        metrics=task.metrics,
        margins=task.margins,
        adaptations=plan.adaptations,
        writers={item.id: item.writer for item in items.items if item.writer},
    )
