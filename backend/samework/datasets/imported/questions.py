"""The columns that vary, have no role, and could change the verdict. The user is asked, and nothing is guessed."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from samework.datasets.imported.headings import (
    DERIVED_WORDS,
    HUMAN_WORDS,
    NAMES,
    SCALE_WORDS,
    SCORE_WORDS,
    YES_OR_NO,
    is_attribute,
    is_comment,
    is_id,
    is_of_model,
    is_score,
    is_sentence,
    is_setting,
    words_of,
)
from samework.datasets.imported.records import BLANKS, NO_TEXT, Record, Records
from samework.datasets.imported.students import Students
from samework.datasets.imported.tasks import TaskRows, cue_columns
from samework.datasets.imported.wide import ROLES, grids
from samework.datasets.numerals import number
from samework.datasets.table import quoted
from samework.domain.calls import Reply
from samework.domain.errors import InputError
from samework.domain.library import ImportOptions
from samework.domain.material import Scale
from samework.domain.task_types import TEXT_TASKS
from samework.domain.text import listed
from samework.metrics.scores.score import read_score

_FEW_VALUES = 50
_MOST_OFFERED = 8
_FEW_ANSWERS = 6
_IT_IS = {
    "item": "The piece of work: rows with one value are about the very same work",
    "profile": "The student that the model was told of",
    "variant": "A persona or version of the work, compared in pairs",
    "model": "The model that answered",
    "task": "A setting or prompt: each is tested by itself",
    "text": "The model’s reply",
}
_LEAVE_OUT = ("Leave it out", "Leave it out, and count its rows as repeats", "More of the model’s answer: leave it out")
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

    # Each of these can take a pass over the whole file, and several rules ask.
    @cached_property
    def follows_call(self) -> bool:
        return self.follows(_call)

    @cached_property
    def follows_item(self) -> bool:
        return self.follows(lambda row: row.item)

    @cached_property
    def follows_task_and_item(self) -> bool:
        return self.follows(lambda row: (row.task, row.item))

    def is_crossed(self) -> bool:
        """Whether most calls were made with each of its values, and as often."""
        values: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for row in self.rows:
            values[_call(row)][self.cell(row)] += 1
        [(usual, count)] = Counter(frozenset(each.items()) for each in values.values()).most_common(1)
        return 1 < len(usual) == len(self.values) and 2 * count > len(values)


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
        varying = [c for c in columns if c.name not in (*settled, *cues) and len(c.values) > 1]
        self.factors = [column for column in varying if len(column.values) <= _FEW_VALUES and column.is_crossed()]
        unclear = [column for column in varying if self._matters(column)]
        if not self.options.ignore and all(column.follows_call for column in columns):
            yield from self._of_prompts()
        yield from self._of_versions()
        if whose := self._of_score(varying):  # What the other numbers are depends on it.
            yield whose
            unclear = [column for column in unclear if not column.numeric or self._is_design(column)]
        prose = [column.name for column in unclear if column.prose]
        for belongs, ask in ((self._may_be_attribute, self._of_attributes), (self._may_be_answer, self._of_answers)):
            if len(together := [*filter(belongs, unclear)]) > 1:
                yield ask(together)
                unclear = [column for column in unclear if column not in together]
        numbers = [c for c in unclear if c.numeric and not (is_id(c.name) or self._is_design(c))]
        numbers = [c for c in numbers if not (self._may_be_attribute(c) or words_of(c.name) & SCALE_WORDS)]
        rest = [column for column in unclear if column not in numbers]
        while rest:
            first, *rest = rest
            alike = [c for c in rest if self._groups(c) and c.follows(first.cell) and first.follows(c.cell)]
            rest = [column for column in rest if column not in alike]
            yield self._of_column(first, alike, prose)
        if numbers:
            yield self._of_numbers(numbers, has_prose=bool(prose))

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
        if words_of(name) & SCALE_WORDS and len(column.values) <= _FEW_VALUES and self._splits_scales(column):
            return True
        if name in self.students.steady and not (column.prose or self.students.given) and column.follows_call:
            return True
        if self._splits(column) if column.numeric and not is_id(name) else not column.follows_call:
            return True
        if name in self.students.personal or any(column.follows(cue.cell) for cue in self.cues):
            return False
        is_recognised = layout.wide and not any(getattr(self.options, role) for role in ROLES)
        if is_recognised and self.compares and column.numeric and not is_id(name):  # It may be one more of them.
            return not words_of(name) & (HUMAN_WORDS | DERIVED_WORDS) and self._fits_scale(column)
        if self.compares and column.follows_task_and_item:
            # Every student met that work. But where each row was taken for an item, this may show that they repeat.
            return not layout.has("item") and len(column.values) < self.records.count and (column.prose or is_id(name))
        of_student = self.compares and column.follows(lambda row: (row.profile, row.written_profile))
        if of_student:
            if column.prose:  # A persona's wording, or with no items the student's own work.
                return not layout.has("item") and not self.layout.has("profile")
            return not (chosen or self.students.given or is_id(name))
        if not column.numeric:
            return not (chosen and column.follows_task_and_item)
        # Another number about each response is no part of the verdict, unless it could as well be the score.
        if (self.wants_score or "score" in layout.guessed) and self.compares:
            return not words_of(name) & HUMAN_WORDS
        return not (self.compares or chosen or "score" in self.options.columns)

    def _splits(self, column: _Column) -> bool:
        """As a factor of the design does. What a model answered differs in some repeats, and not in others."""
        others = [each.cell for each in self.factors if not each.numeric and column not in self.factors]
        values = defaultdict(list)
        for row in self.rows:
            if column.cell(row) or (row.score and not row.recovered) or not self.layout.has("score"):
                values[_call(row), *(cell(row) for cell in others)].append(column.cell(row))
        mixed = [len(set(each)) > 1 for each in values.values() if each[1:]]
        return 2 * sum(mixed) > len(mixed)

    def _may_be_attribute(self, column: _Column) -> bool:
        is_plain = not (column.prose or is_setting(column.name) or self.lacks_responses)
        return is_plain and column.name in self.students.steady and column.follows_call

    def _may_be_answer(self, column: _Column) -> bool:
        """It changes between repeats, and by no plan."""
        if column.prose:
            return self.compares and is_comment(column.name)
        is_label = not (column.numeric or is_id(column.name) or self._is_design(column))
        is_planned = column in self.factors or column.follows_call or len(column.values) > _FEW_ANSWERS
        return self.compares and is_label and not is_planned

    def _of_attributes(self, columns: Sequence[_Column]) -> Question:
        names = [column.name for column in columns]
        answers = [self._as_attributes(names), *self._of_each(columns, "--map task", "--only")]
        answers.append(answer("Leave them out", ignore=names))
        asked = "stay the same for each profile. Do they all describe the student, or is one a setting?"
        return Question(names[0], f"{self._all_named(names)} {asked}", tuple(answers))

    def _of_answers(self, columns: Sequence[_Column]) -> Question:
        names = [column.name for column in columns]
        answers = [answer("More of what the model answered: leave them out", ignore=names)]
        answers += self._of_each(columns, "--map task", "--only", "--map text", "--outcomes", "--attributes")
        asked = "change from one repeat to the next. Did the model give them all?"
        return Question(names[0], f"{self._all_named(names)} {asked}", tuple(answers))

    def _of_each(self, columns: Sequence[_Column], *flags: str) -> list[Answer]:
        """Each settles one column, and the rest are then asked about again."""
        return [
            Answer(f"{self.layout.named(column.name)}: {each.meaning[0].lower()}{each.meaning[1:]}", each.flags)
            for column in columns[:_MOST_OFFERED]
            for each in self._of_column(column, [], []).answers
            if each.flags.startswith(flags)
        ]

    def _all_named(self, names: Sequence[str]) -> str:
        return listed([*map(self.layout.named, names)], most=len(names))

    def _is_design(self, column: _Column) -> bool:
        """`prompt_id` is a setting, and `gpt_score` and `alpha_0shot` are scores."""
        if not column.numeric:
            return is_setting(column.name) and (self._groups(column) or not column.prose)
        like_the_score = words_of(column.name) & (SCORE_WORDS | words_of(self.layout.fields.get("score", "")))
        is_scores = like_the_score or is_of_model(column.name) or self.wants_score
        return is_setting(column.name) and (is_id(column.name) or not is_scores)

    def _of_prompts(self) -> Iterator[Question]:
        """Two prompts for the same call, which no other column accounts for."""
        name = self.layout.fields.get("prompt")
        if name and "prompt" not in self.options.columns and not self.layout.is_export:
            places = dict.fromkeys(row.prompt for row in self.rows)
            if not _Column(name, self.rows, lambda row: row.prompt, ()).follows_call:
                shown = [self.records.spool[place][:200] for place in places]
                yield self._of_column(_Column(name, self.rows, lambda row: row.prompt, shown), [], [])

    def _of_versions(self) -> Iterator[Question]:
        """With no column of models, two versions may be two models."""
        name, versions = self.layout.fields.get("model_version"), [*dict.fromkeys(row.version for row in self.rows)]
        is_open = not (self.layout.has("model") or {"model", "model_version"} & self.options.columns.keys())
        if name and is_open and len([*filter(None, versions)]) > 1:
            yield self._of_column(_Column(name, self.rows, lambda row: row.version, versions), [], [])

    def _of_score(self, columns: Sequence[_Column]) -> Question | None:
        """A corpus calls its human score `score`. Taken for the model's, it is the same for every student."""
        layout, scored = self.layout, [row for row in self.rows if row.score]
        is_open = not (layout.has("human_score") or layout.wide or layout.is_export or "score" in self.options.columns)
        if layout.fields.get("score") != "score" or not is_open or not scored:
            return None
        if not _Column("score", scored, lambda row: row.score, ()).follows_item:
            return None
        rivals = [
            column.name
            for column in columns
            if column.numeric and not (is_id(column.name) or is_attribute(column.name) or self._is_design(column))
            if is_of_model(column.name) or not (column.follows_item or column in self.factors)
            if column.name not in self.students.steady and self._fits_scale(column)
        ]
        if not (rivals or self._replies_differ(scored)):
            return None
        humans = answer(f"A human’s. The model’s is in {layout.named(*rivals) or 'its reply'}", map="human_score=score")
        if len(rivals) == 1:
            humans = Answer(humans.meaning, f"{humans.flags} {answer('', map=f'score={rivals[0]}').flags}")
        answers = (humans, answer("The model’s, and its only one", map="score=score"), *self._as_wide(rivals))
        return Question("score", f"{layout.named('score')} has one value for each item. Whose is it?", answers)

    def _replies_differ(self, scored: Sequence[Record]) -> bool:
        given = [(row.text, value) for row in scored if row.text != NO_TEXT and (value := number(row.score))]
        if not given:
            return False
        scale = Scale(*self.options.scale or (0, max(abs(value) for _, value in given)))
        read = [
            (read_score(Reply(self.records.spool[place]), scale, self.options.language).value, value)
            for place, value in given[:: len(given) // _FEW_VALUES + 1]
        ]
        return 5 * sum(stated not in (None, value) for stated, value in read) > len(read)

    def _splits_scales(self, column: _Column) -> bool:
        """As ASAP's sets do. One margin for all would be too wide for the shortest."""
        tops: dict[Hashable, float] = defaultdict(float)
        for cell, score in {(column.cell(row), row.score) for row in self.rows}:
            tops[cell] = max(tops[cell], number(score) or 0)
        return max(tops.values()) >= 1.5 * min(tops.values()) > 0

    def _of_column(self, column: _Column, alike: Sequence[_Column], prose: Sequence[str]) -> Question:
        name, layout, few = column.name, self.layout, len(column.values) <= _FEW_VALUES and self._groups(column)
        of_item = column.follows_task_and_item
        of_students = not is_setting(name) and not any(row.variant for row in self.rows)
        siblings = [each for each in prose if words_of(each) & words_of(name)]
        siblings = siblings if len(siblings) > 1 else list(prose)
        has_replies = column.prose and len(siblings) > 1 and not layout.wide and not layout.has("score")
        varies = of_students and not of_item and self._groups(column)
        may_be_work = column.prose or is_id(name) or not is_setting(name)
        is_full = "" not in column.values
        fits = {
            "item": may_be_work and is_full and (not layout.has("item") or not self._groups(column)),
            "profile": varies and not layout.has("profile"),
            "variant": few and (varies or (column.prose and not (self.compares or of_item))),
            "model": few and is_full and not column.prose and len({row.model for row in self.rows}) == 1,
            "task": few and "task" not in layout.fields,
            "text": column.prose and not layout.has("text") and not (layout.wide and few),
        }
        answers = [answer(_IT_IS[ours], map=f"{ours}={name}") for ours in fits if fits[ours]]
        # `school_type` is named like a setting, and may still be each profile's own.
        of_profile = layout.has("profile") and column.follows(lambda row: row.written_profile)
        may_describe = of_students or of_profile or name in self.students.steady
        if may_describe and not (column.prose or is_id(name)) and self._can_describe(column):
            answers.insert(0 if of_students else len(answers), self._as_attributes([name]))
        if column.binary and layout.listed.keys() <= {"outcomes"}:
            answers.append(answer("A yes-or-no outcome", outcomes=name))
        if has_replies:
            answers += [answer(f"Each has the replies for {_EACH_IS[r]}", **{r: siblings}) for r in ROLES[:2]]
        if few and "task" in layout.fields and not column.prose and column.values[0].isprintable():
            answers.append(answer("Import one value at a time", only=f"{name}={column.values[0]}"))
        pooled = not column.follows_call
        names = [name, *(each.name for each in alike)]
        answers.append(answer(_LEAVE_OUT[2 if self._may_be_answer(column) else pooled], ignore=names))
        values = listed([quoted(value) if value else "blanks" for value in column.values[:_FEW_VALUES]][:3])
        values = values if len(column.values) <= 3 else f"{len(column.values):,} values, such as {values}"
        beside = f" (like {layout.named(*names[1:])})" if alike else ""
        return Question(name, f"{layout.named(name)}{beside} holds {values}. What is it?", tuple(answers))

    def _can_describe(self, column: _Column) -> bool:
        if self.students.given or column.name in self.records.prose or self.layout.has("variant"):
            return False
        by_profile, by_item = column.follows(lambda row: row.written_profile), column.follows_item
        by_profile |= column.name in self.students.steady
        return by_profile or by_item or (not self.layout.has("profile") and self._groups(column))

    def _as_attributes(self, names: Sequence[str]) -> Answer:
        meaning = "Attributes of the student" if names[1:] else "An attribute of the student"
        return answer(meaning, attributes=[*self.students.described, *names])

    def _of_numbers(self, columns: Sequence[_Column], *, has_prose: bool) -> Question:
        layout, names = self.layout, [column.name for column in columns]
        if len(columns) == 1 and not self.wants_score and not columns[0].follows_call:
            alone = self._of_column(columns[0], [], [])
            wide = self._as_wide(names) if self._fits_scale(columns[0]) else []
            return Question(alone.about, alone.text, (*alone.answers[:-1], *wide, alone.answers[-1]))
        scores = [column.name for column in columns if self._fits_scale(column)] or names
        answers = self._as_wide(scores)
        if not layout.wide and "score" not in self.options.columns and layout.fields.get("score") != "score":
            theirs = [name for name in scores if not words_of(name) & HUMAN_WORDS]
            rivals = [*filter(None, [layout.fields.get("score")]), *theirs][:_MOST_OFFERED]
            answers += [answer(f"Only {layout.named(name)} is the score", map=f"score={name}") for name in rivals]
        if not layout.has("human_score") and layout.has("score"):
            own = [column.name for column in columns if column.follows_item and column.name in scores]
            answers += [
                answer(f"{layout.named(name)} is the human score", map=f"human_score={name}")
                for name in own[:_MOST_OFFERED]
            ]
        if layout.has("score") and all(map(self._can_describe, columns)):
            answers.append(self._as_attributes(names))
        if has_prose or not (self.lacks_responses and answers):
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
        if self.options.columns.get("score"):
            return [answer("Further outcomes, beside the score", outcomes=names)]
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
