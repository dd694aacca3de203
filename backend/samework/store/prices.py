"""Saved prices, by `endpoint/model`. An audit keeps the ones that held at its launch."""

from sqlalchemy import delete, insert, select

from samework.domain.spec import Price
from samework.store.codec import decode, encode
from samework.store.database import Tx
from samework.store.schema import prices


def save(tx: Tx, model: str, price: Price) -> None:
    remove(tx, model)
    tx.execute(insert(prices).values(model=model, price=encode(price)))


def remove(tx: Tx, model: str) -> bool:
    return tx.execute(delete(prices).where(prices.c.model == model)).rowcount > 0


def saved(tx: Tx) -> dict[str, Price]:
    return {row.model: decode(Price, row.price) for row in tx.execute(select(prices).order_by(prices.c.model))}
