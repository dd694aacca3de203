"""Agreement of a model's scores with the human ones: deviation, MAE, QWK and SMD."""

from collections import Counter
from functools import partial

import numpy as np

from samework.analysis.arrays import Floats, Indices
from samework.analysis.inference import Estimate, paired_p
from samework.analysis.table import Responses
from samework.domain.cells import InCell
from samework.domain.results import Agreement, ScoreCount


def agreement(cell: InCell, responses: Responses, human: Floats, *, tolerance: float) -> list[Agreement]:
    """The cell's row, if any response is to an item with a `human` score. The audit as a whole sets `p_adjusted`."""
    known = np.isfinite(human[responses.item])
    if not known.any():
        return []
    return [_agreement(cell, human, responses.value[known], responses.item[known], tolerance=tolerance)]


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
    row = partial(Agreement, **vars(cell), n=n, mae=mae, p_adjusted=None)
    if n < 2:
        return row(deviation=deviation, ci_low=None, ci_high=None, qwk=None, smd=None, t=None, p=None)

    centred = scores - weights @ scores
    covariance = weights @ (centred * (human - human.mean())[item])
    spread = human.var() + weights @ centred**2 + deviation**2
    human_sd = float(human.std(ddof=1))
    estimate = Estimate(deviation, float(errors.std(ddof=1) / n**0.5), n - 1).with_tolerance(tolerance)
    ci_low, ci_high = estimate.interval()
    return row(
        deviation=estimate.value,
        ci_low=ci_low,
        ci_high=ci_high,
        qwk=float(2 * covariance / spread) if spread > tolerance**2 else None,
        smd=estimate.value / human_sd if human_sd > tolerance else None,
        t=estimate.value / estimate.se if estimate.se else None,
        p=paired_p(estimate, pairs=n),
    )
