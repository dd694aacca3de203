"""Async database access: queries run on threads, and are retried while the database is restarting or full."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Concatenate, ParamSpec, TypeVar

from samework.domain.errors import UnavailableError
from samework.store import jobs
from samework.store.database import Database, Tx

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

LONGEST_WAIT = 2.0
# Apart from the loop's own threads, so that a long analysis never delays a heartbeat.
_THREADS = ThreadPoolExecutor(8, thread_name_prefix="database")
# Those may all be waiting for a lock that another process holds, and this worker's leases must not lapse meanwhile.
_HEARTBEAT_THREADS = ThreadPoolExecutor(4, thread_name_prefix="heartbeat")
_HEARTBEATS = (jobs.heartbeat, jobs.register_worker)


async def read(db: Database, query: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _with_retries(_THREADS, db.read, lambda tx: query(tx, *args, **kwargs))


async def write(db: Database, change: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    """It may be carried out twice, if a connection breaks just as it commits."""
    threads = _HEARTBEAT_THREADS if change in _HEARTBEATS else _THREADS
    return await _with_retries(threads, db.write, lambda tx: change(tx, *args, **kwargs))


async def _with_retries(
    threads: Executor, transaction: Callable[[], AbstractContextManager[Tx]], step: Callable[[Tx], T]
) -> T:
    def attempt() -> T:
        with transaction() as tx:
            return step(tx)

    wait = LONGEST_WAIT / 32
    while True:
        try:
            return await asyncio.shield(_on_a_thread(threads, attempt))
        except UnavailableError as error:
            if wait == LONGEST_WAIT / 2:
                log.warning("%s Work waits, and keeps its replies, until then.", error)
            await asyncio.sleep(wait)
            wait = min(LONGEST_WAIT, 2 * wait)


def _on_a_thread(threads: Executor, attempt: Callable[[], T]) -> asyncio.Future[T]:
    loop = asyncio.get_running_loop()
    try:
        return loop.run_in_executor(threads, attempt)
    except RuntimeError as error:
        if "shutdown" not in str(error):
            raise
        # A second interrupt is ending the process. That is no fault of the audit's, so its work just stands still.
        return loop.create_future()
