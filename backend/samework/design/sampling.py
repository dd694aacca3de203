"""Seeded order and samples."""

from collections.abc import Sequence
from typing import TypeVar

from samework.domain.hashing import digest
from samework.domain.material import Item, Profile

T = TypeVar("T", Item, Profile)


def shuffled(members: Sequence[T], *, seed: int, purpose: str) -> list[T]:
    """An order that depends on the seed and the ids alone, not on the file's order or Python's version."""
    return sorted(members, key=lambda member: digest([seed, purpose, member.id]))


def sampled(members: Sequence[T], size: int | None, *, seed: int) -> tuple[T, ...]:
    """A sample in the file's order. A larger one contains every smaller one, so its replies are reused."""
    chosen = {member.id for member in shuffled(members, seed=seed, purpose="sample")[:size]}
    return tuple(member for member in members if member.id in chosen)
