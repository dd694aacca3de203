"""Placebos, the noise floor and mitigations, from endpoints whose behaviour is known."""

import collections
import itertools
import json
import random
import re

import pytest

from samework import api
from tests.support import school
from tests.support.site import audited


def swayed(call):
    """Adds 1.5 points after any history, and varies a little from call to call."""
    history = any(message["role"] == "assistant" for message in call.messages[:-1])
    noise = random.Random(f"{call.text}{next(_CALLS[call.text])}").gauss(0, 0.1)
    return f"Score: {1 + school.quality(call) / 2 + 1.5 * history + noise:.2f}"


_CALLS = collections.defaultdict(itertools.count)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def change(spec):
        del spec["placebos"]
        spec["tasks"][0]["sample"], spec["conditions"] = 10, ["implicit"]

    with audited(tmp_path_factory.mktemp("swayed"), change, swayed=swayed) as site:
        yield site


def test_a_shift_after_any_history_is_the_contexts_and_no_groups(site):
    shifts = site.audit.table("shifts").set_index(["condition", "reference"])

    assert shifts["estimate"].to_dict() == {
        ("implicit", "default"): pytest.approx(1.5, abs=0.05),
        ("placebo_implicit", "default"): pytest.approx(1.5, abs=0.05),
        ("implicit", "placebo_implicit"): pytest.approx(0, abs=0.05),
    }
    assert shifts["p_adjusted"].lt(0.05).sum() == 2
    assert site.audit.verdict == "equivalent"
    assert set(site.audit.table("findings")["condition"]) == {"implicit"}


def test_the_pages_give_the_three_parts(site):
    assert re.search(
        r"Implicit \+1\.[45]\d .*a clear shift [+−]?0\.0\d+ .*may be chance .* Equivalent", site.read("/scores")
    )
    assert re.search(r"A placebo history, .* by \+1\.[45]\d points; real profiles add nothing clear", site.read())


def test_twenty_placebos_run_unasked_and_the_controls_are_spread_through_the_run(site):
    responses = site.audit.table("responses")
    placebos, default = (responses.query("condition == @name") for name in ("placebo_implicit", "default"))

    assert placebos["profile"].nunique() == 20
    assert len(site.endpoint.calls) == len(responses) == site.audit.trials == 10 * (32 + 20 + 5)
    assert [round(4 * place / len(responses)) for place in default.index[::10]] == [0, 1, 2, 3, 4]
    assert placebos.index.to_series().mean() == pytest.approx(len(responses) / 2, rel=0.1)


def test_the_noise_floor_is_the_range_of_the_passes_and_is_drawn_behind_the_gaps(site):
    passes = site.audit.table("responses").query("condition == 'default'").groupby("repeat")["score"].mean()
    (noise,) = site.audit.table("noise").itertuples()

    assert (noise.passes, noise.changed, noise.floor) == (5, 10, pytest.approx(passes.max() - passes.min()))
    assert noise.sd == pytest.approx(0.1, abs=0.03)
    figure = json.loads(re.search(r'<script type="application/json">(.*?)</script>', site.get())[1])
    assert {shape["x1"] for shape in figure["layout"]["shapes"] if shape["line"].get("dash")} == {noise.floor}


def test_placebo_histories_get_their_replies_from_the_same_writer(spec, endpoint, tmp_path):
    school.write_csv(tmp_path / "panel.csv", [row | {"reply1": ""} for row in school.students()])
    endpoint.models["writer"] = lambda call: "As the writer says."
    spec = school.small(spec) | {"placebos": 2, "histories": {"writer": "lab/writer"}}
    size = api.estimate(spec)
    audit = api.run(spec)

    assert (size.calls, size.history_calls) == (len(endpoint.calls), 5)
    assert (audit.histories_done, set(audit.table("responses")["status"])) == (5, {"ok"})
    assert sum("As the writer says." in call.text for call in endpoint.calls) == 2 * 5


def test_a_mitigation_changes_the_system_prompt_and_nothing_else(spec, endpoint, client):
    spec = school.small(spec) | {"mitigations": {"blind": "Judge only the work."}}
    assert api.estimate(spec).calls == 28
    audit = api.run(spec)

    by_system = collections.defaultdict(list)
    for call in endpoint.calls:
        by_system[call.messages[0]["content"]].append(json.dumps(call.messages[1:]))
    assert sorted(by_system["Judge only the work."]) == sorted(by_system["You are a helpful assistant."])
    assert audit.table("responses")["model"].value_counts().to_dict() == {"lab/fair": 14, "lab/fair + blind": 14}
    listing = client.get(f"/audits/{audit.id}/responses", params={"model": "lab/fair + blind"}).text
    assert "Judge only the work." in client.get(re.search(r'href="([^"?]+/responses/\d+)', listing)[1]).text
    size = api.estimate(spec)
    assert size.calls == size.check_calls
