"""Column guessing: which of a file's columns may be the work, the mark or the assignment. Where two may, none is."""

from collections.abc import Collection, Sequence

from samework.datasets.marks import is_no_mark, looks_like_mark, mark
from samework.datasets.numerals import number
from samework.datasets.table import Row

PROSE = 60
"""The mean length from which a column's cells are taken for pieces of work."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORK = _set(
    "text essay answer response submission content body work writing wrote written composition story aufsatz texte "
    "texto redaction rédaction ensayo antwort réponse respuesta"
)
_BY_A_PUPIL = _set("student students pupil pupils learner candidate child their they your")
_ASKED = _set("assignment prompt instructions instruction question task")
NOT_THE_WORK = _ASKED | _set(
    "correct reference ref model expected key ideal desired exemplar example sample solution gold true truth right "
    "rubric scheme criteria feedback comment comments note notes remark remarks teacher teachers marker rater grader "
    "explanation rationale reasoning justification source passage reading context title topic ai gpt llm id"
)
_MARK = _set("score scores mark marks rating overall points result percent percentage total truth nota punkte")
_BY_A_PERSON = _set("human teacher teachers final overall moderated resolved agreed true truth gold holistic total")
_NOT_THE_MARK = _set(
    "model ai gpt llm auto automated machine system predicted prediction pred max maximum min possible available "
    "target expected effort behaviour behavior attendance previous prior last baseline difficulty confidence reading "
    "level self peer words word rater2 sc2 second"
)


def _cells(column: str, rows: Sequence[Row]) -> list[str]:
    return [cell for row in rows if (cell := row.cells.get(column, ""))]


def _only(*choices: Sequence[str]) -> str:
    """The first list that has any must have one."""
    found = next(filter(None, choices), ())
    return found[0] if len(found) == 1 else ""


def _with(words: Collection[str], columns: Collection[str]) -> list[str]:
    return [column for column in columns if any(word in words for word in column.split("_"))]


def prose(columns: Collection[str], rows: Sequence[Row]) -> list[str]:
    """The columns of long cells that differ from row to row."""
    return [column for column in columns if sum(map(len, set(_cells(column, rows)))) >= PROSE * max(len(rows), 1)]


def holds_work(columns: Collection[str], rows: Sequence[Row]) -> bool:
    """A column “Essay” may hold the names of files."""
    return "text" in columns or bool(guess_work(prose(columns, rows), rows))


def guess_work(columns: Collection[str], rows: Sequence[Row]) -> str:
    """Never an answer key or a teacher's comment. A question is the work only in a file that has no answers."""
    texts = [c for c in columns if 2 * sum(number(cell) is None for cell in _cells(c, rows)) > len(_cells(c, rows))]
    free = [column for column in texts if column not in _with(NOT_THE_WORK, texts)]
    named, long = _with(_WORK, free), prose(free, rows)
    asked = [] if _with(_WORK - {"text"}, columns) else [c for c in texts if c in ("question", "question_text")]
    return _only(_with(_BY_A_PUPIL, named), [column for column in named if column in long], long, named, asked)


def guess_asked(columns: Collection[str], rows: Sequence[Row], words: Collection[str] = _ASKED) -> str:
    """By the heading's last word, so not `prompt_name` or `question_difficulty`."""
    named = [c for c in columns if c.removesuffix("_text").removesuffix("_sheet").rpartition("_")[2] in words]
    return _only([column for column in named if any(" " in cell for cell in _cells(column, rows))])


def guess_score(columns: Collection[str], rows: Sequence[Row]) -> str:
    """Never a model's score or a mark for effort. A “Grade” of whole numbers up to 12 may be a year group."""
    marked = []
    for column in set(columns) - set(_with(_NOT_THE_MARK, columns)):
        cells = [cell for cell in _cells(column, rows) if not is_no_mark(cell)]
        words, are_years = set(column.split("_")), all(number(cell) in range(13) for cell in cells)
        is_named = words & _MARK or ("grade" in words and not are_years) or column.rstrip("_0123456789") == "note"
        has_scale = sum(bool((found := mark(cell)) and found.out_of and "%" not in cell) for cell in cells)
        if (is_named or has_scale) and 2 * sum(map(looks_like_mark, cells)) > len(cells):
            marked.append(column)
    return _only(_with(_BY_A_PERSON, marked), _with(_MARK, marked), marked)
