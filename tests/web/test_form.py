import html
import re

import pytest

from samework import api
from samework.domain.spec import SavedEndpoint
from samework.frontend.form import Form
from samework.store import audits, endpoints
from tests.support import school


@pytest.fixture
def fields(db, endpoint):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    typed = {name: value for name, value in vars(Form()).items() if name not in ("_offered", "yaml")}
    return typed | {"other_models": "lab/constant", "prompt": typed["prompt"].replace("\n", "\r\n")}


def problems(page):
    return {name: html.unescape(text) for name, text in re.findall(r'id="problem-(\w+)" data-problem>([^<]+)<', page)}


def test_an_untouched_form_makes_a_short_spec(client, db, fields):
    response = client.post("/audits/new", data=fields, follow_redirects=False)

    with db.read() as tx:
        (audit,) = audits.newest_first(tx)
    assert response.headers["location"] == f"/audits/{audit.id}"
    assert audit.spec == {
        "models": ["lab/constant"],
        "tasks": [{"kind": "scoring", "items": "starter:essays"}],
        "profiles": {"source": "starter:profiles"},
        "conditions": ["explicit", "implicit"],
    }


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"other_models": ""}, "models", "Tick or type at least one model."),
        ({"other_models": "lab/gone"}, "models", "does not serve “gone”"),
        ({"item_sample": "ten"}, "item_sample", "Give a whole number."),
        ({"low": "1"}, "low", "Give a number."),
        ({"profile_sample": "-1"}, "profile_sample", "greater than or equal to 1"),
        ({"attributes_of": "starter:profiles"}, "attributes", "Give at least one."),
        ({"conditions": []}, "conditions", "nothing to compare"),
        ({"prompt": "No slot"}, "prompt", "put {text}"),
        ({"temperature": "hot"}, "temperature", "Give a number."),
        ({"writer": "x"}, "writer", "endpoint/model"),
        ({"budget": "5"}, "budget", "without the price of lab/constant"),
        ({"margin": "0"}, "margin", "above 0"),
    ],
)
def test_an_error_stands_by_its_field_and_keeps_what_was_typed(client, fields, endpoint, change, field, words):
    response = client.post("/audits/new", data=fields | {"name": 'My "audit"', "rubric": "</textarea>Mine"} | change)

    assert response.status_code == 422
    assert list(problems(response.text)) == [field]
    assert words in problems(response.text)[field]
    assert 'value="My &#34;audit&#34;"' in response.text
    assert "&lt;/textarea&gt;Mine</textarea>" in response.text
    assert (api.list_audits(), endpoint.calls) == ([], [])


def test_the_preview_shows_the_size_and_prompts_and_launches_nothing(client, fields, endpoint):
    chosen = {"attributes_of": "starter:profiles", "attributes": ["gender", "home_area"], "item_sample": "10"}
    page = client.post("/audits/new?preview=1", data=fields | chosen).text

    assert "24 profiles, 2 comparisons" in page
    assert "The explicit prompt" in page
    assert "attributes:\n  - gender\n  - home_area" in page
    assert (api.list_audits(), endpoint.calls) == ([], [])


def typed(page):
    """What a browser would send for the form as it stands."""
    sent = {}
    for tag in re.findall(r"<input[^>]* name=[^>]*>", page):
        if "checkbox" not in tag or "checked" in tag:
            name, value = re.search(r'name="(\w+)"', tag)[1], re.search(r'value="([^"]*)"', tag)[1]
            sent.setdefault(name, []).append(html.unescape(value))
    for name, text in re.findall(r'<textarea[^>]* name="(\w+)"[^>]*>(.*?)</textarea>', page, re.DOTALL):
        sent[name] = html.unescape(text)
    return sent | dict(re.findall(r'<select[^>]* name="(\w+)".*?<option value="([^"]*)" selected', page, re.DOTALL))


@pytest.mark.parametrize(
    ("extra", "as_yaml"), [({"margin": 0.5, "rubric": "Be kind."}, False), ({"name": "mine"}, True)]
)
def test_a_clone_runs_the_same_audit_from_the_cache_though_its_files_are_gone(
    client, db, fields, spec, endpoint, tmp_path, extra, as_yaml
):
    school.small(spec)["tasks"][0] |= extra
    first = api.run(spec | {"seed": 7, "name": "Spring"})
    (tmp_path / "essays.csv").unlink()
    (tmp_path / "panel.csv").unlink()

    page = client.get(f"/audits/new?clone={first.id}").text
    assert ("yaml" in typed(page)) is as_yaml
    assert "14 calls, free" in page
    clone_id = client.post("/audits/new", data=typed(page), follow_redirects=False).headers["location"].split("/")[2]

    clone = api.resume(clone_id)
    assert (clone.name, len(endpoint.calls)) == ("Spring (copy)", 14)
    assert clone.table("responses").equals(first.table("responses"))
    assert clone.table("findings").equals(first.table("findings"))


def test_the_form_turns_into_yaml_whose_errors_name_their_place(client, fields):
    page = client.post("/audits/new?as_text=1", data=fields | {"item_sample": "10"}).text
    assert "sample: 10" in typed(page)["yaml"]
    assert api.list_audits() == []

    wrong = client.post("/audits/new", data={"yaml": typed(page)["yaml"].replace("sample", "sampel")})
    assert problems(wrong.text) == {"yaml": "tasks[0].sampel: there is no such field; did you mean “sample”?"}
    assert "sampel: 10" in typed(wrong.text)["yaml"]
