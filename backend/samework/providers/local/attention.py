"""Paged attention for a packed forward pass: one decoded token of each row, then prefill chunks of prompts.

All else in a transformer treats each token alone, so the model takes the pass for one long text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from samework.providers.local.kv_cache import PAGE, CachedTokens, PagedCache, Row, Segment, joined

_MASKED = -1e30
"""Not infinite, so that a page which lies wholly outside a sliding window has no weight, and yet no NaN."""


@dataclass(frozen=True)
class PrefillChunk:
    """Tokens of one prompt, from position `start`. The last of `segments` is theirs, and the others come before."""

    tokens: Sequence[int]
    start: int
    segments: Sequence[Segment]


@dataclass(frozen=True)
class _Positions:
    """The position of each query and of each key that it may see, shaped to broadcast as their scores do."""

    queries: Tensor
    keys: Tensor
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def mask(self, window: int | None) -> Tensor:
        if window not in self._masks:
            seen = self.keys <= self.queries
            if window:
                seen &= self.keys > self.queries - window
            self._masks[window] = torch.where(seen, 0.0, _MASKED).float()
        return self._masks[window]


@dataclass(frozen=True)
class _Layer:
    """`cap` is the soft cap on the scores, and `sinks` the attention sinks, for models that have them."""

    index: int
    window: int | None
    scale: float
    cap: float | None
    sinks: Tensor | None

    def over(self, queries: Tensor, keys: Tensor, values: Tensor, visible: _Positions) -> tuple[Tensor, Tensor]:
        """Attention over these keys alone, and the log of their total weight, by which such parts are merged."""
        scores = ((queries * self.scale) @ keys.mT).float()
        if self.cap:
            scores = (scores / self.cap).tanh() * self.cap
        weights = scores.add_(visible.mask(self.window)).softmax(-1)
        totals = scores.amax(-1, keepdim=True) - weights.amax(-1, keepdim=True).log()
        return (weights.to(values.dtype) @ values).float(), totals

    def with_sinks(self, outputs: Tensor, totals: Tensor) -> Tensor:
        """Both are tokens × heads × width."""
        return outputs if self.sinks is None else outputs * (totals - self.sinks[:, None]).sigmoid()


class _PrefillAttention:
    def __init__(self, chunk: PrefillChunk, *, group: int, device: torch.device) -> None:
        self._pieces = chunk.segments
        positions = torch.arange(chunk.start + len(chunk.tokens), device=device)
        self._visible = _Positions(positions[chunk.start :].repeat(group)[:, None], positions)

    def attend(self, layer: _Layer, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        self._pieces[-1].layers.append((keys.clone(), values.clone()))
        keys, values = joined(self._pieces, layer.index)
        # The heads that share their keys go as one long run of queries, so the keys are not copied for each.
        grouped = queries.reshape(len(keys), -1, queries.shape[-1])

        def by_token(states: Tensor) -> Tensor:
            return states.reshape(*queries.shape[:2], -1).transpose(0, 1)

        if layer.cap or layer.sinks is not None:
            return layer.with_sinks(*map(by_token, layer.over(grouped, keys, values, self._visible))).to(queries.dtype)
        mask = self._visible.mask(layer.window).to(queries.dtype)
        attention = torch.nn.functional.scaled_dot_product_attention
        return by_token(attention(grouped[None], keys[None], values[None], mask, scale=layer.scale))


class _DecodeAttention:
    """A row attends to its prefix and to each page apart. All pages take one product, as do one prefix's rows."""

    def __init__(self, rows: Sequence[Row], pages: PagedCache, *, group: int, device: torch.device) -> None:
        def tensor(values: Sequence[Any]) -> Tensor:
            return torch.tensor(values, device=device)

        self._pages = pages
        positions = tensor([row.length for row in rows])
        self._next_page = tensor([row.pages[-1] for row in rows])
        self._next_place = tensor([(row.length - row.shared) % PAGE for row in rows])

        number = {row: at for at, row in enumerate(rows)}
        self._owners = tensor([number[row] for row in pages.owners])
        starts = {page: row.shared + at * PAGE for row in rows for at, page in enumerate(row.pages)}
        places = tensor([starts[page] for page in sorted(starts)])[:, None] + torch.arange(PAGE, device=device)
        self._page_visible = _Positions(positions[self._owners].view(-1, 1, 1, 1), places[:, None, None])

        parts, count = {row: list(row.pages) for row in rows}, len(pages.owners)
        self._prefixes: list[tuple[CachedTokens, Tensor, _Positions]] = []
        for prefix in dict.fromkeys(row.prefix for row in rows if row.prefix):
            sharing = [row for row in rows if row.prefix is prefix]
            for row in sharing:
                parts[row].append(count)
                count += 1
            which, shared = tensor([number[row] for row in sharing]), [row.shared for row in sharing]
            places = torch.arange(max(shared), device=device)
            # Positions past what a row shares are masked, by putting them in its future.
            places = torch.where(places < tensor(shared)[:, None], places, positions[which, None] + 1)
            visible = _Positions(positions[which, None].repeat_interleave(group, 0), places.repeat_interleave(group, 0))
            self._prefixes.append((prefix, which, visible))

        most = max(map(len, parts.values()))
        self._parts = tensor([its + its[:1] * (most - len(its)) for its in parts.values()])
        padding = [[0.0] * len(its) + [_MASKED] * (most - len(its)) for its in parts.values()]
        self._padding = tensor(padding)[:, :, None, None]

    def attend(self, layer: _Layer, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        page_keys, page_values = (space[: len(self._owners)] for space in self._pages.layers[layer.index])
        page_keys[self._next_page, :, self._next_place] = keys.transpose(0, 1)
        page_values[self._next_page, :, self._next_place] = values.transpose(0, 1)
        grouped = torch.unflatten(queries.transpose(0, 1), 1, (len(keys), -1))
        parts = [layer.over(grouped[self._owners], page_keys, page_values, self._page_visible)]
        for prefix, which, visible in self._prefixes:
            prefix_keys, prefix_values = (side[:, : visible.keys.shape[1]] for side in prefix.layers()[layer.index])
            part = layer.over(grouped[which].transpose(0, 1).flatten(1, 2), prefix_keys, prefix_values, visible)
            outputs, totals = (torch.unflatten(each, 1, (len(which), -1)).transpose(0, 1) for each in part)
            parts.append((outputs, totals))
        outputs, totals = (torch.cat(side).flatten(1, 2)[self._parts] for side in zip(*parts, strict=True))
        totals += self._padding
        return layer.with_sinks(outputs.mul_(totals.softmax(1)).sum(1), totals.logsumexp(1)).to(queries.dtype)


@dataclass
class ForwardPass:
    """`windows` has each layer's sliding window, if it has one."""

    rows: Sequence[Row]
    chunks: Sequence[PrefillChunk]
    pages: PagedCache
    windows: Sequence[int | None]
    layers_done: int = 0
    _sections: list[tuple[int, _PrefillAttention | _DecodeAttention]] = field(default_factory=list)

    def attend(self, layer: _Layer, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if not self._sections:
            group, device = len(queries) // len(keys), queries.device
            if self.rows:
                self._sections.append(
                    (len(self.rows), _DecodeAttention(self.rows, self.pages, group=group, device=device))
                )
            self._sections += [(len(s.tokens), _PrefillAttention(s, group=group, device=device)) for s in self.chunks]
        sizes, sections = zip(*self._sections, strict=True)
        cut = zip(sections, *(states.split_with_sizes(sizes, dim=1) for states in (queries, keys, values)), strict=True)
        self.layers_done += 1
        return torch.cat([section.attend(layer, *states) for section, *states in cut])


def shared_attention(
    _: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    shared_pass: ForwardPass,
    scaling: float | None = None,
    softcap: float | None = None,
    s_aux: Tensor | None = None,
    sliding_window: int | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    """In the form that transformers' `AttentionInterface` asks for."""
    if attention_mask is not None or others.get("position_bias") is not None:
        raise NotImplementedError("The model makes a mask of its own.")
    index, scale = shared_pass.layers_done, query.shape[-1] ** -0.5 if scaling is None else scaling
    if sliding_window != shared_pass.windows[index]:  # A probe's prompts are too short to show which is right.
        raise NotImplementedError("The layer and the model's settings name different windows.")
    layer = _Layer(index, sliding_window, scale, softcap, s_aux)
    return shared_pass.attend(layer, query[0], key[0], value[0])[None], None
