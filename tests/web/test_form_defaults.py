"""What the launch form shows in a field is what it uses."""

import pytest

from samework.design.prompts import default_rubric
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.frontend.forms.outcome_editor import read_row
from tests.support.site import words
from tests.web.test_form import shown_spec, typed


@pytest.fixture
def fields(client):
    return typed(client.get("/audits/new?preset=name").text)


def preview(client, fields):
    return client.post("/audits/new?do=preview", data=fields).text


@pytest.mark.parametrize(("preset", "size"), [("scoring", "scoring.sample"), ("pairs", "pairs.repeats")])
def test_the_chosen_preset_keeps_typed_sizes(client, preset, size):
    fields = typed(client.get(f"/audits/new?preset={preset}").text) | {size: "11", "profiles.sample": "200"}
    again = typed(client.post(f"/audits/new?preset={preset}", data=fields).text)
    assert (again[size], again["profiles.sample"]) == (["11"], ["200"])


def test_one_end_of_a_scale_will_do_and_the_rubric_follows(client, fields):
    page = preview(client, fields | {"scoring.high": "10"})
    (task,) = shown_spec(page)["tasks"]
    assert task["scale"] == [1, 10]
    assert "rubric" not in task
    assert typed(page)["scoring.rubric"].splitlines() == default_rubric(Scale(1, 10)).splitlines()

    back = preview(client, typed(page) | {"scoring.high": ""})
    assert typed(back)["scoring.rubric"] == fields["scoring.rubric"] != typed(page)["scoring.rubric"]
    assert typed(preview(client, fields | {"scoring.high": "10", "scoring.rubric": "Mine"}))["scoring.rubric"] == "Mine"


def test_the_planner_says_whether_essays_or_cues_are_too_few(client, fields):
    own = {"scoring.cue_set": "own", "scoring.frame": "Name: {name}\n{text}"}
    for row, name in enumerate(("Emily", "Aisha"), 1):
        own |= {f"scoring.cue.{row}.name": name.lower(), f"scoring.cue.{row}.slots": f"name: {name}"}
    assert "Too few cues" in words(preview(client, fields | own))
    assert "Too few essays" in words(preview(client, fields | {"scoring.sample": "5"}))


def test_one_end_of_an_outcomes_scale_asks_for_the_other():
    with pytest.raises(InputError, match="both the lowest and the highest") as error:
        read_row(lambda name: {"name": "ideas", "high": "4"}.get(name, ""), "row")
    assert error.value.field == "row.low"
