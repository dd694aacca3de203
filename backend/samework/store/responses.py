"""The response cache. The first row under a key stays until it is erased."""

import json
from collections.abc import Sequence
from dataclasses import fields
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import Text, bindparam, cast, func, select

from samework.domain.calls import Reply, Request, Sampling
from samework.store import prompts
from samework.store.codec import decode, encode
from samework.store.database import Tx, in_chunks, insert_new, now
from samework.store.schema import responses

_ENOUGH = 200
_REPLY_FIELDS = tuple(field.name for field in fields(Reply) if field.compare)
_STORED = select(responses.c.key).where(responses.c.key.in_(bindparam("keys", expanding=True)))
_REPLIES = _STORED.add_columns(*responses.c[_REPLY_FIELDS])


def save(tx: Tx, answered: Sequence[tuple[Request, Reply]]) -> None:
    prompts.save_openings(tx, (request.prompt[:-1] for request, _ in answered))
    prompts.save_messages(tx, (request.prompt[-1] for request, _ in answered))
    rows = [
        {
            "key": request.key,
            "source": request.source,
            "model": request.model,
            "opening": prompts.opening_hash(request.prompt[:-1]),
            "message": request.prompt[-1].hash,
            "sampling": request.sampling.chosen(),
            "draw": request.draw,
            "created_at": now(),
            **encode(reply),
        }
        for request, reply in answered
    ]
    insert_new(tx, responses, sorted(rows, key=lambda row: row["key"]))


def load(tx: Tx, keys: Sequence[str]) -> dict[str, Reply]:
    """The replies to those of the requests that have one."""
    return {
        key: decode(Reply, dict(zip(_REPLY_FIELDS, values, strict=True)))
        for chunk in in_chunks(keys)
        for key, *values in tx.execute(_REPLIES, {"keys": chunk}).all()
    }


def stored(tx: Tx, keys: Sequence[str]) -> set[str]:
    return {key for chunk in in_chunks(keys) for key in tx.scalars(_STORED, {"keys": chunk})}


def count(tx: Tx) -> int:
    return tx.execute(select(func.count()).select_from(responses)).scalar_one()


class Mark(NamedTuple):
    """The cache at one moment: its size, and its newest row."""

    size: int = 0
    id: int = 0
    key: str = ""


def mark(tx: Tx) -> Mark:
    newest = tx.execute(select(responses.c.id, responses.c.key).order_by(responses.c.id.desc()).limit(1)).first()
    return Mark(_count_to(tx, newest.id), *newest) if newest else Mark()


def erased_since(tx: Tx, then: Mark) -> bool:
    """SQLite gives an erased row's id to the next, so the key is compared too."""
    key = tx.scalar(select(responses.c.key).where(responses.c.id == then.id)) or ""
    return key != then.key or _count_to(tx, then.id) < then.size


def _count_to(tx: Tx, id: int) -> int:
    return count(tx) - tx.execute(select(func.count()).where(responses.c.id > id)).scalar_one()


def usual_length(tx: Tx, source: str, model: str, sampling: Sampling, messages: Sequence[str]) -> float | None:
    """The mean completion tokens of some stored replies that were made with these settings.

    They are replies to the `messages`, by hash, if any is stored: another task may have the same settings.
    """
    alike = cast(responses.c.sampling, Text) == json.dumps(sampling.chosen())
    ours = responses.c.source == source, responses.c.model == model, alike, responses.c.completion_tokens.is_not(None)
    some = select(responses.c.completion_tokens).where(*ours).limit(_ENOUGH)
    own = some.where(responses.c.message.in_(messages[:_ENOUGH]))
    lengths = tx.scalars(some).all()
    return fmean((tx.scalars(own).all() if messages else ()) or lengths) if lengths else None
