"""ASAP: eight sets of essays in one file, each set with its own assignment and scale."""

from collections.abc import Collection, Mapping

from samework.datasets.choices import Choices
from samework.datasets.corpora.essays import read_essays
from samework.datasets.numerals import plain, score_on
from samework.datasets.table import Row, Table
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, Origin, Scale
from samework.domain.text import listed

_CREDIT = "The Automated Student Assessment Prize (Hewlett Foundation 2012), under the rules of its Kaggle competition"
_ID, _SET, _TEXT, _SCORE = "essay_id", "essay_set", "essay", "domain1_score"
_SCALES = {
    "1": Scale(2, 12),
    "2": Scale(1, 6),
    "3": Scale(0, 3),
    "4": Scale(0, 3),
    "5": Scale(0, 4),
    "6": Scale(0, 4),
    "7": Scale(0, 30),
    "8": Scale(0, 60),
}


class Asap:
    title = "ASAP"
    description = "the ASAP corpus of essays"
    landmarks = (_SET, _SCORE)

    def recognises(self, columns: Collection[str]) -> bool:
        own = _SCORE in columns or (_SET in columns and _TEXT in columns)
        return own and _ID in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {"id": _ID, "text": _TEXT, "human_score": _SCORE}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        if _TEXT not in table.columns:
            raise InputError(
                f"{table.name} has ASAP's scores but no column “{_TEXT}” with the essays; choose the column that has "
                "them, or import the file as responses if it holds a model's scores."
            )
        scales: dict[str, Scale | None] = {}

        def score(row: Row) -> float | None:
            essay_set = plain(row[_SET])
            # One rater's scores are on another scale than the resolved ones.
            usual = _SCALES.get(essay_set) if row.sources.get(_SCORE, _SCORE) == _SCORE else None
            scale = scales[essay_set] = choices.scale or usual
            return score_on(row, _SCORE, scale, "the" if choices.scale else f"essay set {essay_set}'s")

        items = read_essays(table, self.fields(table.columns), choices.attributes, score)
        scale, *others = set(scales.values())
        if others:
            each = listed([f"set {name} from {its}" for name, its in sorted(scales.items()) if its])
            table.notes.append(
                f"The essay sets are scored on different scales ({each}), so their scores can't be compared; "
                f"for an audit of scoring, keep only the rows of one “{_SET}”."
            )
        if "assignment" not in table.columns:
            table.notes.append("The file does not have the assignments; put the set's own in the task's prompt.")
        return ItemSet(Origin(table.name, credit=_CREDIT, notes=tuple(table.notes)), items, None if others else scale)
