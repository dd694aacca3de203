"""Runs migrations on the connection that Samework hands over, or, under the alembic command, on its own."""

from alembic import context
from sqlalchemy import Connection

from samework.settings import Settings
from samework.store.database import Database
from samework.store.schema import accounts as schema_accounts  # noqa: F401  They add their tables to the metadata.
from samework.store.schema import batches as schema_batches  # noqa: F401  They add their tables to the metadata.
from samework.store.schema import drift as schema_drift  # noqa: F401  They add their tables to the metadata.
from samework.store.schema import is_declared, metadata
from samework.store.schema import shares as schema_shares  # noqa: F401  They add their tables to the metadata.
from samework.store.schema import timings as schema_timings  # noqa: F401  They add their tables to the metadata.


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True, include_name=is_declared)
    context.run_migrations()


if handed := context.config.attributes.get("connection"):
    migrate(handed)
else:
    with Database(Settings.load(), migrate=False).write() as own:
        migrate(own)
