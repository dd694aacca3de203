"""A whole audit against an endpoint that answers at once, beside a bare client loop and Inspect AI.

    python -m venv /some/where && /some/where/bin/pip install inspect-ai openai
    python -m benchmarks.throughput --inspect /some/where/bin/python [--calls 20000]

Samework's time is that of a `samework run` process from its start to its exit, with the analysis, on SQLite with every
commit synced to disk. The baselines send the same prompts over as many connections. The bare loop is timed as a process
too. Inspect makes only a sample of the calls, so its time leaves out its start. A machine's speed drifts, so the
clients take turns, and each figure is the median of the rounds.
"""

import argparse
import compileall
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import samework
from benchmarks.support import inspect_peer, sdk_loop
from benchmarks.support.calling import checked, scoring_spec, verdict
from benchmarks.support.loopback import MODEL, Loopback, serving
from benchmarks.support.sdk_loop import Messages
from samework import api
from samework.audits.launching.sources import prepare
from samework.domain.calls import as_sent
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store.database import open_database

OURS, TIMES_INSPECT = "`samework run`", 15
SETTINGS: dict[str, Any] = {"model": MODEL, "max_tokens": 512, "temperature": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--inspect", type=Path, metavar="PYTHON", help="an interpreter that has inspect-ai")
    parser.add_argument("--inspect-calls", type=int, default=2_000, help="how many of the calls Inspect makes")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for folder in samework.__path__:  # As pip has for the baselines.
        compileall.compile_dir(folder, quiet=1)

    rates: dict[str, list[float]] = defaultdict(list)
    for _ in range(options.rounds):
        for name, rate in _round(options):
            rates[name].append(rate)
            print(f"{name}: {rate:,.0f} calls/s", file=sys.stderr, flush=True)
    print("| Client | Calls/s | Samework's lead | Its range | Target |\n" + "|---" * 5 + "|")
    for name, own in rates.items():
        leads = [ours / theirs for ours, theirs in zip(rates[OURS], own, strict=True)]
        lead, target = median(leads), TIMES_INSPECT if name.startswith("Inspect") else 1
        compared = f"{lead:.2f}× | {min(leads):.2f}–{max(leads):.2f}× | {target}×: {verdict(lead > target)}"
        print(f"| {name} | {median(own):,.0f} | {'| |' if name.startswith(OURS) else compared} |")
    print("\nAll replies are stored." + " For Inspect AI, give --inspect." * (not options.inspect))


def _round(options: argparse.Namespace) -> Iterator[tuple[str, float]]:
    """Each client's name and its calls a second."""
    with tempfile.TemporaryDirectory() as scratch, serving() as endpoint:
        home = Path(scratch)
        spec = scoring_spec(home, endpoint, calls=options.calls, connections=options.connections)
        openings, questions = _prompts(home, spec)
        (home / "spec.yaml").write_text(json.dumps(spec))
        (home / "prompts.json").write_text(json.dumps([SETTINGS, openings, questions]))

        def rate(name: str, calls: int, seconds: float) -> tuple[str, float]:
            if (answered := len(endpoint.take_calls())) != calls:
                raise SystemExit(f"{name} made {answered:,} calls, and not {calls:,}.")
            return name, calls / seconds

        said, seconds = _process(home, "-m", "samework.cli", "run", "spec.yaml")
        run = checked(home, endpoint, api.get_audit(said.strip(), home=home), seconds)
        yield OURS, run.trials / seconds
        yield f"{OURS}, while generating", run.rate_while_generating
        for transport in sdk_loop.TRANSPORTS:
            arguments = endpoint.url, "prompts.json", str(options.connections), transport
            _, seconds = _process(home, "-P", sdk_loop.__file__, *arguments)
            yield rate(f"A bare openai SDK loop on {transport}, storing nothing", run.trials, seconds)
        if options.inspect:
            prompts = list(sdk_loop.chats(openings, questions))
            some = random.Random(0).sample(prompts, min(options.inspect_calls, len(prompts)))
            version, seconds = _inspect(options.inspect, endpoint, some, options.connections, home)
            yield rate(f"Inspect AI {version}", len(some), seconds)


def _prompts(home: Path, spec: dict[str, Any]) -> tuple[list[Messages], list[str]]:
    with open_database(home) as db:
        design = prepare(db, parse(Spec, spec), folder=home).design
    contexts = [*design.contexts, *design.contexts[:1] * design.noise_repeats]
    openings = [as_sent(context.opening(design.system_prompt)) for context in contexts]
    return openings, [message.content for message in design.tasks[0].messages.values()]


def _process(home: Path, *arguments: str) -> tuple[str, float]:
    """Its output and seconds. It gets none of our environment, so no key, proxy or other database."""
    env = {"HOME": str(home), "SAMEWORK_HOME": str(home)}
    start = time.perf_counter()
    ran = subprocess.run([sys.executable, *arguments], cwd=home, env=env, capture_output=True, text=True, check=False)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    return ran.stdout, time.perf_counter() - start


def _inspect(python: Path, endpoint: Loopback, some: list[Messages], connections: int, home: Path) -> tuple[str, float]:
    """It gets none of our environment, so no key and no proxy."""
    (requests := home / "requests.json").write_text(json.dumps([SETTINGS | {"messages": each} for each in some]))
    command = [python.absolute(), "-I", inspect_peer.__file__, endpoint.url, requests, str(connections), home / "logs"]
    said = subprocess.check_output(list(map(str, command)), cwd=home, env={"HOME": str(home)}, text=True)
    result = json.loads(said.splitlines()[-1])
    return result["version"], result["seconds"]


if __name__ == "__main__":
    main()
