"""The buttons and forms that ask more of a finished audit, and the pages of a comparison."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from fastapi import APIRouter
from fastapi.responses import Response

from samework.audits.follow_ups import finished_report, queue, self_check_question
from samework.audits.follow_ups.compare import comparable, comparison_question
from samework.audits.follow_ups.judges import JudgeEstimate, estimate_judges, find_judges, queue_with_judges
from samework.audits.follow_ups.reanalyse import reanalysis_question
from samework.audits.launching.estimate import sent_to_judge
from samework.domain.enums import State
from samework.domain.errors import InputError, SameworkError
from samework.domain.follow_ups import ComparisonRequest, Reanalysis, SelfCheckRequest
from samework.domain.plan import AuditRecord
from samework.domain.spec_io import parse
from samework.domain.text import storable
from samework.frontend.forms.reanalysis import ReanalysisForm
from samework.frontend.pages.changes import comparison_page
from samework.frontend.urls import Filters, Links
from samework.store import audits, follow_ups
from samework.store.comparison import ComparisonReport
from samework.store.database import Database
from samework.web.dependencies import Db, Fields, Text, html_page, redirect
from samework.web.rendering import audit_context, chart_table

router = APIRouter(include_in_schema=False)

RECENT_COMPARISONS = 20


@router.post("/audits/{id}/self-check")
def check(db: Db, id: str) -> Response:
    queue(db, self_check_question(db, id, SelfCheckRequest()))
    return redirect(f"/audits/{id}/checks")


@router.get("/audits/{id}/reanalyse")
def show_reanalysis_form(db: Db, id: str) -> Response:
    return _reanalysis_form(db, id, None, None)


@router.post("/audits/{id}/reanalyse")
def reanalyse(db: Db, id: str, fields: Fields) -> Response:
    typed = {name: _values(fields, name) for name, _ in fields}
    with db.read() as tx:
        form = ReanalysisForm(finished_report(tx, id), typed)
    try:
        changes = parse(Reanalysis, form.changes())
        question = reanalysis_question(db, id, changes, folder=None)
        if not (judges := find_judges(db, question, folder=None)):
            asked = queue(db, question)
        elif [_confirmation(sizes := estimate_judges(db, question, judges))] != typed.get("confirmed"):
            return _reanalysis_form(db, id, typed, None, sizes)
        else:
            asked = queue_with_judges(db, question, judges, changes.budget)
    except InputError as error:
        return _reanalysis_form(db, id, typed, error)
    return redirect(f"/audits/{id}/analyses/{asked.number}")


@router.get("/compare")
def choose_audits(db: Db, before: str = "", after: str = "", order: str = "") -> Response:
    """The older audit comes first, unless the `order` is to stay as given."""
    with db.read() as tx:
        every = {audit.id: audit for audit in audits.newest_first(tx)}
    dates = {id: audit.created_at for id, audit in every.items()}
    if before in every and not after:
        after = _twin(every[before], every.values())
    if order != "given" and {before, after} <= dates.keys() and dates[before] > dates[after]:
        before, after = after, before
    return _choice(db, before, after, None, None)


@router.post("/compare")
def compare(db: Db, before: Text, after: Text, fields: Fields) -> Response:
    pairs = zip(_values(fields, "baseline"), _values(fields, "model"), strict=False)
    models = {new: old for old, new in pairs if old}
    try:
        if not models:
            raise InputError("Choose a model of the earlier audit for at least one of the later audit's.")
        request = {"before": before, "after": after, "models": [(old, new) for new, old in models.items()]}
        asked = queue(db, comparison_question(db, parse(ComparisonRequest, request)))
    except InputError as error:
        return _choice(db, before, after, models, error.message)
    return redirect(f"/audits/{asked.question.audit_id}/comparisons/{asked.number}")


@router.get("/audits/{id}/comparisons/{number:int}")
def show_comparison(db: Db, id: str, number: int, query: Fields) -> Response:
    with db.read() as tx:
        found, filters = ComparisonReport(tx, id, number), Filters(dict(query))
        page, links = comparison_page(found, filters), Links(found.url)
        if filters.query.get("csv"):
            return chart_table(page, dict(query))
        frame = {"charts": page.charts, "links": links, "filters": filters, "has_broker": bool(db.settings.broker_url)}
        frame["csv_url"] = lambda chart: links.page(**filters.selected, csv=chart.id)
        return html_page(page.template, **frame, **page.context)


def _twin(audit: AuditRecord, among: Iterable[AuditRecord]) -> str:
    """A clone keeps its original's work and profiles. Of the audits that have them, the last before it, or the next."""

    def material(each: AuditRecord) -> set[tuple[str, ...]]:
        return {(each.plan.panel, task.kind, task.items) for task in each.plan.tasks}

    done = (each for each in among if each.id != audit.id and each.state is State.DONE)
    since = {each.id: audit.created_at - each.created_at for each in done if material(each) & material(audit)}
    return min(since, key=lambda id: (since[id] < timedelta(0), abs(since[id])), default="")


def _values(fields: list[tuple[str, str]], name: str) -> list[str]:
    return [value for field, value in fields if field == name]


def _confirmation(sizes: Sequence[JudgeEstimate]) -> str:
    """No judge is called before its estimate has been shown."""
    return " ".join(f"{each.judge}:{each.calls}" for each in sizes)


def _reanalysis_form(
    db: Database,
    id: str,
    typed: dict[str, list[str]] | None,
    error: InputError | None,
    sizes: Sequence[JudgeEstimate] = (),
) -> Response:
    with db.read() as tx:
        ctx = audit_context(finished_report(tx, id), {})
        form = ReanalysisForm(ctx.report, typed, error)
        status = 422 if error else 200
        judging = {"sizes": sizes, "confirmation": _confirmation(sizes), "sent_to_judge": sent_to_judge}
        return html_page("reanalyse.html", status, **ctx.template_vars, tab="checks", charts=[], form=form, **judging)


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
    return html_page(
        "compare.html",
        422 if problem else 200,
        audits=every,
        done=[audit for audit in every.values() if audit.state is State.DONE],
        before=before,
        after=after,
        matching=matching,
        models=models or (matching.models if matching else {}),
        problem=problem and storable(problem),
        recent=[each for each in recent if each.question.audit_id in every and each.question.other_id in every],
    )
