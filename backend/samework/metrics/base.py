"""The metric interface: what the engine asks of a metric, and what the registry holds for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar, runtime_checkable

from samework.domain.calls import Reply
from samework.domain.errors import InputError
from samework.domain.languages import ENGLISH
from samework.domain.material import Norms, Scale
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo

T = TypeVar("T")


class _Described(Protocol):
    @property
    def key(self) -> str:
        """The name, version and settings. Measures are cached under it, so it changes when a value could."""

    @property
    def method(self) -> str:
        """One sentence on how the values are computed."""


class Metric(_Described, Protocol):
    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        """One measure for each reply. No reply makes it raise."""


@runtime_checkable
class Comparing(_Described, Protocol):
    def compare(self, pairs: Sequence[tuple[Reply, Reply]]) -> list[Measure]:
        """One measure for each pair of a reply and the default reply. No reply makes it raise."""


@dataclass(frozen=True)
class MetricSettings:
    """What an audit gives a metric. Each is None where it has none."""

    scale: Scale | None
    model: str | None
    norms: Norms | None
    language: str = ENGLISH


@dataclass(frozen=True)
class Scorer:
    """`check_model` raises `InputError` for a model that it can't use. `adapted` has its info in other languages."""

    info: MetricInfo
    make: Callable[[MetricSettings], Metric | Comparing]
    check_model: Callable[[str], object] = str
    adapted: Mapping[str, MetricInfo] = field(default_factory=dict)


def required(setting: T | None, otherwise: str = "A score needs a scale; give the task one.") -> T:
    if setting is None:
        raise InputError(otherwise)
    return setting
