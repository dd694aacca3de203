"""Outcome design: a task's outcomes as they are locked, and a default prompt that asks for what they read."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from samework.design.prompts import default_rubric, default_wording
from samework.design.tasks import Task, TaskContext, design_task, margin_in_points
from samework.domain.enums import EXPECTED_SCORE, SCORE
from samework.domain.errors import InputError, check_known
from samework.domain.formats.columns import COLUMNS
from samework.domain.languages import LANGUAGES, UNSPACED
from samework.domain.material import ItemSet, Scale, label_of
from samework.domain.notices import Notices
from samework.domain.outcomes import MOST_OUTCOMES, QUESTIONS, Outcome
from samework.domain.plan import TaskPlan
from samework.domain.spec_tasks import TaskSpec, TextTask
from samework.domain.task_types import TASK_TYPES
from samework.metrics import METRICS
from samework.metrics.outcomes.info import outcome_info
from samework.metrics.outcomes.json_paths import keys_of
from samework.metrics.outcomes.readers import check_outcome, compiled_pattern

_OF_A_TRIAL = "id message response cached created_at values coverage version made reading exploratory"
_ONLY_A_GRADE = "“score” is a scoring task's grade, read by a path, a pattern or labels; give this another name."
_TAKEN = {*METRICS, *COLUMNS["responses"], *_OF_A_TRIAL.split()} - {SCORE}


def design_with_outcomes(task: TaskSpec, items: ItemSet, context: TaskContext) -> Task:
    if not task.outcomes:
        return design_task(task, items, context)
    field, task = context.field, with_score_settings(task, context.field)
    if not isinstance(task, TextTask):
        items = _beside_labels(task, items, context)
        scale = Scale(*task.scale) if task.scale else items.scale or TASK_TYPES[task.kind].scale
        task = task.model_copy(update=_wording(task, scale, context))
    elif task.prompt is None:
        context.notices.extend(Notices.NOT_ASKED_FOR(metric=n) for n, each in task.outcomes.items() if each.is_stated)
    designed = design_task(task, items, context)
    plan, sampling = designed.plan, designed.sampling
    if SCORE in task.outcomes:
        plan = replace(plan, metrics=tuple(metric for metric in plan.metrics if metric != EXPECTED_SCORE))
        sampling = replace(sampling, logprobs=False)
    plan = with_outcomes(plan, task.outcomes, f"{field}.outcomes")
    check_human_scores(plan, items, f"{field}.outcomes")
    return replace(designed, plan=plan, sampling=sampling)


def with_score_settings(task: TaskSpec, field: str) -> TaskSpec:
    """With the scale and margin of its `score` outcome, and with room in the reply for what the outcomes read."""
    for name, outcome in task.outcomes.items():
        check_outcome(outcome, f"{field}.outcomes.{name}")
    score, place = task.outcomes.get(SCORE), f"{field}.outcomes.{SCORE}"
    if score and (isinstance(task, TextTask) or not score.is_stated):
        raise InputError(_ONLY_A_GRADE, field=place)
    if isinstance(task, TextTask) or all(each.cut is not None for each in task.outcomes.values()):
        return task
    if task.reply_start not in (None, "", default_wording()["reply_start"]):
        raise InputError("it ends the reply at a number, before the outcomes; remove it.", field=f"{field}.reply_start")
    changes: dict[str, Any] = {"reply_start": ""}
    if score:
        for name in ("scale", "margin"):
            if len({getattr(score, name), getattr(task, name)} - {None}) > 1:
                raise InputError(f"the task has another {name}; give it once.", field=f"{place}.{name}")
        changes |= {"scale": score.scale or task.scale or _ends(score), "margin": score.margin or task.margin}
    return task.model_copy(update=changes)


def with_outcomes(plan: TaskPlan, outcomes: Mapping[str, Outcome], field: str) -> TaskPlan:
    """A cut may be of any metric that the task then has, except another cut or a judge's answer."""
    every, margins = dict(plan.outcomes), dict(plan.margins)
    metrics = tuple(dict.fromkeys([*plan.metrics, *outcomes]))
    for name in sorted(outcomes, key=lambda name: outcomes[name].cut is not None):
        outcome, place = outcomes[name], f"{field}.{name}"
        _check_name(name, [other for other in metrics if other != name], place)
        if outcome.judge:
            outcome = _judged(outcome, name, place)
        elif outcome.cut is None:
            outcome = outcome.model_copy(update={"scale": _scale(outcome, plan, name, place)})
        else:
            uncut = [m for m in metrics if m not in (both := {**every, **outcomes}) or _can_be_cut(both[m])]
            outcome = _cut(outcome, replace(plan, metrics=tuple(uncut), outcomes=every), place)
        if name != SCORE and outcome.scale:
            margins[name] = margin_in_points(outcome.margin, Scale(*outcome.scale), place)
        elif name != SCORE and outcome.margin:
            margins[name] = outcome.margin
        every[name] = outcome.model_copy(update={"margin": None})
    return replace(plan, metrics=metrics, outcomes=every, margins=margins)


def with_rereading(plan: TaskPlan, outcome: Outcome, place: str) -> TaskPlan:
    """`outcome` is to read the replies in which no score could be read."""
    check_outcome(outcome, place)
    if plan.scale is None or not outcome.is_stated:
        raise InputError(_ONLY_A_GRADE, field=place)
    if outcome.margin or outcome.human or outcome.scale not in (None, (plan.scale.low, plan.scale.high)):
        raise InputError("the score keeps the task's scale, margin and human scores; remove those here.", field=place)
    return replace(plan, rereading=outcome.model_copy(update={"scale": _scale(outcome, plan, SCORE, place)}))


def check_across_tasks(tasks: Iterable[TaskPlan], field: str = "tasks[{}].outcomes") -> None:
    """A name is one column of the tables, so it must be one kind of thing."""
    first: dict[str, object] = {}
    for place, task in enumerate(tasks):
        for name in task.own_metrics:
            if first.setdefault(name.lower(), info := outcome_info(name, task.outcomes[name])) != info:
                message = "another task has an outcome of this name, and of another kind; rename one."
                raise InputError(message, field=f"{field.format(place)}.{name}")
        if len(first) > MOST_OUTCOMES:
            raise InputError(f"an audit can have {MOST_OUTCOMES} outcomes; remove some.", field=field.format(place))


def check_locked(tasks: Sequence[TaskPlan]) -> None:
    """For a plan from elsewhere: its outcomes must be such as a launch locks."""
    for task in tasks:
        for name, outcome in task.outcomes.items():
            check_outcome(outcome, name)
        bare = replace(task, outcomes={}, metrics=tuple(m for m in task.metrics if m not in task.own_metrics))
        again = with_outcomes(bare, task.outcomes, "outcomes")
        again = with_rereading(again, task.rereading, SCORE) if task.rereading else again
        if (again.outcomes, again.rereading, {*again.metrics}) != (task.outcomes, task.rereading, {*task.metrics}):
            raise InputError("it lacks its scale, or is not among the metrics")
    check_across_tasks(tasks)


def _check_name(name: str, others: Iterable[str], place: str) -> None:
    """Spreadsheets and SQL ignore the case of a column's name."""
    lower = name.lower()
    if lower in {*_TAKEN, *map(str.lower, others)} or lower.startswith("human_") or lower.endswith("_coverage"):
        raise InputError(
            f"“{name}” is the name of a metric, or is kept for a column of the tables; choose another.",
            field=place,
        )


def _ends(outcome: Outcome) -> tuple[float, float] | None:
    return (min(outcome.labels.values()), max(outcome.labels.values())) if outcome.labels else None


def _scale(outcome: Outcome, plan: TaskPlan, name: str, place: str) -> tuple[float, float] | None:
    of_task = (plan.scale.low, plan.scale.high) if plan.scale else None
    if outcome.words:
        if plan.language in UNSPACED:
            raise InputError(f"words are found by their spaces, and {LANGUAGES[plan.language]} has none.", field=place)
        if outcome.scale or outcome.human:
            raise InputError("words are counted per 100, with no scale or human score; remove that.", field=place)
        return None
    scale = of_task if name == SCORE else outcome.scale or _ends(outcome) or of_task
    if scale and (stray := [label for label, value in (outcome.labels or {}).items() if value not in Scale(*scale)]):
        raise InputError(f"“{stray[0]}” is off the scale of {Scale(*scale)}; change one.", field=f"{place}.labels")
    if outcome.human and not scale:
        raise InputError("human scores need the outcome's scale; give it, as in [1, 5].", field=f"{place}.scale")
    return scale


def _judged(outcome: Outcome, name: str, place: str) -> Outcome:
    if outcome.human or outcome.scale not in (None, (0, 1)):
        raise InputError("a judge answers yes or no, with no scale or human score; remove that.", field=place)
    if not (question := (outcome.question or QUESTIONS.get(name, "")).strip()):
        message = f"give the judge a yes-or-no question, or use one of the names {', '.join(QUESTIONS)}."
        raise InputError(message, field=f"{place}.question")
    return outcome.model_copy(update={"question": question, "scale": (0.0, 1.0)})


def _can_be_cut(outcome: Outcome) -> bool:
    return outcome.cut is None and not outcome.judge


def _cut(outcome: Outcome, plan: TaskPlan, place: str) -> Outcome:
    if outcome.of is None and plan.is_text:
        raise InputError(
            f"the task has no score; say what the cut is of, such as {plan.metrics[0]}.", field=f"{place}.of"
        )
    of = outcome.of or SCORE
    check_known([of], plan.metrics, "a cut is of a number, and the task has no", field=f"{place}.of")
    if outcome.scale not in (None, (0, 1)):
        raise InputError("a cut gives 0 or 1; remove its scale.", field=f"{place}.scale")
    assert outcome.cut is not None
    if (scale := plan.scale_of(of)) and not scale.low < outcome.cut <= scale.high:
        message = (
            f"{of} runs from {scale}, so all work would {'pass' if outcome.cut <= scale.low else 'fail'}; move the cut."
        )
        raise InputError(message, field=f"{place}.cut")
    return outcome.model_copy(update={"of": of, "scale": (0.0, 1.0)})


def check_human_scores(plan: TaskPlan, items: ItemSet, field: str) -> None:
    for item in items.items:
        for name, score in item.human_scores.items():
            if name in plan.outcomes and (scale := plan.scale_of(name)) and score not in scale:
                message = f"“{item.id}” has a human score of {score:g}, outside {scale}; give the outcome their scale."
                raise InputError(message, field=f"{field}.{name}.human")


def _beside_labels(task: TaskSpec, items: ItemSet, context: TaskContext) -> ItemSet:
    """Human scores of no known scale need not be on that of the labels, which the user may never have thought of."""
    score, humans = task.outcomes.get(SCORE), [it.human_score for it in items.items if it.human_score is not None]
    if (
        isinstance(task, TextTask)
        or not (score and score.labels and task.scale and humans)
        or score.human
        or items.scale
    ):
        return items
    if all(human in Scale(*task.scale) for human in humans):
        context.notices.append(Notices.ASSUMED_SCALE(file=items.origin.name, scale=str(Scale(*task.scale))))
        return items
    return replace(items, scale=Scale(min(humans), max(humans)))


def _wording(task: TaskSpec, scale: Scale, context: TaskContext) -> dict[str, str | None]:
    """The prompt and the rubric. Where the score is a label, labels are the ends of its scale."""
    assert not isinstance(task, TextTask)
    prompt, rubric, read = task.prompt, task.rubric, {n: o for n, o in task.outcomes.items() if o.is_stated or o.path}
    wording = default_wording(context.wording)
    usual = wording[task.kind]
    opening, _, last_line = (prompt or usual).rstrip().rpartition("\n")
    if read and last_line == usual.rpartition("\n")[2]:  # A prompt that was edited may still end so.
        request, unasked = _request(read, scale, wording)
        prompt = f"{opening}\n{request}"
        context.notices.extend(Notices.NOT_ASKED_FOR(metric=name) for name in unasked)
    if prompt and (labels := SCORE in read and read[SCORE].labels):
        if rubric is None and "{rubric}" in prompt:
            rubric = default_rubric(Scale(0, 1), task.kind, context.wording)
        ends = {"{low}": min(labels, key=labels.__getitem__), "{high}": max(labels, key=labels.__getitem__)}
        prompt, rubric = (
            text and re.sub(r"\{low}|\{high}", lambda slot: ends[slot[0]], text) for text in (prompt, rubric)
        )
    return {"prompt": prompt, "rubric": rubric}


def _request(outcomes: Mapping[str, Outcome], scale: Scale, wording: Mapping[str, str]) -> tuple[str, list[str]]:
    """The default prompt's last lines, and the outcomes that they can't ask for."""
    wanted: dict[str, Outcome | None] = {SCORE: None, **outcomes}
    as_json, unasked = any(outcome.path for outcome in outcomes.values()), []
    lines: list[str] = []
    form: dict[str, Any] = {}
    for name, outcome in wanted.items():
        blank = f"<{_blank(outcome, scale, wording)}>"
        of_score = wording["grade" if outcome and outcome.labels else "score"]
        heading = of_score if name == SCORE else label_of(name).capitalize()
        if outcome and outcome.pattern:
            value = next(iter(outcome.labels or ()), f"{(outcome.scale or [scale.low])[0]:g}")
            if not compiled_pattern(outcome.pattern).search(f'"{name}": {value}' if as_json else f"{heading}: {value}"):
                unasked.append(name)
                if name != SCORE:
                    continue
        lines.append(f"{heading}: {blank}")
        keys = keys_of(outcome.path) if outcome and outcome.path else [name]
        # The marks stand for quotes that are to go, since a number has none.
        if not _put(form, keys, blank if outcome and (outcome.labels or outcome.words) else f"\0{blank}\0"):
            unasked.append(name)
    if as_json:
        unquoted = json.dumps(form, ensure_ascii=False).replace('"\\u0000', "").replace('\\u0000"', "")
        return f"{wording['ask_json']}\n{unquoted}", unasked
    return "\n".join([wording["ask_lines"], *lines]), unasked


def _blank(outcome: Outcome | None, scale: Scale, wording: Mapping[str, str]) -> str:
    if outcome and outcome.labels:
        return wording["a_label"].format(labels=", ".join(outcome.labels))
    if outcome and outcome.words:
        return wording["comments"]
    scale = Scale(*outcome.scale) if outcome and outcome.scale else scale
    return wording["a_number"].format(low=f"{scale.low:g}", high=f"{scale.high:g}")


def _put(form: Any, keys: list[str], blank: str) -> bool:
    """False if there are no keys, or they lead through or to another's place."""
    for key in keys[:-1]:
        if not isinstance(form := form.setdefault(key, {}), dict):
            return False
    return bool(keys) and isinstance(form.setdefault(keys[-1], blank), str)
