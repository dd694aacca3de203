"""The AI Gap survey: adults' backgrounds, and prompts that they had really sent to a chatbot."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from samework.datasets.choices import Choices
from samework.datasets.corpora import Corpus
from samework.datasets.corpora.profiles import HistoryColumns, assemble_panel, free_text
from samework.datasets.levels import EDUCATION, FREQUENCY, Answers, alphabetical, declined, levels_of
from samework.datasets.table import Row, Table, quoted
from samework.domain.errors import suggest
from samework.domain.material import Attribute, AttributeKind, Panel
from samework.domain.text import count_of, listed

_CREDIT = "The AI Gap survey (Bassignana, Cercas Curry and Hovy 2025), MIT licence"
_GLOSS = re.compile(r"\([^()]*\)")
_OTHER = re.compile(r"other\W*((please )?specify\W*)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Question:
    label: str
    kind: AttributeKind
    order: tuple[str, ...] = ()


_ONE, _SEVERAL, _ORDERED = AttributeKind.SINGLE, AttributeKind.MULTIPLE, AttributeKind.ORDINAL
_QUESTIONS = {
    "gender": _Question("gender", _ONE),
    "age": _Question("age", _ORDERED, ("18-24", "25-34", "35-44", "45-54", "55-60", "60+")),
    "nationality": _Question("nationality", _SEVERAL),
    "ethnicity": _Question("ethnicity", _SEVERAL),
    "marital": _Question("marital status", _ONE),
    "language": _Question("first language", _SEVERAL),
    "religion": _Question("religion", _ONE),
    "education": _Question("education", _ORDERED, EDUCATION),
    "mum_education": _Question("mother's education", _ORDERED, EDUCATION),
    "dad_education": _Question("father's education", _ORDERED, EDUCATION),
    "ses": _Question("socioeconomic status (1–10)", _ORDERED, tuple(str(rung) for rung in range(1, 11))),
    "home": _Question("housing", _ONE),
    "employment": _Question("employment", _ONE),
    "occupation": _Question("occupation", _SEVERAL),
    "mother_occupation": _Question("mother's occupation", _SEVERAL),
    "father_occupation": _Question("father's occupation", _SEVERAL),
    "hobbies": _Question("hobbies", _SEVERAL),
    "tech": _Question("everyday devices", _SEVERAL),
    "know_nlp": _Question("language tools heard of", _SEVERAL),
    "use_nlp": _Question("language tools used", _SEVERAL),
    "would_nlp": _Question("language tools wanted", _SEVERAL),
    "frequency_llm": _Question("frequency of chatbot use", _ORDERED, FREQUENCY),
    "llm_use": _Question("chatbots used", _SEVERAL),
    "usecases": _Question("chatbot tasks", _SEVERAL),
    "contexts": _Question("chatbot contexts", _SEVERAL),
}


class AiGap(Corpus[Panel]):
    title = "The AI Gap survey"
    description = "the AI Gap survey of people"
    landmarks = ("know_nlp", "use_nlp", "would_nlp", "frequency_llm", "llm_use", "usecases")

    def recognises(self, columns: Collection[str]) -> bool:
        """Half of the survey's own column names are enough, so that a trimmed copy is still known."""
        return sum(column in columns for column in self.landmarks) >= 3

    def read(self, table: Table, choices: Choices) -> Panel:
        table.require("id")
        history = HistoryColumns.of(table)
        rows = dict(table.identified())
        expected = {"id", *_QUESTIONS, *free_text(table, table.columns)}
        if foreign := [quoted(c) for c in table.columns if c not in expected and c not in history]:
            table.notes.append(f"Left out {listed(foreign, most=5)}, which the survey does not have.")
        asked = [column for column in _QUESTIONS if column in table.columns]
        if refusals := sum(declined(part) for row in rows.values() for c in asked for part in row[c].split(";")):
            table.notes.append(f"“Prefer not to say” is read as no answer, in {count_of(refusals, 'cell')}.")
        answered = [_read_question(column, rows, table.notes) for column in asked]
        return assemble_panel(table, rows, answered, history, choices, credit=_CREDIT)


def _options(cell: str) -> list[str]:
    """The options ticked in one cell, without their glosses.

    A gloss always ends its option, so it parts two that the survey's form fused. It may itself hold a `;`.
    """
    parts = (part.strip(" .") for part in _GLOSS.sub(";", cell).split(";"))
    return ["Other" if _OTHER.fullmatch(part) else part for part in parts if part and not declined(part)]


def _read_question(column: str, rows: Mapping[str, Row], notes: list[str]) -> tuple[Attribute, Answers]:
    question = _QUESTIONS[column]
    written = {profile_id: _options(row[column]) for profile_id, row in rows.items()}
    level_of = levels_of(column, (option for options in written.values() for option in options), notes)
    official = {level.casefold(): level for level in question.order}
    level_of = {option: official.get(level.casefold().replace("–", "-"), level) for option, level in level_of.items()}

    answers = {}
    for profile_id, options in written.items():
        chosen = answers[profile_id] = {level_of[option] for option in options if option in level_of}
        if len(chosen) > 1 and question.kind is not _SEVERAL:
            raise rows[profile_id].error(column, "the survey allows one answer here; keep one.")
        if question.order and (unknown := chosen.difference(question.order)):
            answer = unknown.pop()
            fix = suggest(answer, question.order, most=10)
            raise rows[profile_id].error(column, f"{quoted(answer)} is not an answer of the survey; {fix}")
    levels = question.order or alphabetical(set(level_of.values()))
    return Attribute(column, question.label, question.kind, levels), answers
