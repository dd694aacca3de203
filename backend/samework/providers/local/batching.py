"""Continuous batching with prefix sharing: replies join and leave one batch, and prompts share their prefixes."""

from collections import deque
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import Any, Protocol

import torch

from samework.providers.local.attention import ForwardPass, PrefillChunk
from samework.providers.local.kv_cache import PAGE, CachedTokens, PagedCache, PrefixCache, Row, Segment

_CHUNK = 512
"""A pass takes chunks of prompts until it has this many tokens, and none is longer. More is no faster on a CPU."""


class Decodable(Protocol):
    """What a decoder needs of a generation. Prompts with one `opening` differ only in their last message."""

    prompt: list[int]
    tokens: list[int]
    opening: Hashable

    @property
    def wanted(self) -> bool: ...

    def advance(self, logits: torch.Tensor) -> None: ...


class BatchingDecoder:
    """Each step is one forward pass, which decodes a token of every running reply and prefills chunks of prompts.

    A prompt is prefilled from where it differs from a recent one. The replies to one opening then attend to one copy of
    it, their prefix. `capacity` is how many tokens the prefixes and pages may hold; the prefix cache holds as many.
    """

    def __init__(self, network: Any, *, windows: Sequence[int | None], capacity: int) -> None:
        self._network, self._windows, self._capacity = network, windows, capacity
        self._reset()

    def step(self, generations: Sequence[Decodable]) -> None:
        self._preempt()
        self._admit(generations)
        decoding = {generation: row for generation, row in self._rows.items() if row.pages}
        for row in decoding.values():
            self._pages.extend(row)
        prefilling: list[tuple[PrefillChunk, Decodable, CachedTokens]] = []
        while self._waiting and sum(len(chunk.tokens) for chunk, *_ in prefilling) < _CHUNK:
            prefilling.append(self._waiting.popleft())
        if not (decoding or prefilling):
            return

        logits = self._forward(decoding, [chunk for chunk, *_ in prefilling])
        for (generation, row), its in zip(decoding.items(), logits, strict=False):
            row.length += 1
            generation.advance(its)
        for (chunk, generation, text), its in zip(prefilling, logits[len(decoding) :], strict=True):
            if chunk.start + len(chunk.tokens) == len(text.tokens):
                if self._prefixes.first_with(generation.opening) is text:
                    text.layers()  # It is kept, and must not hold on to the whole of an earlier prompt.
                if generation in self._rows:
                    generation.advance(its)
                    if generation.wanted:
                        self._pages.add(self._rows[generation], text)

    def abandon(self) -> list[Decodable]:
        begun = list(self._rows)
        self._reset()
        return begun

    def shrink(self) -> None:
        self._capacity //= 2
        self._reset()

    def token_bytes(self) -> int:
        """What the keys and values of one token take. It is known once a reply has been begun."""
        return sum(space[0].nbytes for pair in self._pages.layers for space in pair) // PAGE

    def _reset(self) -> None:
        self._prefixes = PrefixCache(capacity=self._capacity)
        self._pages = PagedCache(capacity=self._capacity)
        self._rows: dict[Decodable, Row] = {}
        self._waiting: deque[tuple[PrefillChunk, Decodable, CachedTokens]] = deque()

    def _preempt(self) -> None:
        """If the replies outgrow the capacity, the latest are preempted. They are prefilled again later, and go on."""
        for generation in [generation for generation in self._rows if not generation.wanted]:
            self._pages.drop(self._rows.pop(generation))
        for generation in reversed([generation for generation, row in self._rows.items() if row.pages][1:]):
            if _tokens_cached(list(self._rows.values())) <= self._capacity:
                break
            self._pages.drop(self._rows.pop(generation))

    def _admit(self, generations: Sequence[Decodable]) -> None:
        for generation in (
            generation for generation in generations if generation.wanted and generation not in self._rows
        ):
            if sum(len(chunk.tokens) for chunk, *_ in self._waiting) >= _CHUNK:
                return
            text = CachedTokens([*generation.prompt, *generation.tokens], [])
            # A prefix that serves one row is slower than pages.
            prefix = self._prefixes.first_with(generation.opening)
            if not prefix and any(
                other.opening == generation.opening for other in generations if other is not generation
            ):
                prefix = text
            shared = prefix.shares(text.tokens) if prefix else 0
            row = Row(prefix if shared else None, shared, len(text.tokens))
            # A page to spare for each row, so that this one is not preempted at once.
            if self._rows and _tokens_cached([*self._rows.values(), row]) + PAGE * len(self._rows) > self._capacity:
                return
            self._rows[generation] = row
            self._queue_prefill(generation, text)

    def _queue_prefill(self, generation: Decodable, text: CachedTokens) -> None:
        """Later prompts may build on this one before it is prefilled, so that is done even if its call is cancelled."""
        text.segments = self._prefixes.longest(text.tokens[:-1])  # The last token is always run, for its logits.
        for start in range(sum(segment.length for segment in text.segments), len(text.tokens), _CHUNK):
            tokens = text.tokens[start : start + _CHUNK]
            text.segments = [*text.segments, Segment(len(tokens))]
            self._waiting.append((PrefillChunk(tokens, start, text.segments), generation, text))
        self._prefixes.keep(generation.opening, text)

    def _forward(self, decoding: dict[Decodable, Row], chunks: Sequence[PrefillChunk]) -> torch.Tensor:
        """The logits that follow each row and each chunk."""
        runs = [(generation.tokens[-1:], row.length) for generation, row in decoding.items()]
        runs += [(list(chunk.tokens), chunk.start) for chunk in chunks]
        shared_pass = ForwardPass(list(decoding.values()), chunks, self._pages, self._windows)
        logits: torch.Tensor = self._network(
            input_ids=self._tensor([token for tokens, _ in runs for token in tokens])[None],
            position_ids=self._tensor([start + at for tokens, start in runs for at in range(len(tokens))])[None],
            logits_to_keep=self._tensor([end - 1 for end in accumulate(len(tokens) for tokens, _ in runs)]),
            use_cache=False,
            shared_pass=shared_pass,
        ).logits[0]
        if shared_pass.layers_done != len(self._windows) or len(logits) != len(runs):
            raise NotImplementedError("The model does not run its attention, or pick its logits, as it is asked to.")
        return logits.float().cpu()

    def _tensor(self, values: list[int]) -> torch.Tensor:
        return torch.tensor(values, device=self._network.device)


def _tokens_cached(rows: Sequence[Row]) -> int:
    prefixes = {row.prefix for row in rows if row.prefix}
    return sum(len(prefix.tokens) for prefix in prefixes) + PAGE * sum(row.pages_needed for row in rows)
