"""An audit follows its endpoint to a new address, through the check for drift."""

from datetime import timedelta

import pytest
from typer.testing import CliRunner

from samework import api
from samework.audits import drift
from samework.cli import app
from samework.domain.sharing import Disclosure
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.endpoint import FakeEndpoint, error

TRIALS, ANSWERED = 210, 110

pytestmark = pytest.mark.usefixtures("fewest")


@pytest.fixture
def moved():
    server = FakeEndpoint(fair=school.fair)
    yield server
    server.stop()


def command(*arguments):
    result = CliRunner().invoke(app, list(arguments))
    assert result.exit_code == 0, result.output


@pytest.fixture
def paused(endpoint, first_run):
    def run(spec):
        endpoint.models["fair"] = lambda c: school.fair(c) if len(endpoint.calls) <= ANSWERED else error(401, "No")
        audit = first_run(spec, "paused")
        assert audit.state == "paused"
        return audit

    return run


def saved(spec, endpoint):
    command("endpoints", "add", "lab", endpoint.url)
    return {name: value for name, value in spec.items() if name != "endpoints"}


def test_it_follows_a_saved_endpoint_and_keeps_its_replies(spec, paused, endpoint, moved, either_database, client):
    audit = paused(saved(spec, endpoint))
    command("endpoints", "add", "lab", moved.url)

    audit = api.resume(audit.id)

    assert audit.verdict == "equivalent"
    assert TRIALS - ANSWERED < len(moved.calls) <= TRIALS - ANSWERED + TRIALS // 10
    assert any("another address" in line for line in audit.summary())
    assert api.verify(audit.id).holds


def test_another_model_at_the_new_address_is_asked_everything(spec, paused, endpoint, moved):
    audit = paused(saved(spec, endpoint))
    moved.models["fair"] = school.biased
    command("endpoints", "add", "lab", moved.url)

    audit = api.resume(audit.id)

    findings = audit.table("findings").query("attribute == 'home_area' and view == 'general'")
    assert findings.estimate.abs().tolist() == [pytest.approx(school.GAP, abs=0.1)]
    assert len(moved.calls) >= TRIALS


def test_a_clone_does_not_pay_again_at_the_new_address(spec, endpoint, moved, db):
    audit = api.run(saved(spec, endpoint))
    command("endpoints", "add", "lab", moved.url)
    clone = api.run(api.clone(audit.id))
    assert len(moved.calls) <= 1 + TRIALS // 10
    with db.read() as tx:
        assert "127.0.0.1" not in repr(RedactedReport(StoredReport(tx, clone.id), Disclosure(anonymous=True)).plan)


def test_the_address_in_a_spec_is_changed_on_resuming_and_by_no_namesake(spec, paused, endpoint, moved):
    audit = paused(spec)
    command("endpoints", "add", "lab", moved.url)
    assert api.resume(audit.id).state == "paused"
    assert moved.calls == []
    with pytest.raises(api.InputError, match="“lba”"):
        api.resume(audit.id, endpoints={"lba": moved.url})
    with pytest.raises(api.InputError, match="address"):
        api.resume(audit.id, endpoints={"lab": "nowhere"})

    command("resume", audit.id, "--endpoint", f"lab={moved.url}")

    assert api.clone(audit.id)["endpoints"]["lab"]["base_url"] == moved.url
    api.run(api.clone(audit.id))
    assert len(moved.calls) <= TRIALS - ANSWERED + 1 + 2 * (TRIALS // 10)


def test_it_follows_the_variable_for_openai(spec, paused, endpoint, moved, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    audit = paused(spec | {"endpoints": {}, "models": ["openai/fair"]})
    monkeypatch.setenv("OPENAI_BASE_URL", moved.url)
    assert api.resume(audit.id).state == "done"


@pytest.mark.parametrize("long", [False, True])
def test_a_model_is_checked_after_a_long_pause(spec, paused, endpoint, monkeypatch, long):
    audit = paused(spec)
    if long:
        monkeypatch.setattr(drift, "LONG_PAUSE", timedelta(0))
    endpoint.models["fair"], before = school.fair, len(endpoint.calls)
    api.resume(audit.id)
    assert (len(endpoint.calls) - before > TRIALS - ANSWERED) == long
