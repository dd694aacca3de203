"""What the local provider does without loading a model."""

import asyncio
import hashlib
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from samework.domain.calls import EndpointError, Request, Sampling
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.providers.limits import number_end
from samework.providers.local.provider import LocalProvider

hub = pytest.importorskip("huggingface_hub")

from samework.providers.local.files import fetch  # noqa: E402

COMMIT = "a" * 40
CHAT = {
    "config.json": "{}",
    "tokenizer_config.json": '{"chat_template": "{{ messages }}"}',
    "tokenizer.json": "{}",
    "model.safetensors.index.json": '{"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}}',
    "one.safetensors": "1",
    "two.safetensors": "2",
}
REPOSITORIES = {
    "lab/chat": CHAT | {"pytorch_model.bin": "0", "onnx/config.json": "{}", "modeling.py": "0"},
    "lab/gated": CHAT,
    "lab/base": CHAT | {"tokenizer_config.json": "{}"},
    "lab/gguf": {"config.json": "{}", "model.gguf": "0"},
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.asked.append(self.path)
        parts = self.path.partition("?")[0].removeprefix("/api/models").strip("/").split("/")
        name = "/".join(parts[:2])
        if name not in REPOSITORIES:
            return self.answer(404, "", {"X-Error-Code": "RepoNotFound"})
        if self.path.startswith("/api/"):
            files = [{"rfilename": file} for file in REPOSITORIES[name]]
            return self.answer(200, json.dumps({"id": name, "sha": COMMIT, "siblings": files}), {})
        if name == "lab/gated":
            return self.answer(403, "", {"X-Error-Code": "GatedRepo"})
        content = REPOSITORIES[name][parts[-1]]
        return self.answer(200, content, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(content.encode()).hexdigest()})

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        return body.encode()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback stand-in for the Hub, and an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked = []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(
            hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(hub, "model_info", hub.HfApi(endpoint=address).model_info)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    for name, content in CHAT.items():
        (tmp_path / name).write_text(content)
    return tmp_path


def identify(model):
    return asyncio.run(LocalProvider().identify(str(model)))


def test_identifying_imports_neither_torch_nor_transformers(folder):
    script = (
        "import asyncio, sys; from samework.providers.local.provider import LocalProvider;"
        "asyncio.run(LocalProvider().identify(sys.argv[1])); print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True).strip() == "set()"


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setattr("samework.hub.find_spec", lambda name: None)
    with pytest.raises(EndpointError, match=r'pip install "\.\[local\]"'):
        asyncio.run(LocalProvider().complete(Request("local@0", "lab/chat", (), Sampling()), UnbookedCost()))


def test_an_intel_mac_is_not_told_to_install_what_it_cannot_have(monkeypatch):
    monkeypatch.setattr("samework.hub.find_spec", lambda name: None)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert "has no build for Intel Macs; use Linux" in LocalProvider().missing_extra()


def test_identifying_fetches_no_weights_and_then_needs_no_network(server, tmp_path):
    assert identify("lab/chat") == f"local@{COMMIT}"
    assert {path.name for path in tmp_path.glob("**/snapshots/*/*")} == {"config.json", "tokenizer_config.json"}
    server.asked.clear()
    assert identify("lab/chat") == f"local@{COMMIT}"
    assert server.asked == []


def test_only_the_needed_files_of_that_revision_are_fetched_and_only_once(server):
    identify("lab/chat")
    server.asked.clear()
    folder = fetch("lab/chat", COMMIT)
    assert {path.name for path in folder.iterdir()} == set(CHAT)
    assert all(COMMIT in path for path in server.asked if "lab/chat" in path)
    server.asked.clear()
    assert fetch("lab/chat", COMMIT) == folder
    assert server.asked == []


def test_an_interrupted_download_is_finished(server):
    identify("lab/chat")
    shard = fetch("lab/chat", COMMIT) / "two.safetensors"
    shard.unlink()
    fetch("lab/chat", COMMIT)
    assert shard.read_text() == "2"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("lab/typo", "has no model “lab/typo” that you may read; check the spelling"),
        ("lab/gated", "is gated; accept its terms"),
        ("lab/base", "has no chat template"),
        ("lab/gguf", "has no weights that transformers can load"),
        ("a model/with/slashes", "neither a folder nor a Hugging Face id"),
        ("", "neither a folder nor a Hugging Face id"),
        ("x" * 5000, "neither a folder nor a Hugging Face id"),
        ("./no-such-folder", "There is no folder"),
    ],
    ids=lambda value: value[:20],
)
def test_a_model_that_cannot_be_used_gets_one_sentence(server, model, message):
    with pytest.raises(InputError, match=message):
        identify(model)


def test_offline_an_unfetched_model_is_explained(server, monkeypatch):
    identify("lab/chat")
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"not on this machine.*check the connection"):
        identify("lab/base")
    with pytest.raises(EndpointError, match=r"not on this machine.*check the connection"):
        fetch("lab/chat", COMMIT)


@pytest.mark.parametrize("name", ["one.safetensors", "config.json"])
def test_a_folder_is_identified_by_the_files_that_matter(folder, name):
    source = identify(folder)
    (folder / "README.md").write_text("Notes")
    assert identify(folder) == source
    (folder / name).write_text('{"new": 1}')
    assert identify(folder) != source
    with pytest.raises(EndpointError, match="have changed since the audit began"):
        fetch(str(folder), source.removeprefix("local@"))


def test_a_broken_folder_is_explained(folder):
    (folder / "tokenizer_config.json").write_text("{")
    with pytest.raises(InputError, match=r"tokenizer_config\.json cannot be read"):
        identify(folder)
    (folder / "two.safetensors").unlink()
    with pytest.raises(InputError, match=r"lacks config\.json or weights"):
        identify(folder)


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [
        (Sampling(), Sampling(max_tokens=512)),
        (Sampling(reply_start="Score: "), Sampling(max_tokens=16, reply_start="Score: ")),
        (Sampling(max_tokens=3, temperature=1), Sampling(max_tokens=3, temperature=1)),
    ],
)
def test_negotiating_only_bounds_the_reply(asked, agreed):
    assert asyncio.run(LocalProvider().negotiate(Request("local@0", "lab/chat", (), asked), UnbookedCost())) == (
        agreed,
        None,
    )


@pytest.mark.parametrize("after", ["\n", ". The", " because", ", since", "<", " - clear", " overall", " out there"])
@pytest.mark.parametrize(
    "number",
    [
        *("4", "10", "4.5", "4,5", "-1", " **4", "85%", "85 percent", "3rd", "4+", "4½", "4 1/2", "4 and a half"),
        *("6/10", "6 / 10", "**6**/10", "4 out of 10", "4 (out of 10", "4 points out of 10", "4 of 6"),
        *("3-4", "3 – 4", "3 or 4", "3 or a 4", "1 to 6", "4 on a scale of 1 to 10", "4 on a 10-point scale"),
    ],
)
def test_a_number_ends_only_where_it_is_whole(number, after):
    text = number + after
    ends = (number_end(text[:length]) for length in range(len(text) + 1))
    assert next(end for end in ends if end is not None) == len(number)


@pytest.mark.parametrize("written", ["", "The essay has 3 flaws.", "N/A\n"])
def test_a_reply_that_does_not_open_with_a_number_goes_on(written):
    assert number_end(written) is None
