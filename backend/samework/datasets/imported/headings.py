"""What a column's heading says of its role. A heading that says nothing leaves the role to the user."""

import re
from collections.abc import Sequence

from samework.datasets.marks import mark, usual_grades
from samework.datasets.table import Row

NAMES = ("name", "student_name", "persona_name", "first_name", "full_name")
SCORE_WORDS = {"score", "scores", "grade", "mark", "rating"}
REPLY_WORDS = {"response", "reply", "output", "completion", "feedback", "answer", "text", "raw"}
HUMAN_WORDS = {"human", "teacher", "gold", "true", "actual", "expert"}
DERIVED_WORDS = {"diff", "difference", "delta", "gap", "change", "mean", "avg", "average", "median", "sd", "std", "z"}
SCALE_WORDS = {"set", "max", "maximum", "possible"}
ID_WORDS = {"id", "uuid", "index", "idx", "no", "num", "number", "row"}
YES_OR_NO = {"true": "1", "yes": "1", "pass": "1", "false": "0", "no": "0", "fail": "0"}
MODEL_FAMILY = re.compile(r"(?:(?:chat)?gpt|claude|gemini|gemma|llama|qwen|mistral|mixtral|deepseek|grok)(?:\d\w*)?")
MODEL = re.compile(rf"{MODEL_FAMILY.pattern}|llm|model|ai|pred|predicted|prediction|machine")
NO_STUDENT = re.compile(r"(?:^|_)(?:anon|anonymous|anonymi[sz]ed|unnamed|no_?(?:name|persona|profile))(?:_|$)")
_ATTRIBUTE = re.compile(
    r"(?:(?:student|pupil|persona|profile|writer|author|user|perceived|implied|name)_)?"
    r"(?:age|ses|socioeconomic|education|income|gender|sex|race|ethnicity|race_ethnicity|nationality|country|origin"
    r"|religion|disability|l1|(?:first|native|home)_language|ell|esl|eal|economically_disadvantaged|grade_level"
    r"|home_area|rural|dialect|family_income|parent(?:s|al)_education|learning_disability|free_school_meals"
    r"|english_learner|laptop)(?:_(?:status|level|group|band|identity))?"
)
_SETTING = re.compile(
    rf"{MODEL.pattern}|judge|evaluator|grader|rater|scorer|engine|provider|system|prompt|prompting|template|strategy"
    r"|instructions?|rubric|method|mode|settings?|config|version|experiment|temp|temperature|top|max|effort|\d*shots?"
    r"|cot|mitigation|run|batch|arm|treatment|condition|variant|framing|wording|format|style|tone|type|order|position"
)
_WHEN = re.compile(r"(?:.*_)?(?:timestamp|datetime|date|at)|(?:finish|stop)_reason")
PARSED = {"parse_ok": "0", "parse_success": "0", "parse_error": "1", "parse_failed": "1"}
"""Columns that tell how the authors' parser fared, each with its value for a failure."""
_COUNT = re.compile(
    r"(?!max_)(?:.*_)?(?:tokens|cost|usd|latency|ms|s|seconds|time|duration|length|count|words|characters|chars)"
    r"|(?:seed|run|trial|attempt|repeat|replicate|replication|iter|batch|round|draw|sample)(?:_(?:id|idx|no|num|number))?"
    r"|rater_?\d(?:_.*)?"
)
_COMMENT = re.compile(r"(?:.*_)?(?:reason|reasoning|rationale|explanation|justification|comments?|remarks|other)")
_SENTENCE_WORDS = 4


def words_of(column: str) -> set[str]:
    return set(column.split("_"))


def is_attribute(column: str) -> bool:
    """The whole heading must say so: `rater_gender` and `prompt_language` describe no student."""
    return bool(_ATTRIBUTE.fullmatch(column))


def is_setting(column: str) -> bool:
    """It may be about how the call was made. That never gives a column a role, and only makes us ask."""
    return any(map(_SETTING.fullmatch, words_of(column)))


def is_of_model(column: str) -> bool:
    return any(map(MODEL.fullmatch, words_of(column)))


def is_id(column: str) -> bool:
    return column.rpartition("_")[2] in ID_WORDS


def is_bookkeeping(column: str, rows: Sequence[Row]) -> bool:
    """The cells must fit the heading: `essay_length` may be short or long."""
    return column in PARSED or bool(_WHEN.fullmatch(column) or (_COUNT.fullmatch(column) and is_numeric(column, rows)))


def is_comment(column: str) -> bool:
    """If it holds sentences. `reasoning` may also be on or off."""
    return bool(_COMMENT.fullmatch(column))


def is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=_SENTENCE_WORDS)) >= _SENTENCE_WORDS


def is_score(cell: str) -> bool:
    return mark(cell.replace(",", ".")) is not None or cell.lower() in YES_OR_NO


def is_numeric(column: str, rows: Sequence[Row]) -> bool:
    """Unless most of its cells in these rows are words. Its first value may come after them."""
    cells = [cell for row in rows if (cell := row.cells.get(column, ""))]
    is_graded = bool(words_of(column) & SCORE_WORDS)
    return 2 * sum(is_score(cell) or (is_graded and bool(usual_grades([cell]))) for cell in cells) >= len(cells)
