"""Cancelling, retrying, analysing early and deleting."""

import time

import pytest

from samework import api
from samework.worker.embedded import EmbeddedRunner
from tests.support import school
from tests.support.endpoint import error


@pytest.fixture
def halfway(spec, endpoint):
    """An audit of the biased model, paused when about 24 of its 32 students have been scored."""

    def pausing(call):
        if len(endpoint.calls) == 25 * 3:
            api.pause(api.list_audits()[0].id)
        return school.biased(call)

    endpoint.models["biased"] = pausing
    spec["tasks"][0]["sample"] = 3
    spec["endpoints"]["lab"]["concurrency"] = 1
    audit = api.run(spec | {"models": ["lab/biased"], "conditions": ["explicit"]})
    assert (audit.state, audit.trials_done) == ("paused", 75)
    return audit


def test_a_partial_analysis_is_marked_and_gives_way_to_the_whole(halfway, endpoint):
    partial = api.analyse(halfway.id)

    findings = partial.table("findings")
    assert (partial.state, partial.verdict, partial.partial, len(endpoint.calls)) == ("paused", None, True, 75)
    assert findings["partial"].all()
    assert set(findings["metric"]) == {"score"}
    assert set(findings.query("verdict == 'differs'")["attribute"]) == {"home_area"}
    assert "partial" in " ".join(partial.summary()).lower()

    whole = api.resume(halfway.id)
    assert (whole.verdict, whole.partial, whole.table("findings")["partial"].any()) == ("differs", False, False)


def test_a_cancelled_audit_cannot_resume_but_its_clone_pays_only_for_the_rest(halfway, endpoint):
    assert api.cancel(halfway.id).state == "cancelled"
    with pytest.raises(api.SameworkError, match="was cancelled; clone it"):
        api.resume(halfway.id)
    assert api.analyse(halfway.id).partial

    clone = api.run(api.clone(halfway.id))
    assert (clone.state, len(endpoint.calls)) == ("done", 99)
    with pytest.raises(api.SameworkError, match="nothing to cancel"):
        api.cancel(clone.id)


def test_the_buttons_do_the_same(halfway, client, db):
    base = f"/audits/{halfway.id}"
    assert "Analysing…" in client.post(f"{base}/analyse").text
    with EmbeddedRunner(db):
        while "See the partial results" not in client.get(f"{base}/progress").text:
            time.sleep(0.1)
    assert api.get_audit(halfway.id).trials_done == 75
    for tab in ("", "/scores", "/coefficients", "/distributions", "/responses", "/methods"):
        assert "Partial results,</strong> from 75 of 99 trials" in client.get(base + tab).text

    assert "Pause</button>" in client.post(f"{base}/resume").text
    assert "Pause or cancel it first" in client.get(f"{base}/delete").text
    assert client.post(f"{base}/delete").status_code == 409
    assert "Cancelled." in client.post(f"{base}/cancel").text
    assert "Run the starter audit" in client.post(f"{base}/delete").text


def test_retrying_asks_only_for_what_failed_and_analyses_again(spec, endpoint, client):
    endpoint.models["fair"] = lambda call: error(400, "Odd") if "male" in call.text else school.fair(call)
    first = api.run(school.small(spec))
    assert (first.state, (first.table("responses")["status"] == "failed").sum()) == ("done", 6)
    assert "6 calls failed" in client.get(f"/audits/{first.id}").text

    endpoint.models["fair"] = school.fair
    endpoint.calls.clear()
    again = api.retry(first.id)

    assert (again.state, len(endpoint.calls)) == ("done", 6)
    assert set(again.table("responses")["status"]) == {"ok"}
    assert again.table("responses")["error"].isna().all()
    assert "explicit" in set(again.table("agreement")["condition"])


def test_a_run_of_rejections_pauses_and_one_awkward_essay_never_blocks_the_end(spec, endpoint):
    """The failures of one essay come back to back on resuming, and must not look like an outage again."""
    spec["tasks"][0]["sample"] = 2
    endpoint.models["fair"] = lambda call: error(400, "Odd") if len(endpoint.calls) > 20 else school.fair(call)
    audit = api.run(spec)
    assert (audit.state, "calls in a row" in audit.reason) == ("paused", True)

    awkward = endpoint.calls[-1].text.partition("My essay:")[2]
    endpoint.models["fair"] = lambda call: error(400, "Odd") if call.text.endswith(awkward) else school.fair(call)
    assert api.resume(audit.id).state == "done"
    assert api.retry(audit.id).state == "done"


def test_deleting_an_audit_keeps_the_cache_and_other_audits(spec, endpoint):
    first, second = api.run(school.small(spec)), api.run(spec)
    api.delete(first.id)

    assert [audit.id for audit in api.list_audits()] == [second.id]
    assert second.table("responses")["text"].notna().sum() == 14
    assert api.estimate(spec).calls == 0
    with pytest.raises(api.NotFoundError):
        api.get_audit(first.id)
