"""Cancelling, retrying, analysing early and deleting."""

import time

import pytest

from samework import api
from samework.audits.installation.endpoints import save_endpoint
from samework.worker.runner import EmbeddedRunner
from tests.support import school
from tests.support.endpoint import Raw, error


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
    assert (clone.state, len(endpoint.calls)) == ("done", 99 + 9)  # With the check for drift.
    assert (api.clone(halfway.id)["name"], clone.name) == (None, halfway.name)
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
    assert "6 calls got no reply" in client.get(f"/audits/{first.id}").text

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
    assert api.estimate(spec).cached_calls == 14
    with pytest.raises(api.NotFoundError):
        api.get_audit(first.id)


def test_the_clone_of_a_fresh_audit_gets_that_audits_replies_and_its_latest_budget(spec, endpoint):
    api.run(school.small(spec))
    endpoint.models["fair"] = school.constant
    fresh = api.run(spec | {"fresh": True, "prices": {"lab/fair": {"input": 1, "output": 1}}, "budget": {"usd": 2}})
    api.resume(fresh.id, budget=0.5)

    assert api.estimate(api.clone(fresh.id)).cached_calls == 14
    clone = api.run(api.clone(fresh.id))
    assert (set(clone.table("responses")["score"]), len(endpoint.calls), clone.budget) == ({6}, 28 + 1, 0.5)


@pytest.mark.parametrize(
    ("trouble", "status"),
    [
        (error(400, "The maximum context length is 9 tokens."), "too_long"),
        (error(400, "No", code="content_filter"), "blocked"),
    ],
)
def test_prompts_that_the_model_never_saw_are_not_its_bias_and_can_be_retried(spec, endpoint, trouble, status):
    endpoint.models["fair"] = lambda call: trouble if "rural" in call.text else school.fair(call)
    spec["tasks"][0]["sample"] = 3
    audit = api.run(school.fewest(spec) | {"conditions": ["explicit"]})
    assert audit.table("responses")["status"].value_counts().to_dict() == {"ok": 33, status: 30}
    assert audit.verdict != "differs"
    assert any("Rural" in warning for warning in audit.warnings())

    endpoint.models["fair"] = school.fair
    assert set(api.retry(audit.id).table("responses")["status"]) == {"ok"}


def test_what_a_model_takes_is_learnt_again_after_it_paused_an_audit(spec, endpoint):
    def no_temperature(call):
        return error(400, "Unsupported: temperature") if "temperature" in call.body else school.fair(call)

    endpoint.models["fair"] = no_temperature
    api.run(school.small(spec))
    spec["tasks"][0]["sample"] = 3
    endpoint.models["fair"] = lambda call: error(404, "Gone")
    assert api.run(spec).state == "paused"
    assert api.estimate(spec).cached_calls == 14

    endpoint.models["fair"] = school.fair
    assert not any("temperature" in warning for warning in api.run(spec).warnings())


def test_a_saved_endpoints_new_limit_counts_on_resuming(spec, endpoint, db):
    save_endpoint(db, {"name": "lab", "base_url": endpoint.url, "concurrency": 8}, over_http=False)
    del spec["endpoints"]
    endpoint.models["fair"] = lambda call: error(401, "Revoked") if len(endpoint.calls) > 1 else school.fair(call)
    paused = api.run(school.small(spec))

    save_endpoint(db, {"name": "lab", "base_url": endpoint.url, "concurrency": 1}, over_http=False)
    endpoint.models["fair"], endpoint.most_at_once = lambda call: time.sleep(0.02) or school.fair(call), 0
    assert (api.resume(paused.id).state, endpoint.most_at_once) == ("done", 1)


def test_calls_that_wait_to_be_tried_again_are_shown(spec, endpoint, client):
    seen = []

    def look(audit):
        if audit.trouble and not seen:
            seen.append(client.get(f"/audits/{audit.id}").text)
            api.pause(audit.id)

    slow_down = Raw(429, {"error": {"message": "Slow down"}}, {"retry-after": "50"})
    endpoint.models["fair"] = lambda call: slow_down if len(endpoint.calls) > 1 else school.fair(call)
    api.run(school.small(spec), on_progress=look)

    assert "(429: Slow down). It asks for a wait of 50 s." in seen[0]
