"""Trials as a reader sees them: each with its reply and its measures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import FromClause, Select, Text, and_, bindparam, case, cast, func, null, select

from samework.domain.enums import Condition, Status
from samework.domain.text import storable
from samework.store import measures, search
from samework.store.cache import cache_of
from samework.store.database import Tx
from samework.store.schema import contexts, responses, trials

Ids = NDArray[np.int64]
"""Trials' ids, rising, which is the order in which they were planned."""
MetricKeys = Mapping[str, Mapping[str, str]]
"""For each task, the key under which each of its metrics is cached."""
READING = "reading"
"""Among a text task's keys: not a metric, but the measure that gave each reply its status."""

_OF_RESPONSE = ("text", "model_version", "prompt_tokens", "completion_tokens", "created_at")
_PLAIN = ("id", "model", "task", "item", "profile", "variant", "repeat", "error", "message", "response")
_OF_TRIAL = (*_PLAIN, "condition", "status", "cached")
_AS_STORED = (*_PLAIN, "same_as", *_OF_RESPONSE)
_IDS_AT_ONCE = 2000
_QUERY_BYTES = 500_000


@dataclass(frozen=True)
class Outcome:
    """A settled trial. `status` is None until its reply is measured; `same_as` names the twin that is counted."""

    id: int
    model: str
    task: str
    condition: Condition
    item: str
    profile: str
    variant: str
    repeat: int
    same_as: str | None
    status: Status | None
    error: str | None
    message: str
    response: str | None
    cached: bool
    text: str | None
    model_version: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    created_at: datetime | None
    values: dict[str, float | None]
    coverage: dict[str, float | None]


@dataclass(frozen=True)
class Where:
    """Which trials; None means any. `value` is a metric's name and the value that it must have."""

    id: int | None = None
    model: str | None = None
    task: str | None = None
    condition: str | None = None
    status: str | None = None
    variant: str | None = None
    items: Sequence[str] | None = None
    profiles: Sequence[str] | None = None
    value: tuple[str, float] | None = None
    search: str | None = None


@dataclass(frozen=True)
class Count:
    """It is not `whole` if a search stopped before its end, so that there may be more."""

    found: int
    whole: bool = True


def matching(
    tx: Tx,
    audit_id: str,
    keys: MetricKeys,
    where: Where,
    *,
    only: Select[Any] | None = None,
    limit: int | None = None,
    among: FromClause = trials,
    final: bool = False,
) -> Ids:
    """`among` may be the trials as they once stood, and `only` may select the ids of some of the audit's.

    `final` says that all have ended, and were indexed for search.
    """
    id = among.c.id
    query = select(id).where(among.c.audit_id == audit_id if only is None else id.in_(only))
    query = query if final else query.where(among.c.settled_at.is_not(None))
    for name in ("id", "model", "task", "condition", "status", "variant"):
        if (wanted := getattr(where, name)) is not None:
            query = query.where(among.c[name] == (wanted if name == "id" else storable(wanted)))
    for column, values in ((among.c.item, where.items), (among.c.profile, where.profiles)):
        if values is not None:
            query = query.where(column.in_([storable(value) for value in values]))
    source = among
    if where.search:
        query = query.where(search.holds(tx, where.search))
        if final and (narrowed := search.candidates(tx, audit_id, where.search)):
            index, test = narrowed
            # The sum makes SQLite start from the index. It would otherwise search it anew for each trial.
            query, source, id = query.where(test), index.join(among, id == index.c.rowid + 0), index.c.rowid
    if where.search or where.value is not None:
        source = source.join(responses, responses.c.key == among.c.response)
    if where.value is not None:
        source, measure = _with_measure(source, keys, where.value[0], among)
        query = query.where(measure.c.value == where.value[1])
    found = (query if limit is None else query.order_by(id).limit(limit)).select_from(source).subquery()
    # As one text, a study's ids come four times as fast as they do in rows.
    listed = tx.scalar(select(func.aggregate_strings(cast(found.c.id, Text), ",")))
    return np.sort(np.fromstring(listed or "", np.int64, sep=","), kind="stable")


def with_ids(tx: Tx, keys: MetricKeys, ids: Ids, *, among: FromClause = trials) -> Iterator[Outcome]:
    """Streamed."""
    # To build the query takes longer than to run it.
    query = cache_of(tx).fetch(("outcomes", repr(keys), among), lambda: _by_ids(keys, among), lambda _: _QUERY_BYTES)
    metrics = {task: _metrics({task: of_task}) for task, of_task in keys.items()}
    for start in range(0, len(ids), _IDS_AT_ONCE):
        rows = tx.execute(query, {"ids": ids[start : start + _IDS_AT_ONCE].tolist()})
        names = list(rows.keys())
        yield from (_outcome(dict(zip(names, row, strict=True)), metrics) for row in rows.all())


def latest(tx: Tx, audit_id: str, limit: int) -> list[Outcome]:
    ours = select(trials.c.id).where(trials.c.audit_id == audit_id, trials.c.settled_at.is_not(None))
    ids = tx.scalars(ours.order_by(trials.c.settled_at.desc(), trials.c.id.desc()).limit(limit)).all()
    return sorted(with_ids(tx, {}, np.sort(ids)), key=lambda outcome: ids.index(outcome.id))


def _with_measure(
    source: FromClause, keys: MetricKeys, metric: str, trials: FromClause
) -> tuple[FromClause, FromClause]:
    """`source`, which has trials and their responses, joined to each one's measure; and the measures' table."""
    by_task = {task: measures.id_of(of_task[metric]) for task, of_task in keys.items() if metric in of_task}
    return measures.joined(source, case(by_task, value=trials.c.task) if by_task else null())


def _metrics(keys: MetricKeys) -> list[str]:
    return list(dict.fromkeys(metric for of_task in keys.values() for metric in of_task if metric != READING))


def _by_ids(keys: MetricKeys, trials: FromClause) -> Select[Any]:
    its_context = and_(*(contexts.c[name] == trials.c[name] for name in ("audit_id", "condition", "profile")))
    source: FromClause = trials.outerjoin(contexts, its_context)
    source = source.outerjoin(responses, responses.c.key == trials.c.response)
    columns: list[Any] = [*trials.c[_OF_TRIAL], contexts.c.same_as, *responses.c[_OF_RESPONSE]]
    for metric in _metrics(keys):
        source, measure = _with_measure(source, keys, metric, trials)
        columns += [measure.c.value.label(metric), measure.c.coverage.label(f"{metric}_coverage")]
    wanted = trials.c.id.in_(bindparam("ids", expanding=True))
    return select(*columns).select_from(source).where(wanted).order_by(trials.c.id)


def _outcome(row: dict[str, Any], metrics: Mapping[str, list[str]]) -> Outcome:
    its_metrics = metrics.get(row["task"], ())
    return Outcome(
        **{name: row[name] for name in _AS_STORED},
        condition=Condition(row["condition"]),
        status=Status(row["status"]) if row["status"] else None,
        cached=bool(row["cached"]),
        values={metric: row[metric] for metric in its_metrics},
        coverage={metric: row[f"{metric}_coverage"] for metric in its_metrics},
    )
