"""The `Report` protocol: all that a page or an export may read of one audit.

`StoredReport` is the owner's, and `RedactedReport` is what a share link or the HTML file shows. They share no code by
inheritance, so a member that is added here fails type checking until both have it.
"""

from collections.abc import Collection, Iterator
from typing import Protocol, TypeVar

from samework.domain.cells import InCell
from samework.domain.enums import AnalysisKind
from samework.domain.headline import FindingCount
from samework.domain.interactions import Interaction
from samework.domain.judge_checks import JudgeCheck
from samework.domain.material import ItemSet, Panel, Turn
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.plan import AuditRecord, Plan
from samework.domain.results import Finding, TrialCount
from samework.domain.sharing import Disclosure
from samework.store.follow_ups import FollowUp
from samework.store.prompts import StoredContext
from samework.store.results import Analysis, Update
from samework.store.tallies import StatusCount, Version
from samework.store.trial_rows import Count, Transcript, TrialRow, Where

R = TypeVar("R")


class Report(Protocol):
    shared: bool
    """Whether it is for a reader outside the lab, who can change nothing and go nowhere else."""
    disclosure: Disclosure
    groups_only: bool
    """Whether real profiles are withheld. Where one would be named, there is then one of its groups or none."""

    audit: AuditRecord
    analysis: Analysis | None
    partial: bool
    """Whether the results are of an audit that has not run to its end."""
    exploratory: bool
    """Whether `plan` was changed after the results were known, by `exploration`. The locked one is `audit.plan`."""
    plan: Plan
    exploration: FollowUp | None
    update: Update | None
    """If the locked plan has been analysed again by newer rules."""
    replaced: bool
    """Whether the results are the original ones, from before that `update`."""

    @property
    def explorations(self) -> int:
        """How many exploratory analyses of the audit have been made."""

    @property
    def early_looks(self) -> int:
        """How often it was analysed before its latest planned analysis."""

    @property
    def panel(self) -> Panel: ...

    @property
    def roster(self) -> Panel:
        """The panel for pages. It may lack the histories, which are most of its size, and then has another hash."""

    @property
    def item_sets(self) -> dict[str, ItemSet]:
        """By task."""

    @property
    def item_count(self) -> int:
        """An essay that two tasks use counts once."""

    @property
    def norms_credit(self) -> str: ...

    @property
    def contexts(self) -> list[StoredContext]: ...

    @property
    def standouts(self) -> list[Finding]:
        """The few findings, in any view, that differ within their cell or hold across the audit."""

    @property
    def standouts_in_headline(self) -> list[Finding]:
        """Like the next two, it has only the view that each task fixed at launch."""

    @property
    def interactions(self) -> list[Interaction]:
        """Those that hold across the audit, the clearest first."""

    @property
    def leading(self) -> list[Finding]:
        """The findings that a page could name first."""

    @property
    def finding_counts(self) -> list[FindingCount]: ...

    @property
    def verdicts(self) -> list[ModelVerdict]:
        """The one source of a model's badge. What is withheld from a reader still counts in it."""

    @property
    def trial_totals(self) -> list[TrialCount]: ...

    @property
    def statuses(self) -> list[StatusCount]: ...

    @property
    def unanswered(self) -> int: ...

    @property
    def versions(self) -> list[Version]: ...

    @property
    def changed_models(self) -> dict[str, list[str]]:
        """The versions of each model that answered as more than one."""

    @property
    def judge_checks(self) -> list[JudgeCheck]:
        """One for each judged outcome of the analysis."""

    def rows(self, kind: type[R], **scope: str) -> list[R]:
        """One table of results, or the part of it in a scope: any of model, task, metric, condition and view."""

    def has(self, kind: type) -> bool: ...

    def cells_with(self, kind: type) -> list[InCell]: ...

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]: ...

    def answer(self, follow_up: FollowUp, kind: type[R], **scope: str) -> list[R]:
        """As `rows`, of a follow-up's results."""

    def panel_of(self, plan: Plan) -> Panel: ...

    def histories(self, profiles: Collection[str]) -> dict[str, tuple[Turn, ...]]: ...

    def trial_rows(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[TrialRow]: ...

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        """With `enough`, a filter that reads the replies may stop once it has found more than so many."""

    def transcript(self, trial_id: int) -> Transcript: ...
