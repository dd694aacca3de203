import pytest
from playwright.sync_api import expect

from samework.web.app import create_app
from samework.worker.runner import EmbeddedRunner
from tests.support.chromium import chromium, let_in, watched_page
from tests.support.site import served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    """One Chromium for the folder. Each test has its own cookies and cache."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """The test fails if the console showed an error, or a request left this machine."""
    with watched_page(browser, lambda url: "://127.0.0.1:" in url or url.startswith("data:")) as (page, troubles):
        yield page
    assert troubles == []


@pytest.fixture
def results(page, db):
    """The dashboard's address. Nothing runs the audits that it launches."""
    with served(app := create_app(db)) as url:
        yield let_in(page, app.state.token.link(f"{url}/"))


@pytest.fixture
def site(results, db):
    """As `results`, with a runner."""
    with EmbeddedRunner(db):
        yield results
