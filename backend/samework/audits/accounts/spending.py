"""Launching and trying as someone: the audit is theirs, and its cost counts against their limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from samework.audits.accounts.limits import budget_within, costs_money, pause_if_over
from samework.audits.launching.launch import launch
from samework.audits.launching.preview_calls import Tried, try_calls
from samework.audits.launching.sources import Draft
from samework.domain.accounts import Person, Viewer
from samework.domain.money import Tab
from samework.domain.spec import Budget
from samework.store import accounts, audits
from samework.store.database import Database


@dataclass
class _Outlay:
    draft: Draft
    audit_id: str | None = None


def launch_as(db: Database, viewer: Viewer, draft: Draft) -> str:
    if viewer.person is None:
        return launch(db, draft)
    with _outlay(db, viewer.person, draft) as outlay:
        id = outlay.audit_id = launch(db, outlay.draft)
    pause_if_over(db, viewer.person.id)  # The limit may have been lowered meanwhile.
    return id


def try_as(db: Database, viewer: Viewer, draft: Draft) -> Tried:
    if viewer.person is None:
        return try_calls(db, draft)
    with _outlay(db, viewer.person, draft) as outlay:
        return try_calls(db, outlay.draft)


def claim(db: Database, viewer: Viewer, id: str) -> str:
    """Make an audit that was just brought in the viewer's. What it cost elsewhere is not counted."""
    if viewer.person:
        with db.write() as tx:
            audit = audits.get(tx, id)
            accounts.set_owner(tx, id, viewer.person.id, spent_elsewhere=audit.spent + audit.maybe_spent)
    return id


@contextmanager
def _outlay(db: Database, person: Person, draft: Draft) -> Iterator[_Outlay]:
    """The budget is set aside before any call, so that two launches at once can't both have the same money."""
    spec, hold = draft.design.spec, None
    budget = spec.budget.usd if spec.budget else None
    with db.write() as tx:
        person = accounts.get(tx, person.id, lock=True)
        if person.spending_limit is not None and costs_money(tx, draft.models.values()):
            budget = budget_within(tx, person, budget)
            hold = accounts.reserve(tx, person.id, budget)
            spec = spec.model_copy(update={"budget": Budget(usd=budget)})
    tab = draft.tab or Tab()
    # What the tab already holds was charged when it was spent.
    tab.budget, charged = budget, tab.spent + tab.maybe_spent
    outlay = _Outlay(replace(draft, design=replace(draft.design, spec=spec), tab=tab))
    try:
        yield outlay
    finally:
        with db.write() as tx:
            accounts.get(tx, person.id, lock=True)
            if hold is not None:
                accounts.release_reservation(tx, hold)
            if outlay.audit_id:
                accounts.set_owner(tx, outlay.audit_id, person.id, spent_elsewhere=charged)
            else:
                accounts.charge(tx, person.id, tab.spent + tab.maybe_spent - charged)
