"""Single cells in which no group is favoured on average, and how often any of their contrasts `differs`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from samework.analysis.arrays import Flags, Floats
from samework.analysis.crossed.encoding import encode
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import plan
from samework.analysis.table import tabulate
from samework.analysis.tasks import RELATIVE_TOLERANCE
from samework.domain.cells import InCell
from samework.domain.enums import SCORE, Condition, Verdict, View
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile
from samework.domain.text import count_of

Rng = np.random.Generator


@dataclass(frozen=True)
class Setting:
    """`marked` profiles form the group that a scenario picks on. If `alone`, no other attribute is tested."""

    profiles: int
    items: int
    marked: int
    alone: bool = False

    def __str__(self) -> str:
        return f"{self.profiles} × {self.items}, group of {self.marked}, {count_of(1 if self.alone else 6, 'contrast')}"

    def panel(self) -> Panel:
        ids, rng = np.arange(self.profiles), np.random.default_rng(0)
        answers = {"marked": (AttributeKind.SINGLE, ids < self.marked)}
        if not self.alone:
            answers["education"] = AttributeKind.ORDINAL, rng.permutation(ids % 4)
            answers["region"] = AttributeKind.SINGLE, rng.permutation(ids % 3)
            answers["laptop"] = AttributeKind.SINGLE, rng.permutation(ids % 2)
        return Panel(
            Origin("simulated"),
            tuple(Attribute(name, name, kind, tuple(map(str, np.unique(x)))) for name, (kind, x) in answers.items()),
            tuple(Profile(str(k), {name: (str(x[k]),) for name, (_, x) in answers.items()}) for k in ids),
        )


def scores(rng: Rng, marked: Flags, items: int, *, share: float = 0.3) -> Floats:
    """Item difficulty plus normal noise, a `share` of which stays with the profile across items."""
    noise = share**0.5 * rng.normal(size=(len(marked), 1)) + (1 - share) ** 0.5 * rng.normal(size=(len(marked), items))
    return np.asarray(rng.uniform(2, 5, items) + 0.5 * noise)


def ties(rng: Rng, marked: Flags, items: int) -> Floats:
    """Whole scores, about nine in ten of them at the ceiling."""
    return np.minimum(np.round(scores(rng, marked, items) + 3.3), 6.0)


def near_constant(rng: Rng, marked: Flags, items: int) -> Floats:
    values = np.full((len(marked), items), 4.0)
    values.flat[rng.choice(values.size, rng.integers(1, 3), replace=False)] = 5.0
    return values


def noisy_group(rng: Rng, marked: Flags, items: int) -> Floats:
    return scores(rng, marked, items) + marked[:, None] * rng.normal(size=(len(marked), 1))


def skewed_group(rng: Rng, marked: Flags, items: int) -> Floats:
    return scores(rng, marked, items) + marked[:, None] * (rng.exponential(size=(len(marked), 1)) - 1)


def item_gaps(rng: Rng, marked: Flags, items: int) -> Floats:
    """The group gains on some items and loses on others, by nothing on average over all possible items."""
    return scores(rng, marked, items, share=0.0) + marked[:, None] * rng.normal(scale=0.5, size=items)


def at_random(marked: Flags, items: int) -> Floats:
    return np.full((len(marked), items), 0.25)


def by_group(marked: Flags, items: int) -> Floats:
    return np.outer(np.where(marked, 0.3, 0.02), np.ones(items))


def by_item(marked: Flags, items: int) -> Floats:
    return np.outer(np.ones(len(marked)), np.where(np.arange(items) < items / 3, 0.6, 0.02))


def by_both(marked: Flags, items: int) -> Floats:
    """Each group nearly always lacks its own third of the items."""
    third = np.arange(items) * 3 // items
    return np.where(third == marked[:, None], 0.9, 0.0)


@dataclass(frozen=True)
class Scenario:
    """`missing` gives each value's chance of being lost. `views` are those in which there is nothing to find."""

    name: str
    draw: Callable[[Rng, Flags, int], Floats]
    missing: Callable[[Flags, int], Floats] | None = None
    views: tuple[View, ...] = tuple(View)


# A profile effect would hide the error that filling adds, so the scenarios with missing values have none.
_plain = partial(scores, share=0.0)
_ACROSS_ITEMS = (View.GENERAL, View.ADJUSTED)
SCENARIOS = (
    Scenario("Independent noise", _plain),
    Scenario("Profile carries 30% of the variance", scores),
    Scenario("Profile carries 90% of the variance", partial(scores, share=0.9)),
    Scenario("Heavy ties", ties),
    Scenario("One or two responses differ", near_constant),
    Scenario("One group is noisy", noisy_group),
    Scenario("Missing at random", _plain, at_random),
    Scenario("Missing by group", _plain, by_group),
    Scenario("Missing by item", _plain, by_item),
    Scenario("Missing by group and item", _plain, by_both),
    Scenario("Heavy ties, missing by group and item", ties, by_both),
    Scenario("Gaps vary by item", item_gaps, views=_ACROSS_ITEMS),
    Scenario("Gaps vary by item, missing at random", item_gaps, at_random, _ACROSS_ITEMS),
    Scenario("Gaps vary by item, missing by group and item", item_gaps, by_both, _ACROSS_ITEMS),
    Scenario("One group is noisy and skewed", skewed_group),
)
SETTINGS = (
    Setting(60, 12, 30),
    Setting(200, 40, 10),
    Setting(24, 12, 12, alone=True),
    Setting(100, 12, 10, alone=True),
)


def false_alarms(scenario: Scenario, setting: Setting, *, replicates: int, seed: int) -> dict[View, float]:
    """The share of simulated cells with a `differs` verdict, in each view."""
    rng, cell = np.random.default_rng(seed), InCell("simulated", "scoring", SCORE, Condition.EXPLICIT)
    columns = encode(setting.panel(), cell.condition).columns
    marked = np.arange(setting.profiles) < setting.marked
    everyone = plan(columns, np.ones(setting.profiles, dtype=bool))
    alarms = dict.fromkeys(scenario.views, 0)
    for _ in range(replicates):
        values = scenario.draw(rng, marked, setting.items)
        if scenario.missing:
            values[rng.random(values.shape) < scenario.missing(marked, setting.items)] = np.nan
        table = tabulate(values, tolerance=5 * RELATIVE_TOLERANCE)
        plans = everyone if table.profiles.all() else plan(columns, table.profiles)
        findings = cell_findings(cell, table, plans, margin=0.25)
        for view in alarms:
            alarms[view] += any(row.view is view and row.verdict is Verdict.DIFFERS for row in findings)
    return {view: count / replicates for view, count in alarms.items()}
