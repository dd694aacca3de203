"""An audit that older rules judged keeps its verdict, says what today's might not give, and gets theirs on request.

Release 0.3.0 wrote each file. In `SKEWED`, the model "hidden" takes a point off for 10 rural students of 210.
"""

import json
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from samework import api
from samework.audits.follow_ups.reanalyse import update_question
from samework.domain.errors import NotFoundError, SameworkError
from samework.settings import Settings
from samework.store import audits
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.worker.runner import EmbeddedRunner
from samework.worker.stages import follow_up
from samework.worker.stages.analyse import answer_now
from tests.support import school
from tests.support.accounts import with_login
from tests.support.clients import local_client
from tests.support.releases import restore
from tests.support.report_file import Contents, limited
from tests.support.servers import wait_until
from tests.support.site import words

DATA = Path(__file__).parents[1] / "data"
SKEWED, DRIFT = DATA / "bundle-0.3.0-skewed.zip", DATA / "bundle-0.3.0-drift.zip"
NOTICE, BUTTON = "Judged by older rules", "Analyse by today’s rules"


def badge(audit):
    return audit.table("verdicts").query("model == 'lab/hidden' and task == 'scoring'").verdict.item()


def restored(name):
    with closing(Database(Settings.load(), migrate=False)) as db:
        restore(DATA / name, db)
    return {audit.name: audit for audit in api.list_audits()}


def test_a_green_badge_is_kept_and_questioned_wherever_it_is_read(client):
    audit = api.import_bundle(SKEWED)
    base, link = f"/audits/{audit.id}", urlsplit(api.share(audit.id, anonymous=True).url).path
    said = "might not give “equivalent” for"

    assert (badge(audit), audit.older_rules) == ("equivalent", True)
    for url in (base, f"{base}/coefficients", f"{base}/responses", f"{base}/checks", link):
        page = words(client.get(url).text)
        assert (said in page, page.count(BUTTON)) == (True, url != link), url
    assert "By older rules" in client.get("/").text
    assert [each["older_rules"] for each in client.get("/api/v1/audits").json()] == [True]
    for summary in (audit.summary(), client.get(f"/api/v1{base}").json()["summary"]):
        assert any(said in line and f"samework analyse {audit.id}" in line for line in summary)


def test_one_click_gives_todays_verdict_and_keeps_all_that_was_stored(either_database, client, db):
    audit = api.import_bundle(DRIFT)
    base, link = f"/audits/{audit.id}", urlsplit(api.share(audit.id).url).path
    findings, places = audit.table("findings"), ("/overview", "/methods", "/responses", "/tables/findings")
    assert "might not give “differs”" in words(client.get(base).text)

    assert all("is being made" in client.post(f"{base}/analyse").text for _ in range(2))
    with EmbeddedRunner(db):
        wait_until(lambda: not api.get_audit(audit.id).older_rules)

    now, original = api.get_audit(audit.id), api.get_analysis(audit.id, 0)
    assert (now.verdict, now.exploratory, now.spent) == ("inconclusive", False, audit.spent)
    assert (original.verdict, original.exploratory) == ("differs", False)
    assert original.table("findings").equals(findings)
    with db.read() as tx:
        report = StoredReport(tx, audit.id)
        assert (report.early_looks, report.explorations, len(report.follow_ups("update"))) == (0, 0, 1)
    page, before = (words(client.get(url).text) for url in (base, f"{base}/analyses/0"))
    assert ("The original verdict was “differs”" in page, NOTICE in page) == (True, False)
    assert ("the verdict is “inconclusive”" in before, BUTTON in before) == (True, False)
    assert "By older rules" not in client.get("/").text
    # A link's pages are cached, so these are first read now.
    shared = "".join(client.get(link + place).text for place in places)
    assert (NOTICE in shared, "newer rules" in shared, "verdict differs" in shared) == (True, False, True)
    assert "original verdict" in client.get(urlsplit(api.share(audit.id).url).path).text
    assert "Replaced." in client.get(urlsplit(api.share(audit.id, analysis=0).url).path).text


def test_todays_rules_find_the_small_group_and_a_bundle_carries_both_verdicts(tmp_path):
    audit = api.analyse(api.import_bundle(SKEWED).id)
    api.bundle(audit.id, file := tmp_path / "updated.zip")
    copy = api.import_bundle(file, home=(home := tmp_path / "elsewhere"))

    assert (badge(copy), badge(api.get_analysis(copy.id, 0, home=home))) == ("differs", "equivalent")
    with limited(views=1, findings=1):
        pages = Contents(api.write_report(audit.id, tmp_path / "report.html", analysis=0).read_bytes()).pages
    assert all("the verdict is “differs”" in json.dumps(page, ensure_ascii=False) for page in pages.values())


@pytest.mark.parametrize("name", ["database-0.1.0.sql", "database-0.2.0.sql", "database-0.3.0.sql"])
def test_every_released_audit_and_import_is_updated_though_its_endpoint_is_gone(name):
    for audit in (each for each in restored(name).values() if each.state == "done"):
        responses = audit.table("responses")
        updated = api.analyse(audit.id)

        assert (audit.older_rules, updated.older_rules, updated.state) == (True, False, "done")
        assert updated.table("responses").equals(responses)


def test_an_exploratory_analysis_is_made_anew_and_the_old_one_stays(client, db):
    audit = api.import_bundle(DATA / "bundle-format-1.zip")
    base = f"/audits/{audit.id}"
    assert BUTTON in client.get(f"{base}/analyses/1").text

    assert client.post(f"{base}/analyse", data={"exploration": 1}).url.path == f"{base}/analyses/2"
    with EmbeddedRunner(db):
        wait_until(lambda: client.get(f"/api/v1{base}/analyses/2").json()["state"] == "done")

    assert api.reanalyse(audit.id, margin=0.5).analysis == 2
    assert api.get_audit(audit.id).older_rules
    api.analyse(audit.id)
    listed = client.get(f"/api/v1{base}/analyses").json()
    assert [(each["older_rules"], each["stale"]) for each in listed] == [(True, False), (False, False)]


def test_a_failed_update_says_so_changes_nothing_and_can_be_asked_for_again(client, db, monkeypatch):
    def fail(*_):
        raise SameworkError("The disk is full.")

    audit = api.import_bundle(DRIFT)
    monkeypatch.setattr(follow_up, "analyse", fail)
    assert client.post(f"/api/v1/audits/{audit.id}/analyse").status_code == 202
    with EmbeddedRunner(db):
        wait_until(lambda: "The disk is full" in client.get(f"/audits/{audit.id}").text)

    assert BUTTON in client.get(f"/audits/{audit.id}").text
    assert api.get_audit(audit.id) == audit


def test_an_update_that_a_retry_overtakes_is_dropped(db, monkeypatch):
    def retried_meanwhile(*arguments):
        found = analyse(*arguments)
        with db.write() as tx:
            audits.restart(tx, audit.id, "plan")
        return found

    audit, analyse = api.import_bundle(DRIFT), follow_up.analyse
    monkeypatch.setattr(follow_up, "analyse", retried_meanwhile)
    answer_now(db, update_question(db, audit.id))

    assert (api.get_audit(audit.id).verdict, api.get_audit(audit.id).older_rules) == (None, True)


def test_only_its_owner_is_offered_the_update(migrated):
    audit = api.import_bundle(DRIFT)
    with with_login() as server:
        researcher, admin = server.member("ann"), server.member("root", "admin")
        pages = [words(each.get(f"/audits/{audit.id}").text) for each in (researcher, admin)]

        assert [(NOTICE in page, BUTTON in page) for page in pages] == [(True, False), (True, True)]
        assert researcher.post(f"/audits/{audit.id}/analyse").status_code == 403


def test_an_audit_of_today_has_nothing_to_update(spec):
    audit = api.run(school.small(spec))
    with open_database() as db, local_client(db) as client:
        assert "older rules" not in client.get(f"/audits/{audit.id}/checks").text

    assert (audit.older_rules, api.analyse(audit.id)) == (False, audit)
    with pytest.raises(NotFoundError, match="no analysis 0"):
        api.get_analysis(audit.id, 0)
