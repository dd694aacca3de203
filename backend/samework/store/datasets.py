"""Stored sets: items, pairs, profiles and norms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import Row, select, update

from samework.domain.errors import NotFoundError
from samework.domain.library import UPLOADED, About
from samework.domain.material import ItemSet, Norms, Origin, PairSet, Panel, Profile
from samework.domain.plan import Plan
from samework.domain.slot_values import Subjects
from samework.store.cache import cache_of
from samework.store.codec import decode, encode
from samework.store.database import Tx, hold_off_erasure, insert_new, now
from samework.store.schema import datasets, members

AnySet = ItemSet | Panel | PairSet | Norms
D = TypeVar("D", ItemSet, Panel, PairSet, Norms)

# A set's kind is also the name of the field that holds its members.
KINDS = {ItemSet: "items", Panel: "profiles", PairSet: "pairs", Norms: "norms"}


@dataclass(frozen=True)
class Entry:
    """A stored set without its members. Only one that was saved by a user has `about`, and not all of those."""

    id: str
    kind: str
    size: int
    origin: Origin
    about: About | None
    uploaded_at: datetime | None


def save(tx: Tx, dataset: AnySet, *, uploaded: bool = False, id: str | None = None) -> str:
    """An uploaded set is offered for new audits; any other is one audit's frozen sample. A bundle gives the `id`."""
    id, kind, header = id or dataset.hash, KINDS[type(dataset)], encode(dataset)
    rows = [{"dataset_id": id, "position": at, "content": member} for at, member in enumerate(header.pop(kind))]
    row = {"id": id, "kind": kind, "name": dataset.origin.name, "size": len(rows), "header": header}
    hold_off_erasure(tx)
    insert_new(tx, datasets, [row])
    insert_new(tx, members, rows)
    if uploaded:
        set_listed(tx, id, listed=True)
    return id


def kind_of(tx: Tx, id: str) -> str | None:
    kind: str | None = tx.scalar(select(datasets.c.kind).where(datasets.c.id == id))
    return kind


def load(tx: Tx, kind: type[D], id: str, *, first: int | None = None) -> D:
    """With `first` it has only so many members, and is good only to be shown."""
    field = KINDS[kind]
    header = tx.scalar(select(datasets.c.header).where(datasets.c.id == id, datasets.c.kind == field))
    if header is None:
        raise NotFoundError(f"no set of {field} is stored as “{id}”; upload it first.")
    content = select(members.c.content).where(members.c.dataset_id == id).order_by(members.c.position)
    return decode(kind, {**header, field: list(tx.scalars(content.limit(first)))})


def load_cached(tx: Tx, kind: type[D], id: str) -> D:
    return cache_of(tx).fetch((kind.__name__, id), lambda: load(tx, kind, id))


def subjects(tx: Tx, plan: Plan, task: str) -> Subjects:
    of_task = plan.task(task)
    return Subjects(load_cached(tx, of_task.type.item_set, of_task.items), load_cached(tx, Panel, plan.panel))


def profiles_at(tx: Tx, id: str, places: Sequence[int]) -> list[Profile]:
    query = select(members.c.content).where(members.c.dataset_id == id, members.c.position.in_(places))
    return [decode(Profile, content) for content in tx.scalars(query.order_by(members.c.position))]


def describe(tx: Tx, id: str, about: About) -> None:
    tx.execute(update(datasets).where(datasets.c.id == id).values(about=encode(about)))


def set_listed(tx: Tx, id: str, *, listed: bool) -> None:
    hold_off_erasure(tx)
    tx.execute(update(datasets).where(datasets.c.id == id).values(uploaded_at=now() if listed else None))


def named_in(plan: Plan, spec: Mapping[str, Any]) -> list[str]:
    """The sets and files that a stored spec names and its audit reads."""
    profiles = spec.get("profiles") if plan.crossed_tasks else None
    named = [task.get("items") for task in spec.get("tasks", ())]
    named += [spec.get("norms"), profiles.get("source") if isinstance(profiles, dict) else profiles]
    return list(filter(None, named))


def used_by(plan: Plan, spec: Mapping[str, Any]) -> set[str]:
    """The ids of a plan's samples, and of the sets that they were drawn from, which a clone draws from again."""
    saved = [name.removeprefix(UPLOADED) for name in named_in(plan, spec) if name.startswith(UPLOADED)]
    return set(filter(None, [*saved, plan.panel, plan.placebos, plan.norms, *(task.items for task in plan.tasks)]))


def require(tx: Tx, ids: set[str]) -> None:
    """Check that sets which were read earlier are still stored. They then stay until the transaction ends."""
    hold_off_erasure(tx)
    if ids - set(tx.scalars(select(datasets.c.id).where(datasets.c.id.in_(ids)))):
        raise NotFoundError("A set that this needs has just been erased; try again, and add its file if you are asked.")


def entry(tx: Tx, id: str) -> Entry | None:
    row = tx.execute(select(datasets).where(datasets.c.id == id)).first()
    return None if row is None else _entry(row)


def listed(tx: Tx) -> list[Entry]:
    """Newest first."""
    query = select(datasets).where(datasets.c.uploaded_at.is_not(None)).order_by(datasets.c.uploaded_at.desc())
    return [_entry(row) for row in tx.execute(query)]


def _entry(row: Row[Any]) -> Entry:
    return decode(Entry, {**row._asdict(), "origin": row.header["origin"]})
