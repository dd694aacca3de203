"""Accounts: people, their credentials, password attempts, audits and spending. No secret is kept, only its hash."""

import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, and_, delete, func, insert, or_, select, update

from samework.domain.accounts import Credential, CredentialKind, Person, Role, Spending
from samework.domain.enums import State
from samework.domain.errors import InputError, NotFoundError
from samework.domain.text import storable
from samework.store.database import Tx, insert_new, now
from samework.store.follow_ups import IS_JUDGING
from samework.store.schema import audits, charges, credentials, follow_ups, jobs, owners, password_tries, people, shares
from samework.store.secret_files import hash_of_secret

# So that a process that dies in mid-launch does not keep someone's money for ever.
_LONGEST_HOLD = timedelta(hours=1)


def add(tx: Tx, name: str, role: Role, spending_limit: float | None) -> Person:
    id = secrets.token_hex(8)
    row = {"id": id, "name": name, "folded": _folded(name), "role": role, "spending_limit": spending_limit}
    insert_new(tx, people, [row | {"created_at": now()}])
    if (person := named(tx, name)) is None or person.id != id:
        raise InputError(f"someone is already called “{name}”; choose another name.", field="name")
    return person


def get(tx: Tx, id: str, *, lock: bool = False) -> Person:
    """`lock` keeps the person and what they have set aside as they are until the transaction ends."""
    query = select(people).where(people.c.id == storable(id))
    row = tx.execute(query.with_for_update(key_share=True) if lock else query).first()
    if row is None:
        raise NotFoundError("There is no such person; the People page lists everyone.")
    return _person(row)


def named(tx: Tx, name: str) -> Person | None:
    row = tx.execute(select(people).where(people.c.folded == _folded(name))).first()
    return _person(row) if row else None


def everyone(tx: Tx) -> list[Person]:
    return [_person(row) for row in tx.execute(select(people).order_by(people.c.folded))]


def admins(tx: Tx, *, lock: bool = False) -> list[str]:
    """The ids of those who can sign in. Under `lock`, two admins can't remove each other at once."""
    query = select(people.c.id).where(people.c.role == Role.ADMIN, people.c.password_hash.is_not(None))
    return list(tx.scalars(query.order_by(people.c.id).with_for_update(key_share=True) if lock else query))


def change(tx: Tx, id: str, **values: object) -> None:
    tx.execute(update(people).where(people.c.id == id).values(values))


def remove(tx: Tx, id: str) -> None:
    """Their credentials and the links that they issued go with them, and their audits are left with no owner."""
    tx.execute(delete(people).where(people.c.id == id))


def password_hash(tx: Tx, id: str) -> str | None:
    hashed: str | None = tx.scalar(select(people.c.password_hash).where(people.c.id == id))
    return hashed


def issue(
    tx: Tx,
    kind: CredentialKind,
    person_id: str | None,
    *,
    lasting: timedelta | None,
    label: str = "",
    issuer_id: str | None = None,
) -> str:
    """The new credential's secret, which can't be had again."""
    tx.execute(delete(credentials).where(credentials.c.expires_at <= now()))
    # The prefix lets a secret scanner, or a person, tell what a leaked token is.
    secret = ("samework_" if kind is CredentialKind.API_TOKEN else "") + secrets.token_urlsafe(32)
    row = {
        "id": secrets.token_hex(8),
        "hash": hash_of_secret(secret),
        "kind": kind,
        "person_id": person_id,
        "label": label,
    }
    expiry = lasting and now() + lasting
    tx.execute(insert(credentials).values(**row, issuer_id=issuer_id, created_at=now(), expires_at=expiry))
    return secret


def credential(tx: Tx, secret: str, *kinds: CredentialKind) -> Credential | None:
    row = tx.execute(select(credentials).where(credentials.c.hash == hash_of_secret(secret), _live(*kinds))).first()
    return _credential(row) if row else None


def credentials_of(tx: Tx, person_id: str, kind: CredentialKind) -> list[Credential]:
    query = select(credentials).where(credentials.c.person_id == person_id, _live(kind))
    return [_credential(row) for row in tx.execute(query.order_by(credentials.c.created_at))]


def revoke(tx: Tx, person_id: str | None, *kinds: CredentialKind) -> list[str]:
    """The ids of those that went. Of two who use one link at once, only one finds its id here."""
    theirs = delete(credentials).where(credentials.c.person_id == person_id, credentials.c.kind.in_(kinds))
    return list(tx.scalars(theirs.returning(credentials.c.id)))


def revoke_issued_by(tx: Tx, issuer_id: str) -> None:
    tx.execute(delete(credentials).where(credentials.c.issuer_id == issuer_id))


def revoke_one(tx: Tx, person_id: str | None, id: str) -> bool:
    theirs = delete(credentials).where(credentials.c.person_id == person_id, credentials.c.id == storable(id))
    return tx.execute(theirs).rowcount > 0


def count_try(tx: Tx, name: str, *, trusted: bool, window: timedelta) -> tuple[int, datetime]:
    """How many tries this makes, and when the count starts afresh."""
    key = _counter(name, trusted)
    tx.execute(delete(password_tries).where(password_tries.c.since <= now() - window))
    counted = update(password_tries).where(password_tries.c.name_hash == key).values(tries=password_tries.c.tries + 1)
    while not (row := tx.execute(counted.returning(*password_tries.c["tries", "since"])).first()):
        insert_new(tx, password_tries, [{"name_hash": key, "tries": 0, "since": now()}])
    return row.tries, row.since + window


def forget_tries(tx: Tx, name: str, *, trusted: bool) -> None:
    tx.execute(delete(password_tries).where(password_tries.c.name_hash == _counter(name, trusted)))


def _counter(name: str, trusted: bool) -> str:
    """A folded name has no line end, so a stranger can't type the other counter's."""
    return hash_of_secret(_folded(name) + "\n" * trusted)


def _live(*kinds: CredentialKind) -> ColumnElement[bool]:
    expiry = credentials.c.expires_at
    return and_(credentials.c.kind.in_(kinds), or_(expiry.is_(None), expiry > now()))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", storable(name)).casefold().split())


def _person(row: Row[Any]) -> Person:
    return Person(row.id, row.name, Role(row.role), row.password_hash is not None, row.spending_limit)


def _credential(row: Row[Any]) -> Credential:
    return Credential(row.id, CredentialKind(row.kind), row.person_id, row.label, row.created_at, row.expires_at)


def set_owner(tx: Tx, audit_id: str, person_id: str, *, spent_elsewhere: float = 0) -> None:
    insert_new(tx, owners, [{"audit_id": audit_id, "person_id": person_id, "spent_elsewhere": spent_elsewhere}])


def owner_of(tx: Tx, audit_id: str) -> str | None:
    owner: str | None = tx.scalar(select(owners.c.person_id).where(owners.c.audit_id == audit_id))
    return owner


def owned_by(tx: Tx, person_id: str) -> frozenset[str]:
    return frozenset(tx.scalars(select(owners.c.audit_id).where(owners.c.person_id == person_id)))


def audit_of_share(tx: Tx, share_id: str) -> str | None:
    audit_id: str | None = tx.scalar(select(shares.c.audit_id).where(shares.c.id == storable(share_id)))
    return audit_id


def owners_names(tx: Tx) -> dict[str, str]:
    """By audit."""
    return {row.audit_id: row.name for row in tx.execute(select(owners.c.audit_id, people.c.name).join(people))}


def spending_by_audit(tx: Tx, person_id: str) -> dict[str, Spending]:
    """Calls that are under way count, at the most that they can cost, even once their audit is stopped."""
    unfinished = (jobs.c.audit_id == audits.c.id, jobs.c.done.is_(False))
    reserved = select(func.coalesce(func.sum(jobs.c.reserved), 0)).where(*unfinished).scalar_subquery()
    facts = select(*audits.c["id", "state", "budget", "spent", "maybe_spent"], owners.c.spent_elsewhere)
    judging = select(follow_ups.c.id).where(follow_ups.c.audit_id == audits.c.id, IS_JUDGING).exists()
    query = facts.add_columns(reserved.label("reserved"), judging.label("judging")).join_from(audits, owners)
    found = {}
    for row in tx.execute(query.where(owners.c.person_id == person_id)):
        used = row.spent + row.maybe_spent
        unspent = (row.budget or 0) - used if row.state == State.RUNNING or row.judging else 0
        found[row.id] = Spending(used - row.spent_elsewhere, max(unspent, row.reserved))
    return found


def spending(tx: Tx, person_id: str, *, without: str | None = None) -> Spending:
    """`without` is an audit whose hold is left out."""
    of_audits = spending_by_audit(tx, person_id)
    live = or_(charges.c.held_until.is_(None), charges.c.held_until > now())
    others = tx.execute(select(*charges.c["usd", "held_until"]).where(charges.c.person_id == person_id, live)).all()
    spent = [each.spent for each in of_audits.values()] + [usd for usd, until in others if not until]
    held = [each.held for id, each in of_audits.items() if id != without] + [usd for usd, until in others if until]
    return Spending(sum(spent), sum(held))


def charge(tx: Tx, person_id: str, usd: float) -> None:
    if usd > 0:
        tx.execute(insert(charges).values(person_id=person_id, usd=usd))


def reserve(tx: Tx, person_id: str, usd: float) -> int:
    row = insert(charges).values(person_id=person_id, usd=usd, held_until=now() + _LONGEST_HOLD)
    return int(tx.execute(row.returning(charges.c.id)).scalar_one())


def release_reservation(tx: Tx, hold_id: int) -> None:
    tx.execute(delete(charges).where(charges.c.id == hold_id))
