"""A reply that is too large to read is kept, with a status and a reason, and no reader works through it."""

import pytest

from samework import api
from samework.domain.calls import Finish, NumberLogprobs, Reply
from samework.domain.material import Scale
from samework.metrics import metric_for, reply_status
from samework.metrics.scores import score
from samework.metrics.text import answers
from tests.support import school

SCALE = Scale(1, 6)
ODDS = (NumberLogprobs(7, "4", {"4": -0.1, "5": -2.4}, forced=True),)
WORDS = "Your point is clear. "


def read(name, text, finish=Finish.STOP):
    reply = Reply(text, finish, odds=ODDS)
    return reply_status(reply) if name == "status" else metric_for(name, scale=SCALE).measure([reply])[0]


@pytest.fixture
def _no_reading(monkeypatch):
    monkeypatch.setattr(score, "mentions", lambda *_: pytest.fail("It was read."))
    monkeypatch.setattr(answers, "prose_of", lambda *_: pytest.fail("It was read."))


@pytest.mark.usefixtures("_no_reading")
@pytest.mark.parametrize("name", ["score", "expected_score", "status", "words", "ari", "fre"])
@pytest.mark.parametrize(("repeats", "limit"), [(50_000, "1,000,000 characters"), (5000, "100,000 characters")])
def test_too_many_characters(name, repeats, limit):
    text = "Score: 4\n" + WORDS * repeats
    whole, cut = read(name, text), read(name, text, Finish.LENGTH)
    assert (whole.status, whole.value, cut.status, cut.value) == ("unparsed", None, "truncated", None)
    assert limit in whole.how


@pytest.mark.usefixtures("_no_reading")
@pytest.mark.parametrize("number", ["4 ", "four ", "４\n", "**4** ", "Score: 4\n"])
def test_too_many_numbers(number):
    found = read("score", number * 1001)
    assert (found.status, found.value, "1,000 numbers" in found.how) == ("unparsed", None, True)


def test_as_many_numbers_as_are_allowed():
    assert read("score", "Score: 4\n" * 1000).value == 4


def test_long_thinking_and_its_numbers_do_not_count_against_the_answer():
    thinking = f"<think>{'4 or 5? ' * 15_000}</think>"
    assert (read("score", f"{thinking}Score: 3").value, read("words", thinking + WORDS).value) == (3, 4)


def test_an_audit_keeps_the_reply_and_its_bundle_verifies(spec, endpoint):
    endless = "Score: 4\n" + WORDS * 50_000
    endpoint.models["fair"] = lambda call: endless if len(endpoint.calls) == 2 else "Score: 3"

    audit = api.run(school.small(spec))

    rows = audit.table("responses").query("status != 'ok'")
    assert (list(rows["status"]), list(rows["text"]) == [endless]) == (["unparsed"], True)
    assert api.verify(audit.id).problems == []
