"""Launch-time checks: from models to routes, by identifying every model and then negotiating its settings."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from filelock import AsyncFileLock

from samework.audits.installation.keys import key_for
from samework.audits.launching.models import Model
from samework.audits.launching.sources import Draft
from samework.design.judging import judge_sampling, judge_trial_prompt
from samework.domain.calls import EndpointError, Message, Reply, Request, Sampling
from samework.domain.errors import InputError, in_field
from samework.domain.money import UnbookedCost
from samework.domain.plan import Route
from samework.domain.slot_values import Subject, Subjects
from samework.providers import provider_of
from samework.providers.base import Provider
from samework.store import drift, endpoints, responses
from samework.store.database import Database
from samework.store.endpoints import Accepted

T = TypeVar("T")


@dataclass(frozen=True)
class Routes:
    """`untried` has the prompt for each trial call that is left to a worker."""

    by_model: dict[str, dict[str, Route]]
    writer: Route | None
    trial_calls: UnbookedCost
    replies: Sequence[tuple[Request, Reply]] = ()
    judges: dict[str, Route] = field(default_factory=dict)
    untried: dict[Route, tuple[Message, ...]] = field(default_factory=dict)


def check_routes(db: Database, draft: Draft, *, draw: int) -> Routes:
    async def check() -> Routes:
        async with aclosing(RouteChecker(db, draft, draw)) as checker:
            return await checker.routes()

    return run_in_thread(check())


def check_judges(db: Database, judges: Mapping[str, Model], unbooked: UnbookedCost, *, draw: int) -> dict[str, Route]:
    async def check() -> dict[str, Route]:
        async with aclosing(ModelChecker(db, unbooked, draw)) as checker:
            return {name: await checker.judge(model) for name, model in judges.items()}

    return run_in_thread(check())


def run_in_thread(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on a thread of its own, because a notebook's thread already runs an event loop.

    An interrupt cancels it. Otherwise the process could not end until the server had answered.
    """
    runner, pool = asyncio.Runner(loop_factory=asyncio.new_event_loop), ThreadPoolExecutor(1)
    task = runner.get_loop().create_task(work)

    def run() -> T:
        with runner:
            return runner.get_loop().run_until_complete(task)

    try:
        return pool.submit(run).result()
    finally:
        with suppress(RuntimeError):  # The loop is closed if the work has ended.
            task.get_loop().call_soon_threadsafe(task.cancel)
        pool.shutdown(wait=False)


class ModelChecker:
    """`providers` has each model's open client, by its name. With `fresh`, no earlier check is relied on."""

    def __init__(self, db: Database, unbooked: UnbookedCost, draw: int, *, fresh: bool = False) -> None:
        self._db, self._unbooked, self._draw, self._fresh = db, unbooked, draw, fresh
        self.providers: dict[str, Provider] = {}
        self._sources: dict[str, str] = {}
        self._replies: list[tuple[Request, Reply]] = []
        self._untried: dict[Route, tuple[Message, ...]] = {}

    async def judge(self, model: Model) -> Route:
        if model.name not in self.providers:
            with in_field(model.field):
                await self._identify(model)
        wanted = model.wanted(judge_sampling(on_cpu=provider_of(model).runs_in_process), None)
        return await self._route(model, wanted, judge_trial_prompt())

    async def aclose(self) -> None:
        for provider in self.providers.values():
            await provider.close()

    async def _identify(self, model: Model) -> None:
        try:
            key = key_for(self._db, model)
        except EndpointError as error:
            raise InputError(str(error)) from None
        info = provider_of(model)
        provider = self.providers[model.name] = info.open(key=key, interactive=True)
        # With a broker the calls are made elsewhere, by workers that may have what this machine lacks.
        if not self._db.settings.broker_url and (missing := provider.missing_extra()):
            raise InputError(missing)
        self._sources[model.name] = await provider.identify(model.id)
        if model.batch and info.open_batches:
            service = info.open_batches(key)
            try:
                await service.check()
            finally:
                await service.close()

    async def _route(
        self, model: Model, wanted: Sampling, prompt: tuple[Message, ...], subject: Subject | None = None
    ) -> Route:
        """Only a task's call has a `subject`.

        Launches on one machine that need the same trial call take turns, so that only the first makes it.
        """
        source, key = self._sources[model.name], model.settings_key(wanted)
        with self._db.read() as tx:
            namespace = drift.current_namespace(tx, source, model.id, first_draw=self._draw if subject else None)
        async with AsyncFileLock(self._db.settings.home / "locks" / key, run_in_executor=False):
            route = replace(model.route(source, wanted), namespace=namespace)
            return await self._negotiated(model, route, route.request(prompt, draw=self._draw, subject=subject))

    async def _negotiated(self, model: Model, wanted: Route, trial: Request) -> Route:
        """The trial call is one of the audit's own, and its last reply is kept."""
        source, key = wanted.source, model.settings_key(wanted.sampling)
        with self._db.read() as tx:
            known = None if self._fresh else endpoints.get_accepted(tx, key)
        pin = wanted.sampling.upstream, wanted.sampling.upstream_tag
        fits = known and (not any(pin) or pin == (known.sampling.upstream, known.sampling.upstream_tag))
        in_a_worker = provider_of(model).starts_server
        # Releases up to 0.3.0 stored such a model's settings without a call, and so without its size.
        guessed = in_a_worker and known and not known.sampling.trial_size
        if known and fits and known.source == source and not (known.doubted or guessed):
            return replace(wanted, sampling=known.sampling)
        if in_a_worker:
            self._untried.setdefault(untried := replace(wanted, untried=True), trial.prompt)
            return untried

        self._unbooked.price = model.price
        with in_field(model.field):
            sampling, reply = await self.providers[model.name].negotiate(trial, self._unbooked)
        answered = [(replace(trial, sampling=sampling), reply)] if reply else []
        self._replies += answered
        with self._db.write() as tx:
            endpoints.save_accepted(tx, key, Accepted(source, sampling))
            responses.save(tx, answered)
        return replace(wanted, sampling=sampling)


class RouteChecker(ModelChecker):
    """Of every model that a draft calls."""

    def __init__(self, db: Database, draft: Draft, draw: int) -> None:
        draft.require_rewrites()
        self._design, self._models, spec = draft.design, draft.models, draft.design.spec
        budget = spec.budget.usd if spec.budget else None
        super().__init__(db, draft.unbooked or UnbookedCost(budget), draw, fresh=spec.fresh)

    async def routes(self) -> Routes:
        design = self._design
        for name in dict.fromkeys([*design.spec.models, *filter(None, [design.writer]), *design.judges]):
            with in_field(self._models[name].field):
                await self._identify(self._models[name])
        by_model = {name: await self._task_routes(name) for name in design.spec.models}
        by_model = {label: by_model[name] for label, name in design.models.items()}
        judges = {name: await self.judge(self._models[name]) for name in design.judges}
        return Routes(by_model, await self._writer(), self._unbooked, self._replies, judges, self._untried)

    async def _task_routes(self, name: str) -> dict[str, Route]:
        """The first task's call settles which of a router's providers answers them all."""
        routes: dict[str, Route] = {}
        for task in self._design.tasks:
            first = next((route.sampling for route in routes.values()), task.sampling)
            wanted = self._models[name].wanted(task.sampling, task.plan)
            wanted = replace(wanted, upstream=first.upstream, upstream_tag=first.upstream_tag)
            key, shortest = min(task.messages.items(), key=lambda each: len(each[1].content))
            prompt = (*self._design.contexts[0].opening(self._design.system_prompt), shortest)
            route = await self._route(
                self._models[name], wanted, prompt, Subjects(task.items, self._design.panel).of(*key)
            )
            routes[task.plan.name] = replace(route, batch=self._models[name].batch)
        return routes

    async def _writer(self) -> Route | None:
        design = self._design
        if design.writer is None:
            return None
        openings = [context.opening(design.writer_prompt) for context in design.stimuli if context.unwritten]
        shortest = min(openings, key=lambda opening: sum(len(message.content) for message in opening))
        writer = self._models[design.writer]
        return await self._route(writer, writer.wanted(design.writer_sampling, None), shortest)
