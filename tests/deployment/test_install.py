"""install.py on machines that the tests don't run on: what it would run there, or the sentence that it stops with."""

import pytest

import install

LINUX = {"system": "Linux", "machine": "x86_64"}


@pytest.fixture
def installing(monkeypatch):
    """Gives the commands that were run. Those that hold any of `failing` fail."""

    def run(*flags, system, machine, python=(3, 12), gpu=False, libc="glibc", macos="15.1", failing=("importlib",)):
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
    ],
)
def test_an_unsupported_python_or_platform_gets_one_sentence(installing, machine, words):
    with pytest.raises(SystemExit, match=words) as stopped:
        installing(**machine)
    assert ". " not in stopped.value.code
