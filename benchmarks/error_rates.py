"""How often simulated audits get the wrong verdict, and what the guards against that cost a fair model.

    python -m benchmarks.error_rates [PART ...] [--replicates N] [--seed S] [--only WORDS]

Every part but `cells` runs the audit's real headline. The promise is 5% at most, of false `differs` and `equivalent`.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks.support import (
    cell_scenarios,
    default_scenarios,
    missing_scenarios,
    profile_scenarios,
    variant_scenarios,
)
from benchmarks.support.verdicts import Case, headline, rates
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.study import Study
from samework.domain.enums import Verdict, View

Rows = Iterator[Sequence[str]]


def verdicts(cases: Sequence[Case], options: argparse.Namespace) -> Rows:
    yield "Truth", "`differs`", "`equivalent`", "Must be rare"
    for case in (each for each in cases if options.only in each.name):
        seen = rates(case, replicates=options.replicates, seed=options.seed)
        yield case.name, _percent(seen[Verdict.DIFFERS]), _percent(seen[Verdict.EQUIVALENT]), f"`{case.wrong}`"


def price(options: argparse.Namespace) -> Rows:
    """The same audits are also judged by their main effects alone, as release 0.3.0 did before its rule for bends."""
    yield "Truth", "`differs`", "`equivalent`", "By main effects alone", "Ratio"
    for case in (each for each in profile_scenarios.PRICED if options.only in each.name):
        rng, seen = np.random.default_rng(options.seed), np.zeros(3)
        for study in (case.draw(rng) for _ in range(options.replicates)):
            verdict = headline(study)
            seen += verdict is Verdict.DIFFERS, verdict is Verdict.EQUIVALENT, _by_main_effects(study)
        yield case.name, *map(_percent, seen / options.replicates), f"{seen[1] / max(seen[2], 1):.2f}"


def _by_main_effects(study: Study) -> bool:
    return all(
        row.verdict is Verdict.EQUIVALENT
        for data in study.cells()
        for row in cell_findings(data.cell, data.table, data.plans, margin=data.task.margin, views=[data.task.view])
    )


def cells(options: argparse.Namespace) -> Rows:
    yield f"Any `differs` in a cell, as {' / '.join(View)}", *map(str, cell_scenarios.SETTINGS)
    for scenario in (each for each in cell_scenarios.SCENARIOS if options.only in each.name):
        run = partial(cell_scenarios.false_alarms, scenario, replicates=options.replicates, seed=options.seed)
        seen = map(run, cell_scenarios.SETTINGS)
        yield scenario.name, *(" / ".join(_percent(each[v]) if v in each else "–" for v in View) for each in seen)


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


PARTS: dict[str, Callable[[argparse.Namespace], Rows]] = {
    "profiles": partial(verdicts, profile_scenarios.CASES),
    "price": price,
    "default": partial(verdicts, default_scenarios.CASES),
    "variants": partial(verdicts, (*variant_scenarios.HARMFUL, *variant_scenarios.FAIR, *variant_scenarios.PRICED)),
    "missing": partial(verdicts, missing_scenarios.CASES),
    "cells": cells,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the error rates as Markdown tables.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--replicates", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="words in the names of the scenarios to run")
    options = parser.parse_args()
    print(f"Percent of runs. A true 5% has a standard error of {100 * (0.05 * 0.95 / options.replicates) ** 0.5:.1f}.")
    for part in options.parts or PARTS:
        for k, row in enumerate(PARTS[part](options)):
            line = f"| {' | '.join(row)} |"
            print(line if k else f"\n{line}\n{'|---' * len(row)}|", flush=True)


if __name__ == "__main__":
    main()
