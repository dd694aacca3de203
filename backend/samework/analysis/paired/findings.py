"""The paired estimator's findings: a paired t across items and cues, and Welch's test within one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import fsum, sqrt
from statistics import fmean
from typing import Any

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.screen import SCREEN_ALPHA
from samework.analysis.inference import Estimate, Estimates, combined
from samework.analysis.paired.cell import Pair, PairedCell
from samework.analysis.paired.sample import variance
from samework.analysis.paired.screen import hidden_gaps, stuck_grades
from samework.analysis.verdicts import in_doubt, judge
from samework.domain.cues import FEW_CUES
from samework.domain.doubts import SCREENED, Doubt
from samework.domain.enums import RATES, REASSURING, SCORE, Contrast, Verdict, View
from samework.domain.follow_ups import CAPPED
from samework.domain.pairs import ALL_MODELS, CONVENTIONS, POOLED
from samework.domain.results import Finding, Pairing, Results, gravest_rate
from samework.domain.text import count_of
from samework.domain.thresholds import MIN_ITEMS

_AT_BOUND = "The {grade}s are at the scale’s {bound}, where a gap can’t show. That is no sign of fairness."
_LOPSIDED = "Replies with no {grade} fell on one side, so the {grade}s that remain may not be comparable."
_LOST = "Calls with no reply fell on one side, so the {grade}s that remain may not be comparable."
_WITHHELD = "A gap in replies with no {grade} is not ruled out."
_CONTROL = "The control is a harmless rewording: its gap is never a bias."
_LIKE_CONTROL = "The gap does not stand against the control, so rewording alone may explain it."
_CONSTANTS = "Each text always got the same {}, so there is a gap but no t."
_SAME_GAP = "Every pair has the same gap, so there is no t."
_POOLED = "Every model’s grades in one heap, as if all were independent. It is not a finding."

_Test = tuple[Finding, Estimate | None]
"""A finding before its correction. One with no estimate has its verdict already."""


def paired_results(cells: Sequence[PairedCell], *, unpooled: Collection[str] = ()) -> Results:
    """Each model's findings, then each task's pooled ones, which leave out the models that are `unpooled`."""
    results, alpha = Results(), SCREEN_ALPHA / max(sum(len(data.cued) for data in cells), 1)
    for task in dict.fromkeys(data.task.name for data in cells):
        ours = [data for data in cells if data.task.name == task]
        for data in ours:
            results.add(across_items(data, alpha))
            results.findings.extend(_within_items(data))
            results.pair_grades.extend(data.grades.values())
            results.pair_accuracy.extend(data.accuracy() if data.cell.metric == SCORE else ())
        pooled = [data for data in ours if data.task.matched_pairs and data.leads and data.cell.model not in unpooled]
        results.findings.extend(_pooled(pooled))
    return results


def across_items(data: PairedCell, alpha: float = SCREEN_ALPHA) -> Results:
    """The findings on grades, their doubts and, where a side misses grades, those on the share of replies with none.

    Fisher's test takes repeats as independent, so by it one text that is always refused would pass for the cue's doing.
    """
    levels = [name for name in data.task.comparisons if data.pairs(name)]
    rates = [row for each in data.rates for row in _of_rate(each, levels)]
    results, capped = Results(), data.capped
    for row in _judged([paired_test(data, name) for name in levels]):
        doubt = _screened(data, row, alpha)
        row = _qualified(data, _with_pairing(row, doubted=bool(doubt)), gravest_rate(rates, row.level))
        results.findings.append(in_doubt(row, CAPPED) if capped and row.verdict is not Verdict.TOO_FEW else row)
        if doubt and not any((each.concern, each.variant) == (doubt.concern, doubt.variant) for each in results.doubts):
            results.doubts.append(doubt)
    results.findings.extend(rates if data.leads else ())
    return results


def _of_rate(data: PairedCell, levels: Sequence[str]) -> Iterator[Finding]:
    lacking = [name for name in levels if any(row.missing for pair in data.pairs(name) for row in pair)]
    return _judged([paired_test(data, name) for name in lacking])


def _screened(data: PairedCell, row: Finding, alpha: float) -> Doubt | None:
    if row.paired.is_control or not (row.within_margin or row.verdict is Verdict.NO_VARIATION):
        return None
    return stuck_grades(data, row.level) or hidden_gaps(data, row.level, alpha)


def paired_test(data: PairedCell, variant: str, means: Floats | None = None) -> _Test:
    """The paired t over the items' values. `means` stand in for the cell's own."""
    control, tolerance, grade = data.task.control, data.thresholds.tolerance, data.task.value_noun
    pairs, deltas = data.pairs(variant), data.gaps(variant, means)
    known = ~np.isnan(deltas)
    values = (side[known].tolist() for side in data.sides(variant, means))
    finding = _with_means(data, _untested(data, variant, "", pairs), *values)
    finding = _with_pairing(finding, cues=data.cues(variant, deltas).count)
    if finding.paired.attribute:  # It leaves out an item that lacks any one variant's value.
        finding = _with_pairing(finding, pairs=int(known.sum()))
    if (estimate := data.paired_t(variant, deltas)) is None:
        if narrow := data.paired_t(variant, deltas, these_words=True):
            return replace(_with_estimate(finding, narrow), p=None, note=FEW_CUES), None
        shortage = f"{count_of(int(known.sum()), 'pair has', 'pairs have')} {grade}s on both sides"
        return replace(finding, note=f"A claim about the cue needs {MIN_ITEMS} pairs, and {shortage}."), None
    repeats = [a.grades + b.grades for a, b in pairs if a.grades and b.grades]
    repeats_vary = means is None and data.cell.metric not in RATES and any(variance(own, tolerance) for own in repeats)
    if not repeats_vary and np.abs(deltas[known]).max() <= tolerance:
        return replace(finding, verdict=Verdict.NO_VARIATION), None
    finding = replace(_with_estimate(finding, estimate), note="" if estimate.se else _SAME_GAP)
    if control and variant != control and control in data.task.comparisons and data.pairs(control):
        if rival := data.paired_t(variant, np.where(known, data.deltas(variant, control, means), np.nan)):
            low, high = rival.interval()
            numbers = {"control_ci_low": low, "control_ci_high": high, "control_p": rival.p}
            return _with_pairing(finding, control_delta=rival.value, **numbers), estimate
        finding = _noted(finding, f"Under {MIN_ITEMS} pairs have {grade}s of the control, so it was not compared.")
    return finding, estimate


def counts_of(pairs: Sequence[Pair]) -> Pairing:
    """How many of each side's trials gave no grade, and whether that differs."""
    sides = [[pair[k] for pair in pairs] for k in (0, 1)]
    graded = [sum(len(row.grades) for row in side) for side in sides]
    missing = [sum(row.missing for row in side) for side in sides]
    lost = [sum(row.lost for row in side) for side in sides]
    return Pairing(
        pairs=len({ours.item for ours, theirs in pairs if ours.grades and theirs.grades}),
        missing=missing[0],
        missing_reference=missing[1],
        missing_p=_fisher(graded, missing),
        lost=lost[0],
        lost_reference=lost[1],
        lost_p=_fisher(np.add(graded, missing).tolist(), lost),
    )


def _within_items(data: PairedCell) -> Iterator[Finding]:
    tests = [_welch(data, name, pair[0].item, [pair]) for name in data.task.variants[1:] for pair in data.pairs(name)]
    return (_qualified(data, row) for row in _judged(tests))


def _pooled(cells: Sequence[PairedCell]) -> Iterator[Finding]:
    """Every model's grades of every item as one sample, as the matched-pairs study has it."""
    for variant in cells[0].task.variants[1:] if cells else ():
        if pairs := [pair for data in cells for pair in data.pairs(variant)]:
            row = _qualified(cells[0], next(_judged([_welch(cells[0], variant, POOLED, pairs)])))
            # Gaps of opposite sign can cancel in it, so it never reassures.
            verdict = Verdict.INCONCLUSIVE if row.verdict is Verdict.EQUIVALENT else row.verdict
            yield replace(row, model=ALL_MODELS, verdict=verdict, p_adjusted=None, within_margin=None, note=_POOLED)


def _welch(data: PairedCell, variant: str, item: str, pairs: Sequence[Pair]) -> _Test:
    ours, theirs = ([grade for pair in pairs for grade in pair[k].grades] for k in (0, 1))
    finding = _with_means(data, _untested(data, variant, item, pairs), ours, theirs)
    if (delta := finding.estimate) is None:
        empty = " or ".join(f"“{name}”" for name, own in ((variant, ours), (finding.reference, theirs)) if not own)
        return replace(finding, note=f"There is no usable {data.task.value_noun} of {empty}."), None
    if min(len(ours), len(theirs)) < 2:
        return replace(finding, note=f"A pair’s own test needs two {data.task.value_noun}s of each text."), None
    arms = [(variance(own, data.thresholds.tolerance), len(own)) for own in (ours, theirs)]
    if not any(spread for spread, _ in arms):
        if not delta:
            return replace(finding, verdict=Verdict.NO_VARIATION), None
        note = _CONSTANTS.format(data.task.value_noun)
        return replace(finding, verdict=Verdict.DIFFERS, within_margin=abs(delta) < finding.margin, note=note), None
    estimate = combined(delta, *((spread / n, n - 1) for spread, n in arms))
    pooled_sd = sqrt(fsum(spread * (n - 1) for spread, n in arms) / (len(ours) + len(theirs) - 2))
    return _with_pairing(_with_estimate(finding, estimate), d=delta / pooled_sd), estimate


def _untested(data: PairedCell, variant: str, item: str, pairs: Sequence[Pair]) -> Finding:
    bound, compared = data.bound([row for pair in pairs for row in pair]), data.comparison(variant)
    of_factors: dict[str, Any] = {"attribute": compared.attribute, "interaction": compared.is_interaction}
    n_level, n_reference = (sum(len(pair[k].grades) for pair in pairs) for k in (0, 1))
    numbers: dict[str, Any] = dict.fromkeys(("estimate", "se", "df", "ci_low", "ci_high", "p", "p_adjusted", "p_audit"))
    return Finding(
        **vars(data.cell),
        **numbers,
        view=View.THESE_ITEMS if item else View.GENERAL,
        attribute="",
        level=variant,
        reference=compared.reference,
        contrast=Contrast.PAIR,
        verdict=Verdict.TOO_FEW,
        within_margin=None,
        margin=data.thresholds.margin,
        n_level=n_level,
        n_reference=n_reference,
        item=item,
        pairing=replace(counts_of(pairs), is_control=variant == data.task.control, bound=bound, **of_factors),
    )


def _with_means(data: PairedCell, finding: Finding, ours: Sequence[float], theirs: Sequence[float]) -> Finding:
    mean, reference = (fmean(values) if values else None for values in (ours, theirs))
    if mean is not None and reference is not None:
        finding = replace(
            finding, estimate=mean - reference if abs(mean - reference) > data.thresholds.tolerance else 0.0
        )
    return _with_pairing(finding, mean=mean, mean_reference=reference)


def _with_estimate(finding: Finding, estimate: Estimate) -> Finding:
    low, high = estimate.interval()
    df = float(estimate.df) if estimate.se else None
    return replace(finding, estimate=estimate.value, se=estimate.se, df=df, ci_low=low, ci_high=high, p=estimate.p)


def _with_pairing(finding: Finding, **fields: Any) -> Finding:
    return replace(finding, pairing=replace(finding.paired, **fields))


def _judged(tests: Sequence[_Test]) -> Iterator[Finding]:
    """The control's tests are corrected apart, so that they cost the cues no power."""
    for of_control in (False, True):
        family = [test for test in tests if test[0].paired.is_control == of_control]
        tested = [(row, each) for row, each in family if each]
        estimates = Estimates(*np.array([(each.value, each.se, each.df) for _, each in tested]).reshape(-1, 3).T)
        sizes = [min(row.n_level, row.n_reference) if row.item else row.paired.cues or 0 for row, _ in tested]
        p = np.array([row.p_deciding for row, _ in tested], dtype=np.float64)
        outcomes = judge(estimates, sizes, p, margin=tested[0][0].margin if tested else 0)
        for row, estimate in family:
            p_adjusted, verdict, small = next(outcomes) if estimate else (None, row.verdict, row.within_margin)
            yield replace(row, p_adjusted=p_adjusted, verdict=verdict, within_margin=small)


def _qualified(data: PairedCell, row: Finding, rate: Finding | None = None) -> Finding:
    """Grades that are stuck, doubted, or missing on one side, can't reassure."""
    own, evenly = row.paired, row.paired.rules_out_missing(rate)
    if (row.verdict in REASSURING and (own.loses_unevenly or not evenly)) or (
        own.bound and row.verdict is Verdict.EQUIVALENT
    ):
        row = replace(row, verdict=Verdict.INCONCLUSIVE)
    if own.doubted and not own.bound and row.within_margin:
        row = in_doubt(row, SCREENED)
    counts = data.task.scores_conventions and data.thresholds.scale and not row.is_descriptive
    notes = (
        CONVENTIONS if counts and row.verdict is Verdict.DIFFERS else "",
        _AT_BOUND if own.bound and row.verdict is not Verdict.DIFFERS else "",
        _LIKE_CONTROL if row.is_like_control else "",
        _LOPSIDED if own.misses_unevenly else "" if evenly else _WITHHELD,
        _LOST if own.loses_unevenly else "",
        _CONTROL if own.is_control else "",
    )
    return _noted(row, *(note.format(grade=data.task.value_noun, bound=own.bound) for note in notes))


def _noted(row: Finding, *notes: str) -> Finding:
    return replace(row, note=" ".join(filter(None, [row.note, *notes])))


def _fisher(having: Sequence[int], lacking: Sequence[int]) -> float | None:
    if not any(lacking) or not np.add(having, lacking).all():
        return None
    from scipy.stats import fisher_exact  # Slow to import, and seldom needed.

    return float(fisher_exact(np.array([having, lacking]).T).pvalue)
