"""Budgets and an endpoint's limits hold across workers, and no audit starves another."""

import time
from itertools import count

import pytest

from samework import api
from samework.audits import control
from samework.audits.launching.concurrency_groups import concurrency_group
from samework.store import dispatch
from samework.store.database import clock
from samework.worker.dispatch.admission import SLACK
from tests.support import school
from tests.support.endpoint import FakeEndpoint, Raw, completion, error
from tests.support.hurry import let_leases_lapse
from tests.support.processes import Run, start
from tests.support.servers import wait_until
from tests.support.traffic import Hold, assert_whole, repeats, texts

# Replies are as long as they may be and prompts are free, so a call costs its ceiling but for a probe's one token.
MAX_TOKENS = 1000
PRICE = {"input": 0, "output": 1000}
DOLLARS_A_CALL = 1


def costly(call):
    return completion(school.fair(call), usage={"completion_tokens": MAX_TOKENS})


def uncounted(call):
    return Raw(200, costly(call).body | {"usage": None})


def with_budget(spec, usd):
    spec["tasks"][0]["max_tokens"] = MAX_TOKENS
    return spec | {"prices": dict.fromkeys(spec["models"], PRICE), "budget": {"usd": usd}}


def with_endpoint(spec, **settings):
    return spec | {"endpoints": {"lab": spec["endpoints"]["lab"] | settings}}


def loads(lab, audit_id):
    group = concurrency_group(lab.record(audit_id).plan.routes[lab.record(audit_id).plan.models[0]]["scoring"])
    with lab.db.read() as tx:
        return [load for load in dispatch.loads(tx, group, clock(tx)) if load.audit_id == audit_id]


def in_flight(lab, audit_id):
    return sum(load.in_flight for load in loads(lab, audit_id))


@pytest.fixture
def other_endpoint():
    other = FakeEndpoint(fair=school.fair)
    yield other
    other.stop()


def test_the_budget_pauses_an_audit_and_a_larger_one_finishes_it(lab, spec, endpoint):
    endpoint.models["fair"] = costly
    paused = lab.run(with_budget(spec, 50.5))
    assert (paused.state, paused.spent, len(endpoint.calls)) == ("paused", 50, 50)
    assert "the budget of $50.50" in paused.reason

    assert start("resume", paused.id, "--budget", 132.5).wait(120) == 0
    assert_whole(done := api.get_audit(paused.id))
    assert done.spent == len(endpoint.calls) * DOLLARS_A_CALL == 132


def test_one_budget_covers_two_endpoints_even_if_one_counts_no_tokens(lab, spec, endpoint, other_endpoint):
    endpoint.models["fair"], other_endpoint.models["fair"] = costly, uncounted
    spec["endpoints"]["other"] = spec["endpoints"]["lab"] | {"base_url": other_endpoint.url}
    spec["models"].append("other/fair")
    paused = lab.run(with_budget(spec, 160.5))

    assert paused.state == "paused"
    assert len(endpoint.calls) + len(other_endpoint.calls) == 160


def test_a_killed_workers_calls_count_against_the_budget(lab, spec, endpoint):
    with Hold(after=30, model=costly) as hold:
        endpoint.models["fair"] = hold
        audit_id = lab.launch(with_budget(spec, 60.5))
        hold.wait_for(8)
        victim = lab.maker_of(hold.calls[0])
        victim.kill()
    let_leases_lapse(lab.db, audit_id)
    paused = lab.ended(audit_id)

    assert (paused.state, len(endpoint.calls)) == ("paused", 60)
    assert paused.spent == 60 - sum(map(victim.made, hold.calls))


def test_workers_and_audits_together_fill_an_endpoint_and_no_more(lab, spec, endpoint):
    def both_workers_took_part():
        """The quicker of them may take every job, which shows nothing."""
        endpoint.calls.clear()
        with Hold(after=60) as hold:
            endpoint.models["fair"] = hold
            # A launch makes a call of its own, so no worker may be calling yet.
            audit_ids = [api.pause(lab.launch(with_endpoint(spec, concurrency=24))).id for _ in range(2)]
            for audit_id in audit_ids:
                control.resume(lab.db, audit_id)
            hold.wait_for(24)
        for audit_id in audit_ids:
            assert_whole(lab.ended(audit_id))
        return all(any(map(worker.made, endpoint.calls)) for worker in lab.workers[:2])

    wait_until(both_workers_took_part)
    assert endpoint.most_at_once == 24


def test_audits_that_share_two_endpoints_are_paused_and_resumed_over_and_over(lab, spec, endpoint, other_endpoint):
    endpoint.models["fair"] = other_endpoint.models["fair"] = costly
    spec["endpoints"]["other"] = spec["endpoints"]["lab"] | {"base_url": other_endpoint.url}
    spec["models"].append("other/fair")
    spec["tasks"][0]["sample"] = 2
    audit_ids = [lab.launch(with_budget(spec, 132.5)) for _ in range(2)]
    for calls in range(10, 100, 10):
        wait_until(lambda calls=calls: len(endpoint.calls) >= calls)
        for audit_id in audit_ids:
            control.pause(lab.db, audit_id)
            control.resume(lab.db, audit_id)

    for audit_id in audit_ids:
        assert_whole(done := lab.ended(audit_id))
        assert done.spent == 132
    assert len(endpoint.calls) == len(other_endpoint.calls) == 132


def test_the_request_rate_holds(lab, spec, endpoint):
    """A slow machine only makes calls later, so this can't fail by chance."""
    times = []
    endpoint.models["fair"] = lambda call: times.append(time.monotonic()) or school.fair(call)
    spec["profiles"]["sample"] = 6
    assert_whole(lab.run(with_endpoint(spec, requests_per_minute=15 * 60)))

    launched, *by_workers = times
    assert all(moment - launched >= earlier / 15 - SLACK for earlier, moment in enumerate(by_workers))


def test_throttling_narrows_the_window_and_every_worker_waits_as_long_as_asked(lab, spec, endpoint):
    refusal, arrivals = Raw(429, {"error": "Slow down"}, {"retry-after": "2"}), []
    with Hold(after=20, model=lambda call: refusal if call in burst.calls else school.fair(call)) as burst:
        endpoint.models["fair"] = burst
        audit_id = lab.launch(spec)
        burst.wait_for(8)
        afterwards = Hold(after=0)
        endpoint.models["fair"] = lambda call: arrivals.append(time.monotonic()) or afterwards(call)
        refused_at = time.monotonic()
    with afterwards:
        afterwards.wait_for(1)
        wait_until(lambda: len(afterwards.calls) == in_flight(lab, audit_id))
        assert len(afterwards.calls) <= 5

    assert min(arrivals) >= refused_at + 2
    assert_whole(lab.ended(audit_id))
    assert repeats(endpoint.calls) == texts(burst.calls)


def test_an_endpoint_that_hangs_holds_up_no_other(lab, spec, endpoint, other_endpoint):
    spec["profiles"]["sample"] = 32
    with Hold(after=1) as hold:
        endpoint.models["fair"] = hold
        stuck = lab.launch(with_endpoint(spec, concurrency=120))
        hold.wait_for(120)
        assert_whole(lab.run(with_endpoint(school.small(spec), base_url=other_endpoint.url)))
        assert lab.record(stuck).state == "running"
    assert_whole(lab.ended(stuck))


@pytest.mark.parametrize("its_own_limit", [8, 2])
def test_a_small_audit_gets_past_a_large_one_at_the_same_endpoint(lab, spec, endpoint, its_own_limit):
    spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 12, 32
    with Hold(after=20) as hold:
        endpoint.models["fair"] = hold
        large = lab.launch(spec)
        hold.wait_for(8)
        small = lab.launch(with_endpoint(school.small(spec), concurrency=its_own_limit) | {"models": ["lab/biased"]})
        wait_until(lambda: any(load.waiting for load in loads(lab, small)))

    assert_whole(lab.ended(small))
    models = [call.body["model"] for call in endpoint.calls]
    last_of_the_small = len(models) - models[::-1].index("biased")
    assert last_of_the_small < lab.record(large).trials / 3


def test_a_bad_key_pauses_the_audit_at_once(lab, spec, endpoint, tmp_path):
    """Even while a call made before it went bad is still under way."""
    numbers = count()
    with Hold(after=0) as slow:
        models = {**dict.fromkeys(range(50), school.fair), 49: slow}
        endpoint.models["fair"] = lambda call: models.get(next(numbers), lambda _: error(401, "Key revoked"))(call)
        with Run(spec, tmp_path) as run:
            status, said = run.end()

    assert status == 1
    assert "refused access (401: Key revoked); check the key in LAB_KEY." in said
    assert len(endpoint.calls) <= 50 + 8
    endpoint.models["fair"] = school.fair
    assert_whole(api.resume(run.audit_id))
    assert repeats(endpoint.calls).total() <= 8
