"""Whatever the service does with a batch, each call is paid for once and only whole replies are graded."""

import json
from collections import Counter
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.worker.batches import context, sending, timing
from tests.support import school
from tests.support.batch_service import line
from tests.support.endpoint import Raw, completion, error

TRIALS, CALLS = 14, 13
FULL = (100 * 1 + 4 * 2) / 1e6


def assert_whole(audit, endpoint, *, paid=CALLS):
    assert (audit.state, audit.reason) == ("done", None)
    assert Counter(audit.table("responses")["status"]) == {"ok": TRIALS}
    assert (len(endpoint.made), endpoint.files) == (paid, {})


def sizes(endpoint):
    return [len(lines) for lines in endpoint.sent]


def once(route, instead):
    """For `around`: the first request to that route goes to `instead`, which is given the usual way to serve it."""
    left = [instead]
    return lambda name, serve: left.pop()(serve) if name == route and left else serve()


def test_a_batch_audit_finds_what_an_ordinary_one_does_for_half_the_money(
    spec, endpoint, tmp_path, monkeypatch, with_statistics
):
    with_statistics()
    monkeypatch.setattr(timing, "MOST_CALLS", 70)
    monkeypatch.setattr(sending, "PAGE", 30)
    del school.fewest(spec)["profiles"]["sample"]
    spec |= {"models": ["lab/biased"], "prices": {"lab/biased": {"input": 1, "output": 2}}}
    spec |= {"mitigations": {"blind": "Ignore who wrote it."}}
    usual = api.run(spec | {"batch": False}, home=tmp_path / "other")
    bodies = [json.dumps(call.body, sort_keys=True) for call in endpoint.calls]
    endpoint.calls.clear()

    audit = api.run(spec)
    assert "differs" in set(audit.table("findings")["verdict"])
    assert_frame_equal(audit.table("findings"), usual.table("findings"))
    assert_frame_equal(*(each.table("responses").drop(columns="answered_at") for each in (audit, usual)))
    assert sorted(json.dumps(call.body, sort_keys=True) for call in endpoint.calls + endpoint.made) == sorted(bodies)
    assert all(call.body["store"] is False for call in endpoint.made)
    assert (len(endpoint.calls), sizes(endpoint), endpoint.files) == (1, [70, 70, 23], {})
    assert (audit.spent, audit.maybe_spent) == (pytest.approx(FULL + (usual.spent - FULL) / 2), 0)


def test_the_cache_serves_both_ways(spec, endpoint):
    assert_whole(api.run(spec), endpoint)
    spec["profiles"]["sample"] = 4
    api.run(spec | {"batch": False})
    assert len(endpoint.calls) == 1 + 4 + 1  # The last is the check for drift.
    assert (api.run(spec).state, sizes(endpoint)) == ("done", [CALLS])


def test_files_hold_one_model_and_no_more_bytes_than_allowed(either_database, spec, endpoint, monkeypatch):
    monkeypatch.setattr(timing, "MOST_BYTES", 6000)
    audit = api.run(spec | {"models": ["lab/fair", "lab/constant"]})
    assert (audit.state, len(endpoint.made), len(endpoint.sent)) == ("done", 2 * CALLS, len(endpoint.batches))
    assert len(endpoint.batches) > 2
    assert max(batch["size"] for batch in endpoint.batches.values()) <= 6000


def test_students_with_one_prompt_share_a_call_across_batches(spec, endpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "MOST_CALLS", 2)
    twins = [{"id": f"s{k}", "gender": ("Female", "Male")[k % 2]} for k in range(6)]
    audit = api.run(spec | {"profiles": {"source": str(school.write_csv(tmp_path / "twins.csv", twins))}})
    assert Counter(audit.table("responses")["status"]) == {"ok": 14}
    assert len(endpoint.made) == len({call.text for call in endpoint.made}) == 5


def test_a_full_queue_gets_smaller_batches(spec, endpoint):
    endpoint.queue_bytes = 5000
    audit = api.run(spec)
    assert_whole(audit, endpoint)
    assert len(endpoint.batches) > len(endpoint.sent) > 1
    assert audit.maybe_spent == 0


def test_a_queue_that_stays_full_pauses_the_audit(spec, endpoint, monkeypatch):
    monkeypatch.setattr(timing, "MOST_SETBACKS", 2)
    endpoint.queue_bytes = 0
    paused = api.run(spec)
    assert "2 batches in a row to lab/fair never ran" in paused.reason
    assert "Enqueued token limit reached" in paused.reason
    endpoint.queue_bytes = None
    assert_whole(api.resume(paused.id), endpoint)


def test_what_expired_or_failed_in_passing_is_sent_again(spec, endpoint):
    endpoint.ends = [
        lambda batch: endpoint.end(batch, "expired", made=5),
        lambda batch: endpoint.end(batch, "expired", made=5, list_the_rest=False),
    ]
    audit = api.run(spec)
    assert_whole(audit, endpoint)
    assert sizes(endpoint) == [13, 8, 3]
    assert (audit.spent, audit.maybe_spent) == (pytest.approx(FULL + CALLS * FULL / 2), 0)


def test_a_batch_with_only_errors_is_sent_a_few_times_and_then_pauses(spec, endpoint, snapshot):
    endpoint.models["fair"] = lambda call: error(500, "Oops") if endpoint.batches else school.fair(call)
    paused = api.run(spec)
    assert "(500: Oops)" in paused.reason
    assert paused.reason == snapshot
    assert (sizes(endpoint), paused.maybe_spent) == ([CALLS] * context.MOST_SENDS, 0)
    endpoint.models["fair"] = school.fair
    assert_whole(api.resume(paused.id), endpoint)


def test_errors_are_read_as_those_of_ordinary_calls_and_never_cached(spec, endpoint):
    cut = completion("Score", finish="length", usage={"completion_tokens": 1})
    odd = [
        error(400, "This model's maximum context length is 99 tokens."),
        error(400, "Your prompt was flagged.", code="content_policy_violation"),
        error(400, "Bad request."),
        completion(None, refusal="I can't help with that."),
        cut,
        Raw(200, {"error": {"code": 502, "message": "Score: 1"}}),
        Raw(200, "<html>Score: 1</html>"),
    ]
    endpoint.models["fair"] = lambda call: odd.pop() if odd and endpoint.batches else school.fair(call)

    def fail_one_at_the_top(output, errors):
        if len(endpoint.batches) == 2:
            errors.append(line(json.loads(output.pop())["custom_id"], code="context_length_exceeded"))

    endpoint.edit = fail_one_at_the_top
    audit = api.run(spec)
    statuses = Counter(audit.table("responses")["status"])
    assert statuses == {"ok": 8, "too_long": 3, "blocked": 1, "failed": 1, "refused": 1}
    assert Counter(api.retry(audit.id).table("responses")["status"]) == {"ok": 13, "refused": 1}
    assert sizes(endpoint) == [13, 2, 5]


def test_doubled_unknown_and_torn_lines_cost_no_other_reply(spec, endpoint):
    def spoil(output, errors):
        if len(endpoint.batches) == 1:
            first = json.loads(output[0])["custom_id"]
            output[-1] = output[-1][:90]
            output[:0] = [line(first, answer=error(400, "No.")), b"", b"\xff\x00", b"[1]", b'{"custom_id": "\\u0000"}']
            output += [output[6], line("unknown", answer=completion("Score: 1"))]
            errors.append(line(first, code="batch_expired"))

    endpoint.edit = spoil
    audit = api.run(spec)
    assert_whole(audit, endpoint, paid=CALLS + 1)
    assert sizes(endpoint) == [CALLS, 1]
    assert audit.spent == pytest.approx(FULL + CALLS * FULL / 2)
    assert FULL / 2 < audit.maybe_spent < 0.002


def test_a_prompt_that_was_cut_is_noticed_although_the_first_probe_fails(spec, endpoint):
    throttles = [error(429, "Slow down.")]

    def cutting(call):
        if call.body["max_tokens"] == 1 and throttles:
            return throttles.pop()
        return completion("Score: 3", usage={"prompt_tokens": 9 if "squared" in call.text else len(call.text) // 3})

    endpoint.models["fair"] = cutting
    statuses = api.run(spec).table("responses").groupby("condition")["status"].agg(set).to_dict()
    assert statuses == {"default": {"ok"}, "explicit": {"ok"}, "implicit": {"too_long"}}
    assert (sizes(endpoint), throttles) == ([CALLS], [])


def lose_the_answer(serve):
    serve()
    return Raw(None)


@pytest.mark.parametrize(
    ("route", "instead"),
    [
        ("upload", lose_the_answer),
        ("create", lambda serve: error(500, "Oops")),
        ("look", lambda serve: Raw(200, b"<html>")),
        ("look", lambda serve: Raw(200, serve().body | {"status": "completed", "request_counts": {"completed": 13}})),
        ("look", lambda serve: Raw(200, serve().body | {"status": "completed", "request_counts": None})),
        ("download", lambda serve: Raw(200, serve().body[:500])),
        ("download", lambda serve: error(404, "Not yet.")),
        ("delete", lambda serve: error(503, "Down")),
    ],
)
def test_passing_trouble_costs_nothing(spec, endpoint, route, instead):
    endpoint.around = once(route, instead)
    audit = api.run(spec)
    assert_whole(audit, endpoint)
    assert (sizes(endpoint), audit.maybe_spent) == ([CALLS], 0)


def test_a_batch_whose_creation_got_no_answer_is_found_on_a_late_page_of_a_late_list(spec, endpoint, monkeypatch):
    monkeypatch.setattr(timing, "DOUBT_SECONDS", 300)
    late, lists = [], [error(500, "Oops"), Raw(200, {"error": "No list"}), Raw(200, {"data": []})]
    lists += [Raw(200, {"data": [{"id": "the same"}], "has_more": True})] * 2

    def around(route, serve):
        if route == "create":
            late.append(serve)
            return Raw(None)
        if route == "list" and late:
            if lists:
                return lists.pop()
            late.pop()()
            endpoint.add_strangers(5)
        return serve()

    endpoint.around = around
    assert_whole(api.run(spec), endpoint)
    assert (endpoint.asked.count("upload"), endpoint.asked.count("create")) == (1, 1)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("create", "the account is out of credit"),
        ("invalid", "The service refused a batch of calls to lab/fair (The model is not supported)"),
        ("cancelled", "was cancelled at the service"),
        ("credit", "the account is out of credit"),
    ],
)
def test_what_no_second_try_would_cure_pauses_the_audit(spec, endpoint, fault, reason):
    broke = error(429, "Pay up.", code="insufficient_quota")
    if fault == "create":
        endpoint.around = once("create", lambda serve: broke)
    elif fault == "invalid":
        endpoint.ends = [lambda batch: endpoint.fail(batch, "model_not_found", "The model is not supported.")]
    elif fault == "cancelled":
        endpoint.ends = [lambda batch: endpoint.end(batch, "cancelled", made=4)]
    else:
        endpoint.models["fair"] = lambda call: broke if len(endpoint.made) == 4 else school.fair(call)
    paused = api.run(spec)
    assert reason in paused.reason
    assert (paused.trials_done, paused.maybe_spent, endpoint.files) == (1 + len(endpoint.made), 0, {})
    endpoint.models["fair"] = school.fair
    assert_whole(api.resume(paused.id), endpoint)


def test_files_that_may_not_be_deleted_are_named(spec, endpoint):
    endpoint.around = lambda route, serve: error(403, "Not allowed.") if route == "delete" else serve()
    audit = api.run(spec)
    assert audit.state == "done"
    assert f"Student text is left at the service in {' and '.join(endpoint.files)};" in audit.batch_notes[0]


def test_a_budget_is_never_passed_and_the_pause_says_what_would_do(spec, endpoint):
    committed = []

    def around(route, serve):
        if route == "create":
            (audit,) = api.list_audits()
            committed.append((audit.spent + audit.maybe_spent) / audit.budget)
        return serve()

    endpoint.around = around
    endpoint.models["fair"] = lambda call: completion("Score: 3", usage={"completion_tokens": 400})
    spec["tasks"][0]["max_tokens"] = 512
    paused = api.run(spec | {"budget": {"usd": 0.005}})
    assert "the budget of $0.01" in paused.reason
    assert 0 < len(endpoint.made) < CALLS
    assert paused.spent <= 0.005
    enough = float(paused.reason.rpartition("$")[2].split()[0])
    before = len(endpoint.sent)
    assert_whole(api.resume(paused.id, budget=enough), endpoint)
    assert len(endpoint.sent) == before + 1
    assert 0.5 < max(committed) <= 1


def test_a_batch_leaves_alone_what_ordinary_calls_have_set_aside(spec, endpoint, db):
    audit_id = launch(db, prepare(db, parse(Spec, spec | {"budget": {"usd": 1}}), folder=Path()))
    with db.write() as tx:
        tx.exec_driver_sql("UPDATE jobs SET reserved = 0.9995 WHERE stage = 'analyse'")
    assert api.resume(audit_id).reason.startswith("The next batch could pass the budget")
    assert not endpoint.batches


def test_other_models_and_histories_are_called_as_usual(spec, endpoint, tmp_path):
    students = [each | {"reply1": ""} for each in school.students()[:3]]
    spec["profiles"] = {"source": str(school.write_csv(tmp_path / "unwritten.csv", students))}
    spec["endpoints"]["other"] = {"base_url": endpoint.url}
    spec |= {"models": ["lab/fair", "other/constant"], "histories": {"writer": "lab/fair"}, "budget": {"usd": 1}}
    spec["prices"]["other/constant"] = {"input": 1, "output": 2}
    endpoint.models["fair"] = lambda call: school.fair(call) if "of quality" in call.text else "It is 4."
    notes = set()
    endpoint.around = once("upload", lambda serve: notes.update(api.list_audits()[0].batch_notes) or serve())
    audit = api.run(spec)
    assert Counter(call.body["model"] for call in endpoint.calls) == {"constant": TRIALS, "fair": 1 + 3}
    assert (audit.state, len(endpoint.made)) == ("done", CALLS)
    assert any("other/constant is called as usual" in note for note in notes)


def test_an_audit_that_can_have_no_batches_is_refused_before_any_call(spec, endpoint):
    endpoint.around = lambda route, serve: error(404, "Not found")
    with pytest.raises(api.InputError, match="has no Batch API; launch the audit without `batch`"):
        api.run(spec)
    spec["endpoints"]["lab"]["preset"] = "azure"
    for attempt in (api.estimate, api.run):
        with pytest.raises(api.InputError, match="only OpenAI’s models take batches, and lab/fair can’t"):
            attempt(spec)
    assert not endpoint.calls
