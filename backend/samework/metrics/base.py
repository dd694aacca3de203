"""What the engine asks of a metric."""

from collections.abc import Sequence
from typing import Protocol

from samework.domain.calls import Reply
from samework.domain.measures import Measure


class Metric(Protocol):
    @property
    def key(self) -> str:
        """The name, version and settings. Measures are cached under it, so it changes when a value could."""

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        """One measure for each reply. No reply makes it raise."""
