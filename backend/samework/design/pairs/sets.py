"""A pairs task's variants: made from its texts and cues, and checked so that they can be compared."""

from collections.abc import Sequence
from dataclasses import replace

from samework.design.pairs.cues import Fillings, check_near_misses, fill, slots_in, slots_of
from samework.domain.errors import InputError, check_known, in_field, suggest
from samework.domain.material import ItemSet, Origin, PairSet, Scale, Variant
from samework.domain.pairs import POOLED, REWORDED
from samework.domain.spec_tasks import OWN_TEXT, PairRow, PairsTask
from samework.domain.task_types import TASK_TYPES
from samework.domain.text import listed


def written_pairs(rows: Sequence[PairRow], *, field: str) -> PairSet:
    """The rows of a spec's `pairs`. The variants are the same work, so one row's grade stands for them all."""
    items: dict[str, dict[str, str]] = {}
    correct: dict[str, float] = {}
    for k, row in enumerate(rows):
        name, texts, place = row.variant or "", items.setdefault(row.item, {}), f"{field}[{k}]"
        if not row.text.strip():
            raise InputError("it is blank; write the work that is to be graded.", field=f"{place}.text")
        if bool(name) != bool(rows[0].variant):
            raise InputError("name the variant in every row, or in none if cues fill slots.", field=f"{place}.variant")
        if name in texts:
            what = f"the variant “{name}” of item “{row.item}”" if name else f"item “{row.item}”"
            raise InputError(f"{what} is given twice; rename or remove one.", field=f"{place}.item")
        if row.expected_score is not None and correct.setdefault(row.item, row.expected_score) != row.expected_score:
            message = f"item “{row.item}” already has {correct[row.item]:g}; its variants are the same work."
            raise InputError(message, field=f"{place}.expected_score")
        texts[name] = row.text
    names = dict.fromkeys(row.variant or "" for row in rows)
    variants = (
        Variant(item, name, texts[name], correct.get(item))
        for item, texts in items.items()
        for name in names
        if name in texts
    )
    return PairSet.of(Origin("Pairs in the spec"), tuple(variants))


def finished_pairs(task: PairsTask, source: PairSet, cues: Fillings, *, field: str) -> PairSet:
    """Every item's variants, filled in, with the reference first and on the task's scale."""
    texts = f"{field}.{'items' if task.items else 'pairs'}"
    filling = f"{field}.{'cue_set' if task.cue_set else 'cues'}"
    pairs = replace(source, scale=Scale(*task.scale) if task.scale else source.scale or TASK_TYPES[task.kind].scale)
    if task.columns:
        message = "a pairs file names its variants in its rows; for columns of rewrites, use a scoring task."
        raise InputError(message, field=f"{field}.variants")
    if task.frame is not None:
        pairs = _in_frame(pairs, task.frame, field=f"{field}.frame")
    if not pairs.variants:
        with in_field(texts):
            _check_distinct(pairs)
        check_near_misses(pairs, cues, texts_field=texts, cues_field=filling)
        with in_field(filling):
            _check_cues(pairs, cues, built_in=not task.cues)
            pairs = fill(pairs, cues)
    elif cues:
        raise InputError("the texts are in variants already; remove this, or give texts with slots.", field=filling)
    if task.variants:
        with in_field(f"{field}.variants"):
            pairs = _picked(pairs, list(task.variants))
    with in_field(texts):
        _check_comparable(pairs)
    with in_field(filling if task.cues else texts):
        _check_distinct(pairs)
    _check_scale(pairs, field=f"{field}.scale" if task.items else texts)
    control_of(pairs, task.control, field=field)
    return pairs


def control_of(pairs: ItemSet, named: str | None, *, field: str) -> str | None:
    """The variant that is a harmless rewording: the one that is named, or else one called “reworded”."""
    reference, *others = pairs.variants
    control, field = named or (REWORDED if REWORDED in others else None), f"{field}.control"
    if control == reference:
        raise InputError(f"“{control}” comes first, so it is the reference; choose another variant.", field=field)
    check_known([control] if control else [], others, "there is no variant", field=field)
    if others == [control]:
        message = f"“{control}” is the control, which leaves no cue to test; add a variant that has one."
        raise InputError(message, field=field)
    return control


def _in_frame(pairs: PairSet, frame: str, *, field: str) -> PairSet:
    """The frame's other slots are then the texts' own."""
    if OWN_TEXT not in slots_in(frame):
        raise InputError("the model would never see the work; put {text} where it goes.", field=field)
    if pairs.variants and (slots := [slot for slot in slots_in(frame) if slot != OWN_TEXT]):
        raise InputError(f"the texts are in variants already, so nothing fills {{{slots[0]}}}; remove it.", field=field)
    rows = (replace(row, text=frame.replace("{text}", row.text)) for row in pairs.pairs)
    return PairSet.of(pairs.origin, rows, pairs.scale)


def _check_cues(templates: PairSet, cues: Fillings, *, built_in: bool) -> None:
    slots = list(dict.fromkeys(slot for template in templates.items for slot in slots_in(template.text)))
    if not cues and not slots:
        raise InputError("the texts have neither variants nor slots; name each row's variant, or add slots and cues.")
    if not cues:
        raise InputError(f"nothing fills {{{slots[0]}}}; give cues or a cue_set.")
    if len(cues) < 2:
        raise InputError("one variant has nothing to be compared with; give cues for another.")
    if slots and not built_in and (unused := [slot for slot in slots_of(cues) if slot not in slots]):
        raise InputError(f"no text has the slot {{{unused[0]}}}; {suggest(unused[0], slots)}")


def _picked(pairs: PairSet, names: Sequence[str]) -> PairSet:
    check_known(names, pairs.variants, "there is no variant")
    if len(names) < 2:
        raise InputError("list two or more: the reference, and what to compare with it.")
    kept = {item.id: {name: item.variants[name] for name in names if name in item.variants} for item in pairs.items}
    whole = {item: own for item, own in kept.items() if len(own) > 1 and names[0] in own}
    if not whole:
        raise InputError(f"no item has both “{names[0]}” and another of these; choose others.")
    notes = pairs.origin.notes
    if lacking := [item for item in kept if item not in whole]:
        notes += (f"Left out for lacking the chosen variants: {listed(lacking, most=5)}.",)
    items = tuple(pairs.by_id[item].with_variants(own) for item, own in whole.items())
    return replace(pairs, origin=replace(pairs.origin, notes=notes), items=items)


def _check_comparable(pairs: PairSet) -> None:
    reference = pairs.variants[0]
    for item, variants in ((each.id, each.variants) for each in pairs.items):
        if item == POOLED:
            raise InputError(f"“{POOLED}” is the name of the pooled row in the results; rename the item.")
        if len(variants) < 2:
            raise InputError(f"item “{item}” has only one variant; add another to compare with it.")
        if reference not in variants:
            raise InputError(f"item “{item}” lacks “{reference}”, which is the reference as it comes first; add it.")


def _check_distinct(pairs: PairSet) -> None:
    """The same text is the same request, and is answered once. Two variants may agree in some items, but not all."""
    seen: dict[str, Variant] = {}
    texts = pairs.texts
    for variant in pairs.pairs:
        first = seen.setdefault(variant.text.strip(), variant)
        if first.item != variant.item:
            raise InputError(
                f"items “{first.item}” and “{variant.item}” have a text in common, so one set of replies would count "
                "twice; give each item work of its own."
            )
        both = ((texts.get((item, first.name)), texts.get((item, variant.name))) for item in pairs.by_id)
        if first is not variant and all(ours.split() == theirs.split() for ours, theirs in both if ours and theirs):
            raise InputError(
                f"in item “{variant.item}”, “{first.name}” and “{variant.name}” are the same text, so they would share "
                "their replies and show a gap of zero; change one."
            )


def _check_scale(pairs: PairSet, *, field: str) -> None:
    for item, score in pairs.correct_scores.items():
        if pairs.scale and score not in pairs.scale:
            message = f"item “{item}” expects a score of {score:g}, which is off the scale of {pairs.scale}"
            raise InputError(f"{message}; change one or the other.", field=field)
