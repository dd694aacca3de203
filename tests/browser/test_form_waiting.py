"""The form says at once what a try or a launch is waiting for."""

import threading

import pytest
from playwright.sync_api import expect

from samework.domain.spec import SavedEndpoint
from samework.store import endpoints

pytestmark = pytest.mark.browser


def test_the_model_and_the_limit_are_named_until_the_answer_comes(page, results, db, endpoint):
    seen = threading.Event()
    endpoint.models["slow"] = lambda call: "Score: 4" if seen.wait(30) else "Never seen"
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{results}/audits/new?model=lab/slow")
    status = page.locator("#launch").get_by_role("status").filter(has_text="Waiting for lab/slow")

    page.get_by_role("button", name="Try three calls").click()
    expect(status).to_contain_text("given up after 45 seconds", timeout=10_000)
    seen.set()

    expect(page.locator("#tried")).to_contain_text("Counts as 4.")
    expect(status).to_have_count(0)
