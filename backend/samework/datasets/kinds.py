"""The four kinds of file: the fields of each, and the layouts that it comes in."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from samework.datasets.corpora.ai_gap import AiGap
from samework.datasets.corpora.corpus import Corpus
from samework.datasets.corpora.essays import Asap, Ellipse, Persuade
from samework.datasets.corpora.items import ItemFile
from samework.datasets.corpora.norms import Kuperman, NormFile
from samework.datasets.corpora.pairs import PairFile
from samework.datasets.corpora.profiles import ProfileFile
from samework.datasets.corpora.questions import DATA_EXPLORER, ELQA, STACK_EXCHANGE
from samework.domain.errors import InputError, suggest
from samework.domain.material import ItemSet, Norms, PairSet, Panel

Material_co = TypeVar("Material_co", covariant=True)
AnySet = ItemSet | Panel | PairSet | Norms


@dataclass(frozen=True)
class Field:
    """One of our columns. `synonyms` are words that other files call it by, the likeliest first."""

    name: str
    label: str
    required: bool
    synonyms: tuple[str, ...]


@dataclass(frozen=True)
class Kind(Generic[Material_co]):
    """Our own layout is the last of `corpora`. It also gets the files that nothing recognises."""

    name: str
    fields: tuple[Field, ...]
    corpora: tuple[Corpus[Material_co], ...]

    def recognised(self, columns: Collection[str]) -> Corpus[Material_co] | None:
        return next((corpus for corpus in self.corpora if corpus.recognises(columns)), None)


_WORK = ("text", "essay", "answer", "response", "submission", "content", "body", "work", "writing", "question")
_ID = Field("id", "Id", True, ("id", "identifier", "key", "code", "number", "no", "student", "participant", "name"))
_TEXT = Field("text", "The work", True, _WORK)

ITEMS = Kind[ItemSet](
    "items",
    (
        _ID,
        _TEXT,
        Field("human_score", "Human score", False, ("score", "mark", "rating", "overall", "points")),
        Field("assignment", "Assignment", False, ("assignment", "prompt", "instructions", "question")),
        Field("source_text", "Source text", False, ("passage", "reading")),
    ),
    (Persuade(), Ellipse(), Asap(), ELQA, STACK_EXCHANGE, DATA_EXPLORER, ItemFile()),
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
