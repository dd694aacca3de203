"""Wide tables, which have a column of scores for each model, variant or outcome, or for each mix of those."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from samework.datasets.imported.headings import (
    DERIVED_WORDS,
    HUMAN_WORDS,
    MODEL_FAMILY,
    NO_STUDENT,
    REPLY_WORDS,
    SCORE_WORDS,
    is_numeric,
    words_of,
)
from samework.datasets.numerals import number
from samework.datasets.table import Row, Table, column_name, quoted
from samework.domain.errors import InputError, suggest
from samework.domain.material import Scale
from samework.metrics.scores.wording import CRITERIA

ROLES = ("models", "variants", "outcomes")
_TRAIT = re.compile(rf"(?:^|_)(?:{CRITERIA}|total|overall|final)(?:_|$)")
_SCORE_AT_AN_END = re.compile(r"^scores?[\W_]+|[\W_]+scores?$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    """Each of a table's rows has one response here. `score`, `text` and `human` are columns, or blank for none."""

    score: str = ""
    text: str = ""
    human: str = ""
    model: str = ""
    variant: str = ""
    outcome: str = ""
    scale: Scale | None = None


@dataclass(frozen=True)
class _Part:
    """A model, variant or outcome, and the `words` by which headings name it."""

    label: str = ""
    words: str = ""
    scale: Scale | None = None

    def is_in(self, column: str) -> bool:
        return not self.words or f"_{self.words}_" in f"_{column}_"

    def weight(self) -> int:
        """Where a heading names two, the longer counts. Any of them may say “score”."""
        return 0 if self.words in SCORE_WORDS else len(self.words)


def recognised(columns: Sequence[str], rows: Sequence[Row]) -> dict[str, list[str]]:
    """Columns that each name another model, or of which one is the score with no student."""
    numeric = [c for c in columns if not words_of(c) & (HUMAN_WORDS | DERIVED_WORDS) and is_numeric(c, rows)]
    scores = [column for column in numeric if words_of(column) & SCORE_WORDS and words_of(column) - SCORE_WORDS]
    families = {column: found for column in numeric if (found := [*filter(MODEL_FAMILY.fullmatch, column.split("_"))])}
    models = {c: found[0] for c, found in families.items() if c in scores or c == found[0]}
    if len(models) == len(set(models.values())) > 1:
        return {"models": list(models)}
    anonymous = [] if any(map(_TRAIT.search, scores)) else list(filter(NO_STUDENT.search, scores))
    if len(anonymous) == 1 < len(scores) and len({tuple(families.get(column, ())) for column in scores}) == 1:
        return {"variants": list(dict.fromkeys([*anonymous, *scores]))}
    return {}


def score_columns(
    table: Table, free: Sequence[str], rows: Sequence[Row], listed: Mapping[str, Sequence[str]]
) -> tuple[ScoreColumn, ...]:
    """`listed` has, by role, whole headings or the words that several share. They are sought among the `free`."""
    parts = [[_part(table, name, role) for name in listed.get(role, ())] or [_Part()] for role in ROLES]
    held: dict[tuple[_Part | None, ...], dict[str, set[str]]] = defaultdict(dict)
    for column in free:
        its = [max((p for p in each if p.is_in(column)), key=_Part.weight, default=None) for each in parts]
        rest = words_of(column).difference(*(words_of(part.words) for part in its if part))
        held[(None, None, its[2]) if rest & HUMAN_WORDS else tuple(its)][column] = rest

    def pick(key: tuple[_Part | None, ...], usual: set[str], *, numeric: bool, only_usual: bool = False) -> str:
        """Of the columns with these parts, the one that has least else in its heading."""
        rests = {c: (len(r - usual), len(r)) for c, r in held[key].items() if is_numeric(c, rows) == numeric}
        best = [c for c, size in rests.items() if size == min(rests.values()) and not (only_usual and size[0])]
        if len(best) > 1:
            both = " and ".join(quoted(table.headings.get(column, column)) for column in best[:2])
            raise InputError(f"{both} fit the same response; list what tells them apart too, or ignore one.")
        return next(iter(best), "")

    found = []
    used: set[_Part] = set()
    for key in product(*parts):
        model, variant, outcome = key
        score = pick(key, SCORE_WORDS, numeric=True)
        text = pick(key, REPLY_WORDS, numeric=False, only_usual=bool(score))
        human = outcome.words and pick((None, None, outcome), HUMAN_WORDS | SCORE_WORDS, numeric=True, only_usual=True)
        if score or text:
            found.append(ScoreColumn(score, text, human, model.label, variant.label, outcome.label, outcome.scale))
            used.update(key)
    for role, each in zip(ROLES, parts, strict=True):
        for part in (part for part in each if part.words and part not in used):
            fix = (
                "each heading needs a name from every list."
                if any(map(part.is_in, free))
                else suggest(part.words, free)
            )
            raise InputError(f"{table.name} has no column of responses for {quoted(part.label)}; {fix}", field=role)
    return tuple(found)


def _part(table: Table, written: str, role: str) -> _Part:
    name, _, ends = written.partition("=") if role == "outcomes" else (written, "", "")
    low, high = (number(end.strip()) for end in ends.partition("..")[::2])
    if ends and (low is None or high is None or low >= high):
        raise InputError(f"write {quoted(written)} as NAME=LOW..HIGH, such as ideas=1..5.", field=role)
    column = column_name(name, table.columns)
    if not column:
        raise InputError(f"{quoted(written)} has no word of a heading; give one.", field=role)
    label = _SCORE_AT_AN_END.sub("", table.headings.get(column, name).strip())
    label = label if role == "models" else label.replace("_", " ")
    label = label.lower() if NO_STUDENT.search(column) else label  # With a capital it would pass for a name.
    return _Part(label, _SCORE_AT_AN_END.sub("", column), None if low is None or high is None else Scale(low, high))


def grids(columns: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Ways to cut every heading in two, so that each first part comes with each second."""
    words = [[word for word in column.split("_") if word != "score"] for column in columns]
    for cut in (-1, 1, -2, 2):
        halves = {("_".join(each[:cut]), "_".join(each[cut:])): None for each in words}
        heads, tails = ([*dict.fromkeys(half[side] for half in halves)] for side in (0, 1))
        if len(heads) > 1 < len(tails) and len(heads) * len(tails) == len(columns) and all([*heads, *tails]):
            yield heads, tails
