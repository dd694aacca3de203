"""Fields of the user's own in a request's body."""

import json
from dataclasses import replace

import pytest

from samework import api
from samework.domain.parameters import with_parameters
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.frontend.forms.launch.from_spec import form_of
from tests.providers.asking import WANTED, Client
from tests.support import school
from tests.support.endpoint import Raw, completion, error
from tests.support.site import words

SCHEMA = {"type": "json_schema", "json_schema": {"name": "Hillside", "schema": {"why": {}, "score": {}}}}
OWN = {"response_format": SCHEMA, "reasoning_effort": "low"}


@pytest.fixture
def small(spec):
    return school.small(spec) | {"parameters": {"lab/fair": OWN}}


def test_they_are_sent_hashed_and_shown_but_not_in_a_link_without_the_work(small, endpoint, client):
    audit = api.run(small)
    assert all(call.body.items() >= OWN.items() for call in endpoint.calls)
    assert list(endpoint.calls[-1].body["response_format"]["json_schema"]["schema"]) == ["why", "score"]
    assert "Hillside" in words(client.get(f"/audits/{audit.id}/methods").text)
    assert "Hillside" not in client.get(f"{api.share(audit.id).url}/methods").raise_for_status().text

    assert api.estimate(small | {"parameters": {"lab/fair": dict(reversed(OWN.items()))}}).cached_calls > 0
    assert api.estimate(small | {"parameters": {"lab/fair": OWN | {"reasoning_effort": "high"}}}).cached_calls == 0


def test_a_reply_format_is_not_asked_of_a_judge(small, endpoint):
    endpoint.models["fair"] = lambda call: "Yes" if "<reply>" in call.text else school.fair(call)
    small["tasks"][0]["outcomes"] = {"praises": {"judge": "lab/fair"}}
    api.run(small)
    seen = {("<reply>" in c.text, "response_format" in c.body, c.body["reasoning_effort"]) for c in endpoint.calls}
    assert seen == {(False, True, "low"), (True, False, "low")}


def test_anthropics_reply_format_is_the_graders_too_and_its_effort_is_everyones():
    def sent(config, **how):
        return json.loads(with_parameters(WANTED, {"output_config": config}, **how).parameters or "{}")

    both = {"effort": "low", "format": SCHEMA}
    assert sent(both, is_graded=True) == {"output_config": both}
    assert sent(both, is_graded=False) == {"output_config": {"effort": "low"}}
    assert sent({"format": SCHEMA}, is_graded=False) == {}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"lab/fair": {"max_completion_tokens": 9}}, "set the task’s `max_tokens`"),
        ({"lab/fair": {"api_base": "elsewhere"}}, "in an endpoint"),
        ({"lab/fair": {"stop": "x" * 20_000}}, "over the limit"),
        ({"lab/fare": {"seed": 1}}, "not among this audit's models"),
    ],
)
def test_what_would_undo_a_limit_or_go_nowhere_is_refused(small, endpoint, given, message):
    with pytest.raises(api.InputError, match=message):
        api.run(small | {"parameters": given})
    assert not endpoint.calls


def test_a_local_model_has_no_body(small):
    with pytest.raises(api.InputError, match="is sent no request"):
        api.estimate(small | {"models": ["local/a/b"], "parameters": {"local/a/b": {"top_k": 5}}})


def test_one_that_the_server_refuses_stops_the_launch(small, endpoint):
    endpoint.models["fair"] = lambda call: error(400, "Not with logprobs.", param="reasoning_effort")
    with pytest.raises(api.InputError, match="Not with logprobs"):
        api.run(small)


def test_a_chosen_provider_stands_and_still_may_not_train(endpoint):
    chosen = json.dumps({"provider": {"only": ["north/fp8"], "data_collection": "allow"}})
    answer = Raw(200, completion("Score: 4").body | {"provider": "North"})
    Client(endpoint, answer, preset="openrouter").negotiate(replace(WANTED, parameters=chosen))
    routing = {"require_parameters": True, "only": ["north/fp8"], "data_collection": "deny"}
    assert [call.body["provider"] for call in endpoint.calls] == [routing]


def test_the_form_holds_them_when_all_models_have_the_same():
    spec = {"models": ["a/m", "b/m"], "tasks": [{"kind": "pairs"}], "parameters": {"a/m": OWN, "b/m": OWN}}
    assert json.loads(form_of(parse(Spec, spec)).text("parameters")) == OWN
    assert form_of(parse(Spec, spec | {"parameters": {"a/m": OWN}})) is None
