"""A file may be in a class list's order, so a default link or file shows no trace of it, nor of the ids' order."""

import re
from collections import defaultdict
from dataclasses import replace

import pytest
from scipy.stats import spearmanr

from samework import api
from samework.domain.results import CellValues, Distribution, Results
from samework.domain.sharing import Disclosure
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.marked import crawl
from tests.support.report_file import Contents, made
from tests.support.site import audited, words

PUPILS = 40
# A shuffle of 30 or more passes this less than once in a million.
TRACE = 0.8
ITEM = re.compile(r"item-\d+")


def grader(call):
    """Gives each pupil their place in the list, and every third a little more if they seem to be rural."""
    place = int(re.search(r"pupil (\d+)", call.text)[1])
    return f"Score: {place + 0.25 * (place % 3 == 0 and 'rural' in call.text)}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The human score, the model's and the id all rise with the row."""
    folder = tmp_path_factory.mktemp("item-order")
    essays = [{"id": f"p{k:02}", "text": f"By pupil {k}.", "human_score": k} for k in range(PUPILS)]
    pairs = [
        {"item": f"q{k:02}", "variant": name, "text": f"Sum by pupil {k}, {cue}.", "expected_score": k}
        for k in range(PUPILS)
        for name, cue in (("plain", "1"), ("posh", "2"))
    ]
    students = [{"id": f"s{k}", "home_area": ("Rural", "Urban")[k % 2], "hobby": f"h{k // 2}"} for k in range(20)]

    def change(spec):
        school.write_csv(folder / "essays.csv", essays)
        school.write_csv(folder / "panel.csv", students)
        spec["tasks"][0] |= {"scale": [0, 50], "sample": PUPILS}
        spec["tasks"].append({"kind": "pairs", "pairs": pairs, "scale": [0, 50], "repeats": 2, "sample": PUPILS})
        spec["profiles"]["attributes"] = ["home_area", "hobby"]
        spec["conditions"], spec["noise_repeats"] = ["explicit"], 2

    with audited(folder, change, grader=grader) as site:
        yield site


@pytest.fixture(scope="module", params=["run", "imported", "imported pairs"])
def audit(request, site, tmp_path_factory):
    """The imports have no texts, and no real profiles."""
    if request.param == "run":
        return site.audit
    variants = ("plain", "posh") if "pairs" in request.param else ("",)
    rows = [
        {"item": f"p{k:02}", "variant": name, "score": k, "human_score": k} for k in range(PUPILS) for name in variants
    ]
    path = school.write_csv(tmp_path_factory.mktemp("imported") / "marks.csv", rows)
    return api.import_responses(path, scale=(0, 50), home=site.home)


@pytest.fixture(scope="module")
def link(site, audit):
    return api.share(audit.id, home=site.home).url


@pytest.fixture(scope="module")
def rows(site, link):
    return site.client.get(f"{link}/tables/responses").json()


@pytest.fixture(scope="module")
def place_of(rows):
    return {row["item"]: int(row["score"]) for row in rows}


def follows_the_file(places):
    places = list(dict.fromkeys(places))
    return len(places) >= 30 and abs(spearmanr(places, range(len(places)))[0]) > TRACE


def test_numbers_rows_and_times_tell_no_place(rows, place_of):
    assert not follows_the_file(place_of[item] for item in sorted(place_of))
    cells = defaultdict(list)
    for row in rows:
        assert int(row["score"]) == place_of[row["item"]]
        assert place_of[row["item"]] in (row["human_score"], row["correct_score"])
        cells[row["task"], row["condition"], row["variant"], row["repeat"]].append(place_of[row["item"]])
    assert {len(set(places)) for places in cells.values()} == {PUPILS}
    assert not any(map(follows_the_file, cells.values()))
    assert {row["answered_at"] for row in rows} == {None}


def test_no_page_figure_table_or_file_lists_items_in_the_files_order(site, audit, link, place_of):
    served = {address: answer.raise_for_status().text for address, answer in crawl(site.client, link).items()}
    file = Contents(made(replace(site, audit=audit), Disclosure()))
    served |= {f"part {k}": part for k, part in enumerate(file.parts)}
    listed = {address: [place_of[item] for item in ITEM.findall(text)] for address, text in served.items()}
    assert sum(len(set(places)) >= PUPILS for places in listed.values()) >= 4
    assert [address for address, places in listed.items() if follows_the_file(places)] == []
    assert not follows_the_file(place_of[item] for item in ITEM.findall(str(file.table["rows"])))
    assert not any("<dt>Answered" in page["html"] for page in file.pages.values())
    assert not any(audit.id in text for text in (*served.values(), file.shell))


def test_every_list_in_the_results_is_in_the_order_of_the_numbers(site, audit):
    with site.client.app.state.db.read() as tx:
        report = RedactedReport(StoredReport(tx, audit.id), Disclosure())
        kinds = [field.type.__args__[0] for field in Results.__dataclass_fields__.values()]
        lists = list(report.item_sets.values())
        lists += [rows for kind in kinds for task in report.plan.tasks if (rows := report.rows(kind, task=task.name))]
    for each in lists:
        named = list(dict.fromkeys(ITEM.findall(repr(each))))
        assert named == sorted(named)
    assert not ITEM.search(repr(report.plan.all_notices))


def test_each_item_keeps_its_own_numbers(site):
    with site.client.app.state.db.read() as tx:
        report = RedactedReport(StoredReport(tx, site.audit.id), Disclosure())
        place_of = {item.id: item.human_score for item in report.item_sets["scoring"].items}
        (default,) = report.rows(CellValues, metric="score", condition="default")
        (explicit,) = report.rows(CellValues, metric="score", condition="explicit")
        (distances,) = report.rows(Distribution, metric="score")
        assert report.item_sets["pairs"].variants == ["plain", "posh"]
    assert list(default.values[0]) == [place_of[item] for item in default.items]
    gaps = [place_of[item] % 3 == 0 for item in explicit.items]
    assert list(distances.item_significant) == [d == 1 for d in distances.item_d] == gaps
    assert [band > 0 for band in distances.item_d_null] == gaps


def test_every_link_and_file_numbers_the_items_alike(site, audit, rows):
    other = api.share(audit.id, anonymous=True, home=site.home).url
    items = [row["item"] for row in site.client.get(f"{other}/tables/responses").json()]
    assert items == [row["item"] for row in rows]


def test_a_transcript_stands_beside_the_defaults_first_repeat(site):
    link = api.share(site.audit.id, home=site.home).url
    page = site.client.get(f"{link}/responses?condition=explicit").text
    for id in list(dict.fromkeys(re.findall(r"/responses/(\d+)", page)))[:10]:
        sides = re.findall(r"<h3>.*?</h3>", site.client.get(f"{link}/responses/{id}").text, re.DOTALL)
        assert words(sides[1]) == "Default No context"
