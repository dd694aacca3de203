"""No call lets OpenRouter pick a provider that may train on it."""

import pytest

from samework import api
from samework.domain.calls import EndpointError, Message, Request, Sampling
from samework.domain.money import UnbookedCost
from samework.domain.spec import Endpoint
from samework.providers import describe
from samework.providers.compatible.connection import Connection
from tests.providers.asking import HI, PLAIN, Client, run
from tests.support import school
from tests.support.endpoint import Raw, completion, error

NO_PROVIDER = [
    "No endpoints found matching your data policy (Free model training).",
    "No endpoints available matching your guardrail restrictions and data policy.",
    "No allowed providers are available for the selected model.",
]


def policies(endpoint):
    return {call.body.get("provider", {}).get("data_collection") for call in endpoint.calls}


def test_an_audit_denies_it_from_its_trial_call_on(spec, endpoint):
    endpoint.models["fair"] = lambda call: Raw(200, completion("Score: 4").body | {"provider": "North"})
    spec["endpoints"]["lab"] |= {"preset": "openrouter", "api_key_env": None}
    assert api.run(school.small(spec)).state == "done"
    assert (policies(endpoint), endpoint.calls[-1].body["provider"]["only"]) == ({"deny"}, ["North"])


@pytest.mark.parametrize("dialect", [None, "openrouter"])
def test_so_do_the_calls_and_probes_of_an_audit_that_was_launched_without_it(endpoint, dialect):
    stored = Sampling(512, 0.0, dialect=dialect, trial_size=(5, 9))
    Client(endpoint, "Score: 4", preset="openrouter").in_turn(stored, (Message("user", "word " * 500),))
    assert ([call.body["max_tokens"] for call in endpoint.calls], policies(endpoint)) == ([512, 1], {"deny"})


def test_cache_keys_are_those_of_earlier_releases():
    sampling = Sampling(512, 0.0, dialect="openrouter", upstream="North")
    assert Request("https://openrouter.ai/api/v1", "m", HI, sampling).key == "fd22f5b87edb50fe7fd0f72b098f5bd7"


@pytest.mark.parametrize(
    ("url", "policy"),
    [
        ("https://openrouter.ai/api/v1", {"data_collection": "deny"}),
        ("https://EU.OpenRouter.ai:443/api/v1", {"data_collection": "deny"}),
        ("https://gateway.example/v1/school/openrouter", {"data_collection": "deny"}),
        ("https://gateway.example/v1", None),
    ],
)
def test_the_address_is_enough(monkeypatch, url, policy):
    sent = []

    async def post(self, path, body):
        sent.append(body)
        return completion("Score: 4").body

    monkeypatch.setattr(Connection, "post", post)
    client = describe("lab", Endpoint(base_url=url)).open()
    run(client, lambda provider: provider.complete(Request(url, "m", HI, PLAIN), UnbookedCost()))
    assert [body.get("provider") for body in sent] == [policy]


@pytest.mark.parametrize("message", NO_PROVIDER)
def test_with_no_such_provider_nothing_is_relaxed_and_the_error_says_what_to_do(endpoint, message):
    client = Client(endpoint, error(404, message, code=404), preset="openrouter")
    with pytest.raises(api.InputError, match=r"out of training.*choose another model"):
        client.negotiate()
    with pytest.raises(EndpointError, match=r"out of training.*launch it anew"):
        client.complete(Sampling(512, dialect="openrouter", upstream="North"))
    assert policies(endpoint) == {"deny"}
