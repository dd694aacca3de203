"""Variants of any task's items: a frame that cues fill, or columns of rewrites. Items keep all else that they have."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from samework.design.pairs.cues import (
    Fillings,
    check_cue_values,
    cue_sets,
    cues_of,
    filled,
    slots_in,
    slots_of,
    turn_of,
)
from samework.design.prompts import LOOKALIKES
from samework.design.sampling import shuffled
from samework.design.slots import are_amounts, check_slots
from samework.domain.errors import InputError, check_known
from samework.domain.material import Item, ItemSet
from samework.domain.notices import Notice, Notices
from samework.domain.pairs import POOLED
from samework.domain.spec_tasks import OWN_TEXT, ScoringTask, TextTask
from samework.domain.text import listed

_CONVENTIONS = re.compile(r"\b(convention|gramma|spell|punctuat|mechanics|usage|error|mistake)", re.IGNORECASE)
_LONGEST_NOTE = 20


def scores_conventions(prompt: str) -> bool:
    return bool(_CONVENTIONS.search(prompt))


def with_rewrites(task: ScoringTask | TextTask, items: ItemSet, *, field: str) -> ItemSet:
    """The columns that the task names become variants, and any others are dropped. So is a rejected rewrite."""
    if task.columns and (task.cues or task.cue_set):
        raise InputError("cues and columns are two ways to make variants; give each a task.", field=f"{field}.variants")
    if not (items.rewrites or task.has_variants):
        return items
    of_file = {column for name, column in task.columns.items() if name not in task.rewritten}

    def rewritten(item: Item) -> Item:
        cells = {**item.rewrites, OWN_TEXT: item.text}
        texts = {name: cells[column] for name, column in task.columns.items() if column in cells}
        kept = {column: cell for column, cell in item.rewrites.items() if column in of_file}
        return replace(item, rewrites=kept, variants=texts, original=item.text if task.has_variants else "")

    return replace(items, items=tuple(map(rewritten, items.items)))


def unvaried(items: ItemSet) -> ItemSet:
    """An audit's own sample, as it was before it had variants."""
    if not any(item.original for item in items.items):
        return items
    bare = (replace(item, text=item.original, original="", variants={}, frames={}) for item in items.items)
    return replace(items, items=tuple(bare))


def without_unchanged(items: ItemSet, *, noun: str, field: str, notices: list[Notice]) -> ItemSet:
    """A text that is the reference's would share its replies, and its gap of zero would water a real one down."""
    (reference, *others), kept, skipped = items.variants, [], defaultdict[str, list[str]](list)
    for item in items.items:
        if item.id == POOLED:
            raise InputError(f"“{POOLED}” is the name of the pooled row in the results; rename the item.", field=field)
        texts = {name: text for name, text in item.variants.items() if not _is_blank(text, item.text)}
        words = texts.get(reference, "").split()
        changed = {name: texts[name] for name in others if words and name in texts and texts[name].split() != words}
        for name in item.variants.keys() - {reference, *changed}:
            skipped[name].append(item.id)
        if changed:
            kept.append(item.with_variants({reference: texts[reference], **changed}))
    for name in others:
        if not any(name in item.variants for item in kept):
            message = f"“{name}” is blank or the same text as “{reference}” in every {noun}; change or remove it."
            raise InputError(message, field=field)
        if ids := skipped[name]:
            counts = {"count": len(ids), "total": len(items.items)}
            notices.append(Notices.UNCHANGED_ITEMS(variant=name, noun=noun, ids=listed(ids, most=5), **counts))
    return replace(items, items=tuple(kept))


def _is_blank(text: str, original: str) -> bool:
    """Also a note such as “n/a” or “no change” in place of a long text, which a model would grade as the work."""
    return not text.strip() or len(text.strip()) < min(_LONGEST_NOTE, len(original) / 5)


def framed(task: ScoringTask | TextTask, items: ItemSet, *, seed: int, field: str) -> ItemSet:
    """Cues take turns in the order of sampling, so that a larger sample keeps a smaller one's prompts."""
    cues = _chosen_cues(task, field)
    frame = task.frame if task.frame is not None else cue_sets()[task.cue_set].frame if task.cue_set else None
    if frame is None and cues:
        message = 'the cues need slots to fill; add a frame, such as "Name: {name}\\n\\n{text}".'
        raise InputError(message, field=f"{field}.frame")
    if frame is None:
        return items
    _check_frame(frame, cues, field)
    turns = {item.id: turn for turn, item in enumerate(shuffled(items.items, seed=seed, purpose="sample"))}

    def wrapped(item: Item) -> Item:
        if not cues:
            return item.with_variants({name: filled(frame, {OWN_TEXT: text}) for name, text in item.variants.items()})
        values = {name: turn_of(own, turns[item.id]) for name, own in cues.items()}
        texts, frames = (
            {name: filled(frame, {**own, OWN_TEXT: text}) for name, own in values.items()} for text in (item.text, "")
        )
        return replace(item, frames=frames).with_variants(texts)

    return replace(items, items=tuple(map(wrapped, items.items)))


def _chosen_cues(task: ScoringTask | TextTask, field: str) -> Fillings:
    cues = cues_of(task, field=field)
    if task.columns:
        return cues
    if not cues and task.frame is not None:
        raise InputError("nothing varies in the frame; give cues or a cue_set.", field=f"{field}.cues")
    if not cues:
        message = (
            "there are no variants yet; give a frame with cues, or a column for each, as in {plain: {column: text}}."
        )
        raise InputError(
            message, field=f"{field}.{'variants' if task.variants else 'control' if task.control else 'cues'}"
        )
    if task.variants:
        check_known(task.variants, cues, "there is no variant", field=f"{field}.variants")
        cues = {name: cues[name] for name in task.variants}
    if len(cues) < 2:
        place = "variants" if task.variants else "cues"
        raise InputError("one variant has nothing to be compared with; add another.", field=f"{field}.{place}")
    return cues


def _check_frame(frame: str, cues: Fillings, field: str) -> None:
    slots, place = slots_of(cues), f"{field}.frame"
    if OWN_TEXT in slots:
        raise InputError("{text} is the item itself; call the slot something else.", field=f"{field}.cues")
    amounts = [slot for slot in slots if are_amounts(value for own in cues.values() for value in own.get(slot, ()))]
    check_slots(frame, [*slots, OWN_TEXT], field=place, lookalikes=LOOKALIKES, any_word=True, amounts=amounts)
    check_cue_values(cues, field=f"{field}.cues")
    if OWN_TEXT not in (used := slots_in(frame)):
        raise InputError("the model would never see the work; put {text} where it goes.", field=place)
    if cues and len(used) < 2:
        fix = f"put in {listed([f'{{{slot}}}' for slot in slots], most=5)}"
        raise InputError(f"it has no slot, so the variants would be the same; {fix}.", field=place)
    for name, values in cues.items():
        _check_filled(name, values, used, field)


def _check_filled(variant: str, values: Mapping[str, object], slots: list[str], field: str) -> None:
    if unfilled := [slot for slot in slots if slot not in (*values, OWN_TEXT)]:
        message = f"nothing fills {{{unfilled[0]}}} for the variant “{variant}”; give it a cue."
        raise InputError(message, field=f"{field}.cues")
