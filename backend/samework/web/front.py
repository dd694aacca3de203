"""The front of the dashboard: its middleware, the list of audits and the static files.

`serve` answers with these while it imports the rest, so nothing here may import FastAPI, NumPy or the metrics.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from samework.domain.enums import State
from samework.domain.errors import NotFoundError, SameworkError
from samework.domain.plan import AuditRecord
from samework.domain.text import storable
from samework.frontend.render import assets, render
from samework.store import accounts, audits, follow_ups, trials
from samework.store.database import Database
from samework.web.errors import respond
from samework.web.security.guard import Guard
from samework.web.security.origins import keep_links_out_of_logs, public_origin
from samework.web.security.sessions import LocalToken

# Imports hold the interpreter's lock, so a browser that is already waiting gets its page before they begin.
_WAIT_SECONDS, _MOST_WAITS = 0.2, 10


def set_up(app: Starlette, db: Database, *, login: bool) -> None:
    app.state.db = db
    app.state.origin = db.settings.public_url and public_origin(db.settings.public_url)
    app.state.login = login or bool(app.state.origin)
    app.state.token = None if app.state.login else LocalToken(db.settings)
    keep_links_out_of_logs()
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(Guard)
    for kind in (SameworkError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)
    app.routes.extend([Route("/", _list_audits), Route("/static/{edition}/{name}", _asset)])


class Front:
    """An application for a server that has just started. Other routes' requests wait for the whole one."""

    def __init__(self, db: Database, *, login: bool) -> None:
        self.app = Starlette()
        set_up(self.app, db, login=login)
        self._needed = threading.Event()
        self._answering = 0

    @contextmanager
    def loading(self, load: Callable[[], ASGIApp], *, on_failure: Callable[[], None]) -> Iterator[None]:
        """Runs `load` in a thread. The block's end waits for it, and raises any error that it had."""

        def load_soon() -> ASGIApp:
            for _ in range(_MOST_WAITS):
                if self._needed.wait(_WAIT_SECONDS) or not self._answering:
                    break
            return load()

        with ThreadPoolExecutor(1, thread_name_prefix="loader") as loader:
            self._whole = loader.submit(load_soon)
            self._whole.add_done_callback(lambda done: on_failure() if done.exception() else None)
            yield
        self._whole.result()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._whole.done():
            if any(route.matches(scope)[0] is Match.FULL for route in self.app.routes):
                self._answering += 1
                try:
                    return await self.app(scope, receive, send)
                finally:
                    self._answering -= 1
            self._needed.set()
            await asyncio.wrap_future(self._whole)
        return await self._whole.result()(scope, receive, send)


def _list_audits(request: Request) -> Response:
    search = storable(request.query_params.get("q", "")).strip()
    with request.app.state.db.read() as tx:
        found = [audit for audit in audits.newest_first(tx) if _matches(audit, search)]
        progress = {audit.id: trials.count_settled(tx, audit.id) for audit in found if audit.state is State.RUNNING}
        owners, older = accounts.owners_names(tx), follow_ups.audits_by_older_rules(tx)
    page = render("audits.html", audits=found, owners=owners, older=older, progress=progress, search=search)
    return HTMLResponse(page)


def _matches(audit: AuditRecord, search: str) -> bool:
    return search.casefold() in " ".join([audit.id, audit.name, *audit.plan.models]).casefold()


def _asset(request: Request) -> Response:
    asset = assets().get(request.path_params["name"])
    if asset is None:
        raise NotFoundError("There is no such file.")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(asset.compressed, media_type=asset.media_type, headers=headers | {"Content-Encoding": "gzip"})
    return Response(asset.content, media_type=asset.media_type, headers=headers)
