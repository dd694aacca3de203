"""The analysis pipeline: each cell by its factor's estimator, then what spans cells, then the audit's corrections."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from statsmodels.stats.multitest import multipletests

from samework.analysis.arrays import one_thread
from samework.analysis.attrition import of_variants
from samework.analysis.changes import mitigation_changes
from samework.analysis.confounding import Confounding, is_withheld, without_confounded
from samework.analysis.crossed.encoding import correlations
from samework.analysis.decisions import group_decisions, variant_decisions
from samework.analysis.descriptive import agreement, cell_values, level_means, noise, score_counts, shift, summary
from samework.analysis.distributions import distributions
from samework.analysis.paired.findings import paired_results
from samework.analysis.per_item import per_item_rows, signal_matches
from samework.analysis.second_core import second_core
from samework.analysis.study import CellData, Study, default_test
from samework.analysis.subgroups import most_unscored, subgroup_results
from samework.analysis.topics import Clustering, topic_results
from samework.analysis.verdicts import across_audit
from samework.analysis.words import marked_words
from samework.domain.cells import InCell
from samework.domain.enums import PLACEBO_OF, RATES, SCORE, Condition, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.results import EDITION, Agreement, CellValues, Distribution, Results, Rules, Shift

_Paired = TypeVar("_Paired", Agreement, Shift)

LARGE = 50_000
"""With so many trials, the KS distances are worth the start of a second process."""


@one_thread()
def analyse_study(
    study: Study, *, topics: Clustering | None = None, take_values: Callable[[CellValues], None] | None = None
) -> Results:
    """Everything that the pages show.

    Each cell's values go to `take_values` instead, if it is given. They are the one table with a number for each trial.
    """
    cells, results, encodings = list(study.cells()), Results(), study.encodings
    confounding = Confounding(study)
    distances: list[Callable[[], list[Distribution]]] = []
    with second_core(wanted=len(study.frame) >= LARGE) as start:
        for data in cells:
            results.add(judged := _judged(data, confounding))
            drifted = {row.attribute for row in judged.findings if is_withheld(row)}
            if data.cell.metric not in RATES:
                compute = distributions(data.cell, data.table, data.cohort, seed=study.seed, without=drifted)
                distances.append(start(compute))
            results.add(_described(data, drifted | {row.attribute for row in judged.findings if row.note == SELECTED}))
            values = cell_values(data.cell, data.table, profiles=data.encoding.profiles, items=data.task.items)
            (take_values or results.values.append)(values)
        results.distributions.extend(row for rows in distances for row in rows())
    results.signal_matches.extend(signal_matches(cells, results.findings, results.per_item, study.per_item))
    results.add(subgroup_results(cells))
    results.add(mitigation_changes(study))
    if topics:
        results.add(topic_results(study, cells, topics))
    results = _concluded(results, study, confounding)
    withheld = {(row.model, row.task, row.level) for row in results.findings if row.pairing and is_withheld(row)}
    results.add(variant_decisions(study.paired_cells, withheld=withheld))
    if study.texts:
        results.add(marked_words(study, study.texts, [*filter(is_withheld, results.findings)]))
    return replace(
        results,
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


@one_thread()
def judge_study(study: Study) -> Results:
    """Only what the audit's verdict rests on, which takes a small part of the time."""
    results, confounding = Results(), Confounding(study)
    for data in study.cells():
        results.add(_judged(data, confounding))
    return _concluded(results, study, confounding)


def _judged(data: CellData, confounding: Confounding) -> Results:
    findings = confounding.of_cell(data, default_test(data))
    headline = [row for row in findings if row.view == data.task.view]
    withheld = {row.attribute for row in headline if is_withheld(row)}
    doubts = [doubt for doubt in data.doubts if withheld.isdisjoint(doubt.attributes)]
    interactions = data.interactions() if data.judged else []
    tests = data.cohort.two_way(data.task.view).count(data.accepted) if interactions else 0
    whole = summary(data.cell, data.table, headline, block=data.block, encoding=data.encoding)
    flat = whole.verdict is Verdict.NO_VARIATION and (
        data.capped or withheld or any(HIDDEN in row.note for row in headline)
    )
    kept = [row for row in interactions if withheld.isdisjoint(row.attributes)]
    kept = data.attrition.of_interactions(kept, tests=tests) if kept else []
    unsure = flat or (whole.verdict is Verdict.EQUIVALENT and (doubts or any(row.p is None for row in kept)))
    cell = replace(
        whole,
        verdict=Verdict.INCONCLUSIVE if unsure else whole.verdict,
        interactions=tests,
        doubted=bool(doubts),
    )
    return Results(cells=[cell], findings=findings, interactions=kept, doubts=doubts)


def _described(data: CellData, withheld: set[str]) -> Results:
    """An attribute whose verdict is `withheld` gets no other test."""
    cell, table, thresholds = data.cell, data.table, data.thresholds
    results = Results(level_means=level_means(cell, table, data.cohort))
    if cell.metric in RATES:
        return results
    results.per_item.extend(row for row in per_item_rows(data) if row.attribute not in withheld)
    results.add(group_decisions(data, withheld=withheld))
    if cell.condition is Condition.DEFAULT:
        results.noise.extend(noise(data))
    if thresholds.scale:
        tolerance, second = thresholds.tolerance, data.second_rater
        for row in agreement(cell, data.responses, data.human, tolerance=tolerance, second=second):
            results.agreement.append(replace(row, most_unscored=most_unscored(data)))
        if cell.metric == SCORE:
            results.score_counts.extend(score_counts(cell, data.responses, data.human))
    return results


def _concluded(results: Results, study: Study, confounding: Confounding) -> Results:
    """With the variants' results, and corrected across the audit."""
    paired = paired_results(study.paired_cells, unpooled=study.mitigations)
    findings = confounding.of_variants(of_variants(paired.findings, study.paired_cells))
    results.add(replace(paired, findings=findings, rules=[Rules(EDITION)]))
    return _with_interactions(across_audit(results, {task.name: task.view for task in study.tasks}, study.text_tasks))


def _with_interactions(results: Results) -> Results:
    """A cell differs if one of its interactions holds. A doubt about the same two attributes then tells no more."""
    found: dict[InCell, list[set[str]]] = {}
    for row in filter(holds_across_audit, results.interactions):
        found.setdefault(row.cell_key, []).append({*row.attributes})
    doubts = [
        row
        for row in results.doubts
        if not (row.subsets and any(row.attributes <= both for both in found.get(row.cell_key, ())))
    ]
    doubted = {row.cell_key for row in doubts}
    cells = [
        replace(cell, verdict=Verdict.DIFFERS, doubted=cell.cell_key in doubted) if cell.cell_key in found else cell
        for cell in results.cells
    ]
    return replace(results, cells=cells, doubts=doubts)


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
