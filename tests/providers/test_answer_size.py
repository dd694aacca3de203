"""An answer that is too large is not read to its end, nor paid for twice."""

import gzip
import json

import pytest

from samework.domain.calls import CallError
from samework.domain.money import UnbookedCost
from samework.domain.spec import Price
from samework.providers import limits
from samework.providers.compatible.errors import stated_cause
from tests.providers.asking import HI, PLAIN, Client, score
from tests.support.endpoint import Raw, completion, error

MB = 2**20


@pytest.fixture(autouse=True)
def _small_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ANSWER_BYTES", 2 * MB)


@pytest.mark.parametrize("packed", [False, True])
def test_it_fails_the_call_for_good_and_is_booked(endpoint, packed):
    body = json.dumps(completion("Score: 4").body | {"padding": " " * 3 * MB}).encode()
    answer = Raw(200, gzip.compress(body), {"content-encoding": "gzip"}) if packed else Raw(200, body)
    client, unbooked = Client(endpoint, answer), UnbookedCost(price=Price(input=0, output=1e6))

    with pytest.raises(CallError, match=f"{endpoint.url} is over the limit of 2 MB") as raised:
        client.complete()

    assert (raised.value.retryable, client.in_turn(PLAIN, HI, unbooked=unbooked), unbooked.maybe_spent) == (
        False,
        ["failed"],
        512,
    )


def test_the_beginning_of_an_endless_reply_is_kept_and_never_graded(endpoint):
    text = "Score: 4\n" + "é and so on " * MB
    reply = Client(endpoint, text).complete()
    assert (text.startswith(reply.text), MB < len(reply.text) < 3 * MB) == (True, True)
    assert (score(reply).status, score(reply).value) == ("truncated", None)


def test_a_huge_error_keeps_its_status(endpoint):
    with pytest.raises(CallError, match="throttling") as raised:
        Client(endpoint, error(429, "slow down " * MB)).complete()
    assert len(str(raised.value)) < 400


def test_only_the_beginning_of_an_errors_cause_is_read():
    assert len(stated_cause({"message": "\\" * 3 * MB}, {})) == MB
