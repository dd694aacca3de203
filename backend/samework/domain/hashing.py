"""Content hashes. Stored responses are found by them, so the recipe never changes."""

import hashlib
import json


def digest(value: object) -> str:
    """128 bits of the SHA-256 of a value's canonical JSON, in hex."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(canonical.encode("ascii")).hexdigest()[:32]
