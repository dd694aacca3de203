"""What the routes share."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request

from samework.domain.accounts import Viewer
from samework.domain.addresses import is_loopback
from samework.frontend.viewing import viewer
from samework.store.database import Database


def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


def _site_url(request: Request) -> str:
    return request.app.state.origin or f"{request.url.scheme}://{request.url.netloc}"


def _has_login(request: Request) -> bool:
    return bool(request.app.state.login)


def _is_reachable(request: Request) -> bool:
    return _has_login(request) and not is_loopback(urlsplit(request.app.state.origin).hostname or "")


Db = Annotated[Database, Depends(_database)]
Me = Annotated[Viewer, Depends(viewer)]
# What a link that is handed to someone else starts with. It has no slash at its end.
SiteUrl = Annotated[str, Depends(_site_url)]
HasLogin = Annotated[bool, Depends(_has_login)]
# False when its links open only on this machine.
Reachable = Annotated[bool, Depends(_is_reachable)]
