"""The buttons and forms that ask more of a finished audit, and the pages of a comparison."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.datastructures import FormData

from samework.audits.follow_ups import finished_report, queue, self_check_question
from samework.audits.follow_ups.compare import comparable, comparison_question
from samework.audits.follow_ups.reanalyse import reanalysis_question
from samework.domain.enums import State
from samework.domain.errors import InputError, SameworkError
from samework.domain.spec_follow_ups import ComparisonRequest, Reanalysis, SelfCheckRequest
from samework.domain.spec_io import parse
from samework.domain.text import storable
from samework.frontend.exhibits import Chart
from samework.frontend.filters import Filters
from samework.frontend.forms.reanalysis import ReanalysisForm
from samework.frontend.links import Links
from samework.frontend.pages.changes import comparison_page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.render import render
from samework.store import audits, follow_ups
from samework.store.comparison import ComparisonReport
from samework.store.database import Database
from samework.web.context import Db
from samework.web.pages.audits import query_of
from samework.web.streaming import chart_table

router = APIRouter(include_in_schema=False)

RECENT_COMPARISONS = 20


async def _form(request: Request) -> FormData:
    return await request.form()


Posted = Annotated[FormData, Depends(_form)]


@router.post("/audits/{id}/self-check")
def check(db: Db, id: str) -> Response:
    queue(db, self_check_question(db, id, SelfCheckRequest()))
    return RedirectResponse(f"/audits/{id}/checks", status_code=303)


@router.get("/audits/{id}/reanalyse")
def show_reanalysis_form(db: Db, id: str) -> Response:
    return _reanalysis_form(db, id, None, None)


@router.post("/audits/{id}/reanalyse")
def reanalyse(db: Db, id: str, posted: Posted) -> Response:
    typed = {name: [storable(value) for value in posted.getlist(name) if isinstance(value, str)] for name in posted}
    with db.read() as tx:
        form = ReanalysisForm(finished_report(tx, id), typed)
    try:
        asked = queue(db, reanalysis_question(db, id, parse(Reanalysis, form.changes()), folder=None))
    except InputError as error:
        return _reanalysis_form(db, id, typed, error)
    return RedirectResponse(f"/audits/{id}/analyses/{asked.number}", status_code=303)


@router.get("/compare")
def choose_audits(db: Db, before: str = "", after: str = "") -> Response:
    return _choice(db, before, after, None, None)


@router.post("/compare")
def compare(db: Db, before: Annotated[str, Form()], after: Annotated[str, Form()], posted: Posted) -> Response:
    pairs = zip(map(str, posted.getlist("baseline")), map(str, posted.getlist("model")), strict=False)
    models = {new: old for old, new in pairs if old}
    try:
        if not models:
            raise InputError("Choose a model of the earlier audit for at least one of the later audit's.")
        request = {"before": before, "after": after, "models": [(old, new) for new, old in models.items()]}
        asked = queue(db, comparison_question(db, parse(ComparisonRequest, request)))
    except InputError as error:
        return _choice(db, before, after, models, error.message)
    return RedirectResponse(f"/audits/{asked.question.audit_id}/comparisons/{asked.number}", status_code=303)


@router.get("/audits/{id}/comparisons/{number:int}")
def show_comparison(request: Request, db: Db, id: str, number: int) -> Response:
    with db.read() as tx:
        found, filters = ComparisonReport(tx, id, number), Filters(query_of(request))
        page, links = comparison_page(found, filters), Links(found.url)
        if request.query_params.get("csv"):
            return chart_table(page, query_of(request))

        def csv_url(chart: Chart) -> str:
            return links.page(**filters.selected, csv=chart.id)

        frame = {"charts": page.charts, "csv_url": csv_url, "links": links, "filters": filters}
        return HTMLResponse(render(page.template, **frame, has_broker=bool(db.settings.broker_url), **page.context))


def _reanalysis_form(db: Database, id: str, typed: dict[str, list[str]] | None, error: InputError | None) -> Response:
    with db.read() as tx:
        ctx = PageContext(finished_report(tx, id), {}, base=f"/audits/{id}")
        form = ReanalysisForm(ctx.report, typed, error)
        page = render("reanalyse.html", **ctx.template_vars, tab="checks", charts=[], form=form)
    return HTMLResponse(page, status_code=422 if error else 200)


def _choice(db: Database, before: str, after: str, models: dict[str, str] | None, problem: str | None) -> Response:
    with db.read() as tx:
        every = {audit.id: audit for audit in audits.newest_first(tx)}
        matching = None
        try:
            if before and after:
                matching = comparable(finished_report(tx, before), finished_report(tx, after))
        except SameworkError as refusal:
            problem = str(refusal)
        recent = follow_ups.latest_comparisons(tx, RECENT_COMPARISONS)
    page = render(
        "compare.html",
        audits=every,
        done=[audit for audit in every.values() if audit.state is State.DONE],
        before=before,
        after=after,
        matching=matching,
        models=models or (matching.models if matching else {}),
        problem=problem and storable(problem),
        recent=[each for each in recent if each.question.audit_id in every and each.question.other_id in every],
    )
    return HTMLResponse(page, status_code=422 if problem else 200)
