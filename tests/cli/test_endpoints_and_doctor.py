import io
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from samework.audits.installation.endpoints import find_entry
from samework.audits.installation.keys import key_for
from samework.cli import main
from samework.domain.enums import Queue
from samework.store import jobs

KEY = "sk-marker-Zq81vXw0pLm4Rt7y"


@pytest.fixture
def samework(monkeypatch, capsys):
    def run(words, *, stdin=""):
        monkeypatch.setattr(sys, "argv", ["samework", *words.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(words, stopped.value.code, *capsys.readouterr())

    return run


@contextmanager
def dead_port(*, silent=False):
    """One that refuses connections, or takes them and never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if silent:
            held.listen()
        yield held.getsockname()[1]


def lines(result):
    rows = (re.split(r"\s{2,}", line, maxsplit=2) for line in result.stdout.splitlines())
    return {subject: f"{health}: {words}" for health, subject, words in rows}


def test_a_preset_needs_no_address(samework, db):
    assert samework("endpoints add claude --preset anthropic --requests-per-minute 50").returncode == 0
    saved = find_entry(db, "claude").endpoint
    assert (saved.api_key_env, saved.requests_per_minute) == ("ANTHROPIC_API_KEY", 50)
    assert samework("endpoints list").stdout == "claude  https://api.anthropic.com/v1\n"


def test_a_key_from_stdin_stays_until_the_address_changes(samework, db, endpoint):
    def key():
        return key_for(db, find_entry(db, "lab"))

    added = samework(f"endpoints add lab {endpoint.url} --key-stdin", stdin=f"{KEY}\r\n")
    assert (key(), KEY in added.stdout + added.stderr) == (KEY, False)
    samework(f"endpoints add lab {endpoint.url} --concurrency 2")
    assert key() == KEY
    assert "stored key is gone" in samework(f"endpoints add lab {endpoint.url}/other").stderr
    assert key() is None


def test_an_endpoint_is_tested_without_a_call(samework, endpoint):
    samework(f"endpoints add lab {endpoint.url} --retries 0")
    tested = samework("endpoints test lab")
    assert (tested.returncode, endpoint.calls) == (0, [])
    assert tested.stdout == "lab/biased\nlab/constant\nlab/fair\nlab/tutor\n"
    endpoint.stop()
    tested = samework("endpoints test lab")
    assert (tested.returncode, tested.stdout, tested.stderr.startswith("Nothing answers")) == (1, "", True)


def test_prices(samework):
    assert samework("prices set lab/fair --input 0.25 --output 2 --cached-input 0.025").returncode == 0
    assert samework("prices list").stdout == "lab/fair  $0.25 input, $2.00 output, $0.025 cached input\n"
    assert samework("prices remove lab/fair").returncode == 0
    assert samework("prices list").stdout == ""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("endpoints add lab", "base_url: this field is required"),
        ("endpoints add lab --preset azure", "base_url: this field is required"),
        ("endpoints add lab --preset antropic", "did you mean “anthropic”"),
        ("endpoints add lab --preset gemini --key-stdin", "key: this can't be blank"),
        ("endpoints add lab --preset gemini --key-stdin --api-key-env LAB_KEY", "not both"),
        ("endpoints test lab", "There is no endpoint"),
        ("prices set fair --input 1 --output 1", "endpoint/model"),
        ("prices set lab/fair --input nan --output 1", "input: "),
        ("prices remove lab/fair", "No price is saved"),
    ],
)
def test_bad_input(samework, words, message):
    result = samework(words)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_a_plain_installation_is_healthy(samework, endpoint):
    samework(f"endpoints add lab {endpoint.url}")
    result = samework("doctor")
    found = lines(result)
    assert result.returncode == 0
    assert list(found) == ["database", "broker", "workers", "extra server", "extra local", "extra vllm", "endpoint lab"]
    assert re.match(r"ok: SQLite .* GB free", found["database"])
    assert found["endpoint lab"] == f"ok: {endpoint.url} answers, and lists 4 models."


def test_a_full_disk_is_a_fault(samework, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    result = samework("doctor --only database")
    assert (result.returncode, "make room" in lines(result)["database"]) == (1, True)


def test_each_broken_endpoint_has_its_fix(samework, monkeypatch):
    monkeypatch.setattr("samework.audits.installation.endpoints.PROBE_SECONDS", 2)
    with dead_port() as closed, dead_port(silent=True) as silent:
        samework(f"endpoints add down http://127.0.0.1:{closed}/v1 --retries 0")
        samework(f"endpoints add hung http://127.0.0.1:{silent}/v1 --key-stdin", stdin=KEY)
        samework(f"endpoints add keyless http://127.0.0.1:{closed}/v1 --api-key-env UNSET_LAB_KEY")
        result = samework("doctor --only endpoints")
    found = lines(result)
    assert (result.returncode, KEY in result.stdout) == (1, False)
    assert re.match("FAULT: Nothing answers .*; start the server", found["endpoint down"])
    assert re.match("FAULT: .* gave no answer .*; check the server", found["endpoint hung"])
    assert found["endpoint keyless"].startswith("FAULT: UNSET_LAB_KEY is not set on ")


def test_each_queue_needs_a_worker_and_a_container_its_own(samework, db, monkeypatch):
    monkeypatch.setenv("SAMEWORK_BROKER_URL", "redis://not-asked")
    with db.write() as tx:
        jobs.register_worker(tx, f"{socket.gethostname()}-two-a1b2c3", [Queue.API])
    result = samework("doctor --only workers")
    assert result.returncode == 1
    assert [words.partition(":")[0] for words in lines(result).values()] == ["ok", "note", "FAULT"]
    assert "samework worker --queues metrics" in lines(result)["queue metrics"]
    assert samework("doctor --only workers --here").returncode == 1
    with db.write() as tx:
        jobs.register_worker(tx, f"{socket.gethostname()}-d4e5f6", [Queue.METRICS])
    assert samework("doctor --only workers").returncode == samework("doctor --only workers --here").returncode == 0


@pytest.mark.parametrize("silent", [False, True])
@pytest.mark.parametrize("password", ["hunter2", "hun/ter2", "hun@ter2", "hun?ter2", "hun%40ter2"])
def test_servers_that_are_down_are_faults_and_their_passwords_unsaid(samework, monkeypatch, password, silent):
    monkeypatch.setattr("samework.audits.installation.doctor.DATABASE_SECONDS", 0.3)
    monkeypatch.setattr("samework.audits.installation.doctor.BROKER_SECONDS", 0.3)
    with dead_port(silent=silent) as port:
        monkeypatch.setenv("SAMEWORK_DATABASE_URL", f"postgresql://lab:{password}@127.0.0.1:{port}/lab")
        monkeypatch.setenv("SAMEWORK_BROKER_URL", f"redis://:{password}@127.0.0.1:{port}/0")
        result = samework("doctor")
    found = lines(result)
    assert result.returncode == 1
    assert [found[part][:5] for part in ("database", "broker", "workers")] == ["FAULT", "FAULT", "note:"]
    assert not re.search("hun|ter2", result.stdout + result.stderr)
