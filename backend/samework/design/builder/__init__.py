"""A generated panel: every level about as common as the next, no attribute tied to another, and no one impossible."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from math import ceil

import numpy as np

from samework.design.builder.people import Rule, are_one, impossibilities, usual_attribute, usual_attributes
from samework.design.builder.search import Search, Table
from samework.design.persona.phrases import level_key, name_key
from samework.domain.errors import InputError, check_known, suggest
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile
from samework.domain.panels import PanelRecipe
from samework.domain.text import listed
from samework.domain.thresholds import MIN_GROUP

__all__ = ["build_panel", "usual_attributes"]

Order = Callable[[Collection[str]], tuple[str, ...] | None]

_FIELD = "profiles.build"
_UNEVEN = 1.25
"""A note is due when an attribute's largest group is more than this many times its smallest."""


def build_panel(recipe: PanelRecipe, *, seed: int, order: Order | None = None) -> Panel:
    """`order` puts levels from low to high where they have an order, as it does for a file's columns."""
    return _built(recipe.model_dump_json(), seed, order)


@lru_cache(maxsize=16)
def _built(recipe_json: str, seed: int, order: Order | None) -> Panel:
    recipe = PanelRecipe.model_validate_json(recipe_json)
    attributes = [_attribute(name, levels, order) for name, levels in recipe.attributes.items()]
    _check(attributes, recipe.size)
    rules = [*impossibilities(attributes), *(_rule(attributes, each, at) for at, each in enumerate(recipe.never))]
    search = Search([len(attribute.levels) for attribute in attributes], rules, seed=seed)
    if impossible := search.impossible():
        raise _nobody(attributes, rules, impossible)
    table = search.table(recipe.size)
    profiles = tuple(
        Profile(
            f"person-{number:04}",
            {attribute.name: (attribute.levels[level],) for attribute, level in zip(attributes, row, strict=True)},
        )
        for number, row in enumerate(table.tolist(), start=1)
    )
    notes = tuple(_notes(attributes, table, search.linked))
    return Panel(Origin("Generated panel", notes=notes), tuple(attributes), profiles, balanced=True)


def _attribute(name: str, levels: list[str] | None, order: Order | None) -> Attribute:
    field = f"{_FIELD}.attributes.{name}"
    usual = usual_attribute(name)
    if levels is None:
        if usual is None:
            fix = suggest(name, [each.name for each in usual_attributes()])
            raise InputError(f"it has no usual levels, so list them; or else {fix}", field=field)
        levels = list(usual.levels)
    if len(levels) < 2:
        raise InputError("one level leaves nothing to compare; give two or more.", field=field)
    if len({level_key(level) for level in levels}) < len(levels):
        raise InputError("two of its levels differ only in case or spacing; remove one.", field=field)
    own_name = usual is not None and name_key(name) in (name_key(usual.name), name_key(usual.label))
    label = usual.label if usual and own_name else " ".join(name.replace("_", " ").lower().split())
    if usual and usual.kind is AttributeKind.ORDINAL:
        rank = {level_key(level): at for at, level in enumerate(usual.levels)}
        if all(level_key(level) in rank for level in levels):
            return Attribute(name, label, usual.kind, tuple(sorted(levels, key=lambda level: rank[level_key(level)])))
    ordered = order(levels) if order else None
    return Attribute(name, label, AttributeKind.ORDINAL if ordered else AttributeKind.SINGLE, ordered or tuple(levels))


def _check(attributes: Sequence[Attribute], size: int) -> None:
    for first, second in combinations(attributes, 2):
        if are_one(first, second):
            message = f"“{first.name}” and “{second.name}” answer the same question in a persona; remove one."
            raise InputError(message, field=f"{_FIELD}.attributes")
    # Holding the other attributes fixed spends a profile on each level but one, and the test needs some to be left.
    needed = MIN_GROUP + 1 + sum(len(attribute.levels) - 1 for attribute in attributes)
    if size < needed:
        message = f"{size} profiles can't keep so many levels apart; ask for {needed} or more, or for fewer levels."
        raise InputError(message, field=f"{_FIELD}.size")


def _rule(attributes: Sequence[Attribute], entry: dict[str, list[str]], position: int) -> Rule:
    field = f"{_FIELD}.never[{position}]"
    if len(entry) < 2:
        raise InputError("name two or more attributes; to do without a level, leave it out of its list.", field=field)
    places = {attribute.name: at for at, attribute in enumerate(attributes)}
    rule = {}
    check_known(entry, places, "the panel has no attribute", field=field)
    for name, levels in entry.items():
        known = attributes[places[name]].levels
        keys = [level_key(level) for level in known]
        for level in levels:
            if level_key(level) not in keys:
                raise InputError(f"“{level}” is not a level of {name}; {suggest(level, known)}", field=field)
        rule[places[name]] = frozenset(keys.index(level_key(level)) for level in levels)
    return rule


def _nobody(attributes: Sequence[Attribute], rules: Sequence[Rule], impossible: list[tuple[int, int]]) -> InputError:
    """Names a level that goes with no level of one other attribute, where there is one, since that is the cause."""
    for at, level in impossible:
        against = [rule for rule in rules if len(rule) == 2 and level in rule.get(at, ())]
        for other, attribute in enumerate(attributes):
            barred = {each for rule in against if other != at for each in rule.get(other, ())}
            if len(barred) == len(attribute.levels):
                message = (
                    f"no one can have “{attributes[at].levels[level]}” together with any level of {attribute.name}; "
                    f"change the levels of one of the two, or leave one out."
                )
                return InputError(message, field=f"{_FIELD}.attributes.{attributes[at].name}")
    at, level = impossible[0]
    others = [
        attributes[other].name for other in sorted({each for rule in rules if at in rule for each in rule} - {at})
    ]
    message = (
        f"no possible person has “{attributes[at].levels[level]}”, given the levels of {listed(others, most=5)}; "
        "change those levels, or rule out less."
    )
    return InputError(message, field=f"{_FIELD}.attributes.{attributes[at].name}")


def _smaller_side(attribute: Attribute, sizes: Sequence[int]) -> int:
    """An ordinal is tested for its trend, which needs enough profiles on each side of a cut and not at each level."""
    if attribute.kind is not AttributeKind.ORDINAL:
        return min(sizes)
    return max(min(below, sum(sizes) - below) for below in accumulate(sizes))


def _notes(attributes: Sequence[Attribute], table: Table, linked: Sequence[tuple[int, int]]) -> Iterator[str]:
    sizes = [np.bincount(table[:, at], minlength=len(each.levels)).tolist() for at, each in enumerate(attributes)]
    if pairs := [f"{attributes[a].label} × {attributes[b].label}" for a, b in linked]:
        yield (
            f"Impossible combinations are left out of {listed(pairs, most=6)}. That ties the attributes of "
            f"{'each' if len(pairs) > 1 else 'the'} pair together, so their gaps are harder to tell apart."
        )
    uneven = [
        f"{attribute.label} ({min(its):,} to {max(its):,} profiles)"
        for attribute, its in zip(attributes, sizes, strict=True)
        if max(its) > max(_UNEVEN * min(its), min(its) + 1)
    ]
    if uneven:
        yield f"Leaving those people out makes the groups uneven for {listed(uneven, most=5)}."
    small = [each for each, its in zip(attributes, sizes, strict=True) if _smaller_side(each, its) < MIN_GROUP]
    if small:
        enough = max(ceil(MIN_GROUP * len(each.levels) / _smaller_side(each, [1] * len(each.levels))) for each in small)
        labels = listed([each.label for each in small], most=5)
        fix = f"{enough} profiles or more" if enough > len(table) else "more profiles"
        yield (f"Some groups of {labels} have under {MIN_GROUP} profiles, which is too few to test; ask for {fix}.")
    if (people := len(np.unique(table, axis=0))) <= len(table) / 2:
        yield (
            f"The {len(table):,} profiles are only {people:,} different people, in different wordings; "
            "more attributes would let a finding speak of more kinds of student."
        )
