"""The columns that have no role: how each varies, what it may be, and whether it could change the verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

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
from samework.datasets.imported.records import BLANKS, Record, Records
from samework.datasets.imported.students import Students
from samework.datasets.imported.tasks import cue_columns
from samework.datasets.imported.wide import ROLES
from samework.datasets.numerals import number
from samework.domain.library import ImportOptions
from samework.domain.task_types import TEXT_TASKS

FEW_VALUES = 50
_FEW_ANSWERS = 6


class Column:
    """Over the whole file. A blank is a value too, as when only some rows had an instruction."""

    def __init__(
        self, name: str, rows: Sequence[Record], cell: Callable[[Record], Hashable], shown: Sequence[str]
    ) -> None:
        self.name, self.rows, self.cell, self.values = name, rows, cell, shown
        filled = [value for value in shown if value.lower() not in BLANKS]
        self.binary = all(value.lower() in (*YES_OR_NO, "0", "1") for value in filled)
        self.numeric = 2 * sum(map(is_score, filled)) > len(filled)
        self.prose = any(map(is_sentence, filled[:FEW_VALUES]))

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


class SpareColumns:
    """Those that have no role. The `unclear` ones could change the verdict, and `factors` were varied by plan."""

    def __init__(self, records: Records, options: ImportOptions, students: Students) -> None:
        self.records, self.layout, self.options, self.students = records, records.layout, options, students
        self.rows = rows = records.all
        self.compares = any(row.profile or row.variant for row in rows)
        self.wants_score = not (self.layout.has("score") or options.task in TEXT_TASKS or "score" in options.columns)
        self.lacks_responses = self.wants_score and not self.layout.has("text")
        self.all = [self._column(name) for name in self.layout.others]
        settled = {*students.used, *self.layout.waived}
        cues = cue_columns(records) if any(row.variant for row in rows) else {}
        self.cues = [column for column in self.all if column.name in cues]
        self.varying = [c for c in self.all if c.name not in (*settled, *cues) and len(c.values) > 1]
        self.factors = [column for column in self.varying if len(column.values) <= FEW_VALUES and column.is_crossed()]
        self.unclear = [column for column in self.varying if self._matters(column)]

    def _column(self, name: str) -> Column:
        k = self.layout.others.index(name)
        column = Column(name, self.rows, lambda row: row.answers[k], [*dict.fromkeys(r.answers[k] for r in self.rows)])
        # Beside a score, a yes or a no is as likely a switch of the study's.
        column.numeric &= self.lacks_responses or self.layout.is_export or not column.binary
        return column

    def _matters(self, column: Column) -> bool:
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
        if self.is_design(column) or (column.numeric and self.lacks_responses):
            return True
        if words_of(name) & SCALE_WORDS and len(column.values) <= FEW_VALUES and self._splits_scales(column):
            return True
        if name in self.students.steady and not (column.prose or self.students.given) and column.follows_call:
            return True
        if self._splits(column) if column.numeric and not is_id(name) else not column.follows_call:
            return True
        if name in self.students.personal or any(column.follows(cue.cell) for cue in self.cues):
            return False
        is_recognised = layout.wide and not any(getattr(self.options, role) for role in ROLES)
        if is_recognised and self.compares and column.numeric and not is_id(name):  # It may be one more of them.
            return not words_of(name) & (HUMAN_WORDS | DERIVED_WORDS) and self.fits_scale(column)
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

    def groups(self, column: Column) -> bool:
        return 2 * len(column.values) <= self.records.count

    def is_design(self, column: Column) -> bool:
        """`prompt_id` is a setting, and `gpt_score` and `alpha_0shot` are scores."""
        if not column.numeric:
            return is_setting(column.name) and (self.groups(column) or not column.prose)
        like_the_score = words_of(column.name) & (SCORE_WORDS | words_of(self.layout.fields.get("score", "")))
        is_scores = like_the_score or is_of_model(column.name) or self.wants_score
        return is_setting(column.name) and (is_id(column.name) or not is_scores)

    def _splits(self, column: Column) -> bool:
        """As a factor of the design does. What a model answered differs in some repeats, and not in others."""
        others = [each.cell for each in self.factors if not each.numeric and column not in self.factors]
        values = defaultdict(list)
        for row in self.rows:
            if column.cell(row) or (row.score and not row.recovered) or not self.layout.has("score"):
                values[_call(row), *(cell(row) for cell in others)].append(column.cell(row))
        mixed = [len(set(each)) > 1 for each in values.values() if each[1:]]
        return 2 * sum(mixed) > len(mixed)

    def _splits_scales(self, column: Column) -> bool:
        """As ASAP's sets do. One margin for all would be too wide for the shortest."""
        tops: dict[Hashable, float] = defaultdict(float)
        for cell, score in {(column.cell(row), row.score) for row in self.rows}:
            tops[cell] = max(tops[cell], number(score) or 0)
        return max(tops.values()) >= 1.5 * min(tops.values()) > 0

    def fits_scale(self, column: Column) -> bool:
        low, high = self.options.scale or (-float("inf"), float("inf"))
        values = [value for cell in column.values if (value := number(cell)) is not None]
        return 2 * sum(low <= value <= high for value in values) >= len(values)

    def can_describe(self, column: Column) -> bool:
        if self.students.given or column.name in self.records.prose or self.layout.has("variant"):
            return False
        by_profile, by_item = column.follows(lambda row: row.written_profile), column.follows_item
        by_profile |= column.name in self.students.steady
        return by_profile or by_item or (not self.layout.has("profile") and self.groups(column))

    def may_be_attribute(self, column: Column) -> bool:
        is_plain = not (column.prose or is_setting(column.name) or self.lacks_responses)
        return is_plain and column.name in self.students.steady and column.follows_call

    def may_be_answer(self, column: Column) -> bool:
        """It changes between repeats, and by no plan."""
        if column.prose:
            return self.compares and is_comment(column.name)
        is_label = not (column.numeric or is_id(column.name) or self.is_design(column))
        is_planned = column in self.factors or column.follows_call or len(column.values) > _FEW_ANSWERS
        return self.compares and is_label and not is_planned
