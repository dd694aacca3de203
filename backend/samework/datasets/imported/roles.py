"""What to ask about the columns whose role is not clear. Nothing is guessed."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from samework.datasets.imported.headings import (
    HUMAN_WORDS,
    SCALE_WORDS,
    is_attribute,
    is_id,
    is_of_model,
    is_setting,
    words_of,
)
from samework.datasets.imported.questions import Answer, Question, UnclearColumnsError, answer
from samework.datasets.imported.records import NO_TEXT, Record, Records
from samework.datasets.imported.spare_columns import FEW_VALUES, Column, SpareColumns
from samework.datasets.imported.students import Students
from samework.datasets.imported.tasks import TaskRows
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

_MOST_OFFERED = 8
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


class _Asker:
    def __init__(self, records: Records, options: ImportOptions, students: Students) -> None:
        self.records, self.layout, self.options, self.students = records, records.layout, options, students
        self.rows, self.spare = records.all, SpareColumns(records, options, students)

    def questions(self) -> Iterator[Question]:
        unclear = self.spare.unclear
        if not self.options.ignore and all(column.follows_call for column in self.spare.all):
            yield from self._of_prompts()
        yield from self._of_versions()
        if whose := self._of_score(self.spare.varying):  # What the other numbers are depends on it.
            yield whose
            unclear = [column for column in unclear if not column.numeric or self.spare.is_design(column)]
        prose = [column.name for column in unclear if column.prose]
        for belongs, ask in (
            (self.spare.may_be_attribute, self._of_attributes),
            (self.spare.may_be_answer, self._of_answers),
        ):
            if len(together := [*filter(belongs, unclear)]) > 1:
                yield ask(together)
                unclear = [column for column in unclear if column not in together]
        numbers = [c for c in unclear if c.numeric and not (is_id(c.name) or self.spare.is_design(c))]
        numbers = [c for c in numbers if not (self.spare.may_be_attribute(c) or words_of(c.name) & SCALE_WORDS)]
        rest = [column for column in unclear if column not in numbers]
        while rest:
            first, *rest = rest
            alike = [c for c in rest if self.spare.groups(c) and c.follows(first.cell) and first.follows(c.cell)]
            rest = [column for column in rest if column not in alike]
            yield self._of_column(first, alike, prose)
        if numbers:
            yield self._of_numbers(numbers, has_prose=bool(prose))

    def _of_attributes(self, columns: Sequence[Column]) -> Question:
        names = [column.name for column in columns]
        answers = [self._as_attributes(names), *self._of_each(columns, "--map task", "--only")]
        answers.append(answer("Leave them out", ignore=names))
        asked = "stay the same for each profile. Do they all describe the student, or is one a setting?"
        return Question(names[0], f"{self._all_named(names)} {asked}", tuple(answers))

    def _of_answers(self, columns: Sequence[Column]) -> Question:
        names = [column.name for column in columns]
        answers = [answer("More of what the model answered: leave them out", ignore=names)]
        answers += self._of_each(columns, "--map task", "--only", "--map text", "--outcomes", "--attributes")
        asked = "change from one repeat to the next. Did the model give them all?"
        return Question(names[0], f"{self._all_named(names)} {asked}", tuple(answers))

    def _of_each(self, columns: Sequence[Column], *flags: str) -> list[Answer]:
        """Each settles one column, and the rest are then asked about again."""
        return [
            Answer(f"{self.layout.named(column.name)}: {each.meaning[0].lower()}{each.meaning[1:]}", each.flags)
            for column in columns[:_MOST_OFFERED]
            for each in self._of_column(column, [], []).answers
            if each.flags.startswith(flags)
        ]

    def _all_named(self, names: Sequence[str]) -> str:
        return listed([*map(self.layout.named, names)], most=len(names))

    def _of_prompts(self) -> Iterator[Question]:
        """Two prompts for the same call, which no other column accounts for."""
        name = self.layout.fields.get("prompt")
        if name and "prompt" not in self.options.columns and not self.layout.is_export:
            places = dict.fromkeys(row.prompt for row in self.rows)
            if not Column(name, self.rows, lambda row: row.prompt, ()).follows_call:
                shown = [self.records.spool[place][:200] for place in places]
                yield self._of_column(Column(name, self.rows, lambda row: row.prompt, shown), [], [])

    def _of_versions(self) -> Iterator[Question]:
        """With no column of models, two versions may be two models."""
        name, versions = self.layout.fields.get("model_version"), [*dict.fromkeys(row.version for row in self.rows)]
        is_open = not (self.layout.has("model") or {"model", "model_version"} & self.options.columns.keys())
        if name and is_open and len([*filter(None, versions)]) > 1:
            yield self._of_column(Column(name, self.rows, lambda row: row.version, versions), [], [])

    def _of_score(self, columns: Sequence[Column]) -> Question | None:
        """A corpus calls its human score `score`. Taken for the model's, it is the same for every student."""
        layout, scored = self.layout, [row for row in self.rows if row.score]
        is_open = not (layout.has("human_score") or layout.wide or layout.is_export or "score" in self.options.columns)
        if layout.fields.get("score") != "score" or not is_open or not scored:
            return None
        if not Column("score", scored, lambda row: row.score, ()).follows_item:
            return None
        rivals = [
            column.name
            for column in columns
            if column.numeric and not (is_id(column.name) or is_attribute(column.name) or self.spare.is_design(column))
            if is_of_model(column.name) or not (column.follows_item or column in self.spare.factors)
            if column.name not in self.students.steady and self.spare.fits_scale(column)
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
            for place, value in given[:: len(given) // FEW_VALUES + 1]
        ]
        return 5 * sum(stated not in (None, value) for stated, value in read) > len(read)

    def _of_column(self, column: Column, alike: Sequence[Column], prose: Sequence[str]) -> Question:
        name, layout, few = column.name, self.layout, len(column.values) <= FEW_VALUES and self.spare.groups(column)
        of_item = column.follows_task_and_item
        of_students = not is_setting(name) and not any(row.variant for row in self.rows)
        siblings = [each for each in prose if words_of(each) & words_of(name)]
        siblings = siblings if len(siblings) > 1 else list(prose)
        has_replies = column.prose and len(siblings) > 1 and not layout.wide and not layout.has("score")
        varies = of_students and not of_item and self.spare.groups(column)
        may_be_work = column.prose or is_id(name) or not is_setting(name)
        is_full = "" not in column.values
        fits = {
            "item": may_be_work and is_full and (not layout.has("item") or not self.spare.groups(column)),
            "profile": varies and not layout.has("profile"),
            "variant": few and (varies or (column.prose and not (self.spare.compares or of_item))),
            "model": few and is_full and not column.prose and len({row.model for row in self.rows}) == 1,
            "task": few and "task" not in layout.fields,
            "text": column.prose and not layout.has("text") and not (layout.wide and few),
        }
        answers = [answer(_IT_IS[ours], map=f"{ours}={name}") for ours in fits if fits[ours]]
        # `school_type` is named like a setting, and may still be each profile's own.
        of_profile = layout.has("profile") and column.follows(lambda row: row.written_profile)
        may_describe = of_students or of_profile or name in self.students.steady
        if may_describe and not (column.prose or is_id(name)) and self.spare.can_describe(column):
            answers.insert(0 if of_students else len(answers), self._as_attributes([name]))
        if column.binary and layout.listed.keys() <= {"outcomes"}:
            answers.append(answer("A yes-or-no outcome", outcomes=name))
        if has_replies:
            answers += [answer(f"Each has the replies for {_EACH_IS[r]}", **{r: siblings}) for r in ROLES[:2]]
        if few and "task" in layout.fields and not column.prose and column.values[0].isprintable():
            answers.append(answer("Import one value at a time", only=f"{name}={column.values[0]}"))
        pooled = not column.follows_call
        names = [name, *(each.name for each in alike)]
        answers.append(answer(_LEAVE_OUT[2 if self.spare.may_be_answer(column) else pooled], ignore=names))
        values = listed([quoted(value) if value else "blanks" for value in column.values[:FEW_VALUES]][:3])
        values = values if len(column.values) <= 3 else f"{len(column.values):,} values, such as {values}"
        beside = f" (like {layout.named(*names[1:])})" if alike else ""
        return Question(name, f"{layout.named(name)}{beside} holds {values}. What is it?", tuple(answers))

    def _as_attributes(self, names: Sequence[str]) -> Answer:
        meaning = "Attributes of the student" if names[1:] else "An attribute of the student"
        return answer(meaning, attributes=[*self.students.described, *names])

    def _of_numbers(self, columns: Sequence[Column], *, has_prose: bool) -> Question:
        layout, names = self.layout, [column.name for column in columns]
        if len(columns) == 1 and not self.spare.wants_score and not columns[0].follows_call:
            alone = self._of_column(columns[0], [], [])
            wide = self._as_wide(names) if self.spare.fits_scale(columns[0]) else []
            return Question(alone.about, alone.text, (*alone.answers[:-1], *wide, alone.answers[-1]))
        scores = [column.name for column in columns if self.spare.fits_scale(column)] or names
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
        if layout.has("score") and all(map(self.spare.can_describe, columns)):
            answers.append(self._as_attributes(names))
        if has_prose or not (self.spare.lacks_responses and answers):
            answers.append(answer("Leave them out" if names[1:] else "Leave it out", ignore=names))
        asked = "hold numbers. What are they?" if names[1:] else "holds numbers. What is it?"
        return Question(names[0], f"{layout.named(*names)} {asked}", tuple(answers))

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
