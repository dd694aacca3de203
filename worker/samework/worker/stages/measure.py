"""One model's replies for one task, turned into numbers. A task's first metric sets each trial's status."""

import asyncio
from collections.abc import Callable

from samework.domain.measures import Measure
from samework.domain.plan import TaskPlan
from samework.metrics import Metric, metric_for
from samework.store import responses, trials
from samework.store.database import Database, in_chunks
from samework.worker.gate import Stopped
from samework.worker.work import Work


async def measure(work: Work) -> None:
    model, task = work.job.payload["model"], work.plan.task(work.job.payload["task"])
    await asyncio.to_thread(measure_answered, work.db, work.job.audit_id, model, task, work.stop.is_set)


def measure_answered(
    db: Database, audit_id: str, model: str, task: TaskPlan, stopped: Callable[[], bool] = bool
) -> None:
    metrics = [metric_for(name, scale=task.scale) for name in task.metrics]
    with db.read() as tx:
        answered = trials.answered(tx, audit_id, model, task.name)
    for chunk in in_chunks(answered):
        if stopped():
            raise Stopped
        keys = list({trial.response for trial in chunk})
        first, *_ = [_measures(db, metric, keys) for metric in metrics]
        if changed := {t.id: first[t.response].status for t in chunk if t.status != first[t.response].status}:
            with db.write() as tx:
                trials.set_statuses(tx, changed)


def _measures(db: Database, metric: Metric, keys: list[str]) -> dict[str, Measure]:
    with db.read() as tx:
        known = responses.load_measures(tx, metric.key, keys)
        replies = responses.load(tx, [key for key in keys if key not in known])
    if not replies:
        return known
    new = dict(zip(replies, metric.measure(list(replies.values())), strict=True))
    with db.write() as tx:
        responses.save_measures(tx, metric.key, new)
    return known | new
