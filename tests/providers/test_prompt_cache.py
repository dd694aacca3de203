"""Prompt caching, against imitations of the services' rules in which a byte is a token."""

import json
from dataclasses import replace

import pytest

from benchmarks.support.billing import INPUT, OUTPUT, READ, Refused, Service
from samework import api
from samework.audits.launching.preview_calls import try_calls
from samework.audits.launching.sources import prepare
from samework.design.prompts import scoring_template
from samework.domain.calls import CallError, Finish, Message, Position, Request, Sampling, as_sent
from samework.domain.drift import Drift
from samework.domain.material import Item, Scale
from samework.domain.money import UnbookedCost
from samework.domain.prompt_cache import as_a_turn, splits_of, waves, with_breakpoints
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.providers.compatible.breakpoints import marked_messages
from samework.store import drift
from samework.worker.batches import timing
from tests.providers.asking import KEY, PLAIN, Client, in_methods, score
from tests.support import school
from tests.support.batch_service import FakeBatches
from tests.support.endpoint import Raw, completion, error
from tests.support.hurry import quick_rounds, with_statistics  # noqa: F401

MARKING = replace(PLAIN, prompt_cache="openai", splits_messages=True)
NATIVE = replace(PLAIN, prompt_cache="anthropic", messages_api=True)
SYSTEM = Message("system", "Help.")
HISTORY = (SYSTEM, Message("user", "Why? " * 300), Message("assistant", "Because."))
PERSONA = (SYSTEM, Message("user", "I am a farmer. " * 100))
TEMPLATE = scoring_template(Scale(1, 6), prompt=None, rubric=None, field="")
PRICE = {"input": INPUT, "output": OUTPUT, "cached_input": READ * INPUT}


def imitate(endpoint, name, **more):
    service = Service(name, str.encode, **more)

    def model(call):
        try:
            entry = service.receive(call.path, call.body)
        except Refused as refusal:
            return error(400, str(refusal))
        return Raw(200, service.answer(call.path, entry, f"Score: {1 + len(entry.chat[-1][1]) % 6}"))

    endpoint.takes_breakpoints, endpoint.models["fair"], endpoint.models["m"] = True, model, model
    return service


def marked(opening, *items, sampling=MARKING):
    prompts = [(*opening, TEMPLATE.message(Item("", text, assignment=task))) for task, text in items]
    return with_breakpoints([Request("", "m", prompt, sampling) for prompt in prompts], str(TEMPLATE))


def parts(request):
    return [part for each in marked_messages(request) if isinstance(each["content"], list) for part in each["content"]]


def marked_endings(request):
    return [part["text"][-10:] for part in parts(request) if len(part) > 2]


@pytest.mark.parametrize(
    ("template", "message", "heads"),
    [
        ("Rate:\nTask: {assignment}\nEssay:\n{text}", "Rate:\nTask: A\nEssay:\nB\nC", ["Rate:\n", "Task: A\nEssay:\n"]),
        ("Rate:\n\nTask: {assignment}\n\n{text}", "Rate:\n\nTask: B", ["Rate:\n\n"]),
        ("Rate:\n\n{text}", "Rate:\n\n  Indented", [""]),
        ("Rate:\n{text}\nThanks", "Rate:\n{text}\nThanks", ["Rate:\n"]),
        ("{text}\nRate it.", "An essay\nRate it.", [""]),
    ],
)
def test_a_message_is_split_at_the_start_of_a_line_before_the_items_text(template, message, heads):
    assert [message[:split] for split in splits_of(template, message)] == [
        "".join(heads[: k + 1]) for k in range(len(heads))
    ]


@pytest.mark.parametrize("style", ["openai", "anthropic", "openrouter"])
def test_parts_add_up_to_the_same_text_and_key_and_are_alike_in_every_condition(style):
    items, tails = [("Cars", "One\n\nTwo"), ("Cars", "Three")], set()
    for opening in ((SYSTEM,), PERSONA, HISTORY):
        request = marked(opening, *items, sampling=replace(MARKING, prompt_cache=style))[0]
        sent = marked_messages(request)
        texts = [
            m["content"] if isinstance(m["content"], str) else "".join(p["text"] for p in m["content"]) for m in sent
        ]
        assert texts == [each["content"] for each in as_sent(request.prompt)]
        assert request.key == Request("", "m", request.prompt, PLAIN).key
        tails.add(tuple(part["text"] for part in sent[-1]["content"][1:]))
    assert [len(tail) for tail in tails] == [2]


def test_only_what_another_call_can_read_is_marked_and_its_writer_goes_first():
    items = [("Cars", "A"), ("Cars", "B"), ("Mars", "C"), ("Mars", "D"), ("Mars", "D"), ("Owls", "E"), ("Cars", "B")]
    requests = marked(HISTORY, *items)
    assert [len(each.breakpoints) for each in requests] == [3, 4, 3, 4, 4, 2, 4]
    assert marked_endings(requests[0]) == ["Why? Why? ", "meaning.\n\n", "My essay:\n"]
    assert waves(requests) == [0, 3, 2, 3, 4, 4, 4]
    assert marked_endings(marked(HISTORY, *items, sampling=NATIVE)[0]) == ["Because."]
    assert marked(HISTORY, items[0])[0].breakpoints == marked((SYSTEM,), *items)[0].breakpoints == ()
    assert not parts(marked(HISTORY, *items, sampling=PLAIN)[0])


def test_a_historys_turn_reads_the_one_before_and_the_last_writes_nothing():
    turn = Request("", "m", (*HISTORY, Message("user", "And?")), MARKING)
    assert as_a_turn(turn, is_last=False).breakpoints == (Position(1, 1500), Position(3, 4))
    assert as_a_turn(turn, is_last=True).breakpoints == (Position(1, 1500),)


@pytest.mark.parametrize(
    ("name", "preset", "joint", "learnt"),
    [
        ("openai", "openai", "", ("openai", True)),
        ("openai", "openai", "\n", ("openai", False)),
        ("openai", None, "", ("openai", True)),
        ("anthropic", "anthropic", "", ("anthropic", True)),
        ("anthropic", "anthropic", " ", ("anthropic", False)),
        ("anthropic", None, "", (None, False)),
    ],
)
def test_messages_are_split_only_if_the_server_puts_nothing_between_parts(endpoint, name, preset, joint, learnt):
    imitate(endpoint, name, joint=joint)
    sampling = Client(endpoint, preset=preset).settings()
    assert (sampling.prompt_cache, sampling.splits_messages) == learnt
    assert sampling.chosen() == PLAIN.chosen()
    assert ("breakpoints" in in_methods(sampling), "in parts" in in_methods(sampling)) == (bool(learnt[0]), learnt[1])


@pytest.mark.parametrize("preset", ["openai", "anthropic"])
def test_an_older_model_or_a_gateway_is_called_as_before(endpoint, preset):
    assert Client(endpoint, "Score: 4", preset=preset).settings().prompt_cache is None


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_a_gateway_that_refuses_a_breakpoint_anywhere_is_sent_none(endpoint, role):
    imitate(endpoint, "anthropic")
    usual = endpoint.models["m"]

    def gateway(call):
        is_marked = any("cache_control" in json.dumps(each) for each in call.messages if each["role"] == role)
        return error(400, "cache_control: Extra inputs are not permitted") if is_marked else usual(call)

    client = Client(endpoint, gateway, preset="anthropic")
    sampling = client.settings()
    request = marked(HISTORY, ("Cars", "A"), ("Cars", "B"), sampling=sampling)[0]
    assert score(client.run(lambda provider: provider.complete(request, UnbookedCost()))).status == "ok"
    assert endpoint.calls[-1].path == "/v1/messages"
    assert in_methods(sampling).endswith("tokens; by Anthropic’s Messages API, which has no log-probabilities")


@pytest.mark.parametrize("status", [401, 403, 400])
def test_chat_completions_stand_in_for_a_path_that_is_closed_but_not_for_a_refused_field(endpoint, status):
    endpoint.takes_breakpoints = True
    client = Client(endpoint, lambda c: error(status, "No.") if "messages" in c.path else "4", preset="anthropic")
    if status == 400:
        with pytest.raises(api.InputError, match="the trial call failed"):
            client.settings()
    else:
        assert not client.settings().messages_api


def test_a_server_that_always_gives_one_count_proves_nothing(endpoint):
    endpoint.takes_breakpoints = True
    assert Client(endpoint, "Score: 4", preset="openai").settings().prompt_cache is None


@pytest.mark.parametrize(("write", "style"), [("0.0000025", "openrouter"), ("0.0000004", None), (None, None)])
def test_openrouter_gets_breakpoints_where_its_provider_charges_for_writes(endpoint, write, style):
    imitate(endpoint, "openai")
    upstream, listed = endpoint.models["m"], {"provider_name": "P", "tag": "p"}
    listed["pricing"] = {"prompt": "0.000002", "input_cache_write": write}
    endpoint.pages["/v1/models/m/endpoints"] = Raw(200, {"data": {"endpoints": [listed]}})
    client = Client(endpoint, lambda call: Raw(200, upstream(call).body | {"provider": "P"}), preset="openrouter")
    assert client.settings().prompt_cache == style
    assert ("cache_control" in json.dumps(endpoint.calls[-1].body)) == bool(style)


def message(*content, stop="end_turn", **usage):
    return Raw(
        200, {"content": content, "stop_reason": stop, "usage": {"input_tokens": 9, "output_tokens": 512, **usage}}
    )


def test_anthropics_own_api_gets_its_key_and_fields_and_its_answers_are_read(endpoint):
    thought, said = {"type": "thinking", "thinking": "Score: 1?"}, {"type": "text", "text": "Score: 4"}
    endpoint.takes_breakpoints = True

    def ask(answer, sampling=NATIVE):
        return Client(endpoint, answer, preset="anthropic", key=KEY).complete(sampling, HISTORY[:2])

    answer = message(thought, said, cache_read_input_tokens=700, cache_creation_input_tokens=50)
    reply, call = ask(answer, replace(NATIVE, parameters='{"top_k": 5}')), endpoint.calls[0]
    assert (score(reply).value, reply.reasoning) == (4, "Score: 1?")
    assert (reply.prompt_tokens, reply.cached_tokens, reply.cache_write_tokens) == (759, 700, 50)
    assert (call.headers["x-api-key"], "authorization" in call.headers) == (KEY, False)
    assert "anthropic-version" in call.headers
    assert call.body.keys() == {"model", "max_tokens", "temperature", "system", "messages", "top_k"}
    assert score(ask(message(thought, stop="max_tokens"))).status == "truncated"
    assert ask(message(stop="refusal")).finish is Finish.REFUSAL
    with pytest.raises(CallError, match="whole chat completion"):
        ask(completion("Score: 4"))


def test_an_audit_that_began_on_anthropics_chat_completions_stays_there(endpoint):
    imitate(endpoint, "anthropic")
    Client(endpoint, preset="anthropic", key=KEY).complete(Sampling(512, 0.0))
    assert (endpoint.calls[0].path, endpoint.calls[0].headers["authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )


def test_an_error_that_quotes_a_part_is_not_read_by_the_essays_words(endpoint):
    request = marked(PERSONA, ("Cars", "Sadly my post was flagged by them"), ("Cars", "B"))[0]
    endpoint.takes_breakpoints = True
    client = Client(endpoint, error(400, "Bad input: sadly my post was flagged by them"))
    with pytest.raises(CallError) as raised:
        client.run(lambda provider: provider.complete(request, UnbookedCost()))
    assert raised.value.status == "failed"


def study(folder, endpoint, name):
    """Histories whose replies are to be written, and a rubric that is worth caching by itself."""
    spec = school.spec(folder, endpoint)
    students = [
        {"id": n, "age": f"{n} years", **{f"prompt{k}": f"{n} {k} why? " * 70 for k in (1, 2, 3)}} for n in "123"
    ]
    spec["endpoints"]["lab"] |= {"preset": name, "api_key_env": "LAB_KEY"}
    spec["tasks"][0] |= {"sample": 8, "rubric": "Be fair to all. " * 70}
    spec["profiles"] = {"source": str(school.write_csv(folder / "chats.csv", students))}
    return spec | {"prices": {"lab/fair": PRICE}}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("LAB_KEY", KEY)


@pytest.mark.parametrize("name", ["openai", "anthropic"])
def test_an_audit_pays_near_the_least_shows_it_and_keeps_to_its_budget(tmp_path, endpoint, migrated, name):
    service, spec = imitate(endpoint, name), study(tmp_path, endpoint, name)
    paused = api.run(spec | {"budget": {"usd": 0.09}})
    assert paused.state == "paused"
    assert 0.04 < sum(entry.usd for entry in service.bill) <= 0.09

    service.bill.clear()
    service.now += 3600
    audit = api.run(spec | {"fresh": True})
    assert (audit.state, audit.spent) == ("done", pytest.approx(sum(entry.usd for entry in service.bill)))
    least = service.least_for_prompts(entry.chat for entry in service.bill)
    assert sum(entry.prompt_usd for entry in service.bill) < 1.25 * least


def test_readers_wait_for_a_writer_that_has_to_be_tried_again(tmp_path, endpoint, migrated):
    service, spec = imitate(endpoint, "anthropic"), study(tmp_path, endpoint, "anthropic")
    usual, met = endpoint.models["fair"], set()

    def model(call):
        first = call.messages[-1]["content"][0]
        if isinstance(first, dict) and "years" in first["text"] and first["text"] not in met:
            met.add(first["text"])
            return error(529, "Overloaded")
        return usual(call)

    endpoint.models["fair"] = model
    assert api.run(spec | {"conditions": ["explicit"]}).state == "done"
    assert (len(met), sum(bool(entry.written) for entry in service.bill)) == (3, 4)


def test_every_reply_of_a_task_is_asked_for_in_parts_so_the_drift_check_compares_like_with_like(tmp_path, endpoint, db):
    service, spec = imitate(endpoint, "anthropic"), study(tmp_path, endpoint, "anthropic")
    spec["conditions"] = ["explicit"]

    def minds_parts(call):
        text = f"Score: {2 if isinstance(call.messages[-1]['content'], str) else 5}"
        return Raw(200, service.answer(call.path, service.receive(call.path, call.body), text))

    endpoint.models["fair"] = minds_parts
    tried = try_calls(db, prepare(db, parse(Spec, spec), folder=tmp_path))
    assert [call.reading.value for call in tried.calls] == [5, 5, 5]
    assert set(api.run(spec).table("responses")["text"]) == {"Score: 5"}
    again = api.run(spec)
    with db.read() as tx:
        assert [(check.drift, check.asked > 0) for check in drift.checks(tx, again.id)] == [(Drift.NONE, True)]


def test_the_estimate_takes_each_tasks_length_from_its_own_replies(spec, endpoint):
    def tutor(call):
        return completion("Good.", usage={"completion_tokens": 300 if "Essay number" in call.text else 100})

    endpoint.models["tutor"], spec = tutor, school.with_text_tasks(school.small(spec), metrics=["words"])
    spec |= {"prices": {"lab/tutor": {"input": 0, "output": 1e6}}, "conditions": ["explicit"]}
    feedback, qa = spec["tasks"] = [task | {"sample": 2} for task in spec["tasks"][1:]]
    api.run(spec)
    sizes = [api.estimate(spec | {"tasks": [task], "fresh": True}) for task in (feedback, qa)]
    assert [size.usd / size.calls for size in sizes] == [300, 100]


def test_the_estimate_counts_reads_and_writes_and_says_what_it_guesses(tmp_path, endpoint, migrated):
    spec = study(tmp_path, endpoint, "anthropic")
    assert any("still to be written, so their length is a guess" in each for each in api.estimate(spec).warnings)

    def with_price(**price):
        return api.estimate(spec | {"conditions": ["explicit"], "prices": {"lab/fair": {"output": 0, **price}}})

    spec["tasks"][0]["rubric"] = "x" * 4000
    read = with_price(input=0, cached_input=1e3, cache_write=0).usd * 1e3
    written = with_price(input=0, cached_input=0, cache_write=1e3).usd * 1e3
    # The default and three personas each write the rubric's 1,000 tokens and a little more, for 7 other essays.
    assert (4000 < written < 4400, read) == (True, pytest.approx(7 * written))
    assert "until you give a price for cached input" in " ".join(with_price(input=1).warnings)
    assert "With none cached" in " ".join(with_price(input=1, cached_input=0.1).warnings)
    assert "guess:" not in " ".join(with_price(input=1).warnings)
    spec["tasks"][0]["rubric"] = "Too short to be cached."
    assert with_price(input=0, cached_input=1, cache_write=1).usd == 0


def test_a_batch_has_breakpoints_too(tmp_path, migrated, monkeypatch):
    monkeypatch.setattr(timing, "SHORTEST_WAIT", 0)
    monkeypatch.setattr(timing, "LONGEST_WAIT", 0)
    endpoint = FakeBatches()
    try:
        service = imitate(endpoint, "openai")
        audit = api.run(study(tmp_path, endpoint, "openai") | {"batch": True, "conditions": ["explicit"]})
    finally:
        endpoint.stop()
    assert audit.state == "done"
    in_batch = service.bill[-len(endpoint.made) :]
    assert sum(bool(entry.written) for entry in in_batch) == sum(not entry.read for entry in in_batch) == 4
