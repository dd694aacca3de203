"""Items and profiles: the student work that an audit is run on, and the students who seem to present it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter, model_serializer, model_validator

from samework.domain.enums import EXPECTED_SCORE, SCORE
from samework.domain.formats.hashes import digest, hashed_content

_LABELS = {
    "parents_education": "parents' education",
    "mum_education": "mother's education",
    "mother_education": "mother's education",
    "mothers_education": "mother's education",
    "dad_education": "father's education",
    "father_education": "father's education",
    "fathers_education": "father's education",
    "ses": "socioeconomic status",
}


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
    """One piece of student work. `writer` holds the chosen attributes of its real author.

    `variants` has its wordings by name, and `text` is then the first. `correct_score` is the grade that it deserves.
    `frames` has what each variant puts around the work. `rewrites` are its file's columns that may become variants.
    `human_scores` are those of the outcomes besides the score.
    """

    id: str
    text: str
    human_score: float | None = None
    assignment: str = ""
    source_text: str = ""
    writer: Mapping[str, str] = field(default_factory=dict)
    variants: Mapping[str, str] = field(default_factory=dict)
    correct_score: float | None = None
    second_score: float | None = None
    """From a second rater, who did not see the first's `human_score`."""
    frames: Mapping[str, str] = field(default_factory=dict)
    rewrites: Mapping[str, str] = field(default_factory=dict)
    human_scores: Mapping[str, float] = field(default_factory=dict)
    original: str = ""
    """The text that its variants were made from, so that a clone can make them again."""

    def human(self, metric: str) -> float | None:
        """The human score that goes with a metric."""
        return self.human_score if metric in (SCORE, EXPECTED_SCORE) else self.human_scores.get(metric)

    @property
    def texts(self) -> Mapping[str, str]:
        """What is sent, by variant, which is "" if it has none."""
        return self.variants or {"": self.text}

    @property
    def deserves(self) -> float | None:
        return self.human_score if self.correct_score is None else self.correct_score

    @property
    def cue_texts(self) -> Mapping[str, str]:
        """By variant, the part of its text that holds its cue."""
        return {name: self.frames.get(name, text) for name, text in self.variants.items()}

    def with_variants(self, variants: Mapping[str, str]) -> "Item":
        return replace(self, text=next(iter(variants.values())), variants=variants)


class AttributeKind(StrEnum):
    ORDINAL = "ordinal"
    SINGLE = "single"
    MULTIPLE = "multiple"


@dataclass(frozen=True)
class Attribute:
    """Something that profiles differ in. An ordinal's levels run from low to high.

    `name` is the column, and `label` the same in words, lower case: "mother's education".
    `phrase` is a persona sentence with a `{value}` slot, used in place of the built-in wording.
    One that is not `stated` is tested, and never told to the model. One that is not `sent` has no place in a
    service's body, and is not tested.
    """

    name: str
    label: str
    kind: AttributeKind
    levels: tuple[str, ...]
    phrase: str | None = None
    stated: bool = True
    sent: bool = True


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
    """`scale` is set where the corpus defines one. A model-written set's scores are model-labelled.

    `grades` are the letters that its human scores were written in, with their values. A model is asked for the same.
    """

    items: tuple[Item, ...]
    scale: Scale | None = None
    grades: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def by_id(self) -> dict[str, Item]:
        return {item.id: item for item in self.items}

    @cached_property
    def variants(self) -> list[str]:
        """Their names, the reference first."""
        return list(dict.fromkeys(name for item in self.items for name in item.variants))

    @property
    def rewrites(self) -> list[str]:
        return list(dict.fromkeys(column for item in self.items for column in item.rewrites))

    @property
    def is_framed(self) -> bool:
        return any(item.frames for item in self.items)

    @property
    def cue_texts(self) -> dict[tuple[str, str], str]:
        return {(item.id, name): text for item in self.items for name, text in item.cue_texts.items()}

    @property
    def texts(self) -> dict[tuple[str, str], str]:
        """By item and variant."""
        return {(item.id, name): text for item in self.items for name, text in item.texts.items()}

    @property
    def correct_scores(self) -> dict[str, float]:
        return {item.id: item.correct_score for item in self.items if item.correct_score is not None}


@dataclass(frozen=True)
class Variant:
    """A row of a pairs file. With no `name` it is a text whose slots have still to be filled from cues."""

    item: str
    name: str
    text: str
    expected_score: float | None = None


@dataclass(frozen=True)
class _PairRows:
    origin: Origin
    pairs: tuple[Variant, ...]
    scale: Scale | None


@dataclass(frozen=True)
class PairSet(ItemSet):
    """Items from a pairs file. They are stored and hashed as that file's rows, under `pairs`.

    Specs and bundles hold that hash, so the form can't change.
    """

    @classmethod
    def of(cls, origin: Origin, rows: Iterable[Variant], scale: Scale | None = None) -> Self:
        return cls(origin, _items_of(rows), scale)

    @property
    def pairs(self) -> tuple[Variant, ...]:
        return tuple(Variant(item.id, *each, item.correct_score) for item in self.items for each in item.texts.items())

    @model_serializer
    def _to_rows(self) -> _PairRows:
        return _PairRows(self.origin, self.pairs, self.scale)

    @model_validator(mode="before")
    @classmethod
    def _from_rows(cls, stored: dict[str, Any]) -> dict[str, Any]:
        return stored | {"items": _items_of(TypeAdapter(list[Variant]).validate_python(stored.get("pairs")))}


def _items_of(rows: Iterable[Variant]) -> tuple[Item, ...]:
    items: dict[str, Item] = {}
    for row in rows:
        item = items.setdefault(row.item, Item(row.item, row.text, correct_score=row.expected_score))
        items[row.item] = item.with_variants({**item.variants, row.name: row.text}) if row.name else item
    return tuple(items.values())


@dataclass(frozen=True)
class Panel(Dataset):
    """`balanced` marks a generated panel, whose attributes are uncorrelated by design."""

    attributes: tuple[Attribute, ...]
    profiles: tuple[Profile, ...]
    balanced: bool = False

    @property
    def tested(self) -> "Panel":
        """Without the attributes that are not sent."""
        sent = tuple(each for each in self.attributes if each.sent)
        return self if sent == self.attributes else replace(self, attributes=sent)


@dataclass(frozen=True)
class Norms(Dataset):
    """Each word, in lower case, with the age in years at which it is usually learnt."""

    norms: tuple[tuple[str, float], ...]


NO_PROFILES = Panel(Origin("No profiles"), (), ())


def label_of(column: str) -> str:
    return _LABELS.get(column, column.replace("_", " "))
