"""How long `samework` takes to start, beside an earlier release.

    python -m benchmarks.start [--baseline PYTHON] [--runs N]

The two take turns, each on a data folder of its own that holds the recorded example. A first run, which is not timed,
makes that folder and caches the bytecode. The second page is asked for the moment that the first has arrived.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.support.calling import verdict

STEPS = {
    "`samework --help`": None,
    "`samework serve`, to its first page (the audits)": 0.5,
    "The same, and then New audit": None,
}
"""Each with the share of the baseline's time that it may take."""
_UNSET = ("SAMEWORK_DATABASE_URL", "SAMEWORK_BROKER_URL", "SAMEWORK_PUBLIC_URL", "PYTHONDONTWRITEBYTECODE")


def timed(python: Path, home: Path, *, first: bool = False) -> list[float]:
    """The seconds of each of the `STEPS`."""
    command = [python.absolute(), "-m", "samework.cli"]
    env = {name: value for name, value in os.environ.items() if name not in _UNSET} | {"SAMEWORK_HOME": str(home)}
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    start = perf_counter()
    subprocess.run([*command, "--help"], env=env, check=True, capture_output=True)
    seconds, start = [perf_counter() - start], perf_counter()
    command += ["serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            link = re.findall(r"http://\S+", server.stdout.readline())[0]
            for url, words in ((link, "Same work," if first else "Launched"), (urljoin(link, "/audits/new"), "<form")):
                if words not in browser.open(url).read().decode():
                    raise SystemExit(f"{python} served the wrong page.")
                seconds.append(perf_counter() - start)
            if first:
                browser.open(urljoin(link, "/audits/example"), b"").read()
        finally:
            server.terminate()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baseline", type=Path, metavar="PYTHON", help="an interpreter that has release 0.3.0")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        pythons = filter(None, (Path(sys.executable), options.baseline))
        sides = [(python, Path(scratch, str(number))) for number, python in enumerate(pythons)]
        for side in sides:
            timed(*side, first=True)
        runs = [[timed(*side) for side in sides] for _ in range(options.runs)]
    print("| Median start | Seconds | The baseline's | Ratio | Target |\n|---|---|---|---|---|")
    for step, (name, target) in enumerate(STEPS.items()):
        ours, *theirs = (median(run[side][step] for run in runs) for side in range(len(sides)))
        compared = " | | "
        if theirs:
            met = f"{target}: {verdict(ours <= target * theirs[0])}" if target else ""
            compared = f"{theirs[0]:.2f} | {ours / theirs[0]:.2f} | {met}"
        print(f"| {name} | {ours:.2f} | {compared} |")


if __name__ == "__main__":
    main()
