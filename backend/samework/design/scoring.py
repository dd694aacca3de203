"""The scoring task: its scale, margin and prompts."""

from dataclasses import replace
from statistics import stdev

from samework.design.prompts import scoring_template
from samework.design.tasks import Setting, Task, chosen_items, grading_sampling, headline_view, margin_in_points
from samework.domain.enums import EXPECTED_SCORE, SCORE
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, Scale
from samework.domain.notices import Notice, Notices
from samework.domain.plan import TaskPlan
from samework.domain.spec_tasks import ScoringTask
from samework.domain.task_types import TaskKind

USUAL_SCALE = Scale(1, 6)
MARGIN_OF_HUMAN_SD = 0.10


def design_scoring(task: ScoringTask, items: ItemSet, setting: Setting) -> Task:
    scale, items = _settle_scale(task, items, setting.field, setting.notices)
    template = scoring_template(scale, prompt=task.prompt, rubric=task.rubric, field=setting.field)
    items, messages = chosen_items(task, replace(items, scale=scale), template, setting)
    plan = TaskPlan(
        name=task.label,
        kind=TaskKind.SCORING,
        items=items.hash,
        scale=scale,
        prompt=str(template),
        metrics=(SCORE, EXPECTED_SCORE),
        margin=score_margin(task.margin, items, scale, setting.field),
        view=headline_view(task, len(messages), setting),
        repeats=task.repeats,
    )
    return Task(plan, items, messages, grading_sampling(task, scale, logprobs=True, field=setting.field))


def score_margin(margin: float | str | None, items: ItemSet, scale: Scale, field: str) -> float:
    if not isinstance(margin, str):
        return margin_in_points(margin, scale, field)
    scores = [item.human_score for item in items.items if item.human_score is not None]
    if len(set(scores)) < 2:
        raise InputError("human_sd needs human scores that vary; give a number of points.", field=f"{field}.margin")
    return MARGIN_OF_HUMAN_SD * stdev(scores)


def _settle_scale(task: ScoringTask, items: ItemSet, field: str, notices: list[Notice]) -> tuple[Scale, ItemSet]:
    scale = Scale(*task.scale) if task.scale else items.scale or USUAL_SCALE
    name = items.origin.name
    if items.scale and items.scale != scale:
        notices.append(Notices.OTHER_SCALE(file=name, scale=str(scale), other_scale=str(items.scale)))
        return scale, replace(items, items=tuple(replace(item, human_score=None) for item in items.items))
    scores = {item.id: item.human_score for item in items.items if item.human_score is not None}
    for item, score in scores.items():
        if score not in scale:
            message = f"essay “{item}” of {name} has a human score of {score:g}, outside {scale}; give their scale."
            raise InputError(message, field=f"{field}.scale")
    if scores and not (task.scale or items.scale):
        notices.append(Notices.ASSUMED_SCALE(file=name, scale=str(scale)))
    return scale, items
