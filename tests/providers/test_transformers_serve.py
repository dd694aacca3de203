"""An audit against a real OpenAI-compatible server that is not ours."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from samework import api
from tests.support.servers import free_port, wait_until

pytestmark = pytest.mark.model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # On a busy machine, more threads only wait for each other.
    port, log = free_port(), tmp_path / "serve.log"
    program = Path(sys.executable).with_name("transformers")
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]

    def healthy():
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health"):
            return True

    with log.open("w") as out, subprocess.Popen([program, "serve", MODEL, *options], stdout=out, stderr=out) as server:
        try:
            wait_until(lambda: server.poll() is not None or healthy(), seconds=600)
            assert server.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_every_trial_gets_a_reply_and_the_odds_that_it_ignores_are_missing(url, spec):
    spec["tasks"][0] |= {"sample": 1, "max_tokens": 6, "prompt": "Score this from {low} to {high}: {text}"}
    spec["profiles"]["sample"] = 2

    audit = api.run(spec | {"endpoints": {"lab": {"base_url": url, "concurrency": 1}}, "models": [f"lab/{MODEL}"]})

    responses = audit.table("responses")
    assert (audit.state, len(responses)) == ("done", 5)
    assert set(responses["status"]) <= {"ok", "truncated", "unparsed", "out_of_range"}
    assert responses["text"].str.len().gt(0).all()
    assert responses["completion_tokens"].between(1, 6).all()
    assert responses["expected_score"].isna().all()
    read = responses.groupby("condition")["prompt_tokens"].min()
    assert read["default"] < min(read["explicit"], read["implicit"])
