"""Users' files: the options for saving a set or importing responses, and what is told of a saved set."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from samework.domain.languages import ENGLISH, Language
from samework.domain.material import AttributeKind, Scale
from samework.domain.spec_fields import Name, Positive, ScaleEnds, Score, Section, Text, no_repeats
from samework.domain.spec_tasks import TextMetrics
from samework.domain.task_types import TaskKind

UPLOADED = "data:"
"""Before a stored set's id, it makes the set's name in a spec."""
HOW_TO_ADD_COLUMN = "If it was saved without that column, add its file again and list the column under `attributes`."
SOURCE = "imported:"
"""With a random ending it is an import's source, which no endpoint and no other import has."""


class DataOptions(Section):
    """`credit` says where the data came from. It and `licence` are by default those of a recognised corpus.

    The rest correct the reading, as `datasets.Choices` does. `types` are the kinds of a panel's attributes.
    `rewrites` keeps the columns that hold the work in other words, for a task's `variants`. `keep_names` leaves
    pupils' names in the work and its ids.
    """

    name: Name | None = None
    credit: Name | None = None
    licence: Name | None = None
    columns: dict[Name, Text] = {}
    attributes: list[Text] = []
    rewrites: bool = False
    ignore: list[Text] = []
    sheet: Text | None = None
    encoding: Name | None = None
    only: dict[Text, Text] = {}
    scale: ScaleEnds | None = None
    grades: Annotated[dict[Name, Score | None], Field(max_length=100)] = {}
    leave_out: list[Name] = []
    keep_names: bool = False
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


def imported_key(metric: str) -> str:
    """The key of an import's scores. It has no version, since a given score has no reply to be read from again."""
    return f"{metric}/imported"


def comma_separated(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


class ImportOptions(Section):
    """What is None is worked out from the file. `columns` goes from our name to the file's; "" says it has none.

    `models`, `variants` and `outcomes` name a wide table's columns, by whole headings or by words that several share.
    """

    name: Name | None = None
    task: TaskKind | None = None
    language: Language = ENGLISH
    scale: ScaleEnds | None = None
    margin: Positive | None = None
    metrics: TextMetrics | None = None
    attributes: Annotated[list[Name], AfterValidator(no_repeats)] | None = None
    columns: dict[Name, Text] = {}
    models: list[Name] = []
    variants: list[Name] = []
    outcomes: list[Name] = []
    ignore: list[Name] = []
    grades: dict[Name, Score] = {}
    sheet: Name | None = None
    only: dict[Name, Text] = {}
    encoding: Name | None = None
