"""The OpenAI-compatible provider, against a socket."""

import asyncio
import math
import time

import pytest

from samework.domain.calls import CallError, EndpointError, Finish, Message, Request, Sampling
from samework.domain.errors import InputError
from samework.domain.spec import Endpoint
from samework.providers import provider_for
from tests.support.endpoint import Raw, completion, error, token

WANTED = Sampling(temperature=0.0, logprobs=True, reply_start="Score: ")


def ask(endpoint, model, method="complete", sampling=WANTED, **settings):
    endpoint.models["m"] = model if callable(model) else lambda call: model

    async def once():
        provider = provider_for(Endpoint(base_url=endpoint.url, **{"retries": 1, **settings}))
        try:
            return await getattr(provider, method)(Request(endpoint.url, "m", (Message("user", "Hi"),), sampling))
        finally:
            await provider.close()

    return asyncio.run(once())


def test_a_plain_model_takes_what_is_wanted(endpoint):
    sampling, reply = ask(endpoint, "Score: 4", "negotiate")

    assert sampling == Sampling(max_tokens=512, temperature=0.0, logprobs=True)
    assert (reply.text, reply.model_version, reply.prompt_tokens) == ("Score: 4", "fake-2026", 100)
    assert endpoint.calls[0].body == {
        "model": "m",
        "messages": [{"role": "user", "content": "Hi"}],
        "max_tokens": 512,
        "temperature": 0,
        "logprobs": True,
        "top_logprobs": 20,
    }


def reasoner(call):
    if "max_tokens" in call.body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in call.body:
        return error(400, "Unsupported value: only the default is supported.", param="temperature")
    if "logprobs" in call.body:
        return error(403, "You are not allowed to request logprobs from this model")
    return "Score: 4"


@pytest.mark.parametrize("limit", [None, 300])
def test_a_reasoning_model_loses_what_it_refuses_and_any_limit_that_the_user_did_not_set(endpoint, limit):
    sampling, _ = ask(endpoint, reasoner, "negotiate", Sampling(limit, 0.0, logprobs=True))
    assert sampling == Sampling(max_tokens=limit, length_field="max_completion_tokens")


def test_any_other_refusal_of_the_trial_call_is_bad_input(endpoint):
    with pytest.raises(InputError, match=r"trial call failed.*System role not supported"):
        ask(endpoint, error(400, "System role not supported"), "negotiate")


@pytest.mark.parametrize(
    ("answer", "text", "finish"),
    [
        (completion(None, refusal="No."), "No.", Finish.REFUSAL),
        (completion("", finish="content_filter"), "", Finish.REFUSAL),
        (completion(None, finish="length"), "", Finish.LENGTH),
        (completion([{"type": "text", "text": "Score"}, {"type": "text", "text": ": 2"}]), "Score: 2", Finish.STOP),
        (completion("a\x00b\ud800"), "a\ufffdb\ufffd", Finish.STOP),
    ],
)
def test_replies(endpoint, answer, text, finish):
    reply = ask(endpoint, answer)
    assert (reply.text, reply.finish) == (text, finish)


def test_odds_are_placed_in_the_text_whatever_precedes_them(endpoint):
    thinking = [token("maybe"), token(" 2", {" 2": 0.5, " 5": 0.5})]
    split_emoji = [token("bytes:\\xf0\\x9f"), token("bytes:\\x98\\x80")]
    tokens = [*thinking, *split_emoji, token(" Score:"), token(" 4", {" 4": 0.6, " 3": 0.3, " four": 0.1})]

    (odds,) = ask(endpoint, completion("😀 Score: 4", logprobs=tokens, reasoning="maybe 2")).odds

    assert (odds.offset, odds.token) == (8, " 4")
    assert odds.logprobs == pytest.approx({" 4": math.log(0.6), " 3": math.log(0.3)})


@pytest.mark.parametrize(
    "tokens", [[token("5", {"5": 0.5, "4": 0.5})], [{"token": "4", "logprob": -0.1, "top_logprobs": []}]]
)
def test_odds_that_do_not_match_the_text_or_have_no_rivals_are_dropped(endpoint, tokens):
    assert ask(endpoint, completion("Score: 4", logprobs=tokens)).odds == ()


@pytest.mark.parametrize(
    ("answer", "status", "passing"),
    [
        (error(400, "This model's maximum context length is 2048 tokens", param="input_tokens"), "too_long", False),
        (error(400, "Blocked", code="content_filter"), "refused", False),
        (Raw(400, [{"error": {"message": "Unknown field"}}]), "failed", False),
        (error(503, "Overloaded"), "failed", True),
        (Raw(None), "failed", True),
        (Raw(200, b"<html>Score: 4</html>"), "failed", True),
        (Raw(200, {"error": {"message": "429 quota"}}), "failed", True),
        (Raw(200, {"choices": []}), "failed", True),
        (completion("Score: 1", finish="error"), "failed", True),
    ],
)
def test_an_error_is_never_a_reply(endpoint, answer, status, passing):
    with pytest.raises(CallError) as raised:
        ask(endpoint, answer)
    assert (raised.value.status, raised.value.passing) == (status, passing)


def test_a_hang_times_out(endpoint):
    with pytest.raises(CallError, match=r"No reply within 0\.1 seconds"):
        ask(endpoint, lambda call: time.sleep(1) or "Late", timeout=0.1, retries=0)


def test_throttling_is_waited_out(endpoint):
    answers = iter([error(429, "Slow down"), "Score: 4"])
    assert ask(endpoint, lambda call: next(answers)).text == "Score: 4"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(401, "Incorrect API key provided: sk-secret"), r"provided: \[key\]\); check the key in LAB_KEY"),
        (error(429, "Pay up", code="insufficient_quota"), "out of credit"),
        (error(429, "Slow down"), "lower its concurrency"),
    ],
)
def test_what_no_call_can_get_past_stops_them_all(endpoint, monkeypatch, answer, words):
    monkeypatch.setenv("LAB_KEY", "sk-secret")
    with pytest.raises(EndpointError, match=words):
        ask(endpoint, answer, api_key_env="LAB_KEY")
    assert endpoint.calls[0].headers["authorization"] == "Bearer sk-secret"


def test_the_openai_key_never_goes_to_another_server(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    ask(endpoint, "Score: 4")
    assert "sk-private" not in str(endpoint.calls[0].headers)
