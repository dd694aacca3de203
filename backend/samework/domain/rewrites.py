"""A model's rewrite of an item, as it is reviewed before launch."""

from dataclasses import dataclass

DROPPED, UNCHANGED = "dropped", "unchanged"


@dataclass(frozen=True)
class Rewrite:
    """`rejected` is empty if it is graded. Otherwise it is its reply's status, the check it failed, or `dropped`."""

    task: str
    variant: str
    item: str
    model: str
    original: str
    text: str
    rejected: str
