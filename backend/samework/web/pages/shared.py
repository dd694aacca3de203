"""What a share link opens. Every address under it is answered here, from the link's own report and nothing else."""

import threading
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from samework.audits.tables import Table, table
from samework.domain.errors import InputError, NotFoundError
from samework.domain.sharing import Share
from samework.frontend.links import Links
from samework.frontend.pages.page_context import PageContext
from samework.frontend.render import render
from samework.store import shares
from samework.store.cache import cache_of
from samework.store.database import Database, Tx
from samework.store.redacted_report import RedactedReport
from samework.web.context import Db
from samework.web.pages.audits import query_of
from samework.web.rendering import downloads, framed, page_at
from samework.web.streaming import chart_table, streamed

router = APIRouter(include_in_schema=False)

_OVERVIEW = "overview"
_TABLES = "tables/"
# Python runs one thread at a time. With more at work no reader is served sooner, and a running audit waits for all.
_BUILDERS = threading.BoundedSemaphore(3)


class _ClosedError(Exception):
    """The link was revoked, has expired or never was."""


@router.get("/s/{token}")
def open_link(request: Request, db: Db, token: str) -> Response:
    return show_shared(request, db, token, "")


@router.get("/s/{token}/{place:path}")
def show_shared(request: Request, db: Db, token: str, place: str) -> Response:
    links = Links(f"/s/{token}", home=_OVERVIEW)
    try:
        return _answer(db, token, links, place, query_of(request))
    except _ClosedError:
        return HTMLResponse(render("link_closed.html"), 404)
    except InputError as error:
        status = 404 if isinstance(error, NotFoundError) else 422
        return HTMLResponse(render("link_error.html", message=str(error), links=links), status)


def _answer(db: Database, token: str, links: Links, place: str, query: dict[str, str]) -> Response:
    if place.startswith(_TABLES):
        with db.read() as tx:
            _open(tx, token)  # Before the format is looked at, so that a closed link has one answer.
        return streamed(db, lambda tx: _table(tx, token, place.removeprefix(_TABLES)), query.get("format", "json"))
    with db.read() as tx:
        link, cache = shares.live_id(tx, token), cache_of(tx)
    if link is None:
        raise _ClosedError
    # A link's pages never change, so each is built once for all its readers.
    key = "page", link, ascii((place, query))
    if (page := cache.get(key)) is None:
        with _BUILDERS:
            if (page := cache.get(key)) is None:
                response = _page(db, token, links, place, query)
                if not isinstance(response, HTMLResponse):
                    return response
                page = cache.put(key, response.body)
    return HTMLResponse(page)


def _page(db: Database, token: str, links: Links, place: str, query: dict[str, str]) -> Response:
    with db.read() as tx:
        share, report = _open(tx, token)
        ctx = PageContext(report, query, base=links)
        if not place and share.view:
            return RedirectResponse(_authors_view(share, report, ctx), status_code=303)
        place = "" if place == _OVERVIEW else place
        page = page_at(ctx, place)
        if query.get("csv"):
            return chart_table(page, query, exploratory=report.exploratory)
        return HTMLResponse(framed(ctx, page, place))


def _open(tx: Tx, token: str) -> tuple[Share, RedactedReport]:
    if (opened := shares.opened(tx, token)) is None:
        raise _ClosedError
    return opened


def _table(tx: Tx, token: str, name: str) -> Table:
    _, report = _open(tx, token)
    if name not in downloads(report):
        raise NotFoundError("What was shared has no such table; Methods lists those that it has.")
    return table(report, name)


def _authors_view(share: Share, report: RedactedReport, ctx: PageContext) -> str:
    place, _, query = share.view.partition("?")
    if place.partition("/")[0] not in ctx.tabs:
        return ctx.links.page()
    place, filters = report.view_for(place, dict(parse_qsl(query)))
    return ctx.links.page(place, **filters)
