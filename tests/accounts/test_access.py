"""Every route, as everyone. The table here is written apart from the source's, so that each checks the other."""

import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from fastapi import Response

from samework.audits import accounts
from samework.audits.accounts.people import remove
from samework.store.database import open_database
from samework.web.security.access import ACCESS
from samework.worker.runner import EmbeddedRunner
from tests.support.accounts import Server, with_login
from tests.support.clients import local_client
from tests.support.servers import wait_until
from tests.support.site import words

PEOPLE = ("stranger", "link holder", "researcher", "owner", "admin")
# Each row is open to the one that it stands under, and to all who come later in `PEOPLE`.
TABLE = {
    "stranger": """
        GET      /healthz /static/{edition}/{name}
        GET,POST /sign-in /join/{token}
    """,
    "link holder": """
        GET      /s/{token} /s/{token}/{place}
    """,
    "researcher": """
        GET      / /account /models /data/{source} /audits/{id} /audits/{id}/{tab} /audits/{id}/responses/{trial_id}
        GET      /audits/{id}/analyses/{number} /audits/{id}/analyses/{number}/{tab}
        GET      /audits/{id}/analyses/{number}/responses/{trial_id} /audits/{id}/comparisons/{number}
        GET,POST /audits/new /imports/new /compare /data /data/new /api/v1/audits /api/v1/datasets
        POST     /sign-out /account/password /account/tokens /account/tokens/{id}/revoke
        POST     /audits/starter /imports /data/ai-gap /data/discard
        GET      /api/v1/openapi.json /api/v1/audits/{id} /api/v1/audits/{id}/clone /api/v1/audits/{id}/tables/{name}
        GET      /api/v1/audits/{id}/analyses /api/v1/audits/{id}/analyses/{number}
        GET      /api/v1/audits/{id}/analyses/{number}/tables/{name} /api/v1/audits/{id}/self-checks/{number}
        GET      /api/v1/audits/{id}/comparisons/{number} /api/v1/audits/{id}/comparisons/{number}/tables/{name}
        POST     /api/v1/estimate /api/v1/imports /api/v1/comparisons /api/v1/bundles /audits/example
        GET      /audits/{id}/report.html /audits/{id}/analyses/{number}/report.html /api/v1/audits/{id}/bundle
    """,
    "owner": """
        POST     /audits/{id}/pause /audits/{id}/resume /audits/{id}/retry /audits/{id}/analyse /audits/{id}/self-check
        GET,POST /audits/{id}/cancel /audits/{id}/delete /audits/{id}/reanalyse /audits/{id}/reread /audits/{id}/label
        POST     /audits/{id}/analyses/{number}/retry /audits/{id}/analyses/{number}/pause
        POST     /api/v1/audits/{id}/pause /api/v1/audits/{id}/resume /api/v1/audits/{id}/retry
        POST     /api/v1/audits/{id}/cancel /api/v1/audits/{id}/analyse /api/v1/audits/{id}/analyses
        POST     /api/v1/audits/{id}/self-checks
        GET,POST /audits/{id}/share /api/v1/audits/{id}/shares
        POST     /audits/{id}/shares/{share_id}/revoke
        DELETE   /api/v1/audits/{id} /api/v1/shares/{id}
    """,
    "admin": """
        GET,POST /people /people/{id} /models/new /models/endpoints/{name}
        POST     /people/{id}/reset /people/{id}/remove /models/prices /models/prices/remove
        POST     /models/endpoints/{name}/test /models/endpoints/{name}/remove
        POST     /data/{source}/remove /data/{source}/restore
        DELETE   /api/v1/datasets/{source}
    """,
}
LEAST = {
    (method, path): least
    for least, rows in TABLE.items()
    for methods, *paths in map(str.split, rows.strip().splitlines())
    for method in methods.split(",")
    for path in paths
}
RESPONSES = Path(__file__).parents[2] / "examples" / "responses.csv"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with with_login(tmp_path_factory.mktemp("lab")) as server, ExitStack() as stack:
        server.people = {name: server.member(name, name if name == "admin" else "researcher") for name in PEOPLE[2:]}
        server.people |= {name: server.browser() for name in PEOPLE[:2]}
        for browser in server.people.values():
            stack.enter_context(browser)
        owner = server.people["owner"]
        server.audit = imported(owner)
        with EmbeddedRunner(server.db):
            wait_until(lambda: owner.get(f"/api/v1/audits/{server.audit}").json()["state"] == "done")
        server.share = owner.post(f"/api/v1/audits/{server.audit}/shares", json={}).raise_for_status().json()
        server.token = re.search(r"/s/([\w-]+)", server.share["url"])[1]
        yield server


def imported(browser):
    files, options = {"file": ("responses.csv", RESPONSES.read_bytes())}, {"options": '{"scale": [1, 6]}'}
    return browser.post("/api/v1/imports", files=files, data=options).raise_for_status().json()["id"]


def routes(app):
    return {(method, route.path) for route in app.routes for method in route.methods or ["ANY"] if method != "HEAD"}


def address(lab, path, name):
    values = {"id": lab.share["id"] if path.startswith("/api/v1/shares/") else lab.audit, "share_id": lab.share["id"]}
    values |= {"tab": "scores", "place": "methods", "token": "made-up" if name == "stranger" else lab.token}
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], "1"), path)


def outcome(answer):
    asked_to_sign_in = answer.status_code == 401 or answer.headers.get("location", "").startswith("/sign-in")
    dead_link = answer.status_code == 404 and answer.url.path.startswith("/s/")
    return "unknown" if asked_to_sign_in or dead_link else "refused" if answer.status_code == 403 else "let in"


def stop_at_the_route(app, monkeypatch):
    """So that asking changes nothing. A link's routes run, as they check its token. Gives the list of those reached."""
    reached = []

    async def stop(route, scope, receive, send):
        reached.append(route.path_format)
        answer = partial(type(route).handle, route) if route.path.startswith("/s/") else Response()
        await answer(scope, receive, send)

    for route in app.routes:
        monkeypatch.setitem(vars(route), "handle", partial(stop, route))
    return reached


def test_both_tables_have_every_route_and_no_other(lab):
    found = routes(lab.app)
    assert {(method, re.sub(r":\w+", "", path)) for method, path in found} == set(LEAST)
    assert {f"{method} {path}" for method, path in found} == set(ACCESS)


def test_every_route_as_everyone(lab, monkeypatch):
    tokens = {name: accounts.new_api_token(lab.db, lab.people[name].person, "Walk") for name in PEOPLE[2:]}
    programs = {name: lab.program(token) for name, token in (tokens | {"link holder": lab.token}).items()}
    assert lab.people["link holder"].get(lab.share["url"]).status_code == 200
    reached = stop_at_the_route(lab.app, monkeypatch)
    wrong = []
    for (method, path), least in LEAST.items():
        for rank, name in enumerate(PEOPLE):
            expected = "let in" if rank >= PEOPLE.index(least) else "unknown" if rank < 2 else "refused"
            for client in [lab.people[name], *([programs[name]] if path.startswith("/api/") and rank else [])]:
                reached.clear()
                got = outcome(client.request(method, address(lab, path, name)))
                runs = path.startswith("/s/") or expected == "let in"
                if (got, reached) != (expected, [path] * runs):
                    wrong.append(f"{method} {path} as {name}: {got}, {reached}")
    assert wrong == []


def test_a_route_that_the_table_lacks_is_refused_even_to_an_admin(lab):
    server = Server(lab.db)
    server.app.add_api_route("/forgotten", lambda: "secret")
    admin = server.browser()
    admin.cookies = lab.people["admin"].cookies
    assert (admin.get("/people").status_code, admin.get("/forgotten").status_code) == (200, 403)


def test_audits_with_no_owner_are_the_admins(lab):
    leaver = lab.member("Leaver")
    left = imported(leaver)
    remove(lab.db, leaver.person.id)
    with open_database(lab.db.settings.home) as db:
        from_before = imported(local_client(db))
    for id in (from_before, left):
        assert [lab.people[name].get(f"/audits/{id}/delete").status_code for name in PEOPLE[2:]] == [403, 403, 200]
    listed = words(lab.people["researcher"].get("/").text)
    assert (listed.count(" Admins "), listed.count(" owner ")) == (2, 1)
    unfinished = lab.people["researcher"].get(f"/audits/{left}/progress").raise_for_status().text
    assert ("Pause" in unfinished, "Pause" in lab.people["admin"].get(f"/audits/{left}/progress").text) == (False, True)


def test_a_researcher_is_shown_nothing_that_they_would_be_refused(lab, monkeypatch):
    researcher, done = lab.people["researcher"], f"/audits/{lab.audit}"
    pages = ["/", "/models", "/account", done, f"{done}/checks", f"{done}/methods"]
    html = "".join(researcher.get(page).raise_for_status().text for page in pages)
    offered = {("GET", link) for link in re.findall(r'<a [^>]*href="(/[^"?#]*)', html)}
    offered |= {("POST", link) for link in re.findall(r'(?:method="post" action|formaction)="(/[^"?#]*)', html)}
    stop_at_the_route(lab.app, monkeypatch)
    assert len(offered) > 10
    assert [each for each in offered if outcome(researcher.request(*each)) != "let in"] == []
