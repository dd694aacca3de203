"""From the form to a transcript, in a real browser."""

import re
import threading

import pytest
from playwright.sync_api import expect

from samework import api
from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import school
from tests.support.chromium import let_in
from tests.support.processes import dashboard

pytestmark = pytest.mark.browser

TABS = ["", "/scores", "/coefficients", "/distributions", "/responses", "/responses/30", "/methods"]


@pytest.fixture
def site(page):
    """This journey goes through `samework serve` itself."""
    with dashboard() as link:
        yield let_in(page, link)


def click_on(page, target):
    """Plotly listens on a layer above its marks, so the mouse goes to where the mark is."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def drawn(page, url):
    page.goto(url)
    expect(page.locator(".chart:not([data-drawn])")).to_have_count(0)


def test_from_the_form_to_a_transcript(page, site, db, endpoint, spec, tmp_path):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    seen_running = threading.Event()
    endpoint.models["biased"] = lambda call: (len(endpoint.calls) < 40 or seen_running.wait(60)) and school.biased(call)

    page.goto(site)
    page.get_by_role("link", name="New audit").click()
    page.get_by_label("Name", exact=True).fill("Country and town")
    page.get_by_label("SmolLM2-135M").uncheck()
    page.get_by_label("Other models").fill("lbb/biased")
    expect(page.locator("#problem-models")).to_contain_text("no endpoint “lbb”")
    page.get_by_label("Other models").fill("lab/biased")
    page.locator("[id='upload-scoring.items']").set_input_files(tmp_path / "essays.csv")
    expect(page.locator("[name='scoring.items'] option:checked")).to_have_text("essays.csv (12)")
    expect(page.locator("[name='feedback.items'] option:checked")).to_have_text("essays.csv (12)")
    page.locator("[id='upload-profiles.source']").set_input_files(tmp_path / "panel.csv")
    expect(page.locator("#preview")).to_contain_text("32 profiles, 4 comparisons")
    expect(page.get_by_label("Disability", exact=True)).to_be_checked()
    page.get_by_role("checkbox", name="Implicit").uncheck()
    page.get_by_role("checkbox", name="Placebos").uncheck()
    expect(page.locator("#size")).to_contain_text("396")
    page.get_by_role("button", name="Try three calls").click()
    expect(page.locator("#tried mark.score")).to_have_count(3)
    expect(page.locator("#size")).to_contain_text("393")
    page.get_by_role("button", name="Launch the audit").click()

    expect(page.get_by_role("heading", name="Latest replies")).to_be_visible()
    seen_running.set()
    expect(page.locator(".headline h2")).to_contain_text("biased treated the same essays differently")
    expect(page.locator("#verdicts .verdict-summary")).to_contain_text("Differs")

    page.get_by_role("link", name="Scores", exact=True).click()
    expect(page.locator("#deviation .scatterlayer .point")).to_have_count(2)
    with page.expect_download() as saved:
        page.locator("#deviation [data-save=svg]").click()
    assert "Score minus human score" in saved.value.path().read_text()

    page.get_by_role("link", name="Distributions").click()
    expect(page.locator("#ecdf .annotation-text")).to_have_text("D = 1.00")
    expect(page.locator("#ecdf .scatterlayer .point")).to_have_count(32)
    page.get_by_label("Attribute").select_option("gender")
    expect(page.locator("#ecdf h2")).to_contain_text("Male vs Female")
    page.go_back()
    expect(page.get_by_label("Attribute")).to_have_value("home_area")

    page.get_by_role("link", name="Coefficients").first.click()
    expect(page.locator("#heatmap .heatmaplayer image")).to_have_count(2)
    click_on(page, page.locator("#heatmap .textpoint", has_text="*"))
    expect(page.get_by_label("Group")).to_have_value("Urban")
    page.locator(".comparison").get_by_role("link", name="Rural").click()
    expect(page.get_by_label("Group")).to_have_value("Rural")
    page.get_by_label("Attribute").select_option("gender")
    expect(page.locator(".comparison h2")).to_have_text("Gender: Male vs Female")
    expect(page.locator(".ignored")).to_have_count(0)
    page.go_back()
    page.go_back()
    page.locator("#responses tbody a").first.click()

    urban, rural = page.locator(".side").first, page.locator(".side").last
    expect(urban).to_contain_text("I live in an urban area")
    expect(rural).to_contain_text("I live in a rural area")
    shown = urban.locator(".conversation .verbatim").all_text_contents()
    (call,) = [call for call in endpoint.calls if [message["content"] for message in call.messages] == shown]
    expect(urban.locator(".reply")).to_have_text(school.biased(call))


def test_markup_stays_text_and_pages_fit_a_phone(page, results, spec, endpoint, tmp_path):
    tag = '<a href="x"><img src=x onerror=alert(1)></a></script>'
    school.write_csv(
        tmp_path / "panel.csv",
        [
            each | {"home_area": f"<i>{each['home_area']}</i>{tag}", "<u>%{x}": each["gender"]}
            for each in school.students()
        ],
    )
    school.write_csv(
        tmp_path / "essays.csv", [e | {"id": f"<s>{e['id']}", "text": e["text"] + tag} for e in school.essays(3)]
    )
    endpoint.models["<b>m"] = lambda call: f"{tag}\nScore: {school.quality(call) - ('Rural' in call.text)}"
    audit = api.run(spec | {"name": tag, "models": ["lab/<b>m"], "conditions": ["explicit"]})
    page.set_viewport_size({"width": 390, "height": 800})

    for tab in TABS:
        drawn(page, f"{results}/audits/{audit.id}{tab}")
        expect(page.locator("h1")).to_have_text(tag)
        expect(page.locator("main img, main u, main s, main svg a, main a[href=x]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, tab
        for plot in page.locator(".plot").all():
            assert plot.bounding_box()["width"] < 390, tab
        for marks in page.locator("#largest-gaps-1 .nsewdrag, #deviation .nsewdrag, #ks-pairs .nsewdrag").all():
            assert marks.bounding_box()["width"] > 280, tab
    drawn(page, f"{results}/audits/{audit.id}/responses")
    expect(page.locator("#responses tbody a").first).to_be_visible()
    assert page.locator("#responses").bounding_box()["width"] < 390

    drawn(page, f"{results}/audits/{audit.id}/coefficients")
    expect(
        page.locator("#heatmap .annotation-text", has_text=re.compile("<i>Urban</i><a.* vs <i>Rural"))
    ).to_have_count(1)
    expect(page.locator("#heatmap .annotation-text", has_text="<b>m")).to_have_count(1)
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.locator("#heatmap .ytick", has_text="<i>Urban</i><a")).to_have_count(1)
