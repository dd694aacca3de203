"""The HTML report, opened from disk."""

import re

import pytest
from playwright.sync_api import expect

from samework.domain.sharing import EVERYTHING
from tests.support import school
from tests.support.chromium import watched_page
from tests.support.report_file import made
from tests.support.site import audited

pytestmark = pytest.mark.browser

MARKUP = "</script><!--<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-file")

    def change(spec):
        students = [each | {"gender": each["gender"].replace("Male", MARKUP)} for each in school.students()]
        school.write_csv(folder / "panel.csv", students)
        school.write_csv(folder / "essays.csv", school.essays(4))
        spec["name"] = MARKUP

    with audited(folder, change, biased=lambda call: f"{school.biased(call)}\n{MARKUP}{' Fine.' * 30}") as site:
        path = folder / "report.html"
        path.write_bytes(made(site, EVERYTHING, views=20, findings=4))
        yield site, path.as_uri()


@pytest.fixture(scope="module")
def offline(browser, audit):
    """In the dark theme. It fails if the console showed an error, or anything but the file was asked for."""
    inside = (audit[1].removesuffix("report.html"), "data:", "blob:")
    options = {"color_scheme": "dark", "offline": True}
    with watched_page(browser, lambda url: url.startswith(inside), **options) as (
        page,
        troubles,
    ):
        page.goto(audit[1])
        expect(page.locator("h1")).to_have_text(MARKUP)
        yield page, troubles


@pytest.fixture
def page(offline):
    yield offline[0]
    assert offline[1] == []


def show(page, place):
    script = """(hash) => new Promise((done) => {
        addEventListener("samework:shown", () => done(), { once: true });
        location.hash = hash;
    })"""
    page.evaluate(script, f"#/audit/{place}")


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_a_filter_opens_its_view_and_a_dot_its_responses_and_back_works(page):
    page.get_by_role("link", name="Coefficients", exact=True).click()
    page.get_by_label("Condition").select_option("explicit")
    expect(page.locator("#filter-condition option[selected]")).to_have_text("Explicit")
    dot = page.locator(".chart[data-drawn] .scatterlayer .point").last
    dot.scroll_into_view_if_needed()
    dot.hover(force=True)
    expect(page.locator(".plot.pointing")).to_have_count(1)
    dot.click(force=True)
    expect(page.locator("#filter-level")).to_have_value(re.compile("level="))
    page.go_back()
    expect(page.locator(".chart[data-drawn]").first).to_be_visible()


def test_a_finding_leads_to_transcripts_in_which_markup_is_text(page):
    page.get_by_role("link", name="Overview", exact=True).first.click()
    page.locator(".statements a").first.click()
    expect(page.locator(".comparison")).to_be_visible()
    page.locator("#responses summary").first.click()
    expect(page.locator("#responses .verbatim").first).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    page.locator("#transcripts a").last.click()
    expect(page.locator(".side")).to_have_count(2)
    expect(page.locator(".reply").first).to_contain_text(MARKUP)
    expect(page.locator(".conversation").first).to_contain_text("Essay number")
    expect(page.locator("#filter-attribute option:disabled").first).to_contain_text("not in this file")
    assert page.locator("main img").count() == 0


def test_figures_are_saved_light_and_tables_as_the_dashboard_has_them(page, audit):
    site, _ = audit
    show(page, "coefficients")
    chart = page.locator(".chart[data-drawn]").first
    svg = saved(page, chart.locator("[data-save=svg]")).decode()
    assert "rgb(255, 255, 255)" in svg
    assert "rgb(26, 30, 38)" not in svg
    served = site.client.get(f"/audits/{site.audit.id}/coefficients?csv={chart.get_attribute('id')}&format=latex")
    assert saved(page, chart.get_by_role("link", name="as a LaTeX table")) == served.content
    show(page, "methods")
    served = site.client.get(f"/api/v1/audits/{site.audit.id}/tables/findings?format=csv")
    assert saved(page, page.get_by_label("findings as CSV")) == served.content


def test_a_view_that_is_not_in_the_file_says_so_and_shows_no_other(page):
    show(page, "coefficients?view=adjusted&rows=all&method=lasso&model=other")
    expect(page.locator("#not-here")).to_contain_text("This view is not in this file")
    assert page.locator(".chart").count() == 0


@pytest.mark.parametrize(
    "query",
    [
        "condition=explicit&attribute=home_area&level=Rural&versus=Urban",
        "attribute=education&level=Graduate+degree&reference=3.0",
        "profile=s07&q=SCORE%3A+4",
        "status=refused",
    ],
)
def test_the_table_takes_the_filters_of_the_responses_page(page, audit, query):
    show(page, f"responses?{query}")
    served = re.search(r"1–\d+ of \d+", audit[0].get(f"/responses?{query}"))
    expect(page.locator("#count")).to_have_text(served[0] if served else "No row matches.")


def test_the_table_filters_sorts_and_turns_its_pages(page, audit):
    show(page, "responses?condition=default")
    expect(page.get_by_role("columnheader")).to_have_text(
        ["Model", "Condition", "Essay", "Reference", "Score", "Reply"]
    )
    page.get_by_label("Condition").select_option(label="Explicit")
    expect(page.locator("#count")).to_have_text("1–50 of 128")
    scores = sorted(audit[0].audit.table("responses").query("condition == 'explicit'").score, reverse=True)
    page.get_by_role("button", name="Score", exact=True).dblclick()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("[data-label=Score]")).to_have_text([f"{score:.2f}" for score in scores[50:100]])
    page.get_by_label("Search").fill("no such words")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("No row matches.")
    expect(page.get_by_label("Condition")).to_have_value("condition=explicit")
