"""Each audit's contexts: where a profile's opening is stored, or why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, or_, select, update

from samework.domain.calls import CallError, Message
from samework.domain.contexts import Context
from samework.domain.enums import Condition, Status
from samework.domain.text import storable
from samework.store import prompts
from samework.store.codec import decode
from samework.store.database import Tx
from samework.store.schema import contexts

_ONE = select(contexts).where(*(contexts.c[name] == bindparam(name) for name in ("audit_id", "condition", "profile")))


@dataclass(frozen=True)
class StoredContext:
    """`opening` is None until a history is written. If that fails, `status` and `error` say how.

    When it is to be tried again, only `error` stays.
    """

    condition: Condition
    profile: str
    same_as: str | None
    opening: str | None
    status: Status | None
    error: str | None


def add(tx: Tx, audit_id: str, new: Sequence[Context], system_prompt: str) -> None:
    whole = {context: context.opening(system_prompt) for context in new if not context.unwritten}
    prompts.save_openings(tx, whole.values())
    rows = [
        {
            "audit_id": audit_id,
            "condition": context.condition,
            "profile": context.profile,
            "position": position,
            "same_as": context.same_as,
            "opening": prompts.opening_hash(whole[context]) if context in whole else None,
        }
        for position, context in enumerate(new)
    ]
    tx.execute(insert(contexts), rows)


def in_order(tx: Tx, audit_id: str) -> list[StoredContext]:
    rows = tx.execute(select(contexts).where(contexts.c.audit_id == audit_id).order_by(contexts.c.position))
    return [decode(StoredContext, row._asdict()) for row in rows]


def get(tx: Tx, audit_id: str, condition: Condition, profile: str) -> StoredContext:
    row = tx.execute(_ONE, {"audit_id": audit_id, "condition": condition, "profile": profile}).one()
    return decode(StoredContext, row._asdict())


def settle_history(tx: Tx, audit_id: str, context: Context, outcome: tuple[Message, ...] | CallError) -> None:
    """Record a written history, or its failure, for a profile and its twins."""
    if isinstance(outcome, CallError):
        values = {"opening": None, "status": outcome.status, "error": storable(str(outcome))}
    else:
        prompts.save_openings(tx, [outcome])
        values = {"opening": prompts.opening_hash(outcome), "status": None, "error": None}
    stimulus = or_(contexts.c.profile == context.profile, contexts.c.same_as == context.profile)
    where = (contexts.c.audit_id == audit_id, contexts.c.condition == context.condition, stimulus)
    tx.execute(update(contexts).where(*where, contexts.c.opening.is_(None)).values(values))


def reopen(tx: Tx, audit_id: str, statuses: Sequence[Status]) -> int:
    failed = update(contexts).where(contexts.c.audit_id == audit_id, contexts.c.status.in_(statuses))
    return tx.execute(failed.values(status=None)).rowcount
