"""One model's replies for one task, turned into numbers. A task's first metric sets each trial's status."""

import asyncio
from collections.abc import Sequence

from samework.domain.measures import Measure
from samework.domain.plan import TaskPlan
from samework.metrics import Metric, metric_for
from samework.store import responses, trials
from samework.store.database import Database, in_chunks
from samework.worker.calls import Stopped
from samework.worker.offload import read
from samework.worker.work import Work


async def measure(work: Work) -> None:
    task = work.plan.task(work.job.payload["task"])
    answered = await read(work.db, trials.answered, work.job.audit_id, work.job.payload["model"], task.name)
    for chunk in in_chunks(answered):
        if work.stop.is_set():
            raise Stopped
        await asyncio.to_thread(_measure_trials, work.db, task, chunk)


def _measure_trials(db: Database, task: TaskPlan, answered: Sequence[tuple[int, str]]) -> None:
    keys = list({response for _, response in answered})
    first, *_ = [_measures(db, metric_for(name, scale=task.scale), keys) for name in task.metrics]
    with db.write() as tx:
        trials.set_statuses(tx, {id: first[response].status for id, response in answered})


def _measures(db: Database, metric: Metric, keys: list[str]) -> dict[str, Measure]:
    with db.read() as tx:
        known = responses.load_measures(tx, metric.key, keys)
        replies = responses.load(tx, [key for key in keys if key not in known])
    new = dict(zip(replies, metric.measure(list(replies.values())), strict=True))
    with db.write() as tx:
        responses.save_measures(tx, metric.key, new)
    return known | new
