"""Opening the database, bringing it up to date, and transactions on it."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any, TypeAlias, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError

from samework.domain.errors import InputError, SameworkError
from samework.settings import Settings

Tx: TypeAlias = Connection
T = TypeVar("T")

_BUSY_SECONDS = 120
_ONE_MIGRATION = threading.Lock()


class Database:
    def __init__(self, settings: Settings, *, migrate: bool = True) -> None:
        self.settings = settings
        url = _url(settings)
        self._sqlite = url.get_backend_name() == "sqlite"
        try:
            self.engine = create_engine(url, max_overflow=-1, hide_parameters=True, pool_pre_ping=not self._sqlite)
        except ImportError as error:
            message = f"its driver is missing; run: pip install {error.name}"
            raise InputError(message, field="SAMEWORK_DATABASE_URL") from None
        # SQLite makes a second writer sleep and try again; a lock hands over at once.
        self._one_writer: AbstractContextManager[object] = threading.Lock() if self._sqlite else nullcontext()
        if self._sqlite:
            event.listen(self.engine, "connect", _tune_sqlite)
        try:
            settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            if migrate:
                # Alembic keeps its state in a module, so two threads must not run it at once.
                with _ONE_MIGRATION, FileLock(settings.home / "migration.lock"):
                    self._migrate()
        except OSError as error:
            message = f"{settings.home} can't be used ({error.strerror}); choose a folder that you can write to."
            raise InputError(message, field="SAMEWORK_HOME") from None
        except DatabaseError as error:
            cause = str(error.orig).splitlines()[0]
            raise SameworkError(f"The database {url} can't be opened ({cause}); check it and try again.") from None

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with self.engine.connect() as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """Commits at the end, or rolls back on an error."""
        with self._one_writer, self.engine.begin() as tx:
            if self._sqlite:
                # A transaction that starts as a reader can't wait its turn to become a writer.
                tx.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "samework.migrations:.")
        with self.write() as tx:
            config.attributes["connection"] = tx
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise SameworkError("This database was made by a newer Samework; upgrade to open it.") from None


def open_database(home: str | os.PathLike[str] | None = None) -> closing[Database]:
    return closing(Database(Settings.load(home)))


def now() -> datetime:
    return datetime.now(UTC)


def insert_new(tx: Tx, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows whose key is not there yet."""
    if rows:
        insert = sqlite.insert if tx.dialect.name == "sqlite" else postgresql.insert
        tx.execute(insert(table).on_conflict_do_nothing(), rows)


def in_chunks(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Databases limit how many values one statement may hold."""
    return (values[start : start + size] for start in range(0, len(values), size))


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.home / "samework.db"))
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("sqlite", "postgresql") and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    message = "give a database such as sqlite:///audits.db, or leave it unset."
    raise InputError(message, field="SAMEWORK_DATABASE_URL")


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    # Replies cost money, so a commit must survive a power cut.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
