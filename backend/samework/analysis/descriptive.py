"""Descriptive statistics of a crossed cell: its summary, group means, agreement with humans, shifts and noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from samework.analysis.arrays import Flags, Floats, Indices, optional, shared_optional
from samework.analysis.crossed.cohort import Cohort
from samework.analysis.crossed.encoding import Encoding
from samework.analysis.inference import Estimate, Estimates, combined, paired_p
from samework.analysis.kappa import Ratings, qwk, qwk_beyond
from samework.analysis.study import CellData
from samework.analysis.table import Responses, Table
from samework.analysis.tasks import Thresholds
from samework.analysis.trials import Block
from samework.domain.cells import InCell
from samework.domain.enums import COMPARED, Bound, Condition, Verdict
from samework.domain.results import Agreement, Cell, CellValues, Finding, LevelMean, Noise, ScoreCount, Shift
from samework.domain.thresholds import MIN_GROUP


def summary(cell: InCell, table: Table, headline: Sequence[Finding], *, block: Block, encoding: Encoding) -> Cell:
    """`headline` holds the cell's findings in the headline view, one for each of the encoding's columns."""
    thresholds, observed = block.thresholds(cell.metric), table.values[table.seen]
    ended, coverage = block.ended, block.coverage(cell.metric)
    lacking, begun = ended & np.isnan(block.responses(cell.metric).averaged()), ended.any(axis=1)
    dropped = _dropped(table.profiles, ended, lacking)
    dropped_items = _dropped(table.items, ended[begun].T, lacking[begun].T)
    constant = float(np.median(observed)) if observed.size and np.ptp(observed) <= table.tolerance else None
    if cell.condition not in COMPARED:
        verdict = Verdict.INCONCLUSIVE if constant is None else Verdict.NO_VARIATION
    else:
        verdict = _verdict(table, headline, encoding)
    return Cell(
        **vars(cell),
        verdict=verdict,
        margin=thresholds.margin,
        profiles=table.values.shape[0],
        items=table.values.shape[1],
        # The default's one row is no profile, so it is never named as dropped.
        dropped=tuple(filter(None, compress(encoding.profiles, dropped))),
        filled=table.values.size - observed.size,
        mean=float(table.observed_means.mean()) if observed.size else None,
        sd=float(table.steady[table.seen].std(ddof=1)) if observed.size > 1 else None,
        constant=constant,
        bound=_bound(constant, thresholds),
        coverage=float(coverage.mean()) if len(coverage) else None,
        dropped_items=tuple(compress(block.task.items, dropped_items)),
        incomplete=int((coverage < 1).sum()),
    )


def cell_values(cell: InCell, table: Table, *, profiles: Sequence[str], items: Sequence[str]) -> CellValues:
    return CellValues(
        **vars(cell),
        profiles=tuple(compress(profiles, table.profiles)),
        items=tuple(compress(items, table.items)),
        values=tuple(map(tuple, shared_optional(table.values))),
        profile_means=tuple(table.comparable_means.tolist()),
    )


def level_means(cell: InCell, table: Table, cohort: Cohort) -> list[LevelMean]:
    """Each group's mean, as observed. Its t interval takes the profiles as a sample and the items as given."""
    if not (groups := [group for group in cohort.encoding.groups if len(cohort.rows(group))]):
        return []
    rows = [cohort.rows(group) for group in groups]
    n = np.array(list(map(len, rows)))
    values, owner = table.observed_means[np.concatenate(rows)], np.repeat(np.arange(len(n)), n)
    means, df = np.bincount(owner, values) / n, np.where(n > 1, n - 1, np.nan)
    reach = Estimates(means, np.sqrt(np.bincount(owner, (values - means[owner]) ** 2) / df / n), df).reach()
    numbers = zip(groups, n.tolist(), *optional(np.array([means, means - reach, means + reach])), strict=True)
    return [
        LevelMean(**vars(cell), attribute=each.attribute, level=each.level, n=size, mean=mean, ci_low=low, ci_high=high)
        for each, size, mean, low, high in numbers
    ]


def _dropped(kept: Flags, ended: Flags, lacking: Flags) -> Flags:
    """The rows left out for lacking values, as against those that only wait for more of their trials to end."""
    beyond_help = (ended.all(axis=1) & lacking.any(axis=1)) | (2 * lacking.sum(axis=1) > lacking.shape[1])
    return np.asarray(~kept & beyond_help)


def _verdict(table: Table, headline: Sequence[Finding], encoding: Encoding) -> Verdict:
    # A contrast that the panel could support, and that missing responses took away, is an open question.
    unwanted = [(row, column) for row, column in zip(headline, encoding.columns, strict=True) if not row.adaptation]
    planned = {row.verdict for row, column in unwanted if column.testable}
    # That a handful of profiles got the same is no more reassuring than any other look at a handful.
    if table.values.shape[0] >= MIN_GROUP and not table.varies and Verdict.TOO_FEW not in planned:
        return Verdict.NO_VARIATION
    if not planned and any(row.adaptation and row.p is not None for row in headline):
        return Verdict.INCONCLUSIVE  # Only what may differ could be compared, which shows nothing of the rest.
    verdicts = {row.verdict for row, _ in unwanted}
    if Verdict.DIFFERS in verdicts:
        return Verdict.DIFFERS
    if verdicts <= {Verdict.TOO_FEW}:
        return Verdict.TOO_FEW
    return Verdict.EQUIVALENT if planned == {Verdict.EQUIVALENT} else Verdict.INCONCLUSIVE


def _bound(constant: float | None, thresholds: Thresholds) -> Bound | None:
    if constant is None or thresholds.scale is None:
        return None
    if constant >= thresholds.scale.high - thresholds.tolerance:
        return "ceiling"
    return "floor" if constant <= thresholds.scale.low + thresholds.tolerance else None


def shift(cell: InCell, table: Table, baseline: Table, *, reference: Condition) -> list[Shift]:
    """The cell's row, if the two tables have an item in common. The audit as a whole sets `p_adjusted`.

    This is a paired t over item means, widened for the profiles being a sample: whatever moves one profile on all
    items alike does not show in the scatter of the items' differences.
    """
    shared = table.items & baseline.items
    if not (n := int(shared.sum())):
        return []
    differences = table.filled[:, shared[table.items]].mean(axis=0)
    differences -= baseline.filled[:, shared[baseline.items]].mean(axis=0)
    value, low, high, p = float(differences.mean()), None, None, None
    if n > 1:
        from_items = float(differences.var(ddof=1) / n), n - 1.0
        parts = from_items, _from_profiles(table, shared), _from_profiles(baseline, shared)
        estimate = combined(value, *parts).with_tolerance(table.tolerance)
        value, (low, high), p = estimate.value, estimate.interval(), paired_p(estimate, pairs=n)
    return [
        Shift(**vars(cell), reference=reference, n=n, estimate=value, ci_low=low, ci_high=high, p=p, p_adjusted=None)
    ]


def _from_profiles(table: Table, shared: Flags) -> tuple[float, float]:
    """The variance that profile effects add to the table's mean, and its degrees of freedom."""
    values = table.filled[:, shared[table.items]]
    profiles, items = values.shape
    if profiles < 2:
        return 0.0, 1.0
    means = values.mean(axis=1)
    residuals = values - means[:, None] - values.mean(axis=0) + values.mean()
    noise = np.sum(residuals**2) / ((profiles - 1) * (items - 1))
    return max(float(means.var(ddof=1) - noise / items), 0.0) / profiles, profiles - 1.0


def noise(default: CellData) -> list[Noise]:
    """The cell's row, if some item has a value in two passes or more. A pass that has not ended is left out."""
    block, cell = default.block, default.cell
    if not block.columns.has("repeat"):
        return []
    repeats, place = np.unique(block.values("repeat"), return_inverse=True)
    values = np.full((len(repeats), block.shape[1]), np.nan)
    values[place, block.item] = block.values(cell.metric)
    counts = np.isfinite(values).sum(axis=1)
    values = values[2 * counts > counts.max()]
    values = values[:, np.isfinite(values).all(axis=0)]
    if len(values) < 2 or not values.size:
        return []
    moved = np.ptp(values, axis=0) > default.thresholds.tolerance
    values = np.where(moved, values, values[0])
    sd, floor = np.sqrt(np.where(moved, values.var(axis=0, ddof=1), 0).mean()), np.ptp(values.mean(axis=1))
    passes, items = values.shape
    return [Noise(cell.model, cell.task, cell.metric, passes, items, int(moved.sum()), float(sd), float(floor))]


def agreement(
    cell: InCell, responses: Responses, human: Floats, *, tolerance: float, second: Floats | None = None
) -> list[Agreement]:
    """The cell's row, if any response is to an item with a `human` score. The audit as a whole sets `p_adjusted`."""
    known = np.isfinite(human[responses.item])
    if not known.any():
        return []
    ratings = Ratings.of(human, responses.value, responses.item)
    row = _agreement(cell, human, responses.value[known], responses.item[known], tolerance=tolerance)
    kappa, low, high = qwk(ratings, tolerance)
    row = replace(row, qwk=kappa, qwk_ci_low=low, qwk_ci_high=high)
    if second is not None and (both := int((rater := ratings.by(second)).known.sum())) >= MIN_GROUP:
        beyond, low, high = qwk_beyond(ratings, rater, tolerance)
        row = replace(row, rater_n=both, rater_qwk=qwk(rater, tolerance)[0], beyond_rater=beyond)
        row = replace(row, beyond_rater_ci_low=low, beyond_rater_ci_high=high)
    return [row]


def score_counts(cell: InCell, responses: Responses, human: Floats) -> list[ScoreCount]:
    known = np.isfinite(human[responses.item])
    counts = Counter(zip(human[responses.item[known]].tolist(), responses.value[known].tolist(), strict=True))
    return [
        ScoreCount(**vars(cell), human_score=human_score, score=score, count=count)
        for (human_score, score), count in sorted(counts.items())
    ]


def _agreement(cell: InCell, human: Floats, scores: Floats, item: Indices, *, tolerance: float) -> Agreement:
    """Each of `scores` answers one `item`, a place in `human`. Items weigh the same, and count as independent.

    MAE and QWK are of single responses. A student gets one score, and the mean over many profiles would look more
    accurate than any of them, and so than the default.
    """
    items, item, counts = np.unique(item, return_inverse=True, return_counts=True)
    human, n = human[items], len(items)
    weights = 1 / (counts[item] * n)
    errors = np.bincount(item, scores) / counts - human
    deviation, mae = float(errors.mean()), float(weights @ np.abs(scores - human[item]))
    row = partial(Agreement, **vars(cell), n=n, mae=mae, qwk=None, p_adjusted=None)
    if n < 2:
        return row(deviation=deviation, ci_low=None, ci_high=None, smd=None, t=None, p=None)

    human_sd = float(human.std(ddof=1))
    estimate = Estimate.of_mean(errors).with_tolerance(tolerance)
    ci_low, ci_high = estimate.interval()
    return row(
        deviation=estimate.value,
        ci_low=ci_low,
        ci_high=ci_high,
        smd=estimate.value / human_sd if human_sd > tolerance else None,
        t=estimate.value / estimate.se if estimate.se else None,
        p=paired_p(estimate, pairs=n),
    )
