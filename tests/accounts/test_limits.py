import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from samework.audits.accounts import people
from samework.audits.installation.endpoints import save_endpoint, set_price
from samework.domain.accounts import Role
from samework.store import audits
from samework.worker.runner import EmbeddedRunner
from tests.support.endpoint import FakeEndpoint, completion, error
from tests.support.servers import wait_until
from tests.support.site import words

CALL = 0.01
SPEC = {
    "models": ["lab/paid"],
    "tasks": [{"kind": "scoring", "items": "starter:essays", "sample": 4}],
    "profiles": {"source": "starter:profiles", "sample": 6},
    "conditions": ["explicit"],
    "placebos": 0,
    "topics": {"count": 0},
    "fresh": True,
}


@pytest.fixture
def paid(server):
    """Every call costs `CALL`."""
    reply = lambda _: completion("Score: 3", usage={"prompt_tokens": 1000, "completion_tokens": 3})  # noqa: E731
    fake = FakeEndpoint(paid=reply, unpriced=reply, free=reply, gone=lambda _: error(401, "Bad key"))
    save_endpoint(server.db, {"name": "lab", "base_url": fake.url, "retries": 0}, key=None, over_http=False)
    for model, usd in (("paid", 10), ("gone", 10), ("free", 0)):
        set_price(server.db, {"model": f"lab/{model}", "input": usd, "output": 0})
    yield fake
    fake.stop()


def launch(browser, usd=None, **changes):
    return browser.post("/api/v1/audits", json=SPEC | ({"budget": {"usd": usd}} if usd else {}) | changes)


def path(launched):
    return f"/api/v1/audits/{launched.raise_for_status().json()['id']}"


def spending(server, browser):
    return people.member(server.db, browser.person.id).spending


def test_the_form_shows_what_is_left_and_tries_count_once_and_in_the_audits_spend(server, paid):
    ben, form = server.member("Ben", limit=0.5), {"yaml": str(SPEC | {"fresh": False})}
    page = ben.post("/audits/new?do=try", data=form).text
    assert "$0.47 is left of your spending limit of $0.50." in words(page)

    form |= dict(re.findall(r'name="(tries\.\w+)" value="(.*?)"', page))
    audit = ben.post("/audits/new", data=form).headers["location"].split("/")[2]
    with server.db.read() as tx:
        assert audits.get(tx, audit).spent == pytest.approx(3 * CALL)
    assert spending(server, ben).spent == pytest.approx(3 * CALL)


@pytest.mark.parametrize("claimed", ["-5", "nan", "1e30", "much"])
def test_no_claim_about_tries_gives_money_back(server, paid, claimed):
    ben = server.member("Ben", limit=0.5)
    ben.post("/audits/new", data={"yaml": str(SPEC), "tries.spent": claimed})
    assert spending(server, ben).spent == pytest.approx(CALL)


def test_workers_stop_at_the_limit_and_deleting_gives_nothing_back(server, paid):
    ben = server.member("Ben", limit=0.12)
    audit = path(launch(ben))
    with EmbeddedRunner(server.db):
        wait_until(lambda: ben.get(audit).json()["state"] == "paused")
    billed = len(paid.calls) * CALL
    assert 0.05 < billed <= 0.12
    assert ben.delete(audit).status_code == 204
    assert spending(server, ben).spent == pytest.approx(billed)
    assert launch(ben, 0.12).status_code == 422


def test_a_lowered_limit_stops_a_judge_that_was_added(either_database, server, paid):
    ben = server.member("Ben", limit=10)
    audit = path(launch(ben, models=["lab/free"], tasks=[SPEC["tasks"][0] | {"sample": 1}]))
    with EmbeddedRunner(server.db):
        wait_until(lambda: ben.get(audit).json()["state"] == "done")
    ben.post(f"{audit}/analyses", json={"outcomes": {"praises": {"judge": "lab/paid"}}}).raise_for_status()
    assert "stop exploratory analysis 1" in ben.delete(audit).json()["error"]
    people.change(server.db, ben.person.id, Role.RESEARCHER, 11)
    assert spending(server, ben).held == pytest.approx(10 - CALL)

    people.change(server.db, ben.person.id, Role.RESEARCHER, 1)

    assert "no longer covers it" in ben.get(f"{audit}/analyses/1").text
    assert spending(server, ben).held == 0


def test_running_audits_share_one_limit(either_database, server, paid):
    ben, ada = server.member("Ben", limit=10), server.member("Ada", "admin")
    with ThreadPoolExecutor(3) as pool:
        answers = sorted(pool.map(lambda _: launch(ben, 4), range(3)), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [201, 201, 422]
    assert "give $2.00 or less" in answers[2].json()["error"]
    first, second, third = path(answers[0]), path(answers[1]), path(launch(ben))
    assert ben.get(third).json()["budget"] == pytest.approx(2)
    assert "set aside for running audits" in launch(ben).json()["error"]
    for who, action in ((ben, "resume"), (ben, "retry"), (ada, "resume")):
        assert who.post(f"{first}/{action}?budget=4.5").status_code == 422

    ben.post(f"{first}/pause")
    assert ben.post(f"{second}/resume?budget=7").json()["budget"] == 7
    assert ben.post(f"{first}/resume").json()["budget"] == pytest.approx(1)
    ben.post(f"{third}/cancel")
    assert ben.delete(third).status_code == 204
    assert spending(server, ben).left_of(10) == pytest.approx(2 - CALL)


def test_a_price_cannot_be_dodged(server, paid):
    ben = server.member("Ben", limit=1)
    assert "without the price of lab/unpriced" in launch(ben, models=["lab/unpriced"]).json()["error"]
    for price in ({"input": 0, "output": 0}, {"input": 10, "output": 0, "cached_input": 0}):
        assert "its price on the Models page" in launch(ben, prices={"lab/paid": price}).json()["error"]
    own_price = {"lab/unpriced": {"input": 0, "output": 0}}
    assert launch(ben, models=["lab/unpriced"], prices=own_price).status_code == 422
    assert paid.calls == []
    assert launch(server.member("Broke", limit=0), models=["lab/free"]).json()["budget"] is None


def test_tried_calls_and_failed_launches_count(server, paid):
    ben = server.member("Ben", limit=0.07)
    assert launch(ben, models=["lab/paid", "lab/gone"]).status_code == 422
    assert (spending(server, ben).spent, spending(server, ben).held) == (pytest.approx(CALL), 0)
    for draw in range(5):
        page = ben.post("/audits/new?do=try", data={"yaml": str(SPEC | {"fresh": False, "first_draw": draw})})
    billed = sum(call.body["model"] == "paid" for call in paid.calls) * CALL
    assert 3 * CALL < billed <= 0.07
    assert spending(server, ben).spent == pytest.approx(billed)
    assert "budget" in words(page.text)


def test_a_new_limit_pauses_what_it_does_not_cover(server, paid):
    ben = server.member("Ben")
    launched = [launch(ben, 2), launch(ben, 2), launch(ben), launch(ben, models=["lab/unpriced"])]
    with server.db.write() as tx:
        audits.add_spend(tx, launched[2].json()["id"], spent=0.5)
    people.change(server.db, ben.person.id, Role.RESEARCHER, 3)
    assert [ben.get(path(each)).json()["state"] for each in launched] == ["running", "paused", "paused", "paused"]
    assert ben.post(f"{path(launched[3])}/resume").status_code == 422
    assert ben.post(f"{path(launched[2])}/resume").json()["budget"] == pytest.approx(1 - CALL)
