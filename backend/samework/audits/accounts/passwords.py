"""Passwords: what one must be, its Argon2 hash, and a throttled check."""

import math
import secrets
import threading
import unicodedata
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from samework.domain.accounts import Person
from samework.domain.errors import InputError
from samework.domain.text import count_of, storable
from samework.store import accounts
from samework.store.database import Database, now

SHORTEST = 12
LONGEST = 256
TRIES = 10
WINDOW = timedelta(minutes=15)

HASHER = PasswordHasher()
# Each hash takes 64 MB, and strangers can ask for them.
_AT_ONCE = threading.BoundedSemaphore(4)


class ThrottledError(InputError):
    """A name's password has been tried too often."""


def hashed(password: str, *, name: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"use {SHORTEST} to {LONGEST} characters; a few unrelated words do well.", field="password")
    if len(set(password)) < 5 or password.casefold() == name.casefold():
        raise InputError("that one is too easy to guess; a few unrelated words do well.", field="password")
    with _AT_ONCE:
        return HASHER.hash(_normalized(password))


def check(db: Database, name: str, password: str, *, trusted: bool) -> tuple[Person, str] | None:
    """The person and the hash that matched. A name that nobody has takes the same steps, and so the same time.

    Tries from the person's own browsers are `trusted` and counted apart, so that a stranger's can't shut them out.
    """
    # The try is counted before it is made, so that many at once get no more than their share.
    with db.write() as tx:
        tries, until = accounts.count_try(tx, name, trusted=trusted, window=WINDOW)
        person = accounts.named(tx, name)
        known = accounts.password_hash(tx, person.id if person else "")
    if tries > TRIES:
        minutes = count_of(max(1, math.ceil((until - now()).total_seconds() / 60)), "minute")
        raise ThrottledError(f"There have been too many tries with this name; wait {minutes}, or ask an admin.")
    decoy = _decoy(HASHER)
    try:
        with _AT_ONCE:
            HASHER.verify(known or decoy, _normalized(password))
    except (VerificationError, InvalidHashError):
        return None
    with db.write() as tx:
        accounts.forget_tries(tx, name, trusted=trusted)
    return (person, known) if person and known else None


@cache
def _decoy(hasher: PasswordHasher) -> str:
    return hasher.hash(secrets.token_urlsafe())


def _normalized(password: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", storable(password))
