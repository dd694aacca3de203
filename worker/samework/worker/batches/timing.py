"""Polling intervals and backoff for batches: when to ask the service again, and how much to send it."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from samework.domain.money import CHARACTERS_PER_TOKEN
from samework.store.batches import Batch

MOST_CALLS = 50_000
MOST_BYTES = 200 * 10**6
SHORTEST_WAIT = 5.0
LONGEST_WAIT = 300.0
# A request to create a batch that got no answer may still be carried out this long after it was made.
DOUBT_SECONDS = 300.0
# How long a file of results may be missing before it counts as lost, and a file may refuse to be deleted.
PATIENCE_SECONDS = 3600.0
MOST_SETBACKS = 10
_REGROWTH = 1.5


def poll_interval(quiet_seconds: float) -> float:
    """The longer nothing has happened, the longer the wait."""
    return min(LONGEST_WAIT, max(SHORTEST_WAIT, quiet_seconds / 10))


def setbacks_in_a_row(earlier: Sequence[Batch]) -> int:
    return len(list(takewhile(lambda batch: batch.setback, reversed(earlier))))


def room_after_overflow(batch: Batch, others: Sequence[Batch], token_limit: int | None) -> int:
    """The bytes that may be out at once: those that are, since they fit, or else half of what did not."""
    if out := sum(each.bytes for each in others if each.pending):
        return out
    return min(batch.bytes // 2, token_limit * CHARACTERS_PER_TOKEN if token_limit else MOST_BYTES)


def room_for_next(earlier: Sequence[Batch], moment: datetime) -> int | None:
    """The most bytes of a model's next batch, or None if it has to wait."""
    pending = [batch for batch in earlier if batch.pending]
    # Only once the service has checked a batch is it known whether its queue has room for more.
    if any(batch.status in (None, "validating") for batch in pending):
        return None
    if setbacks := setbacks_in_a_row(earlier):
        since = (moment - (earlier[-1].ended_at or moment)).total_seconds()
        if since < SHORTEST_WAIT * 2 ** ((setbacks - 1) % MOST_SETBACKS):
            return None
    window = _window(earlier)
    if window is None:
        return MOST_BYTES
    room = window - sum(batch.bytes for batch in pending)
    return None if pending and room < min(window / 2, MOST_BYTES) else min(int(room), MOST_BYTES)


def _window(earlier: Sequence[Batch]) -> float | None:
    """It grows back with each batch that ran, since the queue may have been full of someone else's."""
    window: float | None = None
    for batch in earlier:
        if batch.room is not None:
            window = batch.room
        elif window is not None and not (batch.pending or batch.setback):
            window = min(max(window, batch.bytes) * _REGROWTH, 1000.0 * MOST_BYTES)
    return window
