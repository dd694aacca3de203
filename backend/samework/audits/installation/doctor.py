"""Health checks of an installation, for `samework doctor`. Each says how to fix what it finds."""

import os
import shutil
import socket
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from samework.audits.installation.endpoints import find_entry, probe, saved_entries
from samework.domain.enums import Queue
from samework.domain.errors import InputError, SameworkError
from samework.domain.text import count_of, listed
from samework.providers import PROVIDERS
from samework.settings import Settings
from samework.store import jobs
from samework.store.database import Database, check_broker_url

T = TypeVar("T")

DATABASE_SECONDS = 12
BROKER_SECONDS = 3
LEAST_FREE_BYTES = 500_000_000
_INSTALL_SERVER = 'run pip install ".[server]" in your clone'


class Health(StrEnum):
    """A note is about something that is not set up, or could not be checked. A fault is set up and broken."""

    OK = "ok"
    NOTE = "note"
    FAULT = "FAULT"


@dataclass(frozen=True)
class Check:
    health: Health
    subject: str
    words: str


def examine(settings: Settings, parts: Collection[str], *, here: bool = False) -> list[Check]:
    """`here` asks for a worker on this machine, where otherwise each queue needs one on any."""
    broker = _start(partial(_broker, settings)) if "broker" in parts else None
    found = _through_database(settings, parts, here) if {"database", "workers", "endpoints"} & {*parts} else {}
    if broker:
        found["broker"] = [broker.result()]
    if "extras" in parts:
        found["extras"] = _extras(settings)
    return [check for part in ("database", "broker", "workers", "extras", "endpoints") for check in found.get(part, [])]


def _through_database(settings: Settings, parts: Collection[str], here: bool) -> dict[str, list[Check]]:
    checks: dict[str, Callable[[Database], list[Check]]] = {
        "database": _database,
        "workers": _own_worker if here else _workers,
        "endpoints": _endpoints,
    }
    try:
        with closing(_start(partial(Database, settings)).result(DATABASE_SECONDS)) as db:
            return {part: check(db) for part, check in checks.items() if part in parts}
    except TimeoutError:
        words = f"It gave no answer within {DATABASE_SECONDS} seconds; check that it is up, and SAMEWORK_DATABASE_URL."
    except SameworkError as error:
        words = str(error)
    unchecked = "Not checked, as that needs the database."
    found = {part: [Check(Health.NOTE, part, unchecked)] for part in checks if part in parts}
    return found | {"database": [Check(Health.FAULT, "database", words)]}


def _database(db: Database) -> list[Check]:
    url = db.engine.url
    if db.engine.name != "sqlite":
        return [Check(Health.OK, "database", f"Postgres at {url.host or 'its socket'} has {url.database}, up to date.")]
    path = Path(url.database or "")
    free = shutil.disk_usage(path.parent).free
    words = f"SQLite at {path} is up to date, and its disk has {free / 1e9:,.1f} GB free"
    if free < LEAST_FREE_BYTES:
        return [Check(Health.FAULT, "database", f"{words}; make room, or move SAMEWORK_HOME to a larger disk.")]
    return [Check(Health.OK, "database", f"{words}.")]


def _broker(settings: Settings) -> Check:
    url, check = settings.broker_url, partial(Check, subject="broker")
    if not url:
        return check(Health.NOTE, words="None is set, so the dashboard and `samework run` do the work themselves.")
    if not find_spec("redis"):
        return check(Health.FAULT, words=f"Redis needs its client; {_INSTALL_SERVER}.")
    try:
        check_broker_url(url)
    except InputError as error:
        return check(Health.FAULT, words=str(error))
    from redis import Redis, RedisError

    place = urlsplit(url).netloc.rpartition("@")[2]
    try:
        with Redis.from_url(url, socket_timeout=BROKER_SECONDS, socket_connect_timeout=BROKER_SECONDS) as client:
            client.ping()
    except (RedisError, OSError, ValueError, TypeError) as error:
        cause, fix = str(error).rstrip("."), "check that it is up, and SAMEWORK_BROKER_URL"
        return check(Health.FAULT, words=f"Redis at {place} can't be used ({cause}); {fix}.")
    return check(Health.OK, words=f"Redis at {place} answers.")


def _workers(db: Database) -> list[Check]:
    with db.read() as tx:
        alive, waiting = jobs.live_workers(tx), {backlog.queue for backlog in jobs.backlogs(tx, None)}
    if not db.settings.broker_url:
        return [Check(Health.NOTE, "workers", "None is needed without a broker.")]
    checks = []
    for queue in Queue:
        subject, fix = f"queue {queue}", f"start one with `samework worker --queues {queue}`"
        if names := [worker.name for worker in alive if queue in worker.queues]:
            checks.append(Check(Health.OK, subject, f"{count_of(len(names), 'worker')}: {listed(names, most=4)}."))
        elif queue is Queue.GPU and queue not in waiting:
            prefixes = listed(
                [f"{prefix}/" for prefix, info in PROVIDERS.items() if info.queue is queue and not info.runs_code]
            )
            checks.append(Check(Health.NOTE, subject, f"No worker takes it; for {prefixes} models, {fix}."))
        else:
            checks.append(Check(Health.FAULT, subject, f"No worker takes it, so audits wait; {fix}."))
    return checks


def _own_worker(db: Database) -> list[Check]:
    with db.read() as tx:
        own = [worker for worker in jobs.live_workers(tx) if worker.name.rpartition("-")[0] == socket.gethostname()]
    if not own:
        return [Check(Health.FAULT, "workers", "None is alive on this machine; start one with `samework worker`.")]
    return [Check(Health.OK, "workers", f"{worker.name} takes {listed(worker.queues)}.") for worker in own]


def _extras(settings: Settings) -> list[Check]:
    whole = all(map(find_spec, ("celery", "redis", "psycopg")))
    lacking = {
        "server": None if whole else f"Postgres, Redis and workers need it; {_INSTALL_SERVER}.",
        **{prefix: info.open().missing_extra() for prefix, info in PROVIDERS.items() if not info.runs_code},
    }
    # Without a driver for Postgres, the database's own line is the fault.
    needed = {"server"} if settings.broker_url else set()
    return [
        Check(Health.FAULT if extra in needed else Health.NOTE, f"extra {extra}", lack)
        if lack
        else Check(Health.OK, f"extra {extra}", "Installed.")
        for extra, lack in lacking.items()
    ]


def _endpoints(db: Database) -> list[Check]:
    names = list(saved_entries(db))
    if "openai" not in names and (os.getenv("OPENAI_API_KEY") or os.getenv("OPENAI_BASE_URL")):
        names.append("openai")
    under_way = [_start(partial(_endpoint, db, name)) for name in names]
    none = "None is saved; add one on the Models page or with `samework endpoints add`."
    return [check.result() for check in under_way] or [Check(Health.NOTE, "endpoints", none)]


def _endpoint(db: Database, name: str) -> Check:
    try:
        if (entry := find_entry(db, name)).is_service:
            return Check(Health.NOTE, f"endpoint {name}", "A call may cost money; see `samework endpoints test`.")
        result = probe(db, entry)
    except SameworkError as error:
        return Check(Health.FAULT, f"endpoint {name}", str(error))
    health = Health.OK if result.models else Health.NOTE if result.works else Health.FAULT
    return Check(health, f"endpoint {name}", result.sentence)


def _start(work: Callable[[], T]) -> Future[T]:
    """Things that are down are waited for side by side. Unlike a pool's thread, this one can't hold up the exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
