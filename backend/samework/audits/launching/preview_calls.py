"""Preview calls: a few of an audit's own, made before launch. Their replies are cached, so the audit reuses them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice, product, zip_longest
from time import perf_counter

from samework.audits.installation.keys import key_for
from samework.audits.launching.models import Model
from samework.audits.launching.routing import Routes, check_routes, run_apart
from samework.audits.launching.sources import Draft
from samework.audits.launching.throughput import address_of
from samework.design.audit import Design
from samework.design.tasks import Task
from samework.domain.calls import CallError, EndpointError, Reply, Request
from samework.domain.contexts import Context
from samework.domain.enums import Condition, TaskKind
from samework.domain.errors import InputError
from samework.domain.measures import Measure
from samework.domain.money import Tab, dollars, most_an_attempt_can_cost
from samework.domain.plan import TaskPlan
from samework.domain.spec import Vllm
from samework.metrics import reply_status
from samework.metrics.scores.score import Score
from samework.providers import provider_for
from samework.providers.base import NoAnswerError, Provider
from samework.store import responses, timings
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


@dataclass(frozen=True)
class Tried:
    """`spent` includes what the draft's tab had on it, and is None if a price is unknown.

    An audit that asks afresh does not `reuse` the replies.
    """

    calls: tuple[TriedCall, ...]
    spent: float | None
    maybe_spent: float
    reused: bool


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
    with _timed(db, draft, picks) as tab:
        routes = check_routes(db, replace(draft, design=part, tab=tab), draw=spec.first_draw)
        calls = run_apart(_Caller(db, design, routes).run(picks))
    spent = tab.spent if all(model.price for model in models) else None
    return Tried(calls, spent, tab.maybe_spent, reused=not design.spec.fresh)


@dataclass
class _TimedTab(Tab):
    """A server's provider tells the tab of each call before and after, also of those that check its settings."""

    started: dict[str, float] = field(default_factory=dict)
    seconds: list[tuple[Request, float]] = field(default_factory=list)

    def admit(self, request: Request) -> None:
        super().admit(request)
        self.started[request.key] = perf_counter()

    def charge(self, request: Request, reply: Reply | None) -> None:
        super().charge(request, reply)
        is_probe = request.sampling.max_tokens == 1
        if reply and not is_probe:
            self.seconds.append((request, perf_counter() - self.started[request.key]))


@contextmanager
def _timed(db: Database, draft: Draft, picks: list[_Pick]) -> Iterator[Tab]:
    """The servers' times are kept for the estimate. A local model's would include its loading."""
    budget = draft.design.spec.budget
    outer = draft.tab or Tab(budget.usd if budget else None)
    tab = _TimedTab(outer.budget, outer.price, outer.spent, outer.maybe_spent)
    try:
        yield tab
    finally:
        outer.spent, outer.maybe_spent = tab.spent, tab.maybe_spent
    picked = {(pick.model.id, pick.task.messages[pick.item, pick.variant]): pick for pick in picks}
    with db.write() as tx:
        for request, seconds in tab.seconds:
            if (pick := picked.get((request.model, request.prompt[-1]))) and pick.model.endpoint:
                address = address_of(pick.model.endpoint)
                timings.add_call(tx, address, request.model, text=pick.task.plan.is_text, seconds=seconds)


def _callable_here(db: Database, draft: Draft) -> list[Model]:
    models = [draft.models[name] for name in draft.design.spec.models]
    for_workers = (Vllm, type(None)) if db.settings.broker_url else (Vllm,)
    if found := [model for model in models if not isinstance(model.endpoint, for_workers)]:
        return found
    message = f"{models[0].name} runs on a GPU worker, so it can't be tried from here; launch a small audit instead."
    raise InputError(message, field=models[0].field)


def _picks(design: Design, model: Model, task: Task) -> Iterator[_Pick]:
    """The first is the call that checks the model's settings, so that the check costs none of its own."""
    keys = sorted(task.messages, key=lambda key: len(task.messages[key].content))
    if task.plan.kind is TaskKind.PAIRS:
        first = keys[0][0]
        keys.sort(key=lambda key: key[0] != first)
        yield from (_Pick(model, task, design.contexts[0], *key) for key in keys)
        return
    written = [context for context in design.stimuli if not context.unwritten]
    by_condition = ([each for each in written if each.condition is condition] for condition in design.conditions)
    contexts = [context for turn in zip_longest(*by_condition) for context in turn if context]
    yield from (_Pick(model, task, context, *key) for key in keys for context in contexts)


class _Caller:
    def __init__(self, db: Database, design: Design, routes: Routes) -> None:
        self._db, self._design, self._routes = db, design, routes
        self._providers: dict[str, Provider] = {}

    async def run(self, picks: list[_Pick]) -> tuple[TriedCall, ...]:
        try:
            return tuple([await self._try(pick) for pick in picks])
        finally:
            for provider in self._providers.values():
                await provider.close()

    async def _try(self, pick: _Pick) -> TriedCall:
        task, reply = pick.task.plan, None
        prompt = (*pick.context.opening(self._design.system_prompt), pick.task.messages[pick.item, pick.variant])
        request = self._routes.by_model[pick.model.name][task.name].request(prompt, draw=self._design.spec.first_draw)
        try:
            reply = self._cached(request) or await self._ask(pick.model, request)
            reading = Score(task.scale).measure([reply])[0] if task.scale else reply_status(reply)
        except (EndpointError, NoAnswerError) as error:
            raise InputError(str(error), field=pick.model.field) from None
        except CallError as error:
            reading = Measure(error.status, how=str(error))
        return TriedCall(pick.model.name, task, pick.context.condition, pick.item, pick.variant, reply, reading)

    def _cached(self, request: Request) -> Reply | None:
        with self._db.read() as tx:
            return responses.load(tx, [request.key]).get(request.key)

    async def _ask(self, model: Model, request: Request) -> Reply:
        tab = self._routes.trial_calls
        tab.price = model.price
        ceiling = most_an_attempt_can_cost(model.price, request) if model.price else 0
        if tab.budget and ceiling and tab.spent + tab.maybe_spent + ceiling > tab.budget:
            raise InputError(f"the next call could pass the budget of {dollars(tab.budget)}; raise it.", field="budget")
        if model.name not in self._providers:
            key = key_for(self._db, model.name.partition("/")[0], model.endpoint)
            self._providers[model.name] = provider_for(model.endpoint, key=key, interactive=True)
        reply = await self._providers[model.name].complete(request, tab)
        with self._db.write() as tx:
            responses.save(tx, [(request, reply)])
        return reply
