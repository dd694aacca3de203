"""An error means what the server says, and never what it quotes from the request."""

import json

import pytest

from samework import api
from samework.domain.calls import CallError, EndpointError, Message
from samework.domain.errors import InputError
from tests.providers.asking import KEY, PLAIN, WANTED, Client
from tests.providers.fake_vllm import vllm
from tests.support import school
from tests.support.endpoint import Raw, error

ESSAY = (
    "Café talk.\nMy post was flagged by a teacher, as teens spend 7 hours per day online.\n"
    'She said "my credit balance is too low" and that the context window exceeded her invalid api_key.'
)
ECHOES = {
    "field": lambda words, call: {"detail": [{"msg": words, "input": call.body}]},
    "beside": lambda words, call: {"message": words, "request": call.body},
    "repr": lambda words, call: {"error": {"message": f"{words}, input: {call.body}"}},
    "json": lambda words, call: {"error": f"{words}: {json.dumps(call.body, sort_keys=True)}"},
    "plain": lambda words, call: f"{words}: {call.text}".encode(),
    "pydantic": lambda words, call: {"message": f"{words} [input_value='Caf...was flagged', input_type=str]"},
    "quoted": lambda words, call: {"message": f"{words} near 'was flagged' and 'per day'"},
    "gateway": lambda words, call: {
        "error": {"message": "?", "metadata": {"raw": json.dumps({"message": words, "input": call.body})}}
    },
}


def meaning(endpoint, model, essay="Hi"):
    with pytest.raises((CallError, EndpointError)) as raised:
        Client(endpoint, model).complete(prompt=(Message("user", essay),))
    failure = raised.value
    if isinstance(failure, EndpointError):
        return "pause"
    return "throttled" if failure.throttled else "retryable" if failure.retryable else failure.status


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize(
    ("status", "words", "meant"),
    [
        (422, "Bad value", "failed"),
        (403, "Blocked", "failed"),
        (400, "Maximum context length exceeded", "too_long"),
        (429, "Slow down", "throttled"),
        (500, "Oops", "retryable"),
    ],
)
def test_an_essay_that_is_quoted_back_changes_nothing(endpoint, echo, status, words, meant):
    assert meaning(endpoint, lambda call: Raw(status, ECHOES[echo](words, call), {}), ESSAY) == meant


@pytest.mark.parametrize("echo", ECHOES)
def test_the_trial_call_gives_up_only_the_setting_that_was_refused(endpoint, echo):
    def model(call):
        refusal = Raw(400, ECHOES[echo]("structured_outputs is not supported", call))
        return refusal if "structured_outputs" in call.body else vllm()(call)

    sampling = Client(endpoint, model, preset="vllm").settings()
    assert (sampling.temperature, sampling.logprobs, sampling.reply_start, sampling.choices) == (0, True, "Score: ", ())


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Invalid 'temperature': only the default is taken"),
        Raw(422, {"detail": [{"loc": ["body", "temperature"], "msg": "Extra inputs are not permitted"}]}),
    ],
)
def test_a_refused_setting_is_recognised_in_an_essay_on_that_subject(endpoint, refusal):
    client = Client(endpoint, lambda call: refusal if "temperature" in call.body else "Score: 4")
    sampling, _ = client.negotiate(WANTED, (Message("user", "The temperature of the sea is rising."),))
    assert (sampling.temperature, sampling.logprobs) == (None, True)


@pytest.mark.parametrize(
    ("status", "words", "meant"),
    [
        (429, "Rate limit: 30 requests per minute, 1000 per day. Retry in 2s", "throttled"),
        (429, "The limits are 30 per minute and 1000 per day", "throttled"),
        (429, "1000 requests per day. Try again in 2 seconds", "throttled"),
        (429, "Limit reached on requests per day. Please try again in 7m12s", "pause"),
        (429, "Rate limit exceeded: free-models-per-day", "pause"),
        (500, "Context size has been exceeded.", "throttled"),
        (400, "Context size has been exceeded.", "throttled"),
        (500, "The request exceeds the available context size", "too_long"),
        (500, "Could not allocate the context window", "retryable"),
        (503, "Too many tokens in the queue", "retryable"),
        (502, "Could not check insufficient_quota", "retryable"),
        (500, "Upstream said invalid_api_key", "retryable"),
        (403, "Request blocked by web application firewall", "failed"),
        (403, "Your API key was reported as leaked", "pause"),
        (403, "Key limit exceeded", "pause"),
    ],
)
def test_what_an_error_means(endpoint, status, words, meant):
    assert meaning(endpoint, Raw(status, {"error": {"message": words}}, {})) == meant


def test_a_403_stops_a_launch(endpoint):
    with pytest.raises(InputError, match=r"refused access \(403: Forbidden\); check the key in LAB_KEY, or .*firewall"):
        Client(endpoint, Raw(403, b"Forbidden"), key=KEY).negotiate(PLAIN)


@pytest.mark.parametrize(("blocks", "state"), [(lambda n: n == 5, "done"), (lambda n: n >= 5, "paused")])
def test_one_403_does_not_pause_an_audit_and_a_run_of_them_does(spec, endpoint, blocks, state):
    endpoint.models["fair"] = lambda call: Raw(403, b"Blocked") if blocks(len(endpoint.calls)) else school.fair(call)
    spec["tasks"][0]["sample"] = 1
    spec["endpoints"]["lab"]["concurrency"] = 1
    assert api.run(spec).state == state
