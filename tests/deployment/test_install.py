"""install.py on machines that the tests don't run on: what it would run there, or the sentence that it stops with."""

import os
import signal
import subprocess
import sys

import pytest

import install

LINUX = {"system": "Linux", "machine": "x86_64"}


@pytest.fixture
def installing(monkeypatch):
    """Gives the commands that were run. Those that hold any of `failing` fail."""

    def run(
        *flags, system, machine, python=(3, 12), bits=64, gpu=False, libc="glibc", macos="15.1", failing=("importlib",)
    ):
        commands = []

        def ran(*command, quiet=False):
            commands.append(" ".join(map(str, command)))
            return not any(words in commands[-1] for words in failing)

        answers = {"system": system, "machine": machine, "libc_ver": (libc, ""), "mac_ver": (macos, "", "")}
        with monkeypatch.context() as patch:
            for name, answer in answers.items():
                patch.setattr(install.platform, name, lambda answer=answer: answer)
            patch.setattr(install.shutil, "which", lambda name: gpu)
            patch.setattr(install.sys, "version_info", python)
            patch.setattr(install.sys, "maxsize", 2 ** (bits - 1) - 1)
            patch.setattr(install.sys, "argv", ["install.py", *flags])
            patch.setattr(install, "_ran", ran)
            install.main()
        return commands

    return run


def test_linux_without_a_gpu_gets_the_cpu_build_before_anything_that_needs_torch(installing):
    *_, torch, project = installing(**LINUX)
    assert torch.endswith("+cpu")
    assert project.endswith("--constraint constraints.txt --editable .[local]")

    *_, torch, project = installing(**LINUX, failing=("importlib", "+cpu"))
    assert "--torch-backend cpu" in torch


def test_without_a_cpu_build_it_stops_and_never_falls_back_on_cuda(installing):
    with pytest.raises(SystemExit, match="--cuda"):
        installing(**LINUX, failing=("importlib", "cpu"))


@pytest.mark.parametrize(
    ("flags", "machine", "last"),
    [
        ((), LINUX | {"gpu": True}, "constraints.txt --editable .[local]"),
        (("--cuda", "--dev"), LINUX, "constraints.txt --editable .[local,server,dev]"),
        (("--no-local",), LINUX, "constraints.txt --editable ."),
        ((), {"system": "Windows", "machine": "AMD64"}, "constraints.txt --editable .[local]"),
        ((), {"system": "Darwin", "machine": "arm64", "macos": "14.6"}, "--prefer-binary --editable .[local]"),
        ((), {"system": "Darwin", "machine": "x86_64"}, "--prefer-binary --editable ."),
    ],
)
def test_other_machines_take_what_pip_chooses(installing, flags, machine, last):
    commands = installing(*flags, **machine)
    assert commands[-1].endswith(last)
    assert not any("torch==" in command for command in commands)
    assert ("python.exe" in commands[-1]) == (machine["system"] == "Windows")


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        (LINUX | {"python": (3, 10)}, "needs Python 3.11 to 3.14"),
        (LINUX | {"python": (3, 15)}, "needs Python 3.11 to 3.14"),
        (LINUX | {"libc": ""}, "with glibc"),
        ({"system": "Windows", "machine": "ARM64"}, "Windows ARM64"),
        ({"system": "Windows", "machine": "AMD64", "bits": 32}, "32-bit Python"),
        ({"system": "Windows", "machine": "AMD64", "python": (3, 10)}, "run py -3.14 install.py"),
    ],
)
def test_an_unsupported_python_or_platform_gets_one_sentence(installing, machine, words):
    with pytest.raises(SystemExit, match=words) as stopped:
        installing(**machine)
    assert ". " not in stopped.value.code


DEMO = """
import time
try:
    print("started", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(0.5)
    print("stored")
"""
INSTALLER = f"""
import signal, sys, install
signal.signal(signal.SIGINT, signal.default_int_handler)
ran = install._ran
install._ran = lambda *command, quiet=False: command[-1] != "demo" or ran(sys.executable, "-c", {DEMO!r})
install.main()
"""


def test_ctrl_c_lets_the_demo_stop_by_itself():
    command = [sys.executable, "-c", INSTALLER, "--demo", "--no-local"]
    with subprocess.Popen(command, cwd=install.ROOT, stdout=subprocess.PIPE, text=True, start_new_session=True) as run:
        assert "started\n" in run.stdout
        os.killpg(run.pid, signal.SIGINT)
        assert (run.stdout.read(), run.wait()) == ("stored\n", 0)
