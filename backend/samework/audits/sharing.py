"""Making, listing and revoking the links by which someone with no account reads an audit."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from samework.domain.errors import InputError
from samework.domain.sharing import Disclosure, Share, ShareRequest
from samework.settings.logs import log_event
from samework.store import audits, shares
from samework.store.database import Database
from samework.store.starter_material import is_all_starter
from samework.store.stored_report import StoredReport

_TOKEN_BYTES = 20


@dataclass(frozen=True, kw_only=True)
class ShareState:
    """`state` is live, expired or revoked."""

    id: str
    audit_id: str
    label: str
    anonymous: bool
    replies: bool
    work: bool
    view: str
    analysis: int | None
    state: str
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


def public_fields(link: Share) -> dict[str, Any]:
    """Those of a `ShareState`, which is how programs are given a link, in Python and over HTTP."""
    fields = vars(link) | vars(link.disclosure)
    del fields["disclosure"]
    return fields


def disclosure_for(report: StoredReport, asked: ShareRequest) -> Disclosure:
    shown = asked.disclosure(starter=asked.work is None and is_all_starter(report))
    if shown.replies and not shown.work and any(task.type.prepares for task in report.plan.tasks):
        raise InputError(
            "a rewriting run's replies are the work in other words; show both or neither.", field="replies"
        )
    return shown


def share(db: Database, audit_id: str, asked: ShareRequest) -> tuple[Share, str]:
    """The link and its path, which can't be had again."""
    # Hex, because a link goes into papers: LaTeX trips on an underscore, and a hyphen may be taken for a line break's.
    token = secrets.token_hex(_TOKEN_BYTES)
    with db.write() as tx:
        audit = audits.get(tx, audit_id, lock=True)
        report = StoredReport(tx, audit.id, analysis=asked.analysis)
        made = shares.add(tx, report, asked, disclosure_for(StoredReport(tx, audit.id), asked), token)
    log_event(audit.id, f"It was shared by the link {made.id}.")
    return made, f"/s/{token}"


def links_of(db: Database, audit_id: str) -> list[Share]:
    with db.read() as tx:
        return shares.of_audit(tx, audits.get(tx, audit_id).id)


def revoke(db: Database, share_id: str) -> Share:
    with db.write() as tx:
        revoked = shares.revoke(tx, share_id)
    log_event(revoked.audit_id, f"Its link {revoked.id} was revoked.")
    return revoked
