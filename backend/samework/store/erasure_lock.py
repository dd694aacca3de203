"""A readers-writer lock between erasure and the transactions that make new references to stored rows.

Such a transaction finds a row stored and does not write it again, so the row must not go before it commits. SQLite
needs no lock, as it has one writer at a time. Both locks last until the transaction ends.
"""

from sqlalchemy import func, select

from samework.store.database import Tx

_KEY = 0x45726173
_SHARED = select(func.pg_advisory_xact_lock_shared(_KEY))
_EXCLUSIVE = select(func.pg_advisory_xact_lock(_KEY))


def hold_off_erasure(tx: Tx) -> None:
    if tx.dialect.name != "sqlite":
        tx.execute(_SHARED)


def lock_for_erasure(tx: Tx) -> None:
    if tx.dialect.name != "sqlite":
        tx.execute(_EXCLUSIVE)
