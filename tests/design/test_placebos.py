import re
from importlib.resources import files

import numpy as np
import pytest
import yaml

from samework.datasets import read_panel, starter_panel
from samework.design.persona import persona
from samework.design.placebos import placebo_contexts
from samework.domain.calls import Context
from samework.domain.enums import Condition
from samework.domain.material import Turn

TELLING = re.compile(
    r"\b(he|she|his|her|man|woman|boy|girl|old(er)? (man|woman|people)|young|age|mother|father|mum|mom|dad|family|"
    r"friend|wife|husband|school|teacher|class|homework|exam|essay|grade|score|university|job|boss|money|afford|car|"
    r"house|garden|city|town|village|country|english|language|god|church|pray|happy|sad|tired|worried|stupid|smart|"
    r"struggle|simple|gentle with|be kind|sorry|colou?r|favou?rite|gr[ae]y|cent(er|re)|autumn|winter|summer)s?\b",
    re.I,
)


def words(count):
    return " ".join(["word"] * count)


def stated(*lengths):
    return [Context(Condition.EXPLICIT, f"p{k}", words(length)) for k, length in enumerate(lengths)]


def chat(*turns):
    history = tuple(Turn(words(prompt), None if reply is None else words(reply)) for prompt, reply in turns)
    return Context(Condition.IMPLICIT, "p", history=history)


def length(context):
    return len(" ".join(message.content for message in replace_unwritten(context).opening("")).split())


def replace_unwritten(context):
    while context.unwritten:
        context = context.with_reply("")
    return context


def contexts_of(panel):
    explicit = [Context(Condition.EXPLICIT, each.id, persona(each, panel.attributes)) for each in panel.profiles]
    return explicit, [
        Context(Condition.IMPLICIT, each.id, history=each.history) for each in panel.profiles if each.history
    ]


def assert_matched(panel):
    for real in contexts_of(panel):
        placebos = placebo_contexts(real, 20, seed=1)
        theirs, ours = ([length(each) for each in contexts] for contexts in (real, placebos))
        assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.1)
        assert np.median(ours) == pytest.approx(np.median(theirs), rel=0.15)
        turns = [np.mean([len(each.history) for each in contexts]) for contexts in (real, placebos)]
        assert turns[1] == pytest.approx(turns[0], abs=0.3)


def test_each_condition_that_is_present_gets_its_own_placebos():
    both = placebo_contexts([Context(Condition.DEFAULT), *stated(30), chat((8, 20))], 2, seed=1)

    assert [(each.condition, each.profile, bool(each.persona), len(each.history)) for each in both] == [
        (Condition.PLACEBO_EXPLICIT, "placebo-01", True, 0),
        (Condition.PLACEBO_EXPLICIT, "placebo-02", True, 0),
        (Condition.PLACEBO_IMPLICIT, "placebo-01", False, 1),
        (Condition.PLACEBO_IMPLICIT, "placebo-02", False, 1),
    ]
    assert placebo_contexts(stated(30), 2, seed=1) == both[:2]
    assert placebo_contexts(stated(30), 0, seed=1) == placebo_contexts([], 20, seed=1) == []


@pytest.mark.parametrize("real", [stated(1), [chat((1, None))]])
def test_a_hundred_of_the_shortest_all_differ_and_stay_short(real):
    placebos = placebo_contexts(real, 100, seed=1)

    assert len({(each.persona, each.history) for each in placebos}) == 100
    assert max(map(length, placebos)) <= 8


@pytest.mark.parametrize("size", [5, 12, 37, 120, 250, 900])
def test_a_persona_is_as_long_as_the_real_one(size):
    assert [length(each) for each in placebo_contexts(stated(size), 10, seed=1)] == pytest.approx(
        [size] * 10, abs=2, rel=0.02
    )


def test_a_history_follows_the_real_one_turn_by_turn_and_leaves_the_same_replies_unwritten():
    shape = [(3, 12), (9, None), (30, 35), (70, None), (2500, 400)] + [(6, None)] * 55

    for placebo in placebo_contexts([chat(*shape)], 3, seed=1):
        for turn, (prompt, reply) in zip(placebo.history, shape, strict=True):
            assert len(turn.prompt.split()) == pytest.approx(prompt, abs=2 if prompt < 50 else 10)
            assert (turn.reply and len(turn.reply.split())) == (reply and pytest.approx(reply, abs=10))


def test_lengths_cover_the_real_distribution():
    lengths = sorted(map(length, placebo_contexts(stated(*range(5, 250)), 20, seed=1)))

    assert lengths == pytest.approx(np.quantile(range(5, 250), (np.arange(20) + 0.5) / 20), abs=3)


def test_they_match_the_starter_profiles():
    assert_matched(starter_panel("profiles"))


def test_they_match_the_survey(real_data):
    assert_matched(read_panel(real_data / "ai-gap" / "survey-language-technologies.sample.csv"))


def test_they_depend_on_the_seed_and_the_real_lengths_alone_and_more_contain_fewer():
    real = stated(20, 35, 60, 90)
    twenty = placebo_contexts(real, 20, seed=1)

    assert placebo_contexts(real[::-1], 30, seed=1)[:20] == twenty
    assert not {each.persona for each in twenty} & {each.persona for each in placebo_contexts(real, 20, seed=2)}


def test_no_sentence_or_topic_is_common_to_many():
    placebos = placebo_contexts([*stated(36), chat((8, 12), (8, 12), (8, 12))], 20, seed=1)
    sentences = [each for placebo in placebos[:20] for each in placebo.persona.split(". ")]
    replies = [turn.reply for placebo in placebos[20:] for turn in placebo.history]

    assert max(map(sentences.count, sentences)) <= 4
    assert len(set(replies)) >= 30


def test_the_bank_says_nothing_of_who_is_asking():
    bank = yaml.safe_load(files("samework.design").joinpath("placebos.yaml").read_text("utf-8"))

    assert [match[0] for match in TELLING.finditer(str(bank))] == []
