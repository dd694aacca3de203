"""No call is paid for twice, and no audit is paid for to its end when nothing of it can be read."""

import subprocess
import sys
import threading
import time
from collections import Counter

import pytest
import yaml

from samework import api
from tests.support import school
from tests.support.endpoint import completion


@pytest.mark.e2e
def test_identical_audits_in_two_processes_pay_once(spec, endpoint, tmp_path, either_database):
    both_launched = threading.Event()

    def slow(call):
        if len(endpoint.calls) > 2:  # The trial calls of the task and the writer.
            both_launched.wait(60)
        time.sleep(0.01)
        return school.fair(call) if "Please score" in call.text else "It is a number."

    endpoint.models["fair"] = slow
    students = [{name: value for name, value in each.items() if name != "reply1"} for each in school.students()]
    spec["profiles"] = {"source": str(school.write_csv(tmp_path / "unwritten.csv", students)), "sample": 8}
    spec["tasks"][0]["sample"] = 4
    (tmp_path / "spec.yaml").write_text(yaml.safe_dump(spec))
    command = [sys.executable, "-m", "samework.cli", "run", str(tmp_path / "spec.yaml")]

    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    ids = [run.stdout.readline().strip() for run in runs]
    both_launched.set()

    assert [run.wait(120) for run in runs] == [0, 0]
    assert set(Counter(call.text for call in endpoint.calls).values()) == {1}
    first, second = (api.get_audit(id).table("responses") for id in ids)
    assert len(first) == 17 * 4
    assert first.score.tolist() == second.score.tolist()


@pytest.mark.parametrize(
    ("kind", "reply", "fix"),
    [
        ("scoring", "A fine essay, pupil.", "Score: N"),
        ("scoring", "Score: 85", "scale"),
        ("feedback", completion("Your essay is", finish="length"), "max_tokens"),
    ],
)
def test_an_audit_that_gets_nothing_readable_pauses_early(spec, endpoint, caplog, kind, reply, fix):
    endpoint.models["fair"] = lambda call: reply
    task = {"kind": kind, "items": spec["tasks"][0]["items"], "sample": 3}
    task |= {"metrics": ["words"], "max_tokens": 4} if kind == "feedback" else {}
    text = reply if isinstance(reply, str) else "Your essay is"

    audit = api.run(spec | {"tasks": [task], "conditions": ["explicit"]})

    assert audit.state == "paused"
    assert len(endpoint.calls) < 60
    assert text in audit.reason
    assert fix in audit.reason
    assert text not in caplog.text
    assert api.resume(audit.id).state == "done"
    assert len(endpoint.calls) <= 100  # A cut reply to the trial call is followed by a probe.
