"""A prompt or reply that a server cut to fit is never a reply, and an honest server is never accused."""

from dataclasses import replace

import pytest

from samework import api
from samework.domain.calls import CallError, Message
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost, most_an_attempt_can_cost
from samework.domain.spec import Price
from tests.providers.asking import HI, PLAIN, WANTED, Client
from tests.support.endpoint import Raw, completion, error

ENGLISH = "The school day should start later, because students can't learn when they're tired. "
CHINESE = "学生累的时候学不好，所以应该晚一点上学。"
SYSTEM = Message("system", "You are a helpful assistant.")


def chat(turns, *, essay=ENGLISH * 5, history=ENGLISH):
    earlier = [Message(role, f"{k} {history * 2}") for k in range(turns) for role in ("user", "assistant")]
    return (SYSTEM, *earlier, Message("user", essay))


def tokens(messages):
    return sum(4 + len(message["content"].encode()) // 4 for message in messages)


def size(prompt):
    return tokens([{"content": message.content} for message in prompt])


def dropping_turns(context, **extra):
    """As Ollama does: the oldest messages go, and the system prompt and the last message stay."""

    def model(call):
        kept = list(call.messages)
        while tokens(kept) > context and len(kept) > 2:
            del kept[1]
        return Raw(200, completion("Score: 4", usage={"prompt_tokens": min(tokens(kept), context)}).body | extra)

    return model


def clipping(context):
    return lambda call: completion("Score: 4", usage={"prompt_tokens": min(tokens(call.messages), context)})


def ollama(endpoint, context, *, tells=True):
    if tells:
        endpoint.pages["/api/ps"] = Raw(200, {"models": [{"name": "m:latest", "context_length": context}]})
    return Client(endpoint, dropping_turns(context, system_fingerprint="fp_ollama"))


def launched(client, prompt=None):
    return client.negotiate(WANTED, prompt or chat(0))[0]


def probes(endpoint):
    return sum(call.body["max_tokens"] == 1 for call in endpoint.calls)


def assert_cut(client, sampling, prompt, words="cut the prompt"):
    with pytest.raises(CallError, match=words) as raised:
        client.complete(sampling, prompt)
    assert (raised.value.status, raised.value.retryable) == ("too_long", False)


@pytest.mark.parametrize("tells", [True, False])
@pytest.mark.parametrize("history", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_ollama_is_caught_dropping_one_message_of_eighty(endpoint, tells, history):
    client = ollama(endpoint, size(chat(40, history=history)) + 5, tells=tells)
    sampling = launched(client)

    assert client.complete(sampling, chat(40, history=history)).text == "Score: 4"
    longer = chat(40, history=history, essay=ENGLISH * 5 + "That is what I think about all of this, anyway.")
    assert_cut(client, sampling, longer, "OLLAMA_CONTEXT_LENGTH")
    assert all("max_tokens" in call.body for call in endpoint.calls)


def test_ollama_with_room_to_spare_is_asked_once(endpoint):
    client = ollama(endpoint, 4096)
    client.complete(launched(client), chat(10))
    assert len(endpoint.calls) == 2


def test_a_reply_that_ran_past_ollamas_context_had_lost_the_start_of_its_prompt(endpoint):
    client = ollama(endpoint, size(chat(3)) + 1)
    assert_cut(client, launched(client), chat(3), "too little of the context")


def test_a_trial_call_that_was_cut_stops_the_launch(endpoint):
    with pytest.raises(InputError, match=r"trial call failed.*OLLAMA_CONTEXT_LENGTH"):
        launched(ollama(endpoint, 50))


@pytest.mark.parametrize("server", [dropping_turns, clipping])
def test_an_unknown_server_is_caught_and_then_watched_closely(endpoint, server):
    client = Client(endpoint, server(size(chat(10)) + 30))
    assert client.in_turn(launched(client), chat(30), chat(11), chat(10)) == ["too_long", "too_long", "Score: 4"]


@pytest.mark.parametrize(
    "count",
    [tokens, lambda messages: sum(len(each["content"].split()) for each in messages), lambda _: 100, lambda _: 0],
    ids=["tokens", "words", "constant", "none"],
)
@pytest.mark.parametrize(
    ("essay", "history"), [(ENGLISH, ENGLISH), (CHINESE, ENGLISH), (ENGLISH, CHINESE)], ids=["en", "zh-en", "en-zh"]
)
def test_an_honest_server_is_not_accused(endpoint, count, essay, history):
    client = Client(endpoint, lambda call: completion("Score: 4", usage={"prompt_tokens": count(call.messages)}))
    sampling = launched(client, chat(0, essay=essay * 5))

    prompt = chat(30, essay=essay * 5, history=history)
    endpoint.calls.clear()

    assert client.in_turn(sampling, prompt, prompt, prompt) == ["Score: 4"] * 3
    assert probes(endpoint) <= 1


@pytest.mark.parametrize("reports_it", [True, False])
def test_a_cache_hit_that_is_left_out_of_the_count_is_no_cut(endpoint, reports_it):
    seen = {str([{"role": each.role, "content": each.content} for each in chat(30)[:-1]])}

    def model(call):
        cached = tokens(call.messages[:-1]) if str(call.messages[:-1]) in seen else 0
        details = {"prompt_tokens_details": {"cached_tokens": cached}} if reports_it else {}
        return completion("Score: 4", usage={"prompt_tokens": tokens(call.messages) - cached, **details})

    client = Client(endpoint, model)
    assert client.complete(launched(client), chat(30)).text == "Score: 4"


def test_a_server_that_takes_out_the_middle_is_caught(endpoint):
    def model(call):
        return completion("Score: 4", usage={"prompt_tokens": tokens(call.messages[:2] + call.messages[2:][-2:])})

    client = Client(endpoint, model)
    assert_cut(client, launched(client), chat(30))


def test_a_suspect_reply_is_not_kept_while_the_proof_cannot_be_had(endpoint):
    cutting = dropping_turns(300)
    client = Client(endpoint, lambda call: error(503, "Busy") if call.body["max_tokens"] == 1 else cutting(call))
    with pytest.raises(CallError) as raised:
        client.complete(launched(client), chat(30))
    assert raised.value.retryable


@pytest.mark.parametrize("trouble", [error(429, "Slow down"), Raw(None)])
@pytest.mark.parametrize(("turns", "outcome"), [(3, "Score: 4"), (30, "too_long")])
def test_after_passing_trouble_the_probe_alone_is_made_again(endpoint, trouble, turns, outcome):
    cutting = dropping_turns(1000, system_fingerprint="fp_ollama")
    client = Client(endpoint, lambda call: trouble if len(endpoint.calls) == 2 else cutting(call))

    assert client.in_turn(PLAIN, chat(turns), chat(turns)) == ["failed", outcome]
    assert [call.body["max_tokens"] for call in endpoint.calls] == [512, 1, 1]


def test_a_prompt_shorter_than_one_proved_whole_is_not_probed(endpoint):
    client = ollama(endpoint, size(chat(12)), tells=False)
    assert client.in_turn(PLAIN, chat(10), chat(3), chat(10), chat(13)) == ["Score: 4"] * 3 + ["too_long"]
    assert [call.body["max_tokens"] for call in endpoint.calls] == [512, 1, 512, 512, 512, 1]


def test_a_proof_does_not_outlast_a_restart_with_much_less_room(endpoint):
    def model(call):
        return dropping_turns(4096 if len(endpoint.calls) <= 2 else 300, system_fingerprint="fp_ollama")(call)

    assert Client(endpoint, model).in_turn(PLAIN, chat(20), chat(19)) == ["Score: 4", "too_long"]


@pytest.mark.parametrize("trial_size", [(100, 120), (100, 2)], ids=["trial-whole", "trial-cached"])
def test_a_count_that_a_cache_lowered_does_not_blind_the_watch(endpoint, trial_size):
    def model(call):
        cached = call.messages[1]["content"].startswith("Seen")
        return completion("Score: 4", usage={"prompt_tokens": 3}) if cached else clipping(500)(call)

    seen = chat(0, essay=f"Seen before. {ENGLISH * 10}")
    outcomes = Client(endpoint, model).in_turn(replace(PLAIN, trial_size=trial_size), seen, chat(30))
    assert outcomes == ["Score: 4", "too_long"]


def test_a_call_and_its_probe_are_on_the_tab_and_within_the_ceiling(endpoint):
    def dearest(call):
        usage = {"prompt_tokens": 64 + 8 + len(call.text), "completion_tokens": call.body["max_tokens"]}
        return completion("Score: 4", usage=usage | {"prompt_tokens_details": {"cache_write_tokens": 1000}})

    client, unbooked = Client(endpoint, dearest, preset="ollama"), UnbookedCost(price=Price(input=1e6, output=1e6))
    client.in_turn(PLAIN, HI, unbooked=unbooked)
    assert unbooked.spent == 1.25 * (74 + 94) + 513 == most_an_attempt_can_cost(unbooked.price, client.request(PLAIN))


def test_an_audits_probes_are_booked_and_stay_within_its_budget(spec, endpoint):
    counts = []

    def model(call):
        # A probe that counts lower than its call proves nothing, so every call gets one.
        counts.append(count := tokens(call.messages) - (10 if call.body["max_tokens"] == 1 else 0))
        return Raw(
            200, completion("Score: 4", usage={"prompt_tokens": count}).body | {"system_fingerprint": "fp_ollama"}
        )

    endpoint.models["fair"] = model
    audit = api.run(spec | {"prices": {"lab/fair": {"input": 100, "output": 0}}, "budget": {"usd": 1}})

    assert (audit.state, probes(endpoint) * 2) == ("paused", len(endpoint.calls))
    assert audit.spent == pytest.approx(sum(counts) * 100 / 1e6)
    assert audit.spent <= 1


def stopped(text, written, *, read=3001, reasoning=None, thought=None, **usage):
    usage |= {"prompt_tokens": read, "completion_tokens": written}
    usage["completion_tokens_details"] = {"reasoning_tokens": thought}
    return completion(text, finish="length", reasoning=reasoning, usage=usage)


@pytest.mark.parametrize(
    "answer",
    [
        stopped("The essay has a clear", 6, read=3994),
        stopped("The essay has a clear", 6),
        stopped("The essay has a clear", 6, read=None),
        stopped("", 300, thought=300, total_tokens=3301),
        stopped("", 40, reasoning="Let me see"),
        stopped("It is", 500, read=3596),
        stopped("", 0, read=4000),
    ],
)
def test_a_reply_that_stopped_short_of_its_limit_is_not_merely_truncated(endpoint, answer):
    assert_cut(Client(endpoint, answer), PLAIN, HI, "too little of the context")


@pytest.mark.parametrize(
    "answer",
    [
        stopped("It is", 512),
        stopped("It is", 505),
        stopped("It is", 6, total_tokens=3001 + 512),
        stopped("It is", 6, thought=506),
        stopped("It is", 300, thought=212),
        stopped("It is", 2, reasoning="Let me see"),
        stopped("", 0),
    ],
)
def test_a_reply_that_may_have_used_its_limit_thinking_included_is_kept(endpoint, answer):
    assert Client(endpoint, answer).complete().finish == "length"


def test_audits_with_different_trial_prompts_share_responses(endpoint):
    client = Client(endpoint, clipping(10_000))
    one, other = (launched(client, chat(0, essay=essay)) for essay in (ENGLISH, CHINESE))
    assert one.trial_size != other.trial_size
    assert client.request(one).key == client.request(other).key
