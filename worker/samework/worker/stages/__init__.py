"""The stages. Each can run again after a crash, and then does only what is still to do."""

from collections.abc import Awaitable, Callable

from samework.domain.enums import Stage
from samework.worker.stages.analyse import analyse_audit
from samework.worker.stages.check import check_drift
from samework.worker.stages.generate import generate
from samework.worker.stages.histories import write_histories
from samework.worker.stages.measure import measure
from samework.worker.stages.plan import plan_trials
from samework.worker.work import Commit, Work


async def _generate(work: Work) -> Commit | None:
    if work.plan.batched:
        from samework.worker.batches import generate_in_batches, is_for_batches

        if is_for_batches(work):
            return await generate_in_batches(work)
    await generate(work)
    return None


STAGES: dict[Stage, Callable[[Work], Awaitable[Commit | None]]] = {
    Stage.PLAN: plan_trials,
    Stage.HISTORIES: write_histories,
    Stage.CHECK: check_drift,
    Stage.GENERATE: _generate,
    Stage.MEASURE: measure,
    Stage.ANALYSE: analyse_audit,
}
