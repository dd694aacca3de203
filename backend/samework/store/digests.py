"""Digests: short summaries of an analysis's long tables and of its trials, which pages read in their place.

They are stored among the results, and left out of bundles. One that is not stored is computed (`results.digest`), so a
digest whose meaning changes needs only a new name.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from samework.analysis.crossed.encoding import encode
from samework.domain import headline
from samework.domain.enums import COMPARED, View
from samework.domain.interactions import Interaction
from samework.domain.material import Panel
from samework.domain.results import Finding, Group, Results
from samework.store import audits, datasets, prompts, tallies
from samework.store.database import Tx

PREFIX = "digest:"
STATUSES, VERSIONS, ID_RANGES = "statuses 1", "versions 1", "id ranges 1"
ROSTER, PLANNED_GROUPS, SINGLED_OUT = "roster 1", "planned groups 1", "singled out 1"
STANDOUTS, TRIAL_TOTALS = "standouts 1", "trial totals 1"
HOLDING_INTERACTIONS = "holding interactions 1"
BY_VIEW: dict[str, Callable[[list[Finding]], list[Any]]] = {
    "leading": headline.leading,
    "counts": headline.finding_counts,
}


def in_view(name: str, view: View) -> str:
    return f"{name} {view} 1"


def of_results(found: Results) -> dict[str, list[Any]]:
    made: dict[str, list[Any]] = {
        STANDOUTS: headline.standouts(found.findings),
        HOLDING_INTERACTIONS: holding(found.interactions),
        TRIAL_TOTALS: headline.trial_totals(found.trial_counts),
    }
    for view in View:
        findings = [row for row in found.findings if row.view is view]
        made |= {in_view(name, view): make(findings) for name, make in BY_VIEW.items()}
    return made


def holding(interactions: Iterable[Interaction]) -> list[Interaction]:
    """Those that hold across the audit, the clearest first."""
    found = filter(headline.holds_across_audit, interactions)
    return sorted(found, key=lambda row: (row.p, -abs(row.estimate) / row.margin))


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
