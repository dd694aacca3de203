"""How `vllm serve` is called."""

import os
import re
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

from samework.domain.calls import EndpointError
from samework.domain.spec import Vllm
from samework.providers.local.files import own_folder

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
    if needs_plugin and not _has_plugin(program):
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
    return {"VLLM_HOST_IP": "127.0.0.1"} | kept | ours


def _has_plugin(program: str) -> bool:
    """vLLM may live in an environment of its own."""
    beside = Path(program).resolve().parent.parent.glob("lib/python*/*-packages")
    return any(distributions(name=_PLUGIN, path=[*map(str, beside), *sys.path]))
