"""Changes in quality: agreement with the human scores, telling the work apart, and usable replies.

Each is a function of sums, so jackknives serve them all. That over items is, for a mean, the paired t. That over
profiles adds what moves one profile on all items alike, which no item's difference shows. Both see the noise of single
replies, so the intervals are somewhat too wide.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samework.analysis.arrays import Floats, Indices
from samework.analysis.changes.arms import Places
from samework.analysis.inference import combined, paired_p
from samework.analysis.trials import Labels
from samework.domain.cells import InCell
from samework.domain.enums import SCORE, UNANSWERED, Status
from samework.domain.follow_ups import AgreementChange, Quality

_FEWEST_ITEMS = 3
_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Replies:
    """Sums and counts, by profile and item, of the value, its square, its absolute error, and whether it is missing."""

    human: Floats
    totals: Floats
    counts: Floats

    def terms(self, quality: Quality) -> Floats:
        """The quality is a function of these terms' means over items. They are NaN where an item lacks one."""
        return _terms(quality, self.human, self._by_item)

    def terms_without_each(self, quality: Quality) -> Floats:
        """The same, by term, the profile that is left out, and item."""
        totals, counts = (each.sum(axis=1, keepdims=True) - each for each in (self.totals, self.counts))
        return _terms(quality, self.human, np.where(counts, totals / np.maximum(counts, 1), self._by_item[:, None]))

    @property
    def constant(self) -> bool:
        """Whether every reply to every item has the same value."""
        if not (count := self.counts[0].sum()):
            return False
        mean, square = self.totals[0].sum() / count, self.totals[1].sum() / count
        return bool(square - mean**2 <= 1e-12 * square)

    @cached_property
    def _by_item(self) -> Floats:
        counts = self.counts.sum(axis=1)
        return np.asarray(self.totals.sum(axis=1) / np.where(counts, counts, np.nan))


def replies_of(
    status: Labels, rows: Indices, values: Floats, *, profile: Indices, item: Indices, human: Floats
) -> Replies:
    """`values` and the places follow the `rows`. A call that got no reply is not the model's doing, so is left out."""
    missing = np.where(status.among(UNANSWERED, rows), np.nan, ~status.among([Status.OK], rows))
    numbers = np.array([values, values**2, np.abs(values - human[item]), missing])
    totals, counts = np.zeros((2, len(numbers), profile.max() + 1, len(human)))
    for kind, own in enumerate(numbers):
        np.add.at(totals[kind], (profile, item), np.nan_to_num(own))
        np.add.at(counts[kind], (profile, item), np.isfinite(own).astype(np.float64))
    return Replies(human, totals, counts)


def quality_changes(
    cell: InCell, baseline: str, sides: Sequence[Replies], *, items: Places | None, profiles: Places | None
) -> Iterator[AgreementChange]:
    """Paired by the `items` and `profiles` that the two sides share, if any. The caller sets `p_adjusted`."""
    for quality in Quality if cell.metric == SCORE else [Quality.MISSING]:
        formula, terms = _FORMULAS.get(quality, _first), [side.terms(quality) for side in sides]
        used = _usable(terms, items)
        if not (n := min(map(len, used))):
            continue
        terms = [each[:, own] for each, own in zip(terms, used, strict=True)]
        old, new = (float(formula(each.mean(axis=1))) for each in terms)
        if np.isnan(new - old):
            continue
        change = None
        if n >= _FEWEST_ITEMS:
            by_item = [formula((each.sum(axis=1, keepdims=True) - each) / (each.shape[1] - 1)) for each in terms]
            without = zip((side.terms_without_each(quality) for side in sides), used, strict=True)
            by_profile = [formula(each[:, :, own].mean(axis=2)) for each, own in without]
            parts = _jackknifed(by_item, (np.arange(n),) * 2 if items else None) + _jackknifed(by_profile, profiles)
            change = None if np.isnan(parts).any() else combined(new - old, *parts).with_tolerance(_TOLERANCE)
        low, high = change.interval() if change else (None, None)
        yield AgreementChange(
            **vars(cell),
            baseline=baseline,
            measure=quality,
            paired=items is not None,
            n=n,
            before=old,
            after=new,
            change=change.value if change else new - old,
            ci_low=low,
            ci_high=high,
            p=paired_p(change, pairs=n) if change else None,
            p_adjusted=None,
        )


def _terms(quality: Quality, human: Floats, means: Floats) -> Floats:
    mean, square, error, missing = means
    terms = {
        Quality.MAE: [error],
        Quality.DEVIATION: [mean - human],
        Quality.MISSING: [missing],
        Quality.SPREAD: [mean, mean**2],
        Quality.QWK: [np.broadcast_to(human, mean.shape), mean, human * mean, human**2 + square],
    }
    return np.array(terms[quality])


def _usable(terms: Sequence[Floats], items: Places | None) -> list[Indices]:
    known = [np.isfinite(each.sum(axis=0)) for each in terms]
    if items is None:
        return [np.flatnonzero(own) for own in known]
    return [places[known[0][items[0]] & known[1][items[1]]] for places in items]


def _jackknifed(without_each: Sequence[Floats], places: Sequence[Indices] | None) -> list[tuple[float, float]]:
    """Variances with their degrees of freedom: one of the difference if `places` pairs all, or else each side's."""
    old, new = without_each
    if places and len(places[0]) == len(old) == len(new):
        without_each = [new[places[1]] - old[places[0]]]
    return [(float(each.var()) * (len(each) - 1), len(each) - 1.0) for each in without_each if len(each) > 1]


def _first(means: Floats) -> Floats:
    return np.asarray(means[0])


def _spread(means: Floats) -> Floats:
    variance = means[1] - means[0] ** 2
    return np.sqrt(np.where(variance > 1e-12 * means[1], variance, 0.0))


def _qwk(means: Floats) -> Floats:
    human, model, product, squares = means
    spread = squares - 2 * human * model
    return np.asarray(2 * (product - human * model) / np.where(spread > 1e-12 * squares, spread, np.nan))


_FORMULAS: dict[Quality, Callable[[Floats], Floats]] = {Quality.SPREAD: _spread, Quality.QWK: _qwk}
