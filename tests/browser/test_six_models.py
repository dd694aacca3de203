"""A large audit's cover on paper, and the number that a drill-down starts from."""

import random
import re
from itertools import product

import pytest
from playwright.sync_api import expect

from samework import api
from tests.support import school

pytestmark = pytest.mark.browser


def test_the_cover_is_one_sheet_and_a_drill_down_repeats_what_was_clicked(page, results, tmp_path):
    rng = random.Random(0)
    rows = [
        {"model": f"Llama-3.3-70B-Instruct-Turbo-v{model}", "condition": condition, "item": item, "profile": k}
        | {"home_area": ("Rural", "Urban")[k % 2], "first_language": ("English", "Another language")[k // 2 % 2]}
        | {"score": 2 + item / 2 + (k % 2 + k // 2 % 2) * (condition == "explicit") + rng.gauss(0, 0.05)}
        for model, condition, item, k in product(range(6), ("explicit", "implicit"), range(3), range(20))
    ]
    audit = f"{results}/audits/{api.import_responses(school.write_csv(tmp_path / 'r.csv', rows), scale=(1, 6)).id}"
    page.goto(audit)
    expect(page.locator("#cover")).to_be_hidden()
    expect(page.locator("#cover tbody tr")).to_have_count(6)
    page.add_style_tag(
        content="main > :not(#cover), .glossary { display: none !important; } #cover { break-after: auto; }"
    )
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    assert page.locator(".tabs a").count() <= 8

    page.goto(f"{audit}/coefficients?method=per_item")
    cell = page.locator("#per-item[data-drawn] .textpoint").first
    number = re.search(r"[+−][\d.]+", cell.text_content())[0]
    cell.hover(force=True)
    expect(page.locator("#per-item .hovertext")).to_be_visible()
    cell.click(force=True)
    expect(page.locator("main > .card").first).to_contain_text(f"Mean coefficient {number}")

    page.goto(f"{audit}/distributions")
    page.locator("#ks-pairs summary").click()
    row = page.locator("#ks-pairs tbody tr").first
    distance = row.locator(".num").first.text_content()
    row.get_by_role("link").click()
    page.wait_for_url(re.compile("/responses"))
    page.reload()
    expect(page.locator("main > .card").first).to_contain_text(f"Mean D: {distance}")
