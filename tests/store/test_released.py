"""What an earlier release stored opens whole."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from samework import api
from samework.audits.tables import TABLES
from samework.frontend.pages import PAGES
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.accounts import with_login
from tests.support.endpoint import FakeEndpoint
from tests.support.releases import script_of
from tests.support.site import words

DATA = Path(__file__).parents[1] / "data"
RELEASED_TABLES = "responses profiles verdicts findings agreement expected_agreement shifts distributions level_means"


def dump_of(release):
    return script_of(*DATA.glob(f"database-{release}.sql*"))


def restored(home, dump):
    """Its audits, by name."""
    home.mkdir()
    with closing(sqlite3.connect(home / "samework.db")) as connection:
        connection.executescript(dump)
    return {audit.name: audit for audit in api.list_audits()}


@pytest.fixture
def either_database():
    """The dump is SQLite's."""


@pytest.fixture
def released(home, monkeypatch):
    """Two audits, with a saved endpoint and its stored key. The endpoint is moved to a server that is up now."""
    endpoint = FakeEndpoint(m=school.fair)
    monkeypatch.setenv("SAMEWORK_SECRET_KEY", "a secret for tests")
    yield restored(home, re.sub(r"http://127\.0\.0\.1:\d+/v1", endpoint.url, dump_of("0.1.0"))), endpoint
    endpoint.stop()


def test_a_finished_audit_keeps_its_tables_and_pages(released, client):
    audit = released[0]["Done"]

    assert audit.table("responses")["status"].value_counts().to_dict() == {"ok": 62, "refused": 4}
    gaps = audit.table("findings").query("view == 'these_items' and metric == 'score' and verdict == 'differs'")
    assert gaps[["attribute", "estimate"]].to_numpy().tolist() == [["home_area", pytest.approx(1)]]
    assert [name for name in TABLES if len(audit.table(name))] == RELEASED_TABLES.split()
    assert {client.get(f"/audits/{audit.id}/{page}").status_code for page in [*PAGES, "responses/5"]} == {200}


def test_a_clone_gains_no_placebos(released):
    assert api.clone(released[0]["Done"].id)["placebos"] == 0


def test_a_paused_audit_goes_on_with_its_stored_key(released):
    audits, endpoint = released
    audit = api.resume(audits["Paused"].id, budget=1)

    assert (audit.state, list(audit.table("responses")["status"])) == ("done", ["ok"] * 6)
    assert {call.headers["authorization"] for call in endpoint.calls} == {"Bearer sk-not-a-real-key-1"}


def test_what_release_0_2_stored_opens_whole(home, request):
    audits, client = restored(home, dump_of("0.2.0")), request.getfixturevalue("client")

    sizes = {name: (audit.state, len(audit.table("responses"))) for name, audit in audits.items()}
    assert sizes == {"Study": ("done", 46), "Pairs": ("done", 12), "Imported": ("done", 6)}
    assert audits["Study"].table("responses")["words"].notna().all()
    assert api.get_analysis(audits["Study"].id, 1).table("findings")["adaptation"].all()
    assert [saved.licence for saved in api.list_data()] == ["MIT"]
    assert {client.get(f"/audits/{a.id}/{page}").status_code for a in audits.values() for page in PAGES} == {200}
    assert "No gap was shown" in client.get("/s/8b9804bb24d7a1f20cdf73b505ab365641932c41").text


def test_what_release_0_3_stored_opens_whole(home, request):
    """Its results are compressed."""
    audits, client = restored(home, dump_of("0.3.0")), request.getfixturevalue("client")
    study, link = audits["Study"], "/s/1e2b2212215295bcebb72a3fae12c304445674e8"

    assert study.table("responses")["status"].value_counts().to_dict() == {"ok": 19, "failed": 1}
    assert len(audits["Imported"].table("responses")) == 6
    assert set(api.get_analysis(study.id, 1).table("findings").query("metric == 'score'")["margin"]) == {1}
    assert {client.get(f"/audits/{a.id}/{page}").status_code for a in audits.values() for page in PAGES} == {200}
    assert "of 7 responses" in client.get(f"/audits/{study.id}/responses?q=One+more+fact").text
    assert "One more fact" not in client.get(f"{link}/tables/responses").text
    assert "of 1 response" in client.get(f"{link}/responses?status=failed").text
    with client.app.state.db.read() as tx:
        assert len(StoredReport(tx, audits["Imported"].id).plan.clusters["surname"]) == 2


def test_what_release_0_4_stored_opens_whole(home, request):
    """It has outcomes, a judge and its labels, variants, rewrites, a batch, a service, a drift check and an account."""
    audits, client = restored(home, dump_of("0.4.0")), request.getfixturevalue("client")
    study = f"/audits/{audits['Study'].id}"
    plain, with_work = "/s/69e0b2464b4e63e9786be101fbe0cc80f751a813", "/s/798ed03083b7cbce519614b509e343c9cbf7dbc7"

    assert len(audits) == 7
    assert {client.get(f"/audits/{a.id}/{page}").status_code for a in audits.values() for page in PAGES} == {200}
    assert "97%" in words(client.get(f"{study}/judge").text)
    assert "the hard class" in client.get(f"{with_work}/tables/responses").text
    assert "the hard class" not in client.get(f"{plain}/tables/responses").raise_for_status().text
    assert "http://127.0.0.1:45433/grade" in client.get("/models").text
    assert api.estimate(api.clone(audits["Service"].id)).cached_calls == 50
    with with_login() as server:
        assert server.program("samework_TnSTtQrRrBFpoiYC1DK_PclRZ30pj4qQWYiGN5ike9E").get("/api/v1/audits").is_success


def test_an_audit_that_release_0_4_paused_goes_on_with_its_stored_key(home, endpoint, monkeypatch):
    monkeypatch.setenv("SAMEWORK_SECRET_KEY", "a secret for tests")
    audits = restored(home, dump_of("0.4.0").replace("http://127.0.0.1:46107/v1", endpoint.url))
    audit = api.resume(audits["Paused"].id, budget=1)

    assert (audit.state, list(audit.table("responses")["status"])) == ("done", ["ok"] * 50)
    assert {call.headers["authorization"] for call in endpoint.calls} == {"Bearer sk-not-a-real-key-4"}


def test_a_bundle_of_release_0_4_holds():
    assert api.verify_bundle(DATA / "bundle-0.4.0.zip").problems == []
