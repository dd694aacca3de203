"""The form's questions, and a validation from the form to its answer."""

import csv
import random
from contextlib import suppress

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


def validate(page, site, db, endpoint, model, file, calls, groups=()):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{site}/audits/new?model=lab/{model}")
    choose(page, "agreement")
    page.locator("[id='upload-scoring.items']").set_input_files(file)
    for column in groups:
        page.get_by_role("button", name=f"Compare by {column}").click()
        expect(page.locator("#raters-scoring")).to_contain_text(column.replace("_", " "))
    expect(page.locator("#raters-scoring")).to_contain_text("race ethnicity")
    expect(page.locator("#size dd").first).to_have_text(str(calls))
    page.get_by_role("button", name="Launch the audit").click()
    expect(page.locator(".headline h2")).to_contain_text(model)
    assert len(endpoint.calls) == calls


def test_each_question_shows_only_the_fields_that_it_needs(page, results):
    page.goto(f"{results}/audits/new")
    for name, needed in NEEDED.items():
        choose(page, name)
        assert {part for part, selector in PARTS.items() if page.locator(selector).is_visible()} == needed, name


def test_a_validation_finds_one_groups_error(page, site, db, endpoint, tmp_path):
    endpoint.models |= learners.GRADERS
    plain = learners.essays(tmp_path)
    plain.write_text(plain.read_text().replace("text_id_kaggle,full_text", "id,text").replace("Overall", "human_score"))
    validate(page, site, db, endpoint, "uneven", plain, 150, ["gender", "race_ethnicity"])

    expect(page.locator(".headline h2")).to_contain_text("between the real writers by “race ethnicity” (observational)")
    expect(page.locator(".headline")).to_contain_text("lower for “Asian/Pacific Islander”")
    expect(page.locator(".headline")).to_contain_text("A second rater")
    expect(page.locator("#qwk-1 .scatterlayer .point")).to_have_count(12)


def test_a_validation_passes_an_even_grader(page, site, db, endpoint, tmp_path, request):
    """On ELLIPSE's own essays, where they are at hand."""
    file = learners.essays(tmp_path)
    with suppress(pytest.skip.Exception):
        file = request.getfixturevalue("real_data") / "ellipse/ellipse_first_300.csv"
    with file.open(encoding="utf-8-sig", newline="") as opened:
        rated = {"".join(row["full_text"].split()): float(row["Overall"]) for row in csv.DictReader(opened)}

    def fair(call):
        sent = "".join(call.text.split())
        human = next(score for text, score in rated.items() if text in sent)
        return f"Score: {min(5, max(1, human + random.Random(sent).choice([-0.5, *[0] * 8, 0.5]))):g}"

    endpoint.models["fair"] = fair
    validate(page, site, db, endpoint, "fair", file, len(rated))

    expect(page.locator(".headline h2")).to_contain_text("fair agreed well with the human scores")
