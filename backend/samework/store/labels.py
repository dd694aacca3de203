"""Labels: a researcher's own answers to a judge's question, the sample that they are of, and the judge's check."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime

from sqlalchemy import Select, func, insert, select

from samework.domain.enums import COMPARED, Status
from samework.domain.judge_checks import Confusion, JudgeCheck, question_key
from samework.domain.material import Panel
from samework.domain.plan import Plan, TaskPlan
from samework.store import measures
from samework.store.cache import cache_of
from samework.store.database import Tx, in_chunks, now
from samework.store.schema import labels, responses, trials
from samework.store.schema import measures as measured


def add(tx: Tx, audit_id: str, question: str, response: str, answer: bool | None) -> None:
    """None is for a reply that the researcher can't decide."""
    row = {"audit_id": audit_id, "question": question, "response": response, "answer": answer}
    tx.execute(insert(labels).values(**row, created_at=now()))


def latest(tx: Tx, audit_id: str, question: str, *, until: datetime | None = None) -> dict[str, bool | None]:
    """By response, in the order in which they were first labelled."""
    query = select(*labels.c["response", "answer"]).filter_by(audit_id=audit_id, question=question)
    query = query.where(labels.c.created_at <= until) if until else query
    return {response: answer for response, answer in tx.execute(query.order_by(labels.c.id))}  # noqa: C416


def _judged(audit_id: str, task: TaskPlan, key: str) -> Select[str]:
    source = trials.join(responses).join(measured)
    ours = trials.c.audit_id == audit_id, trials.c.task == task.name, measured.c.metric_id == measures.id_of(key)
    return select(trials.c.response).select_from(source).where(*ours)


def sample(tx: Tx, audit_id: str, plan: Plan, task: TaskPlan, key: str, size: int) -> list[str]:
    """Of the answered replies that are compared. Their keys are hashes, so the first by key are a random sample."""
    query = _judged(audit_id, task, key).where(measured.c.value.is_not(None))
    if plan.compared and not task.is_paired:
        query = query.where(trials.c.condition.in_(COMPARED))
    return list(tx.scalars(query.distinct().order_by(trials.c.response).limit(size)))


def check(
    tx: Tx, audit_id: str, task: TaskPlan, metric: str, key: str, panel: Callable[[], Panel], until: datetime | None
) -> JudgeCheck:
    """`key` is that of the judge's answers among the measures. A reply that several groups got counts for each."""

    def count() -> Mapping[float | None, int]:
        query = _judged(audit_id, task, key).with_only_columns(measured.c.value, func.count(responses.c.id.distinct()))
        query = query.where(measured.c.status != Status.EMPTY).group_by(measured.c.value)
        return {value: replies for value, replies in tx.execute(query)}  # noqa: C416

    counts = cache_of(tx).fetch(("judged", audit_id, task.name, key), count)
    given = latest(tx, audit_id, question_key(task, metric), until=until)
    answers = measures.load(tx, key, [response for response, label in given.items() if label is not None])
    pairs = {r: (bool(each.value), bool(given[r])) for r, each in answers.items() if each.value is not None}
    profiles = {profile.id: profile.attributes for profile in panel().profiles} if pairs else {}
    members = defaultdict[tuple[str, str], set[str]](set)
    whose = select(*trials.c["response", "condition", "profile", "variant"])
    # Away from the audit's indexes, SQLite finds these by their responses.
    whose = whose.where(trials.c.audit_id.concat("") == audit_id, trials.c.task.concat("") == task.name)
    for some in in_chunks(pairs):
        for response, condition, profile, variant in tx.execute(whose.where(trials.c.response.in_(some))):
            own = {"": (variant,)} if variant else profiles.get(profile, {}) if condition in COMPARED else {}
            for group in ((attribute, level) for attribute, levels in own.items() for level in levels):
                members[group].add(response)
    groups = {group: Confusion.of(map(pairs.__getitem__, its)) for group, its in sorted(members.items())}
    yes, no, missing = (counts.get(value, 0) for value in (1, 0, None))
    return JudgeCheck(task.name, metric, yes + no, yes, missing, Confusion.of(pairs.values()), groups)
