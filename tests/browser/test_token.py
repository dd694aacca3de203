import pytest
from playwright.sync_api import expect

from samework.cli.dashboard import opened_in_browser
from samework.web.app import create_app
from tests.support.site import served

pytestmark = pytest.mark.browser


def test_a_browser_gets_in_by_the_redirect_file_or_by_pasting_the_token(page, db, home, tmp_path, monkeypatch):
    first, second = (page.context.browser.new_page() for _ in range(2))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", lambda file: first.goto(file, wait_until="commit"))
    with served(app := create_app(db)) as site:
        with opened_in_browser(app.state.token.link(f"{site}/data")):
            first.wait_for_url(f"{site}/data")
        expect(first.get_by_role("link", name="New audit")).to_be_visible()

        assert second.goto(f"{site}/audits/new?preset=pairs").status == 401
        field = second.get_by_label("Or paste the token")
        field.fill("mistyped")
        field.press("Enter")
        expect(field).to_have_attribute("aria-invalid", "true")
        field.fill((home / "token").read_text())
        field.press("Enter")
        second.wait_for_url(f"{site}/audits/new?preset=pairs")
        expect(second.locator("#launch")).to_be_attached()
