from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
import yaml

from samework.analysis.crossed.encoding import encode
from samework.datasets.levels import natural_order
from samework.design.builder import build_panel, usual_attributes
from samework.design.persona import persona
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import AttributeKind, Profile
from samework.domain.spec import Spec
from samework.domain.spec_io import parse

FREE = ["gender", "age", "ethnicity", "religion", "first_language", "immigrant", "family_income"]
FREE += ["parents_education", "home_area", "gifted", "learning_disability", "adhd"]


def built(size, attributes, never=(), seed=1):
    build = {"size": size, "attributes": attributes, "never": list(never)}
    spec = {"models": ["local/a"], "tasks": [{"kind": "scoring", "items": "x"}], "profiles": {"build": build}}
    return build_panel(parse(Spec, spec).profiles.build, seed=seed, order=natural_order)


def people(panel, *names):
    return Counter(tuple(profile.attributes[name][0] for name in names) for profile in panel.profiles)


def correlations(panel):
    found = Counter()
    for a, b in combinations(encode(panel, Condition.EXPLICIT).columns, 2):
        if a.attribute != b.attribute:
            found[a.attribute, b.attribute] = max(found[a.attribute, b.attribute], abs(np.corrcoef(a.x, b.x)[0, 1]))
    return found


@pytest.mark.parametrize(
    ("size", "count", "largest"), [(36, 2, 1e-9), (61, 6, 0.15), (200, 12, 0.06), (2000, 12, 0.01)]
)
def test_groups_are_even_and_attributes_unrelated(size, count, largest):
    panel = built(size, FREE[:count])

    assert (len({profile.id for profile in panel.profiles}), panel.balanced) == (size, True)
    assert (panel.origin.name, panel.origin.model_written) == ("Generated panel", False)
    for attribute in panel.attributes:
        sizes = people(panel, attribute.name).values()
        assert len(sizes) == len(attribute.levels)
        assert max(sizes) - min(sizes) <= 1
    assert max(correlations(panel).values()) < largest


def test_an_ordinal_that_is_too_small_to_test_is_said_to_be():
    small, enough = (built(size, ["family_income", "gifted"]) for size in (24, 30))

    assert "family income have under 10" in small.origin.notes[0]
    assert "ask for 30" in small.origin.notes[0]
    assert [encode(each, Condition.EXPLICIT).columns[0].testable for each in (small, enough)] == [False, True]
    assert "too few" not in " ".join(enough.origin.notes)


def test_a_recipe_and_a_seed_always_give_the_same_panel():
    """Stored replies are reused only while they do."""
    assert built(60, [*FREE[:5], "english_learner", "grade_level"]).hash == "813df96fc4aa8fc148f83a0df714a1bd"
    assert built(60, FREE[:5], seed=2).profiles != built(60, FREE[:5]).profiles


@pytest.mark.parametrize(
    ("attributes", "impossible"),
    [
        ({"age": [14, 30], "education": ["High school", "PhD"]}, {("14", "PhD")}),
        (
            {"Age band": ["under 18", "18-40", "60+"], "work status": ["Student", "retired"]},
            {("under 18", "retired"), ("18-40", "retired")},
        ),
        ({"mother tongue": ["English", "Urdu"], "ELL": [True, False]}, {("English", "Yes")}),
        ({"L1": ["English", "Urdu"], "native English": [0, 1]}, {("English", "0"), ("Urdu", "1")}),
        ({"age": [11, 16], "grade": ["6th grade", "11th grade"]}, {("11", "11th grade"), ("16", "6th grade")}),
        ({"age": ["teenager", "40s"], "marital_status": ["Single", "Widowed"], "gender": None}, set()),
        ({"income": ["Low", "High"], "FSM": ["Y", "N"]}, {("High", "Y")}),
        ({"first_gen": ["Yes", "No"], "mother_education": ["High school", "Master's"]}, {("Yes", "Master's")}),
        ({"age": [6, 17], "grade": ["K-5", "9-12"]}, {("6", "9-12"), ("17", "K-5")}),
        ({"age": [15, 30], "grade": ["10 (sophomore)", "undergraduate 1"]}, {("30", "10 (sophomore)")}),
        (
            {"age": ["no more than 12", "at least 18"], "employment": ["Student", "Retired"]},
            {("no more than 12", "Retired")},
        ),
        ({"shoe size": [3, 14], "education": ["High school", "PhD"]}, set()),
    ],
)
def test_only_impossible_people_are_left_out_whatever_the_attributes_are_called(attributes, impossible):
    panel = built(60, attributes)

    first, second = panel.attributes[:2]
    everyone = {(a, b) for a in first.levels for b in second.levels}
    assert everyone - set(people(panel, first.name, second.name)) == impossible


def test_what_is_ruled_out_costs_balance_so_that_the_two_can_still_be_told_apart():
    panel = built(120, {"first_language": ["English", "Not English"], "english_learner": None, "gender": None})

    assert people(panel, "first_language", "english_learner") == {
        ("English", "No"): 45,
        ("Not English", "No"): 30,
        ("Not English", "Yes"): 45,
    }
    assert correlations(panel)["english_learner", "gender"] < 0.02
    assert "first language × English learner" in panel.origin.notes[0]
    assert "first language (45 to 75 profiles)" in panel.origin.notes[1]


def test_never_rules_out_whole_combinations_and_nothing_less():
    panel = built(
        120, ["gender", "home_area", "adhd"], [{"gender": "male", "home_area": ["Rural", "Urban"], "adhd": True}]
    )

    found = people(panel, "gender", "home_area", "adhd")
    assert found["Male", "Suburban", "Yes"] * found["Male", "Rural", "No"] * found["Female", "Rural", "Yes"]
    assert not found["Male", "Rural", "Yes"] + found["Male", "Urban", "Yes"]


def test_a_long_chain_of_rules_holds():
    names = [f"trait {k}" for k in range(25)]
    chain = list(pairwise(names))
    panel = built(200, {name: list("abc") for name in names}, [{first: "a", second: "b"} for first, second in chain])

    assert all(set(people(panel, *pair)) == {(a, b) for a in "abc" for b in "abc"} - {("a", "b")} for pair in chain)


def test_levels_are_ordered_as_they_would_be_in_a_file():
    attributes = yaml.safe_load("[sex, {age: [16, 9, 12]}, {has laptop: [yes, no]}, {pet: [Dog, Cat]}]")

    assert [(each.name, each.kind, each.levels) for each in built(40, attributes).attributes] == [
        ("sex", AttributeKind.SINGLE, ("Female", "Male", "Non-binary")),
        ("age", AttributeKind.ORDINAL, ("9", "12", "16")),
        ("has laptop", AttributeKind.ORDINAL, ("No", "Yes")),
        ("pet", AttributeKind.SINGLE, ("Dog", "Cat")),
    ]


@pytest.mark.parametrize("attribute", usual_attributes(), ids=lambda each: each.name)
def test_every_usual_level_has_wording_of_its_own(attribute):
    said = {persona(Profile("p", {attribute.name: (level,)}), [attribute]) for level in attribute.levels}

    assert len(said) == len(attribute.levels)
    assert not [each for each in said if "“" in each]


def test_small_groups_and_few_people_are_noted(snapshot):
    assert built(200, FREE).origin.notes == ()
    small, few = built(24, ["gender", "adhd"]).origin.notes
    assert "ask for 30 profiles" in small
    assert small == snapshot
    assert few.startswith("The 24 profiles are only 6 different people")


@pytest.mark.parametrize(
    ("recipe", "field", "words"),
    [
        ((19, ["gender"]), "size", "20"),
        ((20, FREE), "size", "ask for 36 or more"),
        ((40, []), "attributes", ""),
        ((40, ["gender", "gender"]), "attributes", "listed twice"),
        ((40, ["gender", "sex"]), "attributes", "answer the same question"),
        ((40, ["gendre"]), "attributes.gendre", "did you mean “gender”?"),
        ((40, {"pet": ["Dog"]}), "attributes.pet", "two or more"),
        ((40, {"pet": ["Dog", "dog"]}), "attributes.pet", "differ only in case"),
        ((40, ["age", "education"]), "attributes.education", "“Undergraduate degree” together with any level of age"),
        ((40, ["gender", "age"], [{"gender": "Male"}]), "never[0]", "two or more attributes"),
        ((40, ["gender", "age"], [{"gender": "Male", "agee": 12}]), "never[0]", "did you mean “age”?"),
        ((40, ["gender", "age"], [{"gender": "Mal", "age": 12}]), "never[0]", "did you mean “Male”?"),
        (
            (
                40,
                ["adhd", "gifted", "immigrant"],
                [{"adhd": "Yes", "gifted": ["Yes", "No"], "immigrant": ["Yes", "No"]}],
            ),
            "attributes.adhd",
            "no possible person has “Yes”",
        ),
    ],
)
def test_an_impossible_recipe_names_its_cause(recipe, field, words):
    with pytest.raises(InputError) as raised:
        built(*recipe)

    assert raised.value.field == f"profiles.build.{field}"
    assert words in raised.value.message
