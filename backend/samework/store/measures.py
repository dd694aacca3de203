"""The measures taken from responses. The first under a metric's key stays for good.

A reply has up to seven, which would take more room than its text if each spelt out its keys and its remark. So
those are stored once, and a measure holds their numbers.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, ScalarSelect, and_, bindparam, case, exists, insert, select

from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.store.database import Tx, hold_off_erasure, in_chunks, insert_new
from samework.store.schema import measures, metrics, remarks, responses

MeasureRow = tuple[str, str, Measure]
"""A response's key, a metric's key, and the measure."""
REREAD = "reread/"
"""It marks the key of scores among which some were read afterwards, by a task's `rereading`."""
_OF_RESPONSES = (
    select(responses.c.key.label("response"), metrics.c.key.label("metric"), remarks.c.text.label("how"), measures)
    .select_from(responses.join(measures).join(metrics).join(remarks))
    .where(responses.c.key.in_(bindparam("keys", expanding=True)))
)


def id_of(metric: str) -> ScalarSelect[int]:
    """NULL if nothing was ever measured under that key."""
    return select(metrics.c.id).where(metrics.c.key == metric).scalar_subquery()


def joined(source: FromClause, metric_id: ColumnElement[Any]) -> tuple[FromClause, FromClause]:
    """`source`, which holds the responses, with each one's measure if it has one; and those measures."""
    its = measures.alias()
    return source.outerjoin(its, and_(its.c.response_id == responses.c.id, its.c.metric_id == metric_id)), its


def status_of(trials: FromClause, keys: Iterable[tuple[str, str]]) -> ColumnElement[Any]:
    """The trials' status in an analysis with these tasks and keys. One that it has read after all is usable."""
    if not (by_task := {task: id_of(key) for task, key in keys if REREAD in key}):
        return trials.c.status
    reply, its = responses.alias(), measures.alias()
    ours = (its.c.response_id == reply.c.id, its.c.metric_id == case(by_task, value=trials.c.task))
    is_read = exists().where(reply.c.key == trials.c.response, *ours, its.c.value.is_not(None)).correlate(trials)
    return case((and_(trials.c.status == Status.UNPARSED.value, is_read), Status.OK.value), else_=trials.c.status)


def save(tx: Tx, metric: str, by_response: Mapping[str, Measure]) -> None:
    save_all(tx, [(response, metric, measure) for response, measure in by_response.items()])


def save_all(tx: Tx, new: Sequence[MeasureRow]) -> None:
    hold_off_erasure(tx)
    response_ids = _ids(tx, responses.c.key, {response for response, _, _ in new})
    metric_ids = _metric_ids(tx, {metric for _, metric, _ in new})
    remark_ids = _remark_ids(tx, {measure.how for _, _, measure in new})
    rows: list[dict[str, Any]] = [
        {
            "response_id": response_ids[response],
            "metric_id": metric_ids[metric],
            "remark_id": remark_ids[measure.how],
            "value": measure.value,
            "coverage": measure.coverage,
            "span_start": measure.span[0] if measure.span else None,
            "span_end": measure.span[1] if measure.span else None,
            "status": measure.status,
        }
        for response, metric, measure in new
    ]
    # In one order, so that two transactions never wait for each other's rows.
    insert_new(tx, measures, sorted(rows, key=lambda row: (row["response_id"], row["metric_id"])))


def statuses(tx: Tx, metric: str, keys: Sequence[str]) -> dict[str, Status]:
    """The status of those of the responses that have this measure."""
    query = select(responses.c.key, measures.c.status).join(measures).where(measures.c.metric_id == id_of(metric))
    found = (tx.execute(query.where(responses.c.key.in_(chunk))) for chunk in in_chunks(keys))
    return {response: Status(status) for rows in found for response, status in rows}


def load(tx: Tx, metric: str, keys: Sequence[str]) -> dict[str, Measure]:
    return {response: measure for response, _, measure in _load(tx, keys, measures.c.metric_id == id_of(metric))}


def load_all(tx: Tx, keys: Sequence[str]) -> Iterator[MeasureRow]:
    """In the order of `keys`, and then by metric. It is sorted here, since databases collate differently."""
    for chunk in in_chunks(keys):
        place = {key: at for at, key in enumerate(chunk)}
        yield from sorted(_load(tx, chunk), key=lambda each: (place[each[0]], each[1]))


def _load(tx: Tx, keys: Sequence[str], *where: ColumnElement[bool]) -> Iterator[MeasureRow]:
    query = _OF_RESPONSES.where(*where) if where else _OF_RESPONSES
    for chunk in in_chunks(keys):
        for row in tx.execute(query, {"keys": chunk}).all():
            span = None if row.span_start is None else (row.span_start, row.span_end)
            yield row.response, row.metric, Measure(Status(row.status), row.value, row.how, span, row.coverage)


def _metric_ids(tx: Tx, keys: set[str]) -> dict[str, int]:
    known = _ids(tx, metrics.c.key, keys)
    insert_new(tx, metrics, [{"key": key} for key in sorted(keys - known.keys())])
    return known | _ids(tx, metrics.c.key, keys - known.keys())


def _remark_ids(tx: Tx, texts: set[str]) -> dict[str, int]:
    """Two workers may each store the same new remark. That does no harm, and neither has to wait for the other."""
    known = _ids(tx, remarks.c.text, texts)
    if new := texts - known.keys():
        tx.execute(insert(remarks), [{"text": text} for text in sorted(new)])
    return known | _ids(tx, remarks.c.text, new)


def _ids(tx: Tx, column: ColumnElement[str], values: set[str]) -> dict[str, int]:
    query = select(column, column.table.c.id)
    return {value: id for some in in_chunks(list(values)) for value, id in tx.execute(query.where(column.in_(some)))}
