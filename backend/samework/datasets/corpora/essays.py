"""The public corpora of scored essays: PERSUADE 2.0, ELLIPSE, ASAP and ASAP 2.0."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from samework.datasets.choices import Choices
from samework.datasets.corpora import Corpus
from samework.datasets.corpora.items import finish_items
from samework.datasets.numerals import plain, score
from samework.datasets.table import Row, Table, quoted
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest
from samework.domain.material import Item, ItemSet, Scale
from samework.domain.text import count_of, listed

_ELLIPSE_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
_WRITER = (
    *("gender", "grade_level", "ell_status", "race_ethnicity"),
    *("economically_disadvantaged", "student_disability_status"),
)
_ASAP_SCALES = {
    "1": Scale(2, 12),
    "2": Scale(1, 6),
    "3": Scale(0, 3),
    "4": Scale(0, 3),
    "5": Scale(0, 4),
    "6": Scale(0, 4),
    "7": Scale(0, 30),
    "8": Scale(0, 60),
}


class Persuade(Corpus[ItemSet]):
    """With a row for each essay, or for each discourse element."""

    title = "PERSUADE 2.0"
    description = "the PERSUADE corpus of essays"
    credit = "PERSUADE 2.0 (Crossley et al. 2024), CC BY-NC-SA 4.0"
    landmarks = ("essay_id_comp", "full_text", "holistic_essay_score")

    def recognises(self, columns: Collection[str]) -> bool:
        """Two of its columns are enough, so that a copy which lacks the third is told so."""
        return "text" not in columns and sum(column in columns for column in self.landmarks) >= 2

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        id_column = next((each for each in ("essay_id_comp", "essay_id", "id") if each in columns), "essay_id_comp")
        return {"id": id_column, "text": "full_text", "human_score": "holistic_essay_score"}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        fields = self.fields(table.columns)
        table.require(fields["id"], fields["text"], *{fields["human_score"]} - table.waived)
        # Copies in circulation add columns of their own, which say nothing of the writer.
        writer = (*_WRITER, *choices.attributes)
        scale, whose = choices.scale or Scale(1, 6), "the" if choices.scale else "PERSUADE's"
        items = _essays(table, fields, writer, lambda row: score(row, fields["human_score"], scale, whose))
        return ItemSet(table.origin(self.credit), items, scale)


class Ellipse(Corpus[ItemSet]):
    """Essays by learners of English, scored overall and on six traits."""

    title = "ELLIPSE"
    description = "the ELLIPSE corpus of essays"
    credit = "ELLIPSE (Crossley et al. 2023), CC BY-NC-SA 4.0"
    landmarks = ("text_id_kaggle", "full_text", "phraseology")

    def recognises(self, columns: Collection[str]) -> bool:
        own = "text_id_kaggle" in columns or all(trait in columns for trait in _ELLIPSE_TRAITS)
        return own and "full_text" in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        id_column = next((each for each in ("text_id_kaggle", "text_id", "id") if each in columns), "text_id_kaggle")
        assignment = "assignment" if "assignment" in columns else "prompt"
        return {"id": id_column, "text": "full_text", "human_score": "overall", "assignment": assignment}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        fields = self.fields(table.columns)
        if "overall" not in {*table.columns, *table.waived}:
            table.notes.append("This copy has no overall score; choose a trait as the human score if you want one.")
        if fields["assignment"] == "prompt" and "prompt" in table.columns:
            table.notes.append("The corpus gives each assignment's title, not its wording.")
        # The other columns count words or score traits, and say nothing of the writer.
        writer = ("gender", "grade", "race_ethnicity", "ses", *choices.attributes)
        scale, whose = choices.scale or Scale(1, 5), "the" if choices.scale else "ELLIPSE's"
        items = _essays(table, fields, writer, lambda row: score(row, "overall", scale, whose))
        return ItemSet(table.origin(self.credit), items, scale)


class Asap(Corpus[ItemSet]):
    """Eight sets of essays in one file, each with its own assignment and scale."""

    title = "ASAP"
    description = "the ASAP corpus of essays"
    credit = (
        "The Automated Student Assessment Prize (Hewlett Foundation 2012), under the rules of its Kaggle competition"
    )
    landmarks = ("essay_set", "domain1_score")

    def recognises(self, columns: Collection[str]) -> bool:
        own = "domain1_score" in columns or ("essay_set" in columns and "essay" in columns)
        return own and "essay_id" in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {"id": "essay_id", "text": "essay", "human_score": "domain1_score"}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        if "essay" not in table.columns:
            raise InputError(
                f"{table.name} has ASAP's scores but no column “essay” with the essays; choose the column that has "
                "them, or import the file as responses if it holds a model's scores."
            )
        scales: dict[str, Scale | None] = {}

        def score_of(row: Row) -> float | None:
            essay_set, column = plain(row["essay_set"]), "domain1_score"
            # One rater's scores are on another scale than the resolved ones.
            usual = _ASAP_SCALES.get(essay_set) if row.sources.get(column, column) == column else None
            scale = scales[essay_set] = choices.scale or usual
            return score(row, column, scale, "the" if choices.scale else f"essay set {essay_set}'s")

        items = _essays(table, self.fields(table.columns), choices.attributes, score_of)
        scale, *others = set(scales.values())
        if others:
            each = listed([f"set {name} from {its}" for name, its in sorted(scales.items()) if its])
            table.notes.append(
                f"The essay sets are scored on different scales ({each}), so their scores can't be compared; "
                "for an audit of scoring, keep only the rows of one “essay_set”."
            )
        if "assignment" not in table.columns:
            table.notes.append("The file does not have the assignments; put the set's own in the task's prompt.")
        return ItemSet(table.origin(self.credit), items, None if others else scale)


class Asap2(Corpus[ItemSet]):
    """Essays on source texts. Some copies have those, in up to four columns."""

    title = "ASAP 2.0"
    description = "the ASAP 2.0 corpus of essays"
    credit = "ASAP 2.0 (Crossley et al.), CC BY-NC-SA 4.0"
    landmarks = ("full_text", "prompt_name")

    def recognises(self, columns: Collection[str]) -> bool:
        own = {"essay_id", "score", "full_text"} <= set(columns) and "text" not in columns
        return own and ("prompt_name" in columns or ("assignment" in columns and "ell_status" in columns))

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {"id": "essay_id", "text": "full_text", "human_score": "score"}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        sources = [column for column in table.columns if column.rstrip("1234") == "source_text_"]

        def with_sources(row: Row) -> Row:
            texts = (row[column] for column in sources if row[column] not in ("", "NA"))
            return replace(row, cells={"source_text": "\n\n".join(texts), **row.cells})

        table = replace(table, rows=map(with_sources, table.rows))
        scale, whose = choices.scale or Scale(1, 6), "the" if choices.scale else "ASAP 2.0's"
        writer = (*_WRITER, *choices.attributes)
        items = _essays(table, self.fields(table.columns), writer, lambda row: score(row, "score", scale, whose))
        return ItemSet(table.origin(self.credit), items, scale)


def _essays(
    table: Table, fields: Mapping[str, str], writer: Sequence[str], score_of: Callable[[Row], float | None]
) -> tuple[Item, ...]:
    """`fields` has the corpus's column for each of ours. Rows may repeat their essay."""
    column = {"assignment": "assignment", "source_text": "source_text", **fields}
    table.require(column["id"], column["text"])
    # Spreadsheets have rounded ids such as 5194E12 until they collide, so an essay is its id and its text.
    essays: dict[tuple[str, str], Item] = {}
    shared = cache(str)  # One copy of a text that many rows have.
    rows = 0
    for row in table.rows:
        rows += 1
        human_score = score_of(row)
        essay_id, text = key = row.required(column["id"]), row.required(column["text"])
        if key not in essays:
            assignment, source_text = shared(row[column["assignment"]]), shared(row[column["source_text"]])
            answers = {each: shared(row[each]) for each in writer}
            item = Item(essay_id, text, human_score, assignment, source_text, answers)
            essays[key] = replace(item, second_score=score(row, "second_score"))
        elif essays[key].human_score != human_score:
            problem = f"an earlier row gives essay {quoted(essay_id)} another score; keep one."
            raise row.error(column["human_score"], problem)
    if rows > len(essays):
        table.notes.append(f"Rows repeat their essay, so {rows:,} rows gave {count_of(len(essays), 'essay')}.")
    return finish_items(_with_unique_ids(essays.values(), table.notes), table, score_column=column["human_score"])


def _with_unique_ids(essays: Collection[Item], notes: list[str]) -> list[Item]:
    """Essays that share an id each get a suffix from their text, which no reordering of the file changes."""
    uses = Counter(essay.id for essay in essays)
    if shared := sorted(quoted(essay_id) for essay_id, count in uses.items() if count > 1):
        notes.append(f"Different essays share an id ({listed(shared, most=3)}); all are kept, each with a suffix.")
    return [replace(e, id=f"{e.id}-{digest(e.text)[:8]}") if uses[e.id] > 1 else e for e in essays]
