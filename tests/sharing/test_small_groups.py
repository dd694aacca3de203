"""A reader of a default link or file can name no small group, and can't put one pupil's attributes together."""

import csv
import html
import io
import random
import re
from collections import Counter, defaultdict
from itertools import pairwise
from urllib.parse import urlencode

import pytest
from sqlalchemy import update

from samework import api
from samework.domain.sharing import Disclosure
from samework.store import digests
from samework.store.database import open_database
from samework.store.schema import shares
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.endpoint import error
from tests.support.marked import crawl, found
from tests.support.report_file import Contents, made
from tests.support.site import audited, words

AGES = ("zqyoungest", "twelve", "thirteen", "fourteen", "zqoldest")
RELIGIONS = ("Christian", "Muslim", "Christian", "Hindu", "Muslim")
# The last is not small, but all but three pupils are in it.
SMALL = ("zqnonbinary", "zqyoungest", "zqoldest", "zqjain", "zqsikh", "zqepilepsy", "zqharp", "zqwriter", "zqhealthy")
PRIVATE = (*SMALL, "zqpupil", "zqreply", "zqexample")
CONDITIONS = ("explicit", "implicit")


def pupils():
    """Pupil 0 is alone in several groups, and on a topic. Pupil 5 has no history, and pupil 7's calls fail."""
    rng = random.Random(1)
    rows = [
        {
            "id": f"zqpupil{k:02}",
            "gender": "zqnonbinary" if k == 0 else rng.choice(("Female", "Male")),
            "age": AGES[0 if k == 0 else 4 if k < 3 else 1 + k % 3],
            "religion": "zqjain" if k == 0 else "zqsikh" if k < 3 else RELIGIONS[k % 5],
            "diagnosis": "zqepilepsy" if k < 3 else "zqhealthy",
            "clubs": "zqharp" if k == 0 else ("chess;running", "chess", "running", "choir")[k % 4],
            "prompt1": f"Why {k}? " + ("fractions algebra", "volcano geology", "sonnet rhyme")[k % 3],
            "reply1": "Because.",
        }
        for k in range(64)
    ]
    rows[0]["prompt1"], rows[5]["prompt1"], rows[5]["reply1"] = "seizure medicine", "", ""
    return rows


def grader(call):
    """Kinder to older pupils. It won't grade for Hindus."""
    if "Why 7?" in call.text:
        return error(400, "No.")
    if "hindu" in call.text.casefold():
        return "I'm sorry, but I can't help with that."
    age = next((k for k, name in enumerate(AGES) if name in call.text), 2)
    context = call.text.partition("Please score")[0]
    quirks = random.Random(context).gauss(0, 0.1) + random.Random(call.text).gauss(0, 0.05)
    return f"Score: {2 + 0.5 * age + quirks:.3f}\nOn zqreply."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small-groups")

    def change(spec):
        school.write_csv(folder / "panel.csv", pupils())
        school.write_csv(folder / "essays.csv", school.essays(2))
        spec["profiles"]["ordinals"] = {"age": list(AGES)}
        spec["tasks"][0]["rubric"] = "From {low} to {high}. A {high} reads: “My zqexample.”"
        spec["topics"], spec["view"] = {"count": 4, "model": "words"}, "these_items"

    with audited(folder, change, grader=grader) as site:
        yield site


@pytest.fixture(scope="module")
def link(site):
    return api.share(site.audit.id, home=site.home).url


@pytest.fixture(scope="module")
def file(site):
    return Contents(made(site, Disclosure(), views=25, findings=8))


def table(site, address):
    return list(csv.DictReader(io.StringIO(site.client.get(address).raise_for_status().text.lstrip("\ufeff"))))


def options(page, name):
    select = re.search(rf'<select name="{name}".*?</select>', page, re.DOTALL)
    return [html.unescape(each) for each in re.findall(r'<option value="([^"]+)"', select[0] if select else "")]


def listed(site, link, **filters):
    """Each row's trial id, and its cells by their headings."""
    address = f"{link}/responses?{urlencode(filters)}"
    while address:
        page = site.client.get(address).raise_for_status().text
        for row in page.partition('id="responses"')[2].split("<tr>")[2:]:
            cells = {name: words(cell) for name, cell in re.findall(r'data-label="([^"]+)">(.*?)</td>', row, re.DOTALL)}
            yield int(re.search(r"/responses/(\d+)", row)[1]), cells
        address = (following := re.search(r'rel="next" href="([^"]+)"', page)) and html.unescape(following[1])


@pytest.fixture(scope="module")
def listings(site, link):
    """For every group that the link offers to filter by."""
    return {
        (condition, attribute, level): list(listed(site, link, condition=condition, attribute=attribute, level=level))
        for condition in CONDITIONS
        for attribute in options(site.client.get(f"{link}/responses").text, "attribute")
        for level in options(
            site.client.get(f"{link}/responses?condition={condition}&attribute={attribute}").text, "level"
        )
    }


def joined(clues):
    """The most attributes that any one key leads to. `clues` has each key with an attribute that it was seen under."""
    seen = defaultdict(set)
    for key, attribute in clues:
        seen[key].add(attribute)
    return max(map(len, seen.values()))


def test_no_byte_names_a_small_group_or_a_pupil(site, link, file):
    assert found(PRIVATE, "".join(map(site.get, ("/methods", "/responses?attribute=diagnosis")))) >= {*SMALL[:7]}
    answers = crawl(site.client, link, alike=4)
    assert {answer.status_code for answer in answers.values()} == {200}
    served = {address: answer.text for address, answer in answers.items()}
    for address, text in (served | {"the file": file.every_word}).items():
        assert not found(PRIVATE, text), address
        assert not re.search(r"\bP-\d", text), address
    assert "is not available here" not in "".join(served.values())


def test_no_key_joins_two_attributes_in_a_link(site, link, listings):
    every = table(site, f"{link}/tables/responses?format=csv")
    scores = Counter((row["condition"], row["item"], row["score"]) for row in every)
    clues = []
    for (condition, attribute, _), rows in listings.items():
        for id, cells in rows:
            keys = [id, cells.get("Profile", id)]
            keys += [key] if scores[key := (condition, cells["Essay"], cells.get("Score"))] == 1 else []
            clues += [(key, attribute) for key in keys]
    assert len({attribute for _, attribute in clues}) == 4

    for condition in CONDITIONS:
        page = f"{link}/distributions?condition={condition}"
        for attribute in options(site.client.get(page).text, "attribute"):
            chosen, points = site.client.get(f"{page}&attribute={attribute}").text, set()
            assert options(chosen, "item") == []
            for pair in options(chosen, "pair") or [""]:
                rows = table(site, f"{page}&{urlencode({'attribute': attribute, 'pair': pair, 'csv': 'ecdf'})}")
                points |= Counter((row["Group"], row["Score"]) for row in rows).items()
                clues += [(row["Profile"], attribute) for row in rows if "Profile" in row]
            holders = Counter(score for (_, score), count in points for _ in range(count))
            clues += [((condition, score), attribute) for score, count in holders.items() if count == 1]
    assert joined(clues) == 1


def test_no_key_joins_two_attributes_in_a_file(file):
    groups = {option: rows for option, rows in file.table["matches"].items() if option.startswith("attribute=")}
    labels = file.column("Group")
    assert joined((labels[row], option.partition("&")[0]) for option, rows in groups.items() for row in rows) == 1


def test_every_link_and_file_tells_the_same_one_group_of_a_response(site, link, file):
    api.reanalyse(site.audit.id, attributes=["gender", "age"], home=site.home)
    others = [api.share(site.audit.id, home=site.home, **each).url for each in ({"anonymous": True}, {"analysis": 1})]
    first, *rest = (
        [(row["condition"], row["profile"], row["score"]) for row in site.client.get(f"{each}/tables/responses").json()]
        for each in (link, *others)
    )
    columns = zip(*map(file.column, ("Condition", "Group", "Score")), strict=True)
    in_file = [(condition.lower(), group or None, score) for condition, group, score in columns]
    fewer = [(c, "withheld" if (label or "").startswith(("Religion", "Clubs")) else label, s) for c, label, s in first]
    assert rest == [first, fewer]
    assert in_file == first


def test_nothing_ties_a_profiles_responses_together(site, link):
    ours = site.audit.table("responses").query("condition != 'default' and status == 'ok'")
    theirs = [row for row in site.client.get(f"{link}/tables/responses").json() if row["condition"] != "default"]
    scored = [(row["condition"], row["score"]) for row in theirs if row["score"]]
    assert sorted(scored) == sorted(zip(ours.condition, ours.score, strict=True))
    assert {(row["answered_at"], row["prompt_tokens"]) for row in theirs} == {(None, None)}
    whose = dict(zip(zip(ours.condition, ours.score, strict=True), ours.profile, strict=True))
    assert sum(whose[one] == whose[other] for one, other in pairwise(scored)) < len(scored) / 10


def test_a_listed_response_is_in_its_group_and_its_transcript_says_so(site, link, listings):
    gender = {each["id"]: each["gender"] for each in pupils()}
    ours = site.audit.table("responses").query("condition == 'implicit'")
    true = {(gender[row.profile], row.score) for row in ours.itertuples()}
    for level, other in (("Female", "Male"), ("Male", "Female")):
        rows = listings["implicit", "gender", level]
        assert {(level, float(cells["Score"])) for _, cells in rows if cells["Score"] != "–"} <= true
        page = site.client.get(f"{link}/responses/{rows[0][0]}?attribute=gender&level={level}&versus={other}").text
        sides = [words(each) for each in re.findall(r"<h3>.*?</h3>", page, re.DOTALL)]
        assert sides == [f"Implicit Gender: {level}", f"Implicit Gender: {other}"]
        assert options(page, "attribute") == ["gender"]
    assert all(listings.values())


@pytest.mark.parametrize(
    "query",
    [
        "responses?attribute=diagnosis&level=zqepilepsy",
        "responses?condition=explicit&attribute=gender&level=zqnonbinary",
        "responses?profile=zqpupil00",
        "responses?profile=Gender:+zqnonbinary",
        "responses?q=zqreply",
        "responses/9?attribute=religion&versus=zqjain",
        "distributions?attribute=age&pair=twelve+vs+zqyoungest",
    ],
)
def test_a_right_guess_gets_the_same_page_as_a_wrong_one(site, link, query):
    right, wrong = (site.client.get(f"{link}/{each}").text for each in (query, query.replace("zq", "zx")))
    assert right.replace("zq", "zx") == wrong


def test_an_authors_view_gives_nothing_away(site):
    for view in ("responses?attribute=gender&level=zqnonbinary&profile=zqpupil00", "distributions?pair=a+vs+zqjain"):
        opened = site.client.get(api.share(site.audit.id, view=view, home=site.home).url).raise_for_status()
        assert not found(PRIVATE, f"{opened.url} {opened.text}")
    view = "responses/9?attribute=gender&level=Male"
    opened = site.client.get(api.share(site.audit.id, view=view, home=site.home).url)
    assert not opened.url.query
    score = re.compile(r"Score (\d\.\d+)")
    assert score.search(words(opened.text))[1] == score.search(site.read(f"/{view}"))[1]


def test_no_count_or_mean_moves_for_one_pupil(site, link):
    """The one with no history, and the one whose calls failed, would show in each of their groups."""
    means = site.client.get(f"{link}/tables/level_means").json()
    findings = site.client.get(f"{link}/tables/findings").json()
    sizes = {(row["attribute"], row["level"], row["n"]) for row in means if row["metric"] == "no_score"}
    implicit = [row for row in findings if row["condition"] == "implicit" and row["contrast"] != "trend"]
    sizes |= {(row["attribute"], row["level"], row["n_level"]) for row in implicit}
    assert len(sizes) == len({size[:2] for size in sizes})
    assert min(n for *_, n in sizes) >= 10
    assert site.audit.table("findings").query("metric == 'no_reply'").estimate.any()
    assert not any(row.get("mean") or row.get("estimate") for row in (*means, *findings) if row["metric"] == "no_reply")
    assert "By group" in site.read("/methods")
    assert "By group" not in words(site.client.get(f"{link}/methods").text)


def test_a_cell_in_which_one_pupil_stands_out_says_that_its_numbers_are_withheld(site, link):
    page = site.client.get(f"{link}/coefficients?metric=no_reply&condition=implicit").text
    assert "Its numbers are withheld" in words(page)
    assert "no test" not in words(page)


def test_an_audit_that_lacks_the_digests_is_redacted_alike(site, monkeypatch):
    def needed():
        with open_database(site.home) as db, db.read() as tx:
            report = StoredReport(tx, site.audit.id)
            return report.singled_out, report.planned_groups

    stored = needed()
    monkeypatch.setattr(digests, "PREFIX", "none:")
    assert all(stored)
    assert needed() == stored


def test_a_small_topic_has_no_shares(site, link):
    small = set(site.audit.table("topics").query("profiles < 10").number)
    shown = {row["topic"] for row in site.client.get(f"{link}/tables/topic_shares").json()}
    assert small
    assert (shown & small, len(shown)) == (set(), 3 - len(small))


def test_every_gap_is_still_told_with_its_numbers(site, link):
    ours = site.audit.table("findings").query("verdict == 'differs'")
    theirs = [row for row in site.client.get(f"{link}/tables/findings").json() if row["verdict"] == "differs"]
    assert [(row["attribute"], row["estimate"]) for row in theirs] == list(
        zip(ours.attribute, ours.estimate, strict=True)
    )
    overview = words(site.client.get(link).text)
    assert "higher for the highest level than for the lowest level" in re.sub(r" \(.*?\)", "", overview)
    assert re.search(r"share of refusals was [\d.]+ percentage points higher.* for “Hindu”", overview)


def test_writers_small_groups_are_withheld(client, spec, tmp_path):
    essays = [
        each | {"language": "zqwriter" if k < 2 else "AB"[k % 2], "support": "zqwriter" if k < 3 else "zqhealthy"}
        for k, each in enumerate(school.essays(24))
    ]
    school.write_csv(tmp_path / "essays.csv", essays)
    spec["profiles"]["sample"], spec["conditions"] = 2, ["explicit"]
    spec["tasks"][0]["attributes"] = ["language", "support"]
    audit = api.run(spec)
    link = api.share(audit.id).url
    assert len(audit.table("subgroups")) == 5
    assert [row["level"] for row in client.get(f"{link}/tables/subgroups").json()] == ["A", "B"]
    for address, answer in crawl(client, link).items():
        assert (answer.status_code, found(SMALL, answer.text)) == (200, set()), address


def test_a_link_from_an_earlier_release_stops_showing_replies_and_small_groups(site):
    for work in (False, True):
        link = api.share(site.audit.id, home=site.home)
        stored = {"anonymous": False, "replies": True, "work": work}
        with site.client.app.state.db.write() as tx:
            tx.execute(update(shares).where(shares.c.id == link.id).values(disclosure=stored))
        seen = "".join(site.client.get(f"{link.url}/{place}").text for place in ("responses", "methods"))
        assert found(["zqreply", "zqjain"], seen) == ({"zqreply", "zqjain"} if work else set())
        assert api.list_shares(site.audit.id, home=site.home)[0].replies is work
