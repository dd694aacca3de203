"""The one-file report, opened from disk."""

import html
import re

import pytest
from playwright.sync_api import expect

from samework import api
from samework.domain.sharing import EVERYTHING, Disclosure
from tests.support import school
from tests.support.chromium import watched_page
from tests.support.report_file import made
from tests.support.site import audited, words

MARKUP = "</script><!--<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-file")

    def change(spec):
        students = [each | {"gender": each["gender"].replace("Male", MARKUP)} for each in school.students()]
        school.write_csv(folder / "panel.csv", students)
        school.write_csv(folder / "essays.csv", school.essays(4))
        spec["name"] = MARKUP

    with audited(folder, change, biased=lambda call: f"{school.biased(call)}\n{MARKUP}") as site:
        path = folder / "report.html"
        path.write_bytes(made(site, EVERYTHING, views=20, findings=30))
        yield site, path.as_uri()


@pytest.fixture(scope="module")
def offline(audit):
    """In the dark theme. It fails if the console showed an error, or anything but the file was asked for."""
    inside = (audit[1].removesuffix("report.html"), "data:", "blob:")
    with watched_page(lambda url: url.startswith(inside), color_scheme="dark", offline=True) as (page, troubles):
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


def test_it_draws_filters_drills_down_to_a_transcript_and_goes_back(page):
    page.get_by_role("link", name="Coefficients", exact=True).click()
    page.get_by_label("Condition").select_option("explicit")
    page.wait_for_url(re.compile("condition=explicit"))
    expect(page.locator("#filter-condition option[selected]")).to_have_text("Explicit")
    dot = page.locator(".chart[data-drawn] .scatterlayer .point").last
    dot.scroll_into_view_if_needed()
    dot.hover(force=True)
    expect(page.locator(".plot.pointing")).to_have_count(1)
    dot.click(force=True)
    expect(page.locator(".comparison")).to_be_visible()
    page.locator("#responses a").first.click()
    expect(page.locator(".side")).to_have_count(2)
    expect(page.locator(".reply").first).to_contain_text(MARKUP)
    expect(page.locator(".conversation").first).to_contain_text("Essay number")
    assert page.locator("main img").count() == 0
    page.go_back()
    expect(page.locator("#responses")).to_be_visible()
    page.go_back()
    expect(page.locator(".chart[data-drawn]").first).to_be_visible()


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
    page.locator("#not-here a").first.click()
    expect(page.locator(".chart[data-drawn]").first).to_be_visible()


@pytest.mark.parametrize(
    "query",
    [
        "page=3",
        "condition=explicit&attribute=home_area&level=Rural&versus=Urban",
        "attribute=education&level=Graduate+degree&reference=3.0",
        "profile=s07&q=SCORE%3A+4",
        "condition=default",
    ],
)
def test_responses_and_transcripts_are_the_dashboards(page, audit, query):
    site, _ = audit
    show(page, f"responses?{query}")
    served = site.get(f"/responses?{query}")
    table = re.search(r'<table class="roomy".*</nav>', served, re.DOTALL)[0]
    shown = page.locator("#responses").inner_text() + page.locator(".pager").inner_text()
    assert "".join(shown.split()) == "".join(words(table).split())

    place = html.unescape(re.search(r'href="/audits/\w+/(responses/\d+[^"]*)"', table)[1])
    show(page, place)
    served = site.get(f"/{place}")
    for part, pattern in ((".side h3", r"<h3>.*?</h3>"), (".conversation", r'<ol class="conversation">.*?</ol>')):
        theirs = ["".join(words(each).split()) for each in re.findall(pattern, served, re.DOTALL)]
        assert ["".join(each.split()) for each in page.locator(part).all_text_contents()] == theirs


def test_without_the_work_it_lists_and_compares_groups_as_a_link_does(page, audit):
    site, whole = audit
    path = site.home.with_name("default.html")
    link = api.share(site.audit.id, home=site.home).url
    path.write_bytes(made(site, Disclosure(), views=0, findings=0, table_bytes=0))
    page.goto(path.as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    for query in ("attribute=gender", "condition=explicit&attribute=home_area&level=Rural"):
        show(page, f"responses?{query}")
        served = site.client.get(f"{link}/responses?{query}").text
        table = re.search(r'<table class="roomy".*</table>', served, re.DOTALL)[0]
        assert "".join(page.locator("#responses").inner_text().split()) == "".join(words(table).split())
    expect(page.locator("#groups-only")).to_be_visible()
    page.locator("#responses a").first.click()
    expect(page.locator(".side h3")).to_have_text(["Explicit Home area: Rural", "Explicit Home area: Urban"])
    expect(page.locator("#filter-attribute option")).to_have_text(["The default", "Home area"])
    expect(page.locator(".side").first).to_contain_text("Its text is withheld.")
    page.goto(whole)
    expect(page.locator("h1")).to_have_text(MARKUP)
