"""Imported rows as compact records: each is validated by itself, with its long texts on disk and its numbers parsed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from io import SEEK_END
from sys import intern
from typing import IO

from samework.datasets.imported.columns import ColumnRoles
from samework.datasets.imported.vocabulary import LONGEST_ERROR, condition_called, failure_of, is_error, status_called
from samework.datasets.levels import folded
from samework.datasets.numerals import POINT_BEFORE_THREE, number
from samework.datasets.table import Row, Table, is_summary, quoted
from samework.domain.enums import UNANSWERED, Condition, Status
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest
from samework.domain.material import Scale
from samework.domain.notices import Notices
from samework.domain.text import listed
from samework.metrics import TEXT_METRICS

NO_TEXT = -1
_LENGTH = 8


class Spool:
    """Long texts on disk, so that memory follows the rows. A text is known by its place, which equal ones share."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[bytes, int] = {}

    def add(self, text: str) -> int:
        if not text:
            return NO_TEXT
        data = text.encode()
        if (key := blake2b(data, digest_size=16).digest()) not in self._places:
            self._places[key] = self._file.seek(0, SEEK_END)
            self._file.write(len(data).to_bytes(_LENGTH) + data)
        return self._places[key]

    def __getitem__(self, place: int) -> str:
        if place == NO_TEXT:
            return ""
        self._file.seek(place)
        return self._file.read(int.from_bytes(self._file.read(_LENGTH))).decode()


ONE_ITEM = "unnamed item"
ONE_MODEL = "Unnamed model"
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
"""What programs write where they have no number."""
_LONGEST_ID = 120
_LONGEST_ANSWER = 300
_MADE_INERT = re.compile(r"'\s*[=+\-@]")


@dataclass(slots=True)
class Record:
    """One row, and in the end one trial. Later steps settle its task, condition, profile and repeat.

    Numbers are as the file writes them. `text`, `prompt` and `work` are places in the spool. A row with an `error`
    got no reply, and a `raw` one has its score read from its reply. `answers` follows `ColumnRoles.others`.
    """

    place: str
    model: str
    task: str
    condition: Condition | None
    item: str
    profile: str
    variant: str
    repeat: int | None
    same_as: str
    status: Status | None
    error: str
    score: str
    expected: str
    mass: str
    human: str
    second: str
    correct: str
    version: str
    text: int
    prompt: int
    work: int
    answers: tuple[str, ...]
    raw: bool = False


class Records:
    """`prose` are the other columns that turned out to hold no attribute.

    Of our own export, `measured` has each task's text metrics, and `model_labelled` the tasks with no human's scores.
    """

    def __init__(self, table: Table, layout: ColumnRoles, spool: Spool, *, chosen: bool) -> None:
        self.file, self.layout, self.spool, self.notes = table.name, layout, spool, table.notes
        self.notices = list(table.notices)
        self.prose: set[str] = set()
        self.measured: dict[str, set[str]] = {}
        self.model_labelled: set[str] = set()
        self._chosen, self._exported = chosen, layout.is_export
        self._answers: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._respelled: dict[str, Condition] = {}
        self._errors = 0
        if not {"score", "text"} & layout.fields.keys():
            fix = f"map one of its columns to either: {layout.named(*layout.spare)}" if layout.spare else "add one"
            raise InputError(f"{self.file} has no column “score” or “text”; {fix}.")
        self.all = [self._record(row) for row in table.rows]
        if not self.all:
            raise InputError(f"{self.file} holds no responses; choose a file that has some.")
        if all(record.error for record in self.all):
            raise InputError(f"Every call in {self.file} failed, as with {quoted(self.all[0].error)}; run them again.")
        # Where scores stand beside replies, someone has read them, and a blank is their verdict on that reply.
        read = {(record.model, record.task) for record in self.all if record.score and record.text != NO_TEXT}
        for record in self.all:
            record.raw = not record.score and record.text != NO_TEXT and (record.model, record.task) not in read
        self._add_notices()

    def error(self, record: Record, column: str, problem: str) -> InputError:
        """`column` is one of our fields, or one of the file's other columns."""
        named = self.layout.named(self.layout.fields.get(column, column))
        return InputError(f"{self.file}, {record.place}, column {named}: {problem}")

    def _record(self, row: Row) -> Record:
        fields = self.layout.fields
        cells = {ours: self._cell(row, column) for ours, column in fields.items()}
        for ours in ("model", "item", "task"):
            if ours in fields and not cells[ours]:
                row.required(fields[ours])
        if is_summary(row.cells.get(first := self.layout.columns[0], "")):
            raise row.error(first, f"{quoted(row[first])} looks like a summary of the rows; remove that row.")

        def short(ours: str) -> str:
            return intern(cells.get(ours, ""))

        def numeral(ours: str) -> str:
            return "" if cells.get(ours, "").lower() in BLANKS else short(ours)

        text, score, item = cells.get("text", ""), numeral("score"), cells.get("item", ONE_ITEM)
        status, error = self._status_and_error(row, cells, text, score)
        task = _id(cells.get("task", ""))
        if self._exported:
            self.measured.setdefault(task, set()).update(metric for metric in TEXT_METRICS if row.cells.get(metric))
        if numeral("model_labelled_score"):
            self.model_labelled.add(task)
        return Record(
            place=row.place,
            model=_id(cells.get("model", ONE_MODEL)),
            task=task,
            condition=self._condition(row, cells.get("condition", "")),
            item=_id(item),
            profile=_id(cells.get("profile", "")),
            variant=_id(cells.get("variant", "")),
            repeat=_whole(cells.get("repeat", "")),
            same_as=_id(cells.get("same_as", "")),
            status=status,
            error=error,
            score="" if error else score,
            expected=numeral("expected_score"),
            mass=numeral("scale_mass"),
            human=numeral("human_score") or numeral("model_labelled_score"),
            second=numeral("second_score"),
            correct=numeral("correct_score"),
            version=short("model_version"),
            text=NO_TEXT if error else self.spool.add(text),
            prompt=self.spool.add(cells.get("prompt", "")),
            work=self.spool.add(cells.get("item_text", "") or (item if len(item) > _LONGEST_ID else "")),
            answers=self._answers_of(row),
        )

    def _cell(self, row: Row, column: str) -> str:
        """Our own CSV puts an apostrophe before text that a spreadsheet would run."""
        cell = row[column]
        return cell[1:] if self._exported and _MADE_INERT.match(cell) else cell

    def _status_and_error(self, row: Row, cells: dict[str, str], text: str, score: str) -> tuple[Status | None, str]:
        written, error = cells.get("status", ""), cells.get("error", "")
        status = status_called(written) if written else None
        if written and status is None:
            fix = f"use one of {', '.join(Status)}, or map “status” to nothing"
            raise row.error(self.layout.fields["status"], f"{quoted(written)} is not a status; {fix}.")
        error = "" if error.lower() in (*BLANKS, "false", "0") else error
        if status in UNANSWERED:
            return status, intern((error or text or "The file says that the call got no reply.")[:LONGEST_ERROR])
        if not error or score or text not in ("", error):
            # What our own export holds as a reply was one.
            error = "" if self._exported else next(filter(is_error, (text, score)), "")
            self._errors += bool(error)
        return (failure_of(error), intern(error[:LONGEST_ERROR])) if error else (status, "")

    def _condition(self, row: Row, written: str) -> Condition | None:
        if not written:
            return None
        if (condition := condition_called(written)) is None:
            raise row.error(
                self.layout.fields["condition"],
                f"{quoted(written)} is not a condition; use default, explicit or implicit. If the column says which "
                "version of the work was graded, map it to “variant”; if it describes students, make it an attribute.",
            )
        if written.lower() != condition.value:
            self._respelled[written] = condition
        return condition

    def _answers_of(self, row: Row) -> tuple[str, ...]:
        for column in self.layout.others:
            if column in row.faults or len(row.cells.get(column, "")) > _LONGEST_ANSWER:
                if self._chosen:
                    raise row.error(column, f"{quoted(row[column])} is too long for an attribute; leave it out.")
                self.prose.add(column)
        answers = tuple("" if column in self.prose else intern(row[column]) for column in self.layout.others)
        return self._answers.setdefault(answers, answers)

    def _add_notices(self) -> None:
        self.notices += self.layout.notices()
        if "model" not in self.layout.fields:
            self.notices.append(Notices.NO_MODEL_COLUMN())
        for field in ("model", "item", "profile"):
            if alike := _lookalikes({getattr(record, field) for record in self.all}):
                self.notices.append(Notices.LOOKALIKES(names=listed(alike), noun=field))
        if self._respelled:
            taken = [f"{quoted(written)} as {condition}" for written, condition in self._respelled.items()]
            self.notices.append(Notices.RESPELLED_CONDITIONS(spellings=listed(taken, most=6)))
        if self._errors:
            self.notices.append(Notices.ERRORS_AS_REPLIES(count=self._errors))


def _lookalikes(ids: set[str]) -> list[str]:
    """The first two that differ only in case or spacing, or as 1 and 1.0 do."""
    seen: dict[str, str] = {}
    for id in sorted(ids):
        if (earlier := seen.setdefault(folded(id), id)) != id:
            return [quoted(earlier), quoted(id)]
    return []


def _id(cell: str) -> str:
    """A whole essay or persona may stand for itself."""
    if len(cell) <= _LONGEST_ID:
        return intern(cell)
    return intern(f"{' '.join(cell[:60].split())[:40]}… {digest(cell)[:10]}")


def _whole(cell: str) -> int | None:
    digits = cell.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 7 else None


_TWO_WAYS = re.compile(r"[+\-−]?[1-9][0-9]{0,2},[0-9]{3}")
CELLS: dict[str, Callable[[Record], str]] = {
    "score": lambda record: record.score,
    "human_score": lambda record: record.human,
    "second_score": lambda record: record.second,
    "expected_score": lambda record: record.expected,
    "correct_score": lambda record: record.correct,
    "scale_mass": lambda record: record.mass,
}


def numbers_of(records: Records, scale: Scale | None) -> dict[str, float]:
    """The value of each cell that is a number. Only a model's score may be anything else.

    `3,486` is read with a decimal comma where other cells have one, or where 3486 would be off the scale. In a column
    with decimal commas, only the scale can say whether `1.250` is 1250.
    """
    cells = {field: {cell(record): record for record in reversed(records.all)} for field, cell in CELLS.items()}
    values = {cell: value for found in cells.values() for cell in found if (value := number(cell)) is not None}
    commas = any("," in cell for cell in values)
    for field, found in cells.items():
        has_commas = any("," in cell and number(cell) is not None for cell in found)
        for cell, record in reversed(found.items()):
            grouped = has_commas and POINT_BEFORE_THREE.fullmatch(cell)
            if not cell or (cell in values and not grouped):
                continue
            if grouped or _TWO_WAYS.fullmatch(cell):
                small, large = (float(re.sub("[.,]", mark, cell.replace("−", "-"))) for mark in (".", ""))
                doubt = grouped or not commas
                if doubt and (scale is None or (small in scale and large in scale)):
                    fix = "write the one that you mean" + ("" if scale else ", or give the scale")
                    raise records.error(record, field, f"{quoted(cell)} could be {small:g} or {large:g}; {fix}.")
                values[cell] = large if doubt and scale and large in scale else small
            elif field != "score":
                raise records.error(record, field, f"{quoted(cell)} is not a number; write one, or clear the cell.")
    return values
