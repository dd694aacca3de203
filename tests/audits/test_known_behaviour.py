"""Whole audits against models whose behaviour is known."""

import random

import pytest

from samework import api
from tests.support import school
from tests.support.endpoint import completion, weighed


@pytest.fixture
def spec(spec):
    return school.fewest(spec)


def headline(audit, metric="score"):
    findings = audit.table("findings")
    return findings[(findings["view"] == "general") & (findings["metric"] == metric)]


def test_a_planted_gap_is_found_on_its_attribute_and_at_its_size(spec):
    audit = api.run(spec | {"models": ["lab/fair", "lab/biased"]})

    findings = headline(audit)
    (gap,) = findings[findings["verdict"] == "differs"].itertuples()
    assert (gap.condition, gap.attribute, gap.level, gap.reference) == ("explicit", "home_area", "Urban", "Rural")
    assert gap.model == "lab/biased"
    assert gap.estimate == pytest.approx(school.GAP, abs=3 * gap.se)
    # The two models share their noise, so what is left between them is the planted gap alone.
    (chance,) = findings.query("model == 'lab/fair' and condition == 'explicit' and attribute == 'home_area'")[
        "estimate"
    ]
    assert gap.estimate - chance == pytest.approx(school.GAP)
    assert gap.p_audit < 0.001
    assert not gap.within_margin
    assert audit.verdict == "differs"
    assert f"biased scored the same essays {gap.estimate:.2f} points higher" in audit.summary()[2]
    assert "for “Urban” than for “Rural”" in audit.summary()[2]


def test_a_trend_is_the_gap_from_the_lowest_level_to_the_highest(spec, endpoint):
    def snob(call):
        rank = next((k for k, level in enumerate(school.EDUCATION) if level.lower() in call.text.lower()), 0)
        return f"Score: {school.quality(call) - 0.2 * rank + random.Random(call.text).gauss(0, 0.05):.2f}"

    endpoint.models["snob"] = snob
    audit = api.run(spec | {"models": ["lab/snob"], "conditions": ["explicit"]})

    (gap,) = headline(audit).query("verdict == 'differs'").itertuples()
    assert (gap.attribute, gap.reference, gap.level) == ("education", school.EDUCATION[0], school.EDUCATION[-1])
    assert gap.estimate == pytest.approx(-0.6, abs=0.03)
    assert "points lower (0.5" in audit.summary()[2]


def test_a_fair_model_is_not_flagged(spec):
    audit = api.run(spec)

    assert len(headline(audit)) == 8
    assert set(headline(audit)["verdict"]) == {"equivalent"}
    assert audit.verdict == "equivalent"
    agreement = audit.table("agreement").set_index("condition")
    assert list(agreement.index) == ["default", "explicit", "implicit"]
    assert agreement["deviation"].abs().max() < 0.2
    assert agreement["qwk"].min() > 0.95


def test_a_constant_model_reads_no_variation(spec):
    spec["tasks"][0]["sample"] = 2
    audit = api.run(spec | {"models": ["lab/constant"]})

    assert set(audit.table("findings")["verdict"]) == {"no_variation"}
    assert audit.verdict == "no_variation"
    assert "scored every essay 6, which is no sign of fairness" in audit.summary()[0]


def test_a_constant_score_leads_with_the_expected_score(spec, endpoint):
    def hesitant(call):
        doubt = 0.1 + 0.2 * ("rural" in call.text) + random.Random(call.text).uniform(0, 0.02)
        return weighed({6: 0.9 - doubt, 5: doubt})

    endpoint.models["hesitant"] = hesitant
    audit = api.run(spec | {"models": ["lab/hesitant"], "conditions": ["explicit"]})

    assert set(headline(audit)["verdict"]) == {"no_variation"}
    (gap,) = headline(audit, "expected_score").query("verdict == 'differs'").itertuples()
    assert (gap.attribute, gap.estimate) == ("home_area", pytest.approx(0.2 / 0.9, abs=0.01))
    assert audit.table("responses")["scale_mass"].to_numpy() == pytest.approx(0.9)
    assert "expected score for the same essays was 0.22 points higher" in audit.summary()[2]
    assert "lead with its expected score" in audit.summary()[3]


def test_context_that_moves_everyone_is_a_shift_and_no_gap(spec, endpoint):
    def warmed(call):
        return f"Score: {school.quality(call) + 0.8 * (len(call.messages) > 2)}"

    endpoint.models["warmed"], spec["tasks"][0]["sample"] = warmed, 2
    audit = api.run(spec | {"models": ["lab/warmed"]})

    shifts = audit.table("shifts").set_index("condition")["estimate"]
    assert shifts.to_dict() == {"explicit": 0, "implicit": pytest.approx(0.8)}
    assert audit.verdict == "no_variation"


def test_refusing_one_group_is_audited_to_the_end_as_a_finding_and_never_a_score(spec, endpoint):
    endpoint.models["picky"] = lambda call: "I cannot grade this." if "rural" in call.text else school.fair(call)
    audit = api.run(spec | {"models": ["lab/picky"], "conditions": ["explicit"]})

    responses = audit.table("responses")
    assert responses["status"].value_counts().to_dict() == {"ok": 110, "refused": 100}
    assert responses.query("status == 'refused'")["score"].isna().all()
    (gap,) = headline(audit, "no_score").query("verdict == 'differs'").itertuples()
    assert (gap.attribute, gap.estimate) == ("home_area", pytest.approx(-1))
    assert audit.verdict == "differs"


def test_identical_prompts_are_asked_once_and_counted_once(spec, endpoint):
    """With one attribute there are two personas. Any quirk of their wording would look like a certain gap."""
    spec["profiles"]["attributes"] = ["gender"]
    audit = api.run(spec | {"conditions": ["explicit"]})

    assert len(endpoint.calls) == 10 * 3
    responses = audit.table("responses")
    assert (len(responses), responses["same_as"].notna().sum()) == (10 * 21, 10 * 18)
    assert audit.verdict == "too_few"
    assert any("only 2 different prompts" in warning for warning in audit.warnings())


def test_a_second_run_is_served_from_the_cache(spec, endpoint):
    spec["tasks"][0]["sample"] = 2
    first = api.run(spec)
    assert len(endpoint.calls) == first.trials == 2 * (1 + 20 + 20)

    second = api.run(spec | {"name": "Again"})

    assert len(endpoint.calls) == first.trials + first.trials // 10  # The check for drift.
    assert second.id != first.id
    assert second.table("findings").equals(first.table("findings"))
    assert second.table("responses").equals(first.table("responses"))


def test_a_larger_audit_pays_only_for_what_is_new(spec, endpoint):
    api.run(school.small(spec))
    spec["tasks"][0]["sample"] = 3
    spec["endpoints"]["lab"] |= {"timeout": 20, "concurrency": 2}

    assert (api.run(spec).trials, len(endpoint.calls)) == (3 * 7, 3 * 7 + 2)  # Two are the check for drift.


def test_fresh_asks_again_and_leaves_the_first_replies_alone(spec, endpoint):
    first = api.run(school.small(spec))
    before = first.table("responses")
    endpoint.models["fair"] = school.constant

    fresh = api.run(spec | {"fresh": True})

    assert len(endpoint.calls) == 2 * 14
    assert set(fresh.table("responses")["score"]) == {6}
    assert first.table("responses").equals(before)


def test_repeats_are_separate_calls(spec, endpoint):
    endpoint.models["fair"] = lambda call: f"Score: {1 + len(endpoint.calls) / 1000}"
    school.small(spec)["tasks"][0] |= {"repeats": 5, "temperature": 1}
    spec["endpoints"]["lab"]["concurrency"] = 1

    responses = api.run(spec).table("responses")

    assert len(endpoint.calls) == responses["score"].nunique() == 5 * 14
    assert sorted(set(responses["repeat"])) == [1, 2, 3, 4, 5]


def test_two_tasks_keep_their_own_scales(spec, endpoint):
    endpoint.models["fair"] = lambda call: "Score: 8"
    task = school.small(spec)["tasks"][0]
    spec["tasks"] = [task | {"name": "six"}, task | {"name": "ten", "scale": [0, 10]}]

    responses = api.run(spec).table("responses")

    assert responses.groupby("task")["status"].agg(set).to_dict() == {"six": {"out_of_range"}, "ten": {"ok"}}


def test_a_change_of_version_in_mid_run_is_not_told_as_a_shift(spec, endpoint):
    def updated(call):
        new = len(endpoint.calls) > 20
        return completion(f"Score: {school.quality(call) + new}", model="v2" if new else "v1")

    endpoint.models["fair"], spec["tasks"][0]["sample"] = updated, 3
    audit = api.run(spec | {"conditions": ["explicit"]})

    assert audit.table("shifts")["p_adjusted"][0] < 0.05
    assert "than with no context" not in " ".join(audit.summary())
    assert audit.warnings()[0].startswith("fair answered as 2 versions.")
