"""A batch that is out is billed whatever happens here, so nothing here may lose it or send it again."""

import asyncio
import tempfile
import threading
from itertools import count

import pytest
from typer.testing import CliRunner

from samework import api
from samework.audits.accounts import spending
from samework.cli import app
from samework.domain.accounts import Role
from samework.domain.money import is_over_budget, over_budget
from samework.providers.batches import BatchService
from samework.store import accounts
from samework.worker.batches import polling, sending, timing
from samework.worker.batches.context import BatchContext
from samework.worker.dispatch.dispatcher import Stopped
from tests.batches.test_batches import CALLS, FULL, assert_whole, once, sizes
from tests.support import processes
from tests.support.endpoint import Raw, completion, error
from tests.support.hurry import let_leases_lapse

WRITES = 10


def test_a_temporary_file_as_windows_makes_it_is_sent(spec, endpoint, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", tempfile.NamedTemporaryFile)
    assert_whole(api.run(spec), endpoint)


@pytest.mark.parametrize("write", range(1, WRITES + 1))
def test_a_round_that_dies_before_any_of_its_writes_pays_once(spec, endpoint, monkeypatch, write):
    """Every write begins with `hold_lease`, and what the service was asked before it has been done."""
    monkeypatch.setattr(polling, "_LINES_AT_ONCE", 7)
    hold, writes = BatchContext.hold_lease, count(1)

    def die(ctx, tx):
        if next(writes) == write:
            raise asyncio.CancelledError
        hold(ctx, tx)

    monkeypatch.setattr(BatchContext, "hold_lease", die)
    audit = api.run(spec)
    assert_whole(audit, endpoint)
    assert len(endpoint.batches) == 1
    assert (audit.spent, audit.maybe_spent) == (pytest.approx(FULL + CALLS * FULL / 2), 0)
    assert next(writes) > write


def test_a_worker_that_lost_its_job_during_the_upload_takes_the_file_back(spec, endpoint, monkeypatch):
    """The one that took over has looked for the file before it arrived, and will not look again."""

    async def none_yet(service, key):
        return []

    def taken_over(tx, ctx, batch, file):
        monkeypatch.setattr(sending, "_record_upload", announce)
        raise Stopped

    announce = sending._record_upload
    monkeypatch.setattr(sending, "_record_upload", taken_over)
    monkeypatch.setattr(BatchService, "uploads", none_yet)
    assert_whole(api.run(spec), endpoint)


def test_probes_are_counted_even_if_their_round_is_broken_off(spec, endpoint, monkeypatch):
    def taken_over(*arguments):
        monkeypatch.setattr(polling, "book", book)
        raise Stopped

    def cutting(call):
        return completion("Score: 3", usage={"prompt_tokens": 9 if "squared" in call.text else len(call.text) // 3})

    book, endpoint.models["fair"] = polling.book, cutting
    monkeypatch.setattr(polling, "book", taken_over)
    audit = api.run(spec | {"prices": {"lab/fair": {"input": 0, "output": 250_000}}})
    assert len(endpoint.calls) > 1
    assert audit.spent == pytest.approx(len(endpoint.calls) + CALLS / 2)


def test_running_the_spec_again_sends_nothing_that_is_out(out, spec, endpoint):
    api.pause(out)
    spec["profiles"]["sample"] = 4
    endpoint.held = False
    again = api.run(spec)
    assert (again.state, sizes(endpoint)) == ("paused", [CALLS, 4])
    assert f"are out in a batch of the audit {out}" in again.reason

    assert_whole(api.resume(out), endpoint, paid=CALLS + 4)
    assert (api.resume(again.id).state, len(endpoint.made)) == ("done", CALLS + 4)


def test_a_process_that_is_killed_while_a_batch_is_created_does_not_send_it_again(spec, endpoint, db, tmp_path):
    created, killed = threading.Event(), threading.Event()

    def hold_on(serve):
        serve()
        created.set()
        killed.wait(60)
        return Raw(None)

    endpoint.around = once("create", hold_on)
    with processes.Run(spec, tmp_path) as run:
        assert any("up to 24 hours" in line for line in run.process.stderr)
        assert created.wait(90)
        run.process.kill()
        run.end()
        killed.set()
    let_leases_lapse(db, run.audit_id)
    assert_whole(api.resume(run.audit_id), endpoint)
    assert len(endpoint.batches) == 1


def test_the_pages_say_what_is_out(out, client):
    for page in ("progress", "methods"):
        text = client.get(f"/audits/{out}/{page}").text
        assert "1 batch has been out since" in text
        assert all(fact in text for fact in ("6 of 13 calls", "24 hours", "switch this computer off"))
    assert "through the Batch API" in text


def test_a_pause_leaves_the_batch_out_and_resuming_collects_it(out, endpoint, client):
    paused = api.pause(out)
    assert "What is out goes on and is billed" in paused.batch_notes[-1]
    assert paused.maybe_spent > CALLS * FULL / 2
    with pytest.raises(api.SameworkError, match="has batches at the service; cancel it first"):
        api.delete(out)
    assert "cancel it first" in client.get(f"/audits/{out}/delete").text
    endpoint.held = False
    assert_whole(api.retry(out), endpoint)
    assert (len(endpoint.batches), "cancel" in endpoint.asked) == (1, False)


def test_a_batch_that_is_out_counts_against_its_owner_even_when_paused(out, db):
    paused = api.pause(out)
    with db.write() as tx:
        owner = accounts.add(tx, "Owner", Role.RESEARCHER, 1)
        accounts.set_owner(tx, out, owner.id)
        left = spending.budget_within(tx, owner, None)
    assert left == pytest.approx(1 - FULL - paused.maybe_spent)
    assert left < 0.99


def test_a_pause_during_the_upload_creates_no_batch(spec, endpoint):
    endpoint.around = once("upload", lambda serve: api.pause(api.list_audits()[0].id) and serve())
    paused = api.get_audit(api.run(spec).id)
    assert (paused.state, paused.maybe_spent, endpoint.batches, endpoint.files) == ("paused", 0, {}, {})
    assert_whole(api.resume(paused.id), endpoint)


def test_cancelling_stops_the_batch_and_keeps_what_was_billed(either_database, out, endpoint, spec, monkeypatch):
    monkeypatch.setattr(timing, "LONGEST_WAIT", 300)
    monkeypatch.setattr(timing, "SHORTEST_WAIT", 300)
    said = CliRunner().invoke(app, ["cancel", out]).stderr
    assert "1 batch is being cancelled" in said
    assert [batch["status"] for batch in endpoint.batches.values()] == ["cancelling"]
    with pytest.raises(api.SameworkError, match="still being cancelled"):
        api.delete(out)

    audit = api.cancel(out)
    assert (audit.state, audit.stage, audit.trials_done, audit.batch_notes) == ("cancelled", "generate", 1 + 6, ())
    assert (audit.spent, audit.maybe_spent, endpoint.files) == (pytest.approx(FULL + 6 * FULL / 2), 0, {})
    api.delete(out, keep_replies=True)
    assert api.estimate(spec).calls == CALLS - 6


def test_a_cancelled_audit_is_not_deleted_while_its_results_are_on_their_way(out, endpoint, monkeypatch):
    monkeypatch.setattr(timing, "LONGEST_WAIT", 300)
    monkeypatch.setattr(timing, "SHORTEST_WAIT", 300)
    api.cancel(out)
    endpoint.around = once("download", lambda serve: error(404, "Not yet."))
    api.cancel(out)
    with pytest.raises(api.SameworkError, match="still being cancelled"):
        api.delete(out)
    assert (api.cancel(out).trials_done, endpoint.files) == (1 + 6, {})


def test_an_audit_whose_batch_cannot_be_reached_can_still_be_cancelled_and_deleted(out, endpoint, monkeypatch):
    endpoint.around = lambda route, serve: error(404, "No batch found.")
    assert "use a key of the project that sent it" in api.resume(out).reason
    monkeypatch.setattr(timing, "LONGEST_WAIT", 300)
    monkeypatch.setattr(timing, "SHORTEST_WAIT", 300)
    assert "does not know the batch" in api.cancel(out).batch_notes[-1]
    api.delete(out)
    assert (api.list_audits(), len(endpoint.batches)) == ([], 1)


def test_only_a_pause_for_the_budget_suggests_a_larger_one():
    assert is_over_budget(over_budget("call", 5))
    assert is_over_budget(over_budget("batch", 5) + " More words.")
    assert not is_over_budget("The server rejected the call (400: thinking budget is too small).")
    assert not is_over_budget(None)
