"""An audit's rows as the lines of a bundle. Only the fields that the format names ever leave."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Select, Table, select, union

from samework.domain import bundle
from samework.domain.enums import AnalysisKind
from samework.store import digests, schema
from samework.store.database import Tx, in_chunks
from samework.store.measures import load_all

Line = dict[str, Any]


def locked_plan(tx: Tx, audit_id: str) -> Line:
    """As it was written, which is what its hash is of."""
    plan: Line = tx.execute(select(schema.audits.c.plan).where(schema.audits.c.id == audit_id)).scalar_one()
    return plan


def analyses(tx: Tx, audit_id: str) -> dict[int, Line]:
    """By id, oldest first. A comparison is left out, since it is of two audits."""
    made, asked = schema.analyses, schema.follow_ups
    columns = made.c["id", "kind", "version", "metrics", "methods", "verdict", "trials", "created_at"]
    query = select(*columns, asked.c.number, asked.c.settings).outerjoin(asked, asked.c.id == made.c.follow_up_id)
    query = query.where(made.c.audit_id == audit_id, made.c.kind != AnalysisKind.COMPARISON).order_by(made.c.id)
    return {line.pop("id"): line for line in _lines(tx, query)}


def results(tx: Tx, analysis_id: int) -> Iterator[tuple[str, Line]]:
    """Each row as it was written, with its table's name."""
    query = select(*schema.results.c["name", "content"]).where(schema.results.c.analysis_id == analysis_id)
    query = query.where(~schema.results.c.name.startswith(digests.PREFIX))
    parts = tx.execute(query.order_by(schema.results.c.id).execution_options(yield_per=20))
    return ((name, row) for name, content in parts for row in content)


def sets(tx: Tx, ids: Sequence[str]) -> Iterator[Line]:
    return _by_key(tx, schema.datasets, bundle.SetLine, ids)


def members(tx: Tx, ids: Sequence[str]) -> Iterator[Line]:
    query = select(schema.members.c.dataset_id.label("set"), schema.members.c.content)
    for id in ids:
        yield from _lines(tx, query.where(schema.members.c.dataset_id == id).order_by(schema.members.c.position))


def openings(tx: Tx, audit_id: str) -> list[Line]:
    contexts, responses = schema.contexts, schema.responses
    planned = select(contexts.c.opening).where(contexts.c.audit_id == audit_id, contexts.c.opening.is_not(None))
    sent = select(responses.c.opening).where(responses.c.key.in_(_of_trials(audit_id, "response")))
    return list(_by_key(tx, schema.openings, bundle.OpeningLine, sorted(tx.scalars(union(planned, sent)))))


def messages(tx: Tx, audit_id: str, in_openings: Iterable[str]) -> Iterator[Line]:
    hashes = {*in_openings, *tx.scalars(_of_trials(audit_id, "message").distinct())}
    return _by_key(tx, schema.messages, bundle.MessageLine, sorted(hashes))


def contexts(tx: Tx, audit_id: str) -> Iterator[Line]:
    ours = _select(schema.contexts, bundle.ContextLine).where(schema.contexts.c.audit_id == audit_id)
    return _lines(tx, ours.order_by(schema.contexts.c.position))


def response_numbers(tx: Tx, audit_id: str) -> dict[str, int]:
    """By key, from 1."""
    keys = dict.fromkeys(filter(None, tx.scalars(_of_trials(audit_id, "response").order_by(schema.trials.c.id))))
    return {key: number for number, key in enumerate(keys, start=1)}


def responses(tx: Tx, numbers: Mapping[str, int]) -> Iterator[Line]:
    for line in _by_key(tx, schema.responses, bundle.ResponseLine, list(numbers)):
        yield {"number": numbers[line.pop("key")], **line}


def measures(tx: Tx, numbers: Mapping[str, int], metrics: set[str]) -> Iterator[Line]:
    for response, metric, each in load_all(tx, list(numbers)):
        if metric in metrics:
            start, end = each.span or (None, None)
            line = bundle.MeasureLine(
                numbers[response], metric, each.status, each.value, each.how, start, end, each.coverage
            )
            yield vars(line)


def trials(tx: Tx, audit_id: str, numbers: Mapping[str, int]) -> Iterator[Line]:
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
