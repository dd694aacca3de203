"""A worker gets SIGSTOP in the transaction that stores its replies, with its endpoint's group and the audit locked."""

import pytest

from samework.store import audits, watchdog
from tests.lab.test_limits import DOLLARS_A_CALL, costly, with_budget
from tests.support.freezing import continued_after, freeze, wait_for_lock
from tests.support.servers import wait_until
from tests.support.traffic import Hold, assert_whole, repeats, texts

CONCURRENCY = 8


@pytest.fixture
def frozen(lab, spec, endpoint, monkeypatch):
    """The audit's id, the only worker for calls, and the calls that it has paid for and not stored."""
    lab.staff("api", "metrics")
    worker = lab.workers[0]
    with Hold(after=50, model=costly) as hold, continued_after(worker.process):
        endpoint.models["fair"] = hold
        audit_id = lab.launch(with_budget(spec, 1000))
        hold.wait_for(CONCURRENCY)
        with lab.db.write() as tx:
            audits.lock(tx, [audit_id])
            hold.release()
            wait_for_lock(lab.db, "pid IN (SELECT pid FROM pg_locks WHERE relation = 'lanes'::regclass)")
            freeze(worker.process)
        monkeypatch.setattr(watchdog, "HEARTBEAT_SECONDS", 0.25)
        yield audit_id, worker, hold.calls


def test_another_worker_takes_over(lab, endpoint, frozen):
    audit_id, worker, unstored = frozen
    lab.workers.remove(worker)
    try:
        lab.staff("api", "metrics")
        with continued_after(worker.process):
            assert_whole(lab.ended(audit_id))
        wait_until(lambda: lab.record(audit_id).spent >= DOLLARS_A_CALL * len(endpoint.calls))
    finally:
        lab.workers.append(worker)
    lab.staff("api", "metrics")

    assert worker.process.returncode == 0
    assert repeats(endpoint.calls) == texts(unstored)
    record = lab.record(audit_id)
    assert (record.spent, record.maybe_spent) == (DOLLARS_A_CALL * len(endpoint.calls), 0)


def test_continued_in_time_it_stores_the_replies_of_the_transaction_that_it_lost(lab, endpoint, frozen):
    audit_id, worker, _ = frozen
    with continued_after(worker.process), lab.db.write() as tx:
        tx.exec_driver_sql("SET LOCAL lock_timeout = '60s'")
        tx.exec_driver_sql("SELECT * FROM lanes FOR UPDATE")

    assert_whole(lab.ended(audit_id))
    assert not repeats(endpoint.calls)
    record = lab.record(audit_id)
    assert (record.spent, record.maybe_spent) == (DOLLARS_A_CALL * len(endpoint.calls), 0)
