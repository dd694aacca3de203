"""The FastAPI application: every route of the dashboard and its API."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response

from samework.domain.errors import InputError
from samework.store import audits
from samework.store.database import Database
from samework.web.dependencies import Db
from samework.web.errors import respond
from samework.web.front import set_up
from samework.web.pages import accounts, data, follow_ups, importing, judging, launch, models, rereading, sharing
from samework.web.pages import audits as audit_pages
from samework.web.rest import audits as audits_api
from samework.web.rest import data as data_api
from samework.web.rest import follow_ups as follow_ups_api


def create_app(db: Database, *, login: bool = False) -> FastAPI:
    """It queues audits and runs none: a runner on the same database does that.

    With `login` or a public URL, people must sign in. With neither, it answers only on loopback, to no proxy, and to
    those who have its token.
    """
    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(
        title="Samework", version=version("samework"), openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None
    )
    set_up(app, db, login=login)
    app.exception_handler(RequestValidationError)(_respond_to_invalid)
    app.add_api_route("/healthz", _health)
    # The audits' own pages come last, since `/audits/{id}/{tab}` would take the others' addresses.
    pages = accounts, sharing, data, importing, follow_ups, rereading, judging, launch, models, audit_pages
    for module in (*pages, audits_api, data_api, follow_ups_api):
        # The guard needs one flat list, and `include_router` nests routers from FastAPI 0.137 on.
        app.routes.extend(module.router.routes)
    return app


def _respond_to_invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return respond(request, InputError("The body is not valid JSON; check its quotes and commas."))
    return respond(request, InputError(f"{first['msg']}.", field=str(first["loc"][-1])))


def _health(db: Db) -> dict[str, str]:
    with db.read() as tx:
        audits.active(tx)
    return {"status": "ok"}
