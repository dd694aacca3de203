"""Follow-ups of finished audits: updates, exploratory analyses, self-checks and comparisons."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, exists, func, insert, select, update

from samework.domain.enums import AnalysisKind, Stage, Verdict
from samework.domain.errors import NotFoundError
from samework.domain.follow_ups import Matching, Shuffling
from samework.domain.plan import Plan
from samework.domain.results import EDITION, Rules
from samework.domain.text import storable
from samework.store import audits, datasets, jobs, schema
from samework.store.codec import decode, encode
from samework.store.database import Tx, now
from samework.store.jobs import NewJob
from samework.store.schema import analyses, follow_ups, results

PAYLOAD = "follow_up"
"""The key under which a job names its follow-up."""

IS_JUDGING = follow_ups.c.failure.is_(None) & follow_ups.c.job_id.in_(
    select(schema.jobs.c.id).filter_by(stage=Stage.JUDGE, any_time=True, done=False)
)

OF_LOCKED_PLAN = (AnalysisKind.PLANNED, AnalysisKind.UPDATE)

RULES = (
    select(results.c.content)
    .where(results.c.analysis_id == analyses.c.id, results.c.name == "rules")
    .limit(1)
    .scalar_subquery()
    .label("rules")
)
"""A column for a query of analyses, which `by_older_rules` reads."""

_SETTINGS: dict[AnalysisKind, type[Rules | Plan | Shuffling | Matching]] = {
    AnalysisKind.UPDATE: Rules,
    AnalysisKind.EXPLORATORY: Plan,
    AnalysisKind.SELF_CHECK: Shuffling,
    AnalysisKind.COMPARISON: Matching,
}
_NOUNS = {
    AnalysisKind.UPDATE: "update",
    AnalysisKind.EXPLORATORY: "exploratory analysis",
    AnalysisKind.SELF_CHECK: "self-check",
    AnalysisKind.COMPARISON: "comparison",
}


@dataclass(frozen=True)
class Question:
    """A follow-up that has been checked. A comparison belongs to the later audit, and `other_id` is the earlier."""

    audit_id: str
    settings: Rules | Plan | Shuffling | Matching
    other_id: str | None = None

    @property
    def kind(self) -> AnalysisKind:
        return next(kind for kind, settings in _SETTINGS.items() if isinstance(self.settings, settings))

    @property
    def audit_ids(self) -> list[str]:
        return [id for id in (self.audit_id, self.other_id) if id]


@dataclass(frozen=True)
class FollowUp:
    """`number` counts an audit's follow-ups of one kind. It is `stale` if an audit's calls have been retried since."""

    id: int
    number: int
    question: Question
    analysis_id: int | None
    verdict: Verdict | None
    failure: str | None
    stale: bool
    created_at: datetime
    older_rules: bool

    @property
    def state(self) -> str:
        return "done" if self.analysis_id else "failed" if self.failure else "pending"


def by_older_rules(rules: list[Any] | None) -> bool:
    return not rules or decode(Rules, rules[0]).edition < EDITION


def audits_by_older_rules(tx: Tx) -> set[str]:
    """The ids of those whose latest analysis is."""
    last = select(func.max(analyses.c.id)).where(analyses.c.kind.in_(OF_LOCKED_PLAN)).group_by(analyses.c.audit_id)
    found = tx.execute(select(analyses.c.audit_id, RULES).where(analyses.c.id.in_(last)))
    return {id for id, rules in found if by_older_rules(rules)}


def add(tx: Tx, question: Question) -> FollowUp:
    audits.lock(tx, question.audit_ids)
    for id in question.audit_ids:  # One may have been deleted since the question was put.
        audits.get(tx, id)
    if isinstance(question.settings, Plan):
        datasets.require(tx, datasets.used_by(question.settings, {}))
    ours = (follow_ups.c.audit_id == question.audit_id, follow_ups.c.kind == question.kind)
    number = (tx.scalar(select(func.max(follow_ups.c.number)).where(*ours)) or 0) + 1
    row = {"audit_id": question.audit_id, "other_id": question.other_id, "kind": question.kind, "number": number}
    tx.execute(insert(follow_ups).values(**row, settings=encode(question.settings), created_at=now()))
    return get(tx, question.audit_id, question.kind, number)


def queue(tx: Tx, question: Question) -> FollowUp:
    """Leave it to a runner. The same question is not answered twice, so a second click adds nothing."""
    audits.lock(tx, question.audit_ids)
    if earlier := same_as(tx, question):
        return earlier
    new = add(tx, question)
    hand_on(tx, new, NewJob(Stage.ANALYSE, {PAYLOAD: new.id}, any_time=True))
    return new


def hand_on(tx: Tx, asked: FollowUp, job: NewJob) -> None:
    """It has one job at a time: one for each judge that it adds, and then its analysis."""
    audits.lock(tx, asked.question.audit_ids)
    if tx.scalar(select(follow_ups.c.id).where(follow_ups.c.id == asked.id, follow_ups.c.failure.is_(None))):
        (job_id,) = jobs.add(tx, asked.question.audit_id, [job])
        tx.execute(update(follow_ups).where(follow_ups.c.id == asked.id).values(job_id=job_id))


def complete_plan(tx: Tx, asked: FollowUp, plan: Plan) -> None:
    """With what a worker's trial call to a judge has shown."""
    tx.execute(update(follow_ups).where(follow_ups.c.id == asked.id).values(settings=encode(plan)))


def judging(tx: Tx, audit_id: str) -> list[FollowUp]:
    """Those that may yet call a judge, although the audit is not running."""
    return _load(tx, follow_ups.c.audit_id == audit_id, IS_JUDGING)


def stop_judging(tx: Tx, asked: FollowUp, reason: str) -> None:
    """Nothing happens once its judges are done."""
    if job_id := tx.scalar(select(follow_ups.c.job_id).where(follow_ups.c.id == asked.id, IS_JUDGING)):
        fail(tx, job_id, reason)


def is_wanted(tx: Tx, job_id: int) -> bool:
    return bool(tx.scalar(select(exists().where(follow_ups.c.job_id == job_id, follow_ups.c.failure.is_(None)))))


def same_as(tx: Tx, question: Question) -> FollowUp | None:
    """The latest that asks the same and is pending, or done and still true."""
    alike = (each for each in reversed(of_audit(tx, question.audit_id, question.kind)) if each.question == question)
    return next((each for each in alike if not (each.failure or each.stale or each.older_rules)), None)


def fail(tx: Tx, job_id: int, reason: str) -> None:
    """The first reason stays."""
    pending = follow_ups.c.job_id == job_id, follow_ups.c.failure.is_(None)
    tx.execute(update(follow_ups).where(*pending).values(failure=storable(reason)))


def of_job(tx: Tx, job_id: int) -> FollowUp | None:
    """None if it went with the audit that it was compared with."""
    return next(iter(_load(tx, follow_ups.c.job_id == job_id)), None)


def get(tx: Tx, audit_id: str, kind: AnalysisKind, number: int) -> FollowUp:
    ours = (follow_ups.c.audit_id == audits.get(tx, audit_id).id, follow_ups.c.kind == kind)
    if not (0 < number < 2**31 and (found := _load(tx, *ours, follow_ups.c.number == number))):
        raise NotFoundError(f"This audit has no {_NOUNS[kind]} {number}; its Checks page lists those that it has.")
    return found[0]


def of_audit(tx: Tx, audit_id: str, kind: AnalysisKind) -> list[FollowUp]:
    """Oldest first."""
    return _load(tx, follow_ups.c.audit_id == audit_id, follow_ups.c.kind == kind)


def latest_comparisons(tx: Tx, limit: int) -> list[FollowUp]:
    return _load(tx, follow_ups.c.kind == AnalysisKind.COMPARISON, newest=limit)


def _load(tx: Tx, *where: ColumnElement[bool], newest: int | None = None) -> list[FollowUp]:
    """Oldest first, or else so many of the `newest`, newest first."""
    planned = analyses.alias()
    of_either = planned.c.audit_id.in_([follow_ups.c.audit_id, follow_ups.c.other_id])
    stale = exists().where(of_either, planned.c.kind == AnalysisKind.PLANNED, planned.c.id > analyses.c.id)
    query = select(follow_ups, analyses.c.id.label("analysis_id"), analyses.c.verdict, stale.label("stale"), RULES)
    query = query.outerjoin_from(follow_ups, analyses, analyses.c.follow_up_id == follow_ups.c.id).where(*where)
    rows = tx.execute(query.order_by(follow_ups.c.id if newest is None else follow_ups.c.id.desc()).limit(newest))
    return [_follow_up(row) for row in rows]


def _follow_up(row: Row[Any]) -> FollowUp:
    question = Question(row.audit_id, decode(_SETTINGS[row.kind], row.settings), row.other_id)
    verdict = Verdict(row.verdict) if row.verdict else None
    outcome = row.analysis_id, verdict, row.failure, row.stale
    return FollowUp(row.id, row.number, question, *outcome, row.created_at, bool(verdict) and by_older_rules(row.rules))
