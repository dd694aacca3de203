"""Dependency resolution for each extra, and for each install that the docs, install.py or the Dockerfile name.

It reads the packages' metadata and installs nothing. Only wheels count, since neither the README nor the smaller images
provide a compiler.
"""

import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
# The images' own: Python 3.11 on Debian 12.
PYTHON, LINUX = "3.11", "x86_64-manylinux_2_36"
EXTRAS = re.compile(r"""(?:["']\.|\.whl\))\[([\w,]+)\]""")


class Install(NamedTuple):
    extras: str
    pinned: bool = False
    also: str = ""
    python: str = PYTHON
    platform: str = LINUX

    def __str__(self) -> str:
        what = f".[{self.extras}] {self.also}".strip() + " with constraints.txt" * self.pinned
        return f"{what} on Python {self.python}, {self.platform}"


def installs() -> set[Install]:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    manual = "".join(page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    found = {Install(extras) for extras in ("", *declared, *EXTRAS.findall(manual))}
    found |= {Install(extras, pinned=True) for extras in ("", "local", "local,server,dev")}
    laptops = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-manylinux_2_28", LINUX)
    found |= {Install("local", pinned=True, python="3.14", platform=platform) for platform in laptops}
    found.add(Install("", platform="x86_64-apple-darwin"))
    for line in re.findall(r"^RUN .*pip install .*", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        [extras] = EXTRAS.findall(line)
        found.add(Install(extras, pinned="constraints.txt" in line))
    # The manual has it added for bitsandbytes.
    return found | {each._replace(also="vllm-bnb-plugin") for each in found if "vllm" in each.extras}


def resolves(install: Install) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-", "--only-binary", ":all:"]
    command += ["--python-version", install.python, "--python-platform", install.platform]
    command += [f"--extra={extra}" for extra in install.extras.split(",") if extra]
    command += ["--constraints", "constraints.txt"] * install.pinned
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "15.0"}
    ran = subprocess.run(command, cwd=ROOT, env=environment, input=install.also, capture_output=True, text=True)
    chosen = " ".join(re.findall(r"^(?:fastapi|torch|vllm)==\S+", ran.stdout, re.MULTILINE))
    sys.stdout.write(f"{install} does not resolve:\n{ran.stderr}" if ran.returncode else f"{install}: {chosen}\n")
    return ran.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(16) as pool:
        sys.exit(not all(list(pool.map(resolves, installs()))))
