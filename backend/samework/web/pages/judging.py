"""The page on which a judge's sample is labelled, and the buttons that stop or retry an added judge."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import Response

from samework.audits import labelling
from samework.audits.follow_ups.judges import retry_judges, stop_judges
from samework.frontend.urls import Links
from samework.store.stored_report import StoredReport
from samework.web.dependencies import Db, Text, html_page, redirect
from samework.web.rendering import audit_context

router = APIRouter(include_in_schema=False)

_ANSWERS = {"yes": True, "no": False, "unsure": None}


@router.get("/audits/{id}/label")
def show_reply(db: Db, id: str, task: str, metric: str, analysis: int = 0, place: int = 0) -> Response:
    with db.read() as tx:
        report = StoredReport(tx, id, analysis=analysis or None)
        shown = labelling.reply_to_label(tx, report, task, metric, place)
        asked = {"task": task, "metric": metric, "analysis": analysis}
        frame = audit_context(report, {}).template_vars
        return html_page("label.html", **frame, tab="judge", charts=[], shown=shown, asked=asked)


@router.post("/audits/{id}/label")
def label_reply(
    db: Db,
    id: str,
    task: str,
    metric: str,
    response: Text,
    answer: Annotated[Literal["yes", "no", "unsure"], Form()],
    analysis: int = 0,
) -> Response:
    with db.write() as tx:
        report = StoredReport(tx, id, analysis=analysis or None)
        if labelling.label(tx, report, task, metric, response, _ANSWERS[answer]):
            return redirect(audit_context(report, {}).links.page("judge", task=task, metric=metric))
    return redirect(Links(f"/audits/{id}").page("label", task=task, metric=metric, analysis=analysis or None))


@router.post("/audits/{id}/analyses/{number:int}/retry")
def retry(db: Db, id: str, number: int, budget: Text = "") -> Response:
    asked = retry_judges(db, id, number, budget=budget.strip().removeprefix("$") or None)
    return redirect(f"/audits/{id}/analyses/{asked.number}")


@router.post("/audits/{id}/analyses/{number:int}/pause")
def stop(db: Db, id: str, number: int) -> Response:
    stop_judges(db, id, number)
    return redirect(f"/audits/{id}/analyses/{number}")
