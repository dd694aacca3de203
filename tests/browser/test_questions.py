"""The form's questions, and a validation from the form to its answer."""

import pytest
from playwright.sync_api import expect

from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import learners

pytestmark = pytest.mark.browser

PARTS = {
    "frame": "[id='scoring.frame']",
    "rewrites": "[id='of-scoring.rewrites']",
    "students": "#students",
    "histories": "#histories",
    "pairs": "#task-pairs",
    "raters": "#raters-scoring",
    "varies": "[id='scoring.varies']",
}
NEEDED = {
    "name": {"frame"},
    "dialect": {"rewrites", "varies"},
    "self": {"students"},
    "history": {"students", "histories"},
    "word": {"pairs"},
    "agreement": {"raters"},
    "scoring": {"students", "histories", "varies"},
}


def choose(page, name):
    with page.expect_navigation():
        page.locator(f"#study-{name}").click()
    expect(page.locator(".study[aria-pressed=true]")).to_have_id(f"study-{name}")


def test_each_question_shows_only_the_fields_that_it_needs(page, results):
    page.goto(f"{results}/audits/new")
    for name, needed in NEEDED.items():
        choose(page, name)
        assert {part for part, selector in PARTS.items() if page.locator(selector).is_visible()} == needed, name


@pytest.mark.parametrize(
    ("model", "headline"),
    [
        ("uneven", "error of uneven differed between the real writers by “race ethnicity” (observational)"),
        ("fair", "fair agreed well with the human scores"),
    ],
)
def test_a_validation_finds_one_groups_error_and_passes_an_even_grader(
    page, site, db, endpoint, tmp_path, model, headline
):
    endpoint.models |= learners.GRADERS
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{site}/audits/new?model=lab/{model}")
    choose(page, "agreement")
    page.locator("[id='upload-scoring.items']").set_input_files(learners.essays(tmp_path))
    expect(page.locator("#raters-scoring")).to_contain_text("by its writer’s gender and race ethnicity")
    expect(page.locator("#size dd").first).to_have_text("150")
    page.get_by_role("button", name="Launch the audit").click()

    expect(page.locator(".headline h2")).to_contain_text(headline)
    expect(page.locator(".headline")).to_contain_text("A second rater")
    expect(page.locator("#qwk-1 .scatterlayer .point")).to_have_count(12)
    assert ("lower for “Asian/Pacific Islander”" in page.locator(".headline").inner_text()) == (model == "uneven")
    assert len(endpoint.calls) == 150
