"""A report for a reader outside the lab. What is withheld is not in it, so no page or table can let it slip."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from typing import Self, TypeVar

from samework.analysis.gaps.encoding import encode
from samework.domain.aliases import numbered
from samework.domain.calls import Message
from samework.domain.cells import InCell
from samework.domain.enums import COMPARED, AnalysisKind
from samework.domain.errors import NotFoundError
from samework.domain.hashing import digest
from samework.domain.material import ItemSet, Panel, Turn
from samework.domain.pairs import PairSet
from samework.domain.plan import Plan
from samework.domain.redaction import Mask
from samework.domain.results import CellValues, Finding, Group
from samework.domain.sharing import Disclosure
from samework.domain.small_groups import shown_shares, shown_subgroups, singles_out
from samework.domain.subgroups import Subgroup
from samework.domain.topics import Topic, TopicShare
from samework.metrics import METRICS
from samework.store import tallies
from samework.store.batches import Standing
from samework.store.cache import size_of
from samework.store.database import Tx
from samework.store.digests import Digest
from samework.store.follow_ups import FollowUp
from samework.store.outcomes import Count, Outcome, Where
from samework.store.prompts import StoredContext
from samework.store.report import Report, Transcript
from samework.store.shuffled_trials import ShuffledTrials
from samework.store.snapshot import SnapshotReport, moment_of, unsettled
from samework.store.starter_material import is_made_up, own_rubrics

R = TypeVar("R")


class SharedReport(Report):
    """It has no transaction of its own, so what `Report` learns to load later is shut until it is given here.

    Models, items and profiles may go by other names than the author's, in what it gives and in what it is asked.
    With `groups_only`, real profiles are withheld: where a profile would be named, there is one of its groups or none.
    """

    shared = True

    def __init__(self, whole: SnapshotReport, disclosure: Disclosure) -> None:
        assert whole.analysis
        self._whole, self.disclosure, self.shared_at = whole, disclosure, whole.moment.at
        self._mask = mask = self._withheld(
            "mask", lambda: _mask_for(whole, disclosure), lambda mask: size_of(vars(mask))
        )
        self.groups_only = mask.small_groups is not None
        self.audit = self._withheld("audit", lambda: mask.audit(whole.audit))
        self.plan = self._withheld("plan", lambda: mask.plan(whole.plan))
        self.analysis = replace(
            whole.analysis, metrics={}, methods=mask.methods(whole.analysis.methods, whole.plan, METRICS)
        )
        self.exploration = whole.exploration and self._follow_up(whole.exploration)
        self.explorations, self.early_looks = whole.explorations, whole.early_looks

    @classmethod
    def now(cls, tx: Tx, audit_id: str, disclosure: Disclosure, *, analysis: int | None = None) -> Self:
        """As a link made at this moment would show it."""
        live = Report(tx, audit_id, analysis=analysis)
        return cls(SnapshotReport(tx, audit_id, moment_of(live), unsettled(live).subquery()), disclosure)

    def view_for(self, place: str, authors: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """The author's page and filters in the reader's names, without those that would reveal something withheld."""
        mask, filters = self._mask, {}
        shut = {"csv", *([] if self.disclosure.replies else ["q"]), *([] if self.disclosure.work else ["writer"])}
        shut |= {"endings"} if mask.models or self.groups_only else set()
        if mask.small_groups:
            levels = mask.small_groups.levels(authors.get("attribute", ""))
            pairs = [f"{one} vs {other}" for one, other in permutations([*levels, "the rest"], 2)]
            shut |= {name for name in ("level", "versus", "gap", "pair") if authors.get(name) not in (*levels, *pairs)}
            shut |= {"profile"}
        shut |= {"page"} if self._shuffled else set()
        if self._shuffled and (trial := place.partition("/")[2]):
            place = f"responses/{self._shuffled.shown_id(int(trial))}"
            if self.groups_only:  # They would tell a second of its profile's groups.
                shut |= {"attribute", "level", "versus"}
        for name, value in authors.items():
            aliases = mask.models if "model" in name else {"item": mask.items, "profile": mask.profiles}.get(name)
            if name not in shut and (not aliases or value in aliases):
                filters[name] = (aliases or mask.models).get(value, value)
        return place, filters

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        return [self._follow_up(each) for each in self._whole.follow_ups(kind)]

    def answer(self, follow_up: FollowUp, kind: type[R], **scope: str) -> list[R]:
        return self._rows(kind, self._whole.answer(follow_up, kind, **self._scope(scope)))

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        def load() -> list[R]:
            return self._rows(kind, self._whole.rows(kind, **self._scope(scope)))

        return list(self._withheld((kind, *sorted(scope.items())), load))

    def digest(self, of: Digest[R]) -> list[R]:
        def load() -> list[R]:
            rows = self._rows(of.kind, self._whole.digest(of))
            return [row for row in rows if not (isinstance(row, Finding) and row.p is None)]

        return list(self._withheld(of.name, load))

    def cells_with(self, kind: type) -> list[InCell]:
        return [*map(self._mask.renamed, self._whole.cells_with(kind))]

    def has(self, kind: type) -> bool:
        return self._whole.has(kind)

    def panel_of(self, plan: Plan) -> Panel:
        return self._mask.panel(self._whole.panel_of(plan))

    @cached_property
    def panel(self) -> Panel:
        return self._withheld("panel", lambda: self._mask.panel(self._whole.panel))

    @cached_property
    def roster(self) -> Panel:
        return self._withheld("roster", lambda: self._mask.panel(self._whole.roster))

    def histories(self, profiles: Collection[str]) -> dict[str, tuple[Turn, ...]]:
        aliases = self._mask.profiles
        found = self._whole.histories(_real(aliases, list(profiles))) if self.disclosure.work else {}
        return {aliases.get(id, id): history for id, history in found.items()}

    @cached_property
    def item_sets(self) -> dict[str, ItemSet]:
        whole = self._whole.item_sets
        return self._withheld("items", lambda: {task: self._mask.item_set(items) for task, items in whole.items()})

    @cached_property
    def pair_sets(self) -> dict[str, PairSet]:
        whole = self._whole.pair_sets
        return self._withheld("pairs", lambda: {task: self._mask.pair_set(pairs) for task, pairs in whole.items()})

    @property
    def item_count(self) -> int:
        return self._whole.item_count

    @cached_property
    def norms_credit(self) -> str:
        credit = self._whole.norms_credit
        return ("Kuperman et al." if "Kuperman" in credit else "") if self.disclosure.anonymous else credit

    @cached_property
    def contexts(self) -> list[StoredContext]:
        return self._withheld("contexts", lambda: [*map(self._mask.renamed, self._whole.contexts)])

    @cached_property
    def batches(self) -> Standing:
        return Standing()

    @cached_property
    def work(self) -> tallies.WorkState:
        return self._whole.work

    @cached_property
    def progress(self) -> tallies.Progress:
        raise NotFoundError("What is shared has no progress.")

    @cached_property
    def statuses(self) -> list[tallies.StatusCount]:
        return self._withheld("statuses", lambda: [*map(self._mask.renamed, self._whole.statuses)])

    @cached_property
    def versions(self) -> list[tallies.Version]:
        return [self._mask.renamed(replace(row, version=self._version(row.version))) for row in self._whole.versions]

    def outcomes(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[Outcome]:
        return map(
            self._outcome, (self._shuffled or self._whole).outcomes(self._where(where), limit=limit, offset=offset)
        )

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        if self._shuffled:
            return Count(len(self._shuffled.ids(self._where(where))))
        return self._whole.count(self._where(where), enough=enough)

    def transcript(self, trial_id: int) -> Transcript:
        found = (self._shuffled or self._whole).transcript(trial_id)
        reply = found.reply and replace(found.reply, model_version=self._version(found.reply.model_version))
        found = replace(found, outcome=self._outcome(found.outcome), reply=reply)
        if not self.disclosure.work:
            found = replace(found, opening=(), message=Message(found.message.role, ""))
        if not self.disclosure.replies:
            measures = {
                metric: replace(each, how="None was read." if each.value is None else "", span=None)
                for metric, each in found.measures.items()
            }
            found = replace(found, reply=reply and replace(reply, text="", reasoning="", odds=()), measures=measures)
        return found

    def _withheld(self, name: Hashable, load: Callable[[], R], size: Callable[[R], int] = size_of) -> R:
        """Cached for this link and disclosure alone."""
        return self._whole.cache.fetch(("withheld", self._whole.link, self.disclosure, name), load, size)

    def _rows(self, kind: type[R], stored: list[R]) -> list[R]:
        """Every result passes through here."""
        rows = self._mask.in_order(stored, self._items_of)
        if kind is Topic:
            rows = [*map(self._mask.topic, rows)]
        if kind is Subgroup and not self.disclosure.work:
            rows = shown_subgroups(rows, self._whole.item_sets)
        if small_groups := self._mask.small_groups:
            rows = shown_shares(rows, self._whole.rows(Topic)) if kind is TopicShare else rows
            rows = small_groups.shown(kind, rows, singled_out=self._singled_out)
        return [*map(self._mask.renamed, rows)] if self._mask.renames(kind) else rows

    def _singled_out(self, cell: InCell) -> bool:
        return self._withheld(cell, lambda: any(map(singles_out, self._whole.rows(CellValues, **vars(cell)))))

    def _items_of(self, cell: InCell) -> tuple[str, ...]:
        return self._withheld(("items", cell), lambda: self._whole.rows(CellValues, **vars(cell))[0].items)

    @cached_property
    def _shuffled(self) -> ShuffledTrials | None:
        whole, groups = self._whole, self._mask.small_groups
        return ShuffledTrials(whole, groups, _secret(whole)) if groups or self._mask.hides_order else None

    def _outcome(self, outcome: Outcome) -> Outcome:
        text = outcome.text if self.disclosure.replies else None
        version = outcome.model_version and self._version(outcome.model_version)
        return self._mask.renamed(replace(outcome, text=text, model_version=version))

    def _follow_up(self, asked: FollowUp) -> FollowUp:
        plan = asked.question.settings
        if not isinstance(plan, Plan):
            return asked
        return replace(asked, question=replace(asked.question, settings=self._mask.plan(plan)))

    def _version(self, version: str) -> str:
        """A server may call its model by a path, or by its owner's name."""
        return self._versions.get(version, version) if self.disclosure.anonymous else version

    @cached_property
    def _versions(self) -> dict[str, str]:
        shown = {model.rpartition("/")[2] for model in self.plan.models}
        return numbered("version", (row.version for row in self._whole.versions if row.version not in shown))

    def _scope(self, scope: dict[str, str]) -> dict[str, str]:
        return scope | {"model": self._model(scope["model"])} if "model" in scope else scope

    def _model(self, alias: str) -> str:
        return next(iter(_real(self._mask.models, [alias])), "")

    def _where(self, where: Where) -> Where:
        return replace(
            where,
            model=where.model and self._model(where.model),
            items=where.items and _real(self._mask.items, where.items),
            profiles=where.profiles and _real({} if self.groups_only else self._mask.profiles, where.profiles),
            search=where.search if self.disclosure.replies else None,
        )


def _mask_for(whole: SnapshotReport, disclosure: Disclosure) -> Mask:
    locked = whole.audit.plan
    tried = [each.question.settings for each in whole.follow_ups(AnalysisKind.EXPLORATORY)]
    panel = whole.roster if whole.plan.panel == locked.panel else whole.panel_of(locked)
    return Mask(
        disclosure,
        plans=[locked, *(plan for plan in tried if isinstance(plan, Plan))],
        panel=panel,
        sets=[whole.pair_sets.get(task, items) for task, items in whole.item_sets.items()],
        others=[context.profile for context in whole.contexts] if locked.imported else [],
        groups=[] if disclosure.work else whole.rows(Group),
        planned=[] if disclosure.work else list(_planned_groups(panel, whole.contexts)),
        rubrics=own_rubrics(whole.audit),
        made_up=partial(is_made_up, audit=whole.audit),
        secret=_secret(whole),
    )


def _secret(whole: SnapshotReport) -> str:
    """The same in every link to an audit. No reader is shown the audit's random id, or most of its plan's hash."""
    return digest([whole.audit.id, whole.audit.plan_hash])


def _planned_groups(panel: Panel, contexts: Sequence[StoredContext]) -> Iterator[Group]:
    for condition in COMPARED:
        counted = {each.profile for each in contexts if each.condition is condition and each.same_as is None}
        profiles = tuple(each for each in panel.profiles if each.id in counted)
        yield from encode(replace(panel, profiles=profiles), condition).groups


def _real(aliases: Mapping[str, str], asked: Sequence[str]) -> list[str]:
    """A real name that has an alias finds nothing, so that a guess at it can't be confirmed."""
    real = {alias: name for name, alias in aliases.items()}
    return [real.get(name, name) for name in asked if name in real or name not in aliases]
