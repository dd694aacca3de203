"""Model files: a metric's model is in a folder, or at one revision on the Hugging Face Hub."""

import re
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samework import hub
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest
from samework.domain.metric_info import MULTILINGUAL_BERTSCORE
from samework.domain.topics import MULTILINGUAL_TOPICS

_PINNED = {
    "nlptown/bert-base-multilingual-uncased-sentiment": "58e3621cd5369f3692e1385f7f869a4a0c1b370e",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "714eb0fa89d2f80546fda750413ed43d93601a13",
    "roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "distilbert-base-uncased": "12040accade4e8a0f71eabdb258fecc2e7e948be",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_BERTSCORE: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    MULTILINGUAL_TOPICS: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""A key must be the same before and after the download, so only a revision that is known beforehand can be in it."""
_SETTINGS = (hub.CONFIG, "tokenizer_config.json", "*_tokens*.json", "merges.txt", "bpe.codes", *hub.VOCABULARIES)
_OF_ENGLISH = re.compile(r"(?:distil)?(?:roberta-(?:base|large)|bert-(?:base|large)-(?:un)?cased)|.*-english")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


@dataclass(frozen=True)
class ModelSource:
    """A folder's revision is a fingerprint of its files."""

    name: str
    revision: str
    folder: Path | None = None

    def __str__(self) -> str:
        return f"{self.name} (revision {self.revision[:12]})"

    @property
    def key(self) -> str:
        return f"{self.name}@{self.revision}"

    @property
    def is_here(self) -> bool:
        return self._here() is not None

    def config(self) -> dict[str, Any]:
        """Checks that the model can be had, without fetching its weights."""
        with self._explained():
            return hub.read_json((self._here() or self._download(whole=False)) / hub.CONFIG)

    def fetch(self) -> Path:
        with self._explained():
            return self._here() or self._download(whole=True)

    def _here(self) -> Path | None:
        if self.folder:
            if not _is_whole(self.folder):
                raise InputError(
                    f"“{self.name}” is not a folder with {hub.CONFIG}, a tokenizer and weights in one file; "
                    "name one that save_pretrained wrote."
                )
            return self.folder
        folder = hub.cached(self.name, self.revision)
        return folder if folder and _is_whole(folder) else None

    def _download(self, *, whole: bool) -> Path:
        # Some mirrors list only the main branch, which a pinned revision usually still is.
        commit, names = hub.listing(self.name, "main")
        if self.revision not in {"main", commit}:
            _, names = hub.listing(self.name, self.revision)
        weights = [name for name in _WEIGHTS if name in names]
        if hub.CONFIG not in names or not weights:
            raise InputError(f"“{self.name}” has no single file of weights that transformers can load; choose another.")
        folder = hub.download(self.name, hub.CONFIG, self.revision).parent
        if whole:
            # Weights come last, so that a folder which has them has everything.
            for name in [*(name for name in names if hub.matches(name, _SETTINGS)), weights[0]]:
                hub.download(self.name, name, folder.name)
        return folder

    def _explained(self) -> AbstractContextManager[None]:
        return hub.explained(self.name, lost_revision=f"name another than {self.revision}", where=" under text_models")


def is_usual(model: str) -> bool:
    """Whether it is one of Samework's own choices, at a known revision."""
    return model in _PINNED


def reads_only_english(model: str) -> bool:
    """As far as its name tells."""
    return bool(_OF_ENGLISH.fullmatch(model.partition("@")[0].rpartition("/")[2]))


def source_of(model: str) -> ModelSource:
    """It touches no network."""
    if path := hub.folder_named(model):
        with suppress(OSError):
            if path.is_dir():
                found = (file for pattern in (*_SETTINGS, *_WEIGHTS) for file in path.glob(pattern))
                files = {file.name: [file.stat().st_size, file.stat().st_mtime_ns] for file in found}
                return ModelSource(model, digest(files), path)
        return ModelSource(model, "missing", path)
    name, _, revision = model.partition("@")
    return ModelSource(name, revision or _PINNED.get(name, "main"))


def _is_whole(folder: Path) -> bool:
    return all(hub.has_any(folder, kind) for kind in ([hub.CONFIG], hub.VOCABULARIES, _WEIGHTS))
