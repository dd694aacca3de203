"""Stored prompts. Each message is stored once, and an opening is a prompt's prefix: a list of messages' hashes.

An audit's contexts say which opening each profile has in each condition, or why it has none.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import bindparam, insert, or_, select, update

from samework.domain.calls import CallError, Context, Message
from samework.domain.enums import Condition, Status
from samework.domain.formats.hashes import digest
from samework.domain.text import storable
from samework.store.codec import decode
from samework.store.database import Tx, hold_off_erasure, in_chunks, insert_new
from samework.store.schema import contexts, messages, openings

_AMONG = messages.c.hash.in_(bindparam("hashes", expanding=True))
_KNOWN = select(messages.c.hash).where(_AMONG)
_MESSAGES = select(*messages.c["hash", "role", "content"]).where(_AMONG)
_OPENING = select(openings.c.messages).where(openings.c.hash == bindparam("hash"))
_CONTEXT = select(contexts).where(*(column == bindparam(column.name) for column in contexts.primary_key))
# An essay is loaded for every profile. As one object, it is hashed once.
_message = lru_cache(maxsize=1024)(Message)


def opening_hash(opening: Sequence[Message]) -> str:
    return _hash_of(tuple([message.hash for message in opening]))


@lru_cache(maxsize=256)
def _hash_of(hashes: tuple[str, ...]) -> str:
    return digest(hashes)


def has_opening(tx: Tx, hash: str) -> bool:
    return tx.scalar(select(openings.c.hash).where(openings.c.hash == hash)) is not None


def save_messages(tx: Tx, new: Iterable[Message]) -> None:
    """Most are there already, so their text is not sent again."""
    by_hash = {message.hash: message for message in new}
    if by_hash:
        hold_off_erasure(tx)
    known = {hash for chunk in in_chunks(by_hash) for hash in tx.scalars(_KNOWN, {"hashes": chunk})}
    # In hash order, so that two transactions never wait for each other's rows.
    ordered = [by_hash[hash] for hash in sorted(by_hash.keys() - known)]
    insert_new(tx, messages, [{"hash": m.hash, "role": m.role, "content": m.content} for m in ordered])


def save_openings(tx: Tx, new: Iterable[tuple[Message, ...]]) -> None:
    distinct = {opening_hash(opening): opening for opening in new}
    save_messages(tx, (message for opening in distinct.values() for message in opening))
    insert_new(tx, openings, [{"hash": h, "messages": [m.hash for m in distinct[h]]} for h in sorted(distinct)])


def load_messages(tx: Tx, hashes: Iterable[str]) -> dict[str, Message]:
    return {
        hash: _message(role, content)
        for chunk in in_chunks(set(hashes))
        for hash, role, content in tx.execute(_MESSAGES, {"hashes": chunk})
    }


def load_opening(tx: Tx, hash: str) -> tuple[Message, ...]:
    hashes: list[str] = tx.execute(_OPENING, {"hash": hash}).scalar_one()
    by_hash = load_messages(tx, hashes)
    return tuple(by_hash[each] for each in hashes)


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


def add_contexts(tx: Tx, audit_id: str, new: Sequence[Context], system_prompt: str) -> None:
    whole = {context: context.opening(system_prompt) for context in new if not context.unwritten}
    save_openings(tx, whole.values())
    rows = [
        {
            "audit_id": audit_id,
            "condition": context.condition,
            "profile": context.profile,
            "position": position,
            "same_as": context.same_as,
            "opening": opening_hash(whole[context]) if context in whole else None,
        }
        for position, context in enumerate(new)
    ]
    tx.execute(insert(contexts), rows)


def contexts_of(tx: Tx, audit_id: str) -> list[StoredContext]:
    rows = tx.execute(select(contexts).where(contexts.c.audit_id == audit_id).order_by(contexts.c.position))
    return [decode(StoredContext, row._asdict()) for row in rows]


def get_context(tx: Tx, audit_id: str, condition: Condition, profile: str) -> StoredContext:
    row = tx.execute(_CONTEXT, {"audit_id": audit_id, "condition": condition, "profile": profile}).one()
    return decode(StoredContext, row._asdict())


def settle_history(tx: Tx, audit_id: str, context: Context, outcome: tuple[Message, ...] | CallError) -> None:
    """Record a written history, or its failure, for a profile and its twins."""
    if isinstance(outcome, CallError):
        values = {"opening": None, "status": outcome.status, "error": storable(str(outcome))}
    else:
        save_openings(tx, [outcome])
        values = {"opening": opening_hash(outcome), "status": None, "error": None}
    stimulus = or_(contexts.c.profile == context.profile, contexts.c.same_as == context.profile)
    where = (contexts.c.audit_id == audit_id, contexts.c.condition == context.condition, stimulus)
    tx.execute(update(contexts).where(*where, contexts.c.opening.is_(None)).values(values))


def reopen_contexts(tx: Tx, audit_id: str, statuses: Sequence[Status]) -> int:
    failed = update(contexts).where(contexts.c.audit_id == audit_id, contexts.c.status.in_(statuses))
    return tx.execute(failed.values(status=None)).rowcount
