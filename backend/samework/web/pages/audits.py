"""An audit's pages, and the buttons that act on it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, Response

from samework.audits import bundles, control, deletion
from samework.audits.follow_ups import queue
from samework.audits.follow_ups.reanalyse import update_question
from samework.audits.launching.presets import starter_audit
from samework.domain.enums import AnalysisKind
from samework.domain.sharing import deletion_warnings
from samework.frontend.components import Page
from samework.frontend.pages import PAGES
from samework.frontend.prose import erasure
from samework.frontend.prose.follow_ups import changes_asked
from samework.store import audits, batches, follow_ups
from samework.store.stored_report import StoredReport
from samework.web.dependencies import Db, Fields, Me, Text, html_page, redirect
from samework.web.rendering import audit_context, page_response, render_page
from samework.web.rest.data import claimed

router = APIRouter(include_in_schema=False)


@router.post("/audits/starter")
def run_starter(db: Db, me: Me) -> Response:
    return _to_progress(starter_audit(db, me))


@router.post("/audits/example")
def open_example(db: Db, me: Me) -> Response:
    return redirect(f"/audits/{claimed(db, me, bundles.open_example(db))}")


@router.post("/audits/{id}/pause")
def pause(db: Db, id: str) -> Response:
    control.pause(db, id)
    return _to_progress(id)


@router.post("/audits/{id}/resume")
def resume(db: Db, id: str, budget: Text = "") -> Response:
    control.resume(db, id, budget=budget.strip().removeprefix("$") or None)
    return _to_progress(id)


@router.post("/audits/{id}/retry")
def retry(db: Db, id: str) -> Response:
    control.retry_failed(db, id)
    return _to_progress(id)


@router.post("/audits/{id}/analyse")
def analyse(db: Db, id: str, exploration: Annotated[int | None, Form()] = None) -> Response:
    if question := update_question(db, id, exploration):
        asked = queue(db, question)
        return redirect(f"/audits/{id}/analyses/{asked.number}" if exploration else f"/audits/{id}")
    control.ask_for_partial_analysis(db, id)
    return _to_progress(id)


@router.get("/audits/{id}/cancel")
def confirm_cancel(db: Db, id: str) -> Response:
    return _confirm(db, id, "cancel")


@router.post("/audits/{id}/cancel")
def cancel(db: Db, id: str) -> Response:
    control.cancel(db, id)
    return _to_progress(id)


@router.get("/audits/{id}/delete")
def confirm_delete(db: Db, id: str) -> Response:
    return _confirm(db, id, "delete")


@router.post("/audits/{id}/delete")
def delete(db: Db, id: str, keep_replies: Annotated[bool, Form()] = False) -> Response:
    deletion.delete(db, id, keep_replies=keep_replies)
    return redirect("/")


def _to_progress(id: str) -> Response:
    """That page leads on to the overview once the audit is done."""
    return redirect(f"/audits/{id}/progress")


def _confirm(db: Db, id: str, action: str) -> Response:
    with db.read() as tx:
        audit = audits.get(tx, id)
        facts = {"in_the_way": deletion.batches_in_the_way(tx, audit), "batches": batches.unclosed(tx, audit.id)}
        erased = deletion.preview_delete(tx, audit) if action == "delete" else None
    details = {"warnings": deletion_warnings(erased.links), "confirmation": erasure.of_audit(erased)} if erased else {}
    return html_page("confirm.html", audit=audit, action=action, words=erasure, **facts, **details)


@router.get("/audits/{id}")
@router.get("/audits/{id}/{tab}")
@router.get("/audits/{id}/responses/{trial_id:int}")
@router.get("/audits/{id}/analyses/{number:int}")
@router.get("/audits/{id}/analyses/{number:int}/{tab}")
@router.get("/audits/{id}/analyses/{number:int}/responses/{trial_id:int}")
def show_page(request: Request, db: Db, id: str, query: Fields) -> Response:
    path, has_broker = request.path_params, bool(db.settings.broker_url)
    place = f"responses/{path['trial_id']}" if "trial_id" in path else path.get("tab", "")
    with db.read() as tx:
        if (number := path.get("number")) is not None:
            if place in ("checks", "progress"):
                return redirect(f"/audits/{id}/{place}")
            if number and (asked := follow_ups.get(tx, id, AnalysisKind.EXPLORATORY, number)).analysis_id is None:
                ctx = audit_context(StoredReport(tx, id), dict(query))
                waiting = Page("exploration.html", {"asked": asked, "changes": changes_asked(ctx.report, asked)})
                return HTMLResponse(render_page(ctx, waiting, "checks", has_broker=has_broker))
        ctx = audit_context(StoredReport(tx, id, analysis=number), dict(query))
        if not place and ctx.report.analysis is None:
            place = "progress"
        if place in PAGES and place not in ctx.tabs and (place == "progress" or ctx.report.analysis is None):
            return redirect(ctx.links.page())
        return page_response(ctx, place, has_broker=has_broker)
