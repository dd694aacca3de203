"""A stored comparison, with the reports of its two audits; and the replies that two audits have in common."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Select, or_, select

from samework.domain.enums import COMPARED, AnalysisKind
from samework.domain.follow_ups import Matching
from samework.store import follow_ups
from samework.store.database import Tx
from samework.store.schema import responses, trials
from samework.store.stored_report import StoredReport

R = TypeVar("R")


@dataclass(frozen=True)
class SameReplies:
    """The ids of the trials whose replies stand on both sides.

    `models` has, for each of the later audit's that has any, whether that leaves one side with nothing to compare.
    """

    before: set[int]
    after: set[int]
    models: dict[str, bool]


def same_replies(tx: Tx, before: str, after: str, matching: Matching) -> SameReplies:
    """A reply is known by its prompt and its moment, since one that came in a bundle has another key."""
    same = SameReplies(set(), set(), {})
    for new, old in matching.models.items():
        earlier, later = _replies(tx, before, old, matching.tasks.values()), _replies(tx, after, new, matching.tasks)
        if both := {row.reply for row in earlier} & {row.reply for row in later}:
            same.before.update(row.id for row in earlier if row.reply in both)
            same.after.update(row.id for row in later if row.reply in both)
            same.models[new] = any(all(row.reply in both for row in side if row.compared) for side in (earlier, later))
    return same


class _Answered(NamedTuple):
    id: int
    compared: bool
    reply: Hashable


def _replies(tx: Tx, audit_id: str, model: str, tasks: Iterable[str]) -> list[_Answered]:
    compared = or_(trials.c.condition.in_(COMPARED), trials.c.variant != "")
    query = select(trials.c.id, compared, *responses.c["opening", "message", "draw", "created_at"]).join(responses)
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task.in_(list(tasks)))
    return [_Answered(row[0], row[1], row[2:]) for row in tx.execute(query.where(*ours))]


def _share_a_reply(tx: Tx, before: str, after: str, matching: Matching) -> bool:
    def keys(audit_id: str, model: str, tasks: Iterable[str]) -> Select[Any]:
        ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task.in_(list(tasks)))
        return select(trials.c.response).where(*ours, trials.c.response.is_not(None))

    return any(
        tx.scalar(keys(before, old, matching.tasks.values()).intersect(keys(after, new, matching.tasks)).limit(1))
        for new, old in matching.models.items()
    )


class ComparisonReport:
    """A comparison goes by the later audit's id and its number there."""

    def __init__(self, tx: Tx, audit_id: str, number: int) -> None:
        self.asked = follow_ups.get(tx, audit_id, AnalysisKind.COMPARISON, number)
        question = self.asked.question
        assert isinstance(question.settings, Matching)
        self.matching = question.settings
        self.before, self.after = StoredReport(tx, question.other_id or ""), StoredReport(tx, audit_id)
        if not self.matching.distinct and _share_a_reply(tx, self.before.audit.id, audit_id, self.matching):
            reason = "It set the same cached replies against each other as before and after; compare them anew."
            self.asked = replace(self.asked, analysis_id=None, failure=reason)

    @property
    def url(self) -> str:
        return f"/audits/{self.after.audit.id}/comparisons/{self.asked.number}"

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        return self.after.answer(self.asked, kind, **scope)
