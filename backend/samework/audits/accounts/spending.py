"""Spending limits, kept through budgets; and launching as a person, whose limit the audit then counts against.

Workers never take an audit past its budget. So a limit holds as long as what is spent, and the budgets of the audits
that are running, add up to no more than it. It is the owner's limit that counts, whoever gives the order.
Locks are taken on an audit first, and then on its owner.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from samework.audits.judging import added_judges
from samework.audits.launching.launch import launch
from samework.audits.launching.models import Model
from samework.audits.launching.preview_calls import Tried, try_calls
from samework.audits.launching.sources import Draft
from samework.domain.accounts import Person, Viewer
from samework.domain.enums import State
from samework.domain.errors import InputError
from samework.domain.money import FREE, UnbookedCost, dollars, rates
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.spec import Budget
from samework.providers import provider_of
from samework.settings.logs import log_event
from samework.store import accounts, audits, endpoints, follow_ups
from samework.store.database import Database, Tx

_ROUNDING = 1e-9
_LOWERED = "Its owner’s spending limit no longer covers it; resume it with what is left, or ask an admin for more."


def costs_money(tx: Tx, models: Iterable[Model | Route]) -> bool:
    """Refuses a model that would be counted at less than the admins' price, or that has none."""
    saved, paid = endpoints.saved_prices(tx), False
    for model in models:
        listed = saved.get(model.name, provider_of(model).price)
        if listed is None:
            fix = "ask an admin to set it on the Models page"
            raise InputError(f"A spending limit can't be kept without the price of {model.name}; {fix}.")
        if model.price is None or any(a < b for a, b in zip(rates(model.price), rates(listed), strict=True)):
            cause = f"Under a spending limit, {model.name} must be counted at its price on the Models page"
            raise InputError(f"{cause}; launch the audit, or a clone of it, without `prices`.")
        paid = paid or rates(model.price) != rates(FREE)
    return paid


def budget_within(tx: Tx, person: Person, wanted: float | None, audit: AuditRecord | None = None) -> float:
    """The budget that is wanted, or else the largest that the limit allows. Lock the person first."""
    limit = person.spending_limit or 0
    spending = accounts.spending(tx, person.id, without=audit.id if audit else None)
    left = spending.left_of(limit)
    most = left + (audit.spent + audit.maybe_spent if audit else 0)
    state = f"{dollars(spending.spent)} is spent"
    state += f" and {dollars(spending.held)} is set aside for running audits" if spending.held else ""
    state = f"of a spending limit of {dollars(limit)}, {state}"
    if left <= _ROUNDING:
        fix = "pause one, or ask an admin for more" if spending.held else "ask an admin for more"
        raise InputError(f"{state}; {fix}.", field="budget")
    if wanted and wanted > most + _ROUNDING:
        cents = math.floor(most * 100 + _ROUNDING) / 100
        raise InputError(f"{state}; give {dollars(cents or most)} or less, or ask an admin for more.", field="budget")
    return wanted or most


def check_budget(tx: Tx, audit: AuditRecord, usd: float, judges: Sequence[Model | Route] = ()) -> None:
    if owner := _limited_owner(tx, audit, judges):
        budget_within(tx, owner, usd, audit)


def fit_budget(tx: Tx, id: str, judges: Sequence[Model | Route] = ()) -> None:
    """Before an audit runs again, or gets `judges`. A budget that it lacks, or is too large, becomes what is left."""
    audit = audits.get(tx, id)
    if owner := _limited_owner(tx, audit, judges):
        most = budget_within(tx, owner, None, audit)
        if audit.budget is None or audit.budget > most:
            audits.change(tx, id, budget=most)


def keep_cost(tx: Tx, audit: AuditRecord) -> None:
    """Before an audit is deleted, which gives no money back."""
    if owner := accounts.owner_of(tx, audit.id):
        accounts.get(tx, owner, lock=True)
        cost = accounts.spending_by_audit(tx, owner)[audit.id]
        accounts.charge(tx, owner, cost.spent + cost.held)


def pause_if_over(db: Database, person_id: str) -> None:
    """Pause the running audits, and stop the added judges, that the limit does not cover, newest first."""
    with db.read() as tx:
        owned = accounts.owned_by(tx, person_id)
        active = [id for id in reversed(audits.active(tx)) if id in owned]
    for id in active:
        with db.write() as tx:
            audit = audits.get(tx, id, lock=True)
            for asked in follow_ups.judging(tx, id):
                plan = asked.question.settings
                assert isinstance(plan, Plan)
                if not _is_covered(tx, audit, added_judges(plan, audit.plan)):
                    follow_ups.stop_judging(tx, asked, _LOWERED)
            if not _is_covered(tx, audit) and audits.stop(tx, id, State.PAUSED, _LOWERED):
                log_event(id, _LOWERED, unasked=True)


def _is_covered(tx: Tx, audit: AuditRecord, judges: Sequence[Route] = ()) -> bool:
    try:
        if owner := _limited_owner(tx, audit, judges):
            budget_within(tx, owner, audit.budget, audit)
            return audit.budget is not None
    except InputError:
        return False
    return True


def _limited_owner(tx: Tx, audit: AuditRecord, judges: Sequence[Model | Route] = ()) -> Person | None:
    """The owner, locked, if they have a limit and the audit, or else the `judges` added to it, can cost anything."""
    id = None if audit.plan.imported and not judges else accounts.owner_of(tx, audit.id)
    owner = accounts.get(tx, id, lock=True) if id else None
    called = judges or audit.plan.all_routes
    return owner if owner and owner.spending_limit is not None and costs_money(tx, called) else None


@dataclass
class _Reservation:
    draft: Draft
    audit_id: str | None = None


def launch_as(db: Database, viewer: Viewer, draft: Draft) -> str:
    if viewer.person is None:
        return launch(db, draft)
    with _reserve(db, viewer.person, draft) as reservation:
        id = reservation.audit_id = launch(db, reservation.draft)
    pause_if_over(db, viewer.person.id)  # The limit may have been lowered meanwhile.
    return id


def try_as(db: Database, viewer: Viewer, draft: Draft) -> Tried:
    if viewer.person is None:
        return try_calls(db, draft)
    with _reserve(db, viewer.person, draft) as reservation:
        return try_calls(db, reservation.draft)


def claim(db: Database, viewer: Viewer, id: str) -> str:
    """Make an audit that was just brought in the viewer's. What it cost elsewhere is not counted."""
    if viewer.person:
        with db.write() as tx:
            audit = audits.get(tx, id)
            accounts.set_owner(tx, id, viewer.person.id, spent_elsewhere=audit.spent + audit.maybe_spent)
    return id


@contextmanager
def _reserve(db: Database, person: Person, draft: Draft) -> Iterator[_Reservation]:
    """The budget is set aside before any call, so that two launches at once can't both have the same money."""
    spec, hold = draft.design.spec, None
    budget = spec.budget.usd if spec.budget else None
    with db.write() as tx:
        person = accounts.get(tx, person.id, lock=True)
        if person.spending_limit is not None and costs_money(tx, draft.models.values()):
            budget = budget_within(tx, person, budget)
            hold = accounts.reserve(tx, person.id, budget)
            spec = spec.model_copy(update={"budget": Budget(usd=budget)})
    unbooked = draft.unbooked or UnbookedCost()
    # Any earlier unbooked cost was charged when it was spent.
    unbooked.budget, charged = budget, unbooked.spent + unbooked.maybe_spent
    reservation = _Reservation(replace(draft, design=replace(draft.design, spec=spec), unbooked=unbooked))
    try:
        yield reservation
    finally:
        with db.write() as tx:
            accounts.get(tx, person.id, lock=True)
            if hold is not None:
                accounts.release_reservation(tx, hold)
            if reservation.audit_id:
                accounts.set_owner(tx, reservation.audit_id, person.id, spent_elsewhere=charged)
            else:
                accounts.charge(tx, person.id, unbooked.spent + unbooked.maybe_spent - charged)
