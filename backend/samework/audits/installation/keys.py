"""API keys: from the environment, or stored encrypted. A key is in no spec, plan, page or message."""

import base64
import hashlib
import os
import socket

from cryptography.fernet import Fernet, InvalidToken

from samework.domain.calls import EndpointError
from samework.domain.spec import Endpoint
from samework.providers import Served
from samework.settings import Settings
from samework.store import endpoints
from samework.store.database import Database
from samework.store.secret_files import stored_secret


def seal(settings: Settings, key: str) -> str:
    return _cipher(settings).encrypt(key.encode()).decode()


def key_for(db: Database, model: Served) -> str | None:
    """The key of its endpoint. It is looked up when needed, so a corrected key counts on resuming."""
    name, endpoint = model.name.partition("/")[0], model.endpoint
    if not isinstance(endpoint, Endpoint):
        return None
    with db.read() as tx:
        sealed = endpoints.sealed_key(tx, name, base_url=endpoint.base_url)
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
