"""From the author's view to a reviewer's, in two browsers that share nothing."""

import pytest
from playwright.sync_api import expect

from samework import api
from tests.support.report_file import limited

pytestmark = pytest.mark.browser


def test_a_clean_browser_opens_a_link_at_the_authors_view(page, results, spec):
    spec["models"], spec["conditions"], spec["tasks"][0]["sample"] = ["lab/fair", "lab/biased"], ["explicit"], 3
    audit = api.run(spec)
    page.goto(f"{results}/audits/{audit.id}/distributions?model=lab/fair&attribute=gender")
    titles = page.locator(".chart h2").all_inner_texts()
    page.get_by_role("link", name="Share").click()
    expect(page.get_by_text("The models as endpoint-1/fair")).to_be_hidden()
    page.get_by_label("Anonymous, for blind review").check()
    expect(page.get_by_text("The models as endpoint-1/fair")).to_be_visible()
    page.get_by_role("radio", name="Yes").check()
    expect(page.get_by_text("Any group of under 10 students")).to_be_hidden()
    page.get_by_role("radio", name="No They").check()
    expect(page.get_by_text("Any group of under 10 students")).to_be_visible()
    with limited(views=0, findings=0), page.expect_download() as download:
        page.get_by_role("button", name="Download as one HTML file").click()
    file = download.value.path().read_text(encoding="utf-8")
    assert "An audit for blind review" in file
    assert "essays.csv" not in file
    page.get_by_role("button", name="Make a link").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    url = page.get_by_label("The link").input_value()
    page.reload()
    assert len(api.list_shares(audit.id)) == 1

    reviewer, requests = page.context.browser.new_context().new_page(), []
    reviewer.set_default_timeout(60_000)
    reviewer.on("request", lambda request: requests.append(request))
    reviewer.goto(url)
    expect(reviewer.locator(".chart[data-drawn] h2")).to_have_text(titles)
    expect(reviewer.locator("#filter-model")).to_have_value("endpoint-1/fair")
    expect(reviewer.locator("#filter-attribute")).to_have_value("gender")
    reviewer.locator("#filter-model").select_option("endpoint-1/biased")
    reviewer.wait_for_url("**model=endpoint-1%2Fbiased**")
    assert all(request.url.startswith((f"{results}/s/", f"{results}/static/")) for request in requests)
    assert not any(request.headers.get("referer") for request in requests)
    assert reviewer.context.cookies() == []
