"""Saved endpoints and prices, for the Models page and the command line.

Samework comes with no prices, as a stale one is worse than an unknown one.
"""

import asyncio
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from samework.audits.installation.keys import key_for, seal
from samework.audits.launching.graders import service_faults
from samework.audits.launching.models import openai_endpoint
from samework.design.prompts import default_wording, scoring_template
from samework.domain.calls import CallError, EndpointError, Message, Sampling
from samework.domain.errors import InputError, NotFoundError, collected
from samework.domain.material import Item, Scale
from samework.domain.money import UnbookedCost
from samework.domain.plan import Route
from samework.domain.services import Service
from samework.domain.slot_values import Subject
from samework.domain.spec import Endpoint, Price, SavedEndpoint, SavedService, endpoint_kind
from samework.domain.spec_fields import ModelName
from samework.domain.spec_io import parse
from samework.domain.text import count_of, sentence
from samework.providers import PROVIDERS, check_endpoint_name, describe, provider_of
from samework.providers.base import Provider
from samework.providers.values import text_at
from samework.store import audits, endpoints
from samework.store.database import Database

PROBE_SECONDS = 10
USUAL_MODEL = "v1"
_MOST_SHOWN = 5000
_SAMPLE = Item(
    "sample",
    "School should start later. Tired students learn less, and one more hour of sleep would help them in every class.",
    assignment="Should school start later? Give your reasons.",
)


@dataclass(frozen=True)
class Entry:
    """An endpoint as it may be shown. One that is not `saved` is the built-in `openai`."""

    name: str
    endpoint: Endpoint | Service
    saved: bool
    stored_key: bool

    @property
    def is_service(self) -> bool:
        return isinstance(self.endpoint, Service)

    @property
    def lacks_key(self) -> bool:
        variable = self.endpoint.api_key_env
        return bool(variable and not self.stored_key and not os.environ.get(variable, "").strip())


@dataclass(frozen=True)
class Probe:
    """What came of asking an endpoint for its models, or of a sample call to a service.

    `exchange` has that call's request, its answer and what was read, by their headings.
    """

    works: bool
    sentence: str
    models: tuple[str, ...] = ()
    exchange: dict[str, str] = field(default_factory=dict)


def saved_entries(db: Database) -> dict[str, Entry]:
    with db.read() as tx:
        return {
            name: Entry(name, each, saved=True, stored_key=bool(endpoints.sealed_key(tx, name, address=each.address)))
            for name, each in endpoints.saved(tx).items()
        }


def find_entry(db: Database, name: str) -> Entry:
    if entry := saved_entries(db).get(name):
        return entry
    if name == "openai":
        return Entry(name, openai_endpoint(), saved=False, stored_key=False)
    raise _no_such(name)


def save_endpoint(
    db: Database,
    fields: Mapping[str, object],
    *,
    key: str | None = None,
    over_http: bool,
    faults: Iterable[InputError] = (),
) -> Entry:
    """In place of any with its name. Without a `key` a stored one stays, if the address does.

    An `api_key_env` among the fields, None too, says where the key is instead, and so ends a stored one.
    It raises one error with every fault, beginning with the `faults` that the caller has found.
    """
    found, name = list(faults), str(fields.get("name", "")).strip()
    is_service = endpoint_kind(dict(fields)) is Service
    if key is not None and fields.get("api_key_env"):
        found.append(InputError("give a key or the variable that holds it, not both.", field="api_key_env"))
    with collected(found):
        endpoint = parse(SavedService, dict(fields)) if is_service else parse(SavedEndpoint, dict(fields))
    with collected(found):
        check_endpoint_name(name, field="name")
    with collected(found):
        key = None if key is None else _plausible(key)
    found += service_faults(fields.get("body"), str(fields.get("reply") or "")) if is_service else ()
    sealed = None if key is None else seal(db.settings, key)
    with db.write() as tx:
        with collected(found):
            if over_http:
                _check_variable(fields, before=endpoints.saved(tx).get(name))
        if found:
            raise InputError(found[0].message, field=found[0].field, others=found[1:])
        if sealed is None and "api_key_env" not in fields:
            sealed = endpoints.sealed_key(tx, endpoint.name, address=endpoint.address)
        if sealed:
            endpoint = endpoint.model_copy(update={"api_key_env": None})
        if isinstance(endpoint, Service) and endpoint.places_key and not (sealed or endpoint.api_key_env):
            raise InputError("the request has a place for {key}; say where the key comes from.", field="key_from")
        endpoints.save(tx, endpoint, sealed_key=sealed)
        endpoints.invalidate_accepted(tx, endpoint.base_url)
    return Entry(endpoint.name, endpoint, saved=True, stored_key=bool(sealed))


def remove_endpoint(db: Database, name: str) -> None:
    with db.write() as tx:
        if name not in endpoints.saved(tx):
            raise _no_such(name)
        endpoints.remove(tx, name)


def probe(db: Database, entry: Entry, model: str = "") -> Probe:
    """It spends nothing, except that a service has no list, and is sent one sample under the name `model`."""
    if isinstance(entry.endpoint, Service):
        return _sample_call(db, entry, entry.endpoint, model.strip() or USUAL_MODEL)
    url = entry.endpoint.base_url
    try:
        models = asyncio.run(_list_models(provider_of(entry).open(key=key_for(db, entry))))
    except TimeoutError:
        return Probe(False, f"{url} gave no answer within {PROBE_SECONDS} seconds; check the server and the address.")
    except (EndpointError, InputError) as error:
        return Probe(False, sentence(str(error)))
    if not models:
        fix = "if it should, check that the address ends in /v1, and otherwise type a model's name at launch"
        return Probe(True, f"{url} answers, but lists no models; {fix}.")
    return Probe(True, f"{url} answers, and lists {count_of(len(models), 'model')}.", tuple(models))


def _sample_call(db: Database, entry: Entry, service: Service, model: str) -> Probe:
    """The whole answer is asked for, so that it can be shown beside what `reply` finds in it."""
    info = describe(entry.name, service.model_copy(update={"reply": None}))
    route = Route(f"{entry.name}/{model}", service, service.base_url, info.own_sampling or Sampling())
    task = scoring_template(Scale(1, 6), prompt=None, rubric=None, field="").message(_SAMPLE)
    prompt, subject = (Message("system", default_wording()["system"]), task), Subject(_SAMPLE, "", {})
    headers = "".join(f"\n{name}: {value}" for name, value in service.headers.items())
    if not service.places_key and (entry.stored_key or service.api_key_env):
        headers += "\nAuthorization: Bearer {key}" * ("authorization" not in map(str.lower, service.headers))
    body = json.dumps(service.body_for(route.slot_values(prompt, subject)), indent=2, ensure_ascii=False)
    exchange = {"The request": f"POST {service.url}{headers}\n\n{body}"}

    async def call(provider: Provider) -> str:
        try:
            return (await provider.complete(route.request(prompt, draw=0, subject=subject), UnbookedCost())).text
        finally:
            await provider.close()

    try:
        answer = asyncio.run(call(info.open(key=key_for(db, entry), interactive=True)))
        exchange["The answer"] = answer[:_MOST_SHOWN]
        exchange["What was read"] = text_at(service.reply, answer)[:_MOST_SHOWN]
    except (CallError, EndpointError) as error:
        return Probe(False, sentence(str(error)), exchange=exchange)
    except ValueError as fault:
        return Probe(False, f"The answer {fault}; correct the path of the reply.", exchange=exchange)
    return Probe(True, f"{service.base_url} answers a sample essay.", (model,), exchange)


async def _list_models(provider: Provider) -> list[str]:
    try:
        return await asyncio.wait_for(provider.list_models(), PROBE_SECONDS)
    finally:
        await provider.close()


def _plausible(key: str) -> str:
    if not (key := key.strip()):
        raise InputError("this can't be blank; paste the key.", field="key")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise InputError("it holds a space or another character that no key has; copy the key again.", field="key")
    return key


def _check_variable(fields: Mapping[str, object], *, before: Endpoint | Service | None) -> None:
    """Its value is sent to the address, so a page must not be able to name the database's password."""
    variable, address = str(fields.get("api_key_env") or ""), fields.get("url") or fields.get("base_url")
    if not variable or (before and (before.api_key_env, before.address) == (variable, address)):
        return
    # Windows ignores the case of a variable's name.
    if not variable.endswith(("_KEY", "_TOKEN")) or variable.upper().startswith("SAMEWORK_"):
        message = "name a variable that ends in _KEY or _TOKEN and doesn't start with SAMEWORK_, such as LAB_KEY."
        raise InputError(message, field="api_key_env")


def _no_such(name: str) -> NotFoundError:
    return NotFoundError(f"There is no endpoint “{name}” among the saved ones; `samework endpoints list` shows them.")


class _NamedPrice(Price):
    model: ModelName


def set_price(db: Database, fields: Mapping[str, object]) -> str:
    """`fields` are a price's, and `model`. Returns the model's name as it was saved."""
    named = parse(_NamedPrice, dict(fields))
    with db.write() as tx:
        endpoints.save_price(tx, named.model, Price(**named.model_dump(exclude={"model"})))
    return named.model


def remove_price(db: Database, model: str) -> None:
    with db.write() as tx:
        if model not in endpoints.saved_prices(tx):
            raise NotFoundError(f"No price is saved for “{model}”; `samework prices list` shows those that are.")
        endpoints.remove_price(tx, model)


def prices_of(db: Database, models: Iterable[str]) -> dict[str, Price | None]:
    """What an audit launched now would go by. None is unknown."""
    with db.read() as tx:
        saved, known = endpoints.saved_prices(tx), endpoints.saved(tx)
    usual = {name: describe(name, known.get(name)).price for name in [*PROVIDERS, *known]}
    return {model: saved.get(model, usual.get(model.partition("/")[0])) for model in models}


def price_list(db: Database) -> dict[str, Price | None]:
    """The saved prices, and then the audited models that still lack one."""
    with db.read() as tx:
        saved = endpoints.saved_prices(tx)
        audited = sorted({model for audit in audits.newest_first(tx) for model in audit.plan.unpriced})
    return saved | {model: None for model, price in prices_of(db, audited).items() if price is None}
