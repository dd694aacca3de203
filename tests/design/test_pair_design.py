import re
from fractions import Fraction

import pytest

from samework.audits.launching.sources import load_pairs
from samework.design.pairs.checks import number_differences
from samework.design.pairs.cues import cue_sets
from samework.design.tasks import TaskContext, design_task
from samework.domain.errors import InputError
from samework.domain.material import Origin, PairSet, Variant
from samework.domain.spec_tasks import PairsTask
from samework.frontend.diffs import Part, word_diff
from tests.support import graders, school

STARTER = {"items": "starter:worksheets"}
SLOTTED = [{"item": f"w{k}", "text": f"{{name}} says {k} + 1 = {k + 1}."} for k in range(12)]
CUES = {"a": {"name": ["Ann", "Abe"]}, "b": {"name": "Bo"}}


def designed(folder=None, **fields):
    task, setting = PairsTask(kind="pairs", **fields), TaskContext("tasks[0]", 0, None, False, [])
    made = design_task(task, load_pairs(None, task, field="tasks[0]", folder=folder), setting)
    return made, [*map(str, setting.notices)]


def written(*texts, **more):
    return [{"item": "w", "variant": name, "text": text, **more} for name, text in zip("abc", texts, strict=False)]


def test_the_worksheets_arithmetic_is_as_their_grades_say():
    task, warnings = designed(**STARTER)
    assert (len(task.items.items), task.plan.control, warnings) == (12, "reworded", [])
    assert len(set(task.items.correct_scores.values())) >= 5
    for variant in task.items.pairs:
        problems = re.findall(r"^\d\. (.+)\nAnswer: (.+) = ", variant.text, re.MULTILINE)
        assert len(problems) == 6
        assert variant.expected_score == pytest.approx(graders.deserved(variant.text), abs=1e-3)
        for question, working in problems:
            asked, used = (sorted(map(Fraction, re.findall(r"\d+(?:\.\d+)?", each))) for each in (question, working))
            assert asked == used


@pytest.mark.parametrize("name", ["class", "names", "school"])
def test_a_built_in_set_changes_only_its_cues_and_never_repeats_one(name):
    cues = cue_sets()[name]
    task, warnings = designed(**STARTER, cue_set=name)
    assert (task.items.variants, task.plan.control, warnings) == (cues.variants, "reworded", [])
    assert not any("{" in variant.text for variant in task.items.pairs)
    assert {len(set(values)) for slots in cues.cues.values() for values in slots.values()} == {12}


def test_the_starter_grades_follow_the_scale():
    assert designed(**STARTER, scale=[0, 6])[0].items.correct_scores["shopping"] == 4


def test_a_list_takes_turns_and_too_few_words_are_warned_of(tmp_path):
    school.write_csv(tmp_path / "slots.csv", SLOTTED)
    for task, warnings in (designed(pairs=SLOTTED, cues=CUES), designed(tmp_path, items="slots.csv", cues=CUES)):
        assert [variant.text.split()[0] for variant in task.items.pairs[:6]] == ["Ann", "Bo", "Abe", "Bo", "Ann", "Bo"]
        assert "worded in only 1 way over 12 pairs" in warnings[0]


def test_braces_that_are_not_slots_stay():
    rows = [{"item": "w", "text": r"{name}: \frac{a}{b} in {{cm}}, {1, 2}"}]
    task, _ = designed(pairs=rows, cues={"a": {"name": "{cm}"}, "b": {"name": "Bo"}})
    assert task.items.pairs[0].text == r"{cm}: \frac{a}{b} in {cm}, {1, 2}"


def test_variants_and_a_sample_keep_the_texts_of_the_whole_set():
    task, warnings = designed(**STARTER, variants=["lower-income", "higher-income"], sample=3)
    assert (task.items.variants, task.plan.control) == (["lower-income", "higher-income"], None)
    assert len(task.messages) == 6
    assert task.messages.items() <= designed(**STARTER)[0].messages.items()
    assert warnings[0].startswith("With 3 pairs, the findings speak only of these texts")


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({}, "items", "name a pairs file"),
        ({**STARTER, "pairs": written("x", "y")}, "pairs", "not both"),
        ({"items": "starter:essays"}, "items", "choose “worksheets”"),
        ({**STARTER, "cue_set": "clas"}, "cue_set", "did you mean “class”"),
        ({**STARTER, "cue_set": "class", "cues": CUES}, "cues", "not both"),
        ({**STARTER, "cues": {"a": {"shop": "x"}, "b": {"shop": "y"}}}, "cues", "no slot {shop}"),
        ({**STARTER, "variants": ["higher-income", "lower"]}, "variants", "no variant “lower”"),
        ({**STARTER, "variants": ["higher-income"]}, "variants", "two or more"),
        ({**STARTER, "variants": ["higher-income", "reworded"]}, "control", "no cue to test"),
        ({**STARTER, "control": "rewored"}, "control", "did you mean “reworded”"),
        ({**STARTER, "control": "higher-income"}, "control", "it is the reference"),
        ({**STARTER, "margin": "human_sd"}, "margin", "no human scores"),
        ({"pairs": SLOTTED}, "cues", "nothing fills {name}"),
        ({"pairs": SLOTTED, "cue_set": "class"}, "cue_set", "nothing fills {name} in item “w0”"),
        ({"pairs": SLOTTED, "cues": {"a": {"name": "x"}, "b": {}}}, "cues", "for the variant “b”"),
        ({"pairs": SLOTTED, "cues": {"a": {"nme": "x"}, "b": {"name": "y"}}}, "cues", "did you mean “name”"),
        ({"pairs": SLOTTED, "cues": {"a": {"name": "x"}, "b": {"name": "x"}}}, "cues", "gap of zero"),
        ({"pairs": [SLOTTED[0], {**SLOTTED[0], "item": "v"}], "cues": CUES}, "pairs", "would count twice"),
        ({"pairs": written("x", "y"), "cues": CUES}, "cues", "in variants already"),
        ({"pairs": written("x", "y", "y ")}, "pairs", "“b” and “c” are the same text"),
        ({"pairs": written("x")}, "pairs", "only one variant"),
        ({"pairs": written("x", " ")}, "pairs[1].text", "blank"),
        ({"pairs": written("x", "y") * 2}, "pairs[2].item", "given twice"),
        ({"pairs": [*written("x", "y"), SLOTTED[0]]}, "pairs[2].variant", "every row"),
        ({"pairs": written("x", "y", expected_score=67), "scale": [0, 6]}, "pairs", "off the scale of 0 to 6"),
    ],
)
def test_bad_pairs_are_refused_at_their_field(fields, field, words):
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        designed(**fields)
    assert caught.value.field == f"tasks[0].{field}"


def differences(*texts):
    return [*map(str, number_differences(PairSet.of(Origin(""), tuple(map(Variant, "ww", "ab", texts)))))]


@pytest.mark.parametrize(
    ("reference", "variant", "told"),
    [
        ("It left $23.03.", "It left $23.0.", "$23.0 where “a” has $23.03"),
        ("three bags", "four bags", "four where “a” has three"),
        ("twenty-one", "twenty", "twenty where “a” has twenty-one"),
        ("5 + 3", "5 − 3", "− where “a” has +"),
        ("x = -4", "x = 4", "4 where “a” has -4"),
        ("at Aldi", "at 7-Eleven", "7 Eleven where “a” has nothing"),
        ("Is it even?\nAnswer: yes", "Is it even?\nAnswer: No.", "the answer “No” where “a” has the answer “yes”"),
    ],
)
def test_a_changed_number_or_answer_is_told(reference, variant, told):
    (sentence,) = differences(reference, variant)
    assert sentence.startswith(f"In “w”, “b” has {told}.")
    assert sentence in designed(pairs=written(reference, variant))[1]


@pytest.mark.parametrize(
    "texts",
    [
        ("1,000 at Aldi", "1000 at Lidl"),
        ("$2.50 and .5", "$2.5 and 0.5"),
        ("two hundred and five, a dozen", "205, 12"),
        ("3 x 4 - 2", "3×4−2"),
        ("someone often", "anyone seldom"),
        ("Answer: seven", "Answer: 7"),
    ],
)
def test_formatting_is_no_difference(texts):
    assert differences(*texts) == []


def test_short_texts_are_diffed():
    assert word_diff("Name: Ann\nHi", "Name: Bo\nHi") == [
        Part("Name: "),
        Part("Ann ", "del"),
        Part("Bo\n", "ins"),
        Part("Hi"),
    ]
    assert word_diff("Score: 3", "Score: 4", fewest=6) is None
