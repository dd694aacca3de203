"""Whatever breaks in mid-audit, every trial ends with one response and only calls in flight are paid for twice."""

import signal
import threading
from collections import Counter
from itertools import count, cycle

import pytest

from samework import api
from samework.audits import control
from samework.domain.enums import Queue
from samework.store import jobs
from samework.worker.celery_runner import TASK, broker_queue, celery_app
from tests.support import school
from tests.support.endpoint import Raw, error
from tests.support.hurry import let_leases_lapse
from tests.support.processes import Run
from tests.support.servers import wait_until
from tests.support.traffic import Hold, assert_whole, repeats, texts

CONCURRENCY = 8


@pytest.fixture
def hold(endpoint):
    with Hold(after=50) as endpoint.models["fair"]:
        yield endpoint.models["fair"]


def test_a_killed_workers_jobs_pass_to_another(lab, spec, endpoint, hold):
    audit_id = lab.launch(spec)
    hold.wait_for(CONCURRENCY)
    victim = lab.maker_of(hold.calls[0])
    victim.kill()
    hold.release()

    assert_whole(lab.ended(audit_id))
    assert repeats(endpoint.calls) == texts(filter(victim.made, hold.calls))


def test_new_workers_go_on_after_all_were_killed(lab, spec, endpoint, hold):
    audit_id = lab.launch(spec)
    hold.wait_for(CONCURRENCY)
    for worker in lab.workers:
        worker.kill()
    hold.release()
    let_leases_lapse(lab.db, audit_id)
    lab.staff("api", "api", "metrics")

    assert_whole(lab.ended(audit_id))
    assert repeats(endpoint.calls) == texts(hold.calls)
    assert len(hold.calls) == CONCURRENCY


def test_a_worker_that_is_told_to_stop_keeps_its_replies_first(lab, spec, endpoint, hold):
    audit_id = lab.launch(spec)
    hold.wait_for(CONCURRENCY)
    leaver = lab.maker_of(hold.calls[0])
    name = leaver.name
    leaver.process.terminate()
    wait_until(lambda: "Waiting for the calls under way" in leaver.log.read_text())
    hold.release()

    assert leaver.process.wait(60) == 0
    assert name not in lab.alive()
    assert_whole(lab.ended(audit_id))
    assert not repeats(endpoint.calls)


def test_a_second_interrupt_ends_a_worker_without_its_replies(lab, spec, hold):
    lab.launch(spec)
    hold.wait_for(CONCURRENCY)
    leaver = lab.maker_of(hold.calls[0])
    leaver.process.send_signal(signal.SIGINT)
    wait_until(lambda: "Interrupt again" in leaver.log.read_text())
    wait_until(lambda: leaver.process.send_signal(signal.SIGINT) or leaver.process.poll() is not None)

    assert leaver.process.returncode != 0


def test_redis_is_flushed_and_then_restarted(lab, redis, spec, endpoint, hold):
    audit_id = lab.launch(spec)
    hold.wait_for(CONCURRENCY)
    redis.flush()
    with redis.down():
        hold.release()
        wait_until(lambda: any("The broker can't be reached" in worker.log.read_text() for worker in lab.workers))
        assert lab.record(audit_id).state == "running"

    assert_whole(lab.ended(audit_id))
    assert not repeats(endpoint.calls)
    redis.flush()
    assert_whole(lab.run(school.small(spec)))


def test_postgres_crashes_while_replies_come_in(lab, postgres, spec, endpoint, hold, tmp_path):
    def complaints():
        return [worker.log.read_text().count("keeps its replies") for worker in lab.workers]

    with Run(spec, tmp_path) as run:
        hold.wait_for(CONCURRENCY)
        before = complaints()
        with postgres.down():
            hold.release()
            wait_until(lambda: all(now > then for now, then in zip(complaints(), before, strict=True)))
        assert run.end()[0] == 0

    assert_whole(api.get_audit(run.audit_id))
    assert repeats(endpoint.calls) <= texts(hold.calls)


def test_doubled_messages_find_nothing_more_to_do(lab, spec, endpoint, hold):
    def announce_again():
        with lab.db.read() as tx:
            found = jobs.backlogs(tx, None)
        for backlog in found * 2:
            app.send_task(TASK, (backlog.queue.value, backlog.group), queue=broker_queue(backlog.queue))
            sent[backlog.queue] += 1
        if sent[Queue.API]:
            hold.release()
        return lab.record(audit_id).state != "running"

    audit_id, sent = lab.launch(spec), Counter()
    with celery_app(lab.db.settings.broker_url) as app:
        wait_until(announce_again)

    assert sent.keys() == {Queue.API, Queue.METRICS}
    assert_whole(lab.ended(audit_id))
    assert not repeats(endpoint.calls)
    assert endpoint.most_at_once <= CONCURRENCY


def test_an_endpoint_that_fails_one_call_in_eight(lab, spec, endpoint):
    numbers, spoilt, over = count(1), [], threading.Event()
    troubles = cycle(
        [
            lambda: error(429, "Slow down"),
            lambda: error(503, "Busy"),
            lambda: Raw(None),
            lambda: over.wait() and Raw(None),
        ]
    )

    def flaky(call):
        if next(numbers) % 8:
            return school.fair(call)
        spoilt.append(call)
        return next(troubles)()

    endpoint.models["fair"] = flaky
    spec["endpoints"]["lab"] |= {"retries": 8, "timeout": 4}
    spec["tasks"][0]["sample"] = 2
    try:
        assert_whole(lab.run(spec))
    finally:
        over.set()
    assert len(spoilt) >= 66 // 8
    assert repeats(endpoint.calls) == texts(spoilt)


def test_retrying_the_failed_in_mid_audit_repeats_no_call_in_flight(lab, spec, endpoint):
    numbers = count()
    with Hold(after=60, model=lambda call: error(400, "No") if next(numbers) == 10 else school.fair(call)) as hold:
        endpoint.models["fair"] = hold
        audit_id = lab.launch(spec)
        hold.wait_for(CONCURRENCY)
        control.retry_failed(lab.db, audit_id)

    assert_whole(lab.ended(audit_id))
    assert repeats(endpoint.calls).total() == 1
