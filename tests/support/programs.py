"""External programs that some tests need. A test skips if one is missing, or is installed and can't do the job."""

import os
import shutil
import subprocess

import pytest

# Tried, since some builds give their version as "dev".
NEEDS_COMPOSE_2_24 = "{name: probe, services: {one: {image: none, env_file: [{path: absent, required: false}]}}}"


def find_program(*names, path=None):
    """The first of these that runs. Ubuntu's `chromium-browser`, for one, may only say how to install Chromium."""
    found = filter(None, (shutil.which(name, path=path) for name in names))
    return next((program for program in found if _output(program, "--version")), None) or lacking(names[0])


def find_compose():
    """The command. `docker` may lack the plugin, and Debian's `docker-compose` is too old for our file."""
    for name, *words in (["docker", "compose"], ["docker-compose"]):
        program = shutil.which(name)
        if program and _output(program, *words, "--file", "-", "config", stdin=NEEDS_COMPOSE_2_24):
            return [program, *words]
    return lacking("Docker Compose 2.24 or later")


def find_pdflatex(*packages):
    program, kpsewhich = find_program("pdflatex"), find_program("kpsewhich")
    for package in packages:
        if not _output(kpsewhich, f"{package}.sty"):
            lacking(f"LaTeX's {package} package")
    return program


def lacking(name):
    """Skips the test, or fails it under `.ci/run`. That does not go by `CI`, which anyone's pipeline sets."""
    (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"{name} is not installed")


def _output(*command, stdin=""):
    """Empty if it fails."""
    ran = subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace")
    return "" if ran.returncode else ran.stdout
