from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from openai import types

from samework.providers.batches import RemoteBatch
from samework.store.batches import Batch, Phase
from samework.worker.batches import timing

NOW = datetime(2026, 1, 1, tzinfo=UTC)
OUT = Batch(1, "audit", "key", "lab/fair", Phase.OUT, 10, 1000, 0, (), NOW, status="in_progress")
RAN = replace(OUT, phase=Phase.CLOSED, ended_at=NOW)
OVERFLOWED = replace(RAN, setback="No room.", room=1000)


@pytest.fixture(autouse=True)
def _no_waiting():
    """The real waits."""


def test_looks_grow_rare():
    assert [timing.poll_interval(quiet) for quiet in (0, 600, 86_400)] == [5, 60, 300]


@pytest.mark.parametrize(
    ("earlier", "seconds", "room"),
    [
        ([], 0, 200_000_000),
        ([OUT], 0, 200_000_000),
        ([replace(OUT, status="validating")], 60, None),
        ([OVERFLOWED], 4, None),
        ([OVERFLOWED], 5, 1000),
        ([OVERFLOWED] * 3, 19, None),
        ([OUT, OVERFLOWED], 60, None),
        ([OVERFLOWED, RAN], 0, 1500),
    ],
)
def test_a_full_queue_is_waited_out(earlier, seconds, room):
    assert timing.room_for_next(earlier, NOW + timedelta(seconds=seconds)) == room


def test_a_limit_that_the_service_states_saves_the_halvings():
    fault = {"code": "token_limit_exceeded", "message": "Limit: 90,000 enqueued tokens."}
    remote = RemoteBatch(types.Batch.construct(id="batch_1", status="failed", errors={"data": [fault]}))
    assert timing.room_after_overflow(replace(OUT, bytes=10**8), [], remote.token_limit) == 360_000
