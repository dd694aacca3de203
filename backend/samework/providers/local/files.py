"""Where a model's files are, in a folder or on the Hugging Face Hub, and which revision they make."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import disable_progress_bars

from samework.domain.calls import EndpointError
from samework.domain.errors import InputError
from samework.domain.hashing import digest
from samework.providers.local.job import first_line

_CONFIG = "config.json"
_TEMPLATES = ("tokenizer_config.json", "chat_template.jinja")
_VOCABULARIES = ("tokenizer.json", "*.model", "vocab.*", "tekken.json")
_SETTINGS = (
    _CONFIG,
    "generation_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    *_TEMPLATES,
    *_VOCABULARIES,
)
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
"""In order of preference. An index names the shards that hold the weights."""
_HUB_SECONDS = 15


def revision_of(model: str) -> str:
    """Check that the model exists and can chat, without fetching its weights, and name its revision."""
    if folder := _folder_named(model):
        if not (folder / _CONFIG).is_file() or not _has_weights(folder):
            raise InputError(f"“{model}” lacks {_CONFIG} or weights; name a folder that save_pretrained wrote.")
        revision = _fingerprint(folder)
    else:
        with _hub_errors(model):
            folder = _cached(model, "main")
            if folder is None or not _has_template(folder):
                folder = _fetch_template(model)
        revision = folder.name
    if not _has_template(folder):
        raise InputError(f"“{model}” has no chat template; choose its instruction-tuned version.")
    return revision


def fetch(model: str, revision: str) -> Path:
    """The folder that holds exactly that revision, downloaded if need be."""
    if folder := own_folder(model, revision):
        return folder
    with _in_mid_audit(), _hub_errors(model):
        folder = _cached(model, revision)
        if folder is None or not (_has_weights(folder) and _has_vocabulary(folder) and _has_template(folder)):
            folder = _fetch_model(model, revision)
    return folder


def own_folder(model: str, revision: str) -> Path | None:
    """The folder that the name stands for, which must be as it was at launch. None for a model on the Hub."""
    with _in_mid_audit():
        folder = _folder_named(model)
        if folder and _fingerprint(folder) != revision:
            raise InputError(f"The files in “{model}” have changed since the audit began; start a new audit.")
    return folder


@contextmanager
def _in_mid_audit() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise EndpointError(error.message) from error


def _folder_named(model: str) -> Path | None:
    try:
        path = Path(model).expanduser()
        if model and path.is_dir():
            return path
    except (OSError, RuntimeError):  # Too long for a file name, or the home of an unknown user.
        return None
    if path.is_absolute() or model.startswith("."):
        raise InputError(f"There is no folder “{model}”; check the path.")
    return None


def _fingerprint(folder: Path) -> str:
    """Weights count by size and time of writing, as reading gigabytes would hold up every launch."""
    marks: dict[str, object] = {}
    for path in filter(Path.is_file, folder.iterdir()):
        if path.suffix in {".safetensors", ".bin"}:
            marks[path.name] = [path.stat().st_size, path.stat().st_mtime_ns]
        elif _is_setting(path.name):
            marks[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return digest(marks)


def _cached(model: str, revision: str) -> Path | None:
    config = hub.try_to_load_from_cache(model, _CONFIG, revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def _fetch_template(model: str) -> Path:
    names = _listing(model, "main")
    folder = _download(model, _CONFIG, "main").parent
    for name in set(_TEMPLATES) & set(names):
        _download(model, name, folder.name)
    return folder


def _fetch_model(model: str, revision: str) -> Path:
    """Weights come last, so that a folder which has them has everything."""
    names = _listing(model, revision)
    for name in filter(_is_setting, names):
        _download(model, name, revision)
    weights = _download(model, next(name for name in _WEIGHTS if name in names), revision)
    for shard in _shards(weights):
        _download(model, shard, revision)
    return weights.parent


def _listing(model: str, revision: str) -> list[str]:
    info = hub.model_info(model, revision=revision, timeout=_HUB_SECONDS)
    names = [file.rfilename for file in info.siblings or ()]
    if _CONFIG not in names or not set(_WEIGHTS) & set(names):
        raise InputError(f"“{model}” has no weights that transformers can load; choose its safetensors version.")
    return names


def _download(model: str, name: str, revision: str) -> Path:
    disable_progress_bars()
    return Path(hub.hf_hub_download(model, name, revision=revision))


@contextmanager
def _hub_errors(model: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The Hub's client lets the errors of its HTTP library through.
        raise InputError(_explain(model, error)) from error


def _explain(model: str, error: Exception) -> str:
    if isinstance(error, errors.HFValidationError):
        return f"“{model}” is neither a folder nor a Hugging Face id; write it as owner/name."
    if isinstance(error, errors.GatedRepoError):
        return f"“{model}” is gated; accept its terms on Hugging Face, then sign in with hf auth login."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"Hugging Face no longer has this revision of “{model}”; start a new audit."
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in {401, 403, 404}:
        return (
            f"Hugging Face has no model “{model}” that you may read; "
            "check the spelling, or sign in with hf auth login if it is private."
        )
    return (
        f"“{model}” is not on this machine and could not be downloaded ({first_line(error)}); "
        "check the connection and the free disk space, or name a folder that holds it."
    )


def _is_setting(name: str) -> bool:
    return "/" not in name and any(fnmatch(name, pattern) for pattern in _SETTINGS)


def _has_template(folder: Path) -> bool:
    settings, template = (folder / name for name in _TEMPLATES)
    return template.is_file() or (settings.is_file() and bool(_read_json(settings).get("chat_template")))


def _has_vocabulary(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _VOCABULARIES)


def _has_weights(folder: Path) -> bool:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return weights is not None and all((folder / shard).is_file() for shard in _shards(weights))


def _shards(weights: Path) -> list[str]:
    return sorted(set(_read_json(weights).get("weight_map", {}).values())) if weights.suffix == ".json" else []


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"{path} cannot be read ({first_line(error)}); save or download the model again.") from error
