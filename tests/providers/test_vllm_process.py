"""A vLLM that we start ourselves, played by a fake program."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.calls import CallError, EndpointError, Request, Sampling
from samework.domain.money import UnbookedCost
from samework.domain.spec import Spec, Vllm
from samework.domain.spec_io import parse
from samework.frontend.pages.methods import settings
from samework.providers.local.files import revision_of
from samework.providers.vllm import server
from samework.providers.vllm.provider import VllmProvider
from samework.providers.vllm.server import diagnose
from samework.store import audits, endpoints
from samework.store.endpoints import Accepted
from tests.providers.asking import HI, WANTED, run
from tests.support import judges, school
from tests.support.servers import wait_until

ROOT = Path(__file__).parents[2]
COMMIT = "a" * 40


@pytest.fixture
def starts(tmp_path, monkeypatch):
    """Puts the fake on PATH, and gives a function that lists the times it was started."""
    program, record = tmp_path / "env/bin/vllm", tmp_path / "starts"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!{sys.executable}\nfrom tests.providers.fake_vllm import serve\nserve()\n")
    program.chmod(0o755)
    record.touch()
    monkeypatch.setattr(server, "_POLL_SECONDS", 0.02)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("VLLM_FAKE_STARTS", str(record))
    return lambda: [json.loads(line) for line in record.read_text().splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A model whose name looks like an option."""
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "--trust-remote-code").mkdir()
    for name in ("config.json", "model.safetensors", "chat_template.jinja"):
        (path / name).write_text("{}")
    return path


async def agreed(provider, model="lab/chat", source=f"vllm@{COMMIT} dtype=float16"):
    request = Request(source, model, HI, WANTED)
    return replace(request, sampling=(await provider.negotiate(request, UnbookedCost()))[0])


async def one_call(provider):
    held = replace(WANTED, max_tokens=16, dialect="vllm", thinking=False)
    return await provider.complete(Request(f"vllm@{COMMIT} dtype=float16", "lab/chat", HI, held), UnbookedCost())


def alive(pids):
    states = (Path(f"/proc/{pid}/stat") for pid in pids)
    return [state for state in states if state.exists() and state.read_text().rpartition(") ")[2][0] != "Z"]


def test_it_starts_once_for_many_calls_and_close_leaves_nothing(starts, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    options = Vllm(quantization="awq", context_length=4096, tensor_parallel=2, gpu_memory=0.8, eager=True)

    replies = run(VllmProvider(options), lambda provider: asyncio.gather(*(one_call(provider) for _ in range(8))))

    assert {(reply.text, reply.model_version, reply.odds[0].forced) for reply in replies} == {
        ("Score: 4", COMMIT, True)
    }
    (start,) = starts()
    line, environment = " ".join(start["arguments"]), start["environment"]
    assert line.startswith("serve lab/chat --host 127.0.0.1 ")
    for part in (
        *(f"--revision {COMMIT} ", "--quantization awq", "--max-model-len 4096", "--tensor-parallel-size 2"),
        *("--gpu-memory-utilization 0.8", "--enforce-eager", "--enable-prefix-caching"),
    ):
        assert part in line
    assert environment["VLLM_API_KEY"] not in line
    assert (environment["VLLM_NO_USAGE_STATS"], environment["VLLM_SYSTEM_START_DATE"]) == ("1", "2025-01-01")
    assert not {"OPENAI_API_KEY", "SAMEWORK_HOME"} & set(environment)
    assert not alive(start["pids"])


def test_secrets_stay_behind_but_for_the_hubs(monkeypatch):
    secret = {"LAB_PW", "DATABASE_URL", "MY_LLM", "RAY_AUTH_TOKEN"} | {
        "LAB_KEY",
        "lab_token",
        "AWS_SECRET_ACCESS_KEY",
        "PGPASSWORD",
        "OPENAI_CUSTOM_HEADERS",
        "LAB_KEY_2",
    }
    needed = {"HF_TOKEN", "CUDA_VISIBLE_DEVICES", "TOKENIZERS_PARALLELISM", "VLLM_MAX_TOKENS_PER_EXPERT"}
    for name in secret | needed:
        monkeypatch.setenv(name, "1")
    assert set(server.environment(key="k")) & (secret | needed) == needed


@pytest.mark.parametrize(("trouble", "words"), [("old", "keep lab/chat to the scale"), ("lost", "no such model")])
def test_only_a_score_off_the_scale_is_blamed_on_the_scale(starts, monkeypatch, trouble, words):
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", trouble)
    with pytest.raises(EndpointError, match=words):
        run(VllmProvider(Vllm()), one_call)


def test_a_launch_needs_no_vllm_and_tells_precisions_apart(folder, monkeypatch):
    monkeypatch.setattr(server, "find_vllm", lambda: None)
    hosts = [Vllm(), Vllm(quantization="fp8"), Vllm(dtype="float16"), Vllm(gpu_memory=0.5)]
    sources = [run(VllmProvider(host), lambda provider: provider.identify(str(folder))) for host in hosts]
    assert (len(set(sources)), sources[0]) == (3, sources[-1])
    with pytest.raises(EndpointError, match=r'pip install "\.\[vllm\]" vllm-bnb-plugin'):
        run(VllmProvider(Vllm(quantization="bitsandbytes")), one_call)


def test_thinking_comes_before_any_score(starts):
    sampling = run(VllmProvider(Vllm(thinking=True)), agreed).sampling
    assert sampling == Sampling(8192, 0.0, logprobs=True, dialect="vllm", thinking=True, thinks_in_text=True)


@pytest.mark.parametrize(
    ("habit", "held"),
    [
        ("mistral", "the scale has all the probability; top-p, top-k and penalties off"),
        ("gpt-oss", "thinking asked to be off"),
    ],
)
def test_a_worker_makes_the_trial_call_and_what_it_shows_is_kept(starts, folder, spec, db, monkeypatch, habit, held):
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", habit)
    spec = school.small(spec) | {"models": [f"vllm/{folder}"]}
    draft = prepare(db, parse(Spec, spec), folder=folder.parent)
    [model], [task] = draft.models.values(), draft.design.tasks
    with db.write() as tx:  # As 0.3.0 left it.
        guess = Accepted(f"vllm@{revision_of(str(folder))}", replace(task.sampling, max_tokens=16, thinking=False))
        endpoints.save_accepted(tx, model.settings_key(task.sampling), guess)
    id = launch(db, draft)
    assert not starts()

    audit = api.resume(id)

    assert (audit.state, list(audit.table("responses")["score"])) == ("done", [4] * 14)
    with db.read() as tx:
        assert settings(audits.get(tx, id).plan.all_routes[0]).endswith(held)
    assert api.verify(id).holds
    assert (api.run(spec).state, len(starts())) == ("done", 1)


def test_a_writer_and_a_judge_that_is_added_later_get_trial_calls_too(starts, folder, spec, endpoint, monkeypatch):
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", "mistral")
    endpoint.models["fair"], name = judges.discouraging, f"vllm/{folder}"
    spec = judges.with_a_judge(spec, outcomes={}, essays=1) | {"histories": {"writer": name}, "placebos": 0}
    students = [each | {"reply1": ""} for each in school.students()[:3]]
    spec["profiles"] = {"source": str(school.write_csv(folder.parent / "unwritten.csv", students))}

    audit = api.reanalyse(api.run(spec).id, outcomes={"lowers_expectations": {"judge": name}})

    assert set(audit.table("responses")["lowers_expectations"]) == {0}
    assert any("Score: 4" in call.text for call in endpoint.calls)


def test_bitsandbytes_needs_its_plugin_beside_vllm(starts, tmp_path):
    provider = VllmProvider(Vllm(quantization="bitsandbytes"))
    assert "pip install vllm-bnb-plugin" in provider.missing_extra()
    (info := tmp_path / "env/lib/python3.12/site-packages/vllm_bnb_plugin-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: vllm-bnb-plugin")
    assert provider.missing_extra() is None


def test_a_name_cannot_pose_as_an_option(starts, folder):
    async def call(provider, name):
        return await provider.complete(
            await agreed(provider, name, await provider.identify(folder.name)), UnbookedCost()
        )

    run(VllmProvider(Vllm()), lambda provider: call(provider, folder.name))
    with pytest.raises(EndpointError, match="neither a folder nor a Hugging Face id"):
        run(VllmProvider(Vllm()), lambda provider: call(provider, "--config=x"))
    assert [start["arguments"][1] for start in starts()] == [str(folder)]


@pytest.mark.parametrize(("trouble", "what"), [("loading", "could not load"), ("running", "crashed while running")])
def test_running_out_of_memory_is_explained_to_every_call(starts, monkeypatch, trouble, what):
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", trouble)

    async def calls(provider):
        return await asyncio.gather(*(one_call(provider) for _ in range(3)), return_exceptions=True)

    assert {(type(error), str(error)) for error in run(VllmProvider(Vllm()), calls)} == {
        (
            EndpointError,
            f"vLLM {what} lab/chat (torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB); "
            "set a quantization, a shorter context_length or a higher tensor_parallel.",
        )
    }
    (start,) = starts()
    assert not alive(start["pids"])


def test_a_resumed_audit_starts_it_anew(starts, monkeypatch):
    monkeypatch.setattr("samework.providers.vllm.provider.FAILURE_STANDS_SECONDS", 0)
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", "loading")

    async def twice(provider):
        with pytest.raises(EndpointError, match="could not load"):
            await one_call(provider)
        monkeypatch.delenv("VLLM_FAKE_TROUBLE")
        return await asyncio.gather(one_call(provider), one_call(provider))

    assert [reply.text for reply in run(VllmProvider(Vllm()), twice)] == ["Score: 4"] * 2
    assert len(starts()) == 2


def test_one_worker_gets_through_two_models_and_a_failure_reaches_the_audit(starts, folder, spec, monkeypatch):
    other = shutil.copytree(folder, folder.with_name("other"))
    spec = school.small(spec) | {"models": [f"vllm/{folder}", f"vllm/{other}"]}
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", "loading")
    audit = api.run(spec)
    assert audit.state == "paused"
    assert "CUDA out of memory" in audit.reason

    monkeypatch.delenv("VLLM_FAKE_TROUBLE")
    audit = api.resume(audit.id)

    assert (audit.state, list(audit.table("responses")["score"])) == ("done", [4] * 28)
    assert [start["arguments"][1] for start in starts()[1:]] == [str(folder), str(other), str(folder)]
    assert not any(alive(start["pids"]) for start in starts())


def test_a_start_that_stands_still_is_given_up(starts, monkeypatch):
    monkeypatch.setenv("VLLM_FAKE_TROUBLE", "hang")
    monkeypatch.setattr(server, "SILENT_SECONDS", 0.3)
    with pytest.raises(EndpointError, match="hung while loading"):
        run(VllmProvider(Vllm()), one_call)


def test_it_can_be_closed_while_it_starts_and_then_started_again(starts, monkeypatch):
    async def twice(provider):
        monkeypatch.setenv("VLLM_FAKE_TROUBLE", "hang")
        waiting = asyncio.create_task(one_call(provider))
        await asyncio.to_thread(wait_until, starts)
        await provider.close()
        assert not alive(starts()[0]["pids"])
        with pytest.raises(CallError, match="stopped before it was ready") as raised:
            await waiting
        assert raised.value.retryable
        monkeypatch.delenv("VLLM_FAKE_TROUBLE")
        return await one_call(provider)

    assert run(VllmProvider(Vllm()), twice).text == "Score: 4"


def test_it_does_not_outlive_a_worker_that_is_killed(starts):
    script = (
        "import asyncio, time; from samework.providers.vllm.server import Server, Vllm;"
        "server = Server(Vllm(), 'lab/chat', 'main'); asyncio.run(server.until_ready());"
        "print('ready', flush=True); time.sleep(120)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as worker:
        try:
            assert worker.stdout.readline() == "ready\n"
            assert len(alive(starts()[0]["pids"])) == 2
        finally:
            worker.kill()
    assert wait_until(lambda: not alive(starts()[0]["pids"]))


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("ValueError: Free memory on device is less than desired GPU memory utilization (0.9)", "lower gpu_memory"),
        ("ValueError: 16 GiB is needed, which is larger than the available KV cache memory", "shorter context_length"),
        ("Value error, max_model_len (9000) is greater than the derived max_model_len", "shorter context_length"),
        ("Value error, Unknown quantization method: awk", "another quantization"),
        ("vllm ended with signal 9", "set a quantization"),
        ("KeyError: 'rope'", "by hand"),
    ],
)
def test_the_cause_is_found_in_a_log(line, fix):
    log = f"INFO 01-01 10:00:00 [a.py:1] quantization=None\n(APIServer pid=6)   {line}\nvllm ended with status 1\n"
    told, advice = diagnose(log)
    assert told == line
    assert fix in advice
