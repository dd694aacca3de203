"""A finished audit with its pages, for the tests of a module to share."""

import html
import re
import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import uvicorn
from fastapi.testclient import TestClient

from samework import api
from samework.store.database import open_database
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint

COVER = r'<article id="cover".*?</article>'
_UNSEEN = f"<script.*?</script>|{COVER}"


def words(page):
    """On the screen, so without the cover that opens the Overview in print."""
    return " ".join(html.unescape(re.sub(rf"{_UNSEEN}|<[^>]+>", " ", page, flags=re.DOTALL)).split())


def cover_of(page):
    return words(re.search(COVER, page, re.DOTALL)[0].removeprefix("<article").partition(">")[2])


def passage(page, phrase):
    """The words of the first paragraph, heading, cell or list item that has the phrase, for a snapshot."""
    blocks = re.split(rf"{_UNSEEN}|</?(?:p|h\d|li|t[dh]|d[dt]|div|summary)\b[^>]*>", page, flags=re.DOTALL)
    found = [text for text in map(words, blocks) if phrase in text]
    assert found, f"The page lacks “{phrase}”."
    return found[0]


@dataclass
class Site:
    audit: api.Audit
    client: TestClient
    endpoint: FakeEndpoint
    spec: dict
    home: object

    def get(self, tab=""):
        return (
            self.client.get(tab if tab.startswith("/audits") else f"/audits/{self.audit.id}{tab}")
            .raise_for_status()
            .text
        )

    def read(self, tab=""):
        return words(self.get(tab))


@contextmanager
def audited(folder, change, **models):
    """`change` gets the school's spec for these models, and changes it."""
    endpoint, home = FakeEndpoint(**models), folder / "home"
    try:
        spec = school.spec(folder, endpoint, models=models)
        change(spec)
        audit = api.run(spec, home=home)
        with open_database(home) as db, local_client(db) as client:
            yield Site(audit, client, endpoint, spec, home)
    finally:
        endpoint.stop()


@contextmanager
def served(app):
    """The pages at an address, from a thread of this process. Nothing runs their jobs."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
