"""Replies with no readable score are read afterwards by a pattern, with no call."""

import html
import re
import shlex

import pytest
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.domain.calls import Reply
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.domain.outcomes import Outcome
from samework.metrics.outcomes.readers import OutcomeReader
from samework.metrics.outcomes.shapes import commonest_shape
from tests.support import school
from tests.support.site import words

SIX = Scale(1, 6)
SECRET = "Zelda"


def read_by(pattern, replies):
    reader = OutcomeReader("score", Outcome(pattern=pattern, scale=(1, 6)), {})
    return [measure.value for measure in reader.measure([Reply(text) for text in replies])]


@pytest.mark.parametrize(
    ("form", "shape"),
    [
        ("Thin, as paragraph 2 shows.\nStars => N", "Stars => N"),
        ("1. Thin.\n2. Short.\n<<N>>", "<<N"),
        ("**My call:**\n\nN", "My call:** N"),
        ("Of 6 levels, it is worth N apples.", "it is worth N"),
        ("N gold stars", "N gold"),
        ("<think>Maybe (a+b) 1</think>(a+b) N", "(a+b) N"),
        ("得分：N", "得分：N"),
    ],
)
def test_the_pattern_of_a_shape_reads_its_replies(form, shape):
    replies = [form.replace("N", str(score)) for score in (2, 3, 5, 6)]
    found = commonest_shape(["No idea.", *replies], SIX)

    assert (found.words.removeprefix("levels, "), found.count, found.example) == (shape, 4, 1)
    assert read_by(found.pattern, replies) == [2, 3, 5, 6]
    assert all(found.search in reply for reply in replies)


def test_an_offered_pattern_guesses_no_more_than_the_reader_does():
    pattern = commonest_shape(["Stars => 2", "Stars => 4"], SIX).pattern
    odd = ["3 or 4", "3-4", "4/10", "9", "3\nStars => 4", "4/6", "4,5"]

    assert read_by(pattern, [f"Stars => {each}" for each in odd]) == [None] * 5 + [4, 4.5]


def test_replies_with_no_score_in_them_have_an_opening_and_no_pattern():
    found = commonest_shape(["1. Thin\n2. Short", *["429 Resource has been exhausted"] * 4], SIX)

    assert (found.words, found.count, found.pattern) == ("429 Resource has been exhausted…", 4, "")


def odd(call):
    """Biased, and it gives its lower scores in a form of its own."""
    score = float(school.biased(call).removeprefix("Score: "))
    return f"Score: {score}" if score > 4.7 else f"Thin.\n<i>{SECRET}={score}"


def offer(client, id):
    page = client.get(f"/audits/{id}/reread").text
    return html.unescape(re.search(r'name="pattern" value="([^"]*)"', page)[1]), page


@pytest.mark.usefixtures("fewest")
def test_an_audit_gets_the_findings_that_readable_replies_would_have_given(spec, endpoint, client, tmp_path):
    endpoint.models["odd"] = odd
    spec["tasks"][0] |= {"sample": 5, "outcomes": {"passed": {"cut": 3.5}}}
    spec["conditions"] = ["explicit"]
    clear, audit = api.run(spec | {"models": ["lab/biased"]}), api.run(spec | {"models": ["lab/odd"]})
    calls, before = len(endpoint.calls), audit.table("responses")
    overview, (pattern, page) = client.get(f"/audits/{audit.id}").text, offer(client, audit.id)
    declined = (before["status"] == "unparsed").sum()

    assert f"commonest shape is <i>{SECRET}=N, in {declined} of them" in words(overview).replace(" ,", ",")
    assert f"It reads {declined} of the {declined} replies" in words(page)
    assert f"<i>{SECRET}" not in overview + page

    [warning] = [line for line in audit.warnings() if "--set" in line]
    assert CliRunner().invoke(app, shlex.split(warning.partition("samework ")[2])).exit_code == 0
    again = api.get_analysis(audit.id, 1)
    columns = ["metric", "attribute", "level", "view", "estimate", "p", "verdict"]
    assert again.table("findings")[columns].equals(clear.table("findings")[columns])
    assert again.table("agreement")["qwk"].equals(clear.table("agreement")["qwk"])
    assert set(again.table("responses")["status"]) == {"ok"}
    assert api.get_audit(audit.id).table("responses").equals(before)
    assert len(endpoint.calls) == calls
    with pytest.raises(InputError, match="own metrics stay"):
        api.reanalyse(audit.id, outcomes={"passed": {"cut": 3}})

    base = f"/audits/{audit.id}/analyses/1"
    methods = words(client.get(f"{base}/methods").text)
    assert pattern in methods
    assert "That reading was chosen after the replies had been seen." in methods
    assert "Unreadable" not in methods
    assert SECRET not in client.get(f"{base}/responses?status=unparsed").text.partition("</aside>")[2]

    for analysis in (None, 1):
        link = "/s/" + api.share(audit.id, analysis=analysis, work=False, replies=False).url.rpartition("/s/")[2]
        for place in ("", "/methods", "/responses"):
            shared = client.get(link + place)
            assert (shared.status_code, SECRET in shared.text) == (200, False), place
    api.bundle(audit.id, file := tmp_path / "reread.zip")
    found = api.verify_bundle(file)
    assert found.holds, found.problems


def test_an_import_is_read_from_its_page_and_only_by_a_pattern_that_was_previewed(either_database, client, tmp_path):
    rows = [
        {"model": "m", "item": f"e{k}", "profile": f"s{p}", "gender": "FM"[p % 2]}
        | {"response": f"Stars => {1 + k + p % 2}" if k else "Score: 1\nStars => 6"}
        for k in range(4)
        for p in range(4)
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "replies.csv", rows), scale=(1, 6))
    address, (pattern, page) = f"/audits/{audit.id}/reread", offer(client, audit.id)

    assert "4 replies that had a score, and agrees with 0" in words(page)
    for typed, status in ((r"Stars => (\d)", 200), ("(?<=x)(", 422), (" ", 422)):
        edited = client.post(address, data={"pattern": typed, "previewed": pattern}, follow_redirects=False)
        assert edited.status_code == status
    applied = client.post(address, data={"pattern": pattern, "previewed": pattern}, follow_redirects=False)
    assert applied.headers["location"] == f"/audits/{audit.id}/analyses/1"

    again = api.reanalyse(audit.id, outcomes={"score": {"pattern": pattern}})
    scores = again.table("responses").groupby("item")["score"].mean()
    assert list(scores) == [1, 2.5, 3.5, 4.5]
    base = f"/audits/{audit.id}/analyses/{again.analysis}"
    assert "had no usable value" not in client.get(f"{base}/methods").text
    assert client.get(f"{base}/responses?status=ok").text.count("Stars =") == 16
    assert api.verify(audit.id).holds
    for outcome in ({"cut": 3}, {"pattern": pattern, "scale": [0, 10]}):
        with pytest.raises(InputError, match="score"):
            api.reanalyse(audit.id, outcomes={"score": outcome})
