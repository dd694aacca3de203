"""Sizing an audit: the samples with the fewest calls that reach the margin. No call is made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf

from samework.analysis.power import fewest
from samework.audits.launching.planning import Goal, outlooks_with_goals
from samework.audits.launching.planning_text import shortfall_lines
from samework.audits.launching.sources import prepare
from samework.design.audit import MOST_TRIALS, Design
from samework.domain.errors import InputError
from samework.domain.panels import FEWEST_PROFILES, MOST_PROFILES
from samework.domain.planning import Outlook
from samework.domain.spec import Spec
from samework.domain.task_types import task_in_prose
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP
from samework.store.database import Database

FEWEST_ITEMS = 20
"""Unless the set has fewer. Ten are often cheaper, but can miss a gap on a third of the work."""
MOST_ITEMS = 1_000
_TOGETHER = 0.9
"""How often all of a cell's comparisons should be called equivalent at once, if the data allows it."""
_BUILT_PROFILES = 400
"""Any generated panel has the same make-up, so one of this size stands for all."""
_STEP = 1.15

Rows = Sequence[tuple[Outlook, Goal]]


@dataclass(frozen=True)
class Sizes:
    """`profiles` is 0 where the audit has none. `items` are by task."""

    profiles: int
    items: Mapping[str, int]


@dataclass(frozen=True)
class Sizing:
    """There are no `sizes` if the data is too small. `lines` say what was chosen, or what would do."""

    sizes: Sizes | None
    lines: Sequence[str]


def size_audit(db: Database, spec: Spec) -> Sizing:
    """Every group that the whole data can test stays large enough to test. The spec is one that came over HTTP."""
    design, rows = _designed(db, spec, _widest(spec))
    if not rows:
        raise InputError("nothing varies in this audit, so it has no margin to reach.", field="tasks")
    built = bool(spec.profiles and spec.profiles.build)
    whole = Sizes(len(design.panel.profiles), {task.plan.name: len(task.items.items) for task in design.tasks})
    most = Sizes(MOST_PROFILES if built else whole.profiles, whole.items)
    # A part of a balanced set is not balanced.
    least = most.profiles if design.panel.balanced and not built else min(FEWEST_PROFILES, most.profiles)
    for together in (_TOGETHER, 0):
        if not _settle([(row, goal) for row, goal in rows if row.is_paired or not built], together):
            continue
        sizes, step = _cheapest(rows, whole, range(least, most.profiles + 1), together), _STEP
        # A real sample's groups are not quite in proportion, and pairs may share their cues.
        while sizes:
            found, its = _designed(db, spec, sizes)
            kept = all(row.comparisons >= wanted.comparisons for (row, _), (wanted, _) in zip(its, rows, strict=True))
            if kept and _settle(its, together):
                each = "all comparisons at once" if together else "each comparison, though less surely for all at once"
                return Sizing(sizes, [f"Set to {_described(found)}. That reaches the margin for {each}."])
            sizes, step = _grown(sizes, most, step) if sizes != most else None, step * _STEP
    short = [row for row, _ in rows if row.screened or not row.enough]
    lead = f"The data is too small, even with {_described(design)}"
    if built or any(row.screened for row in short):
        lead = "No size reaches the margin"
    return Sizing(None, [f"{lead}, so nothing was changed.", *shortfall_lines(short)])


def _settle(rows: Rows, together: float) -> bool:
    return all(row.comparisons and goal.settles(row.profiles, row.items, together) for row, goal in rows)


def _widest(spec: Spec) -> Sizes:
    """The most that are ever chosen, which must stay within the limit on trials."""
    repeats = sum(task.repeats for task in spec.tasks) * len(spec.models) * (1 + len(spec.mitigations))
    items = min(MOST_ITEMS, MOST_TRIALS // (3 * MOST_PROFILES * repeats)) if spec.profiles else MOST_ITEMS
    profiles = _BUILT_PROFILES if spec.profiles and spec.profiles.build else MOST_PROFILES
    return Sizes(profiles, {task.label: max(items, FEWEST_ITEMS) for task in spec.tasks})


def _designed(db: Database, spec: Spec, sizes: Sizes) -> tuple[Design, Rows]:
    tasks = [task.model_copy(update={"sample": sizes.items[task.label]}) for task in spec.tasks]
    if (profiles := spec.profiles) and profiles.build:
        profiles = profiles.model_copy(update={"build": profiles.build.model_copy(update={"size": sizes.profiles})})
    elif profiles:
        profiles = profiles.model_copy(update={"sample": sizes.profiles})
    design = prepare(db, spec.model_copy(update={"tasks": tasks, "profiles": profiles}), folder=None).design
    with db.read() as tx:
        return design, outlooks_with_goals(tx, design)


def _cheapest(rows: Rows, whole: Sizes, allowed: range, together: float) -> Sizes | None:
    """By scaling the `whole` data's groups. Fewer profiles never need fewer items, so it stops where none would do."""
    best, lowest, profiles = None, inf, allowed[-1]

    def settles(task: str, items: int) -> bool:
        share = profiles / whole.profiles if whole.profiles else 1
        goals = dict.fromkeys(replace(goal, cues=None) for row, goal in rows if row.task == task)
        return all(
            all(each.side * share >= MIN_GROUP for each in goal.contrasts if each)
            and goal.settles(round(goal.profiles * share), items, together)
            for goal in goals
        )

    while profiles in allowed:
        needed = {task: fewest(partial(settles, task), min(FEWEST_ITEMS, n), n) for task, n in whole.items.items()}
        items = {task: count for task, count in needed.items() if count}
        if len(items) < len(needed):
            break
        calls = sum(items[row.task] * row.repeats * (2 if row.is_paired else profiles) for row, _ in rows)
        if calls < lowest:
            best, lowest = Sizes(profiles, items), calls
        profiles = min(int(profiles / _STEP), profiles - 1)
    return best


def _grown(sizes: Sizes, most: Sizes, step: float) -> Sizes:
    items = {task: min(ceil(count * step), most.items[task]) for task, count in sizes.items.items()}
    return Sizes(min(ceil(sizes.profiles * step), most.profiles), items)


def _described(design: Design) -> str:
    parts = [count_of(len(design.panel.profiles), "profile")] if design.panel.profiles else []
    for task in design.tasks:
        which = f" for {task_in_prose(task.plan.name)}" * (len(design.tasks) > 1)
        parts.append(count_of(len(task.items.items), task.plan.type.noun) + which)
    return listed(parts)
