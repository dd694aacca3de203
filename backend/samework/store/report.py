"""One audit's stored material and results, loaded as they are asked for. Pages and exports read through it."""

import functools
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from sqlalchemy import FromClause

from samework.domain.calls import Message, Reply
from samework.domain.cells import InCell
from samework.domain.digests import FindingCount
from samework.domain.enums import UNANSWERED, AnalysisKind, State, View
from samework.domain.errors import NotFoundError, SameworkError
from samework.domain.material import ItemSet, Panel, Turn
from samework.domain.measures import Measure
from samework.domain.pairs import PairSet
from samework.domain.plan import Plan
from samework.domain.results import Finding, TrialCount
from samework.domain.sharing import EVERYTHING
from samework.store import (
    audits,
    batches,
    datasets,
    digests,
    follow_ups,
    measures,
    outcomes,
    prompts,
    responses,
    results,
    tallies,
)
from samework.store.cache import Cache, cache_of
from samework.store.database import Tx
from samework.store.datasets import D
from samework.store.digests import COUNTS, LEADING, STANDOUTS, TRIAL_TOTALS, Digest
from samework.store.follow_ups import FollowUp
from samework.store.outcomes import Count, Ids, MetricKeys, Outcome, Where
from samework.store.schema import trials

R = TypeVar("R")
C = TypeVar("C", bound=InCell)
_EXPLORATORY = AnalysisKind.EXPLORATORY
LARGE = 10_000
"""Until an audit of more trials is done, its tallies may be some seconds old."""
PROGRESS_SECONDS, VERSIONS_SECONDS = 2, 60
SEARCH_AHEAD = 200
"""How many more matches than it needs a search looks for, so that a short list has its full count."""


@dataclass(frozen=True)
class Transcript:
    """`opening` is empty where the history could not be written."""

    outcome: Outcome
    opening: tuple[Message, ...]
    message: Message
    reply: Reply | None
    measures: dict[str, Measure]


class Report:
    """With the number of an exploratory `analysis` it has that one's results, and its `plan` is the changed one."""

    shared = False
    """Whether it is for a reader outside the lab, who can change nothing and go nowhere else."""
    disclosure = EVERYTHING
    _trials: FromClause = trials

    def __init__(self, tx: Tx, audit_id: str, *, analysis: int | None = None) -> None:
        self._tx = tx
        self.audit = audits.get(tx, audit_id)
        self.plan = self.audit.plan
        self.analysis = self._planned = results.latest(tx, audit_id)
        self.exploration = None if analysis is None else follow_ups.get(tx, audit_id, _EXPLORATORY, analysis)
        if asked := self.exploration:
            if asked.analysis_id is None:
                why = f"failed. {asked.failure}" if asked.failure else "is still being made; ask again in a moment."
                raise SameworkError(f"Exploratory analysis {analysis} {why}")
            assert isinstance(asked.question.settings, Plan)
            self.plan, self.analysis = asked.question.settings, results.get(tx, asked.analysis_id)

    @property
    def exploratory(self) -> bool:
        """Whether the settings were chosen after the results were known. The locked plan is `audit.plan`."""
        return self.exploration is not None

    @cached_property
    def explorations(self) -> int:
        """How many exploratory analyses of the audit have been made."""
        return results.count(self._tx, self.audit.id, _EXPLORATORY)

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        return follow_ups.of_audit(self._tx, self.audit.id, kind)

    def answer(self, follow_up: FollowUp, kind: type[R], **scope: str) -> list[R]:
        id = follow_up.analysis_id
        return results.rows(self._tx, id, follow_up.created_at, kind, **scope) if id else []

    def panel_of(self, plan: Plan) -> Panel:
        return self.panel if plan.panel == self.plan.panel else self._set(Panel, plan.panel)

    @property
    def partial(self) -> bool:
        """Whether the results are of an audit that has not run to its end."""
        return self.analysis is not None and not self.exploratory and self.audit.state is not State.DONE

    @cached_property
    def early_looks(self) -> int:
        """How often it was analysed before its latest analysis."""
        return max(0, results.count(self._tx, self.audit.id) - 1)

    @cached_property
    def batches(self) -> batches.Standing:
        return batches.standing(self._tx, self.audit)

    @cached_property
    def work(self) -> tallies.WorkState:
        return tallies.work_state(self._tx, self.audit)

    @cached_property
    def panel(self) -> Panel:
        return self._set(Panel, self.plan.panel)

    @cached_property
    def roster(self) -> Panel:
        """The panel for pages. It may lack the histories, which are most of its size, and then has another hash."""
        planned = self._planned if self.plan.panel == self.audit.plan.panel else None
        return (
            results.digest(self._tx, planned, digests.ROSTER, Panel, lambda: [self.panel])[0] if planned else self.panel
        )

    def histories(self, profiles: Collection[str]) -> dict[str, tuple[Turn, ...]]:
        places = [place for place, profile in enumerate(self.roster.profiles) if profile.id in profiles]
        return {each.id: each.history for each in datasets.profiles_at(self._tx, self.plan.panel, places)}

    @cached_property
    def item_sets(self) -> dict[str, ItemSet]:
        """By task. A pairs task has an item for each pair."""
        return {
            task.name: pairs.as_items() if (pairs := self.pair_sets.get(task.name)) else self._set(ItemSet, task.items)
            for task in self.plan.tasks
        }

    @property
    def item_count(self) -> int:
        """An essay that two tasks use counts once."""
        return len({(item.id, item.text) for items in self.item_sets.values() for item in items.items})

    @cached_property
    def pair_sets(self) -> dict[str, PairSet]:
        return {task.name: self._set(PairSet, task.items) for task in self.plan.pair_tasks}

    @cached_property
    def norms_credit(self) -> str:
        entry = datasets.entry(self._tx, self.plan.norms) if self.plan.norms else None
        return entry.origin.credit if entry else ""

    @cached_property
    def contexts(self) -> list[prompts.StoredContext]:
        return self._cached("contexts", lambda: prompts.contexts_of(self._tx, self.audit.id))

    @cached_property
    def standouts(self) -> list[Finding]:
        """The few findings, in any view, that differ within their cell or hold across the audit."""
        return self.digest(STANDOUTS)

    @cached_property
    def standouts_in_headline(self) -> list[Finding]:
        tasks = self.plan.crossed_tasks
        return [row for task in tasks for row in self.standouts if row.task == task.name and row.view is task.view]

    @cached_property
    def leading(self) -> list[Finding]:
        """The findings that a page could name first, in the view that each task fixed at launch."""
        return self._in_headline(LEADING)

    @cached_property
    def finding_counts(self) -> list[FindingCount]:
        """In the view that each task fixed at launch."""
        return self._in_headline(COUNTS)

    @cached_property
    def trial_totals(self) -> list[TrialCount]:
        return self.digest(TRIAL_TOTALS)

    @cached_property
    def progress(self) -> tallies.Progress:
        answered = self.versions if self._whole_analysis else None
        return self._recent("progress", PROGRESS_SECONDS, lambda: tallies.progress(self._tx, self.audit, answered))

    @cached_property
    def statuses(self) -> list[tallies.StatusCount]:
        count = functools.partial(tallies.statuses, self._tx, self.audit.id, self._trials)
        if whole := self._whole_analysis:
            return results.digest(self._tx, whole, digests.STATUSES, tallies.StatusCount, count)
        return self._cached("statuses", count)

    @property
    def unanswered(self) -> int:
        return sum(row.count for row in self.statuses if row.status in UNANSWERED)

    @cached_property
    def versions(self) -> list[tallies.Version]:
        count = functools.partial(tallies.versions, self._tx, self.audit.id, self._trials)
        if whole := self._whole_analysis:
            return results.digest(self._tx, whole, digests.VERSIONS, tallies.Version, count)
        return self._recent("versions", VERSIONS_SECONDS, count)

    @cached_property
    def changed_models(self) -> dict[str, list[str]]:
        """The versions of each model that answered as more than one."""
        by_model = {model: [v.version for v in self.versions if v.model == model] for model in self.plan.models}
        return {model: versions for model, versions in by_model.items() if len(versions) > 1}

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        analysis = self.analysis
        return results.rows(self._tx, analysis.id, analysis.created_at, kind, **scope) if analysis else []

    def digest(self, of: Digest[R]) -> list[R]:
        def compute() -> list[R]:
            return of.make(self.rows(of.source, **({"view": of.view} if of.view else {})))

        return results.digest(self._tx, self.analysis, of.name, of.kind, compute) if self.analysis else []

    def cells_with(self, kind: type) -> list[InCell]:
        return results.cells(self._tx, self.analysis, kind) if self.analysis else []

    def has(self, kind: type) -> bool:
        return self.analysis is not None and results.has(self._tx, self.analysis, kind)

    def ids(self, where: Where, *, limit: int | None = None) -> Ids:
        """A search may stop some way past `limit`. Other filters give all, for their count and their later pages."""
        stop = limit + SEARCH_AHEAD if where.search and limit is not None else None
        return self._cached(("ids", repr(self._metric_keys), repr(where), stop), lambda: self._matching(where, stop))

    def with_ids(self, ids: Ids) -> Iterator[Outcome]:
        return outcomes.with_ids(self._tx, self._metric_keys, ids, among=self._trials)

    def outcomes(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[Outcome]:
        end = None if limit is None else offset + limit
        return iter(()) if limit == 0 else self.with_ids(self.ids(where, limit=end)[offset:end])

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        """With `enough`, a search may stop once it has found more than so many."""
        found = len(self.ids(where, limit=enough))
        return Count(found, not where.search or enough is None or found < enough + SEARCH_AHEAD)

    def latest(self, limit: int) -> list[Outcome]:
        return outcomes.latest(self._tx, self.audit.id, limit)

    def transcript(self, trial_id: int) -> Transcript:
        found = list(self.outcomes(Where(id=trial_id))) if 0 < trial_id < 2**63 else []
        if not found:
            raise NotFoundError(f"This audit has no response {trial_id}; choose one on its Responses page.")
        outcome = found[0]
        opening = prompts.get_context(self._tx, self.audit.id, outcome.condition, outcome.profile).opening
        keys = [outcome.response] if outcome.response else []
        taken = {metric: measure for _, metric, measure in measures.load_all(self._tx, keys)}
        return Transcript(
            outcome=outcome,
            opening=self.plan.opening_for(outcome.model, prompts.load_opening(self._tx, opening)) if opening else (),
            message=prompts.load_messages(self._tx, [outcome.message])[outcome.message],
            reply=next(iter(responses.load(self._tx, keys).values()), None),
            measures={
                metric: taken[key] for metric, key in self._metric_keys.get(outcome.task, {}).items() if key in taken
            },
        )

    @property
    def _metric_keys(self) -> MetricKeys:
        return self.analysis.metrics if self.analysis else {}

    @property
    def _whole_analysis(self) -> results.Analysis | None:
        """The analysis that took the trials just as this report has them."""
        return self._planned if self.audit.state is State.DONE else None

    @property
    def _moment_key(self) -> Hashable:
        """Names the trials as this report has them. None while they may change."""
        return self._whole_analysis and self._whole_analysis.key

    @cached_property
    def cache(self) -> Cache:
        """For what depends on the trials. While they may change, it lasts only as long as this report."""
        return cache_of(self._tx) if self._moment_key else Cache()

    def _matching(self, where: Where, limit: int | None) -> Ids:
        keys, final = self._metric_keys, self._whole_analysis is not None
        return outcomes.matching(self._tx, self.audit.id, keys, where, limit=limit, final=final)

    def _in_headline(self, by_view: Mapping[View, Digest[C]]) -> list[C]:
        tasks = self.plan.crossed_tasks
        return [row for task in tasks for row in self.digest(by_view[task.view]) if row.task == task.name]

    def _cached(self, name: Hashable, load: Callable[[], R]) -> R:
        return self.cache.fetch((name, self._moment_key), load)

    def _recent(self, name: str, seconds: int, load: Callable[[], R]) -> R:
        """A tally that is no older than `seconds`, nor than the audit's state, stage and analysis."""
        audit = self.audit
        if self._moment_key or self._trials is not trials or audit.trials <= LARGE:
            return self._cached(name, load)
        phase = audit.id, audit.state, audit.stage, self._planned and self._planned.key
        return cache_of(self._tx).fetch((name, *phase, time.monotonic() // seconds), load)

    def _set(self, kind: type[D], id: str) -> D:
        return cache_of(self._tx).fetch((kind.__name__, id), lambda: datasets.load(self._tx, kind, id))
