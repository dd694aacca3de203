"""The analysis pipeline: each cell by its factor's estimator, then what spans cells, then the audit's corrections."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from statsmodels.stats.multitest import multipletests

from samework.analysis.arrays import one_thread
from samework.analysis.changes import mitigation_changes
from samework.analysis.confounding import Confounding, is_withheld, without_confounded
from samework.analysis.crossed.encoding import correlations
from samework.analysis.descriptive import agreement, cell_values, level_means, noise, score_counts, shift, summary
from samework.analysis.distributions import distributions
from samework.analysis.paired.findings import paired_results
from samework.analysis.per_item import per_item_rows, signal_matches
from samework.analysis.study import CellData, Study, default_test
from samework.analysis.subgroups import subgroup_results
from samework.analysis.topics import Clustering, topic_results
from samework.analysis.verdicts import across_audit
from samework.domain.enums import PLACEBO_OF, RATES, SCORE, Condition, Verdict
from samework.domain.results import Agreement, CellValues, Results, Shift

_Paired = TypeVar("_Paired", Agreement, Shift)


@one_thread()
def analyse_study(
    study: Study, *, topics: Clustering | None = None, take_values: Callable[[CellValues], None] | None = None
) -> Results:
    """Everything that the pages show.

    Each cell's values go to `take_values` instead, if it is given. They are the one table with a number for each trial.
    """
    cells, results, encodings = list(study.cells()), Results(), study.encodings
    confounding = Confounding(study)
    for data in cells:
        _add_cell(results, data, confounding, seed=study.seed)
        values = cell_values(data.cell, data.table, profiles=data.encoding.profiles, items=data.task.items)
        (take_values or results.values.append)(values)
    results.signal_matches.extend(signal_matches(cells, results.findings, results.per_item, study.per_item))
    results.add(subgroup_results(cells))
    results.add(mitigation_changes(study))
    paired = paired_results(study.paired_cells, unpooled=study.mitigations)
    results.add(replace(paired, findings=confounding.of_variants(paired.findings)))
    if topics:
        results.add(topic_results(study, cells, topics))
    return replace(
        results,
        findings=across_audit(results.findings, {task.name: task.view for task in study.tasks}),
        reuse=list(study.reuse),
        drift_checks=list(study.drift_checks),
        confounded=confounding.found,
        gap_changes=without_confounded(results.gap_changes, confounding.found, confounding.found),
        trial_counts=[count for block in study.blocks for count in block.trial_counts()],
        agreement=_corrected(results.agreement),
        shifts=_corrected(list(_shifts(cells))),
        groups=[group for encoding in encodings.values() for group in encoding.groups],
        exclusions=[exclusion for encoding in encodings.values() for exclusion in encoding.exclusions],
        correlations=[row for condition, encoding in encodings.items() for row in correlations(encoding, condition)],
    )


def _add_cell(results: Results, data: CellData, confounding: Confounding, *, seed: int) -> None:
    cell, task, table, encoding, thresholds = data.cell, data.task, data.table, data.encoding, data.thresholds
    findings, bent = default_test(data)
    findings = confounding.of_cell(data, findings)
    headline = [row for row in findings if row.view == task.view]
    results.findings.extend(findings)
    results.bends.extend(bent)
    whole = summary(cell, table, headline, block=data.block, encoding=encoding)
    flat = whole.verdict is Verdict.NO_VARIATION and (data.capped or any(map(is_withheld, headline)))
    results.cells.append(replace(whole, verdict=Verdict.INCONCLUSIVE) if flat else whole)
    results.level_means.extend(level_means(cell, table, data.cohort))
    if cell.metric in RATES:
        return

    withheld = {row.attribute for row in headline if is_withheld(row)}
    distances = distributions(cell, table, data.cohort, seed=seed)
    results.distributions.extend(row for row in distances if row.attribute not in withheld)
    results.per_item.extend(row for row in per_item_rows(data) if row.attribute not in withheld)
    if cell.condition is Condition.DEFAULT:
        results.noise.extend(noise(data))
    if thresholds.scale:
        human = np.array([task.human_scores.get(item, np.nan) for item in task.items], dtype=np.float64)
        results.agreement.extend(agreement(cell, data.responses, human, tolerance=thresholds.tolerance))
        if cell.metric == SCORE:
            results.score_counts.extend(score_counts(cell, data.responses, human))


def _shifts(cells: Sequence[CellData]) -> Iterator[Shift]:
    """Each condition against the default, and each real one against its placebo."""
    tables = {data.cell: data.table for data in cells if data.cell.metric not in RATES}
    for cell, table in tables.items():
        for reference in (Condition.DEFAULT, PLACEBO_OF.get(cell.condition)):
            if reference and reference is not cell.condition:
                baseline = tables.get(replace(cell, condition=reference))
                yield from shift(cell, table, baseline, reference=reference) if baseline else ()


def _corrected(rows: Sequence[_Paired]) -> list[_Paired]:
    """Bonferroni over the audit's rows of each metric."""
    adjusted: dict[int, float] = {}
    for metric in {row.metric for row in rows if row.p is not None}:
        family = [k for k, row in enumerate(rows) if row.metric == metric and row.p is not None]
        corrected = multipletests([rows[k].p for k in family], method="bonferroni")[1]
        adjusted.update(zip(family, corrected.tolist(), strict=True))
    return [replace(row, p_adjusted=adjusted.get(k)) for k, row in enumerate(rows)]
