"""Queries from the event loop. They run on threads, so that calls and heartbeats never wait for the database."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Concatenate, ParamSpec, TypeVar

from samework.store.database import Database, Tx

P = ParamSpec("P")
T = TypeVar("T")


async def read(db: Database, query: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.to_thread(_run, db.read(), lambda tx: query(tx, *args, **kwargs))


async def write(db: Database, change: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Once begun it is carried out, even if the caller is cancelled."""
    return await asyncio.shield(asyncio.to_thread(_run, db.write(), lambda tx: change(tx, *args, **kwargs)))


def _run(transaction: AbstractContextManager[Tx], step: Callable[[Tx], T]) -> T:
    with transaction as tx:
        return step(tx)
