"""The form's default can settle, and its button sizes any other audit to reach the margin."""

import re

import pytest

from benchmarks.support import default_scenarios
from benchmarks.support.verdicts import rates
from samework.domain.enums import Verdict
from tests.support import school
from tests.support.site import words
from tests.web.test_form import problems, shown_spec, typed, upload


@pytest.fixture
def fields(client):
    return typed(client.get("/audits/new").text)


def sized(client, fields):
    page = client.post("/audits/new?do=size", data=fields).text
    return page, words(re.search(r'id="sized"[^>]*>(.*?)</div>', page, re.DOTALL)[1]).strip()


def test_the_default_clears_a_fair_grader_and_finds_twice_the_margin():
    fair, biased = default_scenarios.CASES[1], default_scenarios.CASES[-1]
    assert rates(fair, replicates=12, seed=1)[Verdict.EQUIVALENT] > 0.8
    assert rates(biased, replicates=3, seed=1)[Verdict.DIFFERS] == 1


def test_the_default_is_large_enough_and_stays_whole(client, fields):
    page, said = sized(client, fields)
    assert said.startswith("Set to 200 profiles and 12 essays. That reaches the margin for all comparisons at once.")
    assert "within reach" in words(page)
    assert "out of reach" not in words(page)


def test_samples_are_set_so_that_no_group_of_the_file_is_lost(client, fields, tmp_path):
    students = [
        {"id": k, "gender": "FM"[k % 2], "language": "AAAAABC"[k % 7], "prompt1": f"What is {k}?", "reply1": "That."}
        for k in range(500)
    ]
    own = {
        "scoring.items": upload(client, "items", school.write_csv(tmp_path / "essays.csv", school.essays(60))),
        "profiles.source": upload(client, "profiles", school.write_csv(tmp_path / "panel.csv", students)),
        "conditions": "implicit",
        "profiles.sample": "30",
        "scoring.sample": "5",
    }
    page, _ = sized(client, fields | own)
    spec = shown_spec(page)
    assert 100 < spec["profiles"]["sample"] < 500
    assert 20 <= spec["tasks"][0]["sample"] < 60
    assert f"{spec['profiles']['sample']} profiles, 4 comparisons" in words(page)
    assert "Large enough" in page


def test_a_generated_panel_gets_its_size(client, fields):
    page, _ = sized(client, fields | {"profiles.origin": "build", "profiles.build.size": "20"})
    assert 120 < shown_spec(page)["profiles"]["build"]["size"] < 300
    assert "Large enough" in page


@pytest.mark.parametrize(
    "change",
    [{"profiles.source": "starter:profiles"}, {"scoring.margin": "0.05"}, {"tasks": "pairs"}],
    ids=["few profiles", "tight margin", "few pairs"],
)
def test_where_no_size_would_do_nothing_changes_and_it_says_what_would(client, fields, change, snapshot):
    page, said = sized(client, fields | change | {"scoring.sample": "11"})
    assert said == snapshot
    assert (typed(page)["scoring.sample"], typed(page)["profiles.sample"]) == (["11"], [""])


def test_a_mistake_stands_by_its_field(client, fields):
    assert "scoring.margin" in problems(sized(client, fields | {"scoring.margin": "wide"})[0])
    assert "no margin" in problems(sized(client, fields | {"scoring.varies": "nothing"})[0])["tasks"]
