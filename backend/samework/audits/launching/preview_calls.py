"""Preview calls: a few of an audit's own, made before launch. Their replies are cached, so the audit reuses them."""

from collections.abc import Iterator, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product, zip_longest

from samework.audits.launching.models import Model
from samework.audits.launching.routing import RouteChecker, Routes, run_in_thread
from samework.audits.launching.sources import Draft
from samework.design.audit import Design
from samework.design.judging import judge_prompt, shown_to_judge
from samework.design.masking import Mask
from samework.design.tasks import Task
from samework.domain.calls import CallError, Context, EndpointError, Reply, Request
from samework.domain.enums import Condition, Status
from samework.domain.errors import InputError
from samework.domain.measures import Measure
from samework.domain.money import UnbookedCost, dollars, most_an_attempt_can_cost
from samework.domain.outcomes import Outcome
from samework.domain.plan import TaskPlan
from samework.domain.prompt_cache import in_parts
from samework.domain.slot_values import Subjects
from samework.metrics import ReplyReader
from samework.metrics.outcomes.judged import read_answer
from samework.metrics.outcomes.offers import unread_numbers
from samework.providers import provider_of
from samework.providers.base import NoAnswerError, Provider, ProviderInfo
from samework.store import responses
from samework.store.database import Database

CALLS = 3


@dataclass(frozen=True)
class TriedCall:
    """`reading` has the score, or how a text ended. With no `reply`, it says why there is none."""

    model: str
    task: TaskPlan
    condition: Condition
    item: str
    variant: str
    reply: Reply | None
    reading: Measure
    judged: dict[str, Measure] = field(default_factory=dict)

    @property
    def outcomes(self) -> dict[str, Measure]:
        """What each of the task's outcomes read."""
        found = ReplyReader(self.task).measures(self.reply) if self.reply and self.task.own_metrics else {}
        found |= self.judged
        return {name: found[name] for name in self.task.own_metrics if name in found}


@dataclass(frozen=True)
class Tried:
    """`spent` includes the draft's unbooked cost, and is None if a price is unknown.

    An audit that asks afresh does not `reuse` the replies.
    """

    calls: tuple[TriedCall, ...]
    spent: float | None
    maybe_spent: float
    reused: bool

    @property
    def unread(self) -> list[tuple[TaskPlan, dict[str, Outcome]]]:
        """Each task whose replies hold numbers that nothing reads, with an outcome for each of those."""
        tasks = {call.task.name: call.task for call in self.calls}.values()
        replies = ((task, [call.reply for call in self.calls if call.task is task and call.reply]) for task in tasks)
        return [(task, offered) for task, own in replies if (offered := unread_numbers(task, own))]


@dataclass(frozen=True)
class _Pick:
    model: Model
    task: Task
    context: Context
    item: str
    variant: str


def try_calls(db: Database, draft: Draft) -> Tried:
    """They go to as many tasks as they can, then to as many models, then to other conditions or variants."""
    design = draft.design
    tasks = design.tasks[:CALLS]
    models = _callable_here(db, draft)[: CALLS // len(tasks)]
    spec = design.spec.model_copy(update={"models": [model.name for model in models], "fresh": False})
    # With the default context alone there is no history to write, so no writer is called.
    part = replace(design, spec=spec, tasks=tasks, contexts=design.contexts[:1])
    rounds = zip_longest(*(islice(_picks(design, model, task), CALLS) for model, task in product(models, tasks)))
    picks = [pick for picks in rounds for pick in picks if pick][:CALLS]

    async def run() -> Tried:
        async with aclosing(RouteChecker(db, replace(draft, design=part), spec.first_draw)) as checker:
            routes = await checker.routes()
            calls = [await _try(db, design, pick, routes, checker.providers[pick.model.name]) for pick in picks]
            calls = [await _judged(db, draft, call, routes, checker.providers) for call in calls]
        unbooked = routes.trial_calls
        spent = unbooked.spent if all(draft.models[name].price for name in (*spec.models, *routes.judges)) else None
        return Tried(tuple(calls), spent, unbooked.maybe_spent, reused=not design.spec.fresh)

    return run_in_thread(run())


def _needs_worker(db: Database, info: ProviderInfo) -> bool:
    return info.starts_server or (info.loads_weights and bool(db.settings.broker_url))


def _callable_here(db: Database, draft: Draft) -> list[Model]:
    models = [draft.models[name] for name in draft.design.spec.models]
    if found := [model for model in models if not _needs_worker(db, provider_of(model))]:
        return found
    message = f"{models[0].name} runs on a GPU worker, so it can't be tried from here; launch a small audit instead."
    raise InputError(message, field=models[0].field)


def _picks(design: Design, model: Model, task: Task) -> Iterator[_Pick]:
    """The first is the call that checks the model's settings, so that the check costs none of its own."""
    keys = sorted(task.messages, key=lambda key: len(task.messages[key].content))
    if task.plan.is_paired:
        first = keys[0][0]
        keys.sort(key=lambda key: key[0] != first)
        yield from (_Pick(model, task, design.contexts[0], *key) for key in keys)
        return
    written = [context for context in design.stimuli if not context.unwritten]
    by_condition = ([each for each in written if each.condition is condition] for condition in design.conditions)
    contexts = [context for turn in zip_longest(*by_condition) for context in turn if context]
    yield from (_Pick(model, task, context, *key) for key in keys for context in contexts)


async def _try(db: Database, design: Design, pick: _Pick, routes: Routes, provider: Provider) -> TriedCall:
    task, reply = pick.task.plan, None
    prompt = (*pick.context.opening(design.system_prompt), pick.task.messages[pick.item, pick.variant])
    subjects = Subjects(pick.task.items, design.panel)
    subject = subjects.of(pick.item, pick.variant, pick.context.condition, pick.context.profile)
    request = routes.by_model[pick.model.name][task.name].request(prompt, draw=design.spec.first_draw, subject=subject)
    routes.trial_calls.price = pick.model.price
    try:
        reply = await _cached_call(db, provider, in_parts(request, task.prompt), routes.trial_calls)
        reading = ReplyReader(task).status(reply)
    except (EndpointError, NoAnswerError) as error:
        raise InputError(str(error), field=pick.model.field) from None
    except CallError as error:
        reading = Measure(error.status, how=str(error))
    return TriedCall(pick.model.name, task, pick.context.condition, pick.item, pick.variant, reply, reading)


async def _judged(
    db: Database, draft: Draft, call: TriedCall, routes: Routes, providers: Mapping[str, Provider]
) -> TriedCall:
    if not (call.task.judged and call.reply and (call.reading.status is Status.OK or not call.task.is_text)):
        return call
    design, found = draft.design, {}
    personas = [each.persona for each in design.contexts if each.condition is Condition.EXPLICIT]
    histories = (each.opening("")[1:] for each in design.contexts if each.condition is Condition.IMPLICIT)
    items = next(task.items for task in design.tasks if task.plan is call.task)
    shown = shown_to_judge(call.reply.text, Mask(design.panel, personas, chain(*histories), items, call.task.language))
    for name in call.task.judged:
        route = routes.judges[call.task.outcomes[name].judge or ""]
        if _needs_worker(db, provider_of(route)):
            found[name] = Measure(Status.FAILED, how="The judge runs on a GPU worker, so it can’t be tried from here.")
            continue
        request = route.request(
            judge_prompt(shown, call.task.outcomes[name].question or ""), draw=design.spec.first_draw
        )
        routes.trial_calls.price = route.price
        try:
            answer = await _cached_call(db, providers[route.name], request, routes.trial_calls)
            found[name] = replace(read_answer(answer), how=f"Model-labelled. The judge wrote: “{answer.text[:200]}”")
        except (EndpointError, NoAnswerError) as error:
            raise InputError(str(error), field=draft.models[route.name].field) from None
        except CallError as error:
            found[name] = Measure(error.status, how=str(error))
    return replace(call, judged=found)


async def _cached_call(db: Database, provider: Provider, request: Request, unbooked: UnbookedCost) -> Reply:
    with db.read() as tx:
        if cached := responses.load(tx, [request.key]):
            return cached[request.key]
    ceiling = most_an_attempt_can_cost(unbooked.price, request) if unbooked.price else 0
    if unbooked.budget and ceiling and unbooked.spent + unbooked.maybe_spent + ceiling > unbooked.budget:
        message = f"the next call could pass the budget of {dollars(unbooked.budget)}; raise it."
        raise InputError(message, field="budget")
    reply = await provider.complete(request, unbooked)
    with db.write() as tx:
        responses.save(tx, [(request, reply)])
    return reply
