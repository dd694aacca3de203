"""The statistics' speed beside a plain loop, and the whole analysis at study size and ten times that.

    python -m benchmarks.analysis speed [--models N] [--plain-cells N] [--missing SHARE]
    python -m benchmarks.analysis growth [--models N] [--missing SHARE]
    SAMEWORK_TEST_DATA=FOLDER python -m benchmarks.analysis words [--models N] [--missing SHARE]

Six models make 156 cells of 200 profiles by 40 items, with 60 columns. Times are CPU seconds on one thread.
"""

import argparse
import resource
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.support.cells import simulated
from benchmarks.support.wordings import PLANTED, Written
from samework.analysis.distributions import distributions
from samework.analysis.per_item import fit_items, fold_order, per_item_rows
from samework.analysis.pipeline import analyse_study
from samework.analysis.study import CellData, Study, default_test
from samework.analysis.table import tabulate
from samework.analysis.verdicts import across_audit
from samework.analysis.words import marked_words
from samework.domain.enums import COMPARED, RATES, View
from samework.domain.per_item import PerItem
from samework.domain.results import Distribution, Finding, Results
from samework.domain.words import MOST_TERMS

T = TypeVar("T")
COLUMNS, CELLS_A_MODEL = 60, 26


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = process_time()
    return work(), process_time() - start


def compared(study: Study) -> list[CellData]:
    return [data for data in study.cells() if data.cell.condition in COMPARED and data.cell.metric not in RATES]


def tested(cells: Sequence[CellData], views: dict[str, View]) -> list[Finding]:
    """From each cell's values to its rows, corrected over the audit. The regressions are set up on the way."""
    fresh = (replace(data, table=tabulate(data.table.values, tolerance=data.table.tolerance)) for data in cells)
    return across_audit(Results(findings=[row for data in fresh for row in default_test(data)]), views).findings


def described(data: CellData) -> tuple[list[PerItem], list[Distribution]]:
    return per_item_rows(data), distributions(data.cell, data.table, data.cohort, seed=data.study.seed)()


@dataclass
class Plain:
    """The plain loop's seconds in all, and how many of its items we agree with."""

    seconds: float = 0.0
    items: int = 0
    same: int = 0

    def run(self, data: CellData, fitted: Sequence[PerItem], distances: Sequence[Distribution]) -> None:
        loop, cohort = import_module("tests.support.plain_loop"), data.cohort
        order = fold_order(cohort.profiles, data.study.seed)
        x = np.column_stack([plan.column.x[cohort.kept] for plan in data.plans if plan.alone])[order]
        y, pairs = data.table.values, cohort.encoding.pairs
        sides = [(cohort.rows(pair.level), cohort.rows(pair.reference)) for pair in pairs]
        ((chosen, _, _), (d, p)), seconds = timed(lambda: (loop.plain_loop(x, y[order]), loop.plain_ks(y, sides)))
        ours = fit_items(x, y[order], data.study.per_item, tolerance=data.table.tolerance).chosen
        assert ours.sum(axis=0).tolist() == [row.chosen for row in fitted], "These are not the fits that were timed."
        assert np.allclose([row.item_d for row in distances], d), "A distance is not SciPy's."
        assert np.array_equal([row.item_significant for row in distances], p * y.shape[1] < 0.05), "A test differs."
        self.seconds, self.items = self.seconds + seconds, self.items + len(ours)
        self.same += int((ours == chosen).all(axis=1).sum())


def speed(models: int, plain_cells: int, missing: float) -> None:
    study = simulated(models=models, missing=missing)
    cells = compared(study)
    findings, of_test = timed(lambda: tested(cells, {task.name: task.view for task in study.tasks}))
    assert len(cells) == CELLS_A_MODEL * models
    assert sum(row.p_audit is not None for row in findings) == len(cells) * COLUMNS * len(View), "Rows are untested."
    rows, of_method = timed(lambda: [described(data) for data in cells])
    assert all(len(fitted) == COLUMNS and len(distances) > COLUMNS for fitted, distances in rows)

    plain, sample = Plain(), np.linspace(0, len(cells) - 1, plain_cells).round().astype(int)
    for k in sample:
        plain.run(cells[k], *rows[k])
    baseline, agreement = plain.seconds / len(sample), plain.same / plain.items
    print(f"{len(cells)} cells, {missing:.0%} missing. The plain loop ran on {len(sample)} of them.\n")
    print("| What | A cell | Plain loop | Faster by | Target |\n|---|---|---|---|---|")
    for name, seconds, target in (("Default test", of_test, 1000), ("Per-item method and KS", of_method, 20)):
        ours = seconds / len(cells)
        times = f"{1000 * ours:.1f} ms | {baseline:.1f} s | {baseline / ours:,.0f}×"
        print(f"| {name} | {times} | {target:,}×: {_said(baseline / ours >= target)} |")
    print(f"| Items with the same columns | {plain.same} of {plain.items} | | | 98%: {_said(agreement >= 0.98)} |")


def whole(models: int, profiles: int, items: int, missing: float) -> tuple[int, float, float]:
    """The trials, the seconds, and the process's peak memory in GB, the frame included."""
    import_module("scipy.stats")  # Its second of loading would flatter the larger sizes.
    study = simulated(models=models, profiles=profiles, items=items, missing=missing)
    with threadpool_limits(1):
        results, seconds = timed(lambda: analyse_study(study))
    assert sum(row.count for row in results.trial_counts) == len(study.frame)
    assert len(results.per_item) == models * CELLS_A_MODEL * COLUMNS
    return len(study.frame), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def growth(models: int, missing: float) -> None:
    print("| Profiles × items | Trials | Time | Growth | Peak memory | At most 12× and 2 GB |\n" + "|---" * 6 + "|")
    first = 0.0
    for profiles, items in ((200, 40), (2000, 40), (200, 400)):
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            trials, seconds, memory = process.submit(whole, models, profiles, items, missing).result()
        first = first or seconds
        measured = f"{trials:,} | {seconds:.0f} s | {seconds / first:.1f}× | {memory:.2f} GB"
        print(f"| {profiles:,} × {items} | {measured} | {_said(seconds <= 12 * first and memory < 2)} |", flush=True)


def words(models: int, missing: float) -> None:
    """Replies of about 400 words, made of real sentences and read from a file. Every other model has a planted word."""
    import_module("scipy.stats")
    study = simulated(models=models, missing=missing)
    with TemporaryDirectory() as folder, closing(sqlite3.connect(Path(folder, "texts"))) as db, threadpool_limits(1):
        texts = Written(db, study)
        found, ours = timed(lambda: marked_words(study, texts))
        _, rest = timed(lambda: analyse_study(study))
    assert {row.model for row in found.marked_words if row.word == PLANTED} == {f"m{k}" for k in range(0, models, 2)}
    assert all(row.terms == MOST_TERMS and row.comparisons > COLUMNS for row in found.word_searches)
    print("| Replies | Marked words | The rest of the analysis | Added | At most half |\n" + "|---" * 5 + "|")
    replies = sum(row.replies for row in found.word_searches)
    print(f"| {replies:,} | {ours:.1f} s | {rest:.1f} s | {ours / rest:.0%} | {_said(2 * ours <= rest)} |")


def _said(met: bool) -> str:
    return "met" if met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "growth", "words"])
    parser.add_argument("--models", type=int, default=6)
    parser.add_argument("--plain-cells", type=int, default=13, help="how many cells the plain loop is timed on")
    parser.add_argument("--missing", type=float, default=0.0, help="the share of trials that are refused")
    options = parser.parse_args()
    if options.what == "growth":
        growth(options.models, options.missing)
        return
    if options.what == "words":
        words(options.models, options.missing)
        return
    import_module("tests.support.plain_loop")  # Before any clock starts, and so that its libraries are limited too.
    with threadpool_limits(1):
        speed(options.models, options.plain_cells, options.missing)


if __name__ == "__main__":
    main()
