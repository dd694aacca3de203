import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import count

import pytest

from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.enums import Queue, Stage, State
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import audits, dispatch, jobs
from samework.store.database import Database, clock
from samework.store.jobs import COMPUTE_GROUP, NewJob


@pytest.fixture
def audit_id(db, spec, tmp_path):
    """Launched and not yet run: it has one job to plan, and no cached replies to check."""
    return launch(db, prepare(db, parse(Spec, spec | {"fresh": True}), folder=tmp_path))


def claim(db, seconds=60):
    with db.write() as tx:
        return jobs.claim(tx, COMPUTE_GROUP, None, seconds=seconds)


def test_a_leased_job_and_a_later_stages_job_cannot_be_claimed(db, audit_id):
    assert claim(db).stage is Stage.PLAN
    assert claim(db) is None


def test_a_lapsed_lease_passes_on_and_its_old_holder_can_do_nothing(db, audit_id):
    lapsed = claim(db, seconds=-1)
    taken = claim(db)

    assert (taken.id, taken.attempts) == (lapsed.id, 2)
    with db.write() as tx:
        jobs.release(tx, lapsed)
        assert not jobs.renew(tx, lapsed)
        assert not jobs.finish(tx, lapsed)
        assert jobs.finish(tx, taken)


def test_a_worker_that_stalled_does_not_take_over_from_itself(db, audit_id):
    lapsed = claim(db, seconds=-1)
    with db.write() as tx:
        assert jobs.claim(tx, COMPUTE_GROUP, None, own={lapsed.id}) is None
        assert jobs.renew(tx, lapsed)


def test_giving_a_job_back_is_no_failed_attempt(db, audit_id):
    job = claim(db)
    with db.write() as tx:
        jobs.release(tx, job)
    assert claim(db).attempts == 1


def from_many_connections(db, step, arguments):
    """Each thread has a pool of its own, as a process would."""

    def run(share):
        with closing(Database(db.settings)) as own:
            together.wait()
            return [step(own, argument) for argument in share]

    together = threading.Barrier(12)
    with ThreadPoolExecutor(12) as pool:
        return [result for results in pool.map(run, [arguments[k::12] for k in range(12)]) for result in results]


@pytest.mark.parametrize("width", [100, 5])
def test_no_job_is_claimed_twice_and_no_more_than_the_width(db, audit_id, width):
    with db.write() as tx:
        jobs.add(tx, audit_id, [NewJob(Stage.PLAN, {}, width=width)] * 99)
    claimed = [job.id for job in from_many_connections(db, lambda own, _: claim(own), range(120)) if job]
    assert len(claimed) == len(set(claimed)) == width


def test_last_jobs_that_finish_together_move_the_stage(db, audit_id):
    def finish(own, job):
        with own.write() as tx:
            jobs.finish(tx, job)
            audits.advance(tx, audit_id)

    with db.write() as tx:
        jobs.add(tx, audit_id, [NewJob(Stage.PLAN, {}, width=12)] * 11)
    from_many_connections(db, finish, [claim(db) for _ in range(12)])
    assert claim(db).stage is Stage.MEASURE


def test_a_reopened_job_stays_with_its_worker_but_must_run_again(db, audit_id):
    job = claim(db)
    with db.write() as tx:
        jobs.reopen(tx, audit_id, [Stage.PLAN])
    assert claim(db) is None
    with db.write() as tx:
        assert not jobs.finish(tx, job)
        jobs.release(tx, job)
    again = claim(db)
    with db.write() as tx:
        assert jobs.finish(tx, again)


def test_the_stage_moves_only_after_its_last_job_and_skips_empty_ones(db, audit_id):
    job = claim(db)
    with db.write() as tx:
        audits.advance(tx, audit_id)
        assert audits.get(tx, audit_id).stage is Stage.PLAN
        jobs.finish(tx, job)
        audits.advance(tx, audit_id)
        audits.advance(tx, audit_id)
        assert audits.get(tx, audit_id).stage is Stage.MEASURE


def test_a_paused_audit_gives_no_jobs(db, audit_id):
    with db.write() as tx:
        audits.stop(tx, audit_id, State.PAUSED, "Lunch.")
    assert claim(db) is None


def test_one_runner_holds_an_audit_until_it_lets_go_or_lapses(db, audit_id):
    with db.write() as tx:
        assert audits.acquire(tx, [audit_id], "a", seconds=60) == [audit_id]
        assert audits.acquire(tx, [audit_id], "b", seconds=60) == []
        audits.release(tx, "a")
        assert audits.acquire(tx, [audit_id], "b", seconds=-1) == [audit_id]
        assert audits.acquire(tx, [audit_id], "a", seconds=60) == [audit_id]


def test_each_group_has_a_backlog_and_only_jobs_for_any_time_outlast_a_pause(db, audit_id):
    def standing():
        with db.read() as tx:
            return [(each.group, each.leased, each.claimable) for each in jobs.backlogs(tx, None)]

    with db.write() as tx:
        for group, many in (("z", 100), ("a", 2)):
            jobs.add(tx, audit_id, [NewJob(Stage.PLAN, {}, Queue.API, group, width=5)] * many)
        jobs.add(tx, audit_id, [NewJob(Stage.ANALYSE, {}, group="now", any_time=True)])
        jobs.claim(tx, "z", None, seconds=600)
    assert standing() == [(COMPUTE_GROUP, 0, 1), ("z", 1, 4), ("a", 0, 2), ("now", 0, 1)]
    with db.write() as tx:
        audits.stop(tx, audit_id, State.PAUSED, "Lunch.")
    assert standing() == [("now", 0, 1)]


def test_the_balance_counts_what_any_job_has_set_aside_even_if_its_lease_lapsed(db, audit_id):
    with db.write() as tx:
        audits.change(tx, audit_id, budget=100)
        jobs.add(tx, audit_id, [NewJob(Stage.PLAN, {}, group="a", width=3)] * 3)
        live, lapsed, free_of_charge = (jobs.claim(tx, "a", None, seconds=600) for _ in range(3))
        jobs.change(tx, live, reserved=1, in_flight=10)
        jobs.change(tx, lapsed, reserved=2, in_flight=20, lease_until=clock(tx) - timedelta(seconds=1))
        jobs.change(tx, free_of_charge, in_flight=40)
        balance = dispatch.balance(tx, audit_id, clock(tx), [])
    assert (balance.committed, balance.in_flight) == (3, 50)


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_finding_work_and_money_takes_no_longer_in_a_large_audit(db, audit_id):
    def steps():
        """Of SQLite's virtual machine, which no load on the computer changes."""
        counter = count()
        with db.write() as tx:
            tx.connection.driver_connection.set_progress_handler(lambda: next(counter) < 0, 10)
            jobs.backlogs(tx, None)
            job = jobs.claim(tx, "b", None)
            dispatch.loads(tx, "b", clock(tx))
            dispatch.balance(tx, audit_id, clock(tx), [])
            jobs.finish(tx, job)
            audits.advance(tx, audit_id)
            tx.connection.driver_connection.set_progress_handler(None, 0)
        return next(counter)

    def grow(each):
        with db.write() as tx:
            audits.change(tx, audit_id, budget=100)
            jobs.add(tx, audit_id, [NewJob(Stage.PLAN, {}, group=group) for group in "ab" for _ in range(each)])

    grow(100)
    small = steps()
    grow(900)
    assert steps() < 1.1 * small
