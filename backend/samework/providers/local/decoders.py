"""Two ways to run a model: a fast one that shares work between prompts, and a plain one that suits any model."""

from collections.abc import Sequence
from inspect import signature
from typing import Any, Protocol

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from samework.providers.local.draft import Draft
from samework.providers.local.kv import Layers, Prefixes, layers_of, side_by_side

_CHUNK = 1024
"""Prompt tokens in one forward pass, which bounds the memory that attention takes."""
_CACHE_BYTES = 2**30
"""For a batch's keys and values, and as much again for recent prompts. A CUDA device goes by its free memory."""


class Decoder(Protocol):
    room: int
    """How many tokens, padding included, a batch may hold."""

    def write(self, drafts: Sequence[Draft]) -> None:
        """Advance the drafts until no job is wanted any more."""

    def economise(self) -> None:
        """Drop what is kept, and use less memory from now on."""


class SharingDecoder:
    """Reads each prompt alone and unpadded, from where it parts with a recent one, then writes all replies together."""

    def __init__(self, network: Any) -> None:
        self._network = network
        accepted = signature(network.forward).parameters
        self._last_only = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        self._cache_argument = "cache" if "cache" in accepted else "past_key_values"  # Renamed within version 5.
        self._prefixes = Prefixes(room=0)
        _, layers = self._read([0])
        budget = torch.cuda.mem_get_info()[0] // 5 if network.device.type == "cuda" else _CACHE_BYTES
        self.room = budget // sum(keys.nbytes + values.nbytes for keys, values in layers)
        self._prefixes = Prefixes(room=self.room)

    def economise(self) -> None:
        self.room //= 2
        self._prefixes = Prefixes(room=self.room)

    def write(self, drafts: Sequence[Draft]) -> None:
        started: dict[Draft, Layers] = {}
        for draft in drafts:
            if draft.job.wanted:
                logits, started[draft] = self._read(draft.prompt)
                draft.advance(logits)
        rows = [draft for draft in started if draft.job.wanted]
        if not rows:
            return
        cache = side_by_side([started[draft] for draft in rows], spare=max(draft.max_tokens for draft in rows))
        started.clear()
        while wanted := [at for at, draft in enumerate(rows) if draft.job.wanted]:
            # Dropping rows copies the cache, so finished ones ride along until they are a quarter of the batch.
            if 4 * len(wanted) <= 3 * len(rows):
                cache.batch_select_indices(self._tensor(wanted))
                rows = [rows[at] for at in wanted]
            positions = [len(draft.prompt) + len(draft.tokens) - 1 for draft in rows]
            step = self._step(cache, [draft.tokens[-1] for draft in rows], positions)
            for draft, logits in zip(rows, step, strict=True):
                if draft.job.wanted:
                    draft.advance(logits)

    def agrees_with_plain_forward(self) -> bool:
        """Try reuse and padding on two short prompts, since an architecture can accept them and get them wrong."""
        prompts = [[5, 6, 7, 8, 9, 10, 11, 12, 13], [5, 6, 7, 14]]
        cache = side_by_side([self._read(prompt)[1] for prompt in prompts], spare=1)
        shared = self._step(cache, [15, 15], [len(prompt) for prompt in prompts])
        plain = torch.stack([self._forward([[*prompt, 15]], None)[0] for prompt in prompts])
        tolerance = 1e-3 if self._network.dtype == torch.float32 else 0.1
        return bool((shared - plain).norm() <= tolerance * plain.norm())

    def _read(self, prompt: Sequence[int]) -> tuple[torch.Tensor, Layers]:
        # The last token is always run, for its logits.
        known, layers = self._prefixes.longest(prompt[:-1])
        # Made without the model's config, the cache keeps whole what a sliding window would cut.
        cache = DynamicCache()
        cache.layers.extend(_holding(keys, values) for keys, values in layers)
        for start in range(known, len(prompt), _CHUNK):
            logits = self._forward([prompt[start : start + _CHUNK]], cache)
        self._prefixes.keep(prompt, layers_of(cache))
        return logits[0], layers_of(cache)

    def _step(self, cache: Any, tokens: Sequence[int], positions: Sequence[int]) -> torch.Tensor:
        position_ids = self._tensor(positions)[:, None]
        tokens_back = torch.arange(cache.get_seq_length(), -1, -1, device=self._network.device)
        return self._forward(
            [[token] for token in tokens],
            cache,
            position_ids=position_ids,
            attention_mask=(tokens_back <= position_ids).long(),
        )

    def _forward(self, rows: Sequence[Sequence[int]], cache: Any, **inputs: Any) -> torch.Tensor:
        inputs |= {self._cache_argument: cache, "use_cache": cache is not None}
        logits: torch.Tensor = self._network(input_ids=self._tensor(rows), **inputs, **self._last_only).logits
        return logits[:, -1].float().cpu()

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self._network.device)


def _holding(keys: torch.Tensor, values: torch.Tensor) -> DynamicLayer:
    """A layer that starts from these without copying them. It grows into new tensors, so they stay as they are."""
    layer = DynamicLayer()  # type: ignore[no-untyped-call]
    layer.lazy_initialization(keys, values)
    layer.keys, layer.values = keys, values
    return layer


class PlainDecoder:
    """One prompt at a time through `generate`, which knows every kind of cache. The draft still picks the tokens."""

    room = 0

    def __init__(self, network: Any) -> None:
        self._network = network

    def economise(self) -> None:
        """Nothing is kept between prompts."""

    def write(self, drafts: Sequence[Draft]) -> None:
        for draft in drafts:
            if draft.job.wanted:
                self._generate(draft)

    def _generate(self, draft: Draft) -> None:
        def pick(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            draft.advance(scores[0].float().cpu())
            only = torch.full_like(scores, -torch.inf)
            only[0, draft.tokens[-1:]] = 0
            return only

        def finished(tokens: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            return torch.tensor([not draft.job.wanted], device=tokens.device)

        prompt = torch.tensor([draft.prompt], device=self._network.device)
        self._network.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=draft.max_tokens,
            logits_processor=[pick],
            stopping_criteria=[finished],
        )


def decoder_for(network: Any) -> Decoder:
    try:
        if _could_share(network.config) and (decoder := SharingDecoder(network)).agrees_with_plain_forward():
            return decoder
    except Exception:  # Each architecture refuses a cache that is not its own in a different way.
        return PlainDecoder(network)
    return PlainDecoder(network)


def _could_share(config: Any) -> bool:
    """A recurrent state cannot be cut back to a prefix, and some rotary embeddings change with the prompt's length."""
    rotary = str(getattr(config.get_text_config(decoder=True), "rope_parameters", ""))
    kinds = {type(layer) for layer in DynamicCache(config=config).layers}
    return kinds <= {DynamicLayer, DynamicSlidingWindowLayer} and "longrope" not in rotary and "dynamic" not in rotary
