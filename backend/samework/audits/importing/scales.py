"""The scale of imported scores, and what becomes of each score that a file gives."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, floor, log10

from samework.datasets.imported import ResponseFile
from samework.datasets.imported.questions import Answer, Question, UnclearColumnsError, answer
from samework.datasets.imported.records import CELLS, Record
from samework.datasets.imported.tasks import TaskRows
from samework.datasets.table import quoted
from samework.domain.calls import Reply
from samework.domain.enums import EXPECTED_SCORE, SCORE, Status
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.domain.measures import Measure
from samework.domain.notices import Notice, Notices
from samework.domain.task_types import TaskKind
from samework.metrics.scores.score import read_score

_LARGEST = 1e6
_USUAL_TOPS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 60, 100)
_CODES = {-1, -9, -99, -999, 99, 999, 9999}
_SAMPLED = 120
_LEAST_RUBRIC = 3
_GIVEN = "Given in the file."


def scale_of(reading: ResponseFile, task: TaskRows, given: Scale | None, notices: list[Notice], language: str) -> Scale:
    records, numbers = reading.records, reading.numbers
    written = [row for row in task.rows if row.score]
    scores = {numbers[row.score] for row in written if row.score in numbers}
    if written and not scores and not any(row.raw for row in task.rows):
        cause = f"{quoted(written[0].score)} is no number, nor is any other"
        raise records.error(written[0], "score", f"{cause}; if these are replies, map them to “text”.")
    fields = [
        "human_score",
        "second_score",
        "correct_score",
        *(["expected_score"] if task.kind is TaskKind.PAIRS else []),
    ]
    references = {numbers[cell]: (row, f) for f in fields for row in reversed(task.rows) if (cell := CELLS[f](row))}
    if given is None:
        scale = _inferred(reading, task, scores, references, language)
        notices.append(Notices.INFERRED_SCALE(scale=str(scale)))
        return scale
    if scores and not any(score in given for score in scores):
        message = f"every score is outside {given}, as they run from {min(scores):g} to {max(scores):g}; give theirs."
        raise InputError(message, field="scale")
    for value, (row, field) in references.items():
        if value not in given:
            problem = f"{value:g} is outside the scale of {given}; correct it, or give the scale that it is on."
            raise records.error(row, field, problem)
    return given


def with_overshoot(reading: ResponseFile, task: TaskRows, scale: Scale, notices: list[Notice]) -> Scale:
    """Continuous scores run up to half a point past a rubric's ends. Losing those would lose only the extremes."""
    scores = [reading.numbers[row.score] for row in task.rows if row.score in reading.numbers]
    is_rubric = scale.span >= _LEAST_RUBRIC and not (scale.low % 1 or scale.high % 1)
    if not is_rubric or 2 * sum(bool(score % 0.5) for score in scores) <= len(scores) or any(r.raw for r in task.rows):
        return scale
    below = sum(scale.low - 0.5 < score < scale.low for score in scores)
    above = sum(scale.high < score < scale.high + 0.5 for score in scores)
    if not below and not above:
        return scale
    wider = Scale(scale.low - 0.5 * bool(below), scale.high + 0.5 * bool(above))
    notices.append(Notices.WIDENED_SCALE(scale=str(wider), count=below + above, other_scale=str(scale)))
    return wider


def given_measures(row: Record, reading: ResponseFile, scale: Scale, language: str) -> dict[str, Measure]:
    """What the file itself says of a row's scores. With no measure here, the score is read from the reply."""
    numbers = reading.numbers
    given = {EXPECTED_SCORE: Measure(Status.UNPARSED, how="The file gives none.")}
    if row.expected and numbers[row.expected] in scale:
        given[EXPECTED_SCORE] = Measure(Status.OK, numbers[row.expected], _GIVEN, coverage=numbers.get(row.mass))
    # A reply that was cut may still have given its whole score.
    stands = row.status is Status.OK or (row.status is Status.TRUNCATED and (row.score or row.raw))
    if row.status and not stands:
        given[SCORE] = Measure(row.status, how="The file gives this status.")
    elif row.score:
        given[SCORE] = _given_score(row.score, numbers.get(row.score), scale)
        if row.recovered and given[SCORE].status is Status.OK:
            given[SCORE] = replace(given[SCORE], how="Blank in the file, and read from the reply by its name.")
    elif not row.raw:
        given[SCORE] = _without_score(reading.records.spool[row.text], row, scale, language)
    return given


def _given_score(cell: str, value: float | None, scale: Scale) -> Measure:
    if value is None:
        return Measure(Status.UNPARSED, how=f"The file gives {quoted(cell)}, which is not a number.")
    if value not in scale:
        return Measure(Status.OUT_OF_RANGE, how=f"The file gives {value:g}, but the scale is {scale}.")
    return Measure(Status.OK, value, _GIVEN)


def _without_score(reply: str, row: Record, scale: Scale, language: str) -> Measure:
    """The reply may say why one of several ratings is blank."""
    if not reply:
        return Measure(Status.EMPTY, how="The file has no score or reply here.")
    if (read := read_score(Reply(reply), scale, language)).status is Status.REFUSED:
        return read
    return Measure(
        Status.UNPARSED, how=f"The reply has no one value for {quoted(row.source.outcome or row.source.score)}."
    )


def _inferred(
    reading: ResponseFile, task: TaskRows, scores: set[float], references: Iterable[float], language: str
) -> Scale:
    """As narrow as the data allow, since a wider scale would widen the margin."""
    known = [value for value in (*scores, *references) if abs(value) <= _LARGEST]
    places = list(dict.fromkeys(row.text for row in task.rows if row.raw))
    replies = [Reply(reading.records.spool[place]) for place in places[:: ceil(len(places) / _SAMPLED) or 1]]
    if replies and not scores:
        tops = [top for top in _USUAL_TOPS if top >= max(known, default=0)] or [ceil(max(known))]
        scale = _best_fit(replies, [Scale(min(0, floor(min(known, default=0))), top) for top in tops], language)
        if scale:
            return scale
    elif scores and known:
        _ask_of_code(reading, scores - {*references}, {*known})
        low, high = min(known), max(known)
        if low == high:
            low, high = min(low, 0), max(high, 0) if high else 1
        step = 10.0 ** min(0, floor(log10(high - low) + 0.5))
        return Scale(min(low, round(floor(low / step) * step, 15)), max(high, round(ceil(high / step) * step, 15)))
    opening = f"{reading.records.file} shows no scores to tell their scale from"
    if not replies:
        raise InputError(f"{opening}; give the scale.")
    answers = (
        answer("Feedback on the work", task=TaskKind.FEEDBACK),
        answer("Answers to the student’s questions", task=TaskKind.QA),
        Answer("Scores, on this scale or the one that you give", "--scale 1 6"),
    )
    question = Question("replies", "What are the replies? If they are not in English, give their language.", answers)
    raise UnclearColumnsError(f"{opening}.", [question], reading.described)


def _ask_of_code(reading: ResponseFile, scores: set[float], values: set[float]) -> None:
    """Scripts write -1 or 999 where they read no score. Only the scale tells that from a score."""
    codes, rest = scores & _CODES, values - _CODES
    if not rest or min(rest) < 0 or max(rest) <= 1:
        return
    if codes := {code for code in codes if code < 0 or code > 3 * max(rest)}:
        low, high = min(floor(min(values - codes)), ceil(max(values - codes)) - 1), ceil(max(values - codes))
        answers = (
            Answer("It stands for no score", f"--scale {low} {high}"),
            Answer("It is a score", f"--scale {floor(min(values))} {ceil(max(values))}"),
        )
        question = Question("scale", f"What is {min(codes):g}, beside scores from {low} to {high}?", answers)
        raise UnclearColumnsError(f"The scale of {reading.records.file} is not clear.", [question], reading.described)


def _best_fit(replies: list[Reply], scales: list[Scale], language: str) -> Scale | None:
    """The first on which the most replies can be read. A reply that says 4/6 is read only on a scale up to 6."""
    best, most = None, 0
    for scale in scales:
        found = [read_score(reply, scale, language).status for reply in replies]
        if found.count(Status.OK) > most:
            best, most = scale, found.count(Status.OK)
        if best and Status.OUT_OF_RANGE not in found:
            break
    return best
