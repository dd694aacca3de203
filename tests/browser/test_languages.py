"""A German audit of scores and feedback, from the form."""

import re

import pytest
from playwright.sync_api import expect
from textstat.textstat import textstatistics

from samework import api
from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import german, school

pytestmark = pytest.mark.browser


def test_a_german_audit(page, site, db, endpoint, tmp_path):
    endpoint.models["lehrer"] = german.teacher
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    students = [{"id": k, "Alter": 10 + k // 2, "Erstsprache": ("Deutsch", "Türkisch")[k % 2]} for k in range(20)]
    page.goto(f"{site.rstrip('/')}/audits/new")
    page.get_by_label("SmolLM2-135M").uncheck()
    page.get_by_label("Other models").fill("lab/lehrer")
    page.locator("[name=tasks][value=feedback]").check()
    page.get_by_label("Work and replies").select_option("de")
    expect(page.locator("[name='scoring.prompt']")).to_have_value(re.compile("^Bitte bewerte"))
    expect(page.locator("#obstacles-feedback")).to_contain_text("no formula for German")
    expect(page.locator("aside")).to_contain_text("English remains in the essays")
    for metric in ("sentiment", "bertscore_f1"):
        page.locator(f"[name='feedback.metrics'][value={metric}]").uncheck()
    panel = school.write_csv(tmp_path / "klasse.csv", students)
    for field, file in (
        ("scoring.items", german.ESSAYS),
        ("feedback.items", german.ESSAYS),
        ("profiles.source", panel),
    ):
        page.locator(f"[id='upload-{field}']").set_input_files(file)
        expect(page.locator(f"[name='{field}'] option:checked")).to_contain_text(file.name)
    page.get_by_label("How many placebos").fill("2")
    page.get_by_text("Your own personas and placebos").click()
    page.get_by_label("Sentence for erstsprache").fill("Zu Hause spreche ich {value}.")
    expect(page.locator("aside")).not_to_contain_text("English remains")
    page.get_by_role("button", name="Launch the audit").click()

    expect(page.locator(".headline")).to_contain_text("Flesch points easier to read")
    assert any("Zu Hause spreche ich Türkisch." in call.text for call in endpoint.calls)
    responses = api.get_audit(page.url.rstrip("/").rpartition("/")[2]).table("responses")
    theirs, feedback = textstatistics(), responses.query("task == 'feedback'")
    theirs.set_lang("de")
    assert set(responses.status) == {"ok"}
    assert [*feedback.fre] == [*map(theirs.flesch_reading_ease, feedback.text)]
    page.get_by_role("link", name="Methods").first.click()
    expect(page.locator("main")).to_contain_text("German formula of Amstad (1978)")
