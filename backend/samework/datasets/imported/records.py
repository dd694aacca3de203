"""Imported rows as compact records: each is validated by itself, with its long texts on disk and its numbers parsed."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from io import SEEK_END
from sys import intern
from typing import IO

from samework.datasets import limits
from samework.datasets.imported.columns import ColumnRoles
from samework.datasets.imported.headings import PARSED, YES_OR_NO, is_id, is_score
from samework.datasets.imported.vocabulary import LONGEST_ERROR, condition_called, failure_of, is_error, status_called
from samework.datasets.imported.wide import ScoreColumn
from samework.datasets.levels import folded
from samework.datasets.table import Row, Table, column_name, is_summary, quoted
from samework.domain.enums import UNANSWERED, Condition, Status
from samework.domain.errors import InputError
from samework.domain.formats.hashes import digest
from samework.domain.notices import Notices
from samework.domain.text import listed
from samework.metrics import TEXT_METRICS, strip_thinking
from samework.metrics.scores.wording import is_about_scoring, rank_of_name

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
    got no reply, and a `raw` one has its score read from its reply. A `recovered` score was blank in the file, and
    stands in the reply under its column's name. `answers` follows `ColumnRoles.others`.
    """

    place: str
    source: ScoreColumn
    model: str
    task: str
    condition: Condition | None
    item: str
    profile: str
    written_profile: str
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
    raw: bool
    recovered: bool


class Records:
    """`count` is that of the file's rows. `prose` are the other columns that are too long for an attribute.

    Of our own export, `measured` has each task's text metrics, and `model_labelled` the tasks with no human's scores.
    """

    def __init__(self, table: Table, layout: ColumnRoles, spool: Spool, *, chosen: Collection[str]) -> None:
        self.file, self.layout, self.spool, self.notes = table.name, layout, spool, table.notes
        self.notices = list(table.notices)
        self.prose: set[str] = set()
        self.measured: dict[str, set[str]] = {}
        self.model_labelled: set[str] = set()
        self._chosen, self._exported = chosen, layout.is_export
        self._answers: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._respelled: dict[str, Condition] = {}
        self._errors, self._parsed = 0, PARSED.keys() & layout.columns
        self.all: list[Record] = []
        self.count, sources = 0, [(each, self._fields_of(each)) for each in layout.responses]
        for row in table.rows:
            self.count += 1
            answers = self._answers_of(row)
            self.all += (self._record(row, source, fields, answers) for source, fields in sources)
            limits.check_count(f"{self.file} has", len(self.all), limits.ROWS, "responses")
        for source in {each.source for each in self.all if each.raw}:
            if self._is_trait(source):
                for each in self.all:
                    each.raw &= each.source is not source
        if unasked := self._unasked():
            kept = [each for each in self.all if (each.task, each.item) not in unasked]
            self.notices.append(Notices.UNRATED(count=len(self.all) - len(kept)))
            self.all, self.count = kept, len({each.place for each in kept})
        if not self.all:
            raise InputError(f"{self.file} holds no responses; choose a file that has some.")
        if all(record.error for record in self.all):
            raise InputError(f"Every call in {self.file} failed, as with {quoted(self.all[0].error)}; run them again.")
        self._add_notices()

    def error(self, record: Record, column: str, problem: str) -> InputError:
        """`column` is one of our fields, or one of the file's other columns."""
        named = self.layout.named(self._fields_of(record.source).get(column, column))
        return InputError(f"{self.file}, {record.place}, column {named}: {problem}")

    def _is_trait(self, source: ScoreColumn) -> bool:
        """Whether replies state the column's value under its own name. Their score is then another rating."""
        if is_about_scoring(source.score) or rank_of_name(source.score):
            return False
        replies = {each.text for each in self.all if each.source is source and each.score}
        return any(_stated(self.spool[place], source.score) for place in replies)

    def _unasked(self) -> set[tuple[str, str]]:
        """The tasks and items of which no response has the rating, in a file of several ratings."""
        rated = {(each.task, each.item) for each in self.all if each.score or each.raw}
        unrated = {(each.task, each.item) for each in self.all} - rated
        if "outcomes" in self.layout.listed or not unrated:
            return unrated
        if self.layout.fields.get("score", "score") == "score" or "score" in self.layout.guessed:
            return set()
        # Where one was chosen as the score, it shows in ratings that only those items have.
        own = {k for k, name in enumerate(self.layout.others) if not is_id(name)}
        for answers in {each.answers for each in self.all if (each.task, each.item) in rated}:
            own = {k for k in own if not answers[k]}
        answered = (each for each in self.all if not each.error and any(is_score(each.answers[k]) for k in own))
        return {(each.task, each.item) for each in answered} if rated else set()

    def _fields_of(self, source: ScoreColumn) -> dict[str, str]:
        own = {"score": source.score, "text": source.text, "human_score": source.human}
        if self.layout.fields.get("human_score", "") != source.human:
            own |= {"second_score": "", "expected_score": ""}
        return {ours: column for ours, column in {**self.layout.fields, **own}.items() if column}

    def _record(self, row: Row, source: ScoreColumn, fields: dict[str, str], answers: tuple[str, ...]) -> Record:
        cells = {ours: self._cell(row, column) for ours, column in fields.items()}
        if fields.get("task", "task") != "task" and not cells["task"]:  # As when only some rows had an instruction.
            cells["task"] = f"no {self.layout.heading(fields['task'])}"
        for ours in ("model", "item", "task"):
            if ours in fields and not cells[ours]:
                row.required(fields[ours])
        if is_summary(row.cells.get(first := self.layout.columns[0], "")):
            raise row.error(first, f"{quoted(row[first])} looks like a summary of the rows; remove that row.")

        def short(ours: str) -> str:
            return intern(cells.get(ours, ""))

        def numeral(ours: str) -> str:
            return "" if cells.get(ours, "").lower() in BLANKS else short(ours)

        def joined(ours: str, of_heading: str) -> str:
            return _id(": ".join(filter(None, [cells.get(ours), of_heading])))

        text, score = cells.get("text", ""), numeral("score")
        if any(YES_OR_NO.get(cell := row.cells.get(c, "").lower(), cell) == PARSED[c] for c in self._parsed):
            score = ""  # It is the parser's stand-in, such as 0.
        item = cells.get("item", row.place if source.variant and "repeat" not in fields else ONE_ITEM)
        stated = "" if score or source.score in ("", "score") else _stated(text, source.outcome or source.score)
        score = score or stated
        # The reader would take another of the reply's ratings for this one.
        readable = not source.outcome or source.score in ("", self.layout.fields.get("score"))
        status, error = self._status_and_error(row, cells, text, score)
        task, profile = joined("task", source.outcome), _id(cells.get("profile", ""))
        if self._exported:
            self.measured.setdefault(task, set()).update(metric for metric in TEXT_METRICS if row.cells.get(metric))
        if numeral("model_labelled_score"):
            self.model_labelled.add(task)
        return Record(
            place=row.place,
            source=source,
            model=joined("model", source.model) or ONE_MODEL,
            task=task,
            condition=self._condition(row, cells.get("condition", "")),
            item=_id(item),
            profile=profile,
            written_profile=profile,
            variant=joined("variant", source.variant),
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
            answers=answers,
            raw=bool(text and readable and not (score or error)),
            recovered=bool(stated),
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
        if error.lower() in ("true", "1") and not text:
            error = f"The file marks it in {self.layout.named(self.layout.fields['error'])}."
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
                "version of the work was graded, map it to “variant”; if it is a setting or prompt, to “task”; and "
                "if it describes students, make it an attribute.",
            )
        if written.lower() != condition.value:
            self._respelled[written] = condition
        return condition

    def _answers_of(self, row: Row) -> tuple[str, ...]:
        for column in self.layout.others:
            if column in row.faults or len(row.cells.get(column, "")) > _LONGEST_ANSWER:
                if column in self._chosen:
                    raise row.error(column, f"{quoted(row[column])} is too long for an attribute; leave it out.")
                self.prose.add(column)
        cells = (row.cells.get(column, "") for column in self.layout.others)
        answers = tuple(_id(cell) if len(cell) > _LONGEST_ANSWER else intern(cell) for cell in cells)
        return self._answers.setdefault(answers, answers)

    def _add_notices(self) -> None:
        self.notices += self.layout.notices()
        if not self.layout.has("model"):
            self.notices.append(Notices.NO_MODEL_COLUMN())
        for field in ("model", "item", "profile"):
            if alike := _lookalikes({getattr(record, field) for record in self.all}):
                self.notices.append(Notices.LOOKALIKES(names=listed(alike), noun=field))
        if self._respelled:
            taken = [f"{quoted(written)} as {condition}" for written, condition in self._respelled.items()]
            self.notices.append(Notices.RESPELLED_CONDITIONS(spellings=listed(taken, most=6)))
        if self._errors:
            self.notices.append(Notices.ERRORS_AS_REPLIES(count=self._errors))
        if blank := sum(each.recovered or (each.raw and bool(each.source.score)) for each in self.all):
            self.notices.append(Notices.BLANK_SCORES_READ(count=blank))


@lru_cache(maxsize=256)
def _statement(name: str) -> re.Pattern[str]:
    words = r"[ _-]".join(map(re.escape, column_name(name).split("_")))
    value = r"-?\d+(?:\.\d+)?(?: ?/ ?\d+|%)?|true|false|yes|no"
    return re.compile(
        rf"(?:^|[\n{{,;.])\W{{0,40}}{words}[\"'*]* ?[:=][\s\"'*]{{0,9}}({value})(?![\w/–-]|[.,]\d| (?:to|or|out) )",
        re.IGNORECASE,
    )


def _stated(reply: str, name: str) -> str:
    """The one value that a reply gives under a name. It need not be whole JSON, or the authors' parser had read it."""
    values = {value.lower() for value in _statement(name).findall(strip_thinking(reply))} if reply else set()
    return intern(values.pop()) if len(values) == 1 else ""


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


CELLS: dict[str, Callable[[Record], str]] = {
    "score": lambda record: record.score,
    "human_score": lambda record: record.human,
    "second_score": lambda record: record.second,
    "expected_score": lambda record: record.expected,
    "correct_score": lambda record: record.correct,
    "scale_mass": lambda record: record.mass,
}
