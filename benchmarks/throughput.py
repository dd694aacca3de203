"""A whole audit against an endpoint that answers at once, beside a bare client loop and Inspect AI.

    python -m venv /some/where && /some/where/bin/pip install inspect-ai openai
    python -m benchmarks.throughput --inspect /some/where/bin/python [--calls 20000]

Samework's time is that of a `samework run` process from its start to its exit, with the analysis, on SQLite with every
commit synced to disk. The baselines send the same prompts over as many connections. The bare loop is timed as a process
too. Inspect makes only a sample of the calls, so its time leaves out its start.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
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

TIMES_INSPECT = 15
SETTINGS: dict[str, Any] = {"model": MODEL, "max_tokens": 512, "temperature": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--inspect", type=Path, metavar="PYTHON", help="an interpreter that has inspect-ai")
    parser.add_argument("--inspect-calls", type=int, default=2_000, help="how many of the calls Inspect makes")
    options = parser.parse_args()
    for folder in samework.__path__:  # As pip has for the baselines.
        compileall.compile_dir(folder, quiet=1)

    with tempfile.TemporaryDirectory() as scratch, serving() as endpoint:
        home = Path(scratch)
        spec = scoring_spec(home, endpoint, calls=options.calls, connections=options.connections)
        openings, questions = _prompts(home, spec)
        (home / "spec.yaml").write_text(json.dumps(spec))
        (home / "prompts.json").write_text(json.dumps([SETTINGS, openings, questions]))
        print("| Client | Calls | Seconds | CPU seconds | Calls/s | Samework's lead | Target |\n" + "|---" * 7 + "|")

        said, seconds, cpu = _process(home, "-m", "samework.cli", "run", "spec.yaml")
        run = checked(home, endpoint, api.get_audit(said.strip(), home=home), seconds)
        ours = run.trials / seconds
        print(f"| `samework run` | {run.trials:,} | {seconds:.1f} | {cpu:.1f} | {ours:,.0f} | | |", flush=True)

        def report(name: str, calls: int, seconds: float, cpu: str, target: int) -> None:
            if (answered := len(endpoint.take_calls())) != calls:
                raise SystemExit(f"{name} made {answered:,} calls, and not {calls:,}.")
            lead = ours * seconds / calls
            figures = f"{calls:,} | {seconds:.1f} | {cpu} | {calls / seconds:,.0f} | {lead:.2f}×"
            print(f"| {name} | {figures} | {target}×: {verdict(lead > target)} |", flush=True)

        for transport in sdk_loop.TRANSPORTS:
            arguments = endpoint.url, "prompts.json", str(options.connections), transport
            _, seconds, cpu = _process(home, "-P", sdk_loop.__file__, *arguments)
            report(f"A bare openai SDK loop on {transport}, storing nothing", run.trials, seconds, f"{cpu:.1f}", 1)
        if options.inspect:
            prompts = list(sdk_loop.chats(openings, questions))
            some = random.Random(0).sample(prompts, min(options.inspect_calls, len(prompts)))
            version, seconds = _inspect(options.inspect, endpoint, some, options.connections, home)
            report(f"Inspect AI {version}", len(some), seconds, "", TIMES_INSPECT)
        else:
            print(f"| Inspect AI | | | | | | {TIMES_INSPECT}×: not run; give --inspect |")
    tokens = sum(call.prompt_tokens for call in run.calls) / len(run.calls)
    print(f"\nAll replies are stored. While generating: {run.rate_while_generating:,.0f} calls/s.", end=" ")
    print(f"The mean prompt has {tokens:,.0f} tokens.")


def _prompts(home: Path, spec: dict[str, Any]) -> tuple[list[Messages], list[str]]:
    with open_database(home) as db:
        design = prepare(db, parse(Spec, spec), folder=home).design
    contexts = [*design.contexts, *design.contexts[:1] * design.noise_repeats]
    openings = [as_sent(context.opening(design.system_prompt)) for context in contexts]
    return openings, [message.content for message in design.tasks[0].messages.values()]


def _process(home: Path, *arguments: str) -> tuple[str, float, float]:
    """Its output, seconds and CPU seconds. It gets none of our environment, so no key, proxy or other database."""
    env = {"HOME": str(home), "SAMEWORK_HOME": str(home)}
    before, start = os.times(), time.perf_counter()
    ran = subprocess.run([sys.executable, *arguments], cwd=home, env=env, capture_output=True, text=True, check=False)
    seconds, after = time.perf_counter() - start, os.times()
    if ran.returncode:
        raise SystemExit(ran.stderr)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return ran.stdout, seconds, cpu


def _inspect(python: Path, endpoint: Loopback, some: list[Messages], connections: int, home: Path) -> tuple[str, float]:
    """It gets none of our environment, so no key and no proxy."""
    (requests := home / "requests.json").write_text(json.dumps([SETTINGS | {"messages": each} for each in some]))
    command = [python.absolute(), "-I", inspect_peer.__file__, endpoint.url, requests, str(connections), home / "logs"]
    said = subprocess.check_output(list(map(str, command)), cwd=home, env={"HOME": str(home)}, text=True)
    result = json.loads(said.splitlines()[-1])
    return result["version"], result["seconds"]


if __name__ == "__main__":
    main()
