"""Resolving a spec's model names to providers and prices, without contacting any."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from samework.domain.calls import Sampling
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.formats.hashes import digest
from samework.domain.money import FREE
from samework.domain.parameters import Parameters, with_parameters
from samework.domain.plan import Host, Route, TaskPlan
from samework.domain.services import Service
from samework.domain.spec import Endpoint, Price, Spec
from samework.domain.spec_io import parse
from samework.domain.text import listed
from samework.providers import BUILT_IN_ENDPOINTS, PROVIDERS, check_endpoint_name, describe, provider_of
from samework.store import endpoints
from samework.store.database import Database


@dataclass(frozen=True)
class Model:
    """`field` is where the spec names it. `folder` is where it lies, if its name is a path.

    `batch` says that its trials go in batches. Its trial calls, and the histories that it writes, never do.
    """

    name: str
    field: str
    endpoint: Host
    folder: str | None
    price: Price | None
    saved: bool
    batch: bool = False
    parameters: Parameters | None = None

    @property
    def id(self) -> str:
        """What its provider calls it."""
        return self.folder or self.name.partition("/")[2]

    @property
    def slots(self) -> tuple[str, ...]:
        """What it takes in place of a chat, if it is a service or a function."""
        own = provider_of(self).own_sampling
        return own.slots if own else ()

    def require_chat(self, job: str, *, field: str) -> None:
        if self.slots:
            raise InputError(f"{self.name} only grades, so it can't {job}; name a chat model for that.", field=field)

    def wanted(self, sampling: Sampling, task: TaskPlan | None) -> Sampling:
        """What to ask of it for a task's trials or, with no task, for histories and judging."""
        sampling = provider_of(self).own_sampling or sampling
        return with_parameters(sampling, self.parameters or {}, is_graded=bool(task and not task.type.prepares))

    def settings_key(self, wanted: Sampling) -> str:
        """Under which to remember what it takes. Timeouts and limits change no reply, so they are left out."""
        return digest([provider_of(self).identity, self.id, replace(wanted, upstream=None, upstream_tag=None).chosen()])

    def route(self, source: str, sampling: Sampling) -> Route:
        return Route(self.name, self.endpoint, source, sampling, self.folder, self.price, self.saved)


def find_models(db: Database, spec: Spec, *, folder: Path | None) -> dict[str, Model]:
    """By name. `folder` is what a model's path is relative to; None allows no path."""
    with db.read() as tx:
        known, known_prices = endpoints.saved(tx) | spec.endpoints, endpoints.saved_prices(tx) | spec.prices
    for prefix in spec.endpoints:
        check_endpoint_name(prefix, field=f"endpoints.{prefix}")
    found: dict[str, Model] = {}
    for field, name in spec.named_models.items():
        prefix, _, model = name.partition("/")
        with in_field(field):
            provider = describe(prefix, _settings(name, spec, known))
            path = _folder(model, folder) if provider.loads_weights else None
            path = _function(db, model, folder) if provider.runs_code else path
        price, saved = known_prices.get(name, provider.price), prefix in known and prefix not in spec.endpoints
        batch = spec.batch and name in spec.models and provider.open_batches is not None
        if (parameters := spec.parameters.get(name)) and (provider.runs_in_process or provider.runs_code):
            raise InputError(f"{name} is sent no request that could hold them; remove them.", field="parameters")
        if price not in (None, FREE) and bool(price and price.per_call) != bool(provider.own_sampling):
            fix = "counts no tokens; give its price for a call, as `per_call`"
            fix = fix if provider.own_sampling else "is billed by the token; give its `input` and `output` prices"
            raise InputError(f"{name} {fix}.", field="prices" if name in spec.prices else field)
        found.setdefault(name, Model(name, field, provider.settings, path, price, saved, batch, parameters))
    _check_settings(spec, found)
    return found


def as_saved_now(db: Database, route: Route) -> Route:
    """The route with its saved endpoint's present limits and key variable. The address stays as it was at launch."""
    if not (route.saved and isinstance(then := route.endpoint, Endpoint | Service)):
        return route
    with db.read() as tx:
        now = endpoints.saved(tx).get(route.name.partition("/")[0])
    same = now and (now.address, now.preset) == (then.address, then.preset)
    return replace(route, endpoint=successor(then, now)) if now and same else route


def successor(then: Endpoint | Service, now: Endpoint | Service) -> Endpoint | Service:
    """What an audit takes up of an endpoint that was saved anew. A service's request and reply stay as locked."""
    if isinstance(then, Service) and isinstance(now, Service):
        return now.model_copy(update={"headers": then.headers, "body": then.body, "reply": then.reply})
    return now if isinstance(then, Endpoint) and isinstance(now, Endpoint) else then


def openai_endpoint() -> Endpoint:
    url = os.getenv("OPENAI_BASE_URL")
    try:
        return parse(Endpoint, {"preset": "openai"} | ({"base_url": url} if url else {}))
    except InputError as error:
        raise InputError(f"OPENAI_BASE_URL is wrong: {error.message}") from None


def require_prices(unpriced: list[str]) -> None:
    if unpriced:
        fix = "give it under `prices` or on the Models page, as 0 if it is free"
        raise InputError(f"a budget can't be kept without the price of {listed(unpriced)}; {fix}.", field="budget")


def _settings(name: str, spec: Spec, known: dict[str, Endpoint | Service]) -> Host:
    prefix = name.partition("/")[0]
    if provider := PROVIDERS.get(prefix):
        return getattr(spec, provider.spec_field).get(name) if provider.spec_field else None
    if prefix in known:
        return known[prefix]
    if prefix == "openai":
        return openai_endpoint()
    fix = suggest(prefix, dict.fromkeys([*BUILT_IN_ENDPOINTS, *known]))
    raise InputError(f"a model is written endpoint/model, and there is no endpoint “{prefix}”; {fix}")


def _folder(model: str, relative_to: Path | None) -> str | None:
    """Absolute, as an audit can be resumed from anywhere."""
    path = os.path.abspath(os.path.join(relative_to or "", os.path.expanduser(model)))
    if relative_to is None and (model.startswith(("~", ".", "/")) or os.path.isdir(path)):
        raise InputError("a folder is not accepted over HTTP; give a Hugging Face name.")
    return path if os.path.isdir(path) else None


def _function(db: Database, model: str, relative_to: Path | None) -> str:
    """Its file's absolute path, a colon and its name."""
    if relative_to is None:
        raise InputError("a Python function is never run over HTTP; audit it with `samework run` and a spec file.")
    if db.settings.broker_url:
        raise InputError("a Python function runs beside the command, never on a worker; unset SAMEWORK_BROKER_URL.")
    file, _, name = model.rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise InputError("name a file and a function in it, as in python/grader.py:grade.")
    path = os.path.abspath(os.path.join(relative_to, os.path.expanduser(file)))
    if not os.path.isfile(path):
        raise InputError(f"there is no file {path}; give its path from the spec’s folder.")
    return f"{path}:{name}"


def _check_settings(spec: Spec, found: dict[str, Model]) -> None:
    """A setting that applies to no model would be ignored without a word."""
    if spec.batch and not any(model.batch for model in found.values()):
        cause = f"only OpenAI’s models take batches, and {listed(spec.models, most=3)} can’t be sent in one"
        fix = "If the endpoint is a gateway to OpenAI, add it with the OpenAI preset."
        raise InputError(f"{cause}; turn batches off. {fix}", field="batch")
    starts = {"prices": "", "parameters": ""}
    starts |= {info.spec_field: f"{prefix}/" for prefix, info in PROVIDERS.items() if info.spec_field}
    for field, start in starts.items():
        names = [name for name in found if name.startswith(start)]
        for name in getattr(spec, field):
            if name not in names:
                fix = suggest(name, names) if names else "remove it."
                models = f"{start} models".strip()
                raise InputError(f"“{name}” is not among this audit's {models}; {fix}", field=field)
    if spec.budget:
        require_prices([name for name, model in found.items() if model.price is None])
