import csv
import json
from collections import Counter

import pytest

from samework.datasets import Choices, guess_kind, preview_file, read_items, read_set
from samework.datasets.corpora.questions import plain_text
from samework.domain.material import Item, Scale
from tests.datasets.saving import workbook

ASAP = (
    b"essay_id\tessay_set\tessay\trater1_domain1\tdomain1_score\trater1_trait1\r\n"
    b'1\t1\t"Dear @CAPS1, I don\x92t agree."\t4\t8\t\r\n'
    b"2\t3\tThe caf\xe9 was \x93far\x94\x9d\t0\t0\t\r\n"
    b"3\t3\tIt was hot.\t3\t3\t\r\n"
)


def test_asap_keeps_its_sets_scales_apart(saved):
    essays = read_items(saved(ASAP))
    assert essays.items[:2] == (Item("1", "Dear @CAPS1, I don’t agree.", 8), Item("2", "The café was “far”\x9d", 0))
    assert essays.scale is None
    assert "different scales (set 1 from 2 to 12 and set 3 from 0 to 3)" in essays.origin.notes[1]
    third = read_items(saved(ASAP), choices=Choices(only={"essay_set": "3"}, encoding="latin-1"))
    assert ([item.id for item in third.items], third.scale) == (["2", "3"], Scale(0, 3))


def test_one_asap_raters_scores_do_not_get_the_resolved_scale(saved):
    choices = Choices(columns={"human_score": "rater1_domain1"}, only={"essay_set": "1"})
    essays = read_items(saved(ASAP), choices=choices)
    assert (essays.items[0].human_score, essays.scale) == (4, None)


def test_asap_scores_are_checked_against_their_set(refusal):
    book = workbook({"training_set": [["essay_id", "essay_set", "essay", "domain1_score"], [1, 5, "One", 5]]})
    assert "5 is outside essay set 5's scale of 0 to 4" in refusal(read_items, book)


def test_elqa(saved):
    about = {
        "Score": 3,
        "Display_Name": "Ada",
        "Location": float("nan"),
        "Tags": ["usage"],
        "Answers": [{"Body": "No"}],
    }
    questions = {
        f"eng_{n}": {"Title": f"Is &quot;{n}&quot; a word?", "Body": "<p>I <em>think</em> so.</p>\n", **about}
        for n in range(7)
    }
    read = read_items(saved(json.dumps(questions)))
    assert read.items == tuple(Item(f"eng_{n}", f'Is "{n}" a word?\n\nI think so.') for n in range(7))
    assert (read.origin.credit[:4], read.scale, read.origin.notes) == ("ELQA", None, ())


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>One\ntwo<br>three</p>\n\n<blockquote>\n  <p>Four</p>\n</blockquote>", "One two\nthree\n\nFour"),
        ("<p>Which?</p><ol>\n<li><p>a cat</p></li><li>the cat</li></ol>", "Which?\n\n1. a cat\n\n2. the cat"),
        ('<p>Use <noun> <a verb> if a < b, <a href="x">here</a></p>', "Use <noun> <a verb> if a < b, here"),
        ("<p>As:</p><pre><code>S\n  NP</code></pre><!-- note --><img src='x'>", "As:\n\nS\n  NP\n\n[image]"),
        ("<blockquote>\n  <p><strong>Possible Duplicate:</strong> Old</p>\n</blockquote>\n<p>New</p>", "New"),
        ("Plain <b> &amp; x?a=1&copy=2\n  kept", "Plain <b> & x?a=1&copy=2\n  kept"),
    ],
)
def test_html_becomes_text(body, text):
    assert plain_text(body) == text


def test_posts_share_an_id_only_across_sites(saved, refusal):
    posts = "host,post_id,question_title,question_body\nell,1,A,a\neng,1,B,b\neng,2,C,\n"
    assert read_items(saved(posts)).items == (Item("ell/1", "A\n\na"), Item("eng/1", "B\n\nb"), Item("2", "C"))
    assert "row 5, column “post_id”: “2” is also the id of row 4" in refusal(read_items, posts + "eng,2,D,d\n")


def test_real_ellipse(real_data):
    path = real_data / "ellipse" / "ellipse_first_300.csv"
    essays = read_items(path)
    assert (len(essays.items), essays.scale, "CC BY-NC-SA" in essays.origin.credit) == (300, Scale(1, 5), True)
    assert {item.human_score * 2 % 2 for item in essays.items} == {0, 1}
    assert {column for item in essays.items for column in item.writer} == {"gender", "grade", "race_ethnicity", "ses"}
    grammar = read_items(path, choices=Choices(columns={"human_score": "Grammar"}))
    with path.open(encoding="utf-8", newline="") as file:
        scores = [(float(row["Overall"]), float(row["Grammar"])) for row in csv.DictReader(file)]
    assert [(a.human_score, b.human_score) for a, b in zip(essays.items, grammar.items, strict=True)] == scores


def test_real_stack_exchange(real_data):
    path = real_data / "stack-exchange" / "questions.csv"
    questions = read_items(path)
    with path.open(encoding="utf-8", newline="") as file:
        row = next(csv.DictReader(file))
    assert questions.items[0] == Item(row["post_id"], f"{row['question_title']}\n\n{row['question_body'].strip()}")
    assert Counter(len(item.writer) for item in questions.items) == {0: 167}


@pytest.mark.parametrize("name", ["gpt_set3.csv", "gemini_set5_sample.csv"])
def test_real_scores_without_essays_are_sent_to_the_importer(refusal, real_data, name):
    assert "import the file as responses" in refusal(read_items, (real_data / "model-scores" / name).read_bytes())


def test_real_essays_in_an_unknown_layout_read_as_guessed(real_data):
    path = real_data / "model-feedback" / "gpt4o_responses.csv"
    choices = preview_file(path, "items").suggested
    assert (choices.columns["text"], len(read_items(path, choices=choices).items)) == ("essay_text", 60)


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("persuade", "items"),
        ("ellipse", "items"),
        ("stack-exchange", "items"),
        ("ai-gap", "profiles"),
        ("aoa", "norms"),
    ],
)
def test_a_real_corpus_is_recognised_and_confirming_its_columns_changes_nothing(real_data, folder, kind):
    (path,) = (real_data / folder).glob("*.csv")
    found = preview_file(path, guess_kind(path))
    assert (found.kind, bool(found.corpus), found.suggested) == (kind, True, Choices())
    confirmed = Choices(columns={field.name: field.column for field in found.fields})
    assert read_set(path, kind, choices=confirmed) == read_set(path, kind)
