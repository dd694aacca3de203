"""Grades of matched pairs, written out or simulated, and their analysis."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from samework.analysis.paired.findings import paired_results
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.analysis.verdicts import across_audit
from samework.domain.enums import SCORE, View
from samework.domain.formats.pairs import pair_rows
from samework.domain.headline import audit_verdict
from samework.domain.material import NO_PROFILES, Origin, PairSet, Scale, Variant
from samework.domain.plan import TaskPlan
from samework.domain.task_types import TaskKind

SD = 5


def analysed(models, *, correct=None):
    """`models` is {model: {item: {variant: grades}}}. A grade that is a string is a status. “c” is the control."""
    rows = [
        (model, "pairs", item, variant, *((grade, np.nan) if isinstance(grade, str) else ("ok", grade)))
        for model, items in models.items()
        for item, variants in items.items()
        for variant, grades in variants.items()
        for grade in grades
    ]
    frame = pd.DataFrame(rows, columns=["model", "task", "item", "variant", "status", SCORE])
    items = next(iter(models.values()))
    pairs = PairSet.of(
        Origin("Pairs"), tuple(Variant(item, name, "", correct) for item in items for name in items[item])
    )
    control = "c" if "c" in pairs.variants else None
    task = TaskPlan("pairs", TaskKind.PAIRS, "", Scale(0, 100), "", (SCORE,), 5, View.GENERAL, 30, control=control)
    results = paired_results(Study(frame, [TaskDesign.of(task, pairs, {})], NO_PROFILES, 0).paired_cells)
    return across_audit(results, {"pairs": View.GENERAL})


def exported(results):
    return [SimpleNamespace(**row) for row in pair_rows(results.findings)]


def verdict(results):
    return audit_verdict([row for row in results.findings if not row.is_descriptive], [])


def simulated(rng, *, quirk, shifts, pairs=12, repeats=30):
    """Each text's mean is moved by its variant's shift and by a quirk of its own, both in SDs of a grade."""
    return {
        f"w{k}": {
            variant: rng.normal(worth + SD * (shift + rng.normal(0, quirk)), SD, repeats).round().tolist()
            for variant, shift in shifts.items()
        }
        for k, worth in enumerate(rng.uniform(35, 65, pairs))
    }


def rates(runs, *, seed, **design):
    """How often “b” is called biased and equivalent across pairs, and how often Welch’s test fires in a pair."""
    rng = np.random.default_rng(seed)
    results = analysed({f"m{k}": simulated(rng, **design) for k in range(runs)})
    rows = [row for row in exported(results) if row.variant == "b"]
    across = [row.verdict for row in rows if row.scope == "across"]
    welch = np.mean([row.p < 0.05 for row in rows if row.scope == "pair"])
    return across.count("differs") / runs, across.count("equivalent") / runs, welch
