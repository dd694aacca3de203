from collections import Counter
from datetime import UTC, datetime
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.store.dispatch import JobLoad, RateState
from samework.worker.dispatch.admission import SLACK, Limits, adapted, after_start, free_slots, may_start, turns

TEN = Limits(10)


def load(id, audit_id="a", *, concurrency=10, **calls):
    return JobLoad(id, audit_id, f"lease {id}", concurrency, **calls)


def throttled(state, now, *waits):
    return adapted(state, TEN, now, answered=0, throttles=waits or [None])


def test_a_burst_of_refusals_narrows_the_window_once():
    state = throttled(throttled(RateState(), 100, None, None, None), 100.5)
    assert free_slots(state, TEN, []) == 7
    assert free_slots(throttled(state, 101), TEN, []) == 4


def test_the_window_never_closes_and_answers_open_it_again_slowly():
    state = RateState()
    for second in range(100, 130):
        state = throttled(state, second)
    sizes = []
    for _ in range(60):
        sizes.append(free_slots(state, TEN, []))
        state = adapted(state, TEN, 200, answered=1, throttles=[])
    assert sizes == sorted(sizes)
    assert set(sizes) == set(range(1, 11))
    assert state.window is None


def test_the_longest_wait_that_was_asked_for_holds():
    state = throttled(throttled(RateState(), 100, 2, None, 30), 101, 1)
    assert not may_start(state, 129.99)
    assert may_start(state, 130)


def test_the_lowest_limit_among_busy_jobs_holds():
    busy = load(1, in_flight=3)
    assert free_slots(RateState(), TEN, [busy, load(2, "b", concurrency=4)]) == 7
    assert free_slots(RateState(), TEN, [busy, load(2, "b", concurrency=4, waiting=1)]) == 1


@pytest.mark.parametrize("limits", [Limits(10, requests_per_minute=600), Limits(10, tokens_per_minute=30_000)])
def test_a_rate_is_reached_and_an_idle_time_earns_no_burst(limits):
    state, starts = RateState(), Counter()
    for look in range(1200):
        now = 1000 + look / 20
        while may_start(state, now):
            state = after_start(state, limits, now, tokens=50)
            starts[int(now)] += 1
    assert 600 <= starts.total() <= 601 + 10 * SLACK
    assert max(starts.values()) <= 11 + 10 * SLACK


def test_the_audit_with_fewest_calls_under_way_goes_first_and_its_oldest_job_does():
    loads = [load(2, waiting=5), load(1, in_flight=2, waiting=1), load(9, "b", waiting=3)]
    assert [each.id for each in islice(turns(loads), 2)] == [9, 9]
    assert [each.id for each in turns(loads) if each.audit_id == "a"] == [1, 2, 2, 2, 2, 2]


def test_a_call_that_goes_ahead_of_its_job_waits_for_no_older_job():
    loads = [load(1, in_flight=2, waiting=2), load(2, waiting=1), load(3, waiting=1), load(4, in_flight=1, waiting=1)]
    assert [each.id for each in turns(loads)] == [2, 3, 1, 1, 4]


def test_audits_take_turns_at_a_single_slot():
    earlier, later = (datetime(2026, 1, day, tzinfo=UTC) for day in (1, 2))
    assert next(turns([load(1, waiting=9, served_at=later), load(2, "b", waiting=9, served_at=earlier)])).id == 2
    assert next(turns([load(1, waiting=9, served_at=earlier), load(2, "b", waiting=9, served_at=later)])).id == 1


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 5), st.integers(0, 5))))
def test_every_waiting_call_gets_one_turn(jobs):
    loads = [load(id, audit, in_flight=busy, waiting=waiting) for id, (audit, busy, waiting) in enumerate(jobs)]
    assert Counter(turns(loads)) == Counter({each: each.waiting for each in loads})
