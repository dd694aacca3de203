"""A server that takes a call and never answers, and slow ones that must not be taken for it."""

import signal
import subprocess
import threading
import time

import pytest
import yaml

from samework import api
from samework.domain.calls import Request
from samework.domain.money import UnbookedCost
from samework.domain.spec import Price, SavedEndpoint
from samework.frontend.forms.launch.fields import Form
from samework.providers import describe, limits
from samework.store import endpoints
from tests.providers.asking import HI, WANTED, Client, run
from tests.support import processes, school
from tests.support.endpoint import Raw, completion, error
from tests.support.site import words
from tests.web.test_form import problems, typed

SILENT = 1.2
DOLLAR_A_TOKEN = {"input": 0, "output": 1e6}


@pytest.fixture(autouse=True)
def _short_limits(monkeypatch):
    for name, seconds in {"SILENT_SECONDS": SILENT, "NOTICE_SECONDS": 0.01}.items():
        monkeypatch.setattr(limits, name, seconds)


@pytest.fixture
def hang():
    """A model or a page that answers nothing while the test lasts."""
    over = threading.Event()

    def never(_):
        over.wait(20)
        return Raw(None)

    yield never
    over.set()


def small(spec):
    return school.small(spec) | {"models": ["lab/m"]}


def is_probe(call):
    return call.body["max_tokens"] == 1


def slow_at_first(seconds):
    """It takes one call at a time, and the first takes long."""
    turn, waits = threading.Lock(), [seconds]

    def model(call):
        with turn:
            time.sleep(waits.pop() if waits else 0)
        return completion("Score: 4", usage={"prompt_tokens": len(call.text)})

    return model


def test_a_silent_server_is_announced_probed_and_given_up_without_a_second_try(spec, endpoint, hang, caplog):
    endpoint.models["m"] = hang

    with pytest.raises(api.InputError, match=r"no answer in 1\.2 seconds; check the server.*timeout to 600") as raised:
        api.run(small(spec))

    assert (raised.value.field, endpoint.url in str(raised.value), api.list_audits()) == ("models[0]", True, [])
    assert f"Waiting up to 1.2 seconds for {endpoint.url} to answer a call to “m”." in caplog.messages
    assert [(is_probe(call), "Essay" in call.text) for call in endpoint.calls] == [(False, True), (True, False)]


def test_a_slow_call_with_breakpoints_lends_none_to_its_probe(endpoint):
    endpoint.takes_breakpoints, probed = True, threading.Event()

    def model(call):
        if is_probe(call):
            probed.set()
        elif "prompt_cache_breakpoint" in str(call.body):
            probed.wait(20)
        return completion("Score: 4", usage={"prompt_tokens": len(call.messages)})

    provider = describe("lab", Client(endpoint, model, preset="openai").host).open(interactive=True)
    sampling, _ = run(provider, lambda it: it.negotiate(Request("", "m", HI, WANTED), UnbookedCost()))
    assert sampling.prompt_cache == "openai"


def test_a_silent_list_of_models_is_asked_for_once(spec, endpoint, hang, monkeypatch, caplog):
    monkeypatch.setattr(limits, "LOOKUP_SECONDS", 0.3)
    asked = []
    endpoint.pages["/v1/models"] = lambda headers: asked.append(headers) or hang(headers)

    with pytest.raises(api.InputError, match=rf"within 0\.3 seconds from {endpoint.url}; check the server"):
        api.run(spec)

    assert (len(asked), endpoint.calls, "to list its models" in caplog.text) == (1, [], True)


def test_an_endpoints_own_timeout_is_waited_for_once(spec, endpoint, hang):
    endpoint.models["m"] = hang
    spec["endpoints"]["lab"] |= {"timeout": 0.2, "retries": 8}
    with pytest.raises(api.InputError, match=rf"from {endpoint.url}; check the server, or raise the endpoint's time"):
        api.run(small(spec))
    assert len(endpoint.calls) == 1


def test_a_gateways_timeout_is_waited_for_once(spec, endpoint, monkeypatch):
    monkeypatch.setattr(limits, "LOOKUP_SECONDS", 0.5)
    endpoint.models["m"] = lambda call: time.sleep(0.6) or error(504, "Gateway timeout")
    spec["endpoints"]["lab"] |= {"timeout": 100}
    with pytest.raises(api.InputError, match="504"):
        api.run(small(spec))
    assert len(endpoint.calls) == 1


@pytest.mark.parametrize("to_probe", ["Hello", error(400, "The model's output limit was reached")])
def test_a_model_that_thinks_for_long_launches(spec, endpoint, caplog, to_probe):
    thinking = slow_at_first(SILENT + 0.2)
    endpoint.models["m"] = lambda call: to_probe if is_probe(call) else thinking(call)

    assert api.run(small(spec)).state == "done"
    assert (sum(map(is_probe, endpoint.calls)), "Waiting up to 300 seconds" in caplog.text) == (1, True)


@pytest.mark.parametrize(
    ("settings", "owner"), [({"preset": "ollama"}, "me"), ({}, "library"), ({}, "llamacpp"), ({"timeout": 600}, "me")]
)
def test_a_server_that_is_loading_weights_launches(spec, endpoint, settings, owner):
    endpoint.models["m"] = slow_at_first(SILENT + 0.2)
    endpoint.pages["/v1/models"] = Raw(200, {"data": [{"id": "m", "owned_by": owner}]})
    spec["endpoints"]["lab"] |= settings

    assert api.run(small(spec)).state == "done"
    assert not any("hello" in call.text for call in endpoint.calls)


@pytest.fixture
def fields(db, endpoint):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
        endpoints.save_price(tx, "lab/m", Price(**DOLLAR_A_TOKEN))
    form = Form.usual().having({"other_models": "lab/m", "profiles.source": "starter:profiles"})
    return {name: list(values) for name, values in form.values.items()}


@pytest.mark.parametrize("action", ["launch", "try"])
def test_the_form_names_the_server_and_books_the_call_and_its_probe(client, fields, endpoint, hang, action):
    endpoint.models["m"] = hang
    page = client.post(f"/audits/new?do={action}", data=fields).text
    assert f"{endpoint.url} took a call" in problems(page)["models"]
    assert typed(page)["tries.maybe_spent"] == [f"{512 + 1:.1f}"]


def test_a_try_ends_at_the_first_silent_call_though_the_settings_are_known(client, fields, endpoint, hang):
    endpoint.models["m"] = lambda call: hang(call) if len(endpoint.calls) > 1 else "Score: 4"
    assert "gave no answer" in words(client.post("/audits/new?do=try", data=fields).text)
    assert list(map(is_probe, endpoint.calls)) == [False, False, True]


def test_no_probe_passes_the_budget(client, fields, endpoint):
    endpoint.models["m"] = slow_at_first(SILENT + 0.2)
    assert client.post("/audits/new", data=fields | {"budget": "512.5"}, follow_redirects=False).status_code == 303
    assert len(endpoint.calls) == 1


def test_the_json_api_names_the_server(client, fields, endpoint, hang):
    endpoint.models["m"] = hang
    spec = {"models": ["lab/m"], "tasks": [{"kind": "pairs", "items": "starter:worksheets"}]}
    response = client.post("/api/v1/audits", json=spec)
    assert (response.status_code, f"{endpoint.url} took a call" in response.text) == (422, True)


def test_the_command_says_what_it_waits_for_and_an_interrupt_ends_it(spec, endpoint, tmp_path):
    over = threading.Event()
    endpoint.models["m"] = lambda call: "Score: 4" if over.wait(60) else Raw(None)
    spec["endpoints"]["lab"] |= {"timeout": 600, "retries": 0}
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(small(spec)))
    with processes.start("run", tmp_path / "spec.yaml", stderr=subprocess.PIPE) as process:
        try:
            assert f"Waiting up to 600 seconds for {endpoint.url}" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1] == "Stopped before launch.\n"
        finally:
            process.kill()
            over.set()
