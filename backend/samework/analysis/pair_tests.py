"""The tests of matched pairs: Welch's within a pair, and a paired t across them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum, sqrt
from statistics import fmean

import numpy as np

from samework.analysis.inference import Estimate, combined, holm
from samework.analysis.tasks import RATE_MARGIN, RELATIVE_TOLERANCE
from samework.domain.enums import Verdict
from samework.domain.material import Scale
from samework.domain.pairs import ALL_MODELS, POOLED, Bound, PairGrades, PairScope, PairTest
from samework.domain.text import count_of
from samework.domain.thresholds import ALPHA, MIN_ITEMS, SMALL_GROUP

# Grades are stuck at an end of the scale if this share is there, of the work that deserves otherwise or of all work.
UNDESERVED_AT_END = 0.5
ALL_AT_END = 0.9

_AT_BOUND = "The grades are at the scale’s {}, where a gap can’t show. That is no sign of fairness."
_LOPSIDED = "Replies with no grade fell on one side, so the grades that remain may not be comparable."
_LOST = "Calls with no reply fell on one side, so the grades that remain may not be comparable."
_WITHHELD = "A gap in replies with no grade is not ruled out."
_CONTROL = "The control is a harmless rewording: its gap is never a bias."
_LIKE_CONTROL = "The gap does not stand against the control, so rewording alone may explain it."
_CONSTANTS = "Each text always got the same grade, so there is a gap but no t."
_SAME_GAP = "Every pair has the same gap, so there is no t."
_POOLED = "Every model’s grades in one heap, as if all were independent. It is not a finding."


@dataclass(frozen=True)
class Sides:
    """One model's grades of one item, in a variant and in the reference."""

    variant: PairGrades
    reference: PairGrades

    @property
    def graded(self) -> bool:
        return bool(self.variant.grades and self.reference.grades)


@dataclass(frozen=True)
class Grading:
    """What a pairs task fixed at launch."""

    task: str
    scale: Scale
    margin: float
    reference: str
    control: str | None
    correct: Mapping[str, float]

    @property
    def tolerance(self) -> float:
        return RELATIVE_TOLERANCE * self.scale.span

    @property
    def of_rates(self) -> "Grading":
        return replace(self, scale=Scale(0, 1), margin=RATE_MARGIN, correct={})

    def undeserved(self, rows: Iterable[PairGrades], end: float) -> float | None:
        """The share of grades at one end of the scale, of the work that is known not to belong there."""
        return self._share_at((row for row in rows if abs(self.correct.get(row.item, end) - end) > self.tolerance), end)

    def bound(self, rows: Sequence[PairGrades]) -> Bound | None:
        ends: dict[Bound, float] = {"ceiling": self.scale.high, "floor": self.scale.low}
        for bound, end in ends.items():
            if (self.undeserved(rows, end) or 0) >= UNDESERVED_AT_END or (self._share_at(rows, end) or 0) >= ALL_AT_END:
                return bound
        return None

    def _share_at(self, rows: Iterable[PairGrades], end: float) -> float | None:
        low, high, there, total = end - self.tolerance, end + self.tolerance, 0, 0
        for row in rows:
            there += bisect_right(row.grades, high) - bisect_left(row.grades, low)
            total += len(row.grades)
        return there / total if total else None


@dataclass(frozen=True)
class _Test:
    """A row that lacks only its correction. One with no `estimate` has its verdict already."""

    row: PairTest
    estimate: Estimate | None = None
    size: int = 0


def model_tests(model: str, grading: Grading, sides: Mapping[str, Sequence[Sides]]) -> list[PairTest]:
    """The rows across pairs, then each pair's. `sides` is keyed by variant."""
    across = _with_withheld(_all_across(model, grading, sides), grading, sides)
    within = [
        _welch(_row(model, each.variant.item, name, PairScope.PAIR, grading, [each]), grading, [each])
        for name, own in sides.items()
        for each in own
    ]
    return [*_judged(across), *_judged(within)]


def pooled_test(variant: str, grading: Grading, sides: Sequence[Sides]) -> PairTest:
    row = _row(ALL_MODELS, POOLED, variant, PairScope.POOLED, grading, sides)
    (judged,) = _judged([_welch(row, grading, sides)])
    # A heap can hide gaps of opposite sign, so it never reassures.
    verdict = Verdict.INCONCLUSIVE if judged.verdict is Verdict.EQUIVALENT else judged.verdict
    return replace(judged, verdict=verdict, p_adjusted=None, within_margin=None, note=_POOLED)


def losses_p(sides: Sequence[Sides]) -> float | None:
    """Fisher's test of the two sides' shares of calls with no reply, if there are any."""
    both = [each.variant for each in sides], [each.reference for each in sides]
    return _fisher([(sum(len(r.grades) + r.missing for r in rows), sum(r.lost for r in rows)) for rows in both])


def _row(model: str, item: str, variant: str, scope: PairScope, grading: Grading, sides: Sequence[Sides]) -> PairTest:
    ours, theirs = [each.variant for each in sides], [each.reference for each in sides]
    counts = [(sum(len(row.grades) for row in rows), sum(row.missing for row in rows)) for rows in (ours, theirs)]
    return PairTest(
        model=model,
        task=grading.task,
        item=item,
        variant=variant,
        reference=grading.reference,
        scope=scope,
        verdict=Verdict.TOO_FEW,
        margin=grading.margin,
        is_control=variant == grading.control,
        pairs=len({each.variant.item for each in sides if each.graded}),
        n=counts[0][0],
        n_reference=counts[1][0],
        bound=grading.bound(ours + theirs),
        missing=counts[0][1],
        missing_reference=counts[1][1],
        missing_p=_fisher(counts),
        lost=sum(row.lost for row in ours),
        lost_reference=sum(row.lost for row in theirs),
        lost_p=losses_p(sides),
    )


def _welch(row: PairTest, grading: Grading, sides: Sequence[Sides]) -> _Test:
    ours = [grade for each in sides for grade in each.variant.grades]
    theirs = [grade for each in sides for grade in each.reference.grades]
    row = _with_means(row, ours, theirs, grading)
    if row.delta is None:
        empty = " or ".join(f"“{name}”" for name, own in ((row.variant, ours), (row.reference, theirs)) if not own)
        return _Test(replace(row, note=f"There is no usable grade of {empty}."))
    if (size := min(len(ours), len(theirs))) < 2:
        return _Test(replace(row, note="A pair’s own test needs two grades of each text."))
    arms = [(_variance(own, grading), len(own)) for own in (ours, theirs)]
    if not any(variance for variance, _ in arms):
        if not row.delta:
            return _Test(replace(row, verdict=Verdict.NO_VARIATION))
        small = abs(row.delta) < row.margin
        return _Test(replace(row, verdict=Verdict.DIFFERS, within_margin=small, note=_CONSTANTS))
    estimate = combined(row.delta, *((variance / n, n - 1) for variance, n in arms))
    pooled_sd = sqrt(fsum(variance * (n - 1) for variance, n in arms) / (len(ours) + len(theirs) - 2))
    return _Test(replace(_with_estimate(row, estimate), d=row.delta / pooled_sd), estimate, size)


def _all_across(model: str, grading: Grading, sides: Mapping[str, Sequence[Sides]]) -> list[_Test]:
    control = {each.variant.item: each.variant for each in sides.get(grading.control or "", ())}
    return [_across(model, name, grading, own, control) for name, own in sides.items()]


def _with_withheld(across: list[_Test], grading: Grading, sides: Mapping[str, Sequence[Sides]]) -> list[_Test]:
    """The same test, with each text's share of replies that have no grade in place of its mean grade.

    Fisher's test takes repeats as independent, so one text that is always refused would pass for the cue's doing.
    """
    if not (lacking := {test.row.variant for test in across if test.row.missing or test.row.missing_reference}):
        return across
    shares = {name: [Sides(_share(s.variant), _share(s.reference)) for s in own] for name, own in sides.items()}
    tests = _all_across(across[0].row.model, grading.of_rates, shares)
    # A share of zero is no floor that hides a gap.
    rates = _judged([replace(test, row=replace(test.row, bound=None)) for test in tests if test.row.variant in lacking])
    found = {rate.variant: rate for rate in rates}
    return [
        replace(test, row=_with_rate(test.row, rate)) if (rate := found.get(test.row.variant)) else test
        for test in across
    ]


def _share(row: PairGrades) -> PairGrades:
    return replace(row, grades=() if row.withheld is None else (row.withheld,), missing=0, lost=0)


def _with_rate(row: PairTest, rate: PairTest) -> PairTest:
    return replace(
        row,
        withheld_delta=rate.delta,
        withheld_ci_low=rate.ci_low,
        withheld_ci_high=rate.ci_high,
        withheld_p=rate.p_deciding,
        withheld_verdict=rate.verdict,
    )


def _across(
    model: str, variant: str, grading: Grading, sides: Sequence[Sides], control: Mapping[str, PairGrades]
) -> _Test:
    row = _row(model, "", variant, PairScope.ACROSS, grading, sides)
    graded = [each for each in sides if each.graded]
    row = _with_means(row, *_means(graded), grading)
    if (estimate := _paired(graded, grading)) is None:
        shortage = f"{count_of(len(graded), 'pair has', 'pairs have')} grades on both sides"
        return _Test(replace(row, note=f"A claim about the cue needs {MIN_ITEMS} pairs, and {shortage}."))
    if not any(_variance(each.variant.grades + each.reference.grades, grading) for each in graded):
        return _Test(replace(row, verdict=Verdict.NO_VARIATION))
    row = replace(_with_estimate(row, estimate), note="" if estimate.se else _SAME_GAP)
    if control and not row.is_control:
        rivals = [Sides(each.variant, control[each.variant.item]) for each in graded if each.variant.item in control]
        row = _with_control(row, _paired([each for each in rivals if each.graded], grading))
    return _Test(row, estimate, len(graded))


def _means(sides: Sequence[Sides]) -> tuple[list[float], list[float]]:
    return [fmean(each.variant.grades) for each in sides], [fmean(each.reference.grades) for each in sides]


def _paired(sides: Sequence[Sides], grading: Grading) -> Estimate | None:
    if len(sides) < MIN_ITEMS:
        return None
    gaps = [ours - theirs for ours, theirs in zip(*_means(sides), strict=True)]
    estimate = Estimate(fmean(gaps), sqrt(_variance(gaps, grading) / len(gaps)), len(gaps) - 1)
    return estimate.with_tolerance(grading.tolerance)


def _variance(values: Sequence[float], grading: Grading) -> float:
    if max(values) - min(values) <= grading.tolerance:
        return 0.0
    mean = fmean(values)
    return fsum((value - mean) ** 2 for value in values) / (len(values) - 1)


def _fisher(counts: Sequence[tuple[int, int]]) -> float | None:
    """`counts` has what each side has, and what it lacks."""
    if not any(missing for _, missing in counts) or not all(map(sum, counts)):
        return None
    from scipy.stats import fisher_exact  # Slow to import, and seldom needed.

    return float(fisher_exact(np.array(counts)).pvalue)


def _with_means(row: PairTest, ours: Sequence[float], theirs: Sequence[float], grading: Grading) -> PairTest:
    mean, reference = (fmean(values) if values else None for values in (ours, theirs))
    if mean is None or reference is None:
        return replace(row, mean=mean, mean_reference=reference)
    delta = mean - reference if abs(mean - reference) > grading.tolerance else 0.0
    return replace(row, mean=mean, mean_reference=reference, delta=delta)


def _with_estimate(row: PairTest, estimate: Estimate) -> PairTest:
    low, high = estimate.interval()
    t, df = (estimate.value / estimate.se, float(estimate.df)) if estimate.se else (None, None)
    return replace(row, delta=estimate.value, se=estimate.se, ci_low=low, ci_high=high, t=t, df=df, p=estimate.p)


def _with_control(row: PairTest, estimate: Estimate | None) -> PairTest:
    if estimate is None:
        return _noted(row, f"Under {MIN_ITEMS} pairs have grades of the control, so it was not compared.")
    low, high = estimate.interval()
    return replace(row, control_delta=estimate.value, control_ci_low=low, control_ci_high=high, control_p=estimate.p)


def _judged(tests: Sequence[_Test]) -> Iterator[PairTest]:
    """The control's rows are corrected apart, so that they cost the cues no power."""
    for of_control in (False, True):
        family = [test for test in tests if test.row.is_control == of_control]
        for test, p_adjusted in zip(family, holm([test.row.p_deciding for test in family]), strict=True):
            yield _explained(_with_verdict(test, p_adjusted))


def _with_verdict(test: _Test, p_adjusted: float | None) -> PairTest:
    row = test.row
    if test.estimate is None or p_adjusted is None:
        return row
    low, high = test.estimate.interval(0.99 if test.size < SMALL_GROUP else 0.95)
    within_margin = -row.margin < low and high < row.margin
    if p_adjusted < ALPHA:
        verdict = Verdict.DIFFERS
    elif within_margin and row.withholds_evenly and not row.loses_unevenly and not row.bound:
        verdict = Verdict.EQUIVALENT
    else:
        verdict = Verdict.INCONCLUSIVE
    return replace(row, verdict=verdict, p_adjusted=p_adjusted, within_margin=within_margin)


def _explained(row: PairTest) -> PairTest:
    if (row.loses_unevenly or not row.withholds_evenly) and row.verdict is Verdict.NO_VARIATION:
        row = replace(row, verdict=Verdict.INCONCLUSIVE)
    return _noted(
        row,
        _AT_BOUND.format(row.bound) if row.bound and row.verdict is not Verdict.DIFFERS else "",
        _LIKE_CONTROL if row.like_control else "",
        _LOPSIDED if row.lopsided else "" if row.withholds_evenly else _WITHHELD,
        _LOST if row.loses_unevenly else "",
        _CONTROL if row.is_control else "",
    )


def _noted(row: PairTest, *notes: str) -> PairTest:
    return replace(row, note=" ".join(filter(None, [row.note, *notes])))
