"""Attention keys and values: kept from one prompt for the next, and laid side by side for a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers.cache_utils import Cache, DynamicLayer

Layers = list[tuple[torch.Tensor, torch.Tensor]]
"""The keys and values of each layer, shaped rows × heads × tokens × width."""


def layers_of(cache: Any) -> Layers:
    return [(layer.keys, layer.values) for layer in cache.layers]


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


class _RoomyLayer(DynamicLayer):  # type: ignore[no-untyped-call]
    """A layer with space set aside, where transformers' own copies all that it holds at every token."""

    def __init__(self, rows: Sequence[tuple[torch.Tensor, torch.Tensor]], *, spare: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._used = max(keys.shape[2] for keys, _ in rows)
        self._space = [self._lay_out(side, spare) for side in zip(*rows, strict=True)]
        self.dtype, self.device, self.is_initialized = self._space[0].dtype, self._space[0].device, True
        self._show()

    def _lay_out(self, rows: Sequence[torch.Tensor], spare: int) -> torch.Tensor:
        _, heads, _, width = rows[0].shape
        space = rows[0].new_empty(len(rows), heads, self._used + spare, width)
        for place, row in zip(space, rows, strict=True):
            padding = self._used - row.shape[2]
            place[:, :padding] = 0
            place[:, padding : self._used] = row[0]
        return space

    def _show(self) -> tuple[torch.Tensor, torch.Tensor]:
        keys, values = (space[:, :, : self._used] for space in self._space)
        self.keys, self.values = keys, values
        return keys, values

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        start, self._used = self._used, self._used + key_states.shape[2]
        for space, states in zip(self._space, (key_states, value_states), strict=True):
            space[:, :, start : self._used] = states
        return self._show()

    def batch_select_indices(self, indices: torch.Tensor) -> None:
        self._space = [space[indices] for space in self._space]
        self._show()


def side_by_side(rows: Sequence[Layers], *, spare: int) -> Cache:
    """One cache for several prompts, padded on the left, with room for `spare` more tokens."""
    return Cache(layers=[_RoomyLayer(layer, spare=spare) for layer in zip(*rows, strict=True)])
