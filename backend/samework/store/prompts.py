"""Messages, each stored once, and the openings that list them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sqlalchemy import bindparam, select

from samework.domain.calls import Message
from samework.domain.hashing import digest
from samework.store.database import Tx, in_chunks, insert_new
from samework.store.erasure_lock import hold_off_erasure
from samework.store.schema import messages, openings

_AMONG = messages.c.hash.in_(bindparam("hashes", expanding=True))
_KNOWN = select(messages.c.hash).where(_AMONG)
_MESSAGES = select(*messages.c["hash", "role", "content"]).where(_AMONG)
_OPENING = select(openings.c.messages).where(openings.c.hash == bindparam("hash"))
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
    known = {hash for chunk in in_chunks(list(by_hash)) for hash in tx.scalars(_KNOWN, {"hashes": chunk})}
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
        for chunk in in_chunks(list(set(hashes)))
        for hash, role, content in tx.execute(_MESSAGES, {"hashes": chunk})
    }


def load_opening(tx: Tx, hash: str) -> tuple[Message, ...]:
    hashes: list[str] = tx.execute(_OPENING, {"hash": hash}).scalar_one()
    by_hash = load_messages(tx, hashes)
    return tuple(by_hash[each] for each in hashes)
