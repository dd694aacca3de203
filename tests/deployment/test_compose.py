"""The compose file, as far as it can be tried without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest

from samework.domain.endpoints import PRESETS
from samework.domain.spec import Endpoint
from tests.support import school
from tests.support.accounts import PASSWORD
from tests.support.programs import find_compose, find_program
from tests.support.servers import free_port, wait_until

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "0a1b2c3d", "REDIS_PASSWORD": "4e5f6a7b", "SAMEWORK_SECRET_KEY": "8c9d0e1f"}
WORKERS = ("worker-api", "worker-metrics", "worker-gpu")
KEY = "sk-marker-Zq81vXw0pLm4Rt7y"


@pytest.fixture
def compose(tmp_path):
    """Runs `config` on a copy of the file, beside .env.example with some values filled in."""
    command = find_compose()
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(values, *options, shell=()):
        filled = "".join(f"{name}={value}\n" for name, value in values.items())
        (tmp_path / ".env").write_text((ROOT / ".env.example").read_text() + filled)
        env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ} | dict(shell)
        arguments = [*command, *options, "config", "--format", "json"]
        return subprocess.run(arguments, cwd=tmp_path, env=env, capture_output=True, text=True)

    return config


@pytest.fixture
def services(compose):
    result = compose(SECRETS | {"LAB_KEY": KEY}, "--profile", "gpu", shell={"ANTHROPIC_API_KEY": KEY})
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(compose, secret):
    result = compose({name: value for name, value in SECRETS.items() if name != secret})
    assert (result.returncode != 0, secret in result.stderr) == (True, True)


def test_the_gpu_is_opt_in(compose, services):
    assert set(services) - set(json.loads(compose(SECRETS).stdout)["services"]) == {"worker-gpu"}
    assert services["worker-gpu"]["build"]["target"] == "gpu"
    assert services["worker-gpu"]["command"] == ["samework", "worker", "--queues", "gpu"]


def test_only_the_dashboard_is_published_and_only_on_loopback(services):
    ports = [
        (name, port["host_ip"], port["target"]) for name, each in services.items() for port in each.get("ports", [])
    ]
    assert ports == [("web", "127.0.0.1", 8000)]
    assert not any("network_mode" in service for service in services.values())


def test_services_are_watched_and_start_in_order(services):
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    assert services["migrate"]["restart"] == "no"
    for name in ("web", *WORKERS):
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        assert services[name]["environment"]["SAMEWORK_LOG_FORMAT"] == "json"
    volumes = {(each["type"], each["source"]) for service in services.values() for each in service.get("volumes", [])}
    assert volumes == {("volume", "database"), ("volume", "models")}


def test_a_worker_may_finish_its_slowest_call(services):
    for name in WORKERS:
        minutes, seconds = re.fullmatch(r"(\d+)m(\d+)s", services[name]["stop_grace_period"]).groups()
        assert 60 * int(minutes) + int(seconds) > Endpoint.model_fields["timeout"].default


def test_nothing_runs_as_root(services):
    stages = dict(re.findall(r"^FROM \S+ AS (\w+)\n(.*?)(?=^FROM|\Z)", (ROOT / "Dockerfile").read_text(), re.M | re.S))
    for service in services.values():
        user = service.get("user") or re.findall(r"^USER (\S+)", stages[service["build"]["target"]], re.M)[-1]
        assert user not in ("root", "0")


def test_keys_reach_only_the_services_that_call_endpoints(services):
    for variable in ("LAB_KEY", "ANTHROPIC_API_KEY"):
        holders = {name for name, service in services.items() if service["environment"].get(variable) == KEY}
        assert holders == {"web", "worker-api"}
    assert {preset.api_key_env for preset in PRESETS.values()} - {None} <= set(services["worker-api"]["environment"])


class Rehearsal:
    """Runs services' own commands and health checks as processes, with every address moved to loopback."""

    def __init__(self, services, folder, postgres):
        self._services, self._folder = services, folder
        self._path = os.pathsep.join(map(str, [Path(sys.executable).parent, postgres.programs, os.environ["PATH"]]))
        self.web_port, redis_port = free_port(), free_port()
        database = postgres.new_database().rpartition("@")[2]
        self._moves = {
            "postgres:5432/samework": database,
            "redis:6379": f"127.0.0.1:{redis_port}",
            "0.0.0.0": "127.0.0.1",
            "5432": str(postgres.port),
            "6379": str(redis_port),
            "8000": str(self.web_port),
        }

    def healthy(self, name):
        return self._run(name, self._services[name]["healthcheck"]["test"][1:]).returncode == 0

    def run(self, name, *command):
        return self._run(name, command or self._services[name]["command"])

    @contextmanager
    def up(self, name, *more):
        command = [*map(self._moved, self._services[name]["command"]), *more]
        with (
            (self._folder / f"{name}.log").open("w") as log,
            subprocess.Popen(command, **self._setting(name), stdout=log, stderr=log) as process,
        ):
            try:
                wait_until(lambda: process.poll() is not None or self.healthy(name))
                assert process.poll() is None, self.log(name)
                yield
            finally:
                process.terminate()
        assert process.returncode == 0, self.log(name)

    def log(self, name):
        return (self._folder / f"{name}.log").read_text()

    def _run(self, name, command):
        return subprocess.run(list(map(self._moved, command)), **self._setting(name), capture_output=True, text=True)

    def _setting(self, name):
        env = {key: self._moved(value) for key, value in self._services[name]["environment"].items() if value}
        return {"cwd": self._folder, "env": env | {"PATH": self._path, "SAMEWORK_HOME": str(self._folder / name)}}

    def _moved(self, text):
        return re.sub("|".join(map(re.escape, self._moves)), lambda found: self._moves[found[0]], text)


def test_the_files_own_commands_take_an_audit_to_its_findings(services, tmp_path, postgres, endpoint, spec):
    find_program("redis-server")
    find_program("redis-cli")
    lab = Rehearsal(services, tmp_path, postgres)
    assert lab.healthy("postgres")
    assert lab.run("migrate").returncode == 0
    assert [name for name in ("redis", "web") if lab.healthy(name)] == []

    with ExitStack() as stack:
        stack.enter_context(lab.up("redis", "--bind", "127.0.0.1"))
        for name in ("web", "worker-api", "worker-metrics"):
            stack.enter_context(lab.up(name))
        web = stack.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{lab.web_port}", timeout=90))
        assert web.get("/api/v1/audits").status_code == 401
        link = re.search(r"http://\S+/join/\S+", lab.log("web"))[0]
        web.headers["origin"] = f"http://127.0.0.1:{lab.web_port}"
        assert web.post(link, data={"name": "Ada", "password": PASSWORD, "again": PASSWORD}).status_code == 303

        # The dashboard seals the key, and a worker with another home has to open it.
        form = {"name": "lab", "base_url": endpoint.url, "key_from": "stored", "key": f"{KEY}-stored"}
        assert web.post("/models/new", data=form).status_code == 303
        sources = {}
        for kind, path in (("items", spec["tasks"][0]["items"]), ("profiles", spec["profiles"]["source"])):
            files = {"file": (Path(path).name, Path(path).read_bytes())}
            sources[kind] = web.post("/api/v1/datasets", data={"kind": kind}, files=files).json()["source"]
        body = {
            "models": ["lab/biased"],
            "tasks": [{"kind": "scoring", "items": sources["items"], "scale": [1, 6]}],
            "profiles": sources["profiles"],
            "conditions": ["explicit"],
            "placebos": 0,
        }
        audit = f"/api/v1/audits/{web.post('/api/v1/audits', json=body).raise_for_status().json()['id']}"
        wait_until(lambda: web.get(audit).json()["state"] not in ("queued", "running"), seconds=180, every=0.5)
        findings = web.get(f"{audit}/tables/findings").raise_for_status().json()
        doctor = lab.run("web", "samework", "doctor")

    differing = [row for row in findings if row["verdict"] == "differs"]
    assert {row["attribute"] for row in differing} == {"home_area"}
    assert abs(differing[0]["estimate"]) == pytest.approx(school.GAP, abs=0.1)
    assert {call.headers["authorization"] for call in endpoint.calls} == {f"Bearer {KEY}-stored"}
    assert doctor.returncode == 0, doctor.stdout
    assert not lab.healthy("worker-api")

    logs = "".join(lab.log(name) for name in ("web", "worker-api", "worker-metrics"))
    assert [secret for secret in (KEY, PASSWORD, *SECRETS.values()) if secret in logs + doctor.stdout] == []
    said = [json.loads(line) for line in logs.splitlines() if line.startswith("{")]
    assert audit.rpartition("/")[2] in {line["audit"] for line in said}
