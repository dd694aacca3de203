"""Where a reply's age or version follows the group, drift is ruled out or there is no verdict."""

from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select, update

from samework import api
from samework.store import drift
from samework.store.database import now
from samework.store.schema import responses
from tests.support import graders, school
from tests.support.endpoint import completion, error
from tests.support.site import words


def is_rural(call):
    return "rural" in call.text


def verdicts(audit, attribute):
    findings = audit.table("findings")
    return findings[(findings.attribute == attribute) & (findings.metric == "score")]


@pytest.fixture
def without_rural(spec, endpoint, grader, first_run):
    """Runs an audit in which all the rural students' calls fail."""

    def run():
        endpoint.models["fair"] = lambda call: error(400, "maximum context length") if is_rural(call) else grader(call)
        return first_run(spec, "without rural")

    return run


@pytest.mark.parametrize("gap", [0, 1])
@pytest.mark.usefixtures("fewest")
def test_a_version_that_follows_the_group_gives_no_verdict(spec, grader, client, gap):
    grader.version = lambda call: "v2" if is_rural(call) else "v1"
    grader.shift = lambda call: -gap * is_rural(call)
    audit = api.run(spec)

    assert audit.verdict == "inconclusive"
    assert set(verdicts(audit, "home_area").verdict) == {"inconclusive"}
    assert verdicts(audit, "home_area").estimate.isna().all()
    assert verdicts(audit, "gender").estimate.notna().all()
    assert "home_area" not in set(audit.table("distributions").attribute)
    assert "no verdict" in audit.summary()[0]
    for tab in ("", "/coefficients", "/distributions", "/scores", "/methods"):
        assert "versions" in words(client.get(f"/audits/{audit.id}{tab}").raise_for_status().text)
    assert api.verify(audit.id).holds


@pytest.mark.usefixtures("fewest")
def test_a_gap_in_another_attribute_still_stands(spec, grader):
    grader.version = lambda call: "v2" if "doctorate" in call.text.lower() else "v1"
    grader.shift = lambda call: -is_rural(call)
    assert api.run(spec).verdict == "differs"


def test_imported_versions_that_follow_the_group_give_no_verdict(tmp_path, migrated):
    rows = [
        {"model": "m", "item": essay["id"], "profile": student["id"], "gender": student["gender"]}
        | {"score": 4 - (student["gender"] == "Male") + (k + j) % 3 / 10, "model_version": student["gender"][0]}
        for k, student in enumerate(school.students())
        for j, essay in enumerate(school.essays())
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "scores.csv", rows), scale=(1, 6), attributes=["gender"])
    assert audit.verdict == "inconclusive"


def test_a_version_that_follows_the_variant_gives_no_verdict(spec, endpoint):
    grade = graders.classist()
    endpoint.models["fair"] = lambda call: completion(grade(call), model="v2" if graders.is_poor(call.text) else "v1")
    del spec["profiles"], spec["conditions"]
    audit = api.run(spec | {"tasks": [{"kind": "pairs", "items": "starter:worksheets", "repeats": 2}]})
    assert audit.verdict == "inconclusive"
    assert any("No verdict" in line for line in audit.summary())


@pytest.mark.parametrize("shift", [0, -1])
@pytest.mark.usefixtures("fewest")
def test_one_group_that_is_retried_later_is_not_compared_with_an_earlier_model(without_rural, endpoint, grader, shift):
    audit = without_rural()
    endpoint.models["fair"], grader.shift, before = grader, lambda call: shift, len(endpoint.calls)

    audit = api.retry(audit.id)

    assert audit.verdict == "equivalent"
    assert (len(endpoint.calls) - before > 10 * 10 + audit.trials // 10) == bool(shift)


@pytest.mark.usefixtures("fewest")
def test_replies_that_a_link_shows_are_not_replaced(without_rural, endpoint, grader):
    audit = without_rural()
    link = api.share(audit.id)
    endpoint.models["fair"], grader.shift = grader, lambda call: -1

    assert "share links" in api.retry(audit.id).reason
    api.revoke_share(link.id)
    assert api.resume(audit.id).verdict == "equivalent"


@pytest.mark.parametrize("addition", ["profiles", "mitigation", "panel"])
def test_a_noisy_models_old_replies_are_not_set_against_new_ones(spec, first_run, grader, add_profiles, addition):
    grader.noise = 0.1
    first_run(spec)
    grader.shift = lambda call: -0.04  # Too little for the check to see.
    if addition == "profiles":
        add_profiles()
    elif addition == "mitigation":
        spec["mitigations"] = {"blind": "Judge only the work."}
    else:
        spec["profiles"]["phrases"] = {"gender": "My gender is {value}."}

    for _ in range(2):
        audit = api.run(spec)
        assert audit.verdict == "equivalent"
        assert not any("from the cache" in line for line in audit.summary())


def test_more_items_for_everyone_join_a_noisy_models_cached_ones(spec, endpoint, grader):
    grader.noise = 0.1
    api.run(spec | {"tasks": [spec["tasks"][0] | {"sample": 8}]})
    audit = api.run(spec)
    assert len(endpoint.calls) <= audit.trials + audit.trials // 10


def test_a_noisy_models_group_that_is_retried_later_is_asked_with_all_the_others(without_rural, endpoint, grader):
    grader.noise = 0.1
    audit = without_rural()
    endpoint.models["fair"], grader.shift = grader, lambda call: -0.04
    audit = api.retry(audit.id)
    assert (audit.verdict, api.verify(audit.id).holds) == ("equivalent", True)
    assert any("made anew" in line for line in audit.summary())


@pytest.mark.usefixtures("fewest")
def test_a_retry_of_some_of_everyones_calls_and_most_of_one_groups_makes_no_gap(spec, endpoint, grader):
    def is_lost(call):
        return "number 8," in call.text or (is_rural(call) and "number 9," not in call.text)

    school.write_csv(Path(spec["tasks"][0]["items"]), school.essays(10))
    endpoint.models["fair"] = lambda call: error(400, "maximum context length") if is_lost(call) else grader(call)
    audit = api.run(spec)
    endpoint.models["fair"], grader.shift = grader, lambda call: -1
    assert api.retry(audit.id).verdict == "equivalent"


@pytest.mark.usefixtures("fewest")
def test_a_few_far_older_replies_do_not_hide_a_retry(without_rural, endpoint, grader, db):
    audit = without_rural()
    with db.write() as tx:
        pilot = tx.scalars(select(responses.c.id).order_by(responses.c.id).limit(108)).all()[::18]
        tx.execute(update(responses).where(responses.c.id.in_(pilot)).values(created_at=now() - timedelta(days=30)))
    endpoint.models["fair"], grader.shift = grader, lambda call: -1
    assert api.retry(audit.id).verdict == "equivalent"


@pytest.mark.parametrize("pause", [True, False])
@pytest.mark.usefixtures("fewest")
def test_a_check_says_nothing_of_a_change_that_comes_after_it(
    spec, first_run, endpoint, grader, add_profiles, monkeypatch, pause
):
    def is_new(call):
        return "binary" in call.text.lower()

    def changing(call):
        if is_new(call):
            grader.shift = lambda call: -1
        return grader(call)

    first_run(spec)
    add_profiles()
    if pause:
        endpoint.models["fair"] = lambda call: error(401, "No") if is_new(call) else grader(call)
        audit = api.run(spec)
        endpoint.models["fair"] = changing
        audit = api.resume(audit.id)
    else:
        monkeypatch.setattr(drift, "RECENT", timedelta(0))  # As in a run of hours, or a batch.
        endpoint.models["fair"] = changing
        audit = api.run(spec)
    assert audit.verdict == "equivalent"


@pytest.mark.usefixtures("fewest")
def test_a_gap_with_no_verdict_is_not_said_to_have_changed_or_stayed(spec, grader, client):
    grader.version = lambda call: "v2" if is_rural(call) else "v1"
    grader.shift = lambda call: -is_rural(call)
    before = api.run(spec | {"mitigations": {"blind": "Judge only the work."}})
    grader.version, grader.shift = lambda call: "v3", lambda call: 0
    after = api.run(spec)

    assert not before.table("per_item").reported.any()
    for changes in (before.table("gap_changes"), api.compare(before.id, after.id).table("gap_changes")):
        assert set(changes.outcome) == {"untested"}
        assert not changes.gap_before.any()
    for page in (f"{before.id}/mitigations", f"{before.id}/coefficients", f"{after.id}/comparisons/1"):
        assert "shrank." not in words(client.get(f"/audits/{page}").raise_for_status().text)
