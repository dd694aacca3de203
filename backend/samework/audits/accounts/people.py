"""User administration: inviting people, changing their roles and limits, resetting and removing them."""

import math
from dataclasses import dataclass
from datetime import timedelta

from samework.audits.accounts import checked_name
from samework.audits.accounts.spending import pause_if_over
from samework.domain.accounts import CredentialKind, Person, Role, Spending
from samework.domain.errors import InputError, NotFoundError, SameworkError, suggest
from samework.store import accounts
from samework.store.database import Database, Tx

INVITATION_LASTS = timedelta(days=7)


@dataclass(frozen=True)
class Member:
    """`invited` means that they have a link that still works."""

    person: Person
    spending: Spending
    audits: int
    invited: bool


def members(db: Database) -> list[Member]:
    with db.read() as tx:
        return [_member(tx, person) for person in accounts.everyone(tx)]


def member(db: Database, id: str) -> Member:
    with db.read() as tx:
        return _member(tx, accounts.get(tx, id))


def called(db: Database, name: str) -> Person:
    with db.read() as tx:
        if person := accounts.named(tx, name):
            return person
        names = [each.name for each in accounts.everyone(tx)]
    raise NotFoundError(f"Nobody is called “{name}”; {suggest(name, names) if names else 'add them first.'}")


def invite(
    db: Database, name: str, role: Role, spending_limit: float | None, *, by: Person | None = None
) -> tuple[Person, str]:
    """The person, and the token of the link at which they choose a password. It lasts only while `by` is an admin."""
    with db.write() as tx:
        issuer = _issuer(tx, by)
        person = accounts.add(tx, checked_name(name), role, spending_limit)
        return person, _new_link(tx, person, issuer)


def reset(db: Database, id: str, *, by: Person | None = None) -> str:
    """Their password, sign-ins, API tokens, and links for or from them stop working. Returns a new link's token."""
    with db.write() as tx:
        issuer = _issuer(tx, by)
        person = accounts.get(tx, id, lock=True)
        accounts.change(tx, person.id, password_hash=None)
        accounts.revoke(tx, person.id, *CredentialKind)
        accounts.revoke_issued_by(tx, person.id)
        return _new_link(tx, person, issuer)


def change(db: Database, id: str, role: Role, spending_limit: float | None) -> None:
    with db.write() as tx:
        if role is not Role.ADMIN:
            _keep_an_admin(tx, id)
            accounts.revoke_issued_by(tx, accounts.get(tx, id).id)
        accounts.change(tx, accounts.get(tx, id).id, role=role, spending_limit=spending_limit)
    pause_if_over(db, id)


def remove(db: Database, id: str) -> None:
    """Their audits become the admins'."""
    with db.write() as tx:
        _keep_an_admin(tx, id)
        accounts.remove(tx, accounts.get(tx, id).id)


def read_role(typed: str) -> Role:
    if typed not in list(Role):
        raise InputError(suggest(typed, Role), field="role")
    return Role(typed)


def read_limit(typed: str) -> float | None:
    if (amount := typed.strip().removeprefix("$")).lower() in ("", "none"):
        return None
    try:
        usd = float(amount)
    except ValueError:
        usd = math.nan
    if not 0 <= usd < math.inf:
        raise InputError("give US dollars, such as 50 or 12.50, or “none”.", field="limit")
    return abs(usd)


def _issuer(tx: Tx, admin: Person | None) -> str | None:
    """A removal, demotion or reset that came while their request was under way must win."""
    if admin and admin.id not in accounts.admins(tx, lock=True):
        raise SameworkError("You are no longer an admin; ask one to make the link.")
    return admin.id if admin else None


def _new_link(tx: Tx, person: Person, issuer_id: str | None) -> str:
    return accounts.issue(tx, CredentialKind.INVITATION, person.id, lasting=INVITATION_LASTS, issuer_id=issuer_id)


def _keep_an_admin(tx: Tx, id: str) -> None:
    if accounts.admins(tx, lock=True) == [id]:
        raise InputError("this is the last admin who can sign in; make someone else an admin first.", field="role")


def _member(tx: Tx, person: Person) -> Member:
    invited = bool(accounts.credentials_of(tx, person.id, CredentialKind.INVITATION))
    return Member(person, accounts.spending(tx, person.id), len(accounts.owned_by(tx, person.id)), invited)
