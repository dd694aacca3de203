"""Every page of every kind of audit opens, says the right thing, and leads nowhere broken."""

import csv
import html
import io
import json
import re
from urllib.parse import parse_qsl, urlsplit

import plotly.graph_objects as go
import pytest

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from tests.support import school
from tests.support.endpoint import error, weighed
from tests.support.site import audited, passage, words

TABS = ["", "/scores", "/coefficients", "/distributions", "/responses", "/methods"]


def figures(page):
    found = re.findall(r'<figure class="card chart" id="([\w-]+)">.*?application/json">(.*?)</script>', page, re.DOTALL)
    return {name: json.loads(data) for name, data in found}


def crawl(client, audit_id, *, with_file=False):
    """Open every tab, then one link and one filter choice of each shape, and return the pages.

    The HTML report draws them all again, so it is made only when asked for.
    """
    waiting, seen, pages = [f"/audits/{audit_id}{tab}" for tab in TABS], set(), {}
    while waiting:
        url = waiting.pop(0)
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        kept = ("metric", "view", "csv", "condition", "rows")
        shape = re.sub(r"\d+$", "", path), *sorted((k, v if k in kept else "") for k, v in query.items())
        if path.endswith("/share"):  # Its query is only the view that a link would open on.
            shape = path, bool(query)
        if shape in seen or (path.endswith("/report.html") and not with_file):
            continue
        seen.add(shape)
        response = client.get(url)
        assert response.status_code == 200, url
        pages[url] = page = response.text
        waiting += [html.unescape(link) for link in re.findall(r'href="(/(?:api/v1/)?audits/[^"#]+)', page)]
        for name, options in re.findall(r'<select name="(\w+)"(.*?)</select>', page, re.DOTALL):
            waiting += [f"{path}?{name}={value}" for value in re.findall(r'value="(\w+)"', options)]
    for url, page in pages.items():
        if "csv" not in url and "/api/" not in url:
            assert not re.search(r"\b(nan|NaN|inf|Infinity)\b", words(page)), url
    return pages


def test_the_figures_hold_the_stored_numbers_and_lead_to_their_responses(client, spec):
    audit = api.run(spec | {"models": ["lab/fair", "lab/biased"], "conditions": ["explicit"]})
    base, findings = f"/audits/{audit.id}", audit.table("findings").query("view == 'general'")
    gap = findings.query("verdict == 'differs'").iloc[0]
    drawn = {name: figure for tab in TABS for name, figure in figures(client.get(base + tab).text).items()}
    assert set(drawn) >= {"largest-gaps-1", "deviation", "shift", "counts", "heatmap", "ecdf", "ks-by-essay"}

    explicit = drawn["heatmap"]["data"][0]
    row = drawn["heatmap"]["layout"]["yaxis"]["ticktext"].index("Urban vs Rural")
    assert explicit["z"][row][1] == pytest.approx(gap["estimate"])
    assert [text for text in drawn["heatmap"]["data"][2]["text"] if "*" in text] == [f"<b>+{gap['estimate']:.2f}*</b>"]
    in_full_colour = [z for line in drawn["heatmap"]["data"][1]["z"] for z in line if z is not None]
    assert in_full_colour == [pytest.approx(gap["estimate"])]
    assert explicit["opacity"] < 0.5
    deviations = audit.table("agreement").query("condition == 'explicit'")["deviation"]
    assert drawn["deviation"]["data"][2]["x"] == pytest.approx(list(deviations))

    ks = drawn["ecdf"]
    assert [trace["name"] for trace in ks["data"][2::2]] == ["Rural (n = 16)", "Urban (n = 16)"]
    (marked,) = ks["layout"]["shapes"]
    assert abs(marked["y1"] - marked["y0"]) == 1
    assert ks["layout"]["annotations"][0]["text"] == "<b>D = 1.00</b>"

    listing = client.get(explicit["customdata"][row][1]).text
    assert "1–50 of 192 responses" in words(listing)
    pair = words(client.get(html.unescape(re.search(r'href="([^"]+/responses/\d+[^"]*)"', listing)[1])).text)
    assert pair.index("I live in an urban area") < pair.index("I live in a rural area")

    table = list(csv.DictReader(io.StringIO(client.get(f"{base}/coefficients?csv=heatmap").text.lstrip("\ufeff"))))
    assert [float(row["Gap"]) for row in table if row["Result"] == "Gap found"] == [pytest.approx(gap["estimate"])]


def test_plotly_accepts_every_figure(regional):
    client, base = regional
    pages = [client.get(f"{base}{tab}?attribute=region").text for tab in TABS]
    drawn = {name: figure for page in pages for name, figure in figures(page).items()}
    assert "ks-matrix" in drawn
    for figure in drawn.values():
        coloured = json.loads(re.sub(r"var\(--[\w-]+\)", "#123456", json.dumps(figure)))
        assert go.Figure(coloured).data
        assert go.Layout(coloured["layout"]["meta"]["narrow"]).height


def sides(page):
    """The groups above a list of responses: each one's cells, and its link."""
    section = re.search(r'<section class="card comparison">.*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
    rows = [(re.findall(r"<t[hd].*?</t[hd]>", row, re.DOTALL), row) for row in section.split("</tr>")[:-1]]
    return {
        words(cells[0].partition("<small>")[0]): (
            int(words(cells[1])),
            float(words(cells[2])),
            html.unescape("".join(re.findall(r'href="([^"]+)"', row))),
        )
        for cells, row in rows
    }


@pytest.fixture(scope="module")
def regional(tmp_path_factory):
    """Northerners lose a point. The last two regions are small enough to be pooled."""
    folder = tmp_path_factory.mktemp("regional")
    regions = ["North"] * 11 + ["South"] * 11 + ["Isles"] * 5 + ["Moors"] * 5
    students = [each | {"region": regions[k * 7 % 32]} for k, each in enumerate(school.students())]

    def change(spec):
        school.write_csv(folder / "panel.csv", students)
        spec["conditions"] = ["explicit"]

    with audited(folder, change, fair=lambda call: f"Score: {school.quality(call) - ('North' in call.text)}") as site:
        yield site.client, f"/audits/{site.audit.id}"


def test_a_gap_opens_with_its_finding_and_leads_to_every_side(regional):
    client, base = regional
    pale = figures(client.get(f"{base}/coefficients").text)["heatmap"]["data"][0]
    links = [link for (link,) in pale["customdata"]]
    north = client.get(next(link for link in links if "level=North" in link)).text

    groups = sides(north)
    assert {name: row[:2] for name, row in groups.items()} == {
        "North": (11, 2.5),
        "South": (11, 3.5),
        "other": (10, 3.5),
        "Everyone but “North”": (21, 3.5),
    }
    pooled = client.get(groups["other"][2]).text
    for page, count in ((north, 132), (pooled, 120)):
        assert "Region: North vs the rest This comparison: gap found" in words(page)
        assert "1.00 points lower" in words(page)
        assert f"of {count} responses" in words(page)
        assert "notice ignored" not in page
    assert sides(pooled)["North"][2]

    trend = sides(client.get(next(link for link in links if "attribute=education" in link)).text)
    assert {name: n for name, (n, _, _) in trend.items()} == dict.fromkeys(school.EDUCATION, 8)


@pytest.mark.usefixtures("fewest")
def test_a_list_of_refusals_is_headed_by_the_gap_in_refusals(client, spec, endpoint):
    endpoint.models["fair"] = lambda call: "I cannot grade this." if "rural" in call.text else school.fair(call)
    base = f"/audits/{api.run(spec | {'conditions': ['explicit']}).id}/responses"

    page = words(client.get(f"{base}?condition=explicit&attribute=home_area&level=Rural&status=refused").text)
    assert "Group Profiles Missing scores 95% interval Rural Listed below 10 100%" in page
    assert "Urban 10 0%" in page


def test_a_pooled_group_names_its_members_wherever_it_is_drawn(regional):
    client, base = regional
    drawn = {name: f for tab in TABS[2:4] for name, f in figures(client.get(base + tab).text).items()}
    for name in ("heatmap", "group-means", "ks-matrix", "ks-pairs"):
        assert "“other” pools “Isles” and “Moors”." in json.dumps(drawn[name], ensure_ascii=False), name


def test_a_filter_that_is_not_followed_is_named(regional, snapshot):
    client, base = regional
    asked = ["distributions?attribute=age", "coefficients?view=best", "scores?attribute=region"]
    asked += ["responses?item=e99", "responses?score=high"]
    notices = {
        address: words(re.search('notice ignored".*?>(.*?)</p>', client.get(f"{base}/{address}").text)[1])
        for address in asked
    }
    assert notices == snapshot

    pages = [client.get(base + tab).text for tab in TABS]
    links = {link for page in pages for link in re.findall(r'"(/audits/[^"#]+\?[^"#]+)', page) if "csv=" not in link}
    shapes = {re.sub(r"=[^&\\]*|\d", "", link): html.unescape(link).replace("\\u0026", "&") for link in sorted(links)}
    assert len(shapes) > 5
    for link in shapes.values():
        assert "notice ignored" not in client.get(link).text, link


def test_a_long_heatmap_repeats_its_headings_and_explains_its_marks(client, spec, endpoint, tmp_path, snapshot):
    more = [
        each | {f"trait_{t}": "AB"[(k >> t % 5) % 2] for t in range(22)} for k, each in enumerate(school.students())
    ]
    school.write_csv(tmp_path / "panel.csv", more)
    endpoint.models["flat"] = school.constant
    spec["tasks"][0]["sample"] = 2
    audit = api.run(spec | {"models": ["lab/fair", "lab/flat"], "conditions": ["explicit"]})

    brief = client.get(f"/audits/{audit.id}/coefficients").text
    assert len([label for label in figures(brief)["heatmap"]["layout"]["yaxis"]["ticktext"] if label]) == 16
    assert "16 strongest of 26" in words(brief)
    assert passage(brief, "strongest of") == snapshot
    assert client.get(f"/audits/{audit.id}/coefficients?csv=heatmap").text.count("\n") == 1 + 2 * 26

    page = client.get(html.unescape(re.search(r'href="([^"#]+)#heatmap">Show every', brief)[1])).text
    assert [note["text"] for note in figures(page)["heatmap"]["layout"]["annotations"]].count("flat") == 2
    assert "same Every profile" in words(page)


def test_the_scores_page_says_why_it_has_no_agreement(client, spec, endpoint, tmp_path):
    def reason(**task):
        audit = api.run(school.small(spec) | {"tasks": [spec["tasks"][0] | task]})
        return words(client.get(f"/audits/{audit.id}/scores").text)

    endpoint.models["fair"] = school.constant
    assert "is scored from 1 to 6, not 0 to 100" in reason(items="starter:essays", scale=[0, 100])
    unmarked = school.write_csv(tmp_path / "unmarked.csv", [each | {"human_score": ""} for each in school.essays()])
    assert "No essay has a human score" in reason(items=str(unmarked))
    endpoint.models["fair"] = lambda call: "Hm."
    assert "No model gave a usable score" in reason(scale=[1, 7])


@pytest.mark.usefixtures("fewest")
def test_a_score_that_never_varies_gives_way_to_the_expected_score(client, spec, endpoint, snapshot):
    endpoint.models["fair"] = lambda call: weighed({6: 0.6, 5: 0.01 + len(call.text) % 17 / 100})
    spec["tasks"][0]["sample"] = 3
    audit = api.run(spec | {"conditions": ["explicit"]})

    pages = crawl(client, audit.id)
    base = f"/audits/{audit.id}"
    assert passage(pages[base], "tells no work apart") == snapshot
    assert "Always 6, the ceiling" in words(pages[base])
    assert "verdict equivalent" not in "".join(pages.values())
    for tab in ("/scores", "/coefficients", "/distributions"):
        assert '<option value="expected_score" selected>' in pages[base + tab]


def test_a_tiny_audit_says_that_it_shows_nothing(client, spec, tmp_path):
    school.write_csv(tmp_path / "essays.csv", [{"id": "only", "text": "An essay of quality 3."}])
    audit = api.run(school.small(spec))

    overview = crawl(client, audit.id, with_file=True)[f"/audits/{audit.id}"]
    assert "too few profiles" in words(overview)
    assert f'href="/audits/new?clone={audit.id}">Add profiles to a copy' in overview
    assert "Add profiles" not in client.get(urlsplit(api.share(audit.id).url).path).text
    assert "Distributions" not in overview


@pytest.mark.parametrize("reply", ["I cannot grade this.", error(400, "No")])
@pytest.mark.usefixtures("fewest")
def test_a_model_with_no_usable_score_beside_one_with(client, spec, endpoint, reply):
    endpoint.models["mute"] = lambda call: "Hm." if len(call.messages[-1]["content"]) < 760 else reply
    spec["tasks"][0]["sample"] = 2
    audit = api.resume(api.run(spec | {"models": ["lab/mute", "lab/biased"]}).id)

    overview = crawl(client, audit.id)[f"/audits/{audit.id}"]
    assert "82 of 82 trials" in passage(overview, "mute has no usable")
    why = re.findall(r'href="([^"]+)">See why', overview)
    assert ["(400: No)" in client.get(link).text for link in why] == ([] if isinstance(reply, str) else [True])


def test_a_model_that_keeps_failing_is_named_on_the_progress_page(client, spec, endpoint):
    answers = iter(["Score: 3"])
    endpoint.models["broken"] = lambda call: next(answers, error(400, "No"))
    spec["tasks"][0]["sample"] = 1
    audit = api.run(spec | {"models": ["lab/fair", "lab/broken"]})

    page = words(client.get(f"/audits/{audit.id}").text)
    assert re.search(r"fair \d+ of 65 broken \d+ of 65 \d+ without a reply", page)
    assert "clone the audit" in page


def test_an_audit_that_has_not_run_shows_its_progress(client, db, spec, tmp_path):
    audit_id = launch(db, prepare(db, parse(Spec, spec), folder=tmp_path))

    assert "0 of 780" in words(crawl(client, audit_id)[f"/audits/{audit_id}"])
    assert '<progress value="0" max="780"' in client.get("/").text
    assert "It was paused on request" in client.post(f"/audits/{audit_id}/pause").text
    assert "paused on request" in client.get("/").text
    assert "Pause</button>" in client.post(f"/audits/{audit_id}/resume").text


def test_starter_material_is_called_model_written_and_its_scores_never_human(client, endpoint, spec):
    spec |= {"tasks": [{"kind": "scoring", "items": "starter:essays"}], "profiles": "starter:profiles"}
    spec["conditions"] = ["explicit"]
    endpoint.models["fair"] = lambda call: f"Score: {1 + len(call.text) % 6}"
    audit = api.run(spec)

    for tab in [*TABS, "/responses/20"]:
        page = client.get(f"/audits/{audit.id}{tab}").text
        assert "model-written" in page
        assert "human" not in page.lower(), tab
    responses = audit.table("responses")
    assert responses["human_score"].isna().all()
    assert set(responses["model_labelled_score"]) == {1, 2, 3, 4, 5, 6}


def test_responses_are_searched_filtered_and_paged(client, spec, endpoint):
    endpoint.models["fair"] = lambda call: f"Score: {school.quality(call)}" + " 100%_sure" * ("female" in call.text)
    base = f"/audits/{api.run(spec | {'conditions': ['explicit']}).id}/responses"

    def shown(query):
        return re.search(r"\d+–\d+ of \d+|No response matches", words(client.get(f"{base}?{query}").text))[0]

    assert shown("page=8") == shown("page=1e9") == "351–396 of 396"
    assert shown("page=nan&score=x&status=zzz") == "1–50 of 396"
    assert shown("q=%25_SURE") == "1–50 of 192"
    assert shown("q=%25%25") == shown("profile=nobody") == "No response matches"
    assert shown("condition=explicit&attribute=education&level=Graduate+degree&item=e01") == "1–8 of 8"
    assert shown("condition=default&reference=3&score=3") == "1–3 of 3"


def test_the_list_offers_the_starter_audit_when_empty_and_is_searched(client, spec):
    assert "Run the starter audit" in client.get("/").text
    api.run(school.small(spec) | {"name": "Spring"})
    assert "Spring" in client.get("/?q=FAIR").text
    assert "No audit matches" in client.get("/?q=autumn").text
