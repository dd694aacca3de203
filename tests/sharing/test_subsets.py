"""Interactions and doubts tell a reader without the work nothing of a few pupils, and join no two attributes."""

import html
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from samework import api
from samework.domain.doubts import Concern, Doubt
from samework.domain.interactions import Interaction, Subset
from samework.domain.results import Cell, Group
from samework.domain.sharing import EVERYTHING, Disclosure
from samework.domain.small_groups import SmallGroups
from samework.domain.subset_redaction import SOMEONE, shown_doubts
from samework.frontend.urls import subsets_text
from samework.store.database import open_database
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport
from tests.support import simulated
from tests.support.clients import local_client
from tests.support.marked import crawl, found
from tests.support.report_file import Contents, made
from tests.support.simulated import quality
from tests.support.site import Site, words

SMALL = ("zqsikh", "zqnonbinary", "zqpupil")
PRIVATE_MODEL = "/srv/zqlab/grader.gguf"


def pupils():
    """Three are Sikh, two are nonbinary, and only four of the many with a disability are Black women."""
    rows = simulated.students(150)
    for k, row in enumerate(rows):
        row["race"] = "Asian" if k % 3 == 2 else row["race"]
        is_black_woman = (row["gender"], row["race"]) == ("Female", "Black")
        row["disability"] = "Yes" if (k < 17 and (row["race"] != "Black" or is_black_woman)) or k % 12 == 7 else "No"
    for k in (20, 21, 22):
        rows[k]["religion"] = "zqsikh"
    for k in (30, 31):
        rows[k]["gender"] = "zqnonbinary"
    return rows


def losing(points, **attributes):
    return lambda student, item: quality(item) - points * (attributes.items() <= student.items())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subsets")
    models = {
        PRIVATE_MODEL: losing(0.6, gender="Female", race="Black"),
        "other": losing(0.6, gender="Male", race="Asian"),
        "few": losing(1, religion="zqsikh"),
        "cell": losing(0.8, race="Black", disability="Yes"),
        "halves": lambda student, item: quality(item) + (student["race"] == "White") * (0.5 - (quality(item) > 3)),
    }
    audit = simulated.imported(folder, pupils(), home=folder, **models)
    with open_database(folder) as db, local_client(db) as client:
        yield Site(audit, client, None, {}, folder)


@pytest.fixture(scope="module")
def link(site):
    return api.share(site.audit.id, anonymous=True, home=site.home).url


def rows(site, kind):
    """The owner's, and a reader's."""
    with open_database(site.home) as db, db.read() as tx:
        stored = StoredReport(tx, site.audit.id)
        return stored.rows(kind), RedactedReport(stored, Disclosure()).rows(kind)


def test_no_byte_names_a_small_group_or_a_private_model(site, link):
    assert found(SMALL, site.get()) == {"zqsikh", "zqnonbinary"}
    answers = crawl(site.client, link, alike=3)
    dots = map(html.unescape, re.findall(r'href="([^"]+among=[^"]+)"', site.client.get(link).text))
    answers |= {address: site.client.get(address) for address in dots}
    file = Contents(made(site, Disclosure(anonymous=True)))
    assert {answer.status_code for answer in answers.values()} == {200}
    assert any("among=" in address for address in answers)
    for address, text in ({address: each.text for address, each in answers.items()} | {"": file.every_word}).items():
        assert not found((*SMALL, "zqlab"), text), address


def test_a_doubt_about_a_few_says_only_that_the_screen_withheld_the_verdict(site, link):
    ours, theirs = rows(site, Doubt)
    assert {(row.model, len(row.subsets)) for row in ours if row.n < 10} >= {("few", 1), ("cell", 2)}
    for model in ("few", "cell"):
        (row,) = (row for row in theirs if row.model == model)
        assert (row.subsets, row.n, row.size, row.ci_low, row.ci_high) == ((SOMEONE,), 0, None, None, None)
    overview = words(site.client.get(link).text)
    assert "The screen could not rule out a gap in few’s score" in overview
    assert "few Explicit Inconclusive Gap not ruled out for one group" in overview
    assert re.search("halves scored .* for the profiles with race “White”", overview)


def test_two_way_cells_cannot_be_taken_from_groups_or_from_one_another(site):
    ours, theirs = rows(site, Interaction)

    def splits(rows):
        drawn = (row.means[0] for row in rows if row.attributes == ("gender", "race") and row.means[0].mean)
        return {(mean.first, mean.second) for mean in drawn}

    holding = [row for row in ours if row.p_audit < 0.05]
    assert len(splits(holding)) > 2
    assert len(splits(theirs)) == 1
    assert [row.estimate for row in theirs] == pytest.approx([row.estimate for row in holding], abs=1e-4)
    for row in theirs:
        assert row.p_audit < 0.05
        assert (row.estimate, row.df % 10) == (round(row.estimate, 4), 0) or row.df < 10
        assert all(mean.n == 0 and mean.mean == (mean.mean and round(mean.mean, 2)) for mean in row.means)


def test_a_reader_gets_the_picture_and_every_interaction_that_was_found(site, link):
    page = site.client.get(link).text
    assert 'id="interaction-' in page
    assert words(page).count("Gender and race together, explicit") == 2
    assert "Profiles" not in words(page.partition('id="interaction-')[2].partition("</figure>")[0])


def test_no_list_of_responses_is_of_two_attributes(site, link):
    def listed(query):
        return {*re.findall(r"/responses/(\d+)", site.client.get(f"{link}/responses?{urlencode(query)}").text)}

    dot = html.unescape(re.search(r'href="([^"]+among=[^"]+)"', site.client.get(link).text)[1])
    query = dict(parse_qsl(urlsplit(dot).query))
    assert listed(query) == listed(query | {"among": ""}) != set()

    right, wrong = (subsets_text([Subset("religion", (level,))]) for level in ("zqsikh", "zxsikh"))
    pages = [site.client.get(f"{link}/responses", params=query | {"among": each}).text for each in (right, wrong)]
    assert pages[0].replace("zq", "zx") == pages[1]
    opened = site.client.get(
        api.share(site.audit.id, view=f"responses?{urlencode({'among': right})}", home=site.home).url
    )
    assert not found(SMALL, f"{opened.url} {opened.text}")


def test_only_a_file_with_the_work_lists_a_two_way_cell(site):
    whole, redacted = (Contents(made(site, each)).table["matches"] for each in (EVERYTHING, Disclosure()))
    sikhs = urlencode({"among": subsets_text([Subset("religion", ("zqsikh",))])})
    assert len(whole[sikhs]) == 3 * 12 * 5
    assert not any(option.startswith("among=") for option in redacted)


def test_an_ordinals_small_levels_are_not_named_and_a_doubt_about_all_but_a_few_is_withheld(client, tmp_path):
    """A gap for all but the three oldest is those three's own."""
    ages = ["1187"] * 3 + ["1111"] * 4 + [("1112", "1113", "1114", "1115")[k // 2 % 4] for k in range(120)]
    people = [{"gender": ("Female", "Male")[k % 2], "age": age} for k, age in enumerate(ages)]

    def crossed(student, item):
        return quality(item) - 0.4 * ((student["gender"] == "Male") == (student["age"] > "1113"))

    audit = simulated.imported(tmp_path, people, crossed=crossed)
    overview = words(client.get(api.share(audit.id).url).text)
    assert " is “1114” or “1115” (or a withheld level)" in overview
    assert not re.search("1187|1111", overview)

    with open_database() as db, db.read() as tx:
        report = StoredReport(tx, audit.id)
        (cell,), groups = report.rows(Cell), SmallGroups(report.roster.attributes, report.rows(Group))
    most = (Subset("age", ("1112", "1113", "1114", "1115")),)
    doubt = Doubt(cell.model, cell.task, cell.metric, cell.condition, Concern.GROUP, 1, 0.25, 120, most)
    assert shown_doubts([doubt], groups, lambda _: False, cells=[cell])[0].subsets == (SOMEONE,)


def test_a_two_way_doubt_does_not_leave_one_pupil_when_taken_from_its_group(tmp_path):
    """Ten of the eleven Black pupils are girls, and the mean of all eleven is told."""
    people = [{"gender": "Female", "race": "Black"}] * 10 + [{"gender": "Male", "race": "Black"}]
    people += [{"gender": ("Female", "Male")[k % 2], "race": "White"} for k in range(110)]

    def model(student, item):
        return quality(item) + (student["race"] == "Black") * (0.3 if student["gender"] == "Female" else -1)

    audit = simulated.imported(tmp_path, people, home=tmp_path, model=model)
    ours, theirs = rows(Site(audit, None, None, {}, tmp_path), Doubt)
    assert [(len(row.subsets), row.n) for row in ours] == [(2, 10)]
    assert [(row.subsets, row.size) for row in theirs] == [((SOMEONE,), None)]
