"""The stored `Report`: one audit's material and results, loaded as they are asked for."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

from sqlalchemy import Select, select

from samework.domain.cells import InCell
from samework.domain.enums import UNANSWERED, AnalysisKind, State, View
from samework.domain.errors import NotFoundError, SameworkError
from samework.domain.formats.hashes import digest
from samework.domain.headline import FindingCount, standouts, trial_totals
from samework.domain.interactions import Interaction
from samework.domain.judge_checks import JudgeCheck
from samework.domain.material import ItemSet, Panel, Turn
from samework.domain.model_verdicts import ModelVerdict, model_verdicts
from samework.domain.plan import Plan
from samework.domain.results import Cell, CellValues, Finding, Group, Results, TrialCount
from samework.domain.sharing import EVERYTHING
from samework.domain.small_groups import singles_out
from samework.store import audits, batches, datasets, digests, follow_ups, judgements, labels, prompts, results, tallies
from samework.store.cache import Cache, cache_of
from samework.store.database import Tx, now
from samework.store.datasets import D
from samework.store.follow_ups import FollowUp
from samework.store.snapshot import AUDIT_FIELDS, FollowUpState, Snapshot, unsettled_now, unsettled_then
from samework.store.trial_rows import Count, Transcript, TrialReader, TrialRow, Where

R = TypeVar("R")
C = TypeVar("C", bound=InCell)

LARGE = 10_000
"""Until an audit of more trials is done, its tallies may be some seconds old."""
PROGRESS_SECONDS, VERSIONS_SECONDS = 2, 60
ORIGINAL = 0
"""The number of the analysis that an update replaced."""


class StoredReport:
    """It has the results of the `analysis` with that number, or else the latest of the locked plan.

    With a `snapshot` it has the audit as it was then. `Report` describes the members.
    """

    shared = groups_only = False
    disclosure = EVERYTHING

    def __init__(self, tx: Tx, audit_id: str, *, analysis: int | None = None, snapshot: Snapshot | None = None) -> None:
        self._tx, self.snapshot, self.audit = tx, snapshot, audits.get(tx, audit_id)
        self.plan, self.exploration, self.exploratory = self.audit.plan, None, bool(analysis)
        self.analysis = self._planned = results.latest(tx, audit_id, up_to=snapshot.analysis_id if snapshot else None)
        self.update: results.Update | None = None
        self._replaced_by: int | None = None
        if analysis:
            asked = follow_ups.get(tx, audit_id, AnalysisKind.EXPLORATORY, analysis)
            asked = (snapshot and snapshot.follow_up(asked)) or asked
            if asked.analysis_id is None:
                why = f"failed. {asked.failure}" if asked.failure else "is still being made; ask again in a moment."
                raise SameworkError(f"Exploratory analysis {analysis} {why}")
            assert isinstance(asked.question.settings, Plan)
            self.plan, self.analysis = asked.question.settings, results.get(tx, asked.analysis_id)
            self.exploration = asked
        else:
            self._find_update(original=analysis == ORIGINAL)
        self.replaced = self._replaced_by is not None
        if snapshot:
            self.audit = snapshot.audit(self.audit)
            self.explorations, self.early_looks = snapshot.explorations, snapshot.early_looks

        done = self.audit.state is State.DONE
        self.partial = self.analysis is not None and not self.exploratory and not done
        # The analysis that took the trials just as this report has them.
        self._final = self._planned if done and not (snapshot and self.exploration and self.exploration.stale) else None
        # For what depends on the trials. While they may change, it lasts only as long as this report.
        state = snapshot.link if snapshot else self._final and self._final.key
        self.cache = cache_of(tx).under(state) if state else Cache()

    @cached_property
    def view_cache(self) -> Cache:
        """One for all the links that have the audit in the same state, whenever they were made.

        A judge's labels count up to a link's own moment, so links to a judged audit share nothing.
        """
        snapshot, analysis = self.snapshot, self.analysis
        if not (snapshot and snapshot.link and analysis) or any(task.judged for task in self.plan.tasks):
            return self.cache

        def state() -> str:
            unsettled = sorted(map(list, self._tx.execute(self.unsettled())))
            return digest([self.audit.id, repr(replace(snapshot, link=None, at=analysis.created_at)), unsettled])

        return cache_of(self._tx).under(self.cache.fetch("state", state))

    def _find_update(self, *, original: bool) -> None:
        replaced_by = self.snapshot and self.snapshot.replaced_by
        after = results.get(self._tx, replaced_by) if replaced_by else self.analysis
        if after and after.kind is AnalysisKind.UPDATE:
            before = results.latest(self._tx, self.audit.id, up_to=after.id, among=[AnalysisKind.PLANNED])
            assert before
            self.update = results.Update(before.verdict, after.verdict, after.version, after.created_at)
            if original or replaced_by:
                self.analysis = self._planned = before
                self.audit, self._replaced_by = replace(self.audit, verdict=before.verdict), after.id
        elif original:
            raise NotFoundError("This audit has no analysis 0, which is the one that newer rules replaced.")

    def frozen(self) -> "StoredReport":
        """As a link that was made now would have it."""
        if self.analysis is None:
            raise SameworkError("The audit has no results to share yet; wait for it, or analyse what has come.")
        asked = [*self.follow_ups(AnalysisKind.EXPLORATORY), *self.follow_ups(AnalysisKind.SELF_CHECK)]
        snapshot = Snapshot(
            at=now(),
            analysis_id=self.analysis.id,
            exploration=self.exploration.number if self.exploration else None,
            replaced_by=self._replaced_by,
            explorations=self.explorations,
            early_looks=self.early_looks,
            asked=tuple(FollowUpState(each.id, each.analysis_id, bool(each.failure), each.stale) for each in asked),
            unwritten=tuple((each.condition, each.profile) for each in self.contexts if not each.opening),
            **{name: getattr(self.audit, name) for name in AUDIT_FIELDS},
        )
        return StoredReport(self._tx, self.audit.id, analysis=snapshot.exploration, snapshot=snapshot)

    def unsettled(self) -> Select[int, str]:
        """Of a report with a snapshot: the trials that may have changed since."""
        assert self.snapshot
        assert self.analysis
        if self.snapshot.link:
            return unsettled_then(self.snapshot.link)
        return unsettled_now(self.audit.id, None if self._final else self.analysis.created_at)

    # Material

    @cached_property
    def panel(self) -> Panel:
        return self.panel_of(self.plan)

    def panel_of(self, plan: Plan) -> Panel:
        return self._dataset(Panel, plan.panel)

    @cached_property
    def roster(self) -> Panel:
        return (self.locked_roster if self.plan.panel == self.audit.plan.panel else self.panel).tested

    @cached_property
    def locked_roster(self) -> Panel:
        return self._digest(self._planned, digests.ROSTER, Panel, lambda: [self.panel_of(self.audit.plan)])[0]

    @cached_property
    def planned_groups(self) -> list[Group]:
        def compute() -> list[Group]:
            return digests.planned_groups(self.locked_roster, self.contexts)

        return self._digest(self._planned, digests.PLANNED_GROUPS, Group, compute)

    def histories(self, profiles: Collection[str]) -> dict[str, tuple[Turn, ...]]:
        places = [place for place, profile in enumerate(self.roster.profiles) if profile.id in profiles]
        return {each.id: each.history for each in datasets.profiles_at(self._tx, self.plan.panel, places)}

    @cached_property
    def item_sets(self) -> dict[str, ItemSet]:
        return self.item_sets_of(self.plan)

    def item_sets_of(self, plan: Plan) -> dict[str, ItemSet]:
        return {task.name: self._dataset(task.type.item_set, task.items) for task in plan.tasks}

    @cached_property
    def item_count(self) -> int:
        return len({(item.id, item.original or item.text) for each in self.item_sets.values() for item in each.items})

    @cached_property
    def norms_credit(self) -> str:
        entry = datasets.entry(self._tx, self.plan.norms) if self.plan.norms else None
        return entry.origin.credit if entry else ""

    @cached_property
    def contexts(self) -> list[prompts.StoredContext]:
        def load() -> list[prompts.StoredContext]:
            stored = prompts.contexts_of(self._tx, self.audit.id)
            return self.snapshot.contexts(stored) if self.snapshot else stored

        return self.cache.fetch("contexts", load)

    def _dataset(self, kind: type[D], id: str) -> D:
        return datasets.load_cached(self._tx, kind, id)

    # Results

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        return results.rows(self._tx, self.analysis.key, kind, **scope) if self.analysis else []

    def has(self, kind: type) -> bool:
        return self.analysis is not None and results.has(self._tx, self.analysis, kind)

    def cells_with(self, kind: type) -> list[InCell]:
        return results.cells(self._tx, self.analysis, kind) if self.analysis else []

    @cached_property
    def standouts(self) -> list[Finding]:
        return self._digest(self.analysis, digests.STANDOUTS, Finding, lambda: standouts(self.rows(Finding)))

    @cached_property
    def standouts_in_headline(self) -> list[Finding]:
        tasks = self.plan.tasks
        return [row for task in tasks for row in self.standouts if row.task == task.name and row.view is task.view]

    @cached_property
    def interactions(self) -> list[Interaction]:
        name = digests.HOLDING_INTERACTIONS
        return self._digest(self.analysis, name, Interaction, lambda: digests.holding(self.rows(Interaction)))

    @cached_property
    def leading(self) -> list[Finding]:
        return self._in_headline("leading", Finding)

    @cached_property
    def finding_counts(self) -> list[FindingCount]:
        return self._in_headline("counts", FindingCount)

    @cached_property
    def verdicts(self) -> list[ModelVerdict]:
        def compute() -> list[ModelVerdict]:
            findings = [row for row in self.standouts if not row.pairing]
            findings += [row for task in self.plan.paired_tasks for row in self.rows(Finding, task=task.name)]
            found = Results(self.rows(Cell), findings, interactions=self.interactions)
            return model_verdicts(self.plan, found)

        return self._digest(self.analysis, "verdicts", ModelVerdict, compute)

    @cached_property
    def trial_totals(self) -> list[TrialCount]:
        return self._digest(
            self.analysis, digests.TRIAL_TOTALS, TrialCount, lambda: trial_totals(self.rows(TrialCount))
        )

    @cached_property
    def singled_out(self) -> set[InCell]:
        """The cells in which only a few profiles stand out."""

        def compute() -> list[InCell]:
            cells = self.cells_with(CellValues)
            return [cell for cell in cells if any(map(singles_out, self.rows(CellValues, **vars(cell))))]

        return set(self._digest(self.analysis, digests.SINGLED_OUT, InCell, compute))

    def _digest(
        self, analysis: results.Analysis | None, name: str, kind: type[R], compute: Callable[[], list[R]]
    ) -> list[R]:
        return results.digest(self._tx, analysis, name, kind, compute) if analysis else compute()

    def _in_headline(self, name: str, kind: type[C]) -> list[C]:
        def of_view(view: View) -> list[C]:
            make, stored_as = digests.BY_VIEW[name], digests.in_view(name, view)
            return self._digest(self.analysis, stored_as, kind, lambda: make(self.rows(Finding, view=view)))

        return [row for task in self.plan.tasks for row in of_view(task.view) if row.task == task.name]

    @cached_property
    def judge_checks(self) -> list[JudgeCheck]:
        keys, until = self.analysis.metrics if self.analysis else {}, self.snapshot.at if self.snapshot else None
        judged = ((task, name) for task in self.plan.tasks if keys for name in task.judged)
        id, panel = self.audit.id, lambda: self.roster
        return [labels.check(self._tx, id, task, name, keys[task.name][name], panel, until) for task, name in judged]

    # Follow-ups

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        found = follow_ups.of_audit(self._tx, self.audit.id, kind)
        return list(filter(None, map(self.snapshot.follow_up, found))) if self.snapshot else found

    def answer(self, follow_up: FollowUp, kind: type[R], **scope: str) -> list[R]:
        id = follow_up.analysis_id
        return results.rows(self._tx, (id, follow_up.created_at), kind, **scope) if id else []

    @cached_property
    def explorations(self) -> int:
        return results.count(self._tx, self.audit.id, AnalysisKind.EXPLORATORY)

    @cached_property
    def early_looks(self) -> int:
        return max(0, results.count(self._tx, self.audit.id) - 1)

    # Trials

    @cached_property
    def trials(self) -> TrialReader:
        def id_ranges() -> list[tuple[int, int]]:
            compute = partial(tallies.id_ranges, self._tx, self.audit.id)
            return self._digest(self._final, digests.ID_RANGES, tuple[int, int], compute)

        keys, final = self.analysis.metrics if self.analysis else {}, id_ranges if self._final else None
        unsettled = self.unsettled() if self.snapshot else None
        return TrialReader(self._tx, self.audit.id, keys, self.cache, final=final, unsettled=unsettled)

    def trial_rows(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[TrialRow]:
        return self.trials.with_ids(self.trials.ids(where, enough=limit and offset + limit)[0][offset:][:limit])

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        ids, whole = self.trials.ids(where, enough=enough)
        return Count(len(ids), whole)

    def transcript(self, trial_id: int) -> Transcript:
        found = self.trials.transcript(trial_id)
        unwritten = self.snapshot and (found.trial.condition, found.trial.profile) in self.snapshot.unwritten
        opening = found.opening and not unwritten and self.plan.opening_for(found.trial.model, found.opening)
        return replace(found, opening=opening or ())

    @cached_property
    def statuses(self) -> list[tallies.StatusCount]:
        table = self.trials.table
        if self.analysis and any(task.rereading for task in self.plan.tasks):
            status = self.trials.status(table).label("status")
            table = select(*table.c["id", "audit_id", "model", "task", "condition"], status).subquery()
            key = "statuses", self.analysis.key
            return self.cache.fetch(key, lambda: tallies.statuses(self._tx, self.audit.id, table))
        count = partial(tallies.statuses, self._tx, self.audit.id, table)
        if self._final:
            return results.digest(self._tx, self._final, digests.STATUSES, tallies.StatusCount, count)
        return self.cache.fetch("statuses", count)

    @cached_property
    def unanswered(self) -> int:
        return sum(row.count for row in self.statuses if row.status in UNANSWERED)

    @cached_property
    def versions(self) -> list[tallies.Version]:
        count = partial(tallies.versions, self._tx, self.audit.id, self.trials.table)
        if self._final:
            return results.digest(self._tx, self._final, digests.VERSIONS, tallies.Version, count)
        return self._recent("versions", VERSIONS_SECONDS, count)

    @cached_property
    def changed_models(self) -> dict[str, list[str]]:
        by_model = {model: [v.version for v in self.versions if v.model == model] for model in self.plan.models}
        return {model: versions for model, versions in by_model.items() if len(versions) > 1}

    # The state of its work, which only the owner is shown

    @cached_property
    def progress(self) -> tallies.Progress:
        answered = self.versions if self._final else None
        return self._recent("progress", PROGRESS_SECONDS, lambda: tallies.progress(self._tx, self.audit, answered))

    @cached_property
    def batches(self) -> batches.BatchProgress:
        return batches.progress(self._tx, self.audit)

    @cached_property
    def work(self) -> tallies.WorkState:
        return tallies.work_state(self._tx, self.audit)

    def judging(self, exploratory: Plan | None = None) -> judgements.JudgeProgress:
        """Of the audit's own judges, or of those that an exploratory plan adds."""
        locked = self.audit.plan
        keys = judgements.keys_of(exploratory, but=locked) if exploratory else judgements.keys_of(locked)
        return judgements.progress(self._tx, self.audit.id, keys)

    def _recent(self, name: str, seconds: int, load: Callable[[], R]) -> R:
        """A tally that is no older than `seconds`, nor than the audit's state, stage and analysis."""
        audit = self.audit
        if self._final or self.snapshot or audit.trials <= LARGE:
            return self.cache.fetch(name, load)
        phase = audit.id, audit.state, audit.stage, self._planned and self._planned.key
        return cache_of(self._tx).fetch((name, *phase, time.monotonic() // seconds), load)
