"""A watchdog for Postgres: it ends the transactions of a frozen Samework process whose locks hold others up.

Postgres's own timeouts can't tell a frozen client from a slow one, and miss one that stops in mid-statement. So every
process sends a heartbeat from a thread, whatever its transactions are doing, and watches for the others'.
"""

import logging
import os
import secrets
import socket
import threading
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Connection, Engine, text
from sqlalchemy.exc import SQLAlchemyError

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.0
# As long as a job's lease. Counted in our own heartbeats, so a pause of the whole machine or server counts as one.
MISSED_HEARTBEATS = 8

# Any statement is a sign of life, and this one is the heartbeat. No other program's session is ever judged.
_LAST_SEEN = """
    SELECT application_name, max(query_start) AS last_seen FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'samework %'
    GROUP BY application_name
"""
# All of its transactions go, or the next in line for the lock might be its own. An idle session stays: the answer to
# its COMMIT may still be unread, and without that the process would carry the transaction out again.
_TERMINATE = f"""
    WITH theirs AS (
        SELECT pid FROM pg_stat_activity JOIN ({_LAST_SEEN}) AS processes USING (application_name)
        WHERE application_name = :name AND last_seen = :last_seen AND xact_start IS NOT NULL
    )
    SELECT pg_terminate_backend(pid) FROM theirs WHERE EXISTS (
        SELECT FROM pg_stat_activity
        WHERE wait_event_type = 'Lock' AND application_name <> :name
        AND pg_blocking_pids(pid) && ARRAY(SELECT pid FROM theirs)
    )
"""


def session_name() -> str:
    """The `application_name` for all of one engine's connections. Postgres keeps only its first 63 bytes."""
    return f"samework {secrets.token_hex(4)}, process {os.getpid()} on {socket.gethostname()}"


def start(engine: Engine, stop: threading.Event) -> None:
    threading.Thread(target=_watch, args=(engine, stop), name="watchdog", daemon=True).start()


def _watch(engine: Engine, stop: threading.Event) -> None:
    missed: dict[tuple[str, datetime], int] = {}
    while not stop.wait(HEARTBEAT_SECONDS):
        # A database that is down is reported by those who need it.
        with suppress(SQLAlchemyError), engine.connect() as connection:
            seen = [(name, last_seen) for name, last_seen in connection.execute(text(_LAST_SEEN))]
            missed = {process: missed.get(process, -1) + 1 for process in seen}
            for (name, last_seen), count in missed.items():
                if count >= MISSED_HEARTBEATS:
                    _terminate(connection, name, last_seen)


def _terminate(connection: Connection, name: str, last_seen: datetime) -> None:
    connection.rollback()  # A transaction sees one snapshot of the sessions, and this needs the latest.
    if any(connection.scalars(text(_TERMINATE), {"name": name, "last_seen": last_seen}).all()):
        log.warning("A frozen process (%s) held locks that others need, so its transactions were rolled back.", name)
