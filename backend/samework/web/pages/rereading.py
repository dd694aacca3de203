"""The page on which a pattern is tried on the replies that had no readable score, and then applied."""

from fastapi import APIRouter
from fastapi.responses import Response

from samework.audits.follow_ups import finished_report, queue
from samework.audits.follow_ups.reanalyse import reanalysis_question
from samework.domain.enums import SCORE
from samework.domain.errors import InputError, NotFoundError
from samework.domain.follow_ups import Reanalysis
from samework.domain.outcomes import Outcome
from samework.domain.plan import Plan
from samework.domain.spec_io import parse
from samework.domain.text import sentence, storable
from samework.frontend.diffs import around
from samework.store.database import Database
from samework.store.declined_replies import declined, try_rereading
from samework.store.follow_ups import Question
from samework.web.dependencies import Db, Fields, html_page, redirect
from samework.web.rendering import audit_context

router = APIRouter(include_in_schema=False)


@router.get("/audits/{id}/reread")
def show_offer(db: Db, id: str, task: str = "") -> Response:
    return _page(db, id, task, None, apply=False)


@router.post("/audits/{id}/reread")
def reread(db: Db, id: str, fields: Fields) -> Response:
    """Only a pattern whose preview has been shown is applied."""
    typed = {name: storable(value) for name, value in fields}
    pattern = typed.get("pattern", "")
    return _page(db, id, typed.get("task", ""), pattern, apply=typed.get("previewed") == pattern)


def _page(db: Database, id: str, name: str, pattern: str | None, *, apply: bool) -> Response:
    with db.read() as tx:
        report = finished_report(tx, id)
        tasks = (task for task in report.plan.tasks if name in ("", task.name))
        if not (found := next(filter(None, (declined(report, task) for task in tasks)), None)):
            raise NotFoundError("This audit has no such task, or none of its replies lacks a readable score.")
    question, problem = None, ""
    pattern = (found.shape.pattern or None) if pattern is None else pattern
    try:
        question = None if pattern is None else _question(db, id, found.task.name, pattern)
    except InputError as error:
        problem = sentence(error.message)
    if question and apply:
        return redirect(f"/audits/{id}/analyses/{queue(db, question).number}")
    with db.read() as tx:
        ctx = audit_context(finished_report(tx, id), {})
        tried = question and try_rereading(ctx.report, found, _outcome(question, found.task.name))
        context = {"found": found, "pattern": pattern or "", "tried": tried, "problem": problem, "around": around}
        return html_page(
            "reread.html", 422 if problem else 200, **ctx.template_vars, tab="checks", charts=[], **context
        )


def _question(db: Database, id: str, task: str, pattern: str) -> Question:
    if not pattern.strip():
        raise InputError(r"write a pattern with brackets round the score, as in Grade: (\d+)")
    changes = parse(Reanalysis, {"by_task": {task: {"outcomes": {SCORE: {"pattern": pattern}}}}})
    return reanalysis_question(db, id, changes, folder=None)


def _outcome(question: Question, task: str) -> Outcome:
    assert isinstance(question.settings, Plan)
    outcome = question.settings.task(task).rereading
    assert outcome
    return outcome
