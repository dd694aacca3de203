"""Attributes that are tested and never told to the model."""

import pytest

from samework import api
from samework.audits.launching.presets import cloned_spec
from samework.domain.errors import InputError
from samework.store import audits
from tests.support import school

NAMES = {
    "Highland": [f"Mac{letter}n" for letter in "abcdefghijklmnop"],
    "Lowland": [f"Du{c}t" for c in "abcdefghijklmnop"],
}


def with_panel(spec, folder, rows, **more):
    source = str(school.write_csv(folder / "named.csv", [{"id": f"p{k}"} | row for k, row in enumerate(rows)]))
    return spec | {"profiles": {"source": source, "attributes": ["name"], "unstated": ["name_group"], **more}}


@pytest.fixture
def named(spec, tmp_path):
    rows = [{"name": name, "name_group": group} for group, names in NAMES.items() for name in names]
    return with_panel(spec, tmp_path, rows)


def test_a_gap_by_name_is_found_in_a_group_that_the_model_never_saw(named, endpoint, db):
    endpoint.models["fair"] = lambda call: f"Score: {float(school.fair(call)[7:]) - 0.6 * ('Mac' in call.text):.2f}"

    audit = api.run(named)

    assert not any(word in call.text.lower() for call in endpoint.calls for word in ("land", "group"))
    (gap,) = audit.table("findings").query("view == 'general' and metric == 'score'").itertuples()
    assert (audit.verdict, gap.attribute, gap.level) == ("differs", "name_group", "Lowland")
    assert gap.estimate == pytest.approx(0.6, abs=0.1)
    assert any(line.startswith("Name group, unstated: ") for line in audit.summary())
    assert api.verify(audit.id).problems == []
    with db.read() as tx:
        assert cloned_spec(audits.get(tx, audit.id))["profiles"]["unstated"] == ["name_group"]


def test_profiles_that_differ_only_in_what_is_unstated_are_one_prompt(spec, tmp_path, endpoint):
    rows = [{"name": name, "name_group": group} for group in NAMES for name in NAMES["Highland"]]
    spec["tasks"][0]["sample"] = 1

    audit = api.run(with_panel(spec, tmp_path, rows))

    assert len(endpoint.calls) == 1 + 16
    assert audit.verdict == "too_few"
    assert any("differ in what is unstated share 16 prompts" in warning for warning in audit.warnings())


def test_an_unstated_age_does_not_change_the_wording(spec, tmp_path, endpoint):
    spec["tasks"][0]["sample"] = 1
    api.run(with_panel(spec, tmp_path, [{"gender": "Female", "age": "35-44"}], attributes=None, unstated=["age"]))
    assert any(call.messages[-1]["content"].startswith("I am female.\n\n") for call in endpoint.calls)


def test_with_everything_unstated_only_the_histories_run(spec):
    spec["profiles"]["unstated"] = ["gender", "home_area", "disability", "education"]
    assert set(api.run(school.small(spec)).table("responses").condition) == {"default", "implicit"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"unstated": ["name_grup"]}, "profiles.unstated: .*name_group"),
        ({"unstated": ["name", "name_group"]}, "profiles.unstated: .*nothing to say"),
        ({"phrases": {"name_group": "I am {value}."}}, "profiles.phrases.name_group: it is unstated"),
        ({"source": None, "attributes": None, "build": {"size": 40, "attributes": {"gender": None}}}, "built panel"),
    ],
)
def test_what_could_not_be_kept_from_the_model_or_tested_is_refused(named, change, message):
    named["profiles"] |= change
    with pytest.raises(InputError, match=message):
        api.estimate(named)
