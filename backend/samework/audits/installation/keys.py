"""API keys: from the environment, or stored encrypted. A key is in no spec, plan, page or message."""

import base64
import hashlib
import os
import socket
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken

from samework.domain.calls import EndpointError
from samework.domain.services import Service
from samework.domain.spec import Endpoint
from samework.providers import Served
from samework.settings import Settings
from samework.store import endpoints
from samework.store.database import Database
from samework.store.secret_files import stored_secret

_CARRIED = "just typed: "  # No stored key has a space.


def seal(settings: Settings, key: str) -> str:
    return _cipher(settings).encrypt(key.encode()).decode()


def carried(settings: Settings, key: str) -> str:
    """A key that was just typed, as a form can hold it for an hour while other mistakes are put right."""
    return seal(settings, _CARRIED + key)


def uncarried(settings: Settings, token: str) -> str:
    """Blank if it is too old. A stored key's token is none, or it could be moved to another address."""
    with suppress(InvalidToken, ValueError):
        if (text := _cipher(settings).decrypt(token, ttl=3600).decode()).startswith(_CARRIED):
            return text.removeprefix(_CARRIED)
    return ""


def key_for(db: Database, model: Served) -> str | None:
    """The key of its endpoint. It is looked up when needed, so a corrected key counts on resuming."""
    name, endpoint = model.name.partition("/")[0], model.endpoint
    if not isinstance(endpoint, Endpoint | Service):
        return None
    with db.read() as tx:
        sealed = endpoints.sealed_key(tx, name, address=endpoint.address)
    if sealed:
        try:
            return _cipher(db.settings).decrypt(sealed).decode()
        except InvalidToken:
            fix = "give every Samework process the same SAMEWORK_SECRET_KEY, or enter the key again"
            raise EndpointError(f"The stored key of “{name}” can't be decrypted here; {fix}.") from None
    if not (variable := endpoint.api_key_env):
        return None
    if not (key := os.environ.get(variable, "").strip()):
        fix = f"put the key for “{name}” in it, and restart the dashboard or worker there"
        raise EndpointError(f"{variable} is not set on {socket.gethostname()}; {fix}.")
    if not (key.isascii() and key.isprintable()):
        raise EndpointError(f"{variable} holds characters that no key has; copy the key again.")
    return key


def _cipher(settings: Settings) -> Fernet:
    # Kept beside the database and not in it, so that a copy of the database gives no key away.
    secret = settings.secret_key or stored_secret(settings.home / "secret.key")
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest()))
