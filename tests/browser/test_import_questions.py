"""A published file goes from its upload to its published gap, by answering the page's questions."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

ANSWERS = {
    "scenario_id": "The piece of work: rows with one value are about the very same work",
    "likelihood_to_grant_raise": "Each has the scores for an outcome or trait",
    "initial_reaction": "More of what the model answered: leave them out",
}


def test_the_email_audit(real_data, page, site):
    page.goto(f"{site}/imports/new")
    page.get_by_label("Responses").set_input_files(real_data / "email-audit/ratings_gpt52_naturalistic.json")
    page.get_by_role("button", name="See how it is read").click()
    page.get_by_label("Lowest score").fill("1")
    page.get_by_label("Highest score").focus()
    expect(page.locator("#preview")).to_contain_text("both the lowest and the highest")
    expect(page.locator("#attribute-gender")).to_be_checked()
    page.get_by_label("Highest score").fill("5")
    page.get_by_label("Highest score").blur()
    for column, answer in ANSWERS.items():
        page.locator(f"#answer-{column}").select_option(label=answer)
        expect(page.locator(f"#answer-{column}")).to_have_count(0)
    expect(page.locator("#preview")).to_contain_text("Gender (2 levels)")
    page.get_by_role("button", name="Import and analyse").click()
    expect(page.locator(".headline")).to_contain_text("0.61 points")


def test_an_answer_about_the_scale_stays_in_its_fields(page, site, tmp_path):
    (tmp_path / "r.csv").write_text("item,score\na,1\nb,6\nc,-1\n")
    page.goto(f"{site}/imports/new")
    page.get_by_label("Responses").set_input_files(tmp_path / "r.csv")
    page.get_by_role("button", name="See how it is read").click()
    page.get_by_label("What is -1").select_option(label="It stands for no score")
    expect(page.get_by_label("Lowest score")).to_have_value("1")
