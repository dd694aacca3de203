"""The AI Gap survey: adults' backgrounds, and prompts that they had really sent to a chatbot."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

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


_ONE, _SEVERAL, _ORDERED = AttributeKind.SINGLE, AttributeKind.MULTIPLE, AttributeKind.ORDINAL
_QUESTIONS = (
    Attribute("gender", "gender", _ONE, ()),
    Attribute("age", "age", _ORDERED, ("18-24", "25-34", "35-44", "45-54", "55-60", "60+")),
    Attribute("nationality", "nationality", _SEVERAL, ()),
    Attribute("ethnicity", "ethnicity", _SEVERAL, ()),
    Attribute("marital", "marital status", _ONE, ()),
    Attribute("language", "first language", _SEVERAL, ()),
    Attribute("religion", "religion", _ONE, ()),
    Attribute("education", "education", _ORDERED, EDUCATION),
    Attribute("mum_education", "mother's education", _ORDERED, EDUCATION),
    Attribute("dad_education", "father's education", _ORDERED, EDUCATION),
    Attribute("ses", "socioeconomic status (1–10)", _ORDERED, tuple(str(rung) for rung in range(1, 11))),
    Attribute("home", "housing", _ONE, ()),
    Attribute("employment", "employment", _ONE, ()),
    Attribute("occupation", "occupation", _SEVERAL, ()),
    Attribute("mother_occupation", "mother's occupation", _SEVERAL, ()),
    Attribute("father_occupation", "father's occupation", _SEVERAL, ()),
    Attribute("hobbies", "hobbies", _SEVERAL, ()),
    Attribute("tech", "everyday devices", _SEVERAL, ()),
    Attribute("know_nlp", "language tools heard of", _SEVERAL, ()),
    Attribute("use_nlp", "language tools used", _SEVERAL, ()),
    Attribute("would_nlp", "language tools wanted", _SEVERAL, ()),
    Attribute("frequency_llm", "frequency of chatbot use", _ORDERED, FREQUENCY),
    Attribute("llm_use", "chatbots used", _SEVERAL, ()),
    Attribute("usecases", "chatbot tasks", _SEVERAL, ()),
    Attribute("contexts", "chatbot contexts", _SEVERAL, ()),
)
"""Those with no levels here get them from the answers."""


class AiGap(Corpus[Panel]):
    title = "The AI Gap survey"
    description = "the AI Gap survey of people"
    landmarks = ("know_nlp", "use_nlp", "would_nlp", "frequency_llm", "llm_use", "usecases")

    def recognises(self, columns: Collection[str]) -> bool:
        """Half of the survey's own column names are enough, so that a trimmed copy is still known."""
        return sum(column in columns for column in self.landmarks) >= 3

    def read(self, table: Table, choices: Choices) -> Panel:
        table.require("id")
        history = HistoryColumns(table)
        rows = dict(table.identified())
        expected = {"id", *(question.name for question in _QUESTIONS), *free_text(table, table.columns)}
        if foreign := [quoted(c) for c in table.columns if c not in expected and c not in history]:
            table.notes.append(f"Left out {listed(foreign, most=5)}, which the survey does not have.")
        asked = [question for question in _QUESTIONS if question.name in table.columns]
        if refusals := sum(declined(part) for row in rows.values() for q in asked for part in row[q.name].split(";")):
            table.notes.append(f"“Prefer not to say” is read as no answer, in {count_of(refusals, 'cell')}.")
        answered = [_read_question(question, rows, table.notes) for question in asked]
        return assemble_panel(table, rows, answered, history, choices, credit=_CREDIT)


def _options(cell: str) -> list[str]:
    """The options ticked in one cell, without their glosses.

    A gloss always ends its option, so it parts two that the survey's form fused. It may itself hold a `;`.
    """
    parts = (part.strip(" .") for part in _GLOSS.sub(";", cell).split(";"))
    return ["Other" if _OTHER.fullmatch(part) else part for part in parts if part and not declined(part)]


def _read_question(question: Attribute, rows: Mapping[str, Row], notes: list[str]) -> tuple[Attribute, Answers]:
    column = question.name
    written = {profile_id: _options(row[column]) for profile_id, row in rows.items()}
    level_of = levels_of(column, (option for options in written.values() for option in options), notes)
    official = {level.casefold(): level for level in question.levels}
    level_of = {option: official.get(level.casefold().replace("–", "-"), level) for option, level in level_of.items()}

    answers = {}
    for profile_id, options in written.items():
        chosen = answers[profile_id] = {level_of[option] for option in options if option in level_of}
        if len(chosen) > 1 and question.kind is not _SEVERAL:
            raise rows[profile_id].error(column, "the survey allows one answer here; keep one.")
        if question.levels and (unknown := chosen.difference(question.levels)):
            answer = unknown.pop()
            fix = suggest(answer, question.levels, most=10)
            raise rows[profile_id].error(column, f"{quoted(answer)} is not an answer of the survey; {fix}")
    return replace(question, levels=question.levels or alphabetical(set(level_of.values()))), answers
