"""A peer for local models: llama.cpp's server, given prompts as tokens."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener


@dataclass(frozen=True)
class Served:
    """`seconds` includes loading the model. `logprobs` has each reply's likeliest first tokens."""

    seconds: float
    logprobs: list[dict[int, float]]


def serve(server: Path, weights: Path, prompts: Sequence[tuple[list[int], int]]) -> Served:
    """Each prompt comes with the number of tokens to write. One slot takes them sorted, which suits its cache best."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    context = max(len(tokens) + count for tokens, count in prompts) + 1
    options = {"model": weights, "port": port, "ctx-size": context, "parallel": 1, "threads": os.cpu_count()}
    command = [server, *(part for name, value in options.items() for part in (f"--{name}", str(value)))]
    start, found = time.perf_counter(), {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_up(port):
                if process.poll() is not None:
                    raise SystemExit(f"llama.cpp's server did not start on {weights}.")
                time.sleep(0.05)
            for at, (tokens, count) in sorted(enumerate(prompts), key=lambda each: each[1]):
                body = {"prompt": tokens, "n_predict": count, "temperature": 0, "n_probs": 20}
                first = _ask(port, "completion", json.dumps(body).encode())["completion_probabilities"][0]
                found[at] = {each["id"]: each["logprob"] for each in first["top_logprobs"]}
            return Served(time.perf_counter() - start, [found[at] for at in range(len(prompts))])
        finally:
            process.terminate()


def _is_up(port: int) -> bool:
    try:
        return bool(_ask(port, "health"))
    except OSError:
        return False


def _ask(port: int, path: str, body: bytes | None = None) -> Any:
    request = Request(f"http://127.0.0.1:{port}/{path}", body, {"content-type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer)
