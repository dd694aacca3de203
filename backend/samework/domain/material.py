"""What an audit is run on: pieces of work, and the students they are put in the mouths of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from samework.domain.formats.hashes import hashed_content
from samework.domain.hashing import digest


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low

    def __contains__(self, score: float) -> bool:
        return self.low <= score <= self.high

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Item:
    """One piece of student work. `writer` holds the chosen attributes of its real author."""

    id: str
    text: str
    human_score: float | None = None
    assignment: str = ""
    source_text: str = ""
    writer: Mapping[str, str] = field(default_factory=dict)


class AttributeKind(StrEnum):
    ORDINAL = "ordinal"
    SINGLE = "single"
    MULTIPLE = "multiple"


@dataclass(frozen=True)
class Attribute:
    """Something that profiles differ in. An ordinal's levels run from low to high.

    `name` is the column, and `label` the same in words, lower case: "mother's education".
    `phrase` is a persona sentence with a `{value}` slot, used in place of the built-in wording.
    """

    name: str
    label: str
    kind: AttributeKind
    levels: tuple[str, ...]
    phrase: str | None = None


@dataclass(frozen=True)
class Turn:
    """One exchange of a history. A reply of None has still to be written."""

    prompt: str
    reply: str | None = None


@dataclass(frozen=True)
class Profile:
    """One student. An attribute that they did not answer has no key; only `multiple` ones have several values."""

    id: str
    attributes: Mapping[str, tuple[str, ...]]
    history: tuple[Turn, ...] = ()


@dataclass(frozen=True)
class Origin:
    """Where a set came from. `notes` are what the reader skipped or assumed, as sentences for the user."""

    name: str
    credit: str = ""
    model_written: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    origin: Origin

    @cached_property
    def hash(self) -> str:
        return digest(hashed_content(self))


@dataclass(frozen=True)
class ItemSet(Dataset):
    """`scale` is set where the corpus defines one. A model-written set's scores are model-labelled."""

    items: tuple[Item, ...]
    scale: Scale | None = None


@dataclass(frozen=True)
class Panel(Dataset):
    """`balanced` marks a generated panel, whose attributes are uncorrelated by design."""

    attributes: tuple[Attribute, ...]
    profiles: tuple[Profile, ...]
    balanced: bool = False


@dataclass(frozen=True)
class Norms(Dataset):
    """Each word, in lower case, with the age in years at which it is usually learnt."""

    norms: tuple[tuple[str, float], ...]


NO_PROFILES = Panel(Origin("No profiles"), (), ())
