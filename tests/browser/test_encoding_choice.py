"""Choosing a file's encoding, in a real browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

RUSSIAN = "Я думаю что уроки должны начинаться позже"


@pytest.mark.parametrize(("start", "rows"), [("/data", "#raw"), ("/imports/new", "#first-rows")])
def test_the_encoding_is_asked_for_and_can_be_changed(page, results, start, rows):
    page.goto(results + start)
    file = {"name": "marks.csv", "mimeType": "text/csv", "buffer": f"id,text\n1,{RUSSIAN}\n".encode("cp1251")}
    page.locator("input[type=file]").first.set_input_files(file)
    if start == "/imports/new":
        page.get_by_role("button", name="See how it is read").click()
    page.get_by_label("Encoding").select_option("mac_roman")
    page.get_by_role("button", name="See how it is read").click()
    expect(page.locator("#format")).to_contain_text("Mac Roman")

    page.get_by_label("Encoding").select_option("cp1251")
    expect(page.locator("#format")).to_contain_text("Windows-1251")
    expect(page.locator(rows)).to_contain_text(RUSSIAN[:20])
