"""Decoders: the batching one if it gives the model's own logits, and otherwise transformers' `generate`."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from transformers import AttentionInterface, DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from samework.providers.local.attention import shared_attention
from samework.providers.local.batching import BatchingDecoder
from samework.providers.local.generation import Generation

_CACHE_BYTES = 2**30
"""For a batch's keys and values, and as much again for recent prompts. A CUDA device goes by its free memory."""
_ATTENTION = "samework"
_PROBE_PROMPTS = ([5, 6, 7, 8, 9, 10, 11, 12, 13], [5, 6, 7, 14])
_PROBE_CAPACITY = 512

AttentionInterface.register(_ATTENTION, shared_attention)


class Decoder(Protocol):
    def step(self, generations: Sequence[Generation]) -> None:
        """Do a little work. It is given every generation that is wanted, and begins them in this order."""

    def abandon(self) -> Sequence[object]:
        """Forget the work under way, and say which generations it was for."""

    def shrink(self) -> None:
        """Drop what is kept, and use less memory from now on."""


class PlainDecoder:
    """One prompt at a time through `generate`, which knows every kind of cache. We still pick the tokens."""

    def __init__(self, network: Any) -> None:
        self._network = network
        self._begun: Sequence[Generation] = ()

    def step(self, generations: Sequence[Generation]) -> None:
        self._begun = generations[:1]
        for generation in self._begun:
            self._generate(generation)

    def abandon(self) -> Sequence[Generation]:
        return self._begun

    def shrink(self) -> None:
        """Nothing is kept between prompts."""

    def _generate(self, generation: Generation) -> None:
        def pick(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            generation.advance(scores[0].float().cpu())
            only = torch.full_like(scores, -torch.inf)
            only[0, generation.tokens[-1:]] = 0
            return only

        def finished(tokens: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            return torch.tensor([not generation.wanted], device=tokens.device)

        prompt = torch.tensor([generation.prompt], device=self._network.device)
        self._network.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=generation.max_tokens,
            logits_processor=[pick],
            stopping_criteria=[finished],
        )


def decoder_for(network: Any) -> Decoder:
    usual = network.config._attn_implementation
    with suppress(Exception):  # Each architecture refuses in a different way.
        if decoder := _batching(network):
            return decoder
    network.set_attn_implementation(usual)
    return PlainDecoder(network)


@dataclass(eq=False)
class _Probe:
    """Stands in for a generation, and writes the same token whatever the logits."""

    prompt: list[int]
    opening: Hashable = None
    wanted: bool = True
    tokens: list[int] = field(default_factory=list)
    logits: list[torch.Tensor] = field(default_factory=list)

    def advance(self, logits: torch.Tensor) -> None:
        self.tokens.append(15)
        self.logits.append(logits)


def _batching(network: Any) -> BatchingDecoder | None:
    """It is tried on two short prompts, since an architecture can accept our attention and get it wrong."""
    if not (windows := _windows(network.config)):
        return None
    inputs = [torch.tensor([[*prompt, 15]], device=network.device) for prompt in _PROBE_PROMPTS]
    plain = torch.cat([network(input_ids=each, use_cache=False).logits[0, -2:].float().cpu() for each in inputs])

    network.set_attn_implementation(_ATTENTION)
    decoder = BatchingDecoder(network, windows=windows, capacity=_PROBE_CAPACITY)
    probes = [_Probe(prompt) for prompt in _PROBE_PROMPTS]
    decoder.step(probes)
    decoder.step(probes)
    shared = torch.stack([logits for probe in probes for logits in probe.logits])
    exact = network.device.type == "cpu" or network.dtype == torch.float32
    if not (shared - plain).norm() <= (1e-3 if exact else 0.1) * plain.norm():
        return None
    budget = torch.cuda.mem_get_info()[0] // 5 if network.device.type == "cuda" else _CACHE_BYTES
    return BatchingDecoder(network, windows=windows, capacity=budget // decoder.token_bytes())


def _windows(config: Any) -> list[int | None]:
    """Each layer's sliding window, or nothing for a model that can't share.

    A recurrent state cannot be cut back to a prefix, and some rotary embeddings change with the prompt's length.
    Those would not show in a short probe, nor would attention in chunks, or queries scaled by their place in the pass.
    """
    text, layers = config.get_text_config(decoder=True), DynamicCache(config=config).layers
    rotary = str(getattr(text, "rope_parameters", ""))
    by_place = any(getattr(text, name, None) for name in ("attention_chunk_size", "attn_temperature_tuning"))
    if "longrope" in rotary or "dynamic" in rotary or by_place:
        return []
    if not {type(layer) for layer in layers} <= {DynamicLayer, DynamicSlidingWindowLayer}:
        return []
    return [getattr(layer, "sliding_window", None) for layer in layers]
