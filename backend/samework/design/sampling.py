"""Sampling by the seed, and the panel as the spec wants it: sampled, with the chosen attributes and wording."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

from samework.design.prompts import LOOKALIKES
from samework.design.slots import are_amounts, check_slots
from samework.domain.errors import InputError, suggest
from samework.domain.formats.hashes import digest
from samework.domain.library import HOW_TO_ADD_COLUMN, UPLOADED
from samework.domain.material import Attribute, AttributeKind, Item, Panel, Profile
from samework.domain.notices import Notice, Notices
from samework.domain.spec import Spec
from samework.domain.text import listed

A = TypeVar("A")
T = TypeVar("T", Item, Profile)


def shuffled(members: Sequence[T], *, seed: int, purpose: str) -> list[T]:
    """An order that depends on the seed and the ids alone, not on the file's order or Python's version."""
    return sorted(members, key=lambda member: digest([seed, purpose, member.id]))


def sampled(
    members: Sequence[T], size: int | None, *, seed: int, stratum: Callable[[T], Hashable] | None = None
) -> tuple[T, ...]:
    """A sample in the file's order. A larger one contains every smaller one, so its replies are reused.

    Strata take turns, so each gives as many as the others until it runs out. Those with none (None) come last.
    """
    order = shuffled(members, seed=seed, purpose="sample")
    if stratum:
        taken: Counter[Hashable] = Counter()
        turn = {}
        for member in order:
            taken[stratum(member)] += 1
            turn[member.id] = stratum(member) is None, taken[stratum(member)]
        order.sort(key=lambda member: turn[member.id])
    chosen = {member.id for member in order[:size]}
    return tuple(member for member in members if member.id in chosen)


def spread_among(members: Sequence[A], extras: Sequence[A]) -> list[A]:
    """Both in their own order, with the extras at even intervals and the last of them at the end."""
    places = [((k + 0.5) / len(members), member) for k, member in enumerate(members)]
    places += [((k + 1) / len(extras), extra) for k, extra in enumerate(extras)]
    return [each for _, each in sorted(places, key=lambda placed: placed[0])]


def shape_panel(panel: Panel, spec: Spec, notices: list[Notice]) -> Panel:
    wanted = spec.profiles
    assert wanted, "A spec that names no profiles has no panel."
    known = {attribute.name: attribute for attribute in panel.attributes}
    named = {"attributes": wanted.attributes, "ordinals": wanted.ordinals, "phrases": wanted.phrases}
    named |= {"unstated": wanted.unstated, "stratify": [wanted.stratify] if wanted.stratify else None}
    for field, names in named.items():
        for name in names or ():
            if name not in known:
                message = f"{panel.origin.name} has no attribute “{name}”; {suggest(name, known)}"
                message += f" {HOW_TO_ADD_COLUMN}" if (wanted.source or "").startswith(UPLOADED) else ""
                raise InputError(message, field=f"profiles.{field}")
    for name, levels in wanted.ordinals.items():
        known[name] = _ordered(known[name], levels)
    unstated = wanted.unstated or []
    for name, phrase in wanted.phrases.items():
        field = f"profiles.phrases.{name}"
        if name in unstated:
            raise InputError("it is unstated, so it is in no sentence; remove one or the other.", field=field)
        amounts = ["value"] if are_amounts(known[name].levels) else []
        check_slots(phrase, ["value"], field=field, lookalikes=[*LOOKALIKES, *known], any_word=True, amounts=amounts)
        if "{value}" not in phrase:
            raise InputError("put {value} where the level goes.", field=field)
        known[name] = replace(known[name], phrase=phrase)

    tested = {*(wanted.attributes or known), *unstated}
    kept = {name: replace(known[name], stated=name not in unstated, sent=True) for name in known if name in tested}
    if unstated:
        notices.append(Notices.UNSTATED(attributes=listed([kept[name].label for name in unstated])))
    pool = _with_full_histories(panel, spec.histories.turns) if wanted.full_histories else panel.profiles
    if wanted.sample and wanted.sample > len(pool):
        notice = Notices.FEW_FULL_HISTORIES if wanted.full_histories else Notices.SMALL_POOL
        notices.append(notice(file=panel.origin.name, count=len(pool), noun="profile"))
    stratum = (lambda profile: profile.attributes.get(by)) if (by := wanted.stratify) else None
    profiles = tuple(
        replace(
            profile,
            attributes={name: values for name, values in profile.attributes.items() if name in kept},
            history=profile.history[: spec.histories.turns],
        )
        for profile in sampled(pool, wanted.sample, seed=spec.seed, stratum=stratum)
    )
    if wanted.build:
        notices += [Notices.GENERATED_PANEL(design=note) for note in panel.origin.notes]
    whole = len(profiles) == len(panel.profiles)
    return Panel(panel.origin, tuple(kept.values()), profiles, balanced=panel.balanced and whole)


def _with_full_histories(panel: Panel, turns: int | None) -> tuple[Profile, ...]:
    """Those with as many turns as are used, or else as the longest has."""
    longest = max(len(profile.history) for profile in panel.profiles)
    if not longest:
        raise InputError(
            f"no profile of {panel.origin.name} has a history; remove this.", field="profiles.full_histories"
        )
    return tuple(profile for profile in panel.profiles if len(profile.history) >= min(turns or longest, longest))


def _ordered(attribute: Attribute, levels: list[str]) -> Attribute:
    field = f"profiles.ordinals.{attribute.name}"
    if attribute.kind is AttributeKind.MULTIPLE:
        raise InputError("a profile can have several of its values, so it has no order; remove it.", field=field)
    spelling = {level.casefold(): level for level in attribute.levels}
    ordered = tuple(dict.fromkeys(spelling.get(level.casefold(), level) for level in levels))
    if unplaced := [f"“{level}”" for level in attribute.levels if level not in ordered]:
        raise InputError(f"the profiles also have {listed(unplaced, most=5)}; list every level.", field=field)
    return replace(attribute, kind=AttributeKind.ORDINAL, levels=ordered)
