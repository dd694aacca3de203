"""Secrets: the files in the data folder that only their owner can read, and the hashes of tokens."""

import hashlib
import secrets
from pathlib import Path

from filelock import FileLock

from samework.domain.errors import InputError
from samework.domain.text import storable


def hash_of_secret(secret: str) -> str:
    """A token is too long to guess, so it needs no salt and no slow hash."""
    return hashlib.sha256(storable(secret).encode()).hexdigest()


def stored_secret(file: Path) -> str:
    """A random secret, which is made when it is first needed."""
    try:
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                file.touch(mode=0o600)
            # This also refuses a file that another user has put there for us to read.
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)
            if not file.read_bytes():
                file.write_text(secrets.token_urlsafe(32))
            return file.read_text(errors="replace")
    except OSError as error:
        fix = "run Samework as its owner, or set SAMEWORK_HOME to a folder of your own"
        raise InputError(f"{file} can't be used as a private file ({error.strerror}); {fix}.") from None
