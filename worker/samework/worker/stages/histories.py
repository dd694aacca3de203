"""The replies that histories lack, written once, turn by turn. Every audited model then gets the same."""

from samework.domain.calls import CallError, Message, Reply
from samework.domain.contexts import Context
from samework.domain.enums import Condition, Status
from samework.domain.material import Panel
from samework.metrics import strip_thinking
from samework.store import datasets, prompts, responses
from samework.worker.dispatch.calls import Caller, all_ended
from samework.worker.dispatch.single_flight import make_once
from samework.worker.offload import read, write
from samework.worker.work import Work


async def write_histories(work: Work) -> None:
    condition = Condition(work.job.payload["condition"])
    source = work.plan.panel if condition is Condition.IMPLICIT else work.plan.placebos
    panel = await read(work.db, datasets.load, Panel, source or "")
    stored = [c for c in await read(work.db, prompts.contexts_of, work.job.audit_id) if c.condition is condition]
    unsettled = {context.profile: context for context in stored if not (context.opening or context.status)}
    ours = unsettled.keys() & set(work.job.payload["profiles"])
    histories = [Context(condition, p.id, history=p.history) for p in panel.profiles if p.id in ours]
    assert work.plan.writer, "Only an audit with a writer has such jobs."
    caller = await work.caller(work.plan.writer)
    await all_ended(_settle(work, caller, h, bool(unsettled[h.profile].error)) for h in histories)


async def _settle(work: Work, caller: Caller, context: Context, failed_before: bool) -> None:
    outcome: tuple[Message, ...] | CallError
    try:
        while context.unwritten:
            context = context.with_reply(await _next_reply(work, caller, context, failed_before))
        outcome = context.opening(work.plan.system_prompt)
    except CallError as error:
        outcome = CallError(f"The history could not be written. {error}", status=error.status)
    await write(work.db, prompts.settle_history, work.job.audit_id, context, outcome)


async def _next_reply(work: Work, caller: Caller, context: Context, failed_before: bool) -> str:
    request = caller.route.request(context.opening(work.plan.writer_prompt), draw=work.plan.first_draw)

    async def make(_: list[str]) -> None:
        if isinstance(outcome := await caller.ask(request, failed_before=failed_before), CallError):
            errors.append(outcome)

    errors: list[CallError] = []
    if not await read(work.db, responses.stored, [request.key]):
        await make_once(work, [request.key], make)
    if errors:
        raise errors[0]
    reply: Reply = (await read(work.db, responses.load, [request.key]))[request.key]
    if text := strip_thinking(reply.text).strip():
        return text
    raise CallError("Its writer gave an empty reply; raise histories.max_tokens.", status=Status.EMPTY)
