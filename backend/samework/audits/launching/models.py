"""From the names of a spec's models to what serves them and what they cost, without contacting any."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from samework.audits.launching.batching import require_batches, takes_batches
from samework.domain.calls import Sampling
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.hashing import digest
from samework.domain.money import FREE
from samework.domain.plan import Host, Route
from samework.domain.presets import PRESETS
from samework.domain.spec import BUILT_IN_ENDPOINTS, Endpoint, Price, Spec, Vllm
from samework.domain.spec_io import parse
from samework.domain.text import listed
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

    @property
    def id(self) -> str:
        """What its provider calls it."""
        return self.folder or self.name.partition("/")[2]

    def settings_key(self, wanted: Sampling) -> str:
        """Under which to remember what it takes. Timeouts and limits change no reply, so they are left out."""
        if isinstance(self.endpoint, Endpoint):
            host: object = [self.endpoint.base_url, self.endpoint.preset]
        else:
            host = self.endpoint and self.endpoint.model_dump(exclude_defaults=True)
        return digest([host, self.id, wanted.chosen()])

    def route(self, source: str, sampling: Sampling) -> Route:
        return Route(self.name, self.endpoint, source, sampling, self.folder, self.price, self.saved)


def find_models(db: Database, spec: Spec, *, folder: Path | None) -> dict[str, Model]:
    """By name. `folder` is what a model's path is relative to; None allows no path."""
    with db.read() as tx:
        known, known_prices = endpoints.saved(tx) | spec.endpoints, endpoints.saved_prices(tx) | spec.prices
    found: dict[str, Model] = {}
    for field, name in spec.named_models.items():
        with in_field(field):
            host = _host(name, spec, known)
            price = known_prices.get(name, usual_price(host))
            saved = (endpoint := name.partition("/")[0]) in known and endpoint not in spec.endpoints
            batch = spec.batch and name in spec.models and takes_batches(host)
            found.setdefault(name, Model(name, field, host, _folder(name, folder), price, saved, batch))
    if spec.batch:
        require_batches(spec.models, [name for name, model in found.items() if model.batch])
    _check_settings(spec, found)
    return found


def as_saved_now(db: Database, route: Route) -> Route:
    """The route with its saved endpoint's present limits and key variable. The address stays as it was at launch."""
    if not (route.saved and isinstance(route.endpoint, Endpoint)):
        return route
    with db.read() as tx:
        now = endpoints.saved(tx).get(route.name.partition("/")[0])
    same = now and (now.base_url, now.preset) == (route.endpoint.base_url, route.endpoint.preset)
    return replace(route, endpoint=now) if same else route


def openai_endpoint() -> Endpoint:
    try:
        return parse(
            Endpoint, {"preset": "openai"} | ({"base_url": url} if (url := os.getenv("OPENAI_BASE_URL")) else {})
        )
    except InputError as error:
        raise InputError(f"OPENAI_BASE_URL is wrong: {error.message}") from None


def usual_price(host: Host) -> Price | None:
    """Where no price is given, a model on one's own machines is free, and any other unknown."""
    own = not isinstance(host, Endpoint) or (host.preset in PRESETS and PRESETS[host.preset].free)
    return FREE if own else None


def require_prices(unpriced: list[str]) -> None:
    if unpriced:
        fix = "give it under `prices` or on the Models page, as 0 if it is free"
        raise InputError(f"a budget can't be kept without the price of {listed(unpriced)}; {fix}.", field="budget")


def _host(name: str, spec: Spec, known: dict[str, Endpoint]) -> Host:
    endpoint = name.partition("/")[0]
    if endpoint == "local":
        return None
    if endpoint == "vllm":
        return spec.vllm.get(name) or Vllm()
    if endpoint in known:
        return known[endpoint]
    if endpoint == "openai":
        return openai_endpoint()
    fix = suggest(endpoint, dict.fromkeys([*BUILT_IN_ENDPOINTS, *known]))
    raise InputError(f"a model is written endpoint/model, and there is no endpoint “{endpoint}”; {fix}")


def _folder(name: str, relative_to: Path | None) -> str | None:
    """Absolute, as an audit can be resumed from anywhere."""
    endpoint, _, model = name.partition("/")
    if endpoint not in ("local", "vllm"):
        return None
    path = os.path.abspath(os.path.join(relative_to or "", os.path.expanduser(model)))
    if relative_to is None and (model.startswith(("~", ".", "/")) or os.path.isdir(path)):
        raise InputError("a folder is not accepted over HTTP; give a Hugging Face name.")
    return path if os.path.isdir(path) else None


def _check_settings(spec: Spec, found: dict[str, Model]) -> None:
    """A setting for a mistyped name would be ignored without a word."""
    for field, names in (("prices", found), ("vllm", [name for name in found if name.startswith("vllm/")])):
        for name in getattr(spec, field):
            if name not in names:
                fix = suggest(name, names) if names else "remove it."
                raise InputError(
                    f"“{name}” is not among this audit's {'vllm/ ' * (field == 'vllm')}models; {fix}", field=field
                )
    if spec.budget:
        require_prices([name for name, model in found.items() if model.price is None])
