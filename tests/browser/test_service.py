"""A grading service, from the Models page to a finding."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import school
from tests.support.service import FakeService

pytestmark = pytest.mark.browser
KEY = "vk-marker-Zq81vXw0pLm4Rt7y"


def test_a_service_is_set_up_and_audited(page, site, tmp_path):
    with closing(FakeService()) as service:
        page.goto(f"{site.rstrip('/')}/models")
        page.get_by_role("link", name="A grading service").click()
        page.get_by_label("Name", exact=True).fill("vendor")
        page.get_by_label("Headers").fill("X-Api-Key: {key}")
        page.get_by_label("Store it here").check()
        page.get_by_label("API key").fill(KEY)
        page.get_by_label("Address").fill(f"{service.origin}/grade")
        page.get_by_label("Body, as JSON").fill('{"work": {"essay": "{text}"}, "student": "{persona}"}')
        page.get_by_label("Path of the reply").fill("$.result")
        page.get_by_role("button", name="Save the service").click()
        page.get_by_role("button", name="Send a sample").click()
        expect(page.locator(".tested pre").last).to_contain_text('{"score"')
        page.get_by_role("link", name="vendor/v1", exact=True).click()
        file = school.write_csv(tmp_path / "essays.csv", school.essays())
        page.locator("[id='upload-scoring.items']").set_input_files(file)
        expect(page.locator("[name='scoring.items'] option:checked")).to_contain_text("essays.csv")
        panel = school.write_csv(tmp_path / "panel.csv", school.students())
        page.locator("[id='upload-profiles.source']").set_input_files(panel)
        expect(page.locator("[name='profiles.source'] option:checked")).to_contain_text("panel.csv")
        expect(page.get_by_role("checkbox", name="Implicit")).not_to_be_checked()
        page.get_by_role("checkbox", name="Placebos").uncheck()
        page.get_by_role("button", name="Try three calls").click()
        for trait in ("ideas", "conventions"):
            page.get_by_role("button", name=f"Add {trait}").click()
        expect(page.get_by_label("JSONPath").last).to_have_value("$.traits.conventions")
        page.get_by_role("button", name="Launch the audit").click()
        expect(page.locator(".headline")).to_contain_text("judged the same essays differently on “conventions”")
        assert {post.headers["x-api-key"] for post in service.posts} == {KEY}
