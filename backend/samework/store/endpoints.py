"""Saved endpoints with their encrypted keys, saved prices, and the settings that each model was found to accept."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from samework.domain.calls import Sampling
from samework.domain.services import Service
from samework.domain.spec import Endpoint, Price, SavedEndpoint, SavedService, endpoint_kind
from samework.store import drift
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import accepted_settings, endpoints, prices


def save(tx: Tx, endpoint: SavedEndpoint | SavedService, *, sealed_key: str | None = None) -> None:
    """One that gets a new address keeps its cached replies."""
    if before := saved(tx).get(endpoint.name):
        drift.move_namespace(tx, before.base_url, endpoint.base_url)
    remove(tx, endpoint.name)
    settings = endpoint.model_dump(exclude={"name"})
    tx.execute(insert(endpoints).values(name=endpoint.name, settings=settings, sealed_key=sealed_key))


def remove(tx: Tx, name: str) -> None:
    tx.execute(delete(endpoints).where(endpoints.c.name == name))


def saved(tx: Tx) -> dict[str, Endpoint | Service]:
    rows = tx.execute(select(endpoints).order_by(endpoints.c.name))
    return {row.name: decode(endpoint_kind(row.settings), row.settings) for row in rows}


def sealed_key(tx: Tx, name: str, *, address: str) -> str | None:
    """A stored key goes only to the address that it was stored for."""
    row = tx.execute(select(endpoints).where(endpoints.c.name == name)).first()
    return row.sealed_key if row and row.settings.get("url", row.settings.get("base_url")) == address else None


def save_price(tx: Tx, model: str, price: Price) -> None:
    remove_price(tx, model)
    tx.execute(insert(prices).values(model=model, price=encode(price)))


def remove_price(tx: Tx, model: str) -> None:
    tx.execute(delete(prices).where(prices.c.model == model))


def saved_prices(tx: Tx) -> dict[str, Price]:
    return {row.model: decode(Price, row.price) for row in tx.execute(select(prices).order_by(prices.c.model))}


@dataclass(frozen=True)
class Accepted:
    """What is `doubted` still says what the cache holds, but the next launch asks the model again."""

    source: str
    sampling: Sampling
    doubted: bool = False


def get_accepted(tx: Tx, key: str) -> Accepted | None:
    row = tx.execute(select(accepted_settings).where(accepted_settings.c.key == key)).first()
    return decode(Accepted, row._asdict()) if row else None


def save_accepted(tx: Tx, key: str, accepted: Accepted) -> None:
    tx.execute(delete(accepted_settings).where(accepted_settings.c.key == key))
    insert_new(tx, accepted_settings, [{"key": key, **encode(accepted)}])


def invalidate_accepted(tx: Tx, source: str) -> None:
    tx.execute(update(accepted_settings).where(accepted_settings.c.source == source).values(doubted=True))
