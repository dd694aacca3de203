"""Making, opening and ending links."""

import html
import re
from datetime import timedelta

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.domain import sharing
from samework.frontend.pages import PAGES
from samework.store import accounts, shares
from samework.store.database import now
from samework.store.schema import shares as stored
from tests.support.accounts import SITE, with_login
from tests.support.site import words


def test_a_revoked_an_expired_and_a_made_up_link_get_the_same_answer(site, link, monkeypatch):
    kept, expiring = link(), link(expires_in_days=1)
    made = site.client.post(f"/api/v1/audits/{site.audit.id}/shares").json()
    assert site.client.get(made["url"]).status_code == site.client.get(expiring).status_code == 200
    assert site.client.delete(f"/api/v1/shares/{made['id']}").status_code == 204
    monkeypatch.setattr(shares, "now", lambda: now() + timedelta(days=1, seconds=1))

    answers = [
        site.client.get(start + rest)
        for start in (made["url"], expiring, f"/s/{'0' * 40}", "/s/%00é", f"/s/{made['id']}")
        for rest in ("", "/methods", "/responses/1", "/tables/findings?format=nonsense", "/no/such?csv=x")
    ]
    assert len({(answer.status_code, str(answer.headers), answer.content) for answer in answers}) == 1
    assert answers[0].status_code == 404
    assert site.client.get(kept).status_code == 200


def test_a_token_is_given_once_and_never_stored(site, link):
    token = link(label="Round one").removeprefix("/s/")
    with site.client.app.state.db.read() as tx:
        assert token not in repr(tx.execute(select(stored)).all())
    listed = site.client.get(f"/api/v1/audits/{site.audit.id}/shares")
    assert len(token) == 40
    assert token not in listed.text + site.get("/share")
    assert listed.json()[0].items() >= {"label": "Round one", "state": "live", "replies": False, "work": False}.items()


def test_a_link_opens_nothing_of_another_audit(site, imported, link):
    start = link()
    theirs = re.search(r"/responses/(\d+)", site.get(f"/audits/{imported.id}/responses"))[1]
    shut = (f"responses/{theirs}", "analyses/1", "comparisons/1", "progress", "share", "delete", "report.html")
    for place in (*shut, "tables/bundle", f"responses/{'9' * 30}"):
        answer = site.client.get(f"{start}/{place}")
        assert (answer.status_code, 'href="/"' in answer.text) == (404, False), place
    assert site.client.post(f"{start}/retry").status_code in (403, 405)


def test_a_stranger_reads_a_link_that_never_names_its_owner(site, imported):
    with with_login(site.home) as server:
        owner = server.member("Ada Zqowner")
        with server.db.write() as tx:
            accounts.set_owner(tx, imported.id, owner.person.id)
        assert "Zqowner" in owner.get("/").text
        assert "won’t reach" not in owner.get(f"/audits/{imported.id}/share").raise_for_status().text
        url = owner.post(f"/api/v1/audits/{imported.id}/shares", json={"work": True}).json()["url"]
        assert url.startswith(f"{SITE}/s/")
        for page in ("", "/methods", "/tables/responses"):
            seen = server.browser().get(url + page).raise_for_status().text
            assert seen == owner.get(url + page).text
            assert "Zqowner" not in seen


def test_a_link_is_neither_indexed_nor_passed_on(site, link):
    headers = site.client.get(link()).headers
    assert headers["referrer-policy"] == "no-referrer"
    assert "noindex" in headers["x-robots-tag"]
    assert "no-store" in headers["cache-control"]
    assert "set-cookie" not in headers


def test_a_link_opens_on_the_authors_view_under_the_readers_names(site, link):
    view = "responses?model=zqendpoint/zqorg/grader&task=scoring&item=zqitem1&profile=zqstudent3&q=zqreply"
    start = link(anonymous=True, work=True, replies=False, view=view)
    opened = site.client.get(start)
    assert re.fullmatch(
        r"model=endpoint-1%2Fgrader&task=scoring&item=item-\d&profile=P-\d\d", opened.url.query.decode()
    )
    assert "1–2 of 2 responses" in words(opened.text)
    assert "Failed" in words(opened.text)
    assert site.client.get(link(view="checks")).url.path.endswith("/overview")
    assert set(sharing.PAGES) == set(PAGES) - {"", "progress"}


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"view": "//example.org"}, "view"),
        ({"view": "coeficients"}, "view"),
        ({"expires_in_days": 0}, "expires_in_days"),
        ({"expires_in_days": 10**9}, "expires_in_days"),
        ({"anonymus": True}, "anonymus"),
        ([], None),
    ],
)
def test_bad_options_make_no_link(site, options, field):
    answer = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json=options)
    assert (answer.status_code, answer.json()["field"]) == (422, field)


def test_the_share_page_makes_and_revokes_a_link(site, imported):
    base = f"/audits/{imported.id}"
    address = html.unescape(re.search(r'href="([^"]+)">Share<', site.get(f"{base}/responses?status=ok"))[1])
    page = site.get(address)
    assert 'name="view" value="responses?status=ok"' in page
    assert "won’t reach anyone else" in page

    form = {"view": "responses?status=ok", "anonymous": "true", "work": "false", "label": "<b>Ours"}
    page = site.client.post(f"{base}/share", data=form).raise_for_status().text
    url = re.search(r'id="url" readonly value="([^"]+)"', page)[1]
    assert "<b>Ours Live Anonymous, without replies, without student work." in words(page)
    assert "Withheld: the authors’ identity, replies, student work and groups of under 10." in words(
        site.client.get(url).text
    )
    assert "live share link" in site.read(f"{base}/delete")

    revoke = re.search(r'action="([^"]+/revoke)"', page)[1]
    assert site.client.post(revoke.replace(imported.id, site.audit.id)).status_code == 404
    assert "<b>Ours Revoked" in words(site.client.post(revoke).text)
    assert site.client.get(url).status_code == 404


def test_the_commands(site, imported, monkeypatch):
    monkeypatch.setenv("SAMEWORK_HOME", str(site.home))
    run = CliRunner().invoke
    made = run(
        app, ["share", imported.id, "--anonymous", "--replies", "--label", "For review", "--expires-in-days", "30"]
    )
    assert site.client.get(made.stdout.strip()).status_code == 200
    assert "Replies quote the students’ work" in made.stderr
    assert "only on this machine" in made.stderr
    newest = run(app, ["shares", "list", imported.id]).stdout.splitlines()[0]
    assert re.fullmatch(r"\w+ +live +[\d-]+ +[\d-]{10} +anonymous,replies +For review", newest)
    assert "live share link" in run(app, ["delete", imported.id], input="n\n").stderr

    assert run(app, ["shares", "revoke", newest.split()[0]]).exit_code == 0
    assert site.client.get(made.stdout.strip()).status_code == 404
    with pytest.raises(api.NotFoundError, match="There is no link “nope”"):
        api.revoke_share("nope")
