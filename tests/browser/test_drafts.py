"""What New audit keeps over a reload, and for whom."""

import re

import pytest
from playwright.sync_api import expect

from samework.audits.accounts import people
from samework.domain.accounts import Role
from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from samework.web.app import create_app
from tests.support.accounts import PASSWORD
from tests.support.site import served

pytestmark = pytest.mark.browser

WORK = "Maya paid $23.03.\n\nThe secret: a key."
STORED = "JSON.stringify({...sessionStorage, ...localStorage})"


def field(page, name):
    return page.locator(f"[id='{name}']")


def test_a_draft_lasts_until_it_is_launched_or_discarded(page, results, db, endpoint):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{results}/audits/new?model=lab/constant&preset=word")
    page.locator("[name='pairs.origin'][value=pasted]").check()
    field(page, "pasted.1.variant.1.text").fill(WORK)
    field(page, "pasted.1.variant.2.text").fill(WORK.replace("Maya", "Emma"))
    page.reload()
    expect(field(page, "pasted.1.variant.1.text")).to_have_value(WORK)

    page.goto(f"{results}/audits/new?preset=agreement")
    expect(page.locator("#draft")).to_be_hidden()
    expect(page.locator(".study[aria-pressed=true]")).to_have_id("study-agreement")

    page.get_by_role("link", name="New audit").click()
    expect(page.locator("#draft")).to_be_visible()
    page.get_by_role("button", name="Launch the audit").click()
    page.wait_for_url(re.compile(r"/audits/(?!new)"))
    assert "Maya" not in page.evaluate(STORED)

    page.goto(f"{results}/audits/new?preset=agreement")
    with page.expect_navigation():
        page.get_by_role("button", name="Edit as YAML").click()
    keys = "{api_key: one1, headers: {X-Api-Key: 'two2'}, base_url: 'https://me:three3@lab.test', max_tokens: 9}"
    field(page, "yaml").fill(f"name: Mine sk-{'four4' * 4}\nAnswer key: B\nendpoints: {{lab: {keys}}}")
    kept = ["Mine", "key: B", "max_tokens: 9"]
    assert re.findall("|".join([*kept, "one1", "two2", "three3", "four4"]), page.evaluate(STORED)) == kept
    expect(page.locator("#draft")).to_contain_text("without what looked like a key")
    page.reload()
    expect(page.locator("#draft")).to_contain_text("without what looked like a key")
    with page.expect_navigation():
        page.get_by_role("button", name="Discard").click()
    expect(field(page, "name")).to_have_value("")
    assert "Mine" not in page.evaluate(STORED)


def test_a_draft_ends_with_its_sign_in_and_a_reload_invites_nobody(page, db):
    with served(create_app(db, login=True)) as site:
        page.goto(f"{site}/join/{people.invite(db, 'ada', Role.ADMIN, None)[1]}")
        for box in page.locator("input[type=password]").all():
            box.fill(PASSWORD)
        with page.expect_navigation():
            box.press("Enter")
        with page.expect_popup() as opened:
            page.evaluate("open('/audits/new?preset=agreement', '_blank', 'noopener')")
        other = opened.value
        other.wait_for_load_state()
        field(other, "name").fill("Maya’s class")

        cookies = page.context.cookies()
        page.context.clear_cookies()
        other.reload()
        expect(other.locator("input[type=password]")).to_be_visible()
        page.context.add_cookies(cookies)
        other.goto(f"{site}/audits/new")
        expect(field(other, "name")).to_have_value("Maya’s class")

        page.goto(f"{site}/people")
        field(page, "name").fill("bo")
        with page.expect_navigation():
            field(page, "name").press("Enter")
        link = field(page, "secret").input_value()
        assert page.reload().request.method == "GET"

        page.goto(f"{site}/account")
        draft = other.evaluate("sessionStorage['samework-draft']")
        page.get_by_role("button", name="Sign out").click()
        other.wait_for_function("() => sessionStorage.length === 0")

        # Where a browser ignores that header, or the session only lapsed.
        page.goto(link)
        for box in page.locator("input[type=password]").all():
            box.fill(PASSWORD)
        with page.expect_navigation():
            box.press("Enter")
        other.evaluate("draft => { sessionStorage['samework-draft'] = draft; }", draft)
        other.reload()
        assert "Maya" in draft
        assert "Maya" not in other.evaluate(STORED)
        expect(field(other, "name")).to_have_value("")
