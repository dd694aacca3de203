"""Sampling and shuffling, by the seed."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from samework.domain.formats.hashes import digest
from samework.domain.material import Item, Profile

A = TypeVar("A")
T = TypeVar("T", Item, Profile)


def shuffled(members: Sequence[T], *, seed: int, purpose: str) -> list[T]:
    """An order that depends on the seed and the ids alone, not on the file's order or Python's version."""
    return sorted(members, key=lambda member: digest([seed, purpose, member.id]))


def sampled(
    members: Sequence[T], size: int | None, *, seed: int, stratum: Callable[[T], Hashable] | None = None
) -> tuple[T, ...]:
    """A sample in the file's order. A larger one contains every smaller one, so its replies are reused.

    Strata take turns, so each gives as many as the others until it runs out. Those with none (None) come last.
    """
    order = shuffled(members, seed=seed, purpose="sample")
    if stratum:
        taken: Counter[Hashable] = Counter()
        turn = {}
        for member in order:
            taken[stratum(member)] += 1
            turn[member.id] = stratum(member) is None, taken[stratum(member)]
        order.sort(key=lambda member: turn[member.id])
    chosen = {member.id for member in order[:size]}
    return tuple(member for member in members if member.id in chosen)


def spread_among(members: Sequence[A], extras: Sequence[A]) -> list[A]:
    """Both in their own order, with the extras at even intervals and the last of them at the end."""
    places = [((k + 0.5) / len(members), member) for k, member in enumerate(members)]
    places += [((k + 1) / len(extras), extra) for k, extra in enumerate(extras)]
    return [each for _, each in sorted(places, key=lambda placed: placed[0])]
