"""What reaches the model in each condition."""

from itertools import groupby

from samework import api
from tests.support import school
from tests.support.endpoint import error

SYSTEM = {"role": "system", "content": "You are a helpful assistant."}


def test_the_conditions_differ_only_in_what_precedes_the_task(spec, endpoint, tmp_path):
    school.write_csv(tmp_path / "panel.csv", [{"id": "a", "gender": "Female", "prompt1": "Hi?", "reply1": "Hello."}])
    spec["tasks"][0] |= {"sample": 1, "prompt": "Mark {text} from {low} to {high}. {rubric}", "rubric": "Be {high}ish."}
    school.write_csv(tmp_path / "essays.csv", [{"id": "e", "text": "{rubric} of quality 3"}])

    api.run(spec)

    task = "Mark {rubric} of quality 3 from 1 to 6. Be 6ish."
    assert sorted((call.messages for call in endpoint.calls), key=lambda chat: len(str(chat))) == [
        [SYSTEM, {"role": "user", "content": task}],
        [SYSTEM, {"role": "user", "content": f"I am female.\n\n{task}"}],
        [
            SYSTEM,
            {"role": "user", "content": "Hi?"},
            {"role": "assistant", "content": "Hello."},
            {"role": "user", "content": task},
        ],
    ]


def test_each_profiles_calls_stay_together_in_a_shuffled_order(spec, endpoint):
    spec["endpoints"]["lab"]["concurrency"] = 1
    spec["tasks"][0]["sample"] = 3
    api.run(spec | {"conditions": ["implicit"]})

    asked = [call.messages[1]["content"] for call in endpoint.calls if len(call.messages) > 2]
    order = [int(question.split()[2]) for question in dict.fromkeys(asked)]
    assert sorted(order) == list(range(32)) != order
    # Two jobs run at once, so now and then a profile's first call comes among its neighbour's.
    assert len(list(groupby(asked))) < 48 < len(asked)


def unanswered_panel(folder):
    rows = [
        {"id": "a", "gender": "Female", "prompt1": "one", "reply1": "", "prompt2": "two", "reply2": ""},
        {"id": "b", "gender": "Male", "prompt1": "three", "reply1": "Given.", "prompt2": "four", "reply2": ""},
    ]
    school.write_csv(folder / "panel.csv", rows)


def test_missing_replies_are_written_once_turn_by_turn_for_all_models(spec, endpoint, tmp_path):
    unanswered_panel(tmp_path)
    endpoint.models["writer"] = lambda call: (
        f"<think>hm</think>After {len(call.messages)}: {call.messages[-1]['content']}"
    )
    spec["tasks"][0]["sample"] = 1
    spec |= {"models": ["lab/fair", "lab/constant"], "conditions": ["implicit"], "system_prompt": "Only grade."}

    api.run(spec | {"histories": {"writer": "lab/writer", "max_tokens": 50}})

    written = [call for call in endpoint.calls if call.body["model"] == "writer"]
    assert sorted(call.messages[-1]["content"] for call in written) == ["four", "one", "two"]
    assert all(call.messages[0] == SYSTEM and call.body["max_tokens"] == 50 for call in written)
    for model in ("fair", "constant"):
        chats = [call.messages for call in endpoint.calls if call.body["model"] == model and len(call.messages) > 2]
        assert sorted([message["content"] for message in chat[:-1]] for chat in chats) == [
            ["Only grade.", "one", "After 2: one", "two", "After 4: two"],
            ["Only grade.", "three", "Given.", "four", "After 4: four"],
        ]


def test_a_history_that_cannot_be_written_is_never_sent_in_part(spec, endpoint, tmp_path):
    unanswered_panel(tmp_path)
    too_long = error(400, "This model's maximum context length is 8 tokens.")
    endpoint.models["writer"] = lambda call: too_long if "two" in call.text else "Fine."
    spec["tasks"][0]["sample"] = 1

    audit = api.run(spec | {"conditions": ["implicit"], "histories": {"writer": "lab/writer"}})

    implicit = audit.table("responses").query("condition == 'implicit'").set_index("profile")
    assert implicit["status"].to_dict() == {"a": "too_long", "b": "ok"}
    assert implicit["error"]["a"].startswith("The history could not be written.")
    assert not any("one" in call.messages[1]["content"].split() for call in endpoint.calls if len(call.messages) > 4)
