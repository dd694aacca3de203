"""What `serve` answers while it still imports the rest of the dashboard."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from starlette.testclient import TestClient

from samework.audits.bundles import open_example
from samework.cli import dashboard
from samework.frontend.render import asset_url
from samework.web.app import create_app
from samework.web.front import Front

SITE = "http://127.0.0.1"
SLOW = {"alembic", "fastapi", "numpy", "rich", "samework.datasets", "samework.metrics", "samework.providers"}


@contextmanager
def still_loading(db, *, login=False):
    """Gives a client with no token, the front, and an event that lets the rest load."""
    front, may_load = Front(db, login=login), threading.Event()
    with front.loading(lambda: may_load.wait() and create_app(db, login=login), on_failure=may_load.set):
        try:
            yield TestClient(front, base_url=SITE, follow_redirects=False), front, may_load
        finally:
            may_load.set()


def test_the_list_of_audits_imports_nothing_slow(db):
    audit = open_example(db)
    script = """
import sys, samework.cli
from starlette.testclient import TestClient
from samework.store.database import open_database
from samework.web.front import Front
with open_database() as db:
    app = Front(db, login=False).app
    assert sys.argv[1] in TestClient(app).get(app.state.token.link("http://127.0.0.1/")).text
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script, audit.id], text=True).split()
    assert SLOW & set(loaded) == set()


def test_the_list_is_served_at_once_and_other_pages_wait_for_the_rest(db):
    with still_loading(db) as (client, front, may_load), ThreadPoolExecutor(1) as pool:
        first = client.get(front.app.state.token.link("/"), follow_redirects=True)
        second = pool.submit(client.get, "/models")
        assert (first.status_code, client.get(asset_url("base.css")).status_code, second.done()) == (200, 200, False)
        may_load.set()
        assert second.result(60).status_code == 200
        assert client.get("/").text == first.text


@pytest.mark.parametrize(("login", "refusal"), [(False, 401), (True, 303)])
def test_a_stranger_is_refused_before_and_after_the_rest_has_loaded(db, login, refusal):
    with still_loading(db, login=login) as (client, _, may_load):
        assert client.get("/").status_code == refusal
        may_load.set()
        assert [client.get(path).status_code for path in ("/models", "/")] == [refusal] * 2


def test_serve_stops_with_the_error_if_the_rest_cannot_load(migrated, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setitem(sys.modules, "samework.worker.runner", None)
    with pytest.raises(ImportError, match=r"samework\.worker\.runner"):
        dashboard.serve(port=0)
