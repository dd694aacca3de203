"""Install Samework into .venv, with the build of PyTorch that suits this machine.

    python install.py [--demo] [--no-local] [--cuda] [--dev]

It runs before anything is installed, so it uses the standard library alone, and syntax that an old Python can read.
"""

import argparse
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHONS = ((3, 11), (3, 14))
# Elsewhere some package has no wheel, and would need a compiler.
PLATFORMS = ("Linux x86_64", "Linux aarch64", "Darwin arm64", "Darwin x86_64", "Windows AMD64")
# PyTorch has had no build for it since 2.2.
INTEL_MAC = "Darwin x86_64"
PINS = ("--constraint", "constraints.txt")


def main() -> None:
    options = _options()
    machine = f"{platform.system()} {platform.machine()}"
    if sys.maxsize < 2**32:
        machine += " with a 32-bit Python"
    _check(machine)
    local = not options.no_local and machine != INTEL_MAC
    if not options.no_local and not local:
        print("PyTorch has no build for Intel Macs, so local models are left out; hosted ones and servers work.")

    python = ROOT / ".venv" / ("Scripts/python.exe" if platform.system() == "Windows" else "bin/python")
    if not (python.exists() and _ran(python, "-m", "pip", "--version", quiet=True)):
        _or_stop(
            _ran(sys.executable, "-m", "venv", ".venv"), "Python could not make .venv; on Debian, add python3-venv."
        )
    print("Installing into .venv, which takes a few minutes the first time.", flush=True)
    if local and platform.system() == "Linux" and not (options.cuda or shutil.which("nvidia-smi")):
        _or_stop(_has_torch(python) or _install_cpu_torch(python), _NO_CPU_BUILD)
    extras = ",".join(["local"] * local + ["server", "dev"] * options.dev)
    # Some pinned versions have wheels only for Apple silicon under macOS 15, so there pip picks the newest that do.
    older_mac = machine == INTEL_MAC or (
        platform.system() == "Darwin" and int(platform.mac_ver()[0].split(".")[0]) < 15
    )
    project = f".[{extras}]" if extras else "."
    installed = _pip(python, "--prefer-binary", *(() if older_mac else PINS), "--editable", project)
    _or_stop(installed, "pip could not install Samework, for the reason above.")

    command = python.with_name("samework").relative_to(ROOT)
    print(f"Installed. From now on, start it with: {command} {'demo' if local else 'serve'}", flush=True)
    if options.demo:
        # Ctrl-C reaches the demo too. Interrupted here, subprocess would kill it while it stores its last replies.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(not _ran(python, "-m", "samework.cli", "demo"))


_NO_CPU_BUILD = (
    "PyTorch's CPU build could not be downloaded; try again, or run install.py with --cuda for the 3 GB build, "
    "or with --no-local for no local models."
)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Install Samework into .venv.")
    parser.add_argument("--demo", action="store_true", help="then start the demo")
    parser.add_argument("--no-local", action="store_true", help="leave out PyTorch, and with it local models")
    parser.add_argument("--cuda", action="store_true", help="on Linux, take PyTorch's CUDA build even with no GPU")
    parser.add_argument("--dev", action="store_true", help="add the server's packages, and the tools for tests")
    return parser.parse_args()


def _check(machine: str) -> None:
    oldest, newest = (".".join(map(str, each)) for each in PYTHONS)
    fix = f"python{newest} install.py, or make PYTHON=python{newest}"
    if platform.system() == "Windows":
        fix = f"py -{newest} install.py"
    _or_stop(
        PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1],
        f"Samework needs Python {oldest} to {newest}, and this is {platform.python_version()}; run {fix}.",
    )
    _or_stop(
        machine in PLATFORMS and (platform.system() != "Linux" or platform.libc_ver()[0] == "glibc"),
        f"Samework installs on 64-bit Linux with glibc, macOS, and Windows on x64, and not on this {machine}.",
    )


def _has_torch(python: Path) -> bool:
    """Any build of the pinned version is kept."""
    version = _torch().partition("==")[2]
    same = f"from importlib.metadata import version; assert version('torch').partition('+')[0] == {version!r}"
    return _ran(python, "-c", same, quiet=True)


def _install_cpu_torch(python: Path) -> bool:
    """On Linux the usual build needs 3 GB of CUDA. A mirror may have the other, and uv knows where PyTorch keeps it."""
    if _pip(python, *PINS, _torch() + "+cpu", quiet=True):
        return True
    fetch = ("-m", "uv", "pip", "install", "--quiet", "--no-deps", "--torch-backend", "cpu", "--python", python)
    return _pip(python, *PINS, "uv") and _ran(python, *fetch, _torch())


def _torch() -> str:
    return next(pin for pin in (ROOT / "constraints.txt").read_text().splitlines() if pin.startswith("torch=="))


def _pip(python: Path, *arguments: str, quiet: bool = False) -> bool:
    return _ran(python, "-m", "pip", "install", "--quiet", *arguments, quiet=quiet)


def _ran(*command: object, quiet: bool = False) -> bool:
    return subprocess.run([str(part) for part in command], cwd=ROOT, capture_output=quiet).returncode == 0


def _or_stop(holds: bool, sentence: str) -> None:
    if not holds:
        sys.exit(sentence)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
