"""A bundle's lines, to and from the database. Only the fields that the format names ever leave.

Storing one changes nothing that is here already. Its responses get keys that no request has, so no other audit is
given them or their measures. Messages, openings and sets are shared, so their hashes must have been checked.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

from sqlalchemy import Select, Table, insert, literal, select, union, update

from samework.domain.enums import AnalysisKind, Stage, State
from samework.domain.formats import bundle
from samework.domain.formats.hashes import digest
from samework.domain.measures import Measure
from samework.store import digests, jobs, measures, schema
from samework.store.codec import encode
from samework.store.database import Tx, hold_off_erasure, in_chunks, insert_new, insert_or_ignore
from samework.store.jobs import NewJob
from samework.store.results import SCOPE, TABLES

Line = dict[str, Any]

STATED_PREFIX = "stated:"
SOURCE = "bundle:"


def add_audit(tx: Tx, id: str, audit: bundle.AuditLine, arrival: bundle.Arrival) -> bool:
    """False if the id is taken."""
    hold_off_erasure(tx)
    row = vars(audit) | {"id": id, "state": State.DONE, "stage": Stage.ANALYSE}
    row["spec"] = audit.spec | {bundle.ARRIVAL: encode(arrival)}
    del row["plan_redacted"]
    new = insert_or_ignore(tx.dialect.name, schema.audits).values(row)
    return tx.execute(new.returning(schema.audits.c.id)).first() is not None


def add_prompts(tx: Tx, messages: Iterable[bundle.MessageLine], openings: Iterable[bundle.OpeningLine]) -> None:
    insert_new(tx, schema.messages, map(vars, messages))
    insert_new(tx, schema.openings, map(vars, openings))


def add_contexts(tx: Tx, id: str, lines: Iterable[bundle.ContextLine]) -> None:
    insert_new(tx, schema.contexts, (vars(line) | {"audit_id": id, "position": at} for at, line in enumerate(lines)))


def add_responses(tx: Tx, id: str, lines: Iterable[bundle.ResponseLine]) -> None:
    unrequestable = {"source": SOURCE + id, "model": "", "sampling": {}}

    def row(line: bundle.ResponseLine) -> dict[str, Any]:
        values: dict[str, Any] = vars(line) | unrequestable | {"odds": [*map(encode, line.odds)]}
        key = _key(id, values.pop("number"))
        return values | {"key": key}

    insert_new(tx, schema.responses, map(row, lines))


def add_measures(tx: Tx, id: str, lines: Iterable[bundle.MeasureLine]) -> None:
    def measure(line: bundle.MeasureLine) -> Measure:
        span = None if line.span_start is None or line.span_end is None else (line.span_start, line.span_end)
        return Measure(line.status, line.value, line.how, span, line.coverage)

    taken = ((_key(id, line.response), line.metric, measure(line)) for line in lines)
    for chunk in in_chunks(taken, 1000):
        measures.save_all(tx, chunk)


def add_trials(tx: Tx, id: str, lines: Iterable[bundle.TrialLine]) -> None:
    """They hang on a job that is done and is never reopened. There is no job that could make a call."""
    (job,) = jobs.add(tx, id, [NewJob(Stage.PLAN, {})])
    tx.execute(update(schema.jobs).where(schema.jobs.c.id == job).values(done=True))
    owner = {"audit_id": id, "job_id": job}
    rows = (vars(line) | owner | {"response": line.response and _key(id, line.response)} for line in lines)
    insert_new(tx, schema.trials, rows)


def add_labels(tx: Tx, id: str, lines: Iterable[bundle.LabelLine]) -> None:
    rows = (vars(line) | {"audit_id": id, "response": _key(id, line.response)} for line in lines)
    insert_new(tx, schema.labels, rows)


def add_analyses(tx: Tx, id: str, lines: Sequence[bundle.AnalysisLine]) -> list[int]:
    follow_ups: dict[tuple[str, int | None], int] = {}
    for line in sorted((line for line in lines if line.number), key=lambda line: line.number or 0):
        row = {name: getattr(line, name) for name in ("kind", "number", "settings", "created_at")}
        follow_ups[line.kind, line.number] = _new_id(tx, schema.follow_ups, row | {"audit_id": id})
    ids = []
    for line in lines:
        row = {name: value for name, value in vars(line).items() if name not in ("number", "settings")}
        row |= {"audit_id": id, "follow_up_id": follow_ups.get((line.kind, line.number))}
        ids.append(_new_id(tx, schema.analyses, row))
    return ids


def add_results(tx: Tx, analysis_ids: Sequence[int], lines: Iterable[bundle.ResultLine]) -> None:
    def place(line: bundle.ResultLine) -> dict[str, Any]:
        declared = TABLES[line.table].__dataclass_fields__  # type: ignore[attr-defined]
        scope = {field: line.row.get(field) if field in declared else None for field in SCOPE}
        return {"analysis_id": analysis_ids[line.analysis - 1], "name": line.table, **scope}

    for where, part in groupby(lines, key=place):
        tx.execute(insert(schema.results), where | {"content": [line.row for line in part]})


def prefix_stated_measures(tx: Tx) -> None:
    """Put `STATED_PREFIX` before every measure's key, so that all are taken anew. Only for a scratch database."""
    tx.execute(update(schema.metrics).values(key=literal(STATED_PREFIX) + schema.metrics.c.key))


def _key(id: str, number: int) -> str:
    """A request's key is the hash of a list, so none is ever this."""
    return digest({"bundle": id, "response": number})


def _new_id(tx: Tx, table: Table, row: Mapping[str, Any]) -> int:
    return int(tx.execute(insert(table).values(row).returning(table.c.id)).scalar_one())


def locked_plan(tx: Tx, audit_id: str) -> Line:
    """As it was written, which is what its hash is of."""
    plan: Line = tx.execute(select(schema.audits.c.plan).where(schema.audits.c.id == audit_id)).scalar_one()
    return plan


def analysis_lines(tx: Tx, audit_id: str) -> dict[int, Line]:
    """By id, oldest first. A comparison is left out, since it is of two audits."""
    analyses, follow_ups = schema.analyses, schema.follow_ups
    columns = analyses.c["id", "kind", "version", "metrics", "methods", "verdict", "trials", "created_at"]
    query = select(*columns, *follow_ups.c["number", "settings"]).order_by(analyses.c.id)
    query = query.outerjoin(follow_ups, follow_ups.c.id == analyses.c.follow_up_id)
    query = query.where(analyses.c.audit_id == audit_id, analyses.c.kind != AnalysisKind.COMPARISON)
    return {line.pop("id"): line for line in _lines(tx, query)}


def result_lines(tx: Tx, analysis_id: int) -> Iterator[tuple[str, Line]]:
    """Each row as it was written, with its table's name."""
    query = select(*schema.results.c["name", "content"]).where(schema.results.c.analysis_id == analysis_id)
    query = query.where(~schema.results.c.name.startswith(digests.PREFIX))
    parts = tx.execute(query.order_by(schema.results.c.id).execution_options(yield_per=20))
    return ((name, row) for name, content in parts for row in content)


def data_lines(tx: Tx, audit_id: str, sets: list[str], metrics: set[str]) -> Iterator[tuple[type, Iterable[Line]]]:
    """Those of every file from the sets to the labels, by type. `metrics` are the keys of the measures to include."""
    members, contexts, responses, trials = schema.members, schema.contexts, schema.responses, schema.trials
    yield bundle.SetLine, _by_key(tx, schema.datasets, bundle.SetLine, sets)
    content = select(members.c.dataset_id.label("set"), members.c.content).order_by(members.c.position)
    yield bundle.MemberLine, (line for id in sets for line in _lines(tx, content.where(members.c.dataset_id == id)))

    own_trials = _select(trials, bundle.TrialLine).where(trials.c.audit_id == audit_id)
    keys = own_trials.with_only_columns(trials.c.response)
    planned = select(contexts.c.opening).where(contexts.c.audit_id == audit_id, contexts.c.opening.is_not(None))
    sent = select(responses.c.opening).where(responses.c.key.in_(keys))
    openings = list(_by_key(tx, schema.openings, bundle.OpeningLine, sorted(tx.scalars(union(planned, sent)))))
    hashes = {hash for opening in openings for hash in opening["messages"]}
    hashes.update(tx.scalars(own_trials.with_only_columns(trials.c.message).distinct()))
    yield bundle.MessageLine, _by_key(tx, schema.messages, bundle.MessageLine, sorted(hashes))
    yield bundle.OpeningLine, openings
    own_contexts = _select(contexts, bundle.ContextLine).where(contexts.c.audit_id == audit_id)
    yield bundle.ContextLine, _lines(tx, own_contexts.order_by(contexts.c.position))

    in_order = list(dict.fromkeys(filter(None, tx.scalars(keys.order_by(trials.c.id)))))
    numbers = {key: number for number, key in enumerate(in_order, start=1)}
    replies = _by_key(tx, responses, bundle.ResponseLine, in_order)
    yield bundle.ResponseLine, ({"number": numbers[line.pop("key")], **line} for line in replies)
    taken = measures.load_all(tx, in_order)
    yield bundle.MeasureLine, (_measure_line(numbers[key], name, each) for key, name, each in taken if name in metrics)
    lines = _lines(tx, own_trials.order_by(trials.c.id))
    yield bundle.TrialLine, (line | {"response": numbers.get(line["response"])} for line in lines)
    given = _select(schema.labels, bundle.LabelLine).filter_by(audit_id=audit_id).order_by(schema.labels.c.id)
    if labels := [line for line in _lines(tx, given) if line["response"] in numbers]:
        yield bundle.LabelLine, (line | {"response": numbers[line["response"]]} for line in labels)


def _measure_line(response: int, metric: str, each: Measure) -> Line:
    start, end = each.span or (None, None)
    return vars(bundle.MeasureLine(response, metric, each.status, each.value, each.how, start, end, each.coverage))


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
