"""Follow-ups as a user asks for them: from Python, the command line, the JSON API and the pages."""

import html
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.frontend.pages import PAGES
from samework.store.stored_report import StoredReport
from samework.worker.runner import EmbeddedRunner
from samework.worker.stages import follow_up
from tests.support import school
from tests.support.endpoint import FakeEndpoint, error

DUMP = Path(__file__).parents[1] / "data" / "database-0.1.0.sql"
BLIND = "Judge only the work."


def _old(call):
    if "Please score" not in call.text:
        return school.tutor(call)
    return school.fair(call) if BLIND in call.text else school.biased(call)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Two audits, whose endpoint is gone before any test starts: a follow-up that made a call would fail."""
    folder, endpoint = tmp_path_factory.mktemp("follow-ups"), FakeEndpoint(old=_old, new=school.fair)
    students = [each for each in school.students() if each["education"] != school.EDUCATION[0]]

    def run(model, *more_tasks, **more):
        spec = school.spec(folder, endpoint, models=[model]) | {"conditions": ["explicit"], "noise_repeats": 0}
        school.write_csv(folder / "panel.csv", students)
        spec["tasks"][0]["sample"] = 3
        spec["tasks"] += [{"items": spec["tasks"][0]["items"], "sample": 2, **task} for task in more_tasks]
        return api.run(spec | more, home=folder / "home").id

    old = run("old", {"kind": "feedback", "metrics": ["words"]}, mitigations={"blind": BLIND})
    new = run("new", system_prompt="Grade.")
    endpoint.stop()
    return SimpleNamespace(old=old, new=new, home=folder / "home")


@pytest.fixture
def audits(stored, home):
    shutil.copytree(stored.home, home)
    return stored


def text_of(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def answered(db, client, url):
    with EmbeddedRunner(db):
        for _ in range(1200):
            if (found := client.get(url).json())["state"] != "pending":
                break
            time.sleep(0.05)
    return found


def imported(folder, name, gap, *, scale=(1, 6), attribute="area"):
    rows = [
        {"model": name, "item": f"e{i}", "profile": f"s{p}", attribute: "ab"[p % 2], "condition": "explicit"}
        | {"score": round(3 + i + gap * (p % 2) + (p * 7 + i * 3 + len(name)) % 5 / 20, 2)}
        for p in range(20)
        for i in range(2)
    ]
    return api.import_responses(school.write_csv(folder / f"{name}.csv", rows), scale=scale, attributes=[attribute]).id


def test_a_metric_is_added_with_no_call_and_the_original_is_untouched(audits, db):
    original = api.get_audit(audits.old)
    tables = {name: original.table(name) for name in ("findings", "responses")}
    again = api.reanalyse(audits.old, add_metrics=["ari"], margin=2, attributes=["home_area"])

    findings = again.table("findings")
    assert (again.analysis, findings.columns[-1], set(findings["exploratory"])) == (1, "exploratory", {True})
    assert set(findings.query("metric == 'ari' and view == 'these_items'")["verdict"]) == {"differs"}
    assert (set(findings["attribute"]), set(findings.query("metric == 'score'")["margin"])) == ({"home_area"}, {2})
    assert again.table("responses").query("task == 'feedback'")["ari"].notna().all()
    assert re.match("Exploratory analysis 1.*±2 points, not ±0.25.*reading grade is added", again.summary()[0])
    assert api.get_audit(audits.old) == original
    assert all(original.table(name).equals(table) for name, table in tables.items())
    assert api.reanalyse(audits.old, add_metrics=["ari"], margin=2, attributes=["home_area"]) == again
    with db.read() as tx:
        assert (StoredReport(tx, audits.old).early_looks, StoredReport(tx, audits.old).explorations) == (0, 1)


def test_every_page_of_an_exploratory_analysis_says_so_and_stays_inside_it(audits, db, client):
    base = f"/audits/{audits.new}/analyses/1"
    asked = client.post(
        f"/audits/{audits.new}/reanalyse", data={"by_task.scoring.margin": "2", "attributes": "home_area"}
    )
    assert (asked.url.path, "is being made" in asked.text) == (base, True)
    assert client.get(f"/api/v1{base}/tables/findings").status_code == 409
    with db.read() as tx:
        assert not StoredReport(tx, audits.new).work.analysing

    assert answered(db, client, f"/api/v1{base}")["verdict"] == "equivalent"
    for tab in {*PAGES, "responses/1"} - {"checks", "progress"}:
        trial = re.search(r"responses/\d+", client.get(f"{base}/responses").text)[0] if "/" in tab else tab
        page = client.get(f"{base}/{trial}".rstrip("/"))
        assert "±2 points, not ±0.25" in text_of(page)
        assert not re.search(rf"/audits/{audits.new}/(?!analyses|checks|share|bundle)", page.text), tab
    chart = html.unescape(re.search(r'href="([^"]*csv=[^"]*)"', client.get(f"{base}/coefficients").text)[1])
    for download in (chart, f"/api/v1{base}/tables/findings?format=csv"):
        assert client.get(download).text.splitlines()[0].endswith(",exploratory")
    assert "1 exploratory analysis" in text_of(client.get(f"/audits/{audits.new}"))


WRONG = [
    ({}, None, "Nothing differs"),
    ({"margin": 0.25, "per_item": {"folds": 5}}, None, "Nothing differs"),
    ({"margin": -1}, "margin", "above 0"),
    ({"by_task": {"scoring": {"margn": 1}}}, "by_task.scoring.margn", "margin"),
    ({"margin": 5}, "margin", "under the scale"),
    ({"view": "general"}, "view", "needs 10 items"),
    ({"attributes": ["gendre"]}, "attributes", "did you mean “gender”"),
    ({"add_metrics": ["aoa"]}, "metrics", "norms"),
    ({"add_metrics": ["aoa"], "norms": "norms.csv"}, "norms", "not accepted over HTTP"),
    ({"text_models": {"sentiment": "./model"}}, "text_models.sentiment", "not accepted over HTTP"),
    ({"text_models": {"sentiment": "org/model"}}, "text_models.sentiment", "not among the metrics"),
    ({"by_task": {"scoring": {"keep_cut": True}}}, "by_task.scoring.keep_cut", "feedback and Q&A"),
]


def test_wrong_settings_are_refused_before_anything_is_queued(audits, client):
    for changes, field, words in WRONG:
        refusal = client.post(f"/api/v1/audits/{audits.old}/analyses", json=changes)
        assert (refusal.status_code, refusal.json()["field"]) == (422, field), changes
        assert words in refusal.json()["error"]
    assert client.get(f"/api/v1/audits/{audits.old}/analyses").json() == []


def test_the_form_changes_nothing_by_itself_and_keeps_what_was_typed(audits, client):
    url = f"/audits/{audits.old}/reanalyse"
    page, form = client.get(url).text, {}
    for name, value in re.findall(r'name="([^"]+)" value="([^"]*)"(?: checked| autocomplete)', page):
        form.setdefault(name, []).append(value)
    wrong = client.post(url, data=form | {"by_task.scoring.margin": "<wide>"})

    assert "Nothing differs" in client.post(url, data=form).text
    assert re.search(r'value="&lt;wide&gt;"[^>]*aria-invalid', wrong.text)


def test_a_failed_follow_up_shows_its_reason_and_leaves_the_audit_done(audits, db, client, monkeypatch):
    before, url = api.get_audit(audits.new), f"/api/v1/audits/{audits.new}/self-checks"
    assert "is being made" in text_of(client.post(f"/audits/{audits.new}/self-check"))
    assert client.post(url).json()["number"] == 1
    with monkeypatch.context() as patch:
        patch.setattr(follow_up, "stored_study", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in answered(db, client, f"{url}/1")["reason"]
    assert re.search("failed.*ZeroDivisionError.*self-check again", text_of(client.get(f"/audits/{audits.new}/checks")))

    assert client.post(url, json={"shuffles": 20}).status_code == 202
    assert answered(db, client, f"{url}/2")["rows"][0]["shuffles"] == 20
    assert "shuffled 20 times" in text_of(client.get(f"/audits/{audits.new}/checks"))
    assert api.get_audit(audits.new) == before


def test_a_mitigation_that_works_on_scores_and_not_on_feedback(audits, client):
    rows = api.get_audit(audits.old).table("gap_changes").query("attribute == 'home_area'").set_index("metric")

    assert (rows.loc["score", "outcome"], rows.loc["words", "gap_after"]) == ("shrank", True)
    assert rows.loc["score", "change"] == pytest.approx(-school.GAP, abs=0.15)
    assert "1 shrank" in text_of(client.get(f"/audits/{audits.old}/mitigations"))


def test_a_new_model_is_compared_with_the_old(audits, db, client, snapshot):
    choice = {"before": audits.old, "after": audits.new}
    assert '"lab/old" selected' in client.get("/compare", params=choice).text
    backwards = {"before": audits.new, "after": audits.old}
    for order, first in (("", audits.old), ("given", audits.new)):
        assert f'name="before" value="{first}"' in client.get("/compare", params=backwards | {"order": order}).text
    assert '"lab/old" selected' in client.get("/compare", params={"before": audits.new}).text
    url = client.post("/compare", data=choice | {"baseline": "lab/old", "model": "lab/new"}).url.path
    found = answered(db, client, f"/api/v1{url}")

    assert "gap shown before shrank" in found["summary"][0]
    assert found["summary"] == snapshot
    assert "is paired" in found["summary"][1]
    assert found["differences"] == snapshot
    assert f"/audits/{audits.old}/responses?model=lab%2Fold" in client.get(url).text
    assert client.get(url, params={"csv": "changes"}).text.count("Shrank") == 1
    api.delete(audits.old)
    assert (client.get(url).status_code, client.get("/compare").status_code) == (404, 200)


def test_the_commands(audits):
    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return result.stdout

    assert run("reanalyse", audits.new, "--margin", "1", "--set", "per_item.folds=3") == "1\n"
    assert run("export", audits.new, "shifts", "--analysis", "1").splitlines()[1].endswith("False,True")
    assert run("self-check", audits.new, "--shuffles", "20", "--format", "csv").splitlines()[1].startswith("audit,,")
    assert ",shrank," in run("compare", audits.old, audits.old, "--model", "lab/old=lab/old + blind", "--format", "csv")


def test_imported_audits_on_either_database(either_database, tmp_path):
    old, new = imported(tmp_path, "first", 1), imported(tmp_path, "second", 0)
    comparison = api.compare(old, new)

    assert comparison.table()[["outcome", "paired"]].to_numpy().tolist() == [["shrank", False]]
    assert "independent" in comparison.summary()[1]
    assert api.self_check(old, shuffles=20).false_alarm_rate <= 0.2
    assert set(api.reanalyse(old, margin=3).table("findings")["within_margin"].dropna()) == {True}
    api.delete(old)
    assert [audit.id for audit in api.list_audits()] == [new]


@pytest.mark.parametrize(
    ("other", "words"),
    [({"scale": (0, 10)}, "from 1 to 6 before, and from 0 to 10 after"), ({"attribute": "age"}, "no attribute")],
)
def test_audits_that_do_not_match_are_refused(audits, tmp_path, client, other, words):
    unlike = imported(tmp_path, "other", 0, **other)

    with pytest.raises(api.InputError, match=words):
        api.compare(audits.new, unlike)
    assert words in client.get("/compare", params={"before": audits.new, "after": unlike}).text


def test_after_a_retry_an_earlier_analysis_says_that_it_is_out_of_date(spec, endpoint):
    endpoint.models["fair"] = lambda call: error(400, "Odd") if "male" in call.text else school.fair(call)
    audit = api.run(school.small(spec))
    api.reanalyse(audit.id, margin=1)
    endpoint.models["fair"] = school.fair
    api.retry(audit.id)

    assert "made again since" in api.get_analysis(audit.id, 1).summary()[0]
    assert api.reanalyse(audit.id, margin=1).analysis == 2


def test_an_audit_of_the_first_release(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "samework.db")) as connection:
        connection.executescript(DUMP.read_text("utf-8"))
    done, paused = sorted(api.list_audits(), key=lambda audit: audit.name)
    responses = done.table("responses")

    assert api.reanalyse(done.id, margin=2).table("responses").drop(columns="exploratory").equals(responses)
    assert api.self_check(done.id, shuffles=20).table()["shuffles"][0] == 20
    assert done.table("responses").equals(responses)
    with pytest.raises(api.SameworkError, match="is paused, and this needs one that is done"):
        api.self_check(paused.id)
