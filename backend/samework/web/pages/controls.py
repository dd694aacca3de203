"""The buttons that act on an audit."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from samework.audits import control, deletion
from samework.audits.launching.starter import starter_audit
from samework.domain.sharing import deletion_warnings
from samework.frontend.prose import erasure
from samework.frontend.render import render
from samework.store import audits, batches
from samework.web.context import Db, Me

router = APIRouter(prefix="/audits", include_in_schema=False)


@router.post("/starter")
def run_starter(db: Db, me: Me) -> Response:
    return to_progress(starter_audit(db, me))


@router.post("/{id}/pause")
def pause(db: Db, id: str) -> Response:
    control.pause(db, id)
    return to_progress(id)


@router.post("/{id}/resume")
def resume(db: Db, id: str, budget: Annotated[str, Form()] = "") -> Response:
    control.resume(db, id, budget=budget.strip().removeprefix("$") or None)
    return to_progress(id)


@router.post("/{id}/retry")
def retry(db: Db, id: str) -> Response:
    control.retry_failed(db, id)
    return to_progress(id)


@router.post("/{id}/analyse")
def analyse(db: Db, id: str) -> Response:
    control.ask_for_partial_analysis(db, id)
    return to_progress(id)


@router.get("/{id}/cancel")
def confirm_cancel(db: Db, id: str) -> Response:
    return _confirm(db, id, "cancel")


@router.post("/{id}/cancel")
def cancel(db: Db, id: str) -> Response:
    control.cancel(db, id)
    return to_progress(id)


@router.get("/{id}/delete")
def confirm_delete(db: Db, id: str) -> Response:
    return _confirm(db, id, "delete")


@router.post("/{id}/delete")
def delete(db: Db, id: str, keep_replies: Annotated[bool, Form()] = False) -> Response:
    deletion.delete(db, id, keep_replies=keep_replies)
    return RedirectResponse("/", status_code=303)


def to_progress(id: str) -> Response:
    """That page leads on to the overview once the audit is done."""
    return RedirectResponse(f"/audits/{id}/progress", status_code=303)


def _confirm(db: Db, id: str, action: str) -> Response:
    with db.read() as tx:
        audit = audits.get(tx, id)
        facts = {"in_the_way": deletion.batches_in_the_way(tx, audit), "batches": batches.unclosed(tx, audit.id)}
        going = deletion.preview_delete(tx, audit) if action == "delete" else None
    told = {"warnings": deletion_warnings(going.links), "confirmation": erasure.of_audit(going)} if going else {}
    return HTMLResponse(render("confirm.html", audit=audit, action=action, words=erasure, **facts, **told))
