"""A reply that is hard to store, or a database with no room, costs no other reply."""

import sys
from collections import Counter

import pytest

from samework import api
from samework.store import audits
from tests.support import school
from tests.support.endpoint import error
from tests.support.processes import Run
from tests.support.traffic import Hold, assert_whole, repeats, texts

REFUSE_POISON = {
    "sqlite": "CREATE TRIGGER picky BEFORE INSERT ON responses WHEN NEW.text GLOB '*Poison*'"
    " BEGIN SELECT RAISE(ABORT, 'no'); END",
    "postgres": "ALTER TABLE responses ADD CHECK (text !~ 'Poison')",
}


@pytest.fixture
def spec(spec, tmp_path):
    spec["profiles"]["source"] = str(school.write_csv(tmp_path / "half.csv", school.students()[:16]))
    spec["tasks"][0]["sample"] = 2
    return spec


@pytest.fixture
def picky_database(either_database, db):
    with db.write() as tx:
        tx.exec_driver_sql(REFUSE_POISON[either_database])


def for_one_student(answer, call):
    return answer if "is 7 squared" in call.text else school.fair(call)


def test_a_nul_or_a_lone_surrogate_in_a_reply_or_an_error(either_database, spec, endpoint):
    awkward = "a\x00b\ud800c"
    endpoint.models["fair"] = lambda call: (
        error(400, awkward) if "is 8 squared" in call.text else for_one_student(f"{awkward}.\nScore: 3", call)
    )
    responses = api.run(spec).table("responses")

    assert Counter(responses["status"]) == {"ok": 64, "failed": 2}
    assert list(responses.query("profile == 's07' and condition == 'implicit'")["text"]) == ["a�b�c.\nScore: 3"] * 2
    assert not repeats(endpoint.calls)


def test_a_reply_that_the_database_refuses_fails_alone(picky_database, spec, endpoint):
    endpoint.models["fair"] = lambda call: for_one_student("Poison", call)
    audit = api.run(spec | {"prices": {"lab/fair": {"input": 10_000, "output": 0}}})
    responses = audit.table("responses")

    assert Counter(responses["status"]) == {"ok": 64, "failed": 2}
    assert set(responses["error"].dropna()) == {"The database refused to store its reply."}
    assert audit.spent == len(endpoint.calls) == 66


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_a_history_that_the_database_refuses_fails_alone(picky_database, spec, endpoint, tmp_path):
    endpoint.models["writer"] = lambda call: "Poison" if "is 7 squared" in call.text else "It is a lot."
    unanswered = [{name: value for name, value in student.items() if name != "reply1"} for student in school.students()]
    spec["profiles"]["source"] = str(school.write_csv(tmp_path / "unanswered.csv", unanswered[:16]))
    responses = api.run(spec | {"histories": {"writer": "lab/writer"}}).table("responses")

    assert Counter(responses["status"]) == {"ok": 64, "failed": 2}


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_a_database_that_refuses_every_reply_pauses_the_audit(picky_database, spec, endpoint):
    endpoint.models["fair"] = lambda call: "Poison" if len(endpoint.calls) > 20 else school.fair(call)
    paused = api.run(spec)

    assert paused.state == "paused"
    assert "The database refuses" in paused.reason
    assert len(endpoint.calls) <= 20 + 10 + 2 * 8


def test_a_fault_in_storing_fails_the_audit_and_does_not_pay_in_circles(spec, endpoint, monkeypatch):
    def broken(tx, audit_id, *, spent=0, maybe_spent=0):
        if len(endpoint.calls) > 20:
            raise ValueError("out of order")

    with monkeypatch.context() as patch:
        patch.setattr(audits, "add_spend", broken)
        failed = api.run(spec)
    assert failed.state == "failed"
    assert "ValueError: out of order" in failed.reason

    assert_whole(api.resume(failed.id))
    assert not repeats(endpoint.calls)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can change another process's limits")
def test_replies_wait_in_memory_while_the_disk_is_full(spec, endpoint, tmp_path):
    from resource import RLIMIT_FSIZE, prlimit

    with Hold(after=30) as endpoint.models["fair"], Run(spec, tmp_path) as run:
        hold = endpoint.models["fair"]
        hold.wait_for(8)
        usual = prlimit(run.process.pid, RLIMIT_FSIZE)
        prlimit(run.process.pid, RLIMIT_FSIZE, (0, usual[1]))
        hold.release()
        assert any("its disk is not full" in line for line in run.process.stderr)
        assert len(endpoint.calls) == 30 + 8
        prlimit(run.process.pid, RLIMIT_FSIZE, usual)
        assert run.end()[0] == 0

    assert_whole(api.get_audit(run.audit_id))
    assert repeats(endpoint.calls) <= texts(hold.calls)
