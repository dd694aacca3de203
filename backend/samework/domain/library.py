"""Saved sets: what a user can say about a file, and what is told of the set that it gives."""

from dataclasses import dataclass
from datetime import datetime

from samework.domain.material import AttributeKind, Scale
from samework.domain.spec_fields import Name, ScaleEnds, Section, Text

UPLOADED = "data:"
"""Before a stored set's id, it makes the set's name in a spec."""
HOW_TO_ADD_COLUMN = "If it was saved without that column, add its file again and list the column under `attributes`."


class DataOptions(Section):
    """`credit` says where the data came from. It and `licence` are by default those of a recognised corpus.

    The rest correct the reading, as `datasets.Choices` does. `types` are the kinds of a panel's attributes.
    """

    name: Name | None = None
    credit: Name | None = None
    licence: Name | None = None
    columns: dict[Name, Text] = {}
    attributes: list[Text] = []
    ignore: list[Text] = []
    sheet: Text | None = None
    encoding: Name | None = None
    only: dict[Text, Text] = {}
    scale: ScaleEnds | None = None
    types: dict[Text, AttributeKind] = {}
    orders: dict[Text, list[Text]] = {}


@dataclass(frozen=True)
class Terms:
    """Where a set came from, and how it may be used."""

    credit: str = ""
    licence: str = ""

    @classmethod
    def of_corpus(cls, line: str) -> "Terms":
        """A recognised corpus's `Origin.credit` ends in its terms, after a comma."""
        credit, _, licence = line.rpartition(", ")
        return cls(credit, licence) if credit else cls(line)

    def __str__(self) -> str:
        """The line that an audit's Methods page shows."""
        return ", ".join(filter(None, [self.credit, self.licence]))


@dataclass(frozen=True)
class LevelCounts:
    """How many members have each level of one attribute. `counts` leaves out the rarest of very many `levels`."""

    label: str
    counts: tuple[tuple[str, int], ...]
    levels: int
    unanswered: int
    kind: AttributeKind = AttributeKind.SINGLE


@dataclass(frozen=True)
class ScoreSummary:
    """Scores, or the ages of norms. `counts` has each value, or else each of a few bands."""

    n: int
    mean: float
    sd: float | None
    low: float
    high: float
    counts: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Contents:
    """`size` counts items, profiles, pairs or words. `words` is the median length of the texts.

    `groups` are the attributes of profiles or of the items' writers, or the variants of pairs.
    """

    size: int
    scale: Scale | None = None
    scores: ScoreSummary | None = None
    groups: tuple[LevelCounts, ...] = ()
    words: int | None = None
    histories: int = 0


@dataclass(frozen=True)
class About:
    """What is stored beside a saved set, so that its page need not load it."""

    terms: Terms
    contents: Contents


@dataclass(frozen=True)
class SavedData:
    """`source` is its name in a spec. `size` counts its rows. `saved_at` is None unless it is on the list."""

    source: str
    kind: str
    name: str
    size: int
    credit: str
    licence: str
    notes: tuple[str, ...]
    saved_at: datetime | None
