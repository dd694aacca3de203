"""The judge stage: one judge is asked its questions about each reply, for the audit or for a follow-up of it."""

import asyncio
from collections.abc import Mapping, Sequence

from samework.audits.judging import added_judges, judge_job, mask_of
from samework.design.judging import judge_prompt, judge_trial_prompt, shown_to_judge
from samework.domain.calls import CallError, EndpointError, Reply, Request
from samework.domain.enums import Stage, Status
from samework.domain.plan import Plan, Route, TaskPlan
from samework.metrics import strip_thinking
from samework.metrics.outcomes.judged import read_answer
from samework.providers import provider_of
from samework.store import audits, follow_ups, judgements, responses
from samework.store.database import Tx
from samework.store.jobs import NewJob
from samework.store.judgements import Judgement, OpenJudgement
from samework.worker.async_db import read, write
from samework.worker.circuit_breakers import FIRST, unreadable_judge
from samework.worker.job_context import Commit, JobContext, auxiliary_calls
from samework.worker.stages.trial_calls import try_route

_ROUNDS = 8
"""Of the endpoint's concurrency, between two writes of the answers. A crash loses none, since they are cached."""
_Questions = Mapping[str, tuple[TaskPlan, str]]


async def judge(ctx: JobContext) -> Commit | None:
    name = ctx.job.payload["model"]
    if not ctx.job.any_time:
        await _ask_all(ctx, ctx.plan.judges[name], _questions(ctx.plan, name, but=None))
        return None
    asked = await read(ctx.db, follow_ups.of_job, ctx.job.id)
    if asked is None or asked.failure:
        return None
    plan, payload = asked.question.settings, {follow_ups.PAYLOAD: asked.id}
    assert isinstance(plan, Plan)
    if (route := plan.judges[name]).untried:
        plan = plan.tried(name, {route.sampling: await try_route(ctx, route, judge_trial_prompt())})
        await write(ctx.db, follow_ups.complete_plan, asked, plan)
    await _ask_all(ctx, plan.judges[name], _questions(plan, name, but=ctx.plan))
    routes = added_judges(plan, ctx.plan)
    later = routes[routes.index(plan.judges[name]) + 1 :]
    following = judge_job(later[0], payload) if later else NewJob(Stage.ANALYSE, payload, any_time=True)
    return lambda tx: follow_ups.hand_on(tx, asked, following)


def _questions(plan: Plan, judge: str, *, but: Plan | None) -> _Questions:
    """By their keys."""
    return {
        judgements.key_of(plan, task, name): (task, task.outcomes[name].question or "")
        for task, name, its in plan.judged(but=but)
        if its == judge
    }


async def _ask_all(ctx: JobContext, route: Route, questions: _Questions) -> None:
    audit_id, at_once = ctx.job.audit_id, max(FIRST, _ROUNDS * provider_of(route).concurrency)

    def begin(tx: Tx) -> bool:
        ctx.hold_lease(tx)
        for key, (task, _) in questions.items():
            judgements.add(tx, audit_id, task, key)
        return judgements.is_untried(tx, audit_id, questions)

    is_first, caller = await write(ctx.db, begin), await ctx.caller(route)
    while some := await read(ctx.db, judgements.still_open, audit_id, questions, FIRST if is_first else at_once):
        ctx.check_stop()
        requests = await read(ctx.db, _requests, ctx, route, questions, some)
        retried = all(each.tries for each in some)
        answers = await auxiliary_calls(ctx, caller, list(requests.values()), failed_before=retried)
        ended = await asyncio.to_thread(_ended, some, requests, answers)
        await write(ctx.db, judgements.settle, audit_id, ended)
        replies = [answer for answer in answers.values() if isinstance(answer, Reply)]
        if is_first and (reason := unreadable_judge(route.name, [each.status for each in ended], replies)):
            raise EndpointError(reason)
        is_first = False


def _requests(
    tx: Tx, ctx: JobContext, route: Route, questions: _Questions, some: Sequence[OpenJudgement]
) -> dict[OpenJudgement, Request]:
    audit, replies = audits.get(tx, ctx.job.audit_id), responses.load(tx, list({each.response for each in some}))
    masks = {name: mask_of(tx, audit, name) for name in {task.name for task, _ in questions.values()}}
    found = {}
    for each in (each for each in some if strip_thinking(replies[each.response].text)):
        task, question = questions[each.key]
        prompt = judge_prompt(shown_to_judge(replies[each.response].text, masks[task.name]), question)
        found[each] = route.request(prompt, draw=ctx.plan.first_draw + each.tries)
    return found


def _ended(
    some: Sequence[OpenJudgement], requests: Mapping[OpenJudgement, Request], answers: Mapping[str, Reply | CallError]
) -> list[Judgement]:
    """One whose answer was erased meanwhile stays open."""
    ended = [Judgement(each.key, each.response, Status.EMPTY) for each in some if each not in requests]
    for each, request in requests.items():
        if isinstance(answer := answers.get(request.key), CallError):
            ended.append(Judgement(each.key, each.response, answer.status, error=str(answer)))
        elif answer:
            measure = read_answer(answer)
            ended.append(Judgement(each.key, each.response, measure.status, measure.value, request.key))
    return ended
