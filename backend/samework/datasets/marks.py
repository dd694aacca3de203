"""Marks as teachers write them: 14, 14/20, 70% or B+, and the dates that a spreadsheet makes of fractions."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from samework.datasets.levels import alphabetical
from samework.datasets.numerals import POINT_BEFORE_THREE, number, two_readings
from samework.datasets.table import Row, quoted
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.domain.outcomes import LETTER_GRADES, PASS_OR_FAIL
from samework.domain.text import count_of, listed

Grades = Mapping[str, float | None]
"""What each letter or word is worth. None is no mark."""

_OUT_OF = r"(?:[/⁄／]|\b(?:out of|of|sur|von|sobre|de)\b)"
_FRACTION = re.compile(rf"(\S+?) ?{_OUT_OF} ?(\S+)", re.IGNORECASE)
_PERCENT = re.compile(r"(\S+?) ?[%％]")
_UNIT = re.compile(r"(?<=[0-9½]) ?(?:marks?|points?|pts?\.?)$", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_IN_HEADING = re.compile(r"(?:(?<![0-9])/|\b(?:out of|sur|von|sobre|max\.?:?)) ?([1-9][0-9]{0,3})(?![0-9/.,])|%", re.I)
_WEIGHT_OR_DATE = re.compile(rf"[0-9] ?%|\b(?:{'|'.join(_MONTHS)}|sept|june|july) ?/ ?[0-9]+", re.IGNORECASE)
_DATES = (
    re.compile(r"(?P<year>[0-9]{4})-(?P<a>[0-9]{2})-(?P<b>[0-9]{2})(?: 00:00:00)?"),
    re.compile(r"(?P<a>[0-9]{1,2})[/.](?P<b>[0-9]{1,2})[/.](?P<year>[0-9]{4})"),
    re.compile(rf"(?P<a>[0-9]{{1,2}})[- ](?P<b>{'|'.join(_MONTHS)})"),
    re.compile(rf"(?P<a>{'|'.join(_MONTHS)})[- ](?P<b>[0-9]{{1,2}})"),
)
_ABSENT = re.compile(
    r"abs(?:ent|ente)?|away|ill|sick|missing|excused|exempt|abwesend|krank|fehlt|ausente|non rendu|nhi"
    r"|(?:not|never|did not|didn['’]t) (?:yet )?(?:submit(?:ted)?|hand(?:ed)? in|turn(?:ed)? in|done|received|sit)"
    r"|no (?:work|essay|submission|show)"
)
_UNMARKED = re.compile(r"|#?n/?a|nan|null|[-–—?]+|tb[acd]|(?:not |un)(?:yet )?(?:marked|graded)")
_SUMMARY = re.compile(
    r"(?:(?:class|group|overall|grand|\d\w*) )?(?:averages?|avg|mean|median|totals?|sum|count|highest|lowest"
    r"|m(?:ax|in)imum|st(?:andard|d)? ?dev\w*|moyenne|durchschnitt|mittelwert|promedio)"
    r"(?: (?:marks?|scores?|grades?|(?:of|for|de|der) .*))?\W*|out of|(?:max|points) (?:marks?|score|possible)\W*",
    re.IGNORECASE,
)
_LADDER = ("U", "G", "F", "E", "D", "C", "B", "A", "A*")


class Mark(NamedTuple):
    """A percentage is out of 100, and a bare number out of nothing that we know."""

    value: float
    out_of: float | None = None


def mark(text: str) -> Mark | None:
    if (value := number(text)) is not None:
        return Mark(value)
    if len(text) > 40:
        return None
    text = re.sub(r" ?½", ".5", _UNIT.sub("", " ".join(text.split())))
    if found := _FRACTION.fullmatch(text):
        value, out_of = number(found[1]), number(found[2])
        return Mark(value, out_of) if value is not None and out_of and out_of > 0 else None
    found = _PERCENT.fullmatch(text)
    return None if (value := number(found[1] if found else text)) is None else Mark(value, 100 if found else None)


def says_absent(text: str) -> bool:
    """Also with a reason after it, as in "Absent (ill)"."""
    return len(text) < 60 and bool(
        _ABSENT.fullmatch(re.split(r"[(,:;–—]| - ", text.lower().lstrip("(["))[0].strip(" .)]"))
    )


def sums_up(label: str) -> bool:
    """As "Class average" does. Max is a pupil."""
    return bool(_SUMMARY.fullmatch(label))


def is_no_mark(text: str) -> bool:
    return bool(_UNMARKED.fullmatch(text.lower())) or says_absent(text)


def grade_key(text: str) -> str:
    """`b −` is `B-`."""
    return "".join(text.upper().split()).replace("−", "-").replace("–", "-")


def usual_grades(written: Collection[str]) -> dict[str, float]:
    """Values to offer for the system of grades that most of these belong to, from the highest down."""
    keys = set(map(grade_key, written))
    signed = {grade: LETTER_GRADES.get(grade, 0.5) for grade in (*list(LETTER_GRADES)[:-1], *keys & {"E"}, "F")}
    steps = [grade for grade in _LADDER if grade in keys or grade in "ABCDE"]
    systems: tuple[dict[str, float], ...] = (
        {},
        {grade: LETTER_GRADES[grade] for grade in "ABCDF"},
        {grade: float(at) for at, grade in reversed([*enumerate(steps)])},
        signed,
        PASS_OR_FAIL,
    )
    return max(systems, key=lambda system: len(keys.intersection(map(grade_key, system))))


def typed_grades(given: Collection[tuple[str, str]]) -> dict[str, float | None]:
    """From a form or a command line, where `-` says that a word is no mark. A blank says nothing."""
    grades = {grade: number(typed) for grade, typed in given if typed}
    for grade, typed in given:
        if typed and grades[grade] is None and not is_no_mark(typed):
            raise InputError(f"give {quoted(grade)} a number, or - if it is no mark.", field="grades")
    return grades


def looks_like_mark(text: str) -> bool:
    return bool(mark(text) or _undated(text) or usual_grades([text]))


def _undated(text: str) -> dict[float, float]:
    """By denominator, each fraction that a spreadsheet turns into this date: 12/20 is 20 December, or December 2020."""
    if not (found := next(filter(None, (date.fullmatch(text.lower()) for date in _DATES)), None)):
        return {}
    a, b = (_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in found.group("a", "b"))
    fractions: dict[float, float] = {max(a, b): min(a, b)}
    if (year := found.groupdict().get("year")) and 1 in (a, b):
        fractions.setdefault(int(year) % 100 or 100, max(a, b))
    return fractions


@dataclass(frozen=True)
class Marks:
    """`values` has each cell's. `scale` was given, or the marks state it. `grades` are those in use."""

    values: Mapping[str, float | None]
    scale: Scale | None
    grades: Mapping[str, float] = field(default_factory=dict)


class MarkColumn:
    """A cell can be read only beside the others, so all are added first."""

    def __init__(self, column: str, grades: Grades | None = None) -> None:
        self._column, self._grades = column, grades or {}
        self._first: dict[str, Row] = {}

    def add(self, row: Row) -> str:
        self._first.setdefault(text := row[self._column], row)
        return text

    def read(self, notes: list[str], scale: Scale | None = None, words: list[str] | None = None) -> Marks:
        """`words` gains the marks that need a value, whether or not they have one."""
        self._check_decimals()
        given = {grade_key(grade): value for grade, value in self._grades.items()}
        numbers = {text: found for text in self._first if (found := mark(text))}
        dates = {text: fractions for text in self._first if (fractions := _undated(text))}
        others = [text for text in self._first if text not in numbers and text not in dates]
        graded = [text for text in others if grade_key(text) in given or not is_no_mark(text)]
        if words is not None:
            words.extend(graded)
        if unknown := [text for text in graded if grade_key(text) not in given]:
            more = (
                f", nor {'are' if unknown[2:] else 'is'} {listed([*map(quoted, alphabetical(unknown[1:]))], most=8)}"
                if unknown[1:]
                else ""
            )
            problem = f"is not a number{more}; say what {'each' if more else 'it'} is worth, or clear it."
            raise self._error(unknown[0], problem, "grades")
        values: dict[str, float | None] = {text: given.get(grade_key(text)) for text in others}
        numbers |= self._from_dates(dates, numbers, scale, notes)
        grades = {grade: value for grade, value in self._grades.items() if value is not None}
        if numbers or all(value is None for value in values.values()):
            grades = {}
        scale = scale or self._stated_scale(numbers)
        if len(set(grades.values())) > 1:
            scale = scale or Scale(min(grades.values()), max(grades.values()))
        values |= self._on_scale(numbers, scale, notes)
        for text in self._first:
            if scale and (value := values[text]) is not None and value not in scale:
                problem = f"{text if text in numbers else quoted(text)} is outside the scale of {scale}"
                raise self._first[text].error(self._column, f"{problem}; correct or clear it.")
        fits = scale and len(set(grades.values())) > 1 and all(value in scale for value in grades.values())
        return Marks(values, scale, grades if fits else {})

    def _error(self, text: str, problem: str, field: str | None = None) -> InputError:
        return self._first[text].error(self._column, f"{quoted(text)} {problem}", field)

    def _check_decimals(self) -> None:
        """`1,250` reads two ways, and so does `1.250` among decimal commas."""
        comma = next((row for text, row in self._first.items() if "," in text and mark(text)), None)
        for text in self._first:
            if readings := two_readings(text):
                raise self._error(text, f"could be {readings}; write the one that you mean.")
            if comma and POINT_BEFORE_THREE.fullmatch(text):
                readings = f"{text.replace('.', '')} or {text.replace('.', ',')}"
                why = f"since {comma.place} has a decimal comma"
                raise self._error(text, f"could be {readings}, {why}; write the one that you mean.")

    def _in_heading(self) -> float | None:
        """As in "Mark /20" and "Score (%)". In "Essay (20%)" it is a weight."""
        row = next(iter(self._first.values()), None)
        found = _IN_HEADING.search(_WEIGHT_OR_DATE.sub("", row.heading(self._column))) if row else None
        return float(found[1] or 100) if found else None

    def _from_dates(
        self,
        dates: Mapping[str, Mapping[float, float]],
        numbers: Mapping[str, Mark],
        scale: Scale | None,
        notes: list[str],
    ) -> dict[str, Mark]:
        """Only where the other marks, the heading or the scale leave one denominator, or the dates share just one."""
        if not dates:
            return {}
        shared = set.intersection(*map(set, dates.values()))
        known = {each.out_of for each in numbers.values()} - {None} or {self._in_heading()} - {None}
        if known or (scale and scale.high in shared):
            shared &= known or {scale and scale.high}
        if len(shared) != 1 or len(known) > 1 or not (known or scale or len(dates) > 1):
            text = next((text for text in dates if not known & set(dates[text])), next(iter(dates)))
            fix = "format the column as text, and type the mark again"
            raise self._error(text, f"is a date, which a spreadsheet makes of a mark such as 7/10; {fix}.")
        out_of, first = shared.pop(), next(iter(dates))
        notes.append(
            f"A spreadsheet turned {count_of(len(dates), 'different mark')} into dates. They are read as fractions, "
            f"such as {quoted(first)} as {dates[first][out_of]:g}/{out_of:g}."
        )
        return {text: Mark(fractions[out_of], out_of) for text, fractions in dates.items()}

    def _stated_scale(self, numbers: Mapping[str, Mark]) -> Scale | None:
        """A bare number is out of what the heading says. Among fractions only 0 is sure: 0.7 might be 70%."""
        usual = self._in_heading()
        out_of = {text: each.out_of or usual for text, each in numbers.items() if each != Mark(0) or usual}
        first = next(iter(out_of), "")
        if other := next((text for text in out_of if out_of[text] != out_of[first]), None):
            raise self._error(
                other,
                f"is not out of the same as {quoted(first)} in {self._first[first].place}; give the scale to put "
                "all the marks on, from 0. A bare number is taken to be on it already.",
                "scale",
            )
        if usual == 100 and all(each.out_of is None and each.value <= 1 for each in numbers.values()):
            return None  # They may be proportions.
        return Scale(0, high) if (high := out_of.get(first)) else None

    def _on_scale(self, numbers: Mapping[str, Mark], scale: Scale | None, notes: list[str]) -> dict[str, float]:
        values = {text: each.value for text, each in numbers.items()}
        moved = {
            text: m.value / m.out_of for text, m in numbers.items() if scale and m.out_of and m.out_of != scale.high
        }
        if scale and (first := next(iter(moved), None)):
            if scale.low:
                raise self._error(first, f"can't be put on a scale of {scale}; give one that starts at 0.", "scale")
            values |= {text: round(share * scale.high, 9) for text, share in moved.items()}
            notes.append(f"The marks are put on the scale of {scale}, so {quoted(first)} is {values[first]:g}.")
        return values
