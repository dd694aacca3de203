"""Batches: each is recorded before the service hears of it, and stays until its audit is deleted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import insert, select, update

from samework.domain.enums import Stage, State
from samework.domain.plan import AuditRecord
from samework.store.batches import members
from samework.store.codec import decode
from samework.store.database import Tx, clock
from samework.store.schema.batches import batches


class Phase(StrEnum):
    """The service may or may not have a batch that is `sending`. A `collected` one has only files left there."""

    SENDING = "sending"
    OUT = "out"
    COLLECTED = "collected"
    CLOSED = "closed"


@dataclass(frozen=True)
class Batch:
    """`key` is our name for it, and `model` its route's. `files` are the service's, the uploaded one first.

    `asked_at` is when its creation was asked for, unless that was plainly refused. `status` and `done` are as the
    service last told them. `setback` says why it never ran, and `room` how many bytes may then be out at once.
    `trouble` is why the last step on it failed.
    """

    id: int
    audit_id: str
    key: str
    model: str
    phase: Phase
    calls: int
    bytes: int
    ceiling: float
    files: tuple[str, ...]
    created_at: datetime
    asked_at: datetime | None = None
    service_id: str | None = None
    status: str | None = None
    done: int = 0
    ended_at: datetime | None = None
    setback: str | None = None
    room: int | None = None
    trouble: str | None = None

    @property
    def pending(self) -> bool:
        return self.phase in (Phase.SENDING, Phase.OUT)


@dataclass(frozen=True)
class Standing:
    """All of an audit's batches, oldest first, and how many of its trials wait to be put in one."""

    batches: Sequence[Batch] = ()
    unsent: int = 0

    @property
    def pending(self) -> list[Batch]:
        return [batch for batch in self.batches if batch.pending]

    @property
    def set_aside(self) -> float:
        return sum(batch.ceiling for batch in self.pending)


def add(tx: Tx, audit_id: str, key: str, model: str, *, calls: int, bytes: int, ceiling: float) -> Batch:
    row = {"audit_id": audit_id, "key": key, "model": model, "calls": calls, "bytes": bytes, "ceiling": ceiling}
    added = insert(batches).values(**row, phase=Phase.SENDING, files=[], done=0, created_at=clock(tx))
    return decode(Batch, tx.execute(added.returning(batches)).one()._asdict())


def change(tx: Tx, batch: Batch, **values: object) -> Batch:
    changed = update(batches).where(batches.c.id == batch.id).values(values)
    return decode(Batch, tx.execute(changed.returning(batches)).one()._asdict())


def of_audit(tx: Tx, audit_id: str) -> list[Batch]:
    rows = tx.execute(select(batches).where(batches.c.audit_id == audit_id).order_by(batches.c.id))
    return [decode(Batch, row._asdict()) for row in rows]


def unclosed(tx: Tx, audit_id: str) -> list[Batch]:
    return [batch for batch in of_audit(tx, audit_id) if batch.phase is not Phase.CLOSED]


def forget_trouble(tx: Tx, audit_id: str) -> None:
    """Before another try, whose outcome is what counts."""
    tx.execute(
        update(batches).where(batches.c.audit_id == audit_id, batches.c.phase != Phase.CLOSED).values(trouble=None)
    )


def standing(tx: Tx, audit: AuditRecord) -> Standing:
    if not audit.plan.batched:
        return Standing()
    sending = audit.stage is Stage.GENERATE and audit.state is not State.CANCELLED
    return Standing(of_audit(tx, audit.id), members.count_unsent(tx, audit.id, audit.plan.batched) if sending else 0)
