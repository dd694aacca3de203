"""Databases as earlier releases wrote them, on SQLite or Postgres."""

import lzma
import sqlite3
from contextlib import closing

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, cast, create_engine, func, insert, select
from sqlalchemy.dialects.postgresql import REGCLASS


def migrations(**attributes):
    config = Config(attributes=attributes)
    config.set_main_option("script_location", "samework.migrations:.")
    return config


def reflected(tx):
    (found := MetaData()).reflect(tx)
    return found


def script_of(dump):
    return (lzma.decompress(dump.read_bytes()) if dump.suffix == ".xz" else dump.read_bytes()).decode()


def restore(dump, db):
    """The dump is SQLite's, so Postgres gets its rows, in the tables that the same release made there."""
    script = script_of(dump)
    if db.engine.name == "sqlite":
        with closing(sqlite3.connect(db.engine.url.database)) as connection:
            connection.executescript(script)
        return
    with create_engine("sqlite://").connect() as source, db.write() as tx:
        source.connection.executescript(script)
        command.upgrade(migrations(connection=tx), source.exec_driver_sql("SELECT * FROM alembic_version").scalar())
        theirs = reflected(source).tables
        for table in reflected(tx).sorted_tables:
            rows = [row._asdict() for row in source.execute(select(theirs[table.name]))]
            if rows and table.name != "alembic_version":
                tx.execute(insert(table), rows)
                if isinstance(rows[0].get("id"), int):
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    tx.execute(select(func.setval(cast(sequence, REGCLASS), func.max(table.c.id))))
