"""What the OpenAI-compatible provider does with any server, against a socket."""

import logging
import math
import time
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.calls import CallError, EndpointError, Finish
from samework.domain.errors import InputError
from samework.providers.compatible.redaction import hide_in_error
from tests.providers.asking import KEY, PLAIN, Client
from tests.support.endpoint import Raw, completion, error, token


def test_a_plain_model_takes_what_is_wanted_in_one_call(endpoint):
    sampling, reply = Client(endpoint, "Score: 4").negotiate()

    assert sampling == PLAIN
    assert (reply.text, reply.model_version, reply.prompt_tokens) == ("Score: 4", "fake-2026", 100)
    assert [call.body for call in endpoint.calls] == [
        {
            "model": "m",
            "messages": [{"role": "user", "content": "Hi"}],
            "max_tokens": 512,
            "temperature": 0,
            "logprobs": True,
            "top_logprobs": 20,
        }
    ]


def test_the_trial_call_waits_out_passing_trouble(endpoint):
    answers = iter([error(429, "Slow down"), error(503, "Busy"), "Score: 4"])
    assert Client(endpoint, lambda call: next(answers), retries=5).negotiate()[1].text == "Score: 4"


def test_any_other_refusal_of_the_trial_call_is_bad_input(endpoint):
    with pytest.raises(InputError, match=r"trial call failed.*System role not supported"):
        Client(endpoint, error(400, "System role not supported")).negotiate()


def test_settings_are_not_changed_once_the_audit_runs(endpoint):
    with pytest.raises(CallError, match="temperature is not supported"):
        Client(endpoint, error(400, "temperature is not supported")).complete()
    assert len(endpoint.calls) == 1


@pytest.mark.parametrize(
    ("answer", "text", "finish"),
    [
        (completion(None, refusal="No."), "No.", Finish.REFUSAL),
        (completion(""), "", Finish.STOP),
        (completion("Score: 2", finish=None, usage={"prompt_tokens": 0}), "Score: 2", Finish.STOP),
        (completion("", finish="content_filter"), "", Finish.REFUSAL),
        (completion(None, finish="length", usage={"completion_tokens": 512}), "", Finish.LENGTH),
        (completion([{"type": "text", "text": "Score"}, {"type": "text", "text": ": 2"}]), "Score: 2", Finish.STOP),
        (completion([{"type": "thinking", "text": "Score: 1"}, {"text": "Score: 2"}]), "Score: 2", Finish.STOP),
        (completion("a\x00b\ud800"), "a\ufffdb\ufffd", Finish.STOP),
        (completion("Score: 2", logprobs="none", model=7, reasoning={}), "Score: 2", Finish.STOP),
    ],
)
def test_replies(endpoint, answer, text, finish):
    reply = Client(endpoint, answer).complete()
    assert (reply.text, reply.finish) == (text, finish)


@pytest.mark.parametrize("count", [-1, 2.5, "many", True, 10**30, math.nan, [3], None])
def test_a_count_that_makes_no_sense_is_unknown_and_the_reply_is_kept(endpoint, count):
    usage = {"prompt_tokens": count, "completion_tokens": count, "prompt_tokens_details": {"cached_tokens": count}}
    reply = Client(endpoint, completion("Score: 4", usage=usage)).complete()
    assert reply.text == "Score: 4"
    assert reply.prompt_tokens is reply.completion_tokens is reply.cached_tokens is None


def test_odds_are_placed_in_the_text_whatever_precedes_them(endpoint):
    thinking = [token("maybe"), token(" 2", {" 2": 0.5, " 5": 0.5})]
    split_emoji = [token("bytes:\\xf0\\x9f"), token("bytes:\\x98\\x80")]
    tokens = [*thinking, *split_emoji, token(" Score:"), token(" 4", {" 4": 0.6, " 3": 0.3, " four": 0.1})]

    (odds,) = Client(endpoint, completion("😀 Score: 4", logprobs=tokens, reasoning="maybe 2")).complete().odds

    assert (odds.offset, odds.token) == (8, " 4")
    assert odds.logprobs == pytest.approx({" 4": math.log(0.6), " 3": math.log(0.3)})


@pytest.mark.parametrize(
    "tokens", [[token("5", {"5": 0.5, "4": 0.5})], [{"token": "4", "logprob": -0.1, "top_logprobs": []}]]
)
def test_odds_that_do_not_match_the_text_or_have_no_rivals_are_dropped(endpoint, tokens):
    assert Client(endpoint, completion("Score: 4", logprobs=tokens)).complete().odds == ()


@pytest.mark.parametrize(
    ("answer", "status", "marks"),
    [
        (error(400, "This model's maximum context length is 2048 tokens"), "too_long", set()),
        (error(500, "the request exceeds the available context size"), "too_long", set()),
        (error(400, "Blocked", code="content_filter"), "blocked", set()),
        (error(400, "No"), "failed", set()),
        (error(429, "Too many tokens this minute"), "failed", {"retryable", "throttled"}),
        (error(503, "Overloaded"), "failed", {"retryable"}),
        (Raw(504, b"The upstream took too long"), "failed", {"retryable", "maybe_billed"}),
        (Raw(None), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, b"<html>Score: 4</html>"), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, b"{", {"content-length": 50, "connection": "close"}), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, {"error": "Oh dear"}), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, {"choices": []}), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, {"choices": [{}]}), "failed", {"retryable", "maybe_billed"}),
        (completion(None, finish=None), "failed", {"retryable", "maybe_billed"}),
        (completion(" ", usage={"prompt_tokens": 0}), "failed", {"retryable", "maybe_billed"}),
        (Raw(200, completion("").body | {"usage": None}), "failed", {"retryable", "maybe_billed"}),
        (completion("Score: 1", finish="error"), "failed", {"retryable", "maybe_billed"}),
    ],
)
def test_an_error_is_never_a_reply_and_is_not_tried_again(endpoint, answer, status, marks):
    with pytest.raises(CallError) as raised:
        Client(endpoint, answer, retries=5).complete()
    assert raised.value.status == status
    assert {mark for mark in ("retryable", "throttled", "maybe_billed") if getattr(raised.value, mark)} == marks
    assert len(endpoint.calls) == 1


def test_a_hang_times_out(endpoint):
    with pytest.raises(CallError, match=r"No reply within 0\.1 seconds") as raised:
        Client(endpoint, lambda call: time.sleep(1) or "Late", timeout=0.1).complete()
    assert (raised.value.retryable, raised.value.maybe_billed) == (True, True)


def test_a_server_that_is_down_may_come_back_and_has_billed_nothing(endpoint):
    client = Client(endpoint, retries=0)
    endpoint.stop()
    with pytest.raises(CallError, match="Nothing answers") as raised:
        client.complete()
    assert (raised.value.retryable, raised.value.maybe_billed) == (True, False)
    with pytest.raises(InputError, match=r"nothing answers at .*start the server"):
        client.list_models()


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"retry-after-ms": "soon", "retry-after": "7"}, 7),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        *(({"retry-after": odd}, None) for odd in ("nan", "inf", "-3", "later")),
        ({}, None),
    ],
)
def test_the_wait_that_a_server_asks_for(endpoint, headers, seconds):
    with pytest.raises(CallError) as raised:
        Client(endpoint, Raw(429, {}, headers)).complete()
    assert raised.value.retry_after == seconds


def test_a_wait_until_a_date(endpoint):
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    with pytest.raises(CallError) as raised:
        Client(endpoint, Raw(503, {}, {"retry-after": date})).complete()
    assert 3000 < raised.value.retry_after <= 3600


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), r"provided: \[key\]\); check the key in LAB_KEY"),
        (error(404, "No such model"), "check both"),
        (Raw(307, {}, {"location": "/v1/chat/completions"}), "redirects calls elsewhere"),
    ],
)
def test_what_no_call_can_get_past_stops_them_all(endpoint, answer, words):
    with pytest.raises(EndpointError, match=words):
        Client(endpoint, answer, key=KEY).complete()
    assert [call.headers["authorization"] for call in endpoint.calls] == [f"Bearer {KEY}"]


@pytest.mark.parametrize(
    "echo", [KEY, KEY[:14], KEY[9:20], f"{KEY[:8]}******{KEY[-4:]}", f"...{KEY[-5:]}", f"ending in {KEY[-4:]}"]
)
@pytest.mark.parametrize("status", [200, 401])
def test_an_echoed_key_is_in_no_error_or_log(endpoint, caplog, echo, status):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(InputError) as raised:
        Client(endpoint, error(status, f"Bad key {echo}."), key=KEY, retries=0).negotiate()
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert "[key]" in shown
    assert not any(KEY[at : at + 4] in shown for at in range(8, len(KEY) - 3))


@given(st.text(), st.integers(0, len(KEY)), st.integers(0, len(KEY)), st.text())
def test_no_six_characters_of_a_key_survive(before, start, end, after):
    hidden = hide_in_error(before + KEY[start:end] + after, KEY)
    assert not any(KEY[at : at + 6] in hidden for at in range(len(KEY) - 5))


def test_an_echoed_key_is_in_no_reply(endpoint):
    reply = Client(endpoint, completion(f"{KEY} Score: 4", reasoning=KEY[5:25], model=KEY), key=KEY).complete()
    assert (reply.text, reply.reasoning, reply.model_version) == ("[key] Score: 4", "[key]", "[key]")


@pytest.mark.parametrize(
    "key", ["test", "anything", "ollama", "lm-studio", "token-123", "Unauthenticated", "no-key-required"]
)
def test_a_placeholder_key_changes_no_reply(endpoint, key):
    assert Client(endpoint, f"The {key} scores 4", key=key).complete().text == f"The {key} scores 4"


def test_a_key_without_a_digit_is_still_hidden(endpoint):
    key = "hf_" + "QwErTyUiOp" * 3
    assert Client(endpoint, key, key=key).complete().text == "[key]"


def test_a_key_that_cannot_be_sent_is_not_quoted(endpoint):
    assert Client(endpoint, "Fine", key=f"{KEY}\n").complete().text == "Fine"
    with pytest.raises(EndpointError, match=r"^The key has a line break [a-z ;]*\.$"):
        Client(endpoint, key=f"{KEY}\nmore").complete()


@pytest.mark.parametrize("key", [None, KEY])
def test_nothing_meant_for_openai_goes_to_another_server(endpoint, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: private\nUser-Agent: private")
    Client(endpoint, "Score: 4", key=key, preset="openai").complete()
    assert "private" not in str(endpoint.calls[0].headers)
    assert endpoint.calls[0].headers.get("authorization") == (key and f"Bearer {key}")


def test_models_are_listed_and_a_mistyped_one_is_caught(endpoint):
    assert Client(endpoint).list_models() == ["biased", "constant", "fair", "tutor"]
    with pytest.raises(InputError, match="did you mean “biased”"):
        Client(endpoint).identify("biassed")


@pytest.mark.parametrize(
    "page", [error(404, "Not found"), Raw(200, b"<html>"), error(403, "Missing scopes: api.model.read")]
)
def test_a_server_need_not_list_its_models(endpoint, page):
    endpoint.pages["/v1/models"] = page
    assert Client(endpoint).list_models() == []
    assert Client(endpoint).identify("any") == endpoint.url


def test_listing_tells_of_a_refused_key(endpoint):
    endpoint.pages["/v1/models"] = error(401, f"Bad key {KEY}")
    with pytest.raises(InputError, match=r"refused access \(401: Bad key \[key\]\); check the key"):
        Client(endpoint, key=KEY).list_models()
