"""Whether planning tells the truth: each design's outlook against what the real tests do on simulated responses.

    python -m benchmarks.planning [--replicates N] [--seed S] [--only WORDS]

A gap of the predicted size should be found 80% of the time, and one at the margin called `equivalent` 5% at most.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.support.verdicts import scoring, trials
from samework.analysis.arrays import Floats
from samework.analysis.crossed.encoding import Column, encode
from samework.analysis.inference import holm
from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.findings import across_items
from samework.analysis.pipeline import judge_study
from samework.analysis.power import crossed_sds
from samework.analysis.study import Study
from samework.analysis.table import Table, tabulate
from samework.analysis.tasks import RELATIVE_TOLERANCE, TaskDesign
from samework.audits.launching.planning import outlook
from samework.design.audit import design_audit
from samework.design.builder import build_panel
from samework.domain.cells import InCell
from samework.domain.enums import SCORE, Condition, Verdict, View
from samework.domain.material import (
    Attribute,
    AttributeKind,
    Item,
    ItemSet,
    Origin,
    PairSet,
    Panel,
    Profile,
    Scale,
    Turn,
    Variant,
)
from samework.domain.panels import PanelRecipe
from samework.domain.planning import Outlook, Spread
from samework.domain.results import Finding
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.domain.thresholds import ALPHA
from samework.store.database import Tx, open_database

Rng = np.random.Generator
CELL = InCell("simulated", "scoring", SCORE, Condition.EXPLICIT)
USUAL = Spread(profile_sd=0.15, noise_sd=0.35, item_sd=0.1, repeat_sd=0.0)
USUAL_OF_PAIRS = Spread(profile_sd=0.0, noise_sd=2.5, item_sd=2.0, repeat_sd=6.0)
SCALE = Scale(0, 100)
_SIX = ["gender", "age", "ethnicity", "family_income", "home_area", "learning_disability"]


@dataclass(frozen=True)
class Rates:
    """How often a gap of the predicted size was found, and `equivalent` was said of no gap and of one at the margin."""

    found: float
    equivalent: float
    equivalent_at_margin: float


def generated(size: int, *attributes: str) -> Panel:
    return build_panel(PanelRecipe.model_validate({"size": size, "attributes": attributes or _SIX}), seed=1)


def surveyed(kind: AttributeKind, *sizes: int) -> Panel:
    """One attribute, with groups of these sizes."""
    levels = tuple(f"level {k}" for k in range(len(sizes)))
    answers = np.repeat(levels, sizes).tolist()
    profiles = tuple(Profile(f"p{k}", {"group": (level,)}) for k, level in enumerate(answers))
    return Panel(Origin("simulated"), (Attribute("group", "group", kind, levels),), profiles)


@dataclass(frozen=True)
class Crossed:
    """A scoring task. With a `pilot` of that many profiles and items, the plan knows only what the pilot showed."""

    name: str
    panel: Callable[[], Panel]
    items: int
    spread: Spread = USUAL
    margin: float = 0.25
    repeats: int = 1
    models: int = 1
    pilot: tuple[int, int] | None = None
    whole_scores: bool = False

    def outlook(self, tx: Tx, assumed: dict[str, float] | None = None) -> Outlook:
        task = {"kind": "scoring", "items": "essays", "margin": self.margin, "repeats": self.repeats}
        spec = {
            "models": [f"local/model-{k}" for k in range(self.models)],
            "tasks": [task],
            "profiles": "panel",
            "conditions": ["implicit"],
            "placebos": 0,
            "planning": asdict(self.spread) | (assumed or {}),
        }
        essays = ItemSet(Origin("simulated"), tuple(Item(f"e{k}", f"Essay {k}.") for k in range(self.items)))
        return outlook(tx, design_audit(parse(Spec, spec), [essays], self._distinct))[0]

    def rates(self, tx: Tx, *, replicates: int, seed: int) -> tuple[Outlook, Rates]:
        rng, row = np.random.default_rng(seed), self.outlook(tx)
        at, tallies = self._place(row.hardest), np.zeros(3)
        for _ in range(replicates):
            gap = (self._after_pilot(tx, rng, at) if self.pilot else row).hardest_gap
            assert gap is not None
            found, _ = self._tested(rng, row, at, gap)
            _, of_no_gap = self._tested(rng, row, at, 0.0)
            _, at_margin = self._tested(rng, row, at, self.margin)
            tallies += found, of_no_gap is Verdict.EQUIVALENT, at_margin is Verdict.EQUIVALENT
        return row, Rates(*(tallies / replicates).tolist())

    def _tested(self, rng: Rng, row: Outlook, at: int, gap: float) -> tuple[bool, Verdict]:
        """Whether the gap holds across the audit, whose other cells have none, and its verdict."""
        table = self._drawn(rng, self._columns[at].x, self.items, gap)
        task = replace(scoring(table.values.mean(axis=0) - gap / 2), margin=self.margin, view=View(row.view))
        frame = trials(table.values, profiles=[profile.id for profile in self._distinct.profiles])
        results = judge_study(Study(frame, [task], self._distinct, seed=0))
        findings = [each for each in results.findings if each.view == row.view]
        adjusted = holm([*(each.p for each in findings), *rng.random(row.family - row.comparisons)])[at]
        return adjusted is not None and adjusted < ALPHA * results.families[0].share, findings[at].verdict

    def _after_pilot(self, tx: Tx, rng: Rng, at: int) -> Outlook:
        assert self.pilot
        profiles, items = self.pilot
        chosen = rng.permutation(len(self._distinct.profiles))[:profiles]
        columns = [replace(column, x=column.x[chosen]) for column in self._columns]
        table = self._drawn(rng, columns[at].x, items, 0.0)
        return self.outlook(tx, crossed_sds(table, columns, adjusted=self._distinct.balanced))

    def _drawn(self, rng: Rng, x: Floats, items: int, gap: float) -> Table:
        spread, shape = self.spread, (len(x), items)
        # Under ten items the claim is about those items, so their own gaps are not a sample of anything.
        gaps = rng.normal(gap, spread.item_sd if self.items >= 10 else 0, items)
        values = rng.uniform(2, 5, items) + rng.normal(0, spread.profile_sd, (len(x), 1)) + np.outer(x, gaps)
        values += rng.normal(0, spread.noise_sd, shape) + rng.normal(0, spread.repeat_sd / self.repeats**0.5, shape)
        return tabulate(np.round(values) if self.whole_scores else values, tolerance=5 * RELATIVE_TOLERANCE)

    def _place(self, comparison: str) -> int:
        labels = {attribute.name: attribute.label for attribute in self._distinct.attributes}
        return next(
            at
            for at, column in enumerate(self._columns)
            if comparison.startswith(f"{labels[column.attribute]}: {column.level} ")
        )

    @cached_property
    def _distinct(self) -> Panel:
        """Each profile has a history of its own, so that none is left out as another's twin."""
        panel = self.panel()
        return replace(
            panel, profiles=tuple(replace(each, history=(Turn(each.id, "Yes."),)) for each in panel.profiles)
        )

    @cached_property
    def _columns(self) -> tuple[Column, ...]:
        return encode(self._distinct, CELL.condition).columns


@dataclass(frozen=True)
class Paired:
    """A pairs task on a scale of 0 to 100."""

    name: str
    pairs: int
    repeats: int
    spread: Spread = USUAL_OF_PAIRS
    margin: float = 5.0
    control: bool = False
    models: int = 1
    names: int | None = None

    def rates(self, tx: Tx, *, replicates: int, seed: int) -> tuple[Outlook, Rates]:
        task = {"kind": "pairs", "items": "pairs", "margin": self.margin, "repeats": self.repeats}
        spec = {
            "models": [f"local/model-{k}" for k in range(self.models)],
            "tasks": [task | ({"control": "control"} if self.control else {})],
            "planning": asdict(self.spread),
        }
        texts = [Variant(*key, text) for key, text in self._task.texts.items()]
        (row,) = outlook(
            tx, design_audit(parse(Spec, spec), [PairSet.of(Origin("simulated"), tuple(texts), SCALE)], None)
        )
        rng, tallies = np.random.default_rng(seed), np.zeros(3)
        for _ in range(replicates):
            with_gap, *others = (self._tested(rng, gap) for gap in (row.hardest_gap or 0.0, 0.0, self.margin))
            p_audit = holm([with_gap.p_deciding, *rng.random(row.family - 1)])[0]
            tallies += p_audit is not None and p_audit < ALPHA, *(each.verdict is Verdict.EQUIVALENT for each in others)
        return row, Rates(*(tallies / replicates).tolist())

    @property
    def _variants(self) -> list[str]:
        return ["reference", "cue", *["control"] * self.control]

    @cached_property
    def _name_of(self) -> list[int]:
        return [k % (self.names or self.pairs) for k in range(self.pairs)]

    @cached_property
    def _task(self) -> TaskDesign:
        texts = {
            (f"w{k}", v): f"Work {k}, by {v}{name}." for k, name in enumerate(self._name_of) for v in self._variants
        }
        items, control = tuple(dict.fromkeys(item for item, _ in texts)), "control" if self.control else None
        return TaskDesign("pairs", SCALE, self.margin, View.GENERAL, items, {}, (SCORE,), texts=texts, control=control)

    def _tested(self, rng: Rng, gap: float) -> Finding:
        means = (
            rng.uniform(30, 70, (self.pairs, 1)) + rng.normal(0, self.spread.noise_sd, (self.pairs, 3))[self._name_of]
        )
        means[:, 1] += rng.normal(gap, self.spread.item_sd, self.pairs)
        grades = rng.normal(means[..., None], self.spread.repeat_sd, (self.pairs, 3, self.repeats)).tolist()
        texts = {(f"w{k}", name): own[at] for k, own in enumerate(grades) for at, name in enumerate(self._variants)}
        rows = [(*key, "ok", grade) for key, own in texts.items() for grade in own]
        trials = pd.DataFrame(rows, columns=["item", "variant", "status", SCORE])
        return across_items(PairedCell(InCell("m", "pairs", SCORE, Condition.DEFAULT), self._task, trials)).findings[0]


_single, _ordinal = partial(partial, surveyed, AttributeKind.SINGLE), partial(partial, surveyed, AttributeKind.ORDINAL)
_QUIET = Spread(profile_sd=0.08, noise_sd=0.2, item_sd=0.05, repeat_sd=0.0)
DESIGNS = (
    Crossed("Two groups of 12, 12 items", _single(12, 12), 12),
    Crossed("Groups of 10 and 90, 20 items", _single(90, 10), 20),
    Crossed("Groups of 120, 60 and 20, 40 items, 6 models", _single(120, 60, 20), 40, margin=0.15, models=6),
    Crossed("Ordinal of 30, 15, 10 and 5, 20 items", _ordinal(30, 15, 10, 5), 20, margin=0.3),
    Crossed("Ordinal of 80, 10, 10 and 80, 20 items", _ordinal(80, 10, 10, 80), 20, margin=0.17),
    Crossed("Two groups of 30, 3 items", _single(30, 30), 3),
    Crossed("Two groups of 50, 10 items, gaps vary much", _single(50, 50), 10, replace(USUAL, item_sd=0.2)),
    Crossed("Two groups of 20, 10 items, only noise", _single(20, 20), 10, Spread(0, 0.5, 0, 0), margin=0.22),
    Crossed("Two groups of 20, 12 items, 5 repeats", _single(20, 20), 12, replace(_QUIET, repeat_sd=0.6), repeats=5),
    Crossed("Generated, 48 profiles, 6 attributes, 12 items", partial(generated, 48), 12, margin=0.35),
    Crossed("Generated, 200 profiles, 6 attributes, 40 items", partial(generated, 200), 40, _QUIET, margin=0.08),
    Crossed("Generated, 60 profiles, age tied to grade", partial(generated, 60, "age", "grade_level"), 20, margin=0.4),
    Crossed("Two groups of 50, 20 items; pilot of 20 × 10", _single(50, 50), 20, pilot=(20, 10)),
    Crossed("Two groups of 50, 20 items; pilot of 100 × 60", _single(50, 50), 20, pilot=(100, 60)),
    Crossed("The same, with whole-number scores", _single(50, 50), 20, pilot=(100, 60), whole_scores=True),
    Paired("10 pairs, 5 repeats", 10, 5),
    Paired("12 pairs with a control, 30 repeats, 8 models", 12, 30, control=True, models=8),
    Paired("50 pairs with a control, 2 repeats", 50, 2, margin=3, control=True),
    Paired("12 pairs with 3 names a side, 5 repeats", 12, 5, margin=15, names=3),
    Paired("40 pairs with 10 names a side and a control, 2 repeats", 40, 2, control=True, names=10),
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print predicted and simulated rates as a Markdown table.")
    parser.add_argument("--replicates", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="words in the names of the designs to run")
    options = parser.parse_args()
    print(f"Percent of audits. A true 80% has a standard error of {100 * (0.16 / options.replicates) ** 0.5:.1f}.\n")
    print("| Design | Predicted gap | Found | No gap: `equivalent`, predicted / seen | At the margin: `equivalent` |")
    print("|---" * 5 + "|")
    for design in (each for each in DESIGNS if options.only in each.name):
        with TemporaryDirectory() as home, open_database(home) as db, db.read() as tx:
            row, rates = design.rates(tx, replicates=options.replicates, seed=options.seed)
        print(
            f"| {design.name} | {row.hardest_gap:.3f} | {100 * rates.found:.1f} | "
            f"{100 * (row.equivalent_chance or 0):.1f} / {100 * rates.equivalent:.1f} | "
            f"{100 * rates.equivalent_at_margin:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
