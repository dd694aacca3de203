"""Erasure: what a deletion takes with it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Erasure:
    """`replies` are the paid ones, and `imported` those that came in a file. `sets` are the names of sets and samples.

    `kept` counts the replies that stay although no audit uses them. `used_by` names the audits for which a set stays.
    `links` has the state of each share link, and `saved` the names of the saved sets that an audit drew from.
    """

    replies: int
    imported: int
    sets: tuple[str, ...]
    kept: int
    links: tuple[str, ...] = ()
    comparisons: int = 0
    used_by: tuple[str, ...] = ()
    saved: tuple[str, ...] = ()
