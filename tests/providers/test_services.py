"""Each known service, played by a fake that has its habits."""

from dataclasses import replace

import pytest

from samework import api
from samework.domain.calls import CallError, EndpointError, Finish, Sampling
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.domain.spec import Endpoint, Price
from samework.providers.compatible import service_of
from tests.providers.asking import HI, KEY, PLAIN, WANTED, Client, in_methods, score
from tests.support import school
from tests.support.endpoint import Raw, completion, error, weighed


def failure(endpoint, answer, kind=CallError, **more):
    with pytest.raises(kind) as raised:
        Client(endpoint, answer, **more).complete()
    return raised.value


@pytest.mark.parametrize(
    ("fields", "service"),
    [
        ({"base_url": "https://api.openai.com/v1"}, "openai"),
        ({"base_url": "https://school.openai.azure.com/openai/v1"}, "azure"),
        ({"base_url": "https://openrouter.ai/api/v1", "preset": "openai"}, "openrouter"),
        ({"base_url": "http://gpu:11434/v1", "preset": "ollama"}, "ollama"),
        ({"base_url": "http://127.0.0.1:8001/v1"}, None),
    ],
)
def test_a_service_is_known_by_its_address_or_preset(fields, service):
    assert service_of(Endpoint(**fields)) == service


def openai_reasoner(call):
    if "max_tokens" in call.body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in call.body:
        return error(400, "Unsupported value: only the default is supported.", param="temperature")
    if "logprobs" in call.body:
        return error(403, "You are not allowed to request logprobs from this model")
    if "n" in call.body:
        return error(400, "Unsupported parameter", param="n")
    spent = min(call.body["max_completion_tokens"], 900)
    usage = {
        "completion_tokens": spent,
        "total_tokens": 100 + spent,
        "prompt_tokens_details": {"cached_tokens": 64},
        "completion_tokens_details": {"reasoning_tokens": min(spent, 896)},
    }
    return completion("Score: 4", usage=usage) if spent == 900 else completion("", finish="length", usage=usage)


def test_openais_reasoning_model_loses_what_it_refuses_and_gets_room_to_think(endpoint):
    sampling, reply = Client(endpoint, openai_reasoner, preset="openai").negotiate()

    assert sampling == Sampling(max_tokens=8192, length_field="max_completion_tokens")
    assert (reply.text, reply.prompt_tokens, reply.cached_tokens, reply.completion_tokens) == ("Score: 4", 100, 64, 900)
    assert all(call.body["store"] is False for call in endpoint.calls)


def test_the_users_own_limit_holds_and_a_reply_spent_on_thinking_is_billed_but_not_graded(endpoint):
    sampling, reply = Client(endpoint, openai_reasoner).negotiate(replace(WANTED, max_tokens=300))
    assert (sampling.max_tokens, reply.completion_tokens, score(reply).status) == (300, 300, "truncated")


def test_a_thinking_model_gets_no_more_room_than_it_allows(endpoint):
    def model(call):
        too_much = call.body["max_tokens"] > 4096
        return error(400, "max_tokens is too large") if too_much else completion("Score: 4", reasoning_content="Hm")

    assert Client(endpoint, model).settings().max_tokens == 4096


def test_openais_429s_are_told_apart(endpoint):
    quota = error(429, "You exceeded your current quota", code="insufficient_quota")
    assert "out of credit" in str(failure(endpoint, quota, EndpointError))
    assert failure(endpoint, error(429, "Rate limit reached on tokens per min", code="rate_limit_exceeded")).throttled
    assert failure(endpoint, error(429, "Request too large for gpt on tokens per min")).status == "too_long"
    endpoint.calls.clear()
    with pytest.raises(InputError, match="out of credit"):
        Client(endpoint, quota, retries=5).negotiate()
    assert len(endpoint.calls) == 1


def test_a_limit_that_thinking_used_up_is_raised_at_launch_and_booked_later(endpoint):
    spent = error(400, "Could not finish the message because max_tokens or model output limit was reached.")
    client = Client(endpoint, lambda call: spent if call.body["max_tokens"] < 2000 else "Score: 4")
    assert client.settings().max_tokens == 8192

    unbooked = UnbookedCost(price=Price(input=0, output=1e6))
    reply = client.run(lambda provider: provider.complete(client.request(PLAIN), unbooked))
    assert (score(reply).status, unbooked.maybe_spent) == ("truncated", 512)


def test_writing_to_the_cache_costs_a_quarter_more(endpoint):
    usage = {"prompt_tokens": 2000, "prompt_tokens_details": {"cached_tokens": 200, "cache_write_tokens": 1600}}
    unbooked = UnbookedCost(price=Price(input=1e6, cached_input=1e5, output=0))
    Client(endpoint, completion("Score: 4", usage=usage)).in_turn(PLAIN, HI, unbooked=unbooked)
    assert unbooked.spent == pytest.approx(200 + 20 + 1600 * 1.25)


def test_a_code_or_a_parameter_outranks_the_wording(endpoint):
    too_long = error(400, "Your input was flagged as too large.", code="context_length_exceeded")
    assert failure(endpoint, too_long).status == "too_long"
    refusal = error(400, "This can't be set together with logprobs.", param="temperature")
    sampling = Client(endpoint, lambda call: refusal if "temperature" in call.body else "Score: 4").settings()
    assert (sampling.temperature, sampling.logprobs) == (None, True)


def test_a_deployment_that_gives_five_log_probabilities_is_asked_for_five(endpoint):
    refusal = error(400, "Invalid value for 'top_logprobs': must be less than or equal to 5.", param="top_logprobs")
    client = Client(endpoint, lambda call: refusal if call.body["top_logprobs"] > 5 else weighed({4: 0.7, 5: 0.3}))
    sampling, reply = client.negotiate()
    assert (sampling.top_logprobs, len(reply.odds[0].logprobs)) == (5, 2)


def test_thinking_that_shows_only_in_the_count_gets_room(endpoint):
    assert Client(endpoint, completion("Score: 4", usage={"completion_tokens": 90})).settings().max_tokens == 8192


@pytest.mark.parametrize(
    ("model", "limit", "temperature"),
    [
        ("claude-sonnet-5", 8192, 0),
        ("gemini-2.5-flash", 8192, 0),
        ("gemini-3.5-flash", 8192, 0),
        ("gemini-3.5-flash-lite", 8192, None),
        ("google/gemini-3.6-flash", 8192, None),
        ("gemini-flash-latest", 8192, None),
        ("lab/Qwen3-8B-Gemini-Distill", 8192, 0),
        ("gemma-3-27b", 512, 0),
    ],
)
def test_what_no_trial_call_can_show(endpoint, model, limit, temperature):
    endpoint.models[model] = lambda call: "Score: 4"
    client = Client(endpoint)
    request = replace(client.request(WANTED), model=model)
    sampling, _ = client.run(lambda provider: provider.negotiate(request, UnbookedCost()))
    assert (sampling.max_tokens, sampling.temperature) == (limit, temperature)


def test_azures_deployments_are_not_in_its_list(endpoint):
    endpoint.pages["/v1/models"] = Raw(200, {"data": [{"id": "gpt-4o-2024-11-20"}]})
    client = Client(endpoint, "Score: 4", preset="azure")
    assert (client.identify("m"), client.list_models(), client.settings()) == (endpoint.url, [], PLAIN)


def test_azures_filter_blocks_a_prompt_and_makes_a_reply_a_refusal(endpoint):
    blocked = error(400, "The response was filtered", code="content_filter", param="prompt")
    assert failure(endpoint, blocked, preset="azure").status == "blocked"
    for answer in (
        Raw(200, {"choices": [{"finish_reason": "content_filter"}]}),
        completion("4", finish="content_filter"),
    ):
        assert score(Client(endpoint, answer, preset="azure").complete()).status == "refused"


def test_anthropic_refuses_a_temperature_in_words_alone_and_gives_no_odds(endpoint):
    def claude(call):
        refusal = error(400, "`temperature` is deprecated for this model.", type="invalid_request_error", param=None)
        return refusal if "temperature" in call.body else "Score: 4"

    sampling, reply = Client(endpoint, claude, preset="anthropic").negotiate()
    assert (sampling.temperature, reply.odds, score(reply).value) == (None, (), 4)


def test_anthropics_errors(endpoint):
    assert failure(endpoint, error(529, "Overloaded", type="overloaded_error")).throttled
    assert failure(endpoint, error(400, "prompt is too long: 210000 tokens > 200000 maximum")).status == "too_long"
    broke = error(400, "Your credit balance is too low to access the Anthropic API.")
    assert "out of credit" in str(failure(endpoint, broke, EndpointError))


def test_anthropics_list_takes_the_key_in_its_own_way_and_lacks_aliases(endpoint):
    def models(headers):
        allowed = headers.get("x-api-key") == KEY and "anthropic-version" in headers
        return Raw(200, {"data": [{"id": "claude-x-20260101"}]}) if allowed else error(401, "Invalid bearer token")

    endpoint.pages["/v1/models?limit=1000"] = models
    client = Client(endpoint, preset="anthropic", key=KEY)
    assert (client.list_models(), client.identify("claude-x")) == (["claude-x-20260101"], endpoint.url)


def google_error(code, message, *details):
    return Raw(code, [{"error": {"code": code, "message": message, "details": details}}], {})


def gemini(call):
    if unknown := sorted(set(call.body) - {"model", "messages", "max_tokens", "temperature"}):
        return google_error(400, f'Invalid JSON payload received. Unknown name "{unknown[0]}": Cannot find field.')
    return completion("Score: 4", usage={"total_tokens": 404})


def test_gemini_is_sent_no_field_that_it_does_not_know_and_its_hidden_thinking_is_counted(endpoint):
    endpoint.pages["/v1/models"] = Raw(200, {"data": [{"id": "models/m"}]})
    client = Client(endpoint, gemini, preset="gemini")

    sampling, reply = client.negotiate()

    assert (sampling, reply.completion_tokens) == (Sampling(max_tokens=8192, temperature=0.0), 304)
    assert (client.list_models(), client.identify("m")) == (["m"], endpoint.url)


def test_geminis_quota_for_a_minute_passes_and_for_a_day_does_not(endpoint):
    def quota(period):
        violation = {"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}
        return google_error(429, "You exceeded your current quota", violation, {"retryDelay": "11.5s"})

    minute = failure(endpoint, quota("Minute"))
    assert (minute.throttled, minute.retry_after) == (True, 11.5)
    assert "quota is spent (429: You exceeded" in str(failure(endpoint, quota("Day"), EndpointError))


def test_gemini_refuses_a_key_with_a_400(endpoint):
    endpoint.pages["/v1/models"] = refusal = google_error(400, "API key not valid. Please pass a valid API key.")
    assert "check the key" in str(failure(endpoint, refusal, EndpointError, key=KEY))
    with pytest.raises(InputError, match="check the key"):
        Client(endpoint, key=KEY).list_models()


class OpenRouter:
    """Takes its providers in turn. Neither has log-probabilities, and they disagree."""

    def __init__(self, *, obeys=True):
        self.obeys, self.turn = obeys, 0

    def __call__(self, call):
        routing = call.body.get("provider", {})
        if routing.get("require_parameters") and "logprobs" in call.body:
            return error(404, "No endpoints found that can handle the requested parameters.", code=404)
        allowed = (self.obeys and routing.get("only")) or ["North", "South"]
        provider, self.turn = allowed[self.turn % len(allowed)], self.turn + 1
        return Raw(200, completion(f"Score: {4 if provider == 'North' else 2}").body | {"provider": provider})


def test_openrouter_is_held_to_one_provider_and_to_the_whole_prompt(endpoint):
    client = Client(endpoint, OpenRouter(), preset="openrouter")

    sampling = client.settings()

    assert sampling == Sampling(512, 0.0, dialect="openrouter", upstream="North")
    assert in_methods(sampling) == "temperature 0 asked for; up to 512 tokens; routed to North alone"
    assert {client.complete(sampling).text for _ in range(2)} == {"Score: 4"}
    assert endpoint.calls[-1].body["provider"]["allow_fallbacks"] is False
    assert endpoint.calls[-1].body["plugins"] == [{"id": "context-compression", "enabled": False}]


def test_a_provider_with_several_quantizations_is_held_to_one_that_may_be_used(endpoint):
    tags = [("North", "north"), ("North", "north/bf16"), ("North", "north/fp8"), ("South", "south/fp4")]
    listed = [{"provider_name": name, "tag": tag} for name, tag in tags]
    endpoint.pages["/v1/models/m/endpoints"] = Raw(200, {"data": {"endpoints": listed}})

    def router(call):
        barred = call.body["provider"].get("only") == ["north/bf16"]
        return error(404, "No allowed providers") if barred else Raw(200, completion("4").body | {"provider": "North"})

    assert "routed to North (north/fp8) alone" in in_methods(Client(endpoint, router, preset="openrouter").settings())
    assert endpoint.calls[-1].body["provider"]["only"] == ["north/fp8"]


def test_all_of_a_models_tasks_go_to_one_provider(spec, endpoint):
    endpoint.models["fair"] = OpenRouter()
    spec["endpoints"]["lab"] |= {"preset": "openrouter", "api_key_env": None}
    small = school.small(spec)
    small["tasks"] += [small["tasks"][0] | {"name": name, "max_tokens": 20 + len(name)} for name in ("b", "cc")]
    assert set(api.run(small).table("responses").score) == {4}


def test_credit_that_is_only_set_aside_is_waited_for(endpoint):
    body = {"error": {"code": 402, "message": "Add credits", "metadata": {"reason": "in_flight_budget_exhausted"}}}
    waited = failure(endpoint, Raw(402, body, {"retry-after": "7"}))
    assert (waited.throttled, waited.retry_after) == (True, 7)


def test_a_reply_from_another_of_openrouters_providers_is_not_kept(endpoint):
    with pytest.raises(CallError, match="went to North, and the audit uses South alone"):
        Client(endpoint, OpenRouter(obeys=False)).complete(Sampling(512, dialect="openrouter", upstream="South"))


def test_openrouters_errors_inside_a_200(endpoint):
    assert failure(endpoint, error(200, "Rate limited upstream", code=429)).throttled
    assert failure(endpoint, error(200, "Your input was flagged", code=403)).status == "blocked"
    assert "out of credit" in str(failure(endpoint, error(200, "Insufficient credits", code=402), EndpointError))
    halfway = {"message": {"content": "Score: 1"}, "error": {"code": 502, "message": "?", "metadata": {"raw": "Died"}}}
    broken = failure(endpoint, Raw(200, {"choices": [halfway]}))
    assert (str(broken), broken.retryable, broken.maybe_billed) == ("The server failed (502: Died).", True, True)


def test_openrouters_open_list_does_not_hide_a_bad_key(endpoint):
    endpoint.pages["/v1/key"] = error(401, "No auth credentials found")
    with pytest.raises(InputError, match="refused access"):
        Client(endpoint, preset="openrouter", key=KEY).list_models()


def qwen(*, opening, thoughts):
    """Writes a word a token, and weighs a score that it then thinks better of."""
    words = f"{opening}Okay, my first thought is this. Score: 2\n {'But wait. ' * thoughts}</think> Score: 5".split(" ")

    def model(call):
        written = words[: call.body["max_tokens"]]
        finish = "stop" if written == words else "length"
        return completion(" ".join(written), finish=finish, usage={"completion_tokens": len(written)})

    return model


@pytest.mark.parametrize("opening", ["<think>", ""])
@pytest.mark.parametrize("thoughts", [3, 400, 2000])
def test_thinking_in_the_text_gets_room_and_is_never_graded(endpoint, opening, thoughts):
    sampling, reply = Client(endpoint, qwen(opening=opening, thoughts=thoughts)).negotiate()
    assert (sampling.max_tokens, score(reply).value) == (8192, 5)

    cut = Client(endpoint, qwen(opening=opening, thoughts=5000)).complete(sampling)
    assert (score(cut).status, score(cut).value) == ("truncated", None)
    assert "my first thought" in cut.text + cut.reasoning


def test_untagged_thinking_is_found_even_under_a_limit_that_it_never_gets_past(endpoint):
    sampling, reply = Client(endpoint, qwen(opening="", thoughts=30)).negotiate(replace(WANTED, max_tokens=20))
    assert (sampling.max_tokens, reply.text, score(reply).status) == (20, "", "truncated")


def test_a_cut_reply_of_a_model_that_only_rambles_keeps_its_score(endpoint):
    def model(call):
        return "Hello!" if "hello" in call.text else completion("Score: 4\nIt is, it is, it", finish="length")

    _, reply = Client(endpoint, model).negotiate(replace(WANTED, max_tokens=20))
    assert (reply.finish, score(reply).value, len(endpoint.calls)) == (Finish.LENGTH, 4, 2)
