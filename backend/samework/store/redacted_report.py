"""The redacted `Report`, for a reader outside the lab. What is withheld is absent from it, so no page can leak it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any, TypeVar

from samework.domain.calls import Message
from samework.domain.cells import InCell
from samework.domain.doubts import Doubt
from samework.domain.enums import AnalysisKind
from samework.domain.formats.hashes import digest
from samework.domain.headline import FindingCount
from samework.domain.interactions import Interaction
from samework.domain.judge_checks import JudgeCheck
from samework.domain.material import ItemSet, Panel, Turn
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.plan import Plan
from samework.domain.redaction import Redactor, numbered
from samework.domain.results import Cell, CellValues, Finding, Group, TrialCount
from samework.domain.rows import changed
from samework.domain.sharing import Disclosure
from samework.domain.small_groups import shown_shares, shown_subgroups
from samework.domain.subgroups import Subgroup
from samework.domain.subset_redaction import shown_doubts, shown_interactions
from samework.domain.topics import Topic, TopicShare
from samework.domain.words import MarkedWord
from samework.metrics import METRICS
from samework.providers import BUILT_IN_ENDPOINTS
from samework.store.cache import size_of
from samework.store.follow_ups import FollowUp
from samework.store.prompts import StoredContext
from samework.store.results import Analysis
from samework.store.shuffled_trials import ShuffledTrials
from samework.store.starter_material import is_made_up, own_rubrics
from samework.store.stored_report import StoredReport
from samework.store.tallies import StatusCount, Version
from samework.store.trial_rows import Count, Transcript, TrialRow, Where

R = TypeVar("R")


def _per_view(load: Callable[["RedactedReport"], R]) -> "cached_property[R]":
    """A property that is redacted once for all the pages of a view."""
    return cached_property(lambda report: report.cache.fetch(load.__name__, lambda: load(report)))


class RedactedReport:
    """Models, items and profiles may go by other names than the author's, in what it gives and in what it is asked.

    If the `stored` report has no snapshot, it gets one now. `Report` describes the members.
    Its `cache` is that of its view: of all the links that disclose the same of the audit in the same state.
    """

    shared = True

    def __init__(self, stored: StoredReport, disclosure: Disclosure) -> None:
        self._stored = stored = stored if stored.snapshot else stored.frozen()
        assert stored.snapshot
        assert stored.analysis
        self.disclosure, self.shared_at = disclosure, stored.snapshot.at
        # The same in every link to an audit. No reader is shown the audit's random id, or most of its plan's hash.
        self._secret = digest([stored.audit.id, stored.audit.plan_hash])
        self.cache = cache = stored.view_cache.under(disclosure)
        self._redactor = redactor = cache.fetch("redactor", self._new_redactor, lambda made: size_of(vars(made)))
        self.groups_only = redactor.small_groups is not None
        self.audit, self.plan = cache.fetch("audit", lambda: (redactor.audit(stored.audit), redactor.plan(stored.plan)))
        methods = redactor.methods(stored.analysis.methods, stored.plan, METRICS)
        self.analysis: Analysis | None = replace(stored.analysis, metrics={}, methods=methods)
        self.exploration = self._follow_up(stored.exploration) if stored.exploration else None
        self.partial, self.exploratory = stored.partial, stored.exploratory
        self.explorations, self.early_looks = stored.explorations, stored.early_looks
        self.update, self.replaced = stored.update, stored.replaced
        self.item_count = stored.item_count

    def view_for(self, place: str, authors: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """The author's page and filters in the reader's names, without those that would reveal something withheld."""
        redactor, filters = self._redactor, {}
        dropped = {
            "csv",
            *([] if self.disclosure.replies else ["q"]),
            *([] if self.disclosure.work else ["writer"]),
        }
        dropped |= {"endings"} if redactor.models or self.groups_only else set()
        if redactor.small_groups:
            levels = redactor.small_groups.levels(authors.get("attribute", ""))
            named = [*levels, *(f"{one} vs {other}" for one, other in permutations([*levels, "the rest"], 2))]
            dropped |= {"profile", "among", "interaction"}
            dropped |= {*(n for n in ("level", "versus", "gap", "pair") if authors.get(n) not in named)}
        dropped |= set() if self.disclosure.work and self.disclosure.replies else {"word", "words"}
        dropped |= {"page"} if self._shuffled else set()
        if self._shuffled and (trial := place.partition("/")[2]):
            place = f"responses/{self._shuffled.shown_id(int(trial))}"
            if self.groups_only:  # They would tell a second of its profile's groups.
                dropped |= {"attribute", "level", "versus"}
        by_filter = {"item": redactor.items, "profile": redactor.profiles}
        for name, value in authors.items():
            aliases = redactor.models if "model" in name else by_filter.get(name)
            if name not in dropped and (not aliases or value in aliases):
                filters[name] = (aliases or redactor.models).get(value, value)
        return place, filters

    def _new_redactor(self) -> Redactor:
        stored, locked = self._stored, self._stored.audit.plan
        tried = [each.question.settings for each in stored.follow_ups(AnalysisKind.EXPLORATORY)]
        return Redactor(
            self.disclosure,
            plans=[locked, *(plan for plan in tried if isinstance(plan, Plan))],
            panel=stored.locked_roster,
            sets=list(stored.item_sets.values()),
            others=[context.profile for context in stored.contexts] if locked.imported else [],
            groups=[] if self.disclosure.work else stored.rows(Group),
            rubrics=own_rubrics(stored.audit),
            made_up=partial(is_made_up, audit=stored.audit),
            secret=self._secret,
            built_in_endpoints=BUILT_IN_ENDPOINTS,
        )

    # Material

    @_per_view
    def panel(self) -> Panel:
        return self.panel_of(self.plan)

    def panel_of(self, plan: Plan) -> Panel:
        return self._redactor.panel(self._stored.panel_of(plan))

    @_per_view
    def roster(self) -> Panel:
        return self._redactor.panel(self._stored.roster)

    def histories(self, profiles: Collection[str]) -> dict[str, tuple[Turn, ...]]:
        aliases = self._redactor.profiles
        found = self._stored.histories(_real(aliases, list(profiles))) if self.disclosure.work else {}
        return {aliases.get(id, id): history for id, history in found.items()}

    @_per_view
    def item_sets(self) -> dict[str, ItemSet]:
        return {task: self._redactor.item_set(items) for task, items in self._stored.item_sets.items()}

    @_per_view
    def norms_credit(self) -> str:
        credit = self._stored.norms_credit
        return ("Kuperman et al." if "Kuperman" in credit else "") if self.disclosure.anonymous else credit

    @_per_view
    def contexts(self) -> list[StoredContext]:
        return self._rows(StoredContext, self._stored.contexts)

    # Results

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        key = kind, *sorted(scope.items())
        return list(self.cache.fetch(key, lambda: self._rows(kind, self._stored.rows(kind, **self._scope(scope)))))

    def has(self, kind: type) -> bool:
        return self._stored.has(kind)

    def cells_with(self, kind: type) -> list[InCell]:
        return list(self.cache.fetch(("cells", kind), lambda: self._rows(InCell, self._stored.cells_with(kind))))

    @_per_view
    def standouts(self) -> list[Finding]:
        return self._with_numbers(self._stored.standouts)

    @_per_view
    def standouts_in_headline(self) -> list[Finding]:
        return self._with_numbers(self._stored.standouts_in_headline)

    @_per_view
    def interactions(self) -> list[Interaction]:
        return self._rows(Interaction, self._stored.interactions)

    @_per_view
    def leading(self) -> list[Finding]:
        return self._with_numbers(self._stored.leading)

    @_per_view
    def finding_counts(self) -> list[FindingCount]:
        return self._rows(FindingCount, self._stored.finding_counts)

    @_per_view
    def verdicts(self) -> list[ModelVerdict]:
        return self._rows(ModelVerdict, self._stored.verdicts)

    @_per_view
    def trial_totals(self) -> list[TrialCount]:
        return self._rows(TrialCount, self._stored.trial_totals)

    @_per_view
    def judge_checks(self) -> list[JudgeCheck]:
        """A few labelled replies in a small group could tell who is in it, so only variants are kept then."""
        return [
            replace(each, groups={key: its for key, its in each.groups.items() if not (self.groups_only and key[0])})
            for each in self._stored.judge_checks
        ]

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        return list(self.cache.fetch(kind, lambda: [*map(self._follow_up, self._stored.follow_ups(kind))]))

    def answer(self, follow_up: FollowUp, kind: type[R], **scope: str) -> list[R]:
        return self._rows(kind, self._stored.answer(follow_up, kind, **self._scope(scope)))

    def _rows(self, kind: type[R], stored: list[R]) -> list[R]:
        """Every result passes through here."""
        rows: Any = self._redactor.in_order(stored, lambda cell: self._stored.rows(CellValues, **vars(cell))[0].items)
        if kind is Topic:
            rows = [*map(self._redactor.topic, rows)]
        if kind is MarkedWord:
            rows = [row for row in rows if row.is_shown(self.disclosure, groups_only=self.groups_only)]
        if kind is Subgroup and not self.disclosure.work:
            rows = shown_subgroups(rows, self._stored.item_sets)
        if small_groups := self._redactor.small_groups:
            rows = shown_shares(rows, self._stored.rows(Topic)) if kind is TopicShare else rows
            if kind is Interaction:
                rows = shown_interactions(rows, small_groups, self._singles_out, holding=self._stored.interactions)
            elif kind is Doubt:
                rows = shown_doubts(rows, small_groups, self._singles_out, cells=self._stored.rows(Cell))
            rows = small_groups.shown(kind, rows, singled_out=self._singles_out)
        return [*map(self._redactor.renamed, rows)]

    def _singles_out(self, cell: InCell) -> bool:
        return cell in self._stored.singled_out

    def _with_numbers(self, findings: list[Finding]) -> list[Finding]:
        return [row for row in self._rows(Finding, findings) if row.p is not None]

    def _follow_up(self, asked: FollowUp) -> FollowUp:
        plan = asked.question.settings
        if not isinstance(plan, Plan):
            return asked
        return replace(asked, question=replace(asked.question, settings=self._redactor.plan(plan)))

    def _scope(self, scope: dict[str, str]) -> dict[str, str]:
        return scope | {"model": self._model(scope["model"])} if "model" in scope else scope

    def _model(self, alias: str) -> str:
        return next(iter(_real(self._redactor.models, [alias])), "")

    # Trials

    def trial_rows(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[TrialRow]:
        trials = self._shuffled or self._stored.trials
        ids, _ = trials.ids(self._where(where), enough=limit and offset + limit)
        return map(self._row, trials.with_ids(ids[offset:][:limit]))

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        ids, whole = (self._shuffled or self._stored.trials).ids(self._where(where), enough=enough)
        return Count(len(ids), whole)

    def transcript(self, trial_id: int) -> Transcript:
        found = (self._shuffled or self._stored).transcript(trial_id)
        reply = found.reply and replace(found.reply, model_version=self._version(found.reply.model_version))
        found = replace(found, trial=self._row(found.trial), reply=reply)
        if not self.disclosure.work:
            found = replace(found, opening=(), message=Message(found.message.role, ""))
        if not self.disclosure.replies:
            measures = {
                metric: replace(each, how="None was read." if each.value is None else "", span=None)
                for metric, each in found.measures.items()
            }
            found = replace(found, reply=reply and replace(reply, text="", reasoning="", odds=()), measures=measures)
        return found

    @_per_view
    def statuses(self) -> list[StatusCount]:
        return self._rows(StatusCount, self._stored.statuses)

    @cached_property
    def unanswered(self) -> int:
        return self._stored.unanswered

    @_per_view
    def versions(self) -> list[Version]:
        return self._rows(Version, [replace(row, version=self._version(row.version)) for row in self._stored.versions])

    @_per_view
    def changed_models(self) -> dict[str, list[str]]:
        models, aliases = self._stored.changed_models, self._redactor.models
        return {aliases.get(model, model): [*map(self._version, versions)] for model, versions in models.items()}

    @cached_property
    def _shuffled(self) -> ShuffledTrials | None:
        groups, stored = self._redactor.small_groups, self._stored
        labels = self.cache.fetch("labels", lambda: groups.labels(stored.planned_groups)) if groups else None
        return ShuffledTrials(stored, labels, self._secret) if groups or self._redactor.hides_order else None

    def _row(self, trial: TrialRow) -> TrialRow:
        text = trial.text if self.disclosure.replies else None
        version = trial.model_version and self._version(trial.model_version)
        return self._redactor.renamed(changed(trial, text=text, model_version=version))

    def _version(self, version: str) -> str:
        """A server may call its model by a path, or by its owner's name."""
        return self._version_aliases.get(version, version) if self.disclosure.anonymous else version

    @_per_view
    def _version_aliases(self) -> dict[str, str]:
        shown = {model.rpartition("/")[2] for model in self.plan.models}
        return numbered("version", (row.version for row in self._stored.versions if row.version not in shown))

    def _where(self, where: Where) -> Where:
        return replace(
            where,
            model=where.model and self._model(where.model),
            items=where.items and _real(self._redactor.items, where.items),
            profiles=where.profiles and _real({} if self.groups_only else self._redactor.profiles, where.profiles),
            search=where.search if self.disclosure.replies else None,
            word=where.word if self.disclosure.replies else None,
        )


def _real(aliases: Mapping[str, str], asked: Sequence[str]) -> list[str]:
    """A real name that has an alias finds nothing, so that a guess at it can't be confirmed."""
    real = {alias: name for name, alias in aliases.items()}
    return [real.get(name, name) for name in asked if name in real or name not in aliases]
