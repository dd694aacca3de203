"""Saved endpoints, with their keys where those are stored."""

from sqlalchemy import delete, insert, select

from samework.domain.spec import Endpoint, SavedEndpoint
from samework.store import namespaces
from samework.store.codec import decode
from samework.store.database import Tx
from samework.store.schema import endpoints


def save(tx: Tx, endpoint: SavedEndpoint, *, sealed_key: str | None = None) -> None:
    """One that gets a new address keeps its cached replies."""
    if before := saved(tx).get(endpoint.name):
        namespaces.move(tx, before.base_url, endpoint.base_url)
    remove(tx, endpoint.name)
    settings = endpoint.model_dump(exclude={"name"})
    tx.execute(insert(endpoints).values(name=endpoint.name, settings=settings, sealed_key=sealed_key))


def remove(tx: Tx, name: str) -> bool:
    return tx.execute(delete(endpoints).where(endpoints.c.name == name)).rowcount > 0


def saved(tx: Tx) -> dict[str, Endpoint]:
    rows = tx.execute(select(endpoints).order_by(endpoints.c.name))
    return {row.name: decode(Endpoint, row.settings) for row in rows}


def sealed_key(tx: Tx, name: str, *, base_url: str) -> str | None:
    """A stored key goes only to the address that it was stored for."""
    row = tx.execute(select(endpoints).where(endpoints.c.name == name)).first()
    return row.sealed_key if row and row.settings["base_url"] == base_url else None
