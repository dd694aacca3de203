"""Snapshots: an audit as it stood at one moment, whatever has been retried, resumed or analysed since.

Results, replies and measures never change, and nor does a trial once it has a reply and a status. So a snapshot needs
to keep only the few things that do.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import FromClause, Select, and_, case, func, not_, null, or_, select, true

from samework.domain.enums import Condition, Stage, State, Verdict
from samework.domain.plan import AuditRecord
from samework.store.follow_ups import FollowUp
from samework.store.prompts import StoredContext
from samework.store.schema import loose_trials, trials

AUDIT_FIELDS = ("state", "stage", "verdict", "spent", "maybe_spent", "finished_at")
NO_ERROR_TEXT = "The call got no reply. Its error message is withheld."
"""A server's error can quote anything: the prompt, its own address, or a key."""


@dataclass(frozen=True)
class FollowUpState:
    id: int
    analysis_id: int | None
    failed: bool
    stale: bool


@dataclass(frozen=True)
class Snapshot:
    """`exploration` numbers the analysis if it is exploratory. `unwritten` are the contexts that had no history.

    `link` is the id of the share link that keeps it. One without a link lasts only as long as its transaction.
    No snapshot has the text of an error.
    """

    at: datetime
    analysis_id: int
    exploration: int | None
    state: State
    stage: Stage
    verdict: Verdict | None
    spent: float
    maybe_spent: float
    finished_at: datetime | None
    explorations: int
    early_looks: int
    asked: tuple[FollowUpState, ...]
    unwritten: tuple[tuple[Condition, str], ...]
    link: str | None = None
    replaced_by: int | None = None
    """The id of the update, if this is of the analysis that it had replaced."""

    def audit(self, now: AuditRecord) -> AuditRecord:
        then = {name: getattr(self, name) for name in AUDIT_FIELDS}
        return replace(now, **then, reason=None, trouble=None, budget=None)

    def follow_up(self, now: FollowUp) -> FollowUp | None:
        then = next((each for each in self.asked if each.id == now.id), None)
        if then is None:
            return None
        verdict = now.verdict if then.analysis_id else None
        failure = "It could not be made." if then.failed else None
        return replace(now, analysis_id=then.analysis_id, verdict=verdict, failure=failure, stale=then.stale)

    def contexts(self, now: list[StoredContext]) -> list[StoredContext]:
        unwritten = set(self.unwritten)
        return [
            replace(c, opening=None if (c.condition, c.profile) in unwritten else c.opening, status=None, error=None)
            for c in now
        ]


def unsettled_now(audit_id: str, analysed_at: datetime | None) -> Select[int, str]:
    """The trials that may yet change, or ended after `analysed_at`: each with its status if it ended unanswered."""
    in_time = trials.c.settled_at <= analysed_at if analysed_at else true()
    analysed = and_(trials.c.status.is_not(None), trials.c.settled_at.is_not(None), in_time)
    status = case((analysed, trials.c.status), else_=null())
    unsettled = or_(trials.c.response.is_(None), not_(analysed))
    return select(trials.c.id.label("trial_id"), status.label("status")).where(trials.c.audit_id == audit_id, unsettled)


def unsettled_then(link: str) -> Select[int, str]:
    """What `unsettled_now` gave when a link was made."""
    return select(*loose_trials.c["trial_id", "status"]).where(loose_trials.c.share_id == link)


def trials_then(unsettled: FromClause) -> FromClause:
    """A table like `trials`, of those that had ended."""
    settled = unsettled.c.trial_id.is_(None)
    then = {
        "response": case((settled, trials.c.response)),
        "cached": case((settled, trials.c.cached)),
        "status": func.coalesce(unsettled.c.status, trials.c.status),
        "error": case((~settled, NO_ERROR_TEXT)),
    }
    columns = [then[column.name].label(column.name) if column.name in then else column for column in trials.c]
    joined = trials.outerjoin(unsettled, unsettled.c.trial_id == trials.c.id)
    return select(*columns).select_from(joined).where(or_(settled, unsettled.c.status.is_not(None))).subquery()
