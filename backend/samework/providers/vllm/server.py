"""One `vllm serve` process: its command line and environment, its start and stop, and why it failed."""

import asyncio
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from samework.domain.calls import CallError, EndpointError
from samework.domain.spec import Endpoint, Vllm
from samework.domain.text import storable
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.errors import Rejection
from samework.providers.compatible.redaction import hide_in_reply
from samework.providers.local.files import own_folder
from samework.providers.vllm import guard

SILENT_SECONDS = 1800
"""A download may take hours, so a start is given up only when the log stands still."""
_CALL_SECONDS = 1800
_POLL_SECONDS = 0.1
_LOG_BYTES = 1_000_000


class Server:
    def __init__(self, options: Vllm, model: str, revision: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:  # The system picks a free port.
            port = listener.getsockname()[1]
        self.key = secrets.token_urlsafe(32)
        self.endpoint = Endpoint(base_url=f"http://127.0.0.1:{port}/v1", preset="vllm", timeout=_CALL_SECONDS)
        self._model = model
        self._stopping = False
        command = [find_vllm() or "vllm", *arguments(options, model, revision, port=port)]
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115  It lasts as long as the process.
        self._process = subprocess.Popen(
            [sys.executable, "-I", guard.__file__, str(os.getpid()), *command],
            env=environment(key=self.key),
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    async def until_ready(self) -> None:
        connection = Connection(self.endpoint, key=self.key)
        logged, since = 0, time.monotonic()
        try:
            while not await self._ended(within=_POLL_SECONDS):
                # Unlike /health, this shows that it is our server which got the port.
                with suppress(Rejection, CallError, LookupError, TypeError):
                    if (await connection.get("/models"))["data"][0]["id"] == SERVED_AS:
                        return
                if (size := self._log_size()) != logged:
                    logged, since = size, time.monotonic()
                elif time.monotonic() - since > SILENT_SECONDS:
                    raise self.failure("hung while loading")
            raise self.failure("could not load")
        finally:
            await connection.close()

    async def crashed(self, *, within: float) -> bool:
        return await self._ended(within=within) and not self._stopping

    async def _ended(self, *, within: float) -> bool:
        deadline = time.monotonic() + within
        while self._process.poll() is None and time.monotonic() < deadline:  # noqa: ASYNC110  Popen has no event.
            await asyncio.sleep(_POLL_SECONDS)
        return self._process.returncode is not None

    def failure(self, what: str) -> EndpointError:
        tail = os.pread(self._log.fileno(), _LOG_BYTES, max(0, self._log_size() - _LOG_BYTES))
        line, fix = diagnose(hide_in_reply(storable(tail.decode(errors="replace")), self.key))
        return EndpointError(f"vLLM {what} {self._model} ({line[:300].rstrip('.')}); {fix}.")

    async def stop(self) -> None:
        self._stopping = True
        assert self._process.stdin
        self._process.stdin.close()
        if not await self._ended(within=guard.GRACE_SECONDS + 5):
            self._process.kill()
        # The guard may itself have been killed. The next model needs the GPU, so wait for the last child to go.
        with suppress(ProcessLookupError, PermissionError):
            for _ in range(20):
                os.killpg(self._process.pid, signal.SIGKILL)
                await asyncio.sleep(_POLL_SECONDS)
        self._process.poll()
        self._log.close()

    def _log_size(self) -> int:
        return os.fstat(self._log.fileno()).st_size


SERVED_AS = "audited"
_PLUGIN = "vllm-bnb-plugin"
# An allowlist, since a key can be in a variable of any name: the system's, compilers', GPUs' and libraries' settings.
_SETTING = re.compile(
    r"(PATH|HOME|USER|LOGNAME|LANG|TZ|TMPDIR|CC|CXX|CPATH|LIBRARY_PATH|MAX_JOBS|VIRTUAL_ENV|(HTTPS?|ALL|NO)_PROXY)$"
    r"|(LC|LD|XDG|SSL_CERT|REQUESTS_CA|CURL_CA|CONDA|PYENV|OMP|MKL|KMP|OPENBLAS|CUDA|CUDNN|CUBLAS|NVIDIA|NCCL|GLOO|UCX"
    r"|ROCM|ROCR|HIP|HSA|TRITON|FLASHINFER|RAY|HUGGINGFACE|TRANSFORMERS|TOKENIZERS|TIKTOKEN)_|PYTHON|PYTORCH|TORCH",
    re.IGNORECASE,
)
_SECRET = re.compile(r"(KEY|TOKEN)S?(_|$)|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)
# Gated weights need the Hub's token, and vLLM's own settings often count tokens.
_NEEDED = re.compile(r"HF_|HUGGING_FACE_|VLLM_")


def find_vllm() -> str | None:
    """A worker that was started by its full path has its own environment's programs off PATH."""
    return shutil.which("vllm") or shutil.which("vllm", path=Path(sys.executable).parent)


def missing(options: Vllm) -> str | None:
    program, needs_plugin = find_vllm(), options.quantization == "bitsandbytes"
    if program is None:
        plugin = f" {_PLUGIN}" if needs_plugin else ""
        return f'vllm/ models need vLLM on the GPU worker; run pip install ".[vllm]"{plugin} in your clone.'
    beside = Path(program).resolve().parent.parent.glob("lib/python*/*-packages")  # It may have its own environment.
    if needs_plugin and not any(distributions(name=_PLUGIN, path=[*map(str, beside), *sys.path])):
        return f"vLLM needs a plugin for bitsandbytes; run pip install {_PLUGIN} where vLLM is installed."
    return None


def arguments(options: Vllm, model: str, revision: str, *, port: int) -> list[str]:
    folder = own_folder(model, revision)
    if folder is None and model.startswith("-"):
        raise EndpointError(f"“{model}” is neither a folder nor a Hugging Face id; write it as owner/name.")
    pinned = None if folder else revision
    valued = {
        "host": "127.0.0.1",
        "port": port,
        "served-model-name": SERVED_AS,
        "revision": pinned,
        "tokenizer-revision": pinned,
        "generation-config": "vllm",
        "quantization": options.quantization,
        "dtype": options.dtype,
        "max-model-len": options.context_length,
        "tensor-parallel-size": options.tensor_parallel,
        "gpu-memory-utilization": options.gpu_memory,
    }
    return [
        "serve",
        str(folder.absolute()) if folder else model,
        *(word for name, value in valued.items() if value is not None for word in (f"--{name}", str(value))),
        "--enable-prefix-caching",
        "--enable-prompt-tokens-details",
        "--disable-uvicorn-access-log",
        *(["--enforce-eager"] if options.eager else []),
    ]


def environment(*, key: str) -> dict[str, str]:
    """The key goes here because any user of the machine can read a command line."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if _NEEDED.match(name) or (_SETTING.match(name) and not _SECRET.search(name))
    }
    ours = {"VLLM_API_KEY": key, "VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1", "PYTHONUNBUFFERED": "1"}
    # gpt-oss would be told today's date, and a request must mean the same prompt on every day of an audit.
    return {"VLLM_HOST_IP": "127.0.0.1", "VLLM_SYSTEM_START_DATE": "2025-01-01"} | kept | ours


_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PREFIX = re.compile(r"^(?:\([^)]*pid=\d+\)\s*)*(?:[A-Z]+ [0-9-]+ [0-9:.]+ \[[^\]]*\])?\s*")
_EXCEPTION = re.compile(r"(?:\[rank\d+\]: )?(?:[\w.]*(?:Error|Exception): \S|vllm(?: serve)?: error: |Value error, )")
_VAGUE = re.compile(r"see (root cause|stack trace) above|validation errors? for|worker ?proc.* failed", re.IGNORECASE)
_LESS_MEMORY = "set a quantization, a shorter context_length or a higher tensor_parallel"
_FIXES = {
    r"less than desired .*memory utilization": "stop what else uses the GPU, or set a lower gpu_memory",
    r"larger than the available kv cache": "set a shorter context_length or a higher gpu_memory",
    r"out of memory|outofmemory|no available memory|ended with signal 9": _LESS_MEMORY,
    r"greater than the derived max_model_len": "set a shorter context_length",
    r"larger than the number of available|divisible by tensor parallel": "set a lower tensor_parallel",
    r"bfloat16 is only supported": "set dtype to float16",
    r"quantization": "set another quantization, or none",
    r"gated repo|401 client error": "accept the model's terms on Hugging Face, and set HF_TOKEN on the GPU worker",
    r"trust_remote_code": "choose a model that needs no code of its own",
    r"no space left": "free some disk space on the GPU worker",
    r"failed to infer device|no cuda gpus|no nvidia driver|libcuda": "run the GPU worker on a machine with a GPU",
    r"address already in use": "resume the audit",
}
_UNKNOWN = "run vllm serve by hand on the GPU worker to see its whole log"


def diagnose(log: str) -> tuple[str, str]:
    """The line of the log that gives the cause, and the fix. The last line seldom does: it points further up."""
    lines = [text for line in _COLOUR.sub("", log).splitlines() if (text := _PREFIX.sub("", line).strip())]
    errors = [line for line in lines if _EXCEPTION.match(line) and not _VAGUE.search(line)]
    # Lines that report settings name quantization too, so only plain trouble is looked for outside exceptions.
    suspects = errors + [line for line in lines if re.search("out of memory|ended with signal", line, re.IGNORECASE)]
    for line in suspects:
        for pattern, fix in _FIXES.items():
            if re.search(pattern, line, re.IGNORECASE):
                return line, fix
    return errors[-1] if errors else "; ".join(lines[-2:]) or "it wrote nothing", _UNKNOWN
