"""The FastAPI application: its middleware, routes and static files."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.responses import Response
from starlette.middleware.gzip import GZipMiddleware

from samework.domain.errors import NotFoundError
from samework.frontend.render import assets
from samework.store import audits
from samework.store.database import Database
from samework.web.dependencies import Db
from samework.web.errors import handle_errors
from samework.web.pages import accounts, data, follow_ups, importing, judging, launch, models, rereading, sharing
from samework.web.pages import audits as audit_pages
from samework.web.rest import audits as audits_api
from samework.web.rest import data as data_api
from samework.web.rest import follow_ups as follow_ups_api
from samework.web.security.guard import Guard
from samework.web.security.origins import keep_links_out_of_logs, public_origin
from samework.web.security.sessions import LocalToken


def create_app(db: Database, *, login: bool = False) -> FastAPI:
    """It queues audits and runs none: a runner on the same database does that.

    With `login` or a public URL, people must sign in. With neither, it answers only on loopback, to no proxy, and to
    those who have its token.
    """
    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(
        title="Samework", version=version("samework"), openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.db = db
    app.state.origin = db.settings.public_url and public_origin(db.settings.public_url)
    app.state.login = login or bool(app.state.origin)
    app.state.token = None if app.state.login else LocalToken(db.settings)
    keep_links_out_of_logs()
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(Guard)
    handle_errors(app)
    app.add_api_route("/healthz", _health)
    app.add_api_route("/static/{edition}/{name}", _asset, include_in_schema=False)
    # The audits' own pages come last, since `/audits/{id}/{tab}` would take the others' addresses.
    pages = accounts, sharing, data, importing, follow_ups, rereading, judging, launch, models, audit_pages
    for module in (*pages, audits_api, data_api, follow_ups_api):
        # The guard needs one flat list, and `include_router` nests routers from FastAPI 0.137 on.
        app.routes.extend(module.router.routes)
    return app


def _health(db: Db) -> dict[str, str]:
    with db.read() as tx:
        audits.active(tx)
    return {"status": "ok"}


def _asset(request: Request, name: str) -> Response:
    asset = assets().get(name)
    if asset is None:
        raise NotFoundError("There is no such file.")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(asset.compressed, media_type=asset.media_type, headers=headers | {"Content-Encoding": "gzip"})
    return Response(asset.content, media_type=asset.media_type, headers=headers)
