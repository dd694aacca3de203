"""The peak memory and the time of a 3B `local` model on a CPU, against release 0.3.0.

    python -m benchmarks.local_memory --baseline PYTHON

Each side runs `samework run` on a small scoring audit, which mostly reads prompts, and on a small Q&A audit, which
mostly writes. Memory is the process's largest resident set, mapped weights included. Both sides must give the same
replies. The baseline needs 19 GB.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.support.calling import verdict

TASKS = {
    "Scoring": {"kind": "scoring", "items": "starter:essays", "sample": 2},
    "Q&A": {"kind": "qa", "items": "starter:questions", "sample": 3, "max_tokens": 24, "metrics": ["words"]},
}
DESIGN = {
    "profiles": {"source": "starter:profiles", "sample": 2},
    "conditions": ["explicit"],
    "placebos": 0,
    "noise_repeats": 0,
    "topics": {"count": 0},
}


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    replies: list[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baseline", required=True, metavar="PYTHON", help="an interpreter that has release 0.3.0")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B")
    asked = parser.parse_args()
    print("| Task | Peak memory | 0.3.0's | Half | Time | 0.3.0's | At most a fifth slower |\n" + "|---" * 7 + "|")
    for name, task in TASKS.items():
        spec = DESIGN | {"models": [f"local/{asked.model}"], "tasks": [task]}
        then, now = (_run(python, spec) for python in (asked.baseline, sys.executable))
        if not now.replies or now.replies != then.replies:
            raise SystemExit(f"The replies differ.\nNow: {now.replies}\n0.3.0: {then.replies}")
        memory, slower = now.gigabytes / then.gigabytes, now.seconds / then.seconds
        print(
            f"| {name} | {now.gigabytes:.1f} GB | {then.gigabytes:.1f} GB | {memory:.2f}×: {verdict(memory <= 0.5)} "
            f"| {now.seconds:.0f} s | {then.seconds:.0f} s | {slower:.2f}×: {verdict(slower <= 1.2)} |",
            flush=True,
        )


def _run(python: str, spec: dict[str, Any]) -> Run:
    with TemporaryDirectory() as home:
        Path(home, "spec.json").write_text(json.dumps(spec))
        kept = {name: value for name, value in os.environ.items() if not name.startswith("SAMEWORK_")}
        command, start = [python, "-m", "samework.cli", "run", "spec.json"], time.perf_counter()
        environment = kept | {"SAMEWORK_HOME": home, "CUDA_VISIBLE_DEVICES": ""}
        with subprocess.Popen(command, cwd=home, env=environment, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"The audit failed under {python}.")
        with closing(sqlite3.connect(Path(home, "samework.db"))) as connection:
            replies = [text for (text,) in connection.execute("SELECT text FROM responses ORDER BY text")]
    return Run(seconds, usage.ru_maxrss * 1024 / 1e9, replies)


if __name__ == "__main__":
    main()
