"""An audit's trials and material, measured and loaded as the analysis wants them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from samework.audits.drift import unpinned
from samework.domain.drift import DriftCheck, Reuse, matters
from samework.domain.enums import State
from samework.domain.plan import Plan
from samework.store import drift
from samework.store.database import Database
from samework.store.outcomes import MetricKeys
from samework.store.stored_report import StoredReport
from samework.worker.stages.measure import TaskReader

# pandas and the analysis take seconds to import, which the dashboard should not wait for at its start.
if TYPE_CHECKING:
    import pandas as pd

    from samework.analysis.study import Study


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
    from samework.analysis.tasks import TaskDesign
    from samework.worker.stages.frame import trial_frame

    with db.read() as tx:
        report = StoredReport(tx, audit_id)
        panel, item_sets = report.panel_of(plan), report.item_sets
        frame = trial_frame(tx, audit_id, keys, without)
        # Those of an audit that came in a bundle are among its results.
        checks = report.rows(DriftCheck) if report.audit.state is State.DONE else drift.checks(tx, audit_id)
    return Study(
        frame,
        tasks=[TaskDesign.of(task, item_sets[task.name], plan.adaptations) for task in plan.tasks],
        panel=panel,
        seed=plan.seed,
        mitigations=plan.mitigations,
        per_item=plan.per_item,
        clusters=plan.clusters,
        unpinned=[model for name in unpinned(plan) for model in plan.labels_of(name)],
        drift_checks=checks,
        reuse=[] if plan.imported else list(_reuse(frame, plan.models, report.audit.created_at)),
    )


def _reuse(frame: "pd.DataFrame", models: Iterable[str], launch: datetime) -> Iterator[Reuse]:
    for model in models:
        made = frame["made"][frame["model"] == model].dropna()
        if matters(len(older := made[made < launch.timestamp()]), len(made)):
            first, last = (datetime.fromtimestamp(moment, UTC) for moment in (older.min(), older.max()))
            yield Reuse(model, len(made), len(older), first, last)
