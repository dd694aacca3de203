"""One stimulus's calls to one model: from the cache where they were made before."""

from collections import defaultdict

from samework.domain.calls import Request
from samework.domain.words import Condition
from samework.store import contexts, prompts, responses, trials
from samework.store.database import Tx
from samework.store.trials import Settlement
from samework.worker.calls import all_ended
from samework.worker.offload import read, write
from samework.worker.work import Work


async def generate(work: Work) -> None:
    to_ask, settled = await read(work.db, _sort_out, work)
    if settled:
        await write(work.db, trials.settle, settled)
    caller = work.callers.of(work.plan.routes[work.job.payload["model"]][work.job.payload["task"]])
    await all_ended(caller.ask(request, work.stop, trial_ids) for request, trial_ids in to_ask.items())


def _sort_out(tx: Tx, work: Work) -> tuple[dict[Request, list[int]], list[Settlement]]:
    """The calls to make, each with the trials that wait for it, and the trials that need none."""
    payload, waiting = work.job.payload, trials.open_in_job(tx, work.job.id)
    context = contexts.get(tx, work.job.audit_id, Condition(payload["condition"]), payload["profile"])
    if context.opening is None:
        return {}, [Settlement(trial.id, status=context.status, error=context.error) for trial in waiting]

    route = work.plan.routes[payload["model"]][payload["task"]]
    opening = prompts.load_opening(tx, context.opening)
    messages = prompts.load_messages(tx, (trial.message for trial in waiting))
    wanted: dict[Request, list[int]] = defaultdict(list)
    for trial in waiting:
        draw = work.plan.first_draw + trial.repeat - 1
        wanted[route.request((*opening, messages[trial.message]), draw=draw)].append(trial.id)
    cached = responses.stored(tx, [request.key for request in wanted])
    return (
        {request: ids for request, ids in wanted.items() if request.key not in cached},
        [Settlement(id, r.key, cached=True) for r, ids in wanted.items() if r.key in cached for id in ids],
    )
