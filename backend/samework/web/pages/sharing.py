"""Sharing: the author's Share page, the HTML report, and what a share link opens."""

import gzip
import secrets
from asyncio import wrap_future
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from urllib.parse import parse_qsl

from anyio import to_thread
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from samework.audits import sharing
from samework.audits.tables import Table, table
from samework.domain.errors import InputError, NotFoundError
from samework.domain.redaction import model_aliases
from samework.domain.sharing import Share, ShareRequest
from samework.domain.spec_io import parse
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.numbers import timestamp
from samework.frontend.render import render
from samework.frontend.urls import Links
from samework.providers import BUILT_IN_ENDPOINTS
from samework.store import shares
from samework.store.cache import Cache, cache_of
from samework.store.database import Database, Tx
from samework.store.redacted_report import RedactedReport
from samework.store.starter_material import is_all_starter
from samework.store.stored_report import StoredReport
from samework.web.dependencies import Db, Fields, Reachable, SiteUrl, html_page, redirect
from samework.web.rendering import audit_context, downloads, page_response, streamed
from samework.web.report_file import report_file

router = APIRouter(include_in_schema=False)


_OVERVIEW = "overview"
_RESPONSES = "responses"
_TABLES = "tables/"
# Python runs one thread at a time, so more builders would serve no reader sooner, and slow a running audit.
# With these, a transcript waits for neither a heatmap nor the database's work on a filter or a search.
_QUICK, _RESULTS, _FILTERS, _SEARCHES = (ThreadPoolExecutor(1, thread_name_prefix="pages") for _ in range(4))
# What stands for a link's token and time in a page that several links show. No reader ever sees them.
_ANY_TOKEN, _ANY_TIME = secrets.token_hex(20), secrets.token_hex(20)


class _ClosedError(Exception):
    """The link was revoked, has expired or never was."""


@router.get("/audits/{id}/share")
def show_share_page(db: Db, reachable: Reachable, id: str, fields: Fields) -> Response:
    return _share_page(db, id, _asked(fields), reachable=reachable)


@router.post("/audits/{id}/share")
def make_link(db: Db, site: SiteUrl, reachable: Reachable, id: str, fields: Fields) -> Response:
    asked = _asked(fields)
    made, path = sharing.share(db, id, asked)
    return _share_page(db, id, asked, reachable=reachable, made=made, url=site + path)


@router.post("/audits/{id}/shares/{share_id}/revoke")
def revoke_link(db: Db, id: str, share_id: str) -> Response:
    if share_id not in [each.id for each in sharing.links_of(db, id)]:
        raise NotFoundError("This audit has no such link.")
    sharing.revoke(db, share_id)
    return redirect(f"/audits/{id}/share#links")


def _asked(fields: list[tuple[str, str]]) -> ShareRequest:
    given = {name: value for name, value in fields if name in ShareRequest.model_fields and value.strip()}
    return parse(ShareRequest, given)


def _share_page(
    db: Database, id: str, asked: ShareRequest, *, reachable: bool, made: Share | None = None, url: str = ""
) -> Response:
    with db.read() as tx:
        report = StoredReport(tx, id, analysis=asked.analysis)
        page = render(
            "share.html",
            **audit_context(report, {}).template_vars,
            asked=asked,
            starter=is_all_starter(StoredReport(tx, id)),
            made=made,
            url=url,
            reachable=reachable,
            aliases=list(model_aliases(report.plan, BUILT_IN_ENDPOINTS).values()),
            shares=shares.of_audit(tx, report.audit.id),
        )
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})


@router.get("/audits/{id}/report.html")
@router.get("/audits/{id}/analyses/{number:int}/report.html")
def download_report(request: Request, db: Db, id: str, fields: Fields) -> Response:
    asked = _asked([*fields, ("analysis", str(request.path_params.get("number", "")))])
    with db.read() as tx:
        content = report_file(tx, id, asked)
    # The name goes wherever the file does, so it says nothing of the audit.
    return HTMLResponse(content, headers={"Content-Disposition": 'attachment; filename="report.html"'})


@router.get("/s/{token}")
@router.get("/s/{token}/{place:path}")
async def show_shared(request: Request, token: str, query: Fields) -> Response:
    """Every address under a link is answered here, from the link's own report and nothing else."""
    links = Links(f"/s/{token}", home=_OVERVIEW)
    try:
        return await _answer(request, token, links, request.path_params.get("place", ""), dict(query))
    except _ClosedError:
        return html_page("link_closed.html", 404)
    except InputError as error:
        status = 404 if isinstance(error, NotFoundError) else 422
        return html_page("link_error.html", status, message=str(error), links=links)


async def _answer(request: Request, token: str, links: Links, place: str, query: dict[str, str]) -> Response:
    """A link's pages never change, so each is built and compressed once for all its readers."""
    db: Database = request.app.state.db
    pages, key = await to_thread.run_sync(_pages_of, db, token), ascii((place, query))
    if place.startswith(_TABLES):
        name, format = place.removeprefix(_TABLES), query.get("format", "json")
        return await to_thread.run_sync(streamed, db, lambda tx: _table(tx, token, name), format)

    def build(*, slowly: bool) -> bytes | Response | None:
        if (page := pages.get(key)) is not None:  # It was built while this request waited.
            return bytes(page)
        response = _shared_page(db, token, links, place, query, slowly=slowly)
        if isinstance(response, HTMLResponse):
            return pages.put(key, gzip.compress(response.body, compresslevel=5))
        return response

    async def built_by(builder: Executor) -> bytes | Response | None:
        return await wrap_future(builder.submit(copy_context().run, build, slowly=builder is not _QUICK))

    if place == _RESPONSES and query.keys() - {"page"}:
        page = pages.get(key) or await built_by(_SEARCHES if query.keys() & {"q", "word", "score"} else _FILTERS)
    else:
        page = pages.get(key) or await built_by(_QUICK) or await built_by(_RESULTS)
    assert page
    if isinstance(page, Response):
        return page
    if "gzip" in request.headers.get("accept-encoding", ""):
        return HTMLResponse(page, headers={"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return HTMLResponse(gzip.decompress(page))


def _pages_of(db: Database, token: str) -> Cache:
    """The database is asked each time, so that a link closes at once in every process."""
    with db.read() as tx:
        if (link := shares.live_id(tx, token)) is None:
            raise _ClosedError
        return cache_of(tx).under(("pages", link))


def _shared_page(
    db: Database, token: str, links: Links, place: str, query: dict[str, str], *, slowly: bool
) -> Response | None:
    """Unless it may work `slowly`, None for results that no link with the same view has had yet."""
    with db.read() as tx:
        share, report = _open(tx, token)
        ctx = PageContext(report, query, base=links)
        if not place and share.view:
            return redirect(_authors_view(share, report, ctx))
        place = "" if place == _OVERVIEW else place
        # Which replies one link's readers look for is not for another's to tell, even by how soon a page comes.
        if place.startswith(_RESPONSES):
            return page_response(ctx, place)
        key = "page", ascii((place, query))
        if not (slowly or report.cache.get(key)):
            return None
        if query.get("csv"):
            return page_response(ctx, place)
        ctx = PageContext(report, query, base=replace(links, base=f"/s/{_ANY_TOKEN}"), shared_on=_ANY_TIME)
        page = report.cache.fetch(key, lambda: bytes(page_response(ctx, place).body))
    for slot, own in ((_ANY_TOKEN, token), (_ANY_TIME, timestamp(report.shared_at))):
        page = page.replace(slot.encode(), own.encode())
    return HTMLResponse(page)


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
