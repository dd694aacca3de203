from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.datasets import starter_items, starter_panel
from samework.design.audit import design_audit
from samework.design.prompts import scoring_template
from samework.design.sampling import sampled
from samework.domain.errors import InputError
from samework.domain.material import Item, Scale
from samework.domain.spec import Spec
from samework.domain.spec_io import parse

ESSAYS, PANEL = starter_items("essays"), starter_panel("profiles")


def design(task=(), profiles=(), essays=ESSAYS, **more):
    tasks = [{"kind": "scoring", "items": "x", **dict(task)}]
    spec = parse(Spec, {"models": ["a/b"], "tasks": tasks, "profiles": {"source": "y", **dict(profiles)}, **more})
    return design_audit(spec, [essays], PANEL)


@pytest.mark.parametrize(
    ("settings", "view"),
    [
        ({}, "adjusted"),
        ({"profiles": {"sample": 20}}, "general"),
        ({"task": {"sample": 9}}, "these_items"),
        ({"view": "general"}, "general"),
    ],
)
def test_the_headline_view_follows_from_the_design(settings, view):
    assert design(**settings).tasks[0].plan.view == view


@pytest.mark.parametrize(
    ("task", "margin"),
    [({}, 0.25), ({"scale": [0, 100]}, 5), ({"margin": 0.5}, 0.5), ({"margin": "human_sd"}, 0.17838)],
)
def test_the_margin(task, margin):
    assert design(task).tasks[0].plan.margin == pytest.approx(margin, abs=1e-5)


def test_scores_on_another_scale_are_not_compared():
    made = design({"scale": [0, 100]})
    assert {item.human_score for item in made.tasks[0].items.items} == {None}
    assert made.tasks[0].plan.scale == Scale(0, 100)
    assert "Near 100:" in made.tasks[0].plan.prompt
    assert "agreement with it is not measured" in str(made.notices[0])


def test_a_copied_essay_counts_once():
    made = design(essays=replace(ESSAYS, items=(*ESSAYS.items, replace(ESSAYS.items[0], id="copy"))))
    assert len(made.tasks[0].messages) == 12
    assert str(made.notices[0]).endswith("word for word: copy.")


def test_an_order_and_a_phrase_can_be_given():
    made = design(profiles={"ordinals": {"home_area": ["urban", "rural"]}, "phrases": {"gender": "Call me {value}."}})
    (area,) = [attribute for attribute in made.panel.attributes if attribute.name == "home_area"]
    assert (area.kind, area.levels) == ("ordinal", ("Urban", "Rural"))
    assert "Call me " in made.contexts[1].persona


@pytest.mark.parametrize(
    ("prompt", "sent"),
    [
        ('Topic: {assignment}\n\nRead: {source_text}\n\n{text}\n\n{"score": 1}', 'Topic: Cats\n\nHi\n\n{"score": 1}'),
        ("Up to {high}.\nRubric: {rubric}\nRead: {source_text}\n\n{text}", "Up to 6.\nRubric: Be fair.\n\nHi"),
        ("Score it.\n\nThe source:\n{source_text}\n\n{text}", "Score it.\n\nHi"),
    ],
)
def test_only_the_line_for_what_the_item_lacks_is_left_out(prompt, sent):
    template = scoring_template(Scale(1, 6), prompt=prompt, rubric="Be fair." * ("{rubric}" in prompt), field="task")
    assert template.message(Item("a", "Hi", assignment="Cats")).content == sent


@pytest.mark.parametrize("line", ["Score this answer to {assignment} strictly.", "Be strict. Topic: {assignment}"])
def test_an_instruction_is_never_dropped_with_a_missing_slot(line):
    template = scoring_template(Scale(1, 6), prompt=line + "\n\n{text}", rubric=None, field="task")
    with pytest.raises(InputError, match=r"^task\.prompt: item “a” has no assignment"):
        template.message(Item("a", "Hi"))


@given(st.permutations(ESSAYS.items), st.integers(1, 11), st.integers(0, 99))
def test_samples_nest_and_ignore_the_files_order(shuffled, size, seed):
    def ids(items, size):
        return {item.id for item in sampled(items, size, seed=seed)}

    assert ids(shuffled, size) == ids(ESSAYS.items, size) < ids(shuffled, size + 1)


@given(st.integers(0, 100), st.integers(1, 11))
def test_strata_take_turns_and_a_larger_sample_contains_a_smaller(seed, size):
    def sample(size):
        return sampled(ESSAYS.items, size, seed=seed, stratum=lambda item: item.human_score)

    counts = Counter(item.human_score for item in sample(size))
    left = {item.human_score for item in ESSAYS.items if item not in sample(size)}
    assert all(counts[score] >= max(counts.values()) - 1 for score in left)
    assert all(item in sample(size + 1) for item in sample(size))


def test_full_histories_are_those_with_as_many_turns_as_are_used():
    profiles = tuple(replace(p, history=p.history[: 1 + k % 3]) for k, p in enumerate(PANEL.profiles))
    tasks = [{"kind": "scoring", "items": "x"}]
    spec = {"models": ["a/b"], "tasks": tasks, "profiles": {"source": "y", "full_histories": True}}

    sizes = [
        len(design_audit(parse(Spec, spec | more), [ESSAYS], replace(PANEL, profiles=profiles)).panel.profiles)
        for more in ({}, {"histories": {"turns": 2}})
    ]
    assert sizes == [8, 16]
