"""Analysis rows: an audit's trials with their measures, and apart from those their replies' texts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Row, and_, case, func, or_, select

from samework.domain.enums import Condition, Status
from samework.store import measures
from samework.store.database import Tx, in_chunks
from samework.store.schema import contexts, responses, trials

LABELS = ("model", "task", "condition", "item", "profile", "variant", "status", "version")
_ROWS_AT_ONCE = 20_000


def unfinished(
    tx: Tx, audit_id: str, model: str, task: str, status_key: str, other_keys: Sequence[str]
) -> Sequence[Row[Any]]:
    """The answered trials that lack a measure or their reply's status, item by item.

    The default's are always among them, since others are compared with those.
    """
    source, reading = measures.joined(trials.join(responses), measures.id_of(status_key))
    wanted = [trials.c.condition == Condition.DEFAULT, trials.c.status.is_(None)]
    wanted.append(trials.c.status.is_distinct_from(reading.c.status))
    for key in other_keys:
        source, measure = measures.joined(source, measures.id_of(key))
        wanted.append(measure.c.response_id.is_(None))
    query = select(*trials.c["id", "response", "status", "item", "condition", "repeat"]).select_from(source)
    query = query.where(trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task, or_(*wanted))
    return tx.execute(query.order_by(trials.c.item, trials.c.id)).all()


def counted(
    tx: Tx, audit_id: str, metrics: Sequence[Mapping[str, str]], without: Collection[int] = ()
) -> Iterator[Sequence[Sequence[Any]]]:
    """The counted trials that have been read, in the order in which they were planned, some thousands at a time.

    A row holds the `LABELS`, the repeat, when the reply was made, and a value and a coverage for each of `metrics`,
    which give a key by task.
    A trial whose history could not be written is `failed`: its own status is the writer's, not the audited model's.
    Those whose ids are in `without` are left out.
    """
    its_context = and_(*(contexts.c[name] == trials.c[name] for name in ("audit_id", "condition", "profile")))
    source: FromClause = trials.outerjoin(contexts, its_context).outerjoin(responses)
    own = measures.status_of(trials, (pair for by_task in metrics for pair in by_task.items()))
    status = case((contexts.c.opening.is_(None), Status.FAILED.value), else_=own)
    labels = {"status": status, "version": func.coalesce(responses.c.model_version, "")}
    columns: list[ColumnElement[Any]] = [labels[name] if name in labels else trials.c[name] for name in LABELS]
    columns += [trials.c.repeat, responses.c.created_at]
    for by_task in metrics:
        metric_id = case({task: measures.id_of(key) for task, key in by_task.items()}, value=trials.c.task)
        source, measure = measures.joined(source, metric_id)
        columns += [measure.c.value, measure.c.coverage]
    read = (contexts.c.same_as.is_(None), trials.c.status.is_not(None), trials.c.settled_at.is_not(None))
    # An index on the audit would have SQLite go through all its trials for each stretch, so an expression defeats it.
    query = select(*columns).select_from(source).where(trials.c.audit_id.concat("") == audit_id, *read)
    ends = select(func.min(trials.c.id), func.max(trials.c.id)).where(trials.c.audit_id == audit_id)
    first, last = tx.execute(ends).one()
    for start in range(first, last + 1, _ROWS_AT_ONCE) if first else ():
        stretch = trials.c.id.between(start, start + _ROWS_AT_ONCE - 1)
        some = query.where(stretch).order_by(trials.c.id)
        rows: Sequence[Sequence[Any]]
        if without:
            rows = [row[:-1] for row in tx.execute(some.add_columns(trials.c.id)) if row[-1] not in without]
        else:
            rows = tx.execute(some).all()
        if rows:
            yield rows


def replies(
    tx: Tx, audit_id: str, statuses: Collection[Status], *, model: str, task: str, condition: Condition
) -> Iterator[Sequence[str]]:
    """Each counted trial's item, its variant or else its profile, and its reply, in the order of planning."""
    its_context = and_(*(contexts.c[name] == trials.c[name] for name in ("audit_id", "condition", "profile")))
    ours = select(trials.c.id).filter_by(audit_id=audit_id, model=model, task=task, condition=condition)
    ours = ours.join(contexts, its_context).where(trials.c.status.in_(statuses), contexts.c.same_as.is_(None))
    source = case((trials.c.variant == "", trials.c.profile), else_=trials.c.variant)
    texts = select(trials.c.item, source, responses.c.text).join(responses).order_by(trials.c.id)
    for some in in_chunks(sorted(tx.scalars(ours))):
        yield from tx.execute(texts.where(trials.c.id.in_(some))).all()
