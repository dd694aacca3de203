"""Runs migrations on the connection that Samework hands over, or, under the alembic command, on its own."""

from alembic import context
from sqlalchemy import Connection

from samework.settings import Settings
from samework.store.database import Database
from samework.store.schema import is_declared, metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True, include_name=is_declared)
    context.run_migrations()


if handed := context.config.attributes.get("connection"):
    migrate(handed)
else:
    with Database(Settings.load(), migrate=False).write() as own:
        migrate(own)
