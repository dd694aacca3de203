"""Two ways to run a model: a fast one that shares work between prompts, and a plain one that suits any model."""

from collections.abc import Sequence
from inspect import signature
from typing import Any, Protocol

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from samework.providers.local.draft import Draft
from samework.providers.local.kv import Batch, Layers, Prefixes, cache_of, layers_of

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
        _, self._one_token = self._read([0])
        self._token_size = sum(keys.numel() + values.numel() for keys, values in self._one_token)
        budget = torch.cuda.mem_get_info()[0] // 5 if network.device.type == "cuda" else _CACHE_BYTES
        self._allow(budget // (self._token_size * network.dtype.itemsize))

    def economise(self) -> None:
        self._allow(self.room // 2)

    def write(self, drafts: Sequence[Draft]) -> None:
        batch = self._batch([draft.prompt for draft in drafts], spare=max(draft.max_tokens for draft in drafts))
        rows: list[Draft] = []
        for draft in drafts:
            if draft.job.wanted:
                logits, layers = self._read(draft.prompt)
                draft.advance(logits)
                batch.add(layers)
                rows.append(draft)
        while _drop_finished(rows, batch):
            positions = [len(draft.prompt) + len(draft.tokens) - 1 for draft in rows]
            step = self._step(batch, [draft.tokens[-1] for draft in rows], positions)
            for draft, logits in zip(rows, step, strict=True):
                draft.advance(logits)

    def agrees_with_plain_forward(self) -> bool:
        """Try reuse and padding on two short prompts, since an architecture can accept them and get them wrong."""
        prompts = [[5, 6, 7, 8, 9, 10, 11, 12, 13], [5, 6, 7, 14]]
        batch = self._batch(prompts, spare=1)
        for prompt in prompts:
            batch.add(self._read(prompt)[1])
        shared = self._step(batch, [15, 15], [len(prompt) for prompt in prompts])
        plain = torch.stack([self._forward([[*prompt, 15]], None)[0] for prompt in prompts])
        tolerance = 1e-3 if self._network.dtype == torch.float32 else 0.1
        return bool((shared - plain).norm() <= tolerance * plain.norm())

    def _allow(self, room: int) -> None:
        self.room = room
        self._prefixes = Prefixes(room=room)
        self._memory = self._one_token[0][0].new_empty(0)

    def _batch(self, prompts: Sequence[Sequence[int]], *, spare: int) -> Batch:
        width = max(map(len, prompts))
        size = max(self.room, len(prompts) * (width + spare)) * self._token_size
        if self._memory.numel() < size:
            self._memory = self._memory.new_empty(size)
        return Batch(self._memory, like=self._one_token, rows=len(prompts), width=width, spare=spare)

    def _read(self, prompt: Sequence[int]) -> tuple[torch.Tensor, Layers]:
        # The last token is always run, for its logits.
        known, layers = self._prefixes.longest(prompt[:-1])
        cache = cache_of(layers)
        for start in range(known, len(prompt), _CHUNK):
            logits = self._forward([prompt[start : start + _CHUNK]], cache)
        self._prefixes.keep(prompt, layers_of(cache))
        return logits[0], layers_of(cache)

    def _step(self, batch: Batch, tokens: Sequence[int], positions: Sequence[int]) -> torch.Tensor:
        position_ids = self._tensor(positions)[:, None]
        tokens_back = torch.arange(batch.width, -1, -1, device=self._network.device)
        return self._forward(
            [[token] for token in tokens],
            batch.next_token(),
            position_ids=position_ids,
            attention_mask=(tokens_back <= position_ids).long(),
        )

    def _forward(self, rows: Sequence[Sequence[int]], cache: Any, **inputs: Any) -> torch.Tensor:
        inputs |= {self._cache_argument: cache, "use_cache": cache is not None}
        logits: torch.Tensor = self._network(input_ids=self._tensor(rows), **inputs, **self._last_only).logits
        return logits[:, -1].float().cpu()

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self._network.device)


def _drop_finished(rows: list[Draft], batch: Batch) -> bool:
    """Say whether any row is left."""
    for at in reversed(range(len(rows))):
        if not rows[at].job.wanted:
            rows[at] = rows[-1]
            rows.pop()
            batch.drop(at)
    return bool(rows)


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
