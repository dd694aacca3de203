"""Hugging Face models: their files, in a folder or on the Hub, and the device that runs them.

The Hub's client and PyTorch are imported only when they are needed.
"""

import gc
import json
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from samework.domain.errors import InputError, first_line

CONFIG = "config.json"
VOCABULARIES = ("tokenizer.json", "*.model", "vocab.*")
_SECONDS = 15


def folder_named(model: str) -> Path | None:
    """The path that the name stands for, which may not exist. None if it is no path."""
    try:
        path = Path(model).expanduser()
        return path if model and (path.is_dir() or path.is_absolute() or model.startswith(".")) else None
    except (OSError, RuntimeError):  # Too long for a file name, or the home of an unknown user.
        return None


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def has_any(folder: Path, patterns: Sequence[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"{path} cannot be read ({first_line(error)}); save or download the model again.") from error


def cached(model: str, revision: str) -> Path | None:
    """The folder of what has been downloaded so far. Its name is the commit."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, CONFIG, revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def listing(model: str, revision: str) -> tuple[str | None, list[str]]:
    """The revision's commit, and the files at its top."""
    from huggingface_hub import model_info

    info = model_info(model, revision=revision, timeout=_SECONDS)
    return info.sha, [file.rfilename for file in info.siblings or () if "/" not in file.rfilename]


def download(model: str, name: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    return Path(hf_hub_download(model, name, revision=revision))


@contextmanager
def explained(model: str, *, lost_revision: str, where: str = "") -> Iterator[None]:
    """`lost_revision` is the fix for one that the Hub lacks, and `where` says where a folder would be named."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The Hub's client lets the errors of its HTTP library through.
        raise InputError(_explain(model, error, lost_revision, where)) from error


def _explain(model: str, error: Exception, lost_revision: str, where: str) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.HFValidationError):
        return f"“{model}” is neither a folder nor a Hugging Face id; write it as owner/name."
    if isinstance(error, errors.GatedRepoError):
        return f"“{model}” is gated; accept its terms on Hugging Face, then sign in with hf auth login."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"Hugging Face does not have this revision of “{model}”; {lost_revision}."
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in {401, 403, 404}:
        return (
            f"Hugging Face has no model “{model}” that you may read; "
            "check the spelling, or sign in with hf auth login if it is private."
        )
    return (
        f"“{model}” is not on this machine and could not be downloaded ({first_line(error)}); "
        f"check the connection and the free disk space, or name a folder that holds it{where}."
    )


def has_local_extra() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def needs_local_extra(subject: str) -> str:
    """The sentence for what can't run without it. `subject` ends in its verb."""
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        return f"{subject} PyTorch, which has no build for Intel Macs; use Linux, Windows or Apple silicon."
    return f'{subject} PyTorch and transformers; run pip install ".[local]" in your clone.'


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def release_memory() -> None:
    import torch

    gc.collect()
    if (device := best_device()) != "cpu":
        getattr(torch, device).empty_cache()
