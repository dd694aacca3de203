"""The stages. Each can run again after a crash, and then does only what is still to do."""

from collections.abc import Awaitable, Callable

from samework.domain.enums import Stage
from samework.worker.job_context import Commit, JobContext
from samework.worker.stages.analyse import analyse_audit
from samework.worker.stages.drift_check import check_drift
from samework.worker.stages.generate import generate, write_histories
from samework.worker.stages.judge import judge
from samework.worker.stages.measure import measure
from samework.worker.stages.plan import plan_trials
from samework.worker.stages.trial_calls import make_trial_calls


async def _plan(ctx: JobContext) -> Commit:
    return await (make_trial_calls if "trial_calls" in ctx.job.payload else plan_trials)(ctx)


async def _generate(ctx: JobContext) -> Commit | None:
    if ctx.plan.batched:
        from samework.worker.batches import generate_in_batches, is_for_batches

        if is_for_batches(ctx):
            return await generate_in_batches(ctx)
    await generate(ctx)
    return None


STAGES: dict[Stage, Callable[[JobContext], Awaitable[Commit | None]]] = {
    Stage.PLAN: _plan,
    Stage.HISTORIES: write_histories,
    Stage.CHECK: check_drift,
    Stage.GENERATE: _generate,
    Stage.MEASURE: measure,
    Stage.JUDGE: judge,
    Stage.ANALYSE: analyse_audit,
}
