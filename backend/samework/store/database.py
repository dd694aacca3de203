"""The database: its address, opening and migrating it, transactions, and helpers that both dialects need."""

import logging
import os
import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from filelock import FileLock
from sqlalchemy import URL, Connection, Insert, Table, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, InterfaceError, OperationalError

from samework.domain.errors import InputError, SameworkError, UnavailableError
from samework.settings import Settings
from samework.store import watchdog

log = logging.getLogger(__name__)

Tx: TypeAlias = Connection
T = TypeVar("T")

REVISION = "0018"
"""That of the last migration. A database that has it is opened without Alembic, which is slow to import."""

_STORED_REVISION = text("SELECT version_num FROM alembic_version")
_BUSY_SECONDS = 120
_MIGRATION_LOCK = 0x53616D65
_ERASURE_LOCK = 0x45726173
_SHARE_ERASURE_LOCK = select(func.pg_advisory_xact_lock_shared(_ERASURE_LOCK))
_ONE_MIGRATION = threading.Lock()
# Part of such a password passes for the host, which an error would then quote.
_UNCLEAR_POSTGRES = re.compile(r"postgres[^:]*://[^:]*:[^@]*@.*@")
_UNCLEAR_REDIS = re.compile(r"rediss?://.*[/?#].*@")
_ENCODE = "its password has a symbol that ends it early; percent-encode it, as in %40 for @ and %2F for /."


class Database:
    def __init__(self, settings: Settings, *, migrate: bool = True) -> None:
        self.settings = settings
        url = database_url(settings)
        self._sqlite = url.get_backend_name() == "sqlite"
        options = {} if self._sqlite else _postgres_options()
        try:
            self.engine = create_engine(url, max_overflow=-1, hide_parameters=True, **options)
        except ImportError:
            message = 'Postgres needs its driver; run pip install ".[server]" in your clone.'
            raise InputError(message, field="SAMEWORK_DATABASE_URL") from None
        # SQLite makes a second writer sleep and try again; a lock hands over at once.
        self._one_writer = threading.Lock()
        self._writer: Tx | None = None
        self._closed = threading.Event()
        if self._sqlite:
            event.listen(self.engine, "connect", _tune_sqlite)
        else:
            watchdog.start(self.engine, self._closed)
        try:
            self._open(migrate=migrate)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with _availability(), self.engine.connect() as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """Commits at the end, or rolls back on an error."""
        with _availability(), self._write_sqlite() if self._sqlite else self.engine.begin() as tx:
            yield tx

    def close(self) -> None:
        self._closed.set()
        # A write that is under way keeps its connection, which closes when it is collected.
        if self._one_writer.acquire(blocking=False):
            if self._writer:
                self._writer.close()
            self._writer = None
            self._one_writer.release()
        self.engine.dispose()

    @contextmanager
    def _write_sqlite(self) -> Iterator[Tx]:
        """Always on one connection, since each drops the pages that it holds when another has written."""
        with self._one_writer:
            tx = self._writer = self._writer or self.engine.connect()
            try:
                with tx.begin():
                    # A transaction that starts as a reader can't wait its turn to become a writer.
                    tx.exec_driver_sql("BEGIN IMMEDIATE")
                    yield tx
            except BaseException:
                # The pool rolls back what a failed commit may have left open.
                self._writer = None
                tx.close()
                raise

    def _open(self, *, migrate: bool) -> None:
        home, url = self.settings.home, self.engine.url
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self._sqlite and "uri" not in url.query:
                _make_private(Path(str(url.database)))
            if migrate:
                # Postgres has a lock of its own, which unlike a file's can be taken from a frozen process.
                one_process = FileLock(home / "migration.lock") if self._sqlite else nullcontext()
                # Alembic keeps its state in a module, so two threads must not run it at once.
                with _ONE_MIGRATION, one_process:
                    self._migrate()
        except OSError as error:
            message = f"{home} can't be used ({error.strerror}); choose a folder that you can write to."
            raise InputError(message, field="SAMEWORK_HOME") from None
        except DatabaseError as error:
            message = f"The database {redacted_url(url)} can't be opened ({_cause(error)}); check it."
            raise UnavailableError(message) from None

    def _migrate(self) -> None:
        with self.engine.connect() as tx:
            if inspect(tx).has_table("alembic_version") and tx.scalar(_STORED_REVISION) == REVISION:
                return
            try:
                self._upgrade(tx)
            finally:
                # Closed for good, so that neither what was set on it nor an interrupted migration's locks live on.
                tx.invalidate()

    def _upgrade(self, tx: Tx) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        if self._sqlite:
            # SQLite alters a table by copying and dropping it, and the drop would cascade to its children.
            tx.exec_driver_sql("PRAGMA foreign_keys = OFF")
            tx.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            tx.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": tx})
        config.set_main_option("script_location", "samework.migrations:.")
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise SameworkError("This database was made by a newer Samework; upgrade to open it.") from None
        tx.commit()


def open_database(home: str | os.PathLike[str] | None = None) -> closing[Database]:
    return closing(Database(Settings.load(home)))


def now() -> datetime:
    return datetime.now(UTC)


def clock(tx: Tx) -> datetime:
    """The time that leases and rates go by. Workers' own clocks may disagree, so a shared database's counts."""
    return now() if tx.dialect.name == "sqlite" else tx.execute(select(func.clock_timestamp())).scalar_one()


def insert_new(tx: Tx, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert the rows whose key is not there yet."""
    for chunk in in_chunks(rows, 1000):
        tx.execute(insert_or_ignore(tx.dialect.name, table), chunk)


@cache
def insert_or_ignore(dialect: str, table: Table) -> Insert:
    return (sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)).on_conflict_do_nothing()


def in_chunks(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Databases limit how many values one statement may hold."""
    rest = iter(values)
    while chunk := list(islice(rest, size)):
        yield chunk


def _cause(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


@contextmanager
def _availability() -> Iterator[None]:
    """A restart, a full disk and a deadlock all come as operational errors, and all can pass."""
    try:
        yield
    except DBAPIError as error:
        if not (isinstance(error, OperationalError | InterfaceError) or error.connection_invalidated):
            raise
        fix = "check that it is up and that its disk is not full, and try again"
        if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            fix = "another process is writing to it, so wait for that one, or continue or end it if it is suspended"
        raise UnavailableError(f"The database can't be used just now ({_cause(error)}); {fix}.") from error


def _postgres_options() -> dict[str, Any]:
    return {
        "pool_size": 10,
        "pool_pre_ping": True,
        "connect_args": {
            "application_name": watchdog.session_name(),
            # Neither end should wait for hours on a machine that has died: a worker may be holding locks.
            "connect_timeout": 10,
            "keepalives_idle": 20,
            "keepalives_interval": 5,
            "options": "-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=5",
        },
    }


def _make_private(database: Path) -> None:
    """SQLite gives a new WAL the database's permissions, but leaves those of one that is there."""
    # Only a new file is opened: closing one would release this process's locks on it.
    with _ONE_MIGRATION, suppress(OSError):  # SQLite reports a file that can't be made.
        database.touch(0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        file = Path(f"{database.resolve()}{ending}")
        try:
            if file.is_file() and (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)
        except FileNotFoundError:
            continue
        except OSError as error:
            log.warning("Other users may be able to read %s (%s); use a folder of your own.", file, error.strerror)


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
    # For a new file only. Replies of a few hundred words leave a quarter of each smaller page empty.
    connection.execute("PRAGMA page_size = 8192")
    connection.execute("PRAGMA journal_mode = WAL")
    # Replies cost money, so a commit must survive a power cut.
    connection.execute("PRAGMA synchronous = FULL")
    # Keys are hashes, so commits change pages all over their indexes. Each page is copied once for many commits.
    connection.execute("PRAGMA wal_autocheckpoint = 4000")
    connection.execute("PRAGMA cache_size = -8000")
    connection.execute("PRAGMA foreign_keys = ON")


def hold_off_erasure(tx: Tx) -> None:
    """For a transaction that refers to a stored row without writing it: the row must not go before it commits.

    It is the shared side of a readers-writer lock. SQLite needs none, as it has one writer at a time.
    """
    if tx.dialect.name != "sqlite":
        tx.execute(_SHARE_ERASURE_LOCK)


def lock_for_erasure(tx: Tx) -> None:
    if tx.dialect.name != "sqlite":
        tx.execute(select(func.pg_advisory_xact_lock(_ERASURE_LOCK)))


def database_url(settings: Settings) -> URL:
    """Checked so that no error ever quotes a password."""
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.home / "samework.db"))
    if _UNCLEAR_POSTGRES.match(settings.database_url):
        raise InputError(_ENCODE, field="SAMEWORK_DATABASE_URL")
    try:
        url = make_url(settings.database_url)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() in ("sqlite", "postgresql") and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    message = "give a database such as postgresql://user:password@host/samework, or leave it unset."
    raise InputError(message, field="SAMEWORK_DATABASE_URL")


def redacted_url(url: URL) -> str:
    return url.set(query={}).render_as_string(hide_password=True)


def check_broker_url(url: str) -> None:
    if _UNCLEAR_REDIS.match(url):
        raise InputError(_ENCODE, field="SAMEWORK_BROKER_URL")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0:
            return
    except ValueError:
        pass
    raise InputError("give an address of Redis, such as redis://:password@host:6379/0.", field="SAMEWORK_BROKER_URL")
