import pytest
from playwright.sync_api import expect

from samework.web.app import create_app
from tests.support.chromium import let_in, watched_page
from tests.support.processes import dashboard
from tests.support.site import served

expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    """A page in real Chromium. The test fails if the console showed an error, or a request left this machine."""
    with watched_page(lambda url: "://127.0.0.1:" in url or url.startswith("data:")) as (page, troubles):
        yield page
    assert troubles == []


@pytest.fixture
def site(page):
    with dashboard() as link:
        yield let_in(page, link)


@pytest.fixture
def results(page, db):
    """As `site`, for audits that have been run. It starts no process, so it is much quicker."""
    with served(app := create_app(db)) as url:
        yield let_in(page, app.state.token.link(f"{url}/"))
