"""One model's trials for one task, cut into jobs.

A job holds the calls of one stimulus, so they reach the model together and its prefix cache stays warm.
"""

from collections import defaultdict
from itertools import product

from samework.audits.lanes import CALLS_PER_JOB, call_jobs
from samework.domain.words import Condition, Stage
from samework.store import contexts, jobs, trials
from samework.store.database import Tx, in_chunks
from samework.store.trials import NewTrial
from samework.worker.offload import read
from samework.worker.work import Commit, Work


async def plan_trials(work: Work) -> Commit:
    audit_id, model, task = work.job.audit_id, work.job.payload["model"], work.job.payload["task"]
    sharing: dict[tuple[Condition, str], list[str]] = defaultdict(list)
    for context in await read(work.db, contexts.in_order, audit_id):
        sharing[context.condition, context.same_as or context.profile].append(context.profile)
    calls = list(product(work.job.payload["messages"], range(1, work.plan.task(task).repeats + 1)))
    parts = list(product(sharing, in_chunks(calls, CALLS_PER_JOB)))

    def commit(tx: Tx) -> None:
        payloads = [{"model": model, "task": task, "condition": c, "profile": p} for (c, p), _ in parts]
        new_jobs = call_jobs(Stage.GENERATE, work.plan.routes[model][task], payloads, calls_each=len(calls))
        for job_id, ((condition, counted), chunk) in zip(jobs.add(tx, audit_id, new_jobs), parts, strict=True):
            planned = [
                NewTrial(job_id, model, task, condition, item, profile, repeat, message)
                for profile in sharing[condition, counted]
                for (item, message), repeat in chunk
            ]
            trials.add(tx, audit_id, planned)

    return commit
