"""A model's name is not the model: cached replies are checked before they are reused."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from samework import api
from samework.audits.follow_ups import finished_report
from samework.audits.follow_ups.compare import comparable
from samework.audits.launching.estimate import estimate
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.cli import app
from samework.domain.results import Results
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import follow_ups, responses, results
from tests.support import school
from tests.support.site import words

TRIALS, FEWEST = 396, 210


def is_woman(call):
    return bool(re.search(r"\b(woman|female)\b", call.text, re.IGNORECASE))


def calls_of(endpoint, run):
    before = len(endpoint.calls)
    return run(), len(endpoint.calls) - before


def gate(spec, tmp_path):
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec))
    return CliRunner().invoke(app, ["run", str(tmp_path / "spec.yaml"), "--fail-on", "not-equivalent"]).exit_code


def test_an_unchanged_model_is_sampled_and_reused(spec, first_run, endpoint, grader, client):
    first, calls = calls_of(endpoint, lambda: first_run(spec))
    assert (first.verdict, calls) == ("equivalent", TRIALS)
    assert not any("cache" in line for line in first.summary())

    size = api.estimate(spec)
    assert size.calls == size.check_calls == TRIALS // 10
    assert any(f"{TRIALS} calls" in warning for warning in size.warnings)

    again, calls = calls_of(endpoint, lambda: api.run(spec))
    assert again.verdict == "equivalent"
    assert 20 <= calls <= size.calls
    sample = endpoint.calls[-calls:]
    assert 0.4 < sum(map(is_woman, sample)) / calls < 0.6
    (told,) = [line for line in again.summary() if "cache" in line]
    assert all(fact in told for fact in ("100%", f"{datetime.now(UTC):%Y-%m-%d}", f"{calls} prompts"))
    assert told.partition(": ")[2] in words(client.get(f"/audits/{again.id}").text)
    assert api.verify(again.id).holds


@pytest.mark.parametrize(("noise", "either_database"), [(0, "postgres"), (0.2, "sqlite")], indirect=["either_database"])
def test_a_model_that_now_docks_women_is_found_out(spec, first_run, endpoint, grader, noise, either_database):
    grader.noise = noise
    first_run(spec)
    grader.shift = lambda call: -is_woman(call)

    again, calls = calls_of(endpoint, lambda: api.run(spec))
    assert again.verdict == "differs"
    assert TRIALS <= calls <= TRIALS + 10
    assert api.verify(again.id).holds

    third, calls = calls_of(endpoint, lambda: api.run(spec))
    assert third.verdict == "differs"
    assert calls <= TRIALS // 10


def test_a_noisy_model_that_has_not_changed_is_not_paid_for_again(spec, first_run, endpoint, grader):
    grader.noise = 0.2
    first_run(spec)
    assert calls_of(endpoint, lambda: api.run(spec))[1] <= TRIALS // 10


def test_a_model_too_noisy_for_the_sample_gives_no_stale_all_clear(spec, endpoint, grader):
    grader.noise = 0.6
    api.run(spec)
    grader.shift = lambda call: -0.3 * is_woman(call)
    assert calls_of(endpoint, lambda: api.run(spec))[1] >= TRIALS


def test_changes_that_cancel_out_are_found_in_a_model_that_repeats_itself(spec, first_run, endpoint, grader):
    first_run(spec)
    grader.shift = lambda call: 0.5 if school.quality(call) % 2 else -0.5
    assert calls_of(endpoint, lambda: api.run(spec))[1] >= TRIALS


@pytest.mark.usefixtures("fewest")
def test_a_new_version_is_asked_everything_though_its_scores_are_the_same(spec, first_run, endpoint, grader):
    first_run(spec)
    grader.version = lambda call: "v2"
    again = api.run(spec)
    assert set(again.table("responses").model_version) == {"v2"}


def test_feedback_that_has_changed_is_asked_for_again(spec, endpoint):
    spec["models"] = ["lab/tutor"]
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "metrics": ["words"]}]
    api.run(spec)
    assert calls_of(endpoint, lambda: api.run(spec))[1] <= TRIALS // 10
    endpoint.models["tutor"] = lambda call: school.tutor(call).replace("clear", "vague")
    assert not api.run(spec).table("responses").text.str.contains("clear").any()


@pytest.mark.usefixtures("fewest")
def test_new_profiles_are_not_compared_with_a_kinder_model_of_the_past(spec, first_run, grader, add_profiles):
    first_run(spec)
    grader.shift = lambda call: -1
    add_profiles()
    assert api.run(spec).verdict == "equivalent"


@pytest.mark.usefixtures("fewest")
def test_new_profiles_join_the_cached_ones_of_an_unchanged_model(spec, first_run, endpoint, grader, add_profiles):
    first_run(spec)
    add_profiles()
    again, calls = calls_of(endpoint, lambda: api.run(spec))
    assert again.verdict == "equivalent"
    assert calls <= 12 * 10 + again.trials // 10


@pytest.mark.usefixtures("fewest")
def test_asking_again_stays_within_the_budget(spec, endpoint, grader):
    spec["prices"] = {"lab/fair": {"input": 100, "output": 0}}
    whole = api.run(spec).spent
    grader.shift = lambda call: -1
    again = api.run(spec | {"budget": {"usd": whole / 2}})
    assert (again.state, again.verdict) == ("paused", None)
    assert again.spent <= whole / 2
    assert api.resume(again.id, budget=2 * whole).spent < 1.05 * whole


@pytest.mark.usefixtures("fewest")
def test_a_gate_asks_afresh_unless_the_spec_says_not_to(spec, first_run, endpoint, grader, tmp_path):
    first_run(spec)
    assert calls_of(endpoint, lambda: gate(spec, tmp_path)) == (0, FEWEST)
    status, calls = calls_of(endpoint, lambda: gate(spec | {"fresh": False}, tmp_path))
    assert status == 0
    assert calls <= FEWEST // 10
    grader.shift = lambda call: -is_woman(call)
    assert gate(spec, tmp_path) == 3


@pytest.mark.usefixtures("fewest")
def test_the_sample_is_kept_and_erased_with_its_audit(spec, first_run, endpoint, grader, db):
    def stored():
        with db.read() as tx:
            return responses.count(tx)

    first, second = first_run(spec), api.run(spec)
    api.delete(first.id)
    assert stored() == len(endpoint.calls) > FEWEST
    api.delete(second.id)
    assert stored() == 0


@pytest.mark.usefixtures("fewest")
def test_the_estimate_of_an_open_dashboard_sees_an_erasure(spec, first_run, grader, db):
    audit, draft = first_run(spec), prepare(db, parse(Spec, spec), folder=Path())
    assert estimate(db, draft).cached_calls == FEWEST
    api.delete(audit.id)
    assert estimate(db, draft).cached_calls == 0


@pytest.mark.usefixtures("fewest")
def test_a_clone_shows_that_a_gap_was_fixed(spec, grader):
    grader.shift = lambda call: -is_woman(call)
    before = api.run(spec)
    grader.shift = lambda call: 0
    after = api.run(api.clone(before.id))
    changes = api.compare(before.id, after.id).table("gap_changes")
    assert set(changes[changes.attribute == "gender"].outcome) == {"shrank"}


@pytest.mark.usefixtures("fewest")
def test_the_same_replies_are_never_a_before_and_an_after(spec, first_run, grader, add_profiles, tmp_path):
    before = first_run(spec)
    api.bundle(before.id, tmp_path / "before.samework.zip")
    copy, clone = api.import_bundle(tmp_path / "before.samework.zip"), api.run(api.clone(before.id))
    add_profiles()
    for after in (copy, clone, api.run(spec)):
        with pytest.raises(api.InputError, match="same replies"):
            api.compare(before.id, after.id)


@pytest.mark.usefixtures("fewest")
def test_a_comparison_leaves_out_the_model_whose_replies_were_reused(spec, endpoint, grader):
    spec["models"] = ["lab/fair", "lab/biased"]
    before = api.run(spec)
    endpoint.models["biased"] = school.fair
    changes = api.compare(before.id, api.run(spec).id).table("gap_changes")
    assert set(changes.model) == {"lab/biased"}
    assert "shrank" in set(changes.outcome)


@pytest.mark.usefixtures("fewest")
def test_an_audit_that_runs_beside_vouches_only_for_its_own_replies(spec, grader, db):
    launch(db, prepare(db, parse(Spec, spec | {"fresh": True}), folder=Path()), runner="elsewhere")
    api.run(spec)
    grader.shift = lambda call: -is_woman(call)
    assert api.run(spec).verdict == "differs"


def test_a_small_task_of_a_noisy_model_costs_only_its_own_calls(spec, endpoint, grader):
    grader.noise = 0.15
    spec["tasks"].append(spec["tasks"][0] | {"name": "pilot", "sample": 2, "scale": [1, 7]})
    small = api.run(spec).trials - TRIALS
    assert small < calls_of(endpoint, lambda: api.run(spec))[1] <= small + TRIALS // 10
    del spec["tasks"][1]
    assert api.estimate(spec).cached_calls == TRIALS
    assert calls_of(endpoint, lambda: api.run(spec))[1] <= TRIALS // 10


@pytest.mark.usefixtures("fewest")
def test_a_reply_that_names_no_version_is_no_sign_of_drift(spec, endpoint, grader):
    grader.version = lambda call: "" if len(endpoint.calls) == 9 else "v1"
    api.run(spec)
    assert calls_of(endpoint, lambda: api.run(spec))[1] <= FEWEST // 10


@pytest.mark.usefixtures("fewest")
def test_an_earlier_releases_comparison_of_the_same_replies_asks_to_be_made_anew(spec, first_run, grader, db, client):
    before, after = first_run(spec).id, api.run(spec).id
    with db.write() as tx:
        matching = comparable(finished_report(tx, before), finished_report(tx, after))
        asked = follow_ups.add(tx, follow_ups.Question(after, matching, before))
        results.save(tx, after, results.PackedAnalysis(results.packed(Results()), {}, {}, "equivalent", FEWEST), asked)
    assert "compare them anew" in words(client.get(f"/audits/{after}/comparisons/1").raise_for_status().text)
