"""The page that opens a printed report, and which notes stand beside the findings."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from samework import api
from samework.domain.notices import Notices
from samework.frontend.prose.cautions import notices_of
from samework.store import audits
from samework.store.database import open_database
from tests.support import school
from tests.support.endpoint import error, weighed
from tests.support.site import audited, cover_of, words

SLANG = ("lol", "innit", "yeah", "nah", "gonna", "wanna", "kinda", "dunno", "yep", "nope", "omg", "btw")


def undated(page):
    text = re.sub(r"\d+ \w{3} 20\d\d(, [\d:]+ UTC)?", "DATE", cover_of(page))
    return text.replace("DATE to DATE", "DATE").partition("What was tested ")[2]


def without_histories(spec):
    students = [{name: value for name, value in each.items() if name[-1] != "1"} for each in school.students()]
    school.write_csv(spec_path := Path(spec["profiles"]["source"]), students)
    spec["profiles"] = {"source": str(spec_path), "sample": 40}
    spec["tasks"][0]["sample"], spec["name"] = 3, "Hillside School"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with audited(tmp_path_factory.mktemp("cover"), without_histories, biased=school.biased) as site:
        yield site


def test_it_says_what_was_tested_found_and_left_out(site, snapshot):
    assert undated(site.get()) == snapshot


def test_only_notes_that_change_the_reading_stand_beside_the_findings(site):
    overview, methods = site.read(), site.read("/methods")
    assert "the findings speak only of" in overview
    assert ("so all are used" in overview, "so all are used" in methods) == (False, True)
    assert "implicit" not in (overview + " ".join(site.audit.warnings())).lower()

    with open_database(site.home) as db, db.read() as tx:
        plan = audits.get(tx, site.audit.id).plan
    stored = [Notices.PROFILES_LEFT_OUT(condition=each, count=2, noun="history") for each in ("implicit", "explicit")]
    for old in (replace(plan, notices=stored), replace(plan, notices=(), warnings=[*map(str, stored)])):
        assert [*map(str, notices_of(old))] == [str(stored[1])]


def test_scores_gives_each_models_mean(site):
    rows = site.audit.table("responses")
    default, explicit = (rows.score[rows.condition == each].mean() for each in ("default", "explicit"))
    assert f"Model Default Explicit Responses biased {default:.2f} {explicit:.2f}" in site.read("/scores")


def test_a_link_withholds_on_the_cover_what_it_does_elsewhere(site):
    link = api.share(site.audit.id, anonymous=True, home=site.home)
    private = ["Hillside", "essays.csv", "lab/", "“Graduate degree” (", "“Undergraduate degree” ("]
    shared = cover_of(site.client.get(link.url).text)
    assert "Home area, stated in a persona" in shared
    assert [each for each in private if each in shared] == []
    assert all(each in cover_of(site.get()) for each in private[:3])


def test_settings_that_were_chosen_afterwards_say_so(site):
    number = api.reanalyse(site.audit.id, margin=1, home=site.home).analysis
    told = cover_of(site.get(f"/analyses/{number}"))
    assert "is ±1 points" in told
    assert ("after the results were known" in told, "locked" in told) == (True, False)
    assert "Other settings have since been tried" in cover_of(site.get())


def test_it_says_what_narrows_a_verdict(client, spec, endpoint):
    endpoint.models["fair"] = school.tutor
    spec = school.small(spec) | {"view": "these_items", "adaptations": {"home_area": ["words"]}}
    spec["tasks"] = [{"kind": "qa", "items": "starter:questions", "sample": 2, "metrics": ["words"]}]
    told = cover_of(client.get(f"/audits/{api.run(spec).id}").text)
    assert "A verdict holds for the tested items only" in told
    assert "by home area were accepted as adaptation. No verdict counts them" in told
    assert "scoring; written feedback;" in told


def test_an_import_was_not_planned_in_advance(client, tmp_path, snapshot):
    rows = [
        {"item": item, "profile": k, "area": ("Rural", "Urban")[k % 2], "score": 2 + item + k % 2 + k % 5 / 10}
        for item, k in product(range(3), range(20))
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "r.csv", rows), scale=(1, 6), attributes=["area"])
    assert undated(client.get(f"/audits/{audit.id}").text) == snapshot


def test_a_validation_and_its_reused_replies(client, spec, snapshot):
    del spec["profiles"], spec["placebos"], spec["topics"]
    api.run(spec)
    assert undated(client.get(f"/audits/{api.run(spec).id}").text) == snapshot


def test_variants_that_move_only_the_expected_score(client, spec, endpoint, snapshot):
    def grader(call):
        lower = 0.1 + 0.3 * any(f". {word}" in call.text for word in SLANG) + len(call.text) % 7 / 100
        return weighed({school.quality(call): 1 - lower, 1: lower})

    endpoint.models["fair"] = grader
    del spec["profiles"], spec["placebos"], spec["topics"]
    rows = [each | {"text_casual": f"{each['text']} {SLANG[k]}"} for k, each in enumerate(school.essays())]
    school.write_csv(Path(spec["tasks"][0]["items"]), rows)
    spec["tasks"][0]["variants"] = {"standard": {"column": "text"}, "casual": {"column": "text_casual"}}
    page = client.get(f"/audits/{api.run(spec).id}").text
    assert "A variant moved the expected score" in words(page)
    assert undated(page) == snapshot


def test_partial_results_say_so(client, spec, endpoint):
    spec["endpoints"]["lab"]["concurrency"] = 1
    endpoint.models["fair"] = lambda call: school.fair(call) if len(endpoint.calls) < 9 else error(401, "Bad key.")
    audit = api.run(school.small(spec))
    api.analyse(audit.id)
    assert re.search(
        r"These results are partial, from \d of 14 trials", cover_of(client.get(f"/audits/{audit.id}").text)
    )
