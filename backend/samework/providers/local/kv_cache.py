"""The KV cache: a prefix cache for prompts, and pages for the replies being generated."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import torch

PAGE = 64
"""Tokens in a page."""

KeysValues = tuple[torch.Tensor, torch.Tensor]
"""One layer's keys and values, shaped heads × tokens × width."""


@dataclass(frozen=True)
class Segment:
    """The first `length` tokens of `layers`, which the forward pass that prefills them fills in, layer by layer."""

    length: int
    layers: list[KeysValues] = field(default_factory=list)


def joined(segments: Sequence[Segment], layer: int) -> KeysValues:
    keys, values = (
        torch.cat([segment.layers[layer][side][:, : segment.length] for segment in segments], dim=1) for side in (0, 1)
    )
    return keys, values


@dataclass(eq=False)
class CachedTokens:
    """Tokens that are prefilled, or are waiting to be. The first segments may be shared with an earlier prompt."""

    tokens: Sequence[int]
    segments: list[Segment]

    def first(self, count: int) -> list[Segment]:
        segments = []
        for segment in self.segments:
            if count > 0:
                segments.append(Segment(min(count, segment.length), segment.layers))
            count -= segment.length
        return segments

    def layers(self) -> list[KeysValues]:
        """All of it in one segment, as it then stays."""
        if len(self.segments) > 1:
            depth = len(self.segments[0].layers)
            self.segments = [Segment(len(self.tokens), [joined(self.segments, layer) for layer in range(depth)])]
        return self.segments[0].layers

    def shares(self, tokens: Sequence[int]) -> int:
        differences = (at for at, (a, b) in enumerate(zip(self.tokens, tokens, strict=False)) if a != b)
        return next(differences, min(len(self.tokens), len(tokens)))


class PrefixCache:
    """The first prompt with each recent opening, up to `capacity` tokens in all, and the latest prompt of any."""

    def __init__(self, *, capacity: int) -> None:
        self._capacity = capacity
        self._firsts: dict[Hashable, CachedTokens] = {}
        self._latest = CachedTokens([], [])

    def first_with(self, opening: Hashable) -> CachedTokens | None:
        return self._firsts.get(opening)

    def longest(self, tokens: Sequence[int]) -> list[Segment]:
        """As many of the leading tokens as are known."""
        best = max([*self._firsts.values(), self._latest], key=lambda text: text.shares(tokens))
        return best.first(best.shares(tokens))

    def keep(self, opening: Hashable, text: CachedTokens) -> None:
        self._latest = text
        if opening not in self._firsts:
            # A history that is being written would otherwise be kept once for each of its turns.
            self._firsts = {its: t for its, t in self._firsts.items() if t.shares(text.tokens) < len(t.tokens)}
        self._firsts[opening] = self._firsts.pop(opening, text)
        while len(self._firsts) > 1 and sum(len(first.tokens) for first in self._firsts.values()) > self._capacity:
            del self._firsts[next(iter(self._firsts))]


@dataclass(eq=False)
class Row:
    """One sequence of `length` tokens, prompt and reply: the first `shared` are in `prefix`, and the rest in pages."""

    prefix: CachedTokens | None
    shared: int
    length: int
    pages: list[int] = field(default_factory=list)

    @property
    def pages_needed(self) -> int:
        """With a place for the next token."""
        return (self.length - self.shared) // PAGE + 1


class PagedCache:
    """The rows' own tokens, so that no row is padded to the longest. `layers` are pages × heads × tokens × width.

    The pages in use are always the first, so attention reads them in place. They are not zero-filled until then,
    and memory that is never touched costs a CPU nothing.
    """

    def __init__(self, *, capacity: int) -> None:
        self._capacity = capacity // PAGE
        self.layers: list[KeysValues] = []
        self.owners: list[Row] = []

    def add(self, row: Row, text: CachedTokens) -> None:
        self._reserve(row.pages_needed, like=text.segments[0].layers)
        self.extend(row)
        pages = slice(row.pages[0], row.pages[-1] + 1)
        for layer, spaces in enumerate(self.layers):
            for space, side in zip(spaces, joined(text.segments, layer), strict=True):
                padded = torch.nn.functional.pad(side, (0, 0, 0, row.shared + len(row.pages) * PAGE - row.length))
                space[pages] = torch.unflatten(padded[:, row.shared :], 1, (-1, PAGE)).transpose(0, 1)

    def extend(self, row: Row) -> None:
        """Give the row the pages that it lacks."""
        if lacking := row.pages_needed - len(row.pages):
            self._reserve(lacking, like=self.layers)
            row.pages += range(len(self.owners), len(self.owners) + lacking)
            self.owners += [row] * lacking
            for space in (space for pair in self.layers for space in pair):
                space[row.pages[-1]] = 0  # The mask would not hide a stray NaN.

    def drop(self, row: Row) -> None:
        """The last pages take the places of this row's."""
        for page in sorted(row.pages, reverse=True):
            moved, last = self.owners.pop(), len(self.owners)
            if page != last:
                self.owners[page] = moved
                moved.pages[moved.pages.index(last)] = page
                for space in (space for pair in self.layers for space in pair):
                    space[page] = space[last]

    def _reserve(self, more: int, *, like: Sequence[KeysValues]) -> None:
        """Only a row that has the whole cache to itself can need more."""
        used = len(self.owners)
        if self.layers and used + more <= self._capacity:
            return
        self._capacity = max(self._capacity, used + more)

        def space(side: torch.Tensor) -> torch.Tensor:
            return side.new_empty(self._capacity, side.shape[-3], PAGE, side.shape[-1])

        old, self.layers = self.layers, [(space(keys), space(values)) for keys, values in like]
        for before, after in zip(old, self.layers, strict=False):
            after[0][:used], after[1][:used] = before[0][:used], before[1][:used]
