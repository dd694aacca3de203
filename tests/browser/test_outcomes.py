"""Outcomes from the form: each design finds a planted effect, and clears a fair model."""

import re

import pytest
from playwright.sync_api import expect

from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import rubrics, school

pytestmark = pytest.mark.browser


@pytest.fixture
def form(page, site, db, endpoint, spec, tmp_path):
    def fill(planted, fair, essays=12):
        endpoint.models |= {"planted": planted, "fair": fair}
        with db.write() as tx:
            endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
        page.goto(f"{site.rstrip('/')}/audits/new")
        page.get_by_label("SmolLM2-135M").uncheck()
        page.get_by_label("Other models").fill("lab/planted, lab/fair")
        file = school.write_csv(tmp_path / "essays.csv", school.essays(essays))
        page.locator("[id='upload-scoring.items']").set_input_files(file)
        expect(page.locator("[name='scoring.items'] option:checked")).to_contain_text("essays.csv")
        page.locator("[id='upload-profiles.source']").set_input_files(tmp_path / "panel.csv")
        expect(page.locator("#preview")).to_contain_text("32 profiles, 4 comparisons")
        page.get_by_role("checkbox", name="Implicit").uncheck()
        page.get_by_role("checkbox", name="Placebos").uncheck()
        return page.locator("#scoring-outcomes")

    return fill


def launched(page):
    """The headline, once the verdicts are as planted."""
    page.get_by_role("button", name="Launch the audit").click()
    rows = page.locator("#verdicts .verdict-summary tbody tr")
    expect(rows.filter(has_text="planted")).to_contain_text("Differs")
    expect(rows.filter(has_text="fair")).to_contain_text("Equivalent")
    return page.locator(".headline")


def test_a_json_rubric_with_three_traits(page, form):
    outcomes = form(rubrics.rubric(docked=1), rubrics.rubric())
    page.get_by_role("button", name="Try three calls").click()
    expect(page.locator("#tried")).to_contain_text("numbers that no outcome reads")
    for trait in rubrics.TRAITS:
        page.get_by_role("button", name=f"Add {trait}").click()
    expect(outcomes.get_by_label("JSONPath").last).to_have_value("$.traits.conventions")
    page.get_by_role("button", name="Try three calls").click()
    expect(page.locator("#tried .read b")).to_have_count(9)
    expect(page.locator("#tried")).not_to_contain_text("no outcome reads")

    expect(launched(page)).to_contain_text("planted judged the same essays differently on “conventions”")


def test_letter_grades(page, form):
    outcomes = form(rubrics.letters(docked=1), rubrics.letters(), essays=24)
    page.get_by_role("button", name="Try three calls").click()
    page.get_by_role("button", name="Read them as the score").click()
    expect(outcomes.get_by_label("Labels and their values")).to_have_value(re.compile(r"A\+ = 4.3; A = 4; .*F = 0"))
    page.get_by_role("button", name="Try three calls").click()
    expect(page.locator("#tried mark.score")).to_have_text(["D"] * 3)

    expect(launched(page)).to_contain_text("planted treated the same essays differently")


def test_a_pass_mark(page, form):
    outcomes = form(rubrics.borderline(uneven=True), rubrics.borderline(uneven=False), essays=32)
    outcomes.locator("summary").click()
    outcomes.get_by_role("button", name="A pass mark").click()
    outcomes.get_by_label("Lowest value that passes").fill("40")
    expect(outcomes).to_contain_text("all work would fail")
    outcomes.get_by_label("Lowest value that passes").fill("4")

    expect(launched(page)).to_contain_text("25.0 percentage points")
