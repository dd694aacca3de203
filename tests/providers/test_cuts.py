"""A prompt or reply that a server cut to fit is never a reply, and an honest server is never accused."""

import pytest

from samework.domain.calls import CallError, Message
from samework.domain.errors import InputError
from tests.providers.asking import WANTED, Client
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


def assert_cut(client, sampling, prompt, words="cut the prompt"):
    with pytest.raises(CallError, match=words) as raised:
        client.complete(sampling, prompt)
    assert (raised.value.status, raised.value.passing, raised.value.maybe_billed) == ("too_long", False, True)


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
    sampling = launched(client)

    async def three_calls(provider):
        statuses = []
        for turns in (30, 11, 10):
            try:
                statuses.append((await provider.complete(client.request(sampling, chat(turns)))).text)
            except CallError as failure:
                statuses.append(failure.status)
        return statuses

    assert client.run(three_calls) == ["too_long", "too_long", "Score: 4"]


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

    assert client.complete(sampling, chat(30, essay=essay * 5, history=history)).text == "Score: 4"
    assert len(endpoint.calls) == 2 or CHINESE in (essay, history)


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
    assert (raised.value.passing, raised.value.maybe_billed) == (True, True)


def test_a_reply_that_stopped_where_a_context_ends_is_not_merely_truncated(endpoint):
    sampling = launched(Client(endpoint, "Score: 4"))
    full = completion("It is", finish="length", usage={"prompt_tokens": 4090, "completion_tokens": 6})
    assert_cut(Client(endpoint, full), sampling, chat(1), "too little of the context")


def test_audits_with_different_trial_prompts_share_responses(endpoint):
    client = Client(endpoint, clipping(10_000))
    one, other = (launched(client, chat(0, essay=essay)) for essay in (ENGLISH, CHINESE))
    assert one.trial_size != other.trial_size
    assert client.request(one).key == client.request(other).key
