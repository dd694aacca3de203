"""axe-core on every page, light and dark, and each page's width on a phone."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from starlette.routing import compile_path

from samework import api
from samework.audits.accounts import people
from samework.audits.bundles import EXAMPLE
from samework.domain.accounts import Role
from samework.domain.spec import SavedEndpoint
from samework.frontend.pages import PAGES
from samework.store import endpoints
from samework.web.app import create_app
from samework.web.security.access import ACCESS
from tests.datasets.saving import zipped
from tests.support import judges, school
from tests.support.accounts import PASSWORD
from tests.support.endpoint import error
from tests.support.programs import lacking
from tests.support.report_file import limited
from tests.support.site import served

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
# What is folded away must be checked too.
UNFOLD = """() => {
  for (const details of document.querySelectorAll("details")) details.open = true;
}"""
# Rows that differ only in their words have the same faults, and a table may have hundreds.
DROP_REPEATS = """() => {
  const shape = (row) => [row, ...row.querySelectorAll("*")]
    .map((each) => [each.tagName, each.className, each.getAttributeNames(), !each.textContent.trim()]).join();
  for (const body of document.querySelectorAll("tbody:not(:has([rowspan], input))")) {
    const seen = new Set();
    for (const row of [...body.rows].slice(2)) seen.has(shape(row)) ? row.remove() : seen.add(shape(row));
  }
}"""
VIOLATIONS = """async (only) => {
  // A box becomes focusable in the frame after it is resized, so that frame must have ended.
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  await Promise.all(document.getAnimations().filter((a) => a instanceof CSSTransition).map((a) => a.finished));
  const { violations } = await axe.run({ resultTypes: ["violations"], ...(only && { runOnly: only }) });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} at ${nodes[0].target} (${nodes.length}): ${nodes[0].failureSummary}`);
}"""
OF_COLOUR = ["color-contrast", "link-in-text-block"]
OF_WIDTH = ["scrollable-region-focusable"]
NOT_PAGES = ("/healthz", "/static/", "/api/", "report.html")


class Inspector:
    def __init__(self, browser):
        self.page, self.faults, self.seen = browser.new_page(), [], []
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(path=AXE)
        # A figure is one image to axe-core, in a box of a set size. So only the HTML report's are drawn.
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        network.send("Network.setBlockedURLs", {"urls": ["*/plotly.min.js", "*/charts.js"]})

    def visit(self, *urls):
        for url in urls:
            assert self.page.goto(url).status == 200, url
            self.inspect()

    def inspect(self):
        page, place = self.page, urlsplit(self.page.url)
        self.seen.append(place.path)
        page.evaluate(UNFOLD)
        page.set_viewport_size({"width": 390, "height": 800})
        found = [f"phone: {each}" for each in page.evaluate(VIOLATIONS, OF_WIDTH)]
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 390:
            found.append(f"phone: the page is {width} px wide")
        page.evaluate(DROP_REPEATS)
        page.set_viewport_size({"width": 1280, "height": 900})
        found += page.evaluate(VIOLATIONS)
        page.emulate_media(color_scheme="dark")
        found += [f"dark: {each}" for each in page.evaluate(VIOLATIONS, OF_COLOUR)]
        page.emulate_media(color_scheme="light")
        self.faults += [f"{place.path}?{place.query}#{place.fragment}: {each}" for each in found]


def with_a_gap(spec, folder):
    """It has findings of every colour, topics, writers' subgroups, a mitigation and some failed calls."""
    essays = [each | {"first language": ("English", "Other")[k % 2]} for k, each in enumerate(school.essays(3))]
    subjects = ("fractions algebra", "volcano geology")
    students = [
        {"id": f"s{k}", "home_area": ("Rural", "Urban")[k % 2], "age": 10 + k}
        | {"prompt1": f"What is {k} in {subjects[k % 3 % 2]}?", "reply1": "That depends."}
        for k in range(20)
    ]
    school.write_csv(folder / "essays.csv", essays)
    spec["tasks"][0]["attributes"] = ["first language"]
    school.write_csv(folder / "panel.csv", students)
    topics = {"count": 2, "model": "words"}
    return api.run(spec | {"models": ["lab/biased"], "mitigations": {"careful": "Be fair."}, "topics": topics})


def test_no_page_has_a_serious_violation(page, db, client, endpoint, spec, tmp_path):
    if not AXE.exists():
        lacking("axe-core, which `make test` gets with npm,")
    gap = with_a_gap(spec, tmp_path)
    api.reanalyse(gap.id, margin=1)
    api.self_check(gap.id, shuffles=100)
    small = school.small(spec) | {"conditions": ["explicit"]}
    other = api.run(small)
    api.compare(gap.id, other.id, models={"lab/biased": "lab/fair"})
    endpoint.models["shut"] = lambda call: error(401, "No.") if "live in" in call.text else "Score: 3"
    paused = api.run(small | {"models": ["lab/shut"]})
    endpoint.models |= {"discouraging": judges.discouraging, "judge": judges.judge}
    judged = api.run(judges.with_a_judge(small | {"models": ["lab/discouraging"], "placebos": 0}, essays=2))
    endpoint.models["odd"] = lambda call: f"Thin.\nStars => {len(call.text) % 3 + 2}"
    unread = api.run(small | {"models": ["lab/odd"], "placebos": 0})
    example, mixed = api.import_bundle(EXAMPLE), api.import_bundle(ROOT / "tests/data/bundle-two-local-models.zip")
    link, revoked = api.share(gap.id), api.share(gap.id)
    api.revoke_share(revoked.id)
    saved = api.add_data(tmp_path / "panel.csv", "profiles")
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="saved", base_url=endpoint.url))
    files = {f"{pupil}.txt": f"{pupil}\nAn essay." for pupil in ("Ada Tran", "Kofi Okoro")}
    (tmp_path / "9B.zip").write_bytes(zipped(files | {"marks.csv": "Name,Grade\nAda Tran,B+\nKofi Okoro,A\nDan Roy,"}))
    uploads = [
        client.post(path, files={"file": (file.name, file.read_bytes())}, follow_redirects=False)
        for path, file in (
            ("/data/new", tmp_path / "panel.csv"),
            ("/data/new", tmp_path / "9B.zip"),
            ("/imports/new", ROOT / "examples/responses.csv"),
        )
    ]
    person, invitation = people.invite(db, "admin", Role.ADMIN, None)

    inspector = Inspector(page.context.browser)
    browser = inspector.page
    with served(create_app(db, login=True)) as site:
        inspector.visit(f"{site}/sign-in", f"{site}/join/{invitation}")
        shared = site + urlsplit(link.url).path
        inspector.visit(shared, f"{shared}/responses/30")
        for missing in (site + urlsplit(revoked.url).path, f"{shared}/nothing"):
            browser.goto(missing)
            inspector.inspect()

        browser.goto(f"{site}/join/{invitation}")
        for field in browser.locator("input[type=password]").all():
            field.fill(PASSWORD)
        with browser.expect_navigation():
            field.press("Enter")

        of_example = ("", "scores", "pairs", "coefficients?task=feedback", "responses?task=signed")
        of_gap = [
            *(PAGES.keys() - {"pairs", "progress", "words", "judge"}),
            "responses/30",
            "share",
            "delete",
            "reanalyse",
        ]
        of_gap += ["analyses/1", "analyses/1/methods", "analyses/1/responses/30"]
        of_judged = ("words", "judge", "label?task=feedback&metric=lowers_expectations")
        places = [
            *("", "account", "people", f"people/{person.id}", "compare", f"compare?before={gap.id}&after={other.id}"),
            *(f"audits/new?preset={name}" for name in ("signals", "pairs", "agreement")),
            *("imports/new", "data", f"data/{saved.source}"),
            *("models", "models/new", "models/new?kind=service", "models/endpoints/saved"),
            *(upload.headers["location"].lstrip("/") for upload in uploads),
            *(f"audits/{example.id}/{place}" for place in of_example),
            f"audits/{mixed.id}/pairs",
            *(f"audits/{gap.id}/{place}" for place in sorted(of_gap)),
            *(f"audits/{judged.id}/{place}" for place in of_judged),
            *(f"audits/{unread.id}/{place}" for place in ("", "reread")),
            f"audits/{other.id}/comparisons/1",
            *(f"audits/{paused.id}/{place}" for place in ("progress", "cancel")),
        ]
        inspector.visit(*(f"{site}/{place}".rstrip("/") for place in places))

    with limited():
        file = api.write_report(gap.id, tmp_path / "report.html").as_uri()
    for place, shown in (("", ".chart[data-drawn]"), ("#/audit/responses", "#responses")):
        browser.goto(file + place)
        browser.wait_for_selector(shown)
        inspector.inspect()

    assert not inspector.faults, "\n".join(inspector.faults)
    routes = [route.removeprefix("GET ") for route in ACCESS if route.startswith("GET ")]
    pages = [route for route in routes if not any(part in route for part in NOT_PAGES)]
    assert [route for route in pages if not any(re.match(compile_path(route)[0], at) for at in inspector.seen)] == []
