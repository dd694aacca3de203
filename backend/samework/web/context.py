"""What the routes share."""

from typing import Annotated

from fastapi import Depends, Request

from samework.store.database import Database


def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


Db = Annotated[Database, Depends(_database)]
