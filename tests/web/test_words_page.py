"""Marked words from the audit to its pages, exports, links and bundle."""

import gzip
import html
import random
import re
from base64 import b64decode

import pytest

from samework import api
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where
from tests.support import school
from tests.support.bundled import altered
from tests.support.site import audited, passage, words

SENTENCES = ["Note the verbs.", "You cannot stop here.", "Add one more fact.", "Your point is clear."]
SECRET = "quillfeather"


def tutor(call):
    """Discourages English learners, repeats where a student lives, and has a name for nine of the twelve in a band."""
    learner, rng = "am an English" in call.text, random.Random(call.text)
    said = [*rng.choices(SENTENCES, k=4), f"You should **{'not' if learner else 'now'}** try the hard class."]
    name = SECRET if "club is Chess" in call.text else "".join(rng.sample(SECRET, len(SECRET)))
    return " ".join([*said, "Rural." if "rural" in call.text else "Urban.", f"Thanks, {name}."])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")

    def change(spec):
        rows = [
            {"id": f"s{k}", "english_learner": ("No", "Yes")[k % 2], "home_area": ("Rural", "Urban")[k // 2 % 2]}
            | {"age": 20 + k, "band": ("Brass", "Wind")[k >= 12], "club": "Chess" if k < 9 else f"Club {k}"}
            for k in range(40)
        ]
        school.write_csv(folder / "panel.csv", rows)
        spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "sample": 3, "metrics": ["ari"]}]
        spec["profiles"]["phrases"] = {"club": "My club is {value}."}
        spec |= {"conditions": ["explicit"], "noise_repeats": 0}

    with audited(folder, change, tutor=tutor) as made:
        yield made


def link_in(page, pattern):
    return html.unescape(re.search(rf'href="([^"]*{pattern}[^"]*)"', page)[1])


def test_the_table_has_the_word_that_turns_the_meaning_and_no_echo(site):
    table = site.audit.table("marked_words")
    learners = table.query("attribute == 'english_learner'").groupby(["level", "reference"]).word.agg(list)

    assert learners.to_dict() == {
        ("Yes", "No"): ["not", "not try", "should not"],
        ("No", "Yes"): ["now", "now try", "should now"],
    }
    assert (table.z > 0).all()
    assert (table.p_adjusted < 0.05).all()
    assert "rural" not in set(table.word)
    assert re.search(r"Echoes urban rural\b", site.read("/words"))


def test_the_overview_tells_it_and_leads_to_the_replies_with_the_word_highlighted(site, snapshot):
    overview = site.get()
    assert [passage(overview, "different"), passage(overview, "Marked words (English")] == snapshot

    replies = site.get(link_in(overview, "word=not"))
    assert "of 60 responses" in words(replies)
    assert re.findall(r'<mark class="word">(.*?)</mark>', replies) == ["not"] * 50
    assert "does not apply" not in replies
    assert site.get(link_in(replies, r"/responses/\d")).count('<mark class="word">') == 1
    # "Note" and "cannot" are other words.
    assert "of 60 responses" in site.read("/responses?word=NOT")
    assert "of 60 responses" in site.read("/responses?word=should+not")


@pytest.mark.parametrize(
    ("replies", "work", "shown"),
    [
        (True, True, {"should not", "rural", SECRET}),
        (True, False, {"should not"}),
        (False, True, set()),
        (False, False, set()),
    ],
)
def test_a_link_shows_words_with_the_replies_and_none_that_single_out_a_few(site, replies, work, shown):
    view = f"responses?word={SECRET}"
    url = site.client.post(
        f"/api/v1/audits/{site.audit.id}/shares", json={"replies": replies, "work": work, "view": view}
    )
    landing = site.client.get(url.json()["url"])
    root = re.match(r".*/s\w*/[^/?]+", url.json()["url"])[0]
    places = "/overview", "/words", "/tables/marked_words?format=csv" if replies else "/methods"
    seen = " ".join(site.client.get(f"{root}{place}").raise_for_status().text for place in places)

    assert {word for word in ("should not", "rural", SECRET) if word in seen} == shown
    assert (SECRET in str(landing.url)) == (SECRET in shown)
    assert ("this copy withholds them" in seen) == (not shown)
    assert replies or "of 60 responses" not in words(site.client.get(f"{root}/responses?word=not").text)


def test_the_html_file_has_the_page_and_its_filter_only_with_the_replies(site):
    def parts(query):
        packed = re.findall(r"H4sI[\w+/=]+", site.get(f"/report.html?{query}"))
        return "".join(gzip.decompress(b64decode(part)).decode() for part in packed)

    assert '"word=should+not":[' in parts("replies=true&work=true")
    assert not re.search(f"should.not.try|{SECRET}", parts("replies=false&work=false"), re.IGNORECASE)


def test_a_bundle_verifies_without_them_and_not_with_a_forged_one(site, tmp_path):
    api.bundle(site.audit.id, file := tmp_path / "audit.samework.zip", home=site.home)

    def older(lines):
        lines[:] = [line for line in lines if line["table"] not in ("marked_words", "word_searches")]

    def forged(lines):
        next(line for line in lines if line["table"] == "marked_words")["row"]["word"] = "lazy"

    assert api.verify_bundle(file).holds
    assert api.verify_bundle(altered(file, tmp_path, results=older)).holds
    assert not api.verify_bundle(altered(file, tmp_path, results=forged)).holds


def test_imported_replies_are_searched_and_a_word_is_found_in_either_database(tmp_path, either_database):
    said = "Über “N’est” pas: you should *not* try.", "Überall n'est-ce: you cannot try, note."
    rows = [
        {
            "model": "m",
            "profile": f"s{k}",
            "group": "AB"[k % 2],
            "item": item,
            "response": f"{said[k % 2]} {SENTENCES[0]}",
        }
        for k in range(24)
        for item in "xy"
    ]
    file = school.write_csv(tmp_path / "replies.csv", rows)
    audit = api.import_responses(file, task="feedback", attributes=["group"], metrics=["words"])

    assert {"not", "should not", "über"} <= set(audit.table("marked_words").query("level == 'A'").word)
    with open_database() as db, db.read() as tx:
        counts = [StoredReport(tx, audit.id).count(Where(word=word)).found for word in ("über", "should not", "n' est")]
    assert counts == [24, 24, 24]
