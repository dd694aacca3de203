"""Storing an audit that came in a bundle. Nothing that is here already is changed.

Its responses get keys that no request has, so no other audit is ever given them or their measures. Messages,
openings and sets are shared, and so must have been checked against their hashes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import groupby, islice
from typing import Any, get_args, get_type_hints

from sqlalchemy import Select, Table, insert, literal, select, union, update
from sqlalchemy.dialects import postgresql, sqlite

from samework.domain import bundle
from samework.domain.enums import AnalysisKind, Stage, State
from samework.domain.hashing import digest
from samework.domain.measures import Measure
from samework.domain.results import Results
from samework.store import datasets, digests, jobs, measures, schema
from samework.store.codec import encode
from samework.store.database import Tx, hold_off_erasure, in_chunks, insert_new
from samework.store.jobs import NewJob
from samework.store.measures import load_all

TABLES: dict[str, type] = {name: get_args(rows)[0] for name, rows in get_type_hints(Results).items()}
"""The type of each table of results."""
SET_ASIDE = "stated:"
SOURCE = "bundle:"

_SCOPE = ("model", "task", "metric", "condition", "view")
_ROWS_AT_ONCE = 1000


def add_audit(tx: Tx, id: str, audit: bundle.AuditLine, arrival: bundle.Arrival) -> bool:
    """False if the id is taken."""
    hold_off_erasure(tx)
    row = vars(audit) | {"id": id, "state": State.DONE, "stage": Stage.ANALYSE}
    row["spec"] = audit.spec | {bundle.ARRIVAL: encode(arrival)}
    del row["plan_redacted"]
    new = (sqlite.insert if tx.dialect.name == "sqlite" else postgresql.insert)(schema.audits).values(row)
    return tx.execute(new.on_conflict_do_nothing().returning(schema.audits.c.id)).first() is not None


def add_set(tx: Tx, id: str, dataset: datasets.AnySet) -> None:
    kind, header = datasets.KINDS[type(dataset)], encode(dataset)
    members = header.pop(kind)
    row = {"id": id, "kind": kind, "name": dataset.origin.name, "size": len(members), "header": header}
    insert_new(tx, schema.datasets, [row])
    _add(tx, schema.members, ({"dataset_id": id, "position": at, "content": each} for at, each in enumerate(members)))


def add_messages(tx: Tx, lines: Iterable[bundle.MessageLine]) -> None:
    _add(tx, schema.messages, map(vars, lines))


def add_openings(tx: Tx, lines: Iterable[bundle.OpeningLine]) -> None:
    _add(tx, schema.openings, map(vars, lines))


def add_contexts(tx: Tx, id: str, lines: Iterable[bundle.ContextLine]) -> None:
    _add(tx, schema.contexts, (vars(line) | {"audit_id": id, "position": at} for at, line in enumerate(lines)))


def add_responses(tx: Tx, id: str, lines: Iterable[bundle.ResponseLine]) -> None:
    apart = {"source": SOURCE + id, "model": "", "sampling": {}}

    def row(line: bundle.ResponseLine) -> dict[str, Any]:
        values: dict[str, Any] = vars(line) | apart | {"odds": [*map(encode, line.odds)]}
        key = _key(id, values.pop("number"))
        return values | {"key": key}

    _add(tx, schema.responses, map(row, lines))


def add_measures(tx: Tx, id: str, lines: Iterable[bundle.MeasureLine]) -> None:
    def measure(line: bundle.MeasureLine) -> Measure:
        span = None if line.span_start is None or line.span_end is None else (line.span_start, line.span_end)
        return Measure(line.status, line.value, line.how, span, line.coverage)

    taken = ((_key(id, line.response), line.metric, measure(line)) for line in lines)
    while chunk := list(islice(taken, _ROWS_AT_ONCE)):
        measures.save_all(tx, chunk)


def add_trials(tx: Tx, id: str, lines: Iterable[bundle.TrialLine]) -> None:
    """They hang on a job that is done and is never reopened. There is no job that could make a call."""
    (job,) = jobs.add(tx, id, [NewJob(Stage.PLAN, {})])
    tx.execute(update(schema.jobs).where(schema.jobs.c.id == job).values(done=True))
    ours = {"audit_id": id, "job_id": job}
    rows = (vars(line) | ours | {"response": line.response and _key(id, line.response)} for line in lines)
    _add(tx, schema.trials, rows)


def add_analyses(tx: Tx, id: str, lines: Sequence[bundle.AnalysisLine]) -> list[int]:
    asked: dict[tuple[str, int | None], int] = {}
    for line in sorted((line for line in lines if line.number), key=lambda line: line.number or 0):
        row = {name: getattr(line, name) for name in ("kind", "number", "settings", "created_at")}
        asked[line.kind, line.number] = _new_id(tx, schema.follow_ups, row | {"audit_id": id})
    ids = []
    for line in lines:
        row = {name: value for name, value in vars(line).items() if name not in ("number", "settings")}
        row |= {"audit_id": id, "follow_up_id": asked.get((line.kind, line.number))}
        ids.append(_new_id(tx, schema.analyses, row))
    return ids


def add_results(tx: Tx, analysis_ids: Sequence[int], lines: Iterable[bundle.ResultLine]) -> None:
    def place(line: bundle.ResultLine) -> dict[str, Any]:
        its_own = TABLES[line.table].__dataclass_fields__  # type: ignore[attr-defined]
        scope = {field: line.row.get(field) if field in its_own else None for field in _SCOPE}
        return {"analysis_id": analysis_ids[line.analysis - 1], "name": line.table, **scope}

    for where, part in groupby(lines, key=place):
        tx.execute(insert(schema.results), where | {"content": [line.row for line in part]})


def set_measures_aside(tx: Tx) -> None:
    """Put `SET_ASIDE` before every measure's key, so that all are taken anew. Only for a scratch database."""
    tx.execute(update(schema.metrics).values(key=literal(SET_ASIDE) + schema.metrics.c.key))


def _key(id: str, number: int) -> str:
    """A request's key is the hash of a list, so none is ever this."""
    return digest({"bundle": id, "response": number})


def _new_id(tx: Tx, table: Table, row: Mapping[str, Any]) -> int:
    id: int = tx.execute(insert(table).values(row).returning(table.c.id)).scalar_one()
    return id


def _add(tx: Tx, table: Table, rows: Iterator[Mapping[str, Any]]) -> None:
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        insert_new(tx, table, chunk)


Line = dict[str, Any]


def locked_plan(tx: Tx, audit_id: str) -> Line:
    """As it was written, which is what its hash is of."""
    plan: Line = tx.execute(select(schema.audits.c.plan).where(schema.audits.c.id == audit_id)).scalar_one()
    return plan


def analysis_lines(tx: Tx, audit_id: str) -> dict[int, Line]:
    """By id, oldest first. A comparison is left out, since it is of two audits."""
    made, asked = schema.analyses, schema.follow_ups
    columns = made.c["id", "kind", "version", "metrics", "methods", "verdict", "trials", "created_at"]
    query = select(*columns, asked.c.number, asked.c.settings).outerjoin(asked, asked.c.id == made.c.follow_up_id)
    query = query.where(made.c.audit_id == audit_id, made.c.kind != AnalysisKind.COMPARISON).order_by(made.c.id)
    return {line.pop("id"): line for line in _lines(tx, query)}


def result_lines(tx: Tx, analysis_id: int) -> Iterator[tuple[str, Line]]:
    """Each row as it was written, with its table's name."""
    query = select(*schema.results.c["name", "content"]).where(schema.results.c.analysis_id == analysis_id)
    query = query.where(~schema.results.c.name.startswith(digests.PREFIX))
    parts = tx.execute(query.order_by(schema.results.c.id).execution_options(yield_per=20))
    return ((name, row) for name, content in parts for row in content)


def set_lines(tx: Tx, ids: Sequence[str]) -> Iterator[Line]:
    return _by_key(tx, schema.datasets, bundle.SetLine, ids)


def member_lines(tx: Tx, ids: Sequence[str]) -> Iterator[Line]:
    query = select(schema.members.c.dataset_id.label("set"), schema.members.c.content)
    for id in ids:
        yield from _lines(tx, query.where(schema.members.c.dataset_id == id).order_by(schema.members.c.position))


def opening_lines(tx: Tx, audit_id: str) -> list[Line]:
    context_lines, response_lines = schema.contexts, schema.responses
    planned = select(context_lines.c.opening).where(
        context_lines.c.audit_id == audit_id, context_lines.c.opening.is_not(None)
    )
    sent = select(response_lines.c.opening).where(response_lines.c.key.in_(_of_trials(audit_id, "response")))
    return list(_by_key(tx, schema.openings, bundle.OpeningLine, sorted(tx.scalars(union(planned, sent)))))


def message_lines(tx: Tx, audit_id: str, in_openings: Iterable[str]) -> Iterator[Line]:
    hashes = {*in_openings, *tx.scalars(_of_trials(audit_id, "message").distinct())}
    return _by_key(tx, schema.messages, bundle.MessageLine, sorted(hashes))


def context_lines(tx: Tx, audit_id: str) -> Iterator[Line]:
    ours = _select(schema.contexts, bundle.ContextLine).where(schema.contexts.c.audit_id == audit_id)
    return _lines(tx, ours.order_by(schema.contexts.c.position))


def response_numbers(tx: Tx, audit_id: str) -> dict[str, int]:
    """By key, from 1."""
    keys = dict.fromkeys(filter(None, tx.scalars(_of_trials(audit_id, "response").order_by(schema.trials.c.id))))
    return {key: number for number, key in enumerate(keys, start=1)}


def response_lines(tx: Tx, numbers: Mapping[str, int]) -> Iterator[Line]:
    for line in _by_key(tx, schema.responses, bundle.ResponseLine, list(numbers)):
        yield {"number": numbers[line.pop("key")], **line}


def measure_lines(tx: Tx, numbers: Mapping[str, int], metrics: set[str]) -> Iterator[Line]:
    for response, metric, each in load_all(tx, list(numbers)):
        if metric in metrics:
            start, end = each.span or (None, None)
            line = bundle.MeasureLine(
                numbers[response], metric, each.status, each.value, each.how, start, end, each.coverage
            )
            yield vars(line)


def trial_lines(tx: Tx, audit_id: str, numbers: Mapping[str, int]) -> Iterator[Line]:
    ours = _select(schema.trials, bundle.TrialLine).where(schema.trials.c.audit_id == audit_id)
    lines = _lines(tx, ours.order_by(schema.trials.c.id))
    return (line | {"response": numbers.get(line["response"])} for line in lines)


def _of_trials(audit_id: str, column: str) -> Select[Any]:
    return select(schema.trials.c[column]).where(schema.trials.c.audit_id == audit_id)


def _select(table: Table, line: Any) -> Select[Any]:
    return select(*(table.c["key" if field.name == "number" else field.name] for field in fields(line)))


def _by_key(tx: Tx, table: Table, line: type, keys: Sequence[str]) -> Iterator[Line]:
    """In the order of `keys`. It is sorted here, since databases collate differently."""
    column = table.c.key if "key" in table.c else table.primary_key.columns[0]
    for chunk in in_chunks(keys):
        found = {each[column.name]: each for each in _lines(tx, _select(table, line).where(column.in_(chunk)))}
        yield from (found[key] for key in chunk if key in found)


def _lines(tx: Tx, query: Select[Any]) -> Iterator[Line]:
    return (row._asdict() for row in tx.execute(query.execution_options(yield_per=1000)))
