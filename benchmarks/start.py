"""How long `samework --help` and `samework serve` take to start, beside importing torch.

python -m benchmarks.start [--runs N]
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

SAMEWORK = [sys.executable, "-m", "samework.cli"]


def to_the_end(*command: str) -> float:
    start = perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return perf_counter() - start


def to_the_first_page() -> float:
    start, command = perf_counter(), [*SAMEWORK, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            link = re.findall(r"http://\S+", server.stdout.readline())[0]
            build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(link).read()
            return perf_counter() - start
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    steps: dict[str, Callable[[], float]] = {
        "`samework --help`": lambda: to_the_end(*SAMEWORK, "--help"),
        "`samework serve`, to its first page": to_the_first_page,
        "`import torch` alone": lambda: to_the_end(sys.executable, "-c", "import torch"),
    }
    print("| Start | Median |\n|---|---|")
    with TemporaryDirectory() as home:
        for name in ("SAMEWORK_DATABASE_URL", "SAMEWORK_BROKER_URL", "SAMEWORK_PUBLIC_URL", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        os.environ["SAMEWORK_HOME"] = home
        for name, step in steps.items():
            print(f"| {name} | {median(step() for _ in range(runs)):.2f} s |", flush=True)


if __name__ == "__main__":
    main()
