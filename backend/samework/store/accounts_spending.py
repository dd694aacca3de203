"""Whose each audit is, and what each person has spent."""

from datetime import timedelta

from sqlalchemy import delete, func, insert, or_, select

from samework.domain.accounts import Spending
from samework.domain.enums import State
from samework.store.database import Tx, insert_new, now
from samework.store.schema import audits, jobs
from samework.store.schema.accounts import charges, owners, people

# So that a process that dies in mid-launch does not keep someone's money for ever.
_LONGEST_HOLD = timedelta(hours=1)


def own(tx: Tx, audit_id: str, person_id: str, *, spent_elsewhere: float = 0) -> None:
    insert_new(tx, owners, [{"audit_id": audit_id, "person_id": person_id, "spent_elsewhere": spent_elsewhere}])


def owner_of(tx: Tx, audit_id: str) -> str | None:
    owner: str | None = tx.scalar(select(owners.c.person_id).where(owners.c.audit_id == audit_id))
    return owner


def owned_by(tx: Tx, person_id: str) -> frozenset[str]:
    return frozenset(tx.scalars(select(owners.c.audit_id).where(owners.c.person_id == person_id)))


def owners_names(tx: Tx) -> dict[str, str]:
    """By audit."""
    return {row.audit_id: row.name for row in tx.execute(select(owners.c.audit_id, people.c.name).join(people))}


def by_audit(tx: Tx, person_id: str) -> dict[str, Spending]:
    """Calls that are under way count, at the most that they can cost, even once their audit is stopped."""
    unfinished = (jobs.c.audit_id == audits.c.id, jobs.c.done.is_(False))
    reserved = select(func.coalesce(func.sum(jobs.c.reserved), 0)).where(*unfinished).scalar_subquery()
    facts = select(*audits.c["id", "state", "budget", "spent", "maybe_spent"], owners.c.spent_elsewhere)
    query = facts.add_columns(reserved.label("reserved")).join_from(audits, owners)
    found = {}
    for row in tx.execute(query.where(owners.c.person_id == person_id)):
        used = row.spent + row.maybe_spent
        unspent = (row.budget or 0) - used if row.state == State.RUNNING else 0
        found[row.id] = Spending(used - row.spent_elsewhere, max(unspent, row.reserved))
    return found


def spending(tx: Tx, person_id: str, *, without: str | None = None) -> Spending:
    """`without` is an audit whose hold is left out."""
    of_audits = by_audit(tx, person_id)
    live = or_(charges.c.held_until.is_(None), charges.c.held_until > now())
    others = tx.execute(select(*charges.c["usd", "held_until"]).where(charges.c.person_id == person_id, live)).all()
    spent = [each.spent for each in of_audits.values()] + [usd for usd, until in others if not until]
    held = [each.held for id, each in of_audits.items() if id != without] + [usd for usd, until in others if until]
    return Spending(sum(spent), sum(held))


def charge(tx: Tx, person_id: str, usd: float) -> None:
    if usd > 0:
        tx.execute(insert(charges).values(person_id=person_id, usd=usd))


def hold(tx: Tx, person_id: str, usd: float) -> int:
    row = insert(charges).values(person_id=person_id, usd=usd, held_until=now() + _LONGEST_HOLD)
    return int(tx.execute(row.returning(charges.c.id)).scalar_one())


def release(tx: Tx, hold_id: int) -> None:
    tx.execute(delete(charges).where(charges.c.id == hold_id))
