"""Prompt caching at explicit breakpoints: where a prompt is split and marked, and which calls must go first.

A service that charges for writing to its cache keeps only the prefixes that a request marks. A write pays for itself
at its first read, so a prefix is marked exactly where another of the calls at hand begins with it too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from samework.domain.calls import Position, Request

# No service caches under 512 tokens, and few texts have a token for every two bytes.
_FEWEST_BYTES = 1024
_ITEM_SLOT = re.compile(r"\{(?:assignment|source_text)\}")
_LAST_LINE_START = re.compile(r".*\n(?=\S)", re.DOTALL)
_READER = 4

Prefix = tuple[tuple[str, ...], str]


class Stretch(NamedTuple):
    """Of a message, between two breakpoints, and the calls that share it. The first starts with the prompt, at None."""

    start: int | None
    end: int
    calls: int


@lru_cache(maxsize=4096)
def splits_of(template: str, message: str) -> tuple[int, ...]:
    """Where a task's message is split: after what all items share, and before the item's own text.

    It depends on nothing else, so it is the same in every condition. A split is at the start of a line, where
    tokenizers split too.
    """
    shared = len(commonprefix([template, message]))  # noqa: RUF071  These are no paths.
    first, *later = _ITEM_SLOT.split(template.partition("{text}")[0])
    ends = [min(shared, len(first))]
    if later and later[-1] and (found := message.find(later[-1], ends[0])) >= 0:
        ends.append(found + len(later[-1]))
    starts = (_LAST_LINE_START.match(message, 0, end + 1) for end in ends)
    return tuple(sorted({start.end() if start else 0 for start in starts}))


def in_parts(request: Request, template: str) -> Request:
    """Every call of a task goes through this, cached or not, so that no two replies differ in how they were asked."""
    if not request.sampling.splits_messages:
        return request
    return replace(request, splits=splits_of(template, request.prompt[-1].content))


def with_breakpoints(requests: Sequence[Request], template: str) -> list[Request]:
    """For calls on one route that are about to be made. There are four at most, which is what the services take."""
    if not (requests and requests[0].sampling.prompt_cache):
        return list(requests)
    requests = [in_parts(each, template) for each in requests]
    prefixes = [{at: _prefix(each, at) for at in _candidates(each)} for each in requests]
    count = Counter(prefix for its in prefixes for prefix in its.values())
    return [
        replace(request, breakpoints=tuple(at for at, prefix in its.items() if count[prefix] > 1))
        for request, its in zip(requests, prefixes, strict=True)
    ]


def as_a_turn(request: Request, *, is_last: bool) -> Request:
    """For a chat that grows by a reply and a prompt: it reads what the turn before wrote, and writes for the next."""
    if not request.sampling.prompt_cache:
        return request
    prompts = [Position(k, len(each.content)) for k, each in enumerate(request.prompt) if each.role == "user"]
    wanted = prompts[-2:-1] if is_last else prompts[-2:]
    return replace(request, breakpoints=tuple(at for at in wanted if _is_long(request, at)))


def waves(requests: Sequence[Request]) -> list[int]:
    """Each call's wave. The first with a prefix writes it, in a wave before those of the calls that read it."""
    written: set[Prefix] = set()
    found = []
    for request in requests:
        prefixes = [_prefix(request, at) for at in request.breakpoints]
        found.append(next((depth for depth, prefix in enumerate(prefixes) if prefix not in written), _READER))
        written.update(prefixes)
    return found


def shared_stretches(template: str, messages: Sequence[str], *, repeats: int) -> list[Stretch]:
    """What the calls after one opening would cache, were there no minimum."""
    calls = Counter[tuple[int | None, str]]()
    for message in messages:
        for start, end in pairwise([None, *splits_of(template, message), len(message)]):
            calls[start, message[:end]] += repeats
    return [Stretch(start, len(prefix), count) for (start, prefix), count in calls.items() if count > 1]


def _candidates(request: Request) -> Iterator[Position]:
    """The end of the history or system prompt, the splits, and the end of the prompt, which its repeats share."""
    prompt, last = request.prompt, len(request.prompt) - 1
    earlier = [Position(k, len(each.content)) for k, each in enumerate(prompt) if each.role != "user"][-1:]
    has_persona = last > 0 and prompt[-2].role == "user"
    offsets = [*(split for split in request.splits if split or has_persona), len(prompt[-1].content)]
    return (at for at in (*earlier, *(Position(last, offset) for offset in offsets)) if _is_long(request, at))


def _prefix(request: Request, at: Position) -> Prefix:
    return tuple(each.hash for each in request.prompt[: at.message]), request.prompt[at.message].content[: at.offset]


def _is_long(request: Request, at: Position) -> bool:
    own = request.prompt[at.message].content[: at.offset]
    return sum(each.size for each in request.prompt[: at.message]) + len(own.encode()) >= _FEWEST_BYTES
