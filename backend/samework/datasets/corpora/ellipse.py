"""ELLIPSE: essays by learners of English, scored overall and on six traits."""

from collections.abc import Collection, Mapping

from samework.datasets.choices import Choices
from samework.datasets.corpora.essays import read_essays
from samework.datasets.numerals import score_on
from samework.datasets.table import Table
from samework.domain.material import ItemSet, Origin, Scale

_CREDIT = "ELLIPSE (Crossley et al. 2023), CC BY-NC-SA 4.0"
_SCALE = Scale(1, 5)
_IDS = ("text_id_kaggle", "text_id", "id")
_TEXT, _SCORE = "full_text", "overall"
_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
# The other columns count words or score traits, and say nothing of the writer.
_WRITER = ("gender", "grade", "race_ethnicity", "ses")


class Ellipse:
    title = "ELLIPSE"
    description = "the ELLIPSE corpus of essays"
    landmarks = (_IDS[0], _TEXT, "phraseology")

    def recognises(self, columns: Collection[str]) -> bool:
        own = _IDS[0] in columns or all(trait in columns for trait in _TRAITS)
        return own and _TEXT in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        id_column = next((column for column in _IDS if column in columns), _IDS[0])
        assignment = "assignment" if "assignment" in columns else "prompt"
        return {"id": id_column, "text": _TEXT, "human_score": _SCORE, "assignment": assignment}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        fields = self.fields(table.columns)
        if _SCORE not in {*table.columns, *table.waived}:
            table.notes.append("This copy has no overall score; choose a trait as the human score if you want one.")
        if fields["assignment"] == "prompt" and "prompt" in table.columns:
            table.notes.append("The corpus gives each assignment's title, not its wording.")
        scale, whose = choices.scale or _SCALE, "the" if choices.scale else "ELLIPSE's"
        items = read_essays(
            table, fields, (*_WRITER, *choices.attributes), lambda row: score_on(row, _SCORE, scale, whose)
        )
        return ItemSet(Origin(table.name, credit=_CREDIT, notes=tuple(table.notes)), items, scale)
