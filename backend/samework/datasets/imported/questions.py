"""The columns that vary, have no role, and could change the verdict. The user is asked, and nothing is guessed."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from samework.datasets.imported.headings import (
    HUMAN_WORDS,
    MODEL,
    NAMES,
    SCORE_WORDS,
    YES_OR_NO,
    is_attribute,
    is_comment,
    is_id,
    is_score,
    is_sentence,
    is_setting,
    words_of,
)
from samework.datasets.imported.records import BLANKS, Record, Records
from samework.datasets.imported.students import Students
from samework.datasets.imported.tasks import TaskRows, cue_columns
from samework.datasets.imported.wide import ROLES, grids
from samework.datasets.numerals import number
from samework.datasets.table import quoted
from samework.domain.errors import InputError
from samework.domain.library import ImportOptions
from samework.domain.task_types import TEXT_TASKS
from samework.domain.text import listed

_FEW_VALUES = 50
_MOST_OFFERED = 8
_IT_IS = {
    "item": "The piece of work: rows with one value are about the very same work",
    "profile": "The student that the model was told of",
    "variant": "A persona or version of the work, compared in pairs",
    "model": "The model that answered",
    "task": "A setting or prompt: each is tested by itself",
    "text": "The model’s reply",
}
_EACH_IS = {"models": "a model", "variants": "a persona or version of the work", "outcomes": "an outcome or trait"}


@dataclass(frozen=True)
class Answer:
    """`flags` are the command's, quoted for a shell. The page sends them back as they are."""

    meaning: str
    flags: str


@dataclass(frozen=True)
class Question:
    """It is `about` a column, or several that start with that one."""

    about: str
    text: str
    answers: tuple[Answer, ...]


class UnclearColumnsError(InputError):
    """`attributes` are those that were found meanwhile."""

    def __init__(self, opening: str, questions: Sequence[Question], attributes: Sequence[str]) -> None:
        lines = [f"{opening} Add an option from each list:"]
        for question in questions:
            width = min(max(len(each.flags) for each in question.answers), 44)
            lines += ["", question.text, *(f"  {each.flags:<{width}}  # {each.meaning}" for each in question.answers)]
        super().__init__("\n".join(lines))
        self.opening, self.questions, self.attributes = opening, questions, attributes


def check_roles(records: Records, options: ImportOptions, tasks: Sequence[TaskRows], students: Students) -> None:
    """Raises `UnclearColumnsError` with every question at once."""
    layout = records.layout
    lacking = "" if layout.has("score") or layout.has("text") else f"{records.file} has no column “score” or “text”"
    if questions := list(_Asker(records, options, students).questions()):
        opening = f"{lacking}, and" if lacking else f"In {records.file},"
        problem = f"{opening} the result depends on columns whose role is not clear."
        raise UnclearColumnsError(problem, questions, students.described)
    if lacking:
        fix = f"map one of its columns to either: {layout.named(*layout.spare)}" if layout.spare else "add one"
        raise InputError(f"{lacking}; {fix}.")
    if not layout.has("text") and (kinds := [task.kind for task in tasks if task.kind in TEXT_TASKS]):
        raise InputError(f"{records.file} has no column “text”, which {kinds[0]} needs; map the replies to it.")


def answer(meaning: str, **options: str | Sequence[str]) -> Answer:
    values = (value if isinstance(value, str) else ",".join(value) for value in options.values())
    return Answer(
        meaning, " ".join(f"--{name} {shlex.quote(value)}" for name, value in zip(options, values, strict=True))
    )


class _Column:
    """Over the whole file. A blank is a value too, as when only some rows had an instruction."""

    def __init__(
        self, name: str, rows: Sequence[Record], cell: Callable[[Record], Hashable], shown: Sequence[str]
    ) -> None:
        self.name, self.rows, self.cell, self.values = name, rows, cell, shown
        filled = [value for value in shown if value.lower() not in BLANKS]
        self.binary = all(value.lower() in (*YES_OR_NO, "0", "1") for value in filled)
        self.numeric = 2 * sum(map(is_score, filled)) > len(filled)
        self.prose = any(map(is_sentence, filled[:_FEW_VALUES]))

    def follows(self, owner: Callable[[Record], Hashable]) -> bool:
        """Whether rows with the same owner always have the same value."""
        first: dict[Hashable, Hashable] = {}
        return all(first.setdefault(owner(row), value := self.cell(row)) == value for row in self.rows)

    def splits_most(self, owner: Callable[[Record], Hashable]) -> bool:
        """As a factor of the design does. What a model answered differs in some repeats, and not in others."""
        values = defaultdict(list)
        for row in self.rows:
            values[owner(row)].append(self.cell(row))
        mixed = [len(set(each)) > 1 for each in values.values() if each[1:]]
        return 2 * sum(mixed) > len(mixed)


def _call(row: Record) -> Hashable:
    return row.model, row.task, row.condition, row.item, row.profile, row.written_profile, row.variant


class _Asker:
    def __init__(self, records: Records, options: ImportOptions, students: Students) -> None:
        self.records, self.layout, self.options, self.students = records, records.layout, options, students
        self.rows = rows = records.all
        self.compares = any(row.profile or row.variant for row in rows)
        self.wants_score = not (self.layout.has("score") or options.task in TEXT_TASKS or "score" in options.columns)
        self.lacks_responses = self.wants_score and not self.layout.has("text")

    def questions(self) -> Iterator[Question]:
        columns = [self._column(name) for name in self.layout.others]
        settled = {*self.students.used, *self.layout.waived}
        cues = cue_columns(self.records) if any(row.variant for row in self.rows) else {}
        self.cues = [column for column in columns if column.name in cues]
        unclear = [c for c in columns if c.name not in (*settled, *cues) and len(c.values) > 1 and self._matters(c)]
        if not self.options.ignore and all(column.follows(_call) for column in columns):
            yield from self._of_prompts()
        numbers = [c for c in unclear if c.numeric and not is_id(c.name) and not self._is_design(c)]
        rest = [column for column in unclear if column not in numbers]
        while rest:
            first, *rest = rest
            alike = [c for c in rest if self._groups(c) and c.follows(first.cell) and first.follows(c.cell)]
            rest = [column for column in rest if column not in alike]
            yield self._of_column(first, alike, [column.name for column in unclear if column.prose])
        if numbers:
            yield self._of_numbers(numbers)

    def _column(self, name: str) -> _Column:
        k = self.layout.others.index(name)
        column = _Column(name, self.rows, lambda row: row.answers[k], [*dict.fromkeys(r.answers[k] for r in self.rows)])
        # Beside a score, a yes or a no is as likely a switch of the study's.
        column.numeric &= self.lacks_responses or self.layout.is_export or not column.binary
        return column

    def _groups(self, column: _Column) -> bool:
        return 2 * len(column.values) <= self.records.count

    def _matters(self, column: _Column) -> bool:
        name, layout, chosen = column.name, self.layout, self.options.attributes is not None
        if column.follows(lambda row: (row.model, row.task, row.condition, row.variant)):
            return False
        if (chosen and is_attribute(name)) or name in NAMES:
            return False
        if column.prose and is_comment(name):  # It may be the reply that states a score which the file lacks.
            unscored = (row for row in self.rows if not (row.score or row.error))
            return "score" in layout.fields and not layout.has("text") and any(map(column.cell, unscored))
        is_label = is_id(name) or not (column.numeric or column.prose)
        if is_label and len(column.values) == self.records.count and (layout.has("item") or layout.has("profile")):
            return False  # It puts no two rows together.
        if column.numeric and layout.is_export:  # An outcome, or its human score.
            return False
        if self._is_design(column) or (column.numeric and self.lacks_responses):
            return True
        if column.splits_most(_call) if column.numeric and not is_id(name) else not column.follows(_call):
            return True
        if name in self.students.personal or any(column.follows(cue.cell) for cue in self.cues):
            return False
        if self.compares and column.follows(lambda row: (row.task, row.item)):
            # Every student met that work. But where each row was taken for an item, this may show that they repeat.
            return not layout.has("item") and len(column.values) < self.records.count and (column.prose or is_id(name))
        of_student = self.compares and column.follows(lambda row: (row.profile, row.written_profile))
        if of_student:
            if column.prose:  # A persona's wording, or with no items the student's own work.
                return not layout.has("item") and not self.layout.has("profile")
            return not (chosen or self.students.given or is_id(name))
        if not column.numeric:
            return not (chosen and column.follows(lambda row: (row.task, row.item)))
        # Another number about each response is no part of the verdict, unless it could as well be the score.
        is_recognised = layout.wide and not any(getattr(self.options, role) for role in ROLES)
        if (self.wants_score or is_recognised or "score" in layout.guessed) and self.compares:
            return not words_of(name) & HUMAN_WORDS
        return name in self.students.slipped or not (self.compares or chosen or "score" in self.options.columns)

    def _is_design(self, column: _Column) -> bool:
        """`prompt_id` is a setting, and `gpt_score` and `alpha_0shot` are scores."""
        if not column.numeric:
            return is_setting(column.name) and (self._groups(column) or not column.prose)
        words = words_of(column.name)
        is_scores = words & SCORE_WORDS or any(map(MODEL.fullmatch, words)) or self.wants_score
        return is_setting(column.name) and (is_id(column.name) or not is_scores)

    def _of_prompts(self) -> Iterator[Question]:
        """Two prompts for the same call, which no other column accounts for."""
        name = self.layout.fields.get("prompt")
        if name and "prompt" not in self.options.columns and not self.layout.is_export:
            places = dict.fromkeys(row.prompt for row in self.rows)
            if not _Column(name, self.rows, lambda row: row.prompt, ()).follows(_call):
                shown = [self.records.spool[place][:200] for place in places]
                yield self._of_column(_Column(name, self.rows, lambda row: row.prompt, shown), [], [])

    def _of_column(self, column: _Column, alike: Sequence[_Column], prose: Sequence[str]) -> Question:
        name, layout, few = column.name, self.layout, len(column.values) <= _FEW_VALUES and self._groups(column)
        of_item = column.follows(lambda row: (row.task, row.item))
        of_students = not is_setting(name) and not any(row.variant for row in self.rows)
        siblings = [each for each in prose if words_of(each) & words_of(name)]
        siblings = siblings if len(siblings) > 1 else list(prose)
        has_replies = column.prose and len(siblings) > 1 and not layout.wide and not layout.has("score")
        varies = of_students and not of_item and self._groups(column)
        may_be_work = column.prose or is_id(name) or not is_setting(name)
        fits = {
            "item": may_be_work and (not layout.has("item") or not self._groups(column)),
            "profile": varies and not layout.has("profile"),
            "variant": varies and few,
            "model": few and not column.prose and len({row.model for row in self.rows}) == 1,
            "task": few and "task" not in layout.fields,
            "text": column.prose and not layout.has("text") and not (layout.wide and few),
        }
        answers = [answer(_IT_IS[ours], map=f"{ours}={name}") for ours in fits if fits[ours]]
        # `school_type` is named like a setting, and may still be each profile's own.
        may_describe = of_students or (layout.has("profile") and column.follows(lambda row: row.written_profile))
        if may_describe and not (column.prose or is_id(name)) and self._can_describe(column):
            answers.insert(0 if of_students else len(answers), self._as_attributes([name]))
        if column.binary and layout.listed.keys() <= {"outcomes"}:
            answers.append(answer("A yes-or-no outcome", outcomes=name))
        if has_replies:
            answers += [answer(f"Each has the replies for {_EACH_IS[r]}", **{r: siblings}) for r in ROLES[:2]]
        if few and "task" in layout.fields and not column.prose and column.values[0].isprintable():
            answers.append(answer("Import one value at a time", only=f"{name}={column.values[0]}"))
        pooled = not column.follows(_call)
        names = [name, *(each.name for each in alike)]
        answers.append(answer("Leave it out" + ", and count its rows as repeats" * pooled, ignore=names))
        values = listed([quoted(value) if value else "blanks" for value in column.values[:_FEW_VALUES]][:3])
        values = values if len(column.values) <= 3 else f"{len(column.values):,} values, such as {values}"
        beside = f" (like {layout.named(*names[1:])})" if alike else ""
        return Question(name, f"{layout.named(name)}{beside} holds {values}. What is it?", tuple(answers))

    def _can_describe(self, column: _Column) -> bool:
        if self.students.given or column.name in self.records.prose or self.layout.has("variant"):
            return False
        by_profile, by_item = column.follows(lambda row: row.written_profile), column.follows(lambda row: row.item)
        return by_profile or by_item or (not self.layout.has("profile") and self._groups(column))

    def _as_attributes(self, names: Sequence[str]) -> Answer:
        return answer("An attribute of the student", attributes=[*self.students.described, *names])

    def _of_numbers(self, columns: Sequence[_Column]) -> Question:
        layout, names = self.layout, [column.name for column in columns]
        if len(columns) == 1 and not self.wants_score and not columns[0].follows(_call):
            alone = self._of_column(columns[0], [], [])
            return Question(alone.about, alone.text, (*alone.answers[:-1], *self._as_wide(names), alone.answers[-1]))
        scores = [column.name for column in columns if self._fits_scale(column)] or names
        answers = self._as_wide(scores)
        if not layout.wide and "score" not in self.options.columns and layout.fields.get("score") != "score":
            theirs = [name for name in scores if not words_of(name) & HUMAN_WORDS]
            rivals = [*filter(None, [layout.fields.get("score")]), *theirs][:_MOST_OFFERED]
            answers += [answer(f"Only {layout.named(name)} is the score", map=f"score={name}") for name in rivals]
        if not layout.has("human_score") and layout.has("score"):
            own = [column.name for column in columns if column.follows(lambda row: row.item) and column.name in scores]
            answers += [
                answer(f"{layout.named(name)} is the human score", map=f"human_score={name}")
                for name in own[:_MOST_OFFERED]
            ]
        if layout.has("score") and all(map(self._can_describe, columns)):
            answers.append(self._as_attributes(names))
        answers.append(answer("Leave them out" if names[1:] else "Leave it out", ignore=names))
        asked = "hold numbers. What are they?" if names[1:] else "holds numbers. What is it?"
        return Question(names[0], f"{layout.named(*names)} {asked}", tuple(answers))

    def _fits_scale(self, column: _Column) -> bool:
        low, high = self.options.scale or (-float("inf"), float("inf"))
        values = [value for cell in column.values if (value := number(cell)) is not None]
        return 2 * sum(low <= value <= high for value in values) >= len(values)

    def _as_wide(self, names: Sequence[str]) -> list[Answer]:
        layout = self.layout
        given = [role for role in ROLES if layout.listed.get(role)]
        if layout.wide:
            return [
                answer(f"Each is also {_EACH_IS[r]}", **{r: [*layout.listed[r], *names]})
                for r in given
                if not given[1:]
            ]
        names = [*filter(None, [layout.fields.get("score")]), *(n for n in names if not words_of(n) & HUMAN_WORDS)]
        for heads, tails in grids(names):
            return [
                answer(
                    f"Each is {_EACH_IS[first]} ({heads[0]}) and {_EACH_IS[second]} ({tails[0]})",
                    **{first: heads, second: tails},
                )
                for first, second in permutations(ROLES, 2)
            ]
        return [answer(f"Each has the scores for {_EACH_IS[role]}", **{role: names}) for role in ROLES if names[1:]]
