"""Saved endpoints and prices, for the Models page and the command line.

Samework comes with no prices, as a stale one is worse than an unknown one.
"""

import asyncio
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from samework.audits.installation.keys import key_for, seal
from samework.audits.launching.models import openai_endpoint
from samework.domain.calls import EndpointError
from samework.domain.errors import InputError, NotFoundError
from samework.domain.spec import Endpoint, Price, SavedEndpoint
from samework.domain.spec_fields import ModelName
from samework.domain.spec_io import parse
from samework.domain.text import count_of, sentence
from samework.providers import PROVIDERS, check_endpoint_name, describe, provider_of
from samework.providers.base import Provider
from samework.store import audits, endpoints
from samework.store.database import Database

PROBE_SECONDS = 10


@dataclass(frozen=True)
class Entry:
    """An endpoint as it may be shown. One that is not `saved` is the built-in `openai`."""

    name: str
    endpoint: Endpoint
    saved: bool
    stored_key: bool

    @property
    def lacks_key(self) -> bool:
        variable = self.endpoint.api_key_env
        return bool(variable and not self.stored_key and not os.environ.get(variable, "").strip())


@dataclass(frozen=True)
class Probe:
    """What came of asking an endpoint for its models."""

    works: bool
    sentence: str
    models: tuple[str, ...] = ()


def saved_entries(db: Database) -> dict[str, Entry]:
    with db.read() as tx:
        return {
            name: Entry(name, each, saved=True, stored_key=bool(endpoints.sealed_key(tx, name, base_url=each.base_url)))
            for name, each in endpoints.saved(tx).items()
        }


def find_entry(db: Database, name: str) -> Entry:
    if entry := saved_entries(db).get(name):
        return entry
    if name == "openai":
        return Entry(name, openai_endpoint(), saved=False, stored_key=False)
    raise _no_such(name)


def save_endpoint(db: Database, fields: Mapping[str, object], *, key: str | None = None, over_http: bool) -> Entry:
    """In place of any with its name. Without a `key` a stored one stays, if the address does.

    An `api_key_env` among the fields, None too, says where the key is instead, and so ends a stored one.
    """
    if key is not None and fields.get("api_key_env"):
        raise InputError("give a key or the variable that holds it, not both.", field="api_key_env")
    endpoint = parse(SavedEndpoint, dict(fields))
    check_endpoint_name(endpoint.name, field="name")
    sealed = None if key is None else seal(db.settings, _plausible(key))
    with db.write() as tx:
        if sealed is None and "api_key_env" not in fields:
            sealed = endpoints.sealed_key(tx, endpoint.name, base_url=endpoint.base_url)
        if sealed:
            endpoint = endpoint.model_copy(update={"api_key_env": None})
        if over_http:
            _check_variable(endpoint, before=endpoints.saved(tx).get(endpoint.name))
        endpoints.save(tx, endpoint, sealed_key=sealed)
        endpoints.invalidate_accepted(tx, endpoint.base_url)
    return Entry(endpoint.name, endpoint, saved=True, stored_key=bool(sealed))


def remove_endpoint(db: Database, name: str) -> None:
    with db.write() as tx:
        if name not in endpoints.saved(tx):
            raise _no_such(name)
        endpoints.remove(tx, name)


def probe(db: Database, entry: Entry) -> Probe:
    """It calls no model, so it spends nothing."""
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


def _check_variable(endpoint: Endpoint, *, before: Endpoint | None) -> None:
    """Its value is sent to the address, so a page must not be able to name the database's password."""
    variable = endpoint.api_key_env
    if variable is None or (before and (before.api_key_env, before.base_url) == (variable, endpoint.base_url)):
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
