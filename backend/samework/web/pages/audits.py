"""The list of audits, and each audit's pages."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from samework.domain.enums import AnalysisKind, State
from samework.domain.errors import NotFoundError
from samework.domain.plan import AuditRecord
from samework.domain.text import storable
from samework.frontend.exhibits import Page
from samework.frontend.pages import PAGES
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.transcript import transcript
from samework.frontend.prose.differences import changes_asked
from samework.frontend.render import render
from samework.store import accounts, audits, follow_ups
from samework.store.stored_report import StoredReport
from samework.web.context import Db
from samework.web.rendering import framed
from samework.web.streaming import chart_table

router = APIRouter(include_in_schema=False)


@router.get("/")
def list_audits(db: Db, q: str = "") -> Response:
    search = storable(q).strip()
    with db.read() as tx:
        found = [audit for audit in audits.newest_first(tx) if _matches(audit, search)]
        progress = {
            audit.id: StoredReport(tx, audit.id).progress.done for audit in found if audit.state is State.RUNNING
        }
        owners = accounts.owners_names(tx)
    return HTMLResponse(render("audits.html", audits=found, owners=owners, progress=progress, search=search))


@router.get("/audits/{id}")
def show_overview(request: Request, db: Db, id: str) -> Response:
    return show_page(request, db, id, "")


@router.get("/audits/{id}/{tab}")
def show_page(request: Request, db: Db, id: str, tab: str) -> Response:
    return _page(request, db, id, tab, None)


@router.get("/audits/{id}/responses/{trial_id:int}")
def show_transcript(request: Request, db: Db, id: str, trial_id: int) -> Response:
    return _transcript(request, db, id, trial_id, None)


@router.get("/audits/{id}/analyses/{number:int}")
def show_exploratory_overview(request: Request, db: Db, id: str, number: int) -> Response:
    return show_exploratory_page(request, db, id, number, "")


@router.get("/audits/{id}/analyses/{number:int}/{tab}")
def show_exploratory_page(request: Request, db: Db, id: str, number: int, tab: str) -> Response:
    if tab in ("checks", "progress"):
        return RedirectResponse(f"/audits/{id}/{tab}", status_code=303)
    with db.read() as tx:
        asked = follow_ups.get(tx, id, AnalysisKind.EXPLORATORY, number)
        if asked.analysis_id is None:
            ctx = _page_context(request, StoredReport(tx, id))
            waiting = Page("exploration.html", {"asked": asked, "changes": changes_asked(ctx.report, asked)})
            return _html(db, ctx, waiting, "checks")
    return _page(request, db, id, tab, number)


@router.get("/audits/{id}/analyses/{number:int}/responses/{trial_id:int}")
def show_exploratory_transcript(request: Request, db: Db, id: str, number: int, trial_id: int) -> Response:
    return _transcript(request, db, id, trial_id, number)


def query_of(request: Request) -> dict[str, str]:
    return {name: storable(value) for name, value in request.query_params.items()}


def _page(request: Request, db: Db, id: str, tab: str, analysis: int | None) -> Response:
    if tab not in PAGES:
        raise NotFoundError("An audit has no such page.")
    with db.read() as tx:
        ctx = _page_context(request, StoredReport(tx, id, analysis=analysis))
        if not tab and ctx.report.analysis is None:
            tab = "progress"
        if tab not in ctx.tabs and (tab == "progress" or ctx.report.analysis is None):
            return RedirectResponse(ctx.links.page(), status_code=303)
        page = PAGES[tab](ctx)
        if request.query_params.get("csv"):
            return chart_table(page, ctx.filters.query, exploratory=ctx.report.exploratory)
        return _html(db, ctx, page, tab)


def _transcript(request: Request, db: Db, id: str, trial_id: int, analysis: int | None) -> Response:
    with db.read() as tx:
        ctx = _page_context(request, StoredReport(tx, id, analysis=analysis))
        return _html(db, ctx, transcript(ctx, trial_id), f"responses/{trial_id}")


def _matches(audit: AuditRecord, search: str) -> bool:
    return search.casefold() in " ".join([audit.id, audit.name, *audit.plan.models]).casefold()


def _page_context(request: Request, report: StoredReport) -> PageContext:
    within = f"/analyses/{report.exploration.number}" if report.exploration else ""
    return PageContext(report, query_of(request), base=f"/audits/{report.audit.id}{within}")


def _html(db: Db, ctx: PageContext, page: Page, place: str) -> Response:
    return HTMLResponse(framed(ctx, page, place, has_broker=bool(db.settings.broker_url)))
