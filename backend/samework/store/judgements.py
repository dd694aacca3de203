"""Judgements: each question that an audit puts to a judge about a reply, and how it has ended so far.

They change when they are retried, so an analysis reads a copy of them, among the measures.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Select, bindparam, func, literal, select, update

from samework.domain.enums import Status
from samework.domain.formats.hashes import digest
from samework.domain.plan import Plan, TaskPlan
from samework.domain.text import storable
from samework.metrics.outcomes.judged import judged
from samework.store import measures
from samework.store.database import Tx, hold_off_erasure, in_chunks, insert_or_ignore
from samework.store.schema import judgements, responses, trials

_OF = judgements.c


class OpenJudgement(NamedTuple):
    key: str
    response: str
    tries: int


@dataclass(frozen=True)
class Judgement:
    """`answer` is the key of the judge's own response."""

    key: str
    response: str
    status: Status
    value: float | None = None
    answer: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class JudgeProgress:
    """`missing` are among those that are `done`. `error` is that of one of them."""

    total: int
    done: int
    missing: int
    error: str | None


def key_of(plan: Plan, task: TaskPlan, name: str) -> str:
    """The same for any analysis that asks this judge this question, under whichever name."""
    outcome = task.outcomes[name]
    route = plan.judges[outcome.judge or ""]
    return digest([task.name, outcome.question, route.namespace or route.source, route.name])


def keys_of(plan: Plan, *, but: Plan | None = None) -> list[str]:
    """Of the judged outcomes that one plan has, and another lacks."""
    return [key_of(plan, task, name) for task, name, _ in plan.judged(but=but)]


def _judged_replies(audit_id: str, task: TaskPlan) -> Select[str]:
    ours = [trials.c.audit_id == audit_id, trials.c.task == task.name, trials.c.response.is_not(None)]
    if task.is_text:
        ours.append(trials.c.status.in_(task.usable_statuses))
    return select(trials.c.response).where(*ours).distinct()


def size(tx: Tx, audit_id: str, task: TaskPlan) -> tuple[int, int]:
    """How many replies a judge would be asked about, and their characters."""
    ours = responses.c.key.in_(_judged_replies(audit_id, task)), responses.c.text != ""
    replies, characters = tx.execute(select(func.count(), func.sum(func.length(responses.c.text))).where(*ours)).one()
    return replies, characters or 0


def add(tx: Tx, audit_id: str, task: TaskPlan, key: str) -> None:
    """One for each of the task's replies that is measured, unless it has one."""
    replies = _judged_replies(audit_id, task).add_columns(trials.c.audit_id, literal(key))
    tx.execute(insert_or_ignore(tx.dialect.name, judgements).from_select(["response", "audit_id", "key"], replies))


def still_open(tx: Tx, audit_id: str, keys: Collection[str], limit: int) -> list[OpenJudgement]:
    """In the order of the responses' hashes, which owes nothing to their groups. So no drift can pose as a gap."""
    query = select(*_OF["key", "response", "tries"]).where(_OF.audit_id == audit_id, _OF.key.in_(keys))
    rows = tx.execute(query.where(_OF.status.is_(None)).order_by(_OF.response, _OF.key).limit(limit))
    return [OpenJudgement(*row) for row in rows]


def settle(tx: Tx, audit_id: str, ended: Sequence[Judgement]) -> None:
    hold_off_erasure(tx)
    this = (_OF.audit_id == audit_id, _OF.key == bindparam("of"), _OF.response == bindparam("about"))
    rows = [
        {"of": each.key, "about": each.response, "status": each.status, "value": each.value, "answer": each.answer}
        | {"error": each.error and storable(each.error)}
        for each in ended
    ]
    if rows:
        tx.execute(update(judgements).where(*this, _OF.status.is_(None)), rows)


def reopen(tx: Tx, audit_id: str, keys: Collection[str]) -> int:
    """Those without a value. Each is then a new draw, or the cache would give an unreadable answer again."""
    lacking = (_OF.audit_id == audit_id, _OF.key.in_(keys), _OF.status.not_in([Status.OK, Status.EMPTY]))
    return tx.execute(update(judgements).where(*lacking).values(status=None, tries=_OF.tries + 1)).rowcount


def progress(tx: Tx, audit_id: str, keys: Collection[str]) -> JudgeProgress:
    lacking = _OF.status.not_in([Status.OK, Status.EMPTY])
    counts = func.count(), func.count(_OF.status), func.count().filter(lacking), func.min(_OF.error).filter(lacking)
    return JudgeProgress(*tx.execute(select(*counts).where(_OF.audit_id == audit_id, _OF.key.in_(keys))).one())


def as_measures(tx: Tx, audit_id: str, plan: Plan, task: TaskPlan, names: Collection[str]) -> Mapping[str, str]:
    """Copy those that have ended, and return each outcome's key. It is a hash of the copy, which so never changes.

    Another analysis may have had more replies judged, such as cut ones. Those are left out.
    """
    keys, measured = {}, _OF.response.in_(_judged_replies(audit_id, task))
    for name in names:
        ours = (_OF.audit_id == audit_id, _OF.key == (key := key_of(plan, task, name)), _OF.status.is_not(None))
        rows = sorted(map(tuple, tx.execute(select(*_OF["response", "status", "value"]).where(*ours, measured))))
        keys[name] = f"judged/{digest([key, rows])}"
        for some in in_chunks(rows, 1000):
            measures.save(tx, keys[name], {about: judged(Status(status), value) for about, status, value in some})
    return keys


def is_untried(tx: Tx, audit_id: str, keys: Collection[str]) -> bool:
    tried = _OF.status.is_not(None) | (_OF.tries > 0)
    return tx.scalar(select(_OF.key).where(_OF.audit_id == audit_id, _OF.key.in_(keys), tried).limit(1)) is None
