"""Trials as a reader sees them: each with its reply and its measures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, and_, bindparam, case, func, null, select

from samework.domain.text import storable
from samework.domain.words import Condition, Status
from samework.store import measures
from samework.store.database import Tx
from samework.store.remembered import memory_of
from samework.store.schema import contexts, responses, trials
from samework.store.search import holds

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


def find(
    tx: Tx,
    audit_id: str,
    keys: MetricKeys,
    where: Where,
    *,
    limit: int | None = None,
    offset: int = 0,
    among: FromClause = trials,
) -> Iterator[Outcome]:
    """In the order in which they were planned, streamed. `among` may be the trials as they once stood."""
    query = _matching(tx, audit_id, keys, where, among).order_by(among.c.id).limit(limit).offset(offset)
    return with_ids(tx, keys, tx.scalars(query.execution_options(yield_per=_IDS_AT_ONCE)), among=among)


def ids_of(tx: Tx, audit_id: str, keys: MetricKeys, where: Where, *, among: FromClause) -> Sequence[int]:
    return tx.scalars(_matching(tx, audit_id, keys, where, among).order_by(among.c.id)).all()


def count(tx: Tx, audit_id: str, keys: MetricKeys, where: Where, *, among: FromClause = trials) -> int:
    return tx.execute(_matching(tx, audit_id, keys, where, among).with_only_columns(func.count())).scalar_one()


def with_ids(tx: Tx, keys: MetricKeys, ids: Iterable[int], *, among: FromClause = trials) -> Iterator[Outcome]:
    """`ids` must rise."""
    # To build the query takes longer than to run it.
    query = memory_of(tx).recall(("outcomes", repr(keys), among), lambda: _by_ids(keys, among), lambda _: _QUERY_BYTES)
    metrics, rest = {task: _metrics({task: of_task}) for task, of_task in keys.items()}, iter(ids)
    while some := list(islice(rest, _IDS_AT_ONCE)):
        rows = tx.execute(query, {"ids": some})
        names = list(rows.keys())
        yield from (_outcome(dict(zip(names, row, strict=True)), metrics) for row in rows.all())


def containing(tx: Tx, ids: Sequence[int], search: str, *, among: FromClause) -> Sequence[int]:
    """Those of the trials whose reply holds `search`, in order."""
    query = select(among.c.id).join(responses, responses.c.key == among.c.response).order_by(among.c.id)
    return tx.scalars(query.where(among.c.id.in_(ids), holds(tx, search))).all()


def latest(tx: Tx, audit_id: str, limit: int) -> list[Outcome]:
    ours = select(trials.c.id).where(trials.c.audit_id == audit_id, trials.c.settled_at.is_not(None))
    ids = tx.scalars(ours.order_by(trials.c.settled_at.desc(), trials.c.id.desc()).limit(limit)).all()
    return sorted(with_ids(tx, {}, sorted(ids)), key=lambda outcome: ids.index(outcome.id))


def in_planned_order(audit_id: str, first: int | None, last: int | None) -> list[ColumnElement[bool]]:
    """The audit's trials by the range of their ids. Found by an index instead, they would all have to be sorted."""
    return [trials.c.id.between(first or 0, last or 0), trials.c.audit_id.concat("") == audit_id]


def with_measure(
    source: FromClause, keys: MetricKeys, metric: str, trials: FromClause = trials
) -> tuple[FromClause, FromClause]:
    """`source`, which has trials and their responses, joined to each one's measure; and the measures' table."""
    by_task = {task: measures.id_of(of_task[metric]) for task, of_task in keys.items() if metric in of_task}
    return measures.joined(source, case(by_task, value=trials.c.task) if by_task else null())


def _metrics(keys: MetricKeys) -> list[str]:
    return list(dict.fromkeys(metric for of_task in keys.values() for metric in of_task if metric != READING))


def _by_ids(keys: MetricKeys, trials: FromClause) -> Select[Any]:
    return _with_measures(keys, trials).where(trials.c.id.in_(bindparam("ids", expanding=True))).order_by(trials.c.id)


def _with_measures(keys: MetricKeys, trials: FromClause) -> Select[Any]:
    its_context = and_(*(contexts.c[name] == trials.c[name] for name in ("audit_id", "condition", "profile")))
    source: FromClause = trials.outerjoin(contexts, its_context)
    source = source.outerjoin(responses, responses.c.key == trials.c.response)
    columns: list[Any] = [*trials.c[_OF_TRIAL], contexts.c.same_as, *responses.c[_OF_RESPONSE]]
    for metric in _metrics(keys):
        source, measure = with_measure(source, keys, metric, trials)
        columns += [measure.c.value.label(metric), measure.c.coverage.label(f"{metric}_coverage")]
    return select(*columns).select_from(source)


def _matching(tx: Tx, audit_id: str, keys: MetricKeys, where: Where, trials: FromClause) -> Select[int]:
    source, tests = trials, [trials.c.audit_id == audit_id, trials.c.settled_at.is_not(None)]
    if where.search or where.value is not None:
        source = source.join(responses, responses.c.key == trials.c.response)
    if where.id is not None:
        tests.append(trials.c.id == where.id)
    for name in ("model", "task", "condition", "status", "variant"):
        if (wanted := getattr(where, name)) is not None:
            tests.append(trials.c[name] == storable(wanted))
    for column, among in ((trials.c.item, where.items), (trials.c.profile, where.profiles)):
        if among is not None:
            tests.append(column.in_([storable(value) for value in among]))
    if where.value is not None:
        source, measure = with_measure(source, keys, where.value[0], trials)
        tests.append(measure.c.value == where.value[1])
    if where.search:
        tests.append(holds(tx, where.search))
    return select(trials.c.id).select_from(source).where(*tests)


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
