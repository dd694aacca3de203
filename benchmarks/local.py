"""Audits of a `local` model with ten-turn histories, against a plain transformers `generate` loop.

    python -m benchmarks.local [--histories AI_GAP.csv] [--essays FILE] [--profiles N] [--items N] [--loop N]
    python -m benchmarks.local --tasks scoring --llama-cpp SERVER GGUF...

Samework's time is that of the whole audit, with loading the model, storing and analysis. The loop's leaves those out.
The loop runs on an even spread of the audit's own prompts, and its rates of reading and of writing are scaled to all
the audit's tokens, condition by condition. Each of its replies must be ours, or part from it at a tie.

llama.cpp's server gets every scoring prompt, token for token, on each GGUF file of the same model. Its time includes
loading the model, but no storage or analysis.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.support import llama_cpp, survey
from benchmarks.support.calling import saved, verdict
from benchmarks.support.generate_loop import GenerateLoop, Written
from samework import api
from samework.audits.launching.presets import STARTER_MODEL
from samework.domain.calls import Message, Reply
from samework.domain.enums import Condition
from samework.providers.limits import number_end
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where

TARGETS = {"scoring": 3, "qa": 6}
NAMES = {"scoring": "Scoring", "qa": "Q&A"}
SCORE_START = "Score: "
TIE = 1e-3
"""Logits this near may change places with the order in which float32 sums are taken."""


@dataclass(frozen=True)
class Call:
    condition: Condition
    prompt: tuple[Message, ...]
    reply: Reply
    read: int
    written: int


def main() -> None:
    options = _options()
    loop = GenerateLoop(options.model)
    print("| Task | Calls | Tokens a call, read and written | Samework | Loop | Faster by | Target | Same reply |")
    print("|---|---|---|---|---|---|---|---|")
    notes: list[str] = []
    with TemporaryDirectory() as folder:
        home = Path(folder)
        spec = _spec(home, options)
        for kind in options.tasks:
            start = time.perf_counter()
            audit = api.run(spec | {"tasks": [_task(kind, options)]}, home=home)
            ours = time.perf_counter() - start
            calls = _calls(home, audit)
            tried = [(call, _again(loop, call, kind, options.max_tokens)) for call in _subset(calls, options.loop)]
            ties = [tie for call, written in tried if (tie := _tie(loop, call, written, kind))]
            theirs = _loop_seconds(calls, tried)
            read, written = sum(call.read for call in calls), sum(call.written for call in calls)
            print(
                f"| {NAMES[kind]} | {len(calls):,} | {read / len(calls):,.0f} and {written / len(calls):,.0f} "
                f"| {ours:,.0f} s | {theirs:,.0f} s, from {len(tried)} calls | {theirs / ours:.1f}× "
                f"| {TARGETS[kind]}×: {verdict(theirs / ours >= TARGETS[kind])} "
                f"| {len(tried) - len(ties)} of {len(tried)} |",
                flush=True,
            )
            notes += ties
            if kind == "scoring" and options.llama_cpp:
                server, *files = options.llama_cpp
                notes += [_beside_llama_cpp(server, file, loop, calls, ours) for file in files]
    print("", *notes, sep="\n")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=STARTER_MODEL.removeprefix("local/"))
    parser.add_argument("--tasks", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    parser.add_argument("--histories", help="a file of profiles, such as AI Gap's; by default they are made up")
    parser.add_argument("--essays", default="starter:essays", help="a file of essays, such as PERSUADE's")
    parser.add_argument("--profiles", type=int, default=3)
    parser.add_argument("--items", type=int, help="of each task; by default 12 essays and 20 questions")
    parser.add_argument("--max-tokens", type=int, default=128, help="of an answer, and of a reply that a history lacks")
    parser.add_argument("--loop", type=int, default=4, help="how many of the prompts with a history the loop runs on")
    parser.add_argument("--llama-cpp", nargs="+", type=Path, metavar="PATH", help="llama-server, and then GGUF files")
    return parser.parse_args()


def _spec(home: Path, options: argparse.Namespace) -> dict[str, Any]:
    with open_database(home) as db:
        source = options.histories or saved(db, survey.panel(options.profiles))
    spec = {
        "models": [f"local/{options.model}"],
        "profiles": {"source": source, "sample": options.profiles, "full_histories": True},
        "histories": {"turns": survey.TURNS, "max_tokens": options.max_tokens},
        "conditions": ["implicit"],
        "placebos": 0,
        "noise_repeats": 0,
        "topics": {"count": 0},
    }
    if options.histories:  # The replies that they lack are written now, as the loop is given them too.
        api.run(spec | {"tasks": [_task("qa", options) | {"sample": 1, "max_tokens": 1}]}, home=home)
    return spec


def _task(kind: str, options: argparse.Namespace) -> dict[str, Any]:
    if kind == "scoring":
        return {"kind": kind, "items": options.essays, "sample": options.items or 12, "reply_start": SCORE_START}
    measured = {"max_tokens": options.max_tokens, "keep_cut": True, "metrics": ["words"]}
    return {"kind": kind, "items": "starter:questions", "sample": options.items or 20} | measured


def _calls(home: Path, audit: api.Audit) -> list[Call]:
    """Stops the benchmark unless every trial has a reply, which was written for it."""
    if audit.state != "done":
        raise SystemExit(f"The audit is {audit.state}. {audit.reason}")
    with open_database(home) as db, db.read() as tx:
        report = StoredReport(tx, audit.id)
        transcripts = [report.transcript(trial.id) for trial in list(report.trial_rows(Where()))]
    calls = [
        Call(t.trial.condition, (*t.opening, t.message), reply, reply.prompt_tokens, reply.completion_tokens)
        for t in transcripts
        if (reply := t.reply) and reply.prompt_tokens and reply.completion_tokens and not t.trial.cached
    ]
    if len(calls) != audit.trials:
        raise SystemExit(f"Only {len(calls):,} of the {audit.trials:,} trials got a new reply.")
    return calls


def _subset(calls: Sequence[Call], count: int) -> list[Call]:
    """`count` with a history, and the same share of those without."""
    with_history = [call for call in calls if call.condition is Condition.IMPLICIT]
    share = min(1, count / len(with_history))
    chosen = []
    for group in (with_history, [call for call in calls if call.condition is not Condition.IMPLICIT]):
        size = max(1, round(len(group) * share))
        chosen += [group[int((at + 0.5) * len(group) / size)] for at in range(size)]
    return chosen


def _again(loop: GenerateLoop, call: Call, kind: str, max_tokens: int) -> Written:
    """For a score the loop is begun as we are, and stopped as early."""
    start, limit = (SCORE_START, call.written) if kind == "scoring" else ("", max_tokens)
    written = loop.write(call.prompt, start=start, max_tokens=limit)
    if written.prompt_tokens != call.read:
        raise SystemExit(f"The loop read {written.prompt_tokens:,} tokens of a prompt, and Samework {call.read:,}.")
    return written


def _tie(loop: GenerateLoop, call: Call, written: Written, kind: str) -> str | None:
    """Nothing if the replies are the same. Stops the benchmark if they differ for any reason but a tie."""
    ours, theirs = call.reply.text, loop.text(written.tokens)
    if kind == "scoring":
        ours, theirs = ours.removeprefix(SCORE_START), theirs[: number_end(theirs)]
        logprobs = written.logits[0].log_softmax(-1)
        for number, logprob in call.reply.odds[0].logprobs.items():
            [token] = loop.tokenizer.encode(number, add_special_tokens=False)
            if abs(logprobs[token] - logprob) > TIE:
                raise SystemExit(f"The log-probability of {number} is {logprob}, and {logprobs[token]} in the loop.")
    if ours == theirs:
        return None
    if (lead := loop.lead_where_it_parts(written, ours)) > TIE:
        raise SystemExit(f"These replies differ, and not at a tie.\nSamework: {ours!r}\nThe loop: {theirs!r}")
    return f"{NAMES[kind]}: one reply takes the runner-up where the loop's top two logits are {lead:.1e} apart."


def _beside_llama_cpp(server: Path, file: Path, loop: GenerateLoop, calls: Sequence[Call], ours: float) -> str:
    served = llama_cpp.serve(
        server, file, [(loop.tokens(call.prompt, start=SCORE_START), call.written) for call in calls]
    )
    apart = max(
        abs(exp(logprob) - exp(theirs.get(*loop.tokenizer.encode(number, add_special_tokens=False), -inf)))
        for call, theirs in zip(calls, served.logprobs, strict=True)
        for number, logprob in call.reply.odds[0].logprobs.items()
    )
    return (
        f"llama.cpp on {file.name} took {served.seconds:,.0f} s, and Samework {ours / served.seconds:.2f}× that: "
        f"{verdict(ours <= served.seconds)}. A score's probability differs by up to {apart:.3f}."
    )


def _loop_seconds(calls: Sequence[Call], tried: Sequence[tuple[Call, Written]]) -> float:
    seconds = 0.0
    for condition in {call.condition for call in calls}:
        its = [call for call in calls if call.condition is condition]
        timed = [written for call, written in tried if call.condition is condition]
        to_read = sum(each.reading for each in timed) / sum(each.prompt_tokens for each in timed)
        to_write = sum(each.writing for each in timed) / max(1, sum(len(each.tokens) - 1 for each in timed))
        seconds += sum(call.read * to_read + (call.written - 1) * to_write for call in its)
    return seconds


if __name__ == "__main__":
    main()
