"""Saved endpoints, and the settings that their models were found to take."""

from sqlalchemy import delete, insert, select

from samework.domain.calls import Request, Sampling
from samework.domain.hashing import digest
from samework.domain.spec import Endpoint, SavedEndpoint
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import accepted_settings, endpoints


def save(tx: Tx, endpoint: SavedEndpoint) -> None:
    remove(tx, endpoint.name)
    tx.execute(insert(endpoints).values(name=endpoint.name, settings=endpoint.model_dump(exclude={"name"})))


def remove(tx: Tx, name: str) -> bool:
    return tx.execute(delete(endpoints).where(endpoints.c.name == name)).rowcount > 0


def saved(tx: Tx) -> dict[str, Endpoint]:
    rows = tx.execute(select(endpoints).order_by(endpoints.c.name))
    return {row.name: decode(Endpoint, row.settings) for row in rows}


def accepted(tx: Tx, wanted: Request) -> Sampling | None:
    """What this model took when it was last asked for these settings."""
    data = tx.scalar(select(accepted_settings.c.sampling).where(accepted_settings.c.key == _key(wanted)))
    return None if data is None else decode(Sampling, data)


def remember_accepted(tx: Tx, wanted: Request, sampling: Sampling) -> None:
    tx.execute(delete(accepted_settings).where(accepted_settings.c.key == _key(wanted)))
    insert_new(tx, accepted_settings, [{"key": _key(wanted), "sampling": encode(sampling)}])


def _key(wanted: Request) -> str:
    return digest([wanted.source, wanted.model, wanted.sampling.chosen()])
