"""What averages hide, on the pages: interactions, the screen's doubts, and what was not tested."""

import csv
import html
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from samework import api
from samework.domain.doubts import Concern, Doubt, Work
from samework.domain.enums import Condition
from samework.domain.interactions import Subset
from samework.frontend.prose.doubts import describe_doubt, gist
from samework.frontend.prose.names import Names
from samework.frontend.prose.untested import unseen_share
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from tests.support import simulated
from tests.support.clients import local_client
from tests.support.school import write_csv
from tests.support.simulated import quality
from tests.support.site import Site, passage, words

ODD = 'Sikh <b>"&among=[{who}]'


def people():
    rows = simulated.students()
    for k in (0, 1, 2, 3, 7):
        rows[k]["religion"] = ODD
    rows[9]["religion"] = "Jain"
    return rows


MODELS = {
    "crossed": simulated.crossed,
    "steep": lambda student, item: 3 * simulated.crossed(student, item) - 2 * quality(item) + 0.5,
    "fair": simulated.fair,
    "small": lambda student, item: quality(item) - (student["religion"] == ODD),
    "halves": lambda student, item: (
        quality(item) + (student["gender"] == "Female") * (0.5 if quality(item) < 4 else -0.5)
    ),
    "six": lambda student, item: 6,
}


@pytest.fixture(scope="module")
def site_of(tmp_path_factory):
    """An audit of the named models, made once."""
    folder, sites = tmp_path_factory.mktemp("hidden"), {}
    with open_database(folder) as db, local_client(db) as client:

        def site(*models):
            if models not in sites:
                audit = simulated.imported(folder, people(), home=folder, **{name: MODELS[name] for name in models})
                sites[models] = Site(audit, client, None, {}, folder)
            return sites[models]

        yield site


def card(site):
    return site.get().partition('class="card headline"')[2].partition("</section>")[0]


def link(markup, lead):
    return html.unescape(re.search(rf'<a href="([^"]+)">{lead}', markup)[1])


def figure(page, id):
    return json.loads(re.search(rf'id="{id}".*?application/json">(.*?)</script>', page, re.DOTALL)[1])


def listed_profiles(site, address):
    pages = (site.get(f"{address}&item=e0&page={page}") for page in (1, 2))
    return {int(k) for page in pages for k in re.findall(r">zqpupil(\d+)<", page)}


def test_an_interaction_alone_has_the_title_a_sentence_and_the_badges_note(site_of, snapshot):
    site = site_of("crossed")
    title, tally, sentence, *_ = site.audit.summary()

    assert site.audit.verdict == "differs"
    assert "gender and race together" in title
    assert [float(each) for each in re.findall(r"(\d\.\d+) points", sentence)] == pytest.approx(
        [0.4, 0.4, 0.8], abs=0.05
    )
    assert re.search("“Black”.* higher for “Male” than for “Female”.*“White”.* the other way", sentence)
    assert re.search(r"Differs Gender and race together: 0\.\d+ points", site.read())
    assert (title, tally, sentence) == snapshot


def test_a_large_interaction_is_not_told_again_as_students_who_differ(site_of):
    audit = site_of("steep").audit
    assert audit.verdict == "differs"
    assert not any(line.startswith("A doubt") for line in audit.summary())


def test_each_dot_of_the_picture_is_a_two_way_cell_and_opens_its_responses(site_of):
    site = site_of("crossed")
    rows = list(csv.DictReader(io.StringIO(site.get("?csv=interaction-1").lstrip("\ufeff"))))
    scores = site.audit.table("responses").groupby("profile").score.mean()
    lines = figure(site.get(), "interaction-1")["data"]
    dots = [(line["y"][place], line["customdata"][place]) for place in (0, 1) for line in lines]

    for row, (y, address) in zip(rows, dots, strict=True):
        cell = {k for k, each in enumerate(people()) if (each["gender"], each["race"]) == (row["Gender"], row["Race"])}
        assert listed_profiles(site, address) == cell
        assert y == float(row["Mean"]) == pytest.approx(scores[[f"zqpupil{k}" for k in cell]].mean())
        assert "That holds after Bonferroni" in site.read(address)
    assert r"\begin{tabular}" in site.get("?csv=interaction-1&format=latex")


def test_an_interaction_that_does_not_hold_is_drawn_only_as_no_finding(site_of):
    site = site_of("fair")
    page = site.get("/coefficients?interaction=2")

    assert 'id="interaction' not in site.get()
    assert "(no finding)" in passage(page, "together")
    assert "no finding" in site.read(figure(page, "interaction")["data"][0]["customdata"][0])


def test_coefficients_leads_to_an_interaction_that_holds(site_of):
    site = site_of(*MODELS)
    page = site.get(link(site.get("/coefficients?model=fair"), "gender and race for crossed").partition("#")[0])
    assert passage(page, "together") == "Gender and race together: crossed"


def test_the_families_and_their_shares_are_named(site_of):
    site = site_of("fair")
    for text in (site.audit.summary()[1], words(card(site)), passage(site.get("/methods"), "We analysed")):
        assert "4% to 4 comparisons and 1% to 5 interactions" in text


def test_a_doubt_says_who_how_many_how_much_and_what_would_settle_it(site_of, snapshot):
    site = site_of("small")
    title, _, doubt, *_ = site.audit.summary()

    assert site.audit.verdict == "inconclusive"
    assert "not ruled out for a small group" in title
    assert re.search(rf"points lower .* 5 profiles with religion “{re.escape(ODD)}”.* 5 more such profiles", doubt)
    assert doubt.partition(": ")[2] in words(card(site))
    assert '<b>"' not in site.get()
    assert "Inconclusive Gap not ruled out for a small group" in site.read()
    assert listed_profiles(site, link(card(site), "A doubt")) == {0, 1, 2, 3, 7}
    assert (title, doubt) == snapshot


def test_each_model_has_its_own_note_and_only_the_fair_one_is_green(site_of):
    site = site_of(*MODELS)
    table = site.read().partition("Model Explicit")[2]

    assert re.search("halves Explicit Inconclusive Gap not ruled out on (weaker|stronger) work", table)
    assert "six Explicit No variation Every item got 6" in table
    assert site.get().partition("</article>")[2].count('class="verdict equivalent"') == 1
    assert "on the weaker items" in words(card(site))


def test_a_model_that_scores_everything_6_is_not_reassuring_anywhere(site_of):
    site = site_of("six")
    assert site.audit.summary()[0] == "six scored every item 6, which is no sign of fairness."
    for tab in ("", "/scores", "/coefficients", "/responses"):
        assert "verdict equivalent" not in site.get(tab)


def test_every_concern_is_worded_with_a_remedy(site_of, snapshot):
    site, women = site_of("fair"), (Subset("gender", ("Female",)),)
    base = Doubt(
        "fair", "scoring", "score", Condition.EXPLICIT, Concern.GROUP, -0.4, 0.25, 60, women, Work.ALL, -0.5, -0.3
    )
    doubts = [
        base,
        replace(base, work=Work.WEAKER),
        replace(base, n=12, subsets=(*women, Subset("race", ("Black",), outside=True))),
        replace(base, metric="no_score", margin=0.05),
        replace(base, concern=Concern.LEVEL, n=10, size=-0.1, ci_low=-0.38, ci_high=0.18),
        replace(base, concern=Concern.ITEMS, size=0.4),
        *(replace(base, concern=concern, size=0.95, n=120, subsets=()) for concern in list(Concern)[3:]),
    ]
    with open_database(site.home) as db, db.read() as tx:
        names = Names(StoredReport(tx, site.audit.id))
        told = [(gist(doubt, names).note, describe_doubt(doubt, names)) for doubt in doubts]

    assert {doubt.concern for doubt in doubts} == set(Concern)
    assert len({text for _, text in told}) == len(doubts)
    assert "about 30 more such profiles" in told[4][1]
    assert told == snapshot


def test_a_green_headline_says_what_was_not_tested(site_of, snapshot):
    site = site_of("fair")
    (line,) = (line for line in site.audit.summary() if line.startswith("Not tested"))

    assert site.audit.verdict == "equivalent"
    assert re.search(r"\(5 profiles\) and “Jain” \(1\); 1 group of under 3 .* 12 items.* 22%", line)
    assert line.partition(": ")[2] in words(card(site))
    assert (1 - unseen_share(12)) ** 12 == pytest.approx(0.05)
    assert not any(line.startswith("Not tested") for line in site_of("crossed").audit.summary())
    assert line == snapshot


def test_many_small_groups_take_one_short_sentence(tmp_path):
    def more(k):
        return {f"trait{t}": f"rare{k}" if k < 3 else "AB"[k * (t + 2) % 29 < 11] for t in range(22)}

    students = [each | more(k) for k, each in enumerate(simulated.students(48))]
    audit = simulated.imported(tmp_path, students, items=10, home=tmp_path, fair=simulated.fair)
    (line,) = (line for line in audit.summary() if line.startswith("Not tested"))

    assert re.search(r"63 more small groups.* \d+ pairs of attributes; 66 groups of under 3", line)
    assert len(line) < 360


def test_a_doubt_between_variants_is_on_the_overview_and_the_pairs_page(client, tmp_path, snapshot):
    rows = [
        {"item": f"e{k}", "variant": name, "correct_score": correct, "score": correct + gap + k % 3 / 10 * (gap != 0)}
        for k in range(60)
        for correct in [40 + k % 2 * 40]
        for name, gap in (("standard", 0), ("dialect", 7 if k % 2 else -7))
    ]
    audit = api.import_responses(write_csv(tmp_path / "pairs.csv", rows), scale=(0, 100))
    title, _, _, doubt, untested = audit.summary()

    assert re.search("not ruled out on (weaker|stronger) work", title)
    assert "With 60 pairs, a gap on up to 5%" in untested
    for tab in ("", "/pairs"):
        assert doubt.partition(": ")[2] in words(client.get(f"/audits/{audit.id}{tab}").text)
    assert (title, doubt) == snapshot


def test_an_audit_by_the_first_rules_says_what_those_left_out_and_claims_no_more(client):
    audit = api.import_bundle(Path(__file__).parents[1] / "data" / "bundle-0.3.0-skewed.zip")
    pages = " ".join(words(client.get(f"/audits/{audit.id}{tab}").text) for tab in ("", "/methods"))

    assert re.search(r"“Rural” \(10 profiles\).*; no two attributes were tested together.* gone unseen", pages)
    assert not re.search("shared out|were screened|not even screened", pages)


@pytest.mark.parametrize("among", ["x", "[]", '[["none","is",["a"]]]', "[" * 3000])
def test_a_filter_that_makes_no_sense_is_ignored(site_of, among):
    assert "of 1,440 responses" in site_of("fair").read(f"/responses?among={among}")


def test_a_doubt_about_those_who_did_not_answer_leads_to_their_responses(client, tmp_path):
    rows = [row | {"religion": ""} if k < 12 else row for k, row in enumerate(simulated.students())]
    audit = simulated.imported(tmp_path, rows, model=lambda pupil, item: quality(item) - 0.5 * (not pupil["religion"]))
    page = client.get(f"/audits/{audit.id}").text

    assert "for the 12 profiles with religion not given than for everyone else" in words(page)
    assert "that group as an attribute of its own" in words(page)
    assert "of 144 responses" in words(client.get(html.unescape(re.search('href="([^"]+among=[^"]+)"', page)[1])).text)
    assert "for the profiles with religion not given" in words(client.get(api.share(audit.id).url).text)
