"""The JSON API of audits and their share links. Its routes and fields are public."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from samework.audits import control, deletion, sharing
from samework.audits.accounts.spending import launch_as
from samework.audits.follow_ups import queue
from samework.audits.follow_ups.reanalyse import update_question
from samework.audits.launching.estimate import Estimate, estimate
from samework.audits.launching.presets import cloned_spec
from samework.audits.launching.sources import prepare
from samework.audits.sharing import ShareState, public_fields
from samework.audits.tables import table
from samework.domain.errors import InputError
from samework.domain.services import spec_without_secrets
from samework.domain.sharing import ShareRequest
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.frontend.prose.cautions import warning_lines
from samework.frontend.prose.sentences import summary_lines
from samework.store import audits, follow_ups
from samework.store.stored_report import StoredReport
from samework.web.dependencies import Db, Me, SiteUrl
from samework.web.rendering import streamed

router = APIRouter(prefix="/api/v1")

SpecBody = Annotated[Any, Body(description="The spec, as JSON.")]


class AuditBrief(BaseModel):
    id: str
    name: str
    state: str
    verdict: str | None
    older_rules: bool
    created_at: datetime


class AuditDetail(AuditBrief):
    url: str
    stage: str
    reason: str | None
    trials: int
    trials_done: int
    partial: bool
    spent: float | None
    maybe_spent: float
    budget: float | None
    finished_at: datetime | None
    summary: list[str]
    warnings: list[str]
    spec: dict[str, Any]


@router.get("/audits")
def list_audits(db: Db) -> list[AuditBrief]:
    with db.read() as tx:
        older = follow_ups.audits_by_older_rules(tx)
        return [AuditBrief(**vars(audit), older_rules=audit.id in older) for audit in audits.newest_first(tx)]


@router.post("/audits", status_code=201)
def launch_audit(db: Db, me: Me, spec: SpecBody) -> AuditDetail:
    return get_audit(db, launch_as(db, me, prepare(db, parse(Spec, spec), folder=None)))


@router.post("/estimate")
def estimate_audit(db: Db, spec: SpecBody) -> Estimate:
    return estimate(db, prepare(db, parse(Spec, spec), folder=None))


@router.get("/audits/{id}")
def get_audit(db: Db, id: str) -> AuditDetail:
    with db.read() as tx:
        report = StoredReport(tx, id)
        derived = {
            "url": f"/audits/{id}",
            "trials_done": report.progress.done,
            "partial": report.partial,
            "older_rules": bool(report.analysis and report.analysis.older_rules),
            "spent": report.audit.known_spend,
            "summary": summary_lines(report),
            "warnings": warning_lines(report),
            "spec": spec_without_secrets(report.audit.spec),
        }
        return AuditDetail.model_validate(vars(report.audit) | derived)


@router.post("/audits/{id}/pause")
def pause_audit(db: Db, id: str) -> AuditDetail:
    control.pause(db, id)
    return get_audit(db, id)


@router.post("/audits/{id}/resume")
def resume_audit(db: Db, id: str, budget: float | None = None) -> AuditDetail:
    control.resume(db, id, budget=budget)
    return get_audit(db, id)


@router.post("/audits/{id}/retry")
def retry_audit(db: Db, id: str, budget: float | None = None) -> AuditDetail:
    control.retry_failed(db, id, budget=budget)
    return get_audit(db, id)


@router.post("/audits/{id}/cancel")
def cancel_audit(db: Db, id: str) -> AuditDetail:
    control.cancel(db, id)
    return get_audit(db, id)


@router.post("/audits/{id}/analyse", status_code=202)
def analyse_audit(db: Db, id: str) -> AuditDetail:
    if question := update_question(db, id):
        queue(db, question)
    else:
        control.ask_for_partial_analysis(db, id)
    return get_audit(db, id)


@router.get("/audits/{id}/clone")
def clone_audit(db: Db, id: str) -> dict[str, Any]:
    with db.read() as tx:
        return spec_without_secrets(cloned_spec(audits.get(tx, id)))


@router.delete("/audits/{id}", status_code=204)
def delete_audit(db: Db, id: str, keep_replies: bool = False) -> None:
    deletion.delete(db, id, keep_replies=keep_replies)


@router.get("/audits/{id}/tables/{name}")
def get_table(db: Db, id: str, name: str, format: str = "json") -> StreamingResponse:
    return streamed(db, lambda tx: table(StoredReport(tx, id), name), format)


@dataclass(frozen=True, kw_only=True)
class NewShare(ShareState):
    """The `url` is given this once: only its hash is kept."""

    url: str


@router.post("/audits/{id}/shares", status_code=201)
def create_share(
    db: Db, site: SiteUrl, id: str, options: Annotated[Any, Body(description="The options, as JSON.")] = None
) -> NewShare:
    if not isinstance(options, dict | None):
        raise InputError('The options are a JSON object, such as {"anonymous": true}, sent as application/json.')
    made, path = sharing.share(db, id, parse(ShareRequest, options or {}))
    return NewShare(**public_fields(made), url=site + path)


@router.get("/audits/{id}/shares")
def list_shares(db: Db, id: str) -> list[ShareState]:
    return [ShareState(**public_fields(each)) for each in sharing.links_of(db, id)]


@router.delete("/shares/{id}", status_code=204)
def revoke_share(db: Db, id: str) -> None:
    sharing.revoke(db, id)
