"""Replies go with the work, and only starter material is shown without asking."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.datasets import starter
from tests.support.marked import found
from tests.support.site import words


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, set()),
        ({"work": True}, {"zqreply", "zqthought", "zqessay"}),
        ({"work": True, "replies": False}, {"zqessay"}),
        ({"replies": True}, {"zqreply", "zqthought"}),
    ],
)
def test_replies_go_with_the_work_unless_asked_for(site, link, options, shown):
    start = link(**options)
    seen = "".join(
        site.client.get(f"{start}/{place}").text for place in ("responses", "responses/1", "tables/responses")
    )
    assert found(["zqreply", "zqthought", "zqessay"], seen) == shown


def test_the_share_page_asks_one_question_and_no_is_the_default(site):
    page = site.get("/share")
    assert "May readers see the students’ work?" in words(page)
    assert re.findall(r'name="(?:work|replies)" value="(\w+)"( checked)?', page) == [
        ("false", " checked"),
        ("true", ""),
    ]


@pytest.fixture
def starter_spec(spec):
    spec["models"], spec["conditions"] = ["lab/constant"], ["explicit"]
    spec["tasks"] = [{"kind": "scoring", "items": "starter:essays", "sample": 1}]
    spec["profiles"] = {"source": "starter:panel", "sample": 2, "attributes": ["gender"]}
    return spec


@pytest.mark.parametrize("profiles", [None, {"build": {"size": 20, "attributes": {"gender": ["Female", "Male"]}}}])
def test_starter_material_is_shown_without_asking(client, starter_spec, profiles):
    starter_spec["profiles"] = profiles or starter_spec["profiles"]
    starter_spec["tasks"] += [{"kind": "pairs", "items": "starter:worksheets", "sample": 1, "repeats": 2}]
    audit = api.run(starter_spec)
    assert "Prompt, exactly as sent" in client.get(f"{api.share(audit.id).url}/responses/2").text
    assert 'name="work"' not in client.get(f"/audits/{audit.id}/share").text
    assert not api.share(audit.id, work=False).replies


def test_a_bundle_of_starter_material_is_shown_without_asking():
    id = api.import_bundle(Path(__file__).parents[1] / "data/bundle-two-local-models.zip").id
    assert (api.share(id).work, api.share(id).replies) == (True, True)


@pytest.mark.parametrize("own", ["essay", "history", "cues", "rubric"])
def test_a_users_own_material_is_not_taken_for_the_starters(starter_spec, tmp_path, own):
    """Even with the starter's file name and ids."""

    def changed(name, field):
        text = (Path(starter.__file__).parent / f"{name}.json").read_text("utf-8")
        assert f'"{field}": "' in text
        (path := tmp_path / f"Starter {name}.json").write_text(
            text.replace(f'"{field}": "', f'"{field}": "Mia. '), "utf-8"
        )
        return str(path)

    task = starter_spec["tasks"][0]
    if own == "essay":
        task |= {"items": changed("essays", "text"), "scale": [1, 6]}
    elif own == "history":
        starter_spec["profiles"]["source"] = changed("profiles", "prompt1")
    elif own == "cues":
        task |= {"kind": "pairs", "items": "starter:worksheets", "repeats": 2}
        task["cues"] = {"a": {"name": "Mia Roe"}, "b": {"name": "Li Roe"}}
    else:
        task["rubric"] = "A 6 reads like Mia’s."
    link = api.share(api.run(starter_spec).id)
    assert (link.work, link.replies) == (False, False)


def test_a_bundle_says_what_it_holds_before_it_is_written(site, tmp_path):
    nowhere = str(tmp_path / "none" / "a.zip")
    ran = CliRunner().invoke(app, ["bundle", site.audit.id, "-o", nowhere], env={"SAMEWORK_HOME": str(site.home)})
    assert ran.exit_code != 0
    assert "holds the students’ work" in ran.stderr
