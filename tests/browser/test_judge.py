"""A judged outcome from the form, and its check by keyboard."""

import pytest
from playwright.sync_api import expect

from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import judges

pytestmark = pytest.mark.browser


def test_a_judge_is_tried_launched_and_checked(page, site, db, endpoint, spec):
    endpoint.models |= {"tutor": judges.discouraging, "judge": judges.judge}
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{site.rstrip('/')}/audits/new")
    page.get_by_label("SmolLM2-135M").uncheck()
    page.get_by_label("Other models").fill("lab/tutor")
    page.locator("[name=tasks][value=feedback]").check()
    page.locator("[name=tasks][value=scoring]").uncheck()
    page.locator("[id='feedback.sample']").fill("2")
    page.locator("[id='upload-profiles.source']").set_input_files(judges.with_a_judge(spec)["profiles"]["source"])
    expect(page.locator("#preview")).to_contain_text("24 profiles")
    page.get_by_role("checkbox", name="Placebos").uncheck()
    for metric in page.locator("[name='feedback.metrics']:enabled:not([value=words])").all():
        metric.uncheck()
    outcomes = page.locator("#feedback-outcomes")
    outcomes.locator("summary").first.click()
    outcomes.get_by_role("button", name="Judge: lowers expectations").click()
    outcomes.get_by_label("The judge").fill("lab/judge")
    expect(page.locator("#preview")).to_contain_text(f"are sent to {endpoint.url}")
    page.get_by_role("button", name="Try three calls").click()
    expect(page.locator("#tried .read b")).to_have_count(3)

    page.get_by_role("button", name="Launch the audit").click()
    expect(page.locator(".statements").first).to_contain_text("lowers expectations (model-labelled)")
    page.get_by_role("link", name="Judge", exact=True).click()
    page.get_by_role("link", name="Label a sample").click()
    for key, place in (("y", 1), ("b", 2), (None, 1), (None, 2), (None, 3)):
        expect(page.locator("#place")).to_contain_text(f"Reply {place} of")
        page.wait_for_load_state()
        page.keyboard.press(key or ("y" if "should not" in page.locator(".reply").inner_text() else "n"))
    expect(page.locator("#place")).to_contain_text("Reply 4 of")
    page.get_by_role("link", name="stop").click()
    expect(page.locator("#agreement tbody tr").first).to_contain_text("Every reply3 100%")
