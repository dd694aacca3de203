"""The keys of many requests at once. `Request.key` writes out the whole prompt for each, which is slow."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from samework.domain.calls import Message
from samework.domain.plan import Route


def keys_after(route: Route, opening: Sequence[Message], calls: Iterable[tuple[str, int]]) -> list[str]:
    """For each last message's hash and draw, the key of the route's request that has them after `opening`."""
    hashes = [*(message.hash for message in opening), ""]
    head = _canonical([route.namespace or route.source, route.model, hashes]).removesuffix('"]]')
    shared, sampling, keys = hashlib.sha256(head.encode()), _canonical(route.sampling.chosen()), []
    for message, draw in calls:
        whole = shared.copy()
        whole.update(f'{message}"],{sampling},{draw}]'.encode())
        keys.append(whole.hexdigest()[:32])
    return keys


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)
