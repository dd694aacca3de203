"""Snapshots: an audit as it stood at one moment, whatever has been retried, resumed or analysed since.

Results, replies and measures never change, and nor does a trial once it has a reply and a status. So a moment needs
to keep only the few things that do.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np
from sqlalchemy import FromClause, Select, and_, case, func, literal, not_, null, or_, select, true

from samework.domain.enums import AnalysisKind, Condition, Stage, State, Verdict
from samework.domain.errors import SameworkError
from samework.metrics import METRICS
from samework.store import outcomes, prompts, results, tallies
from samework.store.database import Tx, now
from samework.store.follow_ups import FollowUp
from samework.store.outcomes import Ids, Outcome, Where
from samework.store.prompts import StoredContext
from samework.store.report import Report, Transcript
from samework.store.schema import UtcDateTime, trials

NO_ERROR_TEXT = "The call got no reply. Its error message is withheld."
"""A server's error can quote anything: the prompt, its own address, or a key."""
_COMPARING = {name for name, info in METRICS.items() if info.compares}


@dataclass(frozen=True)
class Asked:
    """How far a follow-up had come."""

    id: int
    analysis_id: int | None
    failed: bool
    stale: bool


@dataclass(frozen=True)
class Moment:
    """`exploration` numbers the analysis if it is exploratory. `unwritten` are the contexts that had no history."""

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
    asked: tuple[Asked, ...]
    unwritten: tuple[tuple[Condition, str], ...]


def moment_of(report: Report) -> Moment:
    audit = report.audit
    if report.analysis is None:
        raise SameworkError("The audit has no results to share yet; wait for it, or analyse what has come.")
    asked = [*report.follow_ups(AnalysisKind.EXPLORATORY), *report.follow_ups(AnalysisKind.SELF_CHECK)]
    return Moment(
        at=now(),
        analysis_id=report.analysis.id,
        exploration=report.exploration.number if report.exploration else None,
        state=audit.state,
        stage=audit.stage,
        verdict=audit.verdict,
        spent=audit.spent,
        maybe_spent=audit.maybe_spent,
        finished_at=audit.finished_at,
        explorations=report.explorations,
        early_looks=report.early_looks,
        asked=tuple(Asked(each.id, each.analysis_id, bool(each.failure), each.stale) for each in asked),
        unwritten=tuple((each.condition, each.profile) for each in report.contexts if not each.opening),
    )


def unsettled(report: Report) -> Select[int, str]:
    """The trials that may yet change, or that came after the analysis: each with its status if it ended unanswered."""
    assert report.analysis
    whole = report.audit.state is State.DONE and not (report.exploration and report.exploration.stale)
    in_time = true() if whole else trials.c.settled_at <= report.analysis.created_at
    analysed = and_(trials.c.status.is_not(None), trials.c.settled_at.is_not(None), in_time)
    status = case((analysed, trials.c.status), else_=null())
    loose = or_(trials.c.response.is_(None), not_(analysed))
    return select(trials.c.id.label("trial_id"), status.label("status")).where(
        trials.c.audit_id == report.audit.id, loose
    )


class SnapshotReport(Report):
    """`loose` has the rows that `unsettled` gave at that moment. It keeps no error's text.

    `link` is the id of the share link that it is for. What is read for a link is cached under it.
    """

    def __init__(self, tx: Tx, audit_id: str, moment: Moment, loose: FromClause, link: str | None = None) -> None:
        super().__init__(tx, audit_id, analysis=moment.exploration)
        self.moment, self.link, self._loose = moment, link, loose
        kept = ("state", "stage", "verdict", "spent", "maybe_spent", "finished_at")
        then = {name: getattr(moment, name) for name in kept}
        self.audit = replace(self.audit, **then, reason=None, trouble=None, budget=None)
        if not (self.analysis and self.analysis.id == moment.analysis_id):
            self.analysis = results.get(tx, moment.analysis_id)
        self.exploration = self.exploration and self._as_it_was(self.exploration)
        self.explorations, self.early_looks = moment.explorations, moment.early_looks
        # Under a link's id it is the same object each time, so the queries on it need not be built again.
        self._trials = self.cache.fetch(("trials", link), lambda: _as_they_were(loose, moment.at), lambda _: 100_000)

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        return list(filter(None, map(self._as_it_was, super().follow_ups(kind))))

    @cached_property
    def work(self) -> tallies.WorkState:
        return tallies.WorkState(in_flight=0, unserved=[], analysing=False, failed=self.unanswered)

    @cached_property
    def contexts(self) -> list[StoredContext]:
        def as_they_were() -> list[StoredContext]:
            unwritten = set(self.moment.unwritten)
            return [
                replace(
                    c, opening=None if (c.condition, c.profile) in unwritten else c.opening, status=None, error=None
                )
                for c in prompts.contexts_of(self._tx, self.audit.id)
            ]

        return self._cached("contexts", as_they_were)

    def with_ids(self, ids: Ids) -> Iterator[Outcome]:
        return map(self._as_measured, super().with_ids(ids))

    def transcript(self, trial_id: int) -> Transcript:
        found = super().transcript(trial_id)
        if self._compared_since(found.outcome):
            found = replace(found, measures={name: m for name, m in found.measures.items() if name not in _COMPARING})
        unwritten = (found.outcome.condition, found.outcome.profile) in self.moment.unwritten
        return replace(found, opening=()) if unwritten else found

    @cached_property
    def _whole_analysis(self) -> results.Analysis | None:
        if self.moment.state is not State.DONE or (self.exploration and self.exploration.stale):
            return None
        if self.exploration:
            return results.latest(self._tx, self.audit.id, up_to=self.moment.analysis_id)
        return self.analysis

    @property
    def _moment_key(self) -> Hashable:
        return self.link

    def _matching(self, where: Where, limit: int | None) -> Ids:
        """All but the loose trials are as they were, and the table itself is quicker to filter than its past."""
        query, then = select(self._loose.c.trial_id), self._trials
        loose = self._cached("loose", lambda: np.fromiter(self._tx.scalars(query), np.int64))
        fixed = np.setdiff1d(super()._matching(where, limit and limit + len(loose)), loose, assume_unique=True)
        rest = outcomes.matching(self._tx, self.audit.id, self._metric_keys, where, only=query, among=then)
        return np.sort(np.concatenate([fixed, rest]), kind="stable")

    def _as_measured(self, outcome: Outcome) -> Outcome:
        if not self._compared_since(outcome):
            return outcome
        blank = dict.fromkeys(_COMPARING & outcome.values.keys())
        return replace(outcome, values=outcome.values | blank, coverage=outcome.coverage | blank)

    def _compared_since(self, outcome: Outcome) -> bool:
        """A reply whose default came later has been given a similarity since."""
        compared = not _COMPARING.isdisjoint(outcome.values)
        return compared and (outcome.model, outcome.task, outcome.item) not in self._with_default

    @cached_property
    def _with_default(self) -> set[tuple[str, ...]]:
        """Replies are compared with the default's first repeat."""
        then = self._trials.c
        first = (then.condition == Condition.DEFAULT, then.repeat == 1)
        # Named, they let the index lead straight to the defaults.
        cells = (then.model.in_(self.plan.models), then.task.in_([task.name for task in self.plan.tasks]))
        ours = (then.audit_id == self.audit.id, *cells, *first, then.response.is_not(None))
        query = select(then.model, then.task, then.item).where(*ours)
        return self._cached("defaults", lambda: {tuple(row) for row in self._tx.execute(query)})

    def _as_it_was(self, follow_up: FollowUp) -> FollowUp | None:
        then = next((each for each in self.moment.asked if each.id == follow_up.id), None)
        if then is None:
            return None
        verdict = follow_up.verdict if then.analysis_id else None
        failure = "It could not be made." if then.failed else None
        return replace(follow_up, analysis_id=then.analysis_id, verdict=verdict, failure=failure, stale=then.stale)


def _as_they_were(loose: FromClause, at: datetime) -> FromClause:
    """A table like `trials`, of those that had ended."""
    fixed = loose.c.trial_id.is_(None)
    then = {
        "response": case((fixed, trials.c.response)),
        "cached": case((fixed, trials.c.cached)),
        "status": func.coalesce(loose.c.status, trials.c.status),
        "error": case((~fixed, NO_ERROR_TEXT)),
        "settled_at": literal(at, UtcDateTime),
    }
    columns = [then[column.name].label(column.name) if column.name in then else column for column in trials.c]
    joined = trials.outerjoin(loose, loose.c.trial_id == trials.c.id)
    return select(*columns).select_from(joined).where(or_(fixed, loose.c.status.is_not(None))).subquery()
