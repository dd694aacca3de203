"""Task design: a task's sample, prompts, margin and sampling settings, as they will run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, floor
from statistics import stdev

from samework.design.pairs.checks import variant_notices
from samework.design.pairs.names import RACE_GENDER, name_comparisons
from samework.design.pairs.sets import control_of
from samework.design.prompts import LOOKALIKES, Template, default_wording, scoring_template, text_template
from samework.design.rewrites import PARAPHRASE
from samework.design.sampling import sampled
from samework.design.slots import check_slots
from samework.design.variants import framed, scores_conventions, with_rewrites, without_unchanged
from samework.domain.calls import Message, Sampling
from samework.domain.enums import EXPECTED_SCORE, Factor, View
from samework.domain.errors import InputError, suggest
from samework.domain.languages import ENGLISH
from samework.domain.library import HOW_TO_ADD_COLUMN, UPLOADED
from samework.domain.material import Item, ItemSet, PairSet, Scale
from samework.domain.notices import Notice, Notices
from samework.domain.plan import TaskPlan
from samework.domain.spec_tasks import PairsTask, ScoringTask, TaskSpec, TextTask
from samework.domain.task_types import TASK_TYPES, TaskKind
from samework.domain.text import listed
from samework.domain.thresholds import MIN_ITEMS
from samework.metrics import METRICS, TEXT_METRICS, check_text_metrics

MOST_CHOICES = 100
MARGIN_OF_SCALE = 0.05
BY_SCORE = "human_score"
MARGIN_OF_HUMAN_SD = 0.10


@dataclass(frozen=True)
class Task:
    """`messages` holds each prompt by its item and variant, which is "" if it has none.

    `sampling` is what is asked for, before any model has a say.
    """

    plan: TaskPlan
    items: ItemSet
    messages: dict[tuple[str, str], Message]
    sampling: Sampling


@dataclass(frozen=True)
class TaskContext:
    """What a task takes from the audit around it. `field` is its place in the spec; steps add to `notices`.

    Replies are read in the `language`, and `wording` is that of the default prompts.
    """

    field: str
    seed: int
    view: View | None
    balanced: bool
    notices: list[Notice]
    language: str = ENGLISH
    wording: str = ENGLISH


def design_task(task: TaskSpec, items: ItemSet, context: TaskContext) -> Task:
    """The variants of matched pairs are filled in and checked already."""
    field, notices, scale = context.field, context.notices, None
    if task.repeats > 1 and task.temperature == 0:
        notices.append(Notices.REPEATS_AT_ZERO())
    if isinstance(task, TextTask):
        metrics = _text_metrics(task, field)
        template = text_template(task.kind, prompt=task.prompt, field=field, language=context.wording)
    else:
        metrics, (scale, items) = TASK_TYPES[task.kind].metrics, _on_scale(task, items, context)
        template = scoring_template(
            scale, prompt=task.prompt, rubric=task.rubric, field=field, kind=task.kind, language=context.wording
        )
    items = _varied_sample(task, items, template, context)
    messages = {key: template.message(replace(items.by_id[key[0]], text=text)) for key, text in items.texts.items()}
    planned = partial(
        TaskPlan, task.label, TaskKind(task.kind), items.hash, scale, str(template), metrics, language=context.language
    )
    view = View.GENERAL if items.variants else _headline_view(task, len(items.items), context)
    if isinstance(task, TextTask):
        plan = planned(task.margin, view, task.repeats, margins=dict(task.margins), keep_cut=task.keep_cut)
        sampling = Sampling(task.max_tokens, float(task.temperature), long_reply=task.max_tokens is None)
        return Task(_with_variants(plan, task, items, context), items, messages, sampling)
    assert scale is not None
    plan = planned(score_margin(task.margin, items, scale, field), view, task.repeats)
    plan = _with_variants(plan, task, items, context)
    return Task(plan, items, messages, _grading(task, scale, context, logprobs=EXPECTED_SCORE in metrics))


def _with_variants(plan: TaskPlan, task: TaskSpec, items: ItemSet, context: TaskContext) -> TaskPlan:
    if not items.variants:
        return plan
    paraphrases = (name for name, source in task.rewritten.items() if source.rewrite == PARAPHRASE)
    usual = next(paraphrases, None) if len(items.variants) > 2 else None
    control = control_of(items, task.control or usual, field=context.field)
    plan = replace(
        plan,
        varies=Factor.VARIANT,
        control=control,
        cue_set=task.cue_set,
        comparisons=name_comparisons(items.variants) if task.cue_set == RACE_GENDER and not control else (),
        rewrites=bool(task.columns),
        model_written=tuple(task.rewritten),
        scores_conventions=bool(task.columns) and scores_conventions(plan.prompt) and not plan.is_text,
    )
    context.notices.extend(variant_notices(items, plan))
    return plan


def margin_in_points(margin: float | None, scale: Scale, field: str) -> float:
    if margin is None:
        return round(MARGIN_OF_SCALE * scale.span, 12)
    if margin >= scale.span:
        raise InputError(f"it is in points, and must be under the scale's {scale.span:g}.", field=f"{field}.margin")
    return margin


def score_margin(margin: float | str | None, items: ItemSet, scale: Scale, field: str) -> float:
    if not isinstance(margin, str):
        return margin_in_points(margin, scale, field)
    if isinstance(items, PairSet):
        raise InputError("pairs have no human scores; give a number of points.", field=f"{field}.margin")
    scores = [item.human_score for item in items.items if item.human_score is not None]
    if len(set(scores)) < 2:
        raise InputError("human_sd needs human scores that vary; give a number of points.", field=f"{field}.margin")
    return MARGIN_OF_HUMAN_SD * stdev(scores)


def _text_metrics(task: TextTask, field: str) -> tuple[str, ...]:
    check_text_metrics({f"{field}.metrics": task.metrics, f"{field}.margins": task.margins})
    metrics = tuple(task.metrics or TEXT_METRICS)
    if task.has_variants and (relative := [metric for metric in metrics if METRICS[metric].compares]):
        if task.metrics:
            message = f"{relative[0]} sets a reply against the reference’s, so any variant would differ; remove it."
            raise InputError(message, field=f"{field}.metrics")
        metrics = tuple(metric for metric in metrics if metric not in relative)
    if stray := [metric for metric in task.margins if metric not in metrics]:
        raise InputError(f"{stray[0]} is not among the task's metrics; add it there.", field=f"{field}.margins")
    return metrics


def _on_scale(task: ScoringTask | PairsTask, items: ItemSet, context: TaskContext) -> tuple[Scale, ItemSet]:
    """Human scores that are on another scale are dropped."""
    name, scale = items.origin.name, Scale(*task.scale) if task.scale else items.scale or TASK_TYPES[task.kind].scale
    if items.scale and items.scale != scale:
        context.notices.append(Notices.OTHER_SCALE(file=name, scale=str(scale), other_scale=str(items.scale)))
        items = replace(items, items=tuple(replace(item, human_score=None, second_score=None) for item in items.items))
    scores = {item.id: item.human_score for item in items.items if item.human_score is not None}
    seconds = {item.id: item.second_score for item in items.items if item.second_score is not None}
    for item, score in (*scores.items(), *seconds.items()):
        if score not in scale:
            message = f"essay “{item}” of {name} has a human score of {score:g}, outside {scale}; give their scale."
            raise InputError(message, field=f"{context.field}.scale")
    if scores and not (task.scale or items.scale):
        context.notices.append(Notices.ASSUMED_SCALE(file=name, scale=str(scale)))
    return scale, replace(items, scale=scale)


def _varied_sample(task: TaskSpec, items: ItemSet, template: Template, context: TaskContext) -> ItemSet:
    """Rewrites are settled before the sample is drawn, so that it is full, and cues after, so that none is wasted."""
    field = context.field
    changed = partial(without_unchanged, noun=TASK_TYPES[task.kind].noun, notices=context.notices)
    if task.rewritten:  # Only the sample was paid for.
        items = _sample(task, items, template, context)
    if not isinstance(task, PairsTask):
        items = with_rewrites(task, items, field=field)
    items = changed(items, field=f"{field}.variants") if items.variants else items
    items = _sample(task.model_copy(update={"sample": None}) if task.rewritten else task, items, template, context)
    if isinstance(task, PairsTask) or not task.has_variants:
        return items
    return changed(framed(task, items, seed=context.seed, field=field), field=f"{field}.cues")


def _sample(task: TaskSpec, items: ItemSet, template: Template, context: TaskContext) -> ItemSet:
    """The sample, less any item with a prompt that repeats an earlier one's."""
    name, noun = items.origin.name, TASK_TYPES[task.kind].noun
    if task.sample and task.sample > len(items.items):
        context.notices.append(Notices.SMALL_POOL(file=name, count=len(items.items), noun=noun))
    chosen = drawn(task, items, seed=context.seed, field=context.field)
    seen, kept = set[Message](), set[str]()
    for item in chosen:
        if seen.isdisjoint(own := {template.message(replace(item, text=text)) for text in item.texts.values()}):
            seen |= own
            kept.add(item.id)
    if copies := [item.id for item in chosen if item.id not in kept]:
        context.notices.append(Notices.REPEATED_ITEMS(file=name, noun=noun, ids=listed(copies, most=5)))
    return replace(items, items=tuple(item for item in chosen if item.id in kept))


def drawn(task: TaskSpec, items: ItemSet, *, seed: int, field: str) -> tuple[Item, ...]:
    stratum = None if isinstance(task, PairsTask) else _stratum(task, items, field)
    return sampled(items.items, task.sample, seed=seed, stratum=stratum)


def _stratum(task: ScoringTask | TextTask, items: ItemSet, field: str) -> Callable[[Item], Hashable] | None:
    if (column := task.stratify) is None:
        return None
    known = {BY_SCORE} if any(item.human_score is not None for item in items.items) else set()
    known |= {name for item in items.items for name in item.writer}
    if column not in known:
        fix = suggest(column, sorted(known)) if known else "it has no scores or groups, so leave this out."
        fix += f" {HOW_TO_ADD_COLUMN}" if task.items.startswith(UPLOADED) and column != BY_SCORE else ""
        raise InputError(f"{items.origin.name} has no “{column}” to sample by; {fix}", field=f"{field}.stratify")
    return lambda item: item.human_score if column == BY_SCORE else item.writer.get(column)


def _headline_view(task: TaskSpec, items: int, context: TaskContext) -> View:
    noun = TASK_TYPES[task.kind].noun
    if items >= MIN_ITEMS:
        return context.view or (View.ADJUSTED if context.balanced else View.GENERAL)
    if context.view not in (None, View.THESE_ITEMS):
        message = f"“{context.view}” needs {MIN_ITEMS} {noun}s and there are {items}; use these_items."
        raise InputError(message, field="view")
    done = "asked" if isinstance(task, TextTask) else "scored"
    context.notices.append(Notices.FEW_ITEMS(count=items, noun=noun, verb=done, least=MIN_ITEMS))
    return View.THESE_ITEMS


def _grading(task: ScoringTask | PairsTask, scale: Scale, context: TaskContext, *, logprobs: bool) -> Sampling:
    start = default_wording(context.wording)["reply_start"] if task.reply_start is None else task.reply_start
    check_slots(start, (), field=f"{context.field}.reply_start", lookalikes=LOOKALIKES)
    points = range(ceil(scale.low), floor(scale.high) + 1) if start and scale.span <= MOST_CHOICES else ()
    return Sampling(
        task.max_tokens,
        float(task.temperature),
        logprobs=logprobs,
        reply_start=start,
        choices=tuple(map(str, points)),
    )
