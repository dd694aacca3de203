"""The JSON API of follow-ups. Each is queued, and its address then tells its `state`: pending, done or failed."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from samework.audits.follow_ups import queue, self_check_question
from samework.audits.follow_ups.compare import comparison_question
from samework.audits.follow_ups.judges import find_judges, queue_with_judges
from samework.audits.follow_ups.reanalyse import reanalysis_question
from samework.audits.tables import comparison_table, table
from samework.domain.enums import AnalysisKind
from samework.domain.errors import InputError
from samework.domain.follow_ups import ComparisonRequest, Reanalysis, SelfCheck, SelfCheckRequest
from samework.domain.spec_io import parse
from samework.frontend.prose.cautions import warning_lines
from samework.frontend.prose.changes import comparison_lines
from samework.frontend.prose.follow_ups import audit_differences, changes_asked, exploratory_lines, self_check_lines
from samework.frontend.prose.sentences import summary_lines
from samework.store import follow_ups
from samework.store.comparison import ComparisonReport
from samework.store.follow_ups import FollowUp
from samework.store.stored_report import StoredReport
from samework.web.dependencies import Db
from samework.web.rendering import streamed

router = APIRouter(prefix="/api/v1")

Settings = Annotated[Any, Body(description="The settings, as JSON.")]


class FollowUpState(BaseModel):
    """`reason` says why it failed. It is `stale` if an audit's failed calls have been made again since."""

    audit_id: str
    number: int
    state: str
    reason: str | None
    stale: bool
    older_rules: bool
    created_at: datetime
    url: str


class AnalysisBrief(FollowUpState):
    exploratory: bool = True
    verdict: str | None
    differences: list[str]


class AnalysisDetail(AnalysisBrief):
    summary: list[str]
    warnings: list[str]


class SelfCheckDetail(FollowUpState):
    summary: list[str]
    rows: list[dict[str, Any]]


class ComparisonDetail(FollowUpState):
    before: str
    after: str
    models: list[tuple[str, str]]
    differences: list[str]
    summary: list[str]


@router.post("/audits/{id}/analyses", status_code=202)
def reanalyse_audit(db: Db, id: str, changes: Settings) -> AnalysisDetail:
    asked = parse(Reanalysis, _fields(changes))
    question = reanalysis_question(db, id, asked, folder=None)
    judges = find_judges(db, question, folder=None)
    made = queue_with_judges(db, question, judges, asked.budget) if judges else queue(db, question)
    return get_analysis(db, id, made.number)


@router.get("/audits/{id}/analyses")
def list_analyses(db: Db, id: str) -> list[AnalysisBrief]:
    with db.read() as tx:
        report = StoredReport(tx, id)
        return [_brief(report, asked) for asked in report.follow_ups(AnalysisKind.EXPLORATORY)]


@router.get("/audits/{id}/analyses/{number}")
def get_analysis(db: Db, id: str, number: int) -> AnalysisDetail:
    with db.read() as tx:
        asked = follow_ups.get(tx, id, AnalysisKind.EXPLORATORY, number)
        report = StoredReport(tx, id, analysis=number if asked.analysis_id else None)
        return AnalysisDetail(
            **dict(_brief(report, asked)),
            summary=[*exploratory_lines(report), *summary_lines(report)] if report.exploratory else [],
            warnings=warning_lines(report) if report.exploratory else [],
        )


@router.get("/audits/{id}/analyses/{number}/tables/{name}")
def get_analysis_table(db: Db, id: str, number: int, name: str, format: str = "json") -> StreamingResponse:
    return streamed(db, lambda tx: table(StoredReport(tx, id, analysis=number), name), format)


@router.post("/audits/{id}/self-checks", status_code=202)
def check_audit(db: Db, id: str, settings: Settings = None) -> SelfCheckDetail:
    asked = parse(SelfCheckRequest, _fields({} if settings is None else settings))
    return get_self_check(db, id, queue(db, self_check_question(db, id, asked)).number)


@router.get("/audits/{id}/self-checks/{number}")
def get_self_check(db: Db, id: str, number: int) -> SelfCheckDetail:
    with db.read() as tx:
        asked = follow_ups.get(tx, id, AnalysisKind.SELF_CHECK, number)
        rows = StoredReport(tx, id).answer(asked, SelfCheck)
    summary = self_check_lines(rows) if asked.analysis_id else []
    return SelfCheckDetail(**_state(asked, f"/audits/{id}/checks"), summary=summary, rows=[*map(asdict, rows)])


@router.post("/comparisons", status_code=202)
def compare_audits(db: Db, settings: Settings) -> ComparisonDetail:
    asked = queue(db, comparison_question(db, parse(ComparisonRequest, _fields(settings))))
    return get_comparison(db, asked.question.audit_id, asked.number)


@router.get("/audits/{id}/comparisons/{number}")
def get_comparison(db: Db, id: str, number: int) -> ComparisonDetail:
    with db.read() as tx:
        found = ComparisonReport(tx, id, number)
        return ComparisonDetail(
            **_state(found.asked, found.url),
            before=found.before.audit.id,
            after=found.after.audit.id,
            models=[(old, new) for new, old in found.matching.models.items()],
            differences=audit_differences(found),
            summary=comparison_lines(found) if found.asked.analysis_id else [],
        )


@router.get("/audits/{id}/comparisons/{number}/tables/{name}")
def get_comparison_table(db: Db, id: str, number: int, name: str, format: str = "json") -> StreamingResponse:
    return streamed(db, lambda tx: comparison_table(ComparisonReport(tx, id, number), name), format)


def _fields(body: object) -> object:
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object of settings, sent as application/json.")
    return body


def _state(asked: FollowUp, url: str) -> dict[str, Any]:
    named = {"audit_id": asked.question.audit_id, "number": asked.number, "url": url}
    named |= {"older_rules": asked.older_rules}
    return named | {"state": asked.state, "reason": asked.failure, "stale": asked.stale, "created_at": asked.created_at}


def _brief(report: StoredReport, asked: FollowUp) -> AnalysisBrief:
    state = _state(asked, f"/audits/{report.audit.id}/analyses/{asked.number}")
    return AnalysisBrief(**state, verdict=asked.verdict, differences=changes_asked(report, asked))
