"""Share links. A token is known here only by its hash, so a copy of the database opens none."""

import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, bindparam, insert, literal, select, update

from samework.domain.errors import NotFoundError
from samework.domain.sharing import Disclosure, Share, ShareRequest
from samework.domain.text import storable
from samework.store.codec import decode, encode
from samework.store.database import Tx, now
from samework.store.redacted_report import RedactedReport
from samework.store.schema import loose_trials, shares
from samework.store.secret_files import hash_of_secret
from samework.store.snapshot import Snapshot
from samework.store.stored_report import StoredReport

# Up to release 0.3.0 replies were on by default, so a link that lacks this mark did not ask for them.
_CHOSEN = "replies_chosen"
_BY_TOKEN = select(shares).where(shares.c.token_hash == bindparam("hash"))


def add(tx: Tx, report: StoredReport, asked: ShareRequest, disclosure: Disclosure, token: str) -> Share:
    id, frozen = f"s{secrets.token_hex(6)}", report.frozen()
    snapshot = frozen.snapshot
    assert snapshot
    tx.execute(
        insert(shares).values(
            id=id,
            token_hash=hash_of_secret(token),
            audit_id=report.audit.id,
            label=asked.label or "",
            disclosure=encode(disclosure) | {_CHOSEN: True},
            view=asked.view,
            moment=encode(snapshot),
            created_at=snapshot.at,
            expires_at=snapshot.at + timedelta(days=asked.expires_in_days) if asked.expires_in_days else None,
        )
    )
    unsettled = frozen.unsettled().add_columns(literal(id))
    tx.execute(insert(loose_trials).from_select(["trial_id", "status", "share_id"], unsettled))
    return get(tx, id)


def get(tx: Tx, id: str) -> Share:
    row = tx.execute(select(shares).where(shares.c.id == storable(id))).first()
    if row is None:
        raise NotFoundError(f"There is no link “{storable(id)}”; its audit’s Share page shows the ids.")
    return _share(row)


def of_audit(tx: Tx, audit_id: str) -> list[Share]:
    """Newest first, whether live or not."""
    query = select(shares).where(shares.c.audit_id == audit_id).order_by(shares.c.created_at.desc(), shares.c.id)
    return [_share(row) for row in tx.execute(query)]


def revoke(tx: Tx, id: str) -> Share:
    id = get(tx, id).id
    tx.execute(update(shares).where(shares.c.id == id, shares.c.revoked_at.is_(None)).values(revoked_at=now()))
    return get(tx, id)


def live_id(tx: Tx, token: str) -> str | None:
    """As `opened`, for one who needs no report."""
    row = _live(tx, token)
    return row.id if row else None


def opened(tx: Tx, token: str) -> tuple[Share, RedactedReport] | None:
    """None alike for a link that was revoked, has expired or never was."""
    if (row := _live(tx, token)) is None:
        return None
    share, snapshot = _share(row), decode(Snapshot, row.moment | {"link": row.id})
    stored = StoredReport(tx, share.audit_id, analysis=share.analysis, snapshot=snapshot)
    return share, RedactedReport(stored, share.disclosure)


def _live(tx: Tx, token: str) -> Row[Any] | None:
    row = tx.execute(_BY_TOKEN, {"hash": hash_of_secret(token)}).first()
    return row if row and _state(row) == "live" else None


def _state(row: Row[Any]) -> str:
    return "revoked" if row.revoked_at else "expired" if row.expires_at and row.expires_at <= now() else "live"


def _share(row: Row[Any]) -> Share:
    unasked = {} if row.disclosure["work"] or _CHOSEN in row.disclosure else {"replies": False}
    derived = {"analysis": row.moment["exploration"], "state": _state(row), "disclosure": row.disclosure | unasked}
    return decode(Share, row._asdict() | derived)
