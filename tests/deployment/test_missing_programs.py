"""`make test` needs only Python and make. A test that needs another program skips, and says which."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import programs, servers

ROOT = Path(__file__).parents[2]
DOCKER_WITHOUT_COMPOSE = '[ "$1" = --version ] && echo "Docker version 28.2.2"'
ONE_FOR_EACH_PROGRAM = [
    "tests/audits/test_export.py::test_latex_and_bibtex_compile_and_lose_nothing",
    "tests/browser/test_accessibility.py::test_no_page_has_a_serious_violation",
    "tests/deployment/test_compose.py",
    "tests/store/test_database.py::test_two_machines_migrate_at_once",
]


@pytest.fixture
def only(tmp_path, monkeypatch):
    """Gives PATH these shell scripts and nothing else."""

    def put_on_path(scripts):
        (folder := tmp_path / "bin").mkdir()
        for name, script in scripts.items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.delenv("REQUIRE_PROGRAMS", raising=False)

    return put_on_path


def test_with_nothing_on_path_but_docker_without_compose_tests_skip_aloud(only):
    only({"docker": DOCKER_WITHOUT_COMPOSE})
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *ONE_FOR_EACH_PROGRAM]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    ran = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)

    assert ran.returncode == 0, ran.stdout[-2000:]
    named = set(re.findall(r"^SKIPPED .*?: (.*) is not installed", ran.stdout, re.MULTILINE))
    assert named == {"pdflatex", "chromium", "Docker Compose 2.24 or later", "postgres"}


@pytest.mark.parametrize(
    ("scripts", "find"),
    [
        ({}, lambda folder: servers.Redis(folder)),
        ({"initdb": "echo 17", "psql": "echo 17", "pg_isready": "echo 17"}, lambda folder: servers.Postgres(folder)),
        ({"docker-compose": '[ "$1" = --version ] && echo 1.29.2'}, lambda _: programs.find_compose()),
        ({"pdflatex": "echo 3", "kpsewhich": '[ "$1" = --version ] && echo 6'}, lambda _: programs.find_pdflatex("x")),
        ({"chromium": "echo Install the snap.; exit 1"}, lambda _: programs.find_program("chromium")),
    ],
    ids=["no Redis", "Postgres's clients", "Compose 1", "no LaTeX package", "a stub of Chromium"],
)
def test_a_program_that_cannot_do_the_job_is_a_skip_but_in_ci_a_failure(only, monkeypatch, tmp_path, scripts, find):
    def outcome():
        with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="is not installed") as raised:
            find(tmp_path)
        return raised.type

    only(scripts)
    assert outcome() is pytest.skip.Exception
    monkeypatch.setenv("REQUIRE_PROGRAMS", "true")
    assert outcome() is pytest.fail.Exception


@pytest.mark.parametrize("has_npm", [False, True])
def test_make_runs_the_tests_with_or_without_npm(only, tmp_path, has_npm):
    make = programs.find_program("make")
    only({"npm": "echo npm ran", "touch": ""} if has_npm else {})
    installed = (".venv/bin/python", ".venv/bin/pip", ".venv/.local", ".venv/.dev")
    for name in ("package.json", "pyproject.toml", "constraints.txt", *installed):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "Makefile").symlink_to(ROOT / "Makefile")
    (tmp_path / ".venv/bin/pytest").write_text("#!/bin/sh\necho pytest ran\n")
    (tmp_path / ".venv/bin/pytest").chmod(0o755)
    ran = subprocess.run(
        [make, "test-e2e"], cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )

    assert (ran.returncode, "pytest ran" in ran.stdout) == (0, True), ran.stderr
    assert ("npm ran" in ran.stdout, "npm is missing" in ran.stdout) == (has_npm, not has_npm)
