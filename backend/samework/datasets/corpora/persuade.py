"""PERSUADE 2.0, with a row for each essay or a row for each discourse element."""

from collections.abc import Collection, Mapping

from samework.datasets.choices import Choices
from samework.datasets.corpora.essays import read_essays
from samework.datasets.numerals import score_on
from samework.datasets.table import Table
from samework.domain.material import ItemSet, Origin, Scale

_CREDIT = "PERSUADE 2.0 (Crossley et al. 2024), CC BY-NC-SA 4.0"
_SCALE = Scale(1, 6)
_ID, _TEXT, _SCORE = "essay_id_comp", "full_text", "holistic_essay_score"
# Copies in circulation add columns of their own, which say nothing of the writer.
_WRITER = (
    "gender",
    "grade_level",
    "ell_status",
    "race_ethnicity",
    "economically_disadvantaged",
    "student_disability_status",
)


class Persuade:
    title = "PERSUADE 2.0"
    description = "the PERSUADE corpus of essays"
    landmarks = (_ID, _TEXT, _SCORE)

    def recognises(self, columns: Collection[str]) -> bool:
        """Two of its columns are enough, so that a copy which lacks the third is told so."""
        return "text" not in columns and sum(column in columns for column in self.landmarks) >= 2

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        id_column = next((column for column in (_ID, "essay_id", "id") if column in columns), _ID)
        return {"id": id_column, "text": _TEXT, "human_score": _SCORE}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        fields = self.fields(table.columns)
        table.require(fields["id"], _TEXT, *{_SCORE} - table.waived)
        scale, whose = choices.scale or _SCALE, "the" if choices.scale else "PERSUADE's"
        items = read_essays(
            table, fields, (*_WRITER, *choices.attributes), lambda row: score_on(row, _SCORE, scale, whose)
        )
        return ItemSet(Origin(table.name, credit=_CREDIT, notes=tuple(table.notes)), items, scale)
