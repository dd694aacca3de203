"""A chat model's files: finding their revision, and downloading them from the Hugging Face Hub."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from samework import hub
from samework.domain.calls import EndpointError
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest

_TEMPLATES = ("tokenizer_config.json", "chat_template.jinja")
_VOCABULARIES = (*hub.VOCABULARIES, "tekken.json")
_SETTINGS = (
    hub.CONFIG,
    "generation_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    *_TEMPLATES,
    *_VOCABULARIES,
)
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
"""In order of preference. An index names the shards that hold the weights."""
_hub_errors = partial(hub.explained, lost_revision="start a new audit")


def revision_of(model: str) -> str:
    """Check that the model exists and can chat, without fetching its weights, and name its revision."""
    if folder := _folder_named(model):
        if not (folder / hub.CONFIG).is_file() or not _has_weights(folder):
            raise InputError(f"“{model}” lacks {hub.CONFIG} or weights; name a folder that save_pretrained wrote.")
        revision = _fingerprint(folder)
    else:
        with _hub_errors(model):
            folder = hub.cached(model, "main")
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
        folder = hub.cached(model, revision)
        if not (folder and _has_weights(folder) and hub.has_any(folder, _VOCABULARIES) and _has_template(folder)):
            folder = _fetch_model(model, revision)
    return folder


def own_folder(model: str, revision: str) -> Path | None:
    """The folder that the name stands for, which must be as it was at launch. None for a model on the Hub."""
    with _in_mid_audit():
        folder = _folder_named(model)
        if folder and _fingerprint(folder) != revision:
            raise InputError(f"The files in “{model}” have changed since the audit began; start a new audit.")
    return folder


def weight_bytes(folder: Path) -> int:
    weights = next(folder / name for name in _WEIGHTS if (folder / name).is_file())
    return sum((folder / name).stat().st_size for name in _shards(weights) or [weights.name])


@contextmanager
def _in_mid_audit() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise EndpointError(error.message) from error


def _folder_named(model: str) -> Path | None:
    if (folder := hub.folder_named(model)) and not folder.is_dir():
        raise InputError(f"There is no folder “{model}”; check the path.")
    return folder


def _fingerprint(folder: Path) -> str:
    """Weights count by size and time of writing, as reading gigabytes would hold up every launch."""
    marks: dict[str, object] = {}
    for path in filter(Path.is_file, folder.iterdir()):
        if path.suffix in {".safetensors", ".bin"}:
            marks[path.name] = [path.stat().st_size, path.stat().st_mtime_ns]
        elif hub.matches(path.name, _SETTINGS):
            marks[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return digest(marks)


def _fetch_template(model: str) -> Path:
    names = _listing(model, "main")
    folder = hub.download(model, hub.CONFIG, "main").parent
    for name in set(_TEMPLATES) & set(names):
        hub.download(model, name, folder.name)
    return folder


def _fetch_model(model: str, revision: str) -> Path:
    """Weights come last, so that a folder which has them has everything."""
    names = _listing(model, revision)
    for name in (name for name in names if hub.matches(name, _SETTINGS)):
        hub.download(model, name, revision)
    weights = hub.download(model, next(name for name in _WEIGHTS if name in names), revision)
    for shard in _shards(weights):
        hub.download(model, shard, revision)
    return weights.parent


def _listing(model: str, revision: str) -> list[str]:
    _, names = hub.listing(model, revision)
    if hub.CONFIG not in names or not set(_WEIGHTS) & set(names):
        raise InputError(f"“{model}” has no weights that transformers can load; choose its safetensors version.")
    return names


def _has_template(folder: Path) -> bool:
    settings, template = (folder / name for name in _TEMPLATES)
    return template.is_file() or (settings.is_file() and bool(hub.read_json(settings).get("chat_template")))


def _has_weights(folder: Path) -> bool:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return weights is not None and all((folder / shard).is_file() for shard in _shards(weights))


def _shards(weights: Path) -> list[str]:
    return sorted(set(hub.read_json(weights).get("weight_map", {}).values())) if weights.suffix == ".json" else []
