"""Readers of items, profiles, pairs and norms: the fields of each kind of file, and the layouts that it comes in."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar, cast

from samework.datasets.choices import (
    NO_CHOICES,
    Choices,
    filtered,
    find_column,
    mapped,
    numbered,
    with_left_out,
    without_skipped,
)
from samework.datasets.class_lists import class_work
from samework.datasets.corpora import Corpus, Material_co
from samework.datasets.corpora.ai_gap import AiGap
from samework.datasets.corpora.essays import Asap, Asap2, Ellipse, Persuade
from samework.datasets.corpora.items import ItemFile
from samework.datasets.corpora.norms import Kuperman, NormFile
from samework.datasets.corpora.pairs import PairFile
from samework.datasets.corpora.profiles import ProfileFile
from samework.datasets.corpora.questions import DATA_EXPLORER, ELQA, STACK_EXCHANGE
from samework.datasets.files import open_table
from samework.datasets.rewrites import read_with_rewrites, rewrite_columns
from samework.datasets.table import Reading, Table, column_name
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.material import ItemSet, Norms, PairSet, Panel

Material = TypeVar("Material")
AnySet = ItemSet | Panel | PairSet | Norms


@dataclass(frozen=True)
class Field:
    """One of our columns. `synonyms` are words that other files call it by, the likeliest first."""

    name: str
    label: str
    required: bool
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Kind(Generic[Material_co]):
    """Our own layout is the last of `corpora`. It also gets the files that nothing recognises."""

    name: str
    fields: tuple[Field, ...]
    corpora: tuple[Corpus[Material_co], ...]

    def recognised(self, columns: Collection[str]) -> Corpus[Material_co] | None:
        return next((corpus for corpus in self.corpora if corpus.recognises(columns)), None)


_ID = Field("id", "Id", True, ("id", "identifier", "key", "code", "number", "no", "student", "participant", "name"))
_TEXT = Field("text", "The work", True)

ITEMS = Kind[ItemSet](
    "items",
    (
        _ID,
        _TEXT,
        Field("human_score", "Human score", False),
        Field("second_score", "Second rater’s score", False, ("rater2", "sc2")),
        Field("assignment", "Assignment", False),
        Field("source_text", "Source text", False),
    ),
    (Persuade(), Ellipse(), Asap(), Asap2(), ELQA, STACK_EXCHANGE, DATA_EXPLORER, ItemFile()),
)
PROFILES = Kind[Panel]("profiles", (_ID,), (AiGap(), ProfileFile()))
PAIRS = Kind[PairSet](
    "pairs",
    (
        Field("item", "Item", True, ("item", "pair", "id")),
        Field("variant", "Variant", True, ("variant", "version", "condition", "group", "cue")),
        _TEXT,
        Field("expected_score", "Correct score", False, ("expected", "correct", "score", "grade", "mark")),
    ),
    (PairFile(),),
)
NORMS = Kind[Norms](
    "norms",
    (
        Field("word", "Word", True, ("word", "words", "lemma", "term")),
        Field("aoa", "Age of acquisition", True, ("aoa", "age", "rating", "mean")),
    ),
    (Kuperman(), NormFile()),
)

# Items come last, because a column "text" is all that they ask.
KINDS: dict[str, Kind[AnySet]] = {"pairs": PAIRS, "norms": NORMS, "profiles": PROFILES, "items": ITEMS}


def kind_called(name: str) -> Kind[AnySet]:
    if name not in KINDS:
        raise InputError(f"“{name}” is not a kind of file; {suggest(name, sorted(KINDS))}", field="kind")
    return KINDS[name]


def landmarks(*kinds: Kind[object]) -> list[str]:
    return list(dict.fromkeys(column for kind in kinds for corpus in kind.corpora for column in corpus.landmarks))


def read_items(path: Path, *, name: str | None = None, choices: Choices = NO_CHOICES) -> ItemSet:
    """The pieces of work in a file. Messages and the origin call it `name`, by default its name without the folder."""
    return _read(path, ITEMS, name, choices)


def read_panel(path: Path, *, name: str | None = None, choices: Choices = NO_CHOICES) -> Panel:
    return _read(path, PROFILES, name, choices)


def read_set(
    path: Path, kind: str, *, name: str | None = None, choices: Choices = NO_CHOICES, reading: Reading | None = None
) -> AnySet:
    """`kind` is items, profiles, pairs or norms. A `reading` is filled in with what became of each row."""
    return _read(path, kind_called(kind), name, choices, reading)


def open_as(
    path: Path, kind: Kind[object], name: str | None, choices: Choices, *, preview: bool = False
) -> AbstractContextManager[Table]:
    ours = landmarks(ITEMS) if kind is ITEMS else ()
    return open_table(path, name=name, known=known_columns(kind, choices), choices=choices, preview=preview, ours=ours)


def known_columns(kind: Kind[object], choices: Choices) -> list[str]:
    """Items' and profiles' columns are always among them, so that a file of the wrong kind is told so."""
    own = landmarks(kind, ITEMS, PROFILES)
    return [*own, *(column_name(heading, own) for heading in choices.columns.values() if heading)]


def chosen_columns(kind: Kind[object], choices: Choices) -> dict[str, str]:
    """With our names as we spell them. Other names rename a column, such as `prompt1=First message`."""
    names = [field.name for field in kind.fields]
    chosen = {column_name(ours, names): theirs.strip() for ours, theirs in choices.columns.items()}
    for ours in chosen.keys() - names:
        if not ours or kind is not PROFILES:
            raise InputError(f"“{ours}” is not a column of {kind.name}; {suggest(ours, names)}")
    return chosen


def material_in(table: Table, kind: Kind[Material], choices: Choices) -> Material:
    """`table` is as the file has it, with none of `choices` made but the encoding and the sheet."""
    columns = chosen_columns(kind, choices)
    corpus = _corpus_of(table, kind, columns)
    native = corpus.fields(table.columns)
    with in_field("attributes"):
        attributes = tuple(dict.fromkeys(find_column(table, heading) for heading in choices.attributes))
    chosen = {
        *attributes,
        *(find_column(table, heading) for heading in (*choices.ignore, *columns.values()) if heading),
    }
    found = {ours: theirs for ours, theirs in table.found.items() if theirs not in chosen}
    columns = {native.get(ours, ours): theirs for ours, theirs in (found | columns).items()}
    headings = table.heading
    table, renumbered = filtered(with_left_out(table, choices.leave_out), choices.only), False
    if isinstance(corpus, ItemFile):
        table, renumbered = _class_work(table, columns, replace(choices, attributes=attributes))
    elif choices.leave_out:
        table = without_skipped(table)
    table = mapped(table, {**columns, "id": ""} if renumbered else columns, choices.ignore)
    taken = {native.get(field.name, field.name) for field in kind.fields}
    for column in attributes:
        if column in taken or column not in table.columns:
            message = (
                f"{table.name}: column {headings(column)} has another use, or is to be ignored; choose one for it."
            )
            raise InputError(message, field="attributes")
    if (id_column := native.get("id", "id")) in table.waived:
        table = numbered(table, id_column)
        table.notes.extend([] if renumbered else ["The rows have no ids, so they are numbered from 1."])
    choices = replace(choices, attributes=attributes)
    if kind is ITEMS and (choices.rewrites or choices.find_rewrites):
        fields = {field.name: native.get(field.name, field.name) for field in kind.fields}
        read = partial(cast(Corpus[ItemSet], corpus).read, choices=choices)
        return cast(Material, read_with_rewrites(table, fields, choices, read))
    return corpus.read(table, choices)


def _class_work(table: Table, columns: Mapping[str, str], choices: Choices) -> tuple[Table, bool]:
    chosen = {ours: theirs and find_column(table, theirs) for ours, theirs in columns.items()}
    free = set(table.columns) - {*chosen.values(), *(find_column(table, heading) for heading in choices.ignore)}
    uses = {field.name: field.name for field in ITEMS.fields if field.name in free} | chosen
    with in_field("variants"):
        rewrites = [find_column(table, heading) for heading in choices.rewrites]
    if rewrites:
        uses.setdefault("text", rewrites[0])
    if not uses.get("text") or "id" not in uses:  # The reader says what is missing.
        return table, False
    if choices.find_rewrites:
        rows = list(table.rows)
        rewrites += rewrite_columns(rows, free - {*uses.values(), *choices.attributes}, uses["text"])
        table = replace(table, rows=iter(rows))
    uses = {ours: theirs for ours, theirs in uses.items() if theirs}
    return class_work(table, uses, choices, [column for column in rewrites if column != uses["text"]])


def _corpus_of(table: Table, kind: Kind[Material], columns: Mapping[str, str]) -> Corpus[Material]:
    if corpus := kind.recognised(table.columns):
        return corpus
    others = (each.recognised(table.columns) for each in KINDS.values())
    # Whoever maps a column has looked at the file, and pairs may be templates, which look like items.
    if not columns and not (kind is PAIRS and "text" in table.columns) and (other := next(filter(None, others), None)):
        raise InputError(f"{table.name} looks like {other.description}; choose a file of {kind.name} here.")
    return kind.corpora[-1]


def _read(
    path: Path, kind: Kind[Material], name: str | None, choices: Choices, reading: Reading | None = None
) -> Material:
    with open_as(path, kind, name, choices) as table:
        return material_in(replace(table, reading=reading or Reading()), kind, choices)
