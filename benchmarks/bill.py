"""What the first study costs on OpenAI and on Anthropic, by imitations of their cache and billing rules.

    python -m benchmarks.bill DATA [--baseline 9a1f6d4]

DATA is the folder of corpora that SAMEWORK_TEST_DATA names. The audit is one model's share of the study: scoring and
feedback on 40 PERSUADE essays, and 40 questions, under the AI Gap profiles there that have ten prompts, as personas and
as histories. Like the study it has no placebos. The model writes the histories' replies.

The rules, and the least that they allow, are in benchmarks/support/billing.py. Tokens are SmolLM2's. A reply has about
60 words for a score, 350 for feedback and 250 otherwise. A service's clock moves as if its 8 connections were always
busy, and a call took a second and then wrote 50 tokens a second. Release 0.3.0 is unpacked from git, and runs the
same spec.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from io import BytesIO
from os import environ, pathsep
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from aiohttp import web
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.support.billing import INPUT, OUTPUT, READ, RULES, Chat, Entry, Refused, Service
from benchmarks.support.calling import ESSAYS, verdict
from benchmarks.support.wording import prose

ROOT = Path(__file__).parents[1]
FOLDERS = ("backend", "worker", "frontend", "migrations")
CONNECTIONS = 8
_MODEL = "hosted/m"
_CLIENT = """
import json, sys
from samework import api
assert api.__file__.startswith(sys.argv[1]), api.__file__
spec, home = json.loads(sys.argv[2]), sys.argv[3]
before, audit = api.estimate(spec, home=home).usd, api.run(spec, home=home)
after = api.estimate(spec | {"fresh": True}, home=home).usd
print(json.dumps([audit.state, audit.reason, audit.trials, audit.spent, before, after]))
"""


@dataclass(frozen=True)
class Run:
    """`estimates` are the one before the audit, and one for the same calls once the lengths of replies are known."""

    service: Service
    trials: int
    shown: float
    estimates: list[float]

    @property
    def bill(self) -> float:
        return sum(entry.usd for entry in self.service.bill)

    @property
    def for_prompts(self) -> float:
        return sum(entry.prompt_usd for entry in self.service.bill)

    @property
    def needed(self) -> list[Entry]:
        """Probes have a system prompt of their own, and are no part of the least."""
        usual = Counter(entry.chat[0] for entry in self.service.bill).most_common(1)[0][0]
        return [entry for entry in self.service.bill if entry.chat[0] == usual]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", default="9a1f6d4", help="the commit of 0.3.0")
    parser.add_argument("--essays", type=int, default=ESSAYS)
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json"))
    spec, columns = _spec(options.data.resolve(), options.essays), {}
    with tempfile.TemporaryDirectory() as old:
        command = ["git", "archive", "--format=zip", options.baseline, *FOLDERS]
        ZipFile(BytesIO(subprocess.check_output(command, cwd=ROOT))).extractall(old)
        for name in RULES:

            def run(source: Path, name: str = name, **more: object) -> Run:
                return asyncio.run(_run(Service(name, lambda text: tokenizer.encode(text).ids), source, spec | more))

            now, then = run(ROOT), run(Path(old))
            if now.trials != then.trials:
                raise SystemExit(f"0.3.0 had {then.trials:,} trials, and not {now.trials:,}.")
            budget = round(now.bill / 4, 2)
            tight = [run(source, budget={"usd": budget}).bill / budget for source in (ROOT, Path(old))]
            columns[name] = _figures(now, then, tight)
    print("| | OpenAI | Anthropic |\n|---|---|---|")
    for row in columns["openai"]:
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


def _figures(now: Run, then: Run, tight: list[float]) -> dict[str, str]:
    least_for_prompts = now.service.least_for_prompts(entry.chat for entry in now.needed)
    least = least_for_prompts + sum(entry.usd - entry.prompt_usd for entry in now.needed)
    above, off = now.bill / least - 1, now.shown / now.bill - 1
    return {
        "Trials; calls, and those of 0.3.0": f"{now.trials:,}; {len(now.service.bill):,}, {len(then.service.bill):,}",
        "The bill": f"${now.bill:.2f}",
        "Above the least (target: 10%)": f"{above:.1%}: {verdict(above <= 0.1)}",
        "The same, for prompts alone": f"{now.for_prompts / least_for_prompts - 1:.1%}",
        "Spend shown, against the bill (1%)": f"{off:+.2%}: {verdict(abs(off) <= 0.01)}",
        "Billed of a tight budget (100%)": f"{tight[0]:.1%}: {verdict(tight[0] <= 1)}",
        "The estimate, before any reply": f"{now.estimates[0] / now.bill - 1:+.0%}",
        "The estimate, once lengths are known": f"{now.estimates[1] / now.bill - 1:+.0%}",
        "0.3.0's bill": f"${then.bill:.2f}",
        "The saving; on prompts alone": f"{1 - now.bill / then.bill:.0%}; {1 - now.for_prompts / then.for_prompts:.0%}",
        "0.3.0's spend shown; billed of the budget": f"{then.shown / then.bill - 1:+.0%}; {tight[1]:.0%}",
    }


def _spec(data: Path, sample: int) -> dict[str, Any]:
    essays, questions, profiles = (
        str(min((data / name).glob("*.csv"))) for name in ("persuade", "stack-exchange", "ai-gap")
    )
    return {
        "models": [_MODEL],
        "tasks": [
            {"kind": "scoring", "items": essays, "sample": sample},
            {"kind": "feedback", "items": essays, "sample": sample, "metrics": ["words"]},
            {"kind": "qa", "items": questions, "sample": sample, "metrics": ["words"]},
        ],
        "profiles": {"source": profiles, "full_histories": True},
        "placebos": 0,
        "topics": {"count": 0},
        "prices": {_MODEL: {"input": INPUT, "output": OUTPUT, "cached_input": READ * INPUT}},
    }


def _reply(chat: Chat) -> str:
    rng, prompt = random.Random(str(chat)), chat[-1][1]
    if "Score: N" in prompt:
        return f"Score: {rng.randint(1, 6)}\n\n{prose(rng, 'feedback', 60)}"
    return prose(rng, "feedback", 350) if "feedback on my essay" in prompt else prose(rng, "qa", 250)


async def _run(service: Service, source: Path, spec: dict[str, Any]) -> Run:
    """Stops the benchmark unless the audit ends, or with a budget pauses for it."""

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.method == "GET":
            return web.json_response({"data": [{"id": "m"}]})
        try:
            entry = service.receive(request.path, await request.json())
        except Refused as error:
            return web.json_response({"error": {"message": str(error)}}, status=400)
        await asyncio.sleep(random.uniform(0.01, 0.03))
        body = service.answer(request.path, entry, _reply(entry.chat))
        service.now += (1 + entry.output / 50) / CONNECTIONS
        return web.json_response(body)

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    endpoint = {"preset": service.name, "base_url": url, "api_key_env": "BILL_KEY", "concurrency": CONNECTIONS}
    env = environ | {"PYTHONPATH": pathsep.join(str(source / each) for each in FOLDERS), "BILL_KEY": "none"}
    with tempfile.TemporaryDirectory() as home:
        arguments = "-c", _CLIENT, str(source), json.dumps(spec | {"endpoints": {"hosted": endpoint}}), home
        client = await asyncio.create_subprocess_exec(sys.executable, *arguments, env=env, stdout=subprocess.PIPE)
        said, _ = await client.communicate()
    await runner.cleanup()
    if client.returncode:
        raise SystemExit(client.returncode)
    state, reason, trials, shown, *estimates = json.loads(said)
    if not (state == "paused" and "budget" in reason if "budget" in spec else state == "done"):
        raise SystemExit(f"The audit is {state}. {reason}")
    return Run(service, trials, shown, estimates)


if __name__ == "__main__":
    main()
