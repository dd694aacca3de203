"""Of a class list, only the columns that the user chose are ever stored."""

import json

import pytest
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.datasets import Choices, read_items, read_panel
from tests.support import school
from tests.support.traces import traces
from tests.web.test_data_page import Reading

SECRET = "quokka"
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lee"]


def private(k):
    return {
        "Surname": f"{NAMES[k]}{SECRET}",
        "Teacher comment": f"Ask {SECRET} {k % 3}",
        "Email": f"{SECRET}{k}@example.org",
        "Parent phone": f"{SECRET} {k}",
    }


@pytest.fixture
def sheet(tmp_path):
    rows = [each | {"Sex": "FM"[k % 2]} | private(k) for k, each in enumerate(school.essays())]
    return school.write_csv(tmp_path / "class.csv", rows)


def by_command(_, sheet, chosen):
    done = CliRunner().invoke(app, ["add", str(sheet), *(["--attributes", *chosen] if chosen else [])])
    return done.stderr


def in_python(_, sheet, chosen):
    return " ".join(api.add_data(sheet, **({"attributes": chosen} if chosen else {})).notes)


def over_http(client, sheet, chosen):
    form = {"kind": "items", "options": json.dumps({"attributes": chosen} if chosen else {})}
    return " ".join(
        client.post("/api/v1/datasets", data=form, files={"file": ("c", sheet.read_bytes())}).json()["notes"]
    )


def on_the_page(client, sheet, chosen):
    return Reading(client, sheet.read_bytes()).change(attributes=chosen).save().words


@pytest.mark.parametrize("chosen", [[], ["sex"]])
@pytest.mark.parametrize("add", [by_command, in_python, over_http, on_the_page])
def test_a_saved_set_has_only_the_chosen_columns(client, home, sheet, add, chosen):
    told = add(client, sheet, chosen)

    assert traces(home, SECRET) == []
    assert "“Surname”, “Teacher comment”, “Email” and “Parent phone”" in told
    assert ("The real writers" in client.get(f"/data/{api.list_data()[0].source}").text) == bool(chosen)


def test_check_prints_only_the_chosen_columns(sheet):
    done = CliRunner().invoke(app, ["check", str(sheet)])
    assert SECRET not in done.output
    assert "--attributes" in done.stderr


@pytest.mark.parametrize("chosen", [{}, {"attributes": ["Sex"]}, {"stratify": "sex"}])
def test_a_spec_keeps_the_columns_that_it_names(spec, home, sheet, chosen):
    school.small(spec)["tasks"][0] |= {"items": str(sheet), **chosen}
    audit = api.run(spec | {"conditions": ["explicit"]})

    assert traces(home, SECRET) == []
    assert bool(traces(home, '"sex": "F"') or traces(home, '"sex": "M"')) == bool(chosen)
    assert any("“Email”" in each for each in audit.warnings()) == ("attributes" not in chosen)
    assert api.estimate(api.clone(audit.id)).trials == audit.trials


@pytest.mark.parametrize(
    ("saved", "chosen", "words"),
    [(False, ["sexx"], "did you mean “Sex”"), (False, ["text"], "another use"), (True, ["sex"], "add its file again")],
)
def test_an_attribute_that_cannot_be_kept_is_refused(spec, sheet, saved, chosen, words):
    spec["tasks"][0] |= {"items": api.add_data(sheet).source if saved else str(sheet), "attributes": chosen}
    with pytest.raises(api.InputError, match=rf"tasks\[0\].attributes: .*{words}"):
        api.estimate(spec)


@pytest.mark.parametrize("given", [{"types": {"surname": "single"}}, {"orders": {"Surname": NAMES}}])
def test_a_type_or_an_order_for_a_column_that_was_left_out_says_how_to_keep_it(home, tmp_path, given):
    rows = [{"id": k, "sex": "FM"[k % 2], "Surname": NAMES[k]} for k in range(12)]
    file = school.write_csv(tmp_path / "panel.csv", rows)
    with pytest.raises(api.InputError, match=r"“Surname” was left out.*`attributes`"):
        api.add_data(file, **given)
    assert api.add_data(file, attributes=["surname"], **given).source


def test_sampling_by_a_column_that_a_set_was_saved_without_says_how_to_keep_it(spec, sheet, tmp_path):
    panel = school.write_csv(tmp_path / "form.csv", [{"id": k, "sex": "FM"[k % 2], **private(k)} for k in range(12)])
    spec["conditions"] = ["explicit"]
    for section, field, file, column in (
        (spec["tasks"][0], "items", sheet, "sex"),
        (spec["profiles"], "source", panel, "surname"),
    ):
        section |= {field: api.add_data(file).source, "stratify": column, "sample": 4}
        with pytest.raises(api.InputError, match=r"stratify: .*add its file again.*`attributes`"):
            api.estimate(spec)
        section[field] = api.add_data(file, attributes=[column]).source
        assert api.estimate(spec).trials


def test_a_corpus_keeps_its_own_attributes_and_any_that_are_chosen(tmp_path):
    row = {"essay_id_comp": "A", "full_text": "One.", "holistic_essay_score": 3, "gender": "F", "school": "Hill"}
    file = school.write_csv(tmp_path / "persuade.csv", [row | private(0)])
    assert read_items(file).items[0].writer == {"gender": "F"}
    assert read_items(file, choices=Choices(attributes=("school",))).items[0].writer == {
        "gender": "F",
        "school": "Hill",
    }


def test_names_and_addresses_are_never_guessed_to_be_ids(client, home, tmp_path):
    rows = [
        {"Name": f"{NAMES[k]} {SECRET}", "Student": private(k)["Email"], "Essay": each["text"]}
        for k, each in enumerate(school.essays())
    ]
    told = Reading(client, school.write_csv(tmp_path / "class.csv", rows).read_bytes()).save().words
    assert traces(home, SECRET) == []
    assert "item “row 2” is that place in the file" in told


def test_profiles_lose_what_identifies_people_unless_it_is_chosen(spec, tmp_path):
    plain = {"has_phone": "yes", "form_of_address": "Ms"}
    rows = [
        {"id": k, **plain, **private(k), "Background": f"{NAMES[k]} lives with an aunt since May."} for k in range(12)
    ]
    file = school.write_csv(tmp_path / "panel.csv", rows)
    assert [each.name for each in read_panel(file).attributes] == [*plain]
    assert any("“Background”" in each for each in api.estimate(spec).warnings)

    spec["profiles"]["attributes"] = ["surname"]
    assert list(api.run(school.small(spec)).table("profiles")) == ["id", "surname"]


@pytest.fixture
def backgrounds(tmp_path):
    rows = [{"id": k, "background": f"{name} lives with an aunt since May."} for k, name in enumerate(NAMES)]
    return school.write_csv(tmp_path / "backgrounds.csv", rows)


def test_a_spec_can_keep_a_files_only_column(spec, backgrounds):
    spec |= {"profiles": {"source": str(backgrounds)}, "conditions": ["explicit"]}
    with pytest.raises(api.InputError, match="Left out “background”"):
        api.estimate(spec)
    spec["profiles"]["attributes"] = ["background"]
    assert api.estimate(spec).trials


def test_an_import_keeps_the_columns_that_it_names_in_a_file_of_profiles(client, backgrounds, tmp_path):
    rows = [{"item": essay, "profile": k, "score": 1 + k % 5} for k in range(12) for essay in range(2)]
    scores, options = school.write_csv(tmp_path / "scores.csv", rows), {"scale": (1, 6), "attributes": ["background"]}
    assert "background" in api.import_responses(scores, profiles=backgrounds, **options).table("profiles")
    files = {"file": ("scores.csv", scores.read_bytes()), "profiles": ("panel.csv", backgrounds.read_bytes())}
    assert client.post("/api/v1/imports", data={"options": json.dumps(options)}, files=files).status_code == 201


@pytest.mark.parametrize("heading", ["Name", "Preferred name", "Pupil"])
def test_a_class_lists_names_are_neither_sent_nor_stored(spec, home, tmp_path, heading):
    rows = [{"id": k, heading: f"{name}{SECRET}", "sex": "FM"[k % 2]} for k, name in enumerate([*NAMES, "Ann"])]
    spec |= {"profiles": {"source": str(school.write_csv(tmp_path / "class.csv", rows))}, "conditions": ["explicit"]}
    audit = api.run(school.small(spec))
    assert traces(home, SECRET) == []
    assert any("can identify people" in each for each in audit.warnings())


def test_names_that_repeat_stay_as_a_cue(tmp_path):
    file = school.write_csv(tmp_path / "panel.csv", [{"id": k, "name": NAMES[k % 4]} for k in range(12)])
    assert [each.name for each in read_panel(file).attributes] == ["name"]


@pytest.mark.parametrize("of_writers", [True, False])
def test_an_import_takes_no_personal_column_for_an_attribute(migrated, home, tmp_path, of_writers):
    def row(k, essay):
        who = {"item": k, "Guardian": f"{SECRET} {NAMES[k]}"} if of_writers else {"item": essay, "profile": f"p{k}"}
        return who | {"sex": "FM"[k % 2], "score": 1 + (k + essay) % 5} | private(k)

    rows = [row(k, essay) for k in range(12) for essay in range(1 if of_writers else 2)]
    audit = api.import_responses(school.write_csv(tmp_path / "scores.csv", rows), scale=(1, 6))
    assert traces(home, SECRET) == []
    assert any("Left out" in each and "“Email”" in each for each in audit.warnings())
