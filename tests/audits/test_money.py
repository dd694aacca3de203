"""Estimates and spend. The fake endpoint bills 100 prompt tokens and 4 completion tokens a call."""

import pytest

from samework import api
from samework.domain.calls import Message, Reply, Request, Sampling
from samework.domain.money import billed, dollars, in_a_batch, most_it_can_cost
from samework.domain.spec import Price
from samework.store import endpoints
from tests.support import school
from tests.support.endpoint import Raw, completion

PRICE = {"input": 10, "output": 250}
A_CALL = (100 * 10 + 4 * 250) / 1e6


def test_an_unknown_price_is_never_nothing(spec, client):
    spec = school.small(spec) | {"models": ["lab/fair", "lab/constant"], "prices": {"lab/fair": PRICE}}
    size = api.estimate(spec)
    assert (size.usd, [model.usd is None for model in size.models]) == (None, [False, True])

    audit = api.run(spec)
    assert audit.spent is None
    assert client.get(f"/api/v1/audits/{audit.id}").json()["spent"] is None
    assert "$" not in client.get(f"/audits/{audit.id}").text.partition("</header>")[2].partition("<nav")[0]


def test_spend_counts_each_call_once_at_the_price_of_its_launch(spec, db):
    with db.write() as tx:
        endpoints.save_price(tx, "lab/fair", Price(**PRICE))
    first = api.run(school.small(spec))
    with db.write() as tx:
        endpoints.save_price(tx, "lab/fair", Price(input=0, output=0))

    assert api.get_audit(first.id).spent == pytest.approx(14 * A_CALL)
    assert api.run(spec | {"prices": {"lab/fair": PRICE}}).spent == pytest.approx(A_CALL)  # The drift check.


def test_the_estimate_counts_cached_calls_as_free(spec, endpoint, tmp_path):
    unanswered = [student | {"reply1": ""} for student in school.students()]
    school.write_csv(tmp_path / "panel.csv", unanswered)
    spec = school.small(spec) | {"histories": {"writer": "lab/constant"}}
    spec["prices"] = {"lab/fair": PRICE, "lab/constant": PRICE}
    before = api.estimate(spec)
    assert (before.calls, before.history_calls, before.cached_calls) == (17, 3, 0)

    api.run(spec)
    again = api.estimate(spec)
    assert (len(endpoint.calls), again.calls, again.check_calls, again.cached_calls) == (17, 1, 1, 17)
    assert again.usd < before.usd / 10
    assert api.estimate(spec | {"fresh": True}).calls == 17

    spec["profiles"]["sample"] = 4
    more = api.estimate(spec)
    assert (more.calls, more.history_calls, more.check_calls, more.cached_calls) == (6, 1, 1, 17)
    assert more.usd == pytest.approx((more.prompt_tokens * 10 + 6 * 4 * 250) / 1e6, rel=0.01)
    api.run(spec)
    assert len(endpoint.calls) == 17 + 6


def test_a_budget_pauses_the_audit_and_a_larger_one_lets_it_end(spec, endpoint, client):
    spec["tasks"][0] |= {"sample": 1, "max_tokens": 8}
    spec |= {"prices": {"lab/fair": PRICE}, "budget": {"usd": 0.1}}
    assert "may reach its budget" in " ".join(api.estimate(spec).warnings)

    paused = api.run(spec)
    assert (paused.state, paused.spent) == ("paused", pytest.approx(len(endpoint.calls) * A_CALL))
    assert 0.07 < paused.spent <= 0.1
    page = client.get(f"/audits/{paused.id}").text
    assert "budget of $0.10" in page
    assert "the whole audit will cost about $0.13" in page
    with pytest.raises(api.InputError, match="greater than 0"):
        api.resume(paused.id, budget=-1)
    with pytest.raises(api.InputError, match=r"^budget: it is for the whole audit, which has used \$0\.0"):
        api.resume(paused.id, budget=0.01)

    assert api.resume(paused.id, budget=1).spent == pytest.approx(65 * A_CALL)


def test_cached_tokens_are_part_of_the_prompt():
    reply = Reply("", prompt_tokens=1000, completion_tokens=10, cached_tokens=800)
    assert billed(Price(input=2, output=8, cached_input=0.5), reply) == pytest.approx(880 / 1e6)
    assert billed(Price(input=2, output=8), reply) == pytest.approx(2080 / 1e6)
    assert billed(Price(input=2, output=8), Reply("")) is None


@pytest.mark.parametrize(("rate", "of_writes"), [(None, 2000), (4, 3200), (0, 0)])
def test_a_cache_write_has_its_own_rate_which_the_ceiling_and_a_batch_follow(rate, of_writes):
    price = Price(input=2, output=0, cached_input=0.5, cache_write=rate)
    reply = Reply("", prompt_tokens=1000, completion_tokens=0, cached_tokens=100, cache_write_tokens=800)
    assert billed(price, reply) == pytest.approx((200 + 50 + of_writes) / 1e6)
    assert billed(in_a_batch(price), reply) == pytest.approx(billed(price, reply) / 2)
    request = Request("", "m", (Message("user", "x" * 928),), Sampling(max_tokens=1))
    assert most_it_can_cost(price, request) == pytest.approx(max(2, of_writes / 800) * 1000 / 1e6)


@pytest.mark.parametrize("schema", ["", "x" * 1000], ids=["alone", "with a schema"])
def test_the_ceiling_holds_for_text_of_a_token_a_byte(schema):
    request = Request("", "m", (Message("user", "😀" * 100),), Sampling(max_tokens=50, parameters=schema))
    worst = Reply("", prompt_tokens=400 + 20 + len(schema), completion_tokens=50)
    assert most_it_can_cost(Price(**PRICE), request) >= billed(Price(**PRICE), worst)


@pytest.mark.parametrize(
    ("amount", "shown"), [(None, "unknown"), (0, "$0.00"), (1e-5, "under $0.01"), (1234.5, "$1,234.50")]
)
def test_dollars(amount, shown):
    assert dollars(amount) == shown


def test_every_trial_call_is_paid_for_and_none_can_pass_the_budget(spec, endpoint):
    """A model that thinks is asked twice at launch: the second time with a far higher limit."""
    endpoint.models["fair"] = lambda call: completion("Score: 4", reasoning="Hm.")
    spec = school.small(spec) | {"prices": {"lab/fair": PRICE}}

    with pytest.raises(api.InputError, match=r"^budget: \$1\.00 may not cover"):
        api.run(spec | {"budget": {"usd": 1}})
    assert len(endpoint.calls) == 1

    endpoint.calls.clear()
    assert api.run(spec).spent == pytest.approx(15 * A_CALL) == len(endpoint.calls) * A_CALL


def test_calls_without_a_bill_make_the_cost_a_range(spec, endpoint, client):
    endpoint.models["fair"] = lambda call: Raw(
        200, {"choices": [{"message": {"content": "Score: 4"}, "finish_reason": "stop"}]}
    )
    audit = api.run(school.small(spec) | {"prices": {"lab/fair": PRICE}})

    assert (audit.spent, audit.maybe_spent > 14 * A_CALL) == (0, True)
    words = f"$0.00 to {dollars(audit.maybe_spent)}"
    assert words in " ".join(audit.warnings())
    assert words in client.get(f"/audits/{audit.id}/methods").text
    assert client.get(f"/api/v1/audits/{audit.id}").json()["maybe_spent"] == audit.maybe_spent
