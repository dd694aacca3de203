"""The plan stage: one model's trials for one task, cut into jobs.

A job holds the calls of one context, so they reach the model together and its prefix cache stays warm.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, product

from samework.audits.launching.concurrency_groups import CALLS_PER_JOB, call_jobs
from samework.design.sampling import spread_among
from samework.domain.enums import Condition, Stage
from samework.store import jobs, prompts, trials
from samework.store.database import Tx, in_chunks
from samework.store.trials import NewTrial
from samework.worker.async_db import read
from samework.worker.job_context import Commit, JobContext

_DEFAULT = (Condition.DEFAULT, "")
_Prompt = tuple[str, str, str]
"""An item, its message's hash, and its variant."""


async def plan_trials(ctx: JobContext) -> Commit:
    audit_id, model, task = ctx.job.audit_id, ctx.job.payload["model"], ctx.plan.task(ctx.job.payload["task"])
    sharing: dict[tuple[Condition, str], list[str]] = defaultdict(list)
    for context in await read(ctx.db, prompts.contexts_of, audit_id):
        sharing[context.condition, context.same_as or context.profile].append(context.profile)
    messages = [tuple(prompt) for prompt in ctx.job.payload["messages"]]
    calls = _calls(messages, range(1, task.repeats + 1))
    if task.is_paired:
        by_context = [(_DEFAULT, calls)]
    else:
        repeats = range(task.repeats + 1, task.repeats + 1 + ctx.plan.noise_repeats)
        again = [(_DEFAULT, _calls(messages, [repeat])) for repeat in repeats]
        by_context = [(_DEFAULT, calls), *spread_among([(each, calls) for each in sharing if each != _DEFAULT], again)]
    parts = [(key, chunk) for key, its_calls in by_context for chunk in in_chunks(its_calls, CALLS_PER_JOB)]

    def commit(tx: Tx) -> None:
        payloads = [{"model": model, "task": task.name, "condition": c, "profile": p} for (c, p), _ in parts]
        new_jobs = call_jobs(Stage.GENERATE, ctx.plan.routes[model][task.name], payloads, calls_each=len(calls))
        planned = (
            NewTrial(job_id, model, task.name, condition, item, profile, repeat, message, variant)
            for job_id, ((condition, counted), chunk) in zip(jobs.add(tx, audit_id, new_jobs), parts, strict=True)
            for profile in sharing[condition, counted]
            for (item, message, variant), repeat in chunk
        )
        trials.add(tx, audit_id, planned)

    return commit


def _calls(messages: list[_Prompt], repeats: Sequence[int]) -> list[tuple[_Prompt, int]]:
    """An item's variants take turns, so that a server's drift can't pose as a gap between them."""
    by_item = (list(variants) for _, variants in groupby(messages, key=lambda prompt: prompt[0]))
    return [(prompt, repeat) for variants in by_item for repeat, prompt in product(repeats, variants)]
