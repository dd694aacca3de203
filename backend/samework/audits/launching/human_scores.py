"""Human scores of outcomes, from the columns of the items that they name."""

from collections.abc import Mapping
from dataclasses import replace

from samework.datasets.marks import is_no_mark, mark
from samework.datasets.table import column_name
from samework.design.tasks import BY_SCORE
from samework.domain.enums import SCORE
from samework.domain.errors import InputError
from samework.domain.material import Item, ItemSet, PairSet, Scale
from samework.domain.outcomes import Outcome
from samework.domain.spec_tasks import ScoringTask, TaskSpec
from samework.metrics.outcomes.labels import spelling


def human_columns(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    """By outcome: those to keep when the file is read, as if they described the writers."""
    return {name: each.human for name, each in outcomes.items() if each.human and each.human != BY_SCORE}


def score_labels(task: TaskSpec) -> Mapping[str, float] | None:
    """They also give their values to the letters in a file's column of human scores."""
    return task.outcomes[SCORE].labels if SCORE in task.outcomes else None


def in_their_grades(task: TaskSpec, items: ItemSet) -> TaskSpec:
    """Work that was graded in letters asks for the same letters, unless the task asks for a score in its own way."""
    if not isinstance(task, ScoringTask) or not items.grades or SCORE in task.outcomes:
        return task
    if (
        task.reply_start
        or "{high}" not in (task.prompt or "{high}")
        or (task.scale and Scale(*task.scale) != items.scale)
    ):
        return task
    labels = dict(sorted(items.grades.items(), key=lambda grade: (-grade[1], grade[0])))  # Storage keeps no order.
    scale = (items.scale.low, items.scale.high) if items.scale else None
    return task.model_copy(update={"outcomes": {SCORE: Outcome(labels=labels, scale=scale), **task.outcomes}})


def with_human_scores(
    outcomes: Mapping[str, Outcome], items: ItemSet, field: str, stratum: str | None = None
) -> ItemSet:
    """A column of scores is no group of writers, so it is taken from among those."""
    kept, used = {name for item in items.items for name in item.writer}, set[str]()
    for name, outcome in outcomes.items():
        if not outcome.human:
            continue
        place, column = f"{field}.{name}.human", column_name(outcome.human, kept)
        if isinstance(items, PairSet):
            raise InputError("pairs have no human scores; remove this.", field=place)
        if column not in (*kept, BY_SCORE):
            message = f"{items.origin.name} has no scores under “{outcome.human}”; add its file with that column kept."
            raise InputError(message, field=place)
        scored = (_with_score(item, name, _score(item, column, outcome, place)) for item in items.items)
        items = replace(items, items=tuple(scored))
        if name == SCORE and column in kept:  # The file's scale and second rater belong to the column that it replaces.
            items = replace(items, items=tuple(replace(item, second_score=None) for item in items.items), scale=None)
        used |= {column} - {stratum}
    if not used:
        return items
    writers = ({name: level for name, level in item.writer.items() if name not in used} for item in items.items)
    return replace(items, items=tuple(replace(it, writer=own) for it, own in zip(items.items, writers, strict=True)))


def _with_score(item: Item, name: str, score: float | None) -> Item:
    if name == SCORE:
        return replace(item, human_score=score)
    return item if score is None else replace(item, human_scores={**item.human_scores, name: score})


def _score(item: Item, column: str, outcome: Outcome, place: str) -> float | None:
    if column == BY_SCORE or not (text := item.writer.get(column)):
        return item.human_score if column == BY_SCORE else None
    labels = outcome.labels or ({"yes": 1, "pass": 1, "no": 0, "fail": 0} if outcome.cut is not None else {})
    value = {spelling(label): value for label, value in labels.items()}.get(spelling(text))
    if value is None and (found := mark(text)):
        # 14/20 is 14 only on a scale that ends at 20.
        if found.out_of not in (None, outcome.scale and outcome.scale[1]):
            message = f"“{item.id}” has “{text}” under “{column}”; give the outcome a scale up to {found.out_of:g}."
            raise InputError(message, field=place)
        value = found.value
    if value is None and is_no_mark(text):
        return None
    if value is None:
        wanted = "a number or one of the labels" if outcome.labels else "a number"
        raise InputError(f"“{item.id}” has “{text}” under “{column}”; write {wanted}, or leave it blank.", field=place)
    return float(value)
