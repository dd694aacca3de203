"""Whatever stops an audit, every trial ends with one response and little is paid for twice."""

import asyncio
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from samework import api
from samework.audits import control
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.enums import Stage
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import jobs
from samework.worker import stages
from samework.worker.async_db import read
from samework.worker.engine import Engine
from tests.support import school
from tests.support.endpoint import error
from tests.support.hurry import let_leases_lapse
from tests.support.processes import Run
from tests.support.servers import wait_until
from tests.support.traffic import Hold, assert_whole

TRIALS = 4 * 33
CONCURRENCY = 8


@pytest.fixture
def spec(spec, tmp_path):
    spec["profiles"]["source"] = str(school.write_csv(tmp_path / "half.csv", school.students()[:16]))
    spec["tasks"][0]["sample"] = 4
    return spec


def after(calls, endpoint, then):
    """A fair model that behaves as `then` once it has had that many calls."""
    return lambda call: then(call) if len(endpoint.calls) > calls else school.fair(call)


@pytest.mark.parametrize(
    ("stop", "state", "repaid"), [(signal.SIGKILL, "running", CONCURRENCY), (signal.SIGINT, "paused", 0)]
)
def test_a_stopped_process_is_resumed(spec, endpoint, db, tmp_path, with_statistics, stop, state, repaid):
    with_statistics()
    with Hold(after=50) as endpoint.models["fair"], Run(spec, tmp_path) as run:
        hold = endpoint.models["fair"]
        hold.wait_for(CONCURRENCY)
        run.process.send_signal(stop)
        wait_until(lambda: run.process.poll() is not None or api.get_audit(run.audit_id).state != "running")
        hold.release()
        run.end()

    assert api.get_audit(run.audit_id).state == state
    let_leases_lapse(db, run.audit_id)
    assert_whole(api.resume(run.audit_id))
    assert len(endpoint.calls) == TRIALS + repaid


def test_pausing_keeps_the_calls_under_way(spec, endpoint, db):
    def pause_first(call):
        control.pause(db, api.list_audits()[0].id)
        return school.fair(call)

    endpoint.models["fair"] = after(30, endpoint, pause_first)
    paused = api.run(spec)
    assert (paused.state, paused.trials_done) == ("paused", len(endpoint.calls))
    with pytest.raises(api.SameworkError, match="paused and has no findings yet"):
        paused.table("findings")

    endpoint.models["fair"] = school.fair
    assert_whole(api.resume(paused.id))
    assert len(endpoint.calls) == TRIALS
    assert endpoint.most_at_once <= CONCURRENCY


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [(error(401, "Key revoked"), "refused access (401: Key revoked)"), (error(503, "Down"), "calls in a row")],
)
def test_an_endpoint_in_trouble_pauses_the_audit_and_loses_no_trial(spec, endpoint, trouble, reason):
    endpoint.models["fair"] = after(30, endpoint, lambda call: trouble)
    paused = api.run(spec)
    assert paused.state == "paused"
    assert reason in paused.reason
    assert len(endpoint.calls) < 100

    endpoint.models["fair"] = school.fair
    endpoint.calls.clear()
    assert_whole(api.resume(paused.id))
    assert len(endpoint.calls) <= TRIALS - 30 + CONCURRENCY


def test_an_endpoint_that_goes_away_pauses_the_audit(spec, endpoint):
    endpoint.models["fair"] = after(30, endpoint, lambda call: endpoint.stop() or "Lost")
    paused = api.run(spec)
    assert f"Nothing answers at {endpoint.url}" in paused.reason

    endpoint.models["fair"] = school.fair
    endpoint.start()
    assert_whole(api.resume(paused.id))


def test_one_prompt_that_upsets_the_server_fails_alone_and_is_not_cached(spec, endpoint):
    endpoint.models["fair"] = lambda call: error(500, "Oops") if "is 7 squared" in call.text else school.fair(call)
    audit = api.run(spec)
    failed = audit.table("responses").query("status == 'failed'")
    assert (audit.state, set(failed["profile"]), len(failed)) == ("done", {"s07"}, 4)
    assert failed[["score", "text"]].isna().all(axis=None)

    endpoint.models["fair"] = school.fair
    endpoint.calls.clear()
    assert_whole(api.run(spec))
    assert len(endpoint.calls) == 4 + audit.trials // 10  # With the check for drift.


def test_a_stall_in_mid_call_repeats_nothing_and_passes_no_limit(spec, endpoint, db, monkeypatch):
    def counted(*arguments, **options):
        claims.append(job := claim(*arguments, **options))
        return job

    def stall(call):
        if len(endpoint.calls) in (3, 7):
            before = len(claims)
            wait_until(lambda: let_leases_lapse(db, audit_id) or len(claims) > before + 3)
        return school.fair(call)

    claim, claims, endpoint.models["fair"] = jobs.claim, [], stall
    monkeypatch.setattr(jobs, "claim", counted)
    spec["endpoints"]["lab"]["concurrency"] = 1
    audit_id = launch(db, prepare(db, parse(Spec, school.small(spec)), folder=Path()))
    assert_whole(api.resume(audit_id))
    assert (len(endpoint.calls), endpoint.most_at_once) == (14, 1)


def test_a_reply_that_comes_after_its_job_was_taken_over_changes_no_finished_audit(spec, endpoint, db):
    """It is cached, so a retry has it for nothing."""
    stalled, woken = threading.Event(), threading.Event()

    def model(call):
        if "is 7 squared" not in call.text:
            return school.fair(call)
        if stalled.is_set():
            return error(400, "No")
        stalled.set()
        woken.wait(90)
        return school.fair(call)

    async def first_worker():
        engine = Engine(db)
        while not stalled.is_set():
            for backlog in await read(db, jobs.backlogs, None):
                await engine.run_next(backlog.queue, backlog.group)
        await engine.shut_down()

    endpoint.models["fair"], spec["tasks"][0]["sample"] = model, 1
    audit_id = launch(db, prepare(db, parse(Spec, spec), folder=Path()))
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(asyncio.run, first_worker())
        try:
            assert stalled.wait(90)
            with db.write() as tx:
                tx.exec_driver_sql("UPDATE jobs SET lease = NULL, lease_until = NULL")
            assert api.resume(audit_id).state == "done"
        finally:
            woken.set()
        first.result()

    assert Counter(api.get_audit(audit_id).table("responses")["status"]) == {"ok": 32, "failed": 1}
    endpoint.calls.clear()
    assert Counter(api.retry(audit_id).table("responses")["status"]) == {"ok": 33}
    assert endpoint.calls == []


def test_a_stage_that_breaks_fails_the_audit_and_can_be_resumed(spec, endpoint, monkeypatch):
    async def broken(work):
        raise MemoryError("no room")

    with monkeypatch.context() as patch:
        patch.setitem(stages.STAGES, Stage.ANALYSE, broken)
        failed = api.run(spec)
    assert (failed.state, failed.stage) == ("failed", "analyse")
    assert "MemoryError: no room" in failed.reason

    assert_whole(api.resume(failed.id))
    assert len(endpoint.calls) == TRIALS
