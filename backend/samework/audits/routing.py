"""From the names of models to checked routes. Every name is checked before the first trial call is made."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from samework.design.audit import Design
from samework.design.prompts import default_wording
from samework.domain.calls import Message, Sampling
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.plan import Route
from samework.domain.spec import Endpoint, Spec
from samework.domain.spec_io import parse
from samework.providers import provider_for
from samework.providers.base import Provider
from samework.store import endpoints, responses
from samework.store.database import Database

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Routes:
    by_model: dict[str, dict[str, Route]]
    writer: Route | None


def find_endpoints(db: Database, spec: Spec) -> dict[str, Endpoint | None]:
    """The endpoint of each model that the spec names, without contacting any. None stands for `local`."""
    with db.read() as tx:
        known = endpoints.saved(tx) | spec.endpoints
    found: dict[str, Endpoint | None] = {}
    for field, name in spec.named_models.items():
        with in_field(field):
            found[name] = _endpoint(name.partition("/")[0], known)
    return found


def check_routes(db: Database, design: Design, *, draw: int, folder: Path | None) -> Routes:
    # On a thread of its own, because a notebook's thread already runs an event loop.
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(asyncio.run, _Checker(db, design, draw, folder).run()).result()
    finally:
        pool.shutdown(wait=False)


def model_folder(name: str, relative_to: Path) -> str | None:
    """Where a local model lies, if its name is a path. It is absolute, as an audit can be resumed from anywhere."""
    endpoint, _, model = name.partition("/")
    path = os.path.abspath(os.path.join(relative_to, os.path.expanduser(model)))
    return path if endpoint == "local" and os.path.isdir(path) else None


def _endpoint(name: str, known: dict[str, Endpoint]) -> Endpoint | None:
    if name == "local":
        return None
    if name == "openai":
        try:
            url = os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
            return parse(Endpoint, {"base_url": url, "api_key_env": "OPENAI_API_KEY"})
        except InputError as error:
            raise InputError(f"OPENAI_BASE_URL is wrong: {error.message}") from None
    if name == "vllm":
        raise InputError("this version does not start vLLM itself; run `vllm serve` and add it as an endpoint.")
    if name not in known:
        mend = suggest(name, ["local", "openai", *known])
        raise InputError(f"a model is written endpoint/model, and there is no endpoint “{name}”; {mend}")
    return known[name]


class _Checker:
    def __init__(self, db: Database, design: Design, draw: int, folder: Path | None) -> None:
        self._db, self._design, self._draw = db, design, draw
        self._endpoints = find_endpoints(db, design.spec)
        self._fields = {name: field for field, name in reversed(design.spec.named_models.items())}
        self._folders = {name: model_folder(name, folder) for name in self._endpoints if folder}
        self._providers: dict[str, Provider] = {}
        self._sources: dict[str, str] = {}

    async def run(self) -> Routes:
        design = self._design
        try:
            for name in dict.fromkeys([*design.spec.models, *filter(None, [design.writer])]):
                self._providers[name] = provider_for(self._endpoints[name])
                with in_field(self._fields[name]):
                    model = self._folders.get(name) or name.partition("/")[2]
                    self._sources[name] = await self._providers[name].identify(model)
            return Routes({name: await self._task_routes(name) for name in design.spec.models}, await self._writer())
        finally:
            for provider in self._providers.values():
                await provider.close()

    async def _task_routes(self, name: str) -> dict[str, Route]:
        routes = {}
        for task in self._design.tasks:
            shortest = min(task.messages.values(), key=lambda message: len(message.content))
            prompt = (*self._design.contexts[0].opening(self._design.system_prompt), shortest)
            routes[task.plan.name] = await self._route(name, task.sampling, prompt)
        return routes

    async def _writer(self) -> Route | None:
        if self._design.writer is None:
            return None
        openings = [c.opening(default_wording()["system"]) for c in self._design.stimuli if c.unwritten]
        shortest = min(openings, key=lambda opening: sum(len(message.content) for message in opening))
        wanted = Sampling(self._design.spec.histories.max_tokens, temperature=0.0)
        return await self._route(self._design.writer, wanted, shortest)

    async def _route(self, name: str, wanted: Sampling, prompt: tuple[Message, ...]) -> Route:
        """The trial call is one of the audit's own, and its reply is kept, so it costs nothing extra."""
        route = Route(name, self._endpoints[name], self._sources[name], wanted, self._folders.get(name))
        trial = route.request(prompt, draw=self._draw)
        with self._db.read() as tx:
            known = None if self._design.spec.fresh else endpoints.accepted(tx, trial)
        if known:
            return replace(route, sampling=known)
        with in_field(self._fields[name]):
            sampling, reply = await self._providers[name].negotiate(trial)
        if reply:
            with self._db.write() as tx:
                endpoints.remember_accepted(tx, trial, sampling)
                responses.save(tx, [(replace(trial, sampling=sampling), reply)])
        return replace(route, sampling=sampling)
