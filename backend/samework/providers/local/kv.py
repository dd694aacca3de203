"""Attention keys and values: kept from one prompt for the next, and laid side by side for a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers.cache_utils import Cache, DynamicCache, DynamicLayer

Layers = list[tuple[torch.Tensor, torch.Tensor]]
"""The keys and values of each layer, shaped rows × heads × tokens × width."""


def layers_of(cache: Any) -> Layers:
    return [(layer.keys, layer.values) for layer in cache.layers]


def cache_of(layers: Layers) -> Cache:
    """Made without the model's config, so that it keeps whole what a sliding window would cut."""
    cache = DynamicCache()
    cache.layers.extend(_StartedLayer(keys, values) for keys, values in layers)
    return cache


@dataclass(frozen=True, eq=False)
class _Kept:
    tokens: Sequence[int]
    layers: Layers


class Prefixes:
    """Recent prompts, up to `room` tokens in all. A new prompt starts from the one that it shares most with."""

    def __init__(self, *, room: int) -> None:
        self._room = room
        self._kept: list[_Kept] = []

    def longest(self, tokens: Sequence[int]) -> tuple[int, Layers]:
        """How many of the leading tokens are known, and their keys and values."""
        best = max(self._kept, key=lambda kept: _shared(kept.tokens, tokens), default=None)
        if best is None or not (known := _shared(best.tokens, tokens)):
            return 0, []
        return known, [(keys[:, :, :known], values[:, :, :known]) for keys, values in best.layers]

    def keep(self, tokens: Sequence[int], layers: Layers) -> None:
        # A prompt that is mostly this one's beginning gives way, so one profile's essays push no other profile out.
        self._kept = [kept for kept in self._kept if 2 * _shared(kept.tokens, tokens) < len(kept.tokens)]
        self._kept.append(_Kept(tokens, layers))
        while len(self._kept) > 1 and sum(len(kept.tokens) for kept in self._kept) > self._room:
            del self._kept[0]


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


class Batch:
    """A cache for several prompts, padded on the left to `width`, with `spare` places for what they go on to write.

    It is laid out in `memory`, which one batch after another can use: fresh pages cost more than the copying.
    """

    def __init__(self, memory: torch.Tensor, *, like: Layers, rows: int, width: int, spare: int) -> None:
        shapes = [torch.Size([rows, side.shape[1], width + spare, side.shape[3]]) for pair in like for side in pair]
        sizes = [shape.numel() for shape in shapes]
        parts = memory[: sum(sizes)].split_with_sizes(sizes)
        self._spaces = [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]
        self._rows = 0
        self.width = width

    def add(self, layers: Layers) -> None:
        for space, side in zip(self._spaces, (side for pair in layers for side in pair), strict=True):
            padding = self.width - side.shape[2]
            space[self._rows, :, :padding] = 0  # The mask would not hide a stray NaN.
            space[self._rows, :, padding : self.width] = side[0]
        self._rows += 1

    def drop(self, row: int) -> None:
        """The last row takes this one's place."""
        self._rows -= 1
        if row != self._rows:
            for space in self._spaces:
                space[row, :, : self.width] = space[self._rows, :, : self.width]

    def next_token(self) -> Cache:
        """The cache for one forward pass of one token a row."""
        self.width += 1
        sides = [space[: self._rows, :, : self.width] for space in self._spaces]
        return Cache(layers=[_InPlaceLayer(*pair) for pair in zip(sides[::2], sides[1::2], strict=True)])


class _StartedLayer(DynamicLayer):  # type: ignore[no-untyped-call]
    """Starts from these keys and values without a copy. It grows into new tensors, so they stay as they are."""

    def __init__(self, keys: torch.Tensor, values: torch.Tensor) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.lazy_initialization(keys, values)
        self.keys, self.values = keys, values


class _InPlaceLayer(_StartedLayer):  # type: ignore[no-untyped-call]
    """Writes one token into the last place, where transformers' own layer would copy all that it holds."""

    def __init__(self, keys: torch.Tensor, values: torch.Tensor) -> None:
        super().__init__(keys[:, :, :-1], values[:, :, :-1])
        self._whole = keys, values

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        keys, values = self.keys, self.values = self._whole
        keys[:, :, -1:], values[:, :, -1:] = key_states, value_states
        return keys, values
