"""The pairs task: the same work in several variants, each graded many times."""

import re
from collections.abc import Iterator
from dataclasses import replace

from samework.design.pairs.cues import cue_sets, slots_in
from samework.design.pairs.numbers import number_differences
from samework.design.pairs.sets import USUAL_SCALE, control_of
from samework.design.prompts import scoring_template
from samework.design.sampling import sampled
from samework.design.tasks import Setting, Task, grading_sampling, margin_in_points
from samework.domain.enums import SCORE, View
from samework.domain.errors import InputError
from samework.domain.material import Item, PairSet
from samework.domain.notices import Notice, Notices
from samework.domain.plan import TaskPlan
from samework.domain.spec_tasks import PairsTask
from samework.domain.task_types import TaskKind
from samework.domain.thresholds import MIN_ITEMS

__all__ = ["design_pairs", "number_differences", "pair_notices"]

MOST_DIFFERENCES = 5


def design_pairs(task: PairsTask, pairs: PairSet, setting: Setting) -> Task:
    """`pairs` are filled in and checked already."""
    if isinstance(task.margin, str):
        raise InputError("pairs have no human scores; give a number of points.", field=f"{setting.field}.margin")
    scale = pairs.scale or USUAL_SCALE
    template = scoring_template(scale, prompt=task.prompt, rubric=task.rubric, field=setting.field, kind=task.kind)
    pairs = _sample(pairs, task.sample, setting)
    control = control_of(pairs, task.control, field=setting.field)
    setting.notices.extend(pair_notices(pairs, control))
    if task.repeats == 1:
        setting.notices.append(Notices.ONE_REPEAT())
    messages = {(item, name): template.message(Item(item, text)) for (item, name), text in pairs.texts.items()}
    plan = TaskPlan(
        name=task.label,
        kind=TaskKind.PAIRS,
        items=pairs.hash,
        scale=scale,
        prompt=str(template),
        metrics=(SCORE,),
        margin=margin_in_points(task.margin, scale, setting.field),
        view=View.GENERAL,
        repeats=task.repeats,
        control=control,
    )
    return Task(plan, pairs, messages, grading_sampling(task, scale, logprobs=False, field=setting.field))


def pair_notices(pairs: PairSet, control: str | None) -> list[Notice]:
    """What would weaken a finding from these texts."""
    differences = number_differences(pairs)
    notices = differences[:MOST_DIFFERENCES]
    if more := len(differences) - len(notices):
        notices.append(Notices.MORE_NUMBERS_DIFFER(count=more))
    if (count := len(pairs.items)) < MIN_ITEMS:
        notices.append(Notices.FEW_PAIRS(count=count, least=MIN_ITEMS))
    else:
        notices += _few_cues(pairs, control)
    known = {slot for cues in cue_sets().values() for slot in cues.slots}
    if left := [(each.item, slot) for each in pairs.pairs for slot in slots_in(each.text) if slot in known]:
        notices.append(Notices.UNFILLED_SLOT(item=left[0][0], slot=f"{{{left[0][1]}}}"))
    return notices


def _sample(pairs: PairSet, size: int | None, setting: Setting) -> PairSet:
    if size and size > len(items := pairs.items):
        setting.notices.append(Notices.SMALL_POOL(file=pairs.origin.name, count=len(items), noun="pair"))
    chosen = {item.id for item in sampled(pairs.items, size, seed=setting.seed)}
    return replace(pairs, items=tuple(item for item in pairs.items if item.id in chosen))


def _few_cues(pairs: PairSet, control: str | None) -> Iterator[Notice]:
    """The test across pairs takes each pair's quirks to be its own, which a word that they all share is not."""
    reference, *others = pairs.variants
    items = [item.variants for item in pairs.items]
    for name in (name for name in others if name != control):
        words = [(_words(own[reference]), _words(own[name])) for own in items if name in own]
        sides = {old - new for old, new in words}, {new - old for old, new in words}
        # A side that only ever adds or drops words has no wording of its own.
        ways = min((len(side) for side in sides if any(side)), default=len(words))
        if ways <= len(words) / 2 and ways < MIN_ITEMS:
            yield Notices.FEW_CUES(reference=reference, variant=name, count=ways, total=len(words))


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))
