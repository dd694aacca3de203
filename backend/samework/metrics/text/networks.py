"""Model inference for metrics. Every job in the process shares the loaded models, one call at a time."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from samework import hub
from samework.domain.errors import InputError, SameworkError, first_line
from samework.metrics.text.sources import ModelSource

if TYPE_CHECKING:
    from torch import Tensor

NO_EXTRA = hub.needs_local_extra("Sentiment and BERTScore need")
DECIMALS = 6
"""Past this, a value depends on which texts shared its batch, and the same reply twice would seem to vary."""

CACHED_TEXTS = 64
"""How many a model keeps embedded: 128 MB at most with roberta-large."""

_MOST_MODELS = 2
_USUAL_WINDOW = 512
_BATCH_TOKENS = {"cpu": 1024, "mps": 4096, "cuda": 16384}
_LOCK, _TIMING = threading.Lock(), threading.Lock()
_TIMINGS: dict[str, tuple[int, float]] = {}
_LOADED: LRUCache[tuple[ModelSource, int | None], "Network"] = LRUCache(_MOST_MODELS)


@dataclass(frozen=True, eq=False)
class Network:
    """`opening` and `closing` are the special tokens around a text, and `room` is how many fit between them."""

    name: str
    tokenizer: Any
    model: Any
    opening: list[int]
    closing: list[int]
    room: int
    embedded: LRUCache[str, Any] = field(default_factory=lambda: LRUCache(CACHED_TEXTS))

    def tokens(self, text: str) -> list[int]:
        """A reply that spells out a special token has only written text."""
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False))

    def run(self, windows: Sequence[list[int]], output: str) -> Iterator[tuple[int, "Tensor"]]:
        """Each window's position and its row of the output, padding and all. Like lengths share a batch."""
        import torch

        waiting = sorted(range(len(windows)), key=lambda position: -len(windows[position]))
        budget = _BATCH_TOKENS[self.model.device.type]
        while waiting:
            batch = waiting[: max(1, budget // (len(windows[waiting[0]]) + 2))]
            rows = [self.opening + windows[position] + self.closing for position in batch]
            width, pad = len(rows[0]), self.tokenizer.pad_token_id or 0
            ids = torch.tensor([row + [pad] * (width - len(row)) for row in rows], device=self.model.device)
            mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows], device=ids.device)
            began = time.perf_counter()
            try:
                with torch.inference_mode():
                    result = self.model(input_ids=ids, attention_mask=mask)[output]
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                budget //= 2
                continue
            if result.is_cuda:
                torch.cuda.synchronize()
            with _TIMING:
                tokens, seconds = _TIMINGS.get(self.name, (0, 0.0))
                _TIMINGS[self.name] = tokens + sum(map(len, rows)), seconds + time.perf_counter() - began
            del waiting[: len(batch)]
            yield from zip(batch, result, strict=True)


@contextmanager
def network_for(source: ModelSource, *, layers: int | None = None) -> Iterator[Network]:
    """A classifier, or else the first `layers` of an encoder."""
    with _LOCK:
        try:
            if (source, layers) not in _LOADED:
                if len(_LOADED) == _MOST_MODELS:  # Its memory is freed before the next is loaded.
                    _LOADED.popitem()
                _LOADED[source, layers] = _load(source, layers)
            yield _LOADED[source, layers]
        except SameworkError:
            raise
        except Exception as error:  # Each architecture and device fails in its own way.
            raise SameworkError(
                f"“{source.name}” could not be run ({first_line(error)}); "
                "free some memory, or choose another model under text_models."
            ) from error


def release_models() -> None:
    """Gives back the memory of every loaded model. One that another job is using is left for that job to release."""
    if not _LOCK.acquire(blocking=False):
        return
    try:
        if _LOADED:
            _LOADED.clear()
            hub.release_memory()
    finally:
        _LOCK.release()


def _load(source: ModelSource, layers: int | None) -> Network:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise SameworkError(NO_EXTRA) from error

    folder = source.fetch()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    kind: Any = transformers.AutoModelForSequenceClassification if layers is None else transformers.AutoModel
    with _quietly():
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **local)
        config = transformers.AutoConfig.from_pretrained(folder, **local)
        if layers is not None:
            config.num_hidden_layers = layers
        model, report = kind.from_pretrained(
            folder, config=config, dtype=torch.float32, output_loading_info=True, **local
        )
    # Transformers fills in missing weights at random. An encoder's pooler is never read.
    if any(layers is None or "pooler" not in name for name in report["missing_keys"]):
        raise InputError(f"“{source.name}” lacks some of the weights that the metric needs; choose another model.")
    bare, wrapped = tokenizer.encode("a", add_special_tokens=False), tokenizer.encode("a")
    start = wrapped.index(bare[0])
    # A tokenizer that states no limit has a huge one.
    stated = tokenizer.model_max_length if tokenizer.model_max_length < 1e6 else _USUAL_WINDOW
    window = min(stated, getattr(config, "max_position_embeddings", stated))
    room = window - len(wrapped) + len(bare)
    opening, closing = wrapped[:start], wrapped[start + len(bare) :]
    return Network(source.name, tokenizer, model.to(hub.best_device()).eval(), opening, closing, room)


@contextmanager
def _quietly() -> Iterator[None]:
    """Transformers would list every layer that was left out on purpose."""
    import transformers

    logging: Any = transformers.utils.logging
    level = logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)


def take_timings() -> dict[str, tuple[int, float]]:
    """Each model's tokens and seconds since the last call. Loading a model, and waiting for it, are left out."""
    with _TIMING:
        timings = dict(_TIMINGS)
        _TIMINGS.clear()
    return timings
