"""A vLLM server that someone else started."""

from dataclasses import replace

import pytest

from samework.domain.calls import CallError, EndpointError, Finish, Message, Sampling
from samework.domain.material import Scale
from samework.domain.money import UnbookedCost
from samework.metrics.scores.expected_score import ExpectedScore
from tests.providers.asking import WANTED, Client, in_methods, score
from tests.providers.fake_vllm import gpt_oss, mistral, vllm
from tests.support.endpoint import Raw, completion

FREE_TEXT = Sampling(temperature=0.0)


@pytest.fixture
def served(endpoint):
    def client(model=None, *, context=2048, **habits):
        endpoint.pages["/v1/models"] = Raw(200, {"data": [{"id": "m", "owned_by": "vllm", "max_model_len": context}]})
        return Client(endpoint, model or vllm(context=context, **habits))

    return client


def expected(reply):
    return ExpectedScore(Scale(1, 6)).measure([reply])[0]


def words(count):
    return (Message("user", "word " * count),)


def test_it_is_recognised_and_its_scores_are_begun_and_held_to_the_scale(served, endpoint):
    sampling, reply = served().negotiate()

    assert sampling == replace(WANTED, max_tokens=16, dialect="vllm", thinking=False)
    assert (reply.text, reply.finish, [odds.forced for odds in reply.odds]) == ("Score: 4", Finish.STOP, [True])
    assert expected(reply).value == pytest.approx((4 * 0.4 + 3 * 0.2) / 0.6)
    assert "the scale has all the probability; top-p, top-k and penalties off; thinking off" in in_methods(sampling)
    body = endpoint.calls[-1].body
    assert body["messages"][-1] == {"role": "assistant", "content": "Score:"}
    assert body["structured_outputs"] == {"choice": [" 1", " 2", " 3", " 4", " 5", " 6"]}
    assert (body["continue_final_message"], body["add_generation_prompt"]) == (True, False)
    assert (body["top_p"], body["top_k"], body["min_p"], body["repetition_penalty"]) == (1, -1, 0, 1)
    assert body["chat_template_kwargs"]["enable_thinking"] is False


def test_the_preset_serves_where_the_list_does_not_tell(endpoint):
    assert Client(endpoint, vllm(), preset="vllm").settings().choices == WANTED.choices


def test_choices_that_are_ignored_are_not_claimed_and_the_expected_score_is_the_same(served):
    held = served().negotiate()[1]
    sampling, reply = served(ignores=["structured_outputs"]).negotiate()

    assert (sampling.choices, sampling.reply_start, reply.text) == ((), "Score: ", "Score: 4")
    assert expected(reply).value == pytest.approx(expected(held).value)
    assert "60% of the probability" in expected(reply).how


def test_a_start_that_is_ignored_is_not_claimed(served):
    sampling, reply = served(ignores=["structured_outputs", "continue_final_message"]).negotiate()
    assert (sampling.reply_start, sampling.max_tokens, reply.text) == ("", 512, "Score: 4\nIt")


def test_a_start_that_is_ignored_is_noticed_although_the_scale_holds(served):
    sampling = served(ignores=["continue_final_message"]).settings()
    assert (sampling.reply_start, sampling.choices) == ("", ())


def test_mistral_is_sent_no_switch_for_its_template(served):
    sampling, reply = served(mistral).negotiate()
    assert (sampling.thinking, sampling.choices, reply.text) == (None, WANTED.choices, "Score: 4")
    assert "thinking" not in in_methods(sampling)


def test_gpt_oss_gets_room_to_think_and_its_answer_alone_is_graded(served):
    sampling, reply = served(gpt_oss, context=32768).negotiate()
    assert (sampling.reply_start, sampling.choices, sampling.max_tokens) == ("", (), 8192)
    assert expected(reply).value == pytest.approx((4 * 0.4 + 3 * 0.2) / 0.6)
    assert in_methods(sampling).endswith("thinking asked to be off")


def test_a_scale_on_which_one_score_begins_another_is_not_enforced(served):
    assert served().settings(replace(WANTED, choices=tuple(map(str, range(1, 11))))).choices == ()


def test_a_server_that_stops_obeying_pauses_the_audit(served):
    sampling = served().settings()
    with pytest.raises(EndpointError, match="no longer keeps scores to the scale"):
        served(ignores=["structured_outputs"]).complete(sampling)


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_a_model_that_thinks_all_the_same_answers_freely_within_the_context(served, field):
    sampling, reply = served(completion("Score: 4", **{field: "Hm"}), context=4096).negotiate()
    assert (sampling.reply_start, sampling.choices, sampling.max_tokens) == ("", (), 2048)
    assert (reply.text, reply.reasoning) == ("Score: 4", "Hm")


def test_thinking_that_the_template_opened_is_no_answer(served):
    sampling = served().settings(FREE_TEXT)
    assert score(served(rambles=True).complete(sampling)).value == 4
    assert score(served(rambles=True, prompt_ends="<think>\n").complete(sampling)).status == "truncated"


@pytest.mark.parametrize("thinks_in_text", [False, True])
def test_an_answer_that_follows_thinking_sent_apart_is_kept_though_cut(endpoint, thinks_in_text):
    cut = completion("Score: 4\nThe essay is", finish="length", reasoning="Hm", usage={"completion_tokens": 512})
    client = Client(endpoint, Raw(200, cut.body | {"prompt_text": "Hi<think>\n"}))
    reply = client.complete(Sampling(512, dialect="vllm", thinks_in_text=thinks_in_text))
    assert (score(reply).value, reply.reasoning) == (4, "Hm")


@pytest.mark.parametrize("length", [3000, 1900])
def test_a_prompt_that_does_not_fit_or_leaves_too_little_room_is_too_long(served, length):
    sampling = served(context=2000).settings(FREE_TEXT)
    with pytest.raises(CallError, match="give the model a longer context") as raised:
        served(context=2000, rambles=True).complete(sampling, words(length))
    assert raised.value.status == "too_long"


def test_a_reply_that_ends_by_itself_in_the_room_left_is_kept(served):
    client = served(context=2000)
    assert client.complete(client.settings(FREE_TEXT), words(1900)).finish is Finish.STOP


def test_repeats_are_drawn_with_different_seeds(served, endpoint):
    client = served()
    request = client.request(client.settings(replace(WANTED, temperature=1.0)))
    for draw in (1, 2):
        client.run(lambda provider, draw=draw: provider.complete(replace(request, draw=draw), UnbookedCost()))
    assert len({call.body["seed"] for call in endpoint.calls[-2:]}) == 2
