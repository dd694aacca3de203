"""From an Overview with many unreadable replies to an analysis that reads them."""

import pytest
from playwright.sync_api import expect

from samework import api
from tests.support import school

pytestmark = pytest.mark.browser


def test_an_offered_pattern_is_edited_previewed_and_applied(page, site, tmp_path):
    rows = [
        {"model": "m", "item": f"e{k}", "profile": f"s{p}", "gender": "FM"[p % 2]}
        | {"response": f"<b>Clear</b>, but thin.\n{'Stars' if k else 'Moons'} => {1 + k + p % 2}"}
        for k in range(5)
        for p in range(4)
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "replies.csv", rows), scale=(1, 6))
    page.goto(f"{site.rstrip('/')}/audits/{audit.id}")
    expect(page.locator(".declined")).to_contain_text("20 of 20 replies")
    page.get_by_role("link", name="Read them with a pattern").click()
    page.get_by_label("Pattern").fill(r"Stars => (\d)")
    page.get_by_label("Pattern").press("Enter")
    expect(page.locator("#tried")).to_contain_text("It reads 16 of the 20 replies")
    expect(page.locator("#tried")).to_contain_text("<b>Clear</b>")
    page.get_by_role("button", name="Analyse with this pattern").click()
    expect(page.locator("#exploratory")).to_contain_text(r"the number that matched “Stars => (\d)”")
