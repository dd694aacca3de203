"""The addresses of the database and the broker, checked so that no error ever quotes a password."""

import re
from urllib.parse import urlsplit

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from samework.domain.errors import InputError
from samework.settings import Settings

# Part of such a password passes for the host, which an error would then quote.
_UNCLEAR_POSTGRES = re.compile(r"postgres[^:]*://[^:]*:[^@]*@.*@")
_UNCLEAR_REDIS = re.compile(r"rediss?://.*[/?#].*@")
_ENCODE = "its password has a symbol that ends it early; percent-encode it, as in %40 for @ and %2F for /."


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.home / "samework.db"))
    if _UNCLEAR_POSTGRES.match(settings.database_url):
        raise InputError(_ENCODE, field="SAMEWORK_DATABASE_URL")
    try:
        url = make_url(settings.database_url)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() in ("sqlite", "postgresql") and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    message = "give a database such as postgresql://user:password@host/samework, or leave it unset."
    raise InputError(message, field="SAMEWORK_DATABASE_URL")


def shown(url: URL) -> str:
    return url.set(query={}).render_as_string(hide_password=True)


def check_broker_url(url: str) -> None:
    if _UNCLEAR_REDIS.match(url):
        raise InputError(_ENCODE, field="SAMEWORK_BROKER_URL")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0:
            return
    except ValueError:
        pass
    raise InputError("give an address of Redis, such as redis://:password@host:6379/0.", field="SAMEWORK_BROKER_URL")
