"""Authentication: joining by a link, signing in and out, and API tokens."""

from datetime import timedelta

from samework.audits.accounts import passwords
from samework.domain.accounts import STRANGER, Credential, CredentialKind, Person, Role, Viewer
from samework.domain.errors import InputError, NotFoundError
from samework.store import accounts
from samework.store.database import Database, Tx

SIGN_IN_LASTS = timedelta(days=14)
BROWSER_IS_KNOWN = timedelta(days=365)
FIRST_LINK_LASTS = timedelta(days=1)
LONGEST_NAME = 80

_LINKS = (CredentialKind.INVITATION, CredentialKind.FIRST_ADMIN)
_DEAD_LINK = "This link has been used, has expired or is mistyped; ask an admin for a new one."


def viewer_with(db: Database, secret: str, kind: CredentialKind) -> Viewer:
    with db.read() as tx:
        found = accounts.credential(tx, secret, kind)
        if not (found and found.person_id):
            return STRANGER
        person = accounts.get(tx, found.person_id)
        return Viewer(person.role, person, accounts.owned_by(tx, person.id))


def has_admin(db: Database) -> bool:
    with db.read() as tx:
        return bool(accounts.admins(tx))


def first_admins_token(db: Database) -> str | None:
    """None once there is an admin who can sign in."""
    with db.write() as tx:
        if accounts.admins(tx):
            return None
        return accounts.issue(tx, CredentialKind.FIRST_ADMIN, None, lasting=FIRST_LINK_LASTS)


def invited(db: Database, token: str) -> Person | None:
    """Whom a link is for. The first admin's is for nobody yet."""
    with db.read() as tx:
        link = _link(tx, token)
        return accounts.get(tx, link.person_id) if link.person_id else None


def join(db: Database, token: str, *, name: str, password: str) -> str:
    """Use a link up, and return a sign-in's secret. Only the first admin chooses a name."""
    person = invited(db, token)
    name = person.name if person else checked_name(name)
    hashed = passwords.hashed(password, name=name)
    with db.write() as tx:
        if person:
            accounts.get(tx, person.id, lock=True)
        link = _link(tx, token)
        if link.id not in accounts.revoke(tx, link.person_id, link.kind):
            raise NotFoundError(_DEAD_LINK)
        person = person or accounts.add(tx, name, Role.ADMIN, None)
        if person.role is Role.ADMIN:
            accounts.revoke(tx, None, CredentialKind.FIRST_ADMIN)
        for trusted in (False, True):
            accounts.forget_tries(tx, name, trusted=trusted)
        return _set_password_and_sign_in(tx, person, hashed)


def sign_in(db: Database, name: str, password: str, *, browser: str = "") -> str:
    """A sign-in's secret. `browser` is what `remember_browser` gave."""
    with db.read() as tx:
        known, person = accounts.credential(tx, browser, CredentialKind.BROWSER), accounts.named(tx, name)
    if match := passwords.check(db, name, password, trusted=bool(known and person and known.person_id == person.id)):
        with db.write() as tx:
            if _password_unchanged(tx, *match):
                return accounts.issue(tx, CredentialKind.SIGN_IN, match[0].id, lasting=SIGN_IN_LASTS)
    raise InputError("That name and password don’t match. If you have forgotten yours, an admin can reset it.")


def remember_browser(db: Database, secret: str, *, earlier: str) -> str:
    """A mark for the browser that has just been given this sign-in, in place of its earlier one."""
    with db.write() as tx:
        if old := accounts.credential(tx, earlier, CredentialKind.BROWSER):
            accounts.revoke_one(tx, old.person_id, old.id)
        found = accounts.credential(tx, secret, CredentialKind.SIGN_IN)
        return accounts.issue(tx, CredentialKind.BROWSER, found.person_id, lasting=BROWSER_IS_KNOWN) if found else ""


def sign_out(db: Database, secret: str) -> None:
    with db.write() as tx:
        if found := accounts.credential(tx, secret, CredentialKind.SIGN_IN):
            accounts.revoke_one(tx, found.person_id, found.id)


def change_password(db: Database, person: Person, *, current: str, password: str) -> str:
    """Every sign-in ends, and the secret of a new one is returned."""
    hashed = passwords.hashed(password, name=person.name)
    if match := passwords.check(db, person.name, current, trusted=True):
        with db.write() as tx:
            if _password_unchanged(tx, *match):
                return _set_password_and_sign_in(tx, person, hashed)
    raise InputError("that is not your password; type it again.", field="current")


def api_tokens(db: Database, person: Person) -> list[Credential]:
    with db.read() as tx:
        return accounts.credentials_of(tx, person.id, CredentialKind.API_TOKEN)


def new_api_token(db: Database, person: Person, label: str) -> str:
    label = checked_name(label, field="label")
    with db.write() as tx:
        return accounts.issue(tx, CredentialKind.API_TOKEN, person.id, lasting=None, label=label)


def revoke_api_token(db: Database, person: Person, id: str) -> None:
    with db.write() as tx:
        if not accounts.revoke_one(tx, person.id, id):
            raise NotFoundError("You have no such token; it may have been revoked already.")


def checked_name(name: str, *, field: str = "name") -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"give 1 to {LONGEST_NAME} characters, none of them invisible.", field=field)
    return name


def _link(tx: Tx, token: str) -> Credential:
    if link := accounts.credential(tx, token, *_LINKS):
        return link
    raise NotFoundError(_DEAD_LINK)


def _password_unchanged(tx: Tx, person: Person, hashed: str) -> bool:
    """A reset that came while the password was being checked must win."""
    accounts.get(tx, person.id, lock=True)
    return accounts.password_hash(tx, person.id) == hashed


def _set_password_and_sign_in(tx: Tx, person: Person, hashed: str) -> str:
    accounts.change(tx, person.id, password_hash=hashed)
    accounts.revoke(tx, person.id, CredentialKind.SIGN_IN, CredentialKind.BROWSER)
    return accounts.issue(tx, CredentialKind.SIGN_IN, person.id, lasting=SIGN_IN_LASTS)
