"""A worker that starts vLLM itself, which a fake program plays."""

import json
import os
import sys
from pathlib import Path

from tests.providers.test_vllm_process import alive
from tests.support import school
from tests.support.traffic import assert_whole


def test_it_gets_through_two_models_and_leaves_no_server_behind(lab, spec, tmp_path, monkeypatch):
    program, record, models = tmp_path / "vllm", tmp_path / "starts", [tmp_path / "first", tmp_path / "second"]
    program.write_text(f"#!{sys.executable}\nfrom tests.providers.fake_vllm import serve\nserve()\n")
    program.chmod(0o755)
    for model in models:
        model.mkdir()
        for name in ("config.json", "model.safetensors", "chat_template.jinja"):
            (model / name).write_text("{}")
    with monkeypatch.context() as on_that_machine:
        on_that_machine.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        on_that_machine.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        on_that_machine.setenv("VLLM_FAKE_STARTS", str(record))
        lab.staff("api", "api", "metrics", "gpu")

    assert_whole(lab.run(school.small(spec) | {"models": [f"vllm/{model}" for model in models]}))
    lab.staff("api", "api", "metrics")

    starts = [json.loads(line) for line in record.read_text().splitlines()]
    # The second's trial call comes before the first's trials.
    assert [start["arguments"][1] for start in starts[:2]] == [str(model) for model in models]
    assert len(starts) <= 4
    assert not any(alive(start["pids"]) for start in starts)
