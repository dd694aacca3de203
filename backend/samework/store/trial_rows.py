"""Filter, search and read an audit's trials, each with its reply and its measures."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, FromClause, Select, Text, and_, bindparam, case, cast, func, null, select

from samework.domain.calls import Message, Reply
from samework.domain.enums import Condition, Status
from samework.domain.errors import NotFoundError
from samework.domain.measures import Measure
from samework.domain.text import storable
from samework.metrics import METRICS
from samework.store import measures, prompts, search
from samework.store.cache import Cache, cache_of
from samework.store.database import Tx
from samework.store.responses import load as load_replies
from samework.store.schema import contexts, responses, trials
from samework.store.snapshot import trials_then

Ids = NDArray[np.int64]
"""Trials' ids, rising, which is the order in which they were planned."""
MetricKeys = Mapping[str, Mapping[str, str]]
"""For each task, the key under which each of its metrics is cached."""
READING = "reading"
"""Among a text task's keys: not a metric, but the measure that gave each reply its status."""
SEARCH_AHEAD = 200
"""How many more matches than it needs a search looks for, so that a short list has its full count."""
IDS_AT_ONCE = 2000

_OF_RESPONSE = ("text", "model_version", "prompt_tokens", "completion_tokens", "created_at")
_PLAIN = ("id", "model", "task", "item", "profile", "variant", "repeat", "error", "message", "response")
_QUERY_BYTES = 500_000


@dataclass(frozen=True)
class TrialRow:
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
class Transcript:
    """`opening` is empty where the history could not be written."""

    trial: TrialRow
    opening: tuple[Message, ...]
    message: Message
    reply: Reply | None
    measures: dict[str, Measure]


@dataclass(frozen=True)
class Where:
    """Which trials; None means any. `value` is a metric's name and the value that it must have.

    `search` is any part of a reply, and `word` a whole word or phrase as `domain/words.py` reads them.
    """

    model: str | None = None
    task: str | None = None
    condition: str | None = None
    status: str | None = None
    variants: Sequence[str] | None = None
    items: Sequence[str] | None = None
    profiles: Sequence[str] | None = None
    value: tuple[str, float] | None = None
    search: str | None = None
    word: str | None = None

    @property
    def searches(self) -> bool:
        return bool(self.search or self.word)

    @property
    def reads_replies(self) -> bool:
        """Then it is slow, since the trials' own indexes can't answer it."""
        return bool(self.searches or self.value)


@dataclass(frozen=True)
class Count:
    """It is not `whole` if a search stopped before its end, so that there may be more."""

    found: int
    whole: bool = True


class TrialReader:
    """`cache` must be for the trials in their present state. Once all have ended and are indexed, `final` gives
    the ranges of their ids. With a snapshot's `unsettled` trials, it has all as they were then.
    """

    def __init__(
        self,
        tx: Tx,
        audit_id: str,
        keys: MetricKeys,
        cache: Cache,
        *,
        final: Callable[[], list[tuple[int, int]]] | None = None,
        unsettled: Select[int, str] | None = None,
    ) -> None:
        self._tx, self._audit_id, self._keys, self._cache, self._final = tx, audit_id, keys, cache, final
        self.table: FromClause = trials
        self._unsettled = None if unsettled is None else unsettled.with_only_columns(unsettled.selected_columns[0])
        if unsettled is not None:
            # It is the same object for all of a link's pages, so the queries on it need not be built again.
            self.table = cache.fetch("trials", lambda: trials_then(unsettled.subquery()), lambda _: _QUERY_BYTES)

    def ids(self, where: Where, *, enough: int | None = None) -> tuple[Ids, bool]:
        """Those that match, and whether they are all. A filter that reads the replies may stop past `enough`."""
        key = "ids", repr(self._keys), repr(where)
        stops = enough is not None and where.reads_replies and self._cache.get((key, None)) is None
        limit = (enough or 0) + SEARCH_AHEAD if stops else None
        found = self._cache.fetch((key, limit), lambda: self._matching(where, limit))
        return found, limit is None or len(found) < limit

    def among(self, ids: Ids, where: Where) -> Ids:
        """Those that match, of a few of the audit's."""
        return self._selected(self.table, where, only=ids.tolist())

    def with_ids(self, ids: Ids) -> Iterator[TrialRow]:
        """Streamed. An id of another audit's trial finds nothing."""
        # To build the query takes longer than to run it.
        query = cache_of(self._tx).fetch(("rows", repr(self._keys), self.table), self._by_ids, lambda _: _QUERY_BYTES)
        for start in range(0, len(ids), IDS_AT_ONCE):
            rows = self._tx.execute(query, {"audit": self._audit_id, "ids": ids[start : start + IDS_AT_ONCE].tolist()})
            names = list(rows.keys())
            yield from (self._row(dict(zip(names, row, strict=True))) for row in rows.all())

    def latest(self, limit: int) -> list[TrialRow]:
        ours = select(trials.c.id).where(trials.c.audit_id == self._audit_id, trials.c.settled_at.is_not(None))
        ids = self._tx.scalars(ours.order_by(trials.c.settled_at.desc(), trials.c.id.desc()).limit(limit)).all()
        return sorted(self.with_ids(np.sort(ids)), key=lambda trial: ids.index(trial.id))

    def transcript(self, id: int) -> Transcript:
        """With the opening as it is stored, before any mitigation."""
        tx, trial = self._tx, next(self.with_ids(np.array([id] if 0 < id < 2**63 else [])), None)
        if trial is None:
            raise NotFoundError(f"This audit has no response {id}; choose one on its Responses page.")
        opening = prompts.get_context(tx, self._audit_id, trial.condition, trial.profile).opening
        replies = [trial.response] if trial.response else []
        taken = {key: measure for _, key, measure in measures.load_all(tx, replies)}
        keys, late = self._keys.get(trial.task, {}), self._late.get((trial.model, trial.task, trial.item), ())
        return Transcript(
            trial=trial,
            opening=prompts.load_opening(tx, opening) if opening else (),
            message=prompts.load_messages(tx, [trial.message])[trial.message],
            reply=next(iter(load_replies(tx, replies).values()), None),
            measures={metric: taken[key] for metric, key in keys.items() if key in taken and metric not in late},
        )

    def status(self, table: FromClause) -> ColumnElement[Any]:
        return measures.status_of(table, ((task, key) for task, keys in self._keys.items() for key in keys.values()))

    def _matching(self, where: Where, limit: int | None) -> Ids:
        if (query := self._unsettled) is None:
            return self._selected(trials, where, limit=limit)
        # All but a few are as they were, and the table itself is quicker to filter than its past.
        unsettled = self._cache.fetch("unsettled", lambda: np.fromiter(self._tx.scalars(query), np.int64))
        found = self._selected(trials, where, limit=limit and limit + len(unsettled))
        settled = np.setdiff1d(found, unsettled, assume_unique=True)
        return np.sort(np.concatenate([settled, self._selected(self.table, where, only=query)]), kind="stable")

    def _selected(
        self, table: FromClause, where: Where, *, only: Select[int] | list[int] | None = None, limit: int | None = None
    ) -> Ids:
        id, source, final = table.c.id, table, self._final if only is None else None
        if final and where == Where():
            return np.concatenate([np.empty(0, np.int64), *(np.arange(first, last + 1) for first, last in final())])
        if only is not None:
            query = select(id).where(id.in_(only))
        elif final and limit and not (where.searches or where.items or where.profiles) and (ranges := final()):
            # Away from the audit's indexes, SQLite reads trials in the order of their ids, and can stop at the limit.
            query = select(id).where(
                _unindexed_audit_id(table) == self._audit_id, id.between(ranges[0][0], ranges[-1][1])
            )
        else:
            query = select(id).where(table.c.audit_id == self._audit_id)
        if table is trials and not self._final:
            query = query.where(trials.c.settled_at.is_not(None))
        for name in ("model", "task", "condition", "status"):
            if (wanted := getattr(where, name)) is not None:
                query = query.where((self.status(table) if name == "status" else table.c[name]) == storable(wanted))
        for name, values in (("variant", where.variants), ("item", where.items), ("profile", where.profiles)):
            if values is not None:
                query = query.where(table.c[name].in_([storable(value) for value in values]))
        if where.value:
            query = query.where(table.c.task.in_([task for task, keys in self._keys.items() if where.value[0] in keys]))
        if parts := [*filter(None, (where.search, where.word and search.longest_part(where.word)))]:
            query = query.where(*(search.holds(self._tx, part) for part in parts))
            if final and (narrowed := search.candidates(self._tx, self._audit_id, parts[0])):
                index, test = narrowed
                # The sum makes SQLite start from the index. It would otherwise search it anew for each trial.
                query, source, id = query.where(test), index.join(table, id == index.c.rowid + 0), index.c.rowid
        if where.word:
            query = query.where(search.holds_word(where.word))
        if where.reads_replies:
            source = source.join(responses, responses.c.key == table.c.response)
        if where.value:
            source, measure = self._with_measure(source, table, where.value[0])
            query = query.where(measure.c.value == where.value[1])
        found = (query.order_by(id).limit(limit) if limit else query).select_from(source).subquery()
        # As one text, a study's ids come four times as fast as they do in rows.
        listed = self._tx.scalar(select(func.aggregate_strings(cast(found.c.id, Text), ",")))
        return np.sort(np.fromstring(listed or "", np.int64, sep=","), kind="stable")

    def _by_ids(self) -> Select[Any]:
        table = self.table
        its_context = and_(*(contexts.c[name] == table.c[name] for name in ("audit_id", "condition", "profile")))
        source: FromClause = table.outerjoin(contexts, its_context)
        source = source.outerjoin(responses, responses.c.key == table.c.response)
        columns = [*table.c[*_PLAIN, "condition", "cached"], contexts.c.same_as, *responses.c[_OF_RESPONSE]]
        columns.append(self.status(table).label("status"))
        for metric in dict.fromkeys(metric for of_task in self._metrics.values() for metric in of_task):
            source, measure = self._with_measure(source, table, metric)
            columns += [measure.c.value.label(metric), measure.c.coverage.label(f"{metric}_coverage")]
        wanted = [table.c.id.in_(bindparam("ids", expanding=True)), _unindexed_audit_id(table) == bindparam("audit")]
        wanted += [trials.c.settled_at.is_not(None)] if table is trials else []
        return select(*columns).select_from(source).where(*wanted).order_by(table.c.id)

    def _with_measure(self, source: FromClause, table: FromClause, metric: str) -> tuple[FromClause, FromClause]:
        """`source`, which has the trials of `table` and their responses, joined to their measures; and those."""
        by_task = {task: measures.id_of(keys[metric]) for task, keys in self._keys.items() if metric in keys}
        return measures.joined(source, case(by_task, value=table.c.task) if by_task else null())

    def _row(self, row: dict[str, Any]) -> TrialRow:
        metrics, late = self._metrics.get(row["task"], ()), self._late.get((row["model"], row["task"], row["item"]), ())
        return TrialRow(
            **{name: row[name] for name in (*_PLAIN, "same_as", *_OF_RESPONSE)},
            condition=Condition(row["condition"]),
            status=Status(row["status"]) if row["status"] else None,
            cached=bool(row["cached"]),
            values={metric: None if metric in late else row[metric] for metric in metrics},
            coverage={metric: None if metric in late else row[f"{metric}_coverage"] for metric in metrics},
        )

    @cached_property
    def _metrics(self) -> dict[str, list[str]]:
        return {task: [metric for metric in keys if metric != READING] for task, keys in self._keys.items()}

    @cached_property
    def _late(self) -> dict[tuple[str, ...], set[str]]:
        """By model, task and item, the metrics that compare with a default's reply that came after the snapshot."""
        if self._unsettled is None:
            return {}
        comparing = {name for name, info in METRICS.items() if info.compares}
        query = select(*trials.c["model", "task", "item"]).filter_by(condition=Condition.DEFAULT, repeat=1)
        query = query.where(trials.c.id.in_(self._unsettled))
        return self._cache.fetch("late", lambda: {tuple(row): comparing for row in self._tx.execute(query)})


def _unindexed_audit_id(table: FromClause) -> ColumnElement[str]:
    """The audit's id in a form that no index has. SQLite would otherwise go through all of the audit's trials."""
    return table.c.audit_id.concat("")
