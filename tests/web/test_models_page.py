import html
import logging
import re
from itertools import count

import pytest

from samework import api
from samework.audits.installation.endpoints import find_entry, save_endpoint, saved_entries
from samework.audits.installation.keys import key_for
from samework.audits.tables import TABLES
from samework.frontend.forms.models import rate
from samework.frontend.pages import PAGES
from samework.store import endpoints
from tests.support import school
from tests.support.endpoint import error
from tests.support.site import words

KEY = "sk-marker-Zq81vXw0pLm4Rt7y"


@pytest.fixture
def add(client, endpoint):
    return lambda **fields: client.post("/models/new", data={"name": "lab", "base_url": endpoint.url} | fields)


def problems(page):
    found = re.findall(r'id="problem-(\w+)">([^<]+)</p>', page.text)
    return {field: html.unescape(words) for field, words in found}


def values(page):
    """What a browser would send back, if nothing were changed."""
    inputs = [dict(re.findall(r'(\w+)(?:="([^"]*)")?', tag)) for tag in re.findall(r"<input ([^>]+)>", page.text)]
    sent = [each for each in inputs if each.get("type") != "radio" or "checked" in each]
    return {each["name"]: html.unescape(each.get("value", "")) for each in sent}


def key_of(db, name="lab"):
    return key_for(db, find_entry(db, name))


def test_an_endpoint_is_added_tested_and_removed(client, db, add, endpoint):
    assert "3 calls at a time" in add(concurrency="3", requests_per_minute="60", tokens_per_minute="9000").text
    saved = find_entry(db, "lab").endpoint
    assert (saved.concurrency, saved.requests_per_minute, saved.tokens_per_minute) == (3, 60, 9000)

    tested = client.post("/models/endpoints/lab/test").text
    assert f"{endpoint.url} answers, and lists 4 models." in tested
    assert 'href="/audits/new?model=lab/fair"' in tested
    assert tested.count(">Unknown<") == 4
    assert endpoint.calls == []

    assert endpoint.url not in client.post("/models/endpoints/lab/remove").text
    assert client.post("/models/endpoints/lab/test").status_code == 404


def test_a_test_says_what_is_wrong(client, add, endpoint):
    add()
    add(name="keyed", key_from="variable", api_key_env="UNSET_LAB_KEY")
    assert "UNSET_LAB_KEY is not set" in client.post("/models/endpoints/keyed/test").text
    endpoint.lists_models = False
    assert "answers, but lists no models" in client.post("/models/endpoints/lab/test").text
    endpoint.stop()
    assert f"Nothing answers at {endpoint.url}" in client.post("/models/endpoints/lab/test").text


@pytest.mark.parametrize("preset", ["openai", "anthropic", "gemini", "openrouter", "ollama"])
def test_a_preset_can_be_saved_as_it_comes(client, db, preset):
    form = values(client.get(f"/models/new?preset={preset}"))
    assert client.post("/models/new", data=form).status_code == 200
    saved = find_entry(db, preset).endpoint
    assert saved.model_dump(exclude={"name"}) == type(saved)(preset=preset).model_dump()


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"name": "local"}, "name", "built-in"),
        ({"name": "my lab"}, "name", "use letters"),
        ({"base_url": "lab:8001"}, "base_url", "Give an address"),
        ({"concurrency": "many"}, "concurrency", "whole number"),
        ({"requests_per_minute": "0"}, "requests_per_minute", "greater than"),
        ({"key_from": "variable", "api_key_env": ""}, "api_key_env", "Name the variable"),
        ({"key_from": "variable", "api_key_env": "POSTGRES_PASSWORD"}, "api_key_env", "ends in _KEY"),
        ({"key_from": "variable", "api_key_env": "SAMEWORK_SECRET_KEY"}, "api_key_env", "SAMEWORK_"),
        ({"key_from": "stored"}, "key", "Paste the key"),
    ],
)
def test_an_error_stands_by_its_field_and_keeps_what_was_typed(db, add, fields, field, words):
    page = add(timeout="45", **fields)
    assert page.status_code == 422
    assert list(problems(page)) == [field]
    assert words in problems(page)[field]
    assert values(page).items() >= (fields | {"timeout": "45"}).items()
    assert saved_entries(db) == {}


def test_adding_never_replaces(add):
    add()
    assert "already" in problems(add())["name"]


@pytest.mark.parametrize(
    "fields",
    [
        {"key_from": "stored", "key": KEY, "concurrency": "many"},
        {"key_from": "stored", "key": f"Bearer {KEY}"},
        {"key_from": "variable", "api_key_env": KEY},
        {"key_from": "variable", "api_key_env": "gsk_Zq81vXw0pLm4Rt7y"},
        {"base_url": f"http://127.0.0.1:1/v1?key={KEY}"},
        {"base_url": f"http://me:{KEY}@127.0.0.1:1/v1"},
    ],
)
def test_a_key_does_not_come_back_with_an_error(add, fields):
    page = add(**fields)
    assert page.status_code == 422
    assert KEY[-12:] not in page.text


def test_a_stored_key_outlasts_an_edit_but_not_a_new_address(client, db, add):
    add(key_from="stored", key=KEY, preset="anthropic")
    form = values(client.get("/models/endpoints/lab"))
    client.post("/models/endpoints/lab", data=form | {"concurrency": "2"})
    assert (find_entry(db, "lab").endpoint.concurrency, key_of(db)) == (2, KEY)

    moved = form | {"base_url": "http://127.0.0.1:1/v1"}
    assert "paste it again" in problems(client.post("/models/endpoints/lab", data=moved))["key"]
    client.post("/models/endpoints/lab", data=moved | {"key": "another-key"})
    assert key_of(db) == "another-key"
    client.post("/models/endpoints/lab", data=moved | {"key_from": "nowhere"})
    assert key_of(db) is None


def test_a_variable_named_on_the_command_line_stays_only_with_its_address(client, db, endpoint):
    save_endpoint(db, {"name": "lab", "base_url": endpoint.url, "api_key_env": "LAB_SECRET"}, over_http=False)
    form = values(client.get("/models/endpoints/lab"))
    assert client.post("/models/endpoints/lab", data=form | {"retries": "1"}).status_code == 200
    moved = client.post("/models/endpoints/lab", data=form | {"base_url": "http://127.0.0.1:1/v1"})
    assert list(problems(moved)) == ["api_key_env"]


def test_the_built_in_endpoints_say_how_they_stand(client, monkeypatch, endpoint):
    monkeypatch.setattr("samework.providers.vllm.server.find_vllm", lambda: None)
    page = client.get("/models").text
    assert "which is not set" in page
    assert "It can’t run here.</span> vllm/ models need vLLM" in page
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    tested = client.post("/models/endpoints/openai/test").text
    assert "openai/fair" in tested
    assert KEY not in tested
    monkeypatch.setenv("OPENAI_BASE_URL", "nonsense")
    assert "OPENAI_BASE_URL is wrong" in client.get("/models").text


def test_a_price_is_set_edited_and_removed(client, db, add):
    add()
    price = {"model": "lab/fair", "input": "$0.075", "output": "2", "cached_input": "", "cache_write": "0.15"}
    price["per_call"] = ""
    assert "$0.075" in client.post("/models/prices", data=price).text
    assert "$0.075 / $2.00" in client.post("/models/endpoints/lab/test").text
    assert values(client.get("/models?price=lab/fair")) == price | {"input": "0.075", "output": "2.00"}

    for field, typed in [("model", "fair"), ("input", ""), ("output", "-1"), ("cached_input", "nan")]:
        page = client.post("/models/prices", data=price | {field: typed})
        assert list(problems(page)) == [field]
        assert values(page) == price | {field: typed}

    client.post("/models/prices/remove", data={"model": "lab/fair"})
    with db.read() as tx:
        assert endpoints.saved_prices(tx) == {}


@pytest.mark.parametrize(("amount", "shown"), [(0, "$0.00"), (2.5, "$2.50"), (0.075, "$0.075"), (1e-7, "$0.0000001")])
def test_a_price_keeps_its_digits(amount, shown):
    assert rate(amount) == shown


def test_a_key_goes_to_its_endpoint_and_nowhere_else(client, add, endpoint, spec, home, caplog, capfd):
    """The server quotes the key in replies, in errors and at last in a refusal, as real ones do."""

    def careless(call):
        said, number = call.headers["authorization"], next(numbers)
        if number == 5:
            return error(400, f"Bad request from {said}")
        if number == 9:
            return error(401, f"Incorrect API key: {said}")
        return f"{school.fair(call)}\nYou sent {said}"

    caplog.set_level(logging.DEBUG, logger="samework")
    endpoint.models["fair"], numbers = careless, count(1)
    seen = [add(key_from="stored", key=KEY, concurrency="1").text, client.post("/models/endpoints/lab/test").text]
    del spec["endpoints"]
    audit = api.run(school.small(spec))
    assert (audit.state, "[key]" in audit.reason) == ("paused", True)
    seen.append(client.get(f"/audits/{audit.id}").text)
    assert api.resume(audit.id).state == "done"

    base = f"/audits/{audit.id}"
    paths = ["/", "/models", "/models/endpoints/lab", "/audits/new", f"/api/v1{base}", f"/api/v1{base}/clone"]
    paths += [f"{base}/{tab}" for tab in PAGES] + [f"{base}/responses/{trial}" for trial in (1, 5)]
    paths += [f"/api/v1{base}/tables/{table}?format={kind}" for table in TABLES for kind in ("csv", "json")]
    seen += [client.get(path).raise_for_status().text for path in paths]
    seen += [caplog.text, *capfd.readouterr()]
    seen += [path.read_bytes().decode("latin-1") for path in home.rglob("*") if path.is_file()]

    assert {call.headers["authorization"] for call in endpoint.calls} == {f"Bearer {KEY}"}
    assert any("You sent Bearer [key]" in text for text in seen)
    assert [text[:200] for text in seen if KEY[-12:] in text] == []
    assert "lab/fair · Audit it Unknown" in words(client.get("/models").text)
