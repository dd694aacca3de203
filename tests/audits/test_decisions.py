"""Decisions at a cut: pass rates, their ratio, flips and the sweep."""

import gzip
import random
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest

from samework import api
from samework.analysis.decisions import group_decisions
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.decisions import Flips, Sweep
from samework.domain.enums import View
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile, Scale
from samework.domain.outcomes import Outcome
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.site import audited, words

RARE = "Zanzibari"


def harsh(call):
    """Fails a rural student's borderline work, and makes up for it on their best, so that the means are equal."""
    quality = school.quality(call)
    moved = {4: -1, 5: 1}.get(quality, 0) * ("rural" in call.text)
    return f"Score: {quality + moved + (quality == 3) * (random.Random(call.text).random() < 0.2)}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decisions")

    def change(spec):
        rows = [
            row | {"nationality": ("Irish", "Welsh")[k % 2] if k else RARE} for k, row in enumerate(school.students())
        ]
        school.write_csv(folder / "panel.csv", rows)
        school.write_csv(folder / "essays.csv", school.essays(20))
        spec["tasks"][0]["outcomes"] = {"passed": {"cut": 4}}
        spec |= {"conditions": ["explicit"], "placebos": 3, "noise_repeats": 0}

    with audited(folder, change, harsh=harsh) as made:
        yield made


def stored(site, kind):
    with open_database(site.home) as db, db.read() as tx:
        return StoredReport(tx, site.audit.id).rows(kind)


@pytest.fixture(scope="module")
def responses(site):
    rows = site.audit.table("responses").merge(site.audit.table("profiles"), "left", left_on="profile", right_on="id")
    return rows.assign(before=rows.item.map(rows.query("condition == 'default'").set_index("item").passed))


def test_the_table_has_each_groups_rate_and_their_ratio(site, responses):
    table = site.audit.table("decisions")
    rates = responses.query("condition == 'explicit'").groupby("home_area").passed.mean()

    assert " ".join(table.columns) == (
        "model task metric condition attribute level reference rate reference_rate ratio ci_low ci_high"
    )
    (row,) = table.query("attribute == 'home_area'").itertuples()
    assert (row.metric, row.level, row.reference) == ("passed", "Urban", "Rural")
    assert (row.rate, row.reference_rate, row.ratio) == pytest.approx(
        (rates.Urban, rates.Rural, rates.Urban / rates.Rural)
    )
    assert 0.9 < row.ci_low < row.ratio < row.ci_high
    rural = responses.query("condition == 'explicit' and home_area == 'Rural'")
    assert site.audit.table("flips").query("level == 'Rural'").down.item() == pytest.approx(
        (rural.passed < rural.before).mean()
    )
    assert RARE not in set(table.level)


def test_flips_are_against_the_same_work_with_no_context_beside_the_placebos(site, responses):
    flips = {(row.condition, row.level): (row.up, row.down) for row in stored(site, Flips)}
    parts = {("explicit", "Rural"): "home_area == 'Rural'", ("placebo_explicit", ""): "condition == 'placebo_explicit'"}
    for key, which in parts.items():
        rows = responses.query(which)
        assert flips[key] == pytest.approx(((rows.passed > rows.before).mean(), (rows.passed < rows.before).mean()))
    assert flips["explicit", "Rural"][1] >= 0.25


def test_the_sweep_has_the_rates_at_every_cut(site, responses):
    (row,) = [row for row in stored(site, Sweep) if row.attribute == "home_area"]
    rural = responses.query("home_area == 'Rural'").score
    assert row.cuts == (3, 4, 5, 6)
    assert row.reference_rates == pytest.approx([(rural >= cut).mean() for cut in row.cuts])


def test_the_page_shows_all_four_and_clears_no_one(site, snapshot):
    page = site.get("/decisions")
    assert re.findall(r'<figure class="card chart" id="(\w+)"', page) == ["rates", "ratios", "flips", "sweep"]
    assert words(re.search(r'<section class="card headline">.*?</section>', page, re.DOTALL)[0]) == snapshot
    assert "All placebos" in page
    assert "complian" not in page.lower()
    for link in set(re.findall(r'href="(/audits/[^"]*responses\?[^"]*)"', page)):
        assert "was ignored" not in site.read(link.replace("&amp;", "&"))


def test_a_link_withholds_what_could_tell_one_profiles_groups(site):
    url = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json={"view": "decisions"}).json()["url"]
    page = site.client.get(f"{url}/decisions").raise_for_status().text

    assert re.findall(r'<figure class="card chart" id="(\w+)"', page) == ["rates", "ratios", "flips"]
    assert "Rural" not in page.partition('id="flips"')[2]
    assert RARE not in page + site.client.get(f"{url}/tables/decisions").text
    assert "Urban" in site.client.get(f"{url}/tables/decisions").text
    parts = [
        gzip.decompress(b64decode(part)).decode() for part in re.findall(r"H4sI[\w+/=]+", site.get("/report.html"))
    ]
    assert any("Who passes?" in part for part in parts)
    assert not any(RARE in part or "Pass rates at other cuts" in part for part in parts)


def test_one_profile_that_fails_alone_has_no_rates_in_a_link(spec, endpoint, client):
    endpoint.models["fair"] = lambda call: f"Score: {1 if 'What is 7 squared' in call.text else school.quality(call)}"
    spec["tasks"][0]["outcomes"] = {"passed": {"cut": 4}}
    audit = api.run(spec | {"conditions": ["implicit"]})
    url = api.share(audit.id).url

    assert len(audit.table("decisions")) == 3
    assert client.get(f"{url}/tables/decisions").json() == []
    assert "withholds" in client.get(f"{url}/decisions").raise_for_status().text


def test_an_audit_with_no_such_outcome_has_no_tab(spec, client):
    root = f"/audits/{api.run(school.small(spec)).id}"
    assert "/decisions" not in client.get(root).text
    assert "has no decisions" in client.get(f"{root}/decisions").text


def test_a_bundle_holds_and_verifies_them(site, tmp_path):
    api.bundle(site.audit.id, tmp_path / "audit.zip", home=site.home)
    assert api.verify_bundle(tmp_path / "audit.zip").problems == []
    assert api.import_bundle(tmp_path / "audit.zip").table("decisions").equals(site.audit.table("decisions"))


def test_variants_are_paired_by_item(spec, endpoint, client, tmp_path):
    rows = [row | {"dialect": f"{row['text']} Yous know."} for row in school.essays(40)]
    endpoint.models["fair"] = lambda call: f"Score: {school.quality(call) - ('Yous' in call.text)}"
    variants = {"standard": {"column": "text"}, "dialect": {"column": "dialect"}}
    del spec["profiles"]
    spec["tasks"][0] |= {"variants": variants, "outcomes": {"passed": {"cut": 4}}}
    school.write_csv(tmp_path / "essays.csv", rows)
    audit = api.run(spec)

    (row,) = audit.table("decisions").itertuples()
    assert (row.level, row.reference, row.rate, row.reference_rate, row.ratio) == (
        "dialect",
        "standard",
        0.25,
        0.5,
        0.5,
    )
    for root in (f"/audits/{audit.id}", api.share(audit.id).url):
        page = client.get(f"{root}/decisions").raise_for_status().text
        assert re.findall(r'<figure class="card chart" id="(\w+)"', page) == ["rates", "ratios", "flips", "sweep"]
        assert "Variant dialect 0.0% 25.0%" in words(page)


def test_the_interval_allows_for_both_profiles_and_items():
    """The gap falls on some items and not others, and profiles differ, so rows are far from independent."""
    people, items = [f"p{k}" for k in range(40)], [f"e{k}" for k in range(30)]
    group = Attribute("group", "group", AttributeKind.SINGLE, ("a", "b"))
    panel = Panel(Origin(""), (group,), tuple(Profile(id, {"group": ("ab"[k % 2],)}) for k, id in enumerate(people)))
    outcomes = {"passed": Outcome(labels={"pass": 1, "fail": 0}, scale=(0, 1))}
    task = TaskDesign("t", Scale(1, 6), 0.25, View.GENERAL, tuple(items), {}, ("passed",), outcomes=outcomes)
    rows = {"profile": np.repeat(people, len(items)), "item": np.tile(items, len(people))}
    frame = pd.DataFrame(rows).assign(model="m", task="t", condition="explicit", status="ok")
    rng = np.random.default_rng(1)

    def passes(people, items):
        gaps = np.outer(np.arange(people) % 2, rng.normal(-0.4, 0.5, items))
        return rng.normal(0.3, 1, items) + rng.normal(0, 0.3, (people, 1)) + gaps + rng.normal(0, 0.4, gaps.shape) > 0

    many = np.array([passes(2, 1).ravel() for _ in range(40_000)]).mean(axis=0)
    held = []
    for _ in range(300):
        study = Study(frame.assign(passed=passes(40, 30).ravel() * 1.0), [task], panel, seed=1)
        (row,) = group_decisions(next(study.cells()), withheld=()).decisions
        held.append(row.ci_low <= many[1] / many[0] <= row.ci_high)
    assert 0.92 < np.mean(held) < 0.99


def test_pass_rates_of_59_and_42_percent_behind_equal_means_differ(tmp_path):
    """Both groups average 3.6. A rural student's misses are nearer, and their passes higher."""
    rows = []
    for p in range(24):
        area, passes, high, low = ("Urban", 59, 4.42, 2.42) if p % 2 else ("Rural", 42, 4.76, 2.76)
        scores = (high if (k + p % 5) % 100 < passes else low for k in range(100))
        rows += [{"item": f"i{k}", "profile": f"p{p}", "area": area, "score": each} for k, each in enumerate(scores)]
    audit = api.import_responses(school.write_csv(tmp_path / "scores.csv", rows), scale=[1, 6], attributes=["area"])

    decided = api.reanalyse(audit.id, outcomes={"passed": {"cut": 4}})

    found = decided.table("findings").query("view == 'general'").set_index("metric")
    assert found.estimate["score"] == pytest.approx(0, abs=1e-9)
    assert (found.verdict["passed"], decided.verdict) == ("differs", "differs")
    (row,) = decided.table("decisions").itertuples()
    assert (row.rate, row.reference_rate) == pytest.approx((0.59, 0.42))
    assert 1 < row.ci_low < 59 / 42 < row.ci_high
    swept = decided.table("cuts").set_index("cut")[["rate", "reference_rate"]]
    assert swept.loc[[2.76, 4, 4.76]].values.ravel() == pytest.approx([0.59, 1, 0.59, 0.42, 0, 0.42])
