"""The prices that a user keeps. Samework comes with none, as a stale price is worse than an unknown one."""

from collections.abc import Iterable, Mapping

from samework.domain.errors import NotFoundError
from samework.domain.spec import ModelName, Price
from samework.domain.spec_io import parse
from samework.providers import PROVIDERS, describe
from samework.store import audits, endpoints
from samework.store.database import Database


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
