"""Digests: short summaries of an analysis's long tables and of its trials, which pages read in their place.

They are stored among the results, and left out of bundles. One that is not stored is computed (`results.digest`), so a
digest whose meaning changes needs only a new name.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from samework.analysis.gaps.encoding import encode
from samework.domain import digests
from samework.domain.digests import FindingCount
from samework.domain.enums import COMPARED, View
from samework.domain.material import Panel
from samework.domain.results import Finding, Group, Results, TrialCount
from samework.store import audits, datasets, prompts, tallies
from samework.store.database import Tx

R = TypeVar("R")

PREFIX = "digest:"
STATUSES, VERSIONS, ID_RANGES = "statuses 1", "versions 1", "id ranges 1"
ROSTER, PLANNED_GROUPS, SINGLED_OUT = "roster 1", "planned groups 1", "singled out 1"


@dataclass(frozen=True)
class Digest(Generic[R]):
    """`make` turns the rows of `source`, or those in one `view`, into rows of `kind`."""

    name: str
    kind: type[R]
    source: type
    make: Callable[[Any], list[R]]
    view: View | None = None


STANDOUTS = Digest("standouts 1", Finding, Finding, digests.standouts)
TRIAL_TOTALS = Digest("trial totals 1", TrialCount, TrialCount, digests.trial_totals)
LEADING = {view: Digest(f"leading {view} 1", Finding, Finding, digests.leading, view) for view in View}
COUNTS = {view: Digest(f"counts {view} 1", FindingCount, Finding, digests.finding_counts, view) for view in View}


def of_results(found: Results) -> dict[str, list[Any]]:
    made: dict[str, list[Any]] = {TRIAL_TOTALS.name: TRIAL_TOTALS.make(found.trial_counts)}
    of_findings: list[Digest[Any]] = [STANDOUTS, *LEADING.values(), *COUNTS.values()]
    for each in of_findings:
        made[each.name] = each.make([row for row in found.findings if each.view in (None, row.view)])
    return made


def of_trials(tx: Tx, audit_id: str) -> dict[str, list[Any]]:
    """Every trial must have ended. The roster is the locked plan's panel without its histories."""
    panel = datasets.load(tx, Panel, audits.get(tx, audit_id).plan.panel)
    return {
        STATUSES: tallies.statuses(tx, audit_id),
        VERSIONS: tallies.versions(tx, audit_id),
        ID_RANGES: tallies.id_ranges(tx, audit_id),
        PLANNED_GROUPS: planned_groups(panel, prompts.contexts_of(tx, audit_id)),
        ROSTER: [replace(panel, profiles=tuple(replace(profile, history=()) for profile in panel.profiles))],
    }


def planned_groups(panel: Panel, contexts: list[prompts.StoredContext]) -> list[Group]:
    """As they would be if every call were answered."""
    groups: list[Group] = []
    for condition in COMPARED:
        counted = {each.profile for each in contexts if each.condition is condition and each.same_as is None}
        profiles = tuple(each for each in panel.profiles if each.id in counted)
        groups += encode(replace(panel, profiles=profiles), condition).groups
    return groups
