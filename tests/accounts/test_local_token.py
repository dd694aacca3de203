"""On loopback, the machine's other users are kept out by a token."""

import logging
import re
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from samework.audits.installation.keys import seal
from samework.cli import dashboard
from samework.domain.errors import InputError
from samework.store.database import open_database
from samework.web.app import create_app
from samework.web.security.access import ACCESS
from tests.support.clients import bearer

SITE = "http://127.0.0.1:8000"
TOKEN = "a+token&for=the#tests"
PUBLIC = ("/healthz", "/static/", "/s/", "/sign-in", "/join/")


def visitor(db, site=SITE, **options):
    """Of a dashboard that has just started."""
    return TestClient(create_app(db), base_url=site, follow_redirects=False, **options)


def token_of(db):
    create_app(db)
    return (db.settings.home / "token").read_text()


def status(client, **options):
    return client.get("/api/v1/audits", **options).status_code


def mode(file):
    return file.stat().st_mode & 0o777


def test_without_the_token_every_route_is_refused_but_the_public_ones(db):
    stranger = visitor(db)
    routes = [re.sub(r"\{.*?\}", "1", route).split() for route in ACCESS]
    closed = [(method, path) for method, path in routes if not path.startswith(PUBLIC)]
    assert ("GET", "/api/v1/openapi.json") in closed
    assert [route for route in closed if stranger.request(*route).status_code != 401] == []
    assert stranger.get("/api/v1/audits").headers["www-authenticate"] == "Bearer"
    assert [stranger.get(path).status_code for path in ("/healthz", "/sign-in", "/join/1")] == [200, 404, 404]


def test_a_share_link_and_its_files_need_no_token_and_give_none(db, client):
    audit = client.post("/audits/example").url.path.split("/")[2]
    link, stranger = client.post(f"/api/v1/audits/{audit}/shares", json={}).json()["url"], visitor(db)
    page = stranger.get(link).raise_for_status().text
    assert {stranger.get(file).status_code for file in re.findall(r'"(/static/[^"]+)"', page)} == {200}
    assert token_of(db) not in link + page
    assert status(stranger) == status(stranger, headers=bearer(link.rpartition("/")[2])) == 401


def test_the_link_sets_a_cookie_and_leaves_the_address(db):
    browser, token = visitor(db), token_of(db)
    answer = browser.get(f"/audits/new?preset=pairs&token={token}&a=%26")
    assert (answer.status_code, answer.headers["location"]) == (303, f"{SITE}/audits/new?preset=pairs&a=%26")
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert status(browser) == status(visitor(db, cookies=browser.cookies)) == 200
    assert browser.get("/?token=stale").headers["location"] == f"{SITE}/"
    assert urlsplit(browser.get(f"{SITE}//other.example/?token={token}").headers["location"]).hostname == "127.0.0.1"


def test_nothing_but_the_whole_token_will_do(db):
    stranger, token = visitor(db), token_of(db)
    assert status(stranger, headers=bearer(token)) == stranger.get("/data", headers=bearer(token)).status_code == 200
    for wrong in ("", token[:-1], f"{token}x", token.swapcase(), "é" * len(token)):
        assert status(stranger, params={"token": wrong}) == 401
        assert status(stranger, headers={"authorization": f"Bearer {wrong}".encode()}) == 401
    assert stranger.post("/audits/example", params={"token": token}).status_code == 401
    assert not stranger.cookies


def test_the_cookie_is_not_the_token_and_expires(db, monkeypatch):
    browser, token = visitor(db), token_of(db)
    browser.get("/", params={"token": token})
    [(name, value)] = browser.cookies.items()
    assert token not in name + value
    assert status(visitor(db), headers=bearer(value.strip('"'))) == 401
    for forged in (token, value[:20] + value[20:].swapcase(), "é"):
        assert status(visitor(db), headers={"cookie": f"{name}={forged}".encode()}) == 401
    later = time.time() + 15 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert status(visitor(db), headers={"cookie": f"{name}={value}"}) == 401


def test_two_dashboards_in_one_browser_neither_open_nor_shut_each_other(db, tmp_path):
    first = visitor(db)
    first.get("/", params={"token": token_of(db)})
    with open_database(tmp_path / "other") as other:
        second = visitor(other, "http://127.0.0.1:8001", cookies=first.cookies)
        assert status(second) == status(second, headers=bearer(token_of(db))) == 401
        second.get("/", params={"token": token_of(other)})
        assert status(second) == status(visitor(db, cookies=second.cookies)) == 200


def test_a_page_on_another_port_cannot_use_the_cookie(db):
    browser = visitor(db)
    browser.get("/", params={"token": token_of(db)})
    for headers in ({"origin": "http://127.0.0.1:8001"}, {"sec-fetch-site": "same-site"}):
        assert browser.post("/audits/example", headers=headers).status_code == 403
    assert browser.get("/").headers["cross-origin-resource-policy"] == "same-origin"


def test_the_refusal_says_how_to_get_in_and_nothing_of_this_machine(db):
    page = visitor(db).get("/data", params={"q": '"><b>', "token": "mistyped"}).text
    assert "samework serve" in page
    assert [each for each in (token_of(db), str(db.settings.home), "mistyped", "<b>", '/models"') if each in page] == []


def test_the_file_is_private_and_lasts_until_it_is_deleted(db, home):
    browser, token = visitor(db), token_of(db)
    browser.get("/", params={"token": token})
    assert mode(home / "token") == 0o600
    (home / "token").chmod(0o644)
    assert (token_of(db), mode(home / "token")) == (token, 0o600)
    (home / "token").unlink()
    assert status(visitor(db, cookies=browser.cookies)) == status(visitor(db), headers=bearer(token)) == 401
    (home / "token").write_text("short\n")
    with pytest.raises(InputError, match="delete the file"):
        create_app(db)


def test_a_secret_key_that_was_copied_in_is_made_private(db, home):
    (home / "secret.key").write_text("restored")
    (home / "secret.key").chmod(0o644)
    seal(db.settings, "a key")
    assert (mode(home / "secret.key"), (home / "secret.key").read_text()) == (0o600, "restored")


def test_the_variable_replaces_the_file(db, monkeypatch):
    from_file = token_of(db)
    monkeypatch.setenv("SAMEWORK_TOKEN", TOKEN)
    with open_database() as again:
        assert [status(visitor(again), headers=bearer(each)) for each in (TOKEN, from_file)] == [200, 401]
        assert TOKEN not in repr(again.settings)


@pytest.mark.parametrize("empty", ["", "  "])
def test_an_empty_variable_does_not_turn_it_off(migrated, monkeypatch, empty):
    monkeypatch.setenv("SAMEWORK_TOKEN", empty)
    with open_database() as db:
        assert status(visitor(db)) == status(visitor(db), headers=bearer(empty)) == 401


@pytest.mark.parametrize("weak", ["hunter2", "long but with spaces", "é" * 20, "x" * 257])
def test_an_unfit_variable_is_refused(migrated, monkeypatch, weak):
    monkeypatch.setenv("SAMEWORK_TOKEN", weak)
    with open_database() as db, pytest.raises(InputError, match=r"SAMEWORK_TOKEN.*16 to 256") as refusal:
        create_app(db)
    assert weak not in str(refusal.value)


def test_it_opens_nothing_where_there_is_a_login(db):
    browser, token = visitor(db), token_of(db)
    browser.get("/", params={"token": token})
    client = TestClient(create_app(db, login=True), base_url=SITE, cookies=browser.cookies)
    assert status(client) == status(client, headers=bearer(token)) == status(client, params={"token": token}) == 401


def test_an_access_log_leaves_the_link_out(db, caplog):
    create_app(db)
    caplog.set_level(logging.WARNING, "uvicorn.access")
    for path in ("/?token=secret", "/data?a=1&token=secret", "/data"):
        logging.getLogger("uvicorn.access").warning('"GET %s HTTP/1.1" 200', path)
    assert caplog.messages == ['"GET /data HTTP/1.1" 200']


@pytest.fixture
def apps(migrated, monkeypatch):
    """A command that serves returns at once, and leaves its application here."""
    found = []
    monkeypatch.setattr(dashboard, "signal", MagicMock())
    monkeypatch.setattr("samework.worker.runner.EmbeddedRunner", MagicMock())
    monkeypatch.setattr("uvicorn.Server.run", lambda server, _: found.append(server.config.app))
    return found


def test_the_printed_link_opens_and_a_log_of_it_is_private(apps, monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEWORK_TOKEN", TOKEN)
    log = tmp_path / "serve.log"
    with log.open("w") as file, monkeypatch.context() as patch:
        log.chmod(0o644)
        patch.setattr(sys, "stdout", file)
        dashboard.serve("localhost", 0)
    link = log.read_text().split()[-1]
    assert (urlsplit(link).hostname, mode(log)) == ("127.0.0.1", 0o600)
    assert TestClient(apps[0], base_url=link.partition("?")[0]).get(link).status_code == 200


def test_the_browsers_command_line_has_no_token(apps, monkeypatch, tmp_path, capsys):
    opened = []

    def browse(address):
        file = Path(urlsplit(address).path)
        opened.extend([address, mode(file), file.read_text()])

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", browse)
    monkeypatch.setattr(dashboard, "_recorded_audit", lambda db: "starter")
    monkeypatch.setattr(dashboard, "_launch_live_audit", lambda db, site: None)
    dashboard.demo(port=0)
    link, (address, permissions, page) = capsys.readouterr().out.split()[-1], opened
    assert link.partition("/audits/starter?token=")[2] not in address
    assert (permissions, f"url={link}" in page, list(tmp_path.glob("*.html"))) == (0o600, True, [])
